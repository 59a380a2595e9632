#include "core/model/region.h"

#include "core/base/abi.h"

/* One axis of a region: what its fields are called, and what breaks if it does not fit. */
typedef struct axis {
    const char *origin;
    const char *count;
    texsurf_rule rule;
} axis;

static const axis x_axis = {"x", "width", TEXSURF_RULE_REGION_BOUNDS};
static const axis y_axis = {"y", "height", TEXSURF_RULE_REGION_BOUNDS};
static const axis z_axis = {"z", "depth", TEXSURF_RULE_REGION_BOUNDS};
static const axis layer_axis = {"layer", "layers", TEXSURF_RULE_LAYER_RANGE};
static const axis face_axis = {"face", "faces", TEXSURF_RULE_LAYER_RANGE};

static texsurf_status fit(const char *name, const axis *axis, uint32_t origin, uint32_t *count,
                          uint32_t size, texsurf_error *err)
{
    if (origin >= size)
        return txs_fail_rule(err, axis->rule, "%s.%s is %u; the level has %s %u: use 0 to %u", name,
                             axis->origin, origin, axis->count, size, size - 1);
    if (*count > size - origin)
        return txs_fail_rule(
            err, axis->rule, "%s.%s is %u from %s = %u; the level has %s %u: use %u or less", name,
            axis->count, *count, axis->origin, origin, axis->count, size, size - origin);
    if (*count == 0)
        *count = size - origin;
    return TEXSURF_OK;
}

static texsurf_status fit_blocks(const char *name, const axis *axis, uint32_t origin,
                                 uint32_t *count, uint32_t size, const txs_format *format,
                                 texsurf_error *err)
{
    TXS_TRY(fit(name, axis, origin, count, size, err));
    uint32_t end = origin + *count;
    uint32_t edge = format->block_edge;
    if (edge > 1 && (origin % edge != 0 || (end % edge != 0 && end != size)))
        return txs_fail_rule(err, TEXSURF_RULE_REGION_BLOCKS,
                             "%s.%s is %u and %s is %u; %s is stored in blocks of %u: start at a "
                             "multiple of that, and end at one or at the edge, %u",
                             name, axis->origin, origin, axis->count, *count, format->name,
                             format->block_edge, size);
    return TEXSURF_OK;
}

/*
 * An empty range may start at the very end of its axis, which the checks on bounds would refuse. So
 * move its origin to 0, unless it lies further out. Returns whether any range is empty.
 */
static bool replace_empty_ranges(texsurf_region *region, const texsurf_array_desc *level)
{
    const txs_shape *shape = txs_shape_of(level->shape);
    const struct {
        bool exists;
        uint32_t *origin;
        uint32_t count;
        uint32_t size;
    } ranges[] = {
        {true, &region->x, region->width, level->width},
        {shape->axes > 1, &region->y, region->height, level->height},
        {shape->axes > 2, &region->z, region->depth, level->depth},
        {shape->layered, &region->layer, region->layers, level->layers},
        {shape->faces > 1, &region->face, region->faces, shape->faces},
    };
    bool any = false;
    for (size_t i = 0; i < TXS_COUNT(ranges); i++) {
        bool empty = ranges[i].exists && ranges[i].count == 0;
        if (empty && *ranges[i].origin <= ranges[i].size)
            *ranges[i].origin = 0;
        any |= empty;
    }
    return any;
}

static texsurf_status to_box(const texsurf_array_desc *desc, const char *name,
                             texsurf_region region, txs_box *out, texsurf_error *err)
{
    TXS_TRY(txs_check_level(&(txs_checker){.err = err}, desc, "level", region.level));
    const txs_format *format = txs_format_of(desc->format);
    texsurf_array_desc level = txs_desc_of_level(desc, region.level);
    uint32_t faces = txs_shape_of(desc->shape)->faces;
    if (region.flags & ~(uint32_t)TEXSURF_REGION_EXACT)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "%s.flags is 0x%x: use TEXSURF_REGION_EXACT or 0", name, region.flags);
    bool empty = region.flags && replace_empty_ranges(&region, &level);

    TXS_TRY(fit_blocks(name, &x_axis, region.x, &region.width, level.width, format, err));
    TXS_TRY(fit_blocks(name, &y_axis, region.y, &region.height, level.height, format, err));
    TXS_TRY(fit(name, &z_axis, region.z, &region.depth, level.depth, err));
    TXS_TRY(fit(name, &layer_axis, region.layer, &region.layers, level.layers, err));
    TXS_TRY(fit(name, &face_axis, region.face, &region.faces, faces, err));

    uint32_t slices = region.depth * region.layers * region.faces;
    *out = (txs_box){
        .level = region.level,
        .origin = {region.x / format->block_edge, region.y / format->block_edge,
                   region.z + region.layer * faces + region.face},
        .count = {txs_format_blocks(format, region.width), txs_format_blocks(format, region.height),
                  slices},
        .run = region.faces < faces ? region.faces : slices,
    };
    if (empty)
        *out = (txs_box){.level = region.level, .run = 1};
    return TEXSURF_OK;
}

texsurf_status txs_region_resolve(const texsurf_array_desc *desc, const texsurf_region *region,
                                  txs_box *out, texsurf_error *err)
{
    texsurf_region given;
    TXS_TRY(TXS_STRUCT_READ(&given, region, err));
    return to_box(desc, "region", given, out, err);
}

/* The texels of so many blocks from origin on, less what the level's edge cuts off the last. */
static uint32_t texels_of_blocks(uint32_t blocks, uint32_t origin, uint32_t size, uint32_t edge)
{
    uint64_t texels = (uint64_t)blocks * edge;
    if (origin < size && origin + texels > size && origin + texels - size < edge)
        return size - origin;
    return (uint32_t)TXS_MIN(texels, UINT32_MAX);
}

/* Give the counts that the target's region leaves at 0 the values that match the source. */
static void take_counts(texsurf_region *region, const texsurf_array_desc *desc,
                        const txs_box *source)
{
    texsurf_array_desc level = txs_desc_of_level(desc, region->level);
    uint32_t edge = txs_format_of(desc->format)->block_edge;
    uint32_t slices = source->count[2];

    if (region->width == 0)
        region->width = texels_of_blocks(source->count[0], region->x, level.width, edge);
    if (region->height == 0)
        region->height = texels_of_blocks(source->count[1], region->y, level.height, edge);
    if (desc->shape == TEXSURF_SHAPE_3D) {
        region->depth = region->depth ? region->depth : slices;
        return;
    }
    uint32_t faces = txs_shape_of(desc->shape)->faces;
    if (region->faces == 0 && region->layers != 0)
        region->faces = TXS_MIN(slices / region->layers, faces);
    if (region->faces == 0)
        region->faces = TXS_MIN(source->run, faces);
    if (region->layers == 0)
        region->layers = (uint32_t)txs_divide_up(slices, region->faces);
}

static bool ranges_meet(uint32_t a, uint32_t a_count, uint32_t b, uint32_t b_count)
{
    return a < b + b_count && b < a + a_count;
}

static bool has_slice(const txs_box *box, uint32_t slice)
{
    if (slice < box->origin[2] || slice > txs_box_slice(box, box->count[2] - 1))
        return false;
    return box->run == box->count[2] || (slice - box->origin[2]) % 6 < box->run;
}

static bool boxes_meet(const txs_box *a, const txs_box *b)
{
    if (!ranges_meet(a->origin[0], a->count[0], b->origin[0], b->count[0]) ||
        !ranges_meet(a->origin[1], a->count[1], b->origin[1], b->count[1]))
        return false;
    for (uint32_t i = 0; i < a->count[2]; i++) {
        if (has_slice(b, txs_box_slice(a, i)))
            return true;
    }
    return false;
}

texsurf_status txs_check_boxes_apart(const txs_box *target, const txs_box *source,
                                     texsurf_error *err)
{
    if (!txs_box_is_empty(target) && boxes_meet(target, source))
        return txs_fail_rule(err, TEXSURF_RULE_COPY_OVERLAP,
                             "source_region and target_region share texels of level %u: copy "
                             "through another array",
                             source->level);
    return TEXSURF_OK;
}

texsurf_status txs_region_resolve_copy(const texsurf_array_desc *target,
                                       const texsurf_region *target_region,
                                       const texsurf_array_desc *source,
                                       const texsurf_region *source_region, bool same_storage,
                                       txs_box *target_box, txs_box *source_box, texsurf_error *err)
{
    const txs_format *to_format = txs_format_of(target->format);
    const txs_format *from_format = txs_format_of(source->format);
    if (to_format->block_bytes != from_format->block_bytes)
        return txs_fail_rule(err, TEXSURF_RULE_COPY_FORMAT,
                             "the source is %s, of %u bytes, and the target %s, of %u; a copy "
                             "moves bits: convert first",
                             from_format->name, from_format->block_bytes, to_format->name,
                             to_format->block_bytes);

    texsurf_region to;
    texsurf_region from;
    TXS_TRY(TXS_STRUCT_READ(&to, target_region, err));
    TXS_TRY(TXS_STRUCT_READ(&from, source_region, err));
    TXS_TRY(to_box(source, "source_region", from, source_box, err));
    if (!to.flags && txs_box_is_empty(source_box))
        to.flags = TEXSURF_REGION_EXACT;
    if (!to.flags)
        take_counts(&to, target, source_box);
    TXS_TRY(to_box(target, "target_region", to, target_box, err));

    const uint32_t *read = source_box->count;
    const uint32_t *written = target_box->count;
    if (read[0] != written[0] || read[1] != written[1] || read[2] != written[2])
        return txs_fail_rule(err, TEXSURF_RULE_COPY_EXTENT,
                             "source_region holds %ux%ux%u and target_region %ux%ux%u; a copy does "
                             "not scale: make them equal",
                             read[0], read[1], read[2], written[0], written[1], written[2]);
    return same_storage && target_box->level == source_box->level
               ? txs_check_boxes_apart(target_box, source_box, err)
               : TEXSURF_OK;
}

texsurf_status txs_mips_resolve(const texsurf_array_desc *desc, const texsurf_mips *mips,
                                texsurf_mips *out, texsurf_error *err)
{
    TXS_TRY(TXS_STRUCT_READ(out, mips, err));
    const txs_format *format = txs_format_of(desc->format);
    if (txs_format_is_block(format))
        return txs_fail_rule(err, TEXSURF_RULE_MIPS_FORMAT,
                             "format is %s; mips are built in plain formats only: build them "
                             "before compressing",
                             format->name);
    if (out->reduction > TEXSURF_REDUCTION_NORMAL)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "mips.reduction is %u; its values end at %d: use a TEXSURF_REDUCTION_ "
                             "constant",
                             out->reduction, TEXSURF_REDUCTION_NORMAL);
    TXS_TRY(txs_check_level(&(txs_checker){.err = err}, desc, "mips.from_level", out->from_level));

    uint32_t below = desc->levels - 1 - out->from_level;
    if (out->levels > below && out->levels != TEXSURF_LEVELS_ALL)
        return txs_fail_rule(err, TEXSURF_RULE_LEVEL_RANGE,
                             "mips.levels is %u; there are %u below level %u: use 0 for all",
                             out->levels, below, out->from_level);
    if (out->levels == 0 || out->levels > below)
        out->levels = below;
    return fit("mips", &layer_axis, out->layer, &out->layers, desc->layers, err);
}
