/* What sparse and deferred arrays hold, and what they refuse. It needs no kernel to run. */
#include "cuda/sparse/tiled.h"

#define ALL_OF(array) .host = (array), .size = sizeof(array)

enum {
    SLOTS = 96,
    HOLE = SLOTS,
    TILE_WORDS = TEXSURF_TILE_BYTES / 4,
};

/* Blocks that only just fill a tile, where the driver has rules of its own for the tail. */
static texsurf_array_desc borderline_desc(int index)
{
    const texsurf_array_desc *descs[] = {
        DESC(2D, BC7, 255, 429),
        DESC(3D, BC1, 127, 457, 33),
        DESC(2D_LAYERED, BC1, 512, 255, .layers = 3),
        DESC(2D, BC7, 513, 582, .levels = 10),
        DESC(3D, BC5, 129, 131, 63, .levels = 7),
        DESC(2D_LAYERED, BC1, 1024, 513, .layers = 2, .levels = 2),
    };
    return *descs[index];
}

/* Map all tiles to shuffled slots, fill them, and take some away. */
START_TEST(holes_read_as_zero_and_slots_keep_their_bytes)
{
    rng rng = {(uint64_t)_i};
    texsurf_array_desc desc =
        _i < 0 ? borderline_desc(-1 - _i)
               : random_sparse_desc(&rng, (texsurf_format)(_i % LAST_FORMAT + 1));
    texsurf_array *array = make_backed(gpu, &desc, TEXSURF_BACKING_SPARSE);
    texsurf_tiling tiling = tiling_of(array);
    texsurf_tile_pool *pool = make_pool(gpu, tiling.tiles);
    uint32_t *tiles = calloc(3 * tiling.tiles, sizeof *tiles);
    uint32_t *slots = tiles + tiling.tiles;
    uint32_t *holes = slots + tiling.tiles;
    for (uint32_t i = 0; i < tiling.tiles; i++) {
        uint32_t other = _i % 2 ? random_between(&rng, 0, i) : i;
        slots[i] = slots[other];
        slots[other] = tiles[i] = i;
    }
    ASSERT_OK(texsurf_array_map_tiles(array, tiles, tiling.tiles, pool, slots, NULL, &err));
    texsurf_image *whole = random_image(&rng, &desc);
    ASSERT_OK(texsurf_array_write_image(array, whole, NULL, &err));

    uint8_t *resident = random_residency(&rng, &tiling);
    uint32_t count = 0;
    for (uint32_t tile = 0; tile < tiling.tiles; tile++) {
        if (!resident[tile])
            holes[count++] = tile;
    }
    ASSERT_OK(texsurf_array_unmap_tiles(array, holes, count, NULL, &err));
    ck_assert_uint_eq(holes_in(array, NULL), count);
    uint8_t *told = malloc(tiling.tiles);
    ASSERT_OK(texsurf_array_get_residency(array, 0, tiling.tiles, told, &err));
    ck_assert_mem_eq(told, resident, tiling.tiles);
    texsurf_image *holed = copy_of(whole);
    clear_holes(holed, &tiling, resident);
    assert_holds(array, holed);

    /* Slots in order are what a mapping of the whole array gives too. */
    ASSERT_OK(_i % 2 ? texsurf_array_map_tiles(array, tiles, tiling.tiles, pool, slots, NULL, &err)
                     : texsurf_array_map(array, NULL, pool, 0, NULL, &err));
    texsurf_tile_pool_release(pool);
    ASSERT_OK(texsurf_context_collect(gpu, &err));
    assert_holds(array, whole);

    texsurf_image_release(whole);
    texsurf_image_release(holed);
    texsurf_array_release(array);
    free(tiles);
    free(resident);
    free(told);
}
END_TEST

/* Two arrays of 5x3 tiles of 128x128 texels, and the slot that each tile should have. */
typedef struct model {
    texsurf_array *arrays[2];
    texsurf_tile_pool *pool;
    uint32_t slot_of[2][15];
    uint32_t word_of[SLOTS + 1]; /* Each slot is filled with one word. */
} model;

static void fill_tile(model *model, uint32_t which, uint32_t tile, uint32_t word)
{
    static uint32_t words[TILE_WORDS];
    for (size_t i = 0; i < TILE_WORDS; i++)
        words[i] = word;
    uint32_t slot = model->slot_of[which][tile];
    texsurf_status status = texsurf_array_write_tiles(model->arrays[which], &tile, 1,
                                                      TEXSURF_SOURCE(ALL_OF(words)), NULL, &err);
    if (slot == HOLE) {
        ck_assert(status != TEXSURF_OK && err.rule == TEXSURF_RULE_TILE_HOLE);
        return;
    }
    ASSERT_OK(status);
    model->word_of[slot] = word;
}

static void change_box(rng *rng, model *model, uint32_t which, bool maps)
{
    uint32_t x = random_between(rng, 0, 4);
    uint32_t y = random_between(rng, 0, 2);
    uint32_t across = random_between(rng, 1, 5 - x);
    uint32_t down = random_between(rng, 1, 3 - y);
    uint32_t slot = random_between(rng, 0, SLOTS - across * down);
    const texsurf_region *region =
        TEXSURF_REGION(.x = 128 * x, .y = 128 * y, .width = 128 * across, .height = 128 * down);
    texsurf_array *array = model->arrays[which];
    ASSERT_OK(maps ? texsurf_array_map(array, region, model->pool, slot, NULL, &err)
                   : texsurf_array_unmap(array, region, NULL, &err));
    for (uint32_t i = 0; i < across * down; i++)
        model->slot_of[which][(y + i / across) * 5 + x + i % across] = maps ? slot + i : HOLE;
}

static void assert_model(const model *model, uint32_t which)
{
    static uint32_t words[3 * 128][5 * 128];
    ASSERT_OK(
        texsurf_array_read(model->arrays[which], NULL, TEXSURF_TARGET(ALL_OF(words)), NULL, &err));
    for (uint32_t tile = 0; tile < 15; tile++) {
        uint32_t word = model->word_of[model->slot_of[which][tile]];
        ck_assert_uint_eq(words[tile / 5 * 128][tile % 5 * 128], word);
        ck_assert_uint_eq(words[tile / 5 * 128 + 127][tile % 5 * 128 + 127], word);
    }
}

START_TEST(arrays_that_share_slots_share_texels)
{
    rng rng = {5};
    model model = {0};
    ASSERT_OK(texsurf_tile_pool_create(
        gpu, TEXSURF_TILE_POOL_DESC(.tiles = SLOTS - 5, .on_host = (uint32_t)_i), &model.pool,
        &err));
    for (uint32_t which = 0; which < 2; which++) {
        model.arrays[which] =
            make_backed(gpu, DESC(2D, R32_UINT, 640, 384), TEXSURF_BACKING_SPARSE);
        for (uint32_t tile = 0; tile < 15; tile++)
            model.slot_of[which][tile] = HOLE;
    }
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        ASSERT_OK(texsurf_array_map_tiles(model.arrays[0], &(uint32_t){0}, 1, model.pool, &slot,
                                          NULL, &err));
        model.slot_of[0][0] = slot;
        fill_tile(&model, 0, 0, 1000 + slot);
    }

    for (uint32_t step = 1; step <= 60; step++) {
        uint32_t which = random_between(&rng, 0, 1);
        change_box(&rng, &model, which, random_between(&rng, 0, 2) > 0);
        fill_tile(&model, which, random_between(&rng, 0, 14), step);
        assert_model(&model, 0);
        assert_model(&model, 1);
    }
    texsurf_array_release(model.arrays[0]);
    texsurf_array_release(model.arrays[1]);
    texsurf_tile_pool_release(model.pool);
}
END_TEST

START_TEST(a_deferred_array_moves_between_slots)
{
    rng rng = {(uint64_t)_i};
    texsurf_shape shape = (texsurf_shape)(_i % LAST_SHAPE + 1);
    bool flat = shape == TEXSURF_SHAPE_1D || shape == TEXSURF_SHAPE_1D_LAYERED;
    texsurf_format format = random_between(&rng, 1, flat ? LAST_PLAIN_FORMAT : LAST_FORMAT);
    texsurf_array_desc desc =
        random_desc(&rng, shape, format, shape == TEXSURF_SHAPE_3D ? 60 : 200);
    texsurf_array *array = make_backed(gpu, &desc, TEXSURF_BACKING_DEFERRED);
    texsurf_array *other = make_backed(gpu, &desc, TEXSURF_BACKING_DEFERRED);
    uint32_t tiles = tiling_of(array).tiles;
    texsurf_tile_pool *pool = make_pool(gpu, 2 * tiles + 1);
    texsurf_image *images[2];
    for (uint32_t i = 0; i < 2; i++) {
        images[i] = random_image(&rng, &desc);
        ASSERT_OK(texsurf_array_map(array, NULL, pool, 1 + i * tiles, NULL, &err));
        ASSERT_OK(texsurf_array_write_image(array, images[i], NULL, &err));
    }
    ASSERT_OK(texsurf_array_map(other, NULL, pool, 1, NULL, &err));
    texsurf_tile_pool_release(pool);
    assert_holds(other, images[0]);
    assert_holds(array, images[1]);
    texsurf_image_release(images[0]);
    texsurf_image_release(images[1]);
    texsurf_array_release(array);
    texsurf_array_release(other);
}
END_TEST

START_TEST(every_write_to_a_hole_is_refused)
{
    const texsurf_array_desc *desc = DESC(2D, R32F, 512, 256, .levels = 3);
    texsurf_array *array = make_backed(gpu, desc, TEXSURF_BACKING_SPARSE);
    texsurf_array *dense = make_backed(gpu, desc, TEXSURF_BACKING_DENSE);
    texsurf_tile_pool *pool = make_pool(gpu, 32);
    texsurf_image *image = random_image(&(rng){1}, desc);
    ASSERT_OK(texsurf_array_map(array, NULL, pool, 0, NULL, &err));
    ASSERT_OK(texsurf_array_write_image(array, image, NULL, &err));
    ASSERT_OK(texsurf_array_unmap(array, TEXSURF_REGION(.level = 1, .x = 128), NULL, &err));

    static float texels[128][256];
    const texsurf_region *met = TEXSURF_REGION(.level = 1, .width = 129);
    ASSERT_RULE(texsurf_array_write(array, met, TEXSURF_SOURCE(ALL_OF(texels)), NULL, &err),
                TILE_HOLE);
    ASSERT_SAYS("first in tile 9, at 128,0,0 of layer 0 and level 1");
    ASSERT_RULE(texsurf_array_clear(array, met, NULL, NULL, &err), TILE_HOLE);
    ASSERT_RULE(texsurf_array_copy(array, met, dense, met, NULL, &err), TILE_HOLE);
    ASSERT_RULE(texsurf_array_generate_mips(array, NULL, NULL, &err), TILE_HOLE);
    ASSERT_RULE(texsurf_array_resample(array, met, dense, NULL, NULL, NULL, &err), TILE_HOLE);
    ASSERT_RULE(texsurf_array_prefilter(array, dense, NULL,
                                        TEXSURF_PREFILTERING(.source_level = 1, .target_level = 1),
                                        NULL, &err),
                TILE_HOLE);
    texsurf_image *other = random_image(&(rng){2}, desc);
    ASSERT_RULE(texsurf_array_write_image(array, other, NULL, &err), TILE_HOLE);

    ASSERT_OK(texsurf_array_map(array, NULL, pool, 0, NULL, &err));
    assert_holds(array, image);
    texsurf_image_release(image);
    texsurf_image_release(other);
    texsurf_tile_pool_release(pool);
    texsurf_array_release(array);
    texsurf_array_release(dense);
}
END_TEST

START_TEST(a_deferred_array_is_never_used_without_memory)
{
    const texsurf_array_desc *desc = DESC(2D, R32F, 64, 64, .levels = 2);
    texsurf_array *array = make_backed(gpu, desc, TEXSURF_BACKING_DEFERRED);
    texsurf_array *dense = make_backed(gpu, desc, TEXSURF_BACKING_DENSE);
    texsurf_tile_pool *pool = make_pool(gpu, 1);
    static float texels[64][64];
    texsurf_texture *texture;
    texsurf_surface *surface;
    ASSERT_RULE(texsurf_texture_create(array, NULL, NULL, &texture, &err), TILE_HOLE);
    ASSERT_SAYS("map it first");
    ASSERT_RULE(texsurf_surface_create(array, 0, &surface, &err), TILE_HOLE);
    ASSERT_RULE(texsurf_array_read(array, NULL, TEXSURF_TARGET(ALL_OF(texels)), NULL, &err),
                TILE_HOLE);
    ASSERT_RULE(texsurf_array_clear(array, NULL, NULL, NULL, &err), TILE_HOLE);
    ASSERT_RULE(texsurf_array_copy(dense, NULL, array, NULL, NULL, &err), TILE_HOLE);
    ASSERT_RULE(texsurf_array_resample(dense, NULL, array, NULL, NULL, NULL, &err), TILE_HOLE);
    ASSERT_RULE(texsurf_array_prefilter(dense, array, NULL, NULL, NULL, &err), TILE_HOLE);
    ASSERT_RULE(texsurf_array_generate_mips(array, NULL, NULL, &err), TILE_HOLE);

    ASSERT_RULE(texsurf_array_map(array, TEXSURF_REGION(.width = 32), pool, 0, NULL, &err),
                TILE_REGION);
    ASSERT_RULE(texsurf_array_map(array, NULL, pool, 32, NULL, &err), TILE_RANGE);
    ASSERT_OK(texsurf_array_map(array, NULL, pool, 31, NULL, &err));
    uint32_t zero = 0;
    ASSERT_RULE(texsurf_array_unmap(array, NULL, NULL, &err), BACKING_KIND);
    ASSERT_RULE(texsurf_array_unmap_tiles(array, &zero, 1, NULL, &err), BACKING_KIND);
    ASSERT_RULE(texsurf_array_map_tiles(array, &zero, 1, pool, &zero, NULL, &err), BACKING_KIND);
    ASSERT_RULE(texsurf_array_map(dense, NULL, pool, 0, NULL, &err), BACKING_KIND);
    ASSERT_OK(texsurf_texture_create(array, NULL, NULL, &texture, &err));
    ck_assert_uint_eq(holes_in(array, NULL) + holes_in(dense, NULL), 0);

    texsurf_texture_release(texture);
    texsurf_tile_pool_release(pool);
    texsurf_array_release(array);
    texsurf_array_release(dense);
}
END_TEST

START_TEST(a_reused_array_starts_with_holes)
{
    texsurf_backing backing = (texsurf_backing)_i;
    const texsurf_array_desc *desc = DESC(2D, R32_UINT, 256, 128);
    texsurf_array *first = make_backed(gpu, desc, backing);
    struct CUarray_st *handle = texsurf_array_get_handle(first, 0);
    texsurf_tile_pool *pool = make_pool(gpu, 2);
    texsurf_image *image = random_image(&(rng){3}, desc);
    ASSERT_OK(texsurf_array_map(first, NULL, pool, 0, NULL, &err));
    ASSERT_OK(texsurf_array_write_image(first, image, NULL, &err));
    ASSERT_OK(texsurf_array_release_after(first, NULL, &err));
    ASSERT_OK(texsurf_stream_synchronize(gpu, NULL, &err));

    for (texsurf_backing other = 0; other <= TEXSURF_BACKING_DEFERRED; other++) {
        texsurf_array *unlike = other == backing ? NULL : make_backed(gpu, desc, other);
        ck_assert(!unlike || texsurf_array_get_handle(unlike, 0) != handle);
        texsurf_array_release(unlike);
    }
    texsurf_array *second = make_backed(gpu, desc, backing);
    ck_assert_ptr_eq(texsurf_array_get_handle(second, 0), handle);
    ck_assert_uint_eq(holes_in(second, NULL), 2);
    if (backing == TEXSURF_BACKING_SPARSE)
        ASSERT_OK(texsurf_image_clear(image, NULL, NULL, &err));
    else
        ASSERT_OK(texsurf_array_map(second, NULL, pool, 0, NULL, &err));
    assert_holds(second, image);

    texsurf_image_release(image);
    texsurf_tile_pool_release(pool);
    texsurf_array_release(second);
    ASSERT_OK(texsurf_context_collect(gpu, &err));
}
END_TEST

/* Write a number of its own to each texel, and expect them all back, and then holes. */
static void assert_apart(texsurf_array *array, const texsurf_region *texels, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t texel[4] = {i + 1};
        ASSERT_OK(
            texsurf_array_write(array, &texels[i], TEXSURF_SOURCE(ALL_OF(texel)), NULL, &err));
    }
    for (uint32_t i = 0; i < 2 * count; i++) {
        if (i == count)
            ASSERT_OK(texsurf_array_unmap(array, NULL, NULL, &err));
        uint32_t texel[4];
        ASSERT_OK(texsurf_array_read(array, &texels[i % count], TEXSURF_TARGET(ALL_OF(texel)), NULL,
                                     &err));
        ck_assert_uint_eq(texel[0], i < count ? i + 1 : 0);
    }
}

/* The second is all tail. */
START_TEST(four_gib_are_mapped_and_unmapped_at_once)
{
    texsurf_array *array = make_backed(gpu,
                                       _i ? DESC(2D_LAYERED, RGBA32_UINT, 32768, 32, .layers = 256)
                                          : DESC(2D, RGBA32_UINT, 16384, 18432),
                                       TEXSURF_BACKING_SPARSE);
    texsurf_tiling tiling = tiling_of(array);
    ck_assert_uint_ge(tiling.tiles, 65536);
    texsurf_tile_pool *pool = make_pool(gpu, tiling.tiles);
    ASSERT_OK(texsurf_array_map(array, NULL, pool, 0, NULL, &err));
    texsurf_region ends[8];
    for (uint32_t i = 0; i < COUNT_OF(ends); i++) {
        ends[i] = *TEXSURF_REGION(.x = tiling.width - 1, .height = 1, .layers = 1);
        ends[i].y = _i ? 31 : (i + 1) * 2304 - 1;
        ends[i].layer = _i ? (i + 1) * 32 - 1 : 0;
    }
    assert_apart(array, ends, COUNT_OF(ends));
    texsurf_tile_pool_release(pool);
    texsurf_array_release(array);
}
END_TEST

START_TEST(layers_far_into_an_array_have_tiles_and_tails_of_their_own)
{
    texsurf_array *array =
        make_backed(gpu, DESC(2D_LAYERED, R32_UINT, 8192, 8192, .layers = 40, .levels = 14),
                    TEXSURF_BACKING_SPARSE);
    texsurf_tile_pool *pool = make_pool(gpu, 1);
    texsurf_region texels[12];
    for (uint32_t i = 0; i < COUNT_OF(texels); i++) {
        texels[i] = *TEXSURF_REGION(.level = (uint32_t[]){0, 1, 13}[i % 3], .layer = 13 * (i / 3),
                                    .width = 1, .height = 1, .layers = 1);
        texsurf_tiling tiling = tiling_of(array);
        uint32_t tile;
        ASSERT_OK(texsurf_tiling_find_tiles(&tiling, &texels[i], &tile, 1, &(uint32_t){0}, &err));
        ASSERT_OK(texsurf_array_map_tiles(array, &tile, 1, pool, &i, NULL, &err));
    }
    assert_apart(array, texels, COUNT_OF(texels));
    texsurf_tile_pool_release(pool);
    texsurf_array_release(array);
}
END_TEST

START_TEST(surfaces_need_rows_of_whole_tiles)
{
    texsurf_array *array =
        make_backed(gpu, DESC(2D, RGBA8, 384, 256, .levels = 2), TEXSURF_BACKING_SPARSE);
    texsurf_surface *surface;
    ASSERT_RULE(texsurf_surface_create(array, 0, &surface, &err), SPARSE_SURFACE);
    ASSERT_SAYS("a multiple of 256");
    ASSERT_RULE(texsurf_array_generate_mips(array, NULL, NULL, &err), SPARSE_SURFACE);
    texsurf_array_release(array);
    array = make_backed(gpu, DESC(2D_LAYERED, RGBA8, 256, 256, .layers = 2, .levels = 3),
                        TEXSURF_BACKING_SPARSE);
    ASSERT_RULE(texsurf_surface_create(array, 0, &surface, &err), SPARSE_SURFACE);
    ASSERT_SAYS("use 2 levels at most");
    texsurf_array_release(array);
}
END_TEST

/* From the host, the driver loses an x past 64 KiB. From the device, it scrambles the rows. */
START_TEST(far_columns_of_an_array_without_surfaces_are_reached)
{
    rng rng = {1};
    const texsurf_array_desc *desc = DESC(2D_LAYERED, RGBA32F, 4200, 70, .layers = 2, .levels = 2);
    texsurf_array *array = make_backed(gpu, desc, TEXSURF_BACKING_SPARSE);
    texsurf_tile_pool *pool = make_pool(gpu, tiling_of(array).tiles);
    texsurf_image *image = random_image(&rng, desc);
    ASSERT_OK(texsurf_array_map(array, NULL, pool, 0, NULL, &err));
    ASSERT_OK(texsurf_array_write_image(array, image, NULL, &err));

    float texels[2][2][10][30][4];
    random_fill(&rng, texels[0], sizeof texels[0]);
    const texsurf_region *far = TEXSURF_REGION(.x = 4150, .y = 60, .width = 30);
    const texsurf_source *source = TEXSURF_SOURCE(.host = texels[0], .size = sizeof texels[0]);
    ASSERT_OK(texsurf_array_write(array, far, source, NULL, &err));
    ASSERT_OK(texsurf_image_write(image, far, source, &err));
    assert_holds(array, image);
    ASSERT_OK(texsurf_array_read(
        array, far, TEXSURF_TARGET(.host = texels[1], .size = sizeof texels[1]), NULL, &err));
    ck_assert(memcmp((void *)texels[0], (void *)texels[1], sizeof texels[0]) == 0);
    texsurf_image_release(image);
    texsurf_tile_pool_release(pool);
    texsurf_array_release(array);
}
END_TEST

SUITE("contents")
{
    tcase_add_loop_test(tests, holes_read_as_zero_and_slots_keep_their_bytes, -6, 2 * LAST_FORMAT);
    tcase_add_loop_test(tests, arrays_that_share_slots_share_texels, 0, 2);
    tcase_add_loop_test(tests, a_deferred_array_moves_between_slots, 0, 3 * LAST_SHAPE);
    tcase_add_test(tests, every_write_to_a_hole_is_refused);
    tcase_add_test(tests, a_deferred_array_is_never_used_without_memory);
    tcase_add_loop_test(tests, a_reused_array_starts_with_holes, TEXSURF_BACKING_SPARSE,
                        TEXSURF_BACKING_DEFERRED + 1);
    tcase_add_loop_test(tests, four_gib_are_mapped_and_unmapped_at_once, 0, 2);
    tcase_add_test(tests, layers_far_into_an_array_have_tiles_and_tails_of_their_own);
    tcase_add_test(tests, surfaces_need_rows_of_whole_tiles);
    tcase_add_test(tests, far_columns_of_an_array_without_surfaces_are_reached);
}
