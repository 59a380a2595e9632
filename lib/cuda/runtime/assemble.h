/* Joining embedded pieces of PTX into one kernel. ptx/pieces.cuh has the kernels' half of this. */
#ifndef TXS_CUDA_RUNTIME_ASSEMBLE_H
#define TXS_CUDA_RUNTIME_ASSEMBLE_H

#include "core/base/embedded.h"
#include "cuda/runtime/builtin.h"

/* Sorted by name. The first has none, and is the head of a module: its version and target. */
extern const txs_embedded txs_ptx_pieces[];
extern const size_t txs_ptx_piece_count;

/* What each byte from TXS_FIRST_OPCODE on stands for in a piece. */
extern const char *const txs_ptx_opcodes[];
enum {
    TXS_FIRST_OPCODE = 128
};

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
