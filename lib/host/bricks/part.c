/*
 * A part is resampled as a source of its own, in the whole's address modes. So where taps cross an
 * edge of the whole, the part has that edge too, and every other edge of it is out of their reach.
 */
#include "host/bricks/part.h"

#include "core/base/abi.h"
#include "host/resample/blending.h"
#include "host/sampler/state.h"

#include <texsurf/streamed.h>

#include <float.h>

enum {
    /* A coefficient feels a texel this far away by less than a float's last bit. */
    PREFILTER_REACH = 12
};

static txs_stretch between(int64_t first, int64_t last)
{
    return (txs_stretch){
        .start = (uint32_t)first, .count = (uint32_t)(last - first + 1), .origin = (int32_t)first};
}

/* What lies beyond an edge still depends on the spline within it. */
static txs_stretch clip(const txs_source_axis *axis, int64_t low, int64_t high)
{
    int64_t last = axis->size - 1, inner = (int64_t)axis->reach;
    txs_stretch stretch = between(TXS_MAX(low > last ? last - inner : low, 0),
                                  TXS_MIN(high < 0 ? inner : high, last));
    stretch.all_border = txs_has_border(axis->mode) && (high < 0 || low > last);
    return stretch;
}

/*
 * An axis that repeats is a row of images of itself. The origin moves a position into the same
 * image of the part, so that the position keeps its sign and its last bits, which decide ties.
 */
static txs_stretch repeat(const txs_source_axis *axis, int64_t low, int64_t high)
{
    int64_t last = axis->size - 1, centred = txs_ends_at_centres(axis->mode);
    int64_t period = axis->size - centred;
    if (period == 0)
        return between(0, last);

    /* The last centre of one image is the first of the next, and either texel may be read there. */
    int64_t image = txs_round_down((double)(low - centred) / (double)period);
    low -= image * period;
    high -= image * period;
    bool wraps = axis->mode == TXS_WRAP || axis->mode == TXS_WRAP_CENTRES;
    bool crosses = high >= period;
    if (high >= (wraps ? low + period - centred : 2 * period))
        return between(0, last);

    int64_t first = low, head = 0;
    if (crosses && wraps)
        head = high - period + 1;
    else if (crosses)
        first = TXS_MIN(low, period + last - high);
    int64_t count = TXS_MIN(high, last) - first + 1, left_out = axis->size - head - count;
    bool backwards = !wraps && image % 2 != 0;
    return (txs_stretch){.head = (uint32_t)head,
                         .start = (uint32_t)(backwards ? axis->size - first - count : first),
                         .count = (uint32_t)count,
                         .origin = (int32_t)(image * left_out + first - head)};
}

txs_stretch txs_stretch_for_taps(const txs_source_axis *axis, int64_t low, int64_t high)
{
    return (txs_has_images(axis) ? repeat : clip)(axis, low & -axis->grain,
                                                  high | (axis->grain - 1));
}

txs_stretch txs_stretch_for_positions(const txs_source_axis *axis, double least, double most)
{
    /* Such positions count as nearer than they are, so no origin moves them rightly. */
    if (txs_has_images(axis) && (least < -TXS_FAR || most > TXS_FAR))
        return between(0, axis->size - 1);
    least = TXS_MAX(TXS_MIN(least, TXS_FAR), -TXS_FAR);
    most = TXS_MAX(TXS_MIN(most, TXS_FAR), -TXS_FAR);
    return txs_stretch_for_taps(axis, txs_round_down(least - axis->reach),
                                txs_round_down(most + axis->reach));
}

double txs_find_middle(const txs_source_map *map, const txs_box *box, int axis, double *spread)
{
    const double *row = map->matrix[axis];
    double middle = row[3], magnitude = __builtin_fabs(row[3]);
    *spread = 0;
    for (int column = 0; column < 3; column++) {
        middle += row[column] * (box->origin[column] + box->count[column] / 2.0);
        *spread += __builtin_fabs(row[column]) * (box->count[column] - 1) / 2;
        magnitude += __builtin_fabs(row[column]) * (box->origin[column] + box->count[column]);
    }
    *spread += magnitude * 0x1p-48; /* Large terms may cancel, and leave their rounding. */
    return middle;
}

void txs_find_part(const txs_source_map *map, const txs_box *box, txs_stretch part[3])
{
    for (int axis = 0; axis < 3; axis++) {
        double spread, middle = txs_find_middle(map, box, axis, &spread);
        part[axis] = txs_stretch_for_positions(&map->axes[axis], middle - spread, middle + spread);
    }
}

/* The most that txs_float_map() is off, in texels: it rounds seven times on the way. */
static double float_error(const txs_resample_plan *plan, uint32_t axis)
{
    const double *row = plan->matrix[axis];
    double magnitude = __builtin_fabs(row[3]);
    for (uint32_t column = 0; column < plan->axes; column++)
        magnitude += __builtin_fabs(row[column]) * plan->target.count[column];
    return TXS_MIN(4 * FLT_EPSILON * magnitude * txs_position_scale(plan, axis), 2 * TXS_FAR);
}

static double reach_of(const txs_resample_plan *plan, const txs_blending *blending, uint32_t axis,
                       bool prefilters)
{
    bool is_spline = prefilters || plan->filter == TEXSURF_FILTER_CUBIC;
    if (is_spline && plan->address[axis] != TEXSURF_ADDRESS_LAYERS)
        return 2.5 + PREFILTER_REACH;
    if (plan->filter == TEXSURF_FILTER_LINEAR && !plan->request.coords)
        return 1.5 + float_error(plan, axis);
    if (plan->filter < TEXSURF_FILTER_AREA)
        return 1.5;
    if (!plan->request.coords)
        return blending->map.window.reach[axis] + 1;

    /* The widest window is longest along its diagonal. */
    static const double diagonals[] = {[1] = 1, [2] = 1.42, [3] = 1.74};
    double extent = plan->target.count[1] == 1 ? 1 : blending->map.widest * diagonals[plan->axes];
    return (plan->filter == TEXSURF_FILTER_AREA ? extent / 2 : extent * TXS_LOBES) + 1.5;
}

static texsurf_status check_parts(const txs_resample_plan *plan, texsurf_error *err)
{
    if (plan->from != TXS_FLAT)
        return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_SOURCE,
                             "the source is a cube or a panorama; those are not cut into parts: "
                             "resample it in one piece, or on the CPU");
    for (int axis = 0; axis < 3; axis++) {
        int32_t origin = plan->request.source_origin[axis];
        if (origin < -(1 << 29) || origin > 1 << 29)
            return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_EXTENT,
                                 "resampling.source_origin[%d] is %d; here it is within 2^29 of 0: "
                                 "move the rest into the matrix",
                                 axis, origin);
    }
    return TEXSURF_OK;
}

texsurf_status txs_plan_in_parts(const texsurf_extent *extent, const texsurf_array_desc *source,
                                 const texsurf_sampler *sampler,
                                 const texsurf_resampling *resampling, bool prefilters,
                                 txs_resample_plan *plan, txs_source_map *map, texsurf_error *err)
{
    txs_resample_target written;
    texsurf_array_desc read = *source;
    texsurf_resampling request;
    TXS_TRY(txs_resample_target_of_extent(extent, &written, err));
    TXS_TRY(TXS_STRUCT_READ(&request, resampling, err));
    request.struct_size = sizeof request;
    if (prefilters) {
        read.format = txs_float_format_for(source->format);
        if (txs_format_of(source->format)->srgb)
            request.transfer = TEXSURF_TRANSFER_FORMAT;
    }
    TXS_TRY(txs_plan_resampling(NULL, &read, sampler, &request, &written, plan, err));
    /* Where one piece has no linear result, on the GPU or the CPU, the exact one stands in. */
    if (plan->filter == TEXSURF_FILTER_LINEAR &&
        txs_sampler_state_check_length(&plan->texture, NULL) != TEXSURF_OK)
        TXS_TRY(txs_plan_memory_resampling(&read, sampler, &request, &written, plan, err));
    TXS_TRY(check_parts(plan, err));
    txs_blending blending = {0};
    if (plan->by_windows)
        TXS_TRY(txs_plan_blending(plan, &blending, err));

    *map = (txs_source_map){0};
    for (uint32_t axis = 0; axis < plan->axes; axis++) {
        map->axes[axis] = (txs_source_axis){plan->size[axis], plan->address[axis],
                                            reach_of(plan, &blending, axis, prefilters), 1};
        for (int column = 0; column < 4; column++)
            map->matrix[axis][column] = plan->matrix[axis][column] * txs_position_scale(plan, axis);
    }
    for (uint32_t axis = plan->axes; axis < 3; axis++) {
        map->axes[axis] =
            (txs_source_axis){axis == 2 ? source->layers - request.layer : 1, TXS_CLAMP, 0, 1};
        map->matrix[axis][axis] = 1;
    }
    return TEXSURF_OK;
}

/* The linear filter's positions are floats, which would round otherwise if they were moved. */
static void keep_positions(const txs_box *box, const txs_stretch stretches[3],
                           txs_resample_plan *part)
{
    txs_sampled_level level = txs_sampled_level_of(&part->texture.seen, 0);
    for (uint32_t axis = 0; axis < part->axes; axis++) {
        part->whole[axis] = (txs_whole_axis){
            .size = level.size[axis],
            .coordinate_bits = part->texture.sampler.normalized ? level.coordinate_bits[axis] : 0,
            .head = (int)stretches[axis].head,
            .start = (int)stretches[axis].start,
            .box_origin = (int)box->origin[axis],
        };
    }
}

static void move_positions(const txs_resample_plan *whole, const txs_box *box,
                           const txs_stretch stretches[3], txs_resample_plan *part)
{
    texsurf_resampling *request = &part->request;
    for (uint32_t axis = 0; axis < part->axes; axis++) {
        request->target_origin[axis] += (int32_t)box->origin[axis];
        request->source_origin[axis] += stretches[axis].origin;
    }
    if (request->coords)
        return;

    /* A part of a plain scaling is none, so it too needs a matrix's care for ties. */
    request->matrix = whole->given_matrix[0];
    memcpy(part->matrix, whole->given_matrix, sizeof part->matrix);
    for (uint32_t axis = 0; axis < part->axes; axis++)
        txs_move_to_corners(part, axis);
}

txs_resample_plan txs_plan_part(const txs_resample_plan *whole, const txs_box *box,
                                const txs_stretch stretches[3])
{
    txs_resample_plan part = *whole;
    memcpy(part.target.count, box->count, sizeof part.target.count);
    for (uint32_t axis = 0; axis < part.axes; axis++)
        part.size[axis] = txs_stretch_length(&stretches[axis]);
    part.request.layer = 0;
    if (part.layered) {
        part.texture.seen.layers = txs_stretch_length(&stretches[2]);
        part.request.source_origin[2] = stretches[2].origin;
    }
    if (part.filter == TEXSURF_FILTER_LINEAR)
        keep_positions(box, stretches, &part);
    else
        move_positions(whole, box, stretches, &part);
    return part;
}

texsurf_status texsurf_find_source_part(const texsurf_extent *extent,
                                        const texsurf_array_desc *source_desc,
                                        const texsurf_sampler *sampler,
                                        const texsurf_resampling *resampling,
                                        texsurf_source_part *part, size_t size, texsurf_error *err)
{
    TXS_REQUIRE(part, err);
    texsurf_array_desc source;
    txs_resample_plan plan;
    txs_source_map map;
    TXS_TRY(txs_resolve_memory_source(source_desc, &source, err));
    TXS_TRY(txs_plan_in_parts(extent, &source, sampler, resampling, false, &plan, &map, err));
    if (plan.request.coords)
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "resampling has coords; a part is found for a matrix: give one");

    txs_box box = {0};
    txs_stretch stretches[3];
    memcpy(box.count, plan.target.count, sizeof box.count);
    txs_find_part(&map, &box, stretches);
    texsurf_source_part found = {0};
    for (uint32_t axis = 0; axis < 3; axis++) {
        found.all_border |= stretches[axis].all_border;
        found.head[axis] = stretches[axis].head;
        found.start[axis] = stretches[axis].start;
        found.count[axis] = stretches[axis].count;
        found.origin[axis] = axis < plan.axes ? stretches[axis].origin : 0;
    }
    txs_struct_write(part, size, &found, sizeof found);
    return TEXSURF_OK;
}
