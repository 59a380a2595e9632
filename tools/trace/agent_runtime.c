/* The runtime's calls that stopped short of the driver, put into the driver's terms. */
#include "trace/agent.h"

#include <stdio.h>

#define PARAMS(name) const name##_params *params = given

enum {
    /* These are later than the oldest headers that we build with. */
    KIND_1010102 = 31,
    KIND_LAST_YUV = 45,
    FORMAT_1010102 = 0x50
};

const char *agent_runtime_error_name(int error)
{
#define NAME(constant)                                                                             \
    case constant:                                                                                 \
        return #constant
    switch (error) {
        NAME(cudaSuccess);
        NAME(cudaErrorInvalidValue);
        NAME(cudaErrorMemoryAllocation);
        NAME(cudaErrorInvalidPitchValue);
        NAME(cudaErrorInvalidChannelDescriptor);
        NAME(cudaErrorInvalidMemcpyDirection);
        NAME(cudaErrorInvalidFilterSetting);
        NAME(cudaErrorInvalidNormSetting);
        NAME(cudaErrorInvalidResourceHandle);
        NAME(cudaErrorIllegalAddress);
        NAME(cudaErrorNotSupported);
    default:
        return NULL;
    }
}

/* The normalized, block-compressed and newest kinds are each in the same order in both enums. */
static int format_of(int kind, int bits)
{
    int size = bits == 8 ? 0 : bits == 16 ? 1 : bits == 32 ? 2 : -1;
    if (kind == cudaChannelFormatKindUnsigned && size >= 0)
        return CU_AD_FORMAT_UNSIGNED_INT8 + size;
    if (kind == cudaChannelFormatKindSigned && size >= 0)
        return CU_AD_FORMAT_SIGNED_INT8 + size;
    if (kind == cudaChannelFormatKindFloat && size >= 1)
        return bits == 16 ? CU_AD_FORMAT_HALF : CU_AD_FORMAT_FLOAT;
    if (kind == cudaChannelFormatKindNV12)
        return CU_AD_FORMAT_NV12;
    if (kind >= cudaChannelFormatKindUnsignedNormalized8X1 &&
        kind <= cudaChannelFormatKindSignedNormalized16X4)
        return CU_AD_FORMAT_UNORM_INT8X1 + kind - cudaChannelFormatKindUnsignedNormalized8X1;
    if (kind >= cudaChannelFormatKindUnsignedBlockCompressed1 &&
        kind <= cudaChannelFormatKindUnsignedBlockCompressed7SRGB)
        return CU_AD_FORMAT_BC1_UNORM + kind - cudaChannelFormatKindUnsignedBlockCompressed1;
    return kind >= KIND_1010102 && kind <= KIND_LAST_YUV ? FORMAT_1010102 + kind - KIND_1010102 : 0;
}

static void take_channels(trace_record *record, const struct cudaChannelFormatDesc *desc,
                          CUarray_format *format, unsigned *channels)
{
    if (!desc)
        return;
    const int bits[] = {desc->x, desc->y, desc->z, desc->w};
    bool alike = true;
    for (unsigned i = 0; i < 4; i++) {
        alike &= !bits[i] || (bits[i] == desc->x && *channels == i);
        *channels += bits[i] != 0;
    }
    *format = (CUarray_format)format_of((int)desc->f, desc->x);
    if (!*format || (!alike && (int)*format != FORMAT_1010102))
        snprintf(record->trouble, sizeof record->trouble,
                 "the channels have %d, %d, %d and %d bits, of kind %d; they must be alike, of 8, "
                 "16 or 32 bits, or 16 or 32 for floats: use cudaCreateChannelDesc<T>()",
                 desc->x, desc->y, desc->z, desc->w, (int)desc->f);
}

/* The runtime's flags for arrays have the driver's values. */
static void announce_array(trace_record *record, const struct cudaChannelFormatDesc *channels,
                           struct cudaExtent extent, unsigned flags)
{
    CUDA_ARRAY3D_DESCRIPTOR *desc = &record->array.desc;
    *desc = (CUDA_ARRAY3D_DESCRIPTOR){extent.width, extent.height, extent.depth, .Flags = flags};
    take_channels(record, channels, &desc->Format, &desc->NumChannels);
    agent_announce(record);
}

static void read_array(trace_record *record, const void *given)
{
    PARAMS(cudaMallocArray_v3020);
    announce_array(record, params->desc, (struct cudaExtent){params->width, params->height, 0},
                   params->flags);
}

static void read_array_3d(trace_record *record, const void *given)
{
    PARAMS(cudaMalloc3DArray_v3020);
    announce_array(record, params->desc, params->extent, params->flags);
}

static void read_mipmapped(trace_record *record, const void *given)
{
    PARAMS(cudaMallocMipmappedArray_v5000);
    record->array.mipmapped = true;
    record->array.levels = params->numLevels;
    announce_array(record, params->desc, params->extent, params->flags);
}

static void take_resource(trace_record *record, const struct cudaResourceDesc *from)
{
    CUDA_RESOURCE_DESC *to = &record->binding.resource;
    if (!from)
        return;
    to->resType = (CUresourcetype)from->resType;
    if (from->resType == cudaResourceTypeLinear) {
        to->res.linear.devPtr = (uintptr_t)from->res.linear.devPtr;
        to->res.linear.sizeInBytes = from->res.linear.sizeInBytes;
        take_channels(record, &from->res.linear.desc, &to->res.linear.format,
                      &to->res.linear.numChannels);
    } else if (from->resType == cudaResourceTypePitch2D) {
        to->res.pitch2D.devPtr = (uintptr_t)from->res.pitch2D.devPtr;
        to->res.pitch2D.width = from->res.pitch2D.width;
        to->res.pitch2D.height = from->res.pitch2D.height;
        to->res.pitch2D.pitchInBytes = from->res.pitch2D.pitchInBytes;
        take_channels(record, &from->res.pitch2D.desc, &to->res.pitch2D.format,
                      &to->res.pitch2D.numChannels);
    } else {
        to->res.array.hArray = (CUarray)from->res.array.array;
    }
}

static void take_sampler(trace_binding *binding, const struct cudaTextureDesc *from)
{
    binding->by_runtime = true;
    binding->asks_to_normalize = from->readMode == cudaReadModeNormalizedFloat;
    CUDA_TEXTURE_DESC *to = &binding->sampler;
    *to = (CUDA_TEXTURE_DESC){
        .filterMode = (CUfilter_mode)from->filterMode,
        .flags =
            (binding->asks_to_normalize ? 0U : CU_TRSF_READ_AS_INTEGER) |
            (from->normalizedCoords ? CU_TRSF_NORMALIZED_COORDINATES : 0U) |
            (from->sRGB ? CU_TRSF_SRGB : 0U) |
            (from->disableTrilinearOptimization ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0U) |
            (from->seamlessCubemap ? CU_TRSF_SEAMLESS_CUBEMAP : 0U),
        .maxAnisotropy = from->maxAnisotropy,
        .mipmapFilterMode = (CUfilter_mode)from->mipmapFilterMode,
        .mipmapLevelBias = from->mipmapLevelBias,
        .minMipmapLevelClamp = from->minMipmapLevelClamp,
        .maxMipmapLevelClamp = from->maxMipmapLevelClamp,
    };
    memcpy(to->addressMode, from->addressMode, sizeof to->addressMode);
    memcpy(to->borderColor, from->borderColor, sizeof to->borderColor);
}

static void read_texture(trace_record *record, const void *given)
{
    PARAMS(cudaCreateTextureObject_v5000);
    take_resource(record, params->pResDesc);
    if (params->pTexDesc)
        take_sampler(&record->binding, params->pTexDesc);
    /* Up to their reserved ends, the two views are laid out alike. */
    record->binding.has_view = params->pResViewDesc;
    if (params->pResViewDesc)
        memcpy(&record->binding.view, params->pResViewDesc,
               offsetof(CUDA_RESOURCE_VIEW_DESC, reserved));
    agent_announce_binding(record);
}

static void read_surface(trace_record *record, const void *given)
{
    PARAMS(cudaCreateSurfaceObject_v5000);
    take_resource(record, params->pResDesc);
    agent_announce_binding(record);
}

#define ARRAY(operand, handle, x, y)                                                               \
    .operand##MemoryType = CU_MEMORYTYPE_ARRAY, .operand##Array = (CUarray)params->handle,         \
    .operand##XInBytes = params->x, .operand##Y = params->y
#define MEMORY(operand, pointer, pitch)                                                            \
    .operand##MemoryType = CU_MEMORYTYPE_UNIFIED, .operand##Device = (uintptr_t)params->pointer,   \
    .operand##Pitch = params->pitch

/* Defines the reader of a 2D copy. */
#define FLAT_READER(function, name, ...)                                                           \
    static void function(trace_record *record, const void *given)                                  \
    {                                                                                              \
        PARAMS(name);                                                                              \
        record->copy.fields = (CUDA_MEMCPY3D){__VA_ARGS__, .WidthInBytes = params->width,          \
                                              .Height = params->height, .Depth = 1};               \
        agent_announce_copy(record);                                                               \
    }

FLAT_READER(read_to_array, cudaMemcpy2DToArray_v3020, MEMORY(src, src, spitch),
            ARRAY(dst, dst, wOffset, hOffset))
FLAT_READER(read_from_array, cudaMemcpy2DFromArray_v3020, ARRAY(src, src, wOffset, hOffset),
            MEMORY(dst, dst, dpitch))
FLAT_READER(read_between_arrays, cudaMemcpy2DArrayToArray_v3020,
            ARRAY(src, src, wOffsetSrc, hOffsetSrc), ARRAY(dst, dst, wOffsetDst, hOffsetDst))

#define OPERAND_3D(operand)                                                                        \
    .operand##MemoryType = copy->operand##Array ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_UNIFIED,     \
    .operand##Array = (CUarray)copy->operand##Array,                                               \
    .operand##Device = (uintptr_t)copy->operand##Ptr.ptr,                                          \
    .operand##Pitch = copy->operand##Ptr.pitch, .operand##Height = copy->operand##Ptr.ysize,       \
    .operand##XInBytes = copy->operand##Pos.x, .operand##Y = copy->operand##Pos.y,                 \
    .operand##Z = copy->operand##Pos.z

static void read_copy_3d(trace_record *record, const void *given)
{
    PARAMS(cudaMemcpy3D_v3020);
    const struct cudaMemcpy3DParms *copy = params->p;
    if (!copy)
        return;
    record->copy.fields =
        (CUDA_MEMCPY3D){OPERAND_3D(src), OPERAND_3D(dst), .WidthInBytes = copy->extent.width,
                        .Height = copy->extent.height, .Depth = copy->extent.depth};
    record->copy.width_in_texels = true;
    agent_announce_copy(record);
}

#define CALL(name, event, reader)                                                                  \
    {                                                                                              \
        CUPTI_RUNTIME_TRACE_CBID_##name, TRACE_##event, reader                                     \
    }

/* A copy, and its twin for the per-thread default stream. */
#define COPY(name, twin, reader)                                                                   \
    CALL(name##_v3020, COPY, reader), CALL(name##_##twin##_v7000, COPY, reader)

const agent_call agent_runtime_calls[] = {
    CALL(cudaMallocArray_v3020, ARRAY, read_array),
    CALL(cudaMalloc3DArray_v3020, ARRAY, read_array_3d),
    CALL(cudaMallocMipmappedArray_v5000, ARRAY, read_mipmapped),
    CALL(cudaCreateTextureObject_v5000, TEXTURE, read_texture),
    CALL(cudaCreateSurfaceObject_v5000, SURFACE, read_surface),
    COPY(cudaMemcpy2DToArray, ptds, read_to_array),
    COPY(cudaMemcpy2DToArrayAsync, ptsz, read_to_array),
    COPY(cudaMemcpy2DFromArray, ptds, read_from_array),
    COPY(cudaMemcpy2DFromArrayAsync, ptsz, read_from_array),
    COPY(cudaMemcpy2DArrayToArray, ptds, read_between_arrays),
    COPY(cudaMemcpy3D, ptds, read_copy_3d),
    COPY(cudaMemcpy3DAsync, ptsz, read_copy_3d),
    {0},
};
