/**
 * @file
 * Surfaces that count texels, and convert to and from their format.
 *
 * A load of a texel that the same launch has stored is undefined, whichever thread stored it and
 * whatever fence lies between. Pass such data through shared or plain memory.
 *
 * @since 0.1
 */
#ifndef TEXSURF_DEVICE_SURFACE_CUH
#define TEXSURF_DEVICE_SURFACE_CUH

#include <texsurf/device/format.cuh>
#include <texsurf/device/raw_surface.cuh>

namespace texsurf
{

/**
 * A `cudaSurfaceObject_t` with a type, and of its size: a kernel can take one in its place.
 *
 * `Format` must be the array's, such as `rgba8` or `r32f`; a launch cannot check that. Calls take
 * an index for each axis, counted in texels, then the layer or face if there is one.
 */
template <class Format, raw::geometry Geometry, class... Index> struct basic_surface {
    using value = typename Format::value;

    handle object;

    /** Returns the value of a texel, or 0 outside the surface. */
    TEXSURF_DEVICE value load(Index... at) const
    {
        int3 in = locate(at...);
        return Format::unpack(unit::load(object, in.x, in.y, in.z));
    }

    /**
     * Convert @p texel and store it, unless the place is outside the surface. Integer and
     * normalized channels saturate, and a half overflows to infinity.
     */
    TEXSURF_DEVICE void store(Index... at, value texel) const
    {
        int3 in = locate(at...);
        unit::store(object, in.x, in.y, in.z, Format::pack(texel));
    }

  private:
    using unit = raw::surface<Geometry, Format::bytes>;

    static TEXSURF_DEVICE int3 locate(int x, int y = 0, int z = 0)
    {
        /* Past the widest array, and short of where a count of bytes would wrap back into it. */
        const unsigned outside = 1 << 20;
        int column = unsigned(x) < outside ? x : int(outside);
        return {column * Format::bytes, y, Geometry == raw::geometry::line_layers ? y : z};
    }
};

template <class Format> using surface_1d = basic_surface<Format, raw::geometry::line, int>;
template <class Format> using surface_2d = basic_surface<Format, raw::geometry::plane, int, int>;
template <class Format>
using surface_3d = basic_surface<Format, raw::geometry::volume, int, int, int>;

/** The last index is the layer. */
template <class Format>
using surface_1d_layered = basic_surface<Format, raw::geometry::line_layers, int, int>;
template <class Format>
using surface_2d_layered = basic_surface<Format, raw::geometry::plane_layers, int, int, int>;

/** The last index is the face, plus 6 for each cube before it. */
template <class Format> using surface_cube = surface_2d_layered<Format>;
template <class Format> using surface_cube_layered = surface_2d_layered<Format>;

} // namespace texsurf

#endif
