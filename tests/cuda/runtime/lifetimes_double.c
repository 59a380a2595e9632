/* When objects end. The double notes any that ends while queued work uses it. */
#include "cuda/runtime/audit.h"
#include "cuda/runtime/heap.h"

enum {
    KINDS = 7,
    ORDERS = 7 * 6 * 5 * 4 * 3 * 2,
};

typedef struct family {
    texsurf_context *context;
    texsurf_stream *stream;
    texsurf_array *array;
    texsurf_texture *texture;
    texsurf_buffer *table;
    texsurf_module *module;
    texsurf_kernel *kernel;
} family;

/* The caller's own launch finds the texture in a table, where the library cannot see it. */
static family make_busy_family(const texsurf_context_desc *desc)
{
    family made = {.context = make_context(desc)};
    made.stream = make_stream(made.context, true);
    made.array = counting_array(made.context, 0);
    made.table = make_buffer(made.context, TEXSURF_BUFFER_DEVICE, 8);
    ASSERT_OK(texsurf_texture_create(made.array, NULL, NULL, &made.texture, &err));
    ASSERT_OK(
        texsurf_module_load(made.context, probes_ptx, strlen(probes_ptx), &made.module, &err));
    ASSERT_OK(texsurf_module_get_kernel(made.module, "peek_table", &made.kernel, &err));

    CUstream stream = texsurf_stream_get_handle(made.stream);
    uint64_t number = texsurf_texture_get_handle(made.texture);
    uint64_t table = texsurf_buffer_get_address(made.table);
    ASSERT_OK(texsurf_buffer_write(made.table, 0, &number, sizeof number, stream, &err));
    cuCtxPushCurrent(texsurf_context_get_handle(made.context));
    cuLaunchKernel(texsurf_kernel_get_handle(made.kernel), 1, 1, 1, 1, 1, 1, 0, stream,
                   (void *[]){&table, &table}, NULL);
    cuCtxPopCurrent(NULL);
    ck_assert(double_is_busy(texsurf_array_get_handle(made.array, 0)));
    return made;
}

static void release_member(const family *family, unsigned kind)
{
    texsurf_context_release(kind == 0 ? family->context : NULL);
    texsurf_stream_release(kind == 1 ? family->stream : NULL);
    texsurf_array_release(kind == 2 ? family->array : NULL);
    texsurf_texture_release(kind == 3 ? family->texture : NULL);
    texsurf_buffer_release(kind == 4 ? family->table : NULL);
    texsurf_module_release(kind == 5 ? family->module : NULL);
    texsurf_kernel_release(kind == 6 ? family->kernel : NULL);
}

/* The digits of order, in a base that falls by one, choose among the members that are left. */
static void release_in_order(const family *family, unsigned order)
{
    unsigned left[KINDS] = {0, 1, 2, 3, 4, 5, 6};
    for (unsigned count = KINDS; count > 0; order /= count--) {
        release_member(family, left[order % count]);
        left[order % count] = left[count - 1];
    }
}

START_TEST(every_order_of_release_is_safe_under_another_context)
{
    texsurf_context *other = make_context(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE));
    texsurf_texture *same_number = counting_texture(other, 0);
    cuCtxPushCurrent(texsurf_context_get_handle(other));
    unsigned handles = double_handles();
    for (unsigned order = 0; order < ORDERS; order++) {
        family family = make_busy_family(TEXSURF_CONTEXT_DESC(.max_retired_objects = 1));
        release_in_order(&family, order);
        ck_assert_uint_eq(double_handles(), handles);
    }
    ck_assert_ptr_eq(current_context(), texsurf_context_get_handle(other));
    cuCtxPopCurrent(NULL);
    texsurf_texture_release(same_number);
    texsurf_context_release(other);
}
END_TEST

/* So it may be made in a stream's host function, too. */
START_TEST(under_manual_collection_a_release_never_calls_the_driver)
{
    family family = make_busy_family(
        TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_MANUAL_COLLECT, .max_retired_objects = 1));
    unsigned calls = double_calls(NULL);
    for (unsigned kind = 1; kind < KINDS; kind++)
        release_member(&family, kind);
    ck_assert_uint_eq(double_calls(NULL), calls);
    ck_assert_uint_eq(retired_objects(family.context), KINDS - 1);
    ASSERT_OK(texsurf_context_collect(family.context, &err));
    ck_assert_uint_eq(double_handles(), 1);
    texsurf_context_release(family.context);
}
END_TEST

static const texsurf_context_desc bounds[] = {
    {sizeof(texsurf_context_desc), .max_retired_objects = 10},
    {sizeof(texsurf_context_desc), .max_retired_bytes = 10 * PROBE_BYTES},
};

START_TEST(a_loop_stays_within_either_bound_and_seldom_waits)
{
    texsurf_context *context = make_context(&bounds[_i]);
    long blocks = heap_blocks();
    long most_blocks = 0;
    unsigned most_handles = 0;
    for (int i = 0; i < 1100; i++) {
        texsurf_array *array = NULL;
        if (texsurf_array_create(context, PROBE_ARRAY_DESC(), &array, NULL) == TEXSURF_OK)
            texsurf_array_clear(array, NULL, NULL, NULL, NULL);
        texsurf_array_release(array);
        most_blocks = heap_blocks() - blocks > most_blocks ? heap_blocks() - blocks : most_blocks;
        most_handles = double_handles() > most_handles ? double_handles() : most_handles;
    }
    ck_assert_int_eq(most_blocks, 1 + 10); /* The kernel that clears, and the arrays. */
    /* The context, the library's module, and each array with its surface. */
    ck_assert_uint_eq(most_handles, 2 + 2 * 10);
    ck_assert_uint_eq(double_calls("cuCtxSynchronize"), 100);
    texsurf_context_release(context);
}
END_TEST

typedef struct lender {
    texsurf_context *context;
    CUarray array;
    unsigned returns;
} lender;

/* It does all that a callback may, and after it any touch of the array is a mistake. */
static void take_back(void *user)
{
    lender *lender = user;
    lender->returns++;
    ck_assert_ptr_null(current_context());
    cuCtxPushCurrent(texsurf_context_get_handle(lender->context));
    cuArrayDestroy(lender->array);
    cuCtxPopCurrent(NULL);
    texsurf_texture_release(counting_texture(lender->context, 0));
    ASSERT_OK(texsurf_context_collect(lender->context, &err));
    texsurf_context_release(lender->context);
}

START_TEST(a_loan_ends_once_after_children_and_queued_work)
{
    lender lender = {.context = make_context(NULL)};
    cuCtxPushCurrent(texsurf_context_get_handle(lender.context));
    cuArray3DCreate(&lender.array, &(CUDA_ARRAY3D_DESCRIPTOR){8, 8, 0, CU_AD_FORMAT_FLOAT, 1,
                                                              CUDA_ARRAY3D_SURFACE_LDST});
    cuCtxPopCurrent(NULL);
    texsurf_array *array;
    texsurf_surface *child;
    ASSERT_OK(texsurf_array_wrap(lender.context, lender.array, 0,
                                 TEXSURF_LOAN(.done = take_back, .user = &lender), &array, &err));
    ASSERT_OK(texsurf_surface_create(array, 0, &child, &err));
    texsurf_array_release(array);
    ASSERT_OK(texsurf_context_collect(lender.context, &err));

    ASSERT_OK(texsurf_array_clear(array, NULL, NULL, NULL, &err));
    texsurf_surface_release(child);
    ck_assert_uint_eq(lender.returns, 0);
    ASSERT_OK(texsurf_context_collect(lender.context, &err));
    ck_assert_uint_eq(lender.returns, 1);
}
END_TEST

static texsurf_stream *begin_capture(texsurf_context *context, bool non_blocking)
{
    texsurf_stream *stream = make_stream(context, non_blocking);
    cuCtxPushCurrent(texsurf_context_get_handle(context));
    cuStreamBeginCapture(texsurf_stream_get_handle(stream), CU_STREAM_CAPTURE_MODE_GLOBAL);
    return stream;
}

static bool capture_survived(texsurf_stream *stream)
{
    CUresult result = cuStreamEndCapture(texsurf_stream_get_handle(stream), &(CUgraph){NULL});
    cuCtxPopCurrent(NULL);
    texsurf_stream_release(stream);
    return result == CUDA_SUCCESS;
}

/* A capture on a non-blocking stream cannot be seen, so it needs the flag. */
START_TEST(creates_and_releases_spare_a_capture)
{
    bool non_blocking = _i;
    texsurf_context *context = make_context(
        TEXSURF_CONTEXT_DESC(.flags = non_blocking ? TEXSURF_CONTEXT_MANUAL_COLLECT : 0,
                             .max_retired_objects = 1));
    texsurf_stream *stream = begin_capture(context, non_blocking);
    for (int i = 0; i < 3; i++) {
        texsurf_array *array;
        ASSERT_OK(texsurf_array_create(context, PROBE_ARRAY_DESC(.levels = 3), &array, &err));
        ASSERT_OK(
            texsurf_array_generate_mips(array, NULL, texsurf_stream_get_handle(stream), &err));
        texsurf_array_release(array);
    }
    ck_assert(capture_survived(stream));
    texsurf_context_release(context);
}
END_TEST

START_TEST(a_collect_that_a_capture_forbids_loses_nothing)
{
    texsurf_context *context = make_context(NULL);
    texsurf_texture_release(counting_texture(context, 0));
    texsurf_stream *stream = begin_capture(context, true);
    ASSERT_FAILS(texsurf_context_collect(context, &err), TEXSURF_E_DRIVER, "end the capture");
    ck_assert_uint_eq(retired_objects(context), 2);
    ck_assert(!capture_survived(stream));
    texsurf_context_release(context);
}
END_TEST

START_TEST(the_last_release_during_a_capture_is_put_off)
{
    bool non_blocking = _i;
    texsurf_context *host = make_context(NULL);
    family family = make_busy_family(NULL);
    texsurf_stream *stream = begin_capture(host, non_blocking);
    unsigned handles = double_handles();
    release_in_order(&family, 0);
    ck_assert(capture_survived(stream) == !non_blocking);

    /* The end of another context is no sign that this one is idle. */
    texsurf_context_release(make_context(TEXSURF_CONTEXT_DESC(.device = 1)));
    ck_assert_uint_eq(double_handles(), handles);
    texsurf_context_release(host);
}
END_TEST

START_TEST(a_guest_that_was_put_off_ends_before_its_host)
{
    texsurf_context *host = make_context(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE));
    texsurf_context *guest;
    ASSERT_OK(texsurf_context_wrap(texsurf_context_get_handle(host), NULL, NULL, &guest, &err));
    texsurf_texture_release(counting_texture(guest, 0));
    texsurf_stream *stream = begin_capture(host, false);
    texsurf_context_release(guest);
    ck_assert(capture_survived(stream));
    texsurf_context_release(host);
}
END_TEST

SUITE("lifetimes")
{
    tcase_add_checked_fixture(tests, NULL, assert_books_closed);
    tcase_add_test(tests, every_order_of_release_is_safe_under_another_context);
    tcase_add_test(tests, under_manual_collection_a_release_never_calls_the_driver);
    tcase_add_loop_test(tests, a_loop_stays_within_either_bound_and_seldom_waits, 0,
                        COUNT_OF(bounds));
    tcase_add_test(tests, a_loan_ends_once_after_children_and_queued_work);
    tcase_add_loop_test(tests, creates_and_releases_spare_a_capture, 0, 2);
    tcase_add_test(tests, a_collect_that_a_capture_forbids_loses_nothing);
    tcase_add_loop_test(tests, the_last_release_during_a_capture_is_put_off, 0, 2);
    tcase_add_test(tests, a_guest_that_was_put_off_ends_before_its_host);
}
