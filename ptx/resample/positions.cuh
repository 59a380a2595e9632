/* Where a thread's texels lie in the source: by a matrix, or at given coordinates. */
#ifndef TXS_PTX_RESAMPLE_POSITIONS_CUH
#define TXS_PTX_RESAMPLE_POSITIONS_CUH

#include "resample/tile.cuh"

namespace
{

/* The lowest and the highest texel that a tile's positions lie in, on each axis. */
struct bounds {
    int low[3];
    int high[3];
};

/* Whether a thread's position on this axis is the same in every pass. */
__device__ bool stands_still(int axis)
{
    return has(TXS_TRAIT_STRAIGHT) && !walks(axis);
}

template <int Taps> struct by_matrix {
    static constexpr bool is_given = false;
    const tile &thread;
    fixed of_corner[3];
    fixed of_first[3];
    fixed step[3];

    __device__ by_matrix(const tile &thread) : thread(thread)
    {
        for (int axis = 0; axis < 3; axis++) {
            const txs_fixed_row &row = thread.job.fixed[axis];
            u64 fine = row.fine[3];
            fixed near = 0;
            for (int column = 0; column < 3; column++) {
                fine +=
                    has_axis(column) ? u64(row.fine[column]) * unsigned(thread.corner[column]) : 0;
                near += has_axis(column) ? row.step[column] * unsigned(thread.within[column]) : 0;
            }
            of_corner[axis] = (fixed(fine) >> (TXS_FINE_BITS - TXS_FIXED_BITS)) + tap_offset<Taps>;
            of_first[axis] = of_corner[axis] + near - (thread.skew_varies ? 0 : skewed(axis, 0));
            step[axis] = row.pass_step;
            if (stands_still(axis))
                of_first[axis] = settle(of_first[axis], axis, 0);
        }
    }

    __device__ fixed skewed(int axis, unsigned pass) const
    {
        return thread.job.fixed[axis].step[0] * thread.skew(pass);
    }

    __device__ fixed settle(fixed position, int axis, unsigned pass) const
    {
        const txs_resample_job &job = thread.job;
        if (!has(TXS_TRAIT_DOUBLES))
            return position;
        const double *row = job.matrix[axis];
        auto at = [&](int column) { return job.target_origin[column] + thread.at(column, pass); };
        return settle_doubt<Taps>(position, {row[0], row[1]}, {row[2], row[3]},
                                  {at(0), at(1), at(2), job.source_origin[axis]},
                                  {job.doubt, mode_of(axis) | has(TXS_TRAIT_INDICES) << 8});
    }

    /* Where by_coords reads a point, a matrix needs only the pass. */
    __device__ unsigned point(unsigned pass) const
    {
        return pass;
    }

    __device__ fixed position(int axis, unsigned pass) const
    {
        if (stands_still(axis))
            return of_first[axis];
        const fixed walked = of_first[axis] + step[axis] * pass;
        return settle(walked - (thread.skew_varies ? skewed(axis, pass) : 0), axis, pass);
    }

    /* For the texture unit, in the order of txs_float_map(). */
    __device__ float coordinate(int axis, unsigned pass, int along_run = 0,
                                bool of_part = false) const
    {
        const float *row = thread.job.float_matrix[axis];
        float sum = row[3];
        for (int column = 0; column < 3; column++) {
            int texel = thread.at(column, pass) + (column == 0 ? along_run : 0);
            texel += of_part ? thread.job.whole[column].box_origin : 0;
            float term = txs_float_product(row[column], texel + 0.5F);
            sum = has_axis(column) ? sum + term : sum;
        }
        return sum;
    }

    __device__ float coordinate_in_whole(int axis, unsigned pass) const
    {
        return coordinate(axis, pass, 0, true);
    }

    __device__ int layer(unsigned) const
    {
        return has(TXS_TRAIT_LAYERED) ? thread.job.first_layer + thread.corner[2] : 0;
    }

    __device__ bounds find_bounds() const
    {
        bounds found;
        for (int axis = 0; axis < 3; axis++) {
            const long long *reach = thread.job.fixed[axis].reach;
            int absent = axis == 2 ? layer(0) : 0;
            found.low[axis] = has_axis(axis) ? whole_part(of_corner[axis] + reach[0]) : absent;
            found.high[axis] = has_axis(axis) ? whole_part(of_corner[axis] + reach[1]) : absent;
        }
        return found;
    }
};

/* The product is exact as the sum of two floats. */
__device__ fixed fix_product(float coordinate, float scale)
{
    float high = fminf(fmaxf(has(TXS_TRAIT_NORMALIZED) ? coordinate * scale : coordinate, -TXS_FAR),
                       TXS_FAR);
    bool has_low = has(TXS_TRAIT_NORMALIZED) && fabsf(high) >= 0.5F && fabsf(high) < TXS_FAR;
    return __float2ll_rd(high * fixed_one) +
           (has_low ? __float2ll_rd(fmaf(coordinate, scale, -high) * fixed_one) : 0);
}

/* The last bit says that there was more, so that only a true tie looks like one. */
__device__ fixed fix_double(double coordinate)
{
    const int far = TXS_FAR;
    fixed low = __double2ll_rd(coordinate * fixed_one);
    unsigned fraction = unsigned(low) | (low != __double2ll_ru(coordinate * fixed_one));
    bool is_near = unsigned(whole_part(low)) + far < 2U * far;
    return fixed(fixed_one) * max(min(whole_part(low), far), -far) | (is_near ? fraction : 0);
}

__device__ bool reads_memory()
{
    return chosen<TXS_RESAMPLE_SOURCE>() == TXS_ACCESS_MEMORY;
}

/* A kernel uses either the floats or the doubles. */
struct given_point {
    float narrow[3];
    double wide[3];
};

template <int Taps> struct by_coords {
    static constexpr bool is_given = true;
    const tile &thread;
    u64 first;
    long long stride;
    unsigned last_pass; /* Past the target's end, a thread takes its last coordinates again. */

    __device__ by_coords(const tile &thread) : thread(thread), first(thread.job.coords.base)
    {
        const txs_resample_job &job = thread.job;
        int left[3];
        for (int axis = 0; axis < 3; axis++) {
            int at = min(thread.at(axis, 0), job.count[axis] - 1);
            first += unsigned(at) * job.coords.stride[axis];
            left[axis] = job.count[axis] - 1 - at;
        }
        stride = along_walk(job.coords.stride) * job.tile.step;
        last_pass = along_walk(left) >> along_walk(job.tile.pass_log);

        /*
         * Otherwise each pass would wait for device memory twice: for these, then for its taps.
         * With few taps from plain memory, or with doubles, this costs more than it hides.
         */
        if (reads_memory() && (Taps < 4 || has(TXS_TRAIT_WIDE_COORDS)))
            return;
#pragma unroll 1
        for (unsigned pass = 1; pass < job.tile.passes; pass++) {
            for (int axis = 0; axis < 3; axis++) {
                if (axis == 0 || (has_axis(axis) && reads_memory()))
                    asm volatile("prefetch.global.L2 [%0];" : : "l"(address_of(axis, pass)));
            }
        }
    }

    __device__ u64 address_of(int index, unsigned pass) const
    {
        return first + min(pass, last_pass) * stride + index * thread.job.coords.stride_channel;
    }

    template <class Number = float> __device__ Number column(int index, unsigned pass) const
    {
        const Number *number = reinterpret_cast<const Number *>(address_of(index, pass));
        return has(TXS_TRAIT_STREAMS) ? __ldcs(number) : __ldg(number);
    }

    __device__ given_point point(unsigned pass) const
    {
        given_point read = {};
#pragma unroll
        for (int axis = 0; axis < 3; axis++) {
            if (has_axis(axis) && has(TXS_TRAIT_WIDE_COORDS))
                read.wide[axis] = column<double>(axis, pass);
            else if (has_axis(axis))
                read.narrow[axis] = column(axis, pass);
        }
        return read;
    }

    /* This is far quicker to see than a position is to find. */
    __device__ bool is_deep_in_border(const given_point &point) const
    {
        bool deep = false;
#pragma unroll
        for (int axis = 0; axis < 3; axis++) {
            const float *shown = thread.job.shown[axis];
            const float value = has(TXS_TRAIT_WIDE_COORDS) ? point.wide[axis] : point.narrow[axis];
            deep |= txs_has_border(mode_of(axis)) & ((value < shown[0]) | (value > shown[1]));
        }
        return deep;
    }

    __device__ float without_nan(int axis, float value) const
    {
        return isnan(value) ? thread.job.nan_becomes[axis] : value;
    }

    __device__ fixed position(int axis, const given_point &point) const
    {
        /* Both conversions take NaN far to the left, which is where a border wants it. */
        const bool border = txs_has_border(mode_of(axis));
        if (has(TXS_TRAIT_WIDE_COORDS)) {
            double value = point.wide[axis];
            value = !border && isnan(value) ? -0.5 : value;
            return fix_double(value) + offset(axis, value);
        }
        float value = border ? point.narrow[axis] : without_nan(axis, point.narrow[axis]);
        return fix_product(value, thread.job.scale[axis]) + offset(axis, value);
    }

    /*
     * From a coordinate to its position. An index becomes one before it is held within TXS_FAR, as
     * on the CPU, which shows only in modes that repeat.
     */
    template <class Number> __device__ fixed offset(int axis, Number value) const
    {
        bool is_near = txs_keeps_to_edge(mode_of(axis)) || (value >= -TXS_FAR && value < TXS_FAR);
        return tap_offset<Taps> + (has(TXS_TRAIT_INDICES) && is_near ? fixed(fixed_one / 2) : 0) -
               fixed(fixed_one) * thread.job.source_origin[axis];
    }

    __device__ float coordinate(int axis, unsigned pass) const
    {
        return without_nan(axis, has_axis(axis) ? column(axis, pass) : 0) * thread.job.scale[axis];
    }

    __device__ float coordinate_in_whole(int axis, unsigned pass) const
    {
        return coordinate(axis, pass);
    }

    /* The conversion truncates, and takes negative numbers and NaN to 0. */
    __device__ int layer(unsigned pass) const
    {
        const txs_resample_job &job = thread.job;
        if (!has(TXS_TRAIT_LAYERED))
            return 0;
        const int index = 1 + has_axis(1);
        float layer = has(TXS_TRAIT_WIDE_COORDS) ? __double2float_rz(column<double>(index, pass))
                                                 : column(index, pass);
        unsigned whole = max(__float2uint_rz(layer), job.source_origin[2]);
        return job.first_layer +
               min(whole - job.source_origin[2], job.last_layer - job.first_layer);
    }

    /* The whole block takes part. */
    __device__ bounds find_bounds() const
    {
        __shared__ bounds block;
        bounds own;
        for (int axis = 0; axis < 3; axis++) {
            block.low[axis] = own.low[axis] = 0x7FFFFFFF;
            block.high[axis] = own.high[axis] = -0x7FFFFFFF;
        }
#pragma unroll 1
        for (unsigned pass = 0; pass < thread.job.tile.passes; pass += 2) {
            const given_point two[] = {point(pass), point(pass + 1)};
#pragma unroll
            for (int i = 0; i < 6; i++) {
                const int axis = i % 3;
                int texel = has_axis(axis) ? whole_part(position(axis, two[i / 3]))
                            : axis == 2    ? layer(pass + i / 3)
                                           : 0;
                own.low[axis] = min(own.low[axis], texel);
                own.high[axis] = max(own.high[axis], texel);
            }
        }
#pragma unroll 1
        for (int lanes = 16; lanes > 0; lanes /= 2) {
            for (int axis = 0; axis < 3; axis++) {
                own.low[axis] = min(own.low[axis], __shfl_xor_sync(~0U, own.low[axis], lanes));
                own.high[axis] = max(own.high[axis], __shfl_xor_sync(~0U, own.high[axis], lanes));
            }
        }
        __syncthreads();
        for (int axis = 0; axis < 3 && threadIdx.x % 32 == 0; axis++) {
            atomicMin(&block.low[axis], own.low[axis]);
            atomicMax(&block.high[axis], own.high[axis]);
        }
        __syncthreads();
        return block;
    }
};

} // namespace

#endif
