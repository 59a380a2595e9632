/* Copies that the driver gets wrong by itself. Each test runs with and without our kernels. */
#include "layouts.h"

#include "cuda/runtime/context.h"
#include "support/driver.h"

static texsurf_context *context_for(int round)
{
    texsurf_context *context;
    ASSERT_OK(texsurf_context_create(NULL, &context, &err));
    if (round % 2)
        atomic_store(&context->builtins.refusal, CUDA_ERROR_JIT_COMPILATION_DISABLED);
    return context;
}

START_TEST(layers_of_one_array)
{
    static const texsurf_shape shapes[] = {TEXSURF_SHAPE_2D_LAYERED, TEXSURF_SHAPE_CUBE_LAYERED};
    static const texsurf_format formats[] = {TEXSURF_FORMAT_R8, TEXSURF_FORMAT_RGBA32F,
                                             TEXSURF_FORMAT_BC7};
    rng rng = {(uint64_t)_i};
    texsurf_context *context = context_for(_i);
    twins twins =
        random_twins(&rng, context,
                     TEXSURF_ARRAY_DESC(.shape = shapes[_i / 2 % 2], .format = formats[_i / 4],
                                        .width = 24, .height = 24, .layers = 4));
    texsurf_region from = whole_level(&twins, 0);
    from.layer = from.layers = 1;
    texsurf_region to = from;
    to.layer = 3;
    check_copy(&twins, &to, &twins, &from);
    release_twins(&twins);
    texsurf_context_release(context);
}
END_TEST

START_TEST(wide_rows_into_unaligned_memory)
{
    static const struct {
        texsurf_format format;
        uint32_t width, x;
    } cases[] = {{TEXSURF_FORMAT_R16, 20001, 0},
                 {TEXSURF_FORMAT_R8, 100003, 3},
                 {TEXSURF_FORMAT_RGBA32F, 9000, 0},
                 {TEXSURF_FORMAT_BC7, 20000, 0},
                 {TEXSURF_FORMAT_BC1, 40000, 0}};
    rng rng = {(uint64_t)_i};
    texsurf_context *context = context_for(_i);
    twins twins =
        random_twins(&rng, context,
                     TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = cases[_i / 2].format,
                                        .width = cases[_i / 2].width, .height = 16));
    texsurf_region region = whole_level(&twins, 0);
    region.x = cases[_i / 2].x;
    region.width -= region.x;
    uint32_t count[3];
    count_region(&twins, &region, count);
    for (uint32_t offset = 0; offset < 4; offset++) {
        uint32_t taller[] = {count[0], count[1] + 1, 1};
        memory to = random_memory(&rng, context, twins.desc.format, taller, DEVICE, TIGHT);
        to.target.offset = offset;
        to.offset = offset;
        ASSERT_OK(texsurf_array_read(twins.array, &region, &to.target, NULL, &err));
        FOR_EACH_PLACE (at, count)
            model_read(region_texel(&twins, &region, at), twins.desc.format, &to, at);
        assert_holds(&to);
        release_memory(&to);
    }
    release_twins(&twins);
    texsurf_context_release(context);
}
END_TEST

/* The last case is large enough to have integers over its blocks. */
START_TEST(an_x_of_64_kib_in_layers)
{
    static const struct {
        texsurf_format format;
        uint32_t height, levels;
    } cases[] = {{TEXSURF_FORMAT_RGBA32F, 3, 1},
                 {TEXSURF_FORMAT_RGBA32F, 3, 3},
                 {TEXSURF_FORMAT_BC7, 3, 1},
                 {TEXSURF_FORMAT_BC7, 3, 3},
                 {TEXSURF_FORMAT_BC7, 32, 2}};
    rng rng = {(uint64_t)_i};
    texsurf_context *context = context_for(_i);
    uint32_t edge = info_of(cases[_i / 2].format).block_edge;
    twins twins = random_twins(
        &rng, context,
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D_LAYERED, .format = cases[_i / 2].format,
                           .width = 8001 * edge, .height = cases[_i / 2].height * edge, .layers = 3,
                           .levels = cases[_i / 2].levels));
    for (int way = 0; way < MEMORY_KINDS * LAYOUT_KINDS; way++) {
        /* The last x that is kept, the first that is lost, and others. */
        uint32_t x = way == 0 ? 4095 : way < 4 ? 4096 : random_between(&rng, 4097, 7000);
        texsurf_region far =
            *TEXSURF_REGION(.x = x * edge, .width = 999 * edge, .y = edge, .height = 2 * edge,
                            .depth = 1, .layer = 1, .layers = 2, .faces = 1);
        check_write(&rng, &twins, &far, context, way % MEMORY_KINDS, way / MEMORY_KINDS);
        check_read(&rng, &twins, &far, context, way % MEMORY_KINDS, way / MEMORY_KINDS);
        texsurf_region above = far;
        above.x = random_between(&rng, 3000, 7000) * edge;
        above.y = 0;
        above.height = far.height = edge;
        check_copy(&twins, &above, &twins, &far);
        check_clear(&rng, &twins, &far);
    }
    release_twins(&twins);
    texsurf_context_release(context);
}
END_TEST

static void sample_first_texel(texsurf_texture *texture, void *out)
{
    void *texel = sample_rows(texture, TEXSURF_BATCH(.count = 1), (float[]){0.5F, 0.5F}, 8);
    memcpy(out, texel, 4);
    free(texel);
    texsurf_texture_release(texture);
}

/* Such a format overrules the flags of a texture, though not a view. */
START_TEST(an_array_of_unorm_reads_as_it_is_named)
{
    CUarray handle;
    CUtexObject raw;
    ASSERT_DRIVER(cuCtxPushCurrent, texsurf_context_get_handle(gpu));
    ASSERT_DRIVER(cuArray3DCreate, &handle,
                  &(CUDA_ARRAY3D_DESCRIPTOR){1, 1, 0, CU_AD_FORMAT_UNORM_INT8X4, 4, 0});
    texsurf_array *array;
    texsurf_texture *texture;
    ASSERT_OK(texsurf_array_wrap(gpu, handle, TEXSURF_FORMAT_RGBA8_UINT, NULL, &array, &err));
    ASSERT_OK(texsurf_array_write(array, NULL, TEXSURF_SOURCE(.host = "\200\1\2\3", .size = 4),
                                  NULL, &err));

    uint32_t integer;
    float real;
    ASSERT_OK(texsurf_texture_create(array, NULL, NULL, &texture, &err));
    sample_first_texel(texture, &integer);
    ck_assert_uint_eq(integer, 128);
    ASSERT_OK(texsurf_texture_create(array, NULL, TEXSURF_VIEW(.format = TEXSURF_FORMAT_RGBA8_SRGB),
                                     &texture, &err));
    sample_first_texel(texture, &real);
    ck_assert_float_eq_tol(real, 0.216F, 0.002F);
    ASSERT_OK(texsurf_texture_create(array, NULL, TEXSURF_VIEW(.format = TEXSURF_FORMAT_RGBA8),
                                     &texture, &err));
    sample_first_texel(texture, &real);
    ck_assert_float_eq_tol(real, 128 / 255.0F, 1e-6F);

    ASSERT_DRIVER(cuTexObjectCreate, &raw, &(CUDA_RESOURCE_DESC){.res.array = {handle}},
                  &(CUDA_TEXTURE_DESC){.flags = CU_TRSF_READ_AS_INTEGER}, NULL);
    texsurf_array_desc seen;
    ASSERT_OK(texsurf_texture_wrap(gpu, raw, NULL, &texture, &err));
    texsurf_texture_get_desc(texture, &seen, sizeof seen);
    ck_assert_uint_eq(seen.format, TEXSURF_FORMAT_RGBA8);
    sample_first_texel(texture, &real);
    ck_assert_float_eq_tol(real, 128 / 255.0F, 1e-6F);

    texsurf_array_release(array);
    ASSERT_OK(texsurf_context_collect(gpu, &err));
    ASSERT_DRIVER(cuTexObjectDestroy, raw);
    ASSERT_DRIVER(cuArrayDestroy, handle);
    ASSERT_DRIVER(cuCtxPopCurrent, &(CUcontext){0});
}
END_TEST

SUITE("driver-faults")
{
    tcase_add_loop_test(tests, layers_of_one_array, 0, 12);
    tcase_add_loop_test(tests, wide_rows_into_unaligned_memory, 0, 10);
    tcase_add_loop_test(tests, an_x_of_64_kib_in_layers, 0, 10);
    tcase_add_test(tests, an_array_of_unorm_reads_as_it_is_named);
}
