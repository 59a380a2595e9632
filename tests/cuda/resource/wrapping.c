/* A wrapped handle is described by the driver alone, and works as the owned one does. */
#include "cuda/fixtures.h"

static void count_call(void *calls)
{
    ++*(int *)calls;
}

START_TEST(arrays_of_every_shape_and_format)
{
    rng rng = {(uint64_t)_i};
    texsurf_array_desc desc = random_desc(&rng, shape_of_pair(_i), format_of_pair(_i), 21);
    desc.levels = _i % 2 ? desc.levels : 1;
    if (is_refused(&desc))
        return;
    twins owned = random_twins(&rng, gpu, &desc);

    int calls = 0;
    twins borrowed = {.image = owned.image};
    const texsurf_loan *loan = TEXSURF_LOAN(.done = count_call, .user = &calls);
    struct CUmipmappedArray_st *chain = texsurf_array_get_mipmapped_handle(owned.array);
    ASSERT_OK(
        chain ? texsurf_array_wrap_mipmapped(gpu, chain, desc.format, loan, &borrowed.array, &err)
              : texsurf_array_wrap(gpu, texsurf_array_get_handle(owned.array, 0), desc.format, loan,
                                   &borrowed.array, &err));
    texsurf_array_get_desc(borrowed.array, &borrowed.desc, sizeof borrowed.desc);
    ck_assert_mem_eq(&borrowed.desc, &owned.desc, sizeof desc);

    texsurf_region region = random_region(&rng, &owned);
    ASSERT_OK(texsurf_array_clear(borrowed.array, &region, NULL, NULL, &err));
    ASSERT_OK(texsurf_image_clear(owned.image, &region, NULL, &err));
    texsurf_array_release(borrowed.array);
    ASSERT_OK(texsurf_context_collect(gpu, &err));
    ck_assert_int_eq(calls, 1);
    assert_alike(&owned, "a clear through the wrapper");
    release_twins(&owned);
}
END_TEST

START_TEST(an_array_is_unorm_unless_named)
{
    texsurf_array *owned;
    texsurf_array *borrowed;
    texsurf_array_desc desc = *TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D,
                                                  .format = TEXSURF_FORMAT_RGBA8_UINT, .width = 5);
    ASSERT_OK(texsurf_array_create(gpu, &desc, &owned, &err));
    struct CUarray_st *handle = texsurf_array_get_handle(owned, 0);
    ASSERT_RULE(texsurf_array_wrap(gpu, handle, TEXSURF_FORMAT_R32F, NULL, &borrowed, &err),
                CONFLICTING_FIELDS);
    ASSERT_OK(texsurf_array_wrap(gpu, handle, 0, NULL, &borrowed, &err));
    texsurf_array_get_desc(borrowed, &desc, sizeof desc);
    ck_assert_uint_eq(desc.format, TEXSURF_FORMAT_RGBA8);
    texsurf_array_release(borrowed);
    texsurf_array_release(owned);
}
END_TEST

START_TEST(surfaces_of_every_shape)
{
    rng rng = {(uint64_t)_i};
    texsurf_array_desc desc = random_desc(&rng, (texsurf_shape)_i, TEXSURF_FORMAT_RG16F, 40);
    twins twins = random_twins(&rng, gpu, &desc);
    for (uint32_t level = 0; level < twins.desc.levels; level++) {
        texsurf_surface *owned;
        texsurf_surface *borrowed;
        texsurf_array_desc descs[2];
        ASSERT_OK(texsurf_surface_create(twins.array, level, &owned, &err));
        ASSERT_OK(
            texsurf_surface_wrap(gpu, texsurf_surface_get_handle(owned), NULL, &borrowed, &err));
        texsurf_surface_get_desc(owned, &descs[0], sizeof desc);
        texsurf_surface_get_desc(borrowed, &descs[1], sizeof desc);
        ck_assert_uint_eq(descs[0].width, level_of(twins.image, level).width);
        ck_assert_mem_eq(&descs[0], &descs[1], sizeof desc);
        texsurf_surface_release(borrowed);
        texsurf_surface_release(owned);
    }
    release_twins(&twins);
}
END_TEST

START_TEST(unknown_handles_are_named)
{
    texsurf_texture *texture;
    texsurf_surface *surface;
    ASSERT_RULE(texsurf_texture_wrap(gpu, 999999, NULL, &texture, &err), FOREIGN_HANDLE);
    ASSERT_RULE(texsurf_surface_wrap(gpu, 999999, NULL, &surface, &err), FOREIGN_HANDLE);
}
END_TEST

SUITE("wrapping")
{
    tcase_add_loop_test(tests, arrays_of_every_shape_and_format, 0, ALL_PAIRS);
    tcase_add_test(tests, an_array_is_unorm_unless_named);
    tcase_add_loop_test(tests, surfaces_of_every_shape, 1, LAST_SHAPE + 1);
    tcase_add_test(tests, unknown_handles_are_named);
}
