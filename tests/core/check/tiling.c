/* The tiles of sparse and deferred arrays, and the rules for them, with no driver. */
#include "core/model/profile.h"
#include "cuda/sparse/tiled.h"

#include <cuda.h>

static texsurf_tiling tiles_of(const texsurf_array_desc *desc, texsurf_backing backing)
{
    texsurf_tiling tiling;
    ASSERT_OK(texsurf_tiling_from_desc(NULL, desc, backing, &tiling, sizeof tiling, &err));
    return tiling;
}

#define SPARSE(...) tiles_of(DESC(__VA_ARGS__), TEXSURF_BACKING_SPARSE)

START_TEST(tiles_have_the_measured_shapes)
{
    static const struct {
        texsurf_format format;
        uint32_t plane[2], volume[3];
    } shapes[] = {
        {TEXSURF_FORMAT_R8, {256, 256}, {64, 32, 32}},
        {TEXSURF_FORMAT_R16F, {256, 128}, {32, 32, 32}},
        {TEXSURF_FORMAT_RGB10A2, {128, 128}, {32, 32, 16}},
        {TEXSURF_FORMAT_RGBA16, {128, 64}, {32, 16, 16}},
        {TEXSURF_FORMAT_RGBA32F, {64, 64}, {16, 16, 16}},
        {TEXSURF_FORMAT_BC1, {512, 256}, {128, 64, 16}},
        {TEXSURF_FORMAT_BC7, {256, 256}, {64, 64, 16}},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        texsurf_array_desc desc = *DESC(2D_LAYERED, R8, 1024, 1024);
        desc.format = shapes[i].format;
        texsurf_tiling flat = tiles_of(&desc, TEXSURF_BACKING_SPARSE);
        ck_assert_mem_eq(&flat.tile_width, shapes[i].plane, sizeof shapes[i].plane);
        desc.shape = TEXSURF_SHAPE_3D;
        desc.depth = 64;
        texsurf_tiling deep = tiles_of(&desc, TEXSURF_BACKING_SPARSE);
        ck_assert_mem_eq(&deep.tile_width, shapes[i].volume, sizeof shapes[i].volume);
        ck_assert_uint_eq(flat.tails + deep.tails, 0);
    }
    ck_assert_uint_eq(SPARSE(3D, R8, 16384, 16384, 16384).tiles, 1 << 26);
}
END_TEST

/* As an H200 gave them. Blocks and layers have rules of their own. */
START_TEST(tails_have_the_measured_sizes)
{
    const struct {
        const texsurf_array_desc *desc;
        texsurf_backing backing;
        uint32_t tail_level, tail_tiles, tails;
    } rows[] = {
        {DESC(2D, BC7, 255, 429), TEXSURF_BACKING_SPARSE, 0, 2, 1},
        {DESC(2D_LAYERED, R16, 246, 80, .layers = 3, .levels = 3), TEXSURF_BACKING_SPARSE, 0, 4, 1},
        {DESC(CUBE, RG32F, 65, .levels = 7), TEXSURF_BACKING_DEFERRED, 0, 8, 1},
        {DESC(CUBE_LAYERED, RGBA32F, 73, .layers = 6, .levels = 4), TEXSURF_BACKING_DEFERRED, 0,
         115, 1},
        {DESC(2D_LAYERED, RG32F, 21, 17, .layers = 7, .levels = 5), TEXSURF_BACKING_DEFERRED, 0, 1,
         1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        texsurf_tiling tiling = tiles_of(rows[i].desc, rows[i].backing);
        ck_assert_mem_eq(&tiling.tail_level, &rows[i].tail_level, 3 * sizeof(uint32_t));
    }
}
END_TEST

static bool overlap(uint32_t a, uint32_t a_count, uint32_t b, uint32_t b_count)
{
    return a < b + b_count && b < a + a_count;
}

static bool touches(const texsurf_tiling *tiling, uint32_t tile, const texsurf_region *box)
{
    texsurf_region at = region_of_tile(tiling, tile);
    if (!overlap(at.layer, at.layers, box->layer, box->layers))
        return false;
    if (tile >= first_tail_tile(tiling))
        return box->level >= at.level;
    return at.level == box->level && overlap(at.x, at.width, box->x, box->width) &&
           overlap(at.y, at.height, box->y, box->height) &&
           overlap(at.z, at.depth, box->z, box->depth);
}

static texsurf_region random_box(rng *rng, const texsurf_array_desc *desc)
{
    texsurf_region box = *TEXSURF_REGION(.level = random_between(rng, 0, 2) % desc->levels);
    texsurf_level_info level;
    ASSERT_OK(texsurf_array_desc_get_level(desc, box.level, &level, sizeof level, &err));
    const uint32_t sizes[] = {level.width, level.height, level.depth, level.layers};
    uint32_t *origins[] = {&box.x, &box.y, &box.z, &box.layer};
    uint32_t *counts[] = {&box.width, &box.height, &box.depth, &box.layers};
    for (size_t axis = 0; axis < COUNT_OF(sizes); axis++) {
        uint32_t step = axis < 2 ? info_of(desc->format).block_edge : 1;
        *origins[axis] = random_between(rng, 0, sizes[axis] - 1) / step * step;
        uint32_t left = sizes[axis] - *origins[axis];
        uint32_t count = (random_between(rng, 1, left) + step - 1) / step * step;
        *counts[axis] = count < left ? count : left;
    }
    return box;
}

START_TEST(tiles_cover_each_texel_once_and_are_found_again)
{
    rng rng = {(uint64_t)_i};
    texsurf_array_desc desc = random_sparse_desc(&rng, (texsurf_format)(_i % LAST_FORMAT + 1));
    texsurf_tiling tiling = tiles_of(&desc, TEXSURF_BACKING_SPARSE);
    uint64_t uncovered = 0;
    for (uint32_t level = 0; level < tiling.tail_level; level++)
        uncovered += (uint64_t)(desc.width >> level) * (desc.height >> level) * desc.layers *
                     (desc.shape == TEXSURF_SHAPE_3D ? desc.depth >> level : 1);
    for (uint32_t tile = 0; tile < first_tail_tile(&tiling); tile++) {
        texsurf_region at = region_of_tile(&tiling, tile);
        uncovered -= (uint64_t)at.width * at.height * at.depth;
        uint32_t found;
        uint32_t count;
        ASSERT_OK(texsurf_tiling_find_tiles(&tiling, &at, &found, 1, &count, &err));
        ck_assert(count == 1 && found == tile);
        ASSERT_OK(texsurf_check_mapping(&tiling, &at, 1, 0, NULL, &err));
    }
    ck_assert_uint_eq(uncovered, 0);

    uint32_t *found = calloc(tiling.tiles, sizeof *found);
    for (int round = 0; round < 10; round++) {
        texsurf_region box = random_box(&rng, &desc);
        uint32_t count;
        uint32_t next = 0;
        ASSERT_OK(texsurf_tiling_find_tiles(&tiling, &box, found, tiling.tiles, &count, &err));
        for (uint32_t tile = 0; tile < tiling.tiles; tile++) {
            if (touches(&tiling, tile, &box))
                ck_assert_uint_eq(found[next++], tile);
        }
        ck_assert_uint_eq(next, count);
    }
    free(found);
}
END_TEST

#define CHECK(backing, ...)                                                                        \
    texsurf_check_backing(NULL, DESC(__VA_ARGS__), TEXSURF_BACKING_##backing, NULL, &err)

START_TEST(what_the_driver_would_misplace_is_refused)
{
    ASSERT_RULE(CHECK(SPARSE, 2D, RGBA32F, 16384, 16384, .levels = 2), BACKING_LAYOUT);
    ASSERT_RULE(CHECK(SPARSE, 2D, RGBA8, 32768, 32768, .levels = 2), BACKING_LAYOUT);
    ASSERT_RULE(CHECK(SPARSE, 3D, R32F, 2048, 2048, 2048, .levels = 2), BACKING_LAYOUT);
    ASSERT_RULE(CHECK(DEFERRED, 2D, RGBA32F, 16384, 16384, .levels = 2), BACKING_LAYOUT);
    ASSERT_RULE(CHECK(SPARSE, 2D, RGBA32F, 15000, 15000, .levels = 3), BACKING_LAYOUT);
    ASSERT_SAYS("use 2 at most");
    ASSERT_OK(CHECK(SPARSE, 2D, RGBA32F, 15000, 15000, .levels = 2));
    ASSERT_RULE(CHECK(SPARSE, 2D_LAYERED, RGBA32F, 32768, 32, .layers = 257), BACKING_LAYOUT);
    ASSERT_OK(CHECK(SPARSE, 2D_LAYERED, RGBA32F, 32768, 32, .layers = 256));
    ASSERT_RULE(CHECK(SPARSE, 2D, BC7, 255, 429, .levels = 2), BACKING_LAYOUT);
    ASSERT_SAYS("use 256x429");
    ASSERT_RULE(CHECK(SPARSE, 2D, BC7, 865, 506, .levels = 10), BACKING_LAYOUT);
    ASSERT_SAYS("use 865x512");
    ASSERT_OK(CHECK(SPARSE, 2D, RGBA32F, 131072, 65536));
    ASSERT_OK(CHECK(SPARSE, 2D, RGBA8, 32768, 24000, .levels = TEXSURF_LEVELS_ALL));
    ASSERT_OK(CHECK(SPARSE, 3D, R16, 1024, 1024, 1024, .levels = TEXSURF_LEVELS_ALL));
    ASSERT_OK(CHECK(SPARSE, 2D_LAYERED, RGBA8, 8192, 8192, .layers = 256, .levels = 14));
}
END_TEST

START_TEST(a_backing_suits_the_shape_and_the_device)
{
    ASSERT_RULE(CHECK(SPARSE, 1D_LAYERED, R8, 512), SPARSE_SHAPE);
    ASSERT_RULE(CHECK(SPARSE, CUBE, R8, 512), SPARSE_SHAPE);
    ASSERT_OK(CHECK(DEFERRED, CUBE, R8, 512));
    ASSERT_RULE(CHECK(SPARSE, 2D, NONE, 512, 512), FORMAT);
    const texsurf_array_desc *desc = DESC(2D, R8, 512, 512);
    ASSERT_RULE(texsurf_check_backing(NULL, desc, 3, NULL, &err), UNKNOWN_VALUE);
    texsurf_tiling tiling;
    ASSERT_RULE(
        texsurf_tiling_from_desc(NULL, desc, TEXSURF_BACKING_DENSE, &tiling, sizeof tiling, &err),
        BACKING_KIND);

    texsurf_profile lesser = *texsurf_profile_get_builtin();
    lesser.limits[TEXSURF_LIMIT_HAS_SPARSE] = 0;
    ASSERT_RULE(texsurf_check_backing(&lesser, desc, TEXSURF_BACKING_SPARSE, NULL, &err),
                BACKING_DEVICE);
    ASSERT_OK(texsurf_check_backing(&lesser, desc, TEXSURF_BACKING_DEFERRED, NULL, &err));
}
END_TEST

#define MAP(tiling, slots, ...)                                                                    \
    texsurf_check_mapping(&(tiling), TEXSURF_REGION(__VA_ARGS__), slots, 0, NULL, &err)

START_TEST(a_mapping_has_whole_tiles_and_fits_its_pool)
{
    texsurf_tiling tiling = SPARSE(2D_LAYERED, RGBA8, 300, 256, .layers = 3, .levels = 4);
    ASSERT_OK(MAP(tiling, 12, .x = 128));
    ASSERT_RULE(MAP(tiling, 11, .x = 128), TILE_RANGE);
    ASSERT_RULE(MAP(tiling, 99, .x = 64), TILE_REGION);
    ASSERT_RULE(MAP(tiling, 99, .width = 299), TILE_REGION);
    ASSERT_RULE(MAP(tiling, 99, .x = 256, .width = 128), REGION_BOUNDS);
    ASSERT_OK(MAP(tiling, 0, .x = 5, .flags = TEXSURF_REGION_EXACT));
    ASSERT_OK(MAP(tiling, 2, .level = 2, .layer = 1));
    ASSERT_RULE(MAP(tiling, 99, .level = 2, .width = 8), TILE_REGION);
    ASSERT_RULE(MAP(tiling, 99, .level = 3), TILE_REGION);
    ASSERT_SAYS("the whole of level 2");

    texsurf_report *report;
    ASSERT_OK(texsurf_report_create(&report, &err));
    ASSERT_RULE(texsurf_check_mapping(&tiling, NULL, 27, UINT32_MAX, report, &err), TILE_RANGE);
    ck_assert_str_eq(texsurf_report_get_entry(report, 0)->message, err.message);
    ck_assert_ptr_null(texsurf_report_get_entry(report, 1));
    texsurf_report_release(report);

    texsurf_tiling thin = SPARSE(2D_LAYERED, RGBA8, 300, 100, .layers = 3);
    ASSERT_OK(MAP(thin, 99, .level = 0));
    ASSERT_RULE(MAP(thin, 99, .layers = 2), TILE_REGION);
}
END_TEST

START_TEST(a_tiling_that_was_changed_is_refused)
{
    texsurf_tiling tiling = SPARSE(2D_LAYERED, RGBA8, 300, 256, .layers = 3, .levels = 4);
    texsurf_region region;
    ASSERT_RULE(texsurf_tiling_get_region(&tiling, 27, &region, sizeof region, &err), TILE_RANGE);
    for (size_t at = sizeof(uint32_t); at < sizeof tiling; at += sizeof(uint32_t)) {
        texsurf_tiling changed = tiling;
        memset((char *)&changed + at, _i ? 0xFF : 0, sizeof(uint32_t));
        ck_assert(texsurf_tiling_get_region(&changed, 26, &region, sizeof region, &err));
    }
}
END_TEST

static CUDA_ARRAY3D_DESCRIPTOR raw;
static CUarrayMapInfo entry;
static texsurf_storage array;
static texsurf_storage pool;

/* The last tile of level 0 of the second layer, in the array of the tests above. */
static void reset_entry(void)
{
    raw = (CUDA_ARRAY3D_DESCRIPTOR){
        300, 256, 3, CU_AD_FORMAT_FLOAT, 1, CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_LAYERED};
    array = *TEXSURF_STORAGE(.kind = TEXSURF_STORAGE_MIPMAPPED, .desc = &raw,
                             .desc_size = sizeof raw, .levels = 4);
    pool = *TEXSURF_STORAGE(.kind = TEXSURF_STORAGE_TILE_POOL, .size = 2 << 20);
    entry = (CUarrayMapInfo){.resourceType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY,
                             .resource.mipmap = (CUmipmappedArray)&raw,
                             .subresource.sparseLevel = {0, 1, 256, 128, 0, 44, 128, 1},
                             .memOperationType = CU_MEM_OPERATION_TYPE_MAP,
                             .memHandle.memHandle = 1,
                             .offset = 31 << 16,
                             .deviceBitMask = 2};
}

static texsurf_status check_entry(void)
{
    return texsurf_check_raw_mapping(NULL, &entry, sizeof entry, 1, 1, &array, &pool, NULL, &err);
}

#define AFTER(change, rule)                                                                        \
    do {                                                                                           \
        reset_entry();                                                                             \
        change;                                                                                    \
        ASSERT_RULE(check_entry(), rule);                                                          \
    } while (0)

static void name_tail(unsigned layer, uint64_t offset, uint64_t size)
{
    entry.subresourceType = CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_MIPTAIL;
    entry.subresource.miptail = (__typeof__(entry.subresource.miptail)){layer, offset, size};
}

START_TEST(each_bare_refusal_of_the_driver_gets_its_rule)
{
    reset_entry();
    ASSERT_OK(check_entry());
    name_tail(2, 0, 65536);
    ASSERT_OK(check_entry());
    ASSERT_RULE(
        texsurf_check_raw_mapping(NULL, &entry, sizeof entry, 2, 1, &array, &pool, NULL, &err),
        MAPPING_ENTRY);
    AFTER(entry.subresource.sparseLevel.offsetZ = UINT32_MAX, SIZE_TRUNCATED);
    AFTER(entry.subresource.sparseLevel.offsetX = 192, TILE_REGION);
    AFTER(entry.subresource.sparseLevel.extentDepth = 0, TILE_REGION);
    AFTER(entry.subresource.sparseLevel.extentWidth = 128, REGION_BOUNDS);
    AFTER(entry.subresource.sparseLevel.level = 2, TILE_REGION);
    AFTER(entry.subresource.sparseLevel.level = 4, LEVEL_RANGE);
    AFTER(entry.subresource.sparseLevel.layer = 3, LAYER_RANGE);
    AFTER(name_tail(3, 0, 65536), LAYER_RANGE);
    AFTER(name_tail(0, 65536, 65536), TILE_REGION);
    AFTER(name_tail(0, 0, 1000), TILE_REGION);
    AFTER(entry.offset = 32 << 16, TILE_RANGE);
    AFTER(entry.offset = 1, TILE_REGION);
    AFTER(entry.deviceBitMask = 1, DEVICE_INDEX);
    AFTER(entry.memOperationType = (CUmemOperationType)0, UNKNOWN_VALUE);
    AFTER(entry.reserved[1] = 1, RESERVED_FIELD);
    AFTER(entry.memHandle.memHandle = 0, NULL_ARG);
    AFTER(pool.kind = TEXSURF_STORAGE_DEVICE, HANDLE_KIND);
    AFTER((entry.resourceType = CU_RESOURCE_TYPE_ARRAY, array.kind = TEXSURF_STORAGE_LEVEL),
          HANDLE_KIND);
    AFTER(raw.Flags = CUDA_ARRAY3D_LAYERED, BACKING_KIND);
    AFTER(raw.Height = 0, STORAGE_DESC);
}
END_TEST

START_TEST(what_the_driver_gets_wrong_is_refused)
{
    reset_entry();
    raw = (CUDA_ARRAY3D_DESCRIPTOR){16384, 16384, 0, CU_AD_FORMAT_FLOAT, 4, CUDA_ARRAY3D_SPARSE};
    ASSERT_RULE(texsurf_check_raw_mipmapped(NULL, &raw, sizeof raw, 2, NULL, &err), BACKING_LAYOUT);
    ASSERT_OK(texsurf_check_raw_mipmapped(NULL, &raw, sizeof raw, 1, NULL, &err));
    entry.subresource.sparseLevel =
        (__typeof__(entry.subresource.sparseLevel)){0, 0, 0, 0, 0, 16384, 16320, 1};
    pool.size = 0;
    ASSERT_RULE(check_entry(), BACKING_LAYOUT);
    array.levels = 1;
    ASSERT_OK(check_entry());
    entry.subresource.sparseLevel.extentHeight = 16384;
    ASSERT_RULE(check_entry(), MAPPING_ENTRY);
    raw.Flags = CUDA_ARRAY3D_DEFERRED_MAPPING;
    ASSERT_OK(check_entry());
}
END_TEST

START_TEST(the_raw_checks_follow_holes)
{
    uint8_t resident[27] = {0};
    reset_entry();
    array.resident = resident;
    array.tile_count = sizeof resident;
    ASSERT_OK(texsurf_storage_note_mapping(&array, &entry, sizeof entry, &err));
    ck_assert_ptr_eq(memchr(resident, 1, sizeof resident), &resident[11]);

    array.kind = TEXSURF_STORAGE_LEVEL;
    CUDA_MEMCPY3D copy = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                          .srcHost = resident,
                          .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                          .dstArray = (CUarray)&raw,
                          .dstXInBytes = 1024,
                          .dstY = 128,
                          .dstZ = 1,
                          .WidthInBytes = 4,
                          .Height = 1,
                          .Depth = 1};
    ASSERT_OK(texsurf_check_raw_copy(NULL, &copy, sizeof copy, &array, NULL, NULL, &err));
    copy.dstY--;
    ASSERT_RULE(texsurf_check_raw_copy(NULL, &copy, sizeof copy, &array, NULL, NULL, &err),
                TILE_HOLE);
    array.tile_count--;
    ASSERT_RULE(texsurf_check_raw_copy(NULL, &copy, sizeof copy, &array, NULL, NULL, &err),
                TILE_RANGE);

    CUDA_RESOURCE_DESC resource = {.res.array.hArray = (CUarray)&raw};
    ASSERT_RULE(texsurf_check_raw_surface(NULL, &resource, sizeof resource, &array, NULL, &err),
                SPARSE_SURFACE);
    array.resident = NULL;
    copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = 4096;
    ASSERT_RULE(texsurf_check_raw_copy(NULL, &copy, sizeof copy, &array, NULL, NULL, &err),
                SPARSE_SURFACE);
    CUDA_MEMCPY3D within = copy;
    within.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    within.srcArray = (CUarray)&within;
    ASSERT_OK(texsurf_check_raw_copy(NULL, &within, sizeof within, &array, &array, NULL, &err));
    raw.Width = 512;
    array.levels = 2;
    ASSERT_OK(texsurf_check_raw_surface(NULL, &resource, sizeof resource, &array, NULL, &err));
    ASSERT_OK(texsurf_check_raw_copy(NULL, &copy, sizeof copy, &array, NULL, NULL, &err));
}
END_TEST

SUITE("tiling")
{
    tcase_add_test(tests, tiles_have_the_measured_shapes);
    tcase_add_test(tests, tails_have_the_measured_sizes);
    tcase_add_loop_test(tests, tiles_cover_each_texel_once_and_are_found_again, 0, LAST_FORMAT);
    tcase_add_test(tests, what_the_driver_would_misplace_is_refused);
    tcase_add_test(tests, a_backing_suits_the_shape_and_the_device);
    tcase_add_test(tests, a_mapping_has_whole_tiles_and_fits_its_pool);
    tcase_add_loop_test(tests, a_tiling_that_was_changed_is_refused, 0, 2);
    tcase_add_test(tests, each_bare_refusal_of_the_driver_gets_its_rule);
    tcase_add_test(tests, what_the_driver_gets_wrong_is_refused);
    tcase_add_test(tests, the_raw_checks_follow_holes);
}
