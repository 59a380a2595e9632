/*
 * Arrays that have others over their memory, to do what the driver's own handles cannot. Kernels
 * reach the blocks of a block format through an array of integers. Levels that start 4 GiB or more
 * into a chain take their CUarray from a shorter chain that starts further on.
 */
#ifndef TXS_CUDA_RESOURCE_ALIASED_H
#define TXS_CUDA_RESOURCE_ALIASED_H

#include "cuda/resource/resources.h"

/* Give an array that has only its descriptor all its handles. If false, it is as it was. */
bool txs_array_build_aliased(texsurf_array *array);

/*
 * The same in the caller's memory, with more of the driver's flags, and laid out for `levels`,
 * which may be more than the array shows. A failure leaves some chains.
 */
CUresult txs_array_lay_chains(texsurf_array *array, uint32_t levels, CUexternalMemory memory,
                              uint64_t offset, uint32_t flags);

/* Destroy the chains that the array owns. */
void txs_array_destroy_chains(texsurf_array *array);

CUDA_ARRAY3D_DESCRIPTOR txs_array_descriptor(const texsurf_array_desc *desc);

#endif
