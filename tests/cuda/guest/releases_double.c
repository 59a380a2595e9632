/* Ending objects with no wait. The double notes any that ends while queued work uses it. */
#include "cuda/guest/host.h"
#include "cuda/runtime/lifetime/handles.h"
#include "support/tensor.h"

#define NEVER_STALL(...) TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_NEVER_STALL, __VA_ARGS__)

static const uint32_t all_flags[] = {0, TEXSURF_CONTEXT_NEVER_STALL,
                                     TEXSURF_CONTEXT_MANUAL_COLLECT};

static texsurf_texture *texture_on(texsurf_buffer *buffer)
{
    texsurf_texture *texture;
    ASSERT_OK(texsurf_texture_create_pitched(
        texsurf_buffer_get_context(buffer),
        TEXSURF_PITCHED_DESC(.format = TEXSURF_FORMAT_R32_UINT, .buffer = buffer,
                             .width = PROBE_EDGE, .height = PROBE_EDGE),
        NULL, &texture, &err));
    return texture;
}

static void use(texsurf_kernel *peek, texsurf_texture *texture, CUstream stream)
{
    ASSERT_OK(probe_launch(peek, 1, texsurf_arg_texture(texture), texsurf_arg_pointer(0), stream));
}

static texsurf_kernel *load_peek(const host *host)
{
    texsurf_context *other;
    ASSERT_OK(texsurf_context_wrap(NULL, NULL, NULL, &other, &err));
    ck_assert_ptr_eq(texsurf_context_get_handle(other), texsurf_context_get_handle(host->context));
    texsurf_kernel *peek = load_probe(other, "peek");
    texsurf_context_release(other);
    return peek;
}

START_TEST(each_frame_comes_back_beside_a_kernel_and_a_capture)
{
    host host = open_host(TEXSURF_CONTEXT_DESC(.flags = all_flags[_i]));
    texsurf_kernel *peek = load_peek(&host);
    start_long_kernel(&host);
    start_capture(&host);
    unsigned returns = 0;
    unsigned handles = 0;
    for (unsigned frame = 0; frame < 100; frame++) {
        texsurf_buffer *buffer = lend(&host, &returns);
        texsurf_texture *texture = texture_on(buffer);
        ASSERT_OK(texsurf_buffer_release_after(buffer, host.ours, &err));
        use(peek, texture, host.ours);
        ASSERT_OK(texsurf_texture_release_after(texture, host.ours, &err));
        ASSERT_OK(texsurf_context_poll(host.context, &err));
        ck_assert_uint_eq(returns, frame);
        catch_up(&host, host.ours);
        ck_assert_uint_eq(returns, frame + 1);
        ck_assert(frame == 0 || double_handles() == handles);
        handles = double_handles();
    }
    assert_undisturbed(&host);
    texsurf_kernel_release(peek);
    close_host(&host);
}
END_TEST

static uint64_t handle_of_frame(const host *host, texsurf_array *array, uint32_t kind)
{
    unsigned returns = 0;
    texsurf_surface *surface = NULL;
    texsurf_texture *texture = NULL;
    texsurf_buffer *buffer = kind == 0 ? lend(host, &returns) : NULL;
    if (buffer)
        texture = texture_on(buffer);
    else if (kind == 1)
        ASSERT_OK(texsurf_surface_create(array, 0, &surface, &err));
    else
        ASSERT_OK(texsurf_texture_create(array,
                                         TEXSURF_SAMPLER(.address_x = TEXSURF_ADDRESS_BORDER,
                                                         .address_y = TEXSURF_ADDRESS_BORDER,
                                                         .border = {kind}),
                                         NULL, &texture, &err));
    uint64_t handle =
        surface ? texsurf_surface_get_handle(surface) : texsurf_texture_get_handle(texture);
    ASSERT_OK(texsurf_surface_release_after(surface, host->ours, &err));
    ASSERT_OK(texsurf_texture_release_after(texture, host->ours, &err));
    ASSERT_OK(texsurf_buffer_release_after(buffer, host->ours, &err));
    catch_up(host, host->ours);
    return handle;
}

START_TEST(many_ended_handles_are_reused_for_equal_descriptors_within_a_bound)
{
    host host = open_host(NEVER_STALL());
    texsurf_array *array = counting_array(host.context, 0);
    unsigned at_first = double_handles();
    for (unsigned frame = 0; frame < TXS_HANDLES_BEFORE_REUSE; frame++)
        handle_of_frame(&host, array, frame % 4);
    unsigned before = double_handles();
    uint64_t handles[4];
    for (uint32_t kind = 0; kind < 4; kind++)
        handles[kind] = handle_of_frame(&host, array, kind);
    for (unsigned frame = 0; frame < 40; frame++)
        ck_assert_uint_eq(handle_of_frame(&host, array, frame % 4), handles[frame % 4]);
    ck_assert_uint_eq(double_handles(), before + 4);

    for (uint32_t kind = 4; kind < TXS_MOST_IDLE_HANDLES + 50; kind++)
        handle_of_frame(&host, array, kind);
    ck_assert_uint_eq(double_handles(), before + TXS_MOST_IDLE_HANDLES);
    ASSERT_OK(texsurf_context_collect(host.context, &err));
    ck_assert_uint_eq(double_handles(), at_first);
    texsurf_array_release(array);
    close_host(&host);
}
END_TEST

/* Its owner may destroy a borrowed array as soon as the loan ends. */
START_TEST(idle_handles_end_with_their_array)
{
    host host = open_host(NEVER_STALL());
    texsurf_array *owned = counting_array(host.context, 0);
    texsurf_array *borrowed;
    ASSERT_OK(texsurf_array_wrap(host.context, texsurf_array_get_handle(owned, 0),
                                 TEXSURF_FORMAT_R32_UINT, NULL, &borrowed, &err));
    for (unsigned frame = 0; frame < TXS_HANDLES_BEFORE_REUSE + 3; frame++)
        handle_of_frame(&host, borrowed, frame % 3);
    unsigned before = double_handles();
    ASSERT_OK(texsurf_array_release_after(borrowed, host.ours, &err));
    catch_up(&host, host.ours);
    ck_assert_uint_eq(double_handles(), before - 2);
    texsurf_array_release(owned);
    close_host(&host);
}
END_TEST

START_TEST(every_stream_that_was_named_must_catch_up)
{
    host host = open_host(NULL);
    texsurf_kernel *peek = load_peek(&host);
    unsigned returns[2] = {0};
    texsurf_buffer *shared = lend(&host, &returns[0]);
    texsurf_texture *texture = texture_on(shared);
    use(peek, texture, host.busy);
    ASSERT_OK(texsurf_texture_release_after(texture, host.busy, &err));
    ASSERT_OK(texsurf_buffer_release_after(shared, host.ours, &err));
    ASSERT_OK(texsurf_buffer_release_after(lend(&host, &returns[1]), host.ours, &err));

    /* A stream that lags holds up only its own. */
    catch_up(&host, host.ours);
    ck_assert(returns[0] == 0 && returns[1] == 1);
    catch_up(&host, host.busy);
    ck_assert(returns[0] == 1 && retired_objects(host.context) == 0);
    texsurf_kernel_release(peek);
    close_host(&host);
}
END_TEST

START_TEST(one_plain_release_leaves_the_object_to_a_collect)
{
    host host = open_host(NEVER_STALL());
    unsigned returns = 0;
    texsurf_buffer *buffer = lend(&host, &returns);
    if (_i)
        texsurf_texture_release(texture_on(buffer));
    else
        texsurf_buffer_release(texsurf_buffer_retain(buffer));
    ASSERT_OK(texsurf_buffer_release_after(buffer, host.ours, &err));
    catch_up(&host, host.ours);
    texsurf_memory_usage usage;
    ASSERT_OK(texsurf_context_get_usage(host.context, &usage, sizeof usage, &err));
    ck_assert(returns == 0 && usage.unmarked_objects == 1);
    ASSERT_OK(texsurf_context_collect(host.context, &err));
    ck_assert_uint_eq(returns, 1);
    close_host(&host);
}
END_TEST

START_TEST(a_release_that_cannot_be_ordered_is_a_plain_one)
{
    host host = open_host(NEVER_STALL());
    texsurf_context *other = make_context(TEXSURF_CONTEXT_DESC(.device = 1));
    texsurf_stream *elsewhere = make_stream(other, true);
    unsigned returns = 0;
    start_capture(&host);
    ASSERT_RULE(texsurf_buffer_release_after(lend(&host, &returns), host.captured, &err),
                CAPTURE_ORDER);
    ASSERT_RULE(texsurf_buffer_release_after(lend(&host, &returns),
                                             texsurf_stream_get_handle(elsewhere), &err),
                STREAM_CONTEXT);
    ASSERT_OK(texsurf_buffer_release_after(NULL, host.ours, &err));
    catch_up(&host, host.ours);
    assert_undisturbed(&host);
    ck_assert_uint_eq(returns, 0);
    texsurf_stream_release(elsewhere);
    texsurf_context_release(other);
    close_host(&host);
    ck_assert_uint_eq(returns, 2);
}
END_TEST

static texsurf_status wrap_and_release(const host *host, unsigned *returns, unsigned count)
{
    texsurf_status status = TEXSURF_OK;
    for (unsigned i = 0; i < count && status == TEXSURF_OK; i++) {
        texsurf_buffer *buffer;
        status = texsurf_buffer_wrap(host->context, texsurf_buffer_get_address(host->memory),
                                     PROBE_BYTES, TEXSURF_LOAN(.done = count_call, .user = returns),
                                     &buffer, &err);
        texsurf_buffer_release(buffer);
    }
    return status;
}

START_TEST(by_default_65536_plain_releases_await_their_mark)
{
    host host = open_host(NULL);
    unsigned returns = 0;
    start_long_kernel(&host);
    /* A mark would ruin the capture, so none is made before a wait used to be. */
    start_capture(&host);
    ASSERT_OK(wrap_and_release(&host, &returns, 4096));
    assert_undisturbed(&host);
    ASSERT_OK(wrap_and_release(&host, &returns, 65536 - 4096));
    ck_assert(double_stalls() == 0 && returns == 0);
    ASSERT_OK(wrap_and_release(&host, &returns, 1));
    ck_assert(double_stalls() == 1 && returns == 65537);

    start_long_kernel(&host);
    ASSERT_OK(wrap_and_release(&host, &returns, 4097));
    catch_up(&host, host.busy);
    ck_assert(double_stalls() == 1 && returns == 65537 + 4097);
    close_host(&host);
}
END_TEST

START_TEST(an_old_driver_waits_instead)
{
    setenv("DRIVER_DOUBLE", "12.0", 1);
    host host = open_host(NULL);
    unsigned returns = 0;
    start_long_kernel(&host);
    ASSERT_OK(wrap_and_release(&host, &returns, 4097));
    ck_assert(double_stalls() == 1 && returns == 4097);
    close_host(&host);
}
END_TEST

static const texsurf_context_desc own_bounds[] = {
    {sizeof(texsurf_context_desc), .max_retired_objects = 10},
    {sizeof(texsurf_context_desc), .max_retired_bytes = 10 * PROBE_BYTES},
};

START_TEST(a_callers_own_bound_holds_by_a_wait_or_a_refusal)
{
    texsurf_context_desc desc = own_bounds[_i / 2];
    desc.flags = all_flags[_i % 2];
    host host = open_host(&desc);
    unsigned returns = 0;
    for (int i = 0; i < 11; i++)
        ASSERT_OK(texsurf_buffer_release_after(lend(&host, &returns), host.ours, &err));
    if (desc.flags) {
        ASSERT_RULE(wrap_and_release(&host, &returns, 1), WOULD_STALL);
        ASSERT_SAYS(_i / 2 ? "max_retired_bytes is 163840" : "max_retired_objects is 10");
        catch_up(&host, host.ours);
        assert_undisturbed(&host);
    }
    ck_assert_uint_eq(returns, 11);
    ASSERT_OK(wrap_and_release(&host, &returns, 1));
    close_host(&host);
}
END_TEST

START_TEST(a_texture_on_a_lent_tensor_counts_its_bytes)
{
    host host = open_host(&own_bounds[1]);
    const txs_dl_tensor *frame = TENSOR((uintptr_t)texsurf_buffer_get_address(host.memory), CUDA,
                                        FLOAT, 32, SHAPE(PROBE_EDGE, PROBE_EDGE));
    unsigned returns = 0;
    for (unsigned lent = 1; lent <= 30; lent++) {
        texsurf_texture *texture;
        ASSERT_OK(texsurf_texture_create_dlpack(
            host.context, TEXSURF_DLPACK(.tensor = frame), 0, NULL,
            TEXSURF_LOAN(.done = count_call, .user = &returns), &texture, &err));
        texsurf_texture_release(texture);
        ck_assert_uint_le(lent - returns, 10);
    }
    close_host(&host);
}
END_TEST

START_TEST(equal_arrays_and_buffers_are_reused_once_they_are_idle)
{
    host host = open_host(TEXSURF_CONTEXT_DESC(.flags = all_flags[_i]));
    start_long_kernel(&host);
    start_capture(&host);
    unsigned allocations = double_calls("cuMemAlloc_v2");
    for (int i = 0; i < 30; i++) {
        texsurf_array *array;
        texsurf_buffer *buffer = make_buffer(host.context, TEXSURF_BUFFER_DEVICE, PROBE_BYTES);
        ASSERT_OK(texsurf_array_create(
            host.context, PROBE_ARRAY_DESC(.flags = (uint32_t)i % 2 * TEXSURF_ARRAY_GATHER), &array,
            &err));
        ck_assert(!double_is_busy(texsurf_array_get_handle(array, 0)));
        ASSERT_OK(
            texsurf_array_write(array, NULL, TEXSURF_SOURCE(.buffer = buffer), host.ours, &err));
        ASSERT_OK(texsurf_array_release_after(array, host.ours, &err));
        ASSERT_OK(texsurf_buffer_release_after(buffer, host.ours, &err));
        if (i % 6 == 5)
            ASSERT_OK(texsurf_stream_synchronize(host.context, host.ours, &err));
    }
    ck_assert_uint_eq(double_calls("cuArray3DCreate_v2"), 6);
    ck_assert_uint_eq(double_calls("cuMemAlloc_v2") - allocations, 6);
    assert_undisturbed(&host);
    close_host(&host);
}
END_TEST

START_TEST(spares_past_the_bound_stop_only_new_memory)
{
    host host = open_host(NEVER_STALL(.max_retired_bytes = PROBE_BYTES - 1));
    texsurf_array *array;
    texsurf_texture *texture;
    ASSERT_OK(texsurf_array_create(host.context, PROBE_ARRAY_DESC(), &array, &err));
    ASSERT_OK(texsurf_array_release_after(array, host.ours, &err));
    ASSERT_RULE(texsurf_array_create(host.context, PROBE_ARRAY_DESC(.levels = 2), &array, &err),
                WOULD_STALL);
    texture = texture_on(host.memory);
    ASSERT_OK(texsurf_array_create(host.context, PROBE_ARRAY_DESC(), &array, &err));
    ck_assert_uint_eq(retired_objects(host.context), 0);
    texsurf_array_release(array);
    texsurf_texture_release(texture);
    close_host(&host);
}
END_TEST

/* As a graphics API's texture is, for each frame. Its mips need memory of the library's. */
START_TEST(a_borrowed_chain_comes_back_with_no_wait)
{
    host host = open_host(NULL);
    texsurf_array *own;
    ASSERT_OK(texsurf_array_create(host.context,
                                   TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D,
                                                      .format = TEXSURF_FORMAT_RGBA32F, .width = 64,
                                                      .height = 64, .levels = TEXSURF_LEVELS_ALL),
                                   &own, &err));
    ASSERT_OK(texsurf_array_generate_mips(own, NULL, host.ours, &err));
    unsigned stalls = double_stalls();
    unsigned returns = 0;
    unsigned allocations = double_calls("cuMemAlloc_v2");
    for (unsigned frame = 1; frame <= 3; frame++) {
        texsurf_array *array;
        ASSERT_OK(texsurf_array_wrap_mipmapped(
            host.context, texsurf_array_get_mipmapped_handle(own), 0,
            TEXSURF_LOAN(.done = count_call, .user = &returns), &array, &err));
        ASSERT_OK(texsurf_array_generate_mips(array, NULL, host.ours, &err));
        start_long_kernel(&host);
        ASSERT_OK(texsurf_array_release_after(array, host.ours, &err));
        catch_up(&host, host.ours);
        ck_assert_uint_eq(returns, frame);
    }
    ck_assert_uint_eq(double_calls("cuMemAlloc_v2") - allocations, 1);
    ck_assert_uint_eq(double_stalls(), stalls);
    texsurf_array_release(own);
    close_host(&host);
}
END_TEST

START_TEST(pageable_copies_and_waits_spare_a_capture)
{
    host host = open_host(NULL);
    texsurf_array *array = counting_array(host.context, 7);
    start_capture(&host);
    uint32_t texels[PROBE_TEXELS];
    ASSERT_OK(texsurf_array_read(array, NULL, TEXSURF_TARGET(.host = texels, .size = sizeof texels),
                                 host.ours, &err));
    assert_counts(texels, PROBE_TEXELS, 7);
    ASSERT_OK(texsurf_stream_wait(host.context, host.ours, host.context, host.busy, &err));
    ASSERT_OK(texsurf_stream_synchronize(host.context, host.ours, &err));
    assert_undisturbed(&host);
    texsurf_array_release(array);
    close_host(&host);
}
END_TEST

START_TEST(events_order_streams_and_tell_the_host)
{
    host host = open_host(NEVER_STALL());
    texsurf_event *events[3];
    for (uint32_t i = 0; i < 2; i++)
        ASSERT_OK(
            texsurf_event_create(host.context, TEXSURF_EVENT_DESC(.timed = 1), &events[i], &err));
    ASSERT_OK(texsurf_event_create(host.context, NULL, &events[2], &err));
    double seconds;
    ASSERT_RULE(texsurf_event_measure(events[0], events[1], &seconds, &err), EVENT_TIMING);

    start_capture(&host);
    uint32_t reached;
    ASSERT_OK(texsurf_event_record(events[0], host.busy, &err));
    start_long_kernel(&host);
    ASSERT_OK(texsurf_event_record(events[1], host.busy, &err));
    ASSERT_OK(texsurf_event_query(events[1], &reached, &err));
    ck_assert_uint_eq(reached, 0);
    ASSERT_OK(texsurf_stream_wait_event(host.context, host.ours, events[1], &err));
    ASSERT_OK(texsurf_event_record(events[2], host.ours, &err));
    ASSERT_OK(texsurf_event_synchronize(events[2], &err));
    ASSERT_OK(texsurf_event_query(events[1], &reached, &err));
    ck_assert_uint_eq(reached, 1);
    ASSERT_OK(texsurf_event_measure(events[0], events[1], &seconds, &err));
    ck_assert_double_eq(seconds, 0.001);
    ASSERT_RULE(texsurf_event_measure(events[0], events[2], &seconds, &err), EVENT_TIMING);

    ASSERT_OK(texsurf_event_record(events[2], host.captured, &err));
    ASSERT_RULE(texsurf_event_query(events[2], &reached, &err), CAPTURE_ORDER);
    ASSERT_RULE(texsurf_event_synchronize(events[2], &err), CAPTURE_ORDER);
    for (size_t i = 0; i < COUNT_OF(events); i++)
        texsurf_event_release(events[i]);
    ck_assert_uint_eq(retired_objects(host.context), 0);
    assert_undisturbed(&host);
    close_host(&host);
}
END_TEST

SUITE("releases")
{
    tcase_add_checked_fixture(tests, NULL, assert_books_closed);
    tcase_add_loop_test(tests, each_frame_comes_back_beside_a_kernel_and_a_capture, 0,
                        COUNT_OF(all_flags));
    tcase_add_test(tests, many_ended_handles_are_reused_for_equal_descriptors_within_a_bound);
    tcase_add_test(tests, idle_handles_end_with_their_array);
    tcase_add_test(tests, every_stream_that_was_named_must_catch_up);
    tcase_add_loop_test(tests, one_plain_release_leaves_the_object_to_a_collect, 0, 2);
    tcase_add_test(tests, a_release_that_cannot_be_ordered_is_a_plain_one);
    tcase_add_test(tests, by_default_65536_plain_releases_await_their_mark);
    tcase_add_test(tests, an_old_driver_waits_instead);
    tcase_add_loop_test(tests, a_callers_own_bound_holds_by_a_wait_or_a_refusal, 0, 4);
    tcase_add_test(tests, a_texture_on_a_lent_tensor_counts_its_bytes);
    tcase_add_loop_test(tests, equal_arrays_and_buffers_are_reused_once_they_are_idle, 0,
                        COUNT_OF(all_flags));
    tcase_add_test(tests, spares_past_the_bound_stop_only_new_memory);
    tcase_add_test(tests, a_borrowed_chain_comes_back_with_no_wait);
    tcase_add_test(tests, pageable_copies_and_waits_spare_a_capture);
    tcase_add_test(tests, events_order_streams_and_tell_the_host);
}
