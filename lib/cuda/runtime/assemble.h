/* Joining embedded pieces of PTX into one kernel. ptx/pieces.cuh has the kernels' half of this. */
#ifndef TXS_CUDA_RUNTIME_ASSEMBLE_H
#define TXS_CUDA_RUNTIME_ASSEMBLE_H

#include "core/base/embedded.h"
#include "cuda/runtime/builtin.h"

/*
 * Sorted by name. The first has none, and is the head of a module: its version and target.
 *
 * The others are packed. The byte 128 + 42 D + L repeats L + 3 earlier bytes of the piece. Their
 * distance follows in D digits, or is the one before if D is 0. Digits have the base 255 and are
 * stored plus 1, so that none is a NUL.
 */
extern const txs_embedded txs_ptx_pieces[];
extern const size_t txs_ptx_piece_count;

/*
 * One module with the PTX of each skeleton in the list, with its choices made, and of all that they
 * use. Each has the name that its place in the list gives it. The caller frees the text.
 */
texsurf_status txs_assemble(const txs_builtin *list, char **out, texsurf_error *err);

typedef struct txs_name {
    char text[64];
} txs_name;

txs_name txs_entry_name(const char *skeleton, unsigned place);

#endif
