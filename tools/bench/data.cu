/* Kernels that make the benchmark's data, and set the scene for its clock. */
#include <texsurf/texel.h>

using u64 = unsigned long long;

static __device__ u64 thread_index()
{
    return u64(blockIdx.x) * blockDim.x + threadIdx.x;
}

/* SplitMix64's output function. */
static __device__ u64 mix(u64 bits)
{
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

/* Random words. If `float_bits` is 16 or 32, they hold floats of that size between 0 and 1. */
extern "C" __global__ void randomize(u64 count, unsigned *words, u64 seed, unsigned float_bits)
{
    u64 i = thread_index();
    if (i >= count)
        return;
    u64 bits = mix(seed + i * 0x9E3779B97F4A7C15);
    float first = float(unsigned(bits) >> 8) / (1 << 24);
    float second = float(unsigned(bits >> 40)) / (1 << 24);
    if (float_bits == 16)
        words[i] = texsurf_float_to_half(first) | texsurf_float_to_half(second) << 16;
    else
        words[i] = float_bits == 32 ? __float_as_uint(first) : unsigned(bits);
}

/* A smooth warp: each texel's centre moves by up to 6 texels, by a wave along the next axis. */
extern "C" __global__ void warp(u64 count, float *coords, unsigned width, unsigned height,
                                unsigned axes, unsigned columns, float scale)
{
    u64 i = thread_index();
    if (i >= count)
        return;
    float at[] = {float(i % width), float(i / width % height), float(i / width / height)};
    for (unsigned axis = 0; axis < axes; axis++)
        coords[i * columns + axis] =
            scale * (at[axis] + 0.5F) + 6 * __sinf(at[(axis + 1) % axes] / 20);
    if (columns > axes)
        coords[i * columns + axes] = at[2];
}

/* Reads all else out of the L2 cache, and leaves nothing there that must be written back. */
extern "C" __global__ void evict(u64 count, ulonglong2 *items)
{
    u64 i = thread_index();
    /* The compiler must keep a load that a store depends on. */
    if (i < count && (items[i].x ^ items[i].y) == count)
        items->x = 0;
}

static __device__ u64 nanoseconds()
{
    u64 now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

/* Runs until flags[0] is set or the time is up, and then sets flags[1]. */
extern "C" __global__ void linger(volatile unsigned *flags, u64 patience)
{
    for (u64 start = nanoseconds(); !flags[0] && nanoseconds() - start < patience;)
        continue;
    flags[1] = 1;
}

extern "C" __global__ void nothing(u64)
{
}
