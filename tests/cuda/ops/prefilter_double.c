/* The jobs of the kernels that prefilter. */
#include "cuda/sent.h"
#include "resample/job.h"

/* The texel that lies so many steps past an end of the line, found by walking there. */
static int texel_beyond(int size, texsurf_address mode, int direction, int steps)
{
    int texel = direction < 0 ? 0 : size - 1;
    for (int i = 0; i < steps && mode != TEXSURF_ADDRESS_CLAMP; i++) {
        int next = texel + direction;
        if (next >= 0 && next < size)
            texel = next;
        else if (mode == TEXSURF_ADDRESS_WRAP)
            texel = size - 1 - texel;
        else
            direction = -direction;
    }
    return mode == TEXSURF_ADDRESS_BORDER ? TXS_BEYOND : texel;
}

static void assert_pass(unsigned index, texsurf_address mode, txs_prefilter_job *want)
{
    const txs_prefilter_job *got =
        JOB(txs_prefilter_job, index, want->axis ? "prefilter_columns" : "prefilter_rows");
    int size = want->count[want->axis];
    for (int k = 0; k < TXS_SPLINE_HORIZON; k++) {
        want->ends.texel[0][k] = texel_beyond(size, mode, -1, k + 1);
        want->ends.texel[1][k] = texel_beyond(size, mode, 1, k + 1);
    }
    ASSERT_FIELD(source);
    ASSERT_FIELD(target);
    ASSERT_FIELD(ends);
    ASSERT_FIELD(border);
    ASSERT_FIELD(count);
    ASSERT_FIELD(axis);
    ASSERT_FIELD(access);
    unsigned lines = (unsigned)(want->count[0] * want->count[1] * want->count[2] / size);
    ASSERT_SHAPE(index, {(lines + 127) / 128, 1, 1}, {128, 1, 1});
}

START_TEST(floats_take_a_pass_for_each_axis)
{
    const texsurf_address modes[] = {TEXSURF_ADDRESS_WRAP, TEXSURF_ADDRESS_MIRROR,
                                     TEXSURF_ADDRESS_BORDER};
    texsurf_array *source = ARRAY(3D, RG32F, 20, 12, 80, .levels = 2);
    texsurf_array *target = ARRAY(3D, RG32F, 40, 24, 160, .levels = 3);
    ASSERT_OK(texsurf_array_prefilter(target, source,
                                      TEXSURF_SAMPLER(.address_x = modes[0], .address_y = modes[1],
                                                      .address_z = modes[2], .border = {0.5, -3}),
                                      TEXSURF_PREFILTERING(.source_level = 1, .target_level = 2),
                                      stream, &err));
    ck_assert_uint_eq(sent->launches, 3);
    const txs_prefilter_job *first = JOB(txs_prefilter_job, 0, "prefilter_rows");
    txs_prefilter_job want = {surface_on(first->source, source, 1),
                              surface_on(first->target, target, 2), .border = {0.5F, -3},
                              .count = {10, 6, 40}, .access = TXS_ACCESS_VOLUME};
    for (; want.axis < 3; want.axis++, want.source = want.target) {
        assert_pass(want.axis, modes[want.axis], &want);
        assert_module(want.axis, "resample/prefilter-2.ptx");
    }
}
END_TEST

START_TEST(other_formats_are_converted_first_and_layers_stay_apart)
{
    texsurf_array *source = ARRAY(2D_LAYERED, RGBA8, 30, 20, .layers = 9);
    texsurf_array *target = ARRAY(2D_LAYERED, RGBA32F, 30, 20, .layers = 9);
    ASSERT_OK(texsurf_array_prefilter(target, source, NULL, NULL, stream, &err));
    ck_assert_uint_eq(sent->launches, 3);
    const txs_resample_job *conversion = JOB(txs_resample_job, 0, "resample_nearest");
    ck_assert_ptr_eq(object_of(conversion->texture).resource.res.array.hArray,
                     texsurf_array_get_handle(source, 0));
    ck_assert_mem_eq(conversion->matrix, ((double[3][4]){{1}, {0, 1}}), sizeof conversion->matrix);
    ck_assert_mem_eq(conversion->count, ((int[]){30, 20, 9}), sizeof conversion->count);

    uint64_t surface = surface_on(conversion->target.base, target, 0);
    txs_prefilter_job want = {surface, surface, .count = {30, 20, 9},
                              .access = TXS_ACCESS_PLANE_LAYERS};
    for (; want.axis < 2; want.axis++) {
        assert_pass(1 + want.axis, TEXSURF_ADDRESS_CLAMP, &want);
        assert_module(1 + want.axis, "resample/prefilter-4.ptx");
    }
}
END_TEST

START_TEST(coefficients_come_from_one_level_and_floats_need_one_array)
{
    texsurf_format format = _i ? TEXSURF_FORMAT_RG32F : TEXSURF_FORMAT_RG8;
    texsurf_image *image =
        random_image(&(rng){1}, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, format, 20, 12, .levels = 2));
    texsurf_array *array;
    ASSERT_RULE(texsurf_array_create_coefficients(context, image, NULL,
                                                  TEXSURF_PREFILTERING(.source_level = 2), stream,
                                                  &array, &err),
                LEVEL_RANGE);
    ASSERT_OK(texsurf_array_create_coefficients(
        context, image, NULL, TEXSURF_PREFILTERING(.source_level = 1), stream, &array, &err));
    texsurf_array_desc desc;
    char text[128];
    texsurf_array_get_desc(array, &desc, sizeof desc);
    ck_assert_str_eq(texsurf_array_desc_to_text(&desc, text, sizeof text), "2d 10x6 rg32f");
    ck_assert_uint_eq(sent->arrays, _i ? 1 : 2);
    ck_assert_uint_eq(sent->copies, 1);
    ck_assert_uint_eq(sent->copy[0].from.address, (uintptr_t)texsurf_image_get_data(image, 1));
    ck_assert_uint_ge(sent->launches, 2);
    texsurf_array_release(array);
    texsurf_image_release(image);
}
END_TEST

SUITE("prefilter-jobs")
{
    add_sent_fixture(tests);
    tcase_add_loop_test(tests, coefficients_come_from_one_level_and_floats_need_one_array, 0, 2);
    tcase_add_test(tests, floats_take_a_pass_for_each_axis);
    tcase_add_test(tests, other_formats_are_converted_first_and_layers_stay_apart);
}
