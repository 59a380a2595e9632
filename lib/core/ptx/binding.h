/* What an instruction asks of a handle, what an argument offers, and whether the two agree. */
#ifndef TXS_CORE_PTX_BINDING_H
#define TXS_CORE_PTX_BINDING_H

#include "core/model/layout.h"

#include <texsurf/signature.h>

typedef enum txs_geometry {
    TXS_GEOMETRY_ANY, /* A query's, or one that we have not measured. */
    TXS_GEOMETRY_1D,
    TXS_GEOMETRY_2D,
    TXS_GEOMETRY_3D,
    TXS_GEOMETRY_A1D,
    TXS_GEOMETRY_A2D,
    TXS_GEOMETRY_CUBE,
    TXS_GEOMETRY_ACUBE,
} txs_geometry;

typedef struct txs_use {
    texsurf_access access;
    txs_geometry geometry;
    bool gathers;
    bool integer_results;
    bool integer_coordinates;
    bool checked;
    uint32_t bytes; /* The width of a raw surface access; else 0. */
    uint32_t param;
    uint32_t offset;
    uint32_t line;
    char instruction[44];
} txs_use;

/* Texture and surface classes are the first of a run: add the shape, or 0 for linear memory. */
typedef enum txs_binding_class {
    TXS_CLASS_UNKNOWN, /* A null handle, or a number that may be anything. */
    TXS_CLASS_MEMORY,
    TXS_CLASS_FLOAT,
    TXS_CLASS_DEAD, /* A number that the driver knows as no texture or surface. */
    TXS_CLASS_FLOAT_TEXTURE = 8,
    TXS_CLASS_INTEGER_TEXTURE = 16,
    TXS_CLASS_SURFACE = 24,
    TXS_CLASS_END = 32,
} txs_binding_class;

typedef struct txs_binding {
    txs_binding_class kind; /* Without the shape. */
    texsurf_shape shape;
    texsurf_format format;
    uint32_t level_count;
    uint64_t levels[TXS_MAX_LEVELS]; /* A number for each level that it shows. */
} txs_binding;

static inline txs_binding_class txs_class_of_texture(texsurf_format format)
{
    return txs_format_is_integer(txs_format_of(format)) ? TXS_CLASS_INTEGER_TEXTURE
                                                        : TXS_CLASS_FLOAT_TEXTURE;
}

static inline bool txs_class_is_texture(txs_binding_class kind)
{
    return kind == TXS_CLASS_FLOAT_TEXTURE || kind == TXS_CLASS_INTEGER_TEXTURE;
}

static inline bool txs_use_is_of_texture(const txs_use *use)
{
    return use->access == TEXSURF_ACCESS_TEXTURE_FETCH ||
           use->access == TEXSURF_ACCESS_TEXTURE_QUERY;
}

/* Bits, from the mildest to the gravest, so that the smaller of two sets is nearer to fitting. */
enum {
    TXS_MISFIT_IN_PART = 1 << 0, /* It works, on the first row, slice or layer alone. */
    TXS_MISFIT_RESULTS = 1 << 1,
    TXS_MISFIT_COORDINATES = 1 << 2,
    TXS_MISFIT_SHAPE = 1 << 3,
    TXS_MISFIT_KIND = 1 << 4,
};

uint32_t txs_use_get_misfits(const txs_use *use, txs_binding_class kind, texsurf_shape shape);

/* A bit for each class of handle that fits, wholly or in part. */
uint32_t txs_use_get_fits(const txs_use *use);

/* The shape that an instruction is meant for, in words. */
const char *txs_use_get_shape_name(const txs_use *use);

#endif
