/* What a launch checks and remembers, on the driver double. */
#include "cuda/module/module.h"
#include "cuda/runtime/audit.h"

static const char ptx[] = ".version 8.0\n.target sm_52\n.address_size 64\n"
                          ".visible .entry fill(.param .u64 out)\n{\nret;\n}\n"
                          ".entry paired(.param .u64 out) .explicitcluster\n"
                          ".reqnctapercluster 2, 1, 1 { ret; }\n"
                          ".entry any(.param .u64 out) .explicitcluster .maxclusterrank 4 {ret;}\n";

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

static void switch_to(const char *name)
{
    texsurf_kernel *next;
    ASSERT_OK(texsurf_module_get_kernel((texsurf_module *)kernel->base.parent, name, &next, &err));
    texsurf_kernel_release(kernel);
    kernel = next;
}

#define LAUNCH(...)                                                                                \
    texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(__VA_ARGS__), ARGS(texsurf_arg_pointer(0)), NULL, \
                          &err)

START_TEST(clusters_are_whole_and_suit_the_kernel)
{
    const double_log *sent = double_start_log();
    ASSERT_OK(LAUNCH(.extent = {100, 40}, .block = {16, 8}, .cluster = {4, 3}));
    ck_assert(memcmp(sent->launch[0].grid, ((unsigned[]){8, 6, 1}), sizeof(unsigned[3])) == 0);
    ck_assert(memcmp(sent->launch[0].cluster, ((unsigned[]){4, 3, 1}), sizeof(unsigned[3])) == 0);
    ASSERT_RULE(LAUNCH(.grid = {7}, .block = {32}, .cluster = {2}), LAUNCH_CLUSTER);
    ASSERT_SAYS("use 8");
    ASSERT_RULE(LAUNCH(.extent = {64}, .cluster = {17}), LAUNCH_CLUSTER);
    ASSERT_RULE(LAUNCH(.extent = {64}, .cluster = {16}), LAUNCH_CLUSTER);
    ASSERT_SAYS("cannot hold");

    switch_to("paired");
    ASSERT_OK(LAUNCH(.extent = {32}));
    ck_assert(sent->launch[1].grid[0] == 2 && sent->launch[1].cluster[0] == 2);
    ASSERT_RULE(LAUNCH(.extent = {32}, .cluster = {4}), LAUNCH_CLUSTER);
    ASSERT_SAYS("requires 2x1x1");

    switch_to("any");
    ASSERT_RULE(LAUNCH(.extent = {32}), LAUNCH_CLUSTER);
    ASSERT_RULE(LAUNCH(.extent = {32}, .cluster = {5}), LAUNCH_CLUSTER);
    ASSERT_OK(LAUNCH(.extent = {32}, .cluster = {2, 2}));
    context->profile.limits[TEXSURF_LIMIT_COMPUTE_MAJOR] = 8;
    ASSERT_RULE(LAUNCH(.extent = {32}, .cluster = {2}), LAUNCH_CLUSTER);
}
END_TEST

START_TEST(a_cooperative_grid_fits_by_its_occupancy)
{
    texsurf_occupancy room;
    ASSERT_OK(texsurf_kernel_get_occupancy(kernel, NULL, &room, sizeof room, &err));
    ck_assert(room.block[0] == 1024 && room.best_threads == 1024 && room.resident_blocks == 264);
    ASSERT_OK(texsurf_kernel_get_occupancy(kernel, TEXSURF_LAUNCH(.block = {256}, .cluster = {2}),
                                           &room, sizeof room, &err));
    ck_assert_uint_eq(room.resident_blocks, 128 * 8);
    texsurf_launch launch = *TEXSURF_LAUNCH(.block = {16, 16}, .shared_bytes = 70000,
                                            .flags = TEXSURF_LAUNCH_COOPERATIVE);
    ASSERT_OK(texsurf_kernel_get_occupancy(kernel, &launch, &room, sizeof room, &err));
    ck_assert(room.blocks_per_multiprocessor == 3 && room.multiprocessors == 132);

    const texsurf_arg arg = texsurf_arg_pointer(0);
    const double_log *sent = double_start_log();
    launch.grid[0] = room.resident_blocks;
    ASSERT_OK(texsurf_kernel_launch(kernel, &launch, &arg, 1, NULL, &err));
    ck_assert(sent->launch[0].cooperative && sent->launch[0].grid[0] == 396);
    launch.grid[0]++;
    ASSERT_RULE(texsurf_kernel_check(kernel, &launch, &arg, 1, NULL, &err), LAUNCH_COOPERATIVE);
    ASSERT_RULE(texsurf_kernel_launch(kernel, &launch, &arg, 1, NULL, &err), LAUNCH_COOPERATIVE);
}
END_TEST

START_TEST(attributes_are_set_and_read)
{
    switch_to("paired");
    texsurf_kernel_info info;
    ASSERT_RULE(texsurf_kernel_prefer_shared(kernel, 101, &err), UNKNOWN_VALUE);
    ASSERT_OK(texsurf_kernel_prefer_shared(kernel, 25, &err));
    ASSERT_OK(texsurf_kernel_get_info(kernel, &info, sizeof info, &err));
    ck_assert(info.registers == 32 && info.max_threads == 1024 && info.shared_percent == 25 &&
              info.required_cluster[0] == 2);
}
END_TEST

SUITE("launches")
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_repeat_is_checked_once_whatever_the_structs_size, 0,
                        COUNT_OF(launch_sizes));
    tcase_add_test(tests, clusters_are_whole_and_suit_the_kernel);
    tcase_add_test(tests, a_cooperative_grid_fits_by_its_occupancy);
    tcase_add_test(tests, attributes_are_set_and_read);
}
