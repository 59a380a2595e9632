/* The jobs of the kernels that blend over windows. */
#include "blend/job.h"
#include "blend_cases.h"
#include "cuda/sent.h"

/* A block whose columns do not fit its shared memory must have a single window. */
static void assert_tiles_fit(const txs_blend_job *job, int run_texels, const char *name)
{
    const txs_blend_map *map = &job->map;
    for (int left = 0; job->tile_width > 1 && left < map->count[0]; left += job->tile_width) {
        txs_split a = txs_scaled_position(map, 0, left);
        txs_split b = txs_scaled_position(map, 0, left + job->tile_width - 1);
        bool mirrors = map->matrix[0][0] < 0;
        int first = txs_first_within(mirrors ? b : a, map->window.reach[0]) & -run_texels;
        int last = txs_last_within(mirrors ? a : b, map->window.reach[0]);
        ck_assert_msg(last - first < TXS_BLEND_THREADS * run_texels, "%s", name);
    }
}

START_TEST(every_case_has_a_whole_kernel_and_tiles_that_fit)
{
    blend_case test;
    texsurf_image *result;
    draw_blend_case(_i, &test);
    ASSERT_OK(texsurf_image_create(&test.target, &result, &err));
    run_blend_case(context, &test, result);

    texsurf_format_info info = info_of(desc_of(test.source).format);
    int values = info.block_edge > 1 || info.channel_bits == 32 ? 4 : 8, blends = 0;
    for (unsigned i = 0; i < sent->launches && i < DOUBLE_LOGGED; i++) {
        ck_assert_msg(!strchr(sent->launch[i].ptx, '#'), "%s lacks a piece", test.name);
        blends += strstr(sent->launch[i].ptx, ".entry blend_") != NULL;
        if (strstr(sent->launch[i].ptx, ".entry blend_scaled"))
            assert_tiles_fit((const txs_blend_job *)sent->launch[i].job,
                             values / (int)info.channels, test.name);
    }
    ck_assert_msg(blends == 1, "%s took %d kernels", test.name, blends);
    texsurf_image_release(result);
    release_blend_case(&test);
}
END_TEST

START_TEST(a_picture_is_shrunk_in_runs_of_eight_values)
{
    texsurf_array *source = ARRAY(2D, RGBA8, 1001, 600), *target = ARRAY(2D, RGBA8, 250, 150);
    const double quarter[] = {4, 0, 0, 0, 4, 0};
    ASSERT_OK(texsurf_array_resample(
        target, NULL, source,
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LANCZOS, .address_y = TEXSURF_ADDRESS_WRAP),
        TEXSURF_RESAMPLING(.matrix = quarter, .matrix_count = 6), stream, &err));
    const txs_blend_job *job = JOB(txs_blend_job, 0, "blend_scaled");
    ck_assert_int_eq(job->run_end, 1000);
    ck_assert_int_eq(job->tile_width, 50);
    ck_assert_int_eq(job->map.matrix[1][3], 3LL << 31);
    ck_assert_float_eq(job->map.window.reach[1], 12);
    ASSERT_SHAPE(0, {5, 38, 1}, {TXS_BLEND_THREADS, 1, 1});
    assert_made_for(0, CHOICES(TXS_ACCESS_PLANE, TXS_TYPE_UNORM8, 4, 0, 4, TXS_ACCESS_PLANE,
                               TXS_TYPE_UNORM8, 4, 8, TXS_LANCZOS,
                               TXS_BLEND_TWO_QUADS, [TXS_RESAMPLE_ADDRESS] = TXS_CLAMP, TXS_WRAP));
}
END_TEST

SUITE("blend jobs")
{
    add_sent_fixture(tests);
    tcase_add_loop_test(tests, every_case_has_a_whole_kernel_and_tiles_that_fit, 0, BLEND_CASES);
    tcase_add_test(tests, a_picture_is_shrunk_in_runs_of_eight_values);
}
