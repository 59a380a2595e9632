/* An image's insides. */
#ifndef TXS_HOST_IMAGE_IMAGE_H
#define TXS_HOST_IMAGE_IMAGE_H

#include "core/model/layout.h"

#include <texsurf/image.h>

#include <stdatomic.h>

typedef struct txs_metadata_entry txs_metadata_entry;

struct texsurf_image {
    atomic_size_t references;
    texsurf_array_desc desc; /* Resolved. */
    unsigned char *data;
    texsurf_loan loan;             /* Frees our own data, or gives borrowed data back. */
    txs_metadata_entry **metadata; /* Sorted by key. */
    size_t metadata_count;
};

/* The first byte of a slice: a z of a volume, else layer * faces + face. */
static inline unsigned char *txs_image_slice(const texsurf_image *image,
                                             const texsurf_level_info *level, uint64_t slice)
{
    return image->data + level->offset + slice * level->slice_bytes;
}

void txs_image_free_metadata(texsurf_image *image);

#endif
