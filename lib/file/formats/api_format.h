/* Vulkan's formats, which KTX2 uses, and DXGI's, which DDS uses. */
#ifndef TXS_FILE_FORMATS_API_FORMAT_H
#define TXS_FILE_FORMATS_API_FORMAT_H

#include "file/formats/packing.h"

typedef enum txs_api {
    TXS_VULKAN,
    TXS_DXGI,
} txs_api;

/* Why no array holds a format, and so what to do about it. */
typedef enum txs_obstacle {
    TXS_NO_OBSTACLE,
    TXS_BASIS,
    TXS_ASTC,
    TXS_ETC,
    TXS_PVRTC,
    TXS_YUV,
    TXS_DEPTH,
    TXS_PALETTE,
    TXS_WIDE,
    TXS_OTHER,
} txs_obstacle;

/* A format as a file has it. */
typedef struct txs_stored_format {
    char name[96];
    texsurf_format format; /* What it becomes, or 0. */
    txs_obstacle obstacle; /* Why, if it is 0. */
    txs_packing packing;
    bool typeless; /* What the bits mean is our guess. */
    bool opaque;   /* BC1 without its transparent colour. */
} txs_stored_format;

txs_stored_format txs_api_format(txs_api api, uint32_t code);

/* Read a name in either API's style, such as "B5G6R5_UNORM" or "BC6H_SFLOAT_BLOCK". */
txs_stored_format txs_api_format_named(const char *name, txs_obstacle obstacle);

/* DXGI has all our formats. Vulkan's code is in their table. */
uint32_t txs_dxgi_code(texsurf_format format);

/* Refuse a format that has an obstacle, and say what converts it. */
texsurf_status txs_api_refuse(txs_api api, const txs_stored_format *stored, uint64_t offset,
                              texsurf_error *err);

#endif
