/* Copies among surfaces and memory, and clears. The grid strides over y and z, and x if need be. */
#include "jobs.h"

#include <texsurf/device.cuh>

using texsurf::raw::geometry;
using texsurf::raw::with_surface;
using u64 = unsigned long long;

namespace
{

__device__ char *address_of(const txs_copy_operand &operand, long long x_bytes, u64 y, u64 z)
{
    return reinterpret_cast<char *>(operand.base + x_bytes + y * operand.stride[1] +
                                    z * operand.stride[2]);
}

/* Where a run of bytes lies within a copy's box. */
struct place {
    u64 x_bytes;
    u64 y;
    u64 z;
};

__device__ place on_surface(const txs_copy_operand &operand, unsigned texel_bytes, place at)
{
    return {operand.origin[0] * texel_bytes + at.x_bytes, operand.origin[1] + at.y,
            operand.origin[2] + at.z};
}

template <int Bytes> __device__ uint4 load_surface(const txs_copy_operand &operand, place at)
{
    uint4 bits;
    with_surface<Bytes>(geometry(operand.access), [&](auto surface) {
        bits = surface.load(operand.base, at.x_bytes, at.y, at.z);
    });
    return bits;
}

template <int Bytes>
__device__ void store_surface(const txs_copy_operand &operand, place at, uint4 bits)
{
    with_surface<Bytes>(geometry(operand.access), [&](auto surface) {
        surface.store(operand.base, at.x_bytes, at.y, at.z, bits);
    });
}

__device__ uint4 fill_of(const txs_copy_job &job)
{
    return {job.fill[0], job.fill[1], job.fill[2], job.fill[3]};
}

/* Texel by texel. In between, each channel has a word of its own. */

__device__ unsigned load_channel(const char *address, unsigned bytes, bool aligned)
{
    if (aligned && bytes == 4)
        return *reinterpret_cast<const unsigned *>(address);
    unsigned value = 0;
#pragma unroll
    for (unsigned i = 0; i < 4; i++)
        value |=
            i < bytes ? unsigned(reinterpret_cast<const unsigned char *>(address)[i]) << 8 * i : 0;
    return value;
}

__device__ void store_channel(char *address, unsigned bytes, bool aligned, unsigned value)
{
    if (aligned && bytes == 4) {
        *reinterpret_cast<unsigned *>(address) = value;
        return;
    }
#pragma unroll
    for (unsigned i = 0; i < 4; i++) {
        if (i < bytes)
            address[i] = char(value >> 8 * i);
    }
}

__device__ uint4 spread(uint4 bits, unsigned channel_bytes)
{
    if (channel_bytes == 1)
        return {bits.x & 0xFF, bits.x >> 8 & 0xFF, bits.x >> 16 & 0xFF, bits.x >> 24};
    if (channel_bytes == 2)
        return {bits.x & 0xFFFF, bits.x >> 16, bits.y & 0xFFFF, bits.y >> 16};
    return bits;
}

__device__ uint4 pack(uint4 channels, unsigned channel_bytes)
{
    if (channel_bytes == 1)
        return {channels.x | channels.y << 8 | channels.z << 16 | channels.w << 24};
    if (channel_bytes == 2)
        return {channels.x | channels.y << 16, channels.z | channels.w << 16};
    return channels;
}

__device__ uint4 load_texel(const txs_copy_job &job, u64 x, u64 y, u64 z)
{
    const txs_copy_operand &operand = job.from;
    if (operand.access == TXS_ACCESS_FILL)
        return spread(fill_of(job), job.channel_bytes);

    if (operand.access == TXS_ACCESS_MEMORY) {
        const char *texel = address_of(operand, x * operand.stride[0], y, z);
        auto channel = [&](unsigned c) {
            return c < operand.channels ? load_channel(texel + c * operand.stride_channel,
                                                       job.channel_bytes, operand.aligned)
                                        : 0;
        };
        return {channel(0), channel(1), channel(2), channel(3)};
    }

    unsigned bytes = job.channels * job.channel_bytes;
    place at = on_surface(operand, bytes, {x * bytes, y, z});
    return spread(bytes == 1   ? load_surface<1>(operand, at)
                  : bytes == 2 ? load_surface<2>(operand, at)
                  : bytes == 4 ? load_surface<4>(operand, at)
                  : bytes == 8 ? load_surface<8>(operand, at)
                               : load_surface<16>(operand, at),
                  job.channel_bytes);
}

__device__ void store_texel(const txs_copy_job &job, u64 x, u64 y, u64 z, uint4 channels)
{
    const txs_copy_operand &operand = job.to;
    if (operand.access == TXS_ACCESS_MEMORY) {
        char *texel = address_of(operand, x * operand.stride[0], y, z);
        const unsigned values[] = {channels.x, channels.y, channels.z, channels.w};
#pragma unroll
        for (unsigned c = 0; c < 4; c++) {
            if (c < operand.channels)
                store_channel(texel + c * operand.stride_channel, job.channel_bytes,
                              operand.aligned, values[c]);
        }
        return;
    }

    unsigned bytes = job.channels * job.channel_bytes;
    place at = on_surface(operand, bytes, {x * bytes, y, z});
    uint4 bits = pack(channels, job.channel_bytes);
    bytes == 1   ? store_surface<1>(operand, at, bits)
    : bytes == 2 ? store_surface<2>(operand, at, bits)
    : bytes == 4 ? store_surface<4>(operand, at, bits)
    : bytes == 8 ? store_surface<8>(operand, at, bits)
                 : store_surface<16>(operand, at, bits);
}

__device__ void copy_texel(const txs_copy_job &job, u64 x, u64 y, u64 z)
{
    uint4 channels = load_texel(job, x, y, z);
    if (job.from.channels < 4)
        channels.w = job.opaque;
    store_texel(job, x, y, z, channels);
}

/* Sixteen bytes at a time, several rows each, with all loads in flight before the first store. */

using rows = uint4[TXS_COPY_WIDE_ROWS];

__device__ u64 row_bytes_of(const txs_copy_job &job)
{
    return job.count[0] * job.channels * job.channel_bytes;
}

template <class Use> __device__ void for_rows(unsigned count, Use use)
{
#pragma unroll
    for (unsigned row = 0; row < TXS_COPY_WIDE_ROWS; row++) {
        if (row < count)
            use(row, row * blockDim.y);
    }
}

__device__ void load_rows(const txs_copy_job &job, place at, unsigned count, rows &bits)
{
    const txs_copy_operand &operand = job.from;
    if (operand.access == TXS_ACCESS_FILL)
        return for_rows(count, [&](unsigned row, unsigned) { bits[row] = fill_of(job); });
    if (operand.access == TXS_ACCESS_MEMORY)
        return for_rows(count, [&](unsigned row, unsigned down) {
            bits[row] =
                *reinterpret_cast<uint4 *>(address_of(operand, at.x_bytes, at.y + down, at.z));
        });

    at = on_surface(operand, job.channels * job.channel_bytes, at);
    with_surface<TXS_COPY_WIDE_BYTES>(geometry(operand.access), [&](auto surface) {
        for_rows(count, [&](unsigned row, unsigned down) {
            bits[row] = surface.load(operand.base, at.x_bytes, at.y + down, at.z);
        });
    });
}

__device__ void store_rows(const txs_copy_job &job, place at, unsigned count, const rows &bits)
{
    const txs_copy_operand &operand = job.to;
    if (operand.access == TXS_ACCESS_MEMORY)
        return for_rows(count, [&](unsigned row, unsigned down) {
            *reinterpret_cast<uint4 *>(address_of(operand, at.x_bytes, at.y + down, at.z)) =
                bits[row];
        });

    at = on_surface(operand, job.channels * job.channel_bytes, at);
    with_surface<TXS_COPY_WIDE_BYTES>(geometry(operand.access), [&](auto surface) {
        for_rows(count, [&](unsigned row, unsigned down) {
            surface.store(operand.base, at.x_bytes, at.y + down, at.z, bits[row]);
        });
    });
}

/* The thread's first row in a wide copy, and how many it has. */
__device__ unsigned find_rows(const txs_copy_job &job, place &at)
{
    at = {(u64(blockIdx.x) * blockDim.x + threadIdx.x) * TXS_COPY_WIDE_BYTES,
          blockIdx.y * blockDim.y * TXS_COPY_WIDE_ROWS + threadIdx.y, blockIdx.z};
    unsigned count = 0;
#pragma unroll
    for (unsigned row = 0; row < TXS_COPY_WIDE_ROWS; row++)
        count += at.y + row * blockDim.y < job.count[1];
    return at.x_bytes < row_bytes_of(job) ? count : 0;
}

/* Memory at any alignment: two neighbouring loads hold the bytes of one aligned store. */

/* The 16 bytes from `offset` on, of the 32 given. */
__device__ uint4 window(uint4 first, uint4 second, unsigned offset)
{
    unsigned word[] = {first.x, first.y, first.z, first.w, second.x, second.y, second.z, second.w};
#pragma unroll
    for (unsigned i = 0; i < 6; i++)
        word[i] = offset & 8 ? word[i + 2] : word[i];
#pragma unroll
    for (unsigned i = 0; i < 5; i++)
        word[i] = offset & 4 ? word[i + 1] : word[i];
    auto shifted = [&](unsigned i) { return __funnelshift_r(word[i], word[i + 1], 8 * offset); };
    return {shifted(0), shifted(1), shifted(2), shifted(3)};
}

__device__ void load_unaligned(const txs_copy_job &job, place at, unsigned count, rows &bits)
{
    const txs_copy_operand &operand = job.from;
    auto address = [&](unsigned down) {
        return u64(address_of(operand, at.x_bytes, at.y + down, at.z));
    };
    bool inside = true;
    for_rows(count, [&](unsigned, unsigned down) {
        inside &= address(down) >= operand.low + 16 && address(down) + 32 <= operand.high;
    });
    if (!inside)
        return for_rows(count, [&](unsigned row, unsigned down) {
            auto word = [&](unsigned i) {
                return load_channel(reinterpret_cast<char *>(address(down)) + 4 * i, 4, false);
            };
            bits[row] = {word(0), word(1), word(2), word(3)};
        });

    rows next;
    for_rows(count, [&](unsigned row, unsigned down) {
        const uint4 *pair = reinterpret_cast<uint4 *>(address(down) & ~15ULL);
        bits[row] = __ldg(pair);
        next[row] = __ldg(pair + 1);
    });
    for_rows(count, [&](unsigned row, unsigned down) {
        bits[row] = window(bits[row], next[row], address(down) % 16);
    });
}

/* A thread stores the aligned bytes that end among its own, and at a row's ends what is left. */
__device__ void store_unaligned(const txs_copy_job &job, place at, unsigned count)
{
    bool first = at.x_bytes == 0;
    bool last = at.x_bytes + 16 == row_bytes_of(job);
    rows before;
    rows bits;
    load_rows(job, {first ? 0 : at.x_bytes - 16, at.y, at.z}, count, before);
    load_rows(job, at, count, bits);
    for_rows(count, [&](unsigned row, unsigned down) {
        char *address = address_of(job.to, at.x_bytes, at.y + down, at.z);
        unsigned shift = u64(address) % 16;
        if (shift == 0 || !first)
            *reinterpret_cast<uint4 *>(address - shift) =
                shift ? window(before[row], bits[row], 16 - shift) : bits[row];
        if (shift == 0 || !(first || last))
            return;
        const unsigned words[] = {bits[row].x, bits[row].y, bits[row].z, bits[row].w};
#pragma unroll
        for (unsigned i = 0; i < 16; i++) {
            if (i + shift < 16 ? first : last)
                address[i] = char(words[i / 4] >> i % 4 * 8);
        }
    });
}

} // namespace

/* Any strides, alignment and channel counts. */
extern "C" __global__ void __launch_bounds__(TXS_COPY_THREADS) copy_texels(const txs_copy_job job)
{
    for (u64 z = blockIdx.z; z < job.count[2]; z += gridDim.z) {
        for (u64 y = blockIdx.y * blockDim.y + threadIdx.y; y < job.count[1];
             y += gridDim.y * blockDim.y) {
            for (u64 x = u64(blockIdx.x) * blockDim.x + threadIdx.x; x < job.count[0];
                 x += u64(gridDim.x) * blockDim.x)
                copy_texel(job, x, y, z);
        }
    }
}

/* Packed rows that start and end at multiples of 16 bytes. The grid covers the whole box. */
extern "C" __global__ void __launch_bounds__(TXS_COPY_THREADS) copy_wide(const txs_copy_job job)
{
    place at;
    unsigned count = find_rows(job, at);
    rows bits;
    load_rows(job, at, count, bits);
    store_rows(job, at, count, bits);
}

/* The same between a surface and packed rows of memory that start anywhere. */
extern "C" __global__ void __launch_bounds__(TXS_COPY_THREADS)
    copy_from_unaligned(const txs_copy_job job)
{
    place at;
    unsigned count = find_rows(job, at);
    rows bits;
    load_unaligned(job, at, count, bits);
    store_rows(job, at, count, bits);
}

extern "C" __global__ void __launch_bounds__(TXS_COPY_THREADS)
    copy_to_unaligned(const txs_copy_job job)
{
    place at;
    unsigned count = find_rows(job, at);
    store_unaligned(job, at, count);
}
