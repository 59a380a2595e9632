/*
 * Sparse and deferred arrays. Their texels lie in the slots of pools, so copies show holes and
 * aliasing. A tail is packed tightly here, and so is often smaller than a GPU's.
 */
#include "double/books.h"

#include <sys/mman.h>

enum {
    TILE_BYTES = 64 << 10
};

typedef struct tile_pool {
    record base;
    size_t size;
    char *bytes; /* Never freed, since tiles may stay mapped. */
} tile_pool;

struct tiles {
    bool deferred;
    unsigned levels;
    CUarray level[MAX_LEVELS];
    size_t shape[3]; /* In bytes, rows and slices. */
    unsigned tail_level;
    size_t tails, tail_tiles;
    size_t first[MAX_LEVELS + 1]; /* A level's first tile; after the last of them, the tails'. */
    size_t tail_offset[MAX_LEVELS];
    char *slots[];
};

static unsigned tile_divisor = 1;

void double_set_tile_divisor(unsigned divisor)
{
    CONTROL();
    tile_divisor = divisor;
}

CUresult open_tile_pool(CUmemGenericAllocationHandle *handle, size_t size,
                        const CUmemAllocationProp *prop)
{
    bool on_device = prop->location.type == CU_MEM_LOCATION_TYPE_DEVICE;
    if (size == 0 || size % (2 << 20) != 0 || prop->requestedHandleTypes ||
        prop->location.id != (on_device ? current_context()->device : 0))
        return mistake("the pool is ragged, shared, or on another device");
    if (on_device && !has_room(size))
        return CUDA_ERROR_OUT_OF_MEMORY;
    tile_pool *pool = open_record(KIND_SHAREABLE, sizeof *pool);
    pool->size = size;
    pool->base.device_bytes = on_device ? size : 0;
    pool->bytes = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    *handle = (uintptr_t)pool;
    return CUDA_SUCCESS;
}

static size_t divide_up(size_t count, size_t step)
{
    return (count + step - 1) / step;
}

static bool is_volume(const CUDA_ARRAY3D_DESCRIPTOR *desc)
{
    return desc->Depth && !(desc->Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP));
}

/* From a tile of single bytes, each doubling of the element halves one axis. */
static void shape_tile(const CUDA_ARRAY3D_DESCRIPTOR *desc, size_t shape[3])
{
    bool volume = is_volume(desc);
    memcpy(shape, volume ? (size_t[]){64, 32, 32} : (size_t[]){256, 256, 1}, 3 * sizeof *shape);
    const char *axes = volume ? "xzyx" : "yxyx";
    for (size_t bytes = 1; bytes < element_bytes(desc); bytes *= 2)
        shape[*axes++ - 'x'] /= 2;
    shape[0] *= element_bytes(desc);
}

static void measure_in_texels(const struct tiles *tiles, size_t extent[3])
{
    const CUDA_ARRAY3D_DESCRIPTOR *desc = &tiles->level[0]->desc;
    extent[0] = tiles->shape[0] / element_bytes(desc) * block_edge(desc);
    extent[1] = tiles->shape[1] * block_edge(desc);
    extent[2] = tiles->shape[2];
}

static bool holds_a_tile(const struct tiles *tiles, CUarray level)
{
    size_t extent[3];
    measure_in_texels(tiles, extent);
    if (level != tiles->level[0])
        return level->row_bytes >= tiles->shape[0] && level->rows >= tiles->shape[1] &&
               level->slices >= tiles->shape[2];
    return !tiles->deferred && level->desc.Width >= extent[0] && level->desc.Height >= extent[1] &&
           level->slices >= extent[2];
}

void give_tiles(record *owner, CUarray *levels, unsigned count)
{
    struct tiles made = {.deferred = levels[0]->desc.Flags & CUDA_ARRAY3D_DEFERRED_MAPPING,
                         .levels = count};
    memcpy((void *)made.level, (void *)levels, count * sizeof(CUarray));
    shape_tile(&levels[0]->desc, made.shape);
    unsigned at = 0;
    for (; at < count && holds_a_tile(&made, levels[at]); at++)
        made.first[at + 1] = made.first[at] + divide_up(levels[at]->row_bytes, made.shape[0]) *
                                                  divide_up(levels[at]->rows, made.shape[1]) *
                                                  divide_up(levels[at]->slices, made.shape[2]);
    made.tail_level = at;
    made.tails = at > 0 && !is_volume(&levels[0]->desc) ? levels[0]->slices : 1;
    size_t bytes = 0;
    for (; at < count; at++) {
        made.tail_offset[at] = bytes;
        bytes += levels[at]->row_bytes * levels[at]->rows * levels[at]->slices / made.tails;
    }
    made.tail_tiles = divide_up(bytes, TILE_BYTES);

    size_t slots = made.first[made.tail_level] + made.tails * made.tail_tiles;
    struct tiles *tiles = owner->data = allocate(sizeof made + slots * sizeof(char *));
    *tiles = made;
    for (unsigned level = 0; level < count; level++) {
        levels[level]->tiles = tiles;
        levels[level]->level = level;
    }
}

static size_t tile_at(const struct tiles *tiles, CUarray level, size_t x, size_t y, size_t z)
{
    const size_t *shape = tiles->shape;
    size_t row = z / shape[2] * divide_up(level->rows, shape[1]) + y / shape[1];
    return tiles->first[level->level] + row * divide_up(level->row_bytes, shape[0]) + x / shape[0];
}

/* A byte of an array, or NULL in a hole. Shortens `run` to the bytes that follow it there. */
static char *find_byte(CUarray level, size_t x, size_t y, size_t z, size_t *run)
{
    const struct tiles *tiles = level->tiles;
    const size_t *shape = tiles->shape;
    size_t tile = tile_at(tiles, level, x, y, z);
    size_t offset = (z % shape[2] * shape[1] + y % shape[1]) * shape[0] + x % shape[0];
    size_t left = shape[0] - x % shape[0];
    if (level->level >= tiles->tail_level) {
        size_t tail = tiles->tails > 1 ? z : 0;
        offset = tiles->tail_offset[level->level] +
                 ((z - tail) * level->rows + y) * level->row_bytes + x;
        tile = tiles->first[tiles->tail_level] + tail * tiles->tail_tiles + offset / TILE_BYTES;
        offset %= TILE_BYTES;
        left = TILE_BYTES - offset;
    }
    *run = left < *run ? left : *run;
    return tiles->slots[tile] ? tiles->slots[tile] + offset : NULL;
}

void move_tiled_row(const double_operand *operand, size_t y, size_t z, char *row, size_t bytes,
                    bool writes)
{
    const size_t *origin = operand->origin;
    for (size_t x = 0, run; x < bytes; x += run) {
        run = bytes - x;
        char *stored = find_byte(operand->array, origin[0] + x, origin[1] + y, origin[2] + z, &run);
        if (stored)
            memcpy(writes ? stored : row + x, writes ? row + x : stored, run);
        else if (writes || operand->array->tiles->deferred)
            mistake("a copy writes to a hole, or uses a deferred array that has no memory");
        else
            memset(row + x, 0, run);
    }
}

static struct tiles *tiles_of(const void *handle, kind kind, bool deferred)
{
    if (!is_usable(handle, kind) || ((const record *)handle)->owner)
        return NULL;
    struct tiles *tiles = (kind == KIND_ARRAY ? (CUarray)handle : first_level(handle))->tiles;
    return tiles && tiles->deferred == deferred ? tiles : NULL;
}

static CUresult tell_tiles(CUDA_ARRAY_SPARSE_PROPERTIES *out, const struct tiles *tiles)
{
    if (!tiles)
        return mistake("no sparse array");
    size_t extent[3];
    measure_in_texels(tiles, extent);
    *out = (CUDA_ARRAY_SPARSE_PROPERTIES){
        .tileExtent = {(unsigned)extent[0] / tile_divisor, (unsigned)extent[1],
                       (unsigned)extent[2]},
        .miptailFirstLevel = tiles->tail_tiles ? tiles->tail_level : 0,
        .miptailSize = tiles->tail_tiles * TILE_BYTES,
        .flags = tiles->tail_level == 0 ? CU_ARRAY_SPARSE_PROPERTIES_SINGLE_MIPTAIL : 0,
    };
    return CUDA_SUCCESS;
}

CUresult cuArrayGetSparseProperties(CUDA_ARRAY_SPARSE_PROPERTIES *sparseProperties, CUarray array)
{
    CALL(CONTEXT);
    return tell_tiles(sparseProperties, tiles_of(array, KIND_ARRAY, false));
}

CUresult cuMipmappedArrayGetSparseProperties(CUDA_ARRAY_SPARSE_PROPERTIES *sparseProperties,
                                             CUmipmappedArray mipmap)
{
    CALL(CONTEXT);
    return tell_tiles(sparseProperties, tiles_of(mipmap, KIND_MIPMAPPED, false));
}

static CUresult tell_size(CUDA_ARRAY_MEMORY_REQUIREMENTS *out, const struct tiles *tiles,
                          CUdevice device)
{
    if (!tiles || device != current_context()->device)
        return mistake("no deferred array of that device");
    *out =
        (CUDA_ARRAY_MEMORY_REQUIREMENTS){tiles->tail_tiles * TILE_BYTES, .alignment = TILE_BYTES};
    return CUDA_SUCCESS;
}

CUresult cuArrayGetMemoryRequirements(CUDA_ARRAY_MEMORY_REQUIREMENTS *memoryRequirements,
                                      CUarray array, CUdevice device)
{
    CALL(CONTEXT);
    return tell_size(memoryRequirements, tiles_of(array, KIND_ARRAY, true), device);
}

CUresult cuMipmappedArrayGetMemoryRequirements(CUDA_ARRAY_MEMORY_REQUIREMENTS *memoryRequirements,
                                               CUmipmappedArray mipmap, CUdevice device)
{
    CALL(CONTEXT);
    return tell_size(memoryRequirements, tiles_of(mipmap, KIND_MIPMAPPED, true), device);
}

/* Give tiles the entry's slots from the `done`-th on, and count them. */
static CUresult assign(const CUarrayMapInfo *entry, char **slots, size_t count, size_t *done)
{
    const tile_pool *pool = (void *)(uintptr_t)entry->memHandle.memHandle;
    if (pool && entry->offset + (*done + count) * TILE_BYTES > pool->size)
        return mistake("the tiles run past the pool");
    for (size_t i = 0; i < count; i++)
        slots[i] = pool ? pool->bytes + entry->offset + (*done + i) * TILE_BYTES : NULL;
    *done += count;
    return CUDA_SUCCESS;
}

static CUresult map_tail(const CUarrayMapInfo *entry, struct tiles *tiles, size_t *done)
{
    __typeof__(entry->subresource.miptail) at = entry->subresource.miptail;
    if (at.layer >= tiles->tails || at.size == 0 || (at.offset | at.size) % TILE_BYTES != 0 ||
        at.offset + at.size > tiles->tail_tiles * TILE_BYTES)
        return mistake("the entry is not whole tiles of a tail");
    size_t first = tiles->first[tiles->tail_level] + at.layer * tiles->tail_tiles;
    return assign(entry, &tiles->slots[first + at.offset / TILE_BYTES], at.size / TILE_BYTES, done);
}

static CUresult map_box(const CUarrayMapInfo *entry, struct tiles *tiles, size_t *done)
{
    __typeof__(entry->subresource.sparseLevel) at = entry->subresource.sparseLevel;
    if (at.level >= tiles->tail_level)
        return mistake("level %u has no tiles of its own", at.level);
    CUarray level = tiles->level[at.level];
    bool volume = is_volume(&level->desc);
    if (volume ? at.layer != 0 : at.offsetZ != 0 || at.extentDepth != 1)
        return mistake("the entry confuses layers and depth");

    const size_t start[3] = {at.offsetX, at.offsetY, at.offsetZ + at.layer};
    const size_t end[3] = {start[0] + at.extentWidth, start[1] + at.extentHeight,
                           start[2] + at.extentDepth};
    const size_t size[3] = {level->desc.Width, level->desc.Height, level->slices};
    size_t tile[3];
    measure_in_texels(tiles, tile);
    for (int axis = 0; axis < 3; axis++) {
        if (start[axis] % tile[axis] || end[axis] <= start[axis] || end[axis] > size[axis] ||
            (end[axis] % tile[axis] && end[axis] != size[axis]))
            return mistake("the box is not whole tiles on axis %d", axis);
    }
    CUresult result = CUDA_SUCCESS;
    for (size_t z = start[2]; z < end[2]; z += tile[2]) {
        for (size_t y = start[1]; y < end[1] && !result; y += tile[1]) {
            size_t first = tile_at(tiles, level, start[0] / tile[0] * tiles->shape[0],
                                   y / tile[1] * tiles->shape[1], z);
            result = assign(entry, &tiles->slots[first], divide_up(at.extentWidth, tile[0]), done);
        }
    }
    return result;
}

static CUresult map_entry(const CUarrayMapInfo *entry, CUstream stream)
{
    kind kind = entry->resourceType == CU_RESOURCE_TYPE_ARRAY ? KIND_ARRAY : KIND_MIPMAPPED;
    record *array = (record *)entry->resource.array;
    record *pool = (void *)(uintptr_t)entry->memHandle.memHandle;
    struct tiles *tiles = tiles_of(array, kind, false);
    tiles = tiles ? tiles : tiles_of(array, kind, true);
    if (!tiles || entry->deviceBitMask != 1U << current_context()->device || entry->flags ||
        entry->offset % TILE_BYTES != 0 ||
        entry->memOperationType !=
            (pool ? CU_MEM_OPERATION_TYPE_MAP : CU_MEM_OPERATION_TYPE_UNMAP) ||
        (pool && !is_usable(pool, KIND_SHAREABLE)))
        return mistake("the entry has a wrong array, pool, operation, mask or offset");
    queue_use(stream, array);

    size_t done = 0;
    if (tiles->deferred)
        return assign(entry, tiles->slots, tiles->tail_tiles, &done);
    CUresult result = entry->subresourceType == CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_MIPTAIL
                          ? map_tail(entry, tiles, &done)
                          : map_box(entry, tiles, &done);
    return done * TILE_BYTES > UINT32_MAX ? mistake("the entry has 4 GiB or more") : result;
}

CUresult cuMemMapArrayAsync(CUarrayMapInfo *mapInfoList, unsigned count, CUstream hStream)
{
    CALL(CONTEXT | UNSAFE);
    CUstream stream = find_stream(hStream);
    if (!stream || count == 0 || stream->capture)
        return mistake("the list is empty, or the stream is being captured");
    CUresult result = CUDA_SUCCESS;
    for (unsigned i = 0; i < count && !result; i++) {
        LOG(mappings, mapping, mapInfoList[i]);
        bool is_tail = mapInfoList[i].subresourceType == CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_MIPTAIL;
        result = is_tail && count > 1 ? mistake("a tail shares its list")
                                      : map_entry(&mapInfoList[i], stream);
    }
    return result;
}
