/* Code of every kind, and handles that come from elsewhere, on the driver double. */
#include "core/binary/samples.h"
#include "cuda/runtime/audit.h"

static texsurf_context *context;
static texsurf_report *report;
static texsurf_module *module;
static texsurf_kernel *kernel;
static char *text;

static void set_up(void)
{
    context = make_context(NULL);
    ASSERT_OK(texsurf_report_create(&report, &err));
    text = strdup((const char *)read_sample("kernels.ptx").data);
    double_set_binary_text(text);
}

static void tear_down(void)
{
    texsurf_kernel_release(kernel);
    texsurf_module_release(module);
    texsurf_report_release(report);
    texsurf_context_release(context);
    free(text);
    assert_books_closed();
}

static texsurf_status load(txs_bytes code)
{
    return texsurf_module_create(
        context, TEXSURF_MODULE_DESC(.data = code.data, .size = code.size, .report = report),
        &module, &err);
}

static void load_kernel(txs_bytes code, const char *name)
{
    ASSERT_OK(load(code));
    ASSERT_OK(texsurf_module_get_kernel(module, name, &kernel, &err));
}

static texsurf_status peek(texsurf_arg texture)
{
    return texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.extent = {1}),
                                 ARGS(texture, texsurf_arg_pointer(0)), NULL, &err);
}

START_TEST(a_fatbin_is_checked_by_its_ptx)
{
    load_kernel(read_sample(_i ? "zstd.fatbin" : "lz4.fatbin"), "peek");
    ck_assert_uint_eq(texsurf_report_get_count(report), 0);
    texsurf_texture *integers = counting_texture(context, 0);
    const texsurf_arg arg = texsurf_arg_texture(integers);
    ASSERT_RULE(peek(arg), ARG_RESULT_TYPE);
    /* The launch that a waiver let through is not remembered for one without. */
    ASSERT_OK(peek(texsurf_arg_waive(arg, TEXSURF_RULE_ARG_RESULT_TYPE)));
    ASSERT_RULE(peek(arg), ARG_RESULT_TYPE);
    texsurf_texture_release(integers);
}
END_TEST

START_TEST(a_fatbin_without_ptx_says_so)
{
    load_kernel(read_sample("no-ptx.fatbin"), "peek");
    ck_assert_uint_eq(texsurf_report_get_count(report), 1);
    err = *texsurf_report_get_entry(report, 0);
    ASSERT_SAYS("will not check handles: the fatbin holds no PTX");
    ASSERT_OK(peek(texsurf_arg_pointer(512)));
}
END_TEST

START_TEST(a_fatbins_kernel_need_not_be_in_its_ptx)
{
    double_set_binary_text(".version 8.0\n.entry other(.param .u32 n) {}");
    load_kernel(read_sample("zstd.fatbin"), "other");
    ASSERT_RULE(peek(texsurf_arg_i32(0)), ARG_COUNT);
}
END_TEST

START_TEST(a_cubins_required_block_is_honoured)
{
    size_t size;
    char *cubin = read_sample_cubin("no-ptx.fatbin", &size);
    load_kernel(_i ? read_sample("no-ptx.fatbin") : (txs_bytes){(uint8_t *)cubin, size}, "tile<6>");
    free(cubin);

    const texsurf_arg out = texsurf_arg_pointer(0);
    const double_log *log = double_start_log();
    ASSERT_OK(texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.extent = {300}), &out, 1, NULL, &err));
    const double_launch *sent = &log->launch[0];
    ck_assert(sent->block[0] == 64 && sent->block[1] == 2 && sent->grid[0] == 5);
    ASSERT_RULE(texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.extent = {300}, .block = {128}), &out,
                                      1, NULL, &err),
                LAUNCH_BLOCK);
    ASSERT_SAYS("requires 64x2x1");
}
END_TEST

START_TEST(unlinked_code_names_what_it_lacks)
{
    ASSERT_RULE(load(read_sample("unlinked.fatbin")), MODULE_UNLINKED);
    ASSERT_SAYS("shade(float)");

    /* Of PTX the driver finds out at the load or, where that is lazy, at the first kernel alone. */
    double_set_binary_text(".version 8.0\n.entry paint() {}");
    double_plan((double_fault){CUDA_ERROR_NOT_FOUND, .function = "cuModuleLoadDataEx"});
    ASSERT_RULE(load(read_sample("unlinked-ptx.fatbin")), MODULE_UNLINKED);
    ASSERT_SAYS("shade(float)");
    double_plan((double_fault){CUDA_ERROR_NOT_FOUND, .function = "cuModuleGetFunction"});
    ASSERT_OK(load(read_sample("unlinked-ptx.fatbin")));
    for (int repeat = 0; repeat < 2; repeat++) {
        ASSERT_RULE(texsurf_module_get_kernel(module, "paint", &kernel, &err), MODULE_UNLINKED);
        ASSERT_SAYS("shade(float)");
    }
}
END_TEST

START_TEST(the_driver_gets_ptx_without_its_mark)
{
    static const char ptx[] = "\xEF\xBB\xBF.version 8.0\n.target sm_50\n.entry k() {}";
    ASSERT_OK(load((txs_bytes){(const uint8_t *)ptx, sizeof ptx}));
}
END_TEST

START_TEST(a_dead_handle_is_refused)
{
    load_kernel(read_sample("kernels.ptx"), "peek");
    texsurf_texture *texture = counting_texture(context, 0);
    const texsurf_arg raw = texsurf_arg_waive(
        texsurf_arg_handle(texsurf_texture_get_handle(texture)), TEXSURF_RULE_ARG_RESULT_TYPE);
    ASSERT_OK(peek(raw));
    texsurf_texture_release(texture);
    ASSERT_OK(texsurf_context_collect(context, &err));

    ASSERT_RULE(peek(raw), ARG_HANDLE);
    ASSERT_RULE(peek(texsurf_arg_bytes(&(uint64_t){12345}, sizeof(uint64_t))), ARG_HANDLE);
    ASSERT_SAYS("is 12345, which is no live texture");
    ASSERT_OK(peek(texsurf_arg_waive(raw, TEXSURF_RULE_ARG_HANDLE)));
    ASSERT_OK(peek(texsurf_arg_handle(0)));
    /* Any other answer says nothing of the handle. */
    double_plan(
        (double_fault){CUDA_ERROR_NOT_SUPPORTED, "cuTexObjectGetResourceDesc", .lasting = true});
    ASSERT_OK(peek(raw));
}
END_TEST

START_TEST(a_cukernel_is_wrapped_as_its_function)
{
    load_kernel(read_sample("kernels.ptx"), "peek");
    CUfunction function = texsurf_kernel_get_handle(kernel);
    texsurf_kernel_release(kernel);
    ASSERT_OK(
        texsurf_kernel_wrap(context, (CUfunction)double_kernel_of(function), NULL, &kernel, &err));
    ck_assert_ptr_eq(texsurf_kernel_get_handle(kernel), function);
    ASSERT_RULE(peek(texsurf_arg_i32(0)), ARG_SIZE);
    ASSERT_OK(peek(texsurf_arg_handle(0)));
    double_plan((double_fault){CUDA_ERROR_INVALID_VALUE, .function = "cuLaunchKernel"});
    ASSERT_FAILS(peek(texsurf_arg_handle(0)), TEXSURF_E_DRIVER, "if the kernel requires a block");
}
END_TEST

#define HEAD ".version 8.0\n.target sm_52\n.address_size 64\n"
static const char caller[] = HEAD ".extern .func helper();\n"
                                  ".visible .entry outer() { call helper; ret; }\n";
static const char callee[] = "\xEF\xBB\xBF" HEAD ".visible .func helper() { ret; }\n";

static texsurf_status link_parts(const texsurf_module_part *parts, uint32_t count)
{
    return texsurf_module_create(context,
                                 TEXSURF_MODULE_DESC(.parts = parts, .part_count = count,
                                                     .report = report, .min_threads = 512),
                                 &module, &err);
}

START_TEST(parts_are_linked_and_checked_by_their_ptx)
{
    txs_bytes fatbin = read_sample("lz4.fatbin");
    texsurf_module_part parts[] = {{caller, .size = strlen(caller)},
                                   {fatbin.data, .size = fatbin.size},
                                   {callee, .size = sizeof callee},
                                   {"__global__ void k() {}", .size = 22}};
    ASSERT_RULE(link_parts(parts, 2), MODULE_UNLINKED);
    ASSERT_SAYS("'helper'");
    ck_assert_ptr_nonnull(strstr(texsurf_report_get_log(report), "Undefined reference"));
    ASSERT_RULE(link_parts(parts, 4), MODULE_CONTENT);
    ASSERT_SAYS("parts[3]: ");
    ASSERT_RULE(link_parts(parts, 0), CONFLICTING_FIELDS);

    const double_log *sent = double_start_log();
    ASSERT_OK(link_parts(parts, 3));
    ck_assert_int_eq(sent->jit_options[CU_JIT_THREADS_PER_BLOCK], 512);
    ck_assert_str_eq(texsurf_module_get_kernel_name(module, 0), "outer");
    ASSERT_OK(texsurf_module_get_kernel(module, "peek", &kernel, &err));
    texsurf_texture *integers = counting_texture(context, 0);
    ASSERT_RULE(peek(texsurf_arg_texture(integers)), ARG_RESULT_TYPE);
    texsurf_texture_release(integers);
}
END_TEST

START_TEST(the_compiler_gets_just_the_options_that_are_set)
{
    texsurf_module_desc desc = *TEXSURF_MODULE_DESC(.data = text, .size = strlen(text),
                                                    .max_registers = 40, .jit_flags = 16);
    ASSERT_RULE(texsurf_module_create(context, &desc, &module, &err), UNKNOWN_VALUE);
    desc.jit_flags = TEXSURF_JIT_LINE_INFO | TEXSURF_JIT_UNOPTIMIZED;
    const intptr_t *options = double_start_log()->jit_options;
    ASSERT_OK(texsurf_module_create(context, &desc, &module, &err));
    ck_assert(options[CU_JIT_MAX_REGISTERS] == 40 && options[CU_JIT_GENERATE_LINE_INFO] == 1 &&
              options[CU_JIT_OPTIMIZATION_LEVEL] == 0);
    ck_assert(options[CU_JIT_GENERATE_DEBUG_INFO] == -1 && options[CU_JIT_LOG_VERBOSE] == -1 &&
              options[CU_JIT_THREADS_PER_BLOCK] == -1);
}
END_TEST

/* The handles in `camera` have a use each, and any of `table` is fetched, in a function. */
static const char with_variables[] =
    HEAD ".const .align 8 .b8 camera[24];\n"
         ".global .align 8 .b8 table[32];\n"
         ".global .align 8 .b8 unused[8];\n"
         ".func look() {\n"
         "    .reg .b64 %at, %index, %handle; .reg .b32 %v;\n"
         "    mov.u64 %at, table; add.s64 %at, %at, %index; ld.global.u64 %handle, [%at];\n"
         "    tex.2d.v4.u32.s32 {%v, %v, %v, %v}, [%handle, {0, 0}]; }\n"
         ".entry first() {\n"
         "    .reg .b64 %handle; .reg .f32 %v;\n"
         "    ld.const.u64 %handle, [camera+8];\n"
         "    tex.2d.v4.f32.s32 {%v, %v, %v, %v}, [%handle, {0, 0}]; }\n"
         ".entry second() {\n"
         "    .reg .b64 %handle; .reg .b32 %v;\n"
         "    ld.const.u64 %handle, [camera+16]; sust.b.2d.b32.trap [%handle, {0, 0}], {%v};\n"
         "    call look; }\n";

START_TEST(a_handle_in_a_variable_is_checked_and_written)
{
    ASSERT_OK(load((txs_bytes){(const uint8_t *)with_variables, sizeof with_variables}));
    texsurf_texture *integers = counting_texture(context, 0);
    const texsurf_arg arg = texsurf_arg_texture(integers);
#define SET(name, offset, value) texsurf_module_set_handle(module, name, offset, value, NULL, &err)
    ASSERT_RULE(SET("camera", 8, arg), ARG_RESULT_TYPE);
    ASSERT_SAYS(
        "the handle for camera is a 2d texture (r32-uint); tex.2d.v4.f32.s32 at PTX line 14");
    ASSERT_OK(SET("camera", 8, texsurf_arg_waive(arg, TEXSURF_RULE_ARG_RESULT_TYPE)));
    ASSERT_RULE(SET("camera", 16, arg), ARG_KIND);
    ASSERT_OK(SET("camera", 0, arg));
    ASSERT_OK(SET("camera", 16, texsurf_arg_surface(NULL)));
    ASSERT_RULE(SET("camera", 24, arg), ARG_OFFSET);
    ASSERT_RULE(SET("camera", 4, arg), ARG_OFFSET);
    ASSERT_RULE(SET("table", 8, texsurf_arg_handle(77)), ARG_HANDLE);
    ASSERT_RULE(SET("unused", 0, texsurf_arg_u32(1)), ARG_KIND);
    ASSERT_RULE(SET("absent", 0, arg), GLOBAL_NAME);

    const double_log *sent = double_start_log();
    ASSERT_OK(SET("table", 24, arg));
    ck_assert_uint_eq(*(uint64_t *)(uintptr_t)sent->copy[0].to.address,
                      texsurf_texture_get_handle(integers));
    texsurf_texture_release(integers);
}
END_TEST

SUITE("modules")
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_fatbin_is_checked_by_its_ptx, 0, 2);
    tcase_add_test(tests, a_fatbin_without_ptx_says_so);
    tcase_add_test(tests, a_fatbins_kernel_need_not_be_in_its_ptx);
    tcase_add_loop_test(tests, a_cubins_required_block_is_honoured, 0, 2);
    tcase_add_test(tests, unlinked_code_names_what_it_lacks);
    tcase_add_test(tests, the_driver_gets_ptx_without_its_mark);
    tcase_add_test(tests, a_dead_handle_is_refused);
    tcase_add_test(tests, a_cukernel_is_wrapped_as_its_function);
    tcase_add_test(tests, parts_are_linked_and_checked_by_their_ptx);
    tcase_add_test(tests, the_compiler_gets_just_the_options_that_are_set);
    tcase_add_test(tests, a_handle_in_a_variable_is_checked_and_written);
}
