/* Reading PTX: its declarations, kernels' names, and text that is malformed or huge. */
#include "core/ptx/corpus.h"
#include "fuzz/ptx.h"

#include <stdio.h>
#include <time.h>

#define HEAD ".version 8.0\n.target sm_90\n.address_size 64\n"

static texsurf_ptx *read_ptx(const char *text)
{
    texsurf_ptx *ptx;
    ASSERT_OK(texsurf_ptx_read(text, strlen(text), &ptx, &err));
    return ptx;
}

START_TEST(declarations)
{
    texsurf_ptx *ptx = read_ptx(
        "# 1 \"marker.cu\"\n/* .entry no() */ .version 8.7 .target sm_90a, debug\n"
        ".file 1 \"a;{.cu\", 12, 34\n"
        ".global .align 8 .u64 huge[5000000000];\n.const .b8 bytes[] = {1, 2};\n"
        ".extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);\n"
        ".weak .entry k(.param .u64 .ptr .global .align 16 p, .param .align 8 .b8 s[0x18],\n"
        "    .param .f32 m[2][3], .param .u8 c) .reqntid 8, 4 .minnctapersm 2 .pragma \"x\";\n"
        "{ .loc 1 2 3, function_name $L__s+4, inlined_at 1 5 6\n"
        "  ld.global.L2::128B.v2.f32 {a, _}, [p]; ret; }\n"
        ".entry none { }\n.section .debug_str { $L__s: .b8 107, 0 }\n");
    texsurf_ptx_info info;
    texsurf_ptx_get_info(ptx, &info, sizeof info);
    ck_assert_str_eq(info.target, "sm_90a");
    ck_assert_uint_eq(info.driver_version, 12080);
    ck_assert_uint_eq(info.kernels, 2);

    texsurf_signature_info kernel;
    texsurf_signature_get_info(texsurf_ptx_get_signature(ptx, 0), &kernel, sizeof kernel);
    ck_assert_uint_eq(kernel.params, 4);
    ck_assert_mem_eq(kernel.required_block, ((uint32_t[]){8, 4, 1}), sizeof kernel.required_block);
    const uint32_t sizes[] = {8, 24, 24, 1, 0};
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
        texsurf_param_info param;
        texsurf_signature_get_param(texsurf_ptx_get_signature(ptx, 0), i, &param, sizeof param);
        ck_assert_uint_eq(param.size, sizes[i]);
    }
    ck_assert_ptr_null(texsurf_ptx_get_signature(ptx, 2));
    texsurf_ptx_release(ptx);
}
END_TEST

START_TEST(kernels_are_found_by_their_plain_names)
{
    texsurf_ptx *ptx =
        read_ptx(HEAD ".entry _Z4fillPf {} .entry _ZN2fx4fillEPf {}\n"
                      ".entry _ZN2fx2hd4blurIfEEvPT_ {} .entry _Z3addPf {}\n"
                      ".entry _Z3addPi {} .entry _ZL5localv {}\n"
                      ".entry _ZN38_GLOBAL__N__5f2a1b3c_6_k_cu_1a2b3c4d_96hiddenEv {}");
    static const struct {
        const char *name;
        uint32_t index;
    } names[] = {{"fill", 0},     {"fx::fill", 1}, {"blur", 2},  {"hd::blur", 2},
                 {"_Z3addPi", 4}, {"local", 5},    {"hidden", 6}};
    const texsurf_signature *found;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ASSERT_OK(texsurf_ptx_find_signature(ptx, names[i].name, &found, &err));
        ck_assert_ptr_eq(found, texsurf_ptx_get_signature(ptx, names[i].index));
    }
    ASSERT_RULE(texsurf_ptx_find_signature(ptx, "add", &found, &err), KERNEL_AMBIGUOUS);
    ASSERT_SAYS("add(float*), add(int*)");
    ASSERT_RULE(texsurf_ptx_find_signature(ptx, "ill", &found, &err), KERNEL_NAME);
    ASSERT_SAYS("fill, fx::fill, fx::hd::blur<float>");
    texsurf_ptx_release(ptx);
}
END_TEST

static const struct {
    const char *text;
    const char *says;
} malformed[] = {
    {"", "line 1: expected .version"},
    {"__global__ void k() {}", "line 1: expected .version"},
    {".version eight", "a version such as"},
    {".version 8.0\n.entry k {}", "line 2: expected .target"},
    {HEAD ".entry k() {\nret;", "line 5: expected an instruction or \"}\", but the text ends"},
    {HEAD ".entry k(.param .u64 a", "after a parameter"},
    {HEAD ".entry k(.param a) {}", "a type"},
    {HEAD ".entry k(.param .b8 a[99999999999]) {}", "below 2^31"},
    {HEAD ".entry k() {\nmov.u32 a, b\nmov.u32 c, d; }", "line 6: expected \";\""},
    {HEAD ".entry k() { ld.u32 a, [b; }", "a closing bracket"},
    {HEAD "\n/* open\n\n", "line 5: this comment never ends"},
    {HEAD ".file 1 \"open", "this string never ends"},
    {HEAD ".entry k {} \xFF", "byte 0xFF"},
    {HEAD ".entry k {}\n.entry k {}", "line 5: k is defined twice"},
    {HEAD "}", "a directive"},
};

START_TEST(malformed_text_names_its_line)
{
    texsurf_ptx *ptx;
    const char *text = malformed[_i].text;
    ASSERT_RULE(texsurf_ptx_read(text, strlen(text), &ptx, &err), PTX_SYNTAX);
    ASSERT_SAYS(malformed[_i].says);
    ck_assert_ptr_null(ptx);
}
END_TEST

/* Each is in memory of its own size, for the sanitizers to watch. */
START_TEST(cut_and_damaged_text_is_safe)
{
    char *text = read_text(test_path("corpus/by_hand.ptx"));
    rng random = {1};
    for (size_t size = 1; size <= strlen(text); size++) {
        uint8_t *copy = malloc(size);
        memcpy(copy, text, size); /* NOLINT(bugprone-not-null-terminated-result): on purpose. */
        ck_assert_int_eq(LLVMFuzzerTestOneInput(copy, size), 0);
        copy[random_u64(&random) % size] = copy[random_u64(&random) % size];
        ck_assert_int_eq(LLVMFuzzerTestOneInput(copy, size), 0);
        free(copy);
    }
    free(text);
}
END_TEST

/* What the fuzzer has found, cut down. */
static const char *const findings[] = {
    HEAD ".entry k(.param .u64 p) { st.local.u64 [p]; }", /* No value: a null pointer plus 0. */
};

START_TEST(findings_stay_mended)
{
    ck_assert_int_eq(LLVMFuzzerTestOneInput((const uint8_t *)findings[_i], strlen(findings[_i])),
                     0);
}
END_TEST

/* A start, a piece that is repeated with its number and the one before, and an end. */
static const struct {
    const char *start;
    const char *piece;
    const char *end;
    texsurf_rule rule;
} huge[] = {
    {".entry k {", "{", "", TEXSURF_RULE_PTX_SYNTAX},
    {".entry k { add a", ",(", ";}", TEXSURF_RULE_PTX_SYNTAX},
    {".entry k {", ".reg .b64 r<1>; mov.b64 r5, r6;", "}", TEXSURF_RULE_PTX_SYNTAX},
    {"", ".entry k%d(.param .b8 p[32000]) { .reg .b64 r<2000000000>; }", "", 0},
    {".entry k(.param .u64 p) { .reg .b64 r<200000>;", "L%1$d: mov.b64 r%2$d, r%1$d;",
     "ld.param.u64 r100000, [p]; }", 0},
    {".func f0(.reg .b64 h) { }", ".func f%1$d(.reg .b64 h) { call f%2$d, (h); call f%2$d, (h); }",
     ".entry k(.param .u64 p) { .reg .b64 h; ld.param.u64 h, [p]; call f100000, (h); }", 0},
};

START_TEST(huge_text_is_quick)
{
    enum {
        PIECES = 100000
    };
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fprintf(stream, HEAD "%s", huge[_i].start);
    for (int i = 1; i <= PIECES; i++)
        fprintf(stream, huge[_i].piece, i, i - 1);
    fputs(huge[_i].end, stream);
    fclose(stream);

    texsurf_ptx *ptx;
    clock_t start = clock();
    texsurf_status status = texsurf_ptx_read(text, size, &ptx, &err);
    /* Many times what it takes, and far less than any quadratic walk would. */
    ck_assert_int_lt(clock() - start, 20 * CLOCKS_PER_SEC);
    ck_assert_msg((status ? err.rule : 0) == huge[_i].rule, "%s", err.message);
    texsurf_ptx_release(ptx);
    free(text);
}
END_TEST

START_TEST(the_size_has_a_limit)
{
    texsurf_ptx *ptx;
    ASSERT_RULE(texsurf_ptx_read(HEAD, TEXSURF_PTX_MAX_SIZE + 1, &ptx, &err), PTX_SIZE);
}
END_TEST

SUITE("reader")
{
    tcase_add_test(tests, declarations);
    tcase_add_test(tests, kernels_are_found_by_their_plain_names);
    tcase_add_loop_test(tests, malformed_text_names_its_line, 0, COUNT_OF(malformed));
    tcase_add_test(tests, cut_and_damaged_text_is_safe);
    tcase_add_loop_test(tests, findings_stay_mended, 0, COUNT_OF(findings));
    tcase_add_loop_test(tests, huge_text_is_quick, 0, COUNT_OF(huge));
    tcase_add_test(tests, the_size_has_a_limit);
}
