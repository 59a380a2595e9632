/* The jobs of the kernels that sample batches. */
#include "cuda/sent.h"
#include "jobs.h"

enum {
    ROWS = 600
};

static void assert_job(texsurf_texture *texture, const char *kernel, txs_sample_job *want)
{
    const txs_sample_job *got = JOB(txs_sample_job, 0, kernel);
    want->texture = texsurf_texture_get_handle(texture);
    ck_assert_uint_eq(sent->launches, 1);
    ASSERT_FIELD(texture);
    ASSERT_FIELD(count);
    ASSERT_FIELD(coords);
    ASSERT_FIELD(results);
    ASSERT_FIELD(shape);
    ASSERT_FIELD(fetch);
    ASSERT_FIELD(last_layer);
    ASSERT_SHAPE(0, {3, 1, 1}, {256, 1, 1});
}

/* `want` has the columns of each table, whose rows are tight and on the device. */
static void assert_samples(texsurf_texture *texture, texsurf_batch batch, const char *kernel,
                           txs_sample_job want)
{
    uint64_t coords = new_memory(ROWS * 64);
    uint64_t results = new_memory(ROWS * 16);
    batch.struct_size = sizeof batch;
    want.count = batch.count = ROWS;
    want.coords = (txs_rows){coords, 4 * (long long)want.coords.columns, 4, want.coords.columns};
    want.results =
        (txs_rows){results, 4 * (long long)want.results.columns, 4, want.results.columns};
    ASSERT_OK(texsurf_texture_sample(texture, &batch, TEXSURF_SOURCE(.device = coords),
                                     TEXSURF_TARGET(.device = results), stream, &err));
    assert_job(texture, kernel, &want);
}

START_TEST(each_shape_and_number_has_its_rows)
{
    static const unsigned columns[] = {1, 2, 3, 2, 3, 3, 4};
    static const texsurf_format formats[] = {TEXSURF_FORMAT_RG16F, TEXSURF_FORMAT_R8_UINT,
                                             TEXSURF_FORMAT_RGBA16_SINT};
    static const char *const kernels[] = {"sample_floats", "sample_unsigned", "sample_signed"};
    static const unsigned channels[] = {2, 1, 4};
    rng rng = {1};
    for (unsigned i = 0; i < 3 * LAST_SHAPE; i++) {
        texsurf_array_desc desc = random_desc(&rng, i / 3 + 1, formats[i % 3], 9);
        desc.levels = 1;
        assert_samples(new_texture(new_array(&desc), NULL, NULL), (texsurf_batch){0},
                       kernels[i % 3],
                       (txs_sample_job){.coords.columns = columns[i / 3],
                                        .results.columns = channels[i % 3],
                                        .shape = i / 3,
                                        .fetch = TXS_SAMPLE_PLAIN,
                                        .last_layer = desc.layers > 1 ? desc.layers - 1 : 0});
    }
}
END_TEST

START_TEST(each_fetch_has_its_columns)
{
    texsurf_texture *texture =
        new_texture(ARRAY(2D_LAYERED, R8, 8, 8, .layers = 7, .levels = 3),
                    TEXSURF_SAMPLER(.normalized = 1, .mip_filter = TEXSURF_MIP_FILTER_LINEAR),
                    TEXSURF_VIEW(.layer = 2));
    assert_samples(texture, (texsurf_batch){0}, "sample_floats",
                   (txs_sample_job){.coords.columns = 4,
                                    .results.columns = 1,
                                    .shape = 4,
                                    .fetch = TXS_SAMPLE_LEVEL,
                                    .last_layer = 4});
    assert_samples(texture, (texsurf_batch){.fetch = TEXSURF_FETCH_GRADIENT}, "sample_floats",
                   (txs_sample_job){.coords.columns = 7,
                                    .results.columns = 1,
                                    .shape = 4,
                                    .fetch = TXS_SAMPLE_GRADIENT,
                                    .last_layer = 4});

    texture = new_texture(ARRAY(2D, RG8, 8, 8, .flags = TEXSURF_ARRAY_GATHER), NULL, NULL);
    assert_samples(
        texture, (texsurf_batch){.fetch = TEXSURF_FETCH_GATHER, .gather_channel = 1},
        "sample_floats",
        (txs_sample_job){
            .coords.columns = 2, .results.columns = 4, .shape = 1, .fetch = TXS_SAMPLE_GATHER + 1});

    ASSERT_OK(texsurf_texture_create_linear(
        context,
        TEXSURF_LINEAR_DESC(.format = TEXSURF_FORMAT_RG32F, .device = new_memory(64), .width = 8),
        &texture, &err));
    assert_samples(
        texture, (texsurf_batch){0}, "sample_floats",
        (txs_sample_job){.coords.columns = 1, .results.columns = 2, .fetch = TXS_SAMPLE_INDEX});
    texsurf_texture_release(texture);
}
END_TEST

START_TEST(strides_arrive_and_pageable_rows_are_staged)
{
    static float results[ROWS][4];
    texsurf_texture *texture = new_texture(ARRAY(2D, RGBA8, 8, 8), NULL, NULL);
    uint64_t coords = new_memory(8192);
    ASSERT_OK(texsurf_texture_sample(
        texture, TEXSURF_BATCH(.count = ROWS),
        TEXSURF_SOURCE(.device = coords, .offset = 4000, .stride_x = -4, .stride_channel = 3000),
        TEXSURF_TARGET(.host = results, .size = sizeof results), stream, &err));
    ck_assert_uint_eq(sent->copies, 1);
    ck_assert_uint_eq(sent->copy[0].to.address, (uintptr_t)results);
    ck_assert_uint_eq(sent->copy[0].extent[0], sizeof results);
    assert_job(texture, "sample_floats",
               &(txs_sample_job){.count = ROWS,
                                 .coords = {coords + 4000, -4, 3000, 2},
                                 .results = {sent->copy[0].from.address, 16, 4, 4},
                                 .shape = 1});
}
END_TEST

SUITE("sample-jobs")
{
    add_sent_fixture(tests);
    tcase_add_test(tests, each_shape_and_number_has_its_rows);
    tcase_add_test(tests, each_fetch_has_its_columns);
    tcase_add_test(tests, strides_arrive_and_pageable_rows_are_staged);
}
