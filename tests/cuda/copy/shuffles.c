/* RGB, BGR and planes, at any pitch, by kernels that put the channels in order. */
#include "layouts.h"

START_TEST(channels_in_another_order)
{
    static const texsurf_format formats[] = {TEXSURF_FORMAT_RGBA8,   TEXSURF_FORMAT_RGBA16F,
                                             TEXSURF_FORMAT_RGBA32F, TEXSURF_FORMAT_RG8,
                                             TEXSURF_FORMAT_RG16,    TEXSURF_FORMAT_RG32F};
    rng rng = {(uint64_t)_i};
    memory_kind kind = _i % MEMORY_KINDS;
    texsurf_format format = formats[_i / MEMORY_KINDS % (int)COUNT_OF(formats)];
    texsurf_context *context;
    ASSERT_OK(texsurf_context_create(TEXSURF_CONTEXT_DESC(.copy_threads = _i % 2 ? 4 : 0), &context,
                                     &err));

    uint32_t texels = (kind == PAGEABLE ? 1200000 : 200000) / info_of(format).block_bytes;
    uint32_t width = random_between(&rng, 90, 1500);
    uint32_t slices = random_between(&rng, 1, 3);
    twins twins =
        random_twins(&rng, context,
                     TEXSURF_ARRAY_DESC(.shape = slices > 1 ? TEXSURF_SHAPE_3D : TEXSURF_SHAPE_2D,
                                        .format = format, .width = width,
                                        .height = texels / width / slices + 1, .depth = slices));
    for (int round = 0; round < 3; round++) {
        texsurf_region region = whole_level(&twins, 0);
        region.x = random_between(&rng, 0, 8);
        region.width -= region.x;
        check_write(&rng, &twins, &region, context, kind, SHUFFLED);
        check_read(&rng, &twins, &region, context, kind, SHUFFLED);
    }
    release_twins(&twins);
    texsurf_context_release(context);
}
END_TEST

START_TEST(channels_in_another_order_between_memories)
{
    rng rng = {(uint64_t)_i};
    texsurf_format format = _i & 2 ? TEXSURF_FORMAT_RGBA8 : TEXSURF_FORMAT_RGBA32F;
    uint32_t count[] = {random_between(&rng, 300, 400), 61, 2};
    check_between_memories(
        random_memory(&rng, gpu, format, count, DEVICE, _i & 1 ? SHUFFLED : PADDED),
        random_memory(&rng, gpu, format, count, DEVICE, _i & 1 ? PADDED : SHUFFLED), format, count);
}
END_TEST

SUITE("shuffles")
{
    tcase_add_loop_test(tests, channels_in_another_order, 0, 36);
    tcase_add_loop_test(tests, channels_in_another_order_between_memories, 0, 16);
}
