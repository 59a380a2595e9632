#include "cuda/resource/aliased.h"

#include "core/check/chain.h"

#include <unistd.h>

enum {
    /* Sharing adds a millisecond to the creation, which small copies of blocks do not make up. */
    LEAST_BLOCK_BYTES = 8 << 20,
    GRANULE_BYTES = 2 << 20,
};

/* The driver puts an array at an offset only in memory that it has imported, even if from itself.
 */
static bool allocate(CUdevice device, uint64_t bytes, CUexternalMemory *out)
{
    const CUmemAllocationHandleType type = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    CUmemAllocationProp wanted = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                  .requestedHandleTypes = type,
                                  .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device}};
    uint64_t size = txs_divide_up(bytes, GRANULE_BYTES) * GRANULE_BYTES;
    CUmemGenericAllocationHandle memory;
    if (!txs_cu.mem_create || txs_cu.mem_create(&memory, size, &wanted, 0) != CUDA_SUCCESS)
        return false;

    CUDA_EXTERNAL_MEMORY_HANDLE_DESC shared = {.type = CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD,
                                               .size = size};
    bool exported = txs_cu.mem_export(&shared.handle.fd, memory, type, 0) == CUDA_SUCCESS;
    bool imported = exported && txs_cu.external_import(out, &shared) == CUDA_SUCCESS;
    if (exported && !imported)
        close(shared.handle.fd);
    txs_cu.mem_release(memory);
    return imported;
}

/* Lay a chain over the memory, and take the handles of its first `count` levels. */
static bool lay(CUexternalMemory memory, uint64_t offset, const texsurf_array_desc *desc,
                CUmipmappedArray *out, CUarray *levels, uint32_t count)
{
    CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC mapping = {
        .offset = offset, .arrayDesc = txs_array_descriptor(desc), .numLevels = desc->levels};
    CUmipmappedArray chain;
    if (txs_cu.external_get_mipmapped(&chain, memory, &mapping) != CUDA_SUCCESS)
        return false;
    *out = chain;
    for (uint32_t level = 0; level < count; level++) {
        if (txs_cu.mipmapped_get_level(&levels[level], chain, level) != CUDA_SUCCESS)
            return false;
    }
    return true;
}

static uint32_t plan_integers(const texsurf_array *array, texsurf_array_desc *out)
{
    const texsurf_array_desc *desc = &array->desc;
    const txs_format *format = txs_format_of(desc->format);
    /* A plain array becomes a level of a chain, where the caller's own copies could lose their x.
     */
    bool too_wide = !(desc->flags & TEXSURF_ARRAY_MIPMAPPED) && desc->shape != TEXSURF_SHAPE_2D &&
                    txs_format_blocks(format, desc->width) * format->block_bytes > TXS_LOST_X_BYTES;
    return txs_format_is_block(format) && array->base.bytes >= LEAST_BLOCK_BYTES && !too_wide
               ? txs_chain_as_integers(desc, out)
               : 0;
}

bool txs_array_build_aliased(texsurf_array *array)
{
    const texsurf_array_desc *desc = &array->desc;
    texsurf_array_desc integers;
    uint32_t integer_levels = plan_integers(array, &integers);
    uint32_t tails = txs_chain_count_tails(desc);
    bool reachable = txs_chain_reachable_levels(desc, txs_format_of(desc->format)) == desc->levels;
    CUexternalMemory memory;
    if ((reachable ? integer_levels : tails) == 0 ||
        !allocate(array->base.context->device, txs_chain_bytes(desc), &memory))
        return false;

    CUmipmappedArray *chain = array->chains;
    bool laid = lay(memory, 0, desc, chain++, array->levels, desc->levels);
    for (uint32_t first = 1; laid && first <= tails; first++) {
        texsurf_array_desc tail = txs_chain_tail(desc, first);
        laid = lay(memory, txs_chain_offset(desc, first), &tail, chain++, &array->levels[first],
                   tail.levels);
    }
    if (laid && integer_levels > 0)
        laid = lay(memory, 0, &integers, chain, array->integer_levels, integer_levels);
    /* The chains keep the memory. */
    txs_cu.external_destroy(memory);

    if (!laid) {
        txs_array_destroy_chains(array);
        *array = (texsurf_array){.base = array->base, .desc = *desc};
        return false;
    }
    array->mipmapped = desc->flags & TEXSURF_ARRAY_MIPMAPPED ? array->chains[0] : NULL;
    array->chained_levels = desc->levels;
    return true;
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
