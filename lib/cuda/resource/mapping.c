/*
 * Mapping and unmapping tiles. The driver's time goes by the row of tiles, whether rows come one
 * by one or as a box. So every request becomes stretches of tile numbers, and those become rows.
 */
#include "core/check/backing.h"
#include "cuda/resource/tiled.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* The driver takes an entry's bytes modulo 4 GiB. */
    MOST_ENTRY_TILES = 1 << 15,
    LIST_ENTRIES = 4096,
};

/* Tiles whose numbers follow one another, as their slots do. */
typedef struct stretch {
    uint32_t tile;
    uint32_t count;
    uint32_t slot;
    uint32_t order; /* Its place in the caller's list. */
} stretch;

typedef struct mapping {
    texsurf_array *array;
    texsurf_tile_pool *pool; /* NULL unmaps. */
    stretch *stretches;
    size_t count;
} mapping;

static CUarrayMapInfo entry_for(const mapping *work, const txs_tile_run *run, uint32_t slot)
{
    const texsurf_array *array = work->array;
    const texsurf_region *at = &run->region;
    CUarrayMapInfo entry;
    memset(&entry, 0, sizeof entry);
    entry.deviceBitMask = 1U << array->base.context->desc.device;
    entry.memOperationType = work->pool ? CU_MEM_OPERATION_TYPE_MAP : CU_MEM_OPERATION_TYPE_UNMAP;
    if (work->pool) {
        entry.memHandle.memHandle = work->pool->handle;
        entry.offset = (uint64_t)slot * TEXSURF_TILE_BYTES;
    }
    if (array->mipmapped) {
        entry.resourceType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
        entry.resource.mipmap = array->mipmapped;
    } else {
        entry.resource.array = array->levels[0];
    }
    if (run->in_tail) {
        entry.subresourceType = CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_MIPTAIL;
        entry.subresource.miptail.layer = at->layer;
        entry.subresource.miptail.offset = (uint64_t)run->tail_offset * TEXSURF_TILE_BYTES;
        entry.subresource.miptail.size = (uint64_t)run->count * TEXSURF_TILE_BYTES;
    } else {
        entry.subresource.sparseLevel = (__typeof__(entry.subresource.sparseLevel)){
            at->level, at->layer, at->x, at->y, at->z, at->width, at->height, at->depth};
    }
    return entry;
}

/* Holes at either end of a row need no unmapping. Those within it cost less than a second row. */
static bool trim_holes(txs_tile_table *table, stretch *row)
{
    pthread_mutex_lock(&table->lock);
    while (row->count > 0 && !table->resident[row->tile + row->count - 1])
        row->count--;
    for (; row->count > 0 && !table->resident[row->tile]; row->count--)
        row->tile++;
    pthread_mutex_unlock(&table->lock);
    return row->count > 0;
}

/* Entries that await one call of the driver, and the tiles that each stands for. */
typedef struct entry_list {
    unsigned count;
    CUarrayMapInfo entries[LIST_ENTRIES];
    stretch tiles[LIST_ENTRIES];
} entry_list;

/* The books follow each call, so they are right even if a later one fails. */
static texsurf_status flush(const mapping *work, entry_list *list, CUstream stream,
                            texsurf_error *err)
{
    if (list->count > 0)
        TXS_TRY(txs_driver_status(txs_cu.map_array(list->entries, list->count, stream),
                                  work->pool ? "map tiles" : "unmap tiles", err));
    for (const stretch *done = list->tiles; done < list->tiles + list->count; done++)
        txs_array_note_tiles(work->array, done->tile, done->count, work->pool != NULL);
    list->count = 0;
    return TEXSURF_OK;
}

/* The driver loses a tail, or part of it, that follows other entries in a list. */
static texsurf_status add_row(const mapping *work, entry_list *list, stretch row, CUstream stream,
                              texsurf_error *err)
{
    txs_tile_run run = txs_tile_run_from(&work->array->tiles->tiling, row.tile, row.count);
    if (run.in_tail || list->count == LIST_ENTRIES)
        TXS_TRY(flush(work, list, stream, err));
    list->entries[list->count] = entry_for(work, &run, row.slot);
    list->tiles[list->count++] = row;
    return run.in_tail ? flush(work, list, stream, err) : TEXSURF_OK;
}

static texsurf_status send_rows(const mapping *work, entry_list *list, CUstream stream,
                                texsurf_error *err)
{
    txs_tile_table *table = work->array->tiles;
    uint32_t most = table->tiling.backing == TEXSURF_BACKING_SPARSE ? MOST_ENTRY_TILES : UINT32_MAX;
    for (const stretch *part = work->stretches; part < work->stretches + work->count; part++) {
        for (uint32_t done = 0, count; done < part->count; done += count) {
            count = txs_tile_run_from(&table->tiling, part->tile + done,
                                      TXS_MIN(part->count - done, most))
                        .count;
            stretch row = {part->tile + done, count, .slot = part->slot + done};
            if (work->pool || trim_holes(table, &row))
                TXS_TRY(add_row(work, list, row, stream, err));
        }
    }
    return flush(work, list, stream, err);
}

/* The context is current. */
static texsurf_status send(const mapping *work, CUstream stream, texsurf_error *err)
{
    bool capturing;
    TXS_TRY(txs_is_capturing(stream, &capturing, err));
    if (txs_rehearsal_of(stream))
        return TEXSURF_OK;
    if (capturing)
        return txs_fail_rule(err, TEXSURF_RULE_CAPTURE_MAPPING,
                             "stream is being captured, and a graph cannot map or unmap tiles: do "
                             "that before the capture, or between the graph's launches");

    entry_list *list = malloc(sizeof *list);
    if (!list)
        return txs_fail_nomem(err, sizeof *list);
    list->count = 0;
    texsurf_status status = send_rows(work, list, stream, err);
    free(list);
    /* The driver crashes if a pool ends while a mapping from it still waits in a stream. */
    txs_object_release_quietly(txs_object_retain(work->pool), stream);
    return status;
}

static texsurf_status allocate_stretches(mapping *work, size_t count, texsurf_error *err)
{
    work->count = count;
    work->stretches = calloc(TXS_MAX(count, 1), sizeof *work->stretches);
    return work->stretches ? TEXSURF_OK : txs_fail_nomem(err, count * sizeof *work->stretches);
}

static texsurf_status send_and_free(const mapping *work, CUstream stream, texsurf_error *err)
{
    txs_scope scope;
    texsurf_status status = txs_enter_stream(work->array->base.context, stream, &scope, err);
    if (status == TEXSURF_OK) {
        status = send(work, stream, err);
        txs_leave(&scope);
    }
    free(work->stretches);
    return status;
}

texsurf_status txs_array_unmap_all(texsurf_array *array, CUstream stream, texsurf_error *err)
{
    stretch all = {.count = array->tiles->tiling.tiles};
    return send(&(mapping){array, NULL, &all, 1}, stream, err);
}

static texsurf_status check_objects(const mapping *work, bool takes_deferred, texsurf_error *err)
{
    const texsurf_array *array = work->array;
    TXS_REQUIRE(array, err);
    if (!array->tiles)
        return txs_fail_rule(err, TEXSURF_RULE_BACKING_KIND,
                             "array is dense or borrowed, and has no tiles to map: make it with "
                             "texsurf_array_create_backed");
    if (array->tiles->tiling.backing == TEXSURF_BACKING_DEFERRED && !takes_deferred)
        return txs_fail_rule(err, TEXSURF_RULE_BACKING_KIND,
                             "array is deferred, so a fetch from a hole would end the context: "
                             "map all of it with texsurf_array_map, or use a sparse array");
    if (work->pool && work->pool->base.context->handle != array->base.context->handle)
        return txs_fail_rule(err, TEXSURF_RULE_OBJECT_CONTEXT,
                             "pool belongs to context %p and array to %p: create both in one",
                             (void *)work->pool->base.context->handle,
                             (void *)array->base.context->handle);
    return TEXSURF_OK;
}

static texsurf_status map_region(mapping work, const texsurf_region *region, uint32_t first_slot,
                                 CUstream stream, texsurf_error *err)
{
    TXS_TRY(check_objects(&work, work.pool != NULL, err));
    txs_tile_box box;
    TXS_TRY(txs_whole_tiles_of_region(&work.array->tiles->tiling, region, &box, err));
    uint32_t rows = txs_tile_box_rows(&box);
    if (work.pool)
        TXS_TRY(txs_check_slots(work.pool->desc.tiles, first_slot, rows * box.count[0], err));

    TXS_TRY(allocate_stretches(&work, rows, err));
    for (uint32_t row = 0; row < rows; row++)
        work.stretches[row] = (stretch){txs_tile_box_row(&box, row), box.count[0],
                                        .slot = first_slot + row * box.count[0]};
    return send_and_free(&work, stream, err);
}

texsurf_status texsurf_array_map(texsurf_array *array, const texsurf_region *region,
                                 texsurf_tile_pool *pool, uint32_t first_slot,
                                 struct CUstream_st *stream, texsurf_error *err)
{
    TXS_REQUIRE(pool, err);
    return map_region((mapping){array, .pool = pool}, region, first_slot, stream, err);
}

texsurf_status texsurf_array_unmap(texsurf_array *array, const texsurf_region *region,
                                   struct CUstream_st *stream, texsurf_error *err)
{
    return map_region((mapping){.array = array}, region, 0, stream, err);
}

static int compare_stretches(const void *left, const void *right)
{
    const stretch *a = left;
    const stretch *b = right;
    if (a->tile != b->tile)
        return a->tile < b->tile ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

/* From single tiles in any order. */
static void merge_neighbours(mapping *work)
{
    stretch *all = work->stretches;
    qsort(all, work->count, sizeof *all, compare_stretches);
    size_t merged = 0;
    for (size_t i = 0; i < work->count; i++) {
        if (i + 1 < work->count && all[i + 1].tile == all[i].tile)
            continue;
        stretch *last = merged > 0 ? &all[merged - 1] : NULL;
        if (last && all[i].tile == last->tile + last->count &&
            (!work->pool || all[i].slot == last->slot + last->count))
            last->count++;
        else
            all[merged++] = all[i];
    }
    work->count = merged;
}

static texsurf_status map_list(mapping work, const uint32_t *tiles, size_t count,
                               const uint32_t *slots, CUstream stream, texsurf_error *err)
{
    TXS_TRY(check_objects(&work, false, err));
    if (count == 0)
        return TEXSURF_OK;
    TXS_REQUIRE(tiles, err);
    if (work.pool)
        TXS_REQUIRE(slots, err);
    if (count > UINT32_MAX)
        return txs_fail_rule(err, TEXSURF_RULE_TILE_RANGE,
                             "count is %zu; no array has that many tiles: name each once", count);
    for (size_t i = 0; i < count; i++) {
        TXS_TRY(txs_check_tile(&work.array->tiles->tiling, tiles[i], err));
        if (work.pool)
            TXS_TRY(txs_check_slots(work.pool->desc.tiles, slots[i], 1, err));
    }

    TXS_TRY(allocate_stretches(&work, count, err));
    for (uint32_t i = 0; i < count; i++)
        work.stretches[i] = (stretch){tiles[i], 1, work.pool ? slots[i] : 0, i};
    merge_neighbours(&work);
    return send_and_free(&work, stream, err);
}

texsurf_status texsurf_array_map_tiles(texsurf_array *array, const uint32_t *tiles, size_t count,
                                       texsurf_tile_pool *pool, const uint32_t *slots,
                                       struct CUstream_st *stream, texsurf_error *err)
{
    TXS_REQUIRE(pool, err);
    return map_list((mapping){array, .pool = pool}, tiles, count, slots, stream, err);
}

texsurf_status texsurf_array_unmap_tiles(texsurf_array *array, const uint32_t *tiles, size_t count,
                                         struct CUstream_st *stream, texsurf_error *err)
{
    return map_list((mapping){.array = array}, tiles, count, NULL, stream, err);
}
