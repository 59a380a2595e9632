/* Releasing in any order, from any thread, under any context, and while work is queued. */
#include "cuda/runtime/ledger.h"
#include "support/driver.h"
#include "support/gpu.h"
#include "support/probes.h"

#include <pthread.h>

enum {
    TABLE_TEXTURES = 32,
    DECOY = 900000,
    SLOW_NANOSECONDS = 50000000,
};

static const uint64_t PATIENCE_NANOSECONDS = 60000000000;

/* Each test has a new context, with a stream that it can hold up. */
static texsurf_context *context;
static texsurf_stream *stream_owner;
static CUstream stream;
static texsurf_kernel *hold;
static texsurf_buffer *gates; /* One that opens, and one that does not. */
static texsurf_buffer *out;
static long handles;

static void set_up(void)
{
    ledger_open();
    handles = ledger_balance();
    context = make_context(NULL);
    stream_owner = make_stream(context, true);
    stream = texsurf_stream_get_handle(stream_owner);
    hold = load_probe(context, "hold");
    gates = make_buffer(context, TEXSURF_BUFFER_PINNED, 8);
    out = make_buffer(context, TEXSURF_BUFFER_PINNED, PROBE_BYTES);
    memset(texsurf_buffer_get_host(gates), 0, 8);
    memset(texsurf_buffer_get_host(out), 0, PROBE_BYTES);
}

static void tear_down(void)
{
    texsurf_context_release(context);
    texsurf_stream_release(stream_owner);
    texsurf_kernel_release(hold);
    texsurf_buffer_release(gates);
    texsurf_buffer_release(out);
    ck_assert_int_eq(ledger_balance(), handles);
    ck_assert_ptr_null(current_context());
}

static void delay(void)
{
    uint64_t shut = texsurf_buffer_get_address(gates) + 4;
    ASSERT_OK(probe_launch(hold, 1, texsurf_arg_pointer(shut), texsurf_arg_u64(SLOW_NANOSECONDS),
                           stream));
}

/* What is queued next runs a while after let_go, so that a wait has something to wait for. */
static void hold_stream(void)
{
    ASSERT_OK(probe_launch(hold, 1, texsurf_arg_buffer(gates),
                           texsurf_arg_u64(PATIENCE_NANOSECONDS), stream));
    delay();
}

static void let_go(void)
{
    ck_assert_msg(DRIVER(cuStreamQuery)(stream) == CUDA_ERROR_NOT_READY, "a release has waited");
    *(volatile uint32_t *)texsurf_buffer_get_host(gates) = 1;
}

static void assert_peeks(texsurf_texture *texture, uint32_t first)
{
    texsurf_context *owner = texsurf_texture_get_context(texture);
    texsurf_kernel *peek = load_probe(owner, "peek");
    texsurf_buffer *row = make_buffer(owner, TEXSURF_BUFFER_DEVICE, 4 * PROBE_EDGE);
    uint32_t values[PROBE_EDGE];
    ASSERT_OK(probe_launch(peek, PROBE_EDGE, texsurf_arg_texture(texture), texsurf_arg_buffer(row),
                           NULL));
    ASSERT_OK(texsurf_buffer_read(row, 0, values, sizeof values, NULL, &err));
    assert_counts(values, PROBE_EDGE, first);
    texsurf_buffer_release(row);
    texsurf_kernel_release(peek);
}

/* New textures would take the numbers of any that were destroyed too soon. */
static void make_decoys(texsurf_array *array)
{
    for (int i = 0; i < 2 * TABLE_TEXTURES; i++) {
        texsurf_texture *decoy;
        ASSERT_OK(texsurf_texture_create(array, NULL, NULL, &decoy, &err));
        texsurf_texture_release(decoy);
    }
}

START_TEST(a_queued_launch_outlives_its_texture_array_and_module)
{
    texsurf_array *decoy = counting_array(context, DECOY);
    texsurf_texture *texture = counting_texture(context, 100);
    texsurf_kernel *peek = load_probe(context, "peek");
    hold_stream();
    ASSERT_OK(probe_launch(peek, PROBE_EDGE, texsurf_arg_texture(texture), texsurf_arg_buffer(out),
                           stream));
    texsurf_texture_release(texture);
    texsurf_kernel_release(peek);
    make_decoys(decoy);
    let_go();
    ASSERT_OK(texsurf_context_collect(context, &err));
    assert_counts(texsurf_buffer_get_host(out), PROBE_EDGE, 100);
    texsurf_array_release(decoy);
}
END_TEST

START_TEST(the_callers_own_launch_outlives_the_handles_in_its_table)
{
    texsurf_array *decoy = counting_array(context, DECOY);
    texsurf_kernel *peek = load_probe(context, "peek_table");
    texsurf_texture *textures[TABLE_TEXTURES];
    uint64_t numbers[TABLE_TEXTURES];
    for (uint32_t i = 0; i < TABLE_TEXTURES; i++) {
        textures[i] = counting_texture(context, 500 + i);
        numbers[i] = texsurf_texture_get_handle(textures[i]);
    }
    texsurf_buffer *table = make_buffer(context, TEXSURF_BUFFER_DEVICE, sizeof numbers);
    ASSERT_OK(texsurf_buffer_write(table, 0, numbers, sizeof numbers, stream, &err));

    hold_stream();
    uint64_t addresses[] = {texsurf_buffer_get_address(table), texsurf_buffer_get_address(out)};
    void *arguments[] = {&addresses[0], &addresses[1]};
    ASSERT_DRIVER(cuCtxPushCurrent, texsurf_context_get_handle(context));
    ASSERT_DRIVER(cuLaunchKernel, texsurf_kernel_get_handle(peek), 1, 1, 1, TABLE_TEXTURES, 1, 1, 0,
                  stream, arguments, NULL);
    ASSERT_DRIVER(cuCtxPopCurrent, &(CUcontext){NULL});
    for (size_t i = 0; i < TABLE_TEXTURES; i++)
        texsurf_texture_release(textures[i]);
    texsurf_buffer_release(table);
    texsurf_kernel_release(peek);
    make_decoys(decoy);
    let_go();
    ASSERT_OK(texsurf_context_collect(context, &err));
    assert_counts(texsurf_buffer_get_host(out), TABLE_TEXTURES, 500);
    texsurf_array_release(decoy);
}
END_TEST

typedef struct lent_memory {
    texsurf_buffer *owner;
    unsigned returns;
    bool was_written;
} lent_memory;

/* It takes the memory back for another use at once. */
static void take_back(void *user)
{
    lent_memory *lent = user;
    uint32_t *texels = texsurf_buffer_get_host(lent->owner);
    lent->returns++;
    lent->was_written = texels[PROBE_TEXELS - 1] == 7 + PROBE_TEXELS - 1;
    memset(texels, 0, PROBE_BYTES);
}

/* The second round queues the copy in another context than the one that holds the loan. */
START_TEST(a_loan_ends_after_the_last_touch)
{
    texsurf_context *holder =
        make_context(TEXSURF_CONTEXT_DESC(.flags = _i ? TEXSURF_CONTEXT_PRIVATE : 0));
    texsurf_array *array = counting_array(context, 7);
    lent_memory lent = {.owner = out};
    texsurf_buffer *buffer;
    ASSERT_OK(texsurf_buffer_wrap(holder, texsurf_buffer_get_address(out), PROBE_BYTES,
                                  TEXSURF_LOAN(.done = take_back, .user = &lent), &buffer, &err));
    hold_stream();
    ASSERT_OK(texsurf_array_read(array, NULL, TEXSURF_TARGET(.buffer = buffer), stream, &err));
    texsurf_buffer_release(buffer);
    ck_assert_uint_eq(lent.returns, 0);
    let_go();
    ASSERT_OK(texsurf_context_collect(holder, &err));
    ck_assert(lent.returns == 1 && lent.was_written);

    texsurf_context_release(holder);
    ASSERT_OK(texsurf_context_synchronize(context, &err));
    static const char zeros[PROBE_BYTES];
    ck_assert(lent.returns == 1 && memcmp(texsurf_buffer_get_host(out), zeros, PROBE_BYTES) == 0);
    texsurf_array_release(array);
}
END_TEST

START_TEST(a_copy_outlives_the_context_of_its_source)
{
    texsurf_context *other = make_context(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE));
    texsurf_array *source = counting_array(other, 40);
    texsurf_array *target = counting_array(context, DECOY);
    texsurf_context_release(other);
    delay();
    ASSERT_OK(texsurf_array_copy(target, NULL, source, NULL, stream, &err));
    texsurf_array_release(source);
    ASSERT_OK(texsurf_array_read(target, NULL, TEXSURF_TARGET(.buffer = out), stream, &err));
    texsurf_array_release(target);
    ASSERT_OK(texsurf_stream_synchronize(context, stream, &err));
    assert_counts(texsurf_buffer_get_host(out), PROBE_TEXELS, 40);
}
END_TEST

START_TEST(a_context_lives_as_long_as_its_objects)
{
    texsurf_context *own = make_context(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE));
    texsurf_module *module;
    ASSERT_OK(texsurf_module_load(own, probes_ptx, strlen(probes_ptx), &module, &err));
    texsurf_texture *texture = counting_texture(own, 21);
    texsurf_context_release(own);

    texsurf_kernel *kernel;
    ASSERT_OK(texsurf_module_get_kernel(module, "peek", &kernel, &err));
    texsurf_module_release(module);
    assert_peeks(texture, 21);
    texsurf_texture_release(texture);
    texsurf_kernel_release(kernel);
}
END_TEST

typedef struct errand {
    texsurf_context *context;
    texsurf_kernel *kernel;
    bool stayed_bare;
} errand;

static void *load_on_bare_thread(void *argument)
{
    errand *errand = argument;
    errand->stayed_bare =
        probe_load(errand->context, "peek", &errand->kernel) == TEXSURF_OK && !current_context();
    return NULL;
}

START_TEST(a_thread_without_a_context_loads_into_the_owner)
{
    errand errand = {.context =
                         make_context(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE))};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, load_on_bare_thread, &errand), 0);
    pthread_join(thread, NULL);
    ck_assert(errand.stayed_bare);

    texsurf_texture *texture = counting_texture(errand.context, 22);
    ASSERT_OK(probe_launch(errand.kernel, PROBE_EDGE, texsurf_arg_texture(texture),
                           texsurf_arg_pointer(texsurf_buffer_get_address(out)), NULL));
    texsurf_texture_release(texture);
    texsurf_kernel_release(errand.kernel);
    texsurf_context_release(errand.context);
    assert_counts(texsurf_buffer_get_host(out), PROBE_EDGE, 22);
}
END_TEST

START_TEST(a_release_spares_the_current_contexts_texture_of_the_same_number)
{
    const texsurf_context_desc *desc = TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE);
    texsurf_context *a = make_context(desc);
    texsurf_context *b = make_context(desc);
    texsurf_texture *of_a = counting_texture(a, 1000);
    texsurf_texture *of_b = counting_texture(b, 2000);
    uint64_t number = texsurf_texture_get_handle(of_a);
    ck_assert_uint_eq(texsurf_texture_get_handle(of_b), number);

    ASSERT_DRIVER(cuCtxPushCurrent, texsurf_context_get_handle(b));
    long before = ledger_balance();
    texsurf_texture_release(of_a);
    ASSERT_OK(texsurf_context_collect(a, &err));
    ck_assert_int_eq(ledger_balance(), before - 2);
    ck_assert_ptr_eq(current_context(), texsurf_context_get_handle(b));

    texsurf_texture *decoy = counting_texture(b, DECOY);
    ck_assert_uint_ne(texsurf_texture_get_handle(decoy), number);
    assert_peeks(of_b, 2000);
    texsurf_context_release(a);
    ck_assert_ptr_eq(current_context(), texsurf_context_get_handle(b));

    ASSERT_DRIVER(cuCtxPopCurrent, &(CUcontext){NULL});
    texsurf_texture_release(decoy);
    texsurf_texture_release(of_b);
    texsurf_context_release(b);
}
END_TEST

/* By default the list holds 256 MiB, which is two of these arrays, or 4096 objects. */
START_TEST(a_loop_that_creates_and_releases_stays_bounded)
{
    const texsurf_array_desc *large =
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_RGBA32F,
                           .width = 4096, .height = 2048);
    long before = ledger_balance();
    for (int i = 0; i < 200; i++) {
        texsurf_array *array;
        ASSERT_OK(texsurf_array_create(context, large, &array, &err));
        texsurf_array_release(array);
        ck_assert_int_le(ledger_balance() - before, 2);
    }
    /* Without this, the last two would stay as spares. */
    ASSERT_OK(texsurf_context_collect(context, &err));
    texsurf_array *array = counting_array(context, 0);
    before = ledger_balance();
    for (int i = 0; i < 200; i++) {
        make_decoys(array);
        /* Those past the bound end once the GPU has reached their mark, which is a handle too. */
        ASSERT_OK(texsurf_context_synchronize(context, &err));
        ASSERT_OK(texsurf_context_poll(context, &err));
        ck_assert_int_le(ledger_balance() - before, 4096 + 1);
    }
    texsurf_array_release(array);
}
END_TEST

START_TEST(the_last_release_during_a_capture_is_put_off)
{
    unsigned returns = 0;
    texsurf_context *guest;
    ASSERT_OK(texsurf_context_wrap(texsurf_context_get_handle(context), NULL,
                                   TEXSURF_LOAN(.done = count_call, .user = &returns), &guest,
                                   &err));
    texsurf_texture_release(counting_texture(guest, 0));
    bool non_blocking = _i;
    texsurf_stream *captured = make_stream(context, non_blocking);
    ASSERT_DRIVER(cuStreamBeginCapture, texsurf_stream_get_handle(captured),
                  CU_STREAM_CAPTURE_MODE_GLOBAL);
    texsurf_context_release(guest);
    ck_assert_uint_eq(returns, 0);

    /* Nothing tells of a capture on a non-blocking stream but the wait that spoils it. */
    CUgraph graph = NULL;
    ck_assert_int_eq(DRIVER(cuStreamEndCapture)(texsurf_stream_get_handle(captured), &graph),
                     non_blocking ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS);
    if (graph)
        ASSERT_DRIVER(cuGraphDestroy, graph);
    texsurf_stream_release(captured);
    ASSERT_OK(texsurf_context_collect(context, &err));
    ck_assert_uint_eq(returns, 1);
}
END_TEST

SUITE("lifetimes")
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_queued_launch_outlives_its_texture_array_and_module);
    tcase_add_test(tests, the_callers_own_launch_outlives_the_handles_in_its_table);
    tcase_add_loop_test(tests, a_loan_ends_after_the_last_touch, 0, 2);
    tcase_add_test(tests, a_copy_outlives_the_context_of_its_source);
    tcase_add_test(tests, a_context_lives_as_long_as_its_objects);
    tcase_add_test(tests, a_thread_without_a_context_loads_into_the_owner);
    tcase_add_test(tests, a_release_spares_the_current_contexts_texture_of_the_same_number);
    tcase_add_test(tests, a_loop_that_creates_and_releases_stays_bounded);
    tcase_add_loop_test(tests, the_last_release_during_a_capture_is_put_off, 0, 2);
}
