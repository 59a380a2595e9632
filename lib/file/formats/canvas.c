#include "file/formats/canvas.h"

#include "file/reader.h"

/* Whether x and y run backwards in the upright picture, and whether its rows are stored columns. */
static const struct {
    bool mirrors_x, mirrors_y, transposes;
    const char *done;
} turns[] = {
    [TXS_MIRROR_X] = {true, false, false, "mirrored from left to right"},
    [TXS_TURN_HALF] = {true, true, false, "turned by 180 degrees"},
    [TXS_MIRROR_Y] = {false, true, false, "mirrored from top to bottom"},
    [TXS_TRANSPOSE] = {false, false, true, "transposed"},
    [TXS_TURN_RIGHT] = {true, false, true, "turned clockwise"},
    [TXS_TRANSVERSE] = {true, true, true, "transposed and turned by 180 degrees"},
    [TXS_TURN_LEFT] = {false, true, true, "turned anticlockwise"},
};

texsurf_status txs_file_take_turn(texsurf_file *file, uint32_t number, texsurf_array_desc *desc,
                                  texsurf_error *err)
{
    file->turn = TXS_UPRIGHT;
    if (number <= TXS_UPRIGHT || number > TXS_TURN_LEFT ||
        (file->options.flags & TEXSURF_LOAD_KEEP_ORIENTATION))
        return TEXSURF_OK;
    file->turn = (txs_turn)number;
    if (turns[number].transposes) {
        uint32_t width = desc->width;
        desc->width = desc->height;
        desc->height = width;
    }
    return txs_job_note(&file->job, err, "the picture is %s, as its orientation asks",
                        turns[number].done);
}

txs_canvas txs_canvas_of(void *plane, uint32_t width, uint32_t height, size_t texel_bytes,
                         txs_turn turn)
{
    bool transposes = turns[turn].transposes;
    ptrdiff_t columns = transposes ? height : width, rows = transposes ? width : height;
    ptrdiff_t right = (ptrdiff_t)texel_bytes, down = columns * right;
    unsigned char *origin = plane;
    if (turns[turn].mirrors_x) {
        origin += (columns - 1) * right;
        right = -right;
    }
    if (turns[turn].mirrors_y) {
        origin += (rows - 1) * down;
        down = -down;
    }
    return (txs_canvas){origin, transposes ? down : right, transposes ? right : down, texel_bytes};
}

void txs_canvas_put(const txs_canvas *canvas, uint32_t x, uint32_t y, uint32_t count,
                    const void *texels)
{
    txs_copy_items(txs_canvas_at(canvas, x, y), canvas->x_step, texels,
                   (ptrdiff_t)canvas->texel_bytes, count, canvas->texel_bytes);
}
