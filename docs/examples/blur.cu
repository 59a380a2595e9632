/*
 * A Gaussian blur that needs no host code:
 *
 *     texsurf run blur.cu blur tex:camera.png surf:out=blurred.png f32:2.5
 *
 * That is for a grey image. For a colour one, add -DFORMAT=rgba8.
 */
#include <texsurf/device.cuh>

#ifndef FORMAT
#define FORMAT r8
#endif

using texel = texsurf::FORMAT::value;

extern "C" __global__ void blur(texsurf::texture_2d<texel> in,
                                texsurf::surface_2d<texsurf::FORMAT> out, float sigma)
{
    int3 at = texsurf::thread_position();
    int radius = int(ceilf(3 * sigma));
    texel sum = {};
    float total = 0;
    for (int y = -radius; y <= radius; y++) {
        for (int x = -radius; x <= radius; x++) {
            float weight = x || y ? expf(-float(x * x + y * y) / (2 * sigma * sigma)) : 1;
            sum = texsurf::add_scaled(sum, weight, in.texel(at.x + x, at.y + y));
            total += weight;
        }
    }
    out.store(at.x, at.y, texsurf::add_scaled(texel{}, 1 / total, sum));
}
