/* The jobs of the kernels that blend over windows. */
#include "blend/job.h"
#include "blend_cases.h"
#include "core/base/arithmetic.h"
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

/* Each strip's list must hold all the rows that its windows reach. */
static void assert_lists_fit(const txs_blend_job *job, bool is_area, int rows, const char *name)
{
    const txs_blend_map *map = &job->map;
    int height = job->tile_height, shared = is_area ? 1 : rows;
    ck_assert(height * job->list_lines <= TXS_SCALE_CELLS(is_area ? TXS_AREA : TXS_LANCZOS) &&
              height <= TXS_SCALE_TILE_ROWS);
    /* Whole warps make the lists. */
    int listers = height << job->row_lanes_log;
    ck_assert(listers % 32 == 0 && listers <= TXS_BLEND_THREADS);
    ck_assert(height == rows || (job->list_lines == job->most_lines && job->tile_width > 1));
    for (int top = 0; map->size[1] > 1 && top < map->count[1]; top += shared) {
        txs_split a = txs_scaled_position(map, 1, top);
        txs_split b = txs_scaled_position(map, 1, TXS_MIN(top + shared, map->count[1]) - 1);
        bool mirrors = map->matrix[1][1] < 0;
        if (txs_last_within(mirrors ? a : b, map->window.reach[1]) -
                txs_first_within(mirrors ? b : a, map->window.reach[1]) >=
            job->most_lines)
            ck_abort_msg("%s: the list of row %d is too short", name, top);
    }
}

static void assert_whole(const char *name)
{
    for (unsigned i = 0; i < sent->launches && i < DOUBLE_LOGGED; i++)
        ck_assert_msg(!strchr(sent->launch[i].ptx, '#'), "%s lacks a piece", name);
}

START_TEST(every_case_has_a_whole_kernel_and_tiles_that_fit)
{
    blend_case test;
    texsurf_image *result;
    draw_blend_case(_i, &test);
    ASSERT_OK(texsurf_image_create(&test.target, &result, &err));
    run_blend_case(context, &test, result);

    texsurf_format_info info = info_of(desc_of(test.source).format);
    int blends = 0;
    assert_whole(test.name);
    for (unsigned i = 0; i < sent->launches && i < DOUBLE_LOGGED; i++) {
        bool scales = strstr(sent->launch[i].ptx, "_scaled") != NULL;
        blends += scales || strstr(sent->launch[i].ptx, ".entry blend_");
        if (!scales)
            continue;
        const txs_blend_job *job = (const txs_blend_job *)sent->launch[i].job;
        int values = strstr(sent->launch[i].ptx, "_scaled_by_8") ? 8 : 4;
        assert_tiles_fit(job, values / (int)info.channels, test.name);
        assert_lists_fit(job, test.sampler.filter == TEXSURF_FILTER_AREA,
                         TXS_SCALE_ROWS((int)test.sampler.filter, values / 4), test.name);
    }
    ck_assert_msg(blends == 1 || _i >= PLAIN_BLEND_CASES, "%s took %d kernels", test.name, blends);
    texsurf_image_release(result);
    release_blend_case(&test);
}
END_TEST

/* They are too wide, too tall or too deep for one sum, and the last is none of those. */
START_TEST(large_windows_are_summed_in_passes)
{
    static const uint32_t sizes[][3] = {{4000, 2, 2}, {8, 400, 2}, {8, 100, 100}, {8, 8, 8}};
    const uint32_t *size = sizes[_i];
    ASSERT_OK(texsurf_array_resample(
        ARRAY(3D, R32F, 2, 2, 2), NULL, ARRAY(3D, R32F, size[0], size[1], size[2]),
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_AREA), NULL, stream, &err));
    unsigned traits = 3 << TXS_BLEND_GROUPS_BIT | (_i < 3 ? TXS_BLEND_IN_PASSES : 0);
    assert_made_for(0, CHOICES(TXS_ACCESS_VOLUME, TXS_TYPE_WORD, 4, 0, 1, TXS_ACCESS_VOLUME,
                               TXS_TYPE_WORD, 4, 16, TXS_AREA,
                               traits, [TXS_RESAMPLE_ADDRESS] = TXS_CLAMP, TXS_CLAMP, TXS_CLAMP));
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
    const txs_blend_job *job = JOB(txs_blend_job, 0, "lanczos_scaled_by_8");
    /* Four windows of 24 rows, four rows apart, reach 36. */
    ck_assert_int_eq(job->most_lines, 40);
    ck_assert_int_eq(job->run_end, 1000);
    ck_assert_uint_eq(job->gap_log, 4);
    ck_assert_float_eq(job->damping, 1.0F / 1024);
    ck_assert_int_eq(job->tile_width, 50);
    ck_assert_int_eq(job->map.matrix[1][3], 3LL << 31);
    ck_assert_float_eq(job->map.window.reach[1], 12);
    ASSERT_SHAPE(0, {5, 38, 1}, {TXS_BLEND_THREADS, 1, 1});
    assert_made_for(0, CHOICES(TXS_ACCESS_PLANE, TXS_TYPE_UNORM8, 4, 0, 4, TXS_ACCESS_PLANE,
                               TXS_TYPE_UNORM8, 4, 8, TXS_LANCZOS,
                               2 << TXS_BLEND_GROUPS_BIT, [TXS_RESAMPLE_ADDRESS] = TXS_CLAMP,
                               TXS_WRAP));
}
END_TEST

START_TEST(mips_with_a_meaning_have_whole_kernels)
{
    rng rng = {(uint64_t)_i};
    texsurf_mips mips;
    texsurf_array_desc desc = draw_meaningful_mips(&rng, _i, &mips);
    ASSERT_OK(texsurf_array_generate_mips(new_array(&desc), &mips, stream, &err));
    assert_whole(texsurf_format_get_name(desc.format));
}
END_TEST

START_TEST(coverage_is_counted_once_and_then_searched_in_each_level)
{
    texsurf_array *array = ARRAY(CUBE_LAYERED, RGBA8, 40, 40, .layers = 3, .levels = 2);
    ASSERT_OK(texsurf_array_generate_mips(
        array, TEXSURF_MIPS(.layer = 1, .alpha = TEXSURF_ALPHA_WEIGHTED, .alpha_coverage = 0.2F),
        stream, &err));
    ck_assert_uint_eq(sent->launches, 3 + TXS_KEY_DIGITS);
    surface_on(JOB(txs_level_job, 0, "reduce_level")->source.base, array, 0);
    ASSERT_SHAPE(0, {2, 3, 12}, {TXS_BLEND_THREADS, 1, 1});
    const txs_level_job *first = JOB(txs_level_job, 1, "count_coverage");
    surface_on(first->source.base, array, 0);
    for (int digit = 0; digit <= TXS_KEY_DIGITS; digit++) {
        const txs_level_job *job = JOB(txs_level_job, 2 + (unsigned)digit,
                                       digit < TXS_KEY_DIGITS ? "count_coverage" : "keep_coverage");
        surface_on(job->target.base, array, 1);
        ck_assert_int_eq(job->digit, digit);
        ck_assert_int_eq(job->first_slice, 6);
        ck_assert_uint_eq(job->first_tallies, first->tallies);
        ck_assert_uint_eq(job->tallies, first->tallies + 2 * sizeof(txs_tally));
        ck_assert_double_eq(job->share, 0.25);
        ck_assert_float_eq(job->rule.least_passing, 52 / 255.0F);
        ck_assert_float_eq(job->rule.greatest_failing, 50 / 255.0F);
    }
}
END_TEST

SUITE("blend jobs")
{
    add_sent_fixture(tests);
    tcase_add_loop_test(tests, every_case_has_a_whole_kernel_and_tiles_that_fit, 0, BLEND_CASES);
    tcase_add_loop_test(tests, mips_with_a_meaning_have_whole_kernels, 0, MIPS_CASES);
    tcase_add_test(tests, coverage_is_counted_once_and_then_searched_in_each_level);
    tcase_add_loop_test(tests, large_windows_are_summed_in_passes, 0, 4);
    tcase_add_test(tests, a_picture_is_shrunk_in_runs_of_eight_values);
}
