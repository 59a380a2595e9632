/* The pieces that put channels in order, for each size of a channel. */
#include "copy/operand.cuh"

template <unsigned Bytes>
__device__ uint4 gather_channels(uint4 at, unsigned stride, unsigned present, unsigned opaque)
{
    const unsigned first[] = {at.x, at.y, at.z, at.w};
    unsigned words[4] = {};
#pragma unroll
    for (unsigned i = 0; i < 16 / Bytes; i++) {
        unsigned address = first[i % 4] + i / 4 * stride;
        unsigned value = i % 4 == 3 ? opaque : 0;
        if (present >> i % 4 & 1)
            asm volatile("ld.shared.u%2 %0, [%1];"
                         : "=r"(value)
                         : "r"(address), "n"(8 * Bytes)
                         : "memory");
        words[i * Bytes / 4] += value << 8 * (i * Bytes % 4);
    }
    return {words[0], words[1], words[2], words[3]};
}

template <unsigned Bytes>
__device__ void scatter_channels(uint4 at, unsigned stride, unsigned present, uint4 bits)
{
    const unsigned first[] = {at.x, at.y, at.z, at.w};
    const unsigned words[] = {bits.x, bits.y, bits.z, bits.w};
#pragma unroll
    for (unsigned i = 0; i < 16 / Bytes; i++) {
        if (present >> i % 4 & 1)
            asm volatile("st.shared.u%2 [%0], %1;"
                         :
                         : "r"(first[i % 4] + i / 4 * stride),
                           "r"(words[i * Bytes / 4] >> 8 * (i * Bytes % 4)), "n"(8 * Bytes)
                         : "memory");
    }
}

TXS_PIECES
{
    for_each<1, 2, 4>([](auto bytes) {
        offer(gather_channels<TXS_VALUE(bytes)>);
        offer(scatter_channels<TXS_VALUE(bytes)>);
    });
}
