/* The pieces that load and store the bytes of surfaces and of memory. */
#include "pieces.cuh"

using namespace texsurf;

template <unsigned Access, unsigned Bytes> __device__ uint4 load(u64 base, int x, int y, int z)
{
    uint4 bits = {};
    if constexpr (Access != TXS_ACCESS_MEMORY)
        bits = raw::surface<raw::geometry(Access), Bytes>::load(base, x, y, z);
    else if constexpr (Bytes == 1)
        asm volatile("ld.global.u8 %0, [%1];" : "=r"(bits.x) : "l"(base));
    else if constexpr (Bytes == 2)
        asm volatile("ld.global.u16 %0, [%1];" : "=r"(bits.x) : "l"(base));
    else if constexpr (Bytes == 4)
        asm volatile("ld.global.u32 %0, [%1];" : "=r"(bits.x) : "l"(base));
    else if constexpr (Bytes == 8)
        asm volatile("ld.global.v2.u32 {%0, %1}, [%2];" : "=r"(bits.x), "=r"(bits.y) : "l"(base));
    else
        asm volatile("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)
                     : "l"(base));
    return bits;
}

template <unsigned Access, unsigned Bytes>
__device__ void store(u64 base, int x, int y, int z, uint4 bits)
{
    if constexpr (Access != TXS_ACCESS_MEMORY)
        raw::surface<raw::geometry(Access), Bytes>::store(base, x, y, z, bits);
    else if constexpr (Bytes == 1)
        asm volatile("st.global.u8 [%0], %1;" : : "l"(base), "r"(bits.x));
    else if constexpr (Bytes == 2)
        asm volatile("st.global.u16 [%0], %1;" : : "l"(base), "r"(bits.x));
    else if constexpr (Bytes == 4)
        asm volatile("st.global.u32 [%0], %1;" : : "l"(base), "r"(bits.x));
    else if constexpr (Bytes == 8)
        asm volatile("st.global.v2.u32 [%0], {%1, %2};" : : "l"(base), "r"(bits.x), "r"(bits.y));
    else
        asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};"
                     :
                     : "l"(base), "r"(bits.x), "r"(bits.y), "r"(bits.z), "r"(bits.w));
}

TXS_PIECES
{
    for_each<TXS_ACCESS_LINE, TXS_ACCESS_PLANE, TXS_ACCESS_VOLUME, TXS_ACCESS_LINE_LAYERS,
             TXS_ACCESS_PLANE_LAYERS, TXS_ACCESS_MEMORY>([](auto access) {
        for_each<1, 2, 4, 8, 16>([=](auto bytes) {
            offer(load<TXS_VALUE(access), TXS_VALUE(bytes)>);
            offer(store<TXS_VALUE(access), TXS_VALUE(bytes)>);
        });
    });
}
