/* A batch of samples, one for each thread. */
#include "jobs.h"

#include <texsurf/device.cuh>

using namespace texsurf::raw;
using u64 = unsigned long long;

namespace
{

__device__ unsigned *value_at(const txs_rows &rows, u64 row, unsigned column)
{
    return reinterpret_cast<unsigned *>(rows.address + row * rows.stride_row +
                                        column * rows.stride_column);
}

/* Hands out the values of one row of coordinates, from left to right. */
struct row_reader {
    const txs_rows &rows;
    u64 row;
    unsigned column;

    __device__ float next()
    {
        return texsurf_bits_to_float(*value_at(rows, row, column++));
    }

    template <int Axes> __device__ vector next_vector()
    {
        return {next(), Axes > 1 ? next() : 0, Axes > 2 ? next() : 0};
    }
};

template <class Result, shape Shape, int Axes, bool Layered>
__device__ Result sample_shape(const txs_sample_job &job, row_reader &row)
{
    using sampled = texture<Shape, Result>;
    vector at = row.next_vector<Axes>();
    /* The conversion truncates, and takes negative numbers and NaN to 0. */
    unsigned layer = Layered ? min(__float2uint_rz(row.next()), job.last_layer) : 0;

    if (job.fetch == TXS_SAMPLE_LEVEL)
        return sampled::sample_level(job.texture, at, layer, row.next());
    if (job.fetch == TXS_SAMPLE_GRADIENT) {
        vector along_x = row.next_vector<Axes>();
        return sampled::sample_gradient(job.texture, at, layer, along_x, row.next_vector<Axes>());
    }
    return sampled::sample(job.texture, at, layer);
}

template <class Result> __device__ Result gather_row(const txs_sample_job &job, row_reader &row)
{
    vector at = row.next_vector<2>();
    switch (job.fetch - TXS_SAMPLE_GATHER) {
    case 0:
        return gather<0, Result>::fetch(job.texture, at.x, at.y);
    case 1:
        return gather<1, Result>::fetch(job.texture, at.x, at.y);
    case 2:
        return gather<2, Result>::fetch(job.texture, at.x, at.y);
    default:
        return gather<3, Result>::fetch(job.texture, at.x, at.y);
    }
}

template <class Result> __device__ Result sample_row(const txs_sample_job &job, row_reader row)
{
    if (job.fetch == TXS_SAMPLE_INDEX)
        return linear<Result>::fetch(job.texture, int(*value_at(row.rows, row.row, 0)));
    if (job.fetch >= TXS_SAMPLE_GATHER)
        return gather_row<Result>(job, row);

    switch (shape(job.shape)) {
    case shape::line:
        return sample_shape<Result, shape::line, 1, false>(job, row);
    case shape::plane:
        return sample_shape<Result, shape::plane, 2, false>(job, row);
    case shape::volume:
        return sample_shape<Result, shape::volume, 3, false>(job, row);
    case shape::line_layers:
        return sample_shape<Result, shape::line_layers, 1, true>(job, row);
    case shape::plane_layers:
        return sample_shape<Result, shape::plane_layers, 2, true>(job, row);
    case shape::cube:
        return sample_shape<Result, shape::cube, 3, false>(job, row);
    default:
        return sample_shape<Result, shape::cube_layers, 3, true>(job, row);
    }
}

/* A fetch moves bits, so one type of result serves every format. */
using reported = texsurf::fetched<uint4>;

template <> __device__ reported sample_row<reported>(const txs_sample_job &job, row_reader row)
{
    if (job.fetch >= TXS_SAMPLE_GATHER)
        return gather_row<reported>(job, row);
    if (shape(job.shape) == shape::plane)
        return sample_shape<reported, shape::plane, 2, false>(job, row);
    if (shape(job.shape) == shape::volume)
        return sample_shape<reported, shape::volume, 3, false>(job, row);
    return sample_shape<reported, shape::plane_layers, 2, true>(job, row);
}

template <class Result> __device__ void store_row(const txs_rows &results, u64 row, Result result)
{
    auto put = [&](unsigned column, decltype(result.x) value) {
        if (column < results.columns)
            *reinterpret_cast<decltype(value) *>(value_at(results, row, column)) = value;
    };
    put(0, result.x);
    put(1, result.y);
    put(2, result.z);
    put(3, result.w);
}

__device__ void store_row(txs_rows results, u64 row, reported result)
{
    *value_at(results, row, --results.columns) = result.resident;
    store_row(results, row, result.value);
}

template <class Result> __device__ void sample_batch(const txs_sample_job &job)
{
    u64 row = u64(blockIdx.x) * blockDim.x + threadIdx.x;
    if (row < job.count)
        store_row(job.results, row, sample_row<Result>(job, {job.coords, row, 0}));
}

} // namespace

extern "C" __global__ void sample_floats(const txs_sample_job job)
{
    sample_batch<float4>(job);
}

extern "C" __global__ void sample_unsigned(const txs_sample_job job)
{
    sample_batch<uint4>(job);
}

extern "C" __global__ void sample_signed(const txs_sample_job job)
{
    sample_batch<int4>(job);
}

extern "C" __global__ void sample_residency(const txs_sample_job job)
{
    sample_batch<reported>(job);
}
