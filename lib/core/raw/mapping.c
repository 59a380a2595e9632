/* CUarrayMapInfo, and what a caller knows to be resident. */
#include "core/base/abi.h"
#include "core/check/backing.h"
#include "core/raw/raw.h"

#include <string.h>

typedef struct entry_check {
    txs_cu_map_entry entry;
    txs_raw_storage array;
    texsurf_tiling tiling;
    txs_tile_box tiles;
} entry_check;

/* With the caller's table, if any, which may know better how large a tail is. */
static bool find_tiling(txs_checker *checker, const txs_raw_storage *array, texsurf_tiling *out)
{
    texsurf_error failure;
    if (!txs_can_have_backing(array->chain.shape, array->array.backing) ||
        !txs_tiling_of(&array->chain, array->array.backing, out))
        txs_refuse(checker, TEXSURF_RULE_STORAGE_DESC,
                   "storage.desc is not that of any sparse or deferred array");
    else if (array->given.resident &&
             txs_fit_tails(out, "storage.tile_count", array->given.tile_count, &failure))
        txs_checker_add(checker, &failure);
    else
        return true;
    return false;
}

static bool find_array(txs_checker *checker, const texsurf_storage *storage, entry_check *check)
{
    const txs_cu_map_entry *entry = &check->entry;
    if (entry->resource_type > TXS_CU_RESOURCE_MIPMAPPED_ARRAY) {
        txs_refuse(checker, TEXSURF_RULE_UNKNOWN_VALUE,
                   "resourceType is %u; tiles belong to arrays: use CU_RESOURCE_TYPE_ARRAY or "
                   "_MIPMAPPED_ARRAY",
                   entry->resource_type);
        return false;
    }
    if (!txs_raw_find_whole_array(checker, "resource", entry->resource, entry->resource_type,
                                  storage, &check->array))
        return false;
    if (check->array.given.kind == TEXSURF_STORAGE_LEVEL)
        txs_refuse(checker, TEXSURF_RULE_HANDLE_KIND,
                   "resource holds a level's CUarray; tiles are mapped through the chain: pass the "
                   "CUmipmappedArray, and name the level");
    else if (check->array.array.backing == TEXSURF_BACKING_DENSE)
        txs_refuse(checker, TEXSURF_RULE_BACKING_KIND,
                   "the array is dense, and has no tiles to map: create it with "
                   "CUDA_ARRAY3D_SPARSE or CUDA_ARRAY3D_DEFERRED_MAPPING");
    else if (!txs_raw_format_is_video(&check->array.array.format)) /* Those were not measured. */
        return find_tiling(checker, &check->array, &check->tiling);
    return false;
}

static texsurf_status find_in_tail(entry_check *check, texsurf_error *err)
{
    const texsurf_tiling *tiling = &check->tiling;
    const txs_cu_tail_part *part = &check->entry.tail;
    uint64_t bytes = (uint64_t)tiling->tail_tiles * TEXSURF_TILE_BYTES;
    if (part->size == 0 || (part->offset | part->size) % TEXSURF_TILE_BYTES != 0 ||
        part->size > bytes || part->offset > bytes - part->size)
        return txs_fail_rule(err, TEXSURF_RULE_TILE_REGION,
                             "miptail has offset %" PRIu64 " and size %" PRIu64
                             "; the tail has %" PRIu64 " bytes: name some of its tiles of 64 KiB",
                             part->offset, part->size, bytes);
    if (part->layer >= tiling->tails)
        return txs_fail_rule(err, TEXSURF_RULE_LAYER_RANGE,
                             "miptail.layer is %u; the array has %u tails: use 0 to %u",
                             part->layer, tiling->tails, tiling->tails - 1);
    check->tiles =
        txs_tiles_of_box(tiling, &(txs_box){tiling->tail_level, {0, 0, part->layer}, {1, 1, 1}, 1});
    check->tiles.first += (uint32_t)(part->offset / TEXSURF_TILE_BYTES);
    check->tiles.count[0] = (uint32_t)(part->size / TEXSURF_TILE_BYTES);
    return TEXSURF_OK;
}

static texsurf_status find_in_level(entry_check *check, texsurf_error *err)
{
    const texsurf_tiling *tiling = &check->tiling;
    const txs_cu_level_part *part = &check->entry.level;
    if (part->level >= tiling->tail_level && part->level < tiling->levels)
        return txs_fail_rule(err, TEXSURF_RULE_TILE_REGION,
                             "sparseLevel.level is %u; the levels from %u on lie in the tail: map "
                             "that, as CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_MIPTAIL",
                             part->level, tiling->tail_level);
    if (!part->width || !part->height || !part->depth)
        return txs_fail_rule(err, TEXSURF_RULE_TILE_REGION,
                             "the extent is %ux%ux%u, and holds no tile: use 1 for the depth of a "
                             "2d array",
                             part->width, part->height, part->depth);
    if (part->width > UINT32_MAX - part->x || part->height > UINT32_MAX - part->y ||
        part->depth > UINT32_MAX - part->z)
        return txs_fail_rule(err, TEXSURF_RULE_SIZE_TRUNCATED,
                             "the box of %ux%ux%u at %u,%u,%u wraps around: look for a negative "
                             "number",
                             part->width, part->height, part->depth, part->x, part->y, part->z);
    return txs_whole_tiles_of_region(
        tiling,
        TEXSURF_REGION(.level = part->level, .x = part->x, .y = part->y, .z = part->z,
                       .width = part->width, .height = part->height, .depth = part->depth,
                       .layer = part->layer, .layers = 1),
        &check->tiles, err);
}

/* False unless the array is known, and has the tiles that the entry names. */
static bool find_tiles(txs_checker *checker, const texsurf_storage *storage, entry_check *check)
{
    if (!find_array(checker, storage, check))
        return false;
    texsurf_error failure;
    texsurf_status status;
    uint32_t type = check->entry.part_type;
    if (check->tiling.backing == TEXSURF_BACKING_DEFERRED)
        status = txs_tiles_of_region(&check->tiling, NULL, &check->tiles, &failure);
    else if (type == TXS_CU_PART_LEVEL)
        status = find_in_level(check, &failure);
    else if (type == TXS_CU_PART_TAIL)
        status = find_in_tail(check, &failure);
    else
        status = txs_fail_rule(&failure, TEXSURF_RULE_UNKNOWN_VALUE,
                               "subresourceType is %u: use a CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_ "
                               "constant",
                               type);
    if (status != TEXSURF_OK)
        txs_checker_add(checker, &failure);
    return status == TEXSURF_OK;
}

static void check_fields(txs_checker *checker, const txs_cu_map_entry *entry, uint32_t device)
{
    if (entry->operation != TXS_CU_MAP && entry->operation != TXS_CU_UNMAP)
        txs_refuse(checker, TEXSURF_RULE_UNKNOWN_VALUE,
                   "memOperationType is %u: use CU_MEM_OPERATION_TYPE_MAP or _UNMAP",
                   entry->operation);
    if (device >= 32 || entry->device_mask != 1U << device)
        txs_refuse(
            checker, TEXSURF_RULE_DEVICE_INDEX,
            "deviceBitMask is 0x%x; it has one bit, that of the stream's device: use 1 << %u",
            entry->device_mask, device);
    if (entry->operation == TXS_CU_UNMAP)
        txs_raw_check_reserved(checker, "memHandle of an unmapping", entry->pool);
    txs_raw_check_reserved(checker, "memHandleType", entry->pool_type);
    txs_raw_check_reserved(checker, "flags", entry->flags);
    txs_raw_check_reserved(checker, "reserved", entry->reserved[0] | entry->reserved[1]);
}

static void check_pool(txs_checker *checker, const txs_cu_map_entry *entry,
                       const texsurf_storage *pool, uint64_t bytes)
{
    if (entry->offset % TEXSURF_TILE_BYTES != 0)
        txs_refuse(checker, TEXSURF_RULE_TILE_REGION,
                   "offset is %" PRIu64 "; it counts bytes: use a multiple of 65536",
                   entry->offset);
    texsurf_storage given;
    if (!txs_raw_read_storage(checker, "memHandle", entry->pool, pool, &given))
        return;
    if (given.kind != TEXSURF_STORAGE_TILE_POOL)
        txs_refuse(checker, TEXSURF_RULE_HANDLE_KIND,
                   "memHandle is no tile pool: create it with CU_MEM_CREATE_USAGE_TILE_POOL");
    else if (given.size && (bytes > given.size || entry->offset > given.size - bytes))
        txs_refuse(checker, TEXSURF_RULE_TILE_RANGE,
                   "the tiles take %" PRIu64 " bytes from offset %" PRIu64 "; the pool has %" PRIu64
                   ": start earlier, or use a larger pool",
                   bytes, entry->offset, given.size);
}

texsurf_status texsurf_check_raw_mapping(const texsurf_profile *profile, const void *entry,
                                         size_t entry_size, uint32_t count, uint32_t device,
                                         const texsurf_storage *array, const texsurf_storage *pool,
                                         texsurf_report *report, texsurf_error *err)
{
    (void)profile; /* No known limit of a device bears on a mapping. */
    txs_checker checker = {.err = err, .report = report};
    entry_check check = {0};
    if (!txs_raw_take(&checker, &check.entry, sizeof check.entry, entry, entry_size,
                      "CUarrayMapInfo"))
        return checker.status;
    check_fields(&checker, &check.entry, device);

    uint64_t bytes = 0;
    if (find_tiles(&checker, array, &check))
        bytes =
            (uint64_t)txs_tile_box_rows(&check.tiles) * check.tiles.count[0] * TEXSURF_TILE_BYTES;
    if (check.tiling.backing == TEXSURF_BACKING_SPARSE)
        txs_check_backing_layout(&checker, &check.array.chain, TEXSURF_BACKING_SPARSE);
    if (check.tiling.backing == TEXSURF_BACKING_SPARSE && bytes > UINT32_MAX)
        txs_refuse(&checker, TEXSURF_RULE_MAPPING_ENTRY,
                   "the entry has %" PRIu64 " bytes; the driver would take them as %u: split it "
                   "into entries of less than 4 GiB",
                   bytes, (uint32_t)bytes);
    if (check.tiling.backing == TEXSURF_BACKING_SPARSE && count > 1 &&
        check.entry.part_type == TXS_CU_PART_TAIL)
        txs_refuse(&checker, TEXSURF_RULE_MAPPING_ENTRY,
                   "the entry names a tail, and its list has %u entries; the driver may lose it, "
                   "and those after it: give each tail a call of its own",
                   count);
    if (check.entry.operation == TXS_CU_MAP)
        check_pool(&checker, &check.entry, pool, bytes);
    return checker.status;
}

texsurf_status texsurf_storage_note_mapping(const texsurf_storage *storage, const void *entry,
                                            size_t entry_size, texsurf_error *err)
{
    TXS_REQUIRE(storage, err);
    txs_checker checker = {.err = err};
    entry_check check = {0};
    if (!txs_raw_take(&checker, &check.entry, sizeof check.entry, entry, entry_size,
                      "CUarrayMapInfo") ||
        !find_tiles(&checker, storage, &check) || !check.array.given.resident)
        return checker.status;
    for (uint32_t row = 0; row < txs_tile_box_rows(&check.tiles); row++)
        memset(&check.array.given.resident[txs_tile_box_row(&check.tiles, row)],
               check.entry.operation == TXS_CU_MAP, check.tiles.count[0]);
    return TEXSURF_OK;
}

texsurf_status texsurf_storage_get_tiling(const texsurf_storage *storage, texsurf_tiling *tiling,
                                          size_t size, texsurf_error *err)
{
    TXS_REQUIRE(tiling, err);
    txs_raw_storage found;
    TXS_TRY(txs_raw_storage_describe(storage, &found, err));
    txs_checker checker = {.err = err};
    texsurf_tiling ours = {.struct_size = sizeof ours};
    if (found.array.backing == TEXSURF_BACKING_DENSE ||
        txs_raw_format_is_video(&found.array.format) || find_tiling(&checker, &found, &ours))
        txs_struct_write(tiling, size, &ours, sizeof ours);
    return checker.status;
}

void txs_raw_check_holes(txs_checker *checker, const txs_raw_storage *array, const char *field,
                         const txs_box *box, bool written)
{
    texsurf_backing backing = array->array.backing;
    texsurf_tiling tiling;
    if (!array->given.resident || backing == TEXSURF_BACKING_DENSE ||
        (backing == TEXSURF_BACKING_SPARSE && !written) || !find_tiling(checker, array, &tiling))
        return;
    txs_tile_box tiles = txs_tiles_of_box(&tiling, box);
    uint32_t first = 0;
    uint32_t holes = txs_count_holes(array->given.resident, &tiles, &first);
    texsurf_error failure;
    if (holes && txs_refuse_holes(&tiling, field, holes, first, &failure))
        txs_checker_add(checker, &failure);
}
