/* The GPU's chains have the bits of the CPU's, which the host tests hold to exact arithmetic. */
#include "cuda/fixtures.h"

static void check_chain(twins *twins, const texsurf_mips *mips)
{
    ASSERT_OK(texsurf_array_generate_mips(twins->array, mips, NULL, &err));
    ASSERT_OK(texsurf_image_generate_mips(twins->image, mips, &err));
    assert_alike(twins, "building mips");
}

static twins sized_twins(rng *rng, texsurf_shape shape, texsurf_format format,
                         const uint32_t size[3])
{
    uint32_t axes = axes_of(shape);
    return random_twins(rng, gpu,
                        TEXSURF_ARRAY_DESC(.shape = shape, .format = format, .width = size[0],
                                           .height = axes > 1 && !is_cube(shape) ? size[1] : 0,
                                           .depth = axes > 2 ? size[2] : 0,
                                           .layers = is_layered(shape) ? 2 : 0,
                                           .levels = TEXSURF_LEVELS_ALL));
}

START_TEST(every_shape_and_plain_format)
{
    /* By the number of axes: odd on every level, even on many, and mixed; all of several tiles. */
    static const uint32_t sizes[][3][3] = {
        {{8191}, {8192}, {5000}},
        {{127, 255}, {192, 128}, {112, 84}},
        {{31, 63, 31}, {32, 32, 32}, {42, 21, 38}},
    };
    rng rng = {(uint64_t)_i};
    texsurf_shape shape = shape_of_pair(_i);
    for (int i = 0; i < 4; i++) {
        const uint32_t small[] = {random_between(&rng, 1, 40), random_between(&rng, 1, 40),
                                  random_between(&rng, 1, 9)};
        twins twins = sized_twins(&rng, shape, format_of_pair(_i),
                                  i < 3 ? sizes[axes_of(shape) - 1][i] : small);
        check_chain(&twins, NULL);
        check_chain(&twins,
                    TEXSURF_MIPS(.reduction = random_between(&rng, TEXSURF_REDUCTION_MINIMUM,
                                                             TEXSURF_REDUCTION_MAXIMUM)));
        release_twins(&twins);
    }
}
END_TEST

/* Many tiles, for each way to be odd; and for the last block to end the chain. */
START_TEST(large_planes_of_every_format)
{
    static const uint32_t sizes[][3] = {{1025, 515}, {1022, 519}, {777, 690}, {1024, 256}};
    rng rng = {(uint64_t)_i};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        twins twins = sized_twins(&rng, i == 2 ? TEXSURF_SHAPE_2D_LAYERED : TEXSURF_SHAPE_2D,
                                  (texsurf_format)_i, sizes[i]);
        check_chain(&twins, NULL);
        release_twins(&twins);
    }
}
END_TEST

/*
 * The last block reads what the others wrote in the same launch, never an earlier launch's, even
 * if that one had another number of blocks.
 */
START_TEST(a_chain_follows_its_changing_top)
{
    rng rng = {1};
    twins twins =
        sized_twins(&rng, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RGBA8, (uint32_t[]){2048, 2048, 1});
    for (int round = 0; round < 20; round++) {
        const double colour[] = {random_real(&rng, 0, 1), random_real(&rng, 0, 1), 0, 1};
        const texsurf_region *part =
            TEXSURF_REGION(.x = random_between(&rng, 0, 999), .y = random_between(&rng, 0, 999));
        ASSERT_OK(texsurf_array_clear(twins.array, part, colour, NULL, &err));
        ASSERT_OK(texsurf_image_clear(twins.image, part, colour, &err));
        for (uint32_t more = random_between(&rng, 0, 3); more > 0; more--)
            ASSERT_OK(texsurf_array_generate_mips(
                twins.array, TEXSURF_MIPS(.from_level = random_between(&rng, 0, 3)), NULL, &err));
        check_chain(&twins, NULL);
    }
    release_twins(&twins);
}
END_TEST

/* Part of a chain halves evenly, though the tiles and the rows are no powers of two. */
START_TEST(even_levels_of_any_size)
{
    rng rng = {(uint64_t)_i};
    texsurf_shape shape = shape_of_pair(_i);
    uint32_t levels = 7 - axes_of(shape), size[3];
    for (int axis = 0; axis < 3; axis++)
        size[axis] = random_between(&rng, 1, axes_of(shape) == 3 ? 5 : 13) << levels;
    twins twins = sized_twins(&rng, shape, format_of_pair(_i), size);
    check_chain(&twins, TEXSURF_MIPS(.levels = levels));
    release_twins(&twins);
}
END_TEST

/* Launches that run side by side must not share the counter that finds the last block. */
START_TEST(layers_may_be_built_on_streams_of_their_own)
{
    rng rng = {1};
    twins twins = sized_twins(&rng, TEXSURF_SHAPE_2D_LAYERED, TEXSURF_FORMAT_RGBA8,
                              (uint32_t[]){2048, 2048, 1});
    texsurf_stream *streams[2];
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        ASSERT_OK(texsurf_stream_create(gpu, NULL, &streams[i], &err));
    for (int round = 0; round < 10; round++) {
        const double colour[] = {random_real(&rng, 0, 1), random_real(&rng, 0, 1), 0, 1};
        const texsurf_region *part = TEXSURF_REGION(.x = random_between(&rng, 0, 999));
        ASSERT_OK(texsurf_array_clear(twins.array, part, colour, NULL, &err));
        ASSERT_OK(texsurf_image_clear(twins.image, part, colour, &err));
        for (uint32_t layer = 0; layer < COUNT_OF(streams); layer++)
            ASSERT_OK(texsurf_array_generate_mips(twins.array,
                                                  TEXSURF_MIPS(.layer = layer, .layers = 1),
                                                  texsurf_stream_get_handle(streams[layer]), &err));
        ASSERT_OK(texsurf_image_generate_mips(twins.image, NULL, &err));
        assert_alike(&twins, "building layers side by side");
    }
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        texsurf_stream_release(streams[i]);
    release_twins(&twins);
}
END_TEST

/* The race is the caller's mistake, and its texels may be anything. */
START_TEST(unordered_calls_end_and_harm_no_later_one)
{
    rng rng = {1};
    twins twins =
        sized_twins(&rng, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RGBA8, (uint32_t[]){2048, 2048, 1});
    texsurf_stream *streams[2];
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        ASSERT_OK(texsurf_stream_create(gpu, NULL, &streams[i], &err));
    check_chain(&twins, NULL);
    for (size_t i = 0; i < 16; i++)
        ASSERT_OK(texsurf_array_generate_mips(twins.array, NULL,
                                              texsurf_stream_get_handle(streams[i % 2]), &err));
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        ASSERT_OK(texsurf_stream_synchronize(gpu, texsurf_stream_get_handle(streams[i]), &err));
        texsurf_stream_release(streams[i]);
    }
    const double colour[] = {1, 0.5, 0, 1};
    ASSERT_OK(texsurf_array_clear(twins.array, TEXSURF_REGION(.x = 700), colour, NULL, &err));
    ASSERT_OK(texsurf_image_clear(twins.image, TEXSURF_REGION(.x = 700), colour, &err));
    check_chain(&twins, NULL);
    release_twins(&twins);
}
END_TEST

/* The largest sums: the greatest codes, under the greatest weights. */
START_TEST(white_stays_white)
{
    static const texsurf_format formats[] = {TEXSURF_FORMAT_R16, TEXSURF_FORMAT_R16_SNORM,
                                             TEXSURF_FORMAT_RGBA8_SRGB, TEXSURF_FORMAT_R32_UINT};
    rng rng = {1};
    twins twins = sized_twins(&rng, TEXSURF_SHAPE_2D, formats[_i], (uint32_t[]){32767, 67, 1});
    const double white[] = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};
    ASSERT_OK(texsurf_array_clear(twins.array, NULL, white, NULL, &err));
    ASSERT_OK(texsurf_image_clear(twins.image, NULL, white, &err));
    check_chain(&twins, NULL);
    release_twins(&twins);
}
END_TEST

START_TEST(awkward_sizes)
{
    static const uint32_t sizes[][3] = {
        {1, 9001, 1},    {9001, 1, 1},    {2, 8192, 1},    {16384, 4, 1},
        {1920, 1080, 1}, {1023, 1025, 1}, {1024, 1024, 1}, {1, 1, 9001},
        {3, 2, 3001},    {301, 1, 299},   {1, 299, 301},   {129, 127, 131},
    };
    static const texsurf_format formats[] = {TEXSURF_FORMAT_R8, TEXSURF_FORMAT_RGBA8_SRGB,
                                             TEXSURF_FORMAT_R32F, TEXSURF_FORMAT_R32_SINT};
    rng rng = {(uint64_t)_i};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        twins twins = sized_twins(&rng, sizes[i][2] > 1 ? TEXSURF_SHAPE_3D : TEXSURF_SHAPE_2D,
                                  formats[_i], sizes[i]);
        check_chain(&twins, NULL);
        release_twins(&twins);
    }
}
END_TEST

/* Any bits at all: infinities, NaNs and subnormals, and negative zeros to begin with. */
START_TEST(floats_of_any_bits)
{
    rng rng = {(uint64_t)_i};
    uint32_t side = _i / 2 % 2 ? 128 : 131, height = _i / 4 ? 128 : 131;
    twins twins =
        sized_twins(&rng, TEXSURF_SHAPE_2D, _i % 2 ? TEXSURF_FORMAT_RG16F : TEXSURF_FORMAT_R32F,
                    (uint32_t[]){side, height, 1});
    uint32_t *words = texsurf_image_get_data(twins.image, 0);
    for (uint32_t i = 0; i < side * height; i++) {
        uint32_t mask = i < 8 * side ? 0x80008000 : i < 32 * side ? 0x800083FF : UINT32_MAX;
        bool zero = i < 4 * side && i % 8 != 6;
        words[i] = zero ? (_i % 2 ? 0x80008000 : 0x80000000) : (uint32_t)random_u64(&rng) & mask;
    }
    ASSERT_OK(texsurf_array_write_image(twins.array, twins.image, NULL, &err));
    for (texsurf_reduction way = 0; way <= TEXSURF_REDUCTION_MAXIMUM; way++)
        check_chain(&twins, TEXSURF_MIPS(.reduction = way));
    release_twins(&twins);
}
END_TEST

/*
 * The kernels sum in floats, and must notice where that could differ from doubles: at ties, when
 * terms cancel, and when their exponents lie far apart or near either end of the range.
 */
START_TEST(floats_that_are_hard_to_round)
{
    /* The bits that are random and those that are set, of a float and of two halves. */
    static const uint32_t masks[][2][2] = {
        {{0x00000007, 0x3F800000}, {0x00070007, 0x3C003C00}},
        {{0x80000003, 0x3F800000}, {0x80038003, 0x3C003C00}},
        {{0x8F800001, 0x30000000}, {0xBC01BC01, 0x00000000}},
        {{0x9FFFFFFF, 0x00000000}, {0x87FF87FF, 0x00000000}},
        {{0x8F7FFFFF, 0x70000000}, {0x8BFF8BFF, 0x70007000}},
        {{0x80000000, 0x00000000}, {0x80008000, 0x00000000}},
    };
    static const uint32_t sizes[][3] = {{256, 192, 1}, {255, 129, 1}, {320, 45, 1},
                                        {32, 32, 32},  {31, 29, 27},  {48, 48, 3}};
    rng rng = {(uint64_t)_i};
    bool half = _i % 2;
    const uint32_t *size = sizes[_i / 2];
    twins twins = sized_twins(&rng, size[2] > 1 ? TEXSURF_SHAPE_3D : TEXSURF_SHAPE_2D,
                              half ? TEXSURF_FORMAT_RG16F : TEXSURF_FORMAT_R32F, size);
    uint32_t *words = texsurf_image_get_data(twins.image, 0);
    for (size_t kind = 0; kind < COUNT_OF(masks); kind++) {
        for (uint32_t i = 0; i < size[0] * size[1] * size[2]; i++)
            words[i] = ((uint32_t)random_u64(&rng) & masks[kind][half][0]) | masks[kind][half][1];
        ASSERT_OK(texsurf_array_write_image(twins.array, twins.image, NULL, &err));
        check_chain(&twins, NULL);
    }
    release_twins(&twins);
}
END_TEST

/* Dark codes make many ties, in sRGB too. */
START_TEST(ties_go_the_same_way)
{
    static const uint32_t sizes[][3] = {{128, 96, 1}, {1000, 3, 1}, {1024, 1, 1}, {3, 1000, 1}};
    rng rng = {(uint64_t)_i};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        twins twins = sized_twins(&rng, TEXSURF_SHAPE_2D, (texsurf_format)_i, sizes[i]);
        unsigned char *bytes = texsurf_image_get_data(twins.image, 0);
        for (uint64_t k = 0; k < level_of(twins.image, 0).bytes; k++)
            bytes[k] &= 0x0F;
        ASSERT_OK(texsurf_array_write_image(twins.array, twins.image, NULL, &err));
        check_chain(&twins, NULL);
        release_twins(&twins);
    }
}
END_TEST

START_TEST(a_range_leaves_the_rest_alone)
{
    static const texsurf_shape shapes[] = {TEXSURF_SHAPE_1D_LAYERED, TEXSURF_SHAPE_2D_LAYERED,
                                           TEXSURF_SHAPE_CUBE_LAYERED};
    rng rng = {(uint64_t)_i};
    uint32_t side = _i / 3 ? 128 : 101;
    twins twins =
        sized_twins(&rng, shapes[_i % 3], TEXSURF_FORMAT_RGBA8, (uint32_t[]){side, side, 1});
    check_chain(&twins, TEXSURF_MIPS(.from_level = 1, .levels = 3, .layer = 1));
    check_chain(&twins, TEXSURF_MIPS(.levels = 1, .layers = 1));
    ASSERT_RULE(texsurf_array_generate_mips(twins.array, TEXSURF_MIPS(.levels = 9), NULL, &err),
                LEVEL_RANGE);
    release_twins(&twins);
}
END_TEST

START_TEST(block_formats_are_refused)
{
    rng rng = {1};
    twins twins = sized_twins(&rng, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_BC7, (uint32_t[]){40, 24, 1});
    ASSERT_RULE(texsurf_array_generate_mips(twins.array, NULL, NULL, &err), MIPS_FORMAT);
    release_twins(&twins);
}
END_TEST

SUITE("mips")
{
    tcase_add_loop_test(tests, every_shape_and_plain_format, 0, PLAIN_PAIRS);
    tcase_add_loop_test(tests, large_planes_of_every_format, 1, LAST_PLAIN_FORMAT + 1);
    tcase_add_test(tests, a_chain_follows_its_changing_top);
    tcase_add_loop_test(tests, even_levels_of_any_size, 0, PLAIN_PAIRS);
    tcase_add_test(tests, layers_may_be_built_on_streams_of_their_own);
    tcase_add_test(tests, unordered_calls_end_and_harm_no_later_one);
    tcase_add_loop_test(tests, white_stays_white, 0, 4);
    tcase_add_loop_test(tests, awkward_sizes, 0, 4);
    tcase_add_loop_test(tests, floats_of_any_bits, 0, 8);
    tcase_add_loop_test(tests, floats_that_are_hard_to_round, 0, 12);
    tcase_add_loop_test(tests, ties_go_the_same_way, 1, LAST_PLAIN_FORMAT + 1);
    tcase_add_loop_test(tests, a_range_leaves_the_rest_alone, 0, 6);
    tcase_add_test(tests, block_formats_are_refused);
}
