/* Each field of a sampler and of a batch reaches the hardware, on answers that can be worked out.
 */
#include "cuda/fixtures.h"
#include "support/driver.h"

static texsurf_array *array_of(const texsurf_array_desc *desc, const void *texels, size_t size)
{
    texsurf_array *array;
    ASSERT_OK(texsurf_array_create(gpu, desc, &array, &err));
    ASSERT_OK(
        texsurf_array_write(array, NULL, TEXSURF_SOURCE(.host = texels, .size = size), NULL, &err));
    return array;
}

typedef union sample {
    float real[4];
    int32_t integer[4];
} sample;

static sample fetch(texsurf_array *array, const texsurf_sampler *sampler,
                    const texsurf_batch *batch, const float row[9])
{
    texsurf_texture *texture;
    ASSERT_OK(texsurf_texture_create(array, sampler, NULL, &texture, &err));
    sample *result = sample_rows(texture, batch, row, 9 * sizeof *row);
    sample copy = *result;
    free(result);
    texsurf_texture_release(texture);
    return copy;
}

#define RED_AT(array, sampler, ...)                                                                \
    fetch(array, sampler, TEXSURF_BATCH(.count = 1), (float[9]){__VA_ARGS__}).real[0]

#define R32F(name, ...)                                                                            \
    TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_##name, .format = TEXSURF_FORMAT_R32F, __VA_ARGS__)

START_TEST(address_modes_by_axis)
{
    const float texels[] = {1, 2, 3, 4, 5, 6, 7, 8};
    texsurf_array *array = array_of(R32F(2D, .width = 4, .height = 2), texels, sizeof texels);
    const float expected[] = {[TEXSURF_ADDRESS_CLAMP] = 4,
                              [TEXSURF_ADDRESS_WRAP] = 2,
                              [TEXSURF_ADDRESS_MIRROR] = 3,
                              [TEXSURF_ADDRESS_BORDER] = -7};
    for (texsurf_address mode = 1; mode < COUNT_OF(expected); mode++)
        ck_assert_float_eq(RED_AT(array,
                                  TEXSURF_SAMPLER(.normalized = 1, .address = mode, .border = {-7}),
                                  1.375F, 0.25F),
                           expected[mode]);
    ck_assert_float_eq(RED_AT(array,
                              TEXSURF_SAMPLER(.normalized = 1, .address = TEXSURF_ADDRESS_WRAP,
                                              .address_y = TEXSURF_ADDRESS_CLAMP),
                              1.375F, 1.25F),
                       6);
    texsurf_array_release(array);
}
END_TEST

/* With the driver's descriptor, the axes that a 1D texture lacks would blend in the border. */
START_TEST(a_border_does_not_halve_a_line)
{
    const float texels[] = {10, 20};
    texsurf_array *array = array_of(R32F(1D, .width = 2), texels, sizeof texels);
    ck_assert_float_eq(
        RED_AT(array,
               TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .address = TEXSURF_ADDRESS_BORDER),
               1),
        15);
    texsurf_array_release(array);
}
END_TEST

START_TEST(integer_borders_are_numbers)
{
    const int16_t texel[4] = {0};
    texsurf_array *array =
        array_of(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D, .format = TEXSURF_FORMAT_RGBA16_SINT,
                                    .width = 1),
                 texel, sizeof texel);
    sample border = fetch(
        array, TEXSURF_SAMPLER(.address = TEXSURF_ADDRESS_BORDER, .border = {3, -7, 30000, 1}),
        TEXSURF_BATCH(.count = 1), (float[9]){-1});
    ck_assert_mem_eq(border.integer, ((int32_t[]){3, -7, 30000, 1}), sizeof border);
    texsurf_array_release(array);
}
END_TEST

/* Each level holds its own number. */
static texsurf_array *numbered_levels(void)
{
    texsurf_array *array;
    ASSERT_OK(
        texsurf_array_create(gpu, R32F(2D, .width = 64, .height = 64, .levels = 7), &array, &err));
    for (uint32_t level = 0; level < 7; level++)
        ASSERT_OK(texsurf_array_clear(array, TEXSURF_REGION(.level = level), (double[4]){level},
                                      NULL, &err));
    return array;
}

#define TRILINEAR(...)                                                                             \
    TEXSURF_SAMPLER(.normalized = 1, .filter = TEXSURF_FILTER_LINEAR,                              \
                    .mip_filter = TEXSURF_MIP_FILTER_LINEAR, __VA_ARGS__)

START_TEST(levels_of_detail)
{
    texsurf_array *array = numbered_levels();
    ck_assert_float_eq(RED_AT(array, TRILINEAR(), 0.5F, 0.5F, 2.125F), 2.125F);
    ck_assert_float_eq(RED_AT(array, TRILINEAR(), 0.5F, 0.5F, 99), 6);
    ck_assert_float_eq(RED_AT(array, TRILINEAR(.lod_bias = 1.5F), 0.5F, 0.5F, 2), 3.5F);
    ck_assert_float_eq(RED_AT(array, TRILINEAR(.min_lod = 1.25F), 0.5F, 0.5F, 0), 1.25F);
    ck_assert_float_eq(RED_AT(array, TRILINEAR(.max_lod = 3.5F), 0.5F, 0.5F, 5), 3.5F);

    /* Whether to take the shortcut is the hardware's choice, so ask the driver what it was told. */
    for (uint32_t shortcut = 0; shortcut < 2; shortcut++) {
        texsurf_texture *texture;
        CUDA_TEXTURE_DESC told;
        ASSERT_OK(texsurf_texture_create(array, TRILINEAR(.trilinear_shortcut = shortcut), NULL,
                                         &texture, &err));
        ASSERT_DRIVER(cuCtxPushCurrent_v2, texsurf_context_get_handle(gpu));
        ASSERT_DRIVER(cuTexObjectGetTextureDesc, &told, texsurf_texture_get_handle(texture));
        ASSERT_DRIVER(cuCtxPopCurrent_v2, &(CUcontext){NULL});
        ck_assert_uint_eq(!(told.flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION), shortcut);
        texsurf_texture_release(texture);
    }
    texsurf_array_release(array);
}
END_TEST

/* A footprint of 16 by 2 texels: level 4 covers its length, and level 1 its width. */
START_TEST(anisotropy_keeps_detail)
{
    texsurf_array *array = numbered_levels();
    const texsurf_batch *batch = TEXSURF_BATCH(.count = 1, .fetch = TEXSURF_FETCH_GRADIENT);
    const float row[9] = {0.5F, 0.5F, 16 / 64.0F, 0, 0, 2 / 64.0F};
    ck_assert_float_eq_tol(fetch(array, TRILINEAR(), batch, row).real[0], 4, 0.1F);
    ck_assert_float_eq_tol(fetch(array, TRILINEAR(.max_anisotropy = 2), batch, row).real[0], 3,
                           0.1F);
    ck_assert_float_eq_tol(fetch(array, TRILINEAR(.max_anisotropy = 16), batch, row).real[0], 1,
                           0.1F);
    texsurf_array_release(array);
}
END_TEST

START_TEST(seamless_cubes_blend_faces)
{
    texsurf_array *array;
    ASSERT_OK(texsurf_array_create(gpu, R32F(CUBE, .width = 4), &array, &err));
    for (uint32_t face = 0; face < 6; face++)
        ASSERT_OK(texsurf_array_clear(array, TEXSURF_REGION(.face = face, .faces = 1),
                                      (double[4]){face}, NULL, &err));
    /* On +X, a quarter of a texel from +Z. */
    ck_assert_float_eq(
        RED_AT(array, TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR), 1, 0, 0.875F), 0);
    ck_assert_float_eq(RED_AT(array,
                              TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .seamless = 1), 1, 0,
                              0.875F),
                       1);
    texsurf_array_release(array);
}
END_TEST

START_TEST(gather_gives_four_texels)
{
    const float texels[] = {1, 10, 2, 20, 3, 30, 4, 40};
    texsurf_array *array =
        array_of(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_RG32F,
                                    .width = 2, .height = 2, .flags = TEXSURF_ARRAY_GATHER),
                 texels, sizeof texels);
    sample green = fetch(
        array, NULL, TEXSURF_BATCH(.count = 1, .fetch = TEXSURF_FETCH_GATHER, .gather_channel = 1),
        (float[9]){1, 1});
    ck_assert_mem_eq(green.real, ((float[]){30, 40, 20, 10}), sizeof green);
    texsurf_array_release(array);
}
END_TEST

/* More rows than one launch stages, in each kind of memory, as columns that lie apart. */
START_TEST(batches_in_any_memory)
{
    enum {
        COUNT = (1 << 20) + 77,
        SIDE = 16
    };
    float texels[SIDE * SIDE];
    for (size_t i = 0; i < COUNT_OF(texels); i++)
        texels[i] = (float)i;
    texsurf_array *array = array_of(R32F(2D, .width = SIDE, .height = SIDE), texels, sizeof texels);
    texsurf_texture *texture;
    ASSERT_OK(texsurf_texture_create(array, NULL, NULL, &texture, &err));

    rng rng = {(uint64_t)_i};
    size_t column = COUNT * sizeof(float);
    float *table = random_bytes(&rng, 3 * column);
    for (size_t i = 0; i < 2 * COUNT; i++)
        table[i] = (float)random_between(&rng, 0, SIDE - 1) + 0.5F;

    texsurf_buffer *buffer = NULL;
    uint64_t offset = _i == 3; /* Not even aligned for floats. */
    if (_i > 0) {
        ASSERT_OK(texsurf_buffer_create(
            gpu,
            TEXSURF_BUFFER_DESC(.kind = _i == 1 ? TEXSURF_BUFFER_PINNED : TEXSURF_BUFFER_DEVICE,
                                .size = 3 * column + 1),
            &buffer, &err));
        ASSERT_OK(texsurf_buffer_write(buffer, offset, table, 3 * column, NULL, &err));
    }
    float *host = buffer ? NULL : table;
    ASSERT_OK(texsurf_texture_sample(
        texture, TEXSURF_BATCH(.count = COUNT),
        TEXSURF_SOURCE(.host = host, .buffer = buffer, .size = 3 * column + offset,
                       .offset = offset, .stride_channel = (int64_t)column,
                       .stride_x = sizeof(float)),
        TEXSURF_TARGET(.host = host, .buffer = buffer, .size = 3 * column + offset,
                       .offset = offset + 2 * column),
        NULL, &err));
    if (buffer)
        ASSERT_OK(texsurf_buffer_read(buffer, offset, table, 3 * column, NULL, &err));

    size_t right = 0;
    for (size_t i = 0; i < COUNT; i++)
        right += table[2 * COUNT + i] == texels[(int)table[COUNT + i] * SIDE + (int)table[i]];
    ck_assert_uint_eq(right, COUNT);
    free(table);
    texsurf_buffer_release(buffer);
    texsurf_texture_release(texture);
    texsurf_array_release(array);
}
END_TEST

SUITE("samplers")
{
    tcase_add_test(tests, address_modes_by_axis);
    tcase_add_test(tests, a_border_does_not_halve_a_line);
    tcase_add_test(tests, integer_borders_are_numbers);
    tcase_add_test(tests, levels_of_detail);
    tcase_add_test(tests, anisotropy_keeps_detail);
    tcase_add_test(tests, seamless_cubes_blend_faces);
    tcase_add_test(tests, gather_gives_four_texels);
    tcase_add_loop_test(tests, batches_in_any_memory, 0, 4);
}
