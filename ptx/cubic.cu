/* Resampling by the cubic B-spline. */
#include "resample_texel.cuh"

namespace
{

/* The taps of a sample on each axis, and the border's share of it. */
struct footprint {
    taps<4> along[3];
    float border;
};

template <int Axes, class Position>
__device__ footprint find_footprint(const txs_resample_job &job, Position position)
{
    footprint found = {};
#pragma unroll
    for (int axis = 0; axis < Axes; axis++) {
        txs_cubic_taps taps =
            txs_find_cubic_taps(position(axis), job.size[axis], job.address[axis]);
        const float *weights = taps.weights;
        found.along[axis] = {taps.first, {weights[0], weights[1], weights[2], weights[3]}};
        found.border = txs_join_shares(found.border, taps.border);
    }
    return found;
}

} // namespace

extern "C" __global__ void resample_cubic(const txs_resample_job job)
{
    resample(job, [&](auto source) {
        footprint taps = find_footprint<decltype(source)::axes>(
            job, [&](int axis) { return source.position(axis); });
        return encode(job, add_scaled(source.blend(taps.along), taps.border, value_of(job.border)));
    });
}

#if RESAMPLE_CHANNELS == 1
namespace
{

constexpr int tile = TXS_CUBIC_TILE;

/* With 18 a side, the taps of 4x4x2 neighbours spread well over the banks under any rotation. */
__shared__ float box[TXS_CUBIC_BOX][TXS_CUBIC_BOX][TXS_CUBIC_BOX];
__shared__ int box_first[3];
__shared__ int box_last[3];

/* Positions are monotonic along each axis, rounded as they are, so corners bound them. */
__device__ int first_tap_of_tile(const txs_resample_job &job, int3 corner, int axis, bool highest)
{
    const double *row = job.matrix[axis];
    auto side = [&](int along) { return (row[along] > 0) == highest ? tile - 1 : 0; };
    double position = txs_map(row, corner.x + side(0), corner.y + side(1), corner.z + side(2));
    return txs_cubic_first(txs_split_position(position, 0.5).texel, job.size[axis],
                           job.address[axis]);
}

/* A thread takes a column along z, and has all its fetches under way before it needs the first. */
__device__ void fill_box(const txs_resample_job &job)
{
    const place<shape::volume, 3> source(job, {});
    int width = box_last[0] - box_first[0] + 1;
    int height = box_last[1] - box_first[1] + 1;
    int depth = box_last[2] - box_first[2] + 1;
    __shared__ float slices[TXS_CUBIC_BOX];
    if (threadIdx.x < TXS_CUBIC_BOX)
        slices[threadIdx.x] = source.centre(2, box_first[2] + threadIdx.x);
    __syncthreads();

    for (int column = threadIdx.x; column < width * height; column += TXS_RESAMPLE_THREADS) {
        int i = column % width, j = column / width;
        float x = source.centre(0, box_first[0] + i), y = source.centre(1, box_first[1] + j);
        float fetched[TXS_CUBIC_BOX];
#pragma unroll
        for (int k = 0; k < TXS_CUBIC_BOX; k++)
            fetched[k] = k < depth ? source.fetch(x, y, slices[k]).x : 0;
#pragma unroll
        for (int k = 0; k < TXS_CUBIC_BOX; k++)
            box[k][j][i] = fetched[k];
    }
}

} // namespace

/*
 * A volume of one channel under a matrix that does not shrink it much. Fetching 64 taps for each
 * texel is bound by the texture unit; this fetches about 8, and takes the taps from shared memory.
 */
extern "C" __global__ void __launch_bounds__(TXS_RESAMPLE_THREADS)
    cubic_tiles(const txs_resample_job job)
{
    int3 corner = tile_corner(job, tile, tile, tile);
    int thread = threadIdx.x;
    if (thread < 3) {
        box_first[thread] = first_tap_of_tile(job, corner, thread, false);
        box_last[thread] = first_tap_of_tile(job, corner, thread, true) + 3;
    }
    __syncthreads();
    fill_box(job);
    __syncthreads();

    int3 at = {corner.x + (thread & 3) + (thread >> 3 & 4),
               corner.y + (thread >> 2 & 3) + (thread >> 4 & 4),
               corner.z + (thread >> 4 & 1) + (thread >> 6 & 2)};
    for (; at.z < corner.z + tile && is_inside(job, at); at.z += tile / 2) {
        footprint taps = find_footprint<3>(
            job, [&](int axis) { return txs_map(job.matrix[axis], at.x, at.y, at.z); });
        for (int axis = 0; axis < 3; axis++)
            taps.along[axis].first -= box_first[axis];
        float sum = convolve([](int i, int j, int k) { return box[k][j][i]; }, taps.along[0],
                             taps.along[1], taps.along[2]);
        store(job, at, encode(job, sum + taps.border * job.border[0]));
    }
}
#endif
