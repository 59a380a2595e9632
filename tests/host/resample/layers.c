/* An axis whose address mode is layers takes no part in a resampling or its prefilter. */
#include "reference.h"

#include <math.h>

static texsurf_image *resampled(const texsurf_image *source, const texsurf_sampler *sampler,
                                const double matrix[12])
{
    const texsurf_array_desc desc = desc_of(source);
    const uint32_t axes = axis_count(desc.shape);
    texsurf_image *coefficients = NULL, *target;
    if (sampler->filter == TEXSURF_FILTER_CUBIC)
        ASSERT_OK(texsurf_image_create_coefficients(source, sampler, NULL, &coefficients, &err));
    ASSERT_OK(texsurf_image_create(&desc, &target, &err));
    ASSERT_OK(texsurf_image_resample(
        target, NULL, coefficients ? coefficients : source, sampler,
        TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = axes * (axes + 1)), &err));
    texsurf_image_release(coefficients);
    return target;
}

/* The reference clamps, which at the centres of layers comes to the same if all are finite. */
START_TEST(each_layer_is_resampled_by_itself)
{
    static const texsurf_filter filters[] = {TEXSURF_FILTER_NEAREST, TEXSURF_FILTER_EXACT,
                                             TEXSURF_FILTER_CUBIC};
    rng rng = {(uint64_t)_i};
    const uint32_t axes = _i % 5 < 2 ? 2 : 3, axis = (uint32_t)_i % 5 % axes, spoilt = 2;
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(axes == 2 ? TEXSURF_SHAPE_2D : TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R32F, 6,
                           7, axes == 2 ? 1 : 5);
    texsurf_image *source = random_image(&rng, desc);
    texsurf_sampler sampler = random_sampler(&rng, filters[_i % 3], desc->format);
    double matrix[12];
    random_matrix(&rng, desc, desc, 0.6, matrix);
    keep_layers(&rng, axes, axis, &sampler, matrix);
    reference expected = make_reference(source, &sampler, 0, 0);

    uint32_t at[3] = {1, 1, axes - 2};
    at[axis] = spoilt;
    memcpy(texel_at(source, 0, at[0], at[1], at[2]), &(float){NAN}, sizeof(float));
    texsurf_image *target = resampled(source, &sampler, matrix);
    const float *got = texsurf_image_get_data(target, 0);
    for (uint32_t i = 0; i < desc->width * desc->height * desc->depth; i++) {
        const uint32_t row = i / desc->width;
        const uint32_t texel[] = {i % desc->width, row % desc->height, row / desc->height};
        double position[3] = {0};
        for (uint32_t a = 0; a < axes; a++) {
            position[a] = matrix[a * (axes + 1) + axes];
            for (uint32_t column = 0; column < axes; column++)
                position[a] += matrix[a * (axes + 1) + column] * (texel[column] + 0.5);
        }
        if (position[axis] != spoilt + 0.5)
            ck_assert_double_eq_tol(got[i], reference_at(&expected, position), 2e-5);
    }
    free(expected.values);
    texsurf_image_release(source);
    texsurf_image_release(target);
}
END_TEST

SUITE("resampling layers")
{
    tcase_add_loop_test(tests, each_layer_is_resampled_by_itself, 0, 30);
}
