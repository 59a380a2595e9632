/* What resampling and the prefilter refuse. Arrays go through the same checks as these images. */
#include "reference.h"

#include <math.h>

static texsurf_image *images[4];
static size_t image_count;

/* 4x4, with 2 layers or a depth of 2 where the shape has them. */
static texsurf_image *image_of(texsurf_shape shape, texsurf_format format)
{
    texsurf_image **image = &images[image_count++ % COUNT_OF(images)];
    texsurf_image_release(*image);
    ASSERT_OK(
        texsurf_image_create(TEXSURF_ARRAY_DESC(.shape = shape, .format = format, .width = 4,
                                                .height = axis_count(shape) > 1 ? 4 : 1,
                                                .depth = shape == TEXSURF_SHAPE_3D ? 2 : 1,
                                                .layers = has_layers(shape) ? 2 : 1, .levels = 2),
                             image, &err));
    return *image;
}

static texsurf_image *plane(texsurf_format format)
{
    return image_of(TEXSURF_SHAPE_2D, format);
}

static texsurf_status between(texsurf_image *target, texsurf_image *source)
{
    return texsurf_image_resample(target, NULL, source, NULL, NULL, &err);
}

static texsurf_status with(const texsurf_sampler *sampler, const texsurf_resampling *resampling)
{
    return texsurf_image_resample(plane(TEXSURF_FORMAT_R32F), NULL, plane(TEXSURF_FORMAT_R32F),
                                  sampler, resampling, &err);
}

START_TEST(formats)
{
    ASSERT_OK(between(plane(TEXSURF_FORMAT_RGBA16F), plane(TEXSURF_FORMAT_BC6H)));
    ASSERT_RULE(between(plane(TEXSURF_FORMAT_R8), plane(TEXSURF_FORMAT_RG8)), RESAMPLE_FORMAT);
    ASSERT_SAYS("use rg32f");
    ASSERT_RULE(between(plane(TEXSURF_FORMAT_BC1), plane(TEXSURF_FORMAT_BC1)), RESAMPLE_FORMAT);
    ASSERT_RULE(between(plane(TEXSURF_FORMAT_R8_UINT), plane(TEXSURF_FORMAT_R8)), RESAMPLE_FORMAT);
    ASSERT_RULE(between(plane(TEXSURF_FORMAT_R8_UINT), plane(TEXSURF_FORMAT_R32F)),
                RESAMPLE_FORMAT);
    ASSERT_RULE(between(plane(TEXSURF_FORMAT_R8), plane(TEXSURF_FORMAT_R8_UINT)), RESAMPLE_FORMAT);
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.alpha = TEXSURF_ALPHA_WEIGHTED)), TEXEL_MEANING);
}
END_TEST

START_TEST(shapes_and_sizes)
{
    const texsurf_format r8 = TEXSURF_FORMAT_R8;
    ASSERT_OK(between(plane(r8), image_of(TEXSURF_SHAPE_3D, r8)));
    ASSERT_OK(between(image_of(TEXSURF_SHAPE_3D, r8), image_of(TEXSURF_SHAPE_2D_LAYERED, r8)));
    ASSERT_RULE(between(image_of(TEXSURF_SHAPE_3D, r8), plane(r8)), RESAMPLE_EXTENT);
    ASSERT_RULE(between(plane(r8), image_of(TEXSURF_SHAPE_1D, r8)), RESAMPLE_EXTENT);
    ASSERT_RULE(between(plane(r8), image_of(TEXSURF_SHAPE_CUBE, r8)), RESAMPLE_EXTENT);
    ASSERT_SAYS("panorama");
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.projection = TEXSURF_PROJECTION_TO_PANORAMA)),
                RESAMPLE_SOURCE);
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.projection = TEXSURF_PROJECTION_TO_CUBE)),
                RESAMPLE_EXTENT);
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.projection = 3)), UNKNOWN_VALUE);
    ASSERT_RULE(between(NULL, plane(r8)), NULL_ARG);

    texsurf_image *chain = plane(r8);
    ASSERT_RULE(between(chain, chain), COPY_OVERLAP);
    ASSERT_OK(texsurf_image_resample(chain, TEXSURF_REGION(.level = 1), chain, NULL, NULL, &err));

    unsigned char texels[4];
    const texsurf_target *target = TEXSURF_TARGET(.host = texels, .size = sizeof texels);
    ASSERT_RULE(texsurf_image_resample_to_memory(target, TEXSURF_EXTENT(.format = r8, .width = 5),
                                                 chain, NULL, NULL, &err),
                MEMORY_BOUNDS);
    ASSERT_RULE(texsurf_image_resample_to_memory(target,
                                                 TEXSURF_EXTENT(.format = r8, .width = UINT32_MAX),
                                                 chain, NULL, NULL, &err),
                RESAMPLE_EXTENT);
    ASSERT_RULE(texsurf_image_resample_to_memory(target, TEXSURF_EXTENT(.format = r8), chain, NULL,
                                                 NULL, &err),
                SIZE_ZERO);
}
END_TEST

START_TEST(samplers)
{
    ASSERT_RULE(with(TEXSURF_SAMPLER(.filter = 6), NULL), UNKNOWN_VALUE);
    ASSERT_RULE(with(TEXSURF_SAMPLER(.mip_filter = TEXSURF_MIP_FILTER_LINEAR), NULL),
                RESAMPLE_SOURCE);
    ASSERT_RULE(with(TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_CUBIC,
                                     .address = TEXSURF_ADDRESS_BORDER, .border = {NAN}),
                     NULL),
                BORDER_RANGE);

    float value = 0;
    ASSERT_RULE(texsurf_image_sample(image_of(TEXSURF_SHAPE_1D, TEXSURF_FORMAT_R8),
                                     TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_CUBIC), NULL,
                                     TEXSURF_BATCH(.count = 1),
                                     TEXSURF_SOURCE(.host = &value, .size = sizeof value),
                                     TEXSURF_TARGET(.host = &value, .size = sizeof value), &err),
                FILTER_TEXTURE);
    ASSERT_RULE(texsurf_check_texture(
                    NULL, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_1D, TEXSURF_FORMAT_R8, 4),
                    TEXSURF_SAMPLER(.address = TEXSURF_ADDRESS_MIRROR_CENTRES), NULL, NULL, &err),
                ADDRESS_TEXTURE);
}
END_TEST

START_TEST(maps)
{
    double matrix[12] = {0};
    const float coords[4 * 4 * 2] = {0};
    const texsurf_source *grid = TEXSURF_SOURCE(.host = coords, .size = sizeof coords);
    ASSERT_OK(with(NULL, TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = 6)));
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = 9)),
                RESAMPLE_MATRIX);
    ASSERT_SAYS("2x3");
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.matrix = matrix)), RESAMPLE_MATRIX);
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.matrix_count = 6)), NULL_ARG);
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = 6, .coords = grid)),
                CONFLICTING_FIELDS);
    matrix[5] = INFINITY;
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = 6)),
                RESAMPLE_MATRIX);

    ASSERT_OK(with(NULL, TEXSURF_RESAMPLING(.coords = grid)));
    grid = TEXSURF_SOURCE(.host = coords, .size = sizeof coords - 1);
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.coords = grid)), MEMORY_BOUNDS);
    grid = TEXSURF_SOURCE(.host = coords, .size = sizeof coords, .channels = 1);
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.coords = grid)), MEMORY_CHANNELS);
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.level = 2)), LEVEL_RANGE);
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.layer = 1)), LAYER_RANGE);
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.reserved = 1)), STRUCT_TAIL);
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.convention = 2)), UNKNOWN_VALUE);
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.source_origin = {0, 1})), CONFLICTING_FIELDS);
    ASSERT_RULE(with(TEXSURF_SAMPLER(.normalized = 1),
                     TEXSURF_RESAMPLING(.coords = grid, .convention = TEXSURF_CONVENTION_SCIPY)),
                CONFLICTING_FIELDS);
}
END_TEST

START_TEST(flags)
{
    const texsurf_resampling *cast = TEXSURF_RESAMPLING(.flags = TEXSURF_RESAMPLE_CAST);
    const texsurf_format sources[] = {TEXSURF_FORMAT_R16F, TEXSURF_FORMAT_R32_SINT,
                                      TEXSURF_FORMAT_R8};
    for (int i = 0; i < 3; i++) {
        texsurf_image *target = plane(TEXSURF_FORMAT_R8_UINT), *source = plane(sources[i]);
        ASSERT_RULE(between(target, source), RESAMPLE_FORMAT);
        ck_assert_int_eq(texsurf_image_resample(target, NULL, source, NULL, cast, &err),
                         i < 2 ? TEXSURF_OK : TEXSURF_E_INVALID);
    }
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.flags = 32)), UNKNOWN_VALUE);
    ASSERT_RULE(with(TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_AREA),
                     TEXSURF_RESAMPLING(.flags = TEXSURF_RESAMPLE_FLAT_EDGES)),
                CONFLICTING_FIELDS);
    ASSERT_RULE(with(NULL, TEXSURF_RESAMPLING(.flags = TEXSURF_RESAMPLE_WIDE_TARGET)),
                RESAMPLE_FORMAT);
    ASSERT_SAYS("texsurf_memory_resample");

    const double coords[4 * 4 * 2] = {0};
    texsurf_source grid = *TEXSURF_SOURCE(.host = coords, .size = sizeof coords);
    texsurf_resampling wide =
        *TEXSURF_RESAMPLING(.coords = &grid, .flags = TEXSURF_RESAMPLE_WIDE_COORDS);
    ASSERT_RULE(with(NULL, &wide), CONFLICTING_FIELDS);
    wide.convention = TEXSURF_CONVENTION_SCIPY;
    ASSERT_OK(with(NULL, &wide));
    grid.size--;
    ASSERT_RULE(with(NULL, &wide), MEMORY_BOUNDS);
}
END_TEST

START_TEST(layers)
{
    texsurf_sampler sampler = *TEXSURF_SAMPLER(.address_x = TEXSURF_ADDRESS_LAYERS);
    double matrix[] = {-1, 0, 4, 0.3, 0.7, 0.1};
    const texsurf_resampling *map = TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = 6);
    ASSERT_OK(with(&sampler, NULL));
    ASSERT_OK(with(&sampler, map));
    matrix[2] = 3.5;
    ASSERT_RULE(with(&sampler, map), RESAMPLE_MATRIX);
    ASSERT_SAYS("whole layers");
    const float coords[32] = {0};
    const texsurf_source *grid = TEXSURF_SOURCE(.host = coords, .size = sizeof coords);
    ASSERT_RULE(with(&sampler, TEXSURF_RESAMPLING(.coords = grid)), CONFLICTING_FIELDS);
    ASSERT_RULE(with(TEXSURF_SAMPLER(.address = TEXSURF_ADDRESS_LAYERS), NULL), CONFLICTING_FIELDS);
    sampler.filter = TEXSURF_FILTER_AREA;
    ASSERT_RULE(with(&sampler, NULL), CONFLICTING_FIELDS);
}
END_TEST

START_TEST(windows)
{
    const texsurf_sampler *area = TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_AREA);
    const float coords[32] = {0};
    ASSERT_RULE(with(TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_AREA,
                                     .address_y = TEXSURF_ADDRESS_MIRROR_CENTRES),
                     NULL),
                CONFLICTING_FIELDS);
    ASSERT_RULE(with(area, TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.host = coords,
                                                                       .size = sizeof coords),
                                              .convention = TEXSURF_CONVENTION_SCIPY)),
                CONFLICTING_FIELDS);
    ASSERT_OK(
        with(area, TEXSURF_RESAMPLING(.matrix = (double[]){1, 0, 0, 0, 1, 0}, .matrix_count = 6,
                                      .convention = TEXSURF_CONVENTION_SCIPY)));

    double matrix[6] = {0};
    const texsurf_resampling *map = TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = 6);
    ASSERT_OK(with(area, map));
    matrix[0] = matrix[4] = 1e5;
    ASSERT_RULE(with(area, map), RESAMPLE_WINDOW);
    ASSERT_SAYS("two steps");
    matrix[0] = 1e30;
    ASSERT_RULE(with(area, map), RESAMPLE_WINDOW);
}
END_TEST

START_TEST(prefilters)
{
    texsurf_image *bytes = plane(TEXSURF_FORMAT_R8);
    texsurf_image *floats = plane(TEXSURF_FORMAT_R32F);
    ASSERT_OK(texsurf_image_prefilter(
        floats, bytes, NULL, TEXSURF_PREFILTERING(.source_level = 1, .target_level = 1), &err));
    ASSERT_RULE(texsurf_image_prefilter(bytes, bytes, NULL, NULL, &err), PREFILTER_TARGET);
    ASSERT_SAYS("r32f");
    ASSERT_RULE(
        texsurf_image_prefilter(floats, bytes, NULL, TEXSURF_PREFILTERING(.target_level = 1), &err),
        PREFILTER_TARGET);
    ASSERT_RULE(
        texsurf_image_prefilter(floats, bytes, NULL, TEXSURF_PREFILTERING(.source_level = 2), &err),
        LEVEL_RANGE);
}
END_TEST

SUITE("resampling refusals")
{
    tcase_add_test(tests, formats);
    tcase_add_test(tests, shapes_and_sizes);
    tcase_add_test(tests, samplers);
    tcase_add_test(tests, maps);
    tcase_add_test(tests, flags);
    tcase_add_test(tests, layers);
    tcase_add_test(tests, windows);
    tcase_add_test(tests, prefilters);
}
