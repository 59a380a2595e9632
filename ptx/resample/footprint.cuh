/* The taps of one sample: where they lie, the ways to read them, and the texel that they make. */
#ifndef TXS_PTX_RESAMPLE_FOOTPRINT_CUH
#define TXS_PTX_RESAMPLE_FOOTPRINT_CUH

#include "resample/box.cuh"

namespace
{

struct place {
    fixed on[3];
};

template <class Where, class Point> __device__ place place_of(const Where &where, Point point)
{
    place at;
#pragma unroll
    for (int axis = 0; axis < 3; axis++)
        at.on[axis] = has_axis(axis) ? where.position(axis, point) : 0;
    return at;
}

__device__ bool has_border()
{
    return txs_has_border(mode_of(0)) || txs_has_border(mode_of(1)) || txs_has_border(mode_of(2));
}

/* An axis that the source lacks has one tap, which for z is the layer. */
template <int Taps> struct footprint {
    axis_taps along[3];

    /* Along an axis where the thread stands still, the taps of an `earlier` pass hold. */
    template <class Where>
    __device__ void find(const Where &where, unsigned pass, const place &at,
                         const footprint *earlier = nullptr)
    {
        const txs_resample_job &job = where.thread.job;
        for_each<0, 1, 2>([&](auto constant) {
            constexpr unsigned axis = TXS_VALUE(constant);
            if (earlier && has_axis(axis) && stands_still(axis)) {
                along[axis] = earlier->along[axis];
                return;
            }
            along[axis] = find_taps<choice(TXS_RESAMPLE_ADDRESS + axis), Taps>(
                at.on[axis], job.size[axis], job.inverse_period[axis], has(TXS_TRAIT_FLAT_EDGES));
        });
        along[2].first += where.layer(pass);
    }

    /* A tap without weight would cost device memory as much as any, so it repeats another. */
    template <int Axis> __device__ int tap_with_weight(int tap) const
    {
        return Taps == 2 && Axis == 2 && along[Axis].weights[1] == 0 ? 0 : tap;
    }

    /* Where the first tap is within the axis already, only a cubic's others need mirroring. */
    template <int Axis> __device__ int texel(const txs_resample_job &job, int tap) const
    {
        const unsigned mode = mode_of(Axis);
        const int index = along[Axis].first + tap_with_weight<Axis>(tap);
        if (Taps < 4 && tap == 0 && (mode == TXS_BORDER_CENTRES || !txs_repeats(mode)))
            return index;
        return Taps < 4 && txs_jumps_at_centres(mode) ? min(index, job.size[Axis] - 1)
                                                      : texel_on<Axis>(job, index);
    }

    __device__ bool is_inner(const txs_resample_job &job, int axis) const
    {
        return unsigned(along[axis].first) < max(job.size[axis] - Taps + 1, 0);
    }

    /* A cubic's taps are many, so one branch passes over the address mode for all of them. */
    template <int Axis> __device__ void find_texels(const txs_resample_job &job, int *texels) const
    {
#pragma unroll
        for (int i = 0; i < Taps; i++)
            texels[i] = along[Axis].first + i;
        if (Taps == 4 && is_inner(job, Axis))
            return;
#pragma unroll
        for (int i = 0; i < Taps; i++)
            texels[i] = texel<Axis>(job, i);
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

    __device__ bool is_border() const
    {
        return has_border() && inside() == 0;
    }

    /* The border needs no taps, so let them be the first texels, which stay in the cache. */
    __device__ void park()
    {
        for (int axis = 0; axis < 3; axis++)
            along[axis].first = is_border() ? 0 : along[axis].first;
    }
};

template <int Taps, int Batch> __device__ bool are_border(const footprint<Taps> (&taps)[Batch])
{
    bool all = true;
    for (const footprint<Taps> &one : taps)
        all &= one.is_border();
    return all;
}

/* The 64 taps of a cubic volume, all unrolled, would take the driver long to compile. */
template <int Taps, bool Unroll, class Get>
__device__ float4 sum_along(int axis, float4 weights, Get tap)
{
    float4 sum = {-0.0F, -0.0F, -0.0F, -0.0F};
    if constexpr (Unroll) {
        sum = tap(0);
        if (blends<Taps>(axis))
            sum = weigh<Taps>(weights, [&](int i) { return i == 0 ? sum : tap(i); });
    } else {
        int i = 0;
#pragma unroll 1
        do {
            float4 one = tap(i);
            sum = blends<Taps>(axis) ? add_tap<Taps>(sum, weights.x, one) : one;
            weights = {weights.y, weights.z, weights.w, 0};
        } while (blends<Taps>(axis) && ++i < Taps);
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
        sum = taps.is_border() ? outside : add_tap<2>(sum, 1 - taps.inside(), outside);
    }
    return encode<TARGET_FORMAT>(sum);
}

template <int Taps> __device__ float4 row_weights(const footprint<Taps> &taps)
{
    return scaled(has_tiny_terms() ? TXS_TERM_GAIN : 1, taps.weights(0));
}

/*
 * The sum over the rows of a footprint, where slice(k)(j, weights) gives the sum along one. Unless
 * `depth` is 0, slices outside it have no weight, and are not read.
 */
template <bool UnrollRows, int Taps, class Slice>
__device__ float4 sum_rows(const footprint<Taps> &taps, Slice slice, unsigned depth = 0)
{
    float4 across = row_weights(taps);
    return sum_along<Taps, Taps == 2>(2, taps.weights(2), [&](int k) {
        if (depth && unsigned(taps.along[2].first + k) >= depth)
            return float4{};
        auto row = slice(k);
        return sum_along<Taps, UnrollRows>(1, taps.weights(1),
                                           [&](int j) { return row(j, across); });
    });
}

__device__ uint4 finish(const txs_resample_job &job, const footprint<1> &taps, uint4 bits)
{
    const unsigned *border = job.border_texel;
    if (has(TXS_TRAIT_CONVERTS))
        bits = encode<TARGET_FORMAT>(decode<SOURCE_FORMAT>(bits));
    if (taps.is_border())
        bits = {border[0], border[1], border[2], border[3]};
    return bits;
}

/* The weighted sum of the terms of the texels that bits(i) gives. */
template <int Taps, class Get> __device__ float4 weigh_row(float4 weights, Get bits)
{
    const float4 first = terms<SOURCE_FORMAT>(bits(0));
    if (!blends<Taps>(0))
        return scaled(weights.x, first);
    return weigh<Taps>(weights, [&](int i) { return i ? terms<SOURCE_FORMAT>(bits(i)) : first; });
}

/* The bits of the nearest texel, or else the weighted sum of the taps' terms. */
template <bool UnrollRows, int Taps>
__device__ auto read_taps(const txs_resample_job &job, const footprint<Taps> &taps)
{
    /* What a loop runs over is found in the loop, since registers take no index. */
    int columns[Taps], rows[Taps] = {}, slices[Taps] = {};
    taps.template find_texels<0>(job, columns);
    if constexpr (UnrollRows)
        taps.template find_texels<1>(job, rows);
    if constexpr (Taps < 4)
        taps.template find_texels<2>(job, slices);
    auto read = [&](int3 at, int further) {
        return read_source<TXS_RESAMPLE_SOURCE_BYTES>(job.source, at, further);
    };
    const bool skips_slices = Taps == 4 && mode_of(2) == TXS_BORDER && has(TXS_TRAIT_FLAT_EDGES);
    auto sum = [&](bool adjacent) {
        auto slice = [&](int k) {
            const int z = Taps < 4 ? slices[k] : taps.template texel<2>(job, k);
            return [&, z](int j, float4 weights) {
                const int y = UnrollRows ? rows[j] : taps.template texel<1>(job, j);
                return weigh_row<Taps>(weights, [&](int i) {
                    return adjacent ? read({columns[0], y, z}, i) : read({columns[i], y, z}, 0);
                });
            };
        };
        return sum_rows<UnrollRows>(taps, slice, skips_slices ? job.size[2] : 0);
    };
    if constexpr (Taps == 1)
        return read({columns[0], rows[0], slices[0]}, 0);
    else if (Taps == 4 && UnrollRows && reads_memory() && blends<Taps>(0) &&
             __all_sync(__activemask(), taps.is_inner(job, 0)))
        return sum(true);
    else
        return sum(false);
}

/* Whether many of the warp's samples have taps far from their neighbours', in plain memory. */
template <int Taps> __device__ bool are_scattered(const footprint<Taps> &taps)
{
    /* A cubic's lanes trade more taps, so more of them have to gain. */
    constexpr int far = 16, few = Taps == 2 ? 10 : 16;
    if (!reads_memory() || chosen<TXS_RESAMPLE_CHANNELS>() > TXS_MOST_SCATTERED_CHANNELS)
        return false;
    const int own = has_axis(1) ? taps.along[1].first : taps.along[0].first;
    const bool is_far = abs(own - __shfl_xor_sync(~0U, own, 1)) > far;
    return __popc(__ballot_sync(~0U, is_far && !taps.is_border())) > few;
}

/* In each group of so many lanes, value i of lane j trades places with value j of lane i. */
template <int Lanes, class Value> __device__ void transpose(Value (&values)[Lanes])
{
#pragma unroll
    for (int bit = 1; bit < Lanes; bit *= 2) {
        const bool is_upper = threadIdx.x & bit;
#pragma unroll
        for (int i = 0; i < Lanes; i++) {
            if (i & bit)
                continue;
            Value &low = values[i], &high = values[i | bit];
            const Value traded = __shfl_xor_sync(~0U, is_upper ? low : high, bit);
            low = is_upper ? traded : low;
            high = is_upper ? high : traded;
        }
    }
}

/*
 * A scattered tap leaves the cache before its neighbour is asked for. So a group of lanes reads
 * each of its samples together, and one access takes all the taps of a row.
 */
template <int Taps>
__device__ float4 read_together(const txs_resample_job &job, const footprint<Taps> &taps)
{
    int columns[Taps];
    taps.template find_texels<0>(job, columns);
    transpose(columns);
    return sum_rows<Taps == 2>(taps, [&](int k) {
        return [&, z = taps.template texel<2>(job, k)](int j, float4 weights) {
            const int y = taps.template texel<1>(job, j);
            float red[Taps], green[Taps];
#pragma unroll
            for (int lane = 0; lane < Taps; lane++) {
                const int3 at = {columns[lane], __shfl_sync(~0U, y, lane, Taps),
                                 __shfl_sync(~0U, z, lane, Taps)};
                const float4 tap =
                    terms<SOURCE_FORMAT>(read_source<TXS_RESAMPLE_SOURCE_BYTES>(job.source, at));
                red[lane] = tap.x;
                green[lane] = tap.y;
            }
            transpose(red);
            if (chosen<TXS_RESAMPLE_CHANNELS>() > 1)
                transpose(green);
            return weigh<Taps>(weights, [&](int i) { return float4{red[i], green[i]}; });
        };
    });
}

template <int Taps> __device__ float4 read_taps(const box<Taps> &box, const footprint<Taps> &taps)
{
    unsigned first = box.address_of(taps.along[0].first, taps.along[1].first, taps.along[2].first);
    return sum_rows<true>(taps, [&](int k) {
        return [&, k](int j, float4 weights) {
            const unsigned row = first + j * box.pitch[0] + k * box.pitch[1];
            if (blends<Taps>(0))
                return blend_row<SOURCE_FORMAT, Taps>(row, weights);
            return scaled(weights.x, terms<SOURCE_FORMAT>(
                                         load_shared<choice(TXS_RESAMPLE_SOURCE_BYTES)>(row)));
        };
    });
}

} // namespace

#endif
