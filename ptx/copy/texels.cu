/* Copies and clears texel by texel, for any strides, alignment and channel counts. */
#include "copy/operand.cuh"

namespace
{

constexpr unsigned channel_size = choice(TXS_COPY_CHANNEL_BYTES);
constexpr unsigned texel_size = choice(TXS_COPY_TEXEL_BYTES);

template <class Use> __device__ __forceinline__ void for_up_to_four(unsigned count, Use use)
{
#pragma unroll
    for (unsigned i = 0; i < 4; i++) {
        if (i < count)
            use(i);
    }
}

__device__ __forceinline__ unsigned load_channel(u64 address)
{
    if (chosen<TXS_COPY_LAYOUT>() != TXS_COPY_BYTEWISE)
        return load<TXS_ACCESS_MEMORY, channel_size>(address, 0, 0, 0).x;
    unsigned value = 0;
    for_up_to_four(chosen<TXS_COPY_CHANNEL_BYTES>(), [&](unsigned i) {
        value |= reinterpret_cast<const unsigned char *>(address)[i] << 8 * i;
    });
    return value;
}

__device__ __forceinline__ void store_channel(u64 address, unsigned value)
{
    if (chosen<TXS_COPY_LAYOUT>() != TXS_COPY_BYTEWISE)
        return store<TXS_ACCESS_MEMORY, channel_size>(address, 0, 0, 0, {value});
    for_up_to_four(chosen<TXS_COPY_CHANNEL_BYTES>(), [&](unsigned i) {
        reinterpret_cast<char *>(address)[i] = char(value >> 8 * i);
    });
}

/* Between the load and the store, each channel has a word of its own. */
__device__ __forceinline__ uint4 spread(uint4 bits)
{
    if (chosen<TXS_COPY_CHANNEL_BYTES>() == 1)
        return {bits.x & 0xFF, bits.x >> 8 & 0xFF, bits.x >> 16 & 0xFF, bits.x >> 24};
    if (chosen<TXS_COPY_CHANNEL_BYTES>() == 2)
        return {bits.x & 0xFFFF, bits.x >> 16, bits.y & 0xFFFF, bits.y >> 16};
    return bits;
}

__device__ __forceinline__ uint4 pack(uint4 channels)
{
    if (chosen<TXS_COPY_CHANNEL_BYTES>() == 1)
        return {channels.x | channels.y << 8 | channels.z << 16 | channels.w << 24};
    if (chosen<TXS_COPY_CHANNEL_BYTES>() == 2)
        return {channels.x | channels.y << 16, channels.z | channels.w << 16};
    return channels;
}

__device__ __forceinline__ uint4 load_texel(const txs_copy_job &job, u64 x, u64 y, u64 z)
{
    const txs_copy_operand &from = job.from;
    if (chosen<TXS_COPY_FILLS>())
        return spread(fill_of(job));
    if (!is_memory<TXS_COPY_FROM_ACCESS>())
        return spread(load_packed<texel_size>(from, {x * chosen<TXS_COPY_TEXEL_BYTES>(), y, z}));

    u64 address = address_of(from, {x * from.stride[0], y, z});
    unsigned values[4] = {};
    for_up_to_four(chosen<TXS_COPY_FROM_CHANNELS>(), [&](unsigned c) {
        values[c] = load_channel(address + c * from.stride_channel);
    });
    return {values[0], values[1], values[2], values[3]};
}

__device__ __forceinline__ void store_texel(const txs_copy_operand &to, u64 x, u64 y, u64 z,
                                            uint4 channels)
{
    if (!is_memory<TXS_COPY_TO_ACCESS>())
        return store_packed<texel_size>(to, {x * chosen<TXS_COPY_TEXEL_BYTES>(), y, z},
                                        pack(channels));

    u64 address = address_of(to, {x * to.stride[0], y, z});
    const unsigned values[] = {channels.x, channels.y, channels.z, channels.w};
    for_up_to_four(chosen<TXS_COPY_TO_CHANNELS>(),
                   [&](unsigned c) { store_channel(address + c * to.stride_channel, values[c]); });
}

} // namespace

/* The grid strides over the box. */
extern "C" __global__ void __launch_bounds__(TXS_COPY_THREADS) copy_texels(const txs_copy_job job)
{
#pragma unroll 1
    for (u64 z = blockIdx.z; z < job.count[2]; z += gridDim.z) {
#pragma unroll 1
        for (u64 y = blockIdx.y * blockDim.y + threadIdx.y; y < job.count[1];
             y += gridDim.y * blockDim.y) {
#pragma unroll 1
            for (u64 x = u64(blockIdx.x) * blockDim.x + threadIdx.x; x < in_texels(job.count[0]);
                 x += u64(gridDim.x) * blockDim.x) {
                uint4 channels = load_texel(job, x, y, z);
                if (chosen<TXS_COPY_FROM_CHANNELS>() < 4)
                    channels.w = job.opaque;
                store_texel(job.to, x, y, z, channels);
            }
        }
    }
}
