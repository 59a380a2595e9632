/* Following a parameter: every use must be found, or the parameter must go unchecked. */
#include "support/test.h"

#include <stdio.h>

#define FETCH(handle) "tex.2d.v4.f32.f32 {f0, f1, f2, f3}, [" handle ", {f0, f1}];"
#define STORE(handle) "sust.b.1d.b32.trap [" handle ", {w0}], w0;"
#define HALVES "ld.param.u32 w0, [handle]; ld.param.u32 w1, [handle+4];"

/* In each body, r0 starts as the parameter. An upper-case letter is a use that is checked. */
static const struct {
    const char *body;
    const char *uses;
} bodies[] = {
    {FETCH("r0") STORE("r0") FETCH("r0"), "TS"},
    {"mov.b64 r1, r0; mov.b64 r0, 0;" FETCH("r0") STORE("r1"), "S"},
    {"@p mov.b64 r0, 0;" FETCH("r0"), "T"},
    {"again:" FETCH("r1") "mov.b64 r1, r0; @p bra again;", "T"},
    {"selp.b64 r1, 0, r0, p;" STORE("r1"), "S"},
    {"mov.b32 w0, 7 % 2;" FETCH("r0"), "T"},
    {"setp.ne.u64 p, r0, 0;" FETCH("r0"), "T"},
    {"st.local.u64 [local+8], r0; ld.local.u64 r1, [local+8]; ld.local.u64 r2, [local];" FETCH("r1")
         STORE("r2"),
     "T"},
    {"call (r1), same, (r0); call (r2), same, (r3);" FETCH("r1") STORE("r2"), "T"},
    {"mov.u64 r3, same; call (r1), r3, (r0), prototype;" FETCH("r1"), "T"},
    {"mov.u64 r3, same; again: call (r1), r3, (r0), prototype; mov.u64 r3, unseen; bra "
     "again;" STORE("r0"),
     "s"},
    {"call unseen, (r0);" FETCH("r0"), "t"},
    {"st.global.u64 [r1], r0;" FETCH("r0"), "t"},
    {"st.shared.u64 [w0], r0;" FETCH("r0"), "t"},
    {"st.local.u64 [local], r0; mov.u64 r1, local; call unseen, (r1);" FETCH("r0"), "t"},
    {"st.local.u64 [local], r0; ld.local.u16 w0, [local]; not.b32 w1, w0;" FETCH("r0"), "t"},
    {"mov.b64 {w0, w1}, r0;" FETCH("r0"), "t"},
    {"add.u64 r1, r0, 1;" FETCH("r0") STORE("r1"), "t"},
    {"atom.exch.b64 r1, [r2], r0;" FETCH("r0"), "t"},
    {"yet.unknown.b64 r1, r0;" FETCH("r0"), "t"},
    {HALVES "st.local.v2.u32 [local], {w0, w1}; ld.local.u64 r1, [local];" FETCH("r1"), "T"},
    {HALVES "st.local.v2.u32 [local], {w1, w0};" FETCH("r0"), "t"},
    {HALVES "mov.b64 r1, {w0, w1};" FETCH("r0"), "t"},
    {"ld.param.u32 r1, [handle]; ld.param.u32 r2, [handle+4]; bfi.b64 r3, r2, r1, 32, 32;" FETCH(
         "r3"),
     "T"},
    {"ld.param.u32 r1, [handle]; ld.param.u32 r2, [handle+4]; bfi.b64 r3, r1, r2, 32, 32;" FETCH(
         "r0"),
     "t"},
    {HALVES "setp.eq.u32 p, w0, 2;" FETCH("r0"), "t"},
    {"again: cvt.u64.u32 r1, w0;" HALVES "@p bra again;" FETCH("r0"), "t"},
    {"ld.param.u32 r1, [handle];" STORE("r1") FETCH("r0"), "t"},
};

START_TEST(uses_are_found_or_nothing_is_claimed)
{
    char text[2048];
    int size = snprintf(text, sizeof text,
                        ".version 8.0\n.target sm_90\n.extern .func unseen(.reg .b64 a);\n"
                        ".func (.reg .b64 out) same(.reg .b64 in) { mov.b64 out, in; }\n"
                        ".entry k(.param .u64 handle) {\n"
                        ".reg .b64 r<4>; .reg .b32 w<2>; .reg .f32 f<4>; .reg .pred p;\n"
                        ".local .align 8 .b8 local[16]; ld.param.u64 r0, [handle];\n%s }",
                        bodies[_i].body);
    texsurf_ptx *ptx;
    ASSERT_OK(texsurf_ptx_read(text, (size_t)size, &ptx, &err));

    char uses[8] = "";
    for (uint32_t i = 0; i + 1 < sizeof uses; i++) {
        texsurf_use_info use;
        texsurf_signature_get_use(texsurf_ptx_get_signature(ptx, 0), i, &use, sizeof use);
        if (use.instruction)
            uses[i] = (use.access == TEXSURF_ACCESS_TEXTURE_FETCH ? "tT" : "sS")[use.checked];
    }
    ck_assert_str_eq(uses, bodies[_i].uses);
    texsurf_ptx_release(ptx);
}
END_TEST

START_TEST(a_choice_among_eight_handles_checks_them_all)
{
    static const char text[] =
        ".version 8.0\n.target sm_90\n.entry k(.param .align 8 .b8 all[64]) {\n"
        ".reg .b64 h; .reg .f32 f<4>; .reg .pred p<8>; ld.param.u64 h, [all];\n"
        "@p1 ld.param.u64 h, [all+8]; @p2 ld.param.u64 h, [all+16]; @p3 ld.param.u64 h, [all+24];\n"
        "@p4 ld.param.u64 h, [all+32]; @p5 ld.param.u64 h, [all+40];\n"
        "@p6 ld.param.u64 h, [all+48]; @p7 ld.param.u64 h, [all+56];\n" FETCH("h") "}";
    texsurf_ptx *ptx;
    ASSERT_OK(texsurf_ptx_read(text, sizeof text, &ptx, &err));
    for (uint32_t i = 0; i < 8; i++) {
        texsurf_use_info use;
        texsurf_signature_get_use(texsurf_ptx_get_signature(ptx, 0), i, &use, sizeof use);
        ck_assert(use.checked && use.offset == i * sizeof(uint64_t));
    }
    texsurf_ptx_release(ptx);
}
END_TEST

SUITE("following")
{
    tcase_add_loop_test(tests, uses_are_found_or_nothing_is_claimed, 0, COUNT_OF(bodies));
    tcase_add_test(tests, a_choice_among_eight_handles_checks_them_all);
}
