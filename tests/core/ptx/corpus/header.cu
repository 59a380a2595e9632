/* The types of the device header, for every shape. */
#include "common.cuh"

#include <texsurf/device.cuh>

using namespace texsurf;

KERNEL typed_line(texture_1d<float> in, surface_1d<r32f> out)
{
    out.store(X, in.texel(X));
}

KERNEL typed_plane(texture_2d<float> in, surface_2d<r32f> out)
{
    int3 at = thread_position();
    out.store(at.x, at.y, in.exact(U, V));
}

KERNEL typed_bounded(texture_2d<float> in, surface_2d<r32f> out)
{
    if (X < in.size().x)
        out.store(X, Y, in.texel(X, Y));
}

KERNEL typed_volume(texture_3d<unsigned> in, surface_3d<r32_uint> out)
{
    out.store(X, Y, Z, in.texel(X, Y, Z));
}

KERNEL typed_lines(texture_1d_layered<float> in, surface_1d_layered<r32f> out)
{
    out.store(X, Z, in.sample_level(U, Z, 0));
}

KERNEL typed_planes(texture_2d_layered<float> in, surface_2d_layered<r32f> out)
{
    out.store(X, Y, Z, in.sample_gradient(U, V, Z, {}, {}));
}

KERNEL typed_cube(texture_cube<float> in, surface_cube<r32f> out)
{
    direction d = aim();
    out.store(X, Y, Z, in.sample(d.x, d.y, d.z));
}

KERNEL typed_cubes(texture_cube_layered<float> in, surface_cube_layered<r32f> out)
{
    direction d = aim();
    out.store(X, Y, Z, in.sample(d.x, d.y, d.z, Z / 6));
}

KERNEL typed_linear(texture_linear<int> in, surface_1d<r32_sint> out)
{
    out.store(X, in.texel(X));
}

KERNEL typed_load(surface_1d_layered<r32f> in, surface_1d_layered<r32f> out)
{
    out.store(X, Z, in.load(X, Z));
}
