/**
 * @file
 * Textures and surfaces for your kernels. It is built in for NVRTC, compiles as C++14 under nvcc
 * and clang, and needs no header of the toolkit.
 *
 *     extern "C" __global__ void halve(texsurf::texture_2d<float4> in,
 *                                      texsurf::surface_2d<texsurf::rgba8> out)
 *     {
 *         int3 at = texsurf::thread_position();
 *         out.store(at.x, at.y, in.exact(2 * at.x + 1, 2 * at.y + 1));
 *     }
 *
 * These calls cannot fail, and own nothing: the host keeps each texture and surface alive. The
 * headers in device/ describe them.
 *
 * @since 0.1
 */
#ifndef TEXSURF_DEVICE_CUH
#define TEXSURF_DEVICE_CUH

#include <texsurf/device/surface.cuh>
#include <texsurf/device/texture.cuh>
#include <texsurf/device/video.cuh>

namespace texsurf
{

/** Returns this thread's place in the launch. Blocks are whole, so it may lie past the extent. */
TEXSURF_DEVICE int3 thread_position()
{
#define TEXSURF_ALONG(axis)                                                                        \
    asm("{ .reg .u32 b, n, t; mov.u32 b, %%ctaid." #axis "; mov.u32 n, %%ntid." #axis              \
        "; mov.u32 t, %%tid." #axis "; mad.lo.u32 %0, b, n, t; }"                                  \
        : "=r"(at.axis))
    int3 at;
    TEXSURF_ALONG(x);
    TEXSURF_ALONG(y);
    TEXSURF_ALONG(z);
    return at;
#undef TEXSURF_ALONG
}

} // namespace texsurf

#endif
