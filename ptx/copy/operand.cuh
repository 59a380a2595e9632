/* Reaching the bytes of a copy's source and target. */
#ifndef TXS_PTX_COPY_OPERAND_CUH
#define TXS_PTX_COPY_OPERAND_CUH

#include "copy/job.h"
#include "pieces.cuh"

/* Where a run of bytes lies within a copy's box. */
struct place {
    u64 x_bytes;
    u64 y;
    u64 z;
};

template <unsigned Access> __device__ __forceinline__ bool is_memory()
{
    return chosen<Access>() == TXS_ACCESS_MEMORY;
}

__device__ __forceinline__ u64 address_of(const txs_copy_operand &operand, place at)
{
    return operand.base + at.x_bytes + at.y * operand.stride[1] + at.z * operand.stride[2];
}

__device__ __forceinline__ u64 in_texels(u64 bytes)
{
    unsigned size = chosen<TXS_COPY_TEXEL_BYTES>();
    return bytes >> ((size > 1) + (size > 2) + (size > 4) + (size > 8));
}

__device__ __forceinline__ uint4 fill_of(const txs_copy_job &job)
{
    return {job.fill[0], job.fill[1], job.fill[2], job.fill[3]};
}

/* Aligned bytes of a surface, or of packed rows. */
template <unsigned Bytes>
__device__ __forceinline__ uint4 load_packed(const txs_copy_operand &from, place at)
{
    return load<choice(TXS_COPY_FROM_ACCESS), Bytes>(
        is_memory<TXS_COPY_FROM_ACCESS>() ? address_of(from, at) : from.base,
        from.origin[0] + at.x_bytes, from.origin[1] + at.y, from.origin[2] + at.z);
}

template <unsigned Bytes>
__device__ __forceinline__ void store_packed(const txs_copy_operand &to, place at, uint4 bits)
{
    store<choice(TXS_COPY_TO_ACCESS), Bytes>(
        is_memory<TXS_COPY_TO_ACCESS>() ? address_of(to, at) : to.base, to.origin[0] + at.x_bytes,
        to.origin[1] + at.y, to.origin[2] + at.z, bits);
}

/* For unrolling: calls use(row) for each of a thread's rows. */
template <class Use> __device__ __forceinline__ void for_rows(Use use)
{
#pragma unroll
    for (unsigned row = 0; row < TXS_COPY_WIDE_ROWS; row++)
        use(row);
}

/*
 * Between 16 bytes of packed texels and their channels in shared memory. `at` has the addresses of
 * the first four channels, and each further four lie `stride` on. Bit n of `present` says whether
 * memory has the nth of each four. A fourth that it lacks is `opaque`, and any other is 0.
 */
template <unsigned ChannelBytes>
__device__ uint4 gather_channels(uint4 at, unsigned stride, unsigned present, unsigned opaque);
template <unsigned ChannelBytes>
__device__ void scatter_channels(uint4 at, unsigned stride, unsigned present, uint4 bits);

#endif
