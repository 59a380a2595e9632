#include "cuda/sparse/tiled.h"

texsurf_array *make_backed(texsurf_context *context, const texsurf_array_desc *desc,
                           texsurf_backing backing)
{
    texsurf_array *array;
    ASSERT_OK(texsurf_array_create_backed(context, desc, backing, &array, &err));
    return array;
}

texsurf_tile_pool *make_pool(texsurf_context *context, uint32_t tiles)
{
    texsurf_tile_pool *pool;
    ASSERT_OK(
        texsurf_tile_pool_create(context, TEXSURF_TILE_POOL_DESC(.tiles = tiles), &pool, &err));
    return pool;
}

texsurf_tiling tiling_of(const texsurf_array *array)
{
    texsurf_tiling tiling;
    texsurf_array_get_tiling(array, &tiling, sizeof tiling);
    return tiling;
}

texsurf_region region_of_tile(const texsurf_tiling *tiling, uint32_t tile)
{
    texsurf_region region;
    ASSERT_OK(texsurf_tiling_get_region(tiling, tile, &region, sizeof region, &err));
    return region;
}

uint32_t holes_in(texsurf_array *array, const texsurf_region *region)
{
    uint32_t holes;
    ASSERT_OK(texsurf_array_count_holes(array, region, &holes, &err));
    return holes;
}

void assert_holds(texsurf_array *array, const texsurf_image *expected)
{
    texsurf_image *found;
    ASSERT_OK(texsurf_image_create_from_array(array, NULL, &found, &err));
    texsurf_array_desc desc = desc_of(expected);
    char name[128];
    for (uint32_t level = 0; level < desc.levels; level++)
        ck_assert_msg(memcmp(texel_at(found, level, 0, 0, 0), texel_at(expected, level, 0, 0, 0),
                             level_of(expected, level).bytes) == 0,
                      "level %u of %s differs; the tail starts at level %u", level,
                      texsurf_array_desc_to_text(&desc, name, sizeof name),
                      tiling_of(array).tail_level);
    texsurf_image_release(found);
}

uint32_t first_tail_tile(const texsurf_tiling *tiling)
{
    return tiling->tiles - tiling->tails * tiling->tail_tiles;
}

static uint32_t random_size(rng *rng, uint32_t tile, uint32_t most_tiles)
{
    uint32_t kind = random_between(rng, 0, 19);
    if (kind == 0)
        return random_between(rng, 1, tile - 1);
    if (kind == 6)
        return (tile << random_between(rng, 0, 1)) - random_between(rng, 1, 4);
    return kind < 6 ? tile * random_between(rng, 1, most_tiles)
                    : random_between(rng, tile, most_tiles * tile);
}

texsurf_array_desc random_sparse_desc(rng *rng, texsurf_format format)
{
    static const texsurf_shape shapes[] = {TEXSURF_SHAPE_2D, TEXSURF_SHAPE_2D_LAYERED,
                                           TEXSURF_SHAPE_3D};
    texsurf_array_desc desc = *DESC(2D, R8, 1, 1, 1);
    desc.shape = shapes[random_between(rng, 0, 2)];
    desc.format = format;
    texsurf_tiling unit;
    ASSERT_OK(
        texsurf_tiling_from_desc(NULL, &desc, TEXSURF_BACKING_SPARSE, &unit, sizeof unit, &err));
    desc.width = random_size(rng, unit.tile_width, 4);
    desc.height = random_size(rng, unit.tile_height, 3);
    if (desc.shape == TEXSURF_SHAPE_3D)
        desc.depth = random_size(rng, unit.tile_depth, 3);
    if (desc.shape == TEXSURF_SHAPE_2D_LAYERED)
        desc.layers = random_between(rng, 1, 3);
    desc.levels = random_between(rng, 0, 2) ? TEXSURF_LEVELS_ALL : 1;
    if (desc.shape == TEXSURF_SHAPE_2D && desc.levels == 1)
        desc.flags = TEXSURF_ARRAY_GATHER;
    /* A few sizes of blocks can have no levels. */
    if (texsurf_check_backing(NULL, &desc, TEXSURF_BACKING_SPARSE, NULL, NULL) != TEXSURF_OK)
        desc.levels = 1;
    ASSERT_OK(texsurf_array_desc_resolve(&desc, &desc, sizeof desc, &err));
    return desc;
}

uint8_t *random_residency(rng *rng, const texsurf_tiling *tiling)
{
    uint8_t *resident = malloc(tiling->tiles);
    uint32_t tails = first_tail_tile(tiling);
    for (uint32_t tile = 0; tile < tiling->tiles; tile++) {
        bool continues_tail = tile >= tails && (tile - tails) % tiling->tail_tiles != 0;
        resident[tile] = continues_tail ? resident[tile - 1] : random_between(rng, 0, 2) > 0;
    }
    return resident;
}

void clear_holes(texsurf_image *image, const texsurf_tiling *tiling, const uint8_t *resident)
{
    for (uint32_t tile = 0; tile < tiling->tiles; tile++) {
        if (resident[tile])
            continue;
        texsurf_region region = region_of_tile(tiling, tile);
        ASSERT_OK(texsurf_image_clear(image, &region, NULL, &err));
        while (tile >= first_tail_tile(tiling) && ++region.level < tiling->levels)
            ASSERT_OK(
                texsurf_image_clear(image,
                                    TEXSURF_REGION(.level = region.level, .layer = region.layer,
                                                   .layers = region.layers),
                                    NULL, &err));
    }
}

static void draw_sampler(rng *rng, const texsurf_array_desc *desc, fetches *made)
{
    texsurf_sampler *sampler = &made->sampler;
    *sampler = *TEXSURF_SAMPLER(.filter = random_between(rng, 0, 3) > 0);
    sampler->normalized = desc->levels > 1 || random_between(rng, 0, 1);
    texsurf_address *modes[] = {&sampler->address_x, &sampler->address_y, &sampler->address_z};
    for (int axis = 0; axis < (desc->shape == TEXSURF_SHAPE_3D ? 3 : 2); axis++)
        *modes[axis] = sampler->normalized         ? random_between(rng, 1, 4)
                       : random_between(rng, 0, 1) ? TEXSURF_ADDRESS_CLAMP
                                                   : TEXSURF_ADDRESS_BORDER;
    if (desc->levels > 1)
        sampler->mip_filter = random_between(rng, 0, 2);
    if (sampler->mip_filter && random_between(rng, 0, 3) == 0)
        sampler->lod_bias = (float)random_real(rng, -1, 1);

    made->view = *TEXSURF_VIEW(0);
    bool viewable = info_of(desc->format).block_edge == 1 && desc->format != TEXSURF_FORMAT_RGB10A2;
    if (viewable && random_between(rng, 0, 3) == 0) {
        made->view.level = desc->levels > 1;
        made->view.layer = desc->layers > 1;
    }
}

/* In texels. Most lie within a texel of a tile's edge, and many within a few steps of a centre. */
static double random_position(rng *rng, uint32_t size, uint32_t tile)
{
    uint32_t edge = random_between(rng, 0, size / tile + 1) * tile;
    double start = edge < size ? edge : size;
    switch (random_between(rng, 0, 3)) {
    case 0:
        return random_real(rng, -0.3 * size, 1.3 * size);
    case 1:
        return start + random_real(rng, -1, 1);
    default:
        start += random_between(rng, 0, 1) - 0.5;
        return start + ((double)random_between(rng, 0, 24) - 12) / 1024;
    }
}

static void draw_row(rng *rng, const texsurf_tiling *tiling, const fetches *made, float *row)
{
    const uint32_t sizes[] = {tiling->width, tiling->height, tiling->depth};
    const uint32_t tiles[] = {tiling->tile_width, tiling->tile_height, tiling->tile_depth};
    uint32_t axes = tiling->shape == TEXSURF_SHAPE_3D ? 3 : 2;
    uint32_t level = made->sampler.mip_filter ? random_between(rng, 0, 2) : 0;
    const float *end = row + made->columns;
    for (uint32_t axis = 0; axis < axes; axis++) {
        uint32_t size = sizes[axis] >> (made->view.level + level);
        size += size == 0;
        double position = random_position(rng, size, tiles[axis]);
        *row++ = (float)(made->sampler.normalized ? position / size : position);
    }
    if (tiling->shape == TEXSURF_SHAPE_2D_LAYERED)
        *row++ = (float)random_between(rng, 0, tiling->layers);
    for (uint32_t axis = 0; made->batch.fetch == TEXSURF_FETCH_GRADIENT && row < end; axis++)
        *row++ =
            (float)(random_real(rng, -3, 3) / (made->sampler.normalized ? sizes[axis % axes] : 1));
    if (row < end)
        *row = (float)level + (random_between(rng, 0, 1)
                                   ? (float)random_real(rng, -1, 1)
                                   : ((float)random_between(rng, 0, 8) - 4) / 512);
}

fetches random_fetches(rng *rng, const texsurf_array_desc *desc, const texsurf_tiling *tiling,
                       uint32_t count)
{
    fetches made = {.batch = *TEXSURF_BATCH(.count = count, .report_residency = 1)};
    draw_sampler(rng, desc, &made);
    uint32_t kind = random_between(rng, 0, 5);
    if (kind == 0)
        made.batch.fetch = TEXSURF_FETCH_GRADIENT;
    if (kind == 0 && made.sampler.mip_filter && random_between(rng, 0, 1))
        made.sampler.max_anisotropy = 8;
    if (kind > 2 && desc->flags & TEXSURF_ARRAY_GATHER)
        made.batch.fetch = TEXSURF_FETCH_GATHER;
    made.columns =
        texsurf_batch_get_columns(desc->shape, made.sampler.mip_filter, made.batch.fetch);
    made.results =
        1 + (made.batch.fetch == TEXSURF_FETCH_GATHER ? 4 : info_of(desc->format).channels);
    made.rows = calloc(count, made.columns * sizeof(float));
    for (size_t i = 0; i < count; i++)
        draw_row(rng, tiling, &made, &made.rows[i * made.columns]);
    return made;
}

uint32_t *predict(const texsurf_image *image, const fetches *fetches)
{
    size_t column_bytes = fetches->batch.count * sizeof(uint32_t);
    uint32_t *results = calloc(fetches->results, column_bytes);
    ASSERT_OK(texsurf_image_sample(
        image, &fetches->sampler, &fetches->view, &fetches->batch,
        TEXSURF_SOURCE(.host = fetches->rows, .size = fetches->columns * column_bytes),
        TEXSURF_TARGET(.host = results, .size = fetches->results * column_bytes), &err));
    return results;
}
