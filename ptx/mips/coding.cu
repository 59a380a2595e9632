/*
 * The pieces that move words between a surface, a tile and the arithmetic. A coding leaves that
 * with few cases: a sign becomes a bias, and a minimum the maximum of the inverted bits.
 */
#include "mips/tile.cuh"

namespace mips
{

template <unsigned Bits> struct lanes {
    static constexpr unsigned ones = ~0U / (~0U >> (32 - Bits));
    static constexpr unsigned signs = ones << (Bits - 1);

    /* Every bit of the lanes whose top bit is set. */
    static __device__ unsigned spread(unsigned word)
    {
        return Bits == 32 ? int(word) >> 31 : (word >> (Bits - 1) & ones) * (~0U / ones);
    }

    static __device__ unsigned at_least_one(unsigned word)
    {
        return word | (~(((word & ~signs) + ~signs) | word) >> (Bits - 1) & ones);
    }

    /* In the top bit of each lane. */
    static __device__ unsigned is_nan(unsigned word)
    {
        return (word & ~signs) + (Bits == 16 ? 0x03FF03FF : 0x007FFFFF);
    }
};

template <unsigned Coding>
using lanes_of = lanes<Coding == TXS_MIPS_SNORM_8      ? 8
                       : Coding == TXS_MIPS_ORDERED_32 ? 32
                                                       : 16>;

template <unsigned Coding> __device__ __forceinline__ unsigned encode_word(unsigned word)
{
    using lane = lanes_of<Coding>;
    unsigned flipped = word ^ chosen<TXS_MIPS_FLIP>();
    if (Coding == TXS_MIPS_FLIPPED)
        return flipped;
    if (Coding == TXS_MIPS_SNORM_8 || Coding == TXS_MIPS_SNORM_16)
        return lane::at_least_one(flipped);
    return (flipped ^ (lane::spread(word) & ~lane::signs)) & ~lane::spread(lane::is_nan(word));
}

template <unsigned Coding> __device__ __forceinline__ unsigned decode_word(unsigned word)
{
    using lane = lanes_of<Coding>;
    word ^= chosen<TXS_MIPS_FLIP>();
    if (Coding != TXS_MIPS_ORDERED_16 && Coding != TXS_MIPS_ORDERED_32)
        return word;
    word ^= lane::spread(word) & ~lane::signs;
    return word & ~(lane::is_nan(word) & lane::signs);
}

template <unsigned Coding> __device__ uint4 encode(uint4 stored)
{
    return {encode_word<Coding>(stored.x), encode_word<Coding>(stored.y),
            encode_word<Coding>(stored.z), encode_word<Coding>(stored.w)};
}

/* The hardware drops a store that crosses the row's end, so the last texels go one by one. */
template <unsigned Coding, unsigned Bytes> __device__ void write(place target, uint2 words)
{
    constexpr unsigned access = choice(TXS_MIPS_ACCESS);
    uint4 bits = {decode_word<Coding>(words.x), Bytes > 4 ? decode_word<Coding>(words.y) : 0};
    /* Rows of whole chunks halve to whole pairs of words, so a pair is wholly inside or outside. */
    bool is_whole = Bytes >> texel_shift() <= 1 || (Bytes == 8 && !chosen<TXS_MIPS_RAGGED>());
    if (is_whole || target.room >= int(Bytes))
        return store<access, Bytes>(target.surface, target.x, target.y, target.z, bits);
#pragma unroll 1
    for (int at = 0; at < target.room; at += chosen<TXS_MIPS_PART_BYTES>()) {
        unsigned part = Bytes > 4 ? (u64(bits.y) << 32 | bits.x) >> 8 * at : bits.x >> 8 * at;
        store<access, choice(TXS_MIPS_PART_BYTES)>(target.surface, target.x + at, target.y,
                                                   target.z, {part});
    }
}

/* A load that crosses the row's end gives 0, so this takes a chunk in narrower ones. */
template <unsigned PartBytes>
__device__ uint4 load_ragged(u64 surface, unsigned x, unsigned y, unsigned z, unsigned row_bytes)
{
    constexpr unsigned access = choice(TXS_MIPS_ACCESS);
    unsigned last_word = row_bytes & ~3U;
    unsigned rest = PartBytes < 4 ? load<access, 2>(surface, last_word, y, z).x : 0;
    if (PartBytes == 1)
        rest |= load<access, 1>(surface, row_bytes - 1, y, z).x << (row_bytes - 1) % 4 * 8;
    auto word = [&](unsigned at) {
        return load<access, 4>(surface, at, y, z).x | (at == last_word ? rest : 0);
    };
    return {word(x), word(x + 4), word(x + 8), word(x + 12)};
}

template <unsigned TexelShift> __device__ uint3 taps_at(unsigned address, unsigned count)
{
    constexpr unsigned bytes = 1 << TexelShift;
    uint2 pair;
    if (bytes > 4)
        pair = {kept_word(address), kept_word(address + bytes)};
    else
        pair = kept_pair(address);
    unsigned next = kept_word(address + (bytes > 4 ? 2 * bytes : 8));
    if (bytes >= 4)
        return {pair.x, count > 1 ? pair.y : pair.x, count > 2 ? next : pair.x};

    constexpr unsigned even = bytes == 1 ? 0x6420 : 0x5410;
    constexpr unsigned odd = bytes == 1 ? 0x7531 : 0x7632;
    constexpr unsigned shifted = bytes == 1 ? 0x4321 : 0x5432;
    unsigned first = __byte_perm(pair.x, pair.y, even);
    return {first, __byte_perm(pair.x, pair.y, count > 1 ? odd : even),
            __byte_perm(first, next, count > 2 ? shifted : 0x3210)};
}

template <unsigned AtOnce, unsigned High>
__device__ unsigned add_dot(unsigned weights, unsigned bytes, unsigned sum)
{
    /* A release is compiled for GPUs that lack the instruction, and so has no intrinsic for it. */
    if constexpr (AtOnce && High)
        asm("dp2a.hi.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    else if constexpr (AtOnce)
        asm("dp2a.lo.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(bytes));
    else
        sum += (weights & 0xFFFF) * __byte_perm(bytes, 0, High ? 0x4442 : 0x4440) +
               (weights >> 16) * __byte_perm(bytes, 0, High ? 0x4443 : 0x4441);
    return sum;
}

} // namespace mips

TXS_PIECES
{
    for_each<TXS_MIPS_FLIPPED, TXS_MIPS_SNORM_8, TXS_MIPS_SNORM_16, TXS_MIPS_ORDERED_16,
             TXS_MIPS_ORDERED_32>([](auto coding) {
        offer(mips::encode<TXS_VALUE(coding)>);
        offer(mips::write<TXS_VALUE(coding), 4>);
        offer(mips::write<TXS_VALUE(coding), 8>);
    });
    for_each<1, 2, 4>([](auto bytes) { offer(mips::load_ragged<TXS_VALUE(bytes)>); });
    for_each<0, 1, 2, 3, 4>([](auto shift) { offer(mips::taps_at<TXS_VALUE(shift)>); });
    for_each<0, 1>([](auto at_once) {
        offer(mips::add_dot<TXS_VALUE(at_once), 0>);
        offer(mips::add_dot<TXS_VALUE(at_once), 1>);
    });
}
