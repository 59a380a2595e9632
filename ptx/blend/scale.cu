/*
 * The skeleton that scales by the area or the Lanczos filter. A block makes part of four rows of
 * the target. It first sums down the source's rows and slices, where each thread has a run of
 * neighbouring columns and reads it in one access, and then sums across in shared memory.
 */
#include "blend/kernel.cuh"

namespace
{

constexpr int rows = TXS_SCALE_ROWS;
constexpr int most_values = 8 * TXS_BLEND_THREADS;

struct workspace {
    /* For each channel of each column, its sums for the four rows. See padded(). */
    float4 columns[most_values + most_values / 8];
    /* For each warp, the next rows of the source: their weights, and their y and z. */
    float4 weights[TXS_BLEND_THREADS];
    int2 places[TXS_BLEND_THREADS];
};

/* A gap after every eight keeps runs, and strides that are powers of two, in different banks. */
__device__ unsigned padded(unsigned value)
{
    return value + value / 8;
}

__device__ int channels()
{
    return chosen<TXS_RESAMPLE_CHANNELS>();
}

/* The driver's compiler folds shifts by choices, but no divisions. */
__device__ int run_log()
{
    return 2 + has(TXS_BLEND_TWO_QUADS) - (channels() >> 1);
}

__device__ int run_texels()
{
    return 1 << run_log();
}

/* A texel without weight takes no part, which matters only if it may not be finite. */
__device__ float4 add_weighted(float4 sum, float weight, float4 value)
{
    bool floats = chosen<TXS_RESAMPLE_SOURCE_TYPE>() <= TXS_TYPE_HALF;
    return floats && weight == 0 ? sum : add_tap<4>(sum, weight, value);
}

__device__ float &part(float4 &vector, int index)
{
    return (&vector.x)[index];
}

/* Sums down the rows, for one texel or one run. Four values at a time count as one texel. */
template <int Quads> struct column_sums {
    float4 sums[Quads][rows] = {};
    float total[rows] = {};
    float outside[rows] = {}; /* The weight of the rows in the border. */

    /* Lanczos windows overlap. Those of the area filter hardly do, so its rows take turns. */
    __device__ void add(int turn, float4 weights, bool inside, uint4 bits)
    {
        const bool narrow = chosen<TXS_RESAMPLE_LOAD_BYTES>() == 8;
        const uint4 quads[] = {bits, {narrow ? bits.y : bits.z, bits.w, 0, 0}};
        float4 values[Quads];
        for (int quad = 0; quad < Quads; quad++)
            values[quad] = blendable_terms<choice(TXS_BLEND_READS)>(quads[quad]);
        for (int row = 0; row < rows; row++) {
            if (chosen<TXS_BLEND_FILTER>() == TXS_AREA && row != turn)
                continue;
            float weight = part(weights, row);
            total[row] += weight;
            outside[row] += inside ? 0 : weight;
            for (int quad = 0; quad < Quads; quad++)
                sums[quad][row] = add_weighted(sums[quad][row], inside ? weight : 0, values[quad]);
        }
    }
};

struct scaler {
    const txs_blend_job &job;
    const txs_blend_mode mode;
    workspace &shared;
    const int top, slice;

    __device__ float gain() const
    {
        bool plain = chosen<TXS_BLEND_READS>() == 0;
        return plain && txs_has_tiny_terms(chosen<TXS_RESAMPLE_SOURCE_TYPE>()) ? TXS_TERM_GAIN : 1;
    }

    __device__ bool has_border() const
    {
        return mode.address[1] == TXS_BORDER || mode.address[2] == TXS_BORDER;
    }

    /* An axis that the source lacks has one texel, of weight 1. */
    __device__ txs_split position(int axis, int texel) const
    {
        return axis < mode.axes ? txs_scaled_position(&job.map, axis, texel) : txs_split{0, 0};
    }

    __device__ int2 span(int axis, txs_split at) const
    {
        float reach = job.map.window.reach[axis];
        return axis < mode.axes ? int2{txs_first_within(at, reach), txs_last_within(at, reach)}
                                : int2{0, 0};
    }

    __device__ float weight(int axis, txs_split at, int texel) const
    {
        return axis < mode.axes
                   ? txs_axis_weight(mode.filter, &job.map.window, axis, txs_offset_to(at, texel))
                   : texel == 0;
    }

    __device__ int address(int axis, int texel) const
    {
        return axis < mode.axes ? txs_address(texel, job.map.size[axis], mode.address[axis]) : 0;
    }

    __device__ txs_split row_position(int row) const
    {
        return position(1, min(top + row, job.map.count[1] - 1));
    }

    /* What the windows from one texel of the target to another cover. The map may mirror. */
    __device__ int2 span_between(int axis, txs_split from, txs_split to) const
    {
        int2 a = span(axis, from), b = span(axis, to);
        return {min(a.x, b.x), max(a.y, b.y)};
    }

    /* The list of rows that a block reads in each slice. */
    __device__ int count_entries(int2 all) const
    {
        if (mode.filter != TXS_AREA)
            return all.y - all.x + 1;
        int2 own = span(1, row_position(threadIdx.x % rows));
        int most = own.y - own.x + 1;
        for (int apart = 1; apart < rows; apart *= 2)
            most = max(most, __shfl_xor_sync(~0U, most, apart));
        return rows * most;
    }

    /* Each lane describes one row of the list. */
    __device__ void list_rows(int first_entry, int2 all, int z, float slice_weight) const
    {
        const unsigned entry = first_entry + threadIdx.x % 32;
        float4 weights;
        int y = all.x + entry;
        if (mode.filter == TXS_AREA) {
            txs_split at = row_position(entry % rows);
            y = span(1, at).x + entry / rows;
            weights.x = weights.y = weights.z = weights.w = weight(1, at, y);
        } else {
            for (int row = 0; row < rows; row++)
                part(weights, row) = weight(1, row_position(row), y);
        }
        __syncwarp();
        shared.weights[threadIdx.x] = scaled(slice_weight * gain(), weights);
        shared.places[threadIdx.x] = {z == TXS_BEYOND ? z : address(1, y), max(z, 0)};
        __syncwarp();
    }

    /* The whole warp takes part. Here x counts accesses of that choice's size. */
    template <unsigned Bytes, int Quads> __device__ void sum_down(int x, column_sums<Quads> &sums)
    {
        constexpr int batch = Quads * rows; /* Loads that a thread has under way. */
        const int2 all = span_between(1, row_position(0), row_position(rows - 1));
        const int entries = count_entries(all), list = threadIdx.x & ~31U;
        const txs_split depth = position(2, slice);
        const int2 slices = span(2, depth);
        const int layer = mode.layered ? job.map.first_layer + slice : 0;
#pragma unroll 1
        for (int z = slices.x; z <= slices.y; z++) {
#pragma unroll 1
            for (int entry = 0; entry < entries; entry += batch) {
                if (entry % 32 == 0)
                    list_rows(entry, all, address(2, z) + layer, weight(2, depth, z));
                const int2 *places = &shared.places[list + entry % 32];
                uint4 bits[batch] = {};
#pragma unroll
                for (int i = 0; i < batch; i++) {
                    int y = has_border() ? max(places[i].x, 0) : places[i].x;
                    if (entry + i < entries)
                        bits[i] = read_source<Bytes>(job.source, {x, y, places[i].y});
                }
#pragma unroll
                for (int i = 0; i < batch; i++) {
                    if (i < rows || entry + rows < entries)
                        sums.add(i % rows, shared.weights[list + entry % 32 + i],
                                 !has_border() || places[i].x != TXS_BEYOND, bits[i]);
                }
            }
        }
    }

    /* Leave the means of so many values in shared memory. */
    template <int Quads> __device__ void keep(column_sums<Quads> &sums, int first, int count)
    {
        float inverse[rows];
        for (int row = 0; row < rows; row++)
            inverse[row] = __fdividef(gain(), sums.total[row]);
        for (int value = 0; value < 4 * Quads; value++) {
            float4 means;
            for (int row = 0; row < rows; row++) {
                float sum = part(sums.sums[value / 4][row], value % 4);
                float mean = sum * (inverse[row] * (gain() == 1 ? 1 : job.term_scale[value % 4]));
                if (has_border() && sums.outside[row] != 0)
                    mean += sums.outside[row] / sums.total[row] * job.map.border[value % 4];
                part(means, row) = mean;
            }
            if (value < count)
                shared.columns[padded(first + value)] = means;
        }
    }

    __device__ void sum_runs(int base, int last)
    {
        const int x = base + threadIdx.x * run_texels();
        const bool wanted = x >= 0 && x <= last && x < job.run_end;
        if (!__any_sync(~0U, wanted))
            return;
        column_sums<2> sums;
        sum_down<TXS_RESAMPLE_LOAD_BYTES>(wanted ? x >> run_log() : 0, sums);
        if (wanted)
            keep(sums, threadIdx.x * run_texels() * channels(), run_texels() * channels());
    }

    /* The columns that no run holds: those beyond the edges, and what is left at a row's end. */
    __device__ void sum_rims(int base, int last)
    {
        const int before = max(min(last + 1, 0) - base, 0), resume = max(base, job.run_end);
        const int count = before + max(last + 1 - resume, 0);
#pragma unroll 1
        for (int index = threadIdx.x; index - int(threadIdx.x % 32) < count;
             index += TXS_BLEND_THREADS) {
            const int column = index < before ? base + index : resume + index - before;
            const int x = address(0, column), first = (column - base) * channels();
            column_sums<1> sums;
            sum_down<TXS_RESAMPLE_SOURCE_BYTES>(max(x, 0), sums);
            if (index < count)
                keep(sums, first, channels());
            if (index >= count || mode.address[0] != TXS_BORDER || x != TXS_BEYOND)
                continue;
            for (int channel = 0; channel < 4; channel++) {
                float border = job.map.border[channel];
                if (channel < channels())
                    shared.columns[padded(first + channel)] = {border, border, border, border};
            }
        }
    }

    /* Add the columns from base to last to the sums of a target's column. */
    __device__ void sum_across(int x, int base, int last, float4 sums[4], float &total) const
    {
        const txs_split at = position(0, x);
        const int2 own = span(0, at);
#pragma unroll 1
        for (int column = max(own.x, base); column <= min(own.y, last); column++) {
            const float share = weight(0, at, column);
            const float4 *values = &shared.columns[padded((column - base) * channels())];
            total += share;
            for (int channel = 0; channel < 4; channel++) {
                if (channel < channels())
                    sums[channel] = add_weighted(sums[channel], share, values[channel]);
            }
        }
    }

    __device__ void write(int x, float4 sums[4], float total) const
    {
#pragma unroll
        for (int row = 0; row < rows; row++) {
            if (top + row < job.map.count[1])
                write_mean(job, {x, top + row, slice},
                           {part(sums[0], row), part(sums[1], row), part(sums[2], row),
                            part(sums[3], row)},
                           total);
        }
    }
};

} // namespace

/* A window that is wider than shared memory takes several rounds, and then has a block to itself.
 */
extern "C" __global__ void __launch_bounds__(TXS_BLEND_THREADS, 6)
    blend_scaled(const txs_blend_job job)
{
    __shared__ workspace shared;
    scaler block = {job, chosen_mode(), shared, job.first[1] + int(blockIdx.y) * rows,
                    job.first[2] + int(blockIdx.z)};
    const int left = blockIdx.x * job.tile_width;
    const int right = min(left + job.tile_width, job.map.count[0]) - 1;
    const int2 all = block.span_between(0, block.position(0, left), block.position(0, right));
    const int start = all.x & -run_texels(), room = TXS_BLEND_THREADS * run_texels();

    /* Between rounds the sums rest here, and take no registers. */
    __shared__ float4 kept_sums[4];
    __shared__ float kept_total;
#pragma unroll 1
    for (int base = start; base <= all.y; base += room) {
        const int last = min(base + room - 1, all.y);
        block.sum_runs(base, last);
        block.sum_rims(base, last);
        __syncthreads();
#pragma unroll 1
        for (int x = left + threadIdx.x; x <= right; x += TXS_BLEND_THREADS) {
            float4 sums[4] = {};
            float total = base == start ? 0 : kept_total;
            for (int channel = 0; channel < 4 && base != start; channel++)
                sums[channel] = kept_sums[channel];
            block.sum_across(x, base, last, sums, total);
            if (last == all.y) {
                block.write(x, sums, total);
                continue;
            }
            kept_total = total;
            for (int channel = 0; channel < 4; channel++)
                kept_sums[channel] = sums[channel];
        }
        if (last != all.y)
            __syncthreads();
    }
}
