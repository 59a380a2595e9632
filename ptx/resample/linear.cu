/* The pieces that do the texture unit's work, where the linear filter reads plain memory. */
#include "resample/linear.h"
#include "resample/texel.cuh"

template <unsigned Mode> __device__ int3 find_linear_taps(float coordinate, int4 whole, int size)
{
    txs_linear_taps taps = txs_find_linear_taps(
        {unsigned(whole.x), unsigned(whole.y), whole.z, whole.w}, size, Mode, coordinate);
    return Mode == TXS_ABSENT ? int3{} : int3{taps.texels[0], taps.texels[1], taps.fraction};
}

template <unsigned Storage>
__device__ float blend_linear_taps(uint4 near, uint4 far, int3 fractions, uint3 channel)
{
    constexpr txs_storage storage = txs_storage(Storage);
    const unsigned bits = txs_storage_bits(storage), above = 32 - bits - channel.x * bits % 32;
    unsigned inputs[] = {near.x, near.y, near.z, near.w, far.x, far.y, far.z, far.w};
    for (int tap = 0; tap < 8; tap++) {
        unsigned code = storage == TXS_STORAGE_RGB10A2
                            ? texsurf_rgb10a2_code(inputs[tap], channel.x)
                        : txs_storage_is_signed(storage) ? int(inputs[tap] << above) >> (32 - bits)
                                                         : inputs[tap] << above >> (32 - bits);
        inputs[tap] = channel.y >> tap & 1 ? channel.z : txs_filter_input(storage, channel.x, code);
    }
    const int steps[] = {fractions.x, fractions.y, fractions.z};
    return __uint_as_float(txs_blend_linear_taps(storage, channel.x, inputs, steps));
}

TXS_PIECES
{
    for_each<TXS_ABSENT, TXS_CLAMP, TXS_WRAP, TXS_MIRROR, TXS_BORDER>(
        [](auto mode) { offer(find_linear_taps<TXS_VALUE(mode)>); });
    for_each<TXS_STORAGE_UNORM8, TXS_STORAGE_SNORM8, TXS_STORAGE_SRGB8, TXS_STORAGE_UNORM16,
             TXS_STORAGE_SNORM16, TXS_STORAGE_HALF, TXS_STORAGE_FLOAT, TXS_STORAGE_RGB10A2>(
        [](auto storage) { offer(blend_linear_taps<TXS_VALUE(storage)>); });
}
