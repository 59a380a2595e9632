/* Regions written, read, copied and cleared, against a model that moves one channel at a time. */
#include "layouts.h"

#include "cuda/runtime/context.h"

START_TEST(regions_of_every_shape_and_format)
{
    rng rng = {(uint64_t)_i};
    texsurf_array_desc desc = random_desc(&rng, shape_of_pair(_i), format_of_pair(_i), 27);
    desc.levels = _i % 3 ? desc.levels : 1;
    if (is_refused(&desc))
        return;

    twins first = random_twins(&rng, gpu, &desc);
    twins second = random_twins(&rng, gpu, &desc);
    assert_alike(&first, "its creation");
    check_every_memory(&rng, &first, gpu);
    for (int round = 0; round < 2; round++) {
        texsurf_region region = random_region(&rng, &first);
        check_copy(&second, &region, &first, &region);
        region = random_region(&rng, &first);
        check_clear(&rng, &first, &region);
    }
    release_twins(&first);
    release_twins(&second);
}
END_TEST

/* Above 8 MiB, for the 16-byte kernels, with rows that end in a narrow tail. */
static const struct {
    texsurf_shape shape;
    texsurf_format format;
    uint32_t width, height, depth, layers;
} large[] = {
    {TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RGBA8, 2203, 1011, 1, 1},
    {TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RGBA32F, 43, 19001, 1, 1},
    {TEXSURF_SHAPE_3D, TEXSURF_FORMAT_RG16, 331, 71, 103, 1},
    {TEXSURF_SHAPE_1D_LAYERED, TEXSURF_FORMAT_RG32F, 2051, 1, 1, 599},
    {TEXSURF_SHAPE_2D_LAYERED, TEXSURF_FORMAT_RGB10A2, 1059, 3, 1, 701},
    {TEXSURF_SHAPE_CUBE, TEXSURF_FORMAT_RGBA16F, 451, 451, 1, 1},
    {TEXSURF_SHAPE_CUBE_LAYERED, TEXSURF_FORMAT_RG32_SINT, 231, 231, 1, 4},
};

START_TEST(large_copies_by_kernel)
{
    rng rng = {(uint64_t)_i};
    texsurf_array_desc desc =
        *TEXSURF_ARRAY_DESC(.shape = large[_i].shape, .format = large[_i].format,
                            .width = large[_i].width, .height = large[_i].height,
                            .depth = large[_i].depth, .layers = large[_i].layers,
                            .levels = 1 + (uint32_t)_i % 2);
    twins first = random_twins(&rng, gpu, &desc);
    twins second = random_twins(&rng, gpu, &desc);

    texsurf_region all = whole_level(&first, 0);
    texsurf_region right = all;
    right.x = 16;
    right.width -= 19;
    texsurf_region left = right;
    left.x = 0;
    check_write(&rng, &first, &all, gpu, DEVICE, PADDED);
    check_write(&rng, &first, &right, gpu, DEVICE, PADDED);
    check_read(&rng, &first, &right, gpu, DEVICE, PADDED);
    check_read(&rng, &first, &all, gpu, DEVICE, TIGHT);
    check_copy(&second, &left, &first, &right);
    check_clear(&rng, &second, &right);
    /* Rows at every alignment, on both sides. */
    right.x = 3;
    check_write(&rng, &first, &all, gpu, DEVICE, TIGHT);
    check_clear(&rng, &second, &right);
    /* More than one piece of the staging memory, for the larger ones. */
    check_write(&rng, &first, &all, gpu, PAGEABLE, SCRAMBLED);
    check_read(&rng, &first, &all, gpu, PAGEABLE, SCRAMBLED);
    release_twins(&first);
    release_twins(&second);
}
END_TEST

/* So large that kernels are chosen though a row has a narrow head and tail. */
START_TEST(rows_at_every_alignment)
{
    static const texsurf_format formats[] = {TEXSURF_FORMAT_R8, TEXSURF_FORMAT_RG8,
                                             TEXSURF_FORMAT_R32F, TEXSURF_FORMAT_RGBA16};
    rng rng = {(uint64_t)_i};
    uint32_t width = 4096 / info_of(formats[_i]).block_bytes + 1;
    twins twins = random_twins(&rng, gpu,
                               TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D, .format = formats[_i],
                                                  .width = width + 3, .height = 77, .depth = 41));
    texsurf_region region = whole_level(&twins, 0);
    region.x = 1;
    region.width = width;
    check_write(&rng, &twins, &region, gpu, DEVICE, TIGHT);
    check_read(&rng, &twins, &region, gpu, DEVICE, TIGHT);
    release_twins(&twins);
}
END_TEST

START_TEST(pageable_memory_on_threads)
{
    rng rng = {(uint64_t)_i};
    texsurf_context *context;
    ASSERT_OK(texsurf_context_create(TEXSURF_CONTEXT_DESC(.copy_threads = 99), &context, &err));
    bool volume = _i % 2;
    twins twins = random_twins(
        &rng, context,
        TEXSURF_ARRAY_DESC(.shape = volume ? TEXSURF_SHAPE_3D : TEXSURF_SHAPE_2D_LAYERED,
                           .format = TEXSURF_FORMAT_RGBA32F, .width = volume ? 101 : 601,
                           .height = 301, .depth = volume ? 61 : 1, .layers = volume ? 1 : 7));
    texsurf_region region = whole_level(&twins, 0);
    region.x = 2;
    region.width -= 3;
    check_write(&rng, &twins, &region, context, PAGEABLE, _i / 2);
    check_read(&rng, &twins, &region, context, PAGEABLE, _i / 2);
    release_twins(&twins);
    texsurf_context_release(context);
}
END_TEST

START_TEST(arrays_too_large_for_surfaces)
{
    rng rng = {(uint64_t)_i};
    twins twins = random_twins(
        &rng, gpu,
        _i ? TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D, .format = TEXSURF_FORMAT_RGBA8,
                                .width = 100001)
           : TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D, .format = TEXSURF_FORMAT_RG16,
                                .width = 3, .height = 2, .depth = 20001));
    ck_assert(!(twins.desc.flags & TEXSURF_ARRAY_SURFACE));
    check_every_memory(&rng, &twins, gpu);
    texsurf_region region = random_region(&rng, &twins);
    check_clear(&rng, &twins, &region);
    release_twins(&twins);
}
END_TEST

START_TEST(slices_layers_and_faces_stand_for_one_another)
{
    rng rng = {1};
    twins cubes =
        random_twins(&rng, gpu,
                     TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_CUBE_LAYERED,
                                        .format = TEXSURF_FORMAT_BC1, .width = 20, .layers = 3));
    twins volume =
        random_twins(&rng, gpu,
                     TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D, .format = TEXSURF_FORMAT_RG32F,
                                        .width = 7, .height = 6, .depth = 9));
    texsurf_region faces = whole_level(&cubes, 0);
    faces.face = 3;
    faces.faces = 2;
    texsurf_region slices = *TEXSURF_REGION(.x = 1, .y = 1, .z = 2, .width = 5, .height = 5,
                                            .depth = 6, .layers = 1, .faces = 1);
    check_copy(&volume, &slices, &cubes, &faces);
    slices.z = 0;
    check_copy(&cubes, &faces, &volume, &slices);
    ASSERT_RULE(texsurf_array_copy(volume.array, &slices, volume.array, &slices, NULL, &err),
                COPY_OVERLAP);
    release_twins(&cubes);
    release_twins(&volume);
}
END_TEST

START_TEST(between_contexts)
{
    rng rng = {(uint64_t)_i};
    texsurf_context *other;
    ASSERT_OK(texsurf_context_create(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE), &other,
                                     &err));
    for (texsurf_shape shape = 1; shape <= LAST_SHAPE; shape++) {
        texsurf_array_desc desc = random_desc(&rng, shape, TEXSURF_FORMAT_RGBA16, 30);
        twins here = random_twins(&rng, gpu, &desc);
        twins there = random_twins(&rng, other, &desc);
        ASSERT_OK(texsurf_stream_wait(gpu, NULL, other, NULL, &err));
        texsurf_region region = random_region(&rng, &here);
        check_copy(&here, &region, &there, &region);
        region = random_region(&rng, &here);
        check_copy(&there, &region, &here, &region);
        if (shape == TEXSURF_SHAPE_3D)
            check_every_memory(&rng, &here, other);
        release_twins(&here);
        release_twins(&there);
    }
    texsurf_context_release(other);
}
END_TEST

START_TEST(between_memories)
{
    enum {
        WAYS = MEMORY_KINDS * LAYOUT_KINDS
    };
    rng rng = {(uint64_t)_i};
    texsurf_format format = random_between(&rng, 1, LAST_PLAIN_FORMAT);
    uint32_t count[] = {random_between(&rng, 1, 40), random_between(&rng, 1, 9),
                        random_between(&rng, 1, 4)};
    memory from =
        random_memory(&rng, gpu, format, count, _i % MEMORY_KINDS, _i % WAYS / MEMORY_KINDS);
    memory to = random_memory(&rng, gpu, format, count, _i / WAYS % MEMORY_KINDS,
                              _i / WAYS % WAYS / MEMORY_KINDS);
    check_between_memories(to, from, format, count);
}
END_TEST

START_TEST(with_a_driver_too_old_for_the_kernels)
{
    texsurf_context *old;
    ASSERT_OK(texsurf_context_create(NULL, &old, &err));
    atomic_store(&old->builtins.refusal, CUDA_ERROR_UNSUPPORTED_PTX_VERSION);

    rng rng = {(uint64_t)_i};
    texsurf_array_desc desc = random_desc(&rng, shape_of_pair(_i), format_of_pair(5 * _i), 27);
    twins twins = random_twins(&rng, old, &desc);
    check_every_memory(&rng, &twins, old);
    texsurf_region region = random_region(&rng, &twins);
    check_clear(&rng, &twins, &region);
    if (twins.desc.levels > 1) {
        ck_assert_uint_eq(texsurf_array_generate_mips(twins.array, NULL, NULL, &err),
                          TEXSURF_E_OLD_DRIVER);
        ASSERT_SAYS("upgrade the driver");
    }
    release_twins(&twins);
    texsurf_context_release(old);
}
END_TEST

SUITE("copies")
{
    tcase_add_loop_test(tests, with_a_driver_too_old_for_the_kernels, 0, PLAIN_PAIRS / 5);
    tcase_add_loop_test(tests, regions_of_every_shape_and_format, 0, ALL_PAIRS);
    tcase_add_loop_test(tests, large_copies_by_kernel, 0, COUNT_OF(large));
    tcase_add_loop_test(tests, rows_at_every_alignment, 0, 4);
    tcase_add_loop_test(tests, pageable_memory_on_threads, 0, 2 * LAYOUT_KINDS);
    tcase_add_loop_test(tests, arrays_too_large_for_surfaces, 0, 2);
    tcase_add_test(tests, slices_layers_and_faces_stand_for_one_another);
    tcase_add_test(tests, between_contexts);
    tcase_add_loop_test(tests, between_memories, 0, 2 * 81);
}
