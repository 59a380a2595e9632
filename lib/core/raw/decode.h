/*
 * The driver's structs in our terms, for the raw checks and for wrapped handles. Any value decodes
 * to something; refusing it is left to the checks.
 */
#ifndef TXS_CORE_RAW_DECODE_H
#define TXS_CORE_RAW_DECODE_H

#include "core/model/layout.h"
#include "core/raw/terms.h"

#include <texsurf/texture.h>

typedef enum txs_format_family {
    TXS_FAMILY_CLASSIC,    /* Of 1, 2 or 4 channels; a texture's flags say how they are read. */
    TXS_FAMILY_PACKED,     /* 10:10:10:2 */
    TXS_FAMILY_NORMALIZED, /* Always read as unorm or snorm. */
    TXS_FAMILY_BLOCK,
    TXS_FAMILY_YUV,    /* With its channels side by side. */
    TXS_FAMILY_PLANAR, /* YUV whose planes are arrays of their own. */
} txs_format_family;

typedef struct txs_raw_format {
    const char *name;
    txs_format_family family;
    uint32_t channels;
    texsurf_format like; /* Ours with the same bits. Classic integers are taken as integers. */
    uint32_t since; /* For a format that was never measured, its first driver, such as 13010. */
} txs_raw_format;

static inline bool txs_raw_format_is_video(const txs_raw_format *format)
{
    return format->family == TXS_FAMILY_YUV || format->family == TXS_FAMILY_PLANAR;
}

/* A CUarray_format. The name is NULL if it is none, and `like` is 0 if the channels do not fit. */
txs_raw_format txs_decode_format(uint32_t format, uint32_t channels);

/* What a texture with these flags shows of texels that are stored like that format. */
texsurf_format txs_decode_read_mode(texsurf_format stored, uint32_t flags);

/* What a texture with these flags shows through a CUresourceViewFormat, or 0 if that is none. */
texsurf_format txs_decode_view_format(uint32_t view_format, uint32_t flags);

/* All but the format and the levels. The result is not resolved. */
texsurf_array_desc txs_decode_array(const txs_cu_array3d *array);

/* The texels of linear or pitched memory, as a resolved descriptor. */
texsurf_array_desc txs_decode_memory(const txs_cu_resource *resource, texsurf_format format);

/* The levels and layers that a view shows of a resolved array, clamped to those that exist. */
texsurf_view txs_decode_view_ranges(const txs_cu_view *view, const texsurf_array_desc *array);

/* What a sampler asks for, which the driver may not grant. Samples come back in that format. */
texsurf_sampler txs_decode_sampler(const txs_cu_sampler *sampler, const txs_format *format,
                                   bool mipmapped);

#endif
