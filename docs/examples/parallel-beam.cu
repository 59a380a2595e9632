/* The kernels of parallel-beam.c. Lengths count voxels, from the centre of the volume. */
#include "tomography.cuh"

/* A thread for each bin of each angle of each slice. */
extern "C" __global__ void project(const ellipsoid *phantom, int parts, const float2 *directions,
                                   int side, int angles, int slices, float *sinograms)
{
    int3 at = texsurf::thread_position();
    if (at.x >= side || at.y >= angles || at.z >= slices)
        return;
    float2 along = directions[at.y];
    float u = at.x + 0.5F - side / 2.0F;
    sinograms[(size_t(at.z) * angles + at.y) * side + at.x] =
        line_integral(phantom, parts, {u * along.x, u * along.y, at.z + 0.5F - slices / 2.0F},
                      {-along.y, along.x, 0});
}

/* A block for each angle of each eight slices. Two slices share a texel, and so each fetch. */
extern "C" __global__ void filter(const float *sinograms, int side, int angles,
                                  texsurf::surface_2d_layered<texsurf::rg32f> filtered)
{
    int angle = blockIdx.x, first = blockIdx.y * filtered_rows;
    ramp_filter(
        side,
        [&](int row, int bin) {
            return sinograms[(size_t(first + row) * angles + angle) * side + bin];
        },
        [&](int bin, const float *rows) {
            for (int row = 0; row < filtered_rows; row += 2)
                filtered.store(bin, angle, (first + row) / 2, {rows[row], rows[row + 1]});
        });
}

/* A thread for each voxel of each eight slices, which all meet the detector at one place. */
extern "C" __global__ void backproject(texsurf::texture_2d_layered<float2> filtered,
                                       const float2 *__restrict__ directions, int side, int angles,
                                       float *volume)
{
    constexpr int pairs = filtered_rows / 2;
    int2 at = place_in_quads();
    int first_pair = blockIdx.z * pairs;
    float x = at.x + 0.5F - side / 2.0F, y = at.y + 0.5F - side / 2.0F;

    float2 sums[pairs] = {};
#pragma unroll 4
    for (int angle = 0; angle < angles; angle++) {
        float u = x * directions[angle].x + y * directions[angle].y + side / 2.0F;
        for (int i = 0; i < pairs; i++)
            sums[i] =
                texsurf::add_scaled(sums[i], 1, filtered.sample(u, angle + 0.5F, first_pair + i));
    }

    size_t area = size_t(side) * side;
    float *voxel = volume + 2 * first_pair * area + at.y * side + at.x;
    for (int i = 0; i < pairs; i++) {
        voxel[2 * i * area] = sums[i].x * (pi / angles);
        voxel[(2 * i + 1) * area] = sums[i].y * (pi / angles);
    }
}
