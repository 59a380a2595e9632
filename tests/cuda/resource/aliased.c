/* Arrays that share memory rest on a model of the driver's layout. Here each sees the other's
 * texels. */
#include "cuda/copy/layouts.h"

#include "cuda/resource/resources.h"

static texsurf_array_desc random_blocks(rng *rng, int round)
{
    static const texsurf_shape shapes[] = {TEXSURF_SHAPE_2D, TEXSURF_SHAPE_2D_LAYERED,
                                           TEXSURF_SHAPE_3D, TEXSURF_SHAPE_CUBE_LAYERED};
    texsurf_array_desc desc =
        *TEXSURF_ARRAY_DESC(.shape = shapes[round % 4],
                            .format = round & 4 ? TEXSURF_FORMAT_BC7 : TEXSURF_FORMAT_BC1,
                            .levels = round % 3 ? TEXSURF_LEVELS_ALL : 1);
    uint32_t texels = round & 4 ? 8400000 : 16800000;
    bool plane = desc.shape == TEXSURF_SHAPE_2D;
    desc.height = random_between(rng, plane ? 514 : 100, round & 8 ? 600 : 2100);
    desc.width = plane ? texels / desc.height + 1 : random_between(rng, 200, 1200);
    if (is_cube(desc.shape))
        desc.width = desc.height;
    uint32_t slices = texels / desc.width / desc.height / (is_cube(desc.shape) ? 6 : 1) + 2;
    if (!plane)
        *(is_layered(desc.shape) ? &desc.layers : &desc.depth) = slices;
    return desc;
}

/* Strided memory goes by a kernel, and so through the integers. The driver reads the blocks back.
 */
START_TEST(integers_lie_over_blocks)
{
    rng rng = {(uint64_t)_i};
    texsurf_array_desc desc = random_blocks(&rng, _i);
    twins twins = random_twins(&rng, gpu, &desc);
    if (desc.shape == TEXSURF_SHAPE_2D || desc.shape == TEXSURF_SHAPE_3D)
        ck_assert_ptr_nonnull(twins.array->integer_levels[0]);

    for (uint32_t level = 0; level < twins.desc.levels; level++) {
        uint32_t count[3];
        texsurf_region all = whole_level(&twins, level);
        count_region(&twins, &all, count);
        memory from =
            random_memory(&rng, gpu, desc.format, count, DEVICE, level ? SCRAMBLED : TIGHT);
        ASSERT_OK(texsurf_array_write(twins.array, &all, &from.source, NULL, &err));
        FOR_EACH_PLACE (at, count)
            model_write(region_texel(&twins, &all, at), desc.format, &from, at);
        release_memory(&from);
    }
    assert_alike(&twins, "writes through integers");
    texsurf_region region = random_region(&rng, &twins);
    check_read(&rng, &twins, &region, gpu, DEVICE, PADDED);
    check_clear(&rng, &twins, &region);
    release_twins(&twins);
}
END_TEST

START_TEST(aliased_blocks_are_sampled_and_reach_other_contexts)
{
    rng rng = {1};
    texsurf_context *other;
    ASSERT_OK(texsurf_context_create(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE), &other,
                                     &err));
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D_LAYERED, .format = TEXSURF_FORMAT_BC7,
                           .width = 1000, .height = 300, .layers = 32);
    twins here = random_twins(&rng, gpu, desc);
    twins there = random_twins(&rng, other, desc);
    ck_assert(here.array->integer_levels[0] && !texsurf_array_get_mipmapped_handle(here.array));
    texsurf_region region = random_region(&rng, &here);
    check_copy(&here, &region, &there, &region);

    texsurf_texture *texture;
    ASSERT_OK(texsurf_texture_create(here.array, NULL, NULL, &texture, &err));
    for (int layer = 0; layer < 32; layer++) {
        const float at[] = {(float)random_real(&rng, 0, 1000), (float)random_real(&rng, 0, 300),
                            (float)layer};
        float want[4];
        ASSERT_OK(texsurf_image_sample(here.image, NULL, NULL, TEXSURF_BATCH(.count = 1),
                                       TEXSURF_SOURCE(.host = at, .size = sizeof at),
                                       TEXSURF_TARGET(.host = want, .size = sizeof want), &err));
        float *got = sample_rows(texture, TEXSURF_BATCH(.count = 1), at, sizeof at);
        ck_assert_mem_eq(got, want, sizeof want);
        free(got);
    }
    texsurf_texture_release(texture);
    release_twins(&here);
    release_twins(&there);
    texsurf_context_release(other);
}
END_TEST

static const struct {
    texsurf_format format;
    uint32_t size[3];
} chains[] = {
    {TEXSURF_FORMAT_RGBA32F, {16384, 16384, 1}}, {TEXSURF_FORMAT_RGBA32F, {14189, 14189, 1}},
    {TEXSURF_FORMAT_RG32F, {30011, 15001, 1}},   {TEXSURF_FORMAT_R32F, {1100, 1100, 1100}},
    {TEXSURF_FORMAT_RG32F, {4001, 4003, 35}},
};

/* The first channel of a texel, through the whole chain or through its level alone. */
static float sample_texel(texsurf_array *array, const texsurf_region *texel, bool alone)
{
    texsurf_array_desc level = txs_desc_of_level(&array->desc, texel->level);
    uint32_t axes = axes_of(level.shape);
    float row[] = {((float)texel->x + 0.5F) / (alone ? 1 : (float)level.width),
                   ((float)texel->y + 0.5F) / (alone ? 1 : (float)level.height),
                   ((float)texel->z + 0.5F) / (alone ? 1 : (float)level.depth), 0};
    row[axes] = (float)texel->level;

    texsurf_texture *texture;
    ASSERT_OK(texsurf_texture_create(
        array,
        alone ? NULL : TEXSURF_SAMPLER(.normalized = 1, .mip_filter = TEXSURF_MIP_FILTER_LINEAR),
        TEXSURF_VIEW(.level = alone ? texel->level : 0), &texture, &err));
    float *channels =
        sample_rows(texture, TEXSURF_BATCH(.count = 1), row, (axes + !alone) * sizeof *row);
    float first = channels[0];
    free(channels);
    texsurf_texture_release(texture);
    return first;
}

static void assert_texel(texsurf_array *array, const texsurf_region *texel, float want)
{
    float read[4];
    ASSERT_OK(texsurf_array_read(array, texel, TEXSURF_TARGET(.host = read, .size = sizeof read),
                                 NULL, &err));
    float whole = sample_texel(array, texel, false);
    float alone = sample_texel(array, texel, true);
    ck_assert_msg(read[0] == want && whole == want && alone == want,
                  "level %u is read as %g, and sampled as %g and alone as %g, not %g", texel->level,
                  (double)read[0], (double)whole, (double)alone, (double)want);
}

START_TEST(chains_past_4_gib_work_whole)
{
    rng rng = {(uint64_t)_i};
    const uint32_t *size = chains[_i].size;
    texsurf_array *array;
    ASSERT_OK(texsurf_array_create(
        gpu,
        TEXSURF_ARRAY_DESC(.shape = size[2] > 1 ? TEXSURF_SHAPE_3D : TEXSURF_SHAPE_2D,
                           .format = chains[_i].format, .width = size[0], .height = size[1],
                           .depth = size[2], .levels = TEXSURF_LEVELS_ALL),
        &array, &err));
    ASSERT_OK(texsurf_array_clear(array, NULL, (double[4]){3}, NULL, &err));
    ASSERT_OK(texsurf_array_generate_mips(array, NULL, NULL, &err));

    const texsurf_region corner = *TEXSURF_REGION(.width = 1, .height = 1, .depth = 1);
    for (uint32_t level = 1; level < array->desc.levels; level++) {
        texsurf_array_desc one = txs_desc_of_level(&array->desc, level);
        texsurf_region texel = corner;
        texel.level = level;
        texel.x = random_between(&rng, 0, one.width - 1);
        texel.y = random_between(&rng, 0, one.height - 1);
        texel.z = random_between(&rng, 0, one.depth - 1);
        assert_texel(array, &texel, 3);

        const float value[4] = {100 + (float)level};
        ASSERT_OK(texsurf_array_write(
            array, &texel, TEXSURF_SOURCE(.host = value, .size = sizeof value), NULL, &err));
        assert_texel(array, &texel, value[0]);
        ASSERT_OK(texsurf_array_copy(array, &texel, array, &corner, NULL, &err));
        assert_texel(array, &texel, 3);
    }
    texsurf_array_release(array);
    ASSERT_OK(texsurf_context_collect(gpu, &err));
}
END_TEST

SUITE("aliased")
{
    tcase_add_loop_test(tests, integers_lie_over_blocks, 0, 48);
    tcase_add_test(tests, aliased_blocks_are_sampled_and_reach_other_contexts);
    tcase_add_loop_test(tests, chains_past_4_gib_work_whole, 0, COUNT_OF(chains));
}
