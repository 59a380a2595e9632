/* The checks of a launch, with stand-ins for its objects. */
#include "support/test.h"

static const char text[] =
    ".version 8.0\n.target sm_90\n.global .texref old;\n"
    ".entry add(.param .u64 a, .param .u64 b, .param .u32 n) {}\n"
    ".entry any() {} .entry exact() .reqntid 8, 4 {} .entry small() .maxntid 96 {}\n"
    ".entry copy(.param .u64 in, .param .u64 out) { .reg .b64 h; .reg .b32 r<4>;\n"
    "    ld.param.u64 h, [in]; tex.2d.v4.f32.f32 {r0, r1, r2, r3}, [h, {r0, r1}];\n"
    "    ld.param.u64 h, [out]; sust.b.2d.v4.b32.trap [h, {r0, r1}], {r0, r1, r2, r3}; }\n"
    ".entry sized(.param .u64 in) { .reg .b64 h; .reg .b32 r<4>; ld.param.u64 h, [in];\n"
    "    txq.width.b32 r0, [h]; tex.2d.v4.f32.f32 {r0, r1, r2, r3}, [h, {r0, r1}]; }\n"
    ".entry size_only(.param .u64 in) { .reg .b64 h; .reg .b32 r; ld.param.u64 h, [in];\n"
    "    txq.width.b32 r, [h]; }\n"
    ".entry widen(.param .u64 io, .param .f32 k) { .reg .b64 h; .reg .b32 r; ld.param.u64 h, "
    "[io];\n"
    "    suq.width.b32 r, [h]; suld.b.2d.b8.trap r, [h, {r, r}]; sust.b.2d.b32.trap [h, {r, r}], "
    "r; }\n"
    ".func helper() { .reg .b32 r; txq.width.b32 r, [old]; }\n"
    ".entry ancient() { call helper; }\n";

static texsurf_ptx *ptx;
static texsurf_report *report;

static void set_up(void)
{
    ASSERT_OK(texsurf_ptx_read(text, sizeof text, &ptx, &err));
    ASSERT_OK(texsurf_report_create(&report, &err));
}

static void tear_down(void)
{
    texsurf_report_release(report);
    texsurf_ptx_release(ptx);
}

static texsurf_status check(const char *kernel, const texsurf_launch *launch,
                            const texsurf_arg *args, size_t count)
{
    const texsurf_signature *signature;
    ASSERT_OK(texsurf_ptx_find_signature(ptx, kernel, &signature, &err));
    texsurf_report_clear(report);
    return texsurf_check_launch(NULL, signature, launch, args, count, report, &err);
}

#define SHAPE(kernel, ...) check(kernel, TEXSURF_LAUNCH(__VA_ARGS__), NULL, 0)
#define OBJECT(what, how, texels, ...)                                                             \
    texsurf_arg_stand_in(TEXSURF_STAND_IN(.kind = TEXSURF_STAND_IN_##what,                         \
                                          .shape = TEXSURF_SHAPE_##how,                            \
                                          .format = TEXSURF_FORMAT_##texels, __VA_ARGS__))

static void assert_one_note(const char *words)
{
    ck_assert_uint_eq(texsurf_report_get_count(report), 1);
    err = *texsurf_report_get_entry(report, 0);
    ck_assert_uint_eq(err.status, TEXSURF_OK);
    ASSERT_SAYS(words);
}

START_TEST(counts_and_sizes)
{
    texsurf_arg p = texsurf_arg_pointer(512);
    texsurf_arg n = texsurf_arg_i32(1);
    ASSERT_OK(check("add", NULL, ARGS(p, p, n)));
    ASSERT_RULE(check("add", NULL, ARGS(p, p)), ARG_COUNT);
    ASSERT_SAYS("add takes 3 arguments, but was given 2");
    ASSERT_RULE(check("add", NULL, ARGS(p, p, n, n)), ARG_COUNT);
    ASSERT_RULE(check("add", NULL, ARGS(p, n, p)), ARG_SIZE);
    ASSERT_SAYS("argument 1 of add has 4 bytes; its parameter has 8");
    ck_assert_uint_eq(texsurf_report_get_count(report), 2);
    ASSERT_RULE(check("add", TEXSURF_LAUNCH(.extent = {1}, .flags = TEXSURF_LAUNCH_UNCHECKED),
                      ARGS(p, n, p)),
                ARG_SIZE);
}
END_TEST

START_TEST(arguments_that_were_never_made)
{
    texsurf_arg p = texsurf_arg_pointer(512);
    ASSERT_RULE(check("add", NULL, NULL, 3), NULL_ARG);
    ASSERT_RULE(check("add", NULL, ARGS(p, p, {0})), UNKNOWN_VALUE);
    ASSERT_RULE(check("add", NULL, ARGS(p, p, texsurf_arg_bytes(NULL, 4))), NULL_ARG);
    ASSERT_RULE(check("sized", NULL, ARGS(OBJECT(TEXTURE, NONE, R8, ))), SHAPE);
    ASSERT_RULE(check("sized", NULL, ARGS(OBJECT(TEXTURE, 2D, NONE, ))), FORMAT);
}
END_TEST

START_TEST(shapes_on_each_side_of_their_limits)
{
    ASSERT_OK(SHAPE("any", .extent = {UINT32_MAX}));
    ASSERT_OK(SHAPE("any", .grid = {INT32_MAX, 65535, 65535}, .block = {4, 4, 64}));
    ASSERT_RULE(SHAPE("any", .grid = {1, 65536}, .block = {1}), LAUNCH_GRID);
    ASSERT_RULE(SHAPE("any", .grid = {1}, .block = {1, 1, 65}), LAUNCH_BLOCK);
    ASSERT_RULE(SHAPE("any", .grid = {1}, .block = {1025}), LAUNCH_BLOCK);
    ASSERT_RULE(SHAPE("any", .grid = {1}, .block = {1U << 31, 1U << 31, 4}), LAUNCH_BLOCK);
    ASSERT_OK(SHAPE("small", .grid = {1}, .block = {96}));
    ASSERT_RULE(SHAPE("small", .grid = {1}, .block = {97}), LAUNCH_BLOCK);
    ASSERT_OK(SHAPE("exact", .grid = {1}));
    ASSERT_RULE(SHAPE("exact", .extent = {32}, .block = {32}), LAUNCH_BLOCK);
    ASSERT_OK(SHAPE("any", .extent = {1}, .shared_bytes = 227 << 10));
    ASSERT_RULE(SHAPE("any", .extent = {1}, .shared_bytes = (227 << 10) + 1), LAUNCH_SHARED);

    ASSERT_RULE(SHAPE("any", .block = {1}), LAUNCH_SHAPE);
    ASSERT_RULE(SHAPE("any", .grid = {1}), LAUNCH_SHAPE);
    ASSERT_RULE(SHAPE("any", .extent = {0, 4}), LAUNCH_SHAPE);
    ASSERT_RULE(SHAPE("any", .extent = {1}, .grid = {1}), LAUNCH_SHAPE);
    ASSERT_RULE(SHAPE("any", .extent = {1}, .flags = 1U << 9), UNKNOWN_VALUE);
}
END_TEST

/* Square blocks would need too many rows of them. */
START_TEST(a_chosen_block_keeps_the_grid_within_its_limits)
{
    ASSERT_OK(SHAPE("any", .extent = {16, 16000000}));
    ASSERT_OK(SHAPE("any", .extent = {100, 100, 4000000}));
    ASSERT_RULE(SHAPE("any", .extent = {1, 1, 5000000}), LAUNCH_GRID);
}
END_TEST

START_TEST(aliases)
{
    texsurf_arg in = OBJECT(TEXTURE, 2D, RGBA32F, .level_id = 7);
    texsurf_arg out = OBJECT(SURFACE, 2D, RGBA32F, .level_id = 7);
    ASSERT_RULE(check("copy", NULL, ARGS(in, out)), ARG_ALIAS);
    ASSERT_SAYS("argument 1 of copy is a surface that sust.b.2d.v4.b32.trap at PTX line 8");
    ASSERT_OK(check("copy", TEXSURF_LAUNCH(.extent = {1}, .flags = TEXSURF_LAUNCH_ALLOW_ALIASING),
                    ARGS(in, out)));
    ASSERT_OK(check("copy", NULL, ARGS(in, OBJECT(SURFACE, 2D, RGBA32F, .level_id = 8))));
    ck_assert_uint_eq(texsurf_report_get_count(report), 0);
}
END_TEST

START_TEST(what_may_be_meant_passes)
{
    texsurf_arg null = texsurf_arg_texture(NULL);
    ASSERT_OK(check("copy", NULL, ARGS(null, texsurf_arg_surface(NULL))));
    ASSERT_OK(check("copy", NULL, ARGS(null, OBJECT(SURFACE, 2D, RGBA8, ))));
    assert_one_note("whose texels have 4 bytes; sust.b.2d.v4.b32.trap at PTX line 8 moves 16");
    ASSERT_OK(check("copy", NULL, ARGS(OBJECT(TEXTURE, 2D_LAYERED, R8, ), null)));
    assert_one_note("only its first");
}
END_TEST

START_TEST(a_size_query_excuses_no_other_use)
{
    ASSERT_OK(check("sized", NULL, ARGS(OBJECT(TEXTURE, 2D, R8, ))));
    ASSERT_RULE(check("sized", NULL, ARGS(OBJECT(TEXTURE, 3D, R8, ))), ARG_SHAPE);
    ASSERT_RULE(check("sized", NULL, ARGS(OBJECT(TEXTURE, 2D, R8_UINT, ))), ARG_RESULT_TYPE);
    ASSERT_RULE(check("sized", NULL, ARGS(OBJECT(SURFACE, 2D, R8, ))), ARG_KIND);
    ASSERT_RULE(check("widen", NULL, ARGS(OBJECT(SURFACE, 1D, R8, ), texsurf_arg_f32(1))),
                ARG_SHAPE);
    ASSERT_OK(check("size_only", NULL, ARGS(OBJECT(TEXTURE, 3D, R8_UINT, ))));
    ASSERT_RULE(check("size_only", NULL, ARGS(OBJECT(SURFACE, 2D, R8, ))), ARG_KIND);
}
END_TEST

#define WAIVE(arg, rule) texsurf_arg_waive(arg, TEXSURF_RULE_ARG_##rule)

START_TEST(a_waiver_is_for_one_check_on_one_argument)
{
    texsurf_arg bits = WAIVE(OBJECT(TEXTURE, 2D, R32_UINT, .level_id = 7), RESULT_TYPE);
    texsurf_arg out = OBJECT(SURFACE, 2D, RGBA32F, );
    ASSERT_OK(check("copy", NULL, ARGS(bits, out)));
    ck_assert_uint_eq(texsurf_report_get_count(report), 0);
    ASSERT_RULE(check("copy", NULL, ARGS(bits, OBJECT(SURFACE, 1D, RGBA32F, ))), ARG_SHAPE);
    ASSERT_RULE(check("copy", NULL, ARGS(OBJECT(TEXTURE, 2D, R32_UINT, ), WAIVE(out, RESULT_TYPE))),
                ARG_RESULT_TYPE);

    texsurf_arg volume = OBJECT(TEXTURE, 3D, R32_UINT, );
    ASSERT_RULE(check("copy", NULL, ARGS(WAIVE(volume, RESULT_TYPE), out)), ARG_SHAPE);
    ASSERT_RULE(check("copy", NULL, ARGS(WAIVE(volume, SHAPE), out)), ARG_RESULT_TYPE);
    ASSERT_OK(check("copy", NULL, ARGS(WAIVE(WAIVE(volume, SHAPE), RESULT_TYPE), out)));
    ASSERT_OK(check("copy", NULL, ARGS(WAIVE(texsurf_arg_pointer(512), KIND), out)));
    ASSERT_OK(
        check("copy", NULL, ARGS(WAIVE(OBJECT(LINEAR_TEXTURE, NONE, R8, ), COORDINATES), out)));

    texsurf_arg same = OBJECT(SURFACE, 2D, RGBA32F, .level_id = 7);
    ASSERT_RULE(check("copy", NULL, ARGS(bits, same)), ARG_ALIAS);
    ASSERT_OK(check("copy", NULL, ARGS(bits, WAIVE(same, ALIAS))));
    ASSERT_OK(check("copy", NULL, ARGS(WAIVE(bits, ALIAS), same)));

    ASSERT_RULE(check("copy", NULL, ARGS(bits, WAIVE(out, SIZE))), UNKNOWN_VALUE);
    ASSERT_SAYS("argument 1 of copy waives");
    out.reserved = 1;
    ASSERT_RULE(check("copy", NULL, ARGS(bits, out)), UNKNOWN_VALUE);
}
END_TEST

START_TEST(a_strict_launch_refuses_what_others_note)
{
    const texsurf_launch *strict = TEXSURF_LAUNCH(.extent = {1}, .flags = TEXSURF_LAUNCH_STRICT);
    texsurf_arg null = texsurf_arg_handle(0);
    texsurf_arg one = texsurf_arg_f32(1);
    texsurf_arg bytes = OBJECT(SURFACE, 2D, R8, );
    ASSERT_OK(
        check("copy", strict, ARGS(OBJECT(TEXTURE, 2D, R8, ), OBJECT(SURFACE, 2D, RGBA32F, ))));
    ASSERT_RULE(check("copy", strict, ARGS(OBJECT(TEXTURE, 2D_LAYERED, R8, ), null)), ARG_SHAPE);
    ASSERT_RULE(check("widen", strict, ARGS(bytes, one)), ARG_WIDTH);
    ASSERT_SAYS("writes several texels as one value");
    ASSERT_RULE(check("widen", strict, ARGS(OBJECT(SURFACE, 2D, R32F, ), one)), ARG_WIDTH);
    ASSERT_SAYS("reads only a part of a texel");
    ASSERT_OK(check("widen", strict, ARGS(WAIVE(bytes, WIDTH), one)));
    ASSERT_RULE(check("widen", strict, ARGS(null, texsurf_arg_i32(1))), ARG_NUMBER_TYPE);
    ASSERT_OK(check("widen", strict, ARGS(null, WAIVE(texsurf_arg_i32(1), NUMBER_TYPE))));
    ASSERT_RULE(check("add", strict, ARGS(null, null, one)), ARG_NUMBER_TYPE);
    ASSERT_RULE(
        SHAPE("any", .extent = {1}, .flags = TEXSURF_LAUNCH_STRICT | TEXSURF_LAUNCH_UNCHECKED),
        CONFLICTING_FIELDS);
}
END_TEST

START_TEST(only_a_kernel_that_reaches_a_reference_is_refused)
{
    ASSERT_RULE(SHAPE("ancient", .extent = {1}), TEXTURE_REFERENCE);
    ASSERT_SAYS("\"old\"");
    ASSERT_OK(SHAPE("ancient", .extent = {1}, .flags = TEXSURF_LAUNCH_UNCHECKED));
    ASSERT_OK(SHAPE("any", .extent = {1}));
}
END_TEST

SUITE("checks")
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, counts_and_sizes);
    tcase_add_test(tests, arguments_that_were_never_made);
    tcase_add_test(tests, shapes_on_each_side_of_their_limits);
    tcase_add_test(tests, a_chosen_block_keeps_the_grid_within_its_limits);
    tcase_add_test(tests, aliases);
    tcase_add_test(tests, what_may_be_meant_passes);
    tcase_add_test(tests, a_size_query_excuses_no_other_use);
    tcase_add_test(tests, a_waiver_is_for_one_check_on_one_argument);
    tcase_add_test(tests, a_strict_launch_refuses_what_others_note);
    tcase_add_test(tests, only_a_kernel_that_reaches_a_reference_is_refused);
}
