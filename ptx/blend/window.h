/*
 * The weights of the area and Lanczos filters, whose window grows with the footprint of a target
 * texel. It is both C and CUDA C.
 */
#ifndef TXS_PTX_BLEND_WINDOW_H
#define TXS_PTX_BLEND_WINDOW_H

#include "blend/functions.h"

/* The values of texsurf_filter. */
enum {
    TXS_NEAREST = 0,
    TXS_EXACT = 2,
    TXS_CUBIC,
    TXS_AREA,
    TXS_LANCZOS
};

enum {
    TXS_LOBES = 3
};

/*
 * sinc(x) sinc(x / 3), within 2e-6. Its zeros stand as factors, so that they are exact, and the
 * smooth rest is a least-squares fit.
 */
TEXSURF_TEXEL_FN float txs_lanczos(float x)
{
    float y = txs_lesser(x * x, TXS_LOBES * TXS_LOBES);
    float smooth = 1.29930320e-09F;
    smooth = smooth * y - 5.83973531e-08F;
    smooth = smooth * y + 1.29512366e-06F;
    smooth = smooth * y - 1.86457333e-05F;
    smooth = smooth * y + 1.81713853e-04F;
    smooth = smooth * y - 1.09710993e-03F;
    smooth = smooth * y + 3.08641749e-03F;
    return (1 - y) * (4 - y) * ((9 - y) * (9 - y)) * smooth;
}

/*
 * How much of a span of that length, about `centre`, lies within `half` of 0. What is no more than
 * the noise in a position counts as nothing, so that a neighbour's NaN stays out.
 */
TEXSURF_TEXEL_FN float txs_overlap(float centre, float length, float half)
{
    float overlap =
        txs_lesser(half + length / 2 - txs_magnitude(centre), txs_lesser(length, 2 * half));
    return overlap > length * 0x1p-18F ? overlap : 0;
}

/* A footprint in the source, as a parallelogram or its like in space. */
typedef struct txs_window {
    float sides[3][3];   /* The columns are its sides, in texels. */
    float inverse[3][3]; /* From an offset in texels to one in sides. */
    float reach[3];      /* Only texels whose centres are nearer than this have any weight. */
} txs_window;

/* The weight along one axis, of a window that follows the axes. Weights need not add up to 1. */
TEXSURF_TEXEL_FN float txs_axis_weight(unsigned filter, const txs_window *window, int axis,
                                       float offset)
{
    return filter == TXS_AREA ? txs_overlap(offset, 1, window->reach[axis] - 0.5F)
                              : txs_lanczos(offset * window->inverse[axis][axis]);
}

/* The first and the last texel within reach of a position that counts from centres. */
TEXSURF_TEXEL_FN int txs_first_within(txs_split at, float reach)
{
    return at.texel + txs_floor(at.fraction - reach) + 1;
}

TEXSURF_TEXEL_FN int txs_last_within(txs_split at, float reach)
{
    return at.texel - txs_floor(-at.fraction - reach) - 1;
}

TEXSURF_TEXEL_FN float txs_offset_to(txs_split at, int texel)
{
    return (float)(texel - at.texel) - at.fraction;
}

/* The signed area under an edge, within the square from 0 to 1. */
TEXSURF_TEXEL_FN float txs_area_under(float x, float y, float across, float down)
{
    float from = txs_held(x, 0, 1), to = txs_held(x + across, 0, 1);
    if (from == to)
        return 0;
    float slope = down / across;
    float start = y + (from - x) * slope, end = y + (to - x) * slope;
    float low = txs_lesser(start, end), high = txs_greater(start, end);
    float bottom = txs_held(low, 0, 1), top = txs_held(high, 0, 1);
    float above = txs_greater(high - txs_greater(low, 1), 0);
    float mean = high > low ? ((top - bottom) * (top + bottom) / 2 + above) / (high - low) : top;
    return (to - from) * mean;
}

/* The area that a flat window shares with the texel at that offset from its centre. */
TEXSURF_TEXEL_FN float txs_shared_area(const txs_window *window, const float offset[3])
{
    float ax = window->sides[0][0], ay = window->sides[1][0];
    float bx = window->sides[0][1], by = window->sides[1][1];
    float x = 0.5F - offset[0] - (ax + bx) / 2, y = 0.5F - offset[1] - (ay + by) / 2;
    float area = 0;
    TXS_KEEP_LOOP
    for (int edge = 0; edge < 4; edge++) {
        float sign = edge < 2 ? 1 : -1;
        float across = sign * (edge & 1 ? bx : ax), down = sign * (edge & 1 ? by : ay);
        area += txs_area_under(x, y, across, down);
        x += across;
        y += down;
    }
    return txs_magnitude(area);
}

/*
 * The weight of the texel at that offset from the window's centre. For the area filter, a texel is
 * first taken as the box around it that follows the window's sides. That is exact if the window
 * follows the axes, and tells a texel that an edge cuts from the others.
 */
TEXSURF_TEXEL_FN float txs_window_weight(unsigned filter, int axes, const txs_window *window,
                                         const float offset[3])
{
    float weight = 1;
    TXS_UNROLL
    for (int edge = 0; edge < 3; edge++) {
        const float *row = window->inverse[edge];
        float along = txs_dot(row, offset);
        float length = txs_magnitude(row[0]) + txs_magnitude(row[1]) + txs_magnitude(row[2]);
        if (edge < axes)
            weight *=
                filter == TXS_AREA ? txs_overlap(along, length, 0.5F) / length : txs_lanczos(along);
    }
    bool cut = filter == TXS_AREA && axes == 2 && weight > 0 && weight < 1;
    return cut ? txs_shared_area(window, offset) : weight;
}

/* The offsets along x between which a row at those along y and z can have any weight. */
TEXSURF_TEXEL_FN void txs_cross_window(unsigned filter, int axes, const txs_window *window, float y,
                                       float z, float ends[2])
{
    ends[0] = -window->reach[0];
    ends[1] = window->reach[0];
    TXS_UNROLL
    for (int edge = 0; edge < 3; edge++) {
        const float *row = window->inverse[edge];
        if (edge >= axes || txs_magnitude(row[0]) < 0x1p-40F)
            continue;
        float length = txs_magnitude(row[0]) + txs_magnitude(row[1]) + txs_magnitude(row[2]);
        float step = 1 / row[0], middle = -(row[1] * y + row[2] * z) * step;
        float half = (filter == TXS_AREA ? (1 + length) / 2 : TXS_LOBES) * txs_magnitude(step);
        ends[0] = txs_held(middle - half, ends[0], window->reach[0]);
        ends[1] = txs_held(middle + half, -window->reach[0], ends[1]);
    }
}

/* One of Jacobi's rotations, which makes two rows orthogonal. `turns` gathers the rotations. */
TEXSURF_TEXEL_FN void txs_part_rows(float rows[3][3], float turns[3][3], int p, int q)
{
    float first = txs_dot(rows[p], rows[p]), second = txs_dot(rows[q], rows[q]);
    float shared = txs_dot(rows[p], rows[q]);
    if (!(txs_magnitude(shared) > 1e-7F * (first + second)))
        return;
    float slant = (second - first) / (2 * shared);
    float tangent = (slant < 0 ? -1.0F : 1) / (txs_magnitude(slant) + txs_root(1 + slant * slant));
    float cosine = 1 / txs_root(1 + tangent * tangent), sine = cosine * tangent;
    TXS_UNROLL
    for (int i = 0; i < 3; i++) {
        float row = rows[p][i], turn = turns[p][i];
        rows[p][i] = cosine * row - sine * rows[q][i];
        rows[q][i] = sine * row + cosine * rows[q][i];
        turns[p][i] = cosine * turn - sine * turns[q][i];
        turns[q][i] = sine * turn + cosine * turns[q][i];
    }
}

TEXSURF_TEXEL_FN void txs_complete_window(unsigned filter, txs_window *window)
{
    TXS_UNROLL
    for (int i = 0; i < 9; i++) {
        const float *next = window->sides[(i % 3 + 1) % 3], *last = window->sides[(i % 3 + 2) % 3];
        int p = (i / 3 + 1) % 3, q = (i / 3 + 2) % 3;
        window->inverse[i / 3][i % 3] = next[p] * last[q] - next[q] * last[p];
    }
    const float first_side[] = {window->sides[0][0], window->sides[1][0], window->sides[2][0]};
    float volume = txs_dot(window->inverse[0], first_side);
    TXS_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const float *row = window->sides[axis];
        float extent = txs_magnitude(row[0]) + txs_magnitude(row[1]) + txs_magnitude(row[2]);
        window->reach[axis] = filter == TXS_AREA ? extent / 2 + 0.5F : extent * TXS_LOBES;
        TXS_UNROLL
        for (int i = 0; i < 3; i++)
            window->inverse[axis][i] /= volume;
    }
}

/*
 * Make a window of its `sides`, which come as the steps from one target texel to the next, and
 * are 0 for axes that the source lacks. They stay so if the footprint is thick enough in every
 * direction, and no longer than `most`. Otherwise the window is the stretch of the source's own
 * grid that has the footprint's widths, held within bounds. So the Lanczos filter is never narrower
 * than a texel, and interpolates along the grid where nothing shrinks.
 */
TEXSURF_TEXEL_FN void txs_shape_window(unsigned filter, int axes, float most, txs_window *window)
{
    const float least = filter == TXS_AREA ? 0x1p-8F : 1;
    const float enough = filter == TXS_AREA ? least : 1.4F;
    float rows[3][3], turns[3][3], widths[3];
    TXS_UNROLL
    for (int i = 0; i < 9; i++) {
        turns[i / 3][i % 3] = i % 4 == 0 ? 1.0F : 0;
        if (i % 4 == 0 && i / 3 >= axes)
            window->sides[i / 3][i % 3] = 2;
        rows[i / 3][i % 3] = window->sides[i / 3][i % 3];
    }
    TXS_KEEP_LOOP
    for (int sweep = 0; sweep < (axes == 3 ? 5 : 1); sweep++) {
        txs_part_rows(rows, turns, 0, 1);
        if (axes == 3) {
            txs_part_rows(rows, turns, 0, 2);
            txs_part_rows(rows, turns, 1, 2);
        }
    }
    bool suits = true;
    TXS_UNROLL
    for (int i = 0; i < 3; i++) {
        float width = txs_root(txs_dot(rows[i], rows[i]));
        suits = suits && width >= enough && width <= most;
        widths[i] = txs_held(width, least, most);
    }
    TXS_UNROLL
    for (int i = 0; i < 9; i++) {
        float stretch = 0;
        TXS_UNROLL
        for (int k = 0; k < 3; k++)
            stretch += turns[k][i / 3] * widths[k] * turns[k][i % 3];
        if (!suits)
            window->sides[i / 3][i % 3] = stretch;
    }
    txs_complete_window(filter, window);
}

#endif
