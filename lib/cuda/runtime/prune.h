/*
 * Dropping the code that a piece's choices rule out. The driver's compiler would do the same, but
 * it takes a sixth longer over a first call if it must read that code.
 */
#ifndef TXS_CUDA_RUNTIME_PRUNE_H
#define TXS_CUDA_RUNTIME_PRUNE_H

/*
 * The piece is a kernel or a function from pieces.awk, so each line ends in a newline. If memory is
 * short, it stays as it is.
 */
void txs_prune(char *piece);

#endif
