/* The baseline of the resampling rows: a thread for each texel, and a fetch for each tap. */
#include <texsurf/device.cuh>

using result_volume = texsurf::surface_3d<texsurf::r32f>;

struct matrix {
    float rows[3][4];
};

template <class Sample>
__device__ void rotate(const matrix &map, result_volume result, Sample sample)
{
    int3 at = texsurf::thread_position();
    auto along = [&](const float *row) {
        return row[0] * (at.x + 0.5F) + row[1] * (at.y + 0.5F) + row[2] * (at.z + 0.5F) + row[3];
    };
    result.store(at.x, at.y, at.z,
                 sample(along(map.rows[0]), along(map.rows[1]), along(map.rows[2])));
}

extern "C" __global__ void rotate_linear(texsurf::texture_3d<float> volume, const matrix map,
                                         result_volume result)
{
    rotate(map, result, [&](float x, float y, float z) { return volume.sample(x, y, z); });
}

extern "C" __global__ void
rotate_cubic(texsurf::texture_3d<float, texsurf::coordinates::normalized> volume, const matrix map,
             result_volume result)
{
    rotate(map, result, [&](float x, float y, float z) { return volume.cubic(x, y, z); });
}
