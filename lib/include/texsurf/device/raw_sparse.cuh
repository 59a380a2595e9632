/**
 * @file
 * The fetches of raw_fetch.cuh that also report residency: name `fetched<Result>` as their result.
 * They are for the shapes that a sparse array can have, and need compute capability 6.0.
 */
#ifndef TEXSURF_DEVICE_RAW_SPARSE_CUH
#define TEXSURF_DEVICE_RAW_SPARSE_CUH

#include <texsurf/device/raw_fetch.cuh>

namespace texsurf
{

/** A sample, and whether all of its texels were resident. Those in holes count as zero bits. */
template <class Value> struct fetched {
    Value value;
    bool resident;
};

namespace raw
{

// clang-format off
#define TEXSURF_FETCH(Result, reg, ptx, type, operands, ...)                                       \
    Result value;                                                                                  \
    unsigned resident;                                                                             \
    asm volatile("{ .reg .pred p; " ptx ".v4." type ".f32 {%0, %1, %2, %3}|p, [%5, " operands      \
                 "; selp.u32 %4, 1, 0, p; }"                                                       \
                 : "=" reg(value.x), "=" reg(value.y), "=" reg(value.z), "=" reg(value.w),         \
                   "=r"(resident)                                                                  \
                 : "l"(object), __VA_ARGS__);                                                      \
    return {value, resident != 0};

#define TEXSURF_AT "f"(at.x), "f"(at.y), "f"(at.z), "r"(layer)

#define TEXSURF_SHAPE(Result, reg, type, name, ptx, at_text, gradient_text)                        \
    template <> struct texture<shape::name, fetched<Result>> {                                     \
        static TEXSURF_DEVICE fetched<Result> sample(handle object, vector at, unsigned layer = 0) \
        {                                                                                          \
            TEXSURF_FETCH(Result, reg, "tex." ptx, type, at_text "]", TEXSURF_AT)                  \
        }                                                                                          \
        static TEXSURF_DEVICE fetched<Result> sample_level(handle object, vector at,               \
                                                           unsigned layer, float lod)              \
        {                                                                                          \
            TEXSURF_FETCH(Result, reg, "tex.level." ptx, type, at_text "], %10", TEXSURF_AT,       \
                          "f"(lod))                                                                \
        }                                                                                          \
        static TEXSURF_DEVICE fetched<Result> sample_gradient(                                     \
            handle object, vector at, unsigned layer, vector along_x, vector along_y)              \
        {                                                                                          \
            TEXSURF_FETCH(Result, reg, "tex.grad." ptx, type, at_text "], " gradient_text,         \
                          TEXSURF_AT, "f"(along_x.x), "f"(along_x.y), "f"(along_x.z),              \
                          "f"(along_y.x), "f"(along_y.y), "f"(along_y.z))                          \
        }                                                                                          \
    };

#define TEXSURF_GATHER(Result, reg, type, channel, letter)                                         \
    template <> struct gather<channel, fetched<Result>> {                                          \
        static TEXSURF_DEVICE fetched<Result> fetch(handle object, float x, float y)               \
        {                                                                                          \
            TEXSURF_FETCH(Result, reg, "tld4." letter ".2d", type, "{%6, %7}]", "f"(x), "f"(y))    \
        }                                                                                          \
    };

#define TEXSURF_ALONG_2 "{%10, %11}, {%13, %14}"
#define TEXSURF_ALONG_3 "{%10, %11, %12, %12}, {%13, %14, %15, %15}"

#define TEXSURF_RESULT(Result, reg, type)                                                          \
    TEXSURF_SHAPE(Result, reg, type, plane, "2d", "{%6, %7}", TEXSURF_ALONG_2)                     \
    TEXSURF_SHAPE(Result, reg, type, volume, "3d", "{%6, %7, %8, %8}", TEXSURF_ALONG_3)            \
    TEXSURF_SHAPE(Result, reg, type, plane_layers, "a2d", "{%9, %6, %7, %7}", TEXSURF_ALONG_2)     \
    TEXSURF_GATHER(Result, reg, type, 0, "r")                                                      \
    TEXSURF_GATHER(Result, reg, type, 1, "g")                                                      \
    TEXSURF_GATHER(Result, reg, type, 2, "b")                                                      \
    TEXSURF_GATHER(Result, reg, type, 3, "a")

TEXSURF_RESULT(float4, "f", "f32")
TEXSURF_RESULT(uint4, "r", "u32")
TEXSURF_RESULT(int4, "r", "s32")

#undef TEXSURF_RESULT
#undef TEXSURF_ALONG_3
#undef TEXSURF_ALONG_2
#undef TEXSURF_GATHER
#undef TEXSURF_SHAPE
#undef TEXSURF_AT
#undef TEXSURF_FETCH
// clang-format on

} // namespace raw
} // namespace texsurf

#endif
