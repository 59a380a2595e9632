#include "core/ptx/binding.h"

/* Sets of shapes. The hardware takes pitched memory for 2D. */
enum {
    LINEAR = 1 << TEXSURF_SHAPE_NONE,
    LINE = 1 << TEXSURF_SHAPE_1D,
    PLANE = 1 << TEXSURF_SHAPE_2D,
    VOLUME = 1 << TEXSURF_SHAPE_3D,
    LINES = 1 << TEXSURF_SHAPE_1D_LAYERED,
    PLANES = 1 << TEXSURF_SHAPE_2D_LAYERED,
    CUBE = 1 << TEXSURF_SHAPE_CUBE,
    CUBES = 1 << TEXSURF_SHAPE_CUBE_LAYERED,
    ANY_SHAPE = 0xFF
};

typedef struct reach {
    uint8_t wholly;
    uint8_t in_part;
} reach;

/*
 * What each geometry reaches, as measured by tests/cuda/module/shapes.c. On every other shape it
 * reads zeros and drops stores, except that "a2d" on a 3D surface takes each layer for slice 0.
 */
static const struct {
    const char *name;
    reach by_floats;
    reach by_integers;
    reach surface;
} geometries[] = {
    [TXS_GEOMETRY_ANY] = {"any", {ANY_SHAPE, 0}, {ANY_SHAPE, 0}, {ANY_SHAPE, 0}},
    [TXS_GEOMETRY_1D] = {"1d", {LINE, PLANE | PLANES}, {LINEAR, LINES}, {LINE, LINES}},
    [TXS_GEOMETRY_2D] = {"2d",
                         {LINE | PLANE, PLANES},
                         {LINE | PLANE, PLANES},
                         {PLANE, VOLUME | PLANES | CUBE | CUBES}},
    [TXS_GEOMETRY_3D] = {"3d", {VOLUME, 0}, {VOLUME, 0}, {VOLUME, 0}},
    [TXS_GEOMETRY_A1D] = {"1d-layered", {LINES, 0}, {LINEAR | LINES, 0}, {LINE | LINES, 0}},
    [TXS_GEOMETRY_A2D] = {"2d-layered",
                          {LINE | PLANE | PLANES, 0},
                          {LINE | PLANE | PLANES, 0},
                          {PLANE | PLANES | CUBE | CUBES, 0}},
    [TXS_GEOMETRY_CUBE] = {"cube", {CUBE, CUBES}, {ANY_SHAPE, 0}, {ANY_SHAPE, 0}},
    [TXS_GEOMETRY_ACUBE] = {"cube-layered", {CUBE | CUBES, 0}, {ANY_SHAPE, 0}, {ANY_SHAPE, 0}},
};

static reach reach_of(const txs_use *use)
{
    if (!txs_use_is_of_texture(use))
        return geometries[use->geometry].surface;
    return use->integer_coordinates ? geometries[use->geometry].by_integers
                                    : geometries[use->geometry].by_floats;
}

uint32_t txs_use_get_misfits(const txs_use *use, txs_binding_class kind, texsurf_shape shape)
{
    if (txs_use_is_of_texture(use) ? !txs_class_is_texture(kind) : kind != TXS_CLASS_SURFACE)
        return TXS_MISFIT_KIND;

    reach shapes = reach_of(use);
    bool fetches = use->access == TEXSURF_ACCESS_TEXTURE_FETCH;
    bool gives_integers = kind == TXS_CLASS_INTEGER_TEXTURE;
    uint32_t misfits = fetches && use->integer_results != gives_integers ? TXS_MISFIT_RESULTS : 0;
    if (shapes.wholly >> shape & 1)
        return misfits;
    if (shapes.in_part >> shape & 1)
        return misfits | TXS_MISFIT_IN_PART;

    bool by_wrong_coordinates = use->integer_coordinates
                                    ? use->geometry == TXS_GEOMETRY_1D && shape == TEXSURF_SHAPE_1D
                                    : shape == TEXSURF_SHAPE_NONE;
    return misfits | (fetches && by_wrong_coordinates ? TXS_MISFIT_COORDINATES : TXS_MISFIT_SHAPE);
}

uint32_t txs_use_get_fits(const txs_use *use)
{
    const uint32_t run = TXS_CLASS_INTEGER_TEXTURE - TXS_CLASS_FLOAT_TEXTURE;
    uint32_t fits = 0;
    for (uint32_t bit = TXS_CLASS_FLOAT_TEXTURE; bit < TXS_CLASS_END; bit++) {
        if (txs_use_get_misfits(use, (txs_binding_class)(bit - bit % run), bit % run) <=
            TXS_MISFIT_IN_PART)
            fits |= 1U << bit;
    }
    return fits;
}

const char *txs_use_get_shape_name(const txs_use *use)
{
    if (use->geometry == TXS_GEOMETRY_1D && use->integer_coordinates)
        return "linear memory";
    if (use->geometry == TXS_GEOMETRY_A2D && !txs_use_is_of_texture(use))
        return "2d-layered, cube or cube-layered";
    return geometries[use->geometry].name;
}
