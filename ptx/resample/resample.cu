/* The skeletons that resample: one for each filter, and for each place that its taps come from. */
#include "resample/footprint.cuh"

namespace
{

/* A batch takes each step together, so that no branch of an address mode parts its loads. */
template <int Taps, int Batch, class Where, class Sample>
__device__ void fill(const Where &where, Sample sample)
{
    constexpr bool keeps = Taps < 4 && !Where::is_given;
    footprint<Taps> first;
    if constexpr (keeps)
        first.find(where, 0, place_of(where, 0));
    where.thread.template fill<Batch>([&](unsigned pass, uint4 *texels) {
        place places[Batch];
        footprint<Taps> taps[Batch];
        decltype(sample(first)) samples[Batch] = {};
#pragma unroll
        for (int i = 0; i < Batch; i++)
            places[i] = place_of(where, where.point(pass + i));
#pragma unroll
        for (int i = 0; i < Batch; i++)
            taps[i].find(where, pass + i, places[i], keeps ? &first : nullptr);
        /* A matrix has blank tiles for most of its border, and few taps are not worth a branch. */
        bool skips = (Where::is_given || Taps == 4) && are_border(taps);
        if (Taps == 4 && has(TXS_TRAIT_SCATTERS))
            skips = __all_sync(~0U, skips);
        if (!skips) {
#pragma unroll
            for (int i = 0; i < Batch; i++)
                samples[i] = sample(taps[i]);
        }
#pragma unroll
        for (int i = 0; i < Batch; i++)
            texels[i] = finish(where.thread.job, taps[i], samples[i]);
    });
}

template <int Taps> __device__ void tap_by_tap(tile &thread)
{
    thread.skew_rows<by_matrix>();
    fill<Taps, Taps == 1 ? TXS_RESAMPLE_BATCH : 1>(by_matrix<Taps>(thread), [&](auto &taps) {
        if constexpr (Taps > 1) {
            if (has(TXS_TRAIT_SCATTERS))
                return read_together(thread.job, taps);
        }
        return read_taps<true>(thread.job, taps);
    });
}

template <int Taps, int Batch, class Sample>
__device__ void read_anywhere(const txs_resample_job &job, footprint<Taps> (&taps)[Batch],
                              Sample (&samples)[Batch])
{
    const bool together = Taps > 1 && are_scattered(taps[0]);
    const bool skips = are_border(taps);
#pragma unroll
    for (int i = 0; i < Batch; i++)
        taps[i].park();
    if constexpr (Taps > 1) {
#pragma unroll
        for (int i = 0; i < Batch && together; i++)
            samples[i] = read_together(job, taps[i]);
    }
#pragma unroll
    for (int i = 0; i < Batch && !together && !skips; i++)
        samples[i] = read_taps<true>(job, taps[i]);
}

/* Given points may be scattered, or mostly in the border. Each warp sees which its own are. */
template <int Taps> __device__ void anywhere(const tile &thread)
{
    constexpr int batch = Taps < 4 ? 2 : 1;
    const by_coords<Taps> where(thread);
    thread.fill<batch>([&](unsigned pass, uint4 *texels) {
        given_point points[batch];
        footprint<Taps> taps[batch] = {};
        decltype(read_taps<true>(thread.job, taps[0])) samples[batch] = {};
        bool is_blank = true;
#pragma unroll
        for (int i = 0; i < batch; i++) {
            points[i] = where.point(pass + i);
            is_blank &= where.is_deep_in_border(points[i]);
        }
        if (Taps == 1 || !has_border() || !__all_sync(~0U, is_blank)) {
#pragma unroll
            for (int i = 0; i < batch; i++)
                taps[i].find(where, pass + i, place_of(where, points[i]));
            read_anywhere(thread.job, taps, samples);
        }
#pragma unroll
        for (int i = 0; i < batch; i++)
            texels[i] = finish(thread.job, taps[i], samples[i]);
    });
}

/* Given coordinates may scatter too widely for the box. */
template <int Taps, template <int> class Where> __device__ void staged(tile &thread)
{
    Where<Taps> where(thread);
    box<Taps> source(where);
    thread.is_blank |= source.is_border;
    if (source.fits && !thread.is_blank)
        source.fill();
    fill<Taps, Taps == 2 ? 2 : 1>(where, [&](auto &taps) {
        if (source.fits)
            return read_taps(source, taps);
        /* The registers of a cubic's unrolled rows would slow the usual way. */
        return read_taps<Taps == 2>(thread.job, taps);
    });
}

/*
 * Where a thread's walk moves only the last coordinate, as in any scaling, its texels share their
 * sums over the other axes: rows of a plane, or slices of a volume. It keeps the last few of those.
 */
template <int Taps> __device__ void sliding(const tile &thread)
{
    const txs_resample_job &job = thread.job;
    by_matrix<Taps> where(thread);
    box<Taps> source(where);
    source.fill();

    footprint<Taps> taps;
    taps.find(where, 0, place_of(where, 0));
    const float4 across = row_weights(taps), down = taps.weights(1);
    const int last = 1 + has_axis(2);
    const unsigned stride = source.pitch[0] * (last == 1) + source.pitch[1] * (last == 2);
    const unsigned base =
        source.address_of(taps.along[0].first, last == 1 ? 0 : taps.along[1].first,
                          last == 1 ? taps.along[2].first : 0);
    const float beside = taps.along[0].inside * (last == 1 ? 1 : taps.along[1].inside);
    taps.along[0].inside = beside;
    taps.along[1].inside = 1;

    float4 sums[Taps] = {};
    int first_kept = (last == 1 ? source.low[1] : source.low[2]) - Taps;
    thread.fill<1>([&](unsigned pass, uint4 *texel) {
        fixed position = last == 1 ? where.position(1, pass) : where.position(2, pass);
        taps.along[2] = find_taps<choice(TXS_RESAMPLE_WALK_ADDRESS), Taps>(
            position, last == 1 ? job.size[1] : job.size[2],
            last == 1 ? job.inverse_period[1] : job.inverse_period[2], has(TXS_TRAIT_FLAT_EDGES));
        const int first = taps.along[2].first;
#pragma unroll 1
        for (int fresh = min(unsigned(first - first_kept), Taps); fresh > 0; fresh--) {
            for (int i = 0; i < Taps - 1; i++)
                sums[i] = sums[i + 1];
            unsigned address = base + (first + Taps - fresh) * stride;
            sums[Taps - 1] = sum_along<Taps, true>(2, down, [&](int j) {
                return blend_row<SOURCE_FORMAT, Taps>(address + j * source.pitch[0], across);
            });
        }
        first_kept = first;
        *texel = finish(job, taps, weigh<Taps>(taps.weights(2), [&](int i) { return sums[i]; }));
    });
}

template <class Where, class... Run>
__device__ uint4 sample_texture(const Where &where, unsigned pass, Run... along_run)
{
    auto at = [&](int axis) { return where.coordinate(axis, pass, along_run...); };
    return encode<TARGET_FORMAT>(fetch<choice(TXS_RESAMPLE_SOURCE)>(
        where.thread.job.source.base, at(0), at(1),
        has_axis(2) ? at(2) : __int_as_float(where.layer(pass))));
}

template <template <int> class Where> __device__ void by_texture_unit(tile &thread)
{
    thread.skew_rows<Where>();
    Where<1> where(thread);
    thread.fill<TXS_RESAMPLE_BATCH>([&](unsigned pass, uint4 *texels) {
#pragma unroll
        for (int i = 0; i < TXS_RESAMPLE_BATCH; i++)
            texels[i] = sample_texture(where, pass + i);
    });
}

/* This needs no shared memory, and so leaves the texture unit all of its cache. */
__device__ void in_runs(const tile &thread)
{
    const unsigned bytes = chosen<TXS_RESAMPLE_TARGET_BYTES>();
    by_matrix<1> where(thread);
    unsigned texels[TXS_RESAMPLE_RUN][TXS_RESAMPLE_RUN];
    auto fill = [&](auto sample) {
#pragma unroll
        for (int i = 0; i < TXS_RESAMPLE_RUN * TXS_RESAMPLE_RUN; i++) {
            int pass = i / TXS_RESAMPLE_RUN, x = i % TXS_RESAMPLE_RUN;
            texels[pass][x] = sample(pass, x);
        }
    };
    if (thread.is_blank)
        fill([border = sample_texture(where, 0).x](int, int) { return border; });
    else
        fill([&](int pass, int x) { return sample_texture(where, pass, x).x; });
#pragma unroll
    for (int pass = 0; pass < TXS_RESAMPLE_RUN; pass++) {
        const unsigned *run = texels[pass];
        uint4 bits = {run[0], run[1], run[2], run[3]};
        if (bytes <= 2)
            bits = {__byte_perm(run[0], run[1], 0x5410), __byte_perm(run[2], run[3], 0x5410), 0, 0};
        if (bytes == 1)
            bits.x = __byte_perm(bits.x, bits.y, 0x6420);
        thread.write_run({thread.at(0, pass), thread.at(1, pass), thread.at(2, pass)}, bits);
    }
}

/* No texture shows a part of a source, so the kernel does what the unit would do for the whole. */
template <template <int> class Where> __device__ void as_texture_unit(tile &thread)
{
    thread.skew_rows<Where>();
    const txs_resample_job &job = thread.job;
    Where<1> where(thread);
    thread.fill<1>([&](unsigned pass, uint4 *texel) {
        int3 along[3];
        for_each<0, 1, 2>([&](auto constant) {
            constexpr unsigned axis = TXS_VALUE(constant);
            const txs_whole_axis &whole = job.whole[axis];
            along[axis] = find_linear_taps<choice(TXS_RESAMPLE_ADDRESS + axis)>(
                where.coordinate_in_whole(axis, pass),
                {int(whole.size), int(whole.coordinate_bits), whole.head, whole.start},
                job.size[axis]);
        });

        uint4 taps[8] = {};
        unsigned in_border = 0;
        const int layer = where.layer(pass);
#pragma unroll
        for (int tap = 0; tap < 8; tap++) {
            auto on = [&](int axis) { return tap >> axis & 1 ? along[axis].y : along[axis].x; };
            if (has_border() && (on(0) | on(1) | on(2)) < 0)
                in_border |= 1 << tap;
            else if (has_axis(tap < 2 ? 0 : tap < 4 ? 1 : 2))
                taps[tap] = read_source<TXS_RESAMPLE_SOURCE_BYTES>(job.source,
                                                                   {on(0), on(1), on(2) + layer});
        }

        const unsigned bytes = chosen<TXS_RESAMPLE_SOURCE_BYTES>();
        const unsigned channels = chosen<TXS_RESAMPLE_CHANNELS>();
        float4 sample = {};
        unsigned channel = 0;
#pragma unroll 1
        do {
            const unsigned index = bytes <= 4 ? 0 : bytes == 4 * channels ? channel : channel / 2;
            auto word = [&](int tap) {
                const uint4 &of = taps[tap];
                return index == 0 ? of.x : index == 1 ? of.y : index == 2 ? of.z : of.w;
            };
            float value = blend_linear_taps<choice(TXS_RESAMPLE_STORAGE)>(
                {word(0), word(1), word(2), word(3)}, {word(4), word(5), word(6), word(7)},
                {along[0].z, along[1].z, along[2].z},
                {channel, in_border, job.border_texel[channel]});
            sample = {channel == 0 ? value : sample.x, channel == 1 ? value : sample.y,
                      channel == 2 ? value : sample.z, value};
        } while (channels > 1 && ++channel < channels);
        *texel = encode<TARGET_FORMAT>(sample);
    });
}

} // namespace

#define BOUNDED_SKELETON(bounds, name, ...)                                                        \
    extern "C" __global__ void bounds name(const txs_resample_job job)                             \
    {                                                                                              \
        tile thread(job);                                                                          \
        if (thread.is_empty())                                                                     \
            return;                                                                                \
        __VA_ARGS__(thread);                                                                       \
        if (thread.is_gathered())                                                                  \
            thread.write_gathered();                                                               \
    }
#define SKELETON(name, ...)                                                                        \
    BOUNDED_SKELETON(__launch_bounds__(TXS_RESAMPLE_THREADS), name, __VA_ARGS__)

SKELETON(nearest_by_matrix, tap_by_tap<1>)
SKELETON(nearest_by_coords, anywhere<1>)
SKELETON(linear_by_matrix, by_texture_unit<by_matrix>)
SKELETON(linear_in_runs, in_runs)
SKELETON(linear_by_coords, by_texture_unit<by_coords>)
SKELETON(linear_part_by_matrix, as_texture_unit<by_matrix>)
SKELETON(linear_part_by_coords, as_texture_unit<by_coords>)
SKELETON(exact_by_matrix, tap_by_tap<2>)
BOUNDED_SKELETON(TXS_CHOSEN_REGISTERS(TXS_RESAMPLE_REGISTERS), exact_by_coords, anywhere<2>)
SKELETON(exact_staged_by_matrix, staged<2, by_matrix>)
SKELETON(exact_staged_by_coords, staged<2, by_coords>)
SKELETON(exact_sliding, sliding<2>)
SKELETON(cubic_sliding, sliding<4>)
SKELETON(cubic_by_matrix, tap_by_tap<4>)
BOUNDED_SKELETON(TXS_CHOSEN_REGISTERS(TXS_RESAMPLE_REGISTERS), cubic_by_coords, anywhere<4>)
SKELETON(cubic_staged_by_matrix, staged<4, by_matrix>)
SKELETON(cubic_staged_by_coords, staged<4, by_coords>)
