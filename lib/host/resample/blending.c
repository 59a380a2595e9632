#include "host/resample/blending.h"

#include "host/image/float_mode.h"

_Static_assert((int)TXS_AREA == (int)TEXSURF_FILTER_AREA &&
                   (int)TXS_LANCZOS == (int)TEXSURF_FILTER_LANCZOS,
               "the kernels number the filters alike");

enum {
    /* Shrinking a whole volume under any rotation takes fewer taps than this for each texel. */
    MOST_TAPS_PER_TEXEL = 4096
};

/* Any job may take this many. */
static const double spare_taps = 0x1p32;

/* Given points may lie anywhere, so their windows need a bound. It goes by the source's axes. */
static const float widest_given[] = {[1] = 256, [2] = 32, [3] = 8};

static long long to_fixed(double value)
{
    return (long long)(value * 0x1p32 + (value < 0 ? -0.5 : 0.5));
}

static texsurf_status check_positions(const txs_resample_plan *plan, texsurf_error *err)
{
    for (uint32_t axis = 0; axis < plan->axes; axis++) {
        const double *row = plan->matrix[axis];
        double farthest = __builtin_fabs(row[3]), extent = 0;
        for (int column = 0; column < 3; column++) {
            farthest += __builtin_fabs(row[column]) * plan->target.count[column];
            extent += __builtin_fabs(row[column]) * TXS_LOBES;
        }
        if (farthest > TXS_BLEND_FAR || extent > TXS_BLEND_FAR)
            return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_WINDOW,
                                 "the map reaches %.3g texels along %c; this resampling goes up to "
                                 "2^29: use smaller numbers",
                                 TXS_MAX(farthest, extent), "xyz"[axis]);
    }
    return TEXSURF_OK;
}

static texsurf_status check_taps(const txs_resample_plan *plan, const txs_window *window,
                                 texsurf_error *err)
{
    double taps = 1, source = plan->texture.seen.layers, target = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        taps *= axis < plan->axes ? 2.0 * window->reach[axis] : 1;
        source *= plan->size[axis];
        target *= plan->target.count[axis];
    }
    if (taps * target <= MOST_TAPS_PER_TEXEL * (source + target) + spare_taps)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_WINDOW,
                         "each of %.0f texels would blend %.3g others, which is over %d for each "
                         "texel of source and target: make the target no larger than the shrunk "
                         "source, or shrink in two steps",
                         target, taps, MOST_TAPS_PER_TEXEL);
}

/* A part takes the rounded steps of its whole to its corner, and so has the whole's positions. */
static long long find_first_position(const txs_resample_plan *plan, uint32_t axis)
{
    const double *whole = plan->given_matrix[axis];
    const int32_t *corner = plan->request.target_origin;
    double first = whole[3], farthest = __builtin_fabs(whole[3]);
    for (uint32_t column = 0; column < plan->axes; column++) {
        first += plan->by_indices ? 0 : whole[column] / 2;
        farthest += __builtin_fabs(whole[column]) * corner[column];
    }
    if (farthest > TXS_BLEND_FAR)
        return to_fixed(txs_map(plan->matrix[axis], 0, 0, 0) - 0.5);
    long long position = to_fixed(plan->by_indices ? first : first - 0.5);
    for (uint32_t column = 0; column < plan->axes; column++)
        position += to_fixed(whole[column]) * corner[column];
    return position - plan->request.source_origin[axis] * (1LL << 32);
}

static texsurf_status follow_matrix(const txs_resample_plan *plan, txs_blending *out,
                                    texsurf_error *err)
{
    TXS_TRY(check_positions(plan, err));
    txs_blend_map *map = &out->map;
    out->separable = plan->filter >= TEXSURF_FILTER_AREA;
    for (uint32_t axis = 0; axis < plan->axes; axis++) {
        const double *row = plan->matrix[axis];
        map->matrix[axis][3] = find_first_position(plan, axis);
        for (uint32_t column = 0; column < plan->axes; column++) {
            map->matrix[axis][column] = to_fixed(row[column]);
            map->window.sides[axis][column] = (float)row[column];
            out->separable &= column == axis || row[column] == 0;
        }
    }
    if (plan->filter < TEXSURF_FILTER_AREA)
        return TEXSURF_OK;
    txs_shape_window(out->mode.filter, out->mode.axes, FLT_MAX, &map->window);
    return check_taps(plan, &map->window, err);
}

/* Each texel gets its own window. Their usual reach tells a kernel how to share them out. */
static void follow_directions(const txs_resample_plan *plan, txs_blend_map *map)
{
    for (int i = 0; i < 9; i++)
        map->turn[i / 3][i % 3] = (float)plan->matrix[i / 3][i % 3];
    float from = (float)map->size[0] / (plan->from == TXS_PANORAMA ? 4.0F : 1);
    float to = (float)map->count[0] / (plan->to == TXS_PANORAMA ? 4.0F : 1);
    if (plan->filter >= TEXSURF_FILTER_AREA)
        map->window.reach[0] = from / to * (plan->filter == TEXSURF_FILTER_AREA ? 0.5F : TXS_LOBES);
    map->widest = (float)TXS_MAX(TXS_MIN(TXS_MAX(map->size[0], map->size[1]), 1 << 24), 2);
}

static texsurf_status plan_blending(const txs_resample_plan *plan, txs_blending *out,
                                    texsurf_error *err)
{
    const txs_format *target = txs_format_of(plan->target.format);
    *out = (txs_blending){
        .mode = {.filter = plan->filter,
                 .axes = (int)plan->axes,
                 .from = plan->from,
                 .to = plan->to,
                 .given = plan->request.coords != NULL,
                 .layered = plan->layered},
        .map = {.widest = widest_given[plan->axes],
                .first_layer = plan->request.layer,
                .last_layer = plan->texture.seen.layers - 1},
        .reads = plan->reads,
        .moves_bits = plan->filter == TEXSURF_FILTER_NEAREST && !plan->reads &&
                      plan->source_format == plan->target.format,
        .lifts_ties = plan->filter == TEXSURF_FILTER_AREA &&
                      target->number != TEXSURF_NUMBER_FLOAT && target->channel_bits < 32,
    };
    for (uint32_t axis = 0; axis < 3; axis++) {
        out->mode.address[axis] = axis < plan->axes ? plan->address[axis] : 0;
        out->map.scale[axis] = (float)plan->scale[axis];
        out->map.origin[axis] = out->mode.given ? plan->request.source_origin[axis] : 0;
        out->map.size[axis] = (int)plan->size[axis];
        out->map.count[axis] = (int)plan->target.count[axis];
    }
    for (uint32_t i = 0; i < 4; i++)
        out->map.border[i] = (float)plan->border[i % target->channels];
    if (plan->to != TXS_FLAT)
        follow_directions(plan, &out->map);
    return out->mode.given || plan->to != TXS_FLAT ? TEXSURF_OK : follow_matrix(plan, out, err);
}

texsurf_status txs_plan_blending(const txs_resample_plan *plan, txs_blending *out,
                                 texsurf_error *err)
{
    txs_float_mode callers = txs_float_mode_set_default();
    texsurf_status status = plan_blending(plan, out, err);
    txs_float_mode_swap(callers);
    return status;
}
