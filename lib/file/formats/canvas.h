/* Putting the rows of a picture that is stored turned or mirrored where they show upright. */
#ifndef TXS_FILE_FORMATS_CANVAS_H
#define TXS_FILE_FORMATS_CANVAS_H

#include <texsurf/file.h>

#include <stddef.h>

/* What makes the stored picture upright. The numbers are those of TIFF and Exif. */
typedef enum txs_turn {
    TXS_UPRIGHT = 1,
    TXS_MIRROR_X,
    TXS_TURN_HALF,
    TXS_MIRROR_Y,
    TXS_TRANSPOSE,
    TXS_TURN_RIGHT,
    TXS_TRANSVERSE,
    TXS_TURN_LEFT,
} txs_turn;

/* Set file->turn from the file's number, which may be any, and turn the stored sizes in desc. */
texsurf_status txs_file_take_turn(texsurf_file *file, uint32_t number, texsurf_array_desc *desc,
                                  texsurf_error *err);

typedef struct txs_canvas {
    unsigned char *origin;    /* Where the first stored texel goes. */
    ptrdiff_t x_step, y_step; /* Along a stored row, and to the next one. */
    size_t texel_bytes;
} txs_canvas;

/* The sizes are the stored ones. */
txs_canvas txs_canvas_of(void *plane, uint32_t width, uint32_t height, size_t texel_bytes,
                         txs_turn turn);

static inline unsigned char *txs_canvas_at(const txs_canvas *canvas, uint32_t x, uint32_t y)
{
    return canvas->origin + (x * canvas->x_step + y * canvas->y_step);
}

/* Place so many texels of a stored row. */
void txs_canvas_put(const txs_canvas *canvas, uint32_t x, uint32_t y, uint32_t count,
                    const void *texels);

#endif
