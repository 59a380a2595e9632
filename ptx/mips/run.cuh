/* Neighbouring texels of a row, which go to and from a surface in wide accesses. */
#ifndef TXS_PTX_MIPS_RUN_CUH
#define TXS_PTX_MIPS_RUN_CUH

#include "mips/texel.cuh"

using texsurf::raw::geometry;
using texsurf::raw::surface;

__device__ constexpr unsigned log2_of(unsigned power)
{
    return power > 1 ? 1 + log2_of(power / 2) : 0;
}

template <unsigned Count> struct run {
    static constexpr unsigned bytes = Count * texel::bytes;
    static constexpr unsigned words = (bytes + 3) / 4;
    static constexpr unsigned access_bytes = bytes < 16 ? bytes : 16;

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

    static __device__ run<1> of(texel value)
    {
        run<1> out = {};
        out.set(0, value);
        return out;
    }

    /* The hardware drops what lies beyond a level's edge, so no thread needs a bounds check. */
    template <geometry Geometry>
    static __device__ run load(texsurf::handle level, unsigned x, unsigned y, unsigned z)
    {
        run out;
#pragma unroll
        for (unsigned i = 0; i < words; i += 4) {
            uint4 bits =
                surface<Geometry, access_bytes>::load(level, x * texel::bytes + 4 * i, y, z);
            const unsigned all[] = {bits.x, bits.y, bits.z, bits.w};
#pragma unroll
            for (unsigned j = 0; j < 4 && j < words; j++)
                out.word[i + j] = all[j];
        }
        return out;
    }

    template <geometry Geometry>
    __device__ void store(texsurf::handle level, unsigned x, unsigned y, unsigned z) const
    {
#pragma unroll
        for (unsigned i = 0; i < words; i += 4)
            surface<Geometry, access_bytes>::store(
                level, x * texel::bytes + 4 * i, y, z,
                {word[i], word[(i + 1) % words], word[(i + 2) % words], word[(i + 3) % words]});
    }
};

/* The levels of the job's volume, or of the layer or face that the grid's z names. */
template <bool Volume> struct chain {
    const txs_mips_job &job;

    template <unsigned Count>
    __device__ run<Count> load(unsigned level, unsigned x, unsigned y, unsigned z = 0) const
    {
        texsurf::handle from = job.surfaces[level];
        if (Volume)
            return run<Count>::template load<geometry::volume>(from, x, y, z);
        if (job.access == TXS_ACCESS_PLANE)
            return run<Count>::template load<geometry::plane>(from, x, y, 0);
        return run<Count>::template load<geometry::plane_layers>(from, x, y, slice());
    }

    template <unsigned Count>
    __device__ void store(const run<Count> &in, unsigned level, unsigned x, unsigned y,
                          unsigned z = 0) const
    {
        texsurf::handle to = job.surfaces[level];
        if (Volume)
            in.template store<geometry::volume>(to, x, y, z);
        else if (job.access == TXS_ACCESS_PLANE)
            in.template store<geometry::plane>(to, x, y, 0);
        else
            in.template store<geometry::plane_layers>(to, x, y, slice());
    }

    __device__ unsigned slice() const
    {
        return job.first_slice + blockIdx.z;
    }
};

#endif
