/* NVRTC has the functions built in for float and double, but not in std, nor for mixed types. */
#ifndef TEXSURF_STD_CMATH
#define TEXSURF_STD_CMATH

#include <climits>

/* Some versions of libcu++ have these as doubles, or not as constants. */
#undef INFINITY
#undef NAN
#undef HUGE_VAL
#undef HUGE_VALF
#define INFINITY __INFINITY__
#define NAN __NAN__
#define HUGE_VAL ((double)__INFINITY__)
#define HUGE_VALF __INFINITY__

#ifndef M_PI
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#endif

/*
 * An integer, or a float beside a double, counts as a double. A template whose last parameter is a
 * pack loses to any other that fits as well, so these give way to those of libcu++.
 */
#define TEXSURF_NAME(name)                                                                         \
    namespace std                                                                                  \
    {                                                                                              \
    using ::name;                                                                                  \
    using ::name##f;                                                                               \
    }
#define TEXSURF_UNARY(name)                                                                        \
    template <class T, class = char[__is_class(T) ? -1 : 1], class = decltype(T() % 1),            \
              class... None>                                                                       \
    __device__ auto name(T x, None...)->decltype(name(1.0))                                        \
    {                                                                                              \
        return name(double(x));                                                                    \
    }                                                                                              \
    TEXSURF_NAME(name)
#define TEXSURF_BINARY(name)                                                                       \
    template <class T, class U, class = char[!__is_class(T) && !__is_class(U) ? 1 : -1],           \
              class... None>                                                                       \
    __device__ double name(T x, U y, None...)                                                      \
    {                                                                                              \
        return name(double(x), double(y));                                                         \
    }                                                                                              \
    TEXSURF_NAME(name)

// clang-format off
TEXSURF_UNARY(acos) TEXSURF_UNARY(acosh) TEXSURF_UNARY(asin) TEXSURF_UNARY(asinh)
TEXSURF_UNARY(atan) TEXSURF_UNARY(atanh) TEXSURF_UNARY(cbrt) TEXSURF_UNARY(ceil)
TEXSURF_UNARY(cos) TEXSURF_UNARY(cosh) TEXSURF_UNARY(erf) TEXSURF_UNARY(erfc)
TEXSURF_UNARY(exp) TEXSURF_UNARY(exp2) TEXSURF_UNARY(expm1) TEXSURF_UNARY(fabs)
TEXSURF_UNARY(floor) TEXSURF_UNARY(ilogb) TEXSURF_UNARY(lgamma) TEXSURF_UNARY(llrint)
TEXSURF_UNARY(llround) TEXSURF_UNARY(log) TEXSURF_UNARY(log10) TEXSURF_UNARY(log1p)
TEXSURF_UNARY(log2) TEXSURF_UNARY(logb) TEXSURF_UNARY(lrint) TEXSURF_UNARY(lround)
TEXSURF_UNARY(nearbyint) TEXSURF_UNARY(rint) TEXSURF_UNARY(round) TEXSURF_UNARY(sin)
TEXSURF_UNARY(sinh) TEXSURF_UNARY(sqrt) TEXSURF_UNARY(tan) TEXSURF_UNARY(tanh)
TEXSURF_UNARY(tgamma) TEXSURF_UNARY(trunc)
TEXSURF_BINARY(atan2) TEXSURF_BINARY(copysign) TEXSURF_BINARY(fdim) TEXSURF_BINARY(fmax)
TEXSURF_BINARY(fmin) TEXSURF_BINARY(fmod) TEXSURF_BINARY(hypot) TEXSURF_BINARY(nextafter)
TEXSURF_BINARY(pow) TEXSURF_BINARY(remainder)
TEXSURF_NAME(fma) TEXSURF_NAME(frexp) TEXSURF_NAME(ldexp) TEXSURF_NAME(modf)
TEXSURF_NAME(nan) TEXSURF_NAME(remquo) TEXSURF_NAME(scalbln) TEXSURF_NAME(scalbn)
// clang-format on
#undef TEXSURF_BINARY
#undef TEXSURF_UNARY
#undef TEXSURF_NAME

                                                                                namespace std
{
    using ::abs;
    using ::isfinite;
    using ::isinf;
    using ::isnan;
    using ::signbit;
} // namespace std

#endif
