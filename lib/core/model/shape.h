/* The table of shapes. It is inline, so that the file library and the command can read it too. */
#ifndef TXS_CORE_MODEL_SHAPE_H
#define TXS_CORE_MODEL_SHAPE_H

#include <texsurf/layout.h>

#include <stdbool.h>

typedef struct txs_shape {
    const char *name;
    uint32_t axes; /* Of one face of one layer. */
    uint32_t faces;
    bool layered;
} txs_shape;

/* The row of a shape. A value that is none has no name and no axes. */
static inline const txs_shape *txs_shape_of(texsurf_shape shape)
{
    static const txs_shape shapes[] = {
        [TEXSURF_SHAPE_NONE] = {.faces = 1},
        [TEXSURF_SHAPE_1D] = {"1d", 1, 1, false},
        [TEXSURF_SHAPE_2D] = {"2d", 2, 1, false},
        [TEXSURF_SHAPE_3D] = {"3d", 3, 1, false},
        [TEXSURF_SHAPE_1D_LAYERED] = {"1d-layered", 1, 1, true},
        [TEXSURF_SHAPE_2D_LAYERED] = {"2d-layered", 2, 1, true},
        [TEXSURF_SHAPE_CUBE] = {"cube", 2, 6, false},
        [TEXSURF_SHAPE_CUBE_LAYERED] = {"cube-layered", 2, 6, true},
    };
    return &shapes[shape < sizeof shapes / sizeof *shapes ? shape : TEXSURF_SHAPE_NONE];
}

static inline bool txs_is_1d(texsurf_shape shape)
{
    return txs_shape_of(shape)->axes == 1;
}

static inline bool txs_is_cube(texsurf_shape shape)
{
    return txs_shape_of(shape)->faces > 1;
}

static inline bool txs_is_layered(texsurf_shape shape)
{
    return txs_shape_of(shape)->layered;
}

/* The same kind of shape, with or without layers. Volumes have none, and stay as they are. */
static inline texsurf_shape txs_shape_with_layers(texsurf_shape shape, bool layered)
{
    const txs_shape *given = txs_shape_of(shape);
    for (texsurf_shape other = 1; txs_shape_of(other)->name; other++) {
        const txs_shape *row = txs_shape_of(other);
        if (row->axes == given->axes && row->faces == given->faces && row->layered == layered)
            return other;
    }
    return shape;
}

#endif
