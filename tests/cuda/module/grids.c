/* Clusters, cooperative grids and small arguments, and what the driver says of a kernel. */
#include "cuda/module/subject.h"

#define CLUSTER_KERNEL(name, directives)                                                           \
    ".entry " name "(.param .u64 out) " directives " {\n"                                          \
    "    .reg .b64 %out; .reg .b32 %n;\n"                                                          \
    "    ld.param.u64 %out, [out]; mov.u32 %n, %cluster_nctarank;\n"                               \
    "    red.global.add.u32 [%out], %n; ret; }\n"

/* Each thread adds the size of its cluster. */
static const char clusters_ptx[] =
    ".version 7.8\n.target sm_90\n.address_size 64\n" CLUSTER_KERNEL("any", "")
        CLUSTER_KERNEL("paired", ".explicitcluster .reqnctapercluster 2, 1, 1");

/* It ends only if all blocks are resident, or after a second; then it stores how many came. */
static const char meeting_ptx[] =
    ".version 7.0\n.target sm_50\n.address_size 64\n"
    ".entry meet(.param .u64 out) {\n"
    "    .reg .b64 %out, %end, %now; .reg .b32 %n, %all; .reg .pred %p;\n"
    "    ld.param.u64 %out, [out]; mov.u32 %all, %nctaid.x; mov.u32 %n, %tid.x;\n"
    "    setp.eq.u32 %p, %n, 0; @%p red.global.add.u32 [%out], 1;\n"
    "    mov.u64 %end, %globaltimer; add.u64 %end, %end, 1000000000;\n"
    "spin:\n"
    "    ld.volatile.global.u32 %n, [%out]; mov.u64 %now, %globaltimer;\n"
    "    setp.lt.u32 %p, %n, %all; setp.lt.and.u64 %p, %now, %end, %p; @%p bra spin;\n"
    "    setp.lt.u32 %p, %n, %all; @%p st.global.u32 [%out+4], 1; ret; }\n";

static uint64_t run_on_zeros(texsurf_kernel *kernel, const texsurf_launch *launch)
{
    uint64_t result;
    texsurf_buffer *out = make_buffer(NULL, sizeof result);
    ASSERT_OK(texsurf_kernel_launch(kernel, launch, ARGS(texsurf_arg_buffer(out)), NULL, &err));
    ASSERT_OK(texsurf_buffer_read(out, 0, &result, sizeof result, NULL, &err));
    texsurf_buffer_release(out);
    return result;
}

START_TEST(clusters_have_their_size_or_are_refused)
{
    if (gpu_architecture() < 90) {
        texsurf_kernel *kernel = load_kernel(meeting_ptx, "meet");
        ASSERT_RULE(texsurf_kernel_check(kernel, TEXSURF_LAUNCH(.extent = {1}, .cluster = {2}),
                                         ARGS(texsurf_arg_pointer(0)), NULL, &err),
                    LAUNCH_CLUSTER);
        texsurf_kernel_release(kernel);
        return;
    }
    texsurf_kernel *any = load_kernel(clusters_ptx, "any");
    texsurf_kernel *paired = load_kernel(clusters_ptx, "paired");
    texsurf_kernel *wrapped;
    ASSERT_OK(texsurf_kernel_wrap(gpu, texsurf_kernel_get_handle(paired), NULL, &wrapped, &err));
    ck_assert_uint_eq(
        run_on_zeros(any, TEXSURF_LAUNCH(.extent = {5}, .block = {1}, .cluster = {4})), 8 * 4);
    ck_assert_uint_eq(run_on_zeros(paired, TEXSURF_LAUNCH(.extent = {5}, .block = {1})), 6 * 2);
    ck_assert_uint_eq(run_on_zeros(wrapped, TEXSURF_LAUNCH(.extent = {5}, .block = {1})), 6 * 2);

    const texsurf_launch *large = TEXSURF_LAUNCH(.extent = {1}, .block = {1}, .cluster = {4, 4});
    texsurf_occupancy room;
    ASSERT_OK(texsurf_kernel_get_occupancy(any, large, &room, sizeof room, &err));
    if (room.resident_blocks > 0)
        ck_assert_uint_eq(run_on_zeros(any, large), 16 * 16);
    texsurf_kernel_release(wrapped);
    texsurf_kernel_release(paired);
    texsurf_kernel_release(any);
}
END_TEST

START_TEST(the_largest_cooperative_grid_meets)
{
    texsurf_kernel *kernel = load_kernel(meeting_ptx, "meet");
    texsurf_launch launch = *TEXSURF_LAUNCH(.block = {128}, .shared_bytes = _i ? 40000 : 0,
                                            .flags = TEXSURF_LAUNCH_COOPERATIVE);
    texsurf_occupancy room;
    ASSERT_OK(texsurf_kernel_get_occupancy(kernel, &launch, &room, sizeof room, &err));
    ck_assert(room.best_threads >= 32 && room.resident_blocks >= room.multiprocessors);
    launch.grid[0] = room.resident_blocks;
    ck_assert_uint_eq(run_on_zeros(kernel, &launch), room.resident_blocks);
    launch.grid[0]++;
    ASSERT_RULE(texsurf_kernel_launch(kernel, &launch, ARGS(texsurf_arg_pointer(0)), NULL, &err),
                LAUNCH_COOPERATIVE);

    texsurf_kernel_info info;
    ASSERT_OK(texsurf_kernel_prefer_shared(kernel, 50, &err));
    ASSERT_OK(texsurf_kernel_get_info(kernel, &info, sizeof info, &err));
    ck_assert_int_eq(info.shared_percent, 50);
    ck_assert_uint_eq(info.binary_architecture, gpu_architecture());
    ck_assert_uint_gt(info.registers, 0);
    texsurf_kernel_release(kernel);
}
END_TEST

START_TEST(small_arguments_arrive)
{
    texsurf_kernel *kernel = take_kernel(
        compile_module("__global__ void sum(bool b, signed char c, unsigned short u, short s, "
                       "unsigned char d, int *out) { *out = b + c + u + s + d; }"),
        "sum");
    int sum;
    texsurf_buffer *out = make_buffer(NULL, sizeof sum);
    ASSERT_OK(texsurf_kernel_launch(
        kernel, TEXSURF_LAUNCH(.extent = {1}, .flags = TEXSURF_LAUNCH_STRICT),
        ARGS(texsurf_arg_bool(512), texsurf_arg_i8(-7), texsurf_arg_u16(60000),
             texsurf_arg_i16(-300), texsurf_arg_u8(200), texsurf_arg_buffer(out)),
        NULL, &err));
    ASSERT_OK(texsurf_buffer_read(out, 0, &sum, sizeof sum, NULL, &err));
    ck_assert_int_eq(sum, 1 - 7 + 60000 - 300 + 200);
    texsurf_buffer_release(out);
    texsurf_kernel_release(kernel);
}
END_TEST

SUITE("grids")
{
    tcase_add_test(tests, clusters_have_their_size_or_are_refused);
    tcase_add_loop_test(tests, the_largest_cooperative_grid_meets, 0, 2);
    tcase_add_test(tests, small_arguments_arrive);
}
