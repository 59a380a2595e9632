/* The CPU's resampling against the definition. */
#include "reference.h"

#include <texsurf/texel.h>

#include <math.h>

enum {
    POINTS = 200
};

static texsurf_image *create(texsurf_array_desc desc, texsurf_format format)
{
    texsurf_image *image;
    desc.format = format;
    ASSERT_OK(texsurf_image_create(&desc, &image, &err));
    return image;
}

/* What the sampler's filter is to be run on. */
static texsurf_image *prepared(texsurf_image *image, const texsurf_sampler *sampler)
{
    if (sampler->filter != TEXSURF_FILTER_CUBIC)
        return texsurf_image_retain(image);
    texsurf_image *coefficients;
    ASSERT_OK(texsurf_image_create_coefficients(image, sampler, NULL, &coefficients, &err));
    return coefficients;
}

static void check_points(rng *rng, texsurf_image *image, const texsurf_sampler *sampler)
{
    texsurf_array_desc desc = desc_of(image);
    const double size[] = {desc.width, desc.height, desc.depth};
    uint32_t axes = axis_count(desc.shape);
    ck_assert(axes >= 1 && axes <= 3);
    uint32_t layer = random_between(rng, 0, desc.layers - 1);
    float coords[POINTS][4];
    float samples[POINTS][4];
    for (int i = 0; i < POINTS; i++) {
        for (uint32_t axis = 0; axis < axes; axis++) {
            double position = random_real(rng, -REFERENCE_REACH, size[axis] + REFERENCE_REACH);
            position = i % 4 ? position : round(2 * position) / 2;
            coords[i][axis] = (float)position;
        }
        coords[i][axes] = (float)layer;
    }

    texsurf_image *source = prepared(image, sampler);
    ASSERT_OK(texsurf_image_resample_to_memory(
        TEXSURF_TARGET(.host = samples, .size = sizeof samples, .stride_x = sizeof samples[0]),
        TEXSURF_EXTENT(.format = floats_for(desc.format), .width = POINTS), source, sampler,
        TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.host = coords, .size = sizeof coords,
                                                    .stride_x = sizeof coords[0])),
        &err));
    texsurf_image_release(source);

    uint32_t channel = random_between(rng, 0, info_of(desc.format).channels - 1);
    reference expected = make_reference(image, sampler, layer, channel);
    for (int i = 0; i < POINTS; i++) {
        double position[3] = {0};
        for (uint32_t axis = 0; axis < axes; axis++)
            position[axis] = coords[i][axis];
        ck_assert_double_eq_tol(samples[i][channel], reference_at(&expected, position),
                                sampler->filter == TEXSURF_FILTER_CUBIC ? 2e-5 : 1e-6);
    }
    free(expected.values);
}

START_TEST(points_in_every_shape_and_format)
{
    rng rng = {(uint64_t)_i};
    const texsurf_filter filters[] = {TEXSURF_FILTER_NEAREST, TEXSURF_FILTER_EXACT,
                                      TEXSURF_FILTER_CUBIC};
    for (texsurf_format format = 1; format <= LAST_PLAIN_FORMAT; format++) {
        if (holds_integers(format))
            continue;
        texsurf_array_desc desc = random_desc(&rng, (texsurf_shape)_i, format, format % 2 ? 3 : 12);
        texsurf_image *image = random_image(&rng, &desc);
        for (size_t i = 0; i < COUNT_OF(filters); i++) {
            texsurf_sampler sampler = random_sampler(&rng, filters[i], format);
            check_points(&rng, image, &sampler);
        }
        texsurf_image_release(image);
    }
}
END_TEST

/* A region of a smaller level, from the second layer on, with the rest left as it was. */
START_TEST(a_matrix_into_a_region)
{
    rng rng = {7};
    texsurf_array_desc from =
        *TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D_LAYERED, .format = TEXSURF_FORMAT_R32F,
                            .width = 20, .height = 14, .layers = 3);
    texsurf_array_desc to = from;
    to.levels = 2;
    texsurf_image *source = random_image(&rng, &from);
    texsurf_image *target = random_image(&rng, &to);
    texsurf_image *before = copy_of(target);
    const texsurf_sampler *sampler =
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_EXACT, .address_x = TEXSURF_ADDRESS_WRAP,
                        .address_y = TEXSURF_ADDRESS_CLAMP);
    const double m[] = {1.1, -0.7, 3.2, 0.4, 1.9, -2.5};
    ASSERT_OK(texsurf_image_resample(
        target, TEXSURF_REGION(.level = 1, .x = 2, .y = 1, .height = 5, .layers = 2), source,
        sampler, TEXSURF_RESAMPLING(.layer = 1, .matrix = m, .matrix_count = 6), &err));

    for (uint32_t layer = 0; layer < 2; layer++) {
        reference expected = make_reference(source, sampler, 1 + layer, 0);
        for (uint32_t i = 0; i < 8 * 5; i++) {
            uint32_t column = i % 8;
            uint32_t row = i / 8;
            double x = column + 0.5;
            double y = row + 0.5;
            double position[3] = {m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5]};
            unsigned char *texel = texel_at(target, 1, 2 + column, 1 + row, layer);
            ck_assert_double_eq_tol(texel_value(to.format, texel, 0),
                                    reference_at(&expected, position), 1e-6);
            memcpy(texel, texel_at(before, 1, 2 + column, 1 + row, layer), sizeof(float));
        }
        free(expected.values);
    }
    ck_assert(same_texels(target, before));
    texsurf_image_release(before);
    texsurf_image_release(target);
    texsurf_image_release(source);
}
END_TEST

/* Under a scaling, all texels of a row share their taps along y and z. At given points none do. */
START_TEST(a_scaling_equals_its_points)
{
    rng rng = {(uint64_t)_i};
    texsurf_array_desc desc =
        *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_RG32F, 150, 6, 5);
    texsurf_image *source = random_image(&rng, &desc);
    texsurf_image *scaled = create(desc, desc.format), *sampled = create(desc, desc.format);
    const texsurf_filter filters[] = {TEXSURF_FILTER_NEAREST, TEXSURF_FILTER_EXACT,
                                      TEXSURF_FILTER_CUBIC};
    texsurf_sampler sampler = random_sampler(&rng, filters[_i % 3], desc.format);
    const double m[] = {1.25, 0, 0, -20, 0, 1.75, 0, -2, 0, 0, 2.5, -3};
    static float coords[150 * 6 * 5][3];
    for (int i = 0; i < 150 * 6 * 5; i++) {
        const int at[] = {i % 150, i / 150 % 6, i / 900};
        for (size_t axis = 0; axis < 3; axis++)
            coords[i][axis] = (float)(m[5 * axis] * (at[axis] + 0.5) + m[4 * axis + 3]);
    }
    ASSERT_OK(texsurf_image_resample(scaled, NULL, source, &sampler,
                                     TEXSURF_RESAMPLING(.matrix = m, .matrix_count = 12), &err));
    ASSERT_OK(texsurf_image_resample(
        sampled, NULL, source, &sampler,
        TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.host = coords, .size = sizeof coords)), &err));
    const float *got = texsurf_image_get_data(scaled, 0),
                *expected = texsurf_image_get_data(sampled, 0);
    size_t i = 0;
    while (i < 2 * COUNT_OF(coords) && fabsf(got[i] - expected[i]) <= 1e-7F)
        i++;
    ck_assert_uint_eq(i, 2 * COUNT_OF(coords));
    texsurf_image_release(sampled);
    texsurf_image_release(scaled);
    texsurf_image_release(source);
}
END_TEST

START_TEST(scaling_to_the_same_size_keeps_every_value)
{
    rng rng = {(uint64_t)_i};
    texsurf_format format = (texsurf_format)_i;
    texsurf_array_desc desc =
        random_desc(&rng, (texsurf_shape)(_i % LAST_FLAT_SHAPE + 1), format, 9);
    desc.levels = 1;
    texsurf_image *image = random_image(&rng, &desc);
    texsurf_image *result = create(desc, format);
    texsurf_filter last = holds_integers(format) ? TEXSURF_FILTER_NEAREST : TEXSURF_FILTER_CUBIC;
    for (texsurf_filter filter = 0; filter <= last; filter++) {
        const texsurf_sampler *sampler = TEXSURF_SAMPLER(.filter = filter);
        texsurf_image *source = prepared(image, sampler);
        ASSERT_OK(texsurf_image_resample(result, NULL, source, sampler, NULL, &err));
        bool rounds =
            filter == TEXSURF_FILTER_CUBIC && info_of(format).number == TEXSURF_NUMBER_FLOAT;
        for (uint64_t at = 0; at < texsurf_image_get_size(image);
             at += info_of(format).block_bytes) {
            for (uint32_t channel = 0; channel < info_of(format).channels; channel++)
                ck_assert_double_eq_tol(
                    texel_value(format, texel_at(result, 0, 0, 0, 0) + at, channel),
                    texel_value(format, texel_at(image, 0, 0, 0, 0) + at, channel),
                    rounds ? 2e-6 : 1e-30);
        }
        texsurf_image_release(source);
    }
    texsurf_image_release(result);
    texsurf_image_release(image);
}
END_TEST

static texsurf_image *line_of(texsurf_format format, uint32_t width, void *texels)
{
    texsurf_image *image;
    ASSERT_OK(texsurf_image_wrap(
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D, .format = format, .width = width), texels,
        (uint64_t)width * info_of(format).block_bytes, NULL, &image, &err));
    return image;
}

START_TEST(the_nearest_texel_of_a_scaling_is_that_of_integer_arithmetic)
{
    uint32_t indices[60];
    uint32_t taken[60];
    for (uint32_t from = 1; from <= 60; from++) {
        indices[from - 1] = from - 1;
        texsurf_image *source = line_of(TEXSURF_FORMAT_R32_UINT, from, indices);
        for (uint32_t to = 1; to <= 60; to++) {
            ASSERT_OK(texsurf_image_resample_to_memory(
                TEXSURF_TARGET(.host = taken, .size = sizeof taken),
                TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32_UINT, .width = to), source, NULL, NULL,
                &err));
            uint32_t i = 0;
            while (i < to && taken[i] == (2 * i + 1) * from / (2 * to))
                i++;
            ck_assert_msg(i == to, "texel %u of %u, from %u", i, to, from);
        }
        texsurf_image_release(source);
    }
}
END_TEST

static float sample_line(texsurf_image *line, const texsurf_sampler *sampler, float x)
{
    float sample;
    ASSERT_OK(texsurf_image_resample_to_memory(
        TEXSURF_TARGET(.host = &sample, .size = sizeof sample),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = 1), line, sampler,
        TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.host = &x, .size = sizeof x)), &err));
    return sample;
}

START_TEST(linear_is_the_texture_units_and_exact_is_finer)
{
    texsurf_image *line = line_of(TEXSURF_FORMAT_R32F, 2, (float[]){1, 2});
    texsurf_sampler sampler = *TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .normalized = 1);
    ck_assert_float_eq(sample_line(line, &sampler, 0.30F), 1.1015625F);
    sampler.filter = TEXSURF_FILTER_EXACT;
    ck_assert_float_eq_tol(sample_line(line, &sampler, 0.30F), 1.1F, 1e-6F);

    sampler = *TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .address = TEXSURF_ADDRESS_WRAP);
    ck_assert_float_eq(sample_line(line, &sampler, 4.25F), 1.25F);
    texsurf_image_release(line);
}
END_TEST

START_TEST(positions_that_are_far_away_or_no_numbers)
{
    texsurf_image *line = line_of(TEXSURF_FORMAT_R32F, 5, (float[]){3, 1, 4, 1, 5});
    for (texsurf_filter filter = 0; filter <= TEXSURF_FILTER_CUBIC; filter++) {
        texsurf_sampler sampler = *TEXSURF_SAMPLER(.filter = filter, .border = {9});
        texsurf_image *source = prepared(line, &sampler);
        ck_assert_float_eq_tol(sample_line(source, &sampler, -1e30F), 3, 1e-5F);
        ck_assert_float_eq_tol(sample_line(source, &sampler, INFINITY), 5, 1e-5F);
        ck_assert_float_eq(sample_line(source, &sampler, NAN), sample_line(source, &sampler, 0));
        sampler.address = TEXSURF_ADDRESS_BORDER;
        ck_assert_float_eq_tol(sample_line(source, &sampler, 3e9F), 9, 1e-5F);
        ck_assert_float_eq(sample_line(source, &sampler, NAN), 9);
        sampler.address = TEXSURF_ADDRESS_MIRROR;
        ck_assert_float_finite(sample_line(source, &sampler, -INFINITY));
        texsurf_image_release(source);
    }

    const texsurf_sampler *masked =
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_EXACT, .address = TEXSURF_ADDRESS_BORDER,
                        .border = {NAN});
    ck_assert_float_eq(sample_line(line, masked, 1), 2);
    ck_assert_float_nan(sample_line(line, masked, 0.25F));
    texsurf_image_release(line);
}
END_TEST

/* The values are those of SciPy's map_coordinates(), at the indices that these positions are. */
START_TEST(modes_that_end_at_centres)
{
    static const float positions[] = {-4, -1.75F, -0.25F, 0, 3.5F, 4, 4.25F, 4.5F, 8, 9.5F};
    static const float expected[][3][COUNT_OF(positions)] = {
        {{5, 4, 5, 3, 5, 5, 3, 1, 3, 4},
         {5, 3.5F, 4.25F, 3, 3.5F, 5, 2.5F, 2, 3, 2.5F},
         {5, 3.7176F, 4.5614F, 3, 3.5804F, 5, 2.6574F, 1.9196F, 3, 2.5268F}},
        {{5, 4, 3, 3, 5, 5, 5, 2, 3, 4},
         {5, 3.25F, 2.5F, 3, 3.5F, 5, 4.25F, 3.5F, 3, 2.5F},
         {5, 3.5011F, 2.6574F, 3, 3.5804F, 5, 4.5614F, 3.5804F, 3, 2.5268F}},
        {{9, 9, 9, 3, 5, 5, 9, 9, 9, 9},
         {9, 9, 9, 3, 3.5F, 5, 9, 9, 9, 9},
         {9, 9, 9, 3, 3.5804F, 5, 9, 9, 9, 9}},
    };
    static const texsurf_filter filters[] = {TEXSURF_FILTER_NEAREST, TEXSURF_FILTER_LINEAR,
                                             TEXSURF_FILTER_CUBIC};
    texsurf_image *line = line_of(TEXSURF_FORMAT_R32F, 5, (float[]){3, 1, 4, 2, 5});
    const texsurf_sampler *sampler =
        TEXSURF_SAMPLER(.filter = filters[_i % 3], .border = {9},
                        .address = TEXSURF_ADDRESS_WRAP_CENTRES + (unsigned)_i / 3);
    texsurf_image *source = prepared(line, sampler);
    for (size_t i = 0; i < COUNT_OF(positions); i++)
        ck_assert_float_eq_tol(sample_line(source, sampler, positions[i] + 0.5F),
                               expected[_i / 3][_i % 3][i], 1e-4F);
    ck_assert_float_finite(sample_line(source, sampler, NAN));
    ck_assert_float_finite(sample_line(source, sampler, -INFINITY));
    texsurf_image_release(source);
    texsurf_image_release(line);
}
END_TEST

/* By our convention, these matrices put the first centre on the first centre but for rounding. */
START_TEST(noise_moves_no_position_into_the_border)
{
    texsurf_image *line = line_of(TEXSURF_FORMAT_R32F, 2, (float[]){3, 1});
    for (int hundredths = 1; hundredths < 300; hundredths++) {
        double step = hundredths / 100.0;
        float value;
        ASSERT_OK(texsurf_image_resample_to_memory(
            TEXSURF_TARGET(.host = &value, .size = sizeof value),
            TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = 1), line,
            TEXSURF_SAMPLER(.address = TEXSURF_ADDRESS_BORDER_CENTRES),
            TEXSURF_RESAMPLING(.matrix = (double[]){step, 0.5 - 3.5 * step}, .matrix_count = 2,
                               .target_origin = {3}),
            &err));
        ck_assert_float_eq(value, 3);
    }
    texsurf_image_release(line);
}
END_TEST

START_TEST(nan_on_a_bordered_axis_gives_the_border)
{
    rng rng = {3};
    texsurf_image *image =
        random_image(&rng, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R32F, 5, 6, 7));
    const texsurf_sampler *sampler =
        TEXSURF_SAMPLER(.filter = (texsurf_filter)_i, .address_x = TEXSURF_ADDRESS_BORDER,
                        .address_y = TEXSURF_ADDRESS_WRAP, .address_z = TEXSURF_ADDRESS_BORDER,
                        .border = {0.7F});
    float coords[][3] = {{NAN, 1.3F, 0.1F}, {4.9F, 2.7F, NAN}, {2.2F, NAN, 3.1F}, {2.2F, 0, 3.1F}};
    float samples[4];
    ASSERT_OK(texsurf_image_resample_to_memory(
        TEXSURF_TARGET(.host = samples, .size = sizeof samples),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = 4), image, sampler,
        TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.host = coords, .size = sizeof coords)), &err));
    ck_assert_float_eq(samples[0], 0.7F);
    ck_assert_float_eq(samples[1], 0.7F);
    ck_assert_float_eq(samples[2], samples[3]);
    texsurf_image_release(image);
}
END_TEST

START_TEST(a_texel_without_weight_takes_no_part)
{
    texsurf_image *line = line_of(TEXSURF_FORMAT_R32F, 5, (float[]){3, NAN, 4, INFINITY, 5});
    const texsurf_sampler *exact =
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_EXACT, .address = TEXSURF_ADDRESS_BORDER,
                        .border = {NAN});
    ck_assert_float_eq(sample_line(line, exact, 0.5F), 3);
    ck_assert_float_eq(sample_line(line, exact, 2.5F), 4);
    ck_assert_float_eq(sample_line(line, exact, 4.5F), 5);
    ck_assert_float_eq(sample_line(line, exact, 3.5F), INFINITY);
    ck_assert_float_eq(sample_line(line, exact, 2.501F), INFINITY);
    ck_assert_float_eq(sample_line(line, exact, 4.499F), INFINITY);
    ck_assert_float_nan(sample_line(line, exact, 2.499F));

    /* The noise in a matrix gives no weight to the texel on either side of a centre. */
    for (int sign = -1; sign <= 1; sign += 2) {
        float sample;
        ASSERT_OK(texsurf_image_resample_to_memory(
            TEXSURF_TARGET(.host = &sample, .size = sizeof sample),
            TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = 1), line, exact,
            TEXSURF_RESAMPLING(.matrix = (double[]){1, 2 + sign * 1e-12}, .matrix_count = 2),
            &err));
        ck_assert_float_eq(sample, 4);
    }
    texsurf_image_release(line);
}
END_TEST

START_TEST(nearest_into_the_same_format_moves_the_bits)
{
    /* The least snorm codes, and signalling NaNs with payloads in both sizes of float. */
    uint32_t words[12] = {0x80008000, 0x7F800001, 0x7C01FD80, 0xFFA00080};
    rng rng = {(uint64_t)_i};
    for (size_t i = 4; i < COUNT_OF(words); i++)
        words[i] = random_between(&rng, 0, INT32_MAX) * 3;
    texsurf_format format = (texsurf_format)_i;
    size_t bytes = info_of(format).block_bytes;
    uint32_t width = (uint32_t)(sizeof words / bytes);
    texsurf_image *line = line_of(format, width, words);
    unsigned char twice[2 * sizeof words];
    ASSERT_OK(texsurf_image_resample_to_memory(TEXSURF_TARGET(.host = twice, .size = sizeof twice),
                                               TEXSURF_EXTENT(.format = format, .width = 2 * width),
                                               line, NULL, NULL, &err));
    for (size_t x = 0; x < sizeof twice / bytes; x++)
        ck_assert_mem_eq(twice + x * bytes, (char *)words + x / 2 * bytes, bytes);
    texsurf_image_release(line);
}
END_TEST

/* As the GPU does it. */
START_TEST(nearest_converts_by_way_of_floats)
{
    texsurf_array_desc desc = *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R16, 256, 256);
    texsurf_image *codes = create(desc, desc.format), *halves = create(desc, TEXSURF_FORMAT_R16F);
    uint16_t *from = texsurf_image_get_data(codes, 0), *to = texsurf_image_get_data(halves, 0);
    for (uint32_t code = 0; code <= UINT16_MAX; code++)
        from[code] = (uint16_t)code;
    ASSERT_OK(texsurf_image_resample(halves, NULL, codes, NULL, NULL, &err));
    for (uint32_t code = 0; code <= UINT16_MAX; code++) {
        if (to[code] != texsurf_float_to_half((float)(code / 65535.0)))
            ck_abort_msg("code %u became %#x", code, to[code]);
    }
    texsurf_image_release(codes);
    texsurf_image_release(halves);
}
END_TEST

START_TEST(threads_and_working_in_place_change_no_bit)
{
    rng rng = {9};
    texsurf_array_desc desc =
        *TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D, .format = TEXSURF_FORMAT_RG32F, .width = 70,
                            .height = 50, .depth = 40);
    texsurf_image *image = random_image(&rng, &desc);
    texsurf_sampler sampler = random_sampler(&rng, TEXSURF_FILTER_CUBIC, desc.format);
    texsurf_image *alone = prepared(image, &sampler);
    ASSERT_OK(
        texsurf_image_prefilter(image, image, &sampler, TEXSURF_PREFILTERING(.threads = 3), &err));
    ck_assert(same_texels(image, alone));

    desc.width = 9;
    texsurf_image *results[2];
    for (uint32_t i = 0; i < 2; i++) {
        results[i] = create(desc, desc.format);
        ASSERT_OK(texsurf_image_resample(results[i], NULL, image, &sampler,
                                         TEXSURF_RESAMPLING(.threads = 3 * i), &err));
    }
    ck_assert(same_texels(results[0], results[1]));
    texsurf_image_release(results[0]);
    texsurf_image_release(results[1]);
    texsurf_image_release(alone);
    texsurf_image_release(image);
}
END_TEST

SUITE("resampling")
{
    tcase_add_loop_test(tests, points_in_every_shape_and_format, 1, LAST_FLAT_SHAPE + 1);
    tcase_add_test(tests, a_matrix_into_a_region);
    tcase_add_loop_test(tests, a_scaling_equals_its_points, 0, 24);
    tcase_add_loop_test(tests, scaling_to_the_same_size_keeps_every_value, 1,
                        LAST_PLAIN_FORMAT + 1);
    tcase_add_test(tests, the_nearest_texel_of_a_scaling_is_that_of_integer_arithmetic);
    tcase_add_test(tests, linear_is_the_texture_units_and_exact_is_finer);
    tcase_add_test(tests, positions_that_are_far_away_or_no_numbers);
    tcase_add_loop_test(tests, modes_that_end_at_centres, 0, 9);
    tcase_add_test(tests, noise_moves_no_position_into_the_border);
    tcase_add_loop_test(tests, nan_on_a_bordered_axis_gives_the_border, 0,
                        TEXSURF_FILTER_CUBIC + 1);
    tcase_add_test(tests, a_texel_without_weight_takes_no_part);
    tcase_add_loop_test(tests, nearest_into_the_same_format_moves_the_bits, 1,
                        LAST_PLAIN_FORMAT + 1);
    tcase_add_test(tests, nearest_converts_by_way_of_floats);
    tcase_add_test(tests, threads_and_working_in_place_change_no_bit);
}
