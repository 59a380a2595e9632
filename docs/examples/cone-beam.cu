/*
 * The kernels of cone-beam.c. Lengths count voxels, from the centre of the volume. The source
 * circles the z axis at some distance, and the detector is scaled so that it passes through that
 * axis with pixels of size 1. A view's direction is that of the detector's rows.
 */
#include "tomography.cuh"

/* A thread for each pixel of each view. */
extern "C" __global__ void project(const ellipsoid *phantom, int parts, const float2 *directions,
                                   int pixels, int views, float distance, float *projections)
{
    int3 at = texsurf::thread_position();
    if (at.x >= pixels || at.y >= pixels || at.z >= views)
        return;
    float2 along = directions[at.z];
    float u = at.x + 0.5F - pixels / 2.0F, v = at.y + 0.5F - pixels / 2.0F;
    float unit = rsqrtf(distance * distance + u * u + v * v);
    projections[(size_t(at.z) * pixels + at.y) * pixels + at.x] =
        line_integral(phantom, parts, {u * along.x, u * along.y, v},
                      {(u * along.x - distance * along.y) * unit,
                       (u * along.y + distance * along.x) * unit, v * unit});
}

/* A block for each eight rows of each view. A ray is first weighted by the cosine of its slant. */
extern "C" __global__ void filter(const float *projections, int pixels, float distance,
                                  texsurf::surface_2d_layered<texsurf::r32f> filtered)
{
    int first = blockIdx.x * filtered_rows, view = blockIdx.y;
    ramp_filter(
        pixels,
        [&](int row, int bin) {
            float u = bin + 0.5F - pixels / 2.0F, v = first + row + 0.5F - pixels / 2.0F;
            return projections[(size_t(view) * pixels + first + row) * pixels + bin] * distance *
                   rsqrtf(distance * distance + u * u + v * v);
        },
        [&](int bin, const float *rows) {
            for (int row = 0; row < filtered_rows; row++)
                filtered.store(bin, first + row, view, rows[row]);
        });
}

/* Adds some views to the volume. A thread takes a column of voxels, which share all but v. */
extern "C" __global__ void backproject(texsurf::texture_2d_layered<float> filtered,
                                       const float2 *__restrict__ directions, int first_view,
                                       int end_view, int views, int pixels, float distance,
                                       texsurf::surface_3d<texsurf::r32f> volume)
{
    int2 at = place_in_quads();
    int first_z = blockIdx.z * tile;
    float half = gridDim.x * tile / 2.0F;
    float x = at.x + 0.5F - half, y = at.y + 0.5F - half, z = first_z + 0.5F - half;

    float sums[tile] = {};
    for (int view = first_view; view < end_view; view++) {
        float2 along = directions[view];
        float scale = __fdividef(distance, distance + y * along.x - x * along.y);
        float u = (x * along.x + y * along.y) * scale + pixels / 2.0F;
        float v = z * scale + pixels / 2.0F;
#pragma unroll
        for (int i = 0; i < tile; i++)
            sums[i] += scale * scale * filtered.sample(u, v + i * scale, view);
    }
#pragma unroll
    for (int i = 0; i < tile; i++)
        sums[i] = volume.load(at.x, at.y, first_z + i) + sums[i] * (pi / views);
#pragma unroll
    for (int i = 0; i < tile; i++)
        volume.store(at.x, at.y, first_z + i, sums[i]);
}
