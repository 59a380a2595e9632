/* Memory and streams of the wrong device or context, for which the double has two devices. */
#include "cuda/runtime/audit.h"

static texsurf_context *near;
static texsurf_context *far;
static texsurf_array *array;

static void set_up(void)
{
    near = make_context(NULL);
    far = make_context(TEXSURF_CONTEXT_DESC(.device = 1));
    array = counting_array(near, 3);
}

static void tear_down(void)
{
    texsurf_array_release(array);
    texsurf_context_release(near);
    texsurf_context_release(far);
    assert_books_closed();
}

START_TEST(another_devices_memory_is_copied_but_not_sampled)
{
    texsurf_buffer *buffer = make_buffer(far, TEXSURF_BUFFER_DEVICE, PROBE_BYTES);
    uint32_t texels[PROBE_TEXELS];
    ASSERT_OK(texsurf_array_read(array, NULL, TEXSURF_TARGET(.buffer = buffer), NULL, &err));
    ASSERT_OK(texsurf_buffer_read(buffer, 0, texels, sizeof texels, NULL, &err));
    assert_counts(texels, PROBE_TEXELS, 3);
    ASSERT_RULE(texsurf_array_write(
                    array, NULL,
                    TEXSURF_SOURCE(.buffer = buffer, .stride_x = 4 * PROBE_EDGE, .stride_y = 4),
                    NULL, &err),
                MEMORY_DEVICE);

    texsurf_texture *texture;
    texsurf_linear_desc desc = *TEXSURF_LINEAR_DESC(.format = TEXSURF_FORMAT_R32F, .width = 8,
                                                    .device = texsurf_buffer_get_address(buffer));
    ASSERT_RULE(texsurf_texture_create_linear(near, &desc, &texture, &err), MEMORY_DEVICE);
    desc.device = 0;
    desc.buffer = buffer;
    ASSERT_RULE(texsurf_texture_create_linear(near, &desc, &texture, &err), OBJECT_CONTEXT);
    texsurf_buffer_release(buffer);
}
END_TEST

START_TEST(another_contexts_stream_is_refused)
{
    texsurf_stream *stream = make_stream(far, false);
    ASSERT_RULE(texsurf_array_clear(array, NULL, NULL, texsurf_stream_get_handle(stream), &err),
                STREAM_CONTEXT);
    ASSERT_OK(texsurf_array_clear(array, NULL, NULL, CU_STREAM_PER_THREAD, &err));
    ck_assert_ptr_null(current_context());
    texsurf_stream_release(stream);
}
END_TEST

START_TEST(mapped_memory_ends_at_its_first_gap)
{
    static char space[4][PROBE_BYTES];
    const size_t mapped[] = {0, 1, 3};
    cuCtxPushCurrent(texsurf_context_get_handle(near));
    for (size_t i = 0; i < COUNT_OF(mapped); i++)
        double_map(space[mapped[i]], PROBE_BYTES);

    texsurf_buffer *buffer;
    ASSERT_RULE(
        texsurf_buffer_wrap(near, (uintptr_t)space + 1, sizeof space - 1, NULL, &buffer, &err),
        MEMORY_BOUNDS);
    ASSERT_SAYS("has 32767 there");
    ASSERT_OK(texsurf_buffer_wrap(near, (uintptr_t)space, 2 * PROBE_BYTES, NULL, &buffer, &err));
    texsurf_buffer_release(buffer);

    for (size_t i = 0; i < COUNT_OF(mapped); i++)
        cuMemFree((uintptr_t)space[mapped[i]]);
    cuCtxPopCurrent(NULL);
}
END_TEST

SUITE("pointers")
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, another_devices_memory_is_copied_but_not_sampled);
    tcase_add_test(tests, another_contexts_stream_is_refused);
    tcase_add_test(tests, mapped_memory_ends_at_its_first_gap);
}
