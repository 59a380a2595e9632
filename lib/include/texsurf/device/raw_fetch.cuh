/**
 * @file
 * Texture fetches as the hardware has them, one instruction each.
 *
 * `Result` is `float4`, or `uint4` or `int4` for integer formats. Coordinates are the texture's
 * own: texels or normalized. A shape ignores those that it lacks; cubes take a direction.
 */
#ifndef TEXSURF_DEVICE_RAW_FETCH_CUH
#define TEXSURF_DEVICE_RAW_FETCH_CUH

#include <texsurf/device/raw_types.cuh>

namespace texsurf
{
namespace raw
{

enum class shape : unsigned {
    line,
    plane,
    volume,
    line_layers,
    plane_layers,
    cube,
    cube_layers
};

struct vector {
    float x, y, z;
};

/**
 * `sample(texture, at, layer)`, `sample_level(texture, at, layer, lod)` and
 * `sample_gradient(texture, at, layer, along_x, along_y)`.
 */
template <shape Shape, class Result = float4> struct texture;

/** `fetch(texture, index)`, on linear memory. */
template <class Result = float4> struct linear;

/** `fetch(texture, x, y)`: one channel of the four texels around a point of a 2D texture. */
template <int Channel, class Result = float4> struct gather;

// clang-format off
#define TEXSURF_FETCH(Result, reg, text, ...)                                                      \
    Result value;                                                                                  \
    asm volatile(text : "=" reg(value.x), "=" reg(value.y), "=" reg(value.z), "=" reg(value.w)     \
                 : "l"(object), __VA_ARGS__);                                                      \
    return value;

#define TEXSURF_AT "f"(at.x), "f"(at.y), "f"(at.z), "r"(layer)
#define TEXSURF_TEXT(ptx, type, at) ptx ".v4." type ".f32 {%0, %1, %2, %3}, [%4, " at "]"

#define TEXSURF_SHAPE(Result, reg, type, name, ptx, at_text, gradient_text)                        \
    template <> struct texture<shape::name, Result> {                                              \
        static TEXSURF_DEVICE Result sample(handle object, vector at, unsigned layer = 0)          \
        {                                                                                          \
            TEXSURF_FETCH(Result, reg, "tex." TEXSURF_TEXT(ptx, type, at_text) ";", TEXSURF_AT)    \
        }                                                                                          \
        static TEXSURF_DEVICE Result sample_level(handle object, vector at, unsigned layer,        \
                                                  float lod)                                       \
        {                                                                                          \
            TEXSURF_FETCH(Result, reg, "tex.level." TEXSURF_TEXT(ptx, type, at_text) ", %9;",      \
                          TEXSURF_AT, "f"(lod))                                                    \
        }                                                                                          \
        static TEXSURF_DEVICE Result sample_gradient(handle object, vector at, unsigned layer,     \
                                                     vector along_x, vector along_y)               \
        {                                                                                          \
            TEXSURF_FETCH(Result, reg,                                                             \
                          "tex.grad." TEXSURF_TEXT(ptx, type, at_text) ", " gradient_text ";",     \
                          TEXSURF_AT, "f"(along_x.x), "f"(along_x.y), "f"(along_x.z),              \
                          "f"(along_y.x), "f"(along_y.y), "f"(along_y.z))                          \
        }                                                                                          \
    };

#define TEXSURF_GATHER(Result, reg, type, channel, letter)                                         \
    template <> struct gather<channel, Result> {                                                   \
        static TEXSURF_DEVICE Result fetch(handle object, float x, float y)                        \
        {                                                                                          \
            TEXSURF_FETCH(Result, reg, "tld4." TEXSURF_TEXT(letter ".2d", type, "{%5, %6}") ";",   \
                          "f"(x), "f"(y))                                                          \
        }                                                                                          \
    };

#define TEXSURF_ALONG_1 "{%9}, {%12}"
#define TEXSURF_ALONG_2 "{%9, %10}, {%12, %13}"
#define TEXSURF_ALONG_3 "{%9, %10, %11, %11}, {%12, %13, %14, %14}"

#define TEXSURF_RESULT(Result, reg, type)                                                          \
    TEXSURF_SHAPE(Result, reg, type, line, "1d", "{%5}", TEXSURF_ALONG_1)                          \
    TEXSURF_SHAPE(Result, reg, type, plane, "2d", "{%5, %6}", TEXSURF_ALONG_2)                     \
    TEXSURF_SHAPE(Result, reg, type, volume, "3d", "{%5, %6, %7, %7}", TEXSURF_ALONG_3)            \
    TEXSURF_SHAPE(Result, reg, type, line_layers, "a1d", "{%8, %5}", TEXSURF_ALONG_1)              \
    TEXSURF_SHAPE(Result, reg, type, plane_layers, "a2d", "{%8, %5, %6, %6}", TEXSURF_ALONG_2)     \
    TEXSURF_SHAPE(Result, reg, type, cube, "cube", "{%5, %6, %7, %7}", TEXSURF_ALONG_3)            \
    TEXSURF_SHAPE(Result, reg, type, cube_layers, "acube", "{%8, %5, %6, %7}", TEXSURF_ALONG_3)    \
    TEXSURF_GATHER(Result, reg, type, 0, "r")                                                      \
    TEXSURF_GATHER(Result, reg, type, 1, "g")                                                      \
    TEXSURF_GATHER(Result, reg, type, 2, "b")                                                      \
    TEXSURF_GATHER(Result, reg, type, 3, "a")                                                      \
    template <> struct linear<Result> {                                                            \
        static TEXSURF_DEVICE Result fetch(handle object, int index)                               \
        {                                                                                          \
            TEXSURF_FETCH(Result, reg, "tex.1d.v4." type ".s32 {%0, %1, %2, %3}, [%4, {%5}];",     \
                          "r"(index))                                                              \
        }                                                                                          \
    };

TEXSURF_RESULT(float4, "f", "f32")
TEXSURF_RESULT(uint4, "r", "u32")
TEXSURF_RESULT(int4, "r", "s32")

#undef TEXSURF_RESULT
#undef TEXSURF_ALONG_3
#undef TEXSURF_ALONG_2
#undef TEXSURF_ALONG_1
#undef TEXSURF_GATHER
#undef TEXSURF_SHAPE
#undef TEXSURF_TEXT
#undef TEXSURF_AT
#undef TEXSURF_FETCH
// clang-format on

} // namespace raw
} // namespace texsurf

#endif
