/* The ways in which a plain format stores a channel. It is both C and CUDA C. */
#ifndef TXS_PTX_SAMPLE_STORAGE_H
#define TXS_PTX_SAMPLE_STORAGE_H

#include <texsurf/texel.h>

#ifdef __CUDACC_RTC__
#define TXS_INLINE TEXSURF_TEXEL_FN
typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
#else
#define TXS_INLINE static inline __attribute__((always_inline))
#include <stdbool.h>
#include <stdint.h>
#endif

/* clang-format off */
#define TXS_EACH_STORAGE(X)                                                                        \
    X(UNORM8) X(SNORM8) X(UINT8) X(SINT8) X(SRGB8)                                                 \
    X(UNORM16) X(SNORM16) X(UINT16) X(SINT16) X(HALF)                                              \
    X(UINT32) X(SINT32) X(FLOAT) X(RGB10A2)
/* clang-format on */

typedef enum txs_storage {
#define TXS_STORAGE_NAME(name) TXS_STORAGE_##name,
    TXS_EACH_STORAGE(TXS_STORAGE_NAME)
#undef TXS_STORAGE_NAME
} txs_storage;

/* The bits of a channel, or of the widest. */
TXS_INLINE unsigned txs_storage_bits(txs_storage storage)
{
    if (storage == TXS_STORAGE_RGB10A2)
        return 10;
    return storage <= TXS_STORAGE_SRGB8 ? 8 : storage <= TXS_STORAGE_HALF ? 16 : 32;
}

TXS_INLINE bool txs_storage_is_float(txs_storage storage)
{
    return storage == TXS_STORAGE_HALF || storage == TXS_STORAGE_FLOAT;
}

TXS_INLINE bool txs_storage_is_integer(txs_storage storage)
{
    return storage == TXS_STORAGE_UINT8 || storage == TXS_STORAGE_SINT8 ||
           storage == TXS_STORAGE_UINT16 || storage == TXS_STORAGE_SINT16 ||
           storage == TXS_STORAGE_UINT32 || storage == TXS_STORAGE_SINT32;
}

TXS_INLINE bool txs_storage_is_signed(txs_storage storage)
{
    return storage == TXS_STORAGE_SNORM8 || storage == TXS_STORAGE_SNORM16 ||
           storage == TXS_STORAGE_SINT8 || storage == TXS_STORAGE_SINT16 ||
           storage == TXS_STORAGE_SINT32;
}

#endif
