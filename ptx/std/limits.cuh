/* numeric_limits for the built-in types. */
#ifndef TEXSURF_STD_LIMITS
#define TEXSURF_STD_LIMITS

#include <cfloat>

namespace std
{

template <class T> struct numeric_limits {
    static constexpr bool is_specialized = false;
};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {
};

#define TEXSURF_VALUE(T, name, value)                                                              \
    static __device__ constexpr T name() noexcept                                                  \
    {                                                                                              \
        return value;                                                                              \
    }

#define TEXSURF_INTEGER(T)                                                                         \
    template <> struct numeric_limits<T> {                                                         \
        static constexpr bool is_specialized = true, is_integer = true, is_exact = true,           \
                              is_signed = (T)-1 < (T)1, has_infinity = false,                      \
                              has_quiet_NaN = false, is_iec559 = false;                            \
        static constexpr int radix = 2, digits = (T)2 == (T)1 ? 1 : 8 * sizeof(T) - is_signed,     \
                             digits10 = digits * 3 / 10;                                           \
        TEXSURF_VALUE(T, max, (T)(~0ULL >> (64 - digits)))                                         \
        TEXSURF_VALUE(T, min, (T)(is_signed ? -1 - max() : 0))                                     \
        TEXSURF_VALUE(T, lowest, min())                                                            \
        TEXSURF_VALUE(T, epsilon, 0)                                                               \
        TEXSURF_VALUE(T, denorm_min, 0)                                                            \
        TEXSURF_VALUE(T, infinity, 0)                                                              \
        TEXSURF_VALUE(T, quiet_NaN, 0)                                                             \
    };

#define TEXSURF_REAL(T, PREFIX)                                                                    \
    template <> struct numeric_limits<T> {                                                         \
        static constexpr bool is_specialized = true, is_integer = false, is_exact = false,         \
                              is_signed = true, has_infinity = true, has_quiet_NaN = true,         \
                              is_iec559 = true;                                                    \
        static constexpr int radix = 2, digits = PREFIX##_MANT_DIG, digits10 = PREFIX##_DIG,       \
                             max_digits10 = 2 + digits * 301 / 1000,                               \
                             min_exponent = PREFIX##_MIN_EXP, max_exponent = PREFIX##_MAX_EXP;     \
        TEXSURF_VALUE(T, max, PREFIX##_MAX)                                                        \
        TEXSURF_VALUE(T, min, PREFIX##_MIN)                                                        \
        TEXSURF_VALUE(T, lowest, -PREFIX##_MAX)                                                    \
        TEXSURF_VALUE(T, epsilon, PREFIX##_EPSILON)                                                \
        TEXSURF_VALUE(T, denorm_min, PREFIX##_MIN *PREFIX##_EPSILON)                               \
        TEXSURF_VALUE(T, infinity, __INFINITY__)                                                   \
        TEXSURF_VALUE(T, quiet_NaN, __NAN__)                                                       \
    };

TEXSURF_INTEGER(bool)
TEXSURF_INTEGER(char)
TEXSURF_INTEGER(signed char)
TEXSURF_INTEGER(unsigned char)
TEXSURF_INTEGER(short)
TEXSURF_INTEGER(unsigned short)
TEXSURF_INTEGER(int)
TEXSURF_INTEGER(unsigned)
TEXSURF_INTEGER(long)
TEXSURF_INTEGER(unsigned long)
TEXSURF_INTEGER(long long)
TEXSURF_INTEGER(unsigned long long)
TEXSURF_REAL(float, FLT)
TEXSURF_REAL(double, DBL)
#undef TEXSURF_REAL
#undef TEXSURF_INTEGER
#undef TEXSURF_VALUE

} // namespace std

#endif
