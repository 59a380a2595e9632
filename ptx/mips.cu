/*
 * Several levels of a mip chain in one launch. A block works its way down from one tile, and keeps
 * each level, rounded as it is stored, in shared memory for the next.
 */
#include "jobs.h"
#include "mip_texel.cuh"

using texsurf::raw::geometry;
using texsurf::raw::surface;
using texsurf::raw::with_surface;

namespace
{

/* Planes whose sides stay even throughout: every footprint is 2x2, and no tile needs another's. */
namespace even
{

constexpr unsigned side = TXS_MIPS_EVEN_SIDE;
constexpr unsigned run_texels = texel::bytes < 4 ? 16 / texel::bytes : 4;

/* Neighbouring texels of a row, packed as on the surface. */
template <unsigned Count> struct run {
    static constexpr unsigned bytes = Count * texel::bytes;
    static constexpr unsigned words = (bytes + 3) / 4;

    unsigned word[words];

    __device__ texel get(unsigned index) const
    {
        texel out;
#pragma unroll
        for (unsigned i = 0; i < texel::words; i++)
            out.word[i] = word[index * texel::bytes / 4 + i];
        if (texel::bytes < 4)
            out.word[0] =
                out.word[0] >> index * texel::bytes % 4 * 8 & ~(~0ULL << texel::bytes % 4 * 8);
        return out;
    }

    /* Into a run whose bits are still zero there. */
    __device__ void set(unsigned index, texel value)
    {
#pragma unroll
        for (unsigned i = 0; i < texel::words; i++)
            word[index * texel::bytes / 4 + i] |= value.word[i] << index * texel::bytes % 4 * 8;
    }
};

/* Accesses beyond a level's edge are dropped by the hardware, so no thread needs a bounds check. */
template <geometry Geometry> struct plane {
    const txs_mips_job &job;
    unsigned slice;

    template <unsigned Count> __device__ run<Count> load(unsigned x, unsigned y) const
    {
        run<Count> out;
#pragma unroll
        for (unsigned i = 0; i < out.words; i += 4) {
            uint4 bits =
                surface<Geometry, 16>::load(job.surfaces[0], x * texel::bytes + 4 * i, y, slice);
            out.word[i] = bits.x;
            out.word[i + 1] = bits.y;
            out.word[i + 2] = bits.z;
            out.word[i + 3] = bits.w;
        }
        return out;
    }

    template <unsigned Count>
    __device__ void store(unsigned level, unsigned x, unsigned y, const run<Count> &in) const
    {
        constexpr unsigned words = run<Count>::words;
        constexpr unsigned bytes = words < 4 ? run<Count>::bytes : 16;
#pragma unroll
        for (unsigned i = 0; i < words; i += 4)
            surface<Geometry, bytes>::store(job.surfaces[level], x * texel::bytes + 4 * i, y, slice,
                                            {in.word[i], in.word[(i + 1) % words],
                                             in.word[(i + 2) % words], in.word[(i + 3) % words]});
    }
};

template <unsigned Count>
__device__ run<Count / 2> halve(const run<Count> &upper, const run<Count> &lower, bool snorm)
{
    run<Count / 2> out = {};
#pragma unroll
    for (unsigned i = 0; i < Count / 2; i++)
        out.set(i, texel::mean(upper.get(2 * i), upper.get(2 * i + 1), lower.get(2 * i),
                               lower.get(2 * i + 1), snorm));
    return out;
}

/* The tile at the second level written, followed by the smaller ones. */
constexpr unsigned tile_width = side * run_texels / 4;
__shared__ texel tiles[tile_width * side * 4 / 3];

template <geometry Geometry> __device__ void reduce_in_registers(plane<Geometry> plane)
{
    unsigned x = (blockIdx.x * side + threadIdx.x) * run_texels;
    unsigned y = (blockIdx.y * side + threadIdx.y) * 4;
    run<run_texels> rows[4];
#pragma unroll
    for (unsigned i = 0; i < 4; i++)
        rows[i] = plane.template load<run_texels>(x, y + i);

    auto upper = halve(rows[0], rows[1], plane.job.snorm);
    auto lower = halve(rows[2], rows[3], plane.job.snorm);
    auto quarter = halve(upper, lower, plane.job.snorm);
    plane.store(1, x / 2, y / 2, upper);
    plane.store(1, x / 2, y / 2 + 1, lower);
    plane.store(2, x / 4, y / 4, quarter);
#pragma unroll
    for (unsigned i = 0; i < run_texels / 4; i++)
        tiles[threadIdx.y * tile_width + threadIdx.x * run_texels / 4 + i] = quarter.get(i);
}

template <geometry Geometry> __device__ void reduce(const txs_mips_job &job)
{
    plane<Geometry> plane = {job, job.first_slice + blockIdx.z};
    reduce_in_registers(plane);

    texel *above = tiles;
    unsigned thread = threadIdx.y * side + threadIdx.x;
#pragma unroll
    for (unsigned level = 3; level <= TXS_MIPS_EVEN_LEVELS; level++) {
        if (level > job.levels)
            return;
        __syncthreads();
        unsigned width = tile_width >> (level - 2);
        unsigned height = side >> (level - 2);
        texel *below = above + 4 * width * height;
        if (thread < width * height) {
            unsigned x = thread % width;
            unsigned y = thread / width;
            const texel *quad = above + 4 * y * width + 2 * x;
            run<1> mean = {};
            below[thread] =
                texel::mean(quad[0], quad[1], quad[2 * width], quad[2 * width + 1], job.snorm);
            mean.set(0, below[thread]);
            plane.store(level, blockIdx.x * width + x, blockIdx.y * height + y, mean);
        }
        above = below;
    }
}

} // namespace even

/*
 * Any shape and size. On an odd axis footprints overlap, so a block also computes the rim of its
 * neighbours' tiles, and stores the same bits there as they do.
 */
namespace any
{

__shared__ texel tiles[TXS_MIPS_ANY_TEXELS + TXS_MIPS_ANY_TEXELS / 2];

struct box {
    unsigned origin[3];
    unsigned count[3];
};

__device__ unsigned size_at(const txs_mips_job &job, unsigned axis, unsigned level)
{
    return max(job.size[axis] >> level, 1U);
}

/* The texels of a level on which this block's tile of the last level depends. */
__device__ box needed_at(const txs_mips_job &job, unsigned level)
{
    bool volume = job.access == TXS_ACCESS_VOLUME;
    const unsigned tile[] = {blockIdx.x, blockIdx.y, volume ? blockIdx.z : 0};
    box needed;
#pragma unroll
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned shift = job.levels - level;
        unsigned size = size_at(job, axis, level);
        /* Each odd level on the way adds a texel, which makes the rim the size's low bits. */
        unsigned rim = size & ((1U << shift) - 1);
        unsigned begin = tile[axis] * job.tile[axis] << shift;
        needed.origin[axis] = begin;
        needed.count[axis] = min((job.tile[axis] << shift) + rim, size - begin);
    }
    return needed;
}

/* The texels under one of a plane's footprints, of which taps say how many there are. */
struct patch {
    texel at[3][3];

    template <class Load>
    __device__ void fill(const texsurf_mip_taps &x, const texsurf_mip_taps &y, Load load)
    {
#pragma unroll
        for (unsigned i = 0; i < 9; i++) {
            if (i % 3 < x.count && i / 3 < y.count)
                at[i / 3][i % 3] = load(i % 3, i / 3);
        }
    }

    __device__ texel::sum sum(unsigned channel, const texsurf_mip_taps &x,
                              const texsurf_mip_taps &y, bool snorm) const
    {
        texel::sum rows;
#pragma unroll
        for (unsigned j = 0; j < 3; j++) {
            texel::sum row;
#pragma unroll
            for (unsigned i = 0; i < 3; i++) {
                if (i < x.count && j < y.count)
                    row.add(x.weight[i], at[j][i].term(channel, snorm));
            }
            if (j < y.count)
                rows.add(y.weight[j], row);
        }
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

    __device__ texel mean(unsigned x, unsigned y, unsigned z) const
    {
        const texsurf_mip_taps taps[] = {texsurf_mip_footprint(size_at(job, 0, level - 1), x),
                                         texsurf_mip_footprint(size_at(job, 1, level - 1), y),
                                         texsurf_mip_footprint(size_at(job, 2, level - 1), z)};
        texel::sum sums[texel::channels];
#pragma unroll 1
        for (unsigned k = 0; k < taps[2].count; k++) {
            patch texels = {};
            gather(texels, taps, 2 * x, 2 * y, 2 * z + k);
            unsigned weight = k == 0   ? taps[2].weight[0]
                              : k == 1 ? taps[2].weight[1]
                                       : taps[2].weight[2];
#pragma unroll
            for (unsigned c = 0; c < texel::channels; c++)
                sums[c].add(weight, texels.sum(c, taps[0], taps[1], job.snorm));
        }

        unsigned long long total = 1ULL * taps[0].total * taps[1].total * taps[2].total;
        texel out = {};
#pragma unroll
        for (unsigned c = 0; c < texel::channels; c++)
            out.set_mean(c, sums[c], total);
        return out;
    }
};

__device__ void reduce(const txs_mips_job &job)
{
    unsigned slice = job.access == TXS_ACCESS_VOLUME ? 0 : job.first_slice + blockIdx.z;
    step step = {job, 1, slice};
    for (; step.level <= job.levels; step.level++) {
        box box = needed_at(job, step.level);
        texel *tile = step.level % 2 ? tiles : tiles + TXS_MIPS_ANY_TEXELS;
        unsigned texels = box.count[0] * box.count[1] * box.count[2];
        for (unsigned i = threadIdx.x; i < texels; i += TXS_MIPS_THREADS) {
            unsigned x = box.origin[0] + i % box.count[0];
            unsigned y = box.origin[1] + i / box.count[0] % box.count[1];
            unsigned z = box.origin[2] + i / box.count[0] / box.count[1];
            texel mean = tile[i] = step.mean(x, y, z);
            with_surface<texel::bytes>(geometry(job.access), [&](auto surface) {
                surface.store(job.surfaces[step.level], x * texel::bytes, y, slice + z,
                              mean.bits());
            });
        }
        __syncthreads();
        step.above = tile;
        step.above_box = box;
    }
}

} // namespace any
} // namespace

extern "C" __global__ void __launch_bounds__(TXS_MIPS_THREADS) mips_even(const txs_mips_job job)
{
    if (job.access == TXS_ACCESS_PLANE)
        even::reduce<geometry::plane>(job);
    else
        even::reduce<geometry::plane_layers>(job);
}

extern "C" __global__ void __launch_bounds__(TXS_MIPS_THREADS) mips_any(const txs_mips_job job)
{
    any::reduce(job);
}
