#include "host/convert/runs.h"

#include "host/image/threads.h"

#include <string.h>

enum {
    MAX_DECODED_TEXEL_BYTES = TXS_MAX_DECODED_BYTES / TXS_BLOCK_TEXELS,
    SHARE_RUNS = 256
};

typedef struct walk {
    const txs_format *format;
    txs_block_codec codec; /* For block formats. */
    txs_run_visitor *visit;
    void *user;
    const texsurf_image *image;
    uint32_t level;
    texsurf_level_info info; /* Of that level. */
    uint64_t rows;           /* In a slice, of texels or of blocks. */
    uint64_t runs;           /* In a row. */
} walk;

/* Decode the blocks that a run points at, and visit as many of their rows as the level has. */
static void visit_blocks(const walk *walk, txs_run run, uint32_t rows)
{
    unsigned char decoded[TXS_BLOCK_EDGE][TXS_RUN_TEXELS * MAX_DECODED_TEXEL_BYTES];
    size_t texel_bytes = txs_format_of(walk->codec.plain)->block_bytes;
    size_t row_bytes = TXS_BLOCK_EDGE * texel_bytes;
    const unsigned char *block = run.texels;
    for (uint32_t x = 0; x < run.count; x += TXS_BLOCK_EDGE, block += walk->format->block_bytes) {
        unsigned char texels[TXS_MAX_DECODED_BYTES];
        walk->codec.decode(block, texels);
        for (uint32_t row = 0; row < rows; row++)
            memcpy(&decoded[row][x * texel_bytes], texels + row * row_bytes, row_bytes);
    }
    for (uint32_t row = 0; row < rows; row++, run.y++) {
        run.texels = decoded[row];
        walk->visit(walk->user, &run);
    }
}

static void visit_share(const void *shared, uint64_t first, uint64_t end)
{
    const walk *walk = shared;
    const texsurf_level_info *info = &walk->info;
    uint32_t edge = walk->format->block_edge;
    uint32_t run_bytes = TXS_RUN_TEXELS / edge * walk->format->block_bytes;
    for (uint64_t index = first; index < end; index++) {
        uint64_t row = index / walk->runs, column = index % walk->runs;
        txs_run run = {
            .texels =
                txs_image_slice(walk->image, info, 0) + row * info->row_bytes + column * run_bytes,
            .x = (uint32_t)column * TXS_RUN_TEXELS,
            .y = (uint32_t)(row % walk->rows) * edge,
            .slice = row / walk->rows,
            .level = walk->level,
        };
        run.count = TXS_MIN(info->width - run.x, TXS_RUN_TEXELS);
        if (walk->codec.decode)
            visit_blocks(walk, run, TXS_MIN(info->height - run.y, edge));
        else
            walk->visit(walk->user, &run);
    }
}

void txs_visit_runs(const texsurf_image *image, texsurf_decoding decoding, uint32_t threads,
                    txs_run_visitor *visit, void *user)
{
    walk walk = {
        .format = txs_format_of(image->desc.format), .visit = visit, .user = user, .image = image};
    if (txs_format_is_block(walk.format))
        walk.codec = txs_block_codec_of(image->desc.format, decoding);

    for (; walk.level < image->desc.levels; walk.level++) {
        walk.info = txs_desc_level(&image->desc, walk.level);
        walk.rows = walk.info.slice_bytes / walk.info.row_bytes;
        walk.runs = txs_divide_up(walk.info.width, TXS_RUN_TEXELS);
        txs_share_work(visit_share, &walk, walk.info.bytes / walk.info.row_bytes * walk.runs,
                       SHARE_RUNS, threads);
    }
}
