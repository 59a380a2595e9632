#include "verify/classes.h"

#include "cli/descriptor.h"

enum {
    LINE = 1 << TEXSURF_SHAPE_1D,
    PLANE = 1 << TEXSURF_SHAPE_2D,
    VOLUME = 1 << TEXSURF_SHAPE_3D,
    LAYERS = 1 << TEXSURF_SHAPE_1D_LAYERED | 1 << TEXSURF_SHAPE_2D_LAYERED,
    PLANES = PLANE | 1 << TEXSURF_SHAPE_2D_LAYERED,
    CUBES = 1 << TEXSURF_SHAPE_CUBE | 1 << TEXSURF_SHAPE_CUBE_LAYERED,
    NO_CUBES = LINE | PLANE | VOLUME | LAYERS,
    ANY_SHAPE = NO_CUBES | CUBES,
};

enum {
    FLOAT = 1 << 0,
    HALF = 1 << 1,
    UNORM = 1 << 2,
    SNORM = 1 << 3,
    SRGB = 1 << 4,
    PACKED = 1 << 5,
    INTEGER = 1 << 6,
    BC1_TO_3 = 1 << 7,
    BC4_TO_5 = 1 << 8,
    BC6H = 1 << 9,
    BC7 = 1 << 10,
    R8 = 1 << 11,
    FILTERED = FLOAT | HALF | UNORM | SNORM | SRGB | PACKED,
    ANY_FORMAT = FILTERED | INTEGER | BC1_TO_3 | BC4_TO_5 | BC6H | BC7,
};

enum {
    USUAL = TRAIT_MIPS | TRAIT_SEAMLESS,
    BY_GRADIENT = TRAIT_MIPS | TRAIT_GRADIENT,
    SETTINGS = TRAIT_LOD_LIMITS | TRAIT_SEAMLESS | TRAIT_BORDER | TRAIT_VIEW,
    ANY_BUT_HUGE = 2 * TRAIT_LAST_OPTIONAL - 1 - TRAIT_HUGE,
};

static const verify_class classes[] = {
    {"1d-float", LINE, FLOAT, 0, 0},
    {"1d-half", LINE, HALF, 0, 0},
    {"1d-unorm", LINE, UNORM, 0, 0},
    {"2d-float", PLANE, FLOAT, 0, 0},
    {"2d-half", PLANE, HALF, 0, 0},
    {"2d-unorm", PLANE, UNORM, 0, 0},
    {"3d-float", VOLUME, FLOAT, 0, 0},
    {"3d-half", VOLUME, HALF, 0, 0},
    {"3d-unorm", VOLUME, UNORM, 0, 0},
    {"layered", LAYERS, FILTERED, 0, 0},
    {"snorm", NO_CUBES, SNORM, 0, TRAIT_MIPS},
    {"srgb", NO_CUBES, SRGB, 0, TRAIT_MIPS},
    {"rgb10a2", NO_CUBES, PACKED, 0, TRAIT_MIPS},
    {"integer", ANY_SHAPE, INTEGER, 0, USUAL},
    {"integer-linear", ANY_SHAPE, INTEGER, TRAIT_BLENDED_INTEGERS, ANY_BUT_HUGE},
    {"bc1-bc3", ANY_SHAPE, BC1_TO_3, 0, USUAL},
    {"bc4-bc5", ANY_SHAPE, BC4_TO_5, 0, USUAL},
    {"bc6h", ANY_SHAPE, BC6H, 0, USUAL},
    {"bc7", ANY_SHAPE, BC7, 0, USUAL},
    {"mips", LINE | PLANE | LAYERS, FILTERED, TRAIT_MIPS, 0},
    {"mips-3d", VOLUME, FILTERED, TRAIT_MIPS, 0},
    {"bias-clamps", ANY_SHAPE, FILTERED, TRAIT_MIPS | TRAIT_LOD_LIMITS, USUAL},
    {"shortcut", ANY_SHAPE, FILTERED, TRAIT_MIPS | TRAIT_SHORTCUT, USUAL | TRAIT_LOD_LIMITS},
    {"cube", CUBES, FILTERED, 0, TRAIT_MIPS},
    {"cube-seamless", CUBES, FILTERED, TRAIT_SEAMLESS, TRAIT_MIPS},
    {"gather", PLANE, ANY_FORMAT, TRAIT_GATHER, TRAIT_BORDER},
    {"border", ANY_SHAPE, ANY_FORMAT, TRAIT_BORDER, USUAL},
    {"views", ANY_SHAPE, ANY_FORMAT, TRAIT_VIEW, USUAL},
    {"wide-floats", ANY_SHAPE, FLOAT | HALF, TRAIT_WIDE, USUAL},
    {"special-texels", ANY_SHAPE, FILTERED, TRAIT_SPECIAL_TEXELS, USUAL | TRAIT_WIDE},
    {"special-seams", CUBES, FLOAT | HALF, TRAIT_SPECIAL_TEXELS | TRAIT_SEAMLESS,
     USUAL | TRAIT_WIDE},
    {"special-coords", ANY_SHAPE, FILTERED, TRAIT_SPECIAL_ROWS, USUAL},
    {"long-axes", NO_CUBES, FILTERED, TRAIT_LONG, TRAIT_MIPS | TRAIT_GATHER_FLAG},
    {"gradient", LINE | PLANE | LAYERS, ANY_FORMAT, BY_GRADIENT, SETTINGS | TRAIT_LONG},
    {"gradient-3d", VOLUME, ANY_FORMAT, BY_GRADIENT, SETTINGS | TRAIT_LONG},
    {"gradient-cube", CUBES, ANY_FORMAT, BY_GRADIENT, SETTINGS},
    {"gradient-short", ANY_SHAPE, FILTERED, BY_GRADIENT | TRAIT_SHORTCUT, SETTINGS},
    {"gradient-plain", ANY_SHAPE, FILTERED, TRAIT_GRADIENT, SETTINGS},
    {"gradient-odd", ANY_SHAPE, FILTERED, BY_GRADIENT | TRAIT_SPECIAL_ROWS, SETTINGS},
    {"anisotropy", PLANES, UNORM, BY_GRADIENT | TRAIT_ANISOTROPY | TRAIT_TRILINEAR, 0},
    {"anisotropy-2d", PLANES, FILTERED, BY_GRADIENT | TRAIT_ANISOTROPY, SETTINGS},
    {"anisotropy-any", ANY_SHAPE, ANY_FORMAT, TRAIT_GRADIENT | TRAIT_ANISOTROPY,
     SETTINGS | TRAIT_MIPS},
    {"anisotropy-idle", ANY_SHAPE, FILTERED, TRAIT_ANISOTROPY, SETTINGS | TRAIT_MIPS},
    {"mixed", ANY_SHAPE, ANY_FORMAT, 0, ANY_BUT_HUGE},
    {"huge", PLANE | VOLUME | 1 << TEXSURF_SHAPE_CUBE, R8, TRAIT_HUGE, USUAL},
};

const verify_class *verify_class_at(uint32_t index)
{
    return index < CLI_COUNT(classes) ? &classes[index] : NULL;
}

static uint32_t families_of(texsurf_format format)
{
    if (format >= TEXSURF_FORMAT_BC6H)
        return format >= TEXSURF_FORMAT_BC7 ? BC7 : BC6H;
    if (format >= TEXSURF_FORMAT_BC1)
        return format >= TEXSURF_FORMAT_BC4 ? BC4_TO_5 : BC1_TO_3;

    texsurf_format_info info = cli_format_info(format);
    switch (info.number) {
    case TEXSURF_NUMBER_FLOAT:
        return info.channel_bits == 32 ? FLOAT : HALF;
    case TEXSURF_NUMBER_SNORM:
        return SNORM;
    case TEXSURF_NUMBER_UNORM:
        if (format == TEXSURF_FORMAT_R8)
            return UNORM | R8;
        return info.srgb ? SRGB : format == TEXSURF_FORMAT_RGB10A2 ? PACKED : UNORM;
    default:
        return INTEGER;
    }
}

bool verify_class_has_format(const verify_class *class, texsurf_format format)
{
    return (class->families & families_of(format)) != 0;
}
