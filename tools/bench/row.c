/* Reading a row's definition. */
#include "bench/bench.h"

#include <stdlib.h>
#include <string.h>

/* A row has one word of each group, or at most one of a group in brackets. */
static const struct kind {
    const char *name;
    cli_status (*run)(bench *bench, bench_result *result);
    const char *groups;
} kinds[] = {
    {"mips", bench_mips, "mean|min|max"},
    {"resample", bench_resample,
     "nearest|linear|exact|cubic|area|lanczos [same|turn5|turn90|oblique|field] "
     "[zoom2|shrink2|shrink37|shrink4|shrink8] "
     "[clamp|wrap|mirror|border] [memory] [prefilter|whole|direct]"},
    {"streamed", bench_streamed,
     "nearest|linear|exact|cubic|area|lanczos [turn5|turn90|oblique|shear] [zoom2|shrink2|shrink4] "
     "[clamp|wrap|mirror|border] pinned|pageable"},
    {"prefilter", bench_prefilter, "clamp|wrap|mirror|border"},
    {"copy", bench_copy, "write|read|across|clear [rgb|planar] [chain] [idle|callers4|callers16]"},
    {"transfer", bench_copy,
     "write|read pinned|pageable [rgb|planar] [chain] [threads] [callers4|callers16]"},
    {"tiles", bench_tiles, "scattered|rows"},
    {"call", bench_calls, "texture|surface|array|launch [chain]"},
    {"frame", bench_frames, "median|tail|worst"},
};

static const struct word {
    const char *name;
    size_t offset;
} words[] = {
#define WORD(word) {#word, offsetof(bench_words, word)},
    BENCH_WORDS(WORD)
#undef WORD
};

/* Whether the word is among the first `length` characters of a list. */
static bool lists(const char *list, size_t length, const char *word)
{
    for (const char *at = list; at < list + length;) {
        size_t span = strcspn(at, ",| []");
        if (span == strlen(word) && strncmp(at, word, span) == 0)
            return true;
        at += span + 1;
    }
    return false;
}

static bool read_words(const char *how, const char *groups, bench_words *is)
{
    size_t unread = 1;
    for (const char *at = how; *at; at++)
        unread += *at == ',';

    for (const char *group = groups; *group; group += strspn(group, " ")) {
        size_t length = strcspn(group, " ");
        size_t found = 0;
        for (const struct word *word = words; word < words + CLI_COUNT(words); word++) {
            if (lists(group, length, word->name) && lists(how, strlen(how), word->name)) {
                *(bool *)((char *)is + word->offset) = true;
                found++;
            }
        }
        if (found > 1 || (found == 0 && *group != '['))
            return false;
        unread -= found;
        group += length;
    }
    return unread == 0;
}

/* A third size is the depth of a volume, and else the layers. */
static bool read_size(const char *text, texsurf_array_desc *desc)
{
    uint32_t *sizes[] = {&desc->width, &desc->height,
                         desc->shape == TEXSURF_SHAPE_3D ? &desc->depth : &desc->layers};
    for (size_t i = 0; i < CLI_COUNT(sizes); i++) {
        char *end;
        unsigned long long size = strtoull(text, &end, 10);
        if (size == 0 || size > UINT32_MAX)
            return false;
        *sizes[i] = (uint32_t)size;
        if (*end != 'x')
            return !*end;
        text = end + 1;
    }
    return false;
}

/* What is wrong with words that are each right alone, or NULL. */
static const char *find_clash(const bench_row *row)
{
    const bench_words *is = &row->is;
    texsurf_format_info format = bench_format(row->desc.format);
    bool frames = row->run == bench_frames;
    if (frames && !row->nv12)
        return "a frame is nv12";
    if (row->nv12 && !((is->direct || frames) && row->desc.shape == TEXSURF_SHAPE_2D &&
                       !is->field && row->desc.width % 2 == 0 && row->desc.height % 2 == 0))
        return "nv12 has an even 2d size, and is for frames or for direct resampling by a matrix";
    if ((is->area || is->lanczos) && is->field)
        return "area and lanczos are measured under a matrix, so they take no field";
    if (is->direct && !is->memory)
        return "direct needs the word memory too";
    if (is->prefilter && !is->cubic)
        return "prefilter needs the word cubic too";
    if ((is->rgb || is->planar) && (is->across || is->clear))
        return "rgb and planar describe memory, so they need write or read";
    if ((is->rgb || is->planar) && (format.channels != 4 || !format.channel_bits))
        return "rgb and planar need a format of four equal channels";
    if ((is->callers4 || is->callers16) && (is->read || is->across))
        return "several callers need write or clear";
    if (is->launch && (row->desc.shape != TEXSURF_SHAPE_2D || format.block_bytes != 4 ||
                       row->desc.width < BENCH_LAUNCH_TEXELS))
        return "launch needs a 2d array of 4-byte texels, at least 32 wide";
    return NULL;
}

/* Rows are summed up with those that have the same aim. NULL is the whole of their kind. */
static const char *subfamily(const bench_row *row)
{
    static const char *const filters[][4] = {
        {"2d-nearest", "2d-linear", "2d-exact", "2d-cubic"},
        {"3d-nearest", "3d-linear", "3d-exact", "3d-cubic"},
    };
    const bench_words *is = &row->is;
    unsigned axes = bench_axes(row->desc.shape);
    if (row->run == bench_streamed)
        return NULL;
    if (is->min || is->max)
        return "min-max";
    if (is->mean && axes == 2)
        return row->desc.shape == TEXSURF_SHAPE_2D ? "2d" : "layers";
    if (is->mean)
        return axes == 3 ? "3d" : "1d";
    if (is->area || is->lanczos)
        return is->area ? "area" : "lanczos";
    if (row->nv12 && is->direct)
        return "nv12";
    if (is->direct || is->whole)
        return is->direct ? "direct" : "whole";
    if (row->run == bench_resample)
        return axes == 1 ? "1d" : filters[axes == 3][bench_sampler(row).filter];
    if (row->run != bench_copy)
        return NULL;
    if (is->callers4 || is->callers16)
        return "callers";
    if (is->rgb || is->planar)
        return "rgb-planar";
    if (is->pinned || is->pageable)
        return is->threads ? "threads" : is->pinned ? "pinned" : "pageable";
    if (bench_format(row->desc.format).block_edge > 1)
        return "blocks";
    return is->idle || is->chain ? "small-chains" : "plain";
}

cli_status bench_parse_row(const char *definition, bench_row *row)
{
    char kind_name[32];
    char format[32];
    char shape[32];
    char size[48];
    int how = 0;
    *row = (bench_row){.desc.struct_size = sizeof row->desc};
    if (snprintf(row->name, sizeof row->name, "%s", definition) >= (int)sizeof row->name ||
        sscanf(definition, "%31[^/]/%31[^/]/%31[^:]:%47[0-9x]/%n", kind_name, format, shape, size,
               &how) != 4 ||
        how == 0)
        return cli_fail_usage("\"%s\" is not like mips/rgba8/2d:640x480/mean", definition);

    memcpy(row->definition, row->name, sizeof row->name);

    const struct kind *kind = kinds;
    while (strcmp(kind->name, kind_name) != 0) {
        if (++kind == kinds + CLI_COUNT(kinds))
            return cli_fail_usage(
                "%s: no family is named %s: texsurf bench --list --all names them", definition,
                kind_name);
    }
    row->run = kind->run;
    if (!read_words(definition + how, kind->groups, &row->is))
        return cli_fail_usage("%s: the last part takes these words, joined by commas: %s",
                              definition, kind->groups);

    texsurf_error err;
    row->nv12 = strcmp(format, "nv12") == 0;
    row->desc.levels = row->is.chain || row->run == bench_mips ? TEXSURF_LEVELS_ALL : 1;
    if (texsurf_format_from_name(row->nv12 ? "r8" : format, &row->desc.format, &err) ||
        texsurf_shape_from_name(shape, &row->desc.shape, &err))
        return cli_fail_usage("%s: %s", definition, err.message);
    if (!read_size(size, &row->desc))
        return cli_fail_usage("%s: the size is not like 640, 640x480 or 640x480x3", definition);
    if (texsurf_array_desc_resolve(&row->desc, &row->desc, sizeof row->desc, &err))
        return cli_fail_usage("%s: %s", definition, err.message);
    const char *clash = find_clash(row);
    if (clash)
        return cli_fail_usage("%s: %s", definition, clash);

    const char *part = subfamily(row);
    snprintf(row->family, sizeof row->family, "%s%s%s", kind->name, part ? ":" : "",
             part ? part : "");
    return CLI_OK;
}
