/* What mappings and writes of tiles send to the driver, and that none of it disturbs a host. */
#include "copy/job.h"
#include "cuda/guest/host.h"
#include "cuda/sent.h"
#include "cuda/sparse/tiled.h"

#define LIST(...) ((const uint32_t[]){__VA_ARGS__})
#define COUNTED(...) LIST(__VA_ARGS__), COUNT_OF(LIST(__VA_ARGS__))

/* 8x3 tiles, of which the edges cut the last, and 4x2 more in level 1. Then comes the tail. */
#define PLANE DESC(2D, R32F, 1010, 300, .levels = 3)

static texsurf_array *array;
static texsurf_tile_pool *pool;

static void set_up(void)
{
    array = make_backed(context, PLANE, TEXSURF_BACKING_SPARSE);
    pool = make_pool(context, 64);
}

static void tear_down(void)
{
    texsurf_array_release(array);
    texsurf_tile_pool_release(pool);
}

/* Level, x, y, width, height and slot. */
static void assert_entry(unsigned index, const uint32_t want[6])
{
    const CUarrayMapInfo *entry = &sent->mapping[index];
    __typeof__(entry->subresource.sparseLevel) at = entry->subresource.sparseLevel;
    const uint32_t got[] = {at.level,       at.offsetX,      at.offsetY,
                            at.extentWidth, at.extentHeight, (uint32_t)(entry->offset >> 16)};
    for (int i = 0; i < 6; i++)
        ck_assert_uint_eq(got[i], want[i]);
}

START_TEST(neighbours_are_merged_into_rows)
{
    ck_assert_uint_eq(sent->array[0].desc.Flags, CUDA_ARRAY3D_SPARSE);
    ASSERT_OK(texsurf_array_map_tiles(array, COUNTED(7, 2, 8, 6, 1, 3, 24, 2), pool,
                                      LIST(11, 40, 12, 10, 1, 9, 0, 2), stream, &err));
    ck_assert_uint_eq(double_calls("cuMemMapArrayAsync"), 1);
    ck_assert_uint_eq(sent->mappings, 5);
    assert_entry(0, LIST(0, 128, 0, 256, 128, 1));
    assert_entry(1, LIST(0, 384, 0, 128, 128, 9));
    assert_entry(2, LIST(0, 768, 0, 242, 128, 10));
    assert_entry(3, LIST(0, 0, 128, 128, 128, 12));
    assert_entry(4, LIST(1, 0, 0, 128, 128, 0));

    double_start_log();
    ASSERT_OK(texsurf_array_unmap(array, TEXSURF_REGION(0), stream, &err));
    ASSERT_OK(texsurf_array_unmap(array, TEXSURF_REGION(0), stream, &err));
    ck_assert_uint_eq(sent->mappings, 2);
    assert_entry(0, LIST(0, 128, 0, 882, 128, 0));
    assert_entry(1, LIST(0, 0, 128, 128, 128, 0));
}
END_TEST

START_TEST(a_refused_or_failed_mapping_changes_nothing)
{
    ASSERT_RULE(texsurf_array_map_tiles(array, COUNTED(0, 99), pool, LIST(0, 1), stream, &err),
                TILE_RANGE);
    ASSERT_RULE(texsurf_array_map_tiles(array, COUNTED(0, 1), pool, LIST(0, 64), stream, &err),
                TILE_RANGE);
    ASSERT_RULE(texsurf_array_get_residency(array, UINT32_MAX, 2, &(uint8_t){0}, &err), TILE_RANGE);
    texsurf_context *other = make_context(TEXSURF_CONTEXT_DESC(.device = 1));
    texsurf_tile_pool *far = make_pool(other, 64);
    ASSERT_RULE(texsurf_array_map(array, NULL, far, 0, stream, &err), OBJECT_CONTEXT);
    texsurf_tile_pool_release(far);
    ASSERT_RULE(texsurf_tile_pool_create(other, TEXSURF_TILE_POOL_DESC(0), &far, &err), TILE_RANGE);
    texsurf_context_release(other);

    double_plan((double_fault){CUDA_ERROR_UNKNOWN, .function = "cuMemMapArrayAsync"});
    ck_assert_uint_eq(texsurf_array_map(array, NULL, pool, 0, stream, &err), TEXSURF_E_DRIVER);
    ck_assert_uint_eq(holes_in(array, NULL), tiling_of(array).tiles);
    ck_assert_uint_eq(sent->mappings, 0);
}
END_TEST

START_TEST(whole_tiles_take_a_launch_for_each_level)
{
    ASSERT_OK(texsurf_array_map(array, NULL, pool, 0, stream, &err));
    uint64_t stack = new_memory(8ULL * TEXSURF_TILE_BYTES);
    const texsurf_source *source = TEXSURF_SOURCE(.device = stack);
    ASSERT_RULE(texsurf_array_write_tiles(array, COUNTED(0, 32), source, stream, &err),
                TILE_REGION);
    ASSERT_RULE(texsurf_array_write_tiles(array, COUNTED(0, 1),
                                          TEXSURF_SOURCE(.device = stack, .size = 2 * 65536 - 1),
                                          stream, &err),
                MEMORY_BOUNDS);
    ASSERT_OK(
        texsurf_array_write_tiles(array, COUNTED(9, 25, 7, 0, 1, 2, 3, 4), source, stream, &err));
    ck_assert(sent->launches == 2 && sent->copies == 1);

    const txs_tiles_job *job = JOB(txs_tiles_job, 0, "copy_tiles");
    ASSERT_SHAPE(0, {4, 6, 1}, {256, 1, 1});
    assert_made_for(0, CHOICES(TXS_ACCESS_PLANE));
    surface_on(job->surface, array, 0);
    ck_assert(job->from.base == stack && job->row_shift == 9 && job->slice_shift == 7);
    ck_assert(memcmp(job->tiles, LIST(512, 128, 0, 0, 0, 0, 0, 3), 2 * sizeof *job->tiles) == 0);
    job = JOB(txs_tiles_job, 1, "copy_tiles");
    surface_on(job->surface, array, 1);
    ck_assert(memcmp(job->tiles, LIST(512, 0, 0, 1), sizeof *job->tiles) == 0);
    ck_assert_uint_eq(sent->copy[0].from.address, stack + 2ULL * TEXSURF_TILE_BYTES);
    ck_assert_uint_eq(sent->copy[0].extent[0], 114 * sizeof(float));
}
END_TEST

START_TEST(a_batch_that_reports_residency_has_a_column_more)
{
    texsurf_texture *texture = new_texture(array, NULL, NULL);
    uint64_t memory = new_memory(4096);
    ASSERT_OK(texsurf_texture_sample(texture, TEXSURF_BATCH(.count = 9, .report_residency = 1),
                                     TEXSURF_SOURCE(.device = memory),
                                     TEXSURF_TARGET(.device = memory + 2048), stream, &err));
    const txs_sample_job *job = JOB(txs_sample_job, 0, "sample_residency");
    ck_assert(job->results.columns == 2 && job->results.stride_row == 8);
    ck_assert_ptr_null(strstr(sent->launch[0].ptx, ".target sm_5"));
}
END_TEST

START_TEST(an_array_without_surfaces_meets_the_device_through_the_host)
{
    host host = open_host(TEXSURF_CONTEXT_DESC(0));
    texsurf_array *cut =
        make_backed(host.context, DESC(2D, R32F, 300, 256), TEXSURF_BACKING_SPARSE);
    texsurf_tile_pool *slots = make_pool(host.context, 6);
    texsurf_buffer *buffer = make_buffer(host.context, TEXSURF_BUFFER_DEVICE, 300ULL * 256 * 4);
    ASSERT_OK(texsurf_array_map(cut, NULL, slots, 0, host.ours, &err));
    double_start_log();
    ASSERT_OK(texsurf_array_write(cut, NULL, TEXSURF_SOURCE(.buffer = buffer), host.ours, &err));
    ASSERT_OK(texsurf_array_read(cut, NULL, TEXSURF_TARGET(.buffer = buffer), host.ours, &err));
    ck_assert_uint_eq(sent->copies, 4);
    ck_assert_uint_eq(sent->copy[1].from.type, CU_MEMORYTYPE_HOST);
    ck_assert_uint_eq(sent->copy[2].to.type, CU_MEMORYTYPE_HOST);

    start_capture(&host);
    ASSERT_RULE(texsurf_array_clear(cut, NULL, NULL, host.captured, &err), CAPTURE_PAGEABLE);
    assert_undisturbed(&host);
    texsurf_buffer_release(buffer);
    texsurf_tile_pool_release(slots);
    texsurf_array_release(cut);
    close_host(&host);
}
END_TEST

START_TEST(a_pool_outlives_its_queued_mappings)
{
    host host = open_host(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_NEVER_STALL));
    texsurf_array *mapped = make_backed(host.context, PLANE, TEXSURF_BACKING_SPARSE);
    texsurf_tile_pool *slots = make_pool(host.context, 64);
    start_long_kernel(&host);
    ASSERT_OK(texsurf_array_map(mapped, NULL, slots, 0, host.busy, &err));
    ASSERT_OK(texsurf_tile_pool_release_after(slots, host.ours, &err));
    catch_up(&host, host.ours);
    ck_assert_uint_eq(retired_objects(host.context), 1);
    catch_up(&host, host.busy);
    ck_assert_uint_eq(retired_objects(host.context), 0);
    texsurf_array_release(mapped);
    close_host(&host);
}
END_TEST

typedef struct load {
    texsurf_array *array;
    texsurf_tile_pool *pool;
    texsurf_buffer *stack;
} load;

static texsurf_status load_tiles(void *user, struct CUstream_st *queue, texsurf_error *failure)
{
    const load *job = user;
    const uint32_t *tiles = LIST(0, 1, 2, 3, 4, 5, 6, 8);
    texsurf_status status =
        texsurf_array_map_tiles(job->array, tiles, 8, job->pool, tiles, queue, failure);
    return status ? status
                  : texsurf_array_write_tiles(job->array, tiles, 8,
                                              TEXSURF_SOURCE(.buffer = job->stack), queue, failure);
}

START_TEST(a_loop_of_sparse_arrays_disturbs_no_host)
{
    host host = open_host(
        TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_NEVER_STALL, .max_retired_objects = 4));
    load job = {make_backed(host.context, PLANE, TEXSURF_BACKING_SPARSE),
                make_pool(host.context, 9),
                make_buffer(host.context, TEXSURF_BUFFER_DEVICE, 8ULL * TEXSURF_TILE_BYTES)};
    if (_i)
        ASSERT_OK(texsurf_context_preload(host.context, load_tiles, &job, &err));
    ck_assert_uint_eq(sent->mappings, 0);
    start_long_kernel(&host);
    start_capture(&host);
    double_start_log();
    for (int round = 0; round < 10; round++) {
        ck_assert_uint_eq(holes_in(job.array, TEXSURF_REGION(0)), 24);
        ASSERT_RULE(load_tiles(&job, host.captured, &err), CAPTURE_MAPPING);
        ASSERT_OK(load_tiles(&job, host.ours, &err));
        ASSERT_OK(texsurf_array_release_after(job.array, host.ours, &err));
        ASSERT_OK(texsurf_tile_pool_release_after(job.pool, host.ours, &err));
        catch_up(&host, host.ours);
        job.array = make_backed(host.context, PLANE, TEXSURF_BACKING_SPARSE);
        job.pool = make_pool(host.context, 9);
    }
    ck_assert_uint_eq(sent->arrays, 0);
    ck_assert_uint_eq(_i ? sent->launches : sent->copies / 8, 10);
    assert_undisturbed(&host);
    texsurf_array_release(job.array);
    texsurf_tile_pool_release(job.pool);
    texsurf_buffer_release(job.stack);
    close_host(&host);
}
END_TEST

START_TEST(tiles_of_another_shape_are_refused)
{
    double_set_tile_divisor(2);
    texsurf_array *odd;
    ASSERT_RULE(texsurf_array_create_backed(context, PLANE, TEXSURF_BACKING_SPARSE, &odd, &err),
                BACKING_DEVICE);
    ck_assert_ptr_null(odd);
}
END_TEST

START_TEST(a_reused_deferred_array_keeps_no_texture_or_surface)
{
    const texsurf_array_desc *desc = DESC(2D, R32F, 256, 128, .levels = 2);
    for (int round = 0; round < 3; round++) {
        texsurf_array *deferred = make_backed(context, desc, TEXSURF_BACKING_DEFERRED);
        ck_assert_uint_eq(double_calls("cuSurfObjectDestroy"), double_calls("cuSurfObjectCreate"));
        ck_assert_uint_eq(double_calls("cuTexObjectDestroy"), double_calls("cuTexObjectCreate"));
        ASSERT_OK(texsurf_array_map(deferred, NULL, pool, 0, stream, &err));
        ASSERT_OK(texsurf_array_generate_mips(deferred, NULL, stream, &err));
        ck_assert_uint_gt(double_calls("cuSurfObjectCreate"), double_calls("cuSurfObjectDestroy"));
        ASSERT_OK(texsurf_array_release_after(deferred, stream, &err));
        ASSERT_OK(texsurf_stream_synchronize(context, stream, &err));
    }
    ck_assert_uint_eq(double_calls("cuMipmappedArrayCreate"), 2);
}
END_TEST

SUITE("tiles")
{
    add_sent_fixture(tests);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, neighbours_are_merged_into_rows);
    tcase_add_test(tests, a_refused_or_failed_mapping_changes_nothing);
    tcase_add_test(tests, whole_tiles_take_a_launch_for_each_level);
    tcase_add_test(tests, a_batch_that_reports_residency_has_a_column_more);
    tcase_add_test(tests, an_array_without_surfaces_meets_the_device_through_the_host);
    tcase_add_test(tests, a_pool_outlives_its_queued_mappings);
    tcase_add_loop_test(tests, a_loop_of_sparse_arrays_disturbs_no_host, 0, 2);
    tcase_add_test(tests, a_reused_deferred_array_keeps_no_texture_or_surface);
    tcase_add_test(tests, tiles_of_another_shape_are_refused);
}
