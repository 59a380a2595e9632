/* Arrays, as tight rows on the host. Descriptors are taken on trust. */
#include "double/books.h"

struct CUmipmappedArray_st {
    record base;
    CUarray levels[MAX_LEVELS];
};

static bool is_block(CUarray_format format)
{
    return format >= CU_AD_FORMAT_BC1_UNORM && format <= CU_AD_FORMAT_BC7_UNORM_SRGB;
}

size_t block_edge(const CUDA_ARRAY3D_DESCRIPTOR *desc)
{
    return is_block(desc->Format) ? 4 : 1;
}

static bool is_tiled(const CUDA_ARRAY3D_DESCRIPTOR *desc)
{
    return desc->Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING);
}

CUarray first_level(const struct CUmipmappedArray_st *chain)
{
    return chain->levels[0];
}

size_t element_bytes(const CUDA_ARRAY3D_DESCRIPTOR *desc)
{
    switch (desc->Format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8:
        return desc->NumChannels;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF:
        return 2 * desc->NumChannels;
    case CU_AD_FORMAT_UNSIGNED_INT32:
    case CU_AD_FORMAT_SIGNED_INT32:
    case CU_AD_FORMAT_FLOAT:
        return 4 * desc->NumChannels;
    case CU_AD_FORMAT_BC1_UNORM:
    case CU_AD_FORMAT_BC1_UNORM_SRGB:
    case CU_AD_FORMAT_BC4_UNORM:
    case CU_AD_FORMAT_BC4_SNORM:
        return 8;
    default:
        return is_block(desc->Format) ? 16 : 4;
    }
}

/* An unused size stays 0. */
static size_t shrink(size_t size, unsigned level)
{
    return size >> level ? size >> level : size != 0;
}

static struct CUarray_st lay_out(const CUDA_ARRAY3D_DESCRIPTOR *top, unsigned level)
{
    struct CUarray_st array = {.desc = *top};
    array.desc.Width = shrink(top->Width, level);
    array.desc.Height = shrink(top->Height, level);
    if (!(top->Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP)))
        array.desc.Depth = shrink(top->Depth, level);

    size_t edge = block_edge(top);
    array.row_bytes = (array.desc.Width + edge - 1) / edge * element_bytes(top);
    array.rows = top->Height ? (array.desc.Height + edge - 1) / edge : 1;
    array.slices = top->Depth ? array.desc.Depth : 1;
    return array;
}

static size_t bytes_of(const CUDA_ARRAY3D_DESCRIPTOR *top, unsigned level)
{
    struct CUarray_st array = lay_out(top, level);
    return is_tiled(top) ? 0 : array.row_bytes * array.rows * array.slices;
}

static CUarray fill_in(CUarray array, const CUDA_ARRAY3D_DESCRIPTOR *top, unsigned level)
{
    record base = array->base;
    base.device_bytes = bytes_of(top, level);
    base.data = is_tiled(top) ? NULL : allocate(base.device_bytes);
    *array = lay_out(top, level);
    array->base = base;
    return array;
}

CUresult cuArray3DCreate_v2(CUarray *pHandle, const CUDA_ARRAY3D_DESCRIPTOR *pAllocateArray)
{
    CALL(CONTEXT | UNSAFE);
    if (!has_room(bytes_of(pAllocateArray, 0)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    *pHandle = fill_in(open_record(KIND_ARRAY, sizeof **pHandle), pAllocateArray, 0);
    if (is_tiled(pAllocateArray))
        give_tiles(&(*pHandle)->base, pHandle, 1);
    LOG(arrays, array, (double_array){*pHandle, .desc = *pAllocateArray});
    return CUDA_SUCCESS;
}

CUresult cuArray3DGetDescriptor_v2(CUDA_ARRAY3D_DESCRIPTOR *pArrayDescriptor, CUarray hArray)
{
    CALL(CONTEXT);
    if (!is_usable(hArray, KIND_ARRAY))
        return CUDA_ERROR_INVALID_HANDLE;
    *pArrayDescriptor = hArray->desc;
    return CUDA_SUCCESS;
}

/* The numbers are those of P010 to P216, and of NV12 to 16-bit semi-planar 4:4:4. */
CUresult cuArrayGetPlane(CUarray *pPlaneArray, CUarray hArray, unsigned planeIdx)
{
    static const struct {
        unsigned format, planes, bytes, across, down;
    } frames[] = {{0x9f, 2, 2, 2, 2},
                  {0xa1, 2, 2, 2, 2},
                  {0xa2, 2, 1, 2, 1},
                  {0xa3, 2, 2, 2, 1},
                  {0xa4, 2, 2, 2, 1},
                  {0xb0, 2, 1, 2, 2},
                  {0xb2, 3, 1, 1, 1},
                  {0xb3, 3, 2, 1, 1},
                  {0xb4, 2, 1, 1, 1},
                  {0xb5, 2, 2, 1, 1},
                  {0}};
    CALL(CONTEXT);
    if (!is_usable(hArray, KIND_ARRAY))
        return CUDA_ERROR_INVALID_HANDLE;
    size_t row = 0;
    while (frames[row].format && frames[row].format != hArray->desc.Format)
        row++;
    if (planeIdx >= frames[row].planes)
        return mistake("the array has no such plane");

    CUDA_ARRAY3D_DESCRIPTOR desc = hArray->desc;
    desc.Format = frames[row].bytes == 1 ? CU_AD_FORMAT_UNSIGNED_INT8 : CU_AD_FORMAT_UNSIGNED_INT16;
    desc.NumChannels = planeIdx && frames[row].planes == 2 ? 2 : 1;
    desc.Width /= planeIdx ? frames[row].across : 1;
    desc.Height /= planeIdx ? frames[row].down : 1;
    if (!hArray->planes[planeIdx])
        hArray->planes[planeIdx] =
            fill_in(open_part(KIND_ARRAY, sizeof *hArray, &hArray->base), &desc, 0);
    *pPlaneArray = hArray->planes[planeIdx];
    return CUDA_SUCCESS;
}

CUresult cuArrayDestroy(CUarray hArray)
{
    CALL(CONTEXT | UNSAFE | WAITS | UNDOES);
    return destroy(hArray, KIND_ARRAY, this_call.outcome);
}

size_t chain_bytes(const double_array *chain)
{
    size_t bytes = 0;
    for (unsigned level = 0; level < chain->levels && level < MAX_LEVELS; level++)
        bytes += bytes_of(&chain->desc, level);
    return bytes;
}

CUresult open_chain(double_array wanted, CUmipmappedArray *out)
{
    if (wanted.levels == 0 || wanted.levels > MAX_LEVELS)
        return mistake("%u levels", wanted.levels);
    CUmipmappedArray chain = open_record(KIND_MIPMAPPED, sizeof *chain);
    for (unsigned level = 0; level < wanted.levels; level++)
        chain->levels[level] = fill_in(
            open_part(KIND_ARRAY, sizeof(struct CUarray_st), &chain->base), &wanted.desc, level);
    if (is_tiled(&wanted.desc))
        give_tiles(&chain->base, chain->levels, wanted.levels);
    wanted.handle = *out = chain;
    LOG(arrays, array, wanted);
    return CUDA_SUCCESS;
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray *pHandle,
                                const CUDA_ARRAY3D_DESCRIPTOR *pMipmappedArrayDesc,
                                unsigned numMipmapLevels)
{
    CALL(CONTEXT | UNSAFE);
    double_array wanted = {.desc = *pMipmappedArrayDesc, .levels = numMipmapLevels};
    return has_room(chain_bytes(&wanted)) ? open_chain(wanted, pHandle) : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMipmappedArrayGetLevel(CUarray *pLevelArray, CUmipmappedArray hMipmappedArray,
                                  unsigned level)
{
    CALL(CONTEXT);
    if (!is_usable(hMipmappedArray, KIND_MIPMAPPED))
        return CUDA_ERROR_INVALID_HANDLE;
    if (level >= MAX_LEVELS || !hMipmappedArray->levels[level])
        return CUDA_ERROR_INVALID_VALUE;
    *pLevelArray = hMipmappedArray->levels[level];
    return CUDA_SUCCESS;
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray hMipmappedArray)
{
    CALL(CONTEXT | UNSAFE | WAITS | UNDOES);
    return destroy(hMipmappedArray, KIND_MIPMAPPED, this_call.outcome);
}
