/* What nvcc compiles and NVRTC alone does not: standard headers, and byte order marks. */
#include "core/ptx/corpus.h"
#include "cuda/module/nvrtc.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define MARK "\xEF\xBB\xBF"

static char folder[64];
static texsurf_report *report;

static void set_up(void)
{
    snprintf(folder, sizeof folder, "/tmp/texsurf-headers-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ASSERT_OK(texsurf_report_create(&report, &err));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void tear_down(void)
{
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    texsurf_report_release(report);
}

/* Valid until the next call but one. */
static const char *path_of(const char *name)
{
    static char paths[2][PATH_MAX];
    static unsigned next;
    char *path = paths[next++ % 2];
    snprintf(path, PATH_MAX, "%s/%s", folder, name);
    return path;
}

static void write_bytes(const char *name, const char *data, size_t size)
{
    FILE *file = fopen(path_of(name), "wb");
    ck_assert_uint_eq(fwrite(data, 1, size, file), size);
    fclose(file);
}

#define WRITE(name, text) write_bytes(name, text, sizeof(text) - 1)

static texsurf_status compile(texsurf_program_desc *desc)
{
    texsurf_program *program;
    desc->architecture = 80;
    desc->report = report;
    texsurf_status status = texsurf_program_create(desc, &program, &err);
    texsurf_program_release(program);
    return status;
}

#define COMPILE(...) compile(TEXSURF_PROGRAM_DESC(__VA_ARGS__))

static txs_nvrtc *the_compiler(void)
{
    const txs_nvrtc *nvrtc;
    ASSERT_OK(txs_nvrtc_open(80, 0, &nvrtc, &err));
    return (txs_nvrtc *)nvrtc;
}

START_TEST(standard_headers_need_no_toolkit)
{
    txs_nvrtc *nvrtc = the_compiler();
    const char first = nvrtc->include_dir[0];
    nvrtc->include_dir[0] = '\0';
    texsurf_status status = COMPILE(
            .source =
                "#include <cuda_runtime.h>\n#include <standard.cu>\n#include <texsurf/device.cuh>",
            .include_dirs = TEXSURF_LIST(test_path("corpus")));
    nvrtc->include_dir[0] = first;
    ASSERT_OK(status);
    ck_assert_str_eq(texsurf_report_get_log(report), "");
}
END_TEST

/* The toolkit's headers come before ours, and then after. They may not be installed.
 */
START_TEST(standard_headers_agree_with_the_toolkits)
{
    static const char *const theirs[] = {
        "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n",
        "#include <cuda/std/cstdint>\n#include <cuda/std/cstddef>\n#include "
        "<cuda/std/limits>\n#include <cuda/std/cmath>\n"
        "#include <type_traits>\n#include <utility>\nusing namespace "
        "std;\nstatic_assert(std::is_same<int64_t, "
        "cuda::std::int64_t>::value, \"\");\n",
    };
    static const char ours[] = "#include <standard.cu>\n";
    char source[512];
    snprintf(source, sizeof source, "%s%s", _i % 2 ? ours : theirs[_i / 2],
             _i % 2 ? theirs[_i / 2] : ours);
    if (COMPILE(.source = source, .include_dirs = TEXSURF_LIST(test_path("corpus"))) == TEXSURF_OK)
        ck_assert_str_eq(texsurf_report_get_log(report), "");
    else
        ck_assert_msg(strstr(err.message, "open source file \"cuda") ||
                          strstr(err.message, "open source file \"crt"),
                      "%s", err.message);
}
END_TEST

START_TEST(a_callers_own_standard_header_stands)
{
    WRITE("stdint.h", "#define MINE 1\n");
    const char *source = "#include <stdint.h>\n#include <cfloat>\n#include "
                         "<climits>\nstatic_assert(MINE && FLT_DIG && ALSO, \"\");";
    ASSERT_OK(COMPILE(.source = source, .include_dirs = TEXSURF_LIST(folder),
                      .headers = TEXSURF_LIST("climits", "#define ALSO 1")));
}
END_TEST

/* Two headers share a name, and one is reached by two paths. */
START_TEST(a_mark_may_start_any_file)
{
    ck_assert_int_eq(mkdir(path_of("sub"), S_IRWXU), 0);
    WRITE("k.cu", MARK
          "#include \"util.h\"\r\n # include <top.h>\n#include <held.h>\n#include <cstdint>\n"
          "#if 0\n#include \"wide.h\"\n#endif\nstruct all : outer, inner, held { uint8_t n; };");
    WRITE("util.h", MARK "#pragma once\nstruct outer {};");
    WRITE("sub/top.h", "#include \"util.h\"\n#include \"../util.h\"\n");
    WRITE("sub/util.h", MARK "struct inner {};");
    WRITE("wide.h", "\xFF\xFEi\0n\0t\0");
    ASSERT_OK(COMPILE(.path = path_of("k.cu"), .include_dirs = TEXSURF_LIST(path_of("sub")),
                      .headers = TEXSURF_LIST("held.h", MARK "struct held {};")));
    ck_assert_str_eq(texsurf_report_get_log(report), "");

    WRITE("sub/util.h", MARK "\nmistake");
    ck_assert_uint_eq(COMPILE(.path = path_of("sub/top.h")), TEXSURF_E_COMPILE);
    ASSERT_SAYS("sub/util.h(2): error");

    static const char ptx[] = MARK ".version 8.0\n.target sm_50\n.entry k() {}";
    texsurf_ptx *read;
    ck_assert_uint_eq(texsurf_code_get_kind(ptx, sizeof ptx), TEXSURF_CODE_PTX);
    ASSERT_OK(texsurf_ptx_read(ptx, sizeof ptx, &read, &err));
    texsurf_ptx_release(read);
}
END_TEST

START_TEST(utf_16_is_named)
{
    static const char texts[][21] = {"\xFF\xFE/\0/\0 \0k\0n\0o\0w\0n\0\n\0",
                                     "\xFE\xFF\0/\0/\0 \0k\0n\0o\0w\0n\0\n",
                                     "i\0n\0t\0 \0k\0n\0o\0w\0n\0;\0"};
    const size_t size = sizeof texts[0] - 1;
    write_bytes("wide.h", texts[_i], size);
    ASSERT_RULE(COMPILE(.path = path_of("wide.h")), TEXT_ENCODING);
    ASSERT_SAYS("wide.h is UTF-16");
    ck_assert_uint_eq(COMPILE(.source = "#include \"wide.h\"", .path = path_of("k.cu")),
                      TEXSURF_E_COMPILE);
    ASSERT_SAYS("wide.h(1)");
    ASSERT_SAYS("UTF-16");

    texsurf_ptx *ptx;
    ASSERT_RULE(texsurf_check_code(texts[_i], size, &err), TEXT_ENCODING);
    ASSERT_RULE(texsurf_ptx_read(texts[_i], size, &ptx, &err), TEXT_ENCODING);
}
END_TEST

SUITE("headers")
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, standard_headers_need_no_toolkit);
    tcase_add_loop_test(tests, standard_headers_agree_with_the_toolkits, 0, 4);
    tcase_add_test(tests, a_callers_own_standard_header_stands);
    tcase_add_test(tests, a_mark_may_start_any_file);
    tcase_add_loop_test(tests, utf_16_is_named, 0, 3);
}
