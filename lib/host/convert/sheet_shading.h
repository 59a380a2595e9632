/* How the numbers of an image become the 8-bit codes of its sheet. */
#ifndef TXS_HOST_CONVERT_SHEET_SHADING_H
#define TXS_HOST_CONVERT_SHEET_SHADING_H

#include "host/convert/runs.h"

typedef struct txs_range {
    double black, white;
} txs_range;

typedef struct txs_shading {
    char swizzle[5]; /* What red, green, blue and alpha show, each as one of "rgba01". */
    txs_channel channels[4];
    txs_channel code; /* What each of them becomes. */
    txs_range colour, alpha;
    double exposure; /* If not 0, colours are light, which takes this factor and a curve. */
    txs_channel srgb;
} txs_shading;

/* Settle what the sheet leaves open from the image's numbers, and note the choices. */
texsurf_status txs_shading_choose(const texsurf_image *image, const texsurf_sheet *sheet,
                                  texsurf_report *report, txs_shading *out, texsurf_error *err);

/* Whether red alone says it all. */
bool txs_shading_is_grey(const txs_shading *shading);

/* Write a run as pixels of 1 or 4 bytes. */
void txs_shade_run(const txs_shading *shading, const txs_run *run, uint32_t pixel_bytes,
                   unsigned char *pixels);

#endif
