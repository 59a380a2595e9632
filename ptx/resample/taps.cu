/* The pieces that find a sample's taps along one axis, for each address mode. */
#include "resample/texel.cuh"

namespace
{

/* A turned picture has large corners outside, so what lies far from an edge must be cheap. */
__device__ void fold_cubic(axis_taps &taps, int open_first, int size, bool border)
{
    const float inner = TXS_SPLINE_POLE / (TXS_SPLINE_POLE - 1);
    float *w = taps.weights;
    if ((size >= 4 || border) && abs(open_first - taps.first) > TXS_SPLINE_HORIZON + 3) {
        bool before = open_first < 0;
        taps = {taps.first,
                {before ? 1 - inner : 0, before ? inner : 0, before ? 0 : inner,
                 before ? 0 : 1 - inner},
                float(!border)};
        return;
    }
    txs_cubic_taps near = txs_fold_taps({open_first, {w[0], w[1], w[2], w[3]}, 0}, taps.first, size,
                                        border ? TXS_BORDER : TXS_CLAMP);
    w = near.weights;
    taps = {taps.first, {w[0], w[1], w[2], w[3]}, border ? 1 - near.border : 1};
}

/* Past a flat edge, a tap reads the edge with no weight. The smaller share is the more precise. */
__device__ void give_to_border(axis_taps &taps, int open_first, int size)
{
    float kept = 0, given = 0;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        const bool is_inside = unsigned(open_first + i) < size;
        given += is_inside ? 0 : taps.weights[i];
        taps.weights[i] = is_inside ? taps.weights[i] : 0;
        kept += taps.weights[i];
    }
    taps.inside = kept < given ? kept : 1 - given;
}

} // namespace

/* txs_address() with no division, which would be most of the code for a volume's taps. */
template <unsigned Mode> __device__ int texel_of(int index, int size, unsigned inverse_period)
{
    if constexpr (Mode == TXS_ABSENT)
        return index;
    if (!txs_repeats(Mode))
        return max(min(index, size - 1), 0);
    if (unsigned(index) < size)
        return index;
    const unsigned period = txs_period(size, Mode), away = index < 0 ? ~index : index;
    /* The quotient may be one too small. */
    unsigned phase = away - __umulhi(away, inverse_period) * period;
    phase = min(phase, phase - period);
    return txs_texel_in_period(index < 0 ? period - 1 - phase : phase, size, Mode);
}

template <unsigned Mode, unsigned Taps>
__device__ axis_taps find_taps(fixed position, int size, unsigned inverse_period, bool flat_edges)
{
    constexpr bool border = Mode == TXS_BORDER;
    const fixed past_first_centre = position - tap_offset<Taps> - fixed(fixed_one / 2);
    /* Most positions lie well inside, which is quicker to see than where the period ends. */
    if (Mode == TXS_WRAP_CENTRES && unsigned(whole_part(position) - 1) >= max(size - 2, 0)) {
        /* The mode's own period is that of its taps, which are mirrored, and so twice as long. */
        const int whole = whole_part(past_first_centre);
        const int phase = texel_of<TXS_WRAP>(whole, size - 1, 2 * inverse_period);
        position +=
            fixed(fixed_one) * txs_wrap_shift(whole, phase, unsigned(past_first_centre) != 0, size);
    }
    int texel = whole_part(position);
    if (Taps == 1 && unsigned(position) == 0)
        texel = txs_break_tie(texel, texel_of<Mode>(texel - 1, size, inverse_period),
                              texel_of<Mode>(texel, size, inverse_period), size, Mode);
    float fraction = __uint_as_float((unsigned(position) >> 9) + __float_as_uint(1)) - 1;
    axis_taps taps = {first_tap<Taps>(Mode, texel, size, flat_edges), {1, 0, 0, 0}, 1};

    if constexpr (Mode == TXS_ABSENT) {
        taps.first = 0;
    } else if constexpr (Taps == 1) {
        /* For Hopper, CUDA 13.0 miscompiles a comparison of the texel with its clamped self. */
        taps.inside = !border || unsigned(texel) < size;
    } else if constexpr (Taps == 2) {
        bool at_edge = !txs_repeats(Mode) && unsigned(texel) >= size - 1;
        if (border && at_edge)
            taps.inside = texel == -1 ? fraction : texel == size - 1 ? 1 - fraction : 0;
        taps.weights[1] = at_edge ? 0 : fraction;
        taps.weights[0] = taps.inside - taps.weights[1];
    } else if constexpr (Mode != TXS_LAYERS) {
        texsurf_spline_weights(fraction, taps.weights);
        const bool at_edge = !txs_repeats(Mode) && unsigned(texel - 1) >= max(size - 3, 0);
        if (at_edge && !flat_edges)
            fold_cubic(taps, texel - 1, size, border);
        else if (at_edge && border)
            give_to_border(taps, texel - 1, size);
    }
    if constexpr (Mode == TXS_BORDER_CENTRES)
        taps.inside = u64(past_first_centre) <= u64(size - 1) << TXS_FIXED_BITS;
    return taps;
}

template <unsigned Taps>
__device__ fixed settle_doubt(fixed position, double2 row_start, double2 row_end, int4 at,
                              uint2 rule)
{
    /* Samples jump at edges with one tap, and at centres in some modes. */
    const unsigned mode = rule.y & 0xFF;
    const bool jumps = txs_jumps_at_centres(mode);
    const unsigned fraction = unsigned(position) & (Taps == 1 && jumps ? ~0U >> 1 : ~0U);
    if ((Taps == 1 || jumps ? fraction : ~0U) > rule.x)
        return position;

    const double far = TXS_FAR, row[] = {row_start.x, row_start.y, row_end.x, row_end.y};
    double exact = txs_find_position(row, at.x, at.y, at.z, at.w, rule.y >> 8, mode);
    exact = fmin(fmax(exact, -far), far) * fixed_one;
    /* The last bit says that there was more, so that only a true tie looks like one. */
    return (__double2ll_rd(exact) | (floor(exact) != exact)) + tap_offset<Taps>;
}

TXS_PIECES
{
    for_each<1, 2, 4>([](auto taps) { offer(settle_doubt<TXS_VALUE(taps)>); });
    for_each<TXS_ABSENT, TXS_CLAMP, TXS_WRAP, TXS_MIRROR, TXS_BORDER, TXS_WRAP_CENTRES,
             TXS_MIRROR_CENTRES, TXS_BORDER_CENTRES>([](auto mode) {
        offer(texel_of<TXS_VALUE(mode)>);
        for_each<1, 2, 4>([=](auto taps) { offer(find_taps<TXS_VALUE(mode), TXS_VALUE(taps)>); });
    });
    offer(texel_of<TXS_LAYERS>);
    offer(find_taps<TXS_LAYERS, 4>);
    offer(texel_of<TXS_MIRROR_THEN_ROUND>);
    offer(find_taps<TXS_MIRROR_THEN_ROUND, 1>);
}
