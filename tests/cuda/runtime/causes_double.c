/* Each fault has its own status, and a message with the cause. */
#include "cuda/runtime/audit.h"

static void assert_no_start(texsurf_status status, const char *cause)
{
    uint32_t count = 1;
    ck_assert_uint_eq(texsurf_device_get_count(&count, NULL), status);
    ck_assert_uint_eq(count, 0);

    texsurf_context *context = (texsurf_context *)&count;
    ck_assert_uint_eq(texsurf_context_wrap(NULL, NULL, NULL, &context, &err), status);
    ASSERT_FAILS(texsurf_context_create(NULL, &context, &err), status, cause);
    ck_assert_ptr_null(context);
}

static const char *impostor;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void *__real_dlopen(const char *name, int flags);

__attribute__((visibility("default"))) void *__wrap_dlopen(const char *name, int flags)
{
    return __real_dlopen(impostor ? impostor : name, flags);
}
/* NOLINTEND(bugprone-reserved-identifier) */

START_TEST(a_missing_or_false_driver_is_named)
{
    impostor = "libcuda-absent.so.1";
    assert_no_start(TEXSURF_E_NO_DRIVER, "no CUDA driver (libcuda-absent.so.1");
    impostor = "libm.so.6";
    assert_no_start(TEXSURF_E_NO_DRIVER, "so it is no CUDA driver");
}
END_TEST

static const struct pose {
    const char *name;
    texsurf_status status;
    const char *cause;
} poses[] = {
    {"11.8", TEXSURF_E_OLD_DRIVER, "serves CUDA 11.8; texsurf needs 12.0"},
    {"damaged", TEXSURF_E_OLD_DRIVER, "lacks cuCtxGetId"},
    {"stub", TEXSURF_E_STUB_DRIVER, "stubs folder"},
    {"empty", TEXSURF_E_NO_DEVICE, "nvidia-smi"},
};

START_TEST(unfit_drivers_are_told_apart_and_not_remembered)
{
    unsetenv("CUDA_VISIBLE_DEVICES");
    setenv("DRIVER_DOUBLE", poses[_i].name, 1);
    assert_no_start(poses[_i].status, poses[_i].cause);
    unsetenv("DRIVER_DOUBLE");
    texsurf_context_release(make_context(NULL));
}
END_TEST

static const struct start {
    CUresult result;
    texsurf_status status;
    const char *cause;
} starts[] = {
    {CUDA_ERROR_NO_DEVICE, TEXSURF_E_NO_DEVICE, "CUDA_VISIBLE_DEVICES"},
    {CUDA_ERROR_INVALID_DEVICE, TEXSURF_E_NO_DEVICE, "CUDA_VISIBLE_DEVICES"},
    {CUDA_ERROR_OUT_OF_MEMORY, TEXSURF_E_NOMEM, "ulimit -v"},
    {CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, TEXSURF_E_NO_DRIVER, "reboot"},
    {CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE, TEXSURF_E_NO_DRIVER, "compat folder"},
    {CUDA_ERROR_SYSTEM_NOT_READY, TEXSURF_E_NO_DRIVER, "fabricmanager"},
    {CUDA_ERROR_NOT_INITIALIZED, TEXSURF_E_FORKED, "forked"},
    {CUDA_ERROR_UNKNOWN, TEXSURF_E_NO_DRIVER, "unknown error"},
};

START_TEST(failures_to_start_are_told_apart)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    double_plan((double_fault){starts[_i].result, "cuInit", .lasting = true});
    assert_no_start(starts[_i].status, starts[_i].cause);
    ck_assert_int_eq(err.driver_result, starts[_i].result);
}
END_TEST

START_TEST(cuda_12_0_is_served)
{
    setenv("DRIVER_DOUBLE", "12.0", 1);
    texsurf_context *context = make_context(NULL);
    texsurf_array *array;
    ck_assert_uint_eq(texsurf_array_create(context,
                                           TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D, .width = 8,
                                                              .format = TEXSURF_FORMAT_RGB10A2),
                                           &array, &err),
                      TEXSURF_E_UNSUPPORTED);

    /* Launches are checked by the PTX, since this driver tells of no parameters. */
    texsurf_texture *texture = counting_texture(context, 0);
    texsurf_buffer *out = make_buffer(context, TEXSURF_BUFFER_DEVICE, 4);
    texsurf_kernel *peek = load_probe(context, "peek");
    ASSERT_OK(probe_launch(peek, 1, texsurf_arg_texture(texture), texsurf_arg_buffer(out), NULL));
    ck_assert_uint_eq(probe_launch(peek, 1, texsurf_arg_texture(texture), texsurf_arg_i32(0), NULL),
                      TEXSURF_E_INVALID);

    texsurf_kernel *borrowed;
    ASSERT_OK(texsurf_kernel_wrap(context, texsurf_kernel_get_handle(peek), NULL, &borrowed, &err));
    ASSERT_OK(
        probe_launch(borrowed, 1, texsurf_arg_texture(texture), texsurf_arg_buffer(out), NULL));

    const char newer[] = ".version 8.5\n.target sm_50\n.address_size 64\n";
    texsurf_module *module;
    ASSERT_FAILS(texsurf_module_load(context, newer, strlen(newer), &module, &err),
                 TEXSURF_E_OLD_DRIVER, "serves CUDA 12.0");

    texsurf_kernel_release(borrowed);
    texsurf_kernel_release(peek);
    texsurf_buffer_release(out);
    texsurf_texture_release(texture);
    texsurf_context_release(context);
}
END_TEST

START_TEST(a_create_collects_when_memory_is_short)
{
    bool manual = _i;
    double_set_capacity(3 * PROBE_BYTES / 2);
    texsurf_context *context =
        make_context(TEXSURF_CONTEXT_DESC(.flags = manual ? TEXSURF_CONTEXT_MANUAL_COLLECT : 0));
    texsurf_buffer *first = make_buffer(context, TEXSURF_BUFFER_DEVICE, PROBE_BYTES);
    texsurf_array *array;
    ASSERT_FAILS(texsurf_array_create(context, PROBE_ARRAY_DESC(), &array, &err),
                 TEXSURF_E_DEVICE_NOMEM, "an array of 16384 bytes: out of device memory");

    texsurf_buffer_release(first);
    if (manual) {
        ASSERT_FAILS(texsurf_array_create(context, PROBE_ARRAY_DESC(), &array, &err),
                     TEXSURF_E_DEVICE_NOMEM, "collect the context");
        ASSERT_OK(texsurf_context_collect(context, &err));
    }
    err = (texsurf_error){0};
    ASSERT_OK(texsurf_array_create(context, PROBE_ARRAY_DESC(), &array, &err));
    ck_assert_str_eq(err.message, "");
    texsurf_array_release(array);
    texsurf_context_release(context);
}
END_TEST

START_TEST(a_context_that_cannot_be_waited_for_still_ends)
{
    texsurf_context *context = make_context(NULL);
    texsurf_texture_release(counting_texture(context, 0));
    double_plan((double_fault){CUDA_ERROR_UNKNOWN, "cuCtxSynchronize", .lasting = true});
    ASSERT_FAILS(texsurf_context_collect(context, &err), TEXSURF_E_DRIVER, "unknown error");
    ck_assert_uint_eq(retired_objects(context), 2);
    texsurf_context_release(context);
}
END_TEST

/* By number, since the oldest cuda.h lacks some. */
static const struct {
    int result;
    const char *cause;
} losses[] = {
    {214, "uncorrectable"}, {220, "uncorrectable"}, {226, "contained"}, {702, "shorter launches"},
    {710, "assertion"},     {714, "faulted"},       {715, "faulted"},   {716, "faulted"},
    {717, "faulted"},       {718, "faulted"},       {719, "faulted"},   {721, "tensor memory"},
    {810, "MPS"},           {911, "shares data"},
};

START_TEST(a_result_that_ends_the_context_lets_objects_go)
{
    texsurf_context *context = make_context(NULL);
    texsurf_texture_release(counting_texture(context, 0));
    double_plan((double_fault){(CUresult)losses[_i].result, "cuCtxSynchronize", .lasting = true});
    ASSERT_FAILS(texsurf_context_synchronize(context, &err), TEXSURF_E_CONTEXT_LOST,
                 losses[_i].cause);
    ASSERT_SAYS("start a new process");
    texsurf_context_collect(context, NULL);
    ck_assert_uint_eq(retired_objects(context), 0);
    texsurf_context_release(context);
}
END_TEST

START_TEST(a_full_table_of_handles_is_not_called_memory)
{
    texsurf_context *context = make_context(NULL);
    texsurf_array *array = counting_array(context, 0);
    texsurf_texture *texture;
    texsurf_surface *surface;
    double_plan((double_fault){CUDA_ERROR_OUT_OF_MEMORY,
                               _i ? "cuSurfObjectCreate" : "cuTexObjectCreate", .lasting = true});
    ASSERT_FAILS(_i ? texsurf_surface_create(array, 0, &surface, &err)
                    : texsurf_texture_create(array, NULL, NULL, &texture, &err),
                 TEXSURF_E_DEVICE_NOMEM, "no room for another handle");
    texsurf_array_release(array);
    texsurf_context_release(context);
}
END_TEST

/* What cudaDeviceReset does. The new texture has the number that ours had. */
START_TEST(a_reset_context_is_lost_and_its_successor_spared)
{
    texsurf_context *old = make_context(NULL);
    texsurf_texture *stale = counting_texture(old, 0);
    ASSERT_DRIVER(cuDevicePrimaryCtxReset, 0);
    ASSERT_FAILS(texsurf_context_synchronize(old, &err), TEXSURF_E_CONTEXT_LOST, "reset");

    texsurf_context *new = make_context(NULL);
    texsurf_texture *fresh = counting_texture(new, 0);
    ck_assert_uint_eq(texsurf_texture_get_handle(fresh), texsurf_texture_get_handle(stale));
    unsigned handles = double_handles();
    texsurf_texture_release(stale);
    ASSERT_FAILS(texsurf_context_collect(old, &err), TEXSURF_E_CONTEXT_LOST, "reset");
    texsurf_context_release(old);
    ck_assert_uint_eq(double_handles(), handles);

    texsurf_texture_release(fresh);
    texsurf_context_release(new);
}
END_TEST

START_TEST(a_forked_child_is_told_and_can_release)
{
    texsurf_context *context = make_context(TEXSURF_CONTEXT_DESC(.max_retired_objects = 1));
    texsurf_texture *texture = counting_texture(context, 0);
    assert_child_is_refused(context, texture);
    ASSERT_OK(texsurf_context_synchronize(context, &err));
    texsurf_texture_release(texture);
    texsurf_context_release(context);
}
END_TEST

SUITE("causes")
{
    tcase_add_checked_fixture(tests, NULL, assert_books_closed);
    tcase_add_test(tests, a_missing_or_false_driver_is_named);
    tcase_add_loop_test(tests, unfit_drivers_are_told_apart_and_not_remembered, 0, COUNT_OF(poses));
    tcase_add_loop_test(tests, failures_to_start_are_told_apart, 0, COUNT_OF(starts));
    tcase_add_test(tests, cuda_12_0_is_served);
    tcase_add_loop_test(tests, a_create_collects_when_memory_is_short, 0, 2);
    tcase_add_test(tests, a_context_that_cannot_be_waited_for_still_ends);
    tcase_add_loop_test(tests, a_result_that_ends_the_context_lets_objects_go, 0, COUNT_OF(losses));
    tcase_add_loop_test(tests, a_full_table_of_handles_is_not_called_memory, 0, 2);
    tcase_add_test(tests, a_reset_context_is_lost_and_its_successor_spared);
    tcase_add_test(tests, a_forked_child_is_told_and_can_release);
}
