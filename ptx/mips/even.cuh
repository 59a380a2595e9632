/*
 * Levels whose sides stay even: every footprint is a box of two texels a side, and no tile needs
 * another's. A block works its way down from one tile, first in registers and then in shared
 * memory, where it keeps each level rounded as it is stored.
 */
#ifndef TXS_PTX_MIPS_EVEN_CUH
#define TXS_PTX_MIPS_EVEN_CUH

#include "mips/run.cuh"

namespace even
{

constexpr unsigned run_texels = TXS_MIPS_EVEN_RUN(texel::bytes);

/* The first level that a block keeps, followed by the smaller ones. */
__shared__ texel tiles[TXS_MIPS_THREADS * run_texels * 2 / 3];

/* Halve two rows of a plane, or those and the two behind them. */
template <unsigned Count, unsigned Rows>
__device__ run<Count / 2> halve(const txs_mips_job &job, const run<Count> (&rows)[Rows])
{
    auto each_box = [&](auto reduce) {
        run<Count / 2> out = {};
#pragma unroll
        for (unsigned x = 0; x < Count / 2; x++) {
            texel box[2 * Rows];
#pragma unroll
            for (unsigned i = 0; i < 2 * Rows; i++)
                box[i] = rows[i / 2].get(2 * x + i % 2);
            out.set(x, reduce(box));
        }
        return out;
    };
    if (job.reduction == TXS_MIPS_MEAN)
        return each_box([&](const auto &box) { return texel::mean(box, job.snorm); });
    return each_box(
        [&](const auto &box) { return texel::extreme(box, job.reduction == TXS_MIPS_MINIMUM); });
}

__device__ inline unsigned thread_index()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

template <unsigned Count> __device__ void keep(const run<Count> &texels)
{
#pragma unroll
    for (unsigned i = 0; i < Count; i++)
        tiles[thread_index() * Count + i] = texels.get(i);
}

/* The levels after `kept` up to `last`. The tile at `kept` has 2^shift texels along each axis. */
template <bool Volume>
__device__ void reduce_kept(chain<Volume> chain, uint3 tile, uint3 shift, unsigned kept,
                            unsigned last)
{
    constexpr unsigned row_count = Volume ? 4 : 2;
    texel *above = tiles;
#pragma unroll 1
    for (unsigned level = kept + 1; level <= last; level++) {
        texel *below = above + (1U << (shift.x + shift.y + shift.z));
        shift = {shift.x - 1, shift.y - 1, shift.z - Volume};
        unsigned i = thread_index();
        unsigned x = i & ((1U << shift.x) - 1);
        unsigned y = i >> shift.x & ((1U << shift.y) - 1);
        unsigned z = i >> (shift.x + shift.y);
        __syncthreads();
        if (z < 1U << shift.z) {
            run<2> rows[row_count] = {};
#pragma unroll
            for (unsigned j = 0; j < 2 * row_count; j++) {
                unsigned row = ((2 * z + j / 4) << (shift.y + 1)) + 2 * y + j / 2 % 2;
                rows[j / 2].set(j % 2, above[(row << (shift.x + 1)) + 2 * x + j % 2]);
            }
            run<1> reduced = halve(chain.job, rows);
            below[i] = reduced.get(0);
            chain.store(reduced, level, (tile.x << shift.x) + x, (tile.y << shift.y) + y,
                        (tile.z << shift.z) + z);
        }
        above = below;
    }
}

__device__ inline void reduce_plane_tile(const txs_mips_job &job, uint3 tile, unsigned top)
{
    constexpr unsigned side = TXS_MIPS_PLANE_SIDE;
    chain<false> chain = {job};
    unsigned x = (tile.x * side + threadIdx.x) * run_texels;
    unsigned y = (tile.y * side + threadIdx.y) * 4;
    run<run_texels> rows[2][2];
#pragma unroll
    for (unsigned i = 0; i < 4; i++)
        rows[i / 2][i % 2] = chain.load<run_texels>(top, x, y + i);
    texel::prepare();

    const run<run_texels / 2> halves[] = {halve(job, rows[0]), halve(job, rows[1])};
    chain.store(halves[0], top + 1, x / 2, y / 2);
    chain.store(halves[1], top + 1, x / 2, y / 2 + 1);
    auto quarter = halve(job, halves);
    chain.store(quarter, top + 2, x / 4, y / 4);
    keep(quarter);
    reduce_kept(chain, tile, {log2_of(side * run_texels / 4), log2_of(side), 0}, top + 2,
                min(top + TXS_MIPS_PLANE_LEVELS, job.levels));
}

/* Each launch leaves its counter at zero again. */
__device__ unsigned finished_blocks[TXS_MIPS_COUNTERS];

/* Count up to `last` and round to 0, between this warp's stores and its loads. */
__device__ inline unsigned count_in_order(unsigned *counter, unsigned last)
{
    unsigned before;
#if __CUDA_ARCH__ >= 700
    asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
                 : "=r"(before)
                 : "l"(counter), "r"(last)
                 : "memory");
#else
    __threadfence();
    before = atomicInc(counter, last);
    if (before == last)
        __threadfence();
#endif
    return before;
}

/* Whether every other block has stored its share. Only the first warp has any at that level. */
__device__ inline bool is_last_block(const txs_mips_job &job)
{
    unsigned others = gridDim.x * gridDim.y - 1;
    __syncwarp();
    return __syncthreads_or(thread_index() == 0 &&
                            count_in_order(&finished_blocks[job.counter], others) == others);
}

/* If the job has more levels than a tile gives, what is left is one tile, for the last block. */
__device__ inline void reduce_planes(const txs_mips_job &job)
{
    uint3 tile = {blockIdx.x, blockIdx.y, 0};
#pragma unroll 1
    for (unsigned top = 0; top < TXS_MIPS_MAX_LEVELS; top += TXS_MIPS_PLANE_LEVELS) {
        if (top > 0 && (job.levels <= top || !is_last_block(job)))
            return;
        reduce_plane_tile(job, tile, top);
        tile = {0, 0, 0};
    }
}

__device__ inline void reduce_volume(const txs_mips_job &job)
{
    constexpr unsigned across = TXS_MIPS_VOLUME_ACROSS;
    constexpr unsigned side = TXS_MIPS_VOLUME_SIDE;
    chain<true> chain = {job};
    unsigned x = (blockIdx.x * across + threadIdx.x) * run_texels;
    unsigned y = (blockIdx.y * side + threadIdx.y) * 2;
    unsigned z = (blockIdx.z * side + threadIdx.z) * 2;
    run<run_texels> rows[4];
#pragma unroll
    for (unsigned i = 0; i < 4; i++)
        rows[i] = chain.load<run_texels>(0, x, y + i % 2, z + i / 2);
    texel::prepare();

    auto half = halve(job, rows);
    chain.store(half, 1, x / 2, y / 2, z / 2);
    keep(half);
    reduce_kept(chain, blockIdx, {log2_of(across * run_texels / 2), log2_of(side), log2_of(side)},
                1, job.levels);
}

} // namespace even

#endif
