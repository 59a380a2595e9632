/* The formats of DDS files from before Direct3D 10: FourCCs, Direct3D 9's numbers, and masks. */
#include "file/dds/dds.h"
#include "file/io/job.h"

#include <stdio.h>

enum {
    NVTT_SIGNATURE = 9,     /* The reserved word where NVIDIA's texture tools sign a file. */
    NVTT_SRGB = 0x40000000, /* Their flag in the pixel format. */
    D3DFMT_L8 = 50,
    D3DFMT_A8L8 = 51,
    D3DFMT_A4L4 = 52,
    D3DFMT_L16 = 81,
    KIND_FLAGS = DDPF_ALPHA | DDPF_RGB | DDPF_LUMINANCE | DDPF_BUMPDUDV,
};

/* A D3DFORMAT number stands in the first letter. */
static const struct four_cc {
    char code[5];
    txs_obstacle obstacle;
    const char *name; /* As DXGI would have it. */
} four_ccs[] = {
    {"DXT1", 0, "BC1_UNORM"},
    {"DXT2", 0, "BC2_UNORM"},
    {"DXT3", 0, "BC2_UNORM"},
    {"DXT4", 0, "BC3_UNORM"},
    {"DXT5", 0, "BC3_UNORM"},
    {"BC1 ", 0, "BC1_UNORM"},
    {"BC2 ", 0, "BC2_UNORM"},
    {"BC3 ", 0, "BC3_UNORM"},
    {"ATI1", 0, "BC4_UNORM"},
    {"BC4U", 0, "BC4_UNORM"},
    {"BC4S", 0, "BC4_SNORM"},
    {"ATI2", 0, "BC5_UNORM"},
    {"A2XY", 0, "BC5_UNORM"},
    {"BC5U", 0, "BC5_UNORM"},
    {"BC5S", 0, "BC5_SNORM"},
    {"BC6H", 0, "BC6H_UF16"},
    {"BC7L", 0, "BC7_UNORM"},
    {"BC7", 0, "BC7_UNORM"},
    {{20}, 0, "B8G8R8_UNORM"},
    {{21}, 0, "B8G8R8A8_UNORM"},
    {{22}, 0, "B8G8R8X8_UNORM"},
    {{23}, 0, "B5G6R5_UNORM"},
    {{24}, 0, "B5G5R5X1_UNORM"},
    {{25}, 0, "B5G5R5A1_UNORM"},
    {{26}, 0, "B4G4R4A4_UNORM"},
    {{27}, 0, "B2G3R3_UNORM"},
    {{28}, 0, "A8_UNORM"},
    {{29}, 0, "B2G3R3A8_UNORM"},
    {{30}, 0, "B4G4R4X4_UNORM"},
    {{31}, 0, "R10G10B10A2_UNORM"},
    {{32}, 0, "R8G8B8A8_UNORM"},
    {{33}, 0, "R8G8B8X8_UNORM"},
    {{34}, 0, "R16G16_UNORM"},
    {{35}, 0, "B10G10R10A2_UNORM"},
    {{36}, 0, "R16G16B16A16_UNORM"},
    {{D3DFMT_L8}, 0, "R8_UNORM"},
    {{D3DFMT_A8L8}, 0, "R8G8_UNORM"},
    {{D3DFMT_A4L4}, 0, "R4G4_UNORM"},
    {{60}, 0, "R8G8_SNORM"},
    {{63}, 0, "R8G8B8A8_SNORM"},
    {{64}, 0, "R16G16_SNORM"},
    {{70}, 0, "D16_UNORM"},
    {{80}, 0, "D16_UNORM"},
    {{D3DFMT_L16}, 0, "R16_UNORM"},
    {{82}, 0, "D32_FLOAT"},
    {{110}, 0, "R16G16B16A16_SNORM"},
    {{111}, 0, "R16_FLOAT"},
    {{112}, 0, "R16G16_FLOAT"},
    {{113}, 0, "R16G16B16A16_FLOAT"},
    {{114}, 0, "R32_FLOAT"},
    {{115}, 0, "R32G32_FLOAT"},
    {{116}, 0, "R32G32B32A32_FLOAT"},
    {{61}, TXS_OTHER, "L6V5U5"},
    {{62}, TXS_OTHER, "X8L8V8U8"},
    {{67}, TXS_OTHER, "A2W10V10U10"},
    {{117}, TXS_OTHER, "CxV8U8"},
    {{40}, TXS_PALETTE, "A8P8"},
    {{41}, TXS_PALETTE, "P8"},
    {{71}, TXS_DEPTH, "D32"},
    {{75}, TXS_DEPTH, "D24S8"},
    {{73}, TXS_DEPTH, "D15S1"},
    {{77}, TXS_DEPTH, "D24X8"},
    {{79}, TXS_DEPTH, "D24X4S4"},
    {{83}, TXS_DEPTH, "D24FS8"},
    {"UYVY", TXS_YUV, "UYVY"},
    {"YUY2", TXS_YUV, "YUY2"},
    {"NV12", TXS_YUV, "NV12"},
    {"YV12", TXS_YUV, "YV12"},
    {"RGBG", TXS_YUV, "R8G8_B8G8"},
    {"GRGB", TXS_YUV, "G8R8_G8B8"},
    {"ETC ", TXS_ETC, "ETC1"},
    {"ETC1", TXS_ETC, "ETC1"},
    {"ETC2", TXS_ETC, "ETC2"},
    {"ATC ", TXS_ETC, "ATC"},
    {"ATCA", TXS_ETC, "ATC with explicit alpha"},
    {"ATCI", TXS_ETC, "ATC with interpolated alpha"},
    {"PTC2", TXS_PVRTC, "PVRTC 2BPP"},
    {"PTC4", TXS_PVRTC, "PVRTC 4BPP"},
};

/* BC3 with a colour moved into alpha, which has more precision. */
static const struct {
    char code[5];
    const char *swizzle;
} swizzled_bc3[] = {
    {"xGBR", "agb1"}, {"RXGB", "agb1"}, {"RxBG", "rab1"}, {"GRXB", "rab1"},
    {"RGxB", "rga1"}, {"BRGX", "rga1"}, {"xRBG", "gab1"}, {"GXRB", "gab1"},
    {"RBxG", "rag1"}, {"xGxR", "ag01"}, {"A2D5", "ag01"},
};

static const char *find_bc3_swizzle(const void *code)
{
    for (size_t i = 0; i < TXS_COUNT(swizzled_bc3); i++) {
        if (memcmp(code, swizzled_bc3[i].code, 4) == 0)
            return swizzled_bc3[i].swizzle;
    }
    return NULL;
}

static bool is_code(const txs_dds_pixel_format *format, const char *code)
{
    return memcmp(format->four_cc, code, sizeof format->four_cc) == 0;
}

static txs_stored_format find_four_cc(const txs_dds_pixel_format *format, bool srgb)
{
    char name[64];
    for (size_t i = 0; i < TXS_COUNT(four_ccs); i++) {
        if (!is_code(format, four_ccs[i].code))
            continue;
        snprintf(name, sizeof name, "%s%s", four_ccs[i].name,
                 srgb && strncmp(four_ccs[i].code, "DXT", 3) == 0 ? "_SRGB" : "");
        return txs_api_format_named(name, four_ccs[i].obstacle);
    }
    uint32_t number;
    memcpy(&number, format->four_cc, sizeof number);
    if (number <= UINT8_MAX)
        snprintf(name, sizeof name, "unknown D3DFORMAT %u", number);
    else
        snprintf(name, sizeof name, "unknown FourCC \"%.16s\"",
                 txs_quote_bytes(format->four_cc, sizeof format->four_cc).text);
    return txs_api_format_named(name, TXS_OTHER);
}

static txs_dds_legacy from_four_cc(const txs_dds_pixel_format *format, bool srgb)
{
    /* Some writers keep DXT5 for the sake of other readers, and put their code in the bit count. */
    const char *swizzle = find_bc3_swizzle(
        is_code(format, "DXT5") ? (const void *)&format->bit_count : format->four_cc);
    if (swizzle)
        return (txs_dds_legacy){.stored = txs_api_format_named("BC3_UNORM", TXS_NO_OBSTACLE),
                                .swizzle = swizzle};
    txs_dds_legacy legacy = {.stored = find_four_cc(format, srgb)};
    legacy.premultiplied = is_code(format, "DXT2") || is_code(format, "DXT4");
    if (is_code(format, (char[4]){D3DFMT_L8}) || is_code(format, (char[4]){D3DFMT_L16}))
        legacy.swizzle = TXS_SWIZZLE_GREY;
    if (is_code(format, (char[4]){D3DFMT_A8L8}) || is_code(format, (char[4]){D3DFMT_A4L4}))
        legacy.swizzle = TXS_SWIZZLE_GREY_ALPHA;
    return legacy;
}

static void repair_luminance(txs_dds_pixel_format *format)
{
    uint32_t *masks = format->masks;
    /* Some writers count the luminance's bits alone, and some give the masks of a 32-bit pixel. */
    if (format->bit_count == 8 && masks[0] == 0xFF && masks[3] == 0xFF00)
        format->bit_count = 16;
    if (format->bit_count == 8 && (masks[0] == 0 || masks[0] > UINT8_MAX)) {
        masks[0] = 0xFF;
        masks[3] = 0;
    }
    if (format->bit_count == 16 && masks[3] > UINT16_MAX) {
        masks[0] = 0xFF;
        masks[3] = 0xFF00;
    }
}

/* Old writers flag grey as RGB, with one mask for all three colours, or with red and alpha alone.
 */
static bool is_grey(const txs_dds_pixel_format *format)
{
    const uint32_t *masks = format->masks;
    if (format->flags & DDPF_LUMINANCE)
        return true;
    return (format->flags & DDPF_RGB) && masks[0] && masks[1] == masks[2] &&
           (masks[1] ? masks[1] == masks[0] : masks[3] != 0);
}

/* Leave each mask where the channel that it becomes has its own. */
static void arrange_masks(txs_dds_pixel_format *format, txs_dds_legacy *legacy)
{
    uint32_t *masks = format->masks;
    if (!(format->flags & (DDPF_ALPHAPIXELS | DDPF_ALPHA | DDPF_BUMPDUDV)))
        masks[3] = 0;
    if (is_grey(format)) {
        repair_luminance(format);
        legacy->swizzle = masks[3] ? TXS_SWIZZLE_GREY_ALPHA : TXS_SWIZZLE_GREY;
        masks[1] = masks[3];
        masks[2] = masks[3] = 0;
    } else if ((format->flags & KIND_FLAGS) == DDPF_ALPHA) {
        masks[0] = masks[1] = masks[2] = 0;
    } else if ((format->flags & DDPF_RGB) && masks[1] == 0xFFC00 &&
               (masks[0] ^ masks[2]) == 0x3FF003FF) {
        uint32_t red = masks[2];
        masks[2] = masks[0];
        masks[0] = red;
        legacy->note = "its 10-bit red and blue masks are taken as swapped, as D3DX writes them";
    }
}

/* Fails unless each mask is one run of bits within the pixel. */
static bool read_masks(const txs_dds_pixel_format *format, txs_packing *packing)
{
    if (format->bit_count == 0 || format->bit_count > 32 || format->bit_count % 8 != 0)
        return false;
    packing->bytes = format->bit_count / 8;
    for (size_t c = 0; c < 4; c++) {
        uint64_t mask = format->masks[c];
        if (mask == 0)
            continue;
        txs_field field = {(uint32_t)__builtin_ctzll(mask), (uint32_t)__builtin_popcountll(mask)};
        if (mask >> field.shift >> field.bits != 0 || mask >> format->bit_count != 0)
            return false;
        packing->channels[c] = field;
    }
    return true;
}

static txs_dds_legacy from_masks(txs_dds_pixel_format format, bool srgb)
{
    txs_dds_legacy legacy = {.premultiplied = format.flags & DDPF_ALPHAPREMULT};
    txs_stored_format *stored = &legacy.stored;
    const char *kind = "RGB";
    if (format.flags & (DDPF_BUMPDUDV | DDPF_BUMPLUMINANCE))
        kind = "bump";
    else if (format.flags & DDPF_LUMINANCE)
        kind = "luminance";
    else if (!(format.flags & DDPF_RGB))
        kind = "alpha";
    snprintf(stored->name, sizeof stored->name, "%u-bit %s (masks %x/%x/%x/%x)", format.bit_count,
             kind, format.masks[0], format.masks[1], format.masks[2], format.masks[3]);

    /* These bump maps have signed and unsigned channels in one texel. */
    bool mixed = (format.flags & DDPF_BUMPLUMINANCE) ||
                 ((format.flags & DDPF_BUMPDUDV) && format.masks[3] == 0xC0000000);
    texsurf_number number =
        format.flags & DDPF_BUMPDUDV ? TEXSURF_NUMBER_SNORM : TEXSURF_NUMBER_UNORM;
    arrange_masks(&format, &legacy);
    /* D3DX could describe one 32-bit channel by a mask, and meant a float. */
    if (format.masks[0] == UINT32_MAX && (format.flags & DDPF_RGB))
        number = TEXSURF_NUMBER_FLOAT;
    bool plain_float = (format.masks[1] | format.masks[2] | format.masks[3]) == 0;
    if (!mixed && (number != TEXSURF_NUMBER_FLOAT || plain_float) &&
        read_masks(&format, &stored->packing))
        stored->format =
            txs_packing_choose_format(&stored->packing, number, srgb && (format.flags & DDPF_RGB));
    stored->obstacle = stored->format ? TXS_NO_OBSTACLE : TXS_OTHER;
    return legacy;
}

/* An index is read as red, and looked up once the texels are widened. */
static txs_dds_legacy from_palette(const txs_dds_pixel_format *format)
{
    bool has_alpha = format->bit_count == 16;
    if (!(format->flags & DDPF_PALETTEINDEXED8) || (format->bit_count != 8 && !has_alpha))
        return (txs_dds_legacy){.stored = txs_api_format_named("palette indices", TXS_PALETTE)};
    txs_dds_legacy legacy = {.stored.format = TEXSURF_FORMAT_RGBA8, .has_palette = true};
    legacy.stored.packing = (txs_packing){.bytes = format->bit_count / 8, .channels[0].bits = 8};
    if (has_alpha)
        legacy.stored.packing.channels[3] = (txs_field){8, 8};
    snprintf(legacy.stored.name, sizeof legacy.stored.name, "8-bit palette%s",
             has_alpha ? "+alpha" : "");
    return legacy;
}

txs_dds_legacy txs_dds_legacy_format(const txs_dds_header *header)
{
    const txs_dds_pixel_format *format = &header->pixel_format;
    bool srgb =
        memcmp(header->reserved[NVTT_SIGNATURE], "NVTT", 4) == 0 && (format->flags & NVTT_SRGB);
    if (!is_code(format, "\0\0\0") &&
        ((format->flags & DDPF_FOURCC) || !(format->flags & KIND_FLAGS)))
        return from_four_cc(format, srgb);
    if (format->flags & DDPF_PALETTEINDEXED)
        return from_palette(format);
    if (format->flags & DDPF_YUV)
        return (txs_dds_legacy){.stored = txs_api_format_named("YUV", TXS_YUV)};
    if ((format->flags & DDPF_ZBUFFER) && format->bit_count == 16 &&
        !(format->flags & DDPF_STENCILBUFFER))
        return (txs_dds_legacy){.stored = txs_api_format_named("D16_UNORM", TXS_NO_OBSTACLE)};
    if (format->flags & DDPF_ZBUFFER)
        return (txs_dds_legacy){.stored = txs_api_format_named("a Z buffer", TXS_DEPTH)};
    return from_masks(*format, srgb);
}
