/* One level, layer, face or slice of a file, and files inside gzip. */
#include "file/common.h"

#include <unistd.h>
#include <zlib.h>

static uint32_t count_pieces(const texsurf_array_desc *desc)
{
    return desc->shape == TEXSURF_SHAPE_CUBE ? 6 : desc->depth * desc->layers;
}

/* The limit has room for the part alone, unless that may be a row of a stored picture. */
static void check_part(const texsurf_image *image, uint32_t level, uint32_t index)
{
    texsurf_image *one_level, *expected, *part;
    ASSERT_OK(
        texsurf_image_extract(image, TEXSURF_VIEW(.level = level, .levels = 1), &one_level, &err));
    texsurf_array_desc desc = desc_of(one_level);
    index %= count_pieces(&desc);
    ASSERT_OK(texsurf_image_unstack(one_level, index, &expected, &err));

    texsurf_file *file;
    desc = desc_of(image);
    uint64_t limit =
        texsurf_image_get_size(desc.shape == TEXSURF_SHAPE_1D_LAYERED ? image : expected);
    ASSERT_OK(texsurf_file_open("a", TEXSURF_LOAD_OPTIONS(.desc = &desc, .max_bytes = limit), &file,
                                &err));
    ASSERT_RULE(texsurf_file_select_level(file, desc.levels, &err), LEVEL_RANGE);
    ASSERT_OK(texsurf_file_select_level(file, level, &err));
    ASSERT_RULE(texsurf_file_select_piece(file, count_pieces(&desc), &err), LAYER_RANGE);
    ASSERT_OK(texsurf_file_select_piece(file, index, &err));
    ASSERT_OK(texsurf_file_read(file, &part, &err));
    assert_copy(part, expected);
    texsurf_file_release(file);
    texsurf_image_release(expected);
    texsurf_image_release(one_level);
}

START_TEST(a_part_is_that_of_the_whole)
{
    texsurf_file_type type = (texsurf_file_type)_i;
    bool holds_all = texsurf_file_type_get_features(type) & TEXSURF_FILE_HOLDS_ALL;
    rng rng = {type};
    for (uint32_t draw = 0; draw < LAST_FORMAT * LAST_SHAPE; draw++) {
        texsurf_format format = holds_all ? 1 + draw / LAST_SHAPE : TEXSURF_FORMAT_RGBA32F;
        texsurf_array_desc desc = random_desc(&rng, 1 + draw % LAST_SHAPE, format, 19);
        desc.levels = holds_all ? TEXSURF_LEVELS_ALL : 1;
        desc.flags = 0;
        texsurf_image *image = noise(&rng, &desc);
        texsurf_compression compression = type == TEXSURF_FILE_KTX2 ? draw / LAST_SHAPE % 3 : 0;
        ASSERT_OK(texsurf_file_save(image, "a", TEXSURF_SAVE_OPTIONS(type, compression), &err));
        check_part(image, random_between(&rng, 0, desc_of(image).levels - 1),
                   random_between(&rng, 0, 99));
        texsurf_image_release(image);
    }
}
END_TEST

START_TEST(what_follows_a_part_is_not_read)
{
    texsurf_image *image = noise(
        &(rng){1}, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D_LAYERED, TEXSURF_FORMAT_R32F, 64, 64, 1, 4));
    texsurf_array_desc desc = desc_of(image);
    write_file("a", saved(image, (texsurf_file_type)_i));
    texsurf_file *file;
    texsurf_image *part, *expected;
    ASSERT_OK(texsurf_file_open("a", TEXSURF_LOAD_OPTIONS(.desc = &desc), &file, &err));
    ck_assert_int_eq(truncate("a", (off_t)texsurf_image_get_size(image) * 3 / 4), 0);
    ASSERT_OK(texsurf_file_select_piece(file, 1, &err));
    ASSERT_OK(texsurf_file_read(file, &part, &err));
    ASSERT_OK(texsurf_image_unstack(image, 1, &expected, &err));
    assert_copy(part, expected);
    texsurf_file_release(file);
    texsurf_image_release(expected);
    texsurf_image_release(image);
}
END_TEST

/* In two members, as bgzip and `cat a.gz b.gz` make them. */
START_TEST(a_file_inside_gzip_is_read)
{
    texsurf_image *copy,
        *image =
            noise(&(rng){1}, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R32F, 40, 30));
    texsurf_file_type type = (texsurf_file_type)_i;
    blob file = saved(image, type);
    for (size_t half = 0, first = file.size / 2; half < 2; half++) {
        gzFile packed = gzopen("a", "ab");
        ck_assert(gzfwrite(file.data + half * first, half ? file.size - first : first, 1, packed));
        ck_assert_int_eq(gzclose(packed), Z_OK);
    }
    free(file.data);
    texsurf_array_desc desc = desc_of(image);
    ASSERT_OK(texsurf_file_load("a", TEXSURF_LOAD_OPTIONS(.desc = &desc), &copy, &err));
    assert_copy(copy, image);

    file = read_file("a");
    file.data[file.size - 8] ^= 1; /* Its checksum. */
    ASSERT_RULE(load_blob(file, &desc, NULL), FILE_DATA);
    texsurf_image_release(image);
}
END_TEST

/* The second half of the file is gone, which only unpacking it would show. */
START_TEST(gzip_is_unpacked_no_further_than_the_part)
{
    texsurf_image *part, *expected;
    texsurf_image *image =
        noise(&(rng){1}, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R8, 40, 30, 20));
    blob plain = saved(image, (texsurf_file_type)_i);
    gzFile packed = gzopen("a", "wb");
    ck_assert(gzfwrite(plain.data, plain.size, 1, packed));
    ck_assert_int_eq(gzclose(packed), Z_OK);
    ck_assert_int_eq(truncate("a", (off_t)plain.size / 2), 0);
    free(plain.data);
    ASSERT_RULE(texsurf_file_load("a", NULL, &part, &err), FILE_TRUNCATED);

    texsurf_file *file;
    ASSERT_OK(texsurf_file_open("a", NULL, &file, &err));
    ASSERT_OK(texsurf_file_select_piece(file, 3, &err));
    ASSERT_OK(texsurf_file_read(file, &part, &err));
    ASSERT_OK(texsurf_image_unstack(image, 3, &expected, &err));
    assert_copy(part, expected);
    texsurf_file_release(file);
    texsurf_image_release(expected);
    texsurf_image_release(image);
}
END_TEST

static int count_reports(void *user, uint64_t done, uint64_t total)
{
    ck_assert_uint_le(done, total);
    ++*(int *)user;
    return 0;
}

START_TEST(the_way_to_a_part_inside_gzip_counts_as_progress)
{
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R8, 1024, 32, 1024);
    texsurf_image *image, *part, *expected;
    ASSERT_OK(texsurf_image_create(desc, &image, &err));
    ((char *)texsurf_image_get_data(image, 0))[texsurf_image_get_size(image) - 1] = 7;
    blob plain = saved(image, (texsurf_file_type)_i);
    gzFile packed = gzopen("a", "wb1");
    ck_assert(gzfwrite(plain.data, plain.size, 1, packed));
    ck_assert_int_eq(gzclose(packed), Z_OK);
    free(plain.data);

    int reports = 0;
    texsurf_file *file;
    ASSERT_OK(texsurf_file_open(
        "a", TEXSURF_LOAD_OPTIONS(.progress = count_reports, .user = &reports), &file, &err));
    ASSERT_OK(texsurf_file_select_piece(file, desc->depth - 1, &err));
    ASSERT_OK(texsurf_file_read(file, &part, &err));
    ck_assert_int_ge(reports, 4);
    ASSERT_OK(texsurf_image_unstack(image, desc->depth - 1, &expected, &err));
    assert_copy(part, expected);
    texsurf_file_release(file);
    texsurf_image_release(expected);
    texsurf_image_release(image);
}
END_TEST

SUITE("parts")
{
    add_scratch_fixture(tests);
    add_test_of_written_types(tests, a_part_is_that_of_the_whole, TEXSURF_FILE_NPY);
    add_test_of_written_types(tests, what_follows_a_part_is_not_read, TEXSURF_FILE_NPY);
    add_test_of_written_types(tests, a_file_inside_gzip_is_read, TEXSURF_FILE_NPY);
    tcase_add_loop_test(tests, gzip_is_unpacked_no_further_than_the_part, TEXSURF_FILE_NPY,
                        TEXSURF_FILE_KTX2 + 1);
    tcase_add_loop_test(tests, the_way_to_a_part_inside_gzip_counts_as_progress, TEXSURF_FILE_NPY,
                        TEXSURF_FILE_KTX2 + 1);
}
