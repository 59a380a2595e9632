/* The rows that the benchmark offers, and choosing among them. */
#include "bench/row.h"

#include <stdlib.h>
#include <string.h>

#define SQUARE "2d:8192x8192"
#define VOLUME "3d:512x512x512"
#define UHD "2d:3840x2160"

static const struct headline {
    const char *name;
    const char *definition;
    const char *work;
} headlines[] = {
    {"copy-in-2d", "copy/r32f/2d:16384x16384/write",
     "16384x16384 r32f, device memory into an array"},
    {"copy-out-2d", "copy/r32f/2d:16384x16384/read",
     "16384x16384 r32f, an array into device memory"},
    {"copy-in-3d", "copy/r32f/" VOLUME "/write", "512x512x512 r32f, device memory into an array"},
    {"copy-out-3d", "copy/r32f/" VOLUME "/read", "512x512x512 r32f, an array into device memory"},
    {"copy-odd", "copy/r8/3d:1001x1001x1001/write",
     "1001x1001x1001 r8 at a tight pitch, device memory into an array"},
    {"upload-pageable", "transfer/r32f/" VOLUME "/write,pageable",
     "512x512x512 r32f, pageable memory into an array"},
    {"download-pageable", "transfer/r32f/" VOLUME "/read,pageable",
     "512x512x512 r32f, an array into pageable memory"},
    {"mips-16384", "mips/rgba8/2d:16384x16384/mean", "16384x16384 rgba8, the whole chain"},
    {"mips-4096", "mips/rgba8/2d:4096x4096/mean", "4096x4096 rgba8, the whole chain"},
    {"mips-512", "mips/rgba8/2d:512x512/mean", "512x512 rgba8, the whole chain"},
    {"mips-4095", "mips/rgba8/2d:4095x4095/mean", "4095x4095 rgba8, whose every level is odd"},
    {"mips-srgb-4096", "mips/rgba8-srgb/2d:4096x4096/mean",
     "4096x4096 rgba8-srgb, the whole chain"},
    {"mips-3d", "mips/r32f/" VOLUME "/mean", "512x512x512 r32f, the whole chain"},
    {"resample-linear", "resample/r32f/" VOLUME "/linear,oblique,border",
     "512x512x512 r32f, turned on 3 axes into an array"},
    /* Mirror needs no padding, so the baseline is right at the edges too. */
    {"resample-cubic", "resample/r32f/" VOLUME "/cubic,oblique,mirror,prefilter",
     "the same by the cubic spline, with its prefilter"},
    {"launch", "call/r32-uint/2d:32x1/launch",
     "a checked launch of 4 arguments, in the host's time"},
};

/* These need 32 GiB of pinned memory, so they run only when named. */
#define LARGE "streamed/r16/3d:2048x2048x2048/"
static const struct headline large_rows[] = {
    {"resample-streamed", LARGE "exact,oblique,pinned",
     "2048x2048x2048 r16, turned on 3 axes within 2 GiB, from and to pinned memory"},
    {"zoom-streamed", LARGE "exact,zoom2,pinned", "the same, enlarged from 1024x1024x1024"},
    {"shear-streamed", LARGE "exact,shear,pinned", "the same, sheared along x and y"},
};

/* As in a shell, a pattern stands for every choice from its braces. Spaces part the choices. */
static const char *const families[] = {
    "mips/{r8 rg8 rgba8 rgba8-srgb r16 r16f rgba16f r32f rgba32f rgb10a2}/"
    "2d:{1000x1000 1920x1080 3840x2160 4097x2049 6000x4000 8192x8192}/mean",
    "mips/{r8 rgba8 rgba16f r32f}/2d-layered:{64x64x2048 224x224x512 1024x1024x16}/mean",
    "mips/{r8 rgba8 rgba16f r32f}/{cube:2048x2048 cube-layered:256x256x64}/mean",
    "mips/{rgba8 r32f}/{1d:16384 1d-layered:16384x1x2048}/mean",
    "mips/{r8 r16 r16f r32f rgba8}/"
    "3d:{512x512x512 511x511x511 300x400x500 2048x2048x33 512x512x301}/mean",
    "mips/{r16 r32f}/{2d:1920x1080 " UHD " 2d:4097x2049 " SQUARE " " VOLUME " 3d:511x511x511}/max",
    "mips/{r8 r32f}/{2d:6000x4000 3d:300x400x500}/min",

    "resample/r32f/{" SQUARE " " VOLUME "}/"
    "{nearest linear exact cubic},{same turn5 turn90 oblique zoom2 shrink4 field}",
    "resample/{r8 r16 r16f rgba8}/{" SQUARE " " VOLUME "}/{nearest linear exact cubic},oblique",
    "resample/{rgba8-srgb rgba16f rgba32f}/" SQUARE "/{nearest linear exact cubic},oblique",
    "resample/{r8 rgba8 r32f}/{" SQUARE " " UHD "}/{linear cubic},{oblique zoom2},memory",
    "resample/{r8 rgba8 r32f}/{" SQUARE " " UHD "}/linear,field,memory",
    "resample/{r16 r32f}/" VOLUME "/{nearest linear exact cubic},oblique,memory",
    "resample/{r16 r32f}/" VOLUME "/linear,field,memory",
    "resample/{r32f rgba8}/2d-layered:256x256x1024/{nearest linear exact cubic},oblique,memory",
    "resample/{r8 rgba8 r32f}/" SQUARE "/{linear cubic},oblique,memory,{whole direct}",
    "resample/r32f/{" VOLUME " " UHD "}/{linear exact cubic},oblique,memory,{whole direct}",
    "resample/{r8 rgba8 r32f}/{" UHD " " SQUARE "}/{area lanczos},{shrink2 shrink37 shrink8}",
    "resample/nv12/" UHD "/{nearest exact},oblique,memory,direct",

    "prefilter/{r8 rgba8 r32f}/{2d:1920x1080 " UHD " " SQUARE " 2d-layered:256x256x1024}/mirror",
    "prefilter/{r16 r32f}/{" VOLUME " 3d:300x400x500 2d:512x512 1d:32768}/mirror",

    "copy/{r8 r16 rgba8 rgba16f rgba32f}/"
    "{" SQUARE " 2d:6001x4001 2d:1919x1080 2d-layered:64x64x2048 3d:300x400x500}/"
    "{write read across clear}",
    "copy/{bc1 bc7}/{2d:16384x16384 2d-layered:1024x1024x64}/{write read across}",
    "copy/{rgba8 rgba16f rgba32f}/2d:6000x4000/{write read},{rgb planar}",
    "copy/{rgba8 bc7}/{2d:4096x4096 2d-layered:256x256x512}/{write across},chain",
    "copy/rgba8/2d:{16x16 256x256}/{write read across clear},idle",
    "copy/rgba8/2d:64x64/clear,{callers4 callers16}",

    "transfer/rgba8/2d:{128x128 512x512 1919x1080 4096x4096 16384x16384}/"
    "{write read},{pinned pageable}",
    "transfer/rgba8/2d:{1919x1080 2048x2048 4096x4096 16384x16384}/{write read},pageable,threads",
    "transfer/r8/{2d-layered:64x64x2048 3d:300x400x500}/"
    "{write,pinned read,pinned write,pageable write,pageable,threads}",
    "transfer/{rgba8 bc7}/{2d:4096x4096 2d-layered:256x256x512}/write,{pinned pageable},chain",
    "transfer/rgba8/" UHD "/{write read},rgb,{pinned pageable}",
    "transfer/rgba8/" UHD "/write,rgb,pageable,threads",
    "transfer/rgba8/2d:4096x4096/write,pageable,threads,callers4",

    "tiles/{r8/3d:2048x2048x2048 rgba8/2d:32768x32768 bc7/2d:65536x65536}/{scattered rows}",

    "call/rgba8/2d:256x256/{texture surface array array,chain launch}",
    "call/rgba8/2d:4096x4096/array",
    "frame/nv12/2d:1920x1080/{median tail worst}",
    NULL,
};

/*
 * Rows that reach each sort of kernel, and do little work beside loading it. Each is one call, so
 * none is a cubic with its prefilter.
 */
static const char *const first_calls[] = {
    "mips/{r8 rgba8-srgb rgba32f}/{2d:2048x2048 2d:1919x1080 3d:128x128x128 3d:127x127x127}/mean",
    "mips/rgba16f/{1d-layered:4096x1x64 2d:1919x1080}/max",
    "resample/{r32f rgba8}/{2d:1920x1080 3d:128x128x128}/{nearest linear exact cubic},oblique",
    "resample/rgba8-srgb/3d:128x128x128/cubic,field,border,memory",
    "resample/rgba8/2d:1920x1080/{linear exact},oblique,memory,direct",
    "resample/r32f/3d:128x128x128/{exact,field,mirror exact,field,mirror,memory,direct}",
    "resample/{r32f rgba8 rgba16f}/2d:1920x1080/{area lanczos},shrink2",
    "prefilter/{r32f rgba8}/{2d:1920x1080 3d:128x128x128}/mirror",
    "copy/rgba8/2d:3840x2160/{write read across clear write,rgb read,planar}",
    NULL,
};

/* A row that is listed already stays as it is. */
static cli_status add_row(bench_rows *list, const bench_row *row)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->rows[i].name, row->name) == 0)
            return CLI_OK;
    }
    bench_row *rows = realloc(list->rows, (list->count + 1) * sizeof *rows);
    if (!rows)
        return cli_fail_nomem();
    rows[list->count++] = *row;
    list->rows = rows;
    return CLI_OK;
}

static cli_status add_steady(bench_rows *list, const struct headline *headline)
{
    bench_row row;
    CLI_TRY(bench_parse_row(headline->definition, &row));
    snprintf(row.name, sizeof row.name, "%s", headline->name);
    row.family[0] = '\0';
    row.work = headline->work;
    row.steady = true;
    return add_row(list, &row);
}

/* The choices are the digits of `index`, the last brace's being the lowest. */
static size_t expand(const char *pattern, size_t index, char *name, size_t size)
{
    size_t combinations = 1;
    char *start = name + size;
    *--start = '\0';
    for (const char *at = strchr(pattern, '\0'); at-- > pattern;) {
        if (*at != '}') {
            *--start = *at;
            continue;
        }
        size_t choices = 1;
        while (*--at != '{')
            choices += *at == ' ';
        const char *choice = at + 1;
        for (size_t i = index / combinations % choices; i > 0; i--)
            choice = strchr(choice, ' ') + 1;
        size_t length = strcspn(choice, " }");
        start = memcpy(start - length, choice, length);
        combinations *= choices;
    }
    memmove(name, start, strlen(start) + 1);
    return combinations;
}

static cli_status add_patterns(bench_rows *list, const char *const *patterns)
{
    for (; *patterns; patterns++) {
        for (size_t i = 0, count = 1; i < count; i++) {
            bench_row row;
            char name[sizeof row.name];
            count = expand(*patterns, i, name, sizeof name);
            CLI_TRY(bench_parse_row(name, &row));
            CLI_TRY(add_row(list, &row));
        }
    }
    return CLI_OK;
}

/* Edges that are powers of two, and the odd ones halfway between. */
static cli_status add_sweep(bench_rows *list, bool volume, const char *format, bool inward)
{
    const char *shape = volume ? "3d" : "2d";
    for (unsigned step = 0; 16U << step / 2 <= (volume ? 256 : 4096); step++) {
        unsigned edge = step % 2 ? (24U << step / 2) + 1 : 16U << step / 2;
        char name[64];
        char definition[80];
        snprintf(name, sizeof name, "copy-%s-%s-%s-%u", inward ? "in" : "out", shape, format, edge);
        snprintf(definition, sizeof definition, "copy/%s/%s:%ux%ux%u/%s", format, shape, edge, edge,
                 volume ? edge : 1, inward ? "write" : "read");
        CLI_TRY(add_steady(list, &(struct headline){name, definition, NULL}));
    }
    return CLI_OK;
}

cli_status bench_add_set(bench_rows *list, bench_set set)
{
    switch (set) {
    case BENCH_HEADLINES:
        for (size_t i = 0; i < CLI_COUNT(headlines); i++)
            CLI_TRY(add_steady(list, &headlines[i]));
        return CLI_OK;
    case BENCH_SWEEP:
        for (unsigned i = 0; i < 8; i++)
            CLI_TRY(add_sweep(list, i & 4, i & 2 ? "r32f" : "r8", !(i & 1)));
        return CLI_OK;
    default:
        return add_patterns(list, set == BENCH_FAMILIES ? families : first_calls);
    }
}

static bool is_chosen(const bench_row *row, const char *name)
{
    size_t length = strlen(name);
    if (strcmp(row->name, name) == 0 || (length > 0 && strcmp(row->family, name) == 0))
        return true;
    return length > 0 && strncmp(row->name, name, length) == 0 &&
           (name[length - 1] == '/' || row->name[length] == '/');
}

/* Rows on offer come in their own order, and then those that the caller defined. */
static cli_status choose(bench_rows *list, const bench_rows *offered, const char *const *names,
                         size_t count)
{
    for (size_t i = 0; i < offered->count; i++) {
        for (size_t k = 0; k < count; k++) {
            if (is_chosen(&offered->rows[i], names[k]))
                CLI_TRY(add_row(list, &offered->rows[i]));
        }
    }
    for (size_t k = 0; k < count; k++) {
        bool found = false;
        for (size_t i = 0; i < list->count && !found; i++)
            found = is_chosen(&list->rows[i], names[k]);
        if (found)
            continue;
        if (!strchr(names[k], '/'))
            return cli_fail_usage("no row is named \"%s\": texsurf bench --list --all names them",
                                  names[k]);
        bench_row row;
        CLI_TRY(bench_parse_row(names[k], &row));
        CLI_TRY(add_row(list, &row));
    }
    return CLI_OK;
}

cli_status bench_add_named(bench_rows *list, const char *const *names, size_t count)
{
    bench_rows offered = {0};
    cli_status status = bench_add_set(&offered, BENCH_HEADLINES);
    for (size_t i = 0; i < CLI_COUNT(large_rows) && status == CLI_OK; i++)
        status = add_steady(&offered, &large_rows[i]);
    if (status == CLI_OK)
        status = bench_add_set(&offered, BENCH_FAMILIES);
    if (status == CLI_OK)
        status = choose(list, &offered, names, count);
    free(offered.rows);
    return status;
}
