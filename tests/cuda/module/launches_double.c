/* What a launch checks and remembers, on the driver double. */
#include "cuda/module/module.h"
#include "cuda/runtime/audit.h"

static const char ptx[] = ".version 8.0\n.target sm_52\n.address_size 64\n"
                          ".visible .entry fill(.param .u64 out)\n{\nret;\n}\n";

static texsurf_context *context;
static texsurf_kernel *kernel;
static unsigned checks;

static void count_check(txs_checker *checker, const txs_launch_target *target,
                        const texsurf_arg *arg, size_t index)
{
    (void)checker, (void)target, (void)arg, (void)index;
    checks++;
}

static void set_up(void)
{
    texsurf_module *module;
    context = make_context(NULL);
    ASSERT_OK(texsurf_module_create(context, TEXSURF_MODULE_DESC(.data = ptx, .size = sizeof ptx),
                                    &module, &err));
    ASSERT_OK(texsurf_module_get_kernel(module, "fill", &kernel, &err));
    texsurf_module_release(module);
}

static void tear_down(void)
{
    texsurf_kernel_release(kernel);
    texsurf_context_release(context);
    assert_books_closed();
}

/* The struct of an older program, of this one, and of a newer one. */
static const uint32_t launch_sizes[] = {offsetof(texsurf_launch, flags), sizeof(texsurf_launch),
                                        sizeof(texsurf_launch) + sizeof(uint32_t)};

START_TEST(a_repeat_is_checked_once_whatever_the_structs_size)
{
    struct {
        texsurf_launch launch;
        uint32_t later_field;
    } given = {{.struct_size = launch_sizes[_i], .extent = {64}}, 0};
    texsurf_buffer *buffer = make_buffer(context, TEXSURF_BUFFER_DEVICE, PROBE_BYTES);
    const texsurf_arg arg = texsurf_arg_buffer(buffer);
    kernel->target.check_object = count_check;
    checks = 0;
    for (int repeat = 0; repeat < 3; repeat++)
        ASSERT_OK(texsurf_kernel_launch(kernel, &given.launch, &arg, 1, NULL, &err));
    ck_assert_uint_eq(checks, 1);

    given.later_field = 1;
    if (given.launch.struct_size == sizeof given)
        ASSERT_RULE(texsurf_kernel_launch(kernel, &given.launch, &arg, 1, NULL, &err), STRUCT_TAIL);
    given.later_field = 0;
    given.launch.block[0] = 2048;
    ASSERT_RULE(texsurf_kernel_launch(kernel, &given.launch, &arg, 1, NULL, &err), LAUNCH_BLOCK);
    texsurf_buffer_release(buffer);
}
END_TEST

SUITE("launches")
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_repeat_is_checked_once_whatever_the_structs_size, 0,
                        COUNT_OF(launch_sizes));
}
