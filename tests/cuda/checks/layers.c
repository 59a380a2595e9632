/* A kernel's layer index cannot be checked ahead. Out of range it clamps, on the CPU as well. */
#include "support/gpu.h"

static const texsurf_shape shapes[] = {TEXSURF_SHAPE_1D_LAYERED, TEXSURF_SHAPE_2D_LAYERED,
                                       TEXSURF_SHAPE_CUBE_LAYERED};

START_TEST(a_layer_past_the_last_is_the_last)
{
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(.shape = shapes[_i], .format = TEXSURF_FORMAT_R32F, .width = 1,
                           .height = 1, .layers = 3);
    uint32_t faces = desc->shape == TEXSURF_SHAPE_CUBE_LAYERED ? 6 : 1;
    float texels[3 * 6];
    for (uint32_t i = 0, layer = 0; i < 3 * faces; layer = ++i / faces)
        texels[i] = (float)(10 + layer);
    texsurf_image *image;
    texsurf_array *array;
    texsurf_texture *texture;
    ASSERT_OK(texsurf_image_wrap(desc, texels, sizeof texels, NULL, &image, &err));
    ASSERT_OK(texsurf_array_create_from_image(gpu, image, NULL, &array, &err));
    ASSERT_OK(texsurf_texture_create(array, NULL, NULL, &texture, &err));

    const texsurf_batch *one = TEXSURF_BATCH(.count = 1);
    for (uint32_t layer = 1; layer < 5000; layer += layer < 4 ? 1 : 1000) {
        float row[4] = {0.5F, 0.25F, 0.25F};
        row[texsurf_batch_get_columns(desc->shape, 0, 0) - 1] = (float)layer;
        const texsurf_source *coords = TEXSURF_SOURCE(.host = row, .size = sizeof row);
        float on_gpu;
        float on_cpu;
        ASSERT_OK(texsurf_texture_sample(texture, one, coords,
                                         TEXSURF_TARGET(.host = &on_gpu, .size = sizeof on_gpu),
                                         NULL, &err));
        ASSERT_OK(texsurf_image_sample(image, NULL, NULL, one, coords,
                                       TEXSURF_TARGET(.host = &on_cpu, .size = sizeof on_cpu),
                                       &err));
        ck_assert_float_eq(on_gpu, layer < 2 ? 11 : 12);
        ck_assert_float_eq(on_cpu, on_gpu);
    }
    texsurf_texture_release(texture);
    texsurf_array_release(array);
    texsurf_image_release(image);
}
END_TEST

SUITE("layers")
{
    tcase_add_loop_test(tests, a_layer_past_the_last_is_the_last, 0, COUNT_OF(shapes));
}
