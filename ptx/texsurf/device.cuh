#ifndef TEXSURF_DEVICE_CUH
#define TEXSURF_DEVICE_CUH

#include <texsurf/device/raw_fetch.cuh>
#include <texsurf/device/raw_surface.cuh>
#include <texsurf/texel.h>

#endif
