/* Cubes and panoramas whose texels hold their own directions must still do so when resampled. */
#include "reference.h"

#include <math.h>

static void direction_of(const texsurf_array_desc *desc, size_t texel, double direction[3])
{
    size_t row = texel / desc->width, face = row / desc->height % 6;
    double s = 2 * ((double)(texel % desc->width) + 0.5) / desc->width - 1;
    double t = 2 * ((double)(row % desc->height) + 0.5) / desc->height - 1;
    const double faces[6][3] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                                {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
    const double panorama[] = {cos(t * M_PI / 2) * sin(s * M_PI), -sin(t * M_PI / 2),
                               cos(t * M_PI / 2) * cos(s * M_PI)};
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = desc->shape >= TEXSURF_SHAPE_CUBE
                              ? faces[face][axis] / sqrt(1 + s * s + t * t)
                              : panorama[axis];
}

/* The fourth channel is the layer, plus stripes that a shrinking filter must remove. */
static texsurf_image *sphere(bool cube, uint32_t face, double stripes)
{
    texsurf_image *image;
    ASSERT_OK(texsurf_image_create(
        TEXSURF_ARRAY_DESC(cube ? TEXSURF_SHAPE_CUBE_LAYERED : TEXSURF_SHAPE_2D_LAYERED,
                           TEXSURF_FORMAT_RGBA32F, cube ? face : 4 * face, cube ? face : 2 * face,
                           .layers = 2),
        &image, &err));
    texsurf_array_desc desc = desc_of(image);
    float *values = texsurf_image_get_data(image, 0);
    size_t count = texsurf_image_get_size(image) / 16;
    for (size_t i = 0; i < count; i++) {
        double direction[3];
        direction_of(&desc, i, direction);
        for (size_t axis = 0; axis < 3; axis++)
            values[4 * i + axis] = (float)direction[axis];
        values[4 * i + 3] = (float)((2 * i >= count) + (i % 2 ? stripes : -stripes));
    }
    return image;
}

START_TEST(directions_survive_every_projection_and_filter)
{
    /* By the filter. A texel spans about 0.06 of a radian, and four times that after shrinking. */
    static const double tolerances[] = {0.06, 0.012, 0.012, 0.012, 0.025, 0.035};
    static const double turn[] = {0.36, 0.48, -0.8, -0.8, 0.6, 0, 0.48, 0.64, 0.6};
    texsurf_filter filter = (uint32_t)_i % 6;
    texsurf_projection projection = (uint32_t)_i / 6;
    bool shrinks = filter >= TEXSURF_FILTER_AREA;
    texsurf_image *source = sphere(projection != TEXSURF_PROJECTION_TO_CUBE, 30, shrinks);
    texsurf_image *target =
        sphere(projection != TEXSURF_PROJECTION_TO_PANORAMA, shrinks ? 7 : 21, 9);
    const texsurf_sampler *sampler =
        TEXSURF_SAMPLER(.filter = filter, .address_x = TEXSURF_ADDRESS_WRAP,
                        .address_y = TEXSURF_ADDRESS_MIRROR);
    if (filter == TEXSURF_FILTER_CUBIC)
        ASSERT_OK(texsurf_image_prefilter(source, source, sampler, NULL, &err));
    ASSERT_OK(texsurf_image_resample(
        target, NULL, source, sampler,
        TEXSURF_RESAMPLING(.projection = projection, .matrix = turn, .matrix_count = 9), &err));

    texsurf_array_desc desc = desc_of(target);
    const float *values = texsurf_image_get_data(target, 0);
    size_t count = texsurf_image_get_size(target) / 16;
    double worst = 0, stripes = 0;
    for (size_t i = 0; i < count; i++) {
        double d[3];
        direction_of(&desc, i, d);
        for (size_t axis = 0; axis < 3; axis++) {
            const double *row = &turn[3 * axis];
            double want = row[0] * d[0] + row[1] * d[1] + row[2] * d[2];
            worst = fmax(worst, fabs(values[4 * i + axis] - want));
        }
        stripes += fabs((double)values[4 * i + 3] - (2 * i >= count)) / (double)count;
    }
    ck_assert_double_lt(worst, tolerances[filter]);
    ck_assert_double_lt(stripes, !shrinks ? 1e-5 : filter == TEXSURF_FILTER_AREA ? 0.1 : 0.04);
    texsurf_image_release(source);
    texsurf_image_release(target);
}
END_TEST

/* The twin of the texture unit is another model of the faces, and of their seams. */
START_TEST(given_directions_agree_with_the_texture_unit)
{
    enum {
        ROWS = 500
    };
    rng rng = {(uint64_t)_i};
    texsurf_format format = _i % 2 ? TEXSURF_FORMAT_BC4 : TEXSURF_FORMAT_R16;
    texsurf_image *cube = random_image(
        &rng, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_CUBE_LAYERED, format, 8, 8, .layers = 3));
    const texsurf_sampler *sampler = TEXSURF_SAMPLER(.filter = (uint32_t)_i / 2, .seamless = 1);
    float rows[ROWS][4], got[ROWS], want[ROWS];
    for (int i = 0; i < ROWS; i++) {
        /* Corners are left out, where the two share a missing texel's weight in different ways. */
        for (int column = 0; column < 3; column++)
            rows[i][column] = (float)(random_real(&rng, -1, 1) * (column == i % 3 ? 0.1 : 1));
        rows[i][(i + 1) % 3] = i % 2 ? 0.5F : -0.5F;
        rows[i][3] = (float)random_real(&rng, -1, 4);
    }
    const texsurf_source *coords = TEXSURF_SOURCE(.host = rows, .size = sizeof rows);
    ASSERT_OK(texsurf_image_resample_to_memory(
        TEXSURF_TARGET(.host = got, .size = sizeof got),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = ROWS), cube, sampler,
        TEXSURF_RESAMPLING(.coords = coords), &err));
    ASSERT_OK(texsurf_image_sample(cube, sampler, NULL, TEXSURF_BATCH(.count = ROWS), coords,
                                   TEXSURF_TARGET(.host = want, .size = sizeof want), &err));
    for (int i = 0; i < ROWS; i++)
        ck_assert_double_eq_tol(got[i], want[i], 0.01);
    texsurf_image_release(cube);
}
END_TEST

START_TEST(the_nearest_texel_of_a_cube_keeps_its_bits)
{
    rng rng = {1};
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_CUBE, TEXSURF_FORMAT_RG32_UINT, 7, 7);
    texsurf_image *source = random_image(&rng, desc), *target = random_image(&rng, desc);
    ASSERT_OK(texsurf_image_resample(target, NULL, source, NULL, NULL, &err));
    ck_assert(same_texels(target, source));
    texsurf_image_release(source);
    texsurf_image_release(target);
}
END_TEST

SUITE("spheres")
{
    tcase_add_loop_test(tests, directions_survive_every_projection_and_filter, 0, 18);
    tcase_add_loop_test(tests, given_directions_agree_with_the_texture_unit, 0, 4);
    tcase_add_test(tests, the_nearest_texel_of_a_cube_keeps_its_bits);
}
