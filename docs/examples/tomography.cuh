/* What the kernels of the two tomography examples share. */
#include <texsurf/device.cuh>

constexpr int filtered_rows = 8;
constexpr int tile = 16;
constexpr int max_bins = 1024;
constexpr float pi = 3.14159265F;

struct ellipsoid {
    float centre[3];
    float radii[3];
    float density;
};

/* The phantom's density, summed along the line through a point in a direction of length 1. */
__device__ inline float line_integral(const ellipsoid *parts, int count, const float (&point)[3],
                                      const float (&direction)[3])
{
    float sum = 0;
    for (const ellipsoid *part = parts; part < parts + count; part++) {
        float a = 0, b = 0, c = -1;
        for (int axis = 0; axis < 3; axis++) {
            float start = (point[axis] - part->centre[axis]) / part->radii[axis];
            float step = direction[axis] / part->radii[axis];
            a += step * step;
            b += step * start;
            c += start * start;
        }
        sum += part->density * 2 * sqrtf(fmaxf(b * b - a * c, 0)) / a;
    }
    return sum;
}

/*
 * A block convolves eight rows, read by load(row, bin), with the ramp filter of Ramachandran and
 * Lakshminarayanan: 1/4 at the centre, -1 / (pi n)^2 at odd distances n, and 0 at even ones.
 */
template <class Load, class Store> __device__ void ramp_filter(int bins, Load load, Store store)
{
    __shared__ __align__(16) float rows[max_bins][filtered_rows];
    for (int bin = threadIdx.x; bin < bins; bin += blockDim.x)
        for (int row = 0; row < filtered_rows; row++)
            rows[bin][row] = load(row, bin);
    __syncthreads();

    for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) {
        float sums[filtered_rows];
        for (int row = 0; row < filtered_rows; row++)
            sums[row] = rows[bin][row] / 4;
        int other = (bin + 1) % 2;
        for (float distance = bin - other; other < bins; other += 2, distance -= 2) {
            float weight = __fdividef(-1 / (pi * pi), distance * distance);
            for (int row = 0; row < filtered_rows; row++)
                sums[row] += weight * rows[other][row];
        }
        store(bin, sums);
    }
}

/* The texture unit serves four threads at once, and fastest if they are a square of neighbours. */
__device__ inline int2 place_in_quads()
{
    int thread = threadIdx.x;
    return {int(blockIdx.x) * tile + ((thread & 1) | (thread >> 1 & 6) | (thread >> 2 & 8)),
            int(blockIdx.y) * tile + ((thread >> 1 & 1) | (thread >> 3 & 2) | (thread >> 4 & 12))};
}
