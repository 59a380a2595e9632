/* Walking an image of any format as runs of plain texels. */
#ifndef TXS_HOST_CONVERT_RUNS_H
#define TXS_HOST_CONVERT_RUNS_H

#include "host/blocks/block.h"
#include "host/image/channel.h"
#include "host/image/image.h"

/* Few enough for their numbers to stay in the first cache. */
enum {
    TXS_RUN_TEXELS = 256
};

/* Part of a row. It starts at a multiple of TXS_RUN_TEXELS, and is at most that long. */
typedef struct txs_run {
    const unsigned char *texels; /* In txs_block_plain_format() of the image's. */
    uint32_t count;
    uint32_t x, y;
    uint64_t slice;
    uint32_t level;
} txs_run;

typedef void txs_run_visitor(void *user, const txs_run *run);

/* Visit every texel of every level once, in any order, on threads as txs_share_work() has them. */
void txs_visit_runs(const texsurf_image *image, texsurf_decoding decoding, uint32_t threads,
                    txs_run_visitor *visit, void *user);

#endif
