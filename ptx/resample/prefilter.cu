/*
 * The B-spline's prefilter along one axis. Its sums forget so fast that all a segment of 16 texels
 * needs of the rest of the line is one sum from each neighbour, so every segment has its own
 * thread.
 */
#include "resample/texel.cuh"

namespace
{

constexpr int segment = TXS_SPLINE_HORIZON;
constexpr int threads = TXS_PREFILTER_THREADS;
constexpr float pole = TXS_SPLINE_POLE;

/* One texel's gap after each segment spreads the threads over the banks. */
__shared__ float tile[TXS_PREFILTER_FLOATS + threads];
__shared__ float forward_sums[threads];
__shared__ float backward_sums[threads];

struct lines {
    const txs_prefilter_job &job;
    int corner[3];

    __device__ lines(const txs_prefilter_job &job) : job(job)
    {
        unsigned row = blockIdx.x / job.tiles[0];
        corner[0] = blockIdx.x % job.tiles[0] << job.size_log[0];
        corner[1] = row % job.tiles[1] << job.size_log[1];
        corner[2] = row / job.tiles[1] << job.size_log[2];
    }

    static __device__ int element_floats()
    {
        return chosen<TXS_RESAMPLE_CHANNELS>();
    }

    /* The elements that so many texels of a line take. */
    __device__ int elements(int texels) const
    {
        return job.axis == 0 ? texels * job.channels >> (element_floats() >> 1) : texels;
    }

    __device__ float *place_of(unsigned index, int channel) const
    {
        index = index * element_floats() + channel;
        return tile + index + (index >> job.stride_log) / segment * (1 << job.stride_log);
    }

    /* Where an element of the tile lies, if along(i) moves it along its line. False if nowhere. */
    template <class Along> __device__ bool find(unsigned index, Along along, int3 &at) const
    {
        int to[3];
        bool inside = true;
#pragma unroll
        for (int axis = 0; axis < 3; axis++) {
            int within = index & ((1U << job.size_log[axis]) - 1);
            index >>= job.size_log[axis];
            to[axis] = axis == job.axis ? along(within) : corner[axis] + within;
            inside &= unsigned(to[axis]) < job.count[axis];
        }
        at = {to[0], to[1], to[2]};
        return inside;
    }

    /* All axes share a kernel, since a second would double the time of the first call. */
    __device__ bool reads_target() const
    {
        return chosen<TXS_PREFILTER_READS_TARGET>() && job.axis > job.first_axis;
    }

    __device__ uint4 read_element(int3 at) const
    {
        if (!reads_target())
            return read_source<TXS_RESAMPLE_SOURCE_BYTES>(job.source, at);
        const txs_resample_operand &target = job.target;
        return load<choice(TXS_RESAMPLE_TARGET), choice(TXS_RESAMPLE_TARGET_BYTES)>(
            chosen<TXS_RESAMPLE_TARGET>() == TXS_ACCESS_MEMORY ? locate(target, at) : target.base,
            at.x * chosen<TXS_RESAMPLE_TARGET_BYTES>(), at.y, at.z);
    }

    template <class Along> __device__ void read(Along along) const
    {
        constexpr int batch = 4;
#pragma unroll 1
        for (int first = threadIdx.x; first * element_floats() < TXS_PREFILTER_FLOATS;
             first += batch * threads) {
            uint4 bits[batch] = {};
#pragma unroll
            for (int i = 0; i < batch; i++) {
                int3 at;
                if (find(first + i * threads, along, at))
                    bits[i] = read_element(at);
            }
#pragma unroll
            for (int i = 0; i < batch; i++) {
                float4 value = reads_target() ? decode<TARGET_FORMAT>(bits[i])
                                              : decode<SOURCE_FORMAT>(bits[i]);
                float *place = place_of(first + i * threads, 0);
#pragma unroll
                for (int channel = 0; channel < 4; channel++) {
                    if (channel < element_floats())
                        place[channel] = (&value.x)[channel];
                }
            }
        }
        __syncthreads();
    }

    template <class Along> __device__ void write(Along along) const
    {
        __syncthreads();
#pragma unroll 1
        for (int index = threadIdx.x; index * element_floats() < TXS_PREFILTER_FLOATS;
             index += threads) {
            const float *place = place_of(index, 0);
            auto word = [&](int i) { return i < element_floats() ? __float_as_uint(place[i]) : 0; };
            int3 at;
            if (find(index, along, at))
                write_target<TXS_RESAMPLE_TARGET_BYTES>(job.target, at,
                                                        {word(0), word(1), word(2), word(3)});
        }
        __syncthreads();
    }
};

__device__ float sum_end(const txs_prefilter_job &job, int end, const float *line)
{
    float border = job.border[threadIdx.x & (job.channels - 1)];
    float sum = 0;
#pragma unroll 2
    for (int i = segment - 1; i >= 0; i--) {
        int place = job.ends.texel[end][i];
        sum = fmaf(pole, sum, place == TXS_BEYOND ? border : line[place << job.stride_log]);
    }
    return sum;
}

} // namespace

extern "C" __global__ void __launch_bounds__(threads) prefilter(const txs_prefilter_job job)
{
    const lines block(job);
    const int thread = threadIdx.x, stride = 1 << job.stride_log, segments = 1 << job.segments_log;
    const int own = thread >> job.stride_log & (segments - 1);
    float *const mine =
        tile + (thread >> job.stride_log) * (segment + 1) * stride + (thread & (stride - 1));

    /* A longer line than the tile is overwritten as it goes, so a first round reads just its ends.
     */
    bool ends_only = job.length > segments * segment, has_ends = false;
    float before = 0, rest = 0;
#pragma unroll 1
    for (int start = 0;;) {
        const int first = block.elements(start), end = block.elements(segment);
        const int to_last = block.elements(job.length) - 2 * end;
        block.read([&](int i) { return !ends_only ? first + i : i < end ? i : i + to_last; });
        if (!has_ends) {
            const float *line = mine - own * (segment + 1) * stride;
            before = own == 0 ? sum_end(job, 0, line) : 0;
            /* A constant with the same backward sum as all that lies past the end. */
            rest = ends_only || (own + 2) * segment > job.length
                       ? (1 - pole) * sum_end(job, 1, line)
                       : 0;
            has_ends = true;
        }
        if (ends_only) {
            ends_only = false;
            __syncthreads();
            continue;
        }

        float values[segment], forward = 0, backward = 0;
        const int left = job.length - start - own * segment;
#pragma unroll
        for (int i = 0; i < segment; i++) {
            values[i] = i < left ? mine[i * stride] : rest;
            forward = fmaf(pole, forward, values[i]);
        }
#pragma unroll
        for (int i = segment - 1; i >= 0; i--)
            backward = fmaf(pole, backward, values[i]);
        forward_sums[thread] = forward;
        backward_sums[thread] = backward;
        __syncthreads();

        forward = own == 0 ? before : forward_sums[thread - stride];
        backward = own == segments - 1 ? rest * (1 / (1 - pole)) : backward_sums[thread + stride];
        float results[segment];
#pragma unroll
        for (int i = segment - 1; i >= 0; i--) {
            results[i] = pole * backward;
            backward = values[i] + results[i];
        }
#pragma unroll
        for (int i = 0; i < segment; i++) {
            forward = fmaf(pole, forward, values[i]);
            mine[i * stride] = TXS_SPLINE_GAIN * (forward + results[i]);
        }

        /* Unless the line ends here, the last segment lacks its neighbour, and comes again. */
        const bool done = start + segments * segment >= job.length;
        const int finished = block.elements((segments - !done) * segment);
        if (own == 0 && !done)
            before = forward_sums[thread + (segments - 2) * stride];
        block.write([&](int i) { return i < finished ? first + i : -1; });
        if (done)
            return;
        start += (segments - 1) * segment;
    }
}
