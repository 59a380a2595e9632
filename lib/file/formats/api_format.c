#include "file/formats/api_format.h"

#include "core/base/fail.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LAST_DXGI_CODE = 99 /* Of our formats: sRGB BC7. */
};

static const struct run {
    txs_api api;
    uint32_t first;
    const char *stem, *kinds, *tail;
    txs_obstacle obstacle;
} runs[] = {
#define VULKAN(first, stem, kinds, tail, obstacle)                                                 \
    {TXS_VULKAN, first, stem, kinds, tail, TXS_##obstacle},
#define DXGI(first, stem, kinds, tail, obstacle)                                                   \
    {TXS_DXGI, first, stem, kinds, tail, TXS_##obstacle},
#include "file/formats/api_format.def"
#undef DXGI
#undef VULKAN
};

static bool says(const txs_stored_format *stored, const char *word)
{
    return strstr(stored->name, word) != NULL;
}

static void read_block_name(txs_stored_format *stored)
{
    const char *variant = "";
    if (says(stored, "SRGB"))
        variant = "-srgb";
    else if (says(stored, "SNORM"))
        variant = "-snorm";
    else if (says(stored, "BC6H"))
        variant = says(stored, "_SF") ? "h-signed" : "h";

    char ours[16];
    snprintf(ours, sizeof ours, "bc%c%s", stored->name[strlen("BC")], variant);
    texsurf_format_from_name(ours, &stored->format, NULL);
    stored->opaque = says(stored, "_RGB_");
}

/* Depth or stencil by itself is one plain channel. */
static bool is_depth_or_stencil(const char *name)
{
    return *name == 'D' || *name == 'S';
}

/* Channels are named from the lowest bit up, but for Vulkan's PACK formats, from the highest. */
static txs_packing read_channels(const txs_stored_format *stored)
{
    static const char letters[] = "RGBAEX";
    txs_field fields[sizeof letters] = {0};
    uint32_t total = 0;
    for (const char *at = stored->name; *at != '_';) {
        char *end;
        uint32_t bits = (uint32_t)strtoul(at + 1, &end, 10);
        fields[is_depth_or_stencil(at) ? 0 : strchr(letters, *at) - letters] =
            (txs_field){total, bits};
        total += bits;
        at = end;
    }
    for (size_t i = 0; i < TXS_COUNT(fields) && says(stored, "_PACK"); i++) {
        if (fields[i].bits > 0)
            fields[i].shift = total - fields[i].shift - fields[i].bits;
    }
    /* Each of these has several words, whose padding is named last but comes first. */
    bool padded_words = says(stored, "_2PACK16") || says(stored, "_4PACK16");
    for (size_t c = 0; c < 4 && padded_words; c++) {
        if (fields[c].bits > 0)
            fields[c].shift += 16 - fields[c].bits;
    }
    return (txs_packing){total / 8, {fields[0], fields[1], fields[2], fields[3]}, fields[4]};
}

static texsurf_number read_number(const txs_stored_format *stored)
{
    if (says(stored, "FLOAT") || says(stored, "SHAREDEXP") || says(stored, "32_TYPELESS"))
        return TEXSURF_NUMBER_FLOAT;
    if (says(stored, "UINT") || says(stored, "USCALED"))
        return TEXSURF_NUMBER_UINT;
    if (says(stored, "SINT") || says(stored, "SSCALED"))
        return TEXSURF_NUMBER_SINT;
    return says(stored, "SNORM") ? TEXSURF_NUMBER_SNORM : TEXSURF_NUMBER_UNORM;
}

txs_stored_format txs_api_format_named(const char *name, txs_obstacle obstacle)
{
    txs_stored_format stored = {.obstacle = obstacle};
    snprintf(stored.name, sizeof stored.name, "%s", name);
    if (obstacle != TXS_NO_OBSTACLE)
        return stored;

    stored.typeless = says(&stored, "TYPELESS");
    if (says(&stored, "BC")) {
        read_block_name(&stored);
    } else {
        stored.packing = read_channels(&stored);
        stored.format =
            txs_packing_choose_format(&stored.packing, read_number(&stored), says(&stored, "SRGB"));
    }
    return stored;
}

/* The word at index among those that spaces separate, or NULL. */
static const char *find_word(const char *words, uint32_t index)
{
    for (; words && index > 0; index--) {
        words = strchr(words, ' ');
        words = words ? words + 1 : NULL;
    }
    return words;
}

txs_stored_format txs_api_format(txs_api api, uint32_t code)
{
    char name[64];
    for (const struct run *run = runs; run < runs + TXS_COUNT(runs); run++) {
        bool may_hold = run->api == api && code >= run->first;
        const char *kind = may_hold ? find_word(run->kinds, code - run->first) : NULL;
        if (kind) {
            snprintf(name, sizeof name, "%s%.*s%s", run->stem, (int)strcspn(kind, " "), kind,
                     run->tail);
            return txs_api_format_named(name, run->obstacle);
        }
    }
    snprintf(name, sizeof name, "unknown %s %u", api == TXS_VULKAN ? "VkFormat" : "DXGI_FORMAT",
             code);
    return txs_api_format_named(name, TXS_OTHER);
}

uint32_t txs_dxgi_code(texsurf_format format)
{
    for (uint32_t code = 1; code <= LAST_DXGI_CODE; code++) {
        txs_stored_format stored = txs_api_format(TXS_DXGI, code);
        bool same_meaning = !stored.typeless && !is_depth_or_stencil(stored.name);
        if (stored.format == format && stored.packing.bytes == 0 && same_meaning)
            return code;
    }
    return 0;
}

texsurf_status txs_api_refuse(txs_api api, const txs_stored_format *stored, uint64_t offset,
                              texsurf_error *err)
{
    static const char pvr_tool[] = "run `PVRTexToolCLI -i FILE -d out.png -noout`";
    static const char ktx_tools[] =
        "run `ktx extract --raw in.ktx2 out.raw`, and convert that or read it as raw data";
    static const char as_raw[] = "for its bits, read it with --type raw, a shape, size and format, "
                                 "and an --offset of 128 (148 if its FourCC is DX10)";
    static const char ffmpeg[] =
        "run `ffmpeg -f rawvideo -skip_initial_bytes 128 -pixel_format NAME -video_size WxH -i "
        "in.dds out.png`, with 148 if its FourCC is DX10, and a NAME such as nv12 or yuyv422";
    static const struct {
        const char *cause;
        const char *remedy[2]; /* By API. */
    } obstacles[] = {
        [TXS_BASIS] = {"Basis Universal data needs a transcoder",
                       {"run `ktx transcode --target bc7 in.ktx2 out.ktx2`"}},
        [TXS_ASTC] = {"no CUDA array holds ASTC", {"run `ktx extract in.ktx2 out.png`", as_raw}},
        [TXS_ETC] = {"no CUDA array holds ETC, EAC or ATC",
                     {pvr_tool, "run `compressonatorcli in.dds out.png`"}},
        [TXS_PVRTC] = {"no CUDA array holds PVRTC", {pvr_tool, pvr_tool}},
        [TXS_YUV] = {"YUV and other video formats are not read", {ktx_tools, ffmpeg}},
        [TXS_DEPTH] = {"depth is read only as 16 bits or floats, without stencil",
                       {ktx_tools, as_raw}},
        [TXS_PALETTE] = {"this kind of palette is not read", {ktx_tools, as_raw}},
        [TXS_WIDE] = {"no CUDA array holds 64-bit channels", {ktx_tools, as_raw}},
        [TXS_OTHER] = {"no CUDA array is known to hold it", {ktx_tools, as_raw}},
    };
    return txs_fail_rule(
        err, TEXSURF_RULE_FILE_FORMAT, "the format at byte %" PRIu64 " is %s; %s: %s", offset,
        stored->name, obstacles[stored->obstacle].cause, obstacles[stored->obstacle].remedy[api]);
}
