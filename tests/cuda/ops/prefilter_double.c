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

/* An element is a run of texels that makes up to four floats. */
#define ELEMENTS(access, type, bytes, floats, ...)                                                 \
    CHOICES([TXS_RESAMPLE_SOURCE] = (access), [TXS_RESAMPLE_SOURCE_TYPE] = TXS_TYPE_##type,        \
            [TXS_RESAMPLE_SOURCE_BYTES] = (bytes), [TXS_RESAMPLE_CHANNELS] = (floats),             \
            [TXS_RESAMPLE_TARGET] = (access), [TXS_RESAMPLE_TARGET_BYTES] = 4 * (floats),          \
            __VA_ARGS__)

/* The lines of these tests fit in a tile, which has a gap after each segment. */
static void assert_pass(texsurf_address mode, int length, txs_prefilter_job *want)
{
    const txs_prefilter_job *got = JOB(txs_prefilter_job, want->axis, "prefilter");
    want->length = length;
    for (int i = 0; i < 2 * TXS_SPLINE_HORIZON; i++) {
        int texel = texel_beyond(length, mode, i % 2 ? 1 : -1, i / 2 + 1);
        want->ends.texel[i % 2][i / 2] = texel + texel / TXS_SPLINE_HORIZON;
    }
    ASSERT_FIELD(source.base);
    ASSERT_FIELD(target.base);
    ASSERT_FIELD(ends);
    ASSERT_FIELD(border);
    ASSERT_FIELD(count);
    ASSERT_FIELD(axis);
    ASSERT_FIELD(channels);
    ASSERT_FIELD(length);

    unsigned blocks = 1;
    for (unsigned axis = 0; axis < 3; axis++)
        blocks *=
            axis == want->axis ? 1 : ((unsigned)(want->count[axis] - 1) >> got->size_log[axis]) + 1;
    ASSERT_SHAPE(want->axis, {blocks, 1, 1}, {TXS_PREFILTER_THREADS, 1, 1});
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
    const txs_prefilter_job *first = JOB(txs_prefilter_job, 0, "prefilter");
    txs_prefilter_job want = {.source.base = surface_on(first->source.base, source, 1),
                              .target.base = surface_on(first->target.base, target, 2),
                              .border = {0.5F, -3},
                              .count = {5, 6, 40},
                              .channels = 2};
    for (; want.axis < 3; want.axis++, want.source = want.target) {
        assert_pass(modes[want.axis], (int[]){10, 6, 40}[want.axis], &want);
        assert_made_for(want.axis, ELEMENTS(TXS_ACCESS_VOLUME, WORD, 16, 4));
    }
}
END_TEST

START_TEST(the_first_pass_converts_and_layers_stay_apart)
{
    texsurf_array *source = ARRAY(2D_LAYERED, RGBA8, 30, 20, .layers = 9);
    texsurf_array *target = ARRAY(2D_LAYERED, RGBA32F, 30, 20, .layers = 9);
    ASSERT_OK(texsurf_array_prefilter(target, source, NULL, NULL, stream, &err));
    ck_assert_uint_eq(sent->launches, 2);
    const txs_prefilter_job *first = JOB(txs_prefilter_job, 0, "prefilter");
    txs_prefilter_job want = {.source.base = surface_on(first->source.base, source, 0),
                              .target.base = surface_on(first->target.base, target, 0),
                              .count = {30, 20, 9},
                              .channels = 4};
    for (; want.axis < 2; want.axis++) {
        assert_pass(TEXSURF_ADDRESS_CLAMP, want.count[want.axis], &want);
        assert_made_for(want.axis, ELEMENTS(TXS_ACCESS_PLANE_LAYERS, UNORM8, 4,
                                            4, [TXS_PREFILTER_READS_TARGET] = true));
    }
}
END_TEST

START_TEST(memory_is_filtered_in_place_or_apart)
{
    uint64_t memory = new_memory(1 << 16);
    const texsurf_source *source = TEXSURF_SOURCE(.device = memory);
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R32F, 31, 20);
    ASSERT_RULE(texsurf_memory_prefilter(context, TEXSURF_TARGET(.device = memory + 4), source,
                                         desc, NULL, stream, &err),
                COPY_OVERLAP);
    ASSERT_OK(texsurf_memory_prefilter(context, TEXSURF_TARGET(.device = memory), source, desc,
                                       NULL, stream, &err));
    txs_prefilter_job want = {
        .source.base = memory, .target.base = memory, .count = {31, 20, 1}, .channels = 1};
    for (; want.axis < 2; want.axis++) {
        assert_pass(TEXSURF_ADDRESS_CLAMP, want.count[want.axis], &want);
        assert_made_for(want.axis, ELEMENTS(TXS_ACCESS_MEMORY, WORD, 4, 1));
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
    tcase_add_test(tests, the_first_pass_converts_and_layers_stay_apart);
    tcase_add_test(tests, memory_is_filtered_in_place_or_apart);
}
