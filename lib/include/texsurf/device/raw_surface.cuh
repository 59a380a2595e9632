/**
 * @file
 * Surface access as the hardware has it: x counts bytes, and nothing is converted.
 *
 * An access moves 1, 2, 4, 8 or 16 bytes, whatever the format, from an x that is a multiple of
 * that. If it crosses the row's end, a load gives 0 and a store is dropped whole. A load of what
 * the same launch has stored is undefined.
 */
#ifndef TEXSURF_DEVICE_RAW_SURFACE_CUH
#define TEXSURF_DEVICE_RAW_SURFACE_CUH

#include <texsurf/device/raw_types.cuh>

namespace texsurf
{
namespace raw
{

/** z is the layer in the layered ones. A cube is six layers of planes. */
enum class geometry : unsigned {
    line,
    plane,
    volume,
    line_layers,
    plane_layers
};

/** `load(surface, x, y, z)` and `store(surface, x, y, z, bits)`; the bytes start at `bits.x`. */
template <geometry Geometry, int Bytes> struct surface;

// clang-format off
#define TEXSURF_ACCESS(name, bytes, load_text, store_text)                                         \
    template <> struct surface<geometry::name, bytes> {                                            \
        static TEXSURF_DEVICE uint4 load(handle object, int x, int y, int z)                       \
        {                                                                                          \
            uint4 bits;                                                                            \
            asm volatile(load_text : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)        \
                         : "l"(object), "r"(x), "r"(y), "r"(z));                                   \
            return {bits.x, bytes > 4 ? bits.y : 0, bytes > 8 ? bits.z : 0,                        \
                    bytes > 8 ? bits.w : 0};                                                       \
        }                                                                                          \
        static TEXSURF_DEVICE void store(handle object, int x, int y, int z, uint4 bits)           \
        {                                                                                          \
            asm volatile(store_text : : "r"(bits.x), "r"(bits.y), "r"(bits.z), "r"(bits.w),        \
                         "l"(object), "r"(x), "r"(y), "r"(z));                                     \
        }                                                                                          \
    };

/* The narrowest operands that these instructions take are 16-bit registers. */
#define TEXSURF_NARROW(name, bytes, type, ptx, at)                                                 \
    TEXSURF_ACCESS(name, bytes,                                                                    \
        "{ .reg .b16 t; suld.b." ptx type ".zero {t}, [%4, " at "]; cvt.u32.u16 %0, t; }",         \
        "{ .reg .b16 t; cvt.u16.u32 t, %0; sust.b." ptx type ".zero [%4, " at "], {t}; }")

#define TEXSURF_WIDE(name, bytes, type, words, ptx, at)                                            \
    TEXSURF_ACCESS(name, bytes,                                                                    \
        "suld.b." ptx type ".zero " words ", [%4, " at "];",                                       \
        "sust.b." ptx type ".zero [%4, " at "], " words ";")

#define TEXSURF_GEOMETRY(name, ptx, at)                                                            \
    TEXSURF_NARROW(name, 1, ".b8", ptx, at)                                                        \
    TEXSURF_NARROW(name, 2, ".b16", ptx, at)                                                       \
    TEXSURF_WIDE(name, 4, ".b32", "{%0}", ptx, at)                                                 \
    TEXSURF_WIDE(name, 8, ".v2.b32", "{%0, %1}", ptx, at)                                          \
    TEXSURF_WIDE(name, 16, ".v4.b32", "{%0, %1, %2, %3}", ptx, at)

TEXSURF_GEOMETRY(line, "1d", "{%5}")
TEXSURF_GEOMETRY(plane, "2d", "{%5, %6}")
TEXSURF_GEOMETRY(volume, "3d", "{%5, %6, %7, %7}")
TEXSURF_GEOMETRY(line_layers, "a1d", "{%7, %5}")
TEXSURF_GEOMETRY(plane_layers, "a2d", "{%7, %5, %6, %6}")

#undef TEXSURF_GEOMETRY
#undef TEXSURF_WIDE
#undef TEXSURF_NARROW
#undef TEXSURF_ACCESS
// clang-format on

/** Call @p use with a `surface<>` for a geometry that is known only at run time. */
template <int Bytes, class Use> TEXSURF_DEVICE void with_surface(geometry which, Use use)
{
    switch (which) {
    case geometry::line:
        return use(surface<geometry::line, Bytes>());
    case geometry::plane:
        return use(surface<geometry::plane, Bytes>());
    case geometry::volume:
        return use(surface<geometry::volume, Bytes>());
    case geometry::line_layers:
        return use(surface<geometry::line_layers, Bytes>());
    default:
        return use(surface<geometry::plane_layers, Bytes>());
    }
}

} // namespace raw
} // namespace texsurf

#endif
