/* Formats, filters and address modes by name: ours, and those that other libraries give them. */
#include "core/model/format.h"
#include "core/model/video.h"

#include <texsurf/sampler.h>

#include <stdio.h>
#include <string.h>

/* A name in lower case, with dashes for underscores. It is empty if it was too long for any. */
typedef struct spelling {
    char text[64];
} spelling;

typedef struct respelling {
    const char *from, *to;
} respelling;

/* No step makes a name longer. */
static spelling respell(const char *name, const respelling *steps, size_t count)
{
    spelling out = {""};
    for (size_t i = 0; strnlen(name, sizeof out.text) < sizeof out.text && name[i]; i++) {
        /* tolower() would heed the host's locale. */
        bool is_upper = name[i] >= 'A' && name[i] <= 'Z';
        out.text[i] = (char)(name[i] == '_' ? '-' : is_upper ? name[i] - 'A' + 'a' : name[i]);
    }
    for (const respelling *step = steps; step < steps + count; step++) {
        char *at = strstr(out.text, step->from);
        if (!at)
            continue;
        const char *rest = at + strlen(step->from);
        memmove(at + strlen(step->to), rest, strlen(rest) + 1);
        memcpy(at, step->to, strlen(step->to));
    }
    return out;
}

/* In this order, these turn a name of Vulkan's or DXGI's into ours. */
static const respelling format_steps[] = {
    {"vk-format-", ""},
    {"dxgi-format-", ""},
    {"numpy.", ""},
    {"np.", ""},
    {"torch.", ""},
    {"-block", ""},
    {"-unorm", ""},
    {"bc1-rgba", "bc1"},
    {"bc1-rgb", "bc1"},
    {"h-ufloat", "h"},
    {"h-uf16", "h"},
    {"h-sfloat", "h-signed"},
    {"-sfloat", "f"},
    {"-float", "f"},
    {"r8g8b8a8", "rgba8"},
    {"r8g8b8", "rgb8"},
    {"r8g8", "rg8"},
    {"r16g16b16a16", "rgba16"},
    {"r16g16b16", "rgb16"},
    {"r16g16", "rg16"},
    {"r32g32b32a32", "rgba32"},
    {"r32g32b32", "rgb32"},
    {"r32g32", "rg32"},
    {"a8b8g8r8", "rgba8"},
    {"r10g10b10a2", "rgb10a2"},
    {"a2b10g10r10", "rgb10a2"},
    {"-pack32", ""},
};

static const respelling other_formats[] = {
    {"bc6h-sf16", "bc6h-signed"},
    {"dxt1", "bc1"},
    {"dxt3", "bc2"},
    {"dxt5", "bc3"},
    {"d16", "r16"},
    {"d32f", "r32f"},
};

/* NumPy's types, as what follows the channels in the format that an NPY file of them has. */
static const respelling number_types[] = {
    {"uint8", "8"},        {"int8", "8-snorm"},  {"uint16", "16"},   {"int16", "16-snorm"},
    {"uint32", "32-uint"}, {"int32", "32-sint"}, {"float16", "16f"}, {"half", "16f"},
    {"float32", "32f"},    {"single", "32f"},
};

static const char *look_up(const respelling *table, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(table[i].from, name) == 0)
            return table[i].to;
    }
    return NULL;
}

static texsurf_format find_format(const char *name)
{
    for (texsurf_format format = 1; txs_format_of(format)->name; format++) {
        if (strcmp(txs_format_of(format)->name, name) == 0)
            return format;
    }
    return TEXSURF_FORMAT_NONE;
}

/* The driver's names, and FFmpeg's. */
static const respelling video_steps[] = {
    {"cu-ad-format-", ""},
    {"yuv444-8bit-semiplanar", "nv24"},
    {"yuv444-16bit-semiplanar", "p416"},
    {"y444-planar8", "yuv444p"},
    {"y444-planar10", "yuv444p10msb"},
    {"yuyv422", "yuy2"},
    {"0le", "0"},
    {"6le", "6"},
    {"msble", "msb"},
};

static texsurf_video_format find_video_format(const char *name)
{
    spelling ours = respell(name, video_steps, TXS_COUNT(video_steps));
    for (texsurf_video_format format = 1; txs_video_format_of(format)->name; format++) {
        if (strcmp(txs_video_format_of(format)->name, ours.text) == 0)
            return format;
    }
    return TEXSURF_VIDEO_NONE;
}

texsurf_status texsurf_video_format_from_name(const char *name, texsurf_video_format *out,
                                              texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = TEXSURF_VIDEO_NONE;
    TXS_REQUIRE(name, err);
    *out = find_video_format(name);
    if (*out)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_FORMAT,
                         "format is \"%s\", which is no video format: use nv12, p010, p016, nv16, "
                         "p210, p216, nv24, p416, yuv444p or yuv444p10msb",
                         name);
}

static texsurf_status refuse_format(const char *name, const char *ours, texsurf_error *err)
{
    size_t letters = strspn(ours, "rgba");
    const char *suffix = ours + letters;
    char padded[sizeof(spelling) + sizeof "rgba"];
    snprintf(padded, sizeof padded, "rgba%s", suffix);

    if (find_video_format(name))
        return txs_fail_rule(err, TEXSURF_RULE_FORMAT,
                             "format is %s, which only a frame of video has: name the format of "
                             "one plane, such as r8 or rg8",
                             name);
    if (strncmp(ours, "b8g8r8", strlen("b8g8r8")) == 0 || strncmp(ours, "bgr", strlen("bgr")) == 0)
        return txs_fail_rule(err, TEXSURF_RULE_FORMAT,
                             "format is %s; an array has red first: use rgba8 or its like, into "
                             "which BGR files are reordered",
                             name);
    if (letters == 3 && find_format(padded))
        return txs_fail_rule(err, TEXSURF_RULE_CHANNEL_COUNT,
                             "format is %s, with 3 channels; an array has 1, 2 or 4: use %s, into "
                             "which RGB data is padded",
                             name, padded);
    if (letters && (strcmp(suffix, "32") == 0 || strcmp(suffix, "32-snorm") == 0))
        return txs_fail_rule(err, TEXSURF_RULE_NORMALIZED_32,
                             "format is %s; the hardware normalizes 8 and 16 bits only: use "
                             "%.*s32-uint, -sint or f",
                             name, (int)letters, ours);
    if (strstr(ours, "-srgb"))
        return txs_fail_rule(err, TEXSURF_RULE_SRGB_FORMAT,
                             "format is %s; sRGB is decoded for 8-bit colour only: use rgba8-srgb, "
                             "bc1-srgb, bc2-srgb, bc3-srgb or bc7-srgb",
                             name);
    if (strstr(ours, "64") || strcmp(ours, "double") == 0)
        return txs_fail_rule(err, TEXSURF_RULE_FORMAT,
                             "format is %s; no array holds 64-bit channels: use float32, int32 or "
                             "uint32, to which NPY files are narrowed",
                             name);
    return txs_fail_rule(err, TEXSURF_RULE_FORMAT,
                         "format is \"%s\", which is unknown: use r, rg or rgba followed by 8 or "
                         "16 (alone, or with -snorm, -uint or -sint), 32-uint, 32-sint, 16f or "
                         "32f; or rgba8-srgb, rgb10a2, or bc1 to bc7; or a name of NumPy's, "
                         "Vulkan's or DXGI's",
                         name);
}

texsurf_status texsurf_format_from_name_and_channels(const char *name, uint32_t channels,
                                                     texsurf_format *out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = TEXSURF_FORMAT_NONE;
    TXS_REQUIRE(name, err);
    if (channels < 1 || channels > 4)
        return txs_fail_rule(err, TEXSURF_RULE_CHANNEL_COUNT, "channels is %u: give 1 to 4",
                             channels);
    spelling ours = respell(name, format_steps, TXS_COUNT(format_steps));
    const char *type = look_up(number_types, TXS_COUNT(number_types), ours.text);
    if (type)
        snprintf(ours.text, sizeof ours.text, "%.*s%s", channels == 3 ? 4 : (int)channels, "rgba",
                 type);
    const char *other = look_up(other_formats, TXS_COUNT(other_formats), ours.text);
    *out = find_format(other ? other : ours.text);
    return *out ? TEXSURF_OK : refuse_format(name, ours.text, err);
}

texsurf_status texsurf_format_from_name(const char *name, texsurf_format *out, texsurf_error *err)
{
    return texsurf_format_from_name_and_channels(name, 1, out, err);
}

/* For each value our name, and then the others. */
typedef const char *const synonyms[8];

static const synonyms filters[] = {
    [TEXSURF_FILTER_NEAREST] = {"nearest", "point", "nearest-exact", "0"},
    [TEXSURF_FILTER_LINEAR] = {"linear", "bilinear", "trilinear"},
    [TEXSURF_FILTER_EXACT] = {"exact", "1"},
    [TEXSURF_FILTER_CUBIC] = {"cubic", "bicubic", "tricubic", "bspline", "spline", "3"},
    [TEXSURF_FILTER_AREA] = {"area", "box", "inter-area", "super"},
    [TEXSURF_FILTER_LANCZOS] = {"lanczos", "lanczos3"},
};

static const synonyms addresses[] = {
    [TEXSURF_ADDRESS_CLAMP] = {"clamp", "clamp-to-edge", "nearest", "edge", "replicate"},
    [TEXSURF_ADDRESS_WRAP] = {"wrap", "repeat", "grid-wrap", "circular"},
    [TEXSURF_ADDRESS_MIRROR] = {"mirror", "mirrored-repeat", "reflect", "grid-mirror", "symmetric",
                                "reflection"},
    [TEXSURF_ADDRESS_BORDER] = {"border", "clamp-to-border", "grid-constant", "zeros"},
    [TEXSURF_ADDRESS_WRAP_CENTRES] = {"wrap-centres", "wrap-centers", "scipy-wrap"},
    [TEXSURF_ADDRESS_MIRROR_CENTRES] = {"mirror-centres", "mirror-centers", "scipy-mirror",
                                        "reflect-101"},
    [TEXSURF_ADDRESS_BORDER_CENTRES] = {"border-centres", "border-centers", "scipy-constant",
                                        "constant"},
    [TEXSURF_ADDRESS_LAYERS] = {"layers"},
};

static const respelling sampler_steps[] = {
    {"vk-filter-", ""},
    {"vk-sampler-address-mode-", ""},
    {"d3d11-texture-address-", ""},
    {"d3d12-texture-address-mode-", ""},
    {"cu-tr-filter-mode-", ""},
    {"cu-tr-address-mode-", ""},
    {"cudafiltermode", ""},
    {"cudaaddressmode", ""},
};

static bool find_synonym(const synonyms *table, uint32_t count, const char *name, uint32_t *out)
{
    spelling bare = respell(name, sampler_steps, TXS_COUNT(sampler_steps));
    for (uint32_t value = 0; value < count; value++) {
        for (size_t i = 0; i < TXS_COUNT(*table) && table[value][i]; i++) {
            if (strcmp(table[value][i], bare.text) == 0) {
                *out = value;
                return true;
            }
        }
    }
    return false;
}

const char *texsurf_filter_get_name(texsurf_filter filter)
{
    return filter < TXS_COUNT(filters) ? filters[filter][0] : NULL;
}

texsurf_status texsurf_filter_from_name(const char *name, texsurf_filter *out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = TEXSURF_FILTER_NEAREST;
    TXS_REQUIRE(name, err);
    if (find_synonym(filters, TXS_COUNT(filters), name, out))
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                         "filter is \"%s\", which is unknown: use nearest, linear, exact, cubic, "
                         "area or lanczos",
                         name);
}

const char *texsurf_address_get_name(texsurf_address address)
{
    return address < TXS_COUNT(addresses) ? addresses[address][0] : NULL;
}

texsurf_status texsurf_address_from_name(const char *name, texsurf_address *out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = TEXSURF_ADDRESS_DEFAULT;
    TXS_REQUIRE(name, err);
    if (find_synonym(addresses, TXS_COUNT(addresses), name, out))
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                         "address is \"%s\", which is unknown: use clamp, wrap, mirror or border; "
                         "or to resample, wrap-centres, mirror-centres, border-centres or layers",
                         name);
}
