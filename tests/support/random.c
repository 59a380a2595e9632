#include "support/test.h"

/* SplitMix64: one word of state, and the same numbers on every machine. */
uint64_t random_u64(rng *rng)
{
    uint64_t bits = rng->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

uint32_t random_between(rng *rng, uint32_t low, uint32_t high)
{
    return low + (uint32_t)(random_u64(rng) % ((uint64_t)high - low + 1));
}

double random_real(rng *rng, double low, double high)
{
    return low + (high - low) * (double)(random_u64(rng) >> 11) * 0x1p-53;
}

void random_fill(rng *rng, void *data, size_t size)
{
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t bits = random_u64(rng);
        memcpy((char *)data + done, &bits, size - done < sizeof bits ? size - done : sizeof bits);
    }
}

void *random_bytes(rng *rng, size_t size)
{
    void *data = malloc(size);
    ck_assert_ptr_nonnull(data);
    random_fill(rng, data, size);
    return data;
}
