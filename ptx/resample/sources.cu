/* The pieces that read a resampling's source, and those that reach shared memory. */
#include "blend/sphere.h"
#include "resample/texel.cuh"

using namespace texsurf;

template <unsigned Source> __device__ float4 fetch(u64 texture, float x, float y, float z)
{
    return raw::texture<raw::shape(Source - TXS_THROUGH_TEXTURE)>::sample(texture, {x, y, z},
                                                                          __float_as_uint(z));
}

template <unsigned Source, unsigned Bytes>
__device__ uint4 read(u64 base, int x, int y, int z, float2 texel_size)
{
    if constexpr (Source < TXS_THROUGH_TEXTURE) {
        return load<Source, Bytes>(base, x * Bytes, y, z);
    } else if constexpr (Source >= TXS_THROUGH_CUBE) {
        float direction[3];
        txs_direction_on_face(unsigned(z) % TXS_FACES, (2 * x + 1) * texel_size.x - 1,
                              (2 * y + 1) * texel_size.y - 1, direction);
        return encode<choice(TXS_RESAMPLE_FETCHED_TYPE), choice(TXS_RESAMPLE_CHANNELS)>(
            raw::texture<raw::shape(Source - TXS_THROUGH_TEXTURE)>::sample(
                base, {direction[0], direction[1], direction[2]}, unsigned(z) / TXS_FACES));
    } else {
        bool volume = Source == TXS_THROUGH_TEXTURE + TXS_ACCESS_VOLUME;
        return encode<choice(TXS_RESAMPLE_FETCHED_TYPE), choice(TXS_RESAMPLE_CHANNELS)>(
            fetch<Source>(base, (x + 0.5F) * texel_size.x, (y + 0.5F) * texel_size.y,
                          volume ? z + 0.5F : __int_as_float(z)));
    }
}

template <unsigned Bytes> __device__ uint4 load_shared(unsigned address)
{
    return get_shared<Bytes>(address);
}

template <unsigned Bytes> __device__ void store_shared(unsigned address, uint4 bits)
{
    void *to = __cvta_shared_to_generic(address);
    if constexpr (Bytes == 1)
        *static_cast<unsigned char *>(to) = bits.x;
    else if constexpr (Bytes == 2)
        *static_cast<unsigned short *>(to) = bits.x;
    else if constexpr (Bytes == 4)
        *static_cast<unsigned *>(to) = bits.x;
    else if constexpr (Bytes == 8)
        *static_cast<uint2 *>(to) = {bits.x, bits.y};
    else
        *static_cast<uint4 *>(to) = bits;
}

TXS_PIECES
{
    offer(read<TXS_THROUGH_CUBE, 16>);
    offer(read<TXS_THROUGH_CUBE + 1, 16>);
    for_each<1, 2, 4, 8, 16>([](auto bytes) {
        offer(load_shared<TXS_VALUE(bytes)>);
        offer(store_shared<TXS_VALUE(bytes)>);
        offer(read<TXS_ACCESS_MEMORY, TXS_VALUE(bytes)>);
        for_each<TXS_ACCESS_LINE, TXS_ACCESS_PLANE, TXS_ACCESS_VOLUME, TXS_ACCESS_LINE_LAYERS,
                 TXS_ACCESS_PLANE_LAYERS>([=](auto access) {
            offer(read<TXS_VALUE(access), TXS_VALUE(bytes)>);
            offer(read<TXS_THROUGH_TEXTURE + TXS_VALUE(access), 16>);
            offer(fetch<TXS_THROUGH_TEXTURE + TXS_VALUE(access)>);
        });
    });
}
