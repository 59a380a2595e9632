/* The memory and the textures that calls make for their own work. */
#include "cuda/guest/host.h"

enum {
    SIDE = 256,
    BYTES = SIDE * SIDE * 8
};

static texsurf_array *make_plane(const host *host, uint32_t side)
{
    texsurf_array *array;
    ASSERT_OK(texsurf_array_create(host->context,
                                   TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D,
                                                      .format = TEXSURF_FORMAT_RG32F, .width = side,
                                                      .height = side),
                                   &array, &err));
    return array;
}

/* A target in planes goes through BYTES of temporary memory. */
static texsurf_status resample_to_planes(texsurf_buffer *planes, texsurf_array *source,
                                         CUstream stream)
{
    return texsurf_array_resample_to_memory(
        TEXSURF_TARGET(.buffer = planes, .stride_channel = BYTES / 2, .stride_x = 4,
                       .stride_y = SIDE * 4),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_RG32F, .width = SIDE, .height = SIDE), source, NULL,
        NULL, stream, &err);
}

static uint64_t free_bytes(const host *host)
{
    texsurf_memory_usage usage;
    ASSERT_OK(texsurf_context_get_usage(host->context, &usage, sizeof usage, &err));
    return usage.free_bytes;
}

START_TEST(a_graph_has_plain_memory_for_as_long_as_it_lives)
{
    host host = open_host(NULL);
    texsurf_array *source = make_plane(&host, 8);
    texsurf_buffer *planes = make_buffer(host.context, TEXSURF_BUFFER_DEVICE, BYTES);
    uint64_t before = free_bytes(&host);
    CUgraph graphs[3];
    for (size_t i = 0; i < COUNT_OF(graphs); i++) {
        if (i == 2)
            cuGraphDestroy(graphs[0]);
        start_capture(&host);
        for (int call = 0; call < 3; call++)
            ASSERT_OK(resample_to_planes(planes, source, host.captured));
        ck_assert_int_eq(cuStreamEndCapture(host.captured, &graphs[i]), CUDA_SUCCESS);
    }
    /* The calls of a stream share it, and the third graph has what was the first's. */
    ck_assert_uint_eq(before - free_bytes(&host), 2 * BYTES);
    cuGraphDestroy(graphs[1]);
    ASSERT_OK(texsurf_context_collect(host.context, &err));
    ck_assert_uint_eq(before - free_bytes(&host), BYTES);
    cuGraphDestroy(graphs[2]);
    texsurf_buffer_release(planes);
    texsurf_array_release(source);
    close_host(&host);
}
END_TEST

START_TEST(temporary_memory_spares_a_capture_on_another_stream)
{
    host host = open_host(NULL);
    texsurf_array *source = make_plane(&host, 8);
    texsurf_buffer *planes = make_buffer(host.context, TEXSURF_BUFFER_DEVICE, BYTES);
    start_capture(&host);
    ASSERT_OK(resample_to_planes(planes, source, host.ours));
    ck_assert_int_eq(cuStreamEndCapture(host.captured, &(CUgraph){NULL}), CUDA_SUCCESS);
    texsurf_buffer_release(planes);
    texsurf_array_release(source);
    close_host(&host);
}
END_TEST

START_TEST(a_collect_or_a_trim_finds_memory_before_it_is_called_short)
{
    double_set_capacity(2 * BYTES + BYTES / 2);
    host host = open_host(NULL);
    texsurf_array *source = make_plane(&host, 8);
    texsurf_buffer *planes = make_buffer(host.context, TEXSURF_BUFFER_DEVICE, BYTES);
    texsurf_array_release(make_plane(&host, SIDE));
    ASSERT_OK(resample_to_planes(planes, source, host.ours));

    /* Now the pool has it, and a trim needs no wait that would ruin a capture. */
    ck_assert_uint_lt(free_bytes(&host), BYTES);
    start_capture(&host);
    texsurf_array *large = make_plane(&host, SIDE);
    ck_assert_int_eq(cuStreamEndCapture(host.captured, &(CUgraph){NULL}), CUDA_SUCCESS);
    ASSERT_FAILS(resample_to_planes(planes, source, host.ours), TEXSURF_E_DEVICE_NOMEM,
                 "temporary memory");
    texsurf_array_release(large);
    texsurf_buffer_release(planes);
    texsurf_array_release(source);
    close_host(&host);
}
END_TEST

static void resample_with_border(texsurf_array *target, texsurf_array *source, int border,
                                 CUstream stream)
{
    const double_log *sent = double_start_log();
    ASSERT_OK(texsurf_array_resample(target, NULL, source,
                                     TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR,
                                                     .address = TEXSURF_ADDRESS_BORDER,
                                                     .border = {border}),
                                     NULL, stream, &err));
    ck_assert(sent->textures == 1 && sent->texture[0].sampler.borderColor[0] == (float)border);
    ck_assert(memmem(sent->launch[0].job, sent->launch[0].job_bytes, &sent->texture[0].handle, 8));
}

START_TEST(border_colours_keep_no_more_than_32_textures)
{
    host host = open_host(TEXSURF_CONTEXT_DESC(.flags = _i ? TEXSURF_CONTEXT_MANUAL_COLLECT : 0));
    texsurf_array *source = make_plane(&host, 8);
    texsurf_array *target = make_plane(&host, 8);
    for (int border = 0; border < 200; border++) {
        resample_with_border(target, source, border, host.ours);
        ASSERT_OK(texsurf_stream_synchronize(host.context, host.ours, &err));
    }
    ck_assert_uint_eq(double_calls("cuTexObjectCreate") - double_calls("cuTexObjectDestroy"), 33);

    /* What a graph has captured stays. */
    start_capture(&host);
    resample_with_border(target, source, 1000, host.captured);
    assert_undisturbed(&host);
    ASSERT_OK(texsurf_context_collect(host.context, &err));
    ck_assert_uint_eq(double_calls("cuTexObjectCreate") - double_calls("cuTexObjectDestroy"), 33);
    texsurf_array_release(target);
    texsurf_array_release(source);
    close_host(&host);
}
END_TEST

START_TEST(textures_do_not_pile_up_on_an_array_that_is_reused)
{
    host host = open_host(NULL);
    texsurf_array *target = make_plane(&host, 4);
    for (int border = 0; border < 100; border++) {
        texsurf_array *source = make_plane(&host, 8);
        start_capture(&host);
        resample_with_border(target, source, border, host.captured);
        assert_undisturbed(&host);
        ASSERT_OK(texsurf_array_release_after(source, host.ours, &err));
        catch_up(&host, host.ours);
        ck_assert_uint_le(double_calls("cuTexObjectCreate") - double_calls("cuTexObjectDestroy"),
                          32);
    }
    ck_assert_uint_eq(retired_objects(host.context), 1);
    texsurf_array_release(target);
    close_host(&host);
}
END_TEST

SUITE("temporaries")
{
    tcase_add_checked_fixture(tests, NULL, assert_books_closed);
    tcase_add_test(tests, a_graph_has_plain_memory_for_as_long_as_it_lives);
    tcase_add_test(tests, temporary_memory_spares_a_capture_on_another_stream);
    tcase_add_test(tests, a_collect_or_a_trim_finds_memory_before_it_is_called_short);
    tcase_add_loop_test(tests, border_colours_keep_no_more_than_32_textures, 0, 2);
    tcase_add_test(tests, textures_do_not_pile_up_on_an_array_that_is_reused);
}
