/*
 * The kernels that build mip chains. The build compiles them once for each kind of texel, with
 * MIP_TEXEL set to "kind, bits, channels".
 */

#include "mips/even.cuh"
#include "mips/general.cuh"
#include "mips/odd.cuh"

#define MIPS_KERNEL extern "C" __global__ void __launch_bounds__(TXS_MIPS_THREADS)

MIPS_KERNEL mips_even_planes(const txs_mips_job job)
{
    even::reduce_planes(job);
}

MIPS_KERNEL mips_even_volume(const txs_mips_job job)
{
    even::reduce_volume(job);
}

MIPS_KERNEL mips_odd_planes(const txs_mips_job job)
{
    odd::reduce(job);
}

MIPS_KERNEL mips_general(const txs_mips_job job)
{
    general::reduce(job);
}
