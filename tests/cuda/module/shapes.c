/*
 * Every geometry of instruction on every shape of array, unchecked. The checks must refuse the
 * pairs that give wrong texels, and no others.
 */
#include "core/ptx/binding.h"
#include "subject.h"

#include <stdio.h>

typedef struct geometry {
    const char *name;
    txs_geometry id;
    uint32_t rows;
    uint32_t slices;
    const char *floats; /* Its coordinates; NULL if it has none of the kind. */
    const char *integers;
} geometry;

static const geometry geometries[] = {
    {"1d", TXS_GEOMETRY_1D, 1, 1, "u", "x"},
    {"2d", TXS_GEOMETRY_2D, EDGE, 1, "u, v", "x, y"},
    {"3d", TXS_GEOMETRY_3D, EDGE, SLICES, "u, v, w, w", "x, y, z, z"},
    {"a1d", TXS_GEOMETRY_A1D, 1, SLICES, "z, u", "z, x"},
    {"a2d", TXS_GEOMETRY_A2D, EDGE, SLICES, "z, u, v, v", "z, x, y, y"},
    {"cube", TXS_GEOMETRY_CUBE, EDGE, 6, "a, b, c, c", NULL},
    {"acube", TXS_GEOMETRY_ACUBE, EDGE, SLICES, "cube, a, b, c", NULL},
};

typedef enum action {
    FETCH_BY_FLOATS,
    FETCH_BY_INTEGERS,
    GATHER,
    LOAD,
    STORE,
    ACTIONS
} action;

/* Block (x, y, z) works on that texel. It has a cell of four floats: a value, and a direction. */
static const char frame[] =
    ".version 7.0\n.target sm_50\n.address_size 64\n"
    ".entry probe(.param .u64 object, .param .u64 cells) {\n"
    ".reg .b64 handle, cell; .reg .b32 x, y, z, cube, index, u, v, w, a, b, c, value, s<3>;\n"
    "ld.param.u64 handle, [object]; ld.param.u64 cell, [cells];\n"
    "mov.u32 x, %%ctaid.x; mov.u32 y, %%ctaid.y; mov.u32 z, %%ctaid.z; div.u32 cube, z, 6;\n"
    "cvt.rn.f32.u32 u, x; cvt.rn.f32.u32 v, y; cvt.rn.f32.u32 w, z;\n"
    "add.f32 u, u, 0.5; add.f32 v, v, 0.5; add.f32 w, w, 0.5;\n"
    "mad.lo.u32 index, z, 8, y; mad.lo.u32 index, index, 8, x; mad.wide.u32 cell, index, 16, "
    "cell;\n"
    "ld.v4.b32 {value, a, b, c}, [cell];\n%s\nst.b32 [cell], value;\n}\n";

static bool write_instruction(action what, const geometry *by, char *text, size_t size)
{
    if (what == FETCH_BY_FLOATS)
        snprintf(text, size, "tex.%s.v4.f32.f32 {value, s0, s1, s2}, [handle, {%s}];", by->name,
                 by->floats);
    else if (what == GATHER && by->rows > 1 && by->id != TXS_GEOMETRY_3D)
        snprintf(text, size, "tld4.r.%s.v4.f32.f32 {s0, s1, s2, value}, [handle, {%s}];", by->name,
                 by->floats);
    else if (what == GATHER || !by->integers)
        return false;
    else if (what == FETCH_BY_INTEGERS)
        snprintf(text, size, "tex.%s.v4.f32.s32 {value, s0, s1, s2}, [handle, {%s}];", by->name,
                 by->integers);
    else if (what == LOAD)
        snprintf(text, size, "shl.b32 x, x, 2; suld.b.%s.b32.zero {value}, [handle, {%s}];",
                 by->name, by->integers);
    else
        snprintf(text, size, "shl.b32 x, x, 2; sust.b.%s.b32.zero [handle, {%s}], {value};",
                 by->name, by->integers);
    return true;
}

static texsurf_kernel *load_probe(const char *instruction)
{
    char ptx[sizeof frame + 256];
    snprintf(ptx, sizeof ptx, frame, instruction);
    return load_kernel(ptx, "probe");
}

static float value_at(uint32_t x, uint32_t y, uint32_t z)
{
    return (float)(1 + x + EDGE * (y + EDGE * z));
}

static void fill_cells(float cells[CELLS][4])
{
    for (uint32_t i = 0; i < CELLS; i++) {
        uint32_t x = i % EDGE;
        uint32_t y = i / EDGE % EDGE;
        uint32_t z = i / (EDGE * EDGE);
        float s = (float)(2 * x + 1) / EDGE - 1;
        float t = (float)(2 * y + 1) / EDGE - 1;
        const float faces[6][3] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                                   {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
        cells[i][0] = -value_at(x, y, z);
        memcpy(&cells[i][1], faces[z % 6], sizeof faces[0]);
    }
}

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* Run on the texels that both instruction and array have, and count those that come out wrong. */
static uint32_t count_wrong(texsurf_kernel *kernel, action what, const geometry *by,
                            const subject *on, const texsurf_arg args[2], texsurf_buffer *buffer)
{
    static float cells[CELLS][4];
    float stored[CELLS] = {0};
    uint32_t rows = lesser(by->rows, on->rows);
    uint32_t slices = lesser(by->slices, on->slices);
    fill_cells(cells);
    ASSERT_OK(texsurf_buffer_write(buffer, 0, cells, sizeof cells, NULL, &err));
    ASSERT_OK(texsurf_kernel_launch(kernel,
                                    TEXSURF_LAUNCH(.grid = {EDGE, rows, slices}, .block = {1},
                                                   .flags = TEXSURF_LAUNCH_UNCHECKED),
                                    args, 2, NULL, &err));
    ASSERT_OK(texsurf_buffer_read(buffer, 0, cells, sizeof cells, NULL, &err));
    if (what == STORE)
        read_subject(on, stored);

    uint32_t wrong = 0;
    for (uint32_t i = 0; i < CELLS; i++) {
        if (has_cell(&(subject){.rows = rows, .slices = slices}, i))
            wrong += (what == STORE ? -stored[i] : cells[i][0]) != value_at(i, 0, 0);
    }
    return wrong;
}

/* Whether the checks' verdict on a pair is the GPU's. */
static bool verdicts_agree(texsurf_kernel *kernel, action what, const geometry *by, uint32_t shape,
                           texsurf_buffer *buffer)
{
    float texels[CELLS];
    for (uint32_t i = 0; i < CELLS; i++)
        texels[i] = value_at(i, 0, 0);
    subject on = make_subject(gpu, shape, TEXSURF_FORMAT_R32F, texels);
    texsurf_report *report;
    ASSERT_OK(texsurf_report_create(&report, &err));
    texsurf_arg args[] = {what >= LOAD ? texsurf_arg_surface(on.surface)
                                       : texsurf_arg_texture(on.texture),
                          texsurf_arg_buffer(buffer)};

    uint32_t wrong = count_wrong(kernel, what, by, &on, args, buffer);
    bool covers = by->rows >= on.rows && by->slices >= on.slices;
    const char *measured = wrong ? "wrong" : covers ? "whole" : "part";
    const char *said = texsurf_kernel_check(kernel, NULL, args, 2, report, &err) ? "wrong"
                       : texsurf_report_get_count(report)                        ? "part"
                                                                                 : "whole";
    bool agree = strcmp(measured, said) == 0;
    if (!agree)
        fprintf(stderr, "action %d by %s on shape %u: measured %s, the checks say %s\n", what,
                by->name, shape, measured, said);

    texsurf_report_release(report);
    release_subject(&on);
    return agree;
}

START_TEST(only_pairs_that_go_wrong_are_refused)
{
    const action what = (action)_i;
    texsurf_buffer *buffer;
    ASSERT_OK(texsurf_buffer_create(gpu, TEXSURF_BUFFER_DESC(.size = sizeof(float[CELLS][4])),
                                    &buffer, &err));
    uint32_t disagreements = 0;
    for (const geometry *by = geometries; by < geometries + COUNT_OF(geometries); by++) {
        char instruction[128];
        if (!write_instruction(what, by, instruction, sizeof instruction))
            continue;
        texsurf_kernel *kernel = load_probe(instruction);
        bool needs_array = what >= LOAD;
        for (uint32_t shape = needs_array; shape <= (uint32_t)PITCHED - needs_array; shape++)
            disagreements += !verdicts_agree(kernel, what, by, shape, buffer);
        texsurf_kernel_release(kernel);
    }
    texsurf_buffer_release(buffer);
    ck_assert_uint_eq(disagreements, 0);
}
END_TEST

SUITE("shapes")
{
    tcase_add_loop_test(tests, only_pairs_that_go_wrong_are_refused, 0, ACTIONS);
}
