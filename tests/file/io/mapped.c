/* Images that lie in their files: mapped ones, and drafts. */
#include "file/common.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const texsurf_array_desc *const volume =
    TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_RG16, 61, 50, 7);

/* By the system's own list. */
static bool lies_in_a_file(const texsurf_image *image)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    uintptr_t address = (uintptr_t)texsurf_image_get_data(image, 0);
    bool found = false;
    for (char line[4400], *rest; fgets(line, sizeof line, maps);) {
        if (strtoull(line, &rest, 16) <= address && address < strtoull(rest + 1, NULL, 16))
            found = strchr(line, '/');
    }
    fclose(maps);
    return found;
}

static int count_files(void)
{
    int count = 0;
    DIR *folder = opendir(".");
    ck_assert_ptr_nonnull(folder);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count - 2;
}

static const struct {
    const char *path;
    texsurf_byte_order order;
    bool is_mapped;
} files[] = {{"a.npy", 0, true},
             {"a.raw", 0, true},
             {"a.raw", TEXSURF_BYTE_ORDER_BIG, false},
             {"a.ktx2", 0, false}};

static texsurf_status map(const char *path, const char *beside, texsurf_load_options *options,
                          int piece, texsurf_image **out)
{
    texsurf_file *file;
    options->desc = options->desc ? options->desc : volume;
    ASSERT_OK(texsurf_file_open(path, options, &file, &err));
    if (piece >= 0)
        ASSERT_OK(texsurf_file_select_piece(file, (uint32_t)piece, &err));
    texsurf_status status = texsurf_file_map(file, beside, out, &err);
    texsurf_file_release(file);
    return status;
}

START_TEST(a_mapped_image_is_the_one_that_is_read)
{
    texsurf_image *image = noise(&(rng){1}, volume), *mapped, *slice;
    texsurf_load_options *options = TEXSURF_LOAD_OPTIONS(.byte_order = files[_i].order);
    ASSERT_OK(texsurf_file_save(image, files[_i].path,
                                TEXSURF_SAVE_OPTIONS(.byte_order = files[_i].order), &err));
    ASSERT_OK(map(files[_i].path, NULL, options, -1, &mapped));
    ck_assert(lies_in_a_file(mapped) == files[_i].is_mapped);
    ck_assert(same_texels(mapped, image));
    ASSERT_OK(texsurf_image_clear(mapped, NULL, (double[4]){0}, &err));
    texsurf_image_release(mapped);

    ASSERT_OK(map(files[_i].path, NULL, options, 5, &mapped));
    ASSERT_OK(texsurf_image_unstack(image, 5, &slice, &err));
    assert_copy(mapped, slice);
    options->max_bytes = 100;
    ASSERT_RULE(map(files[_i].path, "out", options, -1, &mapped), FILE_LIMIT);
    texsurf_image_release(slice);
    texsurf_image_release(image);
}
END_TEST

START_TEST(what_needs_converting_lies_in_a_nameless_file)
{
    texsurf_image *image = noise(&(rng){3}, volume), *mapped, *slice;
    texsurf_load_options *options = TEXSURF_LOAD_OPTIONS(.byte_order = TEXSURF_BYTE_ORDER_BIG);
    ASSERT_OK(texsurf_file_save(image, "a.raw",
                                TEXSURF_SAVE_OPTIONS(.byte_order = TEXSURF_BYTE_ORDER_BIG), &err));
    ASSERT_OK(map("a.raw", "a.raw", options, -1, &mapped));
    ck_assert(lies_in_a_file(mapped) && same_texels(mapped, image));
    texsurf_image_release(mapped);

    ASSERT_OK(map("a.raw", "out", options, 5, &mapped));
    ck_assert(lies_in_a_file(mapped));
    ck_assert_int_eq(count_files(), 1);
    ASSERT_OK(texsurf_image_unstack(image, 5, &slice, &err));
    assert_copy(mapped, slice);

    ASSERT_OK(map("a.raw", ".", options, -1, &mapped));
    ck_assert(!lies_in_a_file(mapped) && same_texels(mapped, image));
    texsurf_image_release(mapped);
    ck_assert_uint_eq(map("a.raw", "missing/out", options, -1, &mapped), TEXSURF_E_IO);
    ASSERT_SAYS("a temporary file of 85400 bytes beside missing/out: cannot create");
    options->max_bytes = 100;
    ASSERT_RULE(map("a.raw", "out", options, -1, &mapped), FILE_LIMIT);
    texsurf_image_release(slice);
    texsurf_image_release(image);
}
END_TEST

START_TEST(only_what_is_read_meets_the_default_limit)
{
    texsurf_image *mapped;
    write_file("vast.raw", (blob){calloc(1, 1), 1});
    ck_assert_int_eq(truncate("vast.raw", (off_t)201 << 30), 0);
    texsurf_load_options *options =
        TEXSURF_LOAD_OPTIONS(.desc = TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R16, 4096,
                                                        4096, 6400));
    ASSERT_OK(map("vast.raw", NULL, options, -1, &mapped));
    ck_assert_uint_eq(*texel_at(mapped, 0, 4095, 4095, 6399), 0);
    texsurf_image_release(mapped);
    options->offset = 1;
    ASSERT_RULE(map("vast.raw", NULL, options, -1, &mapped), FILE_LIMIT);
}
END_TEST

START_TEST(a_draft_becomes_the_file_that_a_save_writes)
{
    const char *path = files[_i].path;
    texsurf_save_options *options = TEXSURF_SAVE_OPTIONS(.byte_order = files[_i].order);
    texsurf_image *image = noise(&(rng){2}, volume);
    ASSERT_OK(texsurf_file_save(image, path, options, &err));
    blob want = read_file(path);

    for (int is_saved = 0; is_saved < 2; is_saved++) {
        texsurf_draft *draft;
        write_file(path, (blob){calloc(1, 3), 3});
        ASSERT_OK(texsurf_draft_create(volume, path, options, &draft, &err));
        ck_assert(lies_in_a_file(texsurf_draft_get_image(draft)) == files[_i].is_mapped);
        ASSERT_OK(texsurf_image_copy(texsurf_draft_get_image(draft), NULL, image, NULL, &err));
        if (is_saved) {
            ASSERT_OK(texsurf_draft_save(draft, &err));
            ck_assert_uint_eq(texsurf_draft_save(draft, &err), TEXSURF_E_IO);
        }
        texsurf_draft_release(draft);

        blob got = read_file(path);
        ck_assert_uint_eq(got.size, is_saved ? want.size : 3);
        ck_assert(!is_saved || memcmp(got.data, want.data, want.size) == 0);
        ck_assert_int_eq(count_files(), 1);
        free(got.data);
    }
    free(want.data);
    texsurf_image_release(image);
}
END_TEST

START_TEST(a_draft_that_no_disk_holds_is_refused_at_once)
{
    texsurf_draft *draft;
    ck_assert_uint_eq(texsurf_draft_create(TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R8,
                                                              1 << 20, 1 << 20, 1 << 20),
                                           "vast.npy", NULL, &draft, &err),
                      TEXSURF_E_IO);
    ASSERT_SAYS("vast.npy: cannot make room");
    ck_assert_int_eq(count_files(), 0);
}
END_TEST

SUITE("mapped")
{
    add_scratch_fixture(tests);
    tcase_add_loop_test(tests, a_mapped_image_is_the_one_that_is_read, 0, COUNT_OF(files));
    tcase_add_test(tests, what_needs_converting_lies_in_a_nameless_file);
    tcase_add_test(tests, only_what_is_read_meets_the_default_limit);
    tcase_add_loop_test(tests, a_draft_becomes_the_file_that_a_save_writes, 0, COUNT_OF(files));
    tcase_add_test(tests, a_draft_that_no_disk_holds_is_refused_at_once);
}
