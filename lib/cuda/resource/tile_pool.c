#include "core/base/abi.h"
#include "cuda/resource/tiled.h"

enum {
    GRANULE_TILES = 32,
    /* CUmemLocationType has these from CUDA 12.2 on. Pools take the first from 13.0 on. */
    LOCATION_HOST = 2,
    LOCATION_HOST_NUMA = 3,
    HOST_NUMA_VERSION = 12020,
    HOST_VERSION = 13000,
};

/* The driver keeps the memory for as long as any of it is mapped, and this does not wait. */
static void destroy(txs_object *object)
{
    texsurf_tile_pool *pool = (texsurf_tile_pool *)object;
    if (pool->handle)
        txs_cu.mem_release(pool->handle);
}

static const txs_object_class pool_class = {.size = sizeof(texsurf_tile_pool), .destroy = destroy};

static texsurf_status build(txs_object *object, const void *input, texsurf_error *err)
{
    texsurf_tile_pool *pool = (texsurf_tile_pool *)object;
    pool->desc = *(const texsurf_tile_pool_desc *)input;
    object->bytes = (uint64_t)pool->desc.tiles * TEXSURF_TILE_BYTES;

    CUmemAllocationProp wanted = {
        .type = CU_MEM_ALLOCATION_TYPE_PINNED,
        .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = object->context->device},
        .allocFlags.usage = CU_MEM_CREATE_USAGE_TILE_POOL};
    if (pool->desc.on_host) {
        int type = txs_cu.version >= HOST_VERSION ? LOCATION_HOST : LOCATION_HOST_NUMA;
        wanted.location = (CUmemLocation){.type = (CUmemLocationType)type};
    }
    CUmemGenericAllocationHandle handle;
    CUresult result = txs_cu.mem_create(&handle, object->bytes, &wanted, 0);
    if (result == CUDA_ERROR_OUT_OF_MEMORY && pool->desc.on_host)
        return txs_fail_nomem(err, object->bytes);
    TXS_TRY(txs_allocation_status(result, "a tile pool", object->bytes, err));
    pool->handle = handle;
    return TEXSURF_OK;
}

static texsurf_status resolve(const texsurf_profile *profile, const texsurf_tile_pool_desc *desc,
                              texsurf_tile_pool_desc *out, texsurf_error *err)
{
    TXS_REQUIRE(desc, err);
    TXS_TRY(TXS_STRUCT_READ(out, desc, err));
    if (out->tiles == 0 || out->tiles > INT32_MAX)
        return txs_fail_rule(err, TEXSURF_RULE_TILE_RANGE,
                             "tiles is %u; a pool has 1 to %d, of 64 KiB each: give their number",
                             out->tiles, INT32_MAX);
    if (!profile->limits[TEXSURF_LIMIT_HAS_SPARSE] && !profile->limits[TEXSURF_LIMIT_HAS_DEFERRED])
        return txs_fail_rule(err, TEXSURF_RULE_BACKING_DEVICE,
                             "this device has no tile pools: use dense arrays");
    if (out->on_host && txs_cu.version < HOST_NUMA_VERSION)
        return txs_fail_rule(err, TEXSURF_RULE_BACKING_DEVICE,
                             "on_host is set, which needs the driver of CUDA 12.2: upgrade it, or "
                             "leave the field at 0");
    out->tiles = (uint32_t)txs_divide_up(out->tiles, GRANULE_TILES) * GRANULE_TILES;
    out->on_host = out->on_host != 0;
    return TEXSURF_OK;
}

texsurf_status texsurf_tile_pool_create(texsurf_context *context,
                                        const texsurf_tile_pool_desc *desc, texsurf_tile_pool **out,
                                        texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    texsurf_tile_pool_desc resolved;
    TXS_TRY(resolve(&context->profile, desc, &resolved, err));

    texsurf_status status;
    txs_recipe recipe = {.class = &pool_class, .build = build, .input = &resolved};
    *out = txs_object_create(context, &recipe, &status, err);
    return status;
}

texsurf_tile_pool *texsurf_tile_pool_retain(texsurf_tile_pool *pool)
{
    return txs_object_retain(pool);
}

void texsurf_tile_pool_release(texsurf_tile_pool *pool)
{
    txs_object_release(pool);
}

texsurf_status texsurf_tile_pool_release_after(texsurf_tile_pool *pool, struct CUstream_st *stream,
                                               texsurf_error *err)
{
    return txs_object_release_after(pool, stream, err);
}

texsurf_context *texsurf_tile_pool_get_context(const texsurf_tile_pool *pool)
{
    return pool->base.context;
}

void texsurf_tile_pool_get_desc(const texsurf_tile_pool *pool, texsurf_tile_pool_desc *desc,
                                size_t size)
{
    txs_struct_write(desc, size, &pool->desc, sizeof pool->desc);
}

uint64_t texsurf_tile_pool_get_handle(const texsurf_tile_pool *pool)
{
    return pool->handle;
}
