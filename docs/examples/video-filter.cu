/* The kernels of video-filter.c. */
#include <texsurf/device.cuh>

/* BT.709 in limited range, with the nearest chroma. */
extern "C" __global__ void to_rgba(texsurf::texture_2d<float> luma,
                                   texsurf::texture_2d<float2> chroma,
                                   texsurf::surface_2d<texsurf::rgba8> out, int width, int height)
{
    int3 at = texsurf::thread_position();
    if (at.x >= width || at.y >= height)
        return;
    float2 colour = chroma.sample((at.x + 0.5f) / 2, (at.y + 0.5f) / 2);
    float light = (luma.sample(at.x + 0.5f, at.y + 0.5f) * 255 - 16) / 219;
    float cb = (colour.x * 255 - 128) / 224, cr = (colour.y * 255 - 128) / 224;
    out.store(
        at.x, at.y,
        float4{light + 1.5748f * cr, light - 0.1873f * cb - 0.4681f * cr, light + 1.8556f * cb, 1});
}

/* The host program's long kernel. It runs until flags[0] is set, and sets flags[1] as it ends. */
extern "C" __global__ void linger(volatile unsigned *flags, long long most_cycles)
{
    for (long long start = clock64(); !flags[0] && clock64() - start < most_cycles;)
        continue;
    flags[1] = 1;
}
