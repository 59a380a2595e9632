/*
 * Each step runs over all the points before the next starts: the taps of each axis, then the rows
 * that those of y and z name. So the loops are short and choose no filter or format, and the loads
 * of many points are under way at once.
 */
#include "host/resample/interpolate.h"

#include "resample/interpolation.h"

_Static_assert((int)TXS_CLAMP == (int)TEXSURF_ADDRESS_CLAMP &&
                   (int)TXS_LAYERS == (int)TEXSURF_ADDRESS_LAYERS,
               "the kernels number the address modes alike");

/* The offset of a tap in the border. A sum of three offsets is negative if one of them is this. */
#define IN_BORDER (INT64_MIN / 4)

/* One axis of one point. */
typedef struct taps {
    int64_t offset[4]; /* In texels of the level. */
    double weight[4];
} taps;

typedef struct axis {
    int size;
    texsurf_address mode;
    int64_t stride;
    bool flat_edges;
} axis;

static axis axis_of(const txs_resample_plan *plan, uint32_t index)
{
    int64_t stride = (int64_t)(index > 0 ? plan->size[0] : 1) * (index > 1 ? plan->size[1] : 1);
    return (axis){(int)plan->size[index], plan->address[index], stride,
                  plan->request.flags & TEXSURF_RESAMPLE_FLAT_EDGES};
}

/* Add to each point's offset the start of its layer. */
static void add_layers(const txs_resample_plan *plan, const txs_points *points, int64_t *offsets)
{
    int64_t stride = axis_of(plan, 2).stride;
    for (uint32_t i = 0; plan->layered && i < points->count; i++)
        offsets[i] += points->layer[i] * stride;
}

TXS_INLINE int64_t offset_of(axis axis, int index)
{
    int texel = txs_address(index, axis.size, axis.mode);
    return texel == TXS_BEYOND ? IN_BORDER : texel * axis.stride;
}

/* NaN lies in the border if there is one, and else at 0. */
TXS_INLINE double place(axis axis, double position)
{
    return txs_is_nan(position) && axis.mode == TXS_BORDER ? -DBL_MAX : position;
}

/* Whether all the taps lie within the axis, so that no address mode applies. */
TXS_INLINE bool is_inner(axis axis, double position, double margin)
{
    return position >= margin && position < axis.size - margin;
}

/* Where a position counts as lying, or NaN if it is plain border. */
static double settle(axis axis, double position, bool is_nearest)
{
    if (position >= 0.5 && position <= axis.size - 0.5)
        return position;
    if (axis.mode == TXS_BORDER_CENTRES)
        return __builtin_nan("");

    position = txs_is_nan(position) ? 0 : TXS_MAX(TXS_MIN(position, TXS_FAR), -TXS_FAR);
    int texel = txs_split_position(position, 0).texel;
    if (axis.mode == TXS_WRAP_CENTRES) {
        int whole = texel - (position < texel + 0.5);
        int phase = txs_address(whole, axis.size - 1, TXS_WRAP);
        return position + txs_wrap_shift(whole, phase, position != texel + 0.5, axis.size);
    }
    if (!is_nearest || position != texel)
        return position;
    /* The earlier texel may lie past the furthest position, so it is brought into the axis. */
    int earlier = txs_address(texel - 1, axis.size, axis.mode);
    int later = txs_address(texel, axis.size, axis.mode);
    return txs_break_tie(texel, earlier, later, axis.size, axis.mode) < texel ? earlier : later;
}

void txs_settle_points(const txs_resample_plan *plan, txs_points *points)
{
    points->any_beyond = false;
    for (uint32_t a = 0; a < plan->axes; a++) {
        axis axis = axis_of(plan, a);
        uint32_t distinct = points->steady[a] ? 1 : points->count;
        for (uint32_t i = 0; axis.mode > TXS_BORDER && i < distinct; i++) {
            double *position = &points->position[a][i];
            *position = settle(axis, *position, plan->filter == TEXSURF_FILTER_NEAREST);
            if (!txs_is_nan(*position))
                continue;
            if (!points->any_beyond)
                memset(points->beyond, false, sizeof points->beyond);
            points->any_beyond = true;
            memset(&points->beyond[i], true, points->steady[a] ? points->count : 1);
            *position = axis.size / 2.0;
        }
    }
}

/* What txs_split_position() gives for an inner position, without its rounding. */
TXS_INLINE txs_split split_inner(double position, double zero)
{
    int texel = (int)(position - zero);
    return (txs_split){texel, (float)(position - zero - texel)};
}

TXS_INLINE int64_t nearest_offset(axis axis, double position)
{
    if (is_inner(axis, position, 0))
        return split_inner(position, 0).texel * axis.stride;
    return offset_of(axis, txs_split_position(place(axis, position), 0).texel);
}

/* A texel without weight must take no part, so the other is taken twice, by halves. */
static void find_exact_taps(axis axis, const double *positions, uint32_t count, taps *out)
{
    for (uint32_t i = 0; i < count; i++) {
        bool inner = is_inner(axis, positions[i], 0.5);
        txs_split at = inner ? txs_split_near_position(positions[i], 0.5)
                             : txs_split_position(place(axis, positions[i]), 0.5);
        int first = at.texel, second = first + (at.fraction > 0);
        double weight = at.fraction > 0 ? at.fraction : 0.5;
        out[i].offset[0] = inner ? first * axis.stride : offset_of(axis, first);
        out[i].offset[1] = inner ? second * axis.stride : offset_of(axis, second);
        out[i].weight[0] = 1 - weight;
        out[i].weight[1] = weight;
    }
}

/* Returns the share of the sample that is not the border's. */
static double find_outer_cubic_taps(axis axis, double position, taps *out)
{
    /* Beyond its horizon from a border the spline is constant, and NaN counts as there. */
    int horizon = axis.flat_edges ? 0 : TXS_SPLINE_HORIZON;
    if (axis.mode == TXS_BORDER && !is_inner(axis, position, -2 - horizon)) {
        *out = (taps){.offset = {IN_BORDER, IN_BORDER, IN_BORDER, IN_BORDER}};
        return 0;
    }
    txs_cubic_taps cubic =
        txs_cubic_taps_at(txs_split_position(position, 0.5), axis.size, axis.mode, axis.flat_edges);
    for (int tap = 0; tap < 4; tap++) {
        out->offset[tap] = offset_of(axis, cubic.first + tap);
        out->weight[tap] = cubic.weights[tap];
    }
    return 1 - (double)cubic.border;
}

/* Multiplies `inside` by each sample's share that is not the border's. */
static void find_cubic_taps(axis axis, const double *positions, uint32_t count, taps *out,
                            double *inside)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!is_inner(axis, positions[i], 1.5)) {
            inside[i] *= find_outer_cubic_taps(axis, positions[i], &out[i]);
            continue;
        }
        txs_split at = split_inner(positions[i], 0.5);
        float weights[4];
        texsurf_spline_weights(at.fraction, weights);
#pragma GCC unroll 4
        for (int tap = 0; tap < 4; tap++) {
            out[i].offset[tap] = (at.texel - 1 + tap) * axis.stride;
            out[i].weight[tap] = weights[tap];
        }
    }
}

/* For each point, a row of texels and the taps along it. */
typedef struct rows {
    const unsigned char *texels;
    uint32_t count;
    int width; /* The taps that each point has along x. */
    const taps *x;
    int64_t offset[TXS_POINTS];
    double weight[TXS_POINTS];
} rows;

/* Integer codes are summed as they are, and the sum is scaled once. */
static double code_scale(const txs_channel *channel)
{
    if (channel->storage == TXS_STORAGE_SRGB8)
        return TEXSURF_SRGB_ONE;
    return txs_storage_is_float(channel->storage) ? 1 : channel->code_of_one;
}

TXS_INLINE void add_rows_of(txs_storage storage, int width, const rows *rows, txs_channel channel,
                            double border, double *sums)
{
    const unsigned char *texels = rows->texels;
    int64_t least =
        (int64_t)(txs_storage_is_float(storage) ? 0 : channel.low * channel.code_of_one);
    for (uint32_t i = 0, count = rows->count; i < count; i++) {
        const taps *x = &rows->x[i];
        double sum = -0.0; /* This keeps a zero of either sign. */
#pragma GCC unroll 4
        for (int tap = 0; tap < width; tap++) {
            int64_t offset = rows->offset[i] + x->offset[tap];
            double number = border;
            if (offset >= 0) {
                int64_t code =
                    txs_load_code(storage, texels, (size_t)offset, channel.channels, channel.index);
                number = storage == TXS_STORAGE_FLOAT   ? texsurf_bits_to_float((uint32_t)code)
                         : storage == TXS_STORAGE_HALF  ? texsurf_half_to_float((uint32_t)code)
                         : storage == TXS_STORAGE_SRGB8 ? texsurf_srgb_light[code]
                                                        : (double)TXS_MAX(code, least);
            }
            sum += x->weight[tap] * number;
        }
        sums[i] += rows->weight[i] * sum;
    }
}

static void add_rows(const rows *rows, const txs_channel *channel, double border, double *sums)
{
    switch (channel->storage) {
#define ADD(name)                                                                                  \
    case TXS_STORAGE_##name:                                                                       \
        if (rows->width == 4 && TXS_STORAGE_##name == TXS_STORAGE_FLOAT)                           \
            add_rows_of(TXS_STORAGE_##name, 4, rows, *channel, border, sums);                      \
        else if (rows->width == 2)                                                                 \
            add_rows_of(TXS_STORAGE_##name, 2, rows, *channel, border, sums);                      \
        else                                                                                       \
            add_rows_of(TXS_STORAGE_##name, rows->width, rows, *channel, border, sums);            \
        break;
        TXS_EACH_STORAGE(ADD)
#undef ADD
    }
}

/* Returns how many each point has. */
static int find_taps(texsurf_filter filter, axis axis, const double *positions, uint32_t count,
                     taps *out, double *inside)
{
    if (filter == TEXSURF_FILTER_CUBIC && axis.mode != TXS_LAYERS) {
        find_cubic_taps(axis, positions, count, out, inside);
        return 4;
    }
    if (filter == TEXSURF_FILTER_EXACT) {
        find_exact_taps(axis, positions, count, out);
        return 2;
    }
    for (uint32_t i = 0; i < count; i++) {
        out[i].offset[0] = nearest_offset(axis, positions[i]);
        out[i].weight[0] = 1;
    }
    return 1;
}

/* The taps of all points along one axis. An axis that the source lacks has one, of weight 1. */
typedef struct axis_taps {
    int width;
    uint32_t step; /* From one point's taps to the next one's: 0 where they are shared. */
    taps of[TXS_POINTS];
} axis_taps;

static void find_all_taps(const txs_resample_plan *plan, const txs_points *points,
                          axis_taps found[3], double *inside)
{
    double steady_inside = 1;
    for (uint32_t i = 0; i < TXS_POINTS; i++)
        inside[i] = 1;
    for (uint32_t a = 0; a < 3; a++) {
        bool varies = a < plan->axes && !points->steady[a];
        found[a].step = varies;
        found[a].width = 1;
        found[a].of[0] = (taps){.weight = {1}};
        if (a < plan->axes)
            found[a].width = find_taps(plan->filter, axis_of(plan, a), points->position[a],
                                       varies ? points->count : 1, found[a].of,
                                       varies ? inside : &steady_inside);
    }
    for (uint32_t i = 0; steady_inside != 1 && i < TXS_POINTS; i++)
        inside[i] *= steady_inside;
}

/* Take, for each point, one of the rows that its taps along y and z span. */
static void choose_rows(const axis_taps found[3], int row, rows *rows)
{
    int j = row % found[1].width, k = row / found[1].width;
    const taps *y = found[1].of, *z = found[2].of;
    for (uint32_t i = 0, count = rows->count; i < count;
         i++, y += found[1].step, z += found[2].step) {
        rows->offset[i] = y->offset[j] + z->offset[k];
        rows->weight[i] = y->weight[j] * z->weight[k];
    }
}

void txs_interpolate(const txs_resample_plan *plan, const txs_grid *grid, const txs_points *points,
                     double values[4][TXS_POINTS])
{
    uint32_t count = points->count;
    double inside[TXS_POINTS];
    axis_taps found[3];
    find_all_taps(plan, points, found, inside);

    uint32_t channel_count = txs_format_of(grid->format)->channels;
    txs_channel channels[4];
    double borders[4];
    for (uint32_t c = 0; c < channel_count; c++) {
        channels[c] = txs_channel_of(grid->format, c, TXS_BY_VALUE);
        borders[c] = plan->border[c] * code_scale(&channels[c]);
        for (uint32_t i = 0; i < count; i++)
            values[c][i] = inside[i] != 1 ? (1 - inside[i]) * borders[c] : -0.0;
    }

    rows rows;
    rows.texels = grid->texels;
    rows.count = count;
    rows.width = found[0].width;
    rows.x = found[0].of;
    for (int row = 0; row < found[1].width * found[2].width; row++) {
        choose_rows(found, row, &rows);
        add_layers(plan, points, rows.offset);
        for (uint32_t c = 0; c < channel_count; c++)
            add_rows(&rows, &channels[c], borders[c], values[c]);
    }
    for (uint32_t c = 0; c < channel_count; c++) {
        double scale = code_scale(&channels[c]);
        for (uint32_t i = 0; scale != 1 && i < count; i++)
            values[c][i] /= scale;
        for (uint32_t i = 0; points->any_beyond && i < count; i++)
            values[c][i] = points->beyond[i] ? plan->border[c] : values[c][i];
    }
}

TXS_INLINE void gather(size_t bytes, const unsigned char *from, const int64_t *offsets,
                       uint32_t count, const unsigned char *border, unsigned char *to)
{
    for (uint32_t i = 0; i < count; i++)
        memcpy(to + i * bytes, offsets[i] < 0 ? border : from + (size_t)offsets[i] * bytes, bytes);
}

void txs_pick_texels(const txs_resample_plan *plan, const txs_grid *grid, const txs_points *points,
                     const unsigned char *border, unsigned char *texels)
{
    uint32_t count = points->count;
    int64_t offsets[TXS_POINTS] = {0};
    add_layers(plan, points, offsets);
    for (uint32_t a = 0; a < plan->axes; a++) {
        axis axis = axis_of(plan, a);
        int64_t first = nearest_offset(axis, points->position[a][0]);
        for (uint32_t i = 0; i < count; i++)
            offsets[i] += points->steady[a] ? first : nearest_offset(axis, points->position[a][i]);
    }
    for (uint32_t i = 0; points->any_beyond && i < count; i++)
        offsets[i] = points->beyond[i] ? IN_BORDER : offsets[i];
    switch (txs_format_of(grid->format)->block_bytes) {
#define GATHER(bytes)                                                                              \
    case bytes:                                                                                    \
        gather(bytes, grid->texels, offsets, count, border, texels);                               \
        break;
        GATHER(1) GATHER(2) GATHER(4) GATHER(8) GATHER(16)
#undef GATHER
    }
}
