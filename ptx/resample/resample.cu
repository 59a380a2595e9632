/* The skeletons that resample: one for each filter, and for each place that its taps come from. */
#include "resample/box.cuh"

namespace
{

struct place {
    fixed on[3];
};

template <class Where> __device__ place place_of(const Where &where, unsigned pass)
{
    place at;
#pragma unroll
    for (int axis = 0; axis < 3; axis++)
        at.on[axis] = has_axis(axis) ? where.position(axis, pass) : 0;
    return at;
}

/* The taps of one sample. An axis that the source lacks has one, which for z is the layer. */
template <int Taps> struct footprint {
    axis_taps along[3];

    /* Along an axis where the thread stands still, the taps of an `earlier` pass hold. */
    template <class Where>
    __device__ void find(const Where &where, unsigned pass, const place &at,
                         const footprint *earlier = nullptr)
    {
        for_each<0, 1, 2>([&](auto constant) {
            constexpr unsigned axis = TXS_VALUE(constant);
            if (earlier && has_axis(axis) && stands_still(axis)) {
                along[axis] = earlier->along[axis];
                return;
            }
            along[axis] = find_taps<choice(TXS_RESAMPLE_ADDRESS + axis), Taps>(
                at.on[axis], where.thread.job.size[axis], has(TXS_TRAIT_FLAT_EDGES));
        });
        along[2].first += where.layer(pass);
    }

    /* Where the first tap is within the axis already, only a cubic's others need mirroring. */
    template <int Axis> __device__ int texel(const txs_resample_job &job, int tap) const
    {
        const unsigned mode = mode_of(Axis);
        int index = along[Axis].first + tap;
        if (Taps < 4 && tap == 0 && (mode == TXS_BORDER_CENTRES || !txs_repeats(mode)))
            return index;
        return Taps < 4 && txs_jumps_at_centres(mode) ? min(index, job.size[Axis] - 1)
                                                      : texel_on<Axis>(job, index);
    }

    __device__ float4 weights(int axis) const
    {
        const float *of = along[axis].weights;
        return {of[0], of[1], of[2], of[3]};
    }

    __device__ float inside() const
    {
        return along[0].inside * along[1].inside * along[2].inside;
    }
};

__device__ bool has_border()
{
    return txs_has_border(mode_of(0)) || txs_has_border(mode_of(1)) || txs_has_border(mode_of(2));
}

/* The 64 taps of a cubic volume, all unrolled, would take the driver long to compile. */
template <int Taps, bool Unroll, class Get>
__device__ float4 sum_along(int axis, float4 weights, Get tap)
{
    float4 sum = {-0.0F, -0.0F, -0.0F, -0.0F};
    if constexpr (Unroll) {
        sum = tap(0);
        if (has_axis(axis))
            sum = weigh<Taps>(weights, [&](int i) { return i == 0 ? sum : tap(i); });
    } else {
        int i = 0;
#pragma unroll 1
        do {
            float4 one = tap(i);
            sum = has_axis(axis) ? add_tap<Taps>(sum, weights.x, one) : one;
            weights = {weights.y, weights.z, weights.w, 0};
        } while (has_axis(axis) && ++i < Taps);
    }
    return sum;
}

__device__ bool has_tiny_terms()
{
    return txs_has_tiny_terms(chosen<TXS_RESAMPLE_SOURCE_TYPE>());
}

/* The texel for a weighted sum of terms. */
template <int Taps>
__device__ uint4 finish(const txs_resample_job &job, const footprint<Taps> &taps, float4 sum)
{
    const float *scale = job.term_scale, *border = job.border;
    if (has_tiny_terms())
        sum = {sum.x * scale[0], sum.y * scale[1], sum.z * scale[2], sum.w * scale[3]};
    if (has_border()) {
        float4 outside = {border[0], border[1], border[2], border[3]};
        sum = taps.inside() == 0 ? outside : add_tap<2>(sum, 1 - taps.inside(), outside);
    }
    return encode<TARGET_FORMAT>(sum);
}

template <int Taps> __device__ float4 row_weights(const footprint<Taps> &taps)
{
    return scaled(has_tiny_terms() ? TXS_TERM_GAIN : 1, taps.weights(0));
}

/* The sum over the rows of a footprint, where row(j, k, weights) gives the sum along one. */
template <bool UnrollRows, int Taps, class Row>
__device__ float4 sum_rows(const footprint<Taps> &taps, Row row)
{
    float4 across = row_weights(taps);
    return sum_along<Taps, Taps == 2>(2, taps.weights(2), [&](int k) {
        return sum_along<Taps, UnrollRows>(1, taps.weights(1),
                                           [&](int j) { return row(j, k, across); });
    });
}

__device__ uint4 finish(const txs_resample_job &job, const footprint<1> &taps, uint4 bits)
{
    const unsigned *border = job.border_texel;
    if (has(TXS_TRAIT_CONVERTS))
        bits = encode<TARGET_FORMAT>(decode<SOURCE_FORMAT>(bits));
    if (has_border() && taps.inside() == 0)
        bits = {border[0], border[1], border[2], border[3]};
    return bits;
}

/* The bits of the nearest texel, or else the weighted sum of the taps' terms. */
template <int Taps>
__device__ auto read_taps(const txs_resample_job &job, const footprint<Taps> &taps)
{
    /* A cubic has a loop over its rows, and finds each there. */
    int columns[Taps], rows[Taps], slices[Taps];
#pragma unroll
    for (int i = 0; i < Taps; i++) {
        columns[i] = taps.template texel<0>(job, i);
        rows[i] = Taps < 4 ? taps.template texel<1>(job, i) : 0;
        slices[i] = Taps < 4 ? taps.template texel<2>(job, i) : 0;
    }
    auto read_row = [&](int j, int k) {
        int y = Taps < 4 ? rows[j] : taps.template texel<1>(job, j);
        int z = Taps < 4 ? slices[k] : taps.template texel<2>(job, k);
        return [&, y, z](int i) {
            return read_source<TXS_RESAMPLE_SOURCE_BYTES>(job.source, {columns[i], y, z});
        };
    };
    if constexpr (Taps == 1) {
        return read_row(0, 0)(0);
    } else {
        return sum_rows<Taps == 2>(taps, [&](int j, int k, float4 weights) {
            auto texel = read_row(j, k);
            return weigh<Taps>(weights, [&](int i) { return terms<SOURCE_FORMAT>(texel(i)); });
        });
    }
}

/* Each even lane and the next are partners. */
__device__ int of_partner(int own)
{
    return __shfl_xor_sync(~0U, own, 1);
}

/* Whether most of the warp's samples lie far apart. */
__device__ bool are_scattered(const footprint<2> &taps)
{
    constexpr int far_rows = 16, half_warp = 16;
    const int row = taps.along[1].first;
    return __popc(__ballot_sync(~0U, abs(row - of_partner(row)) > far_rows)) > half_warp;
}

/*
 * A scattered tap leaves the cache before its neighbour is asked for. So partners read each of
 * their two samples together, and one access takes both taps of a row. It is for one channel.
 */
__device__ float4 read_in_pairs(const txs_resample_job &job, const footprint<2> &taps)
{
    /* Odd lanes swap a pair, which turns (own, partner's) into (even, odd) and back. */
    auto turn = [](int a, int b) { return threadIdx.x % 2 ? int2{b, a} : int2{a, b}; };
    auto of_both = [&](int own) { return turn(own, of_partner(own)); };
    auto transpose = [&](int2 row) {
        const int2 own = turn(row.x, row.y);
        return turn(own.x, of_partner(own.y));
    };
    auto read = [&](int3 at) {
        const uint4 bits = read_source<TXS_RESAMPLE_SOURCE_BYTES>(job.source, at);
        return __float_as_int(terms<SOURCE_FORMAT>(bits).x);
    };

    const int2 x = transpose({taps.texel<0>(job, 0), taps.texel<0>(job, 1)});
    const int2 y[] = {of_both(taps.texel<1>(job, 0)), of_both(taps.texel<1>(job, 1))};
    int2 rows[2][2];
#pragma unroll
    for (int k = 0; k < 2 && (k == 0 || has_axis(2)); k++) {
        const int2 z = of_both(taps.texel<2>(job, k));
        for (int j = 0; j < 2; j++)
            rows[j][k] = {read({x.x, y[j].x, z.x}), read({x.y, y[j].y, z.y})};
    }
    return sum_rows<true>(taps, [&](int j, int k, float4 weights) {
        const int2 row = transpose(rows[j][k]);
        return weigh<2>(weights, [&](int i) { return float4{__int_as_float(i ? row.y : row.x)}; });
    });
}

template <int Taps> __device__ float4 read_taps(const box<Taps> &box, const footprint<Taps> &taps)
{
    unsigned first = box.address_of(taps.along[0].first, taps.along[1].first, taps.along[2].first);
    return sum_rows<true>(taps, [&](int j, int k, float4 weights) {
        return blend_row<SOURCE_FORMAT, Taps>(first + j * box.pitch[0] + k * box.pitch[1], weights);
    });
}

/* A batch takes each step together, so that no branch of an address mode parts its loads. */
template <int Taps, int Batch, bool MayScatter = false, class Where, class Sample>
__device__ void fill(const Where &where, Sample sample)
{
    constexpr bool keeps = Taps < 4 && !Where::is_given;
    footprint<Taps> first;
    if constexpr (keeps)
        first.find(where, 0, place_of(where, 0));
    where.thread.template fill<Batch>([&](unsigned pass, uint4 *texels) {
        place places[Batch];
        footprint<Taps> taps[Batch];
        decltype(sample(first)) samples[Batch];
#pragma unroll
        for (int i = 0; i < Batch; i++)
            places[i] = place_of(where, pass + i);
#pragma unroll
        for (int i = 0; i < Batch; i++)
            taps[i].find(where, pass + i, places[i], keeps ? &first : nullptr);
        auto sample_all = [&](auto read) {
#pragma unroll
            for (int i = 0; i < Batch; i++)
                samples[i] = read(taps[i]);
        };
        if constexpr (!MayScatter)
            sample_all(sample);
        else if (are_scattered(taps[0]))
            sample_all([&](auto &one) { return read_in_pairs(where.thread.job, one); });
        else
            sample_all(sample);
#pragma unroll
        for (int i = 0; i < Batch; i++)
            texels[i] = finish(where.thread.job, taps[i], samples[i]);
    });
}

template <int Taps, template <int> class Where, bool MayScatter = false>
__device__ void tap_by_tap(const tile &thread)
{
    constexpr bool given = Where<Taps>::is_given;
    constexpr int batch = Taps < 4 && given ? 2 : Taps == 1 ? TXS_RESAMPLE_BATCH : 1;
    fill<Taps, batch, MayScatter>(Where<Taps>(thread),
                                  [&](auto &taps) { return read_taps(thread.job, taps); });
}

/* Given coordinates may scatter too widely for the box. */
template <int Taps, template <int> class Where> __device__ void staged(const tile &thread)
{
    Where<Taps> where(thread);
    box<Taps> source(where);
    if (source.fits)
        source.fill();
    fill<Taps, Taps == 2 ? 2 : 1>(where, [&](auto &taps) {
        return source.fits ? read_taps(source, taps) : read_taps(thread.job, taps);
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
            position, last == 1 ? job.size[1] : job.size[2], has(TXS_TRAIT_FLAT_EDGES));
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

template <template <int> class Where> __device__ void by_texture_unit(const tile &thread)
{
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
    if (thread.is_blank())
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
template <template <int> class Where> __device__ void as_texture_unit(const tile &thread)
{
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

SKELETON(nearest_by_matrix, tap_by_tap<1, by_matrix>)
SKELETON(nearest_by_coords, tap_by_tap<1, by_coords>)
SKELETON(linear_by_matrix, by_texture_unit<by_matrix>)
SKELETON(linear_in_runs, in_runs)
SKELETON(linear_by_coords, by_texture_unit<by_coords>)
SKELETON(linear_part_by_matrix, as_texture_unit<by_matrix>)
SKELETON(linear_part_by_coords, as_texture_unit<by_coords>)
SKELETON(exact_by_matrix, tap_by_tap<2, by_matrix>)
SKELETON(exact_by_coords, tap_by_tap<2, by_coords>)
BOUNDED_SKELETON(TXS_CHOSEN_REGISTERS(TXS_RESAMPLE_REGISTERS), exact_by_scattered_coords,
                 tap_by_tap<2, by_coords, true>)
SKELETON(exact_staged_by_matrix, staged<2, by_matrix>)
SKELETON(exact_staged_by_coords, staged<2, by_coords>)
SKELETON(exact_sliding, sliding<2>)
SKELETON(cubic_sliding, sliding<4>)
SKELETON(cubic_by_matrix, tap_by_tap<4, by_matrix>)
SKELETON(cubic_by_coords, tap_by_tap<4, by_coords>)
SKELETON(cubic_staged_by_matrix, staged<4, by_matrix>)
SKELETON(cubic_staged_by_coords, staged<4, by_coords>)
