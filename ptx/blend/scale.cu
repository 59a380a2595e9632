/*
 * The skeletons that scale by the area or the Lanczos filter. A block makes a tile of the target,
 * a strip of a few rows at a time. For each strip it first sums down the source's rows and slices,
 * where each thread has a run of neighbouring columns and reads it in one access, and then sums
 * across in shared memory. It divides last, so that sums of whole numbers stay exact.
 */
#include "blend/rows.cuh"

namespace
{

constexpr int threads = TXS_BLEND_THREADS;
constexpr float largest = 0x1.fffffep127F;

__device__ float &part(float4 &vector, int index)
{
    return (&vector.x)[index];
}

/*
 * The second four values of a read of 8 or 16 bytes. A mask picks them, since a branch would make
 * the compiler duplicate all that follows.
 */
__device__ uint4 second_half(uint4 bits)
{
    const unsigned if_short = (chosen<TXS_RESAMPLE_LOAD_BYTES>() >> 4) - 1;
    return {bits.z | (bits.y & if_short), bits.w, 0, 0};
}

/*
 * A run is the neighbouring texels that a thread reads at once. It has RunQuads times four values,
 * and eight are always small codes. A band is four rows of a strip.
 */
template <unsigned Filter, int RunQuads> struct scaler {
    static constexpr int rows = TXS_SCALE_ROWS(Filter, RunQuads), bands = rows / 4;
    static constexpr int band_pitch = 4 * RunQuads * threads * 9 / 8;
    /* A group is four reads. All of a batch start before any is used. */
    static constexpr int group_lines = Filter == TXS_AREA ? 1 : 4;

    struct texel_sums {
        float4 sums[bands][4]; /* For each channel, the four rows of a band. */
        totals<float> weights;
    };

    struct workspace {
        float4 columns[bands * band_pitch];
        row_lists<Filter, rows> lists;
        texel_sums kept; /* Between passes, for a window that is wider than `columns`. */
    };

    const txs_blend_job &job;
    workspace &shared;
    const int top, slice;
    /* A pass takes these columns, and the lines from this one on. Most tiles need only one. */
    int base, last, first_line;

    /* Each choice is asked for once, since the driver's compiler takes time over every line. */
    const txs_blend_mode mode = chosen_mode();
    const unsigned traits = chosen<TXS_BLEND_TRAITS>();
    /* Each pass and each of its slices sums from 0, since one long sum would round too often. */
    const bool in_passes = traits & TXS_BLEND_IN_PASSES;
    const int channels = chosen<TXS_RESAMPLE_CHANNELS>();
    /* Unsigned shifts of choices are folded, but no divisions. */
    const int run_log = 1 + RunQuads - (unsigned(channels) >> 1);
    /* A run of one texel can stand for any column. */
    const bool has_rims = RunQuads > 1 || run_log > 0;
    const unsigned type = chosen<TXS_RESAMPLE_SOURCE_TYPE>();
    const bool has_floats = RunQuads == 1 && (type == TXS_TYPE_WORD || type == TXS_TYPE_HALF);
    const bool has_tiny_terms = chosen<TXS_BLEND_READS>() == 0 && txs_has_tiny_terms(type);
    const bool has_border = mode.address[0] == TXS_BORDER || mode.address[1] == TXS_BORDER ||
                            mode.address[2] == TXS_BORDER;

    /* A tap without weight takes no part, which matters only if it may not be finite. */
    __device__ void add(float4 &sum, float weight, float4 tap) const
    {
        if constexpr (RunQuads > 1) {
            sum = add_tap<4>(sum, weight, tap);
            return;
        }
        /* Branches take the driver long to compile. Without floats, slct makes the test pass. */
        asm("{.reg .pred p; .reg .f32 w;"
            "slct.f32.s32 w, 0f3F800000, %4, %9; setp.neu.f32 p, w, 0f00000000;"
            "@p fma.rn.f32 %0, %4, %5, %0; @p fma.rn.f32 %1, %4, %6, %1;"
            "@p fma.rn.f32 %2, %4, %7, %2; @p fma.rn.f32 %3, %4, %8, %3;}"
            : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
            : "f"(weight), "f"(tap.x), "f"(tap.y), "f"(tap.z), "f"(tap.w), "r"(-int(has_floats)));
    }

    /* The kernels with wide runs have no register to spare. */
    static __device__ unsigned thread_index()
    {
        return RunQuads > 1 ? fresh_thread_index() : threadIdx.x;
    }

    /* Gaps keep a warp's lanes in different banks. */
    __device__ float4 *sums_of_column(int column) const
    {
        const unsigned value = (column - base) * channels;
        return &shared.columns[value + (value >> job.gap_log)];
    }

    /* Add a group to the bands in which it has weight. Values go in fours, whatever the channels.
     */
    template <int Quads, class Meets>
    __device__ void add_group(const uint4 reads[4], int line, float slice_weight, Meets meets,
                              float4 (&sums)[Quads][rows]) const
    {
        const auto *lines = reinterpret_cast<const float4 *>(shared.lists.weights) + line * bands;
        float4 values[4][Quads];
        auto convert = [&](int i) {
            for (int quad = 0; quad < Quads; quad++)
                values[i][quad] = blendable_terms<choice(TXS_BLEND_READS)>(
                    quad == 0 ? reads[i] : second_half(reads[i]));
        };
        for (int i = 0; i < 4 && bands > 1; i++)
            convert(i);
#pragma unroll
        for (int band = 0; band < bands; band++) {
            if (!meets(band))
                continue;
#pragma unroll
            for (int i = 0; i < 4; i++) {
                if (bands == 1)
                    convert(i);
                float4 weights = lines[(Filter == TXS_AREA ? 0 : i * bands) + band];
                for (int row = 0; row < 4; row++) {
                    for (int quad = 0; quad < Quads && (Filter != TXS_AREA || row == i); quad++)
                        add(sums[quad][4 * band + row], slice_weight * part(weights, row),
                            values[i][quad]);
                }
            }
        }
    }

    /* Here x counts accesses of chosen<Bytes>() bytes, not texels. */
    template <unsigned Bytes, int Quads>
    __device__ void add_slice(int strip, int x, int z, float slice_weight,
                              float4 (&sums)[Quads][rows]) const
    {
        constexpr int most = Bytes == TXS_RESAMPLE_LOAD_BYTES ? TXS_SCALE_GROUPS(RunQuads) : 1;
        const int groups = most > 1 ? traits >> TXS_BLEND_GROUPS_BIT : 1;
        const auto *places = reinterpret_cast<const int4 *>(shared.lists.places);
        const int2 *own = &shared.lists.lines[strip * rows];
        const int2 upper = hull(own[0], own[rows / 2 - 1]);
        const int2 lower = hull(own[rows / 2], own[rows - 1]);
        const int start = strip * job.list_lines, end = max(upper.y, lower.y);
#pragma unroll 1
        for (int done = 0; done <= end; done += groups * group_lines) {
            uint4 batch[most][4];
            auto each_group = [&](auto use) {
#pragma unroll
                for (int group = 0; group < most; group++) {
                    if (group == 0 || (group < groups && done + group * group_lines <= end))
                        use(done + group * group_lines, batch[group]);
                }
            };
            each_group([&](int line, uint4 *reads) {
                const int4 ys = places[unsigned(start + line) / group_lines];
#pragma unroll
                for (int i = 0; i < 4; i++)
                    reads[i] = read_source<Bytes>(job.source, {x, (&ys.x)[i], z});
            });
            each_group([&](int line, uint4 *reads) {
                /*
                 * The first and the last lines of a tall strip weigh nothing in half of it. For
                 * the area filter, the branch only keeps the compiler from putting off reads.
                 */
                constexpr bool branches = bands > 1 || Filter == TXS_AREA;
                auto meets = [&](int band) {
                    const int2 lines = bands == 1 ? hull(upper, lower) : band ? lower : upper;
                    return !branches || (line <= lines.y && line + 3 >= lines.x);
                };
                add_group(reads, start + line, slice_weight, meets, sums);
            });
        }
    }

    /* Sum so many values from that column on, into shared memory. No gap lies among them. */
    template <unsigned Bytes, int Quads>
    __device__ void sum_down(int strip, int x, int column, int count) const
    {
        float4 sums[Quads][rows] = {};
        auto keep = [&](bool adds) {
            /* Otherwise the compiler finds the address early, and runs out of registers. */
            int own = column;
            asm volatile("" : "+r"(own));
            float4 *kept = sums_of_column(own);
            for (int i = 0; i < 4 * Quads * bands; i++) {
                const int value = i / bands, band = i % bands;
                float4 &to = kept[band * band_pitch + value];
                if (value >= count)
                    continue;
                float4 total = adds ? to : float4{};
                for (int row = 0; row < 4; row++) {
                    float &sum = part(sums[value / 4][4 * band + row], value % 4);
                    part(total, row) = in_passes ? part(total, row) + sum : sum;
                    sum = 0;
                }
                to = total;
            }
        };
        const axis_window<Filter, 2> through(job.map, slice);
        const int layer = mode.layered ? job.map.first_layer + slice : 0;
        bool adds = first_line > 0;
        through.each_texel([&](int z) {
            if (!through.is_border(z) && (has_rims || !has_border || x != TXS_BEYOND))
                add_slice<Bytes>(strip, x, through.address(z) + layer, through.weight(z), sums);
            if (in_passes)
                keep(adds);
            adds = true;
        });
        if (!in_passes)
            keep(false);
    }

    __device__ void sum_runs(int strip) const
    {
        const unsigned run = RunQuads == 1 ? interleaved(threadIdx.x) : thread_index();
        const int column = base + (run << run_log);
        const int x =
            has_rims ? column >> run_log : axis_window<Filter, 0>(job.map, 0).address(column);
        if (column <= last && (!has_rims || (column >= 0 && column < job.run_end)))
            sum_down<TXS_RESAMPLE_LOAD_BYTES, RunQuads>(strip, x, column, 4 * RunQuads);
    }

    /*
     * The columns that no run holds: those beyond the edges, and what is left at a row's end. Most
     * repeat a column that is summed already.
     */
    __device__ void sum_rims(int strip) const
    {
        const int before = max(min(last + 1, 0) - base, 0), resume = max(base, job.run_end);
        const int count = before + max(last + 1 - resume, 0);
        const axis_window<Filter, 0> across(job.map, 0);
#pragma unroll 1
        for (int index = fresh_thread_index(); index < count; index += threads) {
            const int column = index < before ? base + index : resume + index - before;
            const int x = across.address(column);
            const bool repeats = x >= base && x <= last && x < job.run_end;
            if (!across.is_border(column) && !repeats) {
                sum_down<TXS_RESAMPLE_SOURCE_BYTES, 1>(strip, x, column, channels);
                continue;
            }
#pragma unroll 1
            for (int i = 0; i < bands * channels; i++) {
                const int at = i % bands * band_pitch + i / bands;
                sums_of_column(column)[at] =
                    across.is_border(column) ? float4{} : sums_of_column(x)[at];
            }
        }
    }

    /* Nothing uses the sums of channels that the format lacks, so the driver's compiler drops them.
     */
    template <class Use> static __device__ void each_channel(Use use)
    {
        for (int i = 0; i < 4 * bands; i++)
            use(i % bands, i / bands);
    }

    __device__ texel_sums sum_across(int x) const
    {
        texel_sums texel = {};
        const axis_window<Filter, 0> across(job.map, x);
        const int2 own = across.span();
        const int first = max(own.x, base) - base, end = min(own.y, last) - base;
        float after = base + first - across.at.texel;
#pragma unroll(Filter == TXS_AREA ? 1 : 2)
        for (int column = first; column <= end; column++) {
            const float weight = across.weight_after(after++);
            const float4 *values = sums_of_column(base + column);
            across.add_to(texel.weights, base + column, weight);
            each_channel([&](int band, int channel) {
                add(texel.sums[band][channel], weight, values[band * band_pitch + channel]);
            });
        }
        return texel;
    }

    /* A window that takes several passes has a block to itself. */
    __device__ void carry_over(bool is_first, texel_sums &texel) const
    {
        texel_sums &kept = shared.kept;
        if (!is_first) {
            each_channel([&](int band, int channel) {
                float4 &sum = texel.sums[band][channel];
                sum = add_tap<4>(sum, 1, kept.sums[band][channel]);
            });
            texel.weights.all += kept.weights.all;
            texel.weights.outside += kept.weights.outside;
        }
        each_channel([&](int band, int channel) {
            if (channel < channels)
                kept.sums[band][channel] = texel.sums[band][channel];
        });
        kept.weights = {texel.weights.all, has_border ? texel.weights.outside : 0};
    }

    /* Divide and write up to four rows, from that row of the tile on. */
    __device__ void write_band(int first_row, int count, int x, float4 sums[4],
                               totals<float> weights) const
    {
        const float *border = job.map.border, across = close_reciprocal(weights.all);
        /* Only these formats scale their alpha otherwise than their colours. */
        const bool scales_differ = type == TXS_TYPE_SRGB || type == TXS_TYPE_RGB10A2;
        const float colour = has_tiny_terms ? across * job.term_scale[0] : across;
        const float alpha = has_tiny_terms && scales_differ ? across * job.term_scale[1] : colour;
#pragma unroll
        for (int i = 0; i < 4 && (i == 0 || count == 4); i++) {
            const int row = first_row + i;
            const float down = shared.lists.inverse[row];
            float4 mean;
            for (int channel = 0; channel < 4; channel++)
                part(mean, channel) =
                    (channel < 3 ? colour : alpha) * down * part(sums[channel], i);
            const float outside = (weights * shared.lists.whole[row]).outside;
            if (has_border && outside != 0)
                mean = add_tap<4>(mean, outside * down * across,
                                  {border[0], border[1], border[2], border[3]});
            /* A mean of the largest floats must not round up to infinity. */
            for (int channel = 0; channel < 4; channel++) {
                const float beyond = has_border && outside != 0 ? border[channel] : 0;
                if (Filter == TXS_AREA && RunQuads == 1 && type == TXS_TYPE_WORD &&
                    isfinite(part(sums[channel], i)) && isfinite(beyond))
                    part(mean, channel) = txs_held(part(mean, channel), -largest, largest);
            }
            write_blendable(job, {x, target_row(job, top + row), slice}, mean);
        }
    }

    /* A loop shortens the code that encodes. Each round moves the next rows to the front. */
    __device__ void write(int strip, int x, texel_sums &texel) const
    {
        const int count = traits & TXS_BLEND_ROW_BY_ROW ? 1 : 4;
#pragma unroll 1
        for (int row = 0; row < rows; row += count) {
            write_band(strip * rows + row, count, x, texel.sums[0], texel.weights);
            if (count == rows)
                return;
            for (int channel = 0; channel < 4; channel++) {
                float4 &upper = texel.sums[0][channel], &lower = texel.sums[bands - 1][channel];
                upper = count == 4 ? lower : float4{upper.y, upper.z, upper.w, lower.x};
                if (bands > 1 && count == 1)
                    lower = {lower.y, lower.z, lower.w, 0};
            }
        }
    }
};

/*
 * A short kernel would end by waiting for the target's descriptor. So its first blocks, two for
 * each multiprocessor of a large GPU, fetch that by storing anything where it misses.
 */
__device__ void touch_target(const txs_blend_job &job)
{
    constexpr int first_blocks = 264, beyond_any_row = 1 << 20;
    const unsigned before = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x;
    if (chosen<TXS_RESAMPLE_TARGET>() != TXS_ACCESS_MEMORY && before < first_blocks)
        write_target<TXS_RESAMPLE_TARGET_BYTES>(job.target, {beyond_any_row, 0, 0}, {threadIdx.x});
}

template <unsigned Filter, int RunQuads> __device__ void scale(const txs_blend_job &job)
{
    using tile = scaler<Filter, RunQuads>;
    using window = axis_window<Filter, 0>;
    __shared__ typename tile::workspace shared;
    if (Filter == TXS_AREA)
        touch_target(job);
    const int height = job.tile_height, top = job.first[1] + blockIdx.y * height;
    const int left = blockIdx.x * job.tile_width;
    const int right = min(left + job.tile_width, job.map.count[0]) - 1;
    const int2 all = hull(window(job.map, left).span(), window(job.map, right).span());
    tile block = {job, shared, top, job.first[2] + int(blockIdx.z)};
    const int start = all.x & -(1 << block.run_log), room = threads << block.run_log;
    const bool in_passes = block.in_passes;
    block.base = start;
#pragma unroll 1
    for (;;) {
        const bool has_all_lines =
            !in_passes || block.first_line + job.list_lines >= job.most_lines;
        block.last = min(block.base + room - 1, all.y);
        shared.lists.make(job, top, block.slice, block.first_line,
                          block.has_tiny_terms ? TXS_TERM_GAIN : 1);
#pragma unroll 1
        for (int strip = 0; strip * tile::rows < min(height, job.map.count[1] - top); strip++) {
            __syncthreads();
            block.sum_runs(strip);
            __syncthreads();
            if (block.has_rims && (block.base < 0 || block.last >= job.run_end)) {
                block.sum_rims(strip);
                __syncthreads();
            }
#pragma unroll 1
            for (int x = left + block.thread_index(); x <= right && has_all_lines; x += threads) {
                typename tile::texel_sums texel = block.sum_across(x);
                if (in_passes && all.y - start >= room)
                    block.carry_over(block.base == start, texel);
                if (!in_passes || block.last == all.y)
                    block.write(strip, x, texel);
            }
        }
        if (!in_passes)
            return;
        block.first_line = has_all_lines ? 0 : block.first_line + job.list_lines;
        block.base += has_all_lines ? room : 0;
        if (block.base > all.y)
            return;
        __syncthreads();
    }
}

} // namespace

#define SKELETON(name, filter, run_quads, blocks)                                                  \
    extern "C" __global__ void __launch_bounds__(threads, blocks) name(const txs_blend_job job)    \
    {                                                                                              \
        scale<filter, run_quads>(job);                                                             \
    }

SKELETON(area_scaled_by_8, TXS_AREA, 2, 8)
SKELETON(area_scaled_by_4, TXS_AREA, 1, 6)
SKELETON(lanczos_scaled_by_8, TXS_LANCZOS, 2, 7)
SKELETON(lanczos_scaled_by_4, TXS_LANCZOS, 1, 5)
