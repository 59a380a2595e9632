/*
 * Floating point as IEEE 754 has it by default, whatever the caller has set: rounding to nearest,
 * subnormals kept, no traps. This goes to the control register, since <fenv.h> needs libm and does
 * not cover the flushing of subnormals.
 */
#ifndef TXS_HOST_IMAGE_FLOAT_MODE_H
#define TXS_HOST_IMAGE_FLOAT_MODE_H

#include <stdint.h>

typedef uint64_t txs_float_mode;

/* Sets the calling thread's mode, and gives the one that it had. */
static inline txs_float_mode txs_float_mode_swap(txs_float_mode mode)
{
#if defined(__x86_64__)
    uint32_t old;
    uint32_t wanted = (uint32_t)mode;
    __asm__ volatile("stmxcsr %0\n\tldmxcsr %1" : "=m"(old), "+m"(wanted) : : "memory");
#elif defined(__aarch64__)
    uint64_t old;
    __asm__ volatile("mrs %0, fpcr\n\tmsr fpcr, %1" : "=&r"(old) : "r"(mode) : "memory");
#elif defined(__powerpc64__)
    uint64_t old;
    __asm__ volatile("mffs %0\n\tmtfsf 255, %1" : "=&d"(old) : "d"(mode) : "memory");
#else
#error "CUDA has no driver for this processor"
#endif
    return old;
}

/*
 * Give the result to txs_float_mode_swap() afterwards. Operands must come from memory, and results
 * go to memory, between the two: a compiler may move other arithmetic across them.
 */
static inline txs_float_mode txs_float_mode_set_default(void)
{
#if defined(__x86_64__)
    return txs_float_mode_swap(0x1F80);
#else
    return txs_float_mode_swap(0);
#endif
}

#endif
