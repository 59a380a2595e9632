#include "core/model/layout.h"

#include "core/base/abi.h"

#include <stdio.h>
#include <string.h>

enum {
    KNOWN_FLAGS = TEXSURF_ARRAY_SURFACE | TEXSURF_ARRAY_GATHER | TEXSURF_ARRAY_MIPMAPPED
};

const char *texsurf_shape_get_name(texsurf_shape shape)
{
    return txs_shape_of(shape)->name;
}

texsurf_status texsurf_shape_from_name(const char *name, texsurf_shape *out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = TEXSURF_SHAPE_NONE;
    TXS_REQUIRE(name, err);
    for (texsurf_shape shape = 1; txs_shape_of(shape)->name; shape++) {
        if (strcmp(txs_shape_of(shape)->name, name) == 0) {
            *out = shape;
            return TEXSURF_OK;
        }
    }
    return txs_fail_rule(err, TEXSURF_RULE_SHAPE,
                         "shape is \"%s\", which is unknown: use 1d, 2d, 3d, 1d-layered, "
                         "2d-layered, cube or cube-layered",
                         name);
}

uint32_t txs_desc_max_levels(const texsurf_array_desc *desc)
{
    uint32_t levels = 1;
    for (uint32_t sizes = desc->width | desc->height | desc->depth; sizes > 1; sizes >>= 1)
        levels++;
    return levels;
}

static void resolve_axes(txs_checker *checker, texsurf_array_desc *desc, const txs_shape *shape)
{
    static const char *const names[] = {"width", "height", "depth"};
    uint32_t *const sizes[] = {&desc->width, &desc->height, &desc->depth};

    if (shape->faces > 1 && desc->height == 0)
        desc->height = desc->width ? desc->width : 1;
    else if (shape->faces > 1 && desc->height != desc->width)
        txs_refuse(checker, TEXSURF_RULE_CUBE_SQUARE,
                   "height is %u and width is %u; a cube's faces are square: make them equal",
                   desc->height, desc->width);

    for (uint32_t axis = 0; axis < 3; axis++) {
        if (axis < shape->axes && *sizes[axis] == 0)
            txs_refuse(checker, TEXSURF_RULE_SIZE_ZERO,
                       "%s is 0; a %s array needs at least 1 texel there: give its %s", names[axis],
                       shape->name, names[axis]);
        if (axis >= shape->axes && *sizes[axis] > 1)
            txs_refuse(checker, TEXSURF_RULE_UNUSED_AXIS,
                       "%s is %u; a %s array has no %s: leave it at 0, and %s", names[axis],
                       *sizes[axis], shape->name, names[axis],
                       shape->layered ? "count layers in layers" : "name another shape for more");
        if (axis >= shape->axes || *sizes[axis] == 0)
            *sizes[axis] = 1;
    }

    if (!shape->layered && desc->layers > 1)
        txs_refuse(checker, TEXSURF_RULE_UNUSED_AXIS,
                   "layers is %u; a %s array has no layers: leave it at 0, or name a layered shape",
                   desc->layers, shape->name);
    if (!shape->layered || desc->layers == 0)
        desc->layers = 1;
}

static void resolve_levels(txs_checker *checker, texsurf_array_desc *desc)
{
    uint32_t most = txs_desc_max_levels(desc);
    if (desc->levels > most && desc->levels != TEXSURF_LEVELS_ALL)
        txs_refuse(checker, TEXSURF_RULE_LEVEL_COUNT,
                   "levels is %u; the chain of %ux%ux%u has %u: use that many or fewer",
                   desc->levels, desc->width, desc->height, desc->depth, most);
    if (desc->levels > most)
        desc->levels = most;
    if (desc->levels == 0)
        desc->levels = 1;
    if (desc->levels > 1)
        desc->flags |= TEXSURF_ARRAY_MIPMAPPED;
}

/* Bounds level 0 so far that no sum over levels, layers or bytes can overflow anywhere else. */
static void check_countable(txs_checker *checker, const texsurf_array_desc *desc)
{
    uint64_t faces = (uint64_t)desc->layers * txs_shape_of(desc->shape)->faces;
    const uint64_t factors[] = {desc->width, desc->height, desc->depth, faces};
    uint64_t bytes = 4 * txs_format_of(desc->format)->block_bytes;
    bool overflow = faces > UINT32_MAX;
    for (size_t i = 0; i < TXS_COUNT(factors); i++)
        overflow |= __builtin_mul_overflow(bytes, factors[i], &bytes);
    if (overflow)
        txs_refuse(checker, TEXSURF_RULE_SIZE_OVERFLOW,
                   "size is %ux%ux%u with %u layers; no memory is that large: check each size",
                   desc->width, desc->height, desc->depth, desc->layers);
}

texsurf_status txs_desc_resolve(txs_checker *checker, const texsurf_array_desc *desc,
                                texsurf_array_desc *out)
{
    texsurf_error failure;
    if (TXS_STRUCT_READ(out, desc, &failure) != TEXSURF_OK)
        return txs_failed(txs_checker_add(checker, &failure));
    if (!desc)
        return txs_refuse(checker, TEXSURF_RULE_NULL_ARG, "desc is NULL");

    const txs_shape *shape = txs_shape_of(out->shape);
    if (!shape->name)
        txs_refuse(checker, TEXSURF_RULE_SHAPE,
                   "shape is %u, which names no shape: use a TEXSURF_SHAPE_ constant", out->shape);
    txs_check_format(checker, "format", out->format);
    if (out->flags & ~(uint32_t)KNOWN_FLAGS)
        txs_refuse(checker, TEXSURF_RULE_UNKNOWN_VALUE,
                   "flags is 0x%x; the known bits are 0x%x: use TEXSURF_ARRAY_ constants",
                   out->flags, KNOWN_FLAGS);
    if (shape->name) {
        resolve_axes(checker, out, shape);
        resolve_levels(checker, out);
        check_countable(checker, out);
    }
    return checker->status;
}

texsurf_status texsurf_array_desc_resolve(const texsurf_array_desc *desc, texsurf_array_desc *out,
                                          size_t size, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    texsurf_array_desc resolved;
    TXS_TRY(txs_desc_resolve(&(txs_checker){.err = err}, desc, &resolved));
    txs_struct_write(out, size, &resolved, sizeof resolved);
    return TEXSURF_OK;
}

texsurf_level_info txs_desc_level(const texsurf_array_desc *desc, uint32_t level)
{
    const txs_format *format = txs_format_of(desc->format);
    texsurf_level_info info = {
        .struct_size = sizeof info,
        .layers = desc->layers,
        .faces = txs_shape_of(desc->shape)->faces,
    };
    for (uint32_t i = 0; i <= level; i++) {
        info.offset += info.bytes;
        info.width = txs_level_size(desc->width, i);
        info.height = txs_level_size(desc->height, i);
        info.depth = txs_level_size(desc->depth, i);
        info.row_bytes = (uint64_t)txs_format_blocks(format, info.width) * format->block_bytes;
        info.slice_bytes = info.row_bytes * txs_format_blocks(format, info.height);
        info.bytes = info.slice_bytes * info.depth * info.layers * info.faces;
    }
    return info;
}

uint64_t txs_desc_bytes(const texsurf_array_desc *desc)
{
    return txs_desc_level(desc, desc->levels).offset;
}

texsurf_array_desc txs_desc_of_level(const texsurf_array_desc *desc, uint32_t level)
{
    texsurf_array_desc one = *desc;
    one.width = txs_level_size(desc->width, level);
    one.height = txs_level_size(desc->height, level);
    one.depth = txs_level_size(desc->depth, level);
    one.levels = 1;
    one.flags &= ~(uint32_t)TEXSURF_ARRAY_MIPMAPPED;
    return one;
}

texsurf_status txs_check_level(txs_checker *checker, const texsurf_array_desc *desc,
                               const char *field, uint32_t level)
{
    if (level < desc->levels)
        return TEXSURF_OK;
    return txs_refuse(checker, TEXSURF_RULE_LEVEL_RANGE,
                      "%s is %u; there are levels 0 to %u: name one of those, or create more",
                      field, level, desc->levels - 1);
}

texsurf_status texsurf_array_desc_get_level(const texsurf_array_desc *desc, uint32_t level,
                                            texsurf_level_info *info, size_t size,
                                            texsurf_error *err)
{
    TXS_REQUIRE(info, err);
    txs_checker checker = {.err = err};
    texsurf_array_desc resolved;
    TXS_TRY(txs_desc_resolve(&checker, desc, &resolved));
    TXS_TRY(txs_check_level(&checker, &resolved, "level", level));
    texsurf_level_info ours = txs_desc_level(&resolved, level);
    txs_struct_write(info, size, &ours, sizeof ours);
    return TEXSURF_OK;
}

char *texsurf_array_desc_to_text(const texsurf_array_desc *desc, char *text, size_t size)
{
    texsurf_array_desc ours;
    if (!text || size == 0)
        return text;
    text[0] = '\0';
    if (txs_desc_resolve(&(txs_checker){0}, desc, &ours) != TEXSURF_OK)
        return text;

    const txs_shape *shape = txs_shape_of(ours.shape);
    char height[16] = "", depth[16] = "", layers[24] = "", levels[24] = "";
    if (shape->axes > 1)
        snprintf(height, sizeof height, "x%u", ours.height);
    if (shape->axes > 2)
        snprintf(depth, sizeof depth, "x%u", ours.depth);
    if (shape->layered)
        snprintf(layers, sizeof layers, ", %u layer%s", ours.layers, ours.layers > 1 ? "s" : "");
    if (ours.levels > 1)
        snprintf(levels, sizeof levels, ", %u levels", ours.levels);
    snprintf(text, size, "%s %u%s%s %s%s%s", shape->name, ours.width, height, depth,
             txs_format_of(ours.format)->name, layers, levels);
    return text;
}
