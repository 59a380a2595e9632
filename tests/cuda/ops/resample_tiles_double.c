/* How the layout of a resampling's target decides its tiles and their stores. */
#include "cuda/ops/resample_sent.h"

/* Of a volume, and of a picture whose colours lie along x. */
START_TEST(from_memory_into_memory_warps_lie_along_rows)
{
    const uint32_t width = _i ? 3 : 72;
    ASSERT_OK(texsurf_memory_resample(
        context, TEXSURF_TARGET(.device = new_memory(1 << 20)),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = width, .height = 50, .depth = 60),
        TEXSURF_SOURCE(.device = new_memory(1 << 20)),
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R32F, width, 40, 40), NULL, NULL,
        stream, &err));
    const txs_resample_job *job = JOB(txs_resample_job, 0, "nearest_by_matrix");
    ck_assert_uint_eq(job->tile.pass_log[0], _i ? 2 : 5);
    ck_assert_uint_eq(1U << (job->tile.pass_log[0] + job->tile.pass_log[1]), TXS_RESAMPLE_THREADS);
    ck_assert_uint_eq(job->tile.passes, 1U << job->tile.size_log[2]);
    assert_covered(job);
}
END_TEST

START_TEST(a_cubic_that_is_mostly_border_stages_nothing)
{
    const double step = _i ? 3 : 1;
    const double matrix[] = {step, 0.1, 0, 0, 0, step, 0.1, 0, 0.1, 0, step, 0};
    ASSERT_OK(texsurf_memory_resample(
        context, TEXSURF_TARGET(.device = new_memory(1 << 22)),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = 128, .height = 128, .depth = 64),
        TEXSURF_SOURCE(.device = new_memory(1 << 22)),
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R32F, 128, 128, 64),
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_CUBIC, .address = TEXSURF_ADDRESS_BORDER),
        TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = 12), stream, &err));
    const txs_resample_job *job =
        JOB(txs_resample_job, 0, _i ? "cubic_by_matrix" : "cubic_staged_by_matrix");
    ck_assert_uint_eq(job->tile.pass_log[0], _i ? 5 : 4);
}
END_TEST

START_TEST(bytes_in_odd_rows_are_staged_only_for_short_steps)
{
    const uint32_t width = _i ? 127 : 128;
    double matrix[] = {0.8, -0.6, 0, 0, 0.6, 0.8, 0.3, 0, 0, -0.3, 0.9, 0};
    for (size_t i = 0; i < COUNT_OF(matrix); i++)
        matrix[i] *= _i == 2 ? 0.6 : 1.6;
    ASSERT_OK(texsurf_memory_resample(
        context, TEXSURF_TARGET(.device = new_memory(1 << 20)),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R8, .width = 64, .height = 64, .depth = 64),
        TEXSURF_SOURCE(.device = new_memory(1 << 20)),
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R8, width, 64, 64),
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_EXACT),
        TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = 12), stream, &err));
    assert_covered(
        JOB(txs_resample_job, 0, _i == 1 ? "exact_by_matrix" : "exact_staged_by_matrix"));
}
END_TEST

static const struct {
    texsurf_format format;
    texsurf_filter filter;
    uint32_t width, depth;
    double step;
    const char *kernel;
    unsigned width_log; /* Of the threads. */
    bool clamps;
} turns[] = {
    {TEXSURF_FORMAT_R32F, TEXSURF_FILTER_EXACT, 256, 0, 1, "exact_staged_by_matrix", 5, true},
    {TEXSURF_FORMAT_R32F, TEXSURF_FILTER_EXACT, 256, 0, 1, "exact_by_matrix", 5, false},
    {TEXSURF_FORMAT_R8, TEXSURF_FILTER_EXACT, 256, 256, 1, "exact_staged_by_matrix", 4, false},
    {TEXSURF_FORMAT_R8, TEXSURF_FILTER_EXACT, 256, 256, 2, "exact_by_matrix", 3, false},
    {TEXSURF_FORMAT_R8, TEXSURF_FILTER_EXACT, 255, 256, 1, "exact_by_matrix", 4, false},
    {TEXSURF_FORMAT_R32F, TEXSURF_FILTER_EXACT, 256, 256, 1.7, "exact_by_matrix", 5, false},
    {TEXSURF_FORMAT_R32F, TEXSURF_FILTER_CUBIC, 256, 256, 1.4, "cubic_staged_by_matrix", 3, false},
    {TEXSURF_FORMAT_R32F, TEXSURF_FILTER_CUBIC, 9, 256, 1.7, "cubic_by_matrix", 1, false},
    {TEXSURF_FORMAT_R32F, TEXSURF_FILTER_CUBIC, 256, 0, 1.4, "cubic_staged_by_matrix", 5, false},
    {TEXSURF_FORMAT_R32F, TEXSURF_FILTER_CUBIC, 256, 0, 3, "cubic_by_matrix", 3, false},
};

START_TEST(a_turn_is_staged_only_where_that_saves_accesses)
{
    const uint32_t width = turns[_i].width, depth = turns[_i].depth;
    const texsurf_format format = turns[_i].format;
    double volume[] = {0.8, -0.6, 0, 0, 0.6, 0.8, 0.3, 0, 0, -0.3, 0.9, 0};
    double plane[] = {0.8, -0.6, 0, 0.6, 0.8, 0};
    double *matrix = depth ? volume : plane;
    const uint32_t count = depth ? COUNT_OF(volume) : COUNT_OF(plane);
    for (uint32_t i = 0; i < count; i++)
        matrix[i] *= turns[_i].step;
    const size_t bytes = 4ULL * width * 64 * (depth + 1);
    ASSERT_OK(texsurf_memory_resample(
        context, TEXSURF_TARGET(.device = new_memory(bytes)),
        TEXSURF_EXTENT(.format = format, .width = width, .height = 64, .depth = depth),
        TEXSURF_SOURCE(.device = new_memory(bytes)),
        TEXSURF_ARRAY_DESC(depth ? TEXSURF_SHAPE_3D : TEXSURF_SHAPE_2D, format, width, 64, depth),
        TEXSURF_SAMPLER(.filter = turns[_i].filter, .address = turns[_i].clamps
                                                                   ? TEXSURF_ADDRESS_CLAMP
                                                                   : TEXSURF_ADDRESS_MIRROR),
        TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = count), stream, &err));
    const txs_resample_job *job = JOB(txs_resample_job, 0, turns[_i].kernel);
    ck_assert_uint_eq(job->tile.pass_log[0], turns[_i].width_log);
    assert_covered(job);
}
END_TEST

/* A clamp gathers the same positions on a few edges. */
START_TEST(a_steep_matrix_scatters_unless_it_is_clamped)
{
    const double matrix[] = {0, 0, 5, 0, 5, 0, 0, 0, 0, 5, 0, 0};
    ASSERT_OK(texsurf_memory_resample(
        context, TEXSURF_TARGET(.device = new_memory(1 << 20)),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = 64, .height = 64, .depth = 64),
        TEXSURF_SOURCE(.device = new_memory(1 << 20)),
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R32F, 64, 64, 64),
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_CUBIC,
                        .address = _i ? TEXSURF_ADDRESS_MIRROR : TEXSURF_ADDRESS_CLAMP),
        TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = 12), stream, &err));
    const txs_resample_job *job = JOB(txs_resample_job, 0, "cubic_by_matrix");
    ck_assert_uint_eq(job->tile.pass_log[0], _i ? 3 : 4);
    assert_covered(job);
}
END_TEST

static const struct {
    uint32_t channels, width, height;
    bool turns_slices;
    unsigned most_skew, walk, traits;
} skews[] = {
    {1, 96, 51, false, 0, 2, TXS_TRAIT_STRAIGHT},
    {1, 95, 51, false, 7, 1, TXS_TRAIT_STRAIGHT | TXS_TRAIT_SKEWED},
    {2, 95, 51, false, 3, 1, TXS_TRAIT_STRAIGHT | TXS_TRAIT_SKEWED},
    {1, 95, 51, true, 7, 1, TXS_TRAIT_SKEWED},
    {1, 95, 48, true, 7, 2, TXS_TRAIT_STRAIGHT | TXS_TRAIT_SKEWED},
    {1, 95, 11, false, 0, 2, TXS_TRAIT_STRAIGHT},
    {1, 31, 51, false, 0, 2, TXS_TRAIT_STRAIGHT},
};

START_TEST(rows_that_start_within_a_sector_are_skewed)
{
    const double sine = skews[_i].turns_slices ? 0.5 : 0;
    const double matrix[] = {0.75, -sine, 0, 0, sine, 0.75, 0, 0, 0, 0, 1, 0};
    const unsigned channels = skews[_i].channels, bytes = 4 * channels;
    const texsurf_format format = channels == 1 ? TEXSURF_FORMAT_R32F : TEXSURF_FORMAT_RG32F;
    ASSERT_OK(texsurf_memory_resample(
        context, TEXSURF_TARGET(.device = new_memory(1 << 20)),
        TEXSURF_EXTENT(.format = format, .width = skews[_i].width, .height = skews[_i].height,
                       .depth = 20),
        TEXSURF_SOURCE(.device = new_memory(1 << 20)),
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, format, 40, 40, 40), NULL,
        TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = 12), stream, &err));
    const txs_resample_job *job = JOB(txs_resample_job, 0, "nearest_by_matrix");
    ck_assert_uint_eq(job->tile.most_skew, skews[_i].most_skew);
    assert_made_for(
        0, CHOICES(SOURCE(MEMORY, WORD, bytes, channels),
                   TARGET(MEMORY, WORD, bytes, bytes), [TXS_RESAMPLE_WALK] = skews[_i].walk,
                   [TXS_RESAMPLE_TRAITS] = TXS_TRAIT_ROWS | skews[_i].traits,
                   [TXS_RESAMPLE_ADDRESS] = TXS_CLAMP, TXS_CLAMP, TXS_CLAMP));
    assert_covered(job);
}
END_TEST

START_TEST(many_points_in_odd_rows_are_cut_into_whole_tiles)
{
    const uint64_t points = 401ULL * 403 * 9;
    const uint64_t target = new_memory(4 * points), coords = new_memory(12 * points);
    ASSERT_OK(texsurf_memory_resample(
        context, TEXSURF_TARGET(.device = target),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = 401, .height = 403, .depth = 9),
        TEXSURF_SOURCE(.device = new_memory(1 << 20)),
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R32F, 40, 40, 40),
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_EXACT),
        TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.device = coords)), stream, &err));
    ck_assert_uint_eq(sent->launches, 2);
    uint64_t done = 0;
    for (unsigned i = 0; i < sent->launches; i++) {
        const txs_resample_job *job = JOB(txs_resample_job, i, "exact_by_coords");
        ck_assert_int_eq(job->count[0], i ? points % 384 : 384);
        ck_assert_uint_eq(job->target.base, target + 4 * done);
        ck_assert_uint_eq(job->coords.base, coords + 12 * done);
        ck_assert(job->target.stride[1] == 4L * 384 && job->coords.stride[1] == 12L * 384);
        done += (uint64_t)job->count[0] * (uint64_t)job->count[1] * (uint64_t)job->count[2];
    }
    ck_assert_uint_eq(done, points);
}
END_TEST

START_TEST(coordinates_leave_the_cache_only_to_a_small_source)
{
    const uint32_t depth = _i ? 256 : 64;
    ASSERT_OK(texsurf_memory_resample(
        context, TEXSURF_TARGET(.device = new_memory(1 << 10)),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = 256),
        TEXSURF_SOURCE(.device = new_memory(depth << 20)),
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R32F, 512, 512, depth), NULL,
        TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.device = new_memory(1 << 12))), stream, &err));
    assert_made_for(0,
                    CHOICES(SOURCE(MEMORY, WORD, 4, 1), TARGET(MEMORY, WORD, 4, 4),
                            [TXS_RESAMPLE_TRAITS] = TXS_TRAIT_ROWS | (_i ? 0 : TXS_TRAIT_STREAMS),
                            [TXS_RESAMPLE_ADDRESS] = TXS_CLAMP, TXS_CLAMP, TXS_CLAMP));
}
END_TEST

/* A gap after each row of the target, or of the coordinates, keeps the rows apart. */
START_TEST(dense_coordinates_in_short_rows_make_one_line)
{
    ASSERT_OK(texsurf_memory_resample(
        context, TEXSURF_TARGET(.device = new_memory(1 << 20), .stride_y = _i == 1 ? 128 : 0),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = 20, .height = 30, .depth = 40),
        TEXSURF_SOURCE(.device = new_memory(1 << 20)),
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R32F, 40, 40, 40),
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_EXACT, .address = TEXSURF_ADDRESS_MIRROR),
        TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.device = new_memory(1 << 20),
                                                    .stride_y = _i == 2 ? 256 : 0)),
        stream, &err));
    const txs_resample_job *job = JOB(txs_resample_job, 0, "exact_by_coords");
    ck_assert_int_eq(job->count[0], _i ? 20 : 20 * 30 * 40);
    ck_assert_int_eq(job->count[0] * job->count[1] * job->count[2], 20 * 30 * 40);
    ck_assert_uint_eq(job->inverse_period[1], UINT32_MAX / 80);
    assert_covered(job);
}
END_TEST

START_TEST(wide_stores_need_alignment)
{
    texsurf_array *source = ARRAY(3D, R32F, 8, 8, 8);
    texsurf_array *target = ARRAY(3D, R32F, 24, 8, 8);
    const texsurf_extent *extent =
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = 8, .height = 8, .depth = 8);
    uint64_t memory = new_memory(1 << 16);
    uint32_t x = (uint32_t)_i;
    const texsurf_target places[] = {
        *TEXSURF_TARGET(.device = memory + 4 * x),
        *TEXSURF_TARGET(.device = memory, .stride_y = 32 + 4 * x, .stride_z = 512),
        *TEXSURF_TARGET(.device = memory, .stride_z = 512 + 4 * x)};
    ASSERT_OK(texsurf_array_resample(target, TEXSURF_REGION(.x = x, .width = 8), source, NULL, NULL,
                                     stream, &err));
    for (size_t i = 0; i < COUNT_OF(places); i++)
        ASSERT_OK(
            texsurf_array_resample_to_memory(&places[i], extent, source, NULL, NULL, stream, &err));

    unsigned bytes = (unsigned[]){16, 4, 8, 4, 16}[x];
    for (unsigned i = 0; i <= COUNT_OF(places); i++)
        assert_made_for(
            i,
            CHOICES(SOURCE(VOLUME, WORD, 4, 1),
                    TARGET(i ? MEMORY : VOLUME, WORD, 4, bytes), [TXS_RESAMPLE_WALK] = 2,
                    [TXS_RESAMPLE_TRAITS] = TXS_TRAIT_STRAIGHT, [TXS_RESAMPLE_ADDRESS] = TXS_CLAMP,
                    TXS_CLAMP, TXS_CLAMP));
}
END_TEST

SUITE("resample-tiles")
{
    add_sent_fixture(tests);
    tcase_add_loop_test(tests, from_memory_into_memory_warps_lie_along_rows, 0, 2);
    tcase_add_loop_test(tests, a_cubic_that_is_mostly_border_stages_nothing, 0, 2);
    tcase_add_loop_test(tests, bytes_in_odd_rows_are_staged_only_for_short_steps, 0, 3);
    tcase_add_loop_test(tests, a_turn_is_staged_only_where_that_saves_accesses, 0, COUNT_OF(turns));
    tcase_add_loop_test(tests, a_steep_matrix_scatters_unless_it_is_clamped, 0, 2);
    tcase_add_loop_test(tests, rows_that_start_within_a_sector_are_skewed, 0, COUNT_OF(skews));
    tcase_add_test(tests, many_points_in_odd_rows_are_cut_into_whole_tiles);
    tcase_add_loop_test(tests, coordinates_leave_the_cache_only_to_a_small_source, 0, 2);
    tcase_add_loop_test(tests, dense_coordinates_in_short_rows_make_one_line, 0, 3);
    tcase_add_loop_test(tests, wide_stores_need_alignment, 0, 5);
}
