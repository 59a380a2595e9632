/* Making, borrowing and taking apart images, and their metadata. */
#include "support/texels.h"

static void count_call(void *calls)
{
    ++*(int *)calls;
}

START_TEST(a_loan_ends_with_the_last_reference)
{
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D, .format = TEXSURF_FORMAT_R32F, .width = 3);
    float data[4];
    int calls = 0;
    const texsurf_loan *loan = TEXSURF_LOAN(.done = count_call, .user = &calls);
    texsurf_image *image;
    ASSERT_RULE(texsurf_image_wrap(desc, data, 11, loan, &image, &err), MEMORY_BOUNDS);
    ASSERT_RULE(texsurf_image_wrap(desc, (char *)data + 2, 12, loan, &image, &err),
                IMAGE_ALIGNMENT);
    ASSERT_RULE(texsurf_image_wrap(desc, NULL, 12, loan, &image, &err), NULL_ARG);
    ASSERT_RULE(texsurf_image_wrap(desc, data, 12, TEXSURF_LOAN(.reserved = 1), &image, &err),
                UNKNOWN_VALUE);
    ASSERT_SAYS("loan.reserved");
    ck_assert_ptr_null(image);

    ASSERT_OK(texsurf_image_wrap(desc, data, 12, loan, &image, &err));
    ck_assert_ptr_eq(texsurf_image_get_data(image, 0), data);
    ck_assert_ptr_null(texsurf_image_get_data(image, 1));
    texsurf_image_release(texsurf_image_retain(image));
    ck_assert_int_eq(calls, 0);
    texsurf_image_release(image);
    ck_assert_int_eq(calls, 1);
}
END_TEST

START_TEST(metadata_is_sorted_replaced_and_removed)
{
    rng rng = {1};
    texsurf_array_desc desc = random_desc(&rng, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R8, 4);
    texsurf_image *image = random_image(&rng, &desc);
    ASSERT_OK(texsurf_image_set_metadata(image, "c", "gone", 4, &err));
    ASSERT_OK(texsurf_image_set_metadata(image, "d", "x\0yz", 4, &err));
    ASSERT_OK(texsurf_image_set_metadata(image, "a", "", 0, &err));
    ASSERT_OK(texsurf_image_set_metadata(image, "c", NULL, 0, &err));
    ASSERT_OK(texsurf_image_set_metadata(image, texsurf_image_get_metadata_key(image, 1),
                                         texsurf_image_get_metadata(image, "d", NULL), 3, &err));
    ASSERT_RULE(texsurf_image_set_metadata(image, "", "x", 1, &err), METADATA_KEY);

    texsurf_image *copy = copy_of(image);
    texsurf_image_release(image);
    size_t size;
    ck_assert_str_eq(texsurf_image_get_metadata_key(copy, 0), "a");
    ck_assert_str_eq(texsurf_image_get_metadata_key(copy, 1), "d");
    ck_assert_ptr_null(texsurf_image_get_metadata_key(copy, 2));
    ck_assert_mem_eq(texsurf_image_get_metadata(copy, "d", &size), "x\0y", 4);
    ck_assert_uint_eq(size, 3);
    ck_assert_ptr_null(texsurf_image_get_metadata(copy, "c", &size));
    texsurf_image_release(copy);
}
END_TEST

START_TEST(extract_takes_levels_layers_and_a_format)
{
    rng rng = {2};
    texsurf_image *image = random_image(
        &rng, TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_CUBE_LAYERED, .width = 12, .layers = 3,
                                 .format = TEXSURF_FORMAT_RG32_UINT, .levels = 4));
    texsurf_image *part;
    ASSERT_OK(texsurf_image_extract(
        image, TEXSURF_VIEW(.format = TEXSURF_FORMAT_BC1, .level = 1, .levels = 2, .layer = 1),
        &part, &err));
    ck_assert_uint_eq(desc_of(part).width, 24);
    ck_assert_uint_eq(desc_of(part).layers, 2);
    for (uint32_t level = 0; level < 2; level++)
        ck_assert_mem_eq(texel_at(part, level, 0, 0, 0), texel_at(image, level + 1, 0, 0, 6),
                         level_of(part, level).bytes);
    texsurf_image_release(part);

    ASSERT_RULE(texsurf_image_extract(image, TEXSURF_VIEW(.level = 4), &part, &err), LEVEL_RANGE);
    ASSERT_RULE(texsurf_image_extract(image, TEXSURF_VIEW(.layer = 1, .layers = 3), &part, &err),
                LAYER_RANGE);
    ASSERT_RULE(
        texsurf_image_extract(image, TEXSURF_VIEW(.format = TEXSURF_FORMAT_R8), &part, &err),
        VIEW_SIZE);
    ASSERT_RULE(
        texsurf_image_extract(image, TEXSURF_VIEW(.format = TEXSURF_FORMAT_BC1), &part, &err),
        VIEW_BLOCK_LEVELS);
    texsurf_image_release(image);
}
END_TEST

START_TEST(gained_levels_are_zero)
{
    rng rng = {3};
    texsurf_image *image =
        random_image(&rng, TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D,
                                              .format = TEXSURF_FORMAT_R8, .width = 9));
    texsurf_image *chain;
    ASSERT_RULE(texsurf_image_with_levels(image, 5, &chain, &err), LEVEL_COUNT);
    ASSERT_OK(texsurf_image_with_levels(image, TEXSURF_LEVELS_ALL, &chain, &err));
    ck_assert_uint_eq(texsurf_image_get_size(chain), 9 + 4 + 2 + 1);
    ck_assert_mem_eq(texsurf_image_get_data(chain, 0), texsurf_image_get_data(image, 0), 9);
    ck_assert_mem_eq(texsurf_image_get_data(chain, 1), (char[7]){0}, 7);
    texsurf_image_release(image);
    texsurf_image_release(chain);
}
END_TEST

START_TEST(levels_change_in_place_only_for_a_sole_owner)
{
    const texsurf_array_desc *desc = TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_1D, TEXSURF_FORMAT_R8, 4);
    char lent[] = "abcd";
    texsurf_image *image;
    ASSERT_OK(texsurf_image_wrap(desc, lent, 4, NULL, &image, &err));
    ASSERT_OK(texsurf_image_change_levels(&image, 2, &err));
    ck_assert_ptr_ne(texsurf_image_get_data(image, 0), lent);

    texsurf_image *before = image;
    ASSERT_RULE(texsurf_image_change_levels(&image, 4, &err), LEVEL_COUNT);
    ASSERT_OK(texsurf_image_change_levels(&image, TEXSURF_LEVELS_ALL, &err));
    ck_assert_ptr_eq(image, before);
    ck_assert_mem_eq(texsurf_image_get_data(image, 0), "abcd\0\0", 7);

    texsurf_image_retain(before);
    ASSERT_OK(texsurf_image_change_levels(&image, 1, &err));
    ck_assert_uint_eq(texsurf_image_get_size(before), 7);
    ck_assert_uint_eq(texsurf_image_get_size(image), 4);
    texsurf_image_release(before);
    texsurf_image_release(image);
}
END_TEST

START_TEST(unstacking_drops_one_axis_at_a_time)
{
    rng rng = {4};
    texsurf_image *cubes = random_image(
        &rng, TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_CUBE_LAYERED, .format = TEXSURF_FORMAT_R8,
                                 .width = 4, .layers = 3, .levels = 2));
    texsurf_image *cube, *face;
    ASSERT_OK(texsurf_image_set_metadata(cubes, "key", "kept", 4, &err));
    ASSERT_RULE(texsurf_image_unstack(cubes, 3, &cube, &err), LAYER_RANGE);
    ASSERT_OK(texsurf_image_unstack(cubes, 2, &cube, &err));
    ASSERT_RULE(texsurf_image_unstack(cube, 6, &face, &err), LAYER_RANGE);
    ASSERT_OK(texsurf_image_unstack(cube, 5, &face, &err));
    ck_assert_mem_eq(texsurf_image_get_data(face, 1),
                     (char *)texsurf_image_get_data(cubes, 1) + (size_t)17 * 4, 4);
    ck_assert_str_eq(texsurf_image_get_metadata(face, "key", NULL), "kept");

    texsurf_array_desc desc;
    char text[128];
    texsurf_image_get_desc(face, &desc, sizeof desc);
    ck_assert_str_eq(texsurf_array_desc_to_text(&desc, text, sizeof text), "2d 4x4 r8, 2 levels");
    ck_assert_str_eq(texsurf_array_desc_to_text(&desc, text, 3), "2d");
    ck_assert_str_eq(texsurf_array_desc_to_text(NULL, text, sizeof text), "");
    texsurf_image_release(face);
    texsurf_image_release(cube);
    texsurf_image_release(cubes);
}
END_TEST

SUITE("image")
{
    tcase_add_test(tests, a_loan_ends_with_the_last_reference);
    tcase_add_test(tests, metadata_is_sorted_replaced_and_removed);
    tcase_add_test(tests, extract_takes_levels_layers_and_a_format);
    tcase_add_test(tests, gained_levels_are_zero);
    tcase_add_test(tests, levels_change_in_place_only_for_a_sole_owner);
    tcase_add_test(tests, unstacking_drops_one_axis_at_a_time);
}
