/*
 * Means of planes with an odd side. Three taps on each axis cost as much as the memory traffic, so
 * a block brings its tile into shared memory in wide loads, and a thread goes down a column, where
 * it sums each row once for the two texels that share it.
 */
#ifndef TXS_PTX_MIPS_ODD_CUH
#define TXS_PTX_MIPS_ODD_CUH

#include "mips/rim.cuh"
#include "mips/run.cuh"

namespace odd
{

constexpr unsigned width = TXS_MIPS_ODD_WIDTH(texel::bytes);
constexpr unsigned height = TXS_MIPS_ODD_HEIGHT(texel::bytes);
constexpr unsigned run_texels = 16 / texel::bytes;

/* Levels take turns in the two. Taps without weight reach one row and one texel further. */
__shared__ uint4 larger[width / run_texels * (height + 1) + 1];
__shared__ uint4 smaller[width / run_texels * (height + 2) / 4 + 1];

/* Texels as packed as on the surface. */
struct tile {
    char *bytes;
    unsigned pitch;

    __device__ texel get(unsigned x, unsigned y) const
    {
        const char *at = bytes + (y * pitch + x) * texel::bytes;
        if constexpr (texel::bytes == 1)
            return {*reinterpret_cast<const unsigned char *>(at)};
        else if constexpr (texel::bytes == 2)
            return {*reinterpret_cast<const unsigned short *>(at)};
        else
            return *reinterpret_cast<const texel *>(at);
    }

    __device__ void set(unsigned x, unsigned y, texel value) const
    {
        char *at = bytes + (y * pitch + x) * texel::bytes;
        if constexpr (texel::bytes == 1)
            *at = char(value.word[0]);
        else if constexpr (texel::bytes == 2)
            *reinterpret_cast<unsigned short *>(at) = value.word[0];
        else
            *reinterpret_cast<texel *>(at) = value;
    }
};

__device__ inline void load(chain<false> chain, tile top)
{
    constexpr unsigned across = width / run_texels;
    constexpr unsigned down = TXS_MIPS_THREADS / across;
    stretch columns = needed_at(chain.job, 0, 0, blockIdx.x);
    stretch rows = needed_at(chain.job, 1, 0, blockIdx.y);
    unsigned x = threadIdx.x % across * run_texels;
    unsigned y = threadIdx.x / across;

    run<run_texels> runs[height / down] = {};
#pragma unroll
    for (unsigned i = 0; i < height / down; i++) {
        if (x < columns.count && y + i * down < rows.count)
            runs[i] = chain.load<run_texels>(0, columns.origin + x, rows.origin + y + i * down);
    }
    texel::prepare();
#pragma unroll
    for (unsigned i = 0; i < height / down; i++) {
        const unsigned *word = runs[i].word;
        larger[threadIdx.x + i * TXS_MIPS_THREADS] = {word[0], word[1], word[2], word[3]};
    }

    /* A wide access that crosses the row's end is dropped whole, so the last texels go singly. */
    unsigned tail = chain.job.size[0] / run_texels * run_texels - columns.origin;
    if (tail >= columns.count)
        return;
    __syncthreads();
#pragma unroll
    for (unsigned i = threadIdx.x; i < height * run_texels; i += TXS_MIPS_THREADS) {
        x = tail + i % run_texels;
        y = i / run_texels;
        top.set(x, y, chain.load<1>(0, columns.origin + x, rows.origin + y).get(0));
    }
}

struct row_sums {
    texel::row_sum channel[texel::channels];
};

__device__ inline row_sums weigh_row(tile above, unsigned x, unsigned y,
                                     const texsurf_mip_taps &taps, bool snorm)
{
    const texel three[] = {above.get(x, y), above.get(x + 1, y), above.get(x + 2, y)};
    row_sums out;
#pragma unroll
    for (unsigned c = 0; c < texel::channels; c++)
        out.channel[c] = texel::weigh(three, c, taps, snorm);
    return out;
}

__device__ inline void reduce_level(chain<false> chain, unsigned level, tile above, tile below)
{
    const txs_mips_job &job = chain.job;
    stretch columns = needed_at(job, 0, level, blockIdx.x);
    stretch rows = needed_at(job, 1, level, blockIdx.y);
    /* The threads lie in as many bands as the level's share of the width allows. */
    unsigned band_shift = log2_of(TXS_MIPS_THREADS / width) + level;
    unsigned band_rows = ((rows.count - 1) >> band_shift) + 1;
    unsigned x = threadIdx.x & ((width >> level) - 1);
    unsigned y = (threadIdx.x >> (log2_of(width) - level)) * band_rows;
    unsigned end = min(y + band_rows, rows.count);
    if (x >= columns.count || y >= end)
        return;

    txs_mips_divisor divisor = job.divisors[level - 1];
    unsigned height_above = size_at(job, 1, level - 1);
    texsurf_mip_taps across = texsurf_mip_footprint(size_at(job, 0, level - 1), columns.origin + x);
    row_sums lines[3];
    lines[2] = weigh_row(above, 2 * x, 2 * y, across, job.snorm);
#pragma unroll 1
    for (; y < end; y++) {
        lines[0] = lines[2];
        lines[1] = weigh_row(above, 2 * x, 2 * y + 1, across, job.snorm);
        lines[2] = weigh_row(above, 2 * x, 2 * y + 2, across, job.snorm);
        texsurf_mip_taps down = texsurf_mip_footprint(height_above, rows.origin + y);
        sum<long long> sums[texel::channels];
#pragma unroll
        for (unsigned i = 0; i < 3 * texel::channels; i++)
            sums[i / 3].add(down.weight[i % 3], lines[i % 3].channel[i / 3]);

        texel mean = texel::mean<unsigned>(sums, divisor);
        below.set(x, y, mean);
        chain.store(run<1>::of(mean), level, columns.origin + x, rows.origin + y);
    }
}

__device__ inline void reduce(const txs_mips_job &job)
{
    chain<false> chain = {job};
    auto tile_of = [](unsigned level) -> tile {
        return {reinterpret_cast<char *>(level % 2 ? smaller : larger), width >> level % 2};
    };
    load(chain, tile_of(0));
#pragma unroll 1
    for (unsigned level = 1; level <= job.levels; level++) {
        __syncthreads();
        reduce_level(chain, level, tile_of(level - 1), tile_of(level));
    }
}

} // namespace odd

#endif
