/*
 * The box of the source that holds all the taps of a tile. A block copies it into shared memory as
 * it is stored, in wide accesses, where a tap costs a fraction of a fetch.
 */
#ifndef TXS_PTX_RESAMPLE_BOX_CUH
#define TXS_PTX_RESAMPLE_BOX_CUH

#include "resample/positions.cuh"

namespace
{

/* For a dividend of a few thousands at most. */
__device__ int quotient(int dividend, int divisor)
{
    return __float_as_int(__fmaf_rd(dividend + 0.5F, reciprocal(divisor), 0x1p23F)) & 0x7FFFFF;
}

template <int Taps> struct box {
    const txs_resample_job &job;
    unsigned shared;
    int low[3];
    int count[3]; /* In x, of wide accesses. */
    unsigned pitch[2];
    bool fits;
    bool is_border = false; /* All taps lie there. It is found only for given coordinates. */

    static __device__ unsigned texels_log()
    {
        return run_log<TXS_RESAMPLE_LOAD_BYTES, TXS_RESAMPLE_SOURCE_BYTES>();
    }

    static __device__ int run()
    {
        return 1 << texels_log();
    }

    template <class Where>
    __device__ box(const Where &where)
        : job(where.thread.job),
          shared(where.thread.shared + job.tile.bytes), pitch{job.tile.box_pitch[0],
                                                              job.tile.box_pitch[1]},
          fits(true)
    {
        bounds texels = where.find_bounds();
#pragma unroll
        for (int axis = 0; axis < 3; axis++) {
            int high = texels.high[axis];
            low[axis] = texels.low[axis];
            if (Where::is_given && txs_has_border(mode_of(axis))) {
                const int depth = txs_border_depth(mode_of(axis), Taps == 4);
                is_border |= high < -depth || low[axis] >= job.size[axis] + depth;
            }
            if (has_axis(axis)) {
                const bool flat = has(TXS_TRAIT_FLAT_EDGES);
                low[axis] = first_tap<Taps>(mode_of(axis), low[axis], job.size[axis], flat);
                high = first_tap<Taps>(mode_of(axis), high, job.size[axis], flat);
                high += blends<Taps>(axis) ? Taps - 1 : 0;
            }
            low[axis] &= axis == 0 ? -run() : -1;
            count[axis] = ((unsigned(high) - low[axis]) >> (axis == 0 ? texels_log() : 0)) + 1;
        }
        if constexpr (Where::is_given) {
            /* An odd count of 16 bytes spreads the rows over the banks. */
            unsigned row = min(unsigned(count[0]), 0xFFFFU) * chosen<TXS_RESAMPLE_LOAD_BYTES>();
            pitch[0] = (row + 15) / 16 * 16 | 16;
            pitch[1] = pitch[0] * count[1];
            fits = float(pitch[0]) * unsigned(count[1]) * unsigned(count[2]) <= job.tile.box_bytes;
        }
    }

    __device__ unsigned address_of(int x, int y, int z) const
    {
        return shared + (x - low[0]) * chosen<TXS_RESAMPLE_SOURCE_BYTES>() +
               (y - low[1]) * pitch[0] + (z - low[2]) * pitch[1];
    }

    /* Where the box's index-th access starts, and its address in the box. */
    __device__ int3 find_access(int index, unsigned &address) const
    {
        int row = quotient(index, count[0]);
        bool deep = has_axis(2) || has(TXS_TRAIT_LAYERED);
        int slice = deep ? quotient(row, count[1]) : 0;
        int x = low[0] + (index - row * count[0]) * run();
        int y = low[1] + row - slice * count[1], z = low[2] + slice;
        address = address_of(x, y, z);
        return {run() == 1 ? texel_on<0>(job, x) : x, texel_on<1>(job, y), texel_on<2>(job, z)};
    }

    __device__ bool is_whole(int x) const
    {
        return unsigned(x) < (job.size[0] & -run());
    }

    __device__ void fill() const
    {
        constexpr int batch = 3;
        const int accesses = count[0] * count[1] * count[2];
#pragma unroll 1
        for (int index = interleaved(threadIdx.x); index < accesses;
             index += batch * TXS_RESAMPLE_THREADS) {
            uint4 bits[batch];
            unsigned addresses[batch];
            bool wanted[batch];
#pragma unroll
            for (int i = 0; i < batch; i++) {
                int3 at = find_access(index + i * TXS_RESAMPLE_THREADS, addresses[i]);
                wanted[i] = (index + i * TXS_RESAMPLE_THREADS < accesses) & is_whole(at.x);
                at.x >>= texels_log();
                if (wanted[i])
                    bits[i] = read_source<TXS_RESAMPLE_LOAD_BYTES>(job.source, at);
            }
#pragma unroll
            for (int i = 0; i < batch; i++) {
                if (wanted[i])
                    store_shared<choice(TXS_RESAMPLE_LOAD_BYTES)>(addresses[i], bits[i]);
            }
        }
        if (run() > 1 && !(is_whole(low[0]) && is_whole(low[0] + (count[0] - 1) * run())))
            fill_past_ends(accesses);
        __syncthreads();
    }

    /* What crosses the end of a row, or lies beyond it, goes texel by texel. */
    __device__ void fill_past_ends(int accesses) const
    {
#pragma unroll 1
        for (int index = threadIdx.x; index < accesses; index += TXS_RESAMPLE_THREADS) {
            unsigned address;
            int3 at = find_access(index, address);
            if (is_whole(at.x))
                continue;
#pragma unroll 1
            for (int i = 0; i < run(); i++) {
                uint4 bits = read_source<TXS_RESAMPLE_SOURCE_BYTES>(
                    job.source, {texel_on<0>(job, at.x + i), at.y, at.z});
                store_shared<choice(TXS_RESAMPLE_SOURCE_BYTES)>(
                    address + i * chosen<TXS_RESAMPLE_SOURCE_BYTES>(), bits);
            }
        }
    }
};

} // namespace

#endif
