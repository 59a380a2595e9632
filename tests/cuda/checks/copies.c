/* The raw check refuses just those copies that the driver accepts and then gets wrong. */
#include "core/base/arithmetic.h"
#include "support/driver.h"
#include "support/gpu.h"

#include <stdio.h>

enum {
    TRIALS = 400,
    MOST_ROW_BYTES = 70000, /* The driver changes its ways at 32 and at 64 KiB. */
    MOST_ROWS = 2,
    MOST_SLICES = 3,
    MEMORY_BYTES = (MOST_ROW_BYTES + 64) * MOST_ROWS * MOST_SLICES,
    LAYERED = CUDA_ARRAY3D_LAYERED,
    CUBE = CUDA_ARRAY3D_CUBEMAP,
};

#define U8(channels) CU_AD_FORMAT_UNSIGNED_INT8, channels
#define U32(channels) CU_AD_FORMAT_UNSIGNED_INT32, channels
#define UNORM CU_AD_FORMAT_UNORM_INT8X4, 4
#define BC1 CU_AD_FORMAT_BC1_UNORM, 4
#define BC7 CU_AD_FORMAT_BC7_UNORM, 4

static const struct subject {
    CUDA_ARRAY3D_DESCRIPTOR desc;
    uint32_t levels; /* 0 for a plain array. */
} subjects[] = {
    /* clang-format off */
    {{70000, 0, 0, U8(1), 0}, 0},
    {{17000, 0, 0, U8(4), 0}, 0},
    {{32768, 0, 0, U8(2), 0}, 2},
    {{70000, 1, 0, U8(1), 0}, 0},
    {{35000, 2, 0, U8(2), CUDA_ARRAY3D_SURFACE_LDST}, 0},
    {{32768, 2, 0, U8(2), CUDA_ARRAY3D_TEXTURE_GATHER}, 0},
    {{17000, 2, 0, UNORM, 0}, 0},
    {{8500, 2, 0, CU_AD_FORMAT_HALF, 4, 0}, 0},
    {{32768, 2, 0, U8(2), 0}, 2},
    {{4300, 2, 3, U32(4), 0}, 0},
    {{4300, 2, 3, U32(4), 0}, 3},
    {{4300, 2, 3, U32(4), LAYERED}, 0},
    {{4300, 2, 3, U32(4), LAYERED}, 1},
    {{17000, 1, 3, U8(4), LAYERED | CUDA_ARRAY3D_SURFACE_LDST}, 0},
    {{17000, 2, 3, UNORM, LAYERED}, 0},
    {{17000, 2, 3, UNORM, LAYERED}, 2},
    {{17000, 0, 3, U8(4), LAYERED}, 0},
    {{17000, 0, 3, U8(4), LAYERED}, 3},
    {{4300, 2, 1, U32(4), LAYERED}, 3},
    {{4100, 4100, 6, U32(4), CUBE}, 1},
    {{64, 64, 6, U8(1), CUBE}, 0},
    {{64, 64, 12, U8(4), CUBE | LAYERED}, 0},
    {{17200, 8, 0, BC7, 0}, 0},
    {{17200, 8, 0, BC7, 0}, 2},
    {{17200, 8, 3, BC7, LAYERED}, 0},
    {{17200, 8, 3, BC7, LAYERED}, 2},
    {{32768, 8, 3, BC1, LAYERED}, 0},
    {{64, 64, 6, BC1, CUBE}, 0},
    /* clang-format on */
};

/* One operand. Of an array, only the first rows of the first slices are used. */
typedef struct place {
    const char *name;
    CUmemorytype type;
    texsurf_storage storage;
    CUarray array;
    CUmipmappedArray chain;
    CUdeviceptr address;
    unsigned char model[MEMORY_BYTES];
} place;

static struct {
    size_t block_bytes, row_bytes, rows, slices;
} window;

static void create_array(place *out, const char *name, const struct subject *subject, bool chained)
{
    out->name = name;
    out->type = CU_MEMORYTYPE_ARRAY;
    out->storage = *TEXSURF_STORAGE(.kind = chained ? TEXSURF_STORAGE_LEVEL : TEXSURF_STORAGE_ARRAY,
                                    .desc = &subject->desc, .desc_size = sizeof subject->desc,
                                    .levels = TXS_MAX(subject->levels, 1));
    out->chain = NULL;
    if (chained) {
        ASSERT_DRIVER(cuMipmappedArrayCreate, &out->chain, &subject->desc, out->storage.levels);
        ASSERT_DRIVER(cuMipmappedArrayGetLevel, &out->array, out->chain, 0);
    } else {
        ASSERT_DRIVER(cuArray3DCreate, &out->array, &subject->desc);
    }
}

static void destroy_array(const place *array)
{
    if (array->chain)
        ASSERT_DRIVER(cuMipmappedArrayDestroy, array->chain);
    else
        ASSERT_DRIVER(cuArrayDestroy, array->array);
}

static void name_memory(place *out, const char *name, CUmemorytype type, CUdeviceptr address)
{
    unsigned found = 0;
    ASSERT_DRIVER(cuPointerGetAttributes, 1,
                  &(CUpointer_attribute){CU_POINTER_ATTRIBUTE_MEMORY_TYPE}, &(void *){&found},
                  address);
    out->name = name;
    out->type = type;
    out->storage =
        *TEXSURF_STORAGE(.kind = found ? TEXSURF_STORAGE_DEVICE : TEXSURF_STORAGE_PAGEABLE,
                         .memory_type = found);
    out->address = address;
}

static void set_window(const place *array)
{
    texsurf_array_desc desc;
    texsurf_level_info level;
    texsurf_format_info format;
    ASSERT_OK(texsurf_storage_get_desc(&array->storage, &desc, sizeof desc, &err));
    ASSERT_OK(texsurf_array_desc_get_level(&desc, 0, &level, sizeof level, &err));
    texsurf_format_get_info(desc.format, &format, sizeof format);
    window.block_bytes = format.block_bytes;
    window.row_bytes = level.row_bytes;
    window.rows = TXS_MIN(level.slice_bytes / level.row_bytes, MOST_ROWS);
    window.slices = TXS_MIN(level.bytes / level.slice_bytes, MOST_SLICES);
}

/* Between a place and host memory, in ways that the driver gets right: whole rows of one slice. */
static size_t move(const place *at, unsigned char *host, bool in)
{
    if (at->type != CU_MEMORYTYPE_ARRAY) {
        CUdeviceptr ours = (uintptr_t)host;
        ASSERT_DRIVER(cuMemcpy, in ? at->address : ours, in ? ours : at->address, MEMORY_BYTES);
        return MEMORY_BYTES;
    }
    size_t slice_bytes = window.row_bytes * window.rows;
    for (size_t z = 0; z < window.slices; z++) {
        CUDA_MEMCPY3D copy = {.srcMemoryType = in ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_ARRAY,
                              .dstMemoryType = in ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_HOST,
                              .srcHost = host + z * slice_bytes,
                              .dstHost = host + z * slice_bytes,
                              .srcArray = at->array,
                              .dstArray = at->array,
                              .srcZ = in ? 0 : z,
                              .dstZ = in ? z : 0,
                              .WidthInBytes = window.row_bytes,
                              .Height = window.rows,
                              .Depth = 1};
        ASSERT_DRIVER(cuMemcpy3D, &copy);
    }
    return slice_bytes * window.slices;
}

/* Whole texels of at most so many bytes, often next to where the driver changes its ways. */
static size_t draw_bytes(rng *rng, size_t most)
{
    const size_t edges[] = {0, 0, 32768, 65536, most, random_between(rng, 0, (uint32_t)most)};
    size_t edge = edges[random_between(rng, 0, COUNT_OF(edges) - 1)] / window.block_bytes;
    size_t blocks = edge + random_between(rng, 0, 6);
    return TXS_MIN((blocks < 3 ? 0 : blocks - 3) * window.block_bytes, most);
}

/* Where an operand starts, and how it goes on. */
typedef struct walk {
    size_t offset, x, y, z, pitch, rows;
} walk;

static walk draw_walk(rng *rng, const place *at, const size_t count[3])
{
    if (at->type == CU_MEMORYTYPE_ARRAY)
        return (walk){.x = draw_bytes(rng, window.row_bytes - count[0]),
                      .y = random_between(rng, 0, (uint32_t)(window.rows - count[1])),
                      .z = random_between(rng, 0, (uint32_t)(window.slices - count[2])),
                      .pitch = window.row_bytes,
                      .rows = window.rows};
    size_t step = random_between(rng, 0, 1) ? 1 : 4;
    walk walk = {.offset = step * random_between(rng, 0, 4), .rows = count[1]};
    walk.x = step * random_between(rng, 0, 2);
    walk.pitch = (txs_divide_up(walk.x + count[0], step) + random_between(rng, 0, 3)) * step;
    return walk;
}

static size_t row_start(const walk *walk, size_t y, size_t z)
{
    return walk->offset + ((walk->z + z) * walk->rows + walk->y + y) * walk->pitch + walk->x;
}

#define OPERAND(prefix, at, walk)                                                                  \
    .prefix##MemoryType = (at)->type, .prefix##Array = (at)->array,                                \
    .prefix##Device = (at)->address + (walk).offset,                                               \
    .prefix##Host = (void *)(uintptr_t)((at)->address + (walk).offset),                            \
    .prefix##XInBytes = (walk).x, .prefix##Y = (walk).y, .prefix##Z = (walk).z,                    \
    .prefix##Pitch = (walk).pitch, .prefix##Height = (walk).rows

static void fill(rng *rng, place *at, const unsigned char *noise)
{
    memcpy(at->model, noise + random_between(rng, 0, MEMORY_BYTES), MEMORY_BYTES);
    move(at, at->model, true);
}

/* Whether the check and the outcome agree on a random copy. */
static bool try_copy(rng *rng, place *from, place *to, const unsigned char *noise)
{
    size_t count[3] = {window.block_bytes + draw_bytes(rng, window.row_bytes - window.block_bytes)};
    count[1] = random_between(rng, 1, (uint32_t)window.rows);
    count[2] = random_between(rng, 1, (uint32_t)TXS_MIN(window.slices, 2));
    walk source = draw_walk(rng, from, count);
    walk target = draw_walk(rng, to, count);
    CUDA_MEMCPY3D copy = {OPERAND(src, from, source), OPERAND(dst, to, target),
                          .WidthInBytes = count[0], .Height = count[1], .Depth = count[2]};
    bool accepted =
        !texsurf_check_raw_copy(NULL, &copy, sizeof copy, &to->storage, &from->storage, NULL, &err);
    if (!accepted && err.rule == TEXSURF_RULE_COPY_OVERLAP)
        return true;

    fill(rng, from, noise);
    fill(rng, to, noise);
    for (size_t row = 0; row < count[1] * count[2]; row++)
        memcpy(to->model + row_start(&target, row % count[1], row / count[1]),
               from->model + row_start(&source, row % count[1], row / count[1]), count[0]);
    static unsigned char found[MEMORY_BYTES];
    ASSERT_DRIVER(cuMemcpy3D, &copy);
    ASSERT_DRIVER(cuCtxSynchronize, );
    bool right = memcmp(found, to->model, move(to, found, false)) == 0;
    /* The driver copies a row's ends apart, so a row just over 32 KiB is right more often than not.
     */
    bool may_be_right = accepted || (err.rule == TEXSURF_RULE_COPY_WIDE_ROWS && count[0] < 32800);
    bool agree = right ? may_be_right : !accepted;
    if (!agree)
        printf("%s and %s: %zux%zux%zu from %s+%zu at %zu,%zu,%zu by %zu to %s+%zu at %zu,%zu,%zu "
               "by %zu\n",
               right ? "right" : "wrong", accepted ? "accepted" : "refused", count[0], count[1],
               count[2], from->name, source.offset, source.x, source.y, source.z, source.pitch,
               to->name, target.offset, target.x, target.y, target.z, target.pitch);
    return agree;
}

START_TEST(the_rules_refuse_what_goes_astray)
{
    const struct subject *subject = &subjects[_i];
    static unsigned char pageable[MEMORY_BYTES];
    static place places[11];
    CUdeviceptr device;
    CUdeviceptr managed;
    void *pinned;
    ASSERT_DRIVER(cuCtxPushCurrent, texsurf_context_get_handle(gpu));
    ASSERT_DRIVER(cuMemAlloc, &device, MEMORY_BYTES);
    ASSERT_DRIVER(cuMemAllocManaged, &managed, MEMORY_BYTES, CU_MEM_ATTACH_GLOBAL);
    ASSERT_DRIVER(cuMemAllocHost, &pinned, MEMORY_BYTES);
    create_array(&places[0], "array", subject, subject->levels);
    create_array(&places[1], "twin", subject, subject->levels);
    create_array(&places[2], "other", subject, !subject->levels && subject->desc.Width <= 32768);
    name_memory(&places[3], "device", CU_MEMORYTYPE_DEVICE, device);
    name_memory(&places[4], "unified-device", CU_MEMORYTYPE_UNIFIED, device);
    name_memory(&places[5], "managed", CU_MEMORYTYPE_DEVICE, managed);
    name_memory(&places[6], "pinned", CU_MEMORYTYPE_HOST, (uintptr_t)pinned);
    name_memory(&places[7], "unified-pinned", CU_MEMORYTYPE_UNIFIED, (uintptr_t)pinned);
    name_memory(&places[8], "device-pinned", CU_MEMORYTYPE_DEVICE, (uintptr_t)pinned);
    name_memory(&places[9], "pageable", CU_MEMORYTYPE_HOST, (uintptr_t)pageable);
    name_memory(&places[10], "unified-pageable", CU_MEMORYTYPE_UNIFIED, (uintptr_t)pageable);
    set_window(&places[0]);

    rng rng = {(uint64_t)_i + 1};
    unsigned char *noise = random_bytes(&rng, 2 * (size_t)MEMORY_BYTES);
    int surprises = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        place *partner = &places[trial / 2 % COUNT_OF(places)];
        surprises += trial % 2 ? !try_copy(&rng, places, partner, noise)
                               : !try_copy(&rng, partner, places, noise);
    }
    fflush(stdout);
    free(noise);
    for (size_t i = 0; places[i].type == CU_MEMORYTYPE_ARRAY; i++)
        destroy_array(&places[i]);
    ASSERT_DRIVER(cuMemFree, device);
    ASSERT_DRIVER(cuMemFree, managed);
    ASSERT_DRIVER(cuMemFreeHost, pinned);
    ASSERT_DRIVER(cuCtxPopCurrent, &(CUcontext){0});
    ck_assert_int_eq(surprises, 0);
}
END_TEST

SUITE("copies")
{
    tcase_add_loop_test(tests, the_rules_refuse_what_goes_astray, 0, COUNT_OF(subjects));
}
