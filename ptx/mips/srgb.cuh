/* The texel header's sRGB tables, in shared memory, which serves scattered reads far faster. */
#ifndef TXS_PTX_MIPS_SRGB_CUH
#define TXS_PTX_MIPS_SRGB_CUH

#include "jobs.h"

#include <texsurf/texel.h>

namespace srgb
{

__shared__ unsigned light[256];
__shared__ unsigned threshold[256];

static_assert(TXS_MIPS_THREADS == 256, "each thread brings one row");

/* For the whole block to call. */
__device__ inline void load_tables()
{
    unsigned code = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    light[code] = texsurf_srgb_light[code];
    threshold[code] = texsurf_srgb_threshold[code];
    __syncthreads();
}

/* texsurf_light_to_srgb() without its search: the curve leaves two codes, and the table picks. */
__device__ inline unsigned code_of(unsigned light)
{
    constexpr unsigned straight_step = 4096;
    float power = __log2f(float(light) * (1.0F / TEXSURF_SRGB_ONE)) * (1 / 2.4F);
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(power));
    unsigned lower = light < 10 * straight_step
                         ? light / straight_step
                         : min(unsigned(255 * 1.055F * power - 255 * 0.055F), 254U);
    return lower + (light >= threshold[lower + 1]);
}

} // namespace srgb

#endif
