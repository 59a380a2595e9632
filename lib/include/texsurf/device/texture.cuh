/**
 * @file
 * Textures: the hardware's samples, texels by index, and filters finer than the hardware's.
 *
 * @since 0.1
 */
#ifndef TEXSURF_DEVICE_TEXTURE_CUH
#define TEXSURF_DEVICE_TEXTURE_CUH

#include <texsurf/device/filter.cuh>
#include <texsurf/device/raw_sparse.cuh>
#include <texsurf/tile_finder.h>

namespace texsurf
{

/** What the texture's sampler was given. */
enum class coordinates {
    texels,
    normalized
};

namespace detail
{

template <class... Types> struct list;

template <class Real> struct index_for {
    using type = int;
};

template <class Real> using index = typename index_for<Real>::type;

TEXSURF_DEVICE raw::vector to_vector(float x, float y = 0, float z = 0)
{
    return {x, y, z};
}

TEXSURF_DEVICE int3 to_int3(int x, int y = 0, int z = 0)
{
    return {x, y, z};
}

} // namespace detail

template <raw::shape Shape, class Value, coordinates Coordinates, class Axes, class Layers>
struct basic_texture;

/**
 * A `cudaTextureObject_t` with a type, and of its size: a kernel can take one in its place.
 *
 * `Value` is one, two or four of `float`, or of `int` or `unsigned` for those formats. Calls take a
 * coordinate for each axis, then the layer if there are layers. The `sample` calls take the
 * texture's own coordinates. All others count texels of the first level, whose centres are at
 * i + 0.5; they follow the texture's address modes, and are not for cubes.
 */
template <raw::shape Shape, class Value, coordinates Coordinates, class... Real, class... Layer>
struct basic_texture<Shape, Value, Coordinates, detail::list<Real...>, detail::list<Layer...>> {
    using value = Value;

    handle object;

    /** Returns the size of the first level, in texels. An absent axis is 1. */
    TEXSURF_DEVICE int3 size() const
    {
        int3 size = {1, 1, 1};
        asm("txq.width.b32 %0, [%1];" : "=r"(size.x) : "l"(object));
        if (sizeof...(Real) > 1)
            asm("txq.height.b32 %0, [%1];" : "=r"(size.y) : "l"(object));
        if (Shape == raw::shape::volume)
            asm("txq.depth.b32 %0, [%1];" : "=r"(size.z) : "l"(object));
        return size;
    }

    /** Returns the hardware's sample, filtered and addressed as the texture's sampler says. */
    TEXSURF_DEVICE value sample(Real... at, Layer... layer) const
    {
        return narrow(unit::sample(object, detail::to_vector(at...), layer...));
    }

    /** Returns the sample at the level of detail @p lod, for a texture that has a mip filter. */
    TEXSURF_DEVICE value sample_level(Real... at, Layer... layer, float lod) const
    {
        return narrow(
            unit::sample_level(object, detail::to_vector(at...), first_of(layer...), lod));
    }

    /** Returns the sample at the level that suits a footprint with these two sides. */
    TEXSURF_DEVICE value sample_gradient(Real... at, Layer... layer, raw::vector along_x,
                                         raw::vector along_y) const
    {
        return narrow(unit::sample_gradient(object, detail::to_vector(at...), first_of(layer...),
                                            along_x, along_y));
    }

    /** @name The same three, with residency
     * Returns the sample, and whether all of its texels were resident. For 2D, layered 2D and 3D
     * textures, from compute capability 6.0 on.
     *
     * @since 0.2
     * @{ */
    TEXSURF_DEVICE fetched<value> try_sample(Real... at, Layer... layer) const
    {
        return narrow(reporting::sample(object, detail::to_vector(at...), layer...));
    }

    TEXSURF_DEVICE fetched<value> try_sample_level(Real... at, Layer... layer, float lod) const
    {
        return narrow(
            reporting::sample_level(object, detail::to_vector(at...), first_of(layer...), lod));
    }

    TEXSURF_DEVICE fetched<value>
    try_sample_gradient(Real... at, Layer... layer, raw::vector along_x, raw::vector along_y) const
    {
        return narrow(reporting::sample_gradient(object, detail::to_vector(at...),
                                                 first_of(layer...), along_x, along_y));
    }
    /** @} */

    /**
     * Call `visit(tile)` for each tile that sample_level() needs. For sample(), `lod` is 0.
     *
     * @since 0.2
     */
    template <class Visit>
    static TEXSURF_DEVICE void for_each_tile(const texsurf_tile_finder &finder, Real... at,
                                             Layer... layer, float lod, Visit visit)
    {
        raw::vector in = detail::to_vector(at...);
        texsurf_needed_tiles needed;
        texsurf_find_sample_tiles(&finder, in.x, in.y, in.z, first_of(layer...), lod, &needed);
        for (unsigned i = 0; i < needed.count; i++)
            visit(texsurf_needed_tile(&needed, i));
    }

    /**
     * The same for sample_gradient(). It may visit some tiles that the fetch just misses.
     *
     * @since 0.2
     */
    template <class Visit>
    static TEXSURF_DEVICE void for_each_tile(const texsurf_tile_finder &finder, Real... at,
                                             Layer... layer, raw::vector along_x,
                                             raw::vector along_y, Visit visit)
    {
        raw::vector in = detail::to_vector(at...);
        const float x[] = {along_x.x, along_x.y, along_x.z},
                    y[] = {along_y.x, along_y.y, along_y.z};
        texsurf_needed_tiles needed;
        texsurf_find_gradient_tiles(&finder, in.x, in.y, in.z, first_of(layer...), x, y, &needed);
        for (unsigned i = 0; i < needed.count; i++)
            visit(texsurf_needed_tile(&needed, i));
    }

    /** Returns the sample at the centre of one texel. */
    TEXSURF_DEVICE value texel(detail::index<Real>... at, Layer... layer) const
    {
        int3 in = detail::to_int3(at...);
        return read(layer...)(in.x, in.y, in.z);
    }

    /** Returns the linear blend with full-precision weights, where the hardware's have 8 bits. */
    TEXSURF_DEVICE value exact(Real... at, Layer... layer) const
    {
        return interpolate<linear_filter>(read(layer...), at...);
    }

    /** Returns the derivatives of exact(), for a step of one texel. */
    TEXSURF_DEVICE gradient<value> exact_gradient(Real... at, Layer... layer) const
    {
        return differentiate<linear_filter>(read(layer...), at...);
    }

    /** Returns the cubic B-spline, which smooths texels or interpolates prefiltered ones. */
    TEXSURF_DEVICE value cubic(Real... at, Layer... layer) const
    {
        return interpolate<cubic_filter>(read(layer...), at...);
    }

    /** Returns the derivatives of cubic(), for a step of one texel. */
    TEXSURF_DEVICE gradient<value> cubic_gradient(Real... at, Layer... layer) const
    {
        return differentiate<cubic_filter>(read(layer...), at...);
    }

    /** Returns cubic() from 2, 4 or 8 fetches, with 8-bit weights. It needs the linear filter. */
    TEXSURF_DEVICE value fast_cubic(Real... at, Layer... layer) const
    {
        const paired_taps pairs[3] = {pair_cubic_taps(at)...};
        const reader from = read(layer...);
        auto fetch = [&](int i, int j, int k) {
            return from.at({pairs[0].positions[i], pairs[1].positions[j], pairs[2].positions[k]});
        };
        return convolve(fetch, pair_cubic_taps(at).axis...);
    }

  private:
    using wide = typename channels<Value>::wide;
    using unit = raw::texture<Shape, wide>;
    using reporting = raw::texture<Shape, fetched<wide>>;
    static constexpr bool is_cube = Shape == raw::shape::cube || Shape == raw::shape::cube_layers;

    static TEXSURF_DEVICE value narrow(wide sample)
    {
        return channels<Value>::narrow(sample);
    }

    static TEXSURF_DEVICE fetched<value> narrow(fetched<wide> sample)
    {
        return {narrow(sample.value), sample.resident};
    }

    static TEXSURF_DEVICE unsigned first_of(unsigned layer = 0)
    {
        return layer;
    }

    /* One layer, by texel coordinates. */
    struct reader {
        handle object;
        unsigned layer;
        raw::vector scale;

        TEXSURF_DEVICE value at(raw::vector in) const
        {
            return narrow(
                unit::sample(object, {in.x * scale.x, in.y * scale.y, in.z * scale.z}, layer));
        }

        TEXSURF_DEVICE value operator()(int x, int y, int z) const
        {
            return at({float(x) + 0.5F, float(y) + 0.5F, float(z) + 0.5F});
        }
    };

    TEXSURF_DEVICE reader read(unsigned layer = 0) const
    {
        static_assert(!is_cube, "a cube is sampled by direction");
        int3 texels = Coordinates == coordinates::normalized ? size() : int3{1, 1, 1};
        return {object, layer, {1 / float(texels.x), 1 / float(texels.y), 1 / float(texels.z)}};
    }
};

#define TEXSURF_TEXTURE(name, which, Layers, ...)                                                  \
    template <class Value = float4, coordinates Coordinates = coordinates::texels>                 \
    using name =                                                                                   \
        basic_texture<raw::shape::which, Value, Coordinates, detail::list<__VA_ARGS__>, Layers>

TEXSURF_TEXTURE(texture_1d, line, detail::list<>, float);
TEXSURF_TEXTURE(texture_2d, plane, detail::list<>, float, float);
TEXSURF_TEXTURE(texture_3d, volume, detail::list<>, float, float, float);
TEXSURF_TEXTURE(texture_1d_layered, line_layers, detail::list<unsigned>, float);
TEXSURF_TEXTURE(texture_2d_layered, plane_layers, detail::list<unsigned>, float, float);
TEXSURF_TEXTURE(texture_cube, cube, detail::list<>, float, float, float);
TEXSURF_TEXTURE(texture_cube_layered, cube_layers, detail::list<unsigned>, float, float, float);

#undef TEXSURF_TEXTURE

/** A texture on linear memory. */
template <class Value = float4> struct texture_linear {
    using value = Value;

    handle object;

    /** Returns one texel, or 0 for an index out of range. */
    TEXSURF_DEVICE value texel(int index) const
    {
        using wide = typename channels<Value>::wide;
        return channels<Value>::narrow(raw::linear<wide>::fetch(object, index));
    }
};

} // namespace texsurf

#endif
