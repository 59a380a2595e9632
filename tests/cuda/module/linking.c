/* Modules of several parts, options for the driver's compiler, and handles in variables. */
#include "cuda/module/subject.h"

static texsurf_program *relocatable(const char *source)
{
    texsurf_program *program;
    ASSERT_OK(texsurf_program_create(TEXSURF_PROGRAM_DESC(.source = source,
                                                          .architecture = gpu_architecture(),
                                                          .options = TEXSURF_LIST("-rdc=true")),
                                     &program, &err));
    return program;
}

static float run_for_float(texsurf_kernel *kernel, texsurf_arg first)
{
    float result;
    texsurf_buffer *out = make_buffer(NULL, sizeof result);
    ASSERT_OK(texsurf_kernel_launch(kernel, TEXSURF_LAUNCH(.extent = {1}),
                                    ARGS(first, texsurf_arg_buffer(out)), NULL, &err));
    ASSERT_OK(texsurf_buffer_read(out, 0, &result, sizeof result, NULL, &err));
    texsurf_buffer_release(out);
    return result;
}

static float texels[CELLS] = {5};

/* The second part comes as PTX, and then as a cubin. */
START_TEST(parts_call_one_another)
{
    texsurf_program *caller =
        relocatable("__device__ float triple(float);\n"
                    "__global__ void fetch(cudaTextureObject_t image, float *out)\n"
                    "{ *out = triple(tex2D<float>(image, 0.5f, 0.5f)); }");
    texsurf_program *callee = relocatable("__device__ float triple(float x) { return 3 * x; }");
    texsurf_module_part parts[] = {{.program = caller}, {.program = callee}};
    size_t size;
    const void *cubin = texsurf_program_get_cubin(callee, &size);
    if (_i && cubin)
        parts[1] = (texsurf_module_part){cubin, .size = size};

    texsurf_module *module;
    ASSERT_RULE(texsurf_module_create(gpu, TEXSURF_MODULE_DESC(.parts = parts, .part_count = 1),
                                      &module, &err),
                MODULE_UNLINKED);
    ASSERT_SAYS("triple");
    ASSERT_OK(texsurf_module_create(gpu, TEXSURF_MODULE_DESC(.parts = parts, .part_count = 2),
                                    &module, &err));
    texsurf_kernel *kernel = take_kernel(module, "fetch");
    subject plane = make_subject(gpu, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R32F, texels);
    ck_assert_float_eq(run_for_float(kernel, texsurf_arg_texture(plane.texture)), 15);
    ASSERT_RULE(texsurf_kernel_check(
                    kernel, NULL, ARGS(texsurf_arg_surface(plane.surface), texsurf_arg_pointer(0)),
                    NULL, &err),
                ARG_KIND);
    release_subject(&plane);
    texsurf_kernel_release(kernel);
    texsurf_program_release(callee);
    texsurf_program_release(caller);
}
END_TEST

/* Alone, and then through the linker. */
START_TEST(a_limit_on_registers_holds)
{
    texsurf_program *program =
        relocatable("__global__ void crowded(volatile float *p) {\n"
                    "    float v[64];\n"
                    "    _Pragma(\"unroll\") for (int i = 0; i < 64; i++) v[i] = p[i];\n"
                    "    _Pragma(\"unroll\") for (int i = 0; i < 64; i++) p[i] = v[63 - i];\n"
                    "}");
    const texsurf_module_part part = {.program = program};
    for (uint32_t limit = 0; limit <= 32; limit += 32) {
        texsurf_module *module;
        ASSERT_OK(texsurf_module_create(
            gpu,
            TEXSURF_MODULE_DESC(.program = _i ? NULL : program, .parts = _i ? &part : NULL,
                                .part_count = (uint32_t)_i, .max_registers = limit,
                                .jit_flags = TEXSURF_JIT_VERBOSE | TEXSURF_JIT_LINE_INFO),
            &module, &err));
        texsurf_kernel *kernel = take_kernel(module, "crowded");
        texsurf_kernel_info info;
        ASSERT_OK(texsurf_kernel_get_info(kernel, &info, sizeof info, &err));
        ck_assert_msg(limit ? info.registers <= limit : info.registers > 32,
                      "%u registers under a limit of %u", info.registers, limit);
        texsurf_kernel_release(kernel);
    }
    texsurf_program_release(program);
}
END_TEST

START_TEST(a_kernel_fetches_through_a_variable)
{
    texsurf_module *module = compile_module(
        "namespace fx { __constant__ cudaTextureObject_t images[4]; }\n"
        "__global__ void fetch(int i, float *out) { *out = tex2D<float>(fx::images[i], 0, 0); }");
    subject plane = make_subject(gpu, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R32F, texels);
    ASSERT_RULE(texsurf_module_set_handle(module, "fx::images", 16,
                                          texsurf_arg_surface(plane.surface), NULL, &err),
                ARG_KIND);
    ASSERT_OK(texsurf_module_set_handle(module, "fx::images", 16,
                                        texsurf_arg_texture(plane.texture), NULL, &err));
    texsurf_kernel *kernel = take_kernel(module, "fetch");
    ck_assert_float_eq(run_for_float(kernel, texsurf_arg_i32(2)), 5);
    release_subject(&plane);
    texsurf_kernel_release(kernel);
}
END_TEST

SUITE("linking")
{
    tcase_add_loop_test(tests, parts_call_one_another, 0, 2);
    tcase_add_loop_test(tests, a_limit_on_registers_holds, 0, 2);
    tcase_add_test(tests, a_kernel_fetches_through_a_variable);
}
