/* TIFF pictures and stacks, through libtiff. */
#ifndef TXS_FILE_TIFF_TIFF_H
#define TXS_FILE_TIFF_TIFF_H

#include "file/io/callbacks.h"
#include "file/reader.h"

#include <tiffio.h>

/* libtiff on our input or our output. */
typedef struct txs_tiff_client {
    TIFF *handle;
    txs_input *input; /* One of the two is set. */
    txs_output *output;
    uint64_t position;
    txs_callbacks callbacks;
} txs_tiff_client;

/* Leaves the handle NULL if libtiff fails. It allocates no block of more than `most_bytes`. */
void txs_tiff_connect(txs_tiff_client *client, const char *mode, uint64_t most_bytes);

/* Say why libtiff failed to read, as that rule unless one of our callbacks is the cause. */
texsurf_status txs_tiff_explain(const txs_tiff_client *client, texsurf_rule rule,
                                texsurf_error *err);

/* What the pages of one image have in common. It has no padding, so memcmp() compares it. */
typedef struct txs_tiff_kind {
    uint32_t width, height;
    uint16_t samples, bits, sample_format, photometric;
} txs_tiff_kind;

/* A page is stored in blocks: strips or tiles, of all its samples or of one. */
typedef struct txs_tiff_page {
    txs_tiff_kind kind;
    uint16_t compression;
    bool is_tiled, is_planar;
    bool is_rendered; /* Its colours need libtiff's conversion to RGBA of 8 bits. */
    uint32_t block_width, block_height;
} txs_tiff_page;

txs_tiff_kind txs_tiff_get_kind(TIFF *handle);

/* Describe the current page, and have libtiff decode it as that says. */
txs_tiff_page txs_tiff_prepare_page(TIFF *handle);

/* Refuse a page that we cannot decode, or whose blocks the file cannot hold. */
texsurf_status txs_tiff_check_page(texsurf_file *file, TIFF *handle, const txs_tiff_page *page,
                                   texsurf_error *err);

/* What the pages are, by the description that ImageJ, OME or tifffile gives the first. */
typedef struct txs_tiff_series {
    struct txs_tiff_axis {
        uint64_t count, step; /* In pages. */
    } channels, slices, frames;
    bool is_imagej;
    bool is_calibrated; /* ImageJ maps its numbers to values by a function. */
    bool has_voxel_size;
} txs_tiff_series;

/* The description may be NULL. Without one that is known, the pages are slices. */
txs_tiff_series txs_tiff_read_series(const char *description, const txs_tiff_kind *kind,
                                     uint64_t pages);

/* In pages. UINT64_MAX if that is too many to count. */
uint64_t txs_tiff_series_length(const txs_tiff_series *series);

/* A file being read. */
typedef struct txs_tiff_stack {
    txs_tiff_client client;
    txs_tiff_page first;
    txs_tiff_series series;
    uint64_t *directories; /* Where each page's is: the planes of level 0, or else the levels. */
    uint64_t count, capacity;
    uint32_t levels;
    /* If not 0, only the first page has a directory, and the rest follow it from this byte. */
    uint64_t bare_offset;

    /* A texel takes so many samples of so many pages, and one of the two is 1. */
    uint32_t texel_samples, texel_pages;
    uint32_t sample_bytes; /* Once loaded. */
    bool looks_up, scales, inverts;
} txs_tiff_stack;

/* Whether a page is of the first one's kind, and has the size of that level. */
bool txs_tiff_is_level(const txs_tiff_stack *stack, const txs_tiff_kind *kind, uint32_t level);

/* More than one where a page has too many samples for a texel. */
static inline uint32_t txs_tiff_page_volumes(const txs_tiff_stack *stack)
{
    return stack->texel_samples == 1 ? stack->first.kind.samples : 1;
}

static inline uint64_t txs_tiff_frame_volumes(const txs_tiff_stack *stack)
{
    return stack->series.channels.count / stack->texel_pages * txs_tiff_page_volumes(stack);
}

#endif
