/* The arrays that are laid over one another, and what is left where that fails. */
#include "copy/job.h"
#include "cuda/sent.h"

#include <unistd.h>

static texsurf_array *create(const texsurf_array_desc *desc)
{
    texsurf_array *array;
    double_set_capacity(UINT64_C(64) << 30);
    double_start_log();
    ASSERT_OK(texsurf_array_create(context, desc, &array, &err));
    return array;
}

static void assert_chain(unsigned index, uint64_t offset, unsigned levels,
                         CUDA_ARRAY3D_DESCRIPTOR desc)
{
    const double_array *got = &sent->array[index];
    const double_array *want = &(double_array){NULL, desc, levels, true, offset};
    ASSERT_FIELD(imported);
    ASSERT_FIELD(offset);
    ASSERT_FIELD(levels);
    ASSERT_FIELD(desc.Width);
    ASSERT_FIELD(desc.Height);
    ASSERT_FIELD(desc.Depth);
    ASSERT_FIELD(desc.Format);
    ASSERT_FIELD(desc.NumChannels);
    ASSERT_FIELD(desc.Flags);
}

static CUarray logged_level(unsigned index, unsigned level)
{
    CUarray array;
    cuCtxPushCurrent(texsurf_context_get_handle(context));
    cuMipmappedArrayGetLevel(&array, (CUmipmappedArray)(uintptr_t)sent->array[index].handle, level);
    cuCtxPopCurrent(NULL);
    return array;
}

#define HUGE_DESC                                                                                  \
    TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_RGBA32F,                \
                       .width = 16384, .height = 16384, .levels = 15)
#define TRILINEAR TEXSURF_SAMPLER(.normalized = 1, .mip_filter = TEXSURF_MIP_FILTER_LINEAR)

START_TEST(far_levels_come_from_a_tail_of_the_chain)
{
    texsurf_array *array = create(HUGE_DESC);
    const unsigned flags = CUDA_ARRAY3D_SURFACE_LDST;
    ck_assert_uint_eq(sent->arrays, 2);
    assert_chain(0, 0, 15,
                 (CUDA_ARRAY3D_DESCRIPTOR){16384, 16384, 0, CU_AD_FORMAT_FLOAT, 4, flags});
    assert_chain(1, UINT64_C(1) << 32, 14,
                 (CUDA_ARRAY3D_DESCRIPTOR){8192, 8192, 0, CU_AD_FORMAT_FLOAT, 4, flags});
    ck_assert_ptr_eq(texsurf_array_get_mipmapped_handle(array), sent->array[0].handle);
    for (unsigned level = 0; level < 15; level++)
        ck_assert_ptr_eq(texsurf_array_get_handle(array, level),
                         level ? logged_level(1, level - 1) : logged_level(0, 0));

    double_object texture =
        object_of(texsurf_texture_get_handle(new_texture(array, TRILINEAR, NULL)));
    ck_assert_ptr_eq(texture.resource.res.mipmap.hMipmappedArray,
                     texsurf_array_get_mipmapped_handle(array));
    ck_assert_float_eq(texture.sampler.maxMipmapLevelClamp, 14);
    texsurf_array_release(array);
}
END_TEST

START_TEST(without_shared_memory_far_levels_are_arrays_of_their_own)
{
    static const double_fault faults[] = {
        {CUDA_ERROR_NOT_SUPPORTED, .function = "cuMemCreate"},
        {CUDA_ERROR_NOT_SUPPORTED, .function = "cuMemExportToShareableHandle"},
        {CUDA_ERROR_NOT_SUPPORTED, .function = "cuImportExternalMemory"},
        {CUDA_ERROR_INVALID_VALUE, "cuExternalMemoryGetMappedMipmappedArray", .skip = 1},
    };
    int free_descriptor = dup(STDERR_FILENO);
    close(free_descriptor);
    double_plan(faults[_i]);
    texsurf_array *array = create(HUGE_DESC);
    ck_assert_ptr_nonnull(double_struck());
    ck_assert_int_eq(close(free_descriptor), -1);
    ck_assert_ptr_eq(texsurf_array_get_handle(array, 14), sent->array[sent->arrays - 1].handle);

    texsurf_texture *texture;
    ASSERT_RULE(texsurf_texture_create(array, TRILINEAR, NULL, &texture, &err), CHAIN_OFFSET);
    new_texture(array, NULL, TEXSURF_VIEW(.level = 3));
    texsurf_array_release(array);
}
END_TEST

/* Level 5 has 24 rows of blocks, and would have 23 of integers. */
START_TEST(kernels_reach_blocks_through_integers)
{
    uint64_t memory = new_memory(12 << 20);
    texsurf_array *array =
        create(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = TEXSURF_FORMAT_BC7,
                                  .width = 4096, .height = 3000, .levels = 13));
    assert_chain(0, 0, 13, (CUDA_ARRAY3D_DESCRIPTOR){4096, 3000, 0, CU_AD_FORMAT_BC7_UNORM, 4, 0});
    assert_chain(1, 0, 5,
                 (CUDA_ARRAY3D_DESCRIPTOR){1024, 752, 0, CU_AD_FORMAT_UNSIGNED_INT32, 4,
                                           CUDA_ARRAY3D_SURFACE_LDST});
    ck_assert_ptr_eq(texsurf_array_get_handle(array, 1), logged_level(0, 1));

    for (uint32_t level = 1; level <= 5; level += 4)
        ASSERT_OK(texsurf_array_write(array, TEXSURF_REGION(.level = level),
                                      TEXSURF_SOURCE(.device = memory), stream, &err));
    const txs_copy_job *job = JOB(txs_copy_job, 0, "copy_wide");
    ck_assert_ptr_eq(object_of(job->to.base).resource.res.array.hArray, logged_level(1, 1));
    ck_assert(job->count[0] == 8192 && job->count[1] == 375);
    ck_assert_ptr_eq(sent->copy[0].to.array, logged_level(0, 5));
    texsurf_array_release(array);
}
END_TEST

/* On an H100 these layers lie 49,152 bytes apart, and those of the integers 45,056. */
START_TEST(layers_that_would_part_get_no_integers)
{
    texsurf_array *array =
        create(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D_LAYERED, .format = TEXSURF_FORMAT_BC1,
                                  .width = 256, .height = 256, .layers = 256, .levels = 9));
    ck_assert(sent->arrays == 1 && !sent->array[0].imported);
    texsurf_array_release(array);
}
END_TEST

SUITE("aliased")
{
    add_sent_fixture(tests);
    tcase_add_test(tests, far_levels_come_from_a_tail_of_the_chain);
    tcase_add_loop_test(tests, without_shared_memory_far_levels_are_arrays_of_their_own, 0, 4);
    tcase_add_test(tests, kernels_reach_blocks_through_integers);
    tcase_add_test(tests, layers_that_would_part_get_no_integers);
}
