/* Descriptors and the sizes of levels. */
#ifndef TXS_CORE_MODEL_LAYOUT_H
#define TXS_CORE_MODEL_LAYOUT_H

#include "core/model/format.h"
#include "core/model/shape.h"

#include <texsurf/layout.h>

/* The longest chain that 32-bit sizes can have. */
enum {
    TXS_MAX_LEVELS = 32
};

/*
 * Check a caller's descriptor by the rules that hold on any device, and spell out its defaults.
 * The other functions here, and all that say "resolved", take what this gives.
 */
texsurf_status txs_desc_resolve(txs_checker *checker, const texsurf_array_desc *desc,
                                texsurf_array_desc *out);

/* The levels of the whole chain. */
uint32_t txs_desc_max_levels(const texsurf_array_desc *desc);

/* A level's sizes. One past the last gives, as its offset, the bytes of them all. */
texsurf_level_info txs_desc_level(const texsurf_array_desc *desc, uint32_t level);

uint64_t txs_desc_bytes(const texsurf_array_desc *desc);

/* The descriptor of one level, taken as an array of its own. */
texsurf_array_desc txs_desc_of_level(const texsurf_array_desc *desc, uint32_t level);

/* Refuse a level that the descriptor lacks. */
texsurf_status txs_check_level(txs_checker *checker, const texsurf_array_desc *desc,
                               const char *field, uint32_t level);

static inline uint32_t txs_level_size(uint32_t size, uint32_t level)
{
    return level < TXS_MAX_LEVELS && size >> level ? size >> level : 1;
}

static inline bool txs_desc_extents_differ(const texsurf_array_desc *a, const texsurf_array_desc *b)
{
    return a->shape != b->shape || a->width != b->width || a->height != b->height ||
           a->depth != b->depth || a->layers != b->layers;
}

/* One step along the slowest axis: a layer, a face of a cube, or a slice of a volume's level 0. */
static inline texsurf_array_desc txs_desc_of_piece(const texsurf_array_desc *whole)
{
    texsurf_array_desc desc = *whole;
    desc.levels = desc.shape == TEXSURF_SHAPE_3D ? 1 : desc.levels;
    desc.depth = desc.layers = 1;
    desc.shape = desc.shape == TEXSURF_SHAPE_CUBE_LAYERED ? TEXSURF_SHAPE_CUBE
                 : txs_shape_of(desc.shape)->axes == 1    ? TEXSURF_SHAPE_1D
                                                          : TEXSURF_SHAPE_2D;
    return desc;
}

#endif
