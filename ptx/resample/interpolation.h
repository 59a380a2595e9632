/* The arithmetic of resampling that the CPU and the kernels share. It is both C and CUDA C. */
#ifndef TXS_PTX_RESAMPLE_INTERPOLATION_H
#define TXS_PTX_RESAMPLE_INTERPOLATION_H

#include <texsurf/texel.h>

/* The values of texsurf_address. */
enum {
    TXS_CLAMP = 1,
    TXS_WRAP,
    TXS_MIRROR,
    TXS_BORDER,
    TXS_WRAP_CENTRES,
    TXS_MIRROR_CENTRES,
    TXS_BORDER_CENTRES,
    TXS_LAYERS, /* Only the cubic filter and its prefilter meet this. For others it is a clamp. */
    TXS_MIRROR_THEN_ROUND /* Not public: a mirror, whose nearest texel is SciPy's at a tie. */
};

/* Whatever these do to a position, their taps are mirrored about the outer centres. */
TEXSURF_TEXEL_FN int txs_ends_at_centres(unsigned mode)
{
    return mode >= TXS_WRAP_CENTRES && mode <= TXS_BORDER_CENTRES;
}

/* Whether samples jump at the outer centres, so that the last bit of a position counts there. */
TEXSURF_TEXEL_FN int txs_jumps_at_centres(unsigned mode)
{
    return mode == TXS_WRAP_CENTRES || mode == TXS_BORDER_CENTRES;
}

TEXSURF_TEXEL_FN int txs_has_border(unsigned mode)
{
    return mode == TXS_BORDER || mode == TXS_BORDER_CENTRES;
}

/* Whether taps beyond an edge are other texels of the axis. */
TEXSURF_TEXEL_FN int txs_repeats(unsigned mode)
{
    return mode > TXS_CLAMP && mode != TXS_BORDER && mode != TXS_LAYERS;
}

/* Whether a position far beyond an edge gives that edge or the border, and no inner texel. */
TEXSURF_TEXEL_FN int txs_keeps_to_edge(unsigned mode)
{
    return !txs_repeats(mode) || txs_has_border(mode);
}

/* In place of a texel's index. */
enum {
    TXS_BEYOND = -1
};

/* Positions further from 0 than this count as this. */
#define TXS_FAR 0x1p30F

/* The pole of the filter that undoes the B-spline's smoothing, and its gain: sqrt(3) - 2, sqrt(3).
 */
#define TXS_SPLINE_POLE (-0.26794919243112270F)
#define TXS_SPLINE_GAIN 1.7320508075688772F

/* After so many texels, an axis of that size repeats. */
TEXSURF_TEXEL_FN int txs_period(int size, unsigned mode)
{
    int period = mode == TXS_WRAP ? size : 2 * (size - txs_ends_at_centres(mode));
    return period > 0 ? period : 1;
}

TEXSURF_TEXEL_FN int txs_texel_in_period(int phase, int size, unsigned mode)
{
    return mode == TXS_WRAP || phase < size
               ? phase
               : txs_period(size, mode) - 1 + txs_ends_at_centres(mode) - phase;
}

/* The texel that index i stands for, on an axis of that size. */
TEXSURF_TEXEL_FN int txs_address(int i, int size, unsigned mode)
{
    if ((unsigned)i < (unsigned)size)
        return i;
    if (mode == TXS_BORDER)
        return TXS_BEYOND;
    if (!txs_repeats(mode))
        return i < 0 ? 0 : size - 1;
    int period = txs_period(size, mode), phase = i % period;
    return txs_texel_in_period(phase < 0 ? phase + period : phase, size, mode);
}

/*
 * The nearest texel to a position on the near edge of that one. SciPy mirrors a position before it
 * rounds it up, but for the texel after the last centre. The caller applies the address mode to
 * texel - 1 and to texel, since the GPU has a faster way.
 */
TEXSURF_TEXEL_FN int txs_break_tie(int texel, int earlier, int later, int size, unsigned mode)
{
    if (mode != TXS_MIRROR_CENTRES && mode != TXS_MIRROR_THEN_ROUND)
        return texel;
    int unmirrored = mode == TXS_MIRROR_CENTRES && texel > 0 && earlier == size - 1;
    return texel - (earlier > later && !unmirrored);
}

/*
 * What wrapping about the centres adds to a position that lies so many whole texels after the first
 * centre, and perhaps a fraction. The two ends of the period differ: a position that comes from
 * before the axis takes the last, and one from after it the first. `phase` is `whole`, wrapped to
 * size - 1 texels.
 */
TEXSURF_TEXEL_FN int txs_wrap_shift(int whole, int phase, int has_fraction, int size)
{
    int last = size - 1;
    if (whole >= 0 && whole + has_fraction <= last)
        return 0;
    return (phase == 0 && whole < 0 && !has_fraction ? last : phase) - whole;
}

/* Products that are rounded by themselves, never fused, so that CPU and GPU find one position. */
TEXSURF_TEXEL_FN double txs_product(double a, double b)
{
#ifdef __CUDA_ARCH__
    return __dmul_rn(a, b);
#else
    return texsurf_settled(a * b);
#endif
}

TEXSURF_TEXEL_FN float txs_float_product(float a, float b)
{
#ifdef __CUDA_ARCH__
    return __fmul_rn(a, b);
#else
    return (float)txs_product(a, b);
#endif
}

/* A row of the matrix times a texel's centre. Floats would be 1e-4 texels off from 1024 on. */
TEXSURF_TEXEL_FN double txs_map(const double row[4], int x, int y, int z)
{
    double sum = texsurf_settled(row[3] + txs_product(row[0], x + 0.5));
    return texsurf_settled(sum + txs_product(row[1], y + 0.5)) + txs_product(row[2], z + 0.5);
}

/* From the index of a texel's centre. One before the first must not be rounded onto it. */
TEXSURF_TEXEL_FN double txs_position_of_index(double index)
{
    double position = texsurf_settled(index + 0.5);
    return index < 0 && position == 0.5 ? 0.5 - 0x1p-54 : position;
}

/*
 * The position of a texel of the whole target, in a source that starts at `origin`. SciPy's matrix
 * is summed in SciPy's order. With ours, noise must move no position across an outer centre.
 */
TEXSURF_TEXEL_FN double txs_find_position(const double row[4], int x, int y, int z, int origin,
                                          int by_indices, unsigned mode)
{
    if (by_indices) {
        double sum = texsurf_settled(row[3] + txs_product(row[2], z));
        sum = texsurf_settled(sum + txs_product(row[1], y));
        sum = texsurf_settled(sum + txs_product(row[0], x));
        return txs_position_of_index(texsurf_settled(sum - origin));
    }
    double position = texsurf_settled(txs_map(row, x, y, z)) - origin;
    return txs_ends_at_centres(mode) ? texsurf_settled(position + 0x1.8p22) - 0x1.8p22 : position;
}

/* As txs_map() for the texture unit, which takes floats. */
TEXSURF_TEXEL_FN float txs_float_map(const float row[4], int x, int y, int z)
{
    float sum = row[3] + txs_float_product(row[0], (float)x + 0.5F);
    sum += txs_float_product(row[1], (float)y + 0.5F);
    return sum + txs_float_product(row[2], (float)z + 0.5F);
}

/* Under the linear filter, a part finds its taps in the whole source, and then among its own. */
typedef struct txs_whole_axis {
    unsigned size;
    unsigned coordinate_bits; /* That a normalized coordinate keeps, or 0 if it counts texels. */
    int head, start;          /* As in a texsurf_source_part. */
    int box_origin;           /* Where the part's target starts in the whole's. */
} txs_whole_axis;

/* A position as a texel and a fraction. As in the hardware, NaN is 0 and infinity only far away. */
typedef struct txs_split {
    int texel;
    float fraction;
} txs_split;

/*
 * Where 0 lies is 0 for the texel that holds the position, and 0.5 to count from centres. A
 * fraction is then rounded to 23 bits, so that the noise in a quarter turn's matrix gives no texel
 * a weight.
 */
TEXSURF_TEXEL_FN txs_split txs_split_near_position(double position, double zero)
{
    position -= zero != 0 ? zero - 0x1p-24 : 0;
    int texel = (int)position - ((int)position > position);
    txs_split split = {texel, (float)(int)((position - texel) * 0x1p23) * 0x1p-23F};
    return split;
}

/* The same for a position that may be far away or NaN. */
TEXSURF_TEXEL_FN txs_split txs_split_position(double position, double zero)
{
    const double far = TXS_FAR;
    if (!(position > -far && position < far))
        position = position > 0 ? far : position < 0 ? -far : 0;
    return txs_split_near_position(position, zero);
}

/* One axis of a cubic sample: four coefficients from first on, and the share of the border. */
typedef struct txs_cubic_taps {
    int first;
    float weights[4];
    float border;
} txs_cubic_taps;

/* Clamp and border never reach outside, unless the axis has fewer than four texels. */
TEXSURF_TEXEL_FN int txs_cubic_first(int texel, int size, unsigned mode)
{
    if (txs_repeats(mode))
        return texel - 1;
    int first = texel - 1 < size - 4 ? texel - 1 : size - 4;
    return first > 0 ? first : 0;
}

/* The pole to the power of n, or 0 where a float could not tell. */
TEXSURF_TEXEL_FN float txs_pole_power(int n)
{
    const float square = TXS_SPLINE_POLE * TXS_SPLINE_POLE;
    float power = (n & 1 ? TXS_SPLINE_POLE : 1) * (n & 2 ? square : 1);
    power *= (n & 4 ? square * square : 1) * (n & 8 ? square * square * square * square : 1);
    return n < 16 ? power : 0;
}

/*
 * Beyond a clamped or bordered edge the texels are constant, and the coefficients approach that
 * constant by a factor of the pole z with each step. So none need be stored: m steps out, a border
 * b gives b + (c0 - b) z^m, and a clamp gives c0 + (c0 - c1) (1 - z^m) z / (1 - z), from the edge's
 * coefficient c0 and its neighbour c1. This moves the weights of such taps to those.
 */
TEXSURF_TEXEL_FN txs_cubic_taps txs_fold_taps(txs_cubic_taps open, int first, int size,
                                              unsigned mode)
{
    txs_cubic_taps taps = {first, {0, 0, 0, 0}, 0};
#ifdef __CUDA_ARCH__
#pragma unroll 1 /* It is rare, and stands at every use. Registers take no index, so the weights   \
                    move. */
#endif
    for (int i = open.first; i < open.first + 4; i++) {
        float weight = open.weights[0];
        for (int k = 0; k < 3; k++)
            open.weights[k] = open.weights[k + 1];
        int edge = txs_address(i, size, TXS_CLAMP);
        int inner = txs_address(i < 0 ? 1 : size - 2, size, TXS_CLAMP);
        float lost = weight * (1 - txs_pole_power(i < 0 ? -i : i - edge));
        float moved = mode == TXS_BORDER ? 0 : lost * (TXS_SPLINE_POLE / (TXS_SPLINE_POLE - 1));
        lost = mode == TXS_BORDER ? lost : 0;

        taps.border += lost;
        for (int k = 0; k < 4; k++) {
            taps.weights[k] += first + k == edge ? weight - lost - moved : 0;
            taps.weights[k] += first + k == inner ? moved : 0;
        }
    }
    return taps;
}

/* Past `flat` edges nothing is folded: the taps follow the address mode, into the border too. */
TEXSURF_TEXEL_FN txs_cubic_taps txs_cubic_taps_at(txs_split at, int size, unsigned mode, int flat)
{
    txs_cubic_taps taps = {at.texel - 1, {0, 0, 0, 0}, 0};
    texsurf_spline_weights(at.fraction, taps.weights);
    if (flat || txs_repeats(mode) || (taps.first >= 0 && taps.first + 4 <= size))
        return taps;
    return txs_fold_taps(taps, txs_cubic_first(at.texel, size, mode), size, mode);
}

/* The border's share of a sample, from its shares of two axes. */
TEXSURF_TEXEL_FN float txs_join_shares(float a, float b)
{
    return a + b - a * b;
}

enum {
    TXS_SPLINE_HORIZON = 16 /* Texels whose powers of the pole a float can tell from 0. */
};

/*
 * The prefilter's coefficient k is gain * (P[k] + z Q[k + 1]), where P[k] = f[k] + z P[k - 1] and
 * Q[k] = f[k] + z Q[k + 1]. P[-1] and Q[size] come from these texels: those that
 * stand before the line, and after it, from the nearest on.
 */
typedef struct txs_line_ends {
    int texel[2][TXS_SPLINE_HORIZON];
} txs_line_ends;

#endif
