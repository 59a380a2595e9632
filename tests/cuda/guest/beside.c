/* The library at work beside a kernel that runs until it is let go, and beside a capture. */
#include "support/driver.h"
#include "support/gpu.h"
#include "support/probes.h"

enum {
    SIDE = 64,
    PLANE = SIDE * SIDE,
};

/* A call that waits for the kernel returns after this, and the test then fails. */
static const uint64_t PATIENCE_NANOSECONDS = 5000000000;

static texsurf_context *context; /* It never stalls. */
static texsurf_stream *owners[3];
static CUstream ours, busy, captured;
static texsurf_kernel *hold, *peek;
static texsurf_buffer *gate, *out;
static bool capturing;

static void set_up(void)
{
    context = make_context(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_NEVER_STALL));
    CUstream *handles[] = {&ours, &busy, &captured};
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        owners[i] = make_stream(gpu, true);
        *handles[i] = texsurf_stream_get_handle(owners[i]);
    }
    hold = load_probe(gpu, "hold");
    peek = load_probe(gpu, "peek");
    gate = make_buffer(gpu, TEXSURF_BUFFER_PINNED, 4);
    out = make_buffer(gpu, TEXSURF_BUFFER_PINNED, 2 * PROBE_BYTES);
    ASSERT_DRIVER(cuCtxPushCurrent, texsurf_context_get_handle(gpu));
}

static CUresult end_capture(CUgraph *graph)
{
    capturing = false;
    return DRIVER(cuStreamEndCapture)(captured, graph);
}

static void let_go(void)
{
    *(volatile uint32_t *)texsurf_buffer_get_host(gate) = 1;
}

/* A test that fails skips this, so the next one's start ends what it left. */
static void tear_down(void)
{
    DRIVER(cuCtxPopCurrent)(&(CUcontext){NULL});
    for (size_t i = 0; i < COUNT_OF(owners); i++)
        texsurf_stream_release(owners[i]);
    texsurf_kernel_release(hold);
    texsurf_kernel_release(peek);
    texsurf_buffer_release(gate);
    texsurf_buffer_release(out);
    texsurf_context_release(context);
    context = NULL;
}

static void start_afresh(void)
{
    if (context) {
        let_go();
        if (capturing)
            end_capture(&(CUgraph){NULL});
        tear_down();
    }
    set_up();
}

static void hold_stream(CUstream stream)
{
    *(volatile uint32_t *)texsurf_buffer_get_host(gate) = 0;
    ASSERT_OK(probe_launch(hold, 1, texsurf_arg_buffer(gate), texsurf_arg_u64(PATIENCE_NANOSECONDS),
                           stream));
}

static void begin_capture(void)
{
    ASSERT_DRIVER(cuStreamBeginCapture, captured, CU_STREAM_CAPTURE_MODE_GLOBAL);
    capturing = true;
}

static void assert_undisturbed(void)
{
    CUgraph graph = NULL;
    if (capturing)
        ck_assert_int_eq(end_capture(&graph), CUDA_SUCCESS);
    if (graph)
        ASSERT_DRIVER(cuGraphDestroy, graph);
    ck_assert_msg(DRIVER(cuStreamQuery)(busy) == CUDA_ERROR_NOT_READY, "a call has waited");
    let_go();
}

static void catch_up(texsurf_context *owner)
{
    ASSERT_OK(texsurf_stream_synchronize(owner, ours, &err));
    ASSERT_OK(texsurf_context_poll(owner, &err));
}

static texsurf_array *borrow(texsurf_context *owner, texsurf_array *array, unsigned *returns)
{
    texsurf_array *borrowed;
    ASSERT_OK(texsurf_array_wrap(owner, texsurf_array_get_handle(array, 0), TEXSURF_FORMAT_R32_UINT,
                                 TEXSURF_LOAN(.done = count_call, .user = returns), &borrowed,
                                 &err));
    return borrowed;
}

START_TEST(a_loan_ends_after_its_own_stream_and_no_sooner)
{
    texsurf_array *array = counting_array(gpu, 500);
    unsigned returns = 0;
    texsurf_array *borrowed = borrow(context, array, &returns);
    texsurf_texture *texture;
    ASSERT_OK(texsurf_texture_create(borrowed, NULL, NULL, &texture, &err));
    ASSERT_OK(texsurf_array_release_after(borrowed, ours, &err));
    hold_stream(ours);
    ASSERT_OK(probe_launch(peek, PROBE_EDGE, texsurf_arg_texture(texture), texsurf_arg_buffer(out),
                           ours));
    ASSERT_OK(texsurf_texture_release_after(texture, ours, &err));
    ASSERT_OK(texsurf_context_poll(context, &err));
    ck_assert_uint_eq(returns, 0);
    let_go();
    catch_up(context);
    ck_assert_uint_eq(returns, 1);
    assert_counts(texsurf_buffer_get_host(out), PROBE_EDGE, 500);
    texsurf_array_release(array);
}
END_TEST

static texsurf_texture *texture_on_address(uint64_t address)
{
    texsurf_texture *texture = NULL;
    if (texsurf_texture_create_pitched(context,
                                       TEXSURF_PITCHED_DESC(.format = TEXSURF_FORMAT_R32_UINT,
                                                            .device = address, .width = PROBE_EDGE,
                                                            .height = PROBE_EDGE),
                                       NULL, &texture, &err) != TEXSURF_OK)
        ck_abort_msg("%s", err.message);
    return texture;
}

/* The driver alone would wait in the 65,536th. Its next allocation takes the freed address. */
START_TEST(endless_textures_never_wait_and_read_what_now_lies_at_their_address)
{
    CUdeviceptr address;
    ASSERT_DRIVER(cuMemAlloc, &address, 2 << 20);
    hold_stream(busy);
    for (int i = 0; i < 70000; i++) {
        if (texsurf_texture_release_after(texture_on_address(address), ours, &err) != TEXSURF_OK)
            ck_abort_msg("%s", err.message);
    }
    assert_undisturbed();
    catch_up(context);

    ASSERT_DRIVER(cuMemFree, address);
    ASSERT_DRIVER(cuMemAlloc, &address, 2 << 20);
    uint32_t counts[PROBE_EDGE * PROBE_EDGE];
    for (uint32_t i = 0; i < COUNT_OF(counts); i++)
        counts[i] = 700 + i;
    ASSERT_DRIVER(cuMemcpyHtoDAsync, address, counts, sizeof counts, ours);
    texsurf_texture *texture = texture_on_address(address);
    ASSERT_OK(probe_launch(peek, PROBE_EDGE, texsurf_arg_texture(texture), texsurf_arg_buffer(out),
                           ours));
    ASSERT_OK(texsurf_texture_release_after(texture, ours, &err));
    catch_up(context);
    assert_counts(texsurf_buffer_get_host(out), PROBE_EDGE, 700);
    ASSERT_DRIVER(cuMemFree, address);
}
END_TEST

/* The mark was made before the stream's capture began. */
START_TEST(a_poll_spares_a_capture_of_the_marked_stream)
{
    unsigned returns = 0;
    texsurf_array *array = counting_array(gpu, 0);
    hold_stream(busy);
    ASSERT_OK(texsurf_stream_wait(context, captured, context, busy, &err));
    ASSERT_OK(texsurf_array_release_after(borrow(context, array, &returns), captured, &err));
    begin_capture();
    ASSERT_OK(texsurf_context_poll(context, &err));
    assert_undisturbed();
    texsurf_array_release(array);
    ASSERT_OK(texsurf_context_collect(context, &err));
    ck_assert_uint_eq(returns, 1);
}
END_TEST

START_TEST(plain_releases_await_a_mark_of_the_context)
{
    int version;
    ASSERT_DRIVER(cuDriverGetVersion, &version);
    texsurf_context *usual = make_context(NULL);
    texsurf_array *array = counting_array(usual, 0);
    if (version >= 12050)
        hold_stream(busy);
    for (int i = 0; i < 10000; i++) {
        texsurf_texture *texture = NULL;
        if (texsurf_texture_create(array, NULL, NULL, &texture, &err) != TEXSURF_OK)
            ck_abort_msg("%s", err.message);
        texsurf_texture_release(texture);
    }
    if (version >= 12050) {
        ck_assert_uint_eq(retired_objects(usual), 10000);
        assert_undisturbed();
    }
    ASSERT_OK(texsurf_context_synchronize(usual, &err));
    ASSERT_OK(texsurf_context_poll(usual, &err));
    ck_assert_uint_eq(retired_objects(usual), 10000 - 2 * 4097);
    texsurf_array_release(array);
    texsurf_context_release(usual);
}
END_TEST

static float pairs[PLANE][2];

static const texsurf_array_desc pairs_desc = {
    sizeof pairs_desc, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RG32F, SIDE, SIDE, .levels = 7};

/* A target in planes goes through temporary memory. */
static texsurf_status split(texsurf_array *source, CUstream stream)
{
    return texsurf_array_resample_to_memory(
        TEXSURF_TARGET(.buffer = out, .stride_channel = 4 * PLANE, .stride_x = 4,
                       .stride_y = 4 * SIDE),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_RG32F, .width = SIDE, .height = SIDE), source, NULL,
        NULL, stream, &err);
}

static void assert_split(void)
{
    float *planes = texsurf_buffer_get_host(out);
    for (int i = 0; i < 2 * PLANE; i++) {
        if (planes[i] != pairs[i % PLANE][i / PLANE])
            ck_abort_msg("value %d is %g", i, planes[i]);
    }
    memset(planes, 0, sizeof pairs);
}

static texsurf_array *random_pairs(texsurf_context *owner, CUstream stream)
{
    static rng rng = {1};
    for (int i = 0; i < 2 * PLANE; i++)
        pairs[i / 2][i % 2] = (float)random_real(&rng, 1, 2);
    texsurf_array *array;
    ASSERT_OK(texsurf_array_create(owner, &pairs_desc, &array, &err));
    ASSERT_OK(texsurf_array_write(array, NULL, TEXSURF_SOURCE(.host = pairs, .size = sizeof pairs),
                                  stream, &err));
    return array;
}

static texsurf_status work(void *mean, CUstream stream, texsurf_error *failure)
{
    texsurf_array *array = random_pairs(context, stream);
    ASSERT_OK(texsurf_array_generate_mips(array, NULL, stream, &err));
    ASSERT_OK(split(array, stream));
    ASSERT_OK(texsurf_array_read(array, TEXSURF_REGION(.level = 6),
                                 TEXSURF_TARGET(.host = mean, .size = 8), stream, &err));
    return texsurf_array_release_after(array, stream, failure);
}

START_TEST(preloaded_work_with_pageable_and_temporary_memory_disturbs_nothing)
{
    float mean[2] = {0};
    ASSERT_OK(texsurf_context_preload(context, work, mean, &err));
    ck_assert(mean[0] == 0);
    hold_stream(busy);
    begin_capture();
    for (int i = 0; i < 3; i++) {
        ASSERT_OK(work(mean, ours, &err));
        catch_up(context);
        assert_split();
        double sum = 0;
        for (int texel = 0; texel < PLANE; texel++)
            sum += pairs[texel][1];
        ck_assert_double_eq_tol(mean[1], sum / PLANE, 1e-5);
    }
    assert_undisturbed();
}
END_TEST

/* Each is made in another way: pinned, and through memory that the driver imports. */
START_TEST(creates_disturb_nothing)
{
    hold_stream(busy);
    begin_capture();
    texsurf_array *blocks = NULL;
    texsurf_buffer *buffer = NULL;
    if (_i < 2)
        buffer = make_buffer(context, _i ? TEXSURF_BUFFER_PINNED : TEXSURF_BUFFER_DEVICE, 16 << 20);
    else
        ASSERT_OK(texsurf_array_create(context,
                                       TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D,
                                                          .format = TEXSURF_FORMAT_BC7,
                                                          .width = 4096, .height = 4096),
                                       &blocks, &err));
    ASSERT_OK(texsurf_buffer_release_after(buffer, ours, &err));
    ASSERT_OK(texsurf_array_release_after(blocks, ours, &err));
    catch_up(context);
    assert_undisturbed();
}
END_TEST

START_TEST(a_graph_with_temporary_memory_is_cloned_and_instantiated_twice)
{
    texsurf_array *array = random_pairs(gpu, ours);
    CUgraph graphs[2];
    CUgraphExec instances[3];
    begin_capture();
    ASSERT_OK(split(array, captured));
    ck_assert_int_eq(end_capture(&graphs[0]), CUDA_SUCCESS);
    ASSERT_DRIVER(cuGraphClone, &graphs[1], graphs[0]);
    for (size_t i = 0; i < COUNT_OF(instances); i++)
        ASSERT_DRIVER(cuGraphInstantiateWithFlags, &instances[i], graphs[i / 2], 0);
    ASSERT_DRIVER(cuGraphDestroy, graphs[0]);
    ASSERT_DRIVER(cuGraphDestroy, graphs[1]);

    for (size_t i = 0; i < COUNT_OF(instances); i++) {
        ASSERT_OK(texsurf_context_collect(gpu, &err));
        ASSERT_DRIVER(cuGraphLaunch, instances[i], ours);
        catch_up(gpu);
        assert_split();
        ASSERT_DRIVER(cuGraphExecDestroy, instances[i]);
    }
    texsurf_array_release(array);
}
END_TEST

START_TEST(events_order_and_time_work)
{
    texsurf_event *events[3];
    for (uint32_t i = 0; i < COUNT_OF(events); i++)
        ASSERT_OK(texsurf_event_create(
            context, TEXSURF_EVENT_DESC(.timed = i < 2, .sleeping = i == 1), &events[i], &err));
    double seconds;
    ASSERT_RULE(texsurf_event_measure(events[0], events[1], &seconds, &err), EVENT_TIMING);

    uint32_t reached;
    ASSERT_OK(texsurf_event_record(events[0], busy, &err));
    hold_stream(busy);
    ASSERT_OK(texsurf_event_record(events[1], busy, &err));
    ASSERT_OK(texsurf_stream_wait_event(context, ours, events[1], &err));
    ASSERT_OK(texsurf_event_record(events[2], ours, &err));
    ASSERT_OK(texsurf_event_query(events[2], &reached, &err));
    ck_assert_uint_eq(reached, 0);
    let_go();
    ASSERT_OK(texsurf_event_synchronize(events[2], &err));
    ASSERT_OK(texsurf_event_measure(events[0], events[1], &seconds, &err));
    ck_assert(seconds > 0 && seconds < 10);
    ASSERT_RULE(texsurf_event_measure(events[0], events[2], &seconds, &err), EVENT_TIMING);
    for (size_t i = 0; i < COUNT_OF(events); i++)
        texsurf_event_release(events[i]);
}
END_TEST

SUITE("beside")
{
    tcase_add_checked_fixture(tests, start_afresh, tear_down);
    tcase_add_test(tests, a_loan_ends_after_its_own_stream_and_no_sooner);
    tcase_add_test(tests, endless_textures_never_wait_and_read_what_now_lies_at_their_address);
    tcase_add_test(tests, a_poll_spares_a_capture_of_the_marked_stream);
    tcase_add_test(tests, plain_releases_await_a_mark_of_the_context);
    tcase_add_test(tests, preloaded_work_with_pageable_and_temporary_memory_disturbs_nothing);
    tcase_add_loop_test(tests, creates_disturb_nothing, 0, 3);
    tcase_add_test(tests, a_graph_with_temporary_memory_is_cloned_and_instantiated_twice);
    tcase_add_test(tests, events_order_and_time_work);
}
