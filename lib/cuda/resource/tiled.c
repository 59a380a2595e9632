/* Creating sparse and deferred arrays, and their books of what is resident. */
#include "cuda/resource/tiled.h"

#include "core/base/abi.h"
#include "core/check/backing.h"
#include "cuda/resource/aliased.h"
#include "cuda/resource/kept_texture.h"
#include "host/sampler/holes.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGE_TABLE_BYTES = 8 /* What a tile takes of the device's memory even as a hole. */
};

typedef struct request {
    texsurf_array_desc desc;
    texsurf_backing backing;
} request;

static void dispose(txs_object *object)
{
    txs_tile_table *table = ((texsurf_array *)object)->tiles;
    txs_array_dispose(object);
    if (table)
        pthread_mutex_destroy(&table->lock);
    free(table);
}

static bool reuse(txs_object *spare, const void *input)
{
    const request *wanted = input;
    return texsurf_array_get_backing((texsurf_array *)spare) == wanted->backing &&
           txs_array_reuse(spare, &wanted->desc);
}

static const txs_object_class tiled_class = {.size = sizeof(texsurf_array),
                                             .destroy = txs_array_destroy,
                                             .dispose = dispose,
                                             .waits_to_end = true,
                                             .reuse = reuse};

static texsurf_status ask_deferred_bytes(const texsurf_array *array, uint64_t *out,
                                         texsurf_error *err)
{
    CUDA_ARRAY_MEMORY_REQUIREMENTS needs = {0};
    CUdevice device = array->base.context->device;
    CUresult result = array->mipmapped
                          ? txs_cu.mipmapped_get_requirements(&needs, array->mipmapped, device)
                          : txs_cu.array_get_requirements(&needs, array->levels[0], device);
    *out = needs.size;
    return txs_driver_status(result, "measure the array", err);
}

static texsurf_status ask_tail_bytes(const texsurf_array *array, const texsurf_tiling *tiling,
                                     uint64_t *out, texsurf_error *err)
{
    CUDA_ARRAY_SPARSE_PROPERTIES told = {0};
    TXS_TRY(txs_driver_status(array->mipmapped ? txs_cu.mipmapped_get_tiles(&told, array->mipmapped)
                                               : txs_cu.array_get_tiles(&told, array->levels[0]),
                              "measure the array", err));
    *out = told.miptailSize;
    /* Without a tail, its first level may be given as 0. */
    uint32_t tail_level = told.miptailSize ? told.miptailFirstLevel : tiling->levels;
    bool single = told.flags & CU_ARRAY_SPARSE_PROPERTIES_SINGLE_MIPTAIL;
    if (told.tileExtent.width == tiling->tile_width &&
        told.tileExtent.height == tiling->tile_height &&
        told.tileExtent.depth == tiling->tile_depth && tail_level == tiling->tail_level &&
        (!told.miptailSize || tiling->tails == (single ? 1 : tiling->layers)))
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_BACKING_DEVICE,
                         "this device has tiles of %ux%ux%u and a tail from level %u, not the "
                         "standard %ux%ux%u and level %u: use a dense or a deferred array",
                         told.tileExtent.width, told.tileExtent.height, told.tileExtent.depth,
                         tail_level, tiling->tile_width, tiling->tile_height, tiling->tile_depth,
                         tiling->tail_level);
}

/* Another GPU may pad a tail otherwise than the ones that were measured. */
static texsurf_status ask_tiling(const texsurf_array *array, texsurf_backing backing,
                                 texsurf_tiling *out, texsurf_error *err)
{
    txs_tiling_of(&array->desc, backing, out);
    uint64_t bytes;
    TXS_TRY(backing == TEXSURF_BACKING_SPARSE ? ask_tail_bytes(array, out, &bytes, err)
                                              : ask_deferred_bytes(array, &bytes, err));
    out->tiles -= out->tails * out->tail_tiles;
    out->tail_tiles = (uint32_t)txs_divide_up(bytes, TEXSURF_TILE_BYTES);
    out->tiles += out->tails * out->tail_tiles;
    return TEXSURF_OK;
}

static texsurf_status build(txs_object *object, const void *input, texsurf_error *err)
{
    const request *wanted = input;
    texsurf_array *array = (texsurf_array *)object;
    array->desc = wanted->desc;
    object->bytes = txs_desc_bytes(&array->desc) / TEXSURF_TILE_BYTES * PAGE_TABLE_BYTES;
    TXS_TRY(txs_array_allocate(array, txs_driver_backed_array(&array->desc, wanted->backing).flags,
                               err));

    texsurf_tiling tiling;
    TXS_TRY(ask_tiling(array, wanted->backing, &tiling, err));
    array->tiles = calloc(1, sizeof *array->tiles + tiling.tiles);
    if (!array->tiles)
        return txs_fail_nomem(err, sizeof *array->tiles + tiling.tiles);
    array->tiles->tiling = tiling;
    pthread_mutex_init(&array->tiles->lock, NULL);
    return TEXSURF_OK;
}

/* A spare still has its last owner's tiles. A stream of its own has no other work to wait for. */
static texsurf_status empty_spare(texsurf_array *array, texsurf_error *err)
{
    txs_scope scope;
    TXS_TRY(txs_enter(array->base.context, &scope, err));
    /* No texture may outlast a deferred array's memory, or a trace would rightly warn of it. */
    if (array->tiles->tiling.backing == TEXSURF_BACKING_DEFERRED)
        txs_array_destroy_handles(array);
    CUstream stream;
    texsurf_status status = txs_driver_status(
        txs_cu.stream_create(&stream, CU_STREAM_NON_BLOCKING, 0), "create a stream", err);
    if (status == TEXSURF_OK) {
        status = txs_array_unmap_all(array, stream, err);
        if (status == TEXSURF_OK)
            status = txs_driver_status(txs_cu.stream_synchronize(stream), "unmap tiles", err);
        txs_cu.stream_destroy(stream);
    }
    txs_leave(&scope);
    return status;
}

texsurf_status texsurf_array_create_backed(texsurf_context *context, const texsurf_array_desc *desc,
                                           texsurf_backing backing, texsurf_array **out,
                                           texsurf_error *err)
{
    if (backing == TEXSURF_BACKING_DENSE)
        return texsurf_array_create(context, desc, out, err);
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    request wanted = {.backing = backing};
    TXS_TRY(txs_check_backed_array(&(txs_checker){.err = err}, &context->profile, desc, backing,
                                   &wanted.desc));

    texsurf_status status;
    txs_recipe recipe = {.class = &tiled_class, .build = build, .input = &wanted};
    texsurf_array *array = txs_object_create(context, &recipe, &status, err);
    if (array && array->tiles->resident_count > 0)
        status = empty_spare(array, err);
    if (status == TEXSURF_OK)
        *out = array;
    else
        texsurf_array_release(array);
    return status;
}

texsurf_backing texsurf_array_get_backing(const texsurf_array *array)
{
    return array->tiles ? array->tiles->tiling.backing : TEXSURF_BACKING_DENSE;
}

void texsurf_array_get_tiling(const texsurf_array *array, texsurf_tiling *tiling, size_t size)
{
    static const texsurf_tiling none = {.struct_size = sizeof none};
    txs_struct_write(tiling, size, array->tiles ? &array->tiles->tiling : &none, sizeof none);
}

texsurf_status texsurf_texture_get_tile_finder(const texsurf_texture *texture,
                                               texsurf_tile_finder *out, texsurf_error *err)
{
    TXS_REQUIRE(texture, err);
    TXS_REQUIRE(out, err);
    const txs_object *parent = texture->base.parent;
    const texsurf_array *array = (const texsurf_array *)parent;
    if (!parent || parent->class != &tiled_class ||
        texsurf_array_get_backing(array) != TEXSURF_BACKING_SPARSE)
        return txs_fail_rule(err, TEXSURF_RULE_BACKING_KIND,
                             "texture is borrowed, or lies on no sparse array: create it on one");
    return txs_tile_finder_set_up(out, &array->tiles->tiling, &texture->plan, err);
}

void txs_array_note_tiles(texsurf_array *array, uint32_t first, uint32_t count, bool resident)
{
    txs_tile_table *table = array->tiles;
    pthread_mutex_lock(&table->lock);
    /* Its tiles keep their pools alive, so they count toward the bound on retired bytes. */
    array->base.bytes -= (uint64_t)table->resident_count * TEXSURF_TILE_BYTES;
    for (uint32_t tile = first; tile < first + count; tile++) {
        table->resident_count += (uint32_t)(resident - table->resident[tile]);
        table->resident[tile] = resident;
    }
    array->base.bytes += (uint64_t)table->resident_count * TEXSURF_TILE_BYTES;
    pthread_mutex_unlock(&table->lock);
}

static uint32_t count_holes(txs_tile_table *table, const txs_tile_box *tiles, uint32_t *first)
{
    pthread_mutex_lock(&table->lock);
    uint32_t holes = table->resident_count == table->tiling.tiles
                         ? 0
                         : txs_count_holes(table->resident, tiles, first);
    pthread_mutex_unlock(&table->lock);
    return holes;
}

texsurf_status texsurf_array_count_holes(texsurf_array *array, const texsurf_region *region,
                                         uint32_t *holes, texsurf_error *err)
{
    TXS_REQUIRE(holes, err);
    *holes = 0;
    TXS_REQUIRE(array, err);
    if (!array->tiles)
        return txs_region_resolve(&array->desc, region, &(txs_box){0}, err);
    txs_tile_box tiles;
    TXS_TRY(txs_tiles_of_region(&array->tiles->tiling, region, &tiles, err));
    *holes = count_holes(array->tiles, &tiles, &(uint32_t){0});
    return TEXSURF_OK;
}

texsurf_status texsurf_array_get_residency(texsurf_array *array, uint32_t first, uint32_t count,
                                           uint8_t *resident, texsurf_error *err)
{
    TXS_REQUIRE(array, err);
    if (count == 0)
        return TEXSURF_OK;
    TXS_REQUIRE(resident, err);
    texsurf_tiling tiling;
    texsurf_array_get_tiling(array, &tiling, sizeof tiling);
    TXS_TRY(txs_check_tile(&tiling, (uint64_t)first + count - 1, err));
    pthread_mutex_lock(&array->tiles->lock);
    memcpy(resident, &array->tiles->resident[first], count);
    pthread_mutex_unlock(&array->tiles->lock);
    return TEXSURF_OK;
}

static texsurf_status check_resident(txs_tile_table *table, const txs_tile_box *tiles,
                                     const char *name, texsurf_error *err)
{
    uint32_t first = 0;
    uint32_t holes = count_holes(table, tiles, &first);
    return holes ? txs_refuse_holes(&table->tiling, name, holes, first, err) : TEXSURF_OK;
}

texsurf_status txs_array_check_mapped(texsurf_array *array, const char *name, texsurf_error *err)
{
    if (texsurf_array_get_backing(array) != TEXSURF_BACKING_DEFERRED)
        return TEXSURF_OK;
    return check_resident(array->tiles, &(txs_tile_box){.count = {1, 1, 1}}, name, err);
}

texsurf_status txs_array_check_surface(const texsurf_array *array, uint32_t level,
                                       texsurf_error *err)
{
    txs_checker checker = {.err = err};
    if (texsurf_array_get_backing(array) == TEXSURF_BACKING_SPARSE)
        TXS_TRY(txs_check_sparse_surfaces(&checker, &array->desc, array->desc.levels));
    return txs_check_surface(&checker, &array->desc, level);
}

texsurf_status txs_array_check_read(texsurf_array *array, CUstream stream, texsurf_error *err)
{
    return txs_rehearsal_of(stream) ? TEXSURF_OK : txs_array_check_mapped(array, "the source", err);
}

texsurf_status txs_array_check_write(texsurf_array *array, const txs_box *box, CUstream stream,
                                     texsurf_error *err)
{
    if (!array->tiles || txs_rehearsal_of(stream))
        return TEXSURF_OK;
    txs_tile_box tiles = txs_tiles_of_box(&array->tiles->tiling, box);
    return check_resident(array->tiles, &tiles, "the target", err);
}

texsurf_status txs_array_check_level_writes(texsurf_array *array, uint32_t level, uint32_t levels,
                                            uint32_t layer, uint32_t layers, CUstream stream,
                                            texsurf_error *err)
{
    for (uint32_t i = level; array->tiles && i < level + levels; i++) {
        txs_box box;
        TXS_TRY(txs_region_resolve(
            &array->desc, TEXSURF_REGION(.level = i, .layer = layer, .layers = layers), &box, err));
        TXS_TRY(txs_array_check_write(array, &box, stream, err));
    }
    return TEXSURF_OK;
}
