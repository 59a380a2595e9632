/* Files that other programs wrote, into arrays and out again. */
#include "file/manifest.h"
#include "support/gpu.h"

START_TEST(a_file_keeps_its_texels_through_an_array)
{
    const manifest_row *row = manifest_get_row(_i);
    texsurf_image *image = load_listed(row->name);
    texsurf_array *array;
    if (texsurf_array_create_from_image(gpu, image, NULL, &array, &err) != TEXSURF_OK)
        ck_abort_msg("%s: %s", row->name, err.message);

    texsurf_array_desc desc = desc_of(image);
    texsurf_image *copy = noise(&(rng){1}, &desc);
    ASSERT_OK(texsurf_array_read_image(array, copy, NULL, &err));
    assert_copy(copy, image);
    texsurf_array_release(array);
    texsurf_image_release(image);
}
END_TEST

SUITE("public files")
{
    for (int i = 0; i < manifest_count_rows(); i++) {
        if (is_readable(manifest_get_row(i)))
            tcase_add_loop_test(tests, a_file_keeps_its_texels_through_an_array, i, i + 1);
    }
}
