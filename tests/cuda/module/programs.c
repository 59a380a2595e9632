/* Compiling with NVRTC. */
#include "core/ptx/corpus.h"
#include "cuda/module/nvrtc.h"

static texsurf_program *program;
static texsurf_report *report;

static void set_up(void)
{
    ASSERT_OK(texsurf_report_create(&report, &err));
}

static void tear_down(void)
{
    texsurf_program_release(program);
    texsurf_report_release(report);
}

#define COMPILE(...)                                                                               \
    texsurf_program_create(                                                                        \
        TEXSURF_PROGRAM_DESC(.architecture = 80, .report = report, __VA_ARGS__), &program, &err)

START_TEST(every_input_reaches_the_compiler)
{
    const char source[] = "#include <n.h>\n#include <common.cuh>\n"
                          "static_assert(N == 3 && M == 4 && __CUDA_ARCH__ == 800, \"\");\n"
                          "template <int I> __global__ void k(handle *out) { *out = I; } ignored";
    ASSERT_OK(COMPILE(.source = source, .source_size = sizeof source - sizeof "ignored",
                      .defines = TEXSURF_LIST("M=4"), .headers = TEXSURF_LIST("n.h", "#define N 3"),
                      .include_dirs = TEXSURF_LIST(test_path("corpus")),
                      .instances = TEXSURF_LIST("k<N>"), .options = TEXSURF_LIST("-lineinfo")));
    ck_assert_str_eq(texsurf_program_get_symbol(program, "k<N>"), "_Z1kILi3EEvPy");
    ck_assert_ptr_null(texsurf_program_get_symbol(program, "k<4>"));

    size_t size;
    const char *ptx = texsurf_program_get_ptx(program, &size);
    ck_assert_uint_eq(size, strlen(ptx));
    ck_assert_ptr_nonnull(strstr(ptx, ".loc"));
    const void *cubin = texsurf_program_get_cubin(program, &size);
    ck_assert_uint_eq(texsurf_code_get_kind(cubin, size), TEXSURF_CODE_CUBIN);
    ASSERT_OK(texsurf_check_code(cubin, size, &err));
    for (size_t cut = 4; cut < size; cut++)
        ck_assert_uint_ne(texsurf_check_code(cubin, cut, NULL), TEXSURF_OK);
}
END_TEST

START_TEST(an_error_is_quoted_and_the_log_is_whole)
{
    ck_assert_uint_eq(COMPILE(.path = "mine.cu", .source = "__global__ void a() { int idle; }\n"
                                                           "__global__ void b() { first; }\n"
                                                           "__global__ void c() { last; }\n"),
                      TEXSURF_E_COMPILE);
    ASSERT_SAYS("mine.cu(2): error: identifier \"first\"");
    ck_assert_ptr_nonnull(strstr(texsurf_report_get_log(report), "\"idle\""));
    ck_assert_ptr_nonnull(strstr(texsurf_report_get_log(report), "\"last\""));
    ck_assert_ptr_null(program);

    ck_assert_uint_eq(COMPILE(.source = "", .options = TEXSURF_LIST("--nonsense")),
                      TEXSURF_E_COMPILE);
    ASSERT_SAYS("nonsense");
    ck_assert_uint_eq(
        COMPILE(.source = "__device__ void shade(); __global__ void k() { shade(); }"),
        TEXSURF_E_COMPILE);
    ASSERT_SAYS("shade");
}
END_TEST

START_TEST(the_toolkits_headers_are_found_or_asked_for)
{
    const txs_nvrtc *nvrtc;
    ASSERT_OK(txs_nvrtc_open(80, 0, &nvrtc, &err));
    ck_assert_uint_eq(COMPILE(.source = "#include <absent.h>"), TEXSURF_E_COMPILE);
    ASSERT_SAYS("include_dirs");

    texsurf_status status =
        COMPILE(.source = "#include <cuda_fp16.h>\n#include <texsurf/device.cuh>\n"
                          "__global__ void k(__half *h) { *h = __hneg(*h); }");
    if (status != TEXSURF_OK)
        ASSERT_SAYS("CUDA_HOME");
    ck_assert_msg(status == TEXSURF_OK || !strstr(err.message, "cuda_fp16.h\"") ||
                      !nvrtc->include_dir[0],
                  "%s", err.message);
}
END_TEST

START_TEST(texture_references_get_a_way_to_port)
{
    static const char *const sources[] = {
        "texture<float, 2, cudaReadModeElementType> image;",
        "surface<void, 2> image;",
        "#include <texsurf/device.cuh>\ntexture<float4, 1> image;",
    };
    ck_assert_uint_eq(COMPILE(.source = sources[_i]), TEXSURF_E_COMPILE);
    ASSERT_SAYS("cudaTextureObject_t");
}
END_TEST

START_TEST(architectures_that_the_compiler_lacks)
{
    const char *source = "__global__ void k() {}";
    ASSERT_RULE(texsurf_program_create(TEXSURF_PROGRAM_DESC(.architecture = 20, .source = source),
                                       &program, &err),
                COMPILE_ARCHITECTURE);
    ASSERT_OK(texsurf_program_create(TEXSURF_PROGRAM_DESC(.architecture = 990, .source = source),
                                     &program, &err));
    ck_assert_ptr_null(texsurf_program_get_cubin(program, NULL));
    ck_assert_ptr_nonnull(strstr(texsurf_program_get_ptx(program, NULL), "_Z1kv"));
}
END_TEST

START_TEST(what_cannot_be_compiled)
{
    ASSERT_RULE(COMPILE(.source = NULL), NULL_ARG);
    ASSERT_RULE(COMPILE(.source = "", .headers = TEXSURF_LIST("lone.h")), NULL_ARG);
    ck_assert_uint_eq(COMPILE(.path = "absent.cu"), TEXSURF_E_IO);
    ck_assert_uint_eq(COMPILE(.path = "/"), TEXSURF_E_IO);
}
END_TEST

SUITE("programs")
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, every_input_reaches_the_compiler);
    tcase_add_test(tests, an_error_is_quoted_and_the_log_is_whole);
    tcase_add_test(tests, the_toolkits_headers_are_found_or_asked_for);
    tcase_add_loop_test(tests, texture_references_get_a_way_to_port, 0, 3);
    tcase_add_test(tests, architectures_that_the_compiler_lacks);
    tcase_add_test(tests, what_cannot_be_compiled);
}
