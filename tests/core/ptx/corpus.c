#include "core/ptx/corpus.h"

#include "cuda/module/whole_file.h"

#include <stdio.h>

enum {
    LINEAR = TEXSURF_SHAPE_NONE,
    LINE = TEXSURF_SHAPE_1D,
    PLANE = TEXSURF_SHAPE_2D,
    VOLUME = TEXSURF_SHAPE_3D,
    LINES = TEXSURF_SHAPE_1D_LAYERED,
    PLANES = TEXSURF_SHAPE_2D_LAYERED,
    CUBE = TEXSURF_SHAPE_CUBE,
    CUBES = TEXSURF_SHAPE_CUBE_LAYERED,
};

const corpus_case corpus[] = {
    {"intrinsics", "line", {FLOATS, LINE}, PLAIN, SEES_ALL},
    {"intrinsics", "plane", {FLOATS, PLANE}, PLAIN, SEES_ALL},
    {"intrinsics", "volume", {FLOATS, VOLUME}, PLAIN, SEES_ALL},
    {"intrinsics", "lines", {FLOATS, LINES}, PLAIN, SEES_ALL},
    {"intrinsics", "planes", {FLOATS, PLANES}, PLAIN, SEES_ALL},
    {"intrinsics", "cube", {FLOATS, CUBE}, PLAIN, SEES_ALL},
    {"intrinsics", "cubes", {FLOATS, CUBES}, PLAIN, SEES_ALL},
    {"intrinsics", "linear", {FLOATS, LINEAR}, PLAIN, SEES_ALL},
    {"intrinsics", "integers", {INTEGERS, PLANE}, PLAIN, SEES_ALL},
    {"intrinsics", "signed_integers", {INTEGERS, VOLUME}, PLAIN, SEES_ALL},
    {"intrinsics", "vector", {FLOATS, PLANE}, PLAIN, SEES_ALL},
    {"intrinsics", "by_level", {FLOATS, PLANE}, PLAIN, SEES_ALL},
    {"intrinsics", "by_gradient", {FLOATS, PLANE}, PLAIN, SEES_ALL},
    {"intrinsics", "gathered", {FLOATS, PLANE}, PLAIN, SEES_ALL},
    {"intrinsics", "load_line", {SURFACE, LINE}, PLAIN, SEES_ALL},
    {"intrinsics", "load_volume", {SURFACE, VOLUME}, PLAIN, SEES_ALL},
    {"intrinsics", "load_lines", {SURFACE, LINES}, PLAIN, SEES_ALL},
    {"intrinsics", "load_planes", {SURFACE, PLANES}, PLAIN, SEES_ALL},
    {"intrinsics", "load_cube", {SURFACE, CUBE}, PLAIN, SEES_ALL},
    {"intrinsics", "load_wide", {SURFACE, PLANE}, PLAIN, SEES_ALL},
    {"intrinsics", "load_narrow", {SURFACE, PLANE}, PLAIN, SEES_ALL},
    {"intrinsics", "two_kinds", {FLOATS, PLANE}, OPTIONAL, SEES_ALL},
    {"flows", "in_struct", {FLOATS, PLANE}, IN_STRUCT, SEES_ALL},
    {"flows", "in_constant_struct", {FLOATS, PLANE}, IN_STRUCT, SEES_ALL},
    {"flows", "by_method", {FLOATS, PLANE}, IN_STRUCT, SEES_ALL},
    {"flows", "by_struct_value", {FLOATS, PLANE}, IN_STRUCT, SEES_ALL},
    {"flows", "by_struct_copy", {FLOATS, PLANE}, IN_STRUCT, SEES_ALL},
    {"flows", "by_returned_struct", {FLOATS, PLANE}, PLAIN, SEES_ALL},
    {"flows", "by_calls", {FLOATS, PLANE}, PLAIN, SEES_ALL},
    {"flows", "by_shared_function", {FLOATS, PLANE}, PLAIN, SEES_ALL},
    {"flows", "by_address", {FLOATS, PLANE}, PLAIN, SEES_ALL},
    {"flows", "by_lambda", {FLOATS, PLANE}, PLAIN, SEES_ALL},
    {"flows", "instance", {FLOATS, PLANE}, PLAIN, SEES_ALL},
    {"flows", "by_recursion", {FLOATS, PLANE}, OPTIONAL, SEES_ALL},
    {"flows", "by_choice", {FLOATS, PLANE}, OPTIONAL, SEES_ALL},
    {"flows", "by_swaps", {FLOATS, PLANE}, OPTIONAL, SEES_ALL},
    {"flows", "by_mode", {FLOATS, PLANE}, OPTIONAL, SEES_ALL},
    {"flows", "in_table", {FLOATS, PLANE}, IN_TABLE, SEES_ALL},
    {"flows", "in_table_by_index", {FLOATS, PLANE}, IN_TABLE, SEES_NOTHING},
    {"flows", "in_memory", {FLOATS, PLANE}, IN_MEMORY, SEES_TARGET},
    {"flows", "through_shared_memory", {FLOATS, PLANE}, OPTIONAL, SEES_TARGET},
    {"flows", "through_pointer", {FLOATS, PLANE}, OPTIONAL, SEES_TARGET},
    {"flows", "through_halves", {FLOATS, PLANE}, OPTIONAL, SEES_TARGET},
    {"flows", "through_arithmetic", {FLOATS, PLANE}, OPTIONAL, SEES_TARGET},
    {"flows", "through_bytes", {FLOATS, PLANE}, OPTIONAL, SEES_NOTHING},
    {"header", "typed_line", {FLOATS, LINE}, PLAIN, SEES_ALL},
    {"header", "typed_plane", {FLOATS, PLANE}, PLAIN, SEES_ALL},
    {"header", "typed_bounded", {FLOATS, PLANE}, PLAIN, SEES_ALL},
    {"header", "typed_volume", {INTEGERS, VOLUME}, PLAIN, SEES_ALL},
    {"header", "typed_lines", {FLOATS, LINES}, PLAIN, SEES_ALL},
    {"header", "typed_planes", {FLOATS, PLANES}, PLAIN, SEES_ALL},
    {"header", "typed_cube", {FLOATS, CUBE}, PLAIN, SEES_ALL},
    {"header", "typed_cubes", {FLOATS, CUBES}, PLAIN, SEES_ALL},
    {"header", "typed_linear", {INTEGERS, LINEAR}, PLAIN, SEES_ALL},
    {"header", "typed_load", {SURFACE, LINES}, PLAIN, SEES_ALL},
    {"by_hand", "reduced", {INTEGERS, PLANE}, PLAIN, SEES_ALL},
    {"by_hand", "reused", {FLOATS, PLANE}, PLAIN, SEES_ALL},
    {"by_hand", "paired", {FLOATS, PLANE}, IN_TABLE, SEES_ALL},
    {0},
};

/* The same kind of object, in a shape that no instruction for this one reaches. */
static offer misshape(offer right)
{
    bool is_planar = right.shape != LINEAR && right.shape != LINE && right.shape != LINES;
    return (offer){right.kind, is_planar ? LINES : VOLUME};
}

size_t list_mistakes(const corpus_case *test, mistake out[MAX_MISTAKES])
{
    const offer source = test->source;
    const offer target = target_of(test);
    size_t count = 0;
    if (test->sight == SEES_NOTHING)
        return count;
    out[count++] = (mistake){source, {FLOATS, target.shape}, TEXSURF_RULE_ARG_KIND};
    out[count++] = (mistake){source, misshape(target), TEXSURF_RULE_ARG_SHAPE};
    if (test->sight == SEES_TARGET)
        return count;

    offer other_kind = {source.kind == SURFACE ? FLOATS : SURFACE, target.shape};
    out[count++] = (mistake){other_kind, target, TEXSURF_RULE_ARG_KIND};
    out[count++] = (mistake){misshape(source), target, TEXSURF_RULE_ARG_SHAPE};
    if (source.kind == SURFACE)
        return count;

    offer other_results = {source.kind == FLOATS ? INTEGERS : FLOATS, source.shape};
    out[count++] = (mistake){other_results, target, TEXSURF_RULE_ARG_RESULT_TYPE};
    if (source.shape != LINEAR)
        out[count++] = (mistake){source, target, TEXSURF_RULE_ARG_ALIAS};
    if (strcmp(test->file, "by_hand") != 0)
        out[count++] = (mistake){{source.kind, source.shape == LINEAR ? LINE : LINEAR},
                                 target,
                                 TEXSURF_RULE_ARG_COORDINATES};
    return count;
}

void pack_arguments(const corpus_case *test, texsurf_arg source, texsurf_arg target,
                    texsurf_arg cell, packed *out)
{
    const uint64_t float_one = 0x3F800000;
    texsurf_arg one = texsurf_arg_i32(1);
    texsurf_arg words = texsurf_arg_bytes(out->words, sizeof out->words);
    const packed packings[] = {
        [PLAIN] = {2, {source, target}, {0}},
        [OPTIONAL] = {4, {source, texsurf_arg_texture(NULL), target, one}, {0}},
        [IN_STRUCT] = {1, {words}, {1, source.value, float_one, target.value}},
        [IN_TABLE] = {2, {words, one}, {0, source.value, 0, target.value}},
        [IN_MEMORY] = {2, {cell, target}, {0}},
    };
    *out = packings[test->packing];
}

char *read_text(const char *path)
{
    char *text;
    size_t size;
    ASSERT_OK(txs_read_whole_file(path, &text, &size, &err));
    return text;
}

const char *test_path(const char *name)
{
    static char path[4096];
    const char *root = getenv("srcdir");
    snprintf(path, sizeof path, "%s/tests/core/ptx/%s", root ? root : ".", name);
    return path;
}

static bool read_named_build(const char *paths, size_t index, build *out)
{
    for (paths += strspn(paths, " "); index > 0; index--, paths += strspn(paths, " "))
        paths += strcspn(paths, " ");
    snprintf(out->name, sizeof out->name, "%.*s", (int)strcspn(paths, " "), paths);
    snprintf(out->file, sizeof out->file, "%.*s", (int)strcspn(paths, "."), paths);
    out->ptx = *paths ? read_text(out->name) : NULL;
    return out->ptx != NULL;
}

bool make_build(size_t index, uint32_t architecture, build *out)
{
    static const char *const files[] = {"by_hand", "intrinsics", "flows", "header"};
    *out = (build){0};
    const char *named = getenv("TEXSURF_TEST_PTX");
    if (named)
        return read_named_build(named, index, out);
    if ((index + 1) / 2 >= COUNT_OF(files))
        return false;

    const char *option = index > 0 && index % 2 == 0 ? "-G" : NULL;
    char path[128];
    snprintf(out->file, sizeof out->file, "%s", files[(index + 1) / 2]);
    snprintf(path, sizeof path, "corpus/%s.%s", out->file, index == 0 ? "ptx" : "cu");
    snprintf(out->name, sizeof out->name, "%s %s", path, option ? option : "");
    if (index == 0)
        out->ptx = read_text(test_path(path));
    else
        ASSERT_OK(texsurf_program_create(TEXSURF_PROGRAM_DESC(.architecture = architecture,
                                                              .path = test_path(path),
                                                              .options = TEXSURF_LIST(option)),
                                         &out->program, &err));
    return true;
}

void free_build(build *build)
{
    texsurf_program_release(build->program);
    free(build->ptx);
}
