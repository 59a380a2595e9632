/**
 * @file
 * What the device header takes for granted, so that it needs no header of the toolkit.
 */
#ifndef TEXSURF_DEVICE_RAW_TYPES_CUH
#define TEXSURF_DEVICE_RAW_TYPES_CUH

#define TEXSURF_DEVICE __attribute__((device, always_inline)) inline

/* nvcc and NVRTC bring these with them; clang with -nocudainc does not. */
#if !defined(__CUDACC_RTC__) && !defined(__VECTOR_TYPES_H__)
struct __attribute__((aligned(8))) float2 {
    float x, y;
};
struct __attribute__((aligned(8))) int2 {
    int x, y;
};
struct __attribute__((aligned(8))) uint2 {
    unsigned x, y;
};
struct int3 {
    int x, y, z;
};
struct __attribute__((aligned(16))) float4 {
    float x, y, z, w;
};
struct __attribute__((aligned(16))) int4 {
    int x, y, z, w;
};
struct __attribute__((aligned(16))) uint4 {
    unsigned x, y, z, w;
};
#endif

namespace texsurf
{

/** A texture or surface object: the type of `cudaTextureObject_t` and `cudaSurfaceObject_t`. */
using handle = unsigned long long;

} // namespace texsurf

#endif
