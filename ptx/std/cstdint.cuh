/* The types are those of libcu++ under NVRTC, so that a source can include both. */
#ifndef TEXSURF_STD_CSTDINT
#define TEXSURF_STD_CSTDINT

#include <climits>

#define TEXSURF_TYPES(suffix, base)                                                                \
    typedef signed base int##suffix;                                                               \
    typedef unsigned base uint##suffix;                                                            \
    namespace std                                                                                  \
    {                                                                                              \
    using ::int##suffix;                                                                           \
    using ::uint##suffix;                                                                          \
    }
#define TEXSURF_WIDTH(bits, base)                                                                  \
    TEXSURF_TYPES(bits##_t, base)                                                                  \
    TEXSURF_TYPES(_least##bits##_t, base)                                                          \
    TEXSURF_TYPES(_fast##bits##_t, base)
TEXSURF_WIDTH(8, char)
TEXSURF_WIDTH(16, short)
TEXSURF_WIDTH(32, int)
TEXSURF_WIDTH(64, long long)
TEXSURF_TYPES(ptr_t, long long)
TEXSURF_TYPES(max_t, long long)
#undef TEXSURF_WIDTH
#undef TEXSURF_TYPES

#ifndef INT8_MAX
#define INT8_MIN SCHAR_MIN
#define INT16_MIN SHRT_MIN
#define INT32_MIN INT_MIN
#define INT64_MIN LLONG_MIN
#define INT8_MAX SCHAR_MAX
#define INT16_MAX SHRT_MAX
#define INT32_MAX INT_MAX
#define INT64_MAX LLONG_MAX
#define UINT8_MAX UCHAR_MAX
#define UINT16_MAX USHRT_MAX
#define UINT32_MAX UINT_MAX
#define UINT64_MAX ULLONG_MAX
#endif

#ifndef SIZE_MAX
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define PTRDIFF_MIN INT64_MIN
#define PTRDIFF_MAX INT64_MAX
#define SIZE_MAX UINT64_MAX
#endif

#ifndef INT8_C
#define INT8_C(x) x
#define INT16_C(x) x
#define INT32_C(x) x
#define INT64_C(x) x##LL
#define INTMAX_C(x) x##LL
#define UINT8_C(x) x
#define UINT16_C(x) x
#define UINT32_C(x) x##U
#define UINT64_C(x) x##ULL
#define UINTMAX_C(x) x##ULL
#endif

#endif
