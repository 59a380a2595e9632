/*
 * Copies between packed texels and memory whose channels lie otherwise, such as RGB, BGRA or
 * planes. A warp takes a tile of four rows through shared memory, so that it reaches both operands
 * in aligned runs of 16 bytes that follow one another. Pinned memory needs that above all.
 */
#include "copy/operand.cuh"

namespace
{

constexpr unsigned wide = TXS_COPY_WIDE_BYTES;
constexpr unsigned tile_bytes = TXS_COPY_WARP * wide;
/* Bytes keep their alignment in shared memory, so each of four planes may start late. */
constexpr unsigned shared_row_bytes = tile_bytes + 4 * wide;
constexpr unsigned shared_warp_bytes = TXS_COPY_WIDE_ROWS * shared_row_bytes;

/* The tile of a warp. Interleaved channels count as one plane. */
struct tile {
    place at;
    unsigned bytes; /* Of a row of packed texels. */
    unsigned rows;
    unsigned char *shared;

    unsigned channels; /* Of a packed texel. */
    unsigned channels_in_memory;
    bool planar;
    unsigned plane_lanes; /* The lanes that move each plane. */
    unsigned step;        /* From texel to texel. */
    int lowest;           /* From a texel's first channel to its lowest. */
    u64 address;          /* Of the first texel's lowest channel. */
    long long stride_row;
    long long stride_channel;

    __device__ __forceinline__ u64 start(unsigned row, unsigned plane) const
    {
        return address + row * stride_row + (planar ? plane * stride_channel : 0);
    }

    __device__ __forceinline__ unsigned char *shared_start(unsigned row, unsigned plane) const
    {
        return shared + row * shared_row_bytes + (planar ? plane * (plane_lanes + 1) * wide : 0) +
               unsigned(start(row, plane)) % wide;
    }
};

__device__ __forceinline__ unsigned lane()
{
    return threadIdx.x % TXS_COPY_WARP;
}

__device__ __forceinline__ tile find_tile(const txs_copy_job &job, const txs_copy_operand &memory,
                                          unsigned channels_in_memory, unsigned char *shared)
{
    tile t;
    unsigned texel_bytes = chosen<TXS_COPY_TEXEL_BYTES>();
    unsigned channel_bytes = chosen<TXS_COPY_CHANNEL_BYTES>();
    t.at = {(u64(blockIdx.x) * blockDim.x + threadIdx.x - lane()) * wide,
            (blockIdx.y * blockDim.y + threadIdx.y) * TXS_COPY_WIDE_ROWS, blockIdx.z};
    bool inside = t.at.x_bytes < job.count[0] && t.at.y < job.count[1];
    t.bytes = min(job.count[0] - t.at.x_bytes, u64(tile_bytes));
    t.rows = inside ? min(unsigned(job.count[1] - t.at.y), unsigned(TXS_COPY_WIDE_ROWS)) : 0;
    t.shared =
        shared + (threadIdx.y * blockDim.x + threadIdx.x) / TXS_COPY_WARP * shared_warp_bytes;

    t.channels = texel_bytes == 2 * channel_bytes ? 2 : 4;
    t.channels_in_memory = channels_in_memory;
    t.planar = chosen<TXS_COPY_LAYOUT>() == TXS_COPY_PLANAR;
    t.plane_lanes = t.planar ? TXS_COPY_WARP / t.channels : TXS_COPY_WARP;
    t.step = t.planar ? channel_bytes : unsigned(memory.stride[0]);
    t.stride_row = memory.stride[1];
    t.stride_channel = memory.stride_channel;
    t.lowest = t.planar ? 0 : min(int(t.stride_channel) * int(channels_in_memory - 1), 0);
    t.address = address_of(memory, {in_texels(t.at.x_bytes) * t.step, t.at.y, t.at.z}) + t.lowest;
    return t;
}

/* A lane's part in one row of one plane: one of the aligned runs, and some of the loose bytes. */
struct share {
    u64 address;
    unsigned char *shared;
    unsigned head; /* Loose bytes before the runs. */
    unsigned runs;
    unsigned loose;

    __device__ __forceinline__ unsigned loose_offset(unsigned index) const
    {
        return index < head ? index : index + runs * wide;
    }
};

template <bool Loads> __device__ __forceinline__ void move_memory(const tile &t)
{
    unsigned plane = lane() / t.plane_lanes;
    unsigned index = lane() % t.plane_lanes;
    unsigned last = chosen<TXS_COPY_CHANNEL_BYTES>() * (t.planar ? 1 : t.channels_in_memory);
    unsigned length = (unsigned(in_texels(t.bytes)) - 1) * t.step + last;

    share shares[TXS_COPY_WIDE_ROWS];
    uint4 bits[TXS_COPY_WIDE_ROWS];
    unsigned most_loose = 0;
    for_rows([&](unsigned row) {
        share &s = shares[row];
        unsigned bytes = row < t.rows && plane < t.channels_in_memory ? length : 0;
        s.address = t.start(row, plane);
        s.shared = t.shared_start(row, plane);
        s.head = min(-unsigned(s.address) % wide, bytes);
        s.runs = (bytes - s.head) / wide;
        s.loose = bytes - s.runs * wide;
        most_loose = max(most_loose, s.loose);

        unsigned offset = s.head + index * wide;
        if (index < s.runs && Loads)
            bits[row] = load<TXS_ACCESS_MEMORY, wide>(s.address + offset, 0, 0, 0);
        else if (index < s.runs)
            store<TXS_ACCESS_MEMORY, wide>(s.address + offset, 0, 0, 0,
                                           *reinterpret_cast<uint4 *>(s.shared + offset));
    });

#pragma unroll 1
    for (unsigned i = index; i < most_loose; i += t.plane_lanes) {
        unsigned loose[TXS_COPY_WIDE_ROWS];
        for_rows([&](unsigned row) {
            const share &s = shares[row];
            u64 address = s.address + s.loose_offset(i);
            if (i < s.loose && Loads)
                loose[row] = load<TXS_ACCESS_MEMORY, 1>(address, 0, 0, 0).x;
            else if (i < s.loose)
                store<TXS_ACCESS_MEMORY, 1>(address, 0, 0, 0, {s.shared[s.loose_offset(i)]});
        });
        for_rows([&](unsigned row) {
            if (i < shares[row].loose && Loads)
                shares[row].shared[shares[row].loose_offset(i)] = loose[row];
        });
    }

    for_rows([&](unsigned row) {
        const share &s = shares[row];
        if (index < s.runs && Loads)
            *reinterpret_cast<uint4 *>(s.shared + s.head + index * wide) = bits[row];
    });
}

/* 16 bytes of packed texels, and where their channels lie in shared memory. */
struct run {
    place at;
    uint4 channels;
    unsigned stride;
    unsigned present;
};

/* A warp takes two rows at once, since those lie side by side in a surface. */
template <class Use> __device__ __forceinline__ void for_runs(const tile &t, Use use)
{
    constexpr unsigned half = TXS_COPY_WARP / 2;
    for_rows([&](unsigned turn) {
        unsigned row = turn / 2 * 2 + lane() / half;
        unsigned x_bytes = (turn % 2 * half + lane() % half) * wide;
        auto channel = [&](unsigned i) {
            unsigned c = i % t.channels;
            return unsigned(__cvta_generic_to_shared(t.shared_start(row, c))) +
                   (unsigned(in_texels(x_bytes)) + i / t.channels) * t.step +
                   (t.planar ? 0 : c * int(t.stride_channel) - t.lowest);
        };
        unsigned present = (1 << t.channels_in_memory) - 1;
        if (row < t.rows && x_bytes < t.bytes)
            use(turn, run{{t.at.x_bytes + x_bytes, t.at.y + row, t.at.z},
                          {channel(0), channel(1), channel(2), channel(3)},
                          4 / t.channels * t.step,
                          t.channels == 2 ? present * 5 : present});
    });
}

constexpr unsigned shared_bytes = TXS_COPY_THREADS / TXS_COPY_WARP * shared_warp_bytes;

} // namespace

extern "C" __global__ void __launch_bounds__(TXS_COPY_THREADS, 4)
    copy_gather(const txs_copy_job job)
{
    __shared__ __align__(16) unsigned char shared[shared_bytes];
    tile t = find_tile(job, job.from, chosen<TXS_COPY_FROM_CHANNELS>(), shared);
    if (t.rows == 0)
        return;
    move_memory<true>(t);
    __syncwarp();
    for_runs(t, [&](unsigned, run r) {
        store_packed<wide>(job.to, r.at,
                           gather_channels<choice(TXS_COPY_CHANNEL_BYTES)>(
                               r.channels, r.stride, r.present, t.channels == 4 ? job.opaque : 0));
    });
}

extern "C" __global__ void __launch_bounds__(TXS_COPY_THREADS) copy_scatter(const txs_copy_job job)
{
    __shared__ __align__(16) unsigned char shared[shared_bytes];
    tile t = find_tile(job, job.to, chosen<TXS_COPY_TO_CHANNELS>(), shared);
    if (t.rows == 0)
        return;
    uint4 bits[TXS_COPY_WIDE_ROWS];
    for_runs(t, [&](unsigned turn, run r) { bits[turn] = load_packed<wide>(job.from, r.at); });
    for_runs(t, [&](unsigned turn, run r) {
        scatter_channels<choice(TXS_COPY_CHANNEL_BYTES)>(r.channels, r.stride, r.present,
                                                         bits[turn]);
    });
    __syncwarp();
    move_memory<false>(t);
}
