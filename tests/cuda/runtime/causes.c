/* The faults that a real driver can be brought to show. */
#include "support/driver.h"
#include "support/probes.h"

#include <dlfcn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#ifndef CUDA_ROOT
#define CUDA_ROOT "/usr/local/cuda"
#endif

static const char stub[] = CUDA_ROOT "/lib64/stubs/libcuda.so";

static void assert_works(texsurf_context *context)
{
    uint32_t texels[PROBE_TEXELS];
    texsurf_array *array = counting_array(context, 5);
    ASSERT_OK(texsurf_array_read(array, NULL, TEXSURF_TARGET(.host = texels, .size = sizeof texels),
                                 NULL, &err));
    assert_counts(texels, PROBE_TEXELS, 5);
    texsurf_array_release(array);
}

START_TEST(more_than_all_memory_is_refused_and_work_goes_on)
{
    texsurf_context *context = make_context(NULL);
    uint64_t total;
    ASSERT_OK(texsurf_device_get_memory(0, &total, &err));
    texsurf_buffer *buffer;
    ASSERT_FAILS(
        texsurf_buffer_create(context, TEXSURF_BUFFER_DESC(.size = 2 * total), &buffer, &err),
        TEXSURF_E_DEVICE_NOMEM, "out of device memory");
    for (uint32_t levels = 1; levels <= 2; levels++) {
        texsurf_array *array;
        ASSERT_FAILS(
            texsurf_array_create(context,
                                 TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D, .levels = levels,
                                                    .format = TEXSURF_FORMAT_RGBA32F, .width = 4096,
                                                    .height = 4096, .depth = 4096),
                                 &array, &err),
            TEXSURF_E_DEVICE_NOMEM, "out of device memory");
    }
    /* No address space has room for this, so no page is ever asked of the host. */
    ASSERT_FAILS(texsurf_buffer_create(
                     context,
                     TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PINNED, .size = 1ULL << 60),
                     &buffer, &err),
                 TEXSURF_E_NOMEM, "out of host memory");
    assert_works(context);
    texsurf_context_release(context);
}
END_TEST

START_TEST(a_kernels_fault_loses_the_context_and_all_can_be_released)
{
    texsurf_context *context =
        make_context(TEXSURF_CONTEXT_DESC(.flags = _i ? TEXSURF_CONTEXT_PRIVATE : 0));
    texsurf_texture *texture = counting_texture(context, 0);
    texsurf_kernel *peek = load_probe(context, "peek");
    texsurf_stream *stream = make_stream(context, false);
    unsigned returns = 0;
    texsurf_texture *lent;
    ASSERT_OK(texsurf_texture_wrap(context, texsurf_texture_get_handle(texture),
                                   TEXSURF_LOAN(.done = count_call, .user = &returns), &lent,
                                   &err));

    texsurf_arg image = texsurf_arg_texture(texture);
    texsurf_arg nowhere = texsurf_arg_pointer(0);
    ASSERT_OK(probe_launch(peek, 1, image, nowhere, NULL));
    ASSERT_FAILS(texsurf_context_synchronize(context, &err), TEXSURF_E_CONTEXT_LOST,
                 "a kernel faulted");
    ck_assert_int_eq(err.driver_result, CUDA_ERROR_ILLEGAL_ADDRESS);
    texsurf_array *array;
    ASSERT_FAILS(texsurf_array_create(context, PROBE_ARRAY_DESC(), &array, &err),
                 TEXSURF_E_CONTEXT_LOST, "CUDA_ERROR_ILLEGAL_ADDRESS");
    ASSERT_FAILS(probe_launch(peek, 1, image, nowhere, texsurf_stream_get_handle(stream)),
                 TEXSURF_E_CONTEXT_LOST, "a kernel faulted");

    texsurf_texture_release(lent);
    ASSERT_FAILS(texsurf_context_collect(context, &err), TEXSURF_E_CONTEXT_LOST, "faulted");
    ck_assert_uint_eq(returns, 1);
    texsurf_context_release(context);
    texsurf_stream_release(stream);
    texsurf_kernel_release(peek);
    texsurf_texture_release(texture);

    int active;
    ASSERT_DRIVER(cuDevicePrimaryCtxGetState, 0, &(unsigned){0}, &active);
    ck_assert(!active && !current_context());
}
END_TEST

/* This process's primary context is ended under the library, as cudaDeviceReset would. */
START_TEST(a_reset_context_is_lost_and_its_successor_spared)
{
    texsurf_context *old = make_context(NULL);
    texsurf_texture *stale = counting_texture(old, 0);
    ASSERT_DRIVER(cuDevicePrimaryCtxReset, 0);
    ASSERT_FAILS(texsurf_context_synchronize(old, &err), TEXSURF_E_CONTEXT_LOST, "reset");

    texsurf_context *new = make_context(NULL);
    texsurf_texture *fresh = counting_texture(new, 77);
    texsurf_texture_release(stale);
    ASSERT_FAILS(texsurf_context_collect(old, &err), TEXSURF_E_CONTEXT_LOST, "reset");
    texsurf_context_release(old);

    const float origin[2] = {0};
    uint32_t value;
    ASSERT_OK(texsurf_texture_sample(
        fresh, TEXSURF_BATCH(.count = 1), TEXSURF_SOURCE(.host = origin, .size = sizeof origin),
        TEXSURF_TARGET(.host = &value, .size = sizeof value), NULL, &err));
    ck_assert_uint_eq(value, 77);
    texsurf_texture_release(fresh);
    texsurf_context_release(new);
}
END_TEST

START_TEST(a_forked_child_is_told_and_its_parent_goes_on)
{
    texsurf_context *context = make_context(TEXSURF_CONTEXT_DESC(.max_retired_objects = 1));
    texsurf_texture *texture = counting_texture(context, 0);
    assert_child_is_refused(context, texture);
    assert_works(context);
    texsurf_texture_release(texture);
    texsurf_context_release(context);
}
END_TEST

START_TEST(hidden_devices_are_blamed_on_the_variable)
{
    setenv("CUDA_VISIBLE_DEVICES", _i ? "0,0" : "", 1);
    texsurf_context *context;
    ASSERT_FAILS(texsurf_context_create(NULL, &context, &err), TEXSURF_E_NO_DEVICE,
                 "CUDA_VISIBLE_DEVICES");
}
END_TEST

START_TEST(too_little_address_space_is_blamed_on_the_host)
{
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, 1 << 30}), 0);
    texsurf_context *context;
    ASSERT_FAILS(texsurf_context_create(NULL, &context, &err), TEXSURF_E_NOMEM, "ulimit -v");
}
END_TEST

/* Its soname is the driver's, so once it is open, the library finds it. */
START_TEST(the_toolkits_stub_is_recognized)
{
    ck_assert_ptr_nonnull(dlopen(stub, RTLD_NOW));
    texsurf_context *context;
    ASSERT_FAILS(texsurf_context_create(NULL, &context, &err), TEXSURF_E_STUB_DRIVER, "stub");
}
END_TEST

SUITE("causes")
{
    tcase_add_test(tests, more_than_all_memory_is_refused_and_work_goes_on);
    tcase_add_loop_test(tests, a_kernels_fault_loses_the_context_and_all_can_be_released, 0, 2);
    tcase_add_test(tests, a_reset_context_is_lost_and_its_successor_spared);
    tcase_add_test(tests, a_forked_child_is_told_and_its_parent_goes_on);
    tcase_add_loop_test(tests, hidden_devices_are_blamed_on_the_variable, 0, 2);
#ifndef __SANITIZE_ADDRESS__
    tcase_add_test(tests, too_little_address_space_is_blamed_on_the_host);
#endif
    if (access(stub, R_OK) == 0)
        tcase_add_test(tests, the_toolkits_stub_is_recognized);
    else
        fprintf(stderr, "not tried: there is no %s\n", stub);
}
