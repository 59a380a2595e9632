#include "core/verdicts/draw.h"

static const struct {
    const char *name;
    uint32_t share;
    void (*draw)(rng *, trial *);
} kinds[TRIAL_KINDS] = {
    [RAW_ARRAY] = {"raw array", 8, draw_raw_array},
    [RAW_TEXTURE] = {"raw texture", 9, draw_raw_texture},
    [RAW_SURFACE] = {"raw surface", 1, draw_raw_surface},
    [RAW_COPY] = {"raw copy", 6, draw_raw_copy},
    [OWN_ARRAY] = {"array", 2, draw_own_array},
    [OWN_TEXTURE] = {"texture", 3, draw_own_texture},
    [OWN_SURFACE] = {"surface", 1, draw_own_surface},
    [OWN_PITCHED] = {"pitched texture", 1, draw_own_pitched},
    [OWN_LINEAR] = {"linear texture", 1, draw_own_linear},
};

enum {
    SHARES = 32
};

const char *trial_kind_name(trial_kind kind)
{
    return kinds[kind].name;
}

void trial_make(uint32_t index, trial *out)
{
    memset(out, 0, sizeof *out);
    for (uint32_t share = index / (TRIAL_COUNT / SHARES); share >= kinds[out->kind].share;)
        share -= kinds[out->kind++].share;

    /* Each has a seed of its own, so that one can be looked at alone. */
    rng seeds = {index};
    rng rng = {random_u64(&seeds)};
    kinds[out->kind].draw(&rng, out);
}

uint32_t draw_near_limit(rng *rng)
{
    uint32_t limit = ONE_OF(rng, uint32_t, 2048, 8192, 16384, 32768, 32768, 65536, 131072);
    return limit + (uint32_t)ONE_OF(rng, int, -2, -1, 0, 0, 1, 1, 2);
}

uint64_t draw_slip(rng *rng, uint64_t value)
{
    return ONE_OF(rng, uint64_t, 0, 0, 1, value - 1, value - 1, value + 1, value + 1, value + 2,
                  value + 6, value / 4, value * 4, value + (UINT64_C(1) << 32), UINT64_MAX);
}

static uint64_t bound(const trial *trial, const uint64_t handles[2], int index)
{
    const subject *subject = &trial->subjects[index];
    return subject->kind == TEXSURF_STORAGE_UNKNOWN ? 0 : handles[index] + subject->offset;
}

void trial_bind(trial *trial, const uint64_t handles[2])
{
    uint64_t first = bound(trial, handles, 0);
    uint64_t second = bound(trial, handles, 1);
    trial->resource.res.linear.devPtr = first; /* The arrays' handles lie there too. */
    trial->pitched.device = trial->linear.device = first;

    CUDA_MEMCPY3D *copy = &trial->copy;
    copy->srcHost = copy->srcMemoryType == CU_MEMORYTYPE_HOST ? (void *)first : NULL;
    copy->srcArray = copy->srcMemoryType == CU_MEMORYTYPE_ARRAY ? (CUarray)first : NULL;
    copy->srcDevice = copy->srcHost || copy->srcArray ? 0 : first;
    copy->dstHost = copy->dstMemoryType == CU_MEMORYTYPE_HOST ? (void *)second : NULL;
    copy->dstArray = copy->dstMemoryType == CU_MEMORYTYPE_ARRAY ? (CUarray)second : NULL;
    copy->dstDevice = copy->dstHost || copy->dstArray ? 0 : second;
}

CUDA_ARRAY_DESCRIPTOR flat_array(const CUDA_ARRAY3D_DESCRIPTOR *desc)
{
    return (CUDA_ARRAY_DESCRIPTOR){desc->Width, desc->Height, desc->Format, desc->NumChannels};
}

CUDA_MEMCPY2D flat_copy(const CUDA_MEMCPY3D *copy)
{
    return (CUDA_MEMCPY2D){
        .srcXInBytes = copy->srcXInBytes,
        .srcY = copy->srcY,
        .srcMemoryType = copy->srcMemoryType,
        .srcHost = copy->srcHost,
        .srcDevice = copy->srcDevice,
        .srcArray = copy->srcArray,
        .srcPitch = copy->srcPitch,
        .dstXInBytes = copy->dstXInBytes,
        .dstY = copy->dstY,
        .dstMemoryType = copy->dstMemoryType,
        .dstHost = copy->dstHost,
        .dstDevice = copy->dstDevice,
        .dstArray = copy->dstArray,
        .dstPitch = copy->dstPitch,
        .WidthInBytes = copy->WidthInBytes,
        .Height = copy->Height,
    };
}
