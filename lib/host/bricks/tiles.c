/*
 * The part around a turned brick is about four times its size. So the part is cut into bands along
 * y and z, and of each bundle of rows only the run that the brick's taps touch is uploaded.
 */
#include "host/bricks/bricks.h"

#include "core/base/arithmetic.h"

enum {
    EDGES = 6, /* Of the brick, and of the box of a position's taps. */
    FACES = EDGES * (EDGES - 1) / 2
};

/* All taps of a brick lie between the two faces that each pair of edges spans. */
typedef struct solid {
    double middle[3], spread[3]; /* Of the positions, counted from the part's origin. */
    double normals[FACES][3];
    double widths[FACES]; /* From the middle to the face, in lengths of its normal. */
} solid;

static const double *cross(const double a[3], const double b[3], double out[3])
{
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    return out;
}

static double length_along(const double normal[3], const double edge[3])
{
    return __builtin_fabs(normal[0] * edge[0] + normal[1] * edge[1] + normal[2] * edge[2]);
}

double txs_swept_volume(const txs_source_map *map, const uint32_t size[3], const double sides[3])
{
    double edges[EDGES][3] = {[3] = {sides[0]}, {0, sides[1]}, {0, 0, sides[2]}};
    for (int column = 0; column < 3; column++) {
        for (int axis = 0; axis < 3; axis++)
            edges[column][axis] = map->matrix[axis][column] * size[column];
    }
    double volume = 0, normal[3];
    for (int a = 0; a < EDGES; a++) {
        for (int b = 0; b < a; b++) {
            cross(edges[a], edges[b], normal);
            for (int c = 0; c < b; c++)
                volume += length_along(normal, edges[c]);
        }
    }
    return volume;
}

static void describe_solid(const txs_source_map *map, const txs_brick *brick, solid *out)
{
    double edges[EDGES][3] = {[3] = {1}, {0, 1}, {0, 0, 1}}, halves[EDGES];
    for (int axis = 0; axis < 3; axis++) {
        out->middle[axis] =
            txs_find_middle(map, &brick->box, axis, &out->spread[axis]) - brick->part[axis].origin;
        for (int column = 0; column < 3; column++)
            edges[column][axis] = map->matrix[axis][column];
        halves[axis] = (brick->box.count[axis] - 1) / 2.0;
        halves[3 + axis] = axis > 0 ? map->axes[axis].reach : 0;
    }
    for (int a = 0, face = 0; a < EDGES; a++) {
        for (int b = 0; b < a; b++, face++) {
            const double *normal = cross(edges[a], edges[b], out->normals[face]);
            out->widths[face] = 0;
            for (int edge = 0; edge < EDGES; edge++)
                out->widths[face] += length_along(normal, edges[edge]) * halves[edge];
        }
    }
}

/* The positions along x that have taps in a bundle of rows. False if there are none. */
static bool cross_solid(const solid *solid, const int64_t corner[3], const int64_t step[3],
                        double ends[2])
{
    ends[0] = -solid->spread[0];
    ends[1] = solid->spread[0];
    for (int face = 0; face < FACES; face++) {
        const double *normal = solid->normals[face];
        double offset = 0, width = solid->widths[face];
        for (int axis = 1; axis < 3; axis++) {
            double half = (double)step[axis] / 2;
            offset += normal[axis] * ((double)corner[axis] + half - solid->middle[axis]);
            width += __builtin_fabs(normal[axis]) * half;
        }
        if (normal[0] == 0 && __builtin_fabs(offset) > width)
            return false;
        if (normal[0] == 0)
            continue;
        ends[0] = TXS_MAX(ends[0], -offset / normal[0] - width / __builtin_fabs(normal[0]));
        ends[1] = TXS_MIN(ends[1], -offset / normal[0] + width / __builtin_fabs(normal[0]));
    }
    ends[0] += solid->middle[0];
    ends[1] += solid->middle[0];
    return ends[0] <= ends[1];
}

/* A part's bundles of rows, with y running fastest. An empty one has no width. */
typedef struct bundles {
    txs_source_axis axes[3]; /* Of the part, as a source of its own. */
    uint32_t tile[3], across;
    txs_box *boxes;
} bundles;

static bool meets(const txs_stretch *stretch, uint32_t start, uint32_t count)
{
    return !stretch->all_border &&
           (start < stretch->head ||
            (start < stretch->start + stretch->count && start + count > stretch->start));
}

/* Taps beyond the part's edges fall back into it, by the address modes. */
static void touch(const bundles *part, const int64_t corner[3], const int64_t step[3],
                  const double ends[2])
{
    txs_stretch taps[3] = {txs_stretch_for_positions(&part->axes[0], ends[0], ends[1])};
    for (int axis = 1; axis < 3; axis++)
        taps[axis] =
            txs_stretch_for_taps(&part->axes[axis], corner[axis], corner[axis] + step[axis] - 1);
    uint32_t first = taps[0].head ? 0 : taps[0].start, end = taps[0].start + taps[0].count;
    for (uint32_t z = 0; !taps[0].all_border && z < part->axes[2].size; z += part->tile[2]) {
        for (uint32_t y = 0; y < part->across && meets(&taps[2], z, part->tile[2]); y++) {
            txs_box *box = &part->boxes[z / part->tile[2] * part->across + y];
            if (!meets(&taps[1], box->origin[1], box->count[1]))
                continue;
            uint32_t last_end = box->count[0] ? TXS_MAX(box->origin[0] + box->count[0], end) : end;
            box->origin[0] = box->count[0] ? TXS_MIN(box->origin[0], first) : first;
            box->count[0] = last_end - box->origin[0];
        }
    }
}

/* False if the positions lie too far out for their rounding to be ignored. */
static bool touch_all(const bundles *part, const solid *solid)
{
    int64_t low[3], high[3], step[3], corner[3];
    for (int axis = 0; axis < 3; axis++) {
        double half = solid->spread[axis] + part->axes[axis].reach;
        if (__builtin_fabs(solid->middle[axis]) + half > 0x1p24)
            return false;
        step[axis] = part->tile[axis] * (1 + (int64_t)(half / TXS_MOST_BANDS / part->tile[axis]));
        low[axis] = txs_round_down((solid->middle[axis] - half) / (double)step[axis]) * step[axis];
        high[axis] = txs_round_down(solid->middle[axis] + half);
    }
    for (corner[2] = low[2]; corner[2] <= high[2]; corner[2] += step[2]) {
        for (corner[1] = low[1]; corner[1] <= high[1]; corner[1] += step[1]) {
            double ends[2];
            if (cross_solid(solid, corner, step, ends))
                touch(part, corner, step, ends);
        }
    }
    return true;
}

void txs_choose_tile(const txs_bricks *bricks, const uint32_t length[3], uint32_t tile[3])
{
    uint64_t row = (uint64_t)length[0] * bricks->texel_bytes[TXS_AREA_SOURCE];
    uint32_t least[3];
    for (int axis = 0; axis < 3; axis++) {
        tile[axis] = length[axis];
        least[axis] = (uint32_t)txs_divide_up(length[axis], TXS_MOST_BANDS);
    }
    while (row * tile[1] * tile[2] > bricks->tile_bytes &&
           (tile[1] > least[1] || tile[2] > least[2])) {
        int axis = tile[1] == least[1] || (tile[2] > least[2] && tile[2] >= tile[1]) ? 2 : 1;
        tile[axis] = TXS_MAX(tile[axis] - 1 - tile[axis] / 4, least[axis]);
    }
}

/* Drop the empty ones, and join those that make one box. Returns the texels that are left. */
static double join(txs_box *tiles, size_t *count)
{
    size_t kept = 0;
    double texels = 0;
    for (size_t i = 0; i < *count; i++) {
        txs_box next = tiles[i], *last = &tiles[kept > 0 ? kept - 1 : 0];
        texels += (double)next.count[0] * next.count[1] * next.count[2];
        if (kept > 0 && last->origin[0] == next.origin[0] && last->count[0] == next.count[0] &&
            last->origin[1] + last->count[1] == next.origin[1] && last->origin[2] == next.origin[2])
            last->count[1] += next.count[1];
        else if (next.count[0] > 0)
            tiles[kept++] = next;
    }
    *count = kept;
    return texels;
}

size_t txs_find_tiles(const txs_bricks *bricks, const txs_brick *brick,
                      txs_box tiles[TXS_MOST_TILES])
{
    txs_box whole = {0};
    bundles part = {.boxes = tiles};
    for (int axis = 0; axis < 3; axis++) {
        part.axes[axis] = bricks->map.axes[axis];
        part.axes[axis].size = whole.count[axis] = txs_stretch_length(&brick->part[axis]);
    }
    txs_choose_tile(bricks, whole.count, part.tile);
    part.across = (uint32_t)txs_divide_up(whole.count[1], part.tile[1]);
    size_t count = part.across * txs_divide_up(whole.count[2], part.tile[2]);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t y = i % part.across * part.tile[1], z = i / part.across * part.tile[2];
        tiles[i] = (txs_box){.origin = {0, y, z},
                             .count = {0, TXS_MIN(whole.count[1] - y, part.tile[1]),
                                       TXS_MIN(whole.count[2] - z, part.tile[2])}};
    }

    solid solid;
    describe_solid(&bricks->map, brick, &solid);
    /* One copy of everything is faster than many of nearly everything. */
    if (!bricks->plan.request.coords && touch_all(&part, &solid) &&
        join(tiles, &count) < 0.9 * whole.count[0] * whole.count[1] * whole.count[2])
        return count;
    tiles[0] = whole;
    return 1;
}
