#include "host/sampler/gradient/anisotropy.h"

enum {
    DIRECTION_BITS = 6
};

/* 2^(steps / 256) with so many fraction bits, to the nearest. The steps run from -255 to 255. */
static int32_t power_of(int32_t steps, int bits)
{
    /* The roots of 2 that each bit of the steps stands for, with 30 fraction bits. */
    static const uint32_t roots[TXS_STEP_BITS] = {1076653033, 1079572136, 1085434106, 1097253708,
                                                  1121280436, 1170923762, 1276901417, 1518500250};
    uint64_t power = UINT64_C(1) << 30;
    for (int bit = 0; bit < TXS_STEP_BITS; bit++)
        power = (uint32_t)steps >> bit & 1 ? power * roots[bit] >> 30 : power;
    return (int32_t)(((power >> (29 - bits + (steps < 0))) + 1) >> 1);
}

/* The inner taps weigh 1 / ratio, and the outer two share the rest. Each sum so far is rounded. */
static void share_weight(int32_t ratio, int32_t weight, txs_taps *taps)
{
    /* The table of powers gives just a half for this one, so it counts as the next. */
    ratio += ratio == 2 * TXS_ONE - 1;
    taps->bits = ratio < 2 * TXS_ONE ? 1 : 2;
    int32_t whole = TXS_ONE << taps->bits;
    int32_t inner = power_of(-(ratio % TXS_ONE), TXS_STEP_BITS) << taps->bits >> ratio / TXS_ONE;
    inner = ratio < TXS_ONE ? TXS_ONE : inner;
    taps->count = 2 * (int)txs_divide_up((uint64_t)whole / 2, (uint64_t)inner);

    int32_t outer = (whole - (taps->count - 2) * inner) / 2, given = 0;
    for (int tap = 0; tap < taps->count; tap++) {
        int32_t sum = tap + 1 < taps->count ? outer + tap * inner : whole;
        taps->weights[tap] = ((sum * weight + TXS_HALF) >> TXS_STEP_BITS) - given;
        given += taps->weights[tap];
    }
}

txs_taps txs_spread_taps(const int32_t direction[2], int32_t ratio, int32_t spacing, int32_t weight)
{
    txs_taps taps = {.count = 1, .weights = {weight}};
    if (ratio <= 0)
        return taps;
    share_weight(ratio, weight, &taps);

    /* Two taps draw together as the ratio falls to 1. */
    int32_t nearness = ratio < TXS_ONE ? TXS_ONE - power_of(-ratio, TXS_STEP_BITS) : TXS_HALF;
    int32_t length = power_of(spacing, DIRECTION_BITS + 1) >> 1;
    for (int axis = 0; axis < 2; axis++) {
        int32_t part = (direction[axis] * nearness + TXS_HALF / 2) >> (TXS_STEP_BITS - 1);
        taps.stride[axis] = 2 * (part * length >> DIRECTION_BITS);
    }
    return taps;
}

void txs_find_direction(const uint32_t tops[2], const bool negative[2], int32_t direction[2])
{
    uint32_t squared = tops[0] * tops[0] + tops[1] * tops[1];
    for (int axis = 0; axis < 2; axis++) {
        /* The nearest integer to 64 * top / length, without a root. */
        uint32_t doubled = tops[axis] << (DIRECTION_BITS + 1), size = 0;
        while (squared && (2 * size + 1) * (2 * size + 1) * squared <= doubled * doubled)
            size++;
        direction[axis] = negative[axis] ? -(int32_t)size : (int32_t)size;
    }
}
