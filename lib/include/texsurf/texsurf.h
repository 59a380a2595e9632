/**
 * @file
 * All of libtexsurf. Start with api.h, which holds the conventions. Files are a library of their
 * own, in file.h.
 */
#ifndef TEXSURF_TEXSURF_H
#define TEXSURF_TEXSURF_H

#include <texsurf/api.h>
#include <texsurf/array.h>
#include <texsurf/buffer.h>
#include <texsurf/check.h>
#include <texsurf/check_raw.h>
#include <texsurf/context.h>
#include <texsurf/convert.h>
#include <texsurf/device.h>
#include <texsurf/dlpack.h>
#include <texsurf/error.h>
#include <texsurf/event.h>
#include <texsurf/format.h>
#include <texsurf/geometry.h>
#include <texsurf/image.h>
#include <texsurf/kernel.h>
#include <texsurf/launch.h>
#include <texsurf/layout.h>
#include <texsurf/memory.h>
#include <texsurf/module.h>
#include <texsurf/profile.h>
#include <texsurf/program.h>
#include <texsurf/ptx.h>
#include <texsurf/report.h>
#include <texsurf/resample.h>
#include <texsurf/sampler.h>
#include <texsurf/signature.h>
#include <texsurf/sparse.h>
#include <texsurf/stream.h>
#include <texsurf/streamed.h>
#include <texsurf/surface.h>
#include <texsurf/texture.h>
#include <texsurf/tiling.h>
#include <texsurf/version.h>
#include <texsurf/video.h>
#include <texsurf/vulkan.h>

#endif
