/*
 * The checks and the tilings against the driver, on random descriptors and mappings. It makes
 * TEXSURF_SPARSE_TRIALS descriptors, and several mappings on each one that the driver accepts.
 */
#include "core/check/backing.h"
#include "cuda/sparse/tiled.h"
#include "support/driver.h"

#include <stdio.h>

enum {
    USUAL_TRIALS = 1000,
    MAPPINGS = 3,
    POOL_TILES = 512,
    MOST_SHOWN = 60,
};

typedef struct tally {
    const char *name;
    unsigned accepted, refused, stricter, disagreed;
} tally;

typedef struct trial {
    rng rng;
    texsurf_array_desc desc;
    texsurf_backing backing;
    CUDA_ARRAY3D_DESCRIPTOR raw;
    unsigned levels; /* 0 is a plain array. */
    CUarray plain;
    CUmipmappedArray chain;
    texsurf_tiling tiling;
} trial;

static tally descriptors = {.name = "raw descriptors"};
static tally tilings = {.name = "tilings"};
static tally entries = {.name = "raw mappings"};
static tally regions = {.name = "mappings of regions"};
static texsurf_tile_pool *pool;
static CUmemGenericAllocationHandle plain_memory;

static bool one_in(trial *trial, uint32_t odds)
{
    return random_between(&trial->rng, 1, odds) == 1;
}

static bool disagree(tally *tally, const trial *trial)
{
    char name[128];
    if (tally->disagreed++ >= MOST_SHOWN)
        return false;
    printf("%s, on %s %s with flags 0x%x: ", tally->name, texsurf_backing_get_name(trial->backing),
           texsurf_array_desc_to_text(&trial->desc, name, sizeof name), trial->raw.Flags);
    return true;
}

/* False if they disagree, and that is to be shown. */
static bool judge(tally *tally, const trial *trial, texsurf_status ours, CUresult theirs)
{
    texsurf_rule_info rule = {0};
    if (ours != TEXSURF_OK)
        texsurf_rule_get_info(err.rule, &rule, sizeof rule);
    if (ours == TEXSURF_OK && theirs == CUDA_SUCCESS)
        tally->accepted++;
    else if (ours != TEXSURF_OK && theirs != CUDA_SUCCESS)
        tally->refused++;
    else if (rule.source == TEXSURF_RULE_SOURCE_STRICTER)
        tally->stricter++;
    else if (disagree(tally, trial))
        return printf("the driver gives %d, and we: %s\n", theirs, ours ? err.message : "OK") < 0;
    return true;
}

/* Most are small, since the driver's time goes by the size. Many lie beside a power of two. */
static uint32_t draw_size(trial *trial, uint32_t most_bits)
{
    uint32_t power = 1U << random_between(&trial->rng, one_in(trial, 4) ? 1 : 5, most_bits);
    return one_in(trial, 2) ? power - 1 + random_between(&trial->rng, 0, 2)
                            : random_between(&trial->rng, power / 2, power);
}

static void draw_desc(trial *trial)
{
    rng *rng = &trial->rng;
    trial->backing = one_in(trial, 3) ? TEXSURF_BACKING_DEFERRED : TEXSURF_BACKING_SPARSE;
    texsurf_array_desc *desc = &trial->desc;
    *desc = *TEXSURF_ARRAY_DESC(.format = random_between(rng, 1, LAST_FORMAT));
    do
        desc->shape = random_between(rng, 1, LAST_SHAPE);
    while (!txs_can_have_backing(desc->shape, trial->backing) && !one_in(trial, 10));

    const txs_shape *shape = txs_shape_of(desc->shape);
    uint32_t bits = shape->axes == 3 ? 8 : shape->faces > 1 ? 9 : 11;
    uint32_t *sizes[] = {&desc->width, &desc->height, &desc->depth, &desc->layers};
    for (uint32_t axis = 0; axis < shape->axes; axis++)
        *sizes[axis] = draw_size(trial, bits);
    if (shape->faces == 1 && one_in(trial, 30))
        *sizes[random_between(rng, 0, shape->axes - 1)] =
            (1U << random_between(rng, 14, 17)) + one_in(trial, 2);
    if (shape->faces > 1)
        desc->height = desc->width;
    if (shape->layered)
        desc->layers = random_between(rng, 1, 5);
    desc->levels = one_in(trial, 2) ? random_between(rng, 1, txs_desc_max_levels(desc))
                                    : TEXSURF_LEVELS_ALL * one_in(trial, 2);
    desc->flags = one_in(trial, 12) ? random_between(rng, 1, 7) : 0;
    ASSERT_OK(texsurf_array_desc_resolve(desc, desc, sizeof *desc, &err));

    texsurf_driver_array raw = txs_driver_array(desc);
    raw.flags |= trial->backing == TEXSURF_BACKING_SPARSE ? CUDA_ARRAY3D_SPARSE
                                                          : CUDA_ARRAY3D_DEFERRED_MAPPING;
    if (one_in(trial, 50))
        raw.flags |= one_in(trial, 2) ? CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING
                                      : CUDA_ARRAY3D_COLOR_ATTACHMENT;
    trial->raw = (CUDA_ARRAY3D_DESCRIPTOR){
        raw.width, raw.height, raw.depth, (CUarray_format)raw.format, raw.channels, raw.flags};
    trial->levels = raw.levels;
}

static bool create(trial *trial)
{
    const texsurf_profile *profile = texsurf_context_get_profile(gpu);
    const CUDA_ARRAY3D_DESCRIPTOR *raw = &trial->raw;
    CUresult theirs = trial->levels
                          ? DRIVER(cuMipmappedArrayCreate)(&trial->chain, raw, trial->levels)
                          : DRIVER(cuArray3DCreate)(&trial->plain, raw);
    texsurf_status ours =
        trial->levels
            ? texsurf_check_raw_mipmapped(profile, raw, sizeof *raw, trial->levels, NULL, &err)
            : texsurf_check_raw_array(profile, raw, sizeof *raw, NULL, &err);
    judge(&descriptors, trial, ours, theirs);
    if (theirs != CUDA_SUCCESS) {
        trial->chain = NULL;
        trial->plain = NULL;
    }
    return ours == TEXSURF_OK && theirs == CUDA_SUCCESS;
}

static texsurf_storage storage_of(const trial *trial)
{
    return *TEXSURF_STORAGE(.kind =
                                trial->chain ? TEXSURF_STORAGE_MIPMAPPED : TEXSURF_STORAGE_ARRAY,
                            .desc = &trial->raw, .desc_size = sizeof trial->raw,
                            .levels = trial->levels);
}

static CUDA_ARRAY_SPARSE_PROPERTIES ask_properties(const trial *trial)
{
    CUDA_ARRAY_SPARSE_PROPERTIES told = {.flags = CU_ARRAY_SPARSE_PROPERTIES_SINGLE_MIPTAIL};
    CUDA_ARRAY_MEMORY_REQUIREMENTS needs = {0};
    if (trial->backing == TEXSURF_BACKING_SPARSE && trial->chain)
        ASSERT_DRIVER(cuMipmappedArrayGetSparseProperties, &told, trial->chain);
    else if (trial->backing == TEXSURF_BACKING_SPARSE)
        ASSERT_DRIVER(cuArrayGetSparseProperties, &told, trial->plain);
    else if (trial->chain)
        ASSERT_DRIVER(cuMipmappedArrayGetMemoryRequirements, &needs, trial->chain, 0);
    else
        ASSERT_DRIVER(cuArrayGetMemoryRequirements, &needs, trial->plain, 0);
    told.miptailSize += needs.size;
    return told;
}

static bool compare_tilings(trial *trial)
{
    texsurf_storage storage = storage_of(trial);
    const texsurf_tiling *ours = &trial->tiling;
    ASSERT_OK(texsurf_storage_get_tiling(&storage, &trial->tiling, sizeof *ours, &err));
    CUDA_ARRAY_SPARSE_PROPERTIES told = ask_properties(trial);
    uint32_t tails = told.flags & CU_ARRAY_SPARSE_PROPERTIES_SINGLE_MIPTAIL ? 1 : ours->layers;
    bool same =
        told.tileExtent.width == ours->tile_width && told.tileExtent.height == ours->tile_height &&
        told.tileExtent.depth == ours->tile_depth &&
        told.miptailSize == (uint64_t)ours->tail_tiles * TEXSURF_TILE_BYTES &&
        (!told.miptailSize || (told.miptailFirstLevel == ours->tail_level && tails == ours->tails));
    tilings.accepted += same;
    if (!same && disagree(&tilings, trial))
        printf("%u tails of %llu bytes from level %u, and we have %u of %u tiles from %u\n", tails,
               told.miptailSize, told.miptailFirstLevel, ours->tails, ours->tail_tiles,
               ours->tail_level);
    return same;
}

/* One or two tiles along each axis, or a tail. */
static texsurf_region draw_region(trial *trial, uint32_t tile)
{
    const texsurf_tiling *tiling = &trial->tiling;
    texsurf_region region = region_of_tile(tiling, tile);
    texsurf_array_desc level = txs_desc_of_level(&trial->desc, region.level);
    if (one_in(trial, 2))
        region.width = TXS_MIN(2 * region.width, level.width - region.x);
    if (one_in(trial, 3))
        region.height = TXS_MIN(2 * region.height, level.height - region.y);
    if (one_in(trial, 3))
        region.depth = TXS_MIN(2 * region.depth, level.depth - region.z);
    return region;
}

static uint32_t slip(trial *trial, uint32_t value)
{
    const uint32_t slips[] = {0,         value + 1,  value - 1,  value + 4,
                              value / 2, value + 64, value + 256};
    return slips[random_between(&trial->rng, 0, COUNT_OF(slips) - 1)];
}

static uint32_t draw_slot(trial *trial)
{
    return one_in(trial, 8) ? POOL_TILES - random_between(&trial->rng, 0, 4)
                            : random_between(&trial->rng, 0, 64);
}

static void draw_part(trial *trial, CUarrayMapInfo *entry)
{
    const texsurf_tiling *tiling = &trial->tiling;
    uint32_t tile = random_between(&trial->rng, 0, tiling->tiles - 1);
    texsurf_region at = draw_region(trial, tile);
    if (tile >= first_tail_tile(tiling) ? !one_in(trial, 10) : one_in(trial, 20)) {
        uint32_t first = tiling->tails ? random_between(&trial->rng, 0, tiling->tail_tiles - 1) : 0;
        uint32_t fields[] = {at.layer, first * 256, (tiling->tail_tiles - first) * 256};
        uint32_t field = random_between(&trial->rng, 0, 7);
        if (field < COUNT_OF(fields))
            fields[field] = slip(trial, fields[field]);
        entry->subresourceType = CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_MIPTAIL;
        entry->subresource.miptail.layer = fields[0];
        entry->subresource.miptail.offset = fields[1] * 256ULL;
        entry->subresource.miptail.size = fields[2] * 256ULL;
        return;
    }
    uint32_t fields[] = {at.level, at.layer, at.x, at.y, at.z, at.width, at.height, at.depth};
    uint32_t field = random_between(&trial->rng, 0, 15);
    if (field < COUNT_OF(fields))
        fields[field] = slip(trial, fields[field]);
    memcpy(&entry->subresource.sparseLevel, fields, sizeof fields);
}

static void try_entry(trial *trial)
{
    bool maps = !one_in(trial, 4);
    CUarrayMapInfo entry;
    memset(&entry, 0, sizeof entry);
    entry.resourceType = trial->chain ? CU_RESOURCE_TYPE_MIPMAPPED_ARRAY : CU_RESOURCE_TYPE_ARRAY;
    entry.resource.array = trial->chain ? (CUarray)trial->chain : trial->plain;
    entry.memOperationType = maps ? CU_MEM_OPERATION_TYPE_MAP : CU_MEM_OPERATION_TYPE_UNMAP;
    entry.memHandle.memHandle = maps ? texsurf_tile_pool_get_handle(pool) : 0;
    entry.offset = maps ? (uint64_t)draw_slot(trial) * TEXSURF_TILE_BYTES : 0;
    entry.deviceBitMask = one_in(trial, 40) ? random_between(&trial->rng, 0, 3) : 1;
    entry.flags = one_in(trial, 60);
    if (maps && one_in(trial, 30))
        entry.offset += 4096;
    draw_part(trial, &entry);

    texsurf_storage array = storage_of(trial);
    texsurf_storage memory = *TEXSURF_STORAGE(.kind = TEXSURF_STORAGE_TILE_POOL,
                                              .size = (uint64_t)POOL_TILES * TEXSURF_TILE_BYTES);
    if (maps && one_in(trial, 40)) {
        entry.memHandle.memHandle = plain_memory;
        memory.kind = TEXSURF_STORAGE_DEVICE;
    }
    if (trial->chain && one_in(trial, 40)) {
        entry.resourceType = CU_RESOURCE_TYPE_ARRAY;
        ASSERT_DRIVER(cuMipmappedArrayGetLevel, &entry.resource.array, trial->chain, 0);
        array.kind = TEXSURF_STORAGE_LEVEL;
    }
    CUresult theirs = DRIVER(cuMemMapArrayAsync)(&entry, 1, NULL);
    texsurf_status ours =
        texsurf_check_raw_mapping(NULL, &entry, sizeof entry, 1, 0, &array, &memory, NULL, &err);
    if (judge(&entries, trial, ours, theirs))
        return;
    const unsigned *part = &entry.subresource.sparseLevel.level;
    printf("    operation %d, offset %llu, mask %u, type %d:", entry.memOperationType, entry.offset,
           entry.deviceBitMask, entry.subresourceType);
    for (int i = 0; i < 8; i++)
        printf(i < 7 ? " %u" : " %u\n", part[i]);
}

/* Whatever the offline checks pass, the driver must take from the library. */
static void try_region(trial *trial)
{
    texsurf_tiling tiling;
    texsurf_array *array;
    texsurf_status checked =
        texsurf_tiling_from_desc(texsurf_context_get_profile(gpu), &trial->desc, trial->backing,
                                 &tiling, sizeof tiling, &err);
    texsurf_status done =
        texsurf_array_create_backed(gpu, &trial->desc, trial->backing, &array, &err);
    if (checked == TEXSURF_OK && done == TEXSURF_OK) {
        trial->tiling = tiling;
        texsurf_region region =
            draw_region(trial, random_between(&trial->rng, 0, tiling.tiles - 1));
        uint32_t *fields[] = {&region.level, &region.x, &region.height, &region.depth,
                              &region.layers};
        uint32_t field = random_between(&trial->rng, 0, 11);
        if (field < COUNT_OF(fields))
            *fields[field] = slip(trial, *fields[field]);
        uint32_t slot = draw_slot(trial);
        checked = texsurf_check_mapping(&tiling, &region, POOL_TILES, slot, NULL, &err);
        done = texsurf_array_map(array, &region, pool, slot, NULL, &err);
    }
    if (checked == done)
        ++*(done == TEXSURF_OK ? &regions.accepted : &regions.refused);
    else if (disagree(&regions, trial))
        printf("the check gives %u, and the call %u: %s\n", checked, done, err.message);
    texsurf_array_release(array);
    ASSERT_OK(texsurf_context_collect(gpu, &err));
}

static void run_trial(uint64_t seed)
{
    trial trial = {.rng = {seed}};
    draw_desc(&trial);
    if (create(&trial) && compare_tilings(&trial)) {
        for (int i = 0; i < MAPPINGS; i++)
            try_entry(&trial);
    }
    if (trial.chain)
        ASSERT_DRIVER(cuMipmappedArrayDestroy, trial.chain);
    if (trial.plain)
        ASSERT_DRIVER(cuArrayDestroy, trial.plain);
    if (one_in(&trial, 3))
        try_region(&trial);
}

static uint64_t setting(const char *name, uint64_t usual)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : usual;
}

START_TEST(the_driver_agrees)
{
    pool = make_pool(gpu, POOL_TILES);
    ASSERT_OK(texsurf_context_push(gpu, &err));
    CUmemAllocationProp plain = {CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    ASSERT_DRIVER(cuMemCreate, &plain_memory, (size_t)POOL_TILES * TEXSURF_TILE_BYTES, &plain, 0);
    uint64_t first = setting("TEXSURF_SPARSE_SEED", 0);
    uint64_t count = setting("TEXSURF_SPARSE_TRIALS", USUAL_TRIALS);
    for (uint64_t seed = first; seed < first + count; seed++)
        run_trial(seed);
    ASSERT_DRIVER(cuMemRelease, plain_memory);
    ASSERT_OK(texsurf_context_pop(gpu, &err));
    texsurf_tile_pool_release(pool);

    const tally *all[] = {&descriptors, &tilings, &entries, &regions};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        printf("%s: %u accepted, %u refused, %u refused by us alone, %u disagreements\n",
               all[i]->name, all[i]->accepted, all[i]->refused, all[i]->stricter,
               all[i]->disagreed);
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        ck_assert_uint_eq(all[i]->disagreed, 0);
        ck_assert_uint_gt(all[i]->accepted, count / 10);
    }
}
END_TEST

SUITE("agreement")
{
    tcase_add_test(tests, the_driver_agrees);
}
