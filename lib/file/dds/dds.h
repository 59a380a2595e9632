/* The layout of a DDS file. */
#ifndef TXS_FILE_DDS_DDS_H
#define TXS_FILE_DDS_DDS_H

#include "file/formats/api_format.h"

#define TXS_DDS_MAGIC "DDS "
#define TXS_DDS_DX10 "DX10"

typedef struct txs_dds_pixel_format {
    uint32_t size, flags;
    char four_cc[4];
    uint32_t bit_count;
    uint32_t masks[4]; /* Red, green, blue and alpha. */
} txs_dds_pixel_format;

typedef struct txs_dds_header {
    char magic[4];
    uint32_t size, flags;
    uint32_t height, width, pitch_or_linear_size, depth, mip_map_count;
    char reserved[11][4];
    txs_dds_pixel_format pixel_format;
    uint32_t caps, caps2, unused[3];
    /* The rest is there if the FourCC is TXS_DDS_DX10. */
    uint32_t dxgi_format, resource_dimension, misc_flag, array_size, alpha_mode;
} txs_dds_header;

enum {
    TXS_DDS_LEGACY_BYTES = offsetof(txs_dds_header, dxgi_format),
    TXS_DDS_HEADER_SIZE = 124, /* What `size` holds: it leaves out the magic. */
};
_Static_assert(TXS_DDS_LEGACY_BYTES == 4 + TXS_DDS_HEADER_SIZE, "the header has no padding");

/* Microsoft's constants, by the names that it gives them. */
enum {
    DDSD_REQUIRED = 0x1007, /* CAPS, HEIGHT, WIDTH and PIXELFORMAT. */
    DDSD_PITCH = 0x8,
    DDSD_MIPMAPCOUNT = 0x20000,
    DDSD_LINEARSIZE = 0x80000,
    DDSD_DEPTH = 0x800000,

    DDPF_ALPHAPIXELS = 0x1,
    DDPF_ALPHA = 0x2,
    DDPF_FOURCC = 0x4,
    DDPF_PALETTEINDEXED = 0x1838, /* Of 1, 2, 4 or 8 bits. */
    DDPF_PALETTEINDEXED8 = 0x20,
    DDPF_RGB = 0x40,
    DDPF_YUV = 0x200,
    DDPF_ZBUFFER = 0x400,
    DDPF_STENCILBUFFER = 0x4000,
    DDPF_ALPHAPREMULT = 0x8000,
    DDPF_LUMINANCE = 0x20000,
    DDPF_BUMPLUMINANCE = 0x40000,
    DDPF_BUMPDUDV = 0x80000,

    DDSCAPS_COMPLEX = 0x8,
    DDSCAPS_TEXTURE = 0x1000,
    DDSCAPS_MIPMAP = 0x400000,
    DDSCAPS2_CUBEMAP = 0x200,
    DDSCAPS2_CUBEMAP_ALLFACES = 0xFC00,
    DDSCAPS2_VOLUME = 0x200000,

    DDS_DIMENSION_TEXTURE1D = 2,
    DDS_DIMENSION_TEXTURE2D = 3,
    DDS_DIMENSION_TEXTURE3D = 4,
    DDS_RESOURCE_MISC_TEXTURECUBE = 0x4,
    DDS_ALPHA_MODE_PREMULTIPLIED = 2,
    DDS_ALPHA_MODE_OPAQUE = 3,
    DDS_ALPHA_MODE_MASK = 0x7,
};

/* What a header without the DX10 part says of its texels. */
typedef struct txs_dds_legacy {
    txs_stored_format stored;
    const char *swizzle; /* Or NULL, as for the next. */
    const char *note;
    bool premultiplied;
    bool has_palette; /* It follows the header. */
} txs_dds_legacy;

txs_dds_legacy txs_dds_legacy_format(const txs_dds_header *header);

#endif
