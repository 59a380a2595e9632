/* Every texture shows the texels that it should: sampled at their centres, through every view. */
#include "cuda/fixtures.h"

#include <math.h>

enum {
    SAMPLES = 200,
    MAX_COLUMNS = 5
};

/* The direction to a point of a face, whose s and t run from -1 to 1. */
static void direction_to(uint32_t face, float s, float t, float *row)
{
    const float directions[6][3] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                                    {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
    memcpy(row, directions[face], sizeof directions[face]);
}

/* Write the row that hits the centre of a random texel of what is seen, and return that texel. */
static const unsigned char *aim(rng *rng, const twins *twins, const texsurf_array_desc *seen,
                                const texsurf_sampler *sampler, const texsurf_view *view,
                                float *row)
{
    uint32_t level = random_between(rng, 0, seen->levels - 1);
    uint32_t layer = random_between(rng, 0, seen->layers - 1);
    texsurf_level_info info = level_of(twins->image, view->level + level);
    uint32_t face = random_between(rng, 0, info.faces - 1);
    const uint32_t size[] = {info.width, info.height, info.depth};
    uint32_t at[3];
    float centre[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = random_between(rng, 0, size[axis] - 1);
        centre[axis] = ((float)at[axis] + 0.5F) / (sampler->normalized ? (float)size[axis] : 1);
    }

    uint32_t column = is_cube(seen->shape) ? 3 : axes_of(seen->shape);
    memcpy(row, centre, column * sizeof *row);
    if (is_cube(seen->shape))
        direction_to(face, 2 * centre[0] - 1, 2 * centre[1] - 1, row);
    if (is_layered(seen->shape))
        row[column++] = (float)layer;
    if (sampler->mip_filter)
        row[column] = (float)level;
    return texel_at(twins->image, view->level + level, at[0], at[1],
                    at[2] + (view->layer + layer) * info.faces + face);
}

static void assert_shows(const void *result, texsurf_format format, const unsigned char *texel,
                         uint32_t channel)
{
    texsurf_format_info info = info_of(format);
    double expected = texel_value(format, texel, channel);
    double got = *(const float *)result;
    if (info.number == TEXSURF_NUMBER_UINT)
        got = *(const uint32_t *)result;
    if (info.number == TEXSURF_NUMBER_SINT)
        got = *(const int32_t *)result;

    /* The texture unit's sRGB table is coarse, and it passes normalized values in 16 bits. */
    bool normalized = info.number == TEXSURF_NUMBER_UNORM || info.number == TEXSURF_NUMBER_SNORM;
    double tolerance = info.srgb ? 4e-3 : normalized ? 4e-5 : 0;
    bool odd_float = info.number == TEXSURF_NUMBER_FLOAT && !(fabs(expected) > 1e-37);
    ck_assert_msg(got == expected || fabs(got - expected) <= tolerance ||
                      (odd_float && !(fabs(got) > 1e-37)),
                  "%s gives %.9g, not %.9g", texsurf_format_get_name(format), got, expected);
}

static void check_texture(rng *rng, const twins *twins, texsurf_texture *texture,
                          const texsurf_view *view)
{
    texsurf_array_desc seen;
    texsurf_sampler sampler;
    texsurf_texture_get_desc(texture, &seen, sizeof seen);
    texsurf_texture_get_sampler(texture, &sampler, sizeof sampler);
    uint32_t columns =
        texsurf_batch_get_columns(seen.shape, sampler.mip_filter, TEXSURF_FETCH_SAMPLE);
    uint32_t channels = info_of(seen.format).channels;

    float rows[SAMPLES * MAX_COLUMNS];
    const unsigned char *texels[SAMPLES];
    for (uint32_t i = 0; i < SAMPLES; i++)
        texels[i] = aim(rng, twins, &seen, &sampler, view, &rows[i * columns]);
    uint32_t *results =
        sample_rows(texture, TEXSURF_BATCH(.count = SAMPLES), rows, columns * sizeof *rows);
    for (uint32_t i = 0; i < SAMPLES * channels; i++)
        assert_shows(&results[i], seen.format, texels[i / channels], i % channels);
    free(results);
}

/* Also through a second object that has only the driver's word for what the texture is. */
static void check_view(rng *rng, const twins *twins, const texsurf_sampler *sampler,
                       const texsurf_view *view)
{
    texsurf_texture *texture;
    ASSERT_OK(texsurf_texture_create(twins->array, sampler, view, &texture, &err));
    check_texture(rng, twins, texture, view);

    texsurf_texture *wrapped;
    texsurf_array_desc ours;
    texsurf_array_desc theirs;
    ASSERT_OK(texsurf_texture_wrap(gpu, texsurf_texture_get_handle(texture), NULL, &wrapped, &err));
    texsurf_texture_get_desc(texture, &ours, sizeof ours);
    texsurf_texture_get_desc(wrapped, &theirs, sizeof theirs);
    ck_assert_uint_eq(theirs.shape, ours.shape);
    ck_assert_uint_eq(theirs.format, ours.format);
    /* A level that is picked by clamps looks like the whole chain. */
    ck_assert(theirs.width == ours.width || theirs.levels > ours.levels);
    ck_assert_uint_eq(theirs.layers, ours.layers);
    texsurf_texture_release(wrapped);
    texsurf_texture_release(texture);
}

#define ACROSS_LEVELS TEXSURF_SAMPLER(.normalized = 1, .mip_filter = TEXSURF_MIP_FILTER_NEAREST)

START_TEST(every_shape_and_plain_format)
{
    rng rng = {(uint64_t)_i};
    texsurf_array_desc desc = random_desc(&rng, shape_of_pair(_i), format_of_pair(_i), 37);
    twins twins = random_twins(&rng, gpu, &desc);
    const texsurf_sampler *plain = TEXSURF_SAMPLER(.normalized = twins.desc.layers > 1);
    check_view(&rng, &twins, plain, TEXSURF_VIEW(.level = 0));
    check_view(&rng, &twins, plain,
               TEXSURF_VIEW(.level = random_between(&rng, 0, twins.desc.levels - 1)));
    check_view(&rng, &twins, ACROSS_LEVELS, TEXSURF_VIEW(.level = 0));
    release_twins(&twins);
}
END_TEST

static texsurf_format same_size_as(rng *rng, texsurf_format format)
{
    for (;;) {
        texsurf_format other = random_between(rng, 1, LAST_PLAIN_FORMAT);
        if (info_of(other).block_bytes == info_of(format).block_bytes &&
            other != TEXSURF_FORMAT_RGB10A2)
            return other;
    }
}

START_TEST(ranges_of_levels_and_layers_in_other_formats)
{
    rng rng = {(uint64_t)_i};
    texsurf_array_desc desc = random_desc(&rng, shape_of_pair(_i), format_of_pair(_i), 70);
    desc.layers = is_layered(desc.shape) ? 4 : 0;
    desc.levels = _i % 4 ? desc.levels : 1;
    twins twins = random_twins(&rng, gpu, &desc);

    for (int round = 0; round < 6; round++) {
        bool other_format = round % 2 || desc.format == TEXSURF_FORMAT_RGB10A2;
        texsurf_view view =
            *TEXSURF_VIEW(.format = other_format ? same_size_as(&rng, desc.format) : 0);
        view.level = random_between(&rng, 0, twins.desc.levels - 1);
        view.layer = random_between(&rng, 0, twins.desc.layers - 1);
        view.layers = random_between(&rng, 1, twins.desc.layers - view.layer);
        check_view(&rng, &twins, TEXSURF_SAMPLER(.normalized = view.layers > 1 || round > 2),
                   &view);
        view.levels = random_between(&rng, 1, twins.desc.levels - view.level);
        check_view(&rng, &twins, ACROSS_LEVELS, &view);
    }
    release_twins(&twins);
}
END_TEST

/* The same blocks give the same samples, whether their array is of blocks or of integers. */
START_TEST(blocks_through_a_view)
{
    rng rng = {(uint64_t)_i};
    texsurf_format format = (texsurf_format)_i;
    texsurf_array_desc desc =
        *TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D_LAYERED, .format = format, .width = 48,
                            .height = 32, .layers = 2, .levels = 3);
    twins blocks = random_twins(&rng, gpu, &desc);
    desc.format =
        info_of(format).block_bytes == 8 ? TEXSURF_FORMAT_RG32_UINT : TEXSURF_FORMAT_RGBA32_UINT;
    desc.width /= 4;
    desc.height /= 4;
    texsurf_array *integers;
    ASSERT_OK(texsurf_array_create(gpu, &desc, &integers, &err));
    for (uint32_t level = 0; level < desc.levels; level++)
        ASSERT_OK(texsurf_array_copy(integers, TEXSURF_REGION(.level = level), blocks.array,
                                     TEXSURF_REGION(.level = level), NULL, &err));

    float rows[SAMPLES][4];
    for (size_t i = 0; i < SAMPLES * 4; i++)
        rows[i / 4][i % 4] = (float)random_real(&rng, 0, i % 4 < 2 ? 1 : 2);
    void *results[2];
    for (int i = 0; i < 2; i++) {
        texsurf_texture *texture;
        ASSERT_OK(texsurf_texture_create(i ? integers : blocks.array, ACROSS_LEVELS,
                                         TEXSURF_VIEW(.format = format), &texture, &err));
        results[i] = sample_rows(texture, TEXSURF_BATCH(.count = SAMPLES), rows, sizeof *rows);
        texsurf_texture_release(texture);
    }
    ck_assert_mem_eq(results[0], results[1], SAMPLES * info_of(format).channels * sizeof(float));
    free(results[0]);
    free(results[1]);
    texsurf_array_release(integers);
    release_twins(&blocks);
}
END_TEST

START_TEST(pitched_memory)
{
    rng rng = {(uint64_t)_i};
    texsurf_array_desc desc = random_desc(&rng, TEXSURF_SHAPE_2D, (texsurf_format)_i, 99);
    twins twins = {.image = random_image(&rng, &desc)};
    texsurf_buffer *buffer;
    ASSERT_OK(texsurf_buffer_create(gpu,
                                    TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PITCHED,
                                                        .format = desc.format, .width = desc.width,
                                                        .height = desc.height),
                                    &buffer, &err));
    ASSERT_OK(texsurf_memory_copy(
        gpu, TEXSURF_TARGET(.buffer = buffer),
        TEXSURF_EXTENT(.format = desc.format, .width = desc.width, .height = desc.height),
        TEXSURF_SOURCE(.host = texsurf_image_get_data(twins.image, 0),
                       .size = texsurf_image_get_size(twins.image)),
        NULL, &err));

    texsurf_texture *texture;
    ASSERT_OK(texsurf_texture_create_pitched(gpu, TEXSURF_PITCHED_DESC(.buffer = buffer),
                                             TEXSURF_SAMPLER(.normalized = (uint32_t)_i % 2),
                                             &texture, &err));
    texsurf_buffer_release(buffer);
    ck_assert_uint_eq(texsurf_texture_get_resource(texture), TEXSURF_RESOURCE_PITCHED);
    check_texture(&rng, &twins, texture, TEXSURF_VIEW(.level = 0));
    texsurf_texture_release(texture);
    release_twins(&twins);
}
END_TEST

START_TEST(linear_memory)
{
    enum {
        WIDTH = 777,
        OFFSET = 512
    };
    rng rng = {(uint64_t)_i};
    texsurf_format format = (texsurf_format)_i;
    texsurf_image *image = random_image(
        &rng, TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D, .format = format, .width = WIDTH));
    uint64_t bytes = texsurf_image_get_size(image);
    texsurf_buffer *buffer;
    texsurf_texture *texture;
    ASSERT_OK(
        texsurf_buffer_create(gpu, TEXSURF_BUFFER_DESC(.size = OFFSET + bytes), &buffer, &err));
    ASSERT_OK(
        texsurf_buffer_write(buffer, OFFSET, texsurf_image_get_data(image, 0), bytes, NULL, &err));
    ASSERT_OK(texsurf_texture_create_linear(
        gpu, TEXSURF_LINEAR_DESC(.format = format, .buffer = buffer, .offset = OFFSET), &texture,
        &err));

    uint32_t indices[SAMPLES] = {WIDTH, WIDTH - 1};
    for (size_t i = 2; i < SAMPLES; i++)
        indices[i] = random_between(&rng, 0, WIDTH - 1);
    uint32_t channels = info_of(format).channels;
    uint32_t *results =
        sample_rows(texture, TEXSURF_BATCH(.count = SAMPLES), indices, sizeof *indices);
    ck_assert_uint_eq(results[0], 0);
    for (uint32_t i = channels; i < SAMPLES * channels; i++)
        assert_shows(&results[i], format, texel_at(image, 0, indices[i / channels], 0, 0),
                     i % channels);
    free(results);
    texsurf_texture_release(texture);
    texsurf_buffer_release(buffer);
    texsurf_image_release(image);
}
END_TEST

SUITE("textures")
{
    tcase_add_loop_test(tests, every_shape_and_plain_format, 0, PLAIN_PAIRS);
    tcase_add_loop_test(tests, ranges_of_levels_and_layers_in_other_formats, 0, PLAIN_PAIRS);
    tcase_add_loop_test(tests, blocks_through_a_view, LAST_PLAIN_FORMAT + 1, LAST_FORMAT + 1);
    tcase_add_loop_test(tests, pitched_memory, 1, LAST_PLAIN_FORMAT + 1);
    tcase_add_loop_test(tests, linear_memory, 1, LAST_PLAIN_FORMAT + 1);
}
