/* The kernels of sparse-volume.c. Those that make voxels stand for a scan on a disk. */
#include <texsurf/device.cuh>

/* The voxels from a point to the surface, or fewer. It is a ball that is filled with a gyroid. */
static __device__ float distance_to_surface(float x, float y, float z, float size)
{
    const float turns = 28;
    x = x / size - 0.5F, y = y / size - 0.5F, z = z / size - 0.5F;
    float gyroid = sinf(turns * x) * cosf(turns * y) + sinf(turns * y) * cosf(turns * z) +
                   sinf(turns * z) * cosf(turns * x);
    float wall = (fabsf(gyroid) - 0.3F) / (turns * 1.75F);
    return fmaxf(sqrtf(x * x + y * y + z * z) - 0.47F, wall) * size;
}

/* The voxels rise from 0 to 1 within this distance to either side of the surface. */
constexpr float rim = 4;

/* A stack of boxes, each with a corner of its own. */
extern "C" __global__ void make_voxels(unsigned char *stack, const uint3 *corners, uint3 box,
                                       unsigned boxes, float size)
{
    int3 at = texsurf::thread_position();
    unsigned y = at.y % box.y, z = at.y / box.y;
    if (at.x >= box.x || z >= box.z || at.z >= boxes)
        return;
    uint3 corner = corners[at.z];
    float distance = distance_to_surface(corner.x + at.x, corner.y + y, corner.z + z, size);
    stack[(size_t(at.z) * box.z * box.y + at.y) * box.x + at.x] =
        255 * __saturatef(0.5F - distance / (2 * rim));
}

/* A small volume that tells rays where there is nothing to load. */
extern "C" __global__ void make_outline(texsurf::surface_3d<texsurf::r8> outline, unsigned cell,
                                        float size)
{
    int3 at = texsurf::thread_position();
    float distance =
        distance_to_surface((at.x + 0.5F) * cell, (at.y + 0.5F) * cell, (at.z + 0.5F) * cell, size);
    outline.store(at.x, at.y, at.z, distance < 0.87F * (cell + 3) + rim);
}

/* As in sparse-volume.c. */
struct ray {
    unsigned step;
    float last_value;
    unsigned needed_count;
    unsigned needed[8];
};

/* Each ray goes on from where it stopped, until it hits the surface or meets a hole. */
extern "C" __global__ void cast(texsurf::texture_3d<float> volume, texsurf_tile_finder finder,
                                texsurf::texture_3d<float> outline, unsigned cell, ray *rays,
                                unsigned char *picture, int side)
{
    int3 pixel = texsurf::thread_position();
    if (pixel.x >= side || pixel.y >= side)
        return;
    ray &ray = rays[pixel.y * side + pixel.x];
    const float size = volume.size().x;
    const float stride = 2;
    const unsigned steps = size / stride;
    if (ray.step >= steps)
        return;

    /* The camera's axes are the columns of a rotation. */
    float u = ((pixel.x + 0.5F) / side - 0.5F) * size, v = ((pixel.y + 0.5F) / side - 0.5F) * size;
    float last = ray.last_value;
    unsigned step = ray.step, count = 0;
    for (; step < steps; step++) {
        float w = step * stride - size / 2;
        float x = size / 2 + 0.8F * u - 0.168F * v + 0.576F * w;
        float y = size / 2 + 0.96F * v + 0.28F * w;
        float z = size / 2 - 0.6F * u - 0.224F * v + 0.768F * w;
        texsurf::fetched<float> got = {0, true};
        if (outline.sample(x / cell, y / cell, z / cell) > 0)
            got = volume.try_sample(x, y, z);
        if (!got.resident) {
            volume.for_each_tile(finder, x, y, z, 0,
                                 [&](unsigned tile) { ray.needed[count++] = tile; });
            break;
        }
        if (got.value > 0.5F) {
            /* The rise along the ray is the light of a lamp at the camera. */
            float facing = __saturatef((got.value - last) * 2 * rim / stride);
            picture[pixel.y * side + pixel.x] = (40 + 215 * facing) * (1 - float(step) / steps);
            step = steps;
            break;
        }
        last = got.value;
    }
    ray.step = step;
    ray.last_value = last;
    ray.needed_count = count;
}
