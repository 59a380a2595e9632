/*
 * The skeletons that scale by the area or the Lanczos filter. A block makes part of four rows of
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
    /* The list of the next rows of the source: their weights, and their y and z. */
    float4 weights[TXS_BLEND_THREADS];
    int2 places[TXS_BLEND_THREADS];
    float4 border_weights[TXS_BLEND_THREADS]; /* A row in the border has these instead. */
    /* Between rounds, the sums of a window that is wider than `columns`. */
    float4 kept_sums[4];
    float kept_total;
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
__device__ bool counts(float weight)
{
    return chosen<TXS_RESAMPLE_SOURCE_TYPE>() > TXS_TYPE_HALF || weight != 0;
}

__device__ float &part(float4 &vector, int index)
{
    return (&vector.x)[index];
}

/* Sums down the rows, for one texel or one run. Four values at a time count as one texel. */
template <unsigned Filter, int Quads> struct column_sums {
    float4 sums[Quads][rows] = {};
    float inside[rows] = {};
    float4 outside = {}; /* The weight of the rows in the border. */

    /* Lanczos windows overlap. Those of the area filter hardly do, so its rows take turns. */
    __device__ void add(int turn, float4 weights, uint4 bits)
    {
        const bool narrow = chosen<TXS_RESAMPLE_LOAD_BYTES>() == 8;
        const uint4 quads[] = {bits, {narrow ? bits.y : bits.z, bits.w, 0, 0}};
        float4 values[Quads];
        for (int quad = 0; quad < Quads; quad++)
            values[quad] = blendable_terms<choice(TXS_BLEND_READS)>(quads[quad]);
        for (int row = 0; row < rows; row++) {
            if (Filter == TXS_AREA && row != turn)
                continue;
            float weight = part(weights, row);
            inside[row] += weight;
            if (counts(weight)) {
                for (int quad = 0; quad < Quads; quad++)
                    sums[quad][row] = add_tap<4>(sums[quad][row], weight, values[quad]);
            }
        }
    }
};

template <unsigned Filter> struct scaler {
    template <int Quads> using sums_of = column_sums<Filter, Quads>;

    const txs_blend_job &job;
    const txs_blend_mode mode;
    workspace &shared;
    const int top, slice;

    __device__ float gain() const
    {
        bool plain = chosen<TXS_BLEND_READS>() == 0;
        return plain && txs_has_tiny_terms(chosen<TXS_RESAMPLE_SOURCE_TYPE>()) ? TXS_TERM_GAIN : 1;
    }

    /* Shared memory holds means of terms, and so the border must be one too. */
    __device__ float value_of_term(int channel) const
    {
        return gain() == 1 ? 1 : job.term_scale[channel];
    }

    __device__ float border_term(int channel) const
    {
        return job.map.border[channel] / value_of_term(channel);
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
                   ? txs_axis_weight(Filter, &job.map.window, axis, txs_offset_to(at, texel))
                   : texel == 0;
    }

    __device__ int address(int axis, int texel) const
    {
        return axis < mode.axes ? txs_address(texel, job.map.size[axis], mode.address[axis]) : 0;
    }

    __device__ int target_row(int row) const
    {
        return min(top + row, job.map.count[1] - 1);
    }

    __device__ txs_split row_position(int row) const
    {
        return position(1, target_row(row));
    }

    /* What the windows from one texel of the target to another cover. The map may mirror. */
    __device__ int2 span_between(int axis, txs_split from, txs_split to) const
    {
        int2 a = span(axis, from), b = span(axis, to);
        return {min(a.x, b.x), max(a.y, b.y)};
    }

    /* Describe one row of the source in the list. False if no window reaches it. */
    __device__ bool list_row(unsigned entry, int z, float slice_weight) const
    {
        const txs_split at = row_position(Filter == TXS_AREA ? entry % rows : 0);
        const int2 reached =
            Filter == TXS_AREA ? span(1, at) : span_between(1, at, row_position(rows - 1));
        const int y = reached.x + (Filter == TXS_AREA ? entry / rows : entry);
        float4 weights;
        for (int row = 0; row < rows; row++)
            part(weights, row) = Filter == TXS_AREA ? (row == entry % rows) * weight(1, at, y)
                                                    : weight(1, row_position(row), y);
        const int source_y = address(1, min(y, reached.y));
        const bool outside = has_border() && min(source_y, z) == TXS_BEYOND;
        const float share = y <= reached.y ? slice_weight * gain() : 0;
        shared.weights[threadIdx.x] = scaled(outside ? 0 : share, weights);
        shared.places[threadIdx.x] = outside ? int2{0, 0} : int2{source_y, z};
        if (has_border())
            shared.border_weights[threadIdx.x] = scaled(outside ? share : 0, weights);
        return y <= reached.y;
    }

    /*
     * Here x counts accesses of that choice's size. The list is valid up to a multiple of four, and
     * the windows of the area filter differ by one row at most, so that takes in all of theirs.
     */
    template <unsigned Bytes, int Quads>
    __device__ void add_listed(int x, int entries, sums_of<Quads> &sums) const
    {
#pragma unroll 1
        for (int entry = 0; entry < entries; entry += Quads * rows) {
            const int2 *places = &shared.places[entry];
            uint4 bits[Quads][rows];
            auto each_row = [&](auto use) {
#pragma unroll
                for (int group = 0; group < Quads; group++) {
                    if (group > 0 && entry + group * rows >= entries)
                        break;
#pragma unroll
                    for (int i = 0; i < rows; i++)
                        use(group * rows + i, bits[group][i]);
                }
            };
            each_row([&](int i, uint4 &loaded) {
                loaded = read_source<Bytes>(job.source, {x, places[i].x, places[i].y});
            });
            each_row([&](int i, uint4 &loaded) {
                sums.add(i % rows, shared.weights[entry + i], loaded);
            });
        }
#pragma unroll 1
        for (int entry = 0; has_border() && entry < (entries + rows - 1 & -rows); entry++)
            sums.outside = add_tap<4>(sums.outside, 1, shared.border_weights[entry]);
    }

    /* The whole block takes part, to make the lists. */
    template <unsigned Bytes, int Quads>
    __device__ void sum_down(bool wanted, int x, sums_of<Quads> &sums) const
    {
        const txs_split depth = position(2, slice);
        const int2 slices = span(2, depth);
        const int layer = mode.layered ? job.map.first_layer + slice : 0;
        int z = slices.x;
        unsigned entry = threadIdx.x;
#pragma unroll 1
        for (;;) {
            bool listed = entry < job.most_entries &&
                          list_row(entry, address(2, z) + layer, weight(2, depth, z));
            const int entries = __syncthreads_count(listed);
            if (wanted)
                add_listed<Bytes>(x, entries, sums);
            entry += TXS_BLEND_THREADS;
            if (entry - threadIdx.x >= job.most_entries) {
                if (mode.axes < 3 || ++z > slices.y)
                    return;
                entry = threadIdx.x;
            }
            __syncthreads();
        }
    }

    /* Leave the means of so many values in shared memory. No gap lies among them. */
    template <int Quads> __device__ void keep(sums_of<Quads> &sums, int first, int count) const
    {
        float4 *kept = &shared.columns[padded(first)];
        float inverse[rows], outside[rows];
        for (int row = 0; row < rows; row++) {
            float total = sums.inside[row] + (has_border() ? part(sums.outside, row) : 0);
            inverse[row] = gain() * reciprocal(total);
            outside[row] = has_border() ? part(sums.outside, row) / total : 0;
        }
        for (int value = 0; value < 4 * Quads; value++) {
            float4 means;
            for (int row = 0; row < rows; row++) {
                float sum = part(sums.sums[value / 4][row], value % 4);
                float mean = sum * inverse[row];
                if (outside[row] != 0)
                    mean += outside[row] * border_term(value % 4);
                part(means, row) = mean;
            }
            if (value < count)
                kept[value] = means;
        }
    }

    __device__ void sum_runs(int base, int last) const
    {
        const int x = base + threadIdx.x * run_texels();
        const bool wanted = x >= 0 && x <= last && x < job.run_end;
        sums_of<2> sums;
        sum_down<TXS_RESAMPLE_LOAD_BYTES>(wanted, x >> run_log(), sums);
        if (wanted)
            keep(sums, threadIdx.x * run_texels() * channels(), run_texels() * channels());
    }

    /*
     * The columns that no run holds: those beyond the edges, and what is left at a row's end. Most
     * repeat a column that is summed already.
     */
    __device__ void sum_rims(int base, int last) const
    {
        const int before = max(min(last + 1, 0) - base, 0), resume = max(base, job.run_end);
        const int count = before + max(last + 1 - resume, 0);
#pragma unroll 1
        for (int done = 0; done < count; done += TXS_BLEND_THREADS) {
            const int index = done + threadIdx.x;
            const int column = index < before ? base + index : resume + index - before;
            const int x = address(0, column), first = (column - base) * channels();
            const bool is_border = mode.address[0] == TXS_BORDER && x == TXS_BEYOND;
            const bool repeats = x >= base && x <= last && x < job.run_end;
            const bool wanted = index < count && !is_border && !repeats;
            sums_of<1> sums;
            if (__syncthreads_or(wanted))
                sum_down<TXS_RESAMPLE_SOURCE_BYTES>(wanted, x, sums);
            if (wanted)
                keep(sums, first, channels());
#pragma unroll 1
            for (int i = 0; i < channels() && index < count && !wanted; i++) {
                const float border = border_term(i);
                shared.columns[padded(first + i)] =
                    is_border ? float4{border, border, border, border}
                              : shared.columns[padded((x - base) * channels() + i)];
            }
        }
    }

    /* Add the columns from base to last to the sums of a target's column. */
    __device__ void sum_across(int x, int base, int last, float4 sums[4], float &total) const
    {
        const txs_split at = position(0, x);
        const int2 own = span(0, at);
#pragma unroll(Filter == TXS_AREA ? 1 : 2)
        for (int column = max(own.x, base); column <= min(own.y, last); column++) {
            const float share = weight(0, at, column);
            const float4 *values = &shared.columns[padded((column - base) * channels())];
            total += share;
            for (int channel = 0; channel < 4; channel++) {
                if (channel < channels() && counts(share))
                    sums[channel] = add_tap<4>(sums[channel], share, values[channel]);
            }
        }
    }

    /* A window that takes several rounds has a block to itself. */
    __device__ void carry_over(bool is_first, float4 sums[4], float &total) const
    {
        for (int channel = 0; channel < 4; channel++) {
            if (!is_first)
                sums[channel] = add_tap<4>(sums[channel], 1, shared.kept_sums[channel]);
            shared.kept_sums[channel] = sums[channel];
        }
        shared.kept_total = total += is_first ? 0 : shared.kept_total;
    }

    /* Rows past the target's end are its last again, which spares the branches. */
    __device__ void write(int x, float4 sums[4], float total) const
    {
        const float inverse = job.tie_lift / total;
        float4 means[rows];
        for (int channel = 0; channel < 4; channel++) {
            const float factor = inverse * value_of_term(channel);
            for (int row = 0; row < rows; row++)
                part(means[row], channel) = factor * part(sums[channel], row);
        }
#pragma unroll
        for (int row = 0; row < rows; row++)
            write_blendable(job, {x, target_row(row), slice}, means[row]);
    }
};

template <unsigned Filter> __device__ void scale(const txs_blend_job &job)
{
    __shared__ workspace shared;
    const scaler<Filter> block = {job, chosen_mode(), shared, job.first[1] + int(blockIdx.y) * rows,
                                  job.first[2] + int(blockIdx.z)};
    const int left = blockIdx.x * job.tile_width;
    const int right = min(left + job.tile_width, job.map.count[0]) - 1;
    const int2 all = block.span_between(0, block.position(0, left), block.position(0, right));
    const int start = all.x & -run_texels(), room = TXS_BLEND_THREADS * run_texels();
#pragma unroll 1
    for (int base = start;; base += room) {
        const int last = min(base + room - 1, all.y);
        block.sum_runs(base, last);
        block.sum_rims(base, last);
        __syncthreads();
#pragma unroll 1
        for (int x = left + threadIdx.x; x <= right; x += TXS_BLEND_THREADS) {
            float4 sums[4] = {};
            float total = 0;
            block.sum_across(x, base, last, sums, total);
            if (all.y - start >= room)
                block.carry_over(base == start, sums, total);
            if (last == all.y)
                block.write(x, sums, total);
        }
        if (last == all.y)
            return;
        __syncthreads();
    }
}

} // namespace

#define SKELETON(name, filter)                                                                     \
    extern "C" __global__ void __launch_bounds__(TXS_BLEND_THREADS, 7)                             \
        name(const txs_blend_job job)                                                              \
    {                                                                                              \
        scale<filter>(job);                                                                        \
    }

SKELETON(area_scaled, TXS_AREA)
SKELETON(lanczos_scaled, TXS_LANCZOS)
