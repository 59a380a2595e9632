/* Resampling by the cubic B-spline. */
#include "resample/texel.cuh"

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

/* Rows start at a multiple of four texels. The padding spreads a warp's taps over the banks. */
constexpr int side = TXS_CUBIC_BOX;
constexpr int row_groups = (side + 3) / 4;
constexpr int row_floats = 4 * row_groups;
constexpr int slice_floats = side * row_floats + 16;
__shared__ __align__(16) float box[side * slice_floats];
__shared__ int box_first[3];
__shared__ int box_last[3];

/* Positions are monotonic along each axis, rounded as they are, so corners bound them. */
__device__ int first_tap_of_tile(const txs_resample_job &job, int3 corner, int axis, bool highest)
{
    const double *row = job.matrix[axis];
    auto end = [&](int along) { return (row[along] > 0) == highest ? tile - 1 : 0; };
    double position = txs_map(row, corner.x + end(0), corner.y + end(1), corner.z + end(2));
    return txs_cubic_first(txs_split_position(position, 0.5).texel, job.size[axis],
                           job.address[axis]);
}

/* Four texels of a row. One surface load costs a fraction of four fetches. */
__device__ uint4 load_group(const txs_resample_job &job, int x, int y, int z)
{
    if (job.surface && x >= 0 && x + 4 <= job.size[0])
        return raw::surface<raw::geometry::volume, 16>::load(job.surface, 4 * x, y, z);
    const place<shape::volume, 3> source(job, {});
    auto fetch = [&](int i) {
        return texsurf_float_to_bits(source.fetch(source.centre(0, x + i), y + 0.5F, z + 0.5F).x);
    };
    return {fetch(0), fetch(1), fetch(2), fetch(3)};
}

/* A thread takes a group in every third slice, and starts all its loads before it needs one. */
__device__ void fill_box(const txs_resample_job &job)
{
    constexpr int step = TXS_RESAMPLE_THREADS / (row_groups * side);
    constexpr int loads = (side + step - 1) / step;
    int j = threadIdx.x % side;
    int i = threadIdx.x / side % row_groups * 4;
    int k = threadIdx.x / side / row_groups;
    if (k >= step || box_first[0] + i > box_last[0] || box_first[1] + j > box_last[1])
        return;

    int y = txs_address(box_first[1] + j, job.size[1], job.address[1]);
    int depth = box_last[2] - box_first[2] + 1;
    uint4 groups[loads];
#pragma unroll
    for (int n = 0; n < loads; n++) {
        if (k + n * step < depth)
            groups[n] =
                load_group(job, box_first[0] + i, y,
                           txs_address(box_first[2] + k + n * step, job.size[2], job.address[2]));
    }
#pragma unroll
    for (int n = 0; n < loads; n++) {
        if (k + n * step < depth)
            *reinterpret_cast<uint4 *>(box + (k + n * step) * slice_floats + j * row_floats + i) =
                groups[n];
    }
}

} // namespace

/*
 * A volume of one channel under a matrix that does not shrink it much. Fetching 64 taps for each
 * texel is bound by the texture unit; this loads about 10, and takes the taps from shared memory.
 */
extern "C" __global__ void __launch_bounds__(TXS_RESAMPLE_THREADS)
    cubic_tiles(const txs_resample_job job)
{
    int3 corner = tile_corner(job, blockIdx.x, tile, tile, tile);
    int thread = threadIdx.x;
    if (thread < 3) {
        box_first[thread] = first_tap_of_tile(job, corner, thread, false) & (thread == 0 ? ~3 : ~0);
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
        float sum =
            convolve([](int i, int j, int k) { return box[k * slice_floats + j * row_floats + i]; },
                     taps.along[0], taps.along[1], taps.along[2]);
        store(job, at, encode(job, sum + taps.border * job.border[0]));
    }
}
#endif
