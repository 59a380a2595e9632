/*
 * The kernels that build mip chains. The build compiles them once for each kind of texel, with
 * MIP_TEXEL set to "kind, bits, channels".
 */

#include "mips/even.cuh"
#include "mips/general.cuh"
#include "mips/odd.cuh"

/* `blocks` caps the registers, so that as many blocks share a multiprocessor. */
#define MIPS_KERNEL(blocks) extern "C" __global__ void __launch_bounds__(TXS_MIPS_THREADS, blocks)

MIPS_KERNEL(texel::bytes <= 4 ? 8 : 3) mips_even_planes(const txs_mips_job job)
{
    even::reduce_planes(job);
}

MIPS_KERNEL(texel::bytes <= 4 ? 8 : 3) mips_even_volume(const txs_mips_job job)
{
    even::reduce_volume(job);
}

MIPS_KERNEL(4) mips_odd_planes(const txs_mips_job job)
{
    odd::reduce(job);
}

MIPS_KERNEL(2) mips_general(const txs_mips_job job)
{
    general::reduce(job);
}
