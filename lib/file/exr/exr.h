/* OpenEXR pictures, through OpenEXRCore. */
#ifndef TXS_FILE_EXR_EXR_H
#define TXS_FILE_EXR_EXR_H

#include "file/reader.h"

#include <openexr.h>

/* An attribute of ours: alpha is not premultiplied, though that is the custom of OpenEXR. */
#define TXS_EXR_STRAIGHT_ALPHA "texsurfStraightAlpha"

/* The channels of a part that make our texel. */
typedef struct txs_exr_channels {
    uint32_t count;
    int indices[4];        /* In the part's list. */
    exr_pixel_type_t type; /* Theirs, or float if they differ. */
    bool has_alpha;
} txs_exr_channels;

static inline size_t txs_exr_type_bytes(exr_pixel_type_t type)
{
    return type == EXR_PIXEL_HALF ? 2 : 4;
}

/* Choose them by their names, set the file's stored format, and note those that are left out. */
texsurf_status txs_exr_choose_channels(texsurf_file *file, const exr_attr_chlist_t *list,
                                       txs_exr_channels *chosen, texsurf_error *err);

#endif
