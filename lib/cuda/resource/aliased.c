#include "cuda/resource/aliased.h"

#include "core/check/chain.h"
#include "cuda/resource/external.h"

#include <unistd.h>

enum {
    /* Sharing adds a millisecond to the creation, which small copies of blocks do not make up. */
    LEAST_BLOCK_BYTES = 8 << 20
};

/* The driver puts an array at an offset only in memory that it has imported, even if from itself.
 */
static bool allocate(CUdevice device, uint64_t bytes, CUexternalMemory *out)
{
    texsurf_vulkan_memory memory;
    if (txs_external_allocate(device, bytes, &memory, NULL) != TEXSURF_OK)
        return false;
    texsurf_status status = txs_external_import_memory(&memory, out, NULL);
    close(memory.fd);
    return status == TEXSURF_OK;
}

typedef struct place {
    CUexternalMemory memory;
    uint64_t offset;
    uint32_t flags; /* The driver's, beside those of the descriptor. */
} place;

/* Lay a chain over the memory, and take the handles of its first `count` levels. */
static CUresult lay(place at, const texsurf_array_desc *desc, CUmipmappedArray *out,
                    CUarray *levels, uint32_t count)
{
    CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC mapping = {
        .offset = at.offset, .arrayDesc = txs_array_descriptor(desc), .numLevels = desc->levels};
    mapping.arrayDesc.Flags |= at.flags;
    CUmipmappedArray chain;
    CUresult result = txs_cu.external_get_mipmapped(&chain, at.memory, &mapping);
    if (result == CUDA_SUCCESS)
        *out = chain;
    for (uint32_t level = 0; level < count && result == CUDA_SUCCESS; level++)
        result = txs_cu.mipmapped_get_level(&levels[level], chain, level);
    return result;
}

static uint32_t plan_integers(const texsurf_array_desc *desc, uint64_t bytes,
                              texsurf_array_desc *out)
{
    const txs_format *format = txs_format_of(desc->format);
    /* A plain array becomes a level of a chain, where the caller's own copies could lose their x.
     */
    bool too_wide = !(desc->flags & TEXSURF_ARRAY_MIPMAPPED) && desc->shape != TEXSURF_SHAPE_2D &&
                    txs_format_blocks(format, desc->width) * format->block_bytes > TXS_LOST_X_BYTES;
    return txs_format_is_block(format) && bytes >= LEAST_BLOCK_BYTES && !too_wide
               ? txs_chain_as_integers(desc, out)
               : 0;
}

CUresult txs_array_lay_chains(texsurf_array *array, uint32_t levels, CUexternalMemory memory,
                              uint64_t offset, uint32_t flags)
{
    texsurf_array_desc laid = array->desc;
    laid.levels = levels;
    const place start = {memory, offset, flags};
    CUmipmappedArray *chain = array->chains;
    CUresult result = lay(start, &laid, chain++, array->levels, levels);
    array->mipmapped = laid.flags & TEXSURF_ARRAY_MIPMAPPED ? array->chains[0] : NULL;
    array->chained_levels = array->desc.levels;

    uint32_t tails = txs_chain_count_tails(&laid);
    for (uint32_t first = 1; result == CUDA_SUCCESS && first <= tails; first++) {
        texsurf_array_desc tail = txs_chain_tail(&laid, first);
        result = lay((place){memory, offset + txs_chain_offset(&laid, first), flags}, &tail,
                     chain++, &array->levels[first], tail.levels);
    }
    texsurf_array_desc integers;
    uint32_t integer_levels = plan_integers(&laid, array->base.bytes, &integers);
    if (result == CUDA_SUCCESS && integer_levels > 0)
        result = lay(start, &integers, chain, array->integer_levels, integer_levels);
    return result;
}

bool txs_array_build_aliased(texsurf_array *array)
{
    const texsurf_array_desc *desc = &array->desc;
    bool reachable = txs_chain_reachable_levels(desc, txs_format_of(desc->format)) == desc->levels;
    uint32_t aliases = reachable ? plan_integers(desc, array->base.bytes, &(texsurf_array_desc){0})
                                 : txs_chain_count_tails(desc);
    CUexternalMemory memory;
    if (aliases == 0 || !allocate(array->base.context->device, txs_chain_bytes(desc), &memory))
        return false;

    bool laid = txs_array_lay_chains(array, desc->levels, memory, 0, 0) == CUDA_SUCCESS;
    /* The chains keep the memory. */
    txs_cu.external_destroy(memory);
    if (!laid) {
        txs_array_destroy_chains(array);
        *array = (texsurf_array){.base = array->base, .desc = *desc};
    }
    return laid;
}

void txs_array_destroy_chains(texsurf_array *array)
{
    for (size_t i = 0; i < TXS_COUNT(array->chains) && array->chains[i]; i++)
        txs_cu.mipmapped_destroy(array->chains[i]);
}

CUDA_ARRAY3D_DESCRIPTOR txs_array_descriptor(const texsurf_array_desc *desc)
{
    texsurf_driver_array fields = txs_driver_array(desc);
    return (CUDA_ARRAY3D_DESCRIPTOR){
        .Width = fields.width,
        .Height = fields.height,
        .Depth = fields.depth,
        .Format = (CUarray_format)fields.format,
        .NumChannels = fields.channels,
        .Flags = fields.flags,
    };
}
