/* The jobs of the kernels that copy and clear. */
#include "cuda/sent.h"
#include "jobs.h"

static void assert_operand(const txs_copy_operand *got, const txs_copy_operand *want)
{
    ASSERT_FIELD(base);
    ASSERT_FIELD(low);
    ASSERT_FIELD(high);
    ASSERT_FIELD(stride_channel);
    ASSERT_FIELD(stride);
    ASSERT_FIELD(origin);
    ASSERT_FIELD(access);
    ASSERT_FIELD(channels);
    ASSERT_FIELD(aligned);
}

/* An operand of `want` that has an array's access and no base is on this level of the array. */
static void assert_job(unsigned index, const char *kernel, const texsurf_array *array,
                       uint32_t level, txs_copy_job *want)
{
    const txs_copy_job *got = JOB(txs_copy_job, index, kernel);
    assert_module(index, "copy/copy.ptx");
    if (want->to.access < TXS_ACCESS_MEMORY && !want->to.base)
        want->to.base = surface_on(got->to.base, array, level);
    if (want->from.access < TXS_ACCESS_MEMORY && !want->from.base)
        want->from.base = surface_on(got->from.base, array, level);
    assert_operand(&got->to, &want->to);
    assert_operand(&got->from, &want->from);
    ASSERT_FIELD(count);
    ASSERT_FIELD(channels);
    ASSERT_FIELD(channel_bytes);
    ASSERT_FIELD(opaque);
    ASSERT_FIELD(fill);
}

START_TEST(rgb_gains_an_opaque_alpha)
{
    static const struct {
        texsurf_format format;
        unsigned bytes, opaque;
    } cases[] = {
        {TEXSURF_FORMAT_RGBA8, 1, 0xFF},
        {TEXSURF_FORMAT_RGBA8_SNORM, 1, 0x7F},
        {TEXSURF_FORMAT_RGBA8_UINT, 1, 0xFF},
        {TEXSURF_FORMAT_RGBA8_SRGB, 1, 0xFF},
        {TEXSURF_FORMAT_RGBA16, 2, 0xFFFF},
        {TEXSURF_FORMAT_RGBA16_SINT, 2, 0x7FFF},
        {TEXSURF_FORMAT_RGBA16F, 2, 0x3C00},
        {TEXSURF_FORMAT_RGBA32F, 4, 0x3F800000},
        {TEXSURF_FORMAT_RGBA32_UINT, 4, 0xFFFFFFFF},
    };
    uint64_t memory = new_memory(1 << 16);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        unsigned bytes = cases[i].bytes;
        texsurf_array *array =
            new_array(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = cases[i].format,
                                         .width = 100, .height = 60, .levels = 2));
        ASSERT_OK(texsurf_array_write(array, TEXSURF_REGION(.level = 1, .x = 10, .y = 5),
                                      TEXSURF_SOURCE(.device = memory, .channels = 3), stream,
                                      &err));
        ck_assert_uint_eq(sent->launches, 1);
        assert_job(
            0, "copy_texels", array, 1,
            &(txs_copy_job){.to = {.origin = {10, 5, 0}, .access = TXS_ACCESS_PLANE, .channels = 4},
                            .from = {memory,
                                     memory,
                                     memory + 3000 * bytes,
                                     bytes,
                                     {3 * bytes, 120 * bytes, 3000 * bytes},
                                     .access = TXS_ACCESS_MEMORY,
                                     .channels = 3,
                                     .aligned = 1},
                            .count = {40, 25, 1},
                            .channels = 4,
                            .channel_bytes = bytes,
                            .opaque = cases[i].opaque});
        ASSERT_SHAPE(0, {2, 4, 1}, {32, 8, 1});
    }
}
END_TEST

START_TEST(planes_may_be_flipped_and_unaligned)
{
    texsurf_array *array = ARRAY(3D, RG16, 9, 8, 7);
    uint64_t memory = new_memory(1 << 16);
    ASSERT_OK(
        texsurf_array_read(array, TEXSURF_REGION(.x = 1, .y = 2, .z = 4),
                           TEXSURF_TARGET(.device = memory, .offset = 201, .stride_channel = 1000,
                                          .stride_x = 2, .stride_y = -20, .stride_z = 300),
                           stream, &err));
    /* The last row lies 5 * 20 bytes back, and the last channel 1000 + 7 * 2 + 2 * 300 on. */
    assert_job(
        0, "copy_texels", array, 0,
        &(txs_copy_job){.to = {memory + 201,
                               memory + 101,
                               memory + 201 + 1614 + 2,
                               1000,
                               {2, -20, 300},
                               .access = TXS_ACCESS_MEMORY,
                               .channels = 2},
                        .from = {.origin = {1, 2, 4}, .access = TXS_ACCESS_VOLUME, .channels = 2},
                        .count = {8, 6, 3},
                        .channels = 2,
                        .channel_bytes = 2,
                        .opaque = 0xFFFF});
    ASSERT_SHAPE(0, {1, 1, 3}, {32, 8, 1});
}
END_TEST

START_TEST(blocks_in_memory_go_as_words)
{
    uint64_t memory = new_memory(1 << 16);
    ASSERT_OK(
        texsurf_memory_copy(context, TEXSURF_TARGET(.device = memory + 4096, .stride_x = 24),
                            TEXSURF_EXTENT(.format = TEXSURF_FORMAT_BC1, .width = 18, .height = 8),
                            TEXSURF_SOURCE(.device = memory), stream, &err));
    assert_job(0, "copy_texels", NULL, 0,
               &(txs_copy_job){.to = {memory + 4096,
                                      memory + 4096,
                                      memory + 4096 + 224,
                                      4,
                                      {24, 120, 240},
                                      .access = TXS_ACCESS_MEMORY,
                                      .channels = 2,
                                      .aligned = 1},
                               .from = {memory,
                                        memory,
                                        memory + 80,
                                        4,
                                        {8, 40, 80},
                                        .access = TXS_ACCESS_MEMORY,
                                        .channels = 2,
                                        .aligned = 1},
                               .count = {5, 2, 1},
                               .channels = 2,
                               .channel_bytes = 4});
}
END_TEST

START_TEST(a_clear_has_a_wide_body_between_narrow_ends)
{
    texsurf_array *array = ARRAY(CUBE_LAYERED, RG16_SNORM, 400, .layers = 2, .levels = 2);
    ASSERT_OK(texsurf_array_clear(
        array, TEXSURF_REGION(.level = 1, .x = 3, .y = 7, .width = 135, .layer = 1, .face = 2),
        (double[]){1, -0.5, 0, 0}, stream, &err));
    const unsigned columns[] = {3, 4, 136, 138};
    const unsigned texel = 0xC0007FFF;
    ck_assert_uint_eq(sent->launches, 3);
    for (unsigned i = 0; i < 3; i++)
        assert_job(i, i == 1 ? "copy_wide" : "copy_texels", array, 1,
                   &(txs_copy_job){.to = {.origin = {columns[i], 7, 8},
                                          .access = TXS_ACCESS_PLANE_LAYERS,
                                          .channels = 2},
                                   .from = {.access = TXS_ACCESS_FILL, .channels = 2},
                                   .count = {columns[i + 1] - columns[i], 193, 4},
                                   .channels = 2,
                                   .channel_bytes = 2,
                                   .opaque = 0x7FFF,
                                   .fill = {texel, texel, texel, texel}});
    ASSERT_SHAPE(0, {1, 1, 4}, {1, 256, 1});
    ASSERT_SHAPE(1, {3, 4, 4}, {16, 16, 1});
    ASSERT_SHAPE(2, {1, 2, 4}, {2, 128, 1});
}
END_TEST

START_TEST(each_shape_has_its_access)
{
    rng rng = {1};
    for (texsurf_shape shape = 1; shape <= LAST_SHAPE; shape++) {
        texsurf_array_desc desc = random_desc(&rng, shape, TEXSURF_FORMAT_RGBA32_UINT, 9);
        ASSERT_OK(
            texsurf_array_clear(new_array(&desc), NULL, (double[]){1, 2, 3, 4}, stream, &err));
        const txs_copy_job *job = JOB(txs_copy_job, 0, "copy_wide");
        ck_assert_uint_eq(job->to.access, access_of_shape[shape]);
        ck_assert(memcmp(job->fill, (unsigned[]){1, 2, 3, 4}, sizeof job->fill) == 0);
    }
}
END_TEST

START_TEST(large_copies_go_sixteen_bytes_at_a_time)
{
    const uint64_t bytes = 4 << 20;
    texsurf_array *array = ARRAY(2D, R32F, 1024, 1024);
    uint64_t memory = new_memory(bytes + 16);
    for (uint64_t offset = 0; offset < 3; offset += 2) {
        uint64_t start = memory + offset;
        txs_copy_operand inside = {.access = TXS_ACCESS_PLANE, .channels = 1};
        txs_copy_operand outside = {start,
                                    start,
                                    start + bytes,
                                    4,
                                    {4, 4096, 4 << 20},
                                    .access = TXS_ACCESS_MEMORY,
                                    .channels = 1,
                                    .aligned = !offset};
        txs_copy_job want = {inside, outside, {1024, 1024, 1}, 1, 4, .opaque = 0x3F800000};
        double_start_log();
        ASSERT_OK(texsurf_array_write(array, NULL, TEXSURF_SOURCE(.device = start), stream, &err));
        ASSERT_OK(texsurf_array_read(array, NULL, TEXSURF_TARGET(.device = start), stream, &err));
        ck_assert_uint_eq(sent->launches, 2);
        ck_assert_uint_eq(sent->copies, 0);
        assert_job(0, offset ? "copy_from_unaligned" : "copy_wide", array, 0, &want);
        want.to = outside;
        want.from = inside;
        assert_job(1, offset ? "copy_to_unaligned" : "copy_wide", array, 0, &want);
        ASSERT_SHAPE(0, {16, 16, 1}, {16, 16, 1});
        ASSERT_SHAPE(1, {16, 16, 1}, {16, 16, 1});
    }
}
END_TEST

START_TEST(large_copies_between_arrays_have_two_surfaces)
{
    texsurf_array *source = ARRAY(2D_LAYERED, RGBA32F, 300, 300, .layers = 5);
    texsurf_array *target = ARRAY(3D, RGBA32F, 260, 270, 6);
    ASSERT_OK(texsurf_array_copy(target, TEXSURF_REGION(.x = 1, .y = 3, .z = 2), source,
                                 TEXSURF_REGION(.x = 44, .y = 40, .layer = 1), stream, &err));
    uint64_t from = surface_on(JOB(txs_copy_job, 0, "copy_wide")->from.base, source, 0);
    assert_job(
        0, "copy_wide", target, 0,
        &(txs_copy_job){
            .to = {.origin = {1, 3, 2}, .access = TXS_ACCESS_VOLUME, .channels = 4},
            .from = {from, .origin = {44, 40, 1}, .access = TXS_ACCESS_PLANE_LAYERS, .channels = 4},
            .count = {256, 260, 4},
            .channels = 4,
            .channel_bytes = 4,
            .opaque = 0x3F800000});
    ASSERT_SHAPE(0, {16, 5, 4}, {16, 16, 1});
}
END_TEST

SUITE("copy-jobs")
{
    add_sent_fixture(tests);
    tcase_add_test(tests, rgb_gains_an_opaque_alpha);
    tcase_add_test(tests, planes_may_be_flipped_and_unaligned);
    tcase_add_test(tests, blocks_in_memory_go_as_words);
    tcase_add_test(tests, a_clear_has_a_wide_body_between_narrow_ends);
    tcase_add_test(tests, each_shape_has_its_access);
    tcase_add_test(tests, large_copies_go_sixteen_bytes_at_a_time);
    tcase_add_test(tests, large_copies_between_arrays_have_two_surfaces);
}
