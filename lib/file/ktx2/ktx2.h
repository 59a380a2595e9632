/* The layout of a KTX 2.0 file. Fields have the specification's names, in our style. */
#ifndef TXS_FILE_KTX2_KTX2_H
#define TXS_FILE_KTX2_KTX2_H

#include <texsurf/format.h>

#include <stdbool.h>

#define TXS_KTX2_MAGIC "\xABKTX 20\xBB\r\n\x1A\n"

/* KTX2 has no 1D block formats. They are stored as 2D, with this key, which has no value. */
#define TXS_KTX2_KEY_1D "texsurf.1d"

typedef struct txs_ktx2_header {
    char identifier[12];
    uint32_t vk_format, type_size;
    uint32_t pixel_width, pixel_height, pixel_depth;
    uint32_t layer_count, face_count, level_count;
    uint32_t supercompression_scheme;
    uint32_t dfd_offset, dfd_length;
    uint32_t kvd_offset, kvd_length;
    uint64_t sgd_offset, sgd_length;
} txs_ktx2_header;
_Static_assert(sizeof(txs_ktx2_header) == 80, "the header has no padding");

typedef struct txs_ktx2_level {
    uint64_t offset, length, uncompressed_length;
} txs_ktx2_level;

enum {
    TXS_KTX2_BASIS_LZ = 1,
    TXS_KTX2_ZSTD = 2,
    TXS_KTX2_ZLIB = 3,
};

typedef struct txs_dfd_sample {
    uint16_t bit_offset;
    uint8_t last_bit;
    uint8_t channel_type;
    uint8_t position[4];
    uint32_t lower, upper;
} txs_dfd_sample;

/* A data format descriptor of one basic block, by the Khronos Data Format Specification 1.3. */
typedef struct txs_dfd {
    uint32_t total_size;
    uint32_t vendor_and_type;
    uint16_t version, block_size;
    uint8_t model, primaries, transfer, flags;
    uint8_t last_texel[4];
    uint8_t plane_bytes[8];
    txs_dfd_sample samples[4];
} txs_dfd;
_Static_assert(sizeof(txs_dfd) == 28 + 4 * 16, "the descriptor has no padding");

enum {
    TXS_DFD_MODEL_RGBSDA = 1,
    TXS_DFD_MODEL_BC1 = 128, /* BC2 to BC7 follow. */
    TXS_DFD_MODEL_ETC1S = 163,
    TXS_DFD_MODEL_UASTC = 166,
    TXS_DFD_MODEL_UASTC_HDR_6X6 = 168,
    TXS_DFD_PRIMARIES_BT709 = 1,
    TXS_DFD_TRANSFER_LINEAR = 1,
    TXS_DFD_TRANSFER_SRGB = 2,
    TXS_DFD_PREMULTIPLIED = 1,
};

/* Its first total_size bytes describe the format. `opaque` is for BC1 without alpha. */
txs_dfd txs_dfd_of_format(texsurf_format format, bool opaque);

#endif
