/* What a streamed call asks of the driver, and how it ends when it is refused, stopped or fails. */
#include "cuda/runtime/audit.h"
#include "cuda/streamed/streamed.h"
#include "host/bricks/bricks.h"

enum {
    EDGE = 192,
    BUDGET = 8 << 20,
};

static const double oblique[] = {0.663, -0.473, 0.58, 22,  0.557, 0.83,
                                 0.04,  -41,    -0.5, 0.3, 0.814, 37};

static texsurf_context *contexts[2];
static texsurf_array_desc desc;
static texsurf_image *source, *result;
static texsurf_streaming streaming;
static texsurf_sampler sampler;

static void use_volumes(uint32_t edge)
{
    desc = *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R8, edge, edge, edge);
    desc.layers = 1;
    source = random_image(&(rng){1}, &desc);
    ASSERT_OK(texsurf_image_create(&desc, &result, &err));
}

static void set_up(void)
{
    for (uint32_t i = 0; i < COUNT_OF(contexts); i++)
        contexts[i] = make_context(TEXSURF_CONTEXT_DESC(.device = i, .copy_threads = 3));
    streaming =
        *TEXSURF_STREAMING(.contexts = contexts, .context_count = 1, .max_device_bytes = BUDGET);
    sampler = *TEXSURF_SAMPLER(.address = TEXSURF_ADDRESS_BORDER);
}

static void tear_down(void)
{
    texsurf_image_release(source);
    texsurf_image_release(result);
    for (uint32_t i = 0; i < COUNT_OF(contexts); i++)
        texsurf_context_release(contexts[i]);
    assert_books_closed();
}

static texsurf_status stream(const texsurf_resampling *resampling)
{
    texsurf_array_desc made = desc_of(result);
    return texsurf_memory_resample_streamed(
        TEXSURF_TARGET(ALL_OF(result)), (texsurf_extent[]){extent_of(&made)},
        TEXSURF_SOURCE(ALL_OF(source)), &desc, &sampler, resampling, &streaming, &err);
}

static const texsurf_resampling turn = {sizeof turn, .matrix = oblique, .matrix_count = 12};

static void assert_turned(void)
{
    texsurf_image *want = copy_of(result);
    ASSERT_OK(texsurf_image_resample(want, NULL, source, &sampler, &turn, &err));
    ck_assert(same_texels(result, want));
    texsurf_image_release(want);
}

static uint64_t used_on(texsurf_context *context)
{
    texsurf_memory_usage usage;
    ASSERT_OK(texsurf_context_get_usage(context, &usage, sizeof usage, &err));
    return usage.total_bytes - usage.free_bytes;
}

static int note_most_used(void *user, uint64_t done, uint64_t total)
{
    (void)done, (void)total;
    uint64_t *most = user;
    for (uint32_t i = 0; i < COUNT_OF(contexts); i++)
        most[i] = used_on(contexts[i]) > most[i] ? used_on(contexts[i]) : most[i];
    return 0;
}

/* These parts are large enough for the copy threads. */
START_TEST(two_devices_share_the_bricks_within_the_budget)
{
    uint64_t most[2] = {0};
    use_volumes(EDGE);
    tile_bytes = 32 << 10;
    streaming.context_count = 2;
    streaming.progress = note_most_used;
    streaming.user = most;
    ASSERT_OK(stream(&turn));
    assert_turned();
    ck_assert_uint_gt(double_calls("cuMemHostAlloc"), 0);
    for (uint32_t i = 0; i < COUNT_OF(contexts); i++)
        ck_assert(most[i] > BUDGET / 4 && most[i] <= BUDGET);
}
END_TEST

START_TEST(a_turned_volume_goes_up_less_than_twice)
{
    static txs_bricks bricks = {.texel_bytes = {[TXS_AREA_TARGET] = 2, [TXS_AREA_SOURCE] = 2},
                                .room = 680 << 20,
                                .tile_bytes = 4 << 20,
                                .row_cost = 80};
    static txs_box tiles[TXS_MOST_TILES];
    double matrix[12], parts = 0, sent = 0;
    for (int i = 0; i < 12; i++)
        matrix[i] = oblique[i] * (i % 4 == 3 ? 2048.0 / EDGE : 1);
    ASSERT_OK(texsurf_array_desc_resolve(
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R16, 2048, 2048, 2048), &desc,
        sizeof desc, &err));
    ASSERT_OK(txs_plan_in_parts((texsurf_extent[]){extent_of(&desc)}, &desc, NULL,
                                TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = 12), false,
                                &bricks.plan, &bricks.map, &err));
    ASSERT_OK(txs_cut_bricks(&bricks, &err));
    for (txs_brick brick; txs_next_brick(&bricks, &brick, &err) == TEXSURF_OK && brick.texels;) {
        parts += (double)brick.part[0].count * brick.part[1].count * brick.part[2].count;
        for (size_t i = txs_find_tiles(&bricks, &brick, tiles); i-- > 0;)
            sent += (double)tiles[i].count[0] * tiles[i].count[1] * tiles[i].count[2];
    }
    ck_assert(parts > 3 * 0x1p33 && sent > 0.75 * 0x1p33 && sent < 1.5 * 0x1p33);
}
END_TEST

START_TEST(a_small_device_is_its_own_budget)
{
    use_volumes(100);
    double_set_capacity(600 << 10);
    streaming.max_device_bytes = _i ? 1 << 30 : 0;
    ASSERT_OK(stream(&turn));
    assert_turned();
}
END_TEST

/* The slots' kernels and copies are all queued before the first wait. */
static int check_overlap(void *log, uint64_t done, uint64_t total)
{
    (void)done, (void)total;
    const double_log *sent = log;
    ck_assert_uint_eq(sent->launches, 4);
    ck_assert_uint_eq(double_calls("cuEventSynchronize"), 1);
    ck_assert_uint_eq(double_calls("cuStreamSynchronize"), 0);
    CUstream up = sent->copy[0].stream, down = sent->copy[1].stream;
    ck_assert(up != down && sent->launch[0].stream != up && sent->launch[0].stream != down);
    ck_assert(sent->copy[2].stream == up && sent->copy[3].stream == down);
    return 1;
}

START_TEST(pinned_bricks_overlap_and_can_be_stopped)
{
    use_volumes(EDGE);
    uint64_t bytes = texsurf_image_get_size(source);
    texsurf_buffer *pinned = make_buffer(contexts[0], TEXSURF_BUFFER_PINNED, 2 * bytes);
    char *memory = texsurf_buffer_get_host(pinned);
    streaming.progress = check_overlap;
    streaming.user = (void *)double_start_log();
    ASSERT_FAILS(
        texsurf_memory_resample_streamed(TEXSURF_TARGET(.host = memory + bytes, .size = bytes),
                                         (texsurf_extent[]){extent_of(&desc)},
                                         TEXSURF_SOURCE(.host = memory, .size = bytes), &desc, NULL,
                                         NULL, &streaming, &err),
        TEXSURF_E_CANCELLED, "stopped on request");
    ck_assert(!double_is_busy(memory));
    texsurf_buffer_release(pinned);
}
END_TEST

static const char *const fallible[] = {
    "cuMemGetInfo_v2", "cuStreamCreateWithPriority", "cuEventCreate", "cuMemAllocFromPoolAsync",
    "cuMemsetD8Async", "cuMemcpy3DAsync_v2",         "cuEventRecord", "cuStreamWaitEvent",
    "cuLaunchKernel",  "cuEventSynchronize"};

START_TEST(a_failing_driver_leaves_nothing_behind)
{
    use_volumes(24);
    sampler.filter = TEXSURF_FILTER_CUBIC;
    streaming.max_device_bytes = 240 << 10;
    for (unsigned skip = 0;; skip += 1 + skip / 2) {
        double_plan((double_fault){CUDA_ERROR_UNKNOWN, fallible[_i], skip, false});
        texsurf_status status = stream(NULL);
        const char *struck = double_struck();
        double_plan((double_fault){0});
        ck_assert_uint_eq(status, struck || skip == 0 ? TEXSURF_E_DRIVER : TEXSURF_OK);
        if (!struck)
            break;
    }
}
END_TEST

START_TEST(contexts_on_one_device_share_its_memory)
{
    use_volumes(100);
    double_set_capacity(900 << 10);
    streaming.contexts = (texsurf_context *[]){contexts[0], contexts[0], contexts[0]};
    streaming.context_count = 3;
    streaming.max_device_bytes = _i ? 1 << 30 : 0;
    ASSERT_OK(stream(&turn));
    assert_turned();
}
END_TEST

/* Points all over the source and around it, one for each texel of the result. */
static texsurf_source scatter_points(void)
{
    size_t count = 3 * texsurf_image_get_size(result);
    float *values = malloc(count * sizeof *values);
    rng rng = {2};
    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_real(&rng, -3, desc.width + 3);
    return *TEXSURF_SOURCE(.host = values, .size = count * sizeof *values);
}

static void use_small_result(void)
{
    texsurf_image_release(result);
    result = random_image(&(rng){3}, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, desc.format, 6, 6, 6));
}

/* The first texels lie at an edge, and need less than later ones. */
START_TEST(the_budget_that_a_refusal_names_is_enough)
{
    static const double far[] = {5e8, 0, 0, 0, 0, 5e8, 0, 0, 0, 0, 5e8, 0};
    use_volumes(40);
    use_small_result();
    texsurf_source points = scatter_points();
    const texsurf_resampling *maps[] = {NULL, TEXSURF_RESAMPLING(.coords = &points),
                                        TEXSURF_RESAMPLING(.matrix = far, .matrix_count = 12)};
    sampler = *TEXSURF_SAMPLER(.address = (texsurf_address)(1 + _i / 3),
                               .filter = _i == 0 ? TEXSURF_FILTER_AREA : TEXSURF_FILTER_EXACT);
    streaming.max_device_bytes = 1000;
    ASSERT_RULE(stream(maps[_i % 3]), RESAMPLE_BUDGET);
    streaming.max_device_bytes = strtoull(strstr(err.message, "budget of") + 9, NULL, 10);
    ASSERT_OK(stream(maps[_i % 3]));
    free((void *)points.host);
}
END_TEST

/* Going through them all beforehand would take hours, with no progress to show or to stop. */
START_TEST(countless_bricks_start_at_once)
{
    static txs_bricks bricks = {.texel_bytes = {[TXS_AREA_TARGET] = 1, [TXS_AREA_SOURCE] = 1},
                                .room = 10 << 10};
    ASSERT_OK(texsurf_array_desc_resolve(
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R8, 16384, 16384, 16384), &desc,
        sizeof desc, &err));
    ASSERT_OK(txs_plan_in_parts((texsurf_extent[]){extent_of(&desc)}, &desc, NULL, &turn, false,
                                &bricks.plan, &bricks.map, &err));
    ASSERT_OK(txs_cut_bricks(&bricks, &err));
    txs_brick first;
    ASSERT_OK(txs_next_brick(&bricks, &first, &err));
    ck_assert_uint_gt(first.texels, 0);
    ck_assert_mem_eq(first.box.origin, (uint32_t[3]){0}, sizeof first.box.origin);
}
END_TEST

static int move_points(void *user, uint64_t done, uint64_t total)
{
    (void)done, (void)total;
    const texsurf_source *points = user;
    memset((void *)points->host, 0, points->size);
    return 0;
}

START_TEST(coordinates_must_stay_as_they_are)
{
    use_volumes(40);
    use_small_result();
    texsurf_source points = scatter_points();
    const texsurf_resampling *resampling = TEXSURF_RESAMPLING(.coords = &points);
    streaming.max_device_bytes = 48 << 10;
    ASSERT_RULE(texsurf_memory_resample_streamed(
                    TEXSURF_TARGET(.host = (char *)points.host + 8, .size = points.size - 8),
                    TEXSURF_EXTENT(.format = desc.format, .width = 6, .height = 6, .depth = 6),
                    TEXSURF_SOURCE(ALL_OF(source)), &desc, NULL, resampling, &streaming, &err),
                COPY_OVERLAP);
    ASSERT_SAYS("coords, at");

    streaming.progress = move_points;
    streaming.user = &points;
    ASSERT_RULE(stream(resampling), COPY_OVERLAP);
    ASSERT_SAYS("changed during the call");
    free((void *)points.host);
}
END_TEST

START_TEST(mistakes_are_refused)
{
    use_volumes(6);
    texsurf_extent extent = extent_of(&desc);
    const texsurf_target *to = TEXSURF_TARGET(ALL_OF(result));
    ASSERT_RULE(texsurf_memory_resample_streamed(to, &extent, TEXSURF_SOURCE(.device = 512), &desc,
                                                 NULL, NULL, &streaming, &err),
                MEMORY_KIND);
    ASSERT_RULE(texsurf_memory_resample_streamed(to, &extent, TEXSURF_SOURCE(ALL_OF(result)), &desc,
                                                 NULL, NULL, &streaming, &err),
                COPY_OVERLAP);
    ASSERT_RULE(
        texsurf_memory_resample_streamed(to, &extent, TEXSURF_SOURCE(ALL_OF(source)),
                                         TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_CUBE, desc.format, 6, 6),
                                         NULL, NULL, &streaming, &err),
        RESAMPLE_SOURCE);
    ASSERT_RULE(stream(TEXSURF_RESAMPLING(.matrix = oblique, .matrix_count = 6)), RESAMPLE_MATRIX);
    streaming.contexts = (texsurf_context *[]){NULL};
    ASSERT_RULE(stream(NULL), NULL_ARG);
    streaming.context_count = 0;
    ASSERT_RULE(stream(NULL), NULL_ARG);
}
END_TEST

SUITE("streamed calls")
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, two_devices_share_the_bricks_within_the_budget);
    tcase_add_test(tests, a_turned_volume_goes_up_less_than_twice);
    tcase_add_loop_test(tests, a_small_device_is_its_own_budget, 0, 2);
    tcase_add_test(tests, pinned_bricks_overlap_and_can_be_stopped);
    tcase_add_loop_test(tests, a_failing_driver_leaves_nothing_behind, 0, COUNT_OF(fallible));
    tcase_add_loop_test(tests, contexts_on_one_device_share_its_memory, 0, 2);
    tcase_add_loop_test(tests, the_budget_that_a_refusal_names_is_enough, 0,
                        3 * TEXSURF_ADDRESS_BORDER_CENTRES);
    tcase_add_test(tests, countless_bricks_start_at_once);
    tcase_add_test(tests, coordinates_must_stay_as_they_are);
    tcase_add_test(tests, mistakes_are_refused);
}
