#include "host/convert/runs.h"

#include "host/image/float_mode.h"

#include <string.h>

enum {
    MAX_DECODED_TEXEL_BYTES = TXS_MAX_DECODED_BYTES / TXS_BLOCK_TEXELS
};

typedef struct walk {
    const txs_format *format;
    txs_block_codec codec; /* For block formats. */
    txs_run_visitor *visit;
    void *user;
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

static void visit_slice(const walk *walk, const texsurf_level_info *level, txs_run run,
                        const unsigned char *row)
{
    uint32_t edge = walk->format->block_edge;
    uint32_t run_bytes = TXS_RUN_TEXELS / edge * walk->format->block_bytes;
    for (uint64_t y = 0; y < level->height; y += edge, row += level->row_bytes) {
        for (uint64_t x = 0; x < level->width; x += TXS_RUN_TEXELS) {
            run.texels = row + x / TXS_RUN_TEXELS * run_bytes;
            run.count = (uint32_t)TXS_MIN(level->width - x, TXS_RUN_TEXELS);
            run.x = (uint32_t)x;
            run.y = (uint32_t)y;
            if (walk->codec.decode)
                visit_blocks(walk, run, (uint32_t)TXS_MIN(level->height - y, edge));
            else
                walk->visit(walk->user, &run);
        }
    }
}

void txs_visit_runs(const texsurf_image *image, texsurf_decoding decoding, txs_run_visitor *visit,
                    void *user)
{
    walk walk = {.format = txs_format_of(image->desc.format), .visit = visit, .user = user};
    if (txs_format_is_block(walk.format))
        walk.codec = txs_block_codec_of(image->desc.format, decoding);

    txs_float_mode callers = txs_float_mode_set_default();
    for (txs_run run = {0}; run.level < image->desc.levels; run.level++) {
        texsurf_level_info level = txs_desc_level(&image->desc, run.level);
        for (run.slice = 0; run.slice < level.bytes / level.slice_bytes; run.slice++)
            visit_slice(&walk, &level, run, txs_image_slice(image, &level, run.slice));
    }
    txs_float_mode_swap(callers);
}
