/*
 * The target is first cut into a grid of equal bricks. One that turns out to need too much of the
 * source is halved until it fits.
 */
#include "host/bricks/bricks.h"

#include "core/base/arithmetic.h"

#include <string.h>

enum {
    PITCH_STEP = 16, /* The kernels' widest access. */
    AREA_STEP = 256,
    GRAIN_BYTES = 64,           /* Copies are fastest in whole lines of the host's cache. */
    BRICK_COST = 2 << 20,       /* What a brick's calls cost, as bytes that the bus would move. */
    MOST_GIVEN_BYTES = 1 << 30, /* Of a brick's target and coordinates. */
    LEAST_HALVED_POINTS = 1 << 12,
    MOST_TRIED_BRICKS = 1 << 16,
    ROW_WEIGHT = 4, /* Rows are kept so many times as long as the other sides. */
};

static uint64_t round_up(uint64_t count, uint64_t step)
{
    return txs_divide_up(count, step) * step;
}

static uint64_t volume_of(const txs_box *box)
{
    return (uint64_t)box->count[0] * box->count[1] * box->count[2];
}

/* The whole source and target lie in memory, so no size here overflows. */
uint64_t txs_lay_out_brick(const txs_bricks *bricks, const txs_brick *brick, uint64_t address,
                           txs_span areas[TXS_AREAS])
{
    uint64_t bytes = 0;
    for (int area = 0; area < TXS_AREAS; area++) {
        uint64_t count[3], texel = bricks->texel_bytes[area];
        for (int axis = 0; axis < 3; axis++)
            count[axis] = area < TXS_AREA_SOURCE ? brick->made.count[axis]
                                                 : txs_stretch_length(&brick->part[axis]);
        uint64_t pitch = round_up(count[0] * texel, PITCH_STEP), start = address + bytes;
        areas[area] = (txs_span){
            .address = start,
            .stride = {(int64_t)texel, (int64_t)pitch, (int64_t)(pitch * count[1])},
            .low = start,
            .high = start + pitch * count[1] * count[2],
        };
        bytes += round_up(areas[area].high - start, AREA_STEP);
    }
    return bytes;
}

static uint64_t bytes_of(const txs_bricks *bricks, const txs_brick *brick)
{
    txs_span areas[TXS_AREAS];
    return txs_lay_out_brick(bricks, brick, 0, areas);
}

static double part_texels(const txs_brick *brick)
{
    const txs_stretch *part = brick->part;
    return (double)txs_stretch_length(&part[0]) * txs_stretch_length(&part[1]) *
           txs_stretch_length(&part[2]);
}

/* The time for bricks of that size under a matrix, as bytes; or 0 if they may not fit. */
static double cost_of(const txs_bricks *bricks, const uint32_t size[3])
{
    const uint32_t *texel_bytes = bricks->texel_bytes;
    txs_brick brick = {.made.count = {size[0], size[1], size[2]}};
    uint32_t length[3], tile[3];
    double sides[3], count = 1;
    for (int axis = 0; axis < 3; axis++) {
        const txs_source_axis *along = &bricks->map.axes[axis];
        double spread;
        txs_find_middle(&bricks->map, &brick.made, axis, &spread);
        sides[axis] = 2 * along->reach + 2 * (double)along->grain;
        brick.part[axis].count = length[axis] =
            (uint32_t)TXS_MIN(2 * spread + sides[axis], (double)along->size);
        count *= (double)txs_divide_up(bricks->plan.target.count[axis], size[axis]);
    }
    if (bytes_of(bricks, &brick) > bricks->room)
        return 0;

    txs_choose_tile(bricks, length, tile);
    double row = (double)bricks->row_cost / texel_bytes[TXS_AREA_SOURCE];
    double all = (length[0] + row) * length[1] * length[2];
    double touched = txs_swept_volume(
        &bricks->map, size, (double[]){sides[0] + row, sides[1] + tile[1], sides[2] + tile[2]});
    double up = TXS_MIN(all, touched) * texel_bytes[TXS_AREA_SOURCE];
    double down =
        ((double)size[0] * texel_bytes[TXS_AREA_TARGET] + bricks->row_cost) * size[1] * size[2];
    /* Nothing overlaps the first upload or the last download. */
    return (count + 2) * (up + down + BRICK_COST);
}

/* The next smaller size that cuts an axis about evenly, or 0. */
static uint32_t next_size(const txs_bricks *bricks, int axis, uint32_t size)
{
    uint64_t count = bricks->plan.target.count[axis], cuts = txs_divide_up(count, size);
    uint64_t even = txs_divide_up(count, cuts + 1 + cuts / 4);
    uint64_t aligned = round_up(even, GRAIN_BYTES / bricks->texel_bytes[TXS_AREA_TARGET]);
    return (uint32_t)TXS_MIN(axis == 0 && aligned < size ? aligned : even, size - 1);
}

static void choose_size_for_matrix(txs_bricks *bricks)
{
    const uint32_t *count = bricks->plan.target.count;
    double least = __builtin_inf();
    bricks->size[0] = bricks->size[1] = bricks->size[2] = 1;
    for (uint32_t x = count[0]; x > 0; x = next_size(bricks, 0, x)) {
        for (uint32_t y = count[1]; y > 0; y = next_size(bricks, 1, y)) {
            for (uint32_t z = count[2]; z > 0; z = next_size(bricks, 2, z)) {
                const uint32_t size[] = {x, y, z};
                double cost = cost_of(bricks, size);
                if (cost > 0 && cost < least) {
                    least = cost;
                    memcpy(bricks->size, size, sizeof size);
                }
                if (cost > 2 * least)
                    break;
            }
        }
    }
}

/* The axis to halve, or -1 if every side is 1. */
static int longest_side(const uint32_t sides[3])
{
    int axis = sides[2] >= sides[1] ? 2 : 1;
    if (sides[0] > 1 && (sides[axis] == 1 || sides[0] / ROW_WEIGHT > sides[axis]))
        return 0;
    return sides[axis] > 1 ? axis : -1;
}

/* How much of the source they need shows only later, so half of the room is left for that. */
static void choose_size_for_points(txs_bricks *bricks)
{
    txs_brick brick = {0};
    uint32_t *size = memcpy(brick.made.count, bricks->plan.target.count, sizeof brick.made.count);
    for (int axis; (axis = longest_side(size)) >= 0 &&
                   bytes_of(bricks, &brick) > TXS_MIN(bricks->room / 2, MOST_GIVEN_BYTES);)
        size[axis] -= size[axis] / 2;
    memcpy(bricks->size, size, sizeof bricks->size);
}

/* An area or Lanczos window comes from the steps to the next points. */
static txs_box with_neighbours(const txs_resample_plan *plan, txs_box box)
{
    if (!plan->request.coords || plan->filter < TEXSURF_FILTER_AREA || plan->target.count[1] == 1)
        return box;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t end = TXS_MIN(box.origin[axis] + box.count[axis] + 1, plan->target.count[axis]);
        box.origin[axis] -= box.origin[axis] > 0;
        box.count[axis] = end - box.origin[axis];
    }
    return box;
}

/* False if no brick of the grid is left. */
static bool start_brick(txs_bricks *bricks)
{
    txs_brick brick = {
        .cell = {{INT32_MIN, INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MAX, INT32_MAX}}};
    uint64_t index = bricks->started;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t count = bricks->plan.target.count[axis], size = bricks->size[axis];
        uint64_t cuts = (count - 1) / size + UINT64_C(1);
        brick.box.origin[axis] = (uint32_t)(index % cuts) * size;
        brick.box.count[axis] = TXS_MIN(count - brick.box.origin[axis], size);
        index /= cuts;
    }
    if (index > 0)
        return false;
    bricks->started++;
    bricks->stack[bricks->waiting++] = brick;
    return true;
}

/* Whether a few neighbouring points need about as much of the source as all of them. */
static bool is_scattered(const txs_bricks *bricks, const txs_brick *brick)
{
    if (volume_of(&brick->box) < LEAST_HALVED_POINTS)
        return true;
    txs_brick few = *brick;
    for (int axis = 0; axis < 3; axis++) {
        few.box.count[axis] = (uint32_t)txs_divide_up(brick->box.count[axis], 8);
        few.box.origin[axis] += (brick->box.count[axis] - few.box.count[axis]) / 2;
    }
    txs_survey_points(bricks, &few, &(txs_bounds){0});
    return part_texels(&few) > part_texels(brick) / 2;
}

/* Put both halves of its cell or of its box on the stack. False if it has no halves. */
static bool halve(txs_bricks *bricks, const txs_brick *brick, const txs_bounds *read)
{
    txs_brick *later = &bricks->stack[bricks->waiting], *sooner = later + 1;
    *later = *sooner = *brick;
    uint32_t sides[3];
    for (int axis = 0; axis < 3; axis++)
        sides[axis] = (uint32_t)read->high[axis] - (uint32_t)read->low[axis] + 1;

    int axis = longest_side(sides);
    if (axis >= 0 && is_scattered(bricks, brick)) {
        later->cell.low[axis] = read->low[axis] + (int32_t)(sides[axis] / 2);
        sooner->cell.high[axis] = later->cell.low[axis] - 1;
    } else if ((axis = longest_side(brick->box.count)) >= 0) {
        sooner->box.count[axis] /= 2;
        later->box.count[axis] -= sooner->box.count[axis];
        later->box.origin[axis] += sooner->box.count[axis];
    }
    bricks->waiting += axis >= 0 ? 2 : 0;
    return axis >= 0;
}

/* No brick of one texel is larger than this, wherever it lies. */
static txs_brick bound_one_texel(const txs_bricks *bricks)
{
    const uint32_t *count = bricks->plan.target.count;
    const txs_box all = {.count = {count[0], count[1], count[2]}};
    const txs_box last = {.origin = {count[0] - 1, count[1] - 1, count[2] - 1}, .count = {1, 1, 1}};
    txs_brick brick = {
        .made = with_neighbours(
            &bricks->plan,
            (txs_box){.origin = {count[0] / 2, count[1] / 2, count[2] / 2}, .count = {1, 1, 1}})};
    for (int axis = 0; axis < 3; axis++) {
        const txs_source_axis *along = &bricks->map.axes[axis];
        double spread, rounding, middle = txs_find_middle(&bricks->map, &all, axis, &spread);
        txs_find_middle(&bricks->map, &last, axis, &rounding);
        /* An axis without a reach is absent, or counts layers. */
        double length = along->reach > 0 ? 2 * (rounding + along->reach + (double)along->grain + 1)
                                         : (double)along->grain;
        if (txs_has_images(along) && __builtin_fabs(middle) + spread > TXS_FAR)
            length = (double)along->size;
        brick.part[axis].count = (uint32_t)TXS_MIN(length, (double)along->size);
    }
    return brick;
}

static texsurf_status refuse_budget(const txs_bricks *bricks, const txs_brick *brick,
                                    texsurf_error *err)
{
    return txs_fail_rule(
        err, TEXSURF_RULE_RESAMPLE_BUDGET,
        "one texel of the target may read %ux%ux%u of the source; with the bricks in flight "
        "beside it, that takes a budget of %" PRIu64 " bytes: allow more device memory%s",
        txs_stretch_length(&brick->part[0]), txs_stretch_length(&brick->part[1]),
        txs_stretch_length(&brick->part[2]), bytes_of(bricks, brick) * TXS_BRICKS_IN_FLIGHT,
        bricks->plan.filter >= TEXSURF_FILTER_AREA ? ", or shrink in two steps" : "");
}

texsurf_status txs_next_brick(txs_bricks *bricks, txs_brick *out, texsurf_error *err)
{
    while (bricks->waiting > 0 || start_brick(bricks)) {
        txs_bounds read = {0};
        *out = bricks->stack[--bricks->waiting];
        out->texels = volume_of(&out->box);
        if (bricks->plan.request.coords)
            txs_survey_points(bricks, out, &read);
        else
            txs_find_part(&bricks->map, &out->box, out->part);
        if (out->texels == 0)
            continue;
        out->made = with_neighbours(&bricks->plan, out->box);
        if (bytes_of(bricks, out) <= bricks->room)
            return TEXSURF_OK;
        if (!halve(bricks, out, &read))
            return refuse_budget(bricks, out, err);
    }
    out->texels = 0;
    return TEXSURF_OK;
}

texsurf_status txs_cut_bricks(txs_bricks *bricks, texsurf_error *err)
{
    txs_brick brick = {0};
    uint64_t most = 0;
    bricks->map.axes[0].grain = GRAIN_BYTES / bricks->texel_bytes[TXS_AREA_SOURCE];
    const txs_brick smallest = bound_one_texel(bricks);
    if (bytes_of(bricks, &smallest) > bricks->room)
        return refuse_budget(bricks, &smallest, err);
    if (bricks->plan.request.coords) {
        choose_size_for_points(bricks);
        for (int axis = 0; axis < 3; axis++) {
            brick.made.count[axis] = bricks->size[axis] + 2;
            brick.part[axis].count = (uint32_t)bricks->map.axes[axis].size;
        }
        most = bytes_of(bricks, &brick);
    } else {
        /* A dry run shows no progress, so where bricks are countless, they keep all the room. */
        choose_size_for_matrix(bricks);
        do {
            TXS_TRY(txs_next_brick(bricks, &brick, err));
            most = TXS_MAX(most, bytes_of(bricks, &brick));
        } while (brick.texels > 0 && bricks->started < MOST_TRIED_BRICKS);
        most = brick.texels > 0 ? bricks->room : most;
        bricks->started = bricks->waiting = 0;
    }
    bricks->room = TXS_MIN(bricks->room, most);
    return TEXSURF_OK;
}
