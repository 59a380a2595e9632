/*
 * A block's tile of the target. Neighbouring threads make neighbouring texels, which suits the
 * texture cache and the banks. Small texels are gathered in shared memory, and written from there
 * in wide accesses.
 */
#ifndef TXS_PTX_RESAMPLE_TILE_CUH
#define TXS_PTX_RESAMPLE_TILE_CUH

#include "resample/texel.cuh"

extern __shared__ uint4 resample_shared[];

namespace
{

__device__ bool has(unsigned trait)
{
    return chosen<TXS_RESAMPLE_TRAITS>() & trait;
}

__device__ bool walks(int axis)
{
    return chosen<TXS_RESAMPLE_WALK>() == axis;
}

__device__ unsigned mode_of(int axis)
{
    return axis == 0   ? chosen<TXS_RESAMPLE_ADDRESS>()
           : axis == 1 ? chosen<TXS_RESAMPLE_ADDRESS + 1>()
                       : chosen<TXS_RESAMPLE_ADDRESS + 2>();
}

__device__ bool has_axis(int axis)
{
    return axis == 0 || mode_of(axis) != TXS_ABSENT;
}

/* Along an axis that does not blend, a sample has one tap. */
template <int Taps> __device__ bool blends(int axis)
{
    return has_axis(axis) && (Taps < 4 || mode_of(axis) != TXS_LAYERS);
}

template <int Axis> __device__ int texel_on(const txs_resample_job &job, int index)
{
    return texel_of<choice(TXS_RESAMPLE_ADDRESS + Axis)>(index, job.size[Axis],
                                                         job.inverse_period[Axis]);
}

template <class T> __device__ T along_walk(const T (&values)[3])
{
    return walks(0) ? values[0] : walks(1) ? values[1] : values[2];
}

/* Of a choice of bytes. A division by the choice itself would not be folded away. */
template <unsigned Bytes> __device__ unsigned bytes_log()
{
    const unsigned bytes = chosen<Bytes>();
    return (bytes > 1) + (bytes > 2) + (bytes > 4) + (bytes > 8);
}

/* Of the texels in an access. */
template <unsigned Access, unsigned Texel> __device__ unsigned run_log()
{
    return bytes_log<Access>() - bytes_log<Texel>();
}

__device__ unsigned low_bits(unsigned value, unsigned count)
{
    return value & ((1U << count) - 1);
}

struct tile {
    const txs_resample_job &job;
    unsigned shared;
    int corner[3];
    int within[3]; /* The thread's first texel. */
    unsigned first_skew = 0, skew_step = 0;
    bool skew_varies = false;
    bool is_blank; /* It holds only border, so that one sample stands for all. */

    __device__ tile(const txs_resample_job &job)
        : job(job), shared(__cvta_generic_to_shared(resample_shared))
    {
        const unsigned *group = job.tile.group_log, *pass = job.tile.pass_log;
        unsigned x = blockIdx.x;
        const unsigned index[] = {x >> group[0] >> group[1],
                                  blockIdx.y << group[0] | low_bits(x, group[0]),
                                  blockIdx.z << group[1] | low_bits(x >> group[0], group[1])};
        for (int axis = 0; axis < 3; axis++)
            corner[axis] = job.first[axis] + (index[axis] << job.tile.size_log[axis]);
        is_blank = has(TXS_TRAIT_BLANKS) && maps_into_border();

        /* The texture unit serves four threads together, so their texels lie close. */
        const unsigned thread = threadIdx.x, spread = job.tile.spread_log;
        if (has(TXS_TRAIT_ROWS)) {
            within[0] = low_bits(thread, pass[0]);
            within[1] = thread >> pass[0] << spread;
            within[2] = 0;
            return;
        }
        const bool runs = has(TXS_TRAIT_RUNS);
        const unsigned above = thread >> (pass[0] + 2);
        within[0] = runs ? low_bits(thread >> 2, pass[0]) * TXS_RESAMPLE_RUN
                         : (thread & 1) | (thread >> 1 & 6) | low_bits(thread >> 5 << 3, pass[0]);
        within[1] = (runs ? thread & 3 : (thread >> 1 & 1) | (thread >> 3 & 2)) |
                    low_bits(above << 2, pass[1]);
        within[2] = walks(2) ? above >> (pass[1] - 2) << spread : 0;
    }

    __device__ bool is_empty() const
    {
        return corner[1] >= job.count[1] || corner[2] >= job.count[2];
    }

    /* A turned picture has large corners of border. */
    __device__ bool maps_into_border() const
    {
        bool blank = false;
        for (int axis = 0; axis < 3; axis++) {
            const float *row = job.float_matrix[axis], *shown = job.shown[axis];
            float position = row[0] * corner[0] + row[1] * corner[1] + row[2] * corner[2];
            blank |= has_axis(axis) & (position<shown[0] | position> shown[1]);
        }
        return blank;
    }

    /*
     * To write part of a sector, device memory has to read the rest. So each row of a tile moves
     * left to where a sector starts. Only skeletons with neither a box nor runs call this,
     * and given coordinates are cut anew instead.
     */
    template <template <int> class Where> __device__ void skew_rows()
    {
        if (Where<1>::is_given || !has(TXS_TRAIT_SKEWED))
            return;
        const unsigned log = bytes_log<TXS_RESAMPLE_TARGET_BYTES>();
        const unsigned row = locate(job.target, {0, corner[1] + within[1], corner[2] + within[2]});
        first_skew = row >> log;
        /* The host skews rows and straight walks only if no step changes the skew. */
        skew_varies = !has(TXS_TRAIT_ROWS | TXS_TRAIT_STRAIGHT);
        if (skew_varies)
            skew_step = job.tile.step * unsigned(along_walk(job.target.stride)) >> log;
    }

    __device__ unsigned skew(unsigned pass) const
    {
        return (first_skew + pass * skew_step) & job.tile.most_skew;
    }

    /* The thread's texel in a pass. It may lie outside the target, and is then not written. */
    __device__ int at(int axis, unsigned pass) const
    {
        return corner[axis] + within[axis] + pass * (walks(axis) ? job.tile.step : 0) -
               (axis == 0 ? skew(pass) : 0);
    }

    static __device__ bool is_gathered()
    {
        return !has(TXS_TRAIT_RUNS) &&
               chosen<TXS_RESAMPLE_STORE_BYTES>() > chosen<TXS_RESAMPLE_TARGET_BYTES>();
    }

    /*
     * Rows make tall tiles, so a warp stops at the target's end. It stays together, and no lane has
     * more texels ahead of it than the first.
     */
    __device__ unsigned passes_of_warp(int ahead) const
    {
        if (!has(TXS_TRAIT_ROWS))
            return job.tile.passes;
        const unsigned most = max(__shfl_sync(~0U, ahead, 0), 0), step = job.tile.step;
        return min((most + step - 1) >> (31 - __clz(step)), job.tile.passes);
    }

    /* Keep or write the texels that make(pass, texels) gives for Count passes at a time. */
    template <int Count, class Make> __device__ void fill(Make make) const
    {
        unsigned row = within[1] + (within[2] << job.tile.size_log[1]);
        unsigned address =
            shared + within[0] * chosen<TXS_RESAMPLE_TARGET_BYTES>() + row * job.tile.pitch;
        auto is_in_row = [&](unsigned x) { return x < job.count[0]; };
        const int first[] = {at(0, 0), at(1, 0), at(2, 0)};
        const bool has_row = (first[1] < job.count[1]) & (first[2] < job.count[2]);
        const int ahead = has_row ? along_walk(job.count) - along_walk(first) : 0;
        const int room = skew_varies | is_in_row(first[0]) ? ahead : 0;
        const unsigned passes = passes_of_warp(has(TXS_TRAIT_SKEWED) ? ahead : room);
        if (has(TXS_TRAIT_ROWS) && passes == 0)
            return;
        const long long stride = along_walk(job.target.stride) * job.tile.step;
        u64 in_memory = locate(job.target, {skew_varies ? 0 : first[0], first[1], first[2]});

        unsigned pass = 0;
        uint4 texels[Count];
#pragma unroll 1
        do {
            if (pass == 0 || !is_blank)
                make(pass, texels);
#pragma unroll
            for (int i = 0; i < Count; i++, address += job.tile.pass_stride, in_memory += stride) {
                int3 to = {at(0, pass + i), at(1, pass + i), at(2, pass + i)};
                u64 across =
                    skew_varies ? u64(unsigned(to.x)) * chosen<TXS_RESAMPLE_TARGET_BYTES>() : 0;
                if (is_gathered())
                    store_shared<choice(TXS_RESAMPLE_TARGET_BYTES)>(address, texels[i]);
                else if (((pass + i) * job.tile.step < room) & (!skew_varies | is_in_row(to.x)))
                    write_target<TXS_RESAMPLE_TARGET_BYTES>(job.target, to, in_memory + across,
                                                            texels[i]);
            }
        } while ((pass += Count) < passes);
    }

    /* One wide access, unless the row ends within it. */
    __device__ void write_run(int3 to, uint4 bits) const
    {
        const unsigned shift = 8 * chosen<TXS_RESAMPLE_TARGET_BYTES>();
        const int run = 1 << run_log<TXS_RESAMPLE_STORE_BYTES, TXS_RESAMPLE_TARGET_BYTES>();
        if (to.y >= job.count[1] || to.z >= job.count[2])
            return;
        if (to.x + run <= job.count[0])
            return write_target<TXS_RESAMPLE_STORE_BYTES>(job.target, to, bits);
#pragma unroll 1
        for (; to.x < job.count[0]; to.x++) {
            write_target<TXS_RESAMPLE_TARGET_BYTES>(job.target, to, bits);
            bits = {__funnelshift_rc(bits.x, bits.y, shift),
                    __funnelshift_rc(bits.y, bits.z, shift),
                    __funnelshift_rc(bits.z, bits.w, shift), __funnelshift_rc(bits.w, 0, shift)};
        }
    }

    __device__ void write_gathered() const
    {
        const unsigned run = 1 << run_log<TXS_RESAMPLE_STORE_BYTES, TXS_RESAMPLE_TARGET_BYTES>();
        const unsigned *size = job.tile.size_log;
        __syncthreads();
#pragma unroll 1
        for (unsigned i = threadIdx.x * run; i < job.tile.passes * TXS_RESAMPLE_THREADS;
             i += TXS_RESAMPLE_THREADS * run) {
            unsigned x = low_bits(i, size[0]), row = i >> size[0];
            unsigned address =
                shared + x * chosen<TXS_RESAMPLE_TARGET_BYTES>() + row * job.tile.pitch;
            write_run({corner[0] + int(x), corner[1] + int(low_bits(row, size[1])),
                       corner[2] + int(row >> size[1])},
                      load_shared<choice(TXS_RESAMPLE_STORE_BYTES)>(address));
        }
    }
};

} // namespace

#endif
