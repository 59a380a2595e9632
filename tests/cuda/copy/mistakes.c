/* Mistakes of units, pitch and stream order that people have made with the driver's copies. */
#include "cuda/fixtures.h"

START_TEST(rgb_is_padded)
{
    const uint8_t rgb[] = {1, 2, 3, 4, 5, 6};
    uint8_t rgba[8];
    texsurf_array *array;
    ASSERT_OK(texsurf_array_create(gpu,
                                   TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D,
                                                      .format = TEXSURF_FORMAT_RGBA8, .width = 2,
                                                      .height = 1),
                                   &array, &err));
    ASSERT_OK(texsurf_array_write(
        array, NULL, TEXSURF_SOURCE(.host = rgb, .size = 6, .channels = 3), NULL, &err));
    ASSERT_OK(texsurf_array_read(array, NULL, TEXSURF_TARGET(.host = rgba, .size = 8), NULL, &err));
    ck_assert_mem_eq(rgba, ((uint8_t[]){1, 2, 3, 255, 4, 5, 6, 255}), 8);
    texsurf_array_release(array);
}
END_TEST

START_TEST(the_stride_of_a_single_row_is_free)
{
    const float texels[] = {1, 2, 3, 4};
    float back[4];
    texsurf_array *array;
    ASSERT_OK(texsurf_array_create(gpu,
                                   TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D,
                                                      .format = TEXSURF_FORMAT_R32F, .width = 2,
                                                      .height = 1, .depth = 2),
                                   &array, &err));
    ASSERT_OK(texsurf_array_write(
        array, NULL, TEXSURF_SOURCE(.host = texels, .size = 16, .stride_y = 4, .stride_z = 8), NULL,
        &err));
    ASSERT_OK(texsurf_array_read(
        array, NULL, TEXSURF_TARGET(.host = back, .size = 16, .stride_y = 4), NULL, &err));
    ck_assert_mem_eq(back, texels, sizeof texels);
    texsurf_array_release(array);
}
END_TEST

START_TEST(pitched_buffers_of_two_byte_texels)
{
    texsurf_buffer_desc desc =
        *TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PITCHED, .format = TEXSURF_FORMAT_R16,
                             .width = _i ? 2048 : 16, .height = _i ? 160 : 16);
    texsurf_buffer *buffer;
    ASSERT_OK(texsurf_buffer_create(gpu, &desc, &buffer, &err));
    texsurf_buffer_get_desc(buffer, &desc, sizeof desc);
    ck_assert_uint_ge(desc.pitch, 2 * desc.width);
    ck_assert_uint_eq(desc.size, (uint64_t)desc.pitch * desc.height);
    ASSERT_RULE(texsurf_buffer_clear(buffer, 1, 0, desc.size, NULL, &err), MEMORY_BOUNDS);
    texsurf_buffer_release(buffer);
}
END_TEST

START_TEST(origins_count_texels)
{
    rng rng = {1};
    twins twins = random_twins(&rng, gpu,
                               TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D,
                                                  .format = TEXSURF_FORMAT_RG32_UINT, .width = 4,
                                                  .height = 4, .depth = 4));
    uint64_t plane[16];
    ASSERT_OK(texsurf_array_read(twins.array, TEXSURF_REGION(.x = 1, .width = 1),
                                 TEXSURF_TARGET(.host = plane, .size = sizeof plane), NULL, &err));
    for (uint32_t i = 0; i < 16; i++)
        ck_assert_mem_eq(&plane[i], texel_at(twins.image, 0, 1, i % 4, i / 4), 8);
    release_twins(&twins);
}
END_TEST

START_TEST(copies_follow_the_stream)
{
    static const texsurf_format formats[] = {TEXSURF_FORMAT_R8_UINT, TEXSURF_FORMAT_RGBA8_UINT,
                                             TEXSURF_FORMAT_RG32_UINT};
    enum {
        ROUNDS = 100,
        DELAY_BYTES = 64 << 20
    };
    uint64_t bytes = 67 * 19 * 31 * info_of(formats[_i]).block_bytes;
    texsurf_stream *owner;
    texsurf_array *array;
    texsurf_buffer *from;
    texsurf_buffer *to;
    ASSERT_OK(texsurf_stream_create(gpu, TEXSURF_STREAM_DESC(.non_blocking = 1), &owner, &err));
    ASSERT_OK(
        texsurf_array_create(gpu,
                             TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D, .format = formats[_i],
                                                .width = 67, .height = 19, .depth = 31),
                             &array, &err));
    ASSERT_OK(texsurf_buffer_create(gpu, TEXSURF_BUFFER_DESC(.size = DELAY_BYTES), &from, &err));
    ASSERT_OK(texsurf_buffer_create(
        gpu, TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_PINNED, .size = ROUNDS * bytes), &to,
        &err));

    struct CUstream_st *stream = texsurf_stream_get_handle(owner);
    for (unsigned round = 0; round < ROUNDS; round++) {
        ASSERT_OK(texsurf_buffer_clear(from, 0, (uint8_t)round, DELAY_BYTES, stream, &err));
        ASSERT_OK(texsurf_array_write(array, NULL,
                                      TEXSURF_SOURCE(.buffer = from, .offset = DELAY_BYTES - bytes),
                                      stream, &err));
        ASSERT_OK(texsurf_array_read(
            array, NULL, TEXSURF_TARGET(.buffer = to, .offset = round * bytes), stream, &err));
    }
    ASSERT_OK(texsurf_stream_synchronize(gpu, stream, &err));

    const uint8_t *back = texsurf_buffer_get_host(to);
    uint64_t right = 0;
    for (uint64_t i = 0; i < ROUNDS * bytes; i++)
        right += back[i] == i / bytes;
    ck_assert_uint_eq(right, ROUNDS * bytes);
    texsurf_buffer_release(from);
    texsurf_buffer_release(to);
    texsurf_array_release(array);
    texsurf_stream_release(owner);
}
END_TEST

START_TEST(a_small_image_keeps_its_rows)
{
    const uint8_t small[] = {1, 2, 3, 4};
    uint8_t layer[6];
    texsurf_array *array;
    ASSERT_OK(texsurf_array_create(gpu,
                                   TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D_LAYERED,
                                                      .format = TEXSURF_FORMAT_R8, .width = 3,
                                                      .height = 2, .layers = 2),
                                   &array, &err));
    ASSERT_OK(texsurf_array_clear(array, NULL, NULL, NULL, &err));
    ASSERT_RULE(texsurf_array_write(array, TEXSURF_REGION(.layer = 1),
                                    TEXSURF_SOURCE(.host = small, .size = 4), NULL, &err),
                MEMORY_BOUNDS);
    ASSERT_OK(texsurf_array_write(array, TEXSURF_REGION(.layer = 1, .width = 2),
                                  TEXSURF_SOURCE(.host = small, .size = 4), NULL, &err));
    ASSERT_OK(texsurf_array_read(array, TEXSURF_REGION(.layer = 1),
                                 TEXSURF_TARGET(.host = layer, .size = 6), NULL, &err));
    ck_assert_mem_eq(layer, ((uint8_t[]){1, 2, 0, 3, 4, 0}), 6);
    texsurf_array_release(array);
}
END_TEST

SUITE("units")
{
    tcase_add_test(tests, rgb_is_padded);
    tcase_add_test(tests, the_stride_of_a_single_row_is_free);
    tcase_add_loop_test(tests, pitched_buffers_of_two_byte_texels, 0, 2);
    tcase_add_test(tests, origins_count_texels);
    tcase_add_loop_test(tests, copies_follow_the_stream, 0, 3);
    tcase_add_test(tests, a_small_image_keeps_its_rows);
}
