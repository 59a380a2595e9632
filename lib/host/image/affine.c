/* Where an image's texels lie in the world, which its metadata says. */
#include "core/model/affine.h"
#include "core/base/abi.h"
#include "core/base/decimal.h"
#include "host/image/image.h"

#include <texsurf/resample.h>

int texsurf_image_get_affine(const texsurf_image *image, double affine[12])
{
    double found[TXS_AFFINE_COUNT];
    if (!txs_read_decimals(texsurf_image_get_metadata(image, TXS_KEY_AFFINE, NULL),
                           TXS_AFFINE_COUNT, found))
        return 0;
    memcpy(affine, found, sizeof found);
    return 1;
}

texsurf_status texsurf_image_set_affine(texsurf_image *image, const double affine[12],
                                        texsurf_error *err)
{
    if (!affine)
        return texsurf_image_set_metadata(image, TXS_KEY_AFFINE, NULL, 0, err);
    char text[TXS_AFFINE_COUNT * TXS_DECIMAL_BYTES];
    txs_write_decimals(affine, TXS_AFFINE_COUNT, text);
    return texsurf_image_set_metadata(image, TXS_KEY_AFFINE, text, strlen(text) + 1, err);
}

texsurf_status texsurf_image_update_affine(texsurf_image *target, const texsurf_image *source,
                                           const texsurf_resampling *resampling, texsurf_error *err)
{
    TXS_REQUIRE(target, err);
    TXS_REQUIRE(source, err);
    texsurf_resampling request;
    TXS_TRY(TXS_STRUCT_READ(&request, resampling, err));
    uint32_t axes = txs_shape_of(source->desc.shape)->axes;
    if (request.level >= source->desc.levels)
        return txs_fail_rule(err, TEXSURF_RULE_LEVEL_RANGE,
                             "resampling.level is %u; the last is %u: name a level that exists",
                             request.level, source->desc.levels - 1);
    /* Directions have no place in the world. */
    if (request.projection || txs_is_cube(source->desc.shape))
        return texsurf_image_set_affine(target, NULL, err);
    if (request.matrix && request.matrix_count != axes * (axes + 1))
        return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_MATRIX,
                             "resampling.matrix_count is %u; the source is %uD: give %u numbers",
                             request.matrix_count, axes, axes * (axes + 1));
    double affine[TXS_AFFINE_COUNT];
    if (!texsurf_image_get_affine(source, affine))
        return TEXSURF_OK;

    texsurf_level_info level = txs_desc_level(&source->desc, request.level);
    const uint32_t from[] = {level.width, level.height, level.depth};
    const uint32_t to[] = {target->desc.width, target->desc.height, target->desc.depth};
    if (request.coords && memcmp(from, to, sizeof from) != 0)
        return texsurf_image_set_affine(target, NULL, err);

    texsurf_mapping ours;
    if (request.matrix && request.convention) {
        TXS_TRY(texsurf_transform_resolve(
            TEXSURF_TRANSFORM(request.convention, request.matrix, request.matrix_count),
            &source->desc, &ours, sizeof ours, err));
        request.matrix = ours.matrix;
    }
    double map[TXS_AFFINE_COUNT] = {[0] = 1, [5] = 1, [10] = 1};
    for (size_t axis = 0; axis < axes; axis++) {
        double *row = &map[4 * axis];
        /* NOLINTNEXTLINE(clang-analyzer-core.*): a shape has one to three axes. */
        row[axis] = (double)from[axis] / to[axis];
        if (request.matrix) {
            const double *given = &request.matrix[axis * (axes + 1)];
            memcpy(row, given, axes * sizeof *row);
            row[3] = given[axes] - request.source_origin[axis];
            for (size_t column = 0; column < axes; column++)
                row[3] += row[column] * request.target_origin[column];
        }
    }
    txs_affine_narrow(affine, &source->desc, request.level, 0);
    txs_affine_follow(affine, map);
    return texsurf_image_set_affine(target, affine, err);
}
