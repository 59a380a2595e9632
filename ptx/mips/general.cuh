/*
 * Several levels of any shape, size and reduction. A block works its way down from one tile, and
 * keeps each level, rounded as it is stored, in shared memory for the next.
 */
#ifndef TXS_PTX_MIPS_GENERAL_CUH
#define TXS_PTX_MIPS_GENERAL_CUH

#include "mips/rim.cuh"
#include "mips/run.cuh"

using texsurf::raw::with_surface;

namespace general
{

__shared__ texel tiles[TXS_MIPS_GENERAL_TEXELS + TXS_MIPS_GENERAL_TEXELS / 2];

struct box {
    unsigned origin[3];
    unsigned count[3];
};

__device__ inline box box_at(const txs_mips_job &job, unsigned level)
{
    stretch x = needed_at(job, 0, level, blockIdx.x);
    stretch y = needed_at(job, 1, level, blockIdx.y);
    stretch z = needed_at(job, 2, level, job.access == TXS_ACCESS_VOLUME ? blockIdx.z : 0);
    return {{x.origin, y.origin, z.origin}, {x.count, y.count, z.count}};
}

/* A footprint's texels in one plane. Taps that it does not have repeat the first. */
struct patch {
    texel at[9];

    template <class Load>
    __device__ void fill(const texsurf_mip_taps &x, const texsurf_mip_taps &y, Load load)
    {
#pragma unroll
        for (unsigned i = 0; i < 9; i++)
            at[i] = load(i % 3 < x.count ? i % 3 : 0, i / 3 < y.count ? i / 3 : 0);
    }

    __device__ sum<long long> weigh(unsigned channel, const texsurf_mip_taps &x,
                                    const texsurf_mip_taps &y, bool snorm) const
    {
        sum<long long> rows;
#pragma unroll
        for (unsigned j = 0; j < 3; j++)
            rows.add(y.weight[j], texel::weigh(at + 3 * j, channel, x, snorm));
        return rows;
    }
};

/* One level being written. The first reads the surface above it, and the others a tile. */
struct step {
    const txs_mips_job &job;
    unsigned level;
    unsigned slice;
    const texel *above;
    box above_box;

    __device__ void gather(patch &out, const texsurf_mip_taps *taps, unsigned x, unsigned y,
                           unsigned z) const
    {
        if (level == 1)
            return with_surface<texel::bytes>(geometry(job.access), [&](auto surface) {
                out.fill(taps[0], taps[1], [&](unsigned i, unsigned j) {
                    return texel::from(
                        surface.load(job.surfaces[0], (x + i) * texel::bytes, y + j, slice + z));
                });
            });

        const unsigned *origin = above_box.origin;
        const unsigned *count = above_box.count;
        const texel *first =
            above + ((z - origin[2]) * count[1] + y - origin[1]) * count[0] + x - origin[0];
        out.fill(taps[0], taps[1], [&](unsigned i, unsigned j) { return first[j * count[0] + i]; });
    }

    __device__ texel reduce(unsigned x, unsigned y, unsigned z) const
    {
        const texsurf_mip_taps taps[] = {texsurf_mip_footprint(size_at(job, 0, level - 1), x),
                                         texsurf_mip_footprint(size_at(job, 1, level - 1), y),
                                         texsurf_mip_footprint(size_at(job, 2, level - 1), z)};
        bool least = job.reduction == TXS_MIPS_MINIMUM;
        sum<long long> sums[texel::channels];
        texel extreme;
#pragma unroll 1
        for (unsigned k = 0; k < taps[2].count; k++) {
            patch texels;
            gather(texels, taps, 2 * x, 2 * y, 2 * z + k);
            if (job.reduction != TXS_MIPS_MEAN) {
                extreme =
                    texel::extreme(texels.at, least).extreme(k ? extreme : texels.at[0], least);
                continue;
            }
            unsigned weight = k == 0   ? taps[2].weight[0]
                              : k == 1 ? taps[2].weight[1]
                                       : taps[2].weight[2];
#pragma unroll
            for (unsigned c = 0; c < texel::channels; c++)
                sums[c].add(weight, texels.weigh(c, taps[0], taps[1], job.snorm));
        }
        if (job.reduction != TXS_MIPS_MEAN)
            return extreme;
        return texel::mean<unsigned long long>(sums, job.divisors[level - 1]);
    }
};

__device__ inline void reduce(const txs_mips_job &job)
{
    unsigned slice = job.access == TXS_ACCESS_VOLUME ? 0 : job.first_slice + blockIdx.z;
    texel::prepare();
    step step = {job, 1, slice};
    for (; step.level <= job.levels; step.level++) {
        box box = box_at(job, step.level);
        texel *tile = step.level % 2 ? tiles : tiles + TXS_MIPS_GENERAL_TEXELS;
        unsigned texels = box.count[0] * box.count[1] * box.count[2];
        for (unsigned i = threadIdx.x; i < texels; i += TXS_MIPS_THREADS) {
            unsigned x = box.origin[0] + i % box.count[0];
            unsigned y = box.origin[1] + i / box.count[0] % box.count[1];
            unsigned z = box.origin[2] + i / box.count[0] / box.count[1];
            texel reduced = tile[i] = step.reduce(x, y, z);
            with_surface<texel::bytes>(geometry(job.access), [&](auto surface) {
                surface.store(job.surfaces[step.level], x * texel::bytes, y, slice + z,
                              reduced.bits());
            });
        }
        __syncthreads();
        step.above = tile;
        step.above_box = box;
    }
}

} // namespace general

#endif
