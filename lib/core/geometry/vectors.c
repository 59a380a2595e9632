/* Points and displacements as coordinates. */
#include "core/geometry/geometry.h"

#include <string.h>

/* Read vector `index`, of `length` numbers, in our order. */
static void read_vector(const texsurf_vectors *vectors, uint64_t index, uint32_t length, float *out)
{
    for (uint32_t i = 0; i < length; i++) {
        uint32_t place = txs_place_in(vectors->convention, i, length);
        out[i] =
            vectors
                ->data[vectors->planar ? place * vectors->count + index : index * length + place];
    }
}

static texsurf_status take_vectors(texsurf_vectors *ours, const texsurf_vectors *vectors,
                                   texsurf_shape shape, const float *coords, texsurf_error *err)
{
    TXS_REQUIRE(vectors, err);
    TXS_TRY(TXS_STRUCT_READ(ours, vectors, err));
    if (ours->count > 0 && (!ours->data || !coords))
        return txs_fail_null(err, coords ? "vectors.data" : "coords");
    return txs_check_geometry(ours->convention, ours->reserved, shape, err);
}

texsurf_status texsurf_coords_from_points(const texsurf_vectors *points, texsurf_shape shape,
                                          float *coords, texsurf_error *err)
{
    texsurf_vectors given;
    TXS_TRY(take_vectors(&given, points, shape, coords, err));
    uint32_t axes = txs_shape_of(shape)->axes;
    uint32_t columns = axes + txs_is_layered(shape);
    for (uint64_t i = 0; i < given.count; i++) {
        float row[4] = {0};
        read_vector(&given, i, columns, row);
        for (uint32_t axis = 0; axis < axes; axis++)
            row[axis] += (float)txs_shift_from(given.convention);
        memcpy(coords + i * columns, row, columns * sizeof *row);
    }
    return TEXSURF_OK;
}

static void displace(const texsurf_vectors *field, const texsurf_mapping *mapping, uint32_t axes,
                     const uint32_t *texel, uint64_t index, float *position)
{
    read_vector(field, index, axes, position);
    const double *row = mapping->matrix;
    for (uint32_t axis = 0; axis < axes; axis++, row += axes + 1) {
        double sum = row[axes] + position[axis];
        for (uint32_t column = 0; column < axes; column++)
            sum += row[column] * (texel[column] + 0.5);
        position[axis] = (float)sum;
    }
}

texsurf_status texsurf_coords_from_displacements(const texsurf_vectors *field,
                                                 const texsurf_array_desc *source,
                                                 const texsurf_mapping *mapping, float *coords,
                                                 texsurf_error *err)
{
    texsurf_array_desc desc;
    texsurf_vectors given;
    texsurf_mapping map;
    TXS_TRY(texsurf_array_desc_resolve(source, &desc, sizeof desc, err));
    TXS_TRY(take_vectors(&given, field, desc.shape, coords, err));
    TXS_REQUIRE(mapping, err);
    TXS_TRY(TXS_STRUCT_READ(&map, mapping, err));

    uint32_t axes = txs_shape_of(desc.shape)->axes;
    bool layered = txs_is_layered(desc.shape);
    uint64_t texels = 1, all;
    bool overflows = false;
    for (uint32_t axis = 0; axis < axes; axis++)
        overflows |= __builtin_mul_overflow(texels, map.size[axis], &texels);
    overflows |= __builtin_mul_overflow(texels, desc.layers, &all);
    if (map.matrix_count != axes * (axes + 1) || texels == 0 || overflows)
        return txs_fail_rule(err, TEXSURF_RULE_TRANSFORM,
                             "mapping is not one for a %s source: take it from "
                             "texsurf_transform_resolve()",
                             txs_shape_of(desc.shape)->name);
    if (given.count != texels && given.count != all)
        return txs_fail_rule(err, TEXSURF_RULE_TRANSFORM,
                             "field.count is %" PRIu64 "; the target has %" PRIu64
                             " texels%s: give a displacement for each",
                             given.count, texels, layered ? " in a layer" : "");

    uint32_t texel[4] = {0}; /* The axes, and then the layer. */
    for (uint64_t index = 0; texel[axes] < desc.layers; coords += axes + layered) {
        displace(&given, &map, axes, texel, index, coords);
        if (layered)
            coords[axes] = (float)texel[axes];
        index = index + 1 < given.count ? index + 1 : 0;
        uint32_t axis = 0;
        for (; axis < axes && texel[axis] + 1 == map.size[axis]; axis++)
            texel[axis] = 0;
        texel[axis]++;
    }
    return TEXSURF_OK;
}
