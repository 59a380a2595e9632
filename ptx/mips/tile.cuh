/* What the skeleton and the pieces of the mip kernels share. */
#ifndef TXS_PTX_MIPS_TILE_CUH
#define TXS_PTX_MIPS_TILE_CUH

#include "mips/job.h"
#include "pieces.cuh"

namespace mips
{

/* Each level's tile, coded, and rounded as it is stored. */
extern __shared__ uint4 tiles[];

/* Addresses of 32 bits, which pointers would turn into 64 for the pieces. */
__device__ __forceinline__ unsigned address_of(const txs_mips_step &step)
{
    return unsigned(__cvta_generic_to_shared(tiles)) + step.offset;
}

__device__ __forceinline__ unsigned kept_word(unsigned address)
{
    unsigned word;
    asm volatile("ld.shared.u32 %0, [%1];" : "=r"(word) : "r"(address));
    return word;
}

__device__ __forceinline__ uint2 kept_pair(unsigned address)
{
    uint2 pair;
    asm volatile("ld.shared.v2.u32 {%0, %1}, [%2];" : "=r"(pair.x), "=r"(pair.y) : "r"(address));
    return pair;
}

__device__ __forceinline__ void keep(unsigned address, unsigned word)
{
    asm volatile("st.shared.u32 [%0], %1;" : : "r"(address), "r"(word));
}

__device__ __forceinline__ void keep(unsigned address, uint2 pair)
{
    asm volatile("st.shared.v2.u32 [%0], {%1, %2};" : : "r"(address), "r"(pair.x), "r"(pair.y));
}

__device__ __forceinline__ void keep(unsigned address, uint4 chunk)
{
    asm volatile("st.shared.v4.u32 [%0], {%1, %2, %3, %4};"
                 :
                 : "r"(address), "r"(chunk.x), "r"(chunk.y), "r"(chunk.z), "r"(chunk.w));
}

__device__ __forceinline__ unsigned texel_shift()
{
    return chosen<TXS_MIPS_TEXEL_SHIFT>();
}

/* A vote tells the compiler that the warp stays together, so it keeps surface handles uniform. */
__device__ __forceinline__ bool warp_starts_below(unsigned count, unsigned done = 0)
{
    return __any_sync(~0U, done + threadIdx.x < count);
}

/* A place on a surface, and how many of the bytes from there on are to be stored. */
struct place {
    u64 surface;
    unsigned x, y, z;
    int room;
};

/* The words that a thread makes, one after another along the last axis. */
struct column {
    place target;
    unsigned count;
    unsigned to, to_pitch;
    unsigned from, row_pitch, slice_pitch; /* The first footprint, in the level above. */
    unsigned size_above[3];
};

/* In coding.cu. */
template <unsigned Coding> __device__ uint4 encode(uint4 stored);
template <unsigned Coding, unsigned Bytes> __device__ void write(place target, uint2 words);
template <unsigned PartBytes>
__device__ uint4 load_ragged(u64 surface, unsigned x, unsigned y, unsigned z, unsigned row_bytes);

/*
 * The three taps along x of each lane of a word, each in that lane of a word of its own. Those past
 * `count` repeat the first.
 */
template <unsigned TexelShift> __device__ uint3 taps_at(unsigned address, unsigned count);

/* Add two 16-bit weights times the low or the high two bytes. */
template <unsigned AtOnce, unsigned High>
__device__ unsigned add_dot(unsigned weights, unsigned bytes, unsigned sum);

/* In arithmetic.cu. The whole block prepares before it reduces anything. */
template <unsigned Arithmetic> __device__ void prepare();
/* The first and the second taps of one, two or four rows. */
template <unsigned Arithmetic, unsigned Axes> __device__ unsigned box(uint4 first, uint4 second);
template <unsigned Arithmetic, unsigned Axes, unsigned NarrowAxes>
__device__ void weigh(column words, txs_mips_divisor divisor);

/* Keep and store the next word of a column. */
template <unsigned Axes> __device__ __forceinline__ void put(column &words, unsigned word)
{
    keep(words.to, word);
    write<choice(TXS_MIPS_CODING), 4>(words.target, {word, 0});
    words.to += words.to_pitch;
    words.from += 2 * (Axes == 3 ? words.slice_pitch : words.row_pitch);
    (Axes == 3 ? words.target.z : words.target.y)++;
    words.count--;
}

} // namespace mips

#endif
