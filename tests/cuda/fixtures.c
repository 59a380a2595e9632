#include "fixtures.h"

uint32_t axes_of(texsurf_shape shape)
{
    if (shape == TEXSURF_SHAPE_1D || shape == TEXSURF_SHAPE_1D_LAYERED)
        return 1;
    return shape == TEXSURF_SHAPE_3D ? 3 : 2;
}

bool is_cube(texsurf_shape shape)
{
    return shape == TEXSURF_SHAPE_CUBE || shape == TEXSURF_SHAPE_CUBE_LAYERED;
}

bool is_layered(texsurf_shape shape)
{
    return strstr(texsurf_shape_get_name(shape), "layered");
}

bool is_refused(const texsurf_array_desc *desc)
{
    if (info_of(desc->format).block_edge == 1 || axes_of(desc->shape) > 1)
        return false;
    texsurf_array *array;
    ck_assert_uint_ne(texsurf_array_create(gpu, desc, &array, &err), TEXSURF_OK);
    ck_assert_uint_ne(err.rule, TEXSURF_RULE_NONE);
    return true;
}

twins random_twins(rng *rng, texsurf_context *context, const texsurf_array_desc *desc)
{
    twins twins = {.image = random_image(rng, desc)};
    ASSERT_OK(texsurf_array_create_from_image(context, twins.image, NULL, &twins.array, &err));
    texsurf_array_get_desc(twins.array, &twins.desc, sizeof twins.desc);
    return twins;
}

void assert_alike(const twins *twins, const char *after)
{
    const texsurf_array_desc *desc = &twins->desc;
    texsurf_image *got;
    ASSERT_OK(texsurf_image_create_from_array(twins->array, NULL, &got, &err));

    for (uint32_t level = 0; level < desc->levels; level++) {
        const unsigned char *a = texsurf_image_get_data(got, level);
        const unsigned char *b = texsurf_image_get_data(twins->image, level);
        if (memcmp(a, b, level_of(got, level).bytes) == 0)
            continue;
        size_t at = 0;
        while (a[at] == b[at])
            at++;
        ck_abort_msg(
            "after %s, %s %s %ux%ux%u with %u layers has %u, not %u, at byte %zu of level %u",
            after, texsurf_shape_get_name(desc->shape), texsurf_format_get_name(desc->format),
            desc->width, desc->height, desc->depth, desc->layers, a[at], b[at], at, level);
    }
    texsurf_image_release(got);
}

void release_twins(twins *twins)
{
    texsurf_array_release(twins->array);
    texsurf_image_release(twins->image);
}

texsurf_region whole_level(const twins *twins, uint32_t level)
{
    texsurf_level_info info = level_of(twins->image, level);
    return *TEXSURF_REGION(.level = level, .width = info.width, .height = info.height,
                           .depth = info.depth, .layers = info.layers, .faces = info.faces);
}

static void narrow(rng *rng, uint32_t *origin, uint32_t *count, uint32_t edge)
{
    uint32_t size = *count;
    uint32_t blocks = (size + edge - 1) / edge;
    uint32_t first = random_between(rng, 0, 1) ? random_between(rng, 0, blocks - 1) : 0;
    uint32_t end = edge * random_between(rng, first + 1, blocks);
    *origin = first * edge;
    *count = (end < size ? end : size) - *origin;
}

texsurf_region random_region(rng *rng, const twins *twins)
{
    uint32_t level = random_between(rng, 0, 1) * random_between(rng, 0, twins->desc.levels - 1);
    uint32_t edge = info_of(twins->desc.format).block_edge;
    texsurf_region region = whole_level(twins, level);
    narrow(rng, &region.x, &region.width, edge);
    narrow(rng, &region.y, &region.height, edge);
    narrow(rng, &region.z, &region.depth, 1);
    narrow(rng, &region.layer, &region.layers, 1);
    narrow(rng, &region.face, &region.faces, 1);
    return region;
}

void count_region(const twins *twins, const texsurf_region *region, uint32_t count[3])
{
    uint32_t edge = info_of(twins->desc.format).block_edge;
    count[0] = (region->width + edge - 1) / edge;
    count[1] = (region->height + edge - 1) / edge;
    count[2] = region->depth * region->layers * region->faces;
}

unsigned char *region_texel(const twins *twins, const texsurf_region *region, const uint32_t at[3])
{
    uint32_t edge = info_of(twins->desc.format).block_edge;
    uint32_t slice = region->z + region->layer + at[2];
    if (is_cube(twins->desc.shape))
        slice = (region->layer + at[2] / region->faces) * 6 + region->face + at[2] % region->faces;
    return texel_at(twins->image, region->level, region->x / edge + at[0], region->y / edge + at[1],
                    slice);
}

void next_place(uint32_t at[3], const uint32_t count[3])
{
    for (int axis = 0; ++at[axis] == count[axis] && axis < 2; axis++)
        at[axis] = 0;
}

void *sample_rows(texsurf_texture *texture, const texsurf_batch *batch, const void *rows,
                  size_t row_bytes)
{
    size_t size = batch->count * 4 * sizeof(float);
    void *results = malloc(size);
    ck_assert_ptr_nonnull(results);
    memset(results, 0xA5, size);
    ASSERT_OK(texsurf_texture_sample(texture, batch,
                                     TEXSURF_SOURCE(.host = rows, .size = batch->count * row_bytes),
                                     TEXSURF_TARGET(.host = results, .size = size), NULL, &err));
    return results;
}
