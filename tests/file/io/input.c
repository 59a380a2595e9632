/* Where bytes come from: paths, pipes and very large files. And what is said of bad ones. */
#include "file/common.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static const uint64_t GIB = 1 << 30;

static texsurf_image *picture(uint32_t edge, uint32_t levels)
{
    return noise(&(rng){edge}, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RGBA8, edge,
                                                  edge, .levels = levels));
}

START_TEST(the_content_decides_the_type)
{
    texsurf_image *image = picture(5, 1), *copy;
    texsurf_file_type type = (texsurf_file_type)_i;
    const char *path = type == TEXSURF_FILE_PNG ? "a.dds" : "a.png";
    write_file(path, saved(image, type));
    ASSERT_OK(texsurf_file_load(path, NULL, &copy, &err));
    assert_copy(copy, image);
    ASSERT_RULE(texsurf_file_load(path, TEXSURF_LOAD_OPTIONS(.type = type % 4 + 1), &copy, &err),
                FILE_TYPE);
    texsurf_image_release(image);
}
END_TEST

START_TEST(other_content_gets_advice)
{
    texsurf_image *image;
    ASSERT_RULE(texsurf_file_load_memory("GIF8", 4, NULL, &image, &err), FILE_TYPE);
    ASSERT_SAYS("GIF: convert it");
    ASSERT_RULE(texsurf_file_load_memory("\1\2", 2, NULL, &image, &err), FILE_TYPE);
    ASSERT_SAYS("for raw data, give its shape, size and format");
    ASSERT_RULE(texsurf_file_load_memory(NULL, 0, NULL, &image, &err), FILE_TRUNCATED);
    ck_assert_int_eq(texsurf_file_load(".", NULL, &image, &err), TEXSURF_E_IO);
    ck_assert_int_eq(texsurf_file_load("\x1B[2J\n.png", NULL, &image, &err), TEXSURF_E_IO);
    ASSERT_SAYS("\\x1b[2J\\x0a.png: cannot open");
}
END_TEST

START_TEST(text_is_escaped)
{
    static const char *const pairs[][2] = {
        {"caf\xC3\xA9 \xF0\x9F\x99\x82", "caf\xC3\xA9 \xF0\x9F\x99\x82"},
        {"a\\b\x7F", "a\\\\b\\x7f"},
        {"\xC2\x9B", "\\xc2\\x9b"},
        {"\xE2\x80\x8F", "\\xe2\\x80\\x8f"},
        {"\xC0\xAF\xED\xA0\x80\xE2\x82", "\\xc0\\xaf\\xed\\xa0\\x80\\xe2\\x82"},
    };
    char text[64];
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        ck_assert_uint_eq(texsurf_file_escape(pairs[i][0], strlen(pairs[i][0]), text, sizeof text),
                          strlen(pairs[i][1]));
        ck_assert_str_eq(text, pairs[i][1]);
    }
    ck_assert_uint_eq(texsurf_file_escape("a\nb", 3, text, 5), 6);
    ck_assert_str_eq(text, "a");
}
END_TEST

/* Loads the first `size` bytes of a file from a pipe that another process fills. */
static texsurf_status load_piped(blob file, size_t size, const texsurf_array_desc *desc,
                                 texsurf_image **out)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    pid_t writer = fork();
    if (writer == 0) {
        close(ends[0]);
        _exit(write(ends[1], file.data, size) < 0);
    }
    close(ends[1]);
    texsurf_status status =
        texsurf_file_load_fd(ends[0], TEXSURF_LOAD_OPTIONS(.desc = desc), out, &err);
    close(ends[0]);
    ck_assert_int_eq(waitpid(writer, NULL, 0), writer);
    return status;
}

/* Longer than what is read ahead, so that its size is unknown and it cannot go back. */
START_TEST(a_long_pipe_is_read_in_order)
{
    texsurf_file_type type = (texsurf_file_type)_i;
    texsurf_image *image = picture(2100, type <= TEXSURF_FILE_NPY ? 1 : 3), *copy;
    texsurf_array_desc desc = desc_of(image);
    blob file = saved_with(image, TEXSURF_SAVE_OPTIONS(type, .effort = type == TEXSURF_FILE_PNG));
    ASSERT_OK(load_piped(file, file.size, &desc, &copy));
    assert_copy(copy, image);
    ASSERT_RULE(load_piped(file, file.size - PNG_END_BYTES - 1, &desc, &copy), FILE_TRUNCATED);
    ASSERT_RULE(load_piped(file, 99, &desc, &copy), FILE_TRUNCATED);
    free(file.data);
    texsurf_image_release(image);
}
END_TEST

/* The pipe's writing end stays open, so a read past the second file would never return. */
START_TEST(a_descriptor_carries_one_file_after_another)
{
    texsurf_file_type type = (texsurf_file_type)(1 + _i / 2);
    uint32_t levels = texsurf_file_type_get_features(type) & TEXSURF_FILE_HOLDS_ALL ? 2 : 1;
    int ends[2];
    if (_i % 2) {
        ck_assert_int_eq(pipe(ends), 0);
    } else {
        ends[1] = open("a", O_WRONLY | O_CREAT, 0600);
        ends[0] = open("a", O_RDONLY);
    }
    texsurf_image *images[] = {picture(5, levels), picture(7, levels)};
    for (size_t i = 0; i < COUNT_OF(images); i++)
        ASSERT_OK(texsurf_file_save_fd(images[i], ends[1], TEXSURF_SAVE_OPTIONS(type), &err));
    ck_assert_int_eq(write(ends[1], "!", 1), 1);

    for (size_t i = 0; i < COUNT_OF(images); i++) {
        /* Levels that are not kept are passed over too. Raw data cannot say that it has any. */
        texsurf_array_desc desc = desc_of(images[i]);
        desc.levels = type == TEXSURF_FILE_RAW ? levels : 1;
        desc.flags = 0;
        texsurf_image *copy, *expected;
        ASSERT_OK(texsurf_file_load_fd(ends[0], TEXSURF_LOAD_OPTIONS(.desc = &desc), &copy, &err));
        ASSERT_OK(texsurf_image_with_levels(images[i], desc.levels, &expected, &err));
        assert_copy(copy, expected);
        texsurf_image_release(expected);
        texsurf_image_release(images[i]);
    }
    char next;
    ck_assert(read(ends[0], &next, 1) == 1 && next == '!');
    close(ends[0]);
    close(ends[1]);
}
END_TEST

START_TEST(a_descriptor_carries_one_tensor_after_another)
{
    int fd = open("a", O_RDWR | O_CREAT, 0600);
    for (uint8_t i = 0; i < 2; i++)
        ASSERT_OK(texsurf_file_save_tensor_fd(
            TEXSURF_TENSOR(.number = TEXSURF_NUMBER_UINT, .bits = 8, .data = &i, .size = 1), fd,
            TEXSURF_SAVE_OPTIONS(TEXSURF_FILE_NPY), &err));
    lseek(fd, 0, SEEK_SET);
    for (uint8_t i = 0; i < 2; i++) {
        texsurf_tensor tensor;
        ASSERT_OK(texsurf_file_load_tensor_fd(fd, 0, NULL, &tensor, sizeof tensor, &err));
        ck_assert_mem_eq(tensor.data, &i, 1);
        texsurf_file_free(tensor.data);
    }
    close(fd);
}
END_TEST

START_TEST(metadata_that_saves_also_loads)
{
    texsurf_file_type type = _i ? TEXSURF_FILE_KTX2 : TEXSURF_FILE_PNG;
    size_t bytes = (size_t)(_i ? 65 : 9) << 20, size;
    char *text = memset(calloc(1, bytes), 'x', bytes - 1);
    texsurf_image *image = picture(1, 1), *copy;
    ASSERT_OK(texsurf_image_set_metadata(image, "texsurf.alpha", text, bytes, &err));
    for (int i = 0; _i && i < 5000; i++) {
        snprintf(text, bytes, "frame%04d", i);
        ASSERT_OK(texsurf_image_set_metadata(image, text, &i, sizeof i, &err));
    }
    blob file = saved(image, type);
    ASSERT_OK(texsurf_file_load_memory(file.data, file.size, NULL, &copy, &err));
    texsurf_image_get_metadata(copy, "texsurf.alpha", &size);
    ck_assert_uint_eq(size, bytes);
    if (_i)
        ck_assert_mem_eq(texsurf_image_get_metadata(copy, "frame4999", NULL), &(int){4999},
                         sizeof(int));
    assert_copy(copy, image);
    texsurf_image_release(image);
    free(file.data);
    free(text);
}
END_TEST

START_TEST(raw_rgb_gains_an_alpha)
{
    texsurf_image *image;
    const texsurf_array_desc *desc = TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_1D, TEXSURF_FORMAT_RGBA16, 1);
    ASSERT_OK(texsurf_file_load_memory("DDS abcdef!", 11,
                                       TEXSURF_LOAD_OPTIONS(.desc = desc, .offset = 4,
                                                            .byte_order = TEXSURF_BYTE_ORDER_BIG,
                                                            .channels = 3, .report = notes),
                                       &image, &err));
    assert_holds(image, "rgba16", "badcfe\xFF\xFF", 8);
    ASSERT_NOTED("ends at byte 10");
    ASSERT_RULE(texsurf_file_load_memory("abcdefgh", 8,
                                         TEXSURF_LOAD_OPTIONS(.desc = desc, .offset = UINT64_MAX),
                                         &image, &err),
                FILE_TRUNCATED);
}
END_TEST

START_TEST(the_limit_is_exact)
{
    texsurf_image *image = picture(5, 1), *copy;
    texsurf_array_desc desc = desc_of(image);
    write_file("a", saved(image, (texsurf_file_type)_i));
    ASSERT_RULE(
        texsurf_file_load("a", TEXSURF_LOAD_OPTIONS(.desc = &desc, .max_bytes = 99), &copy, &err),
        FILE_LIMIT);
    ASSERT_OK(
        texsurf_file_load("a", TEXSURF_LOAD_OPTIONS(.desc = &desc, .max_bytes = 100), &copy, &err));
    assert_copy(copy, image);
    texsurf_image_release(image);
}
END_TEST

/* The hole takes no room on the disk. */
static void write_after_hole(const char *path, uint64_t offset, const void *data, size_t size)
{
    int fd = open(path, O_WRONLY | O_CREAT, 0600);
    ck_assert_int_eq(pwrite(fd, data, size, (off_t)offset), (ssize_t)size);
    close(fd);
}

START_TEST(opening_reads_headers_alone)
{
    enum {
        DDS_HEIGHT = 12,
        DDS_WIDTH = 16
    };
    texsurf_image *image = picture(1, 1);
    blob header = saved(image, TEXSURF_FILE_DDS);
    texsurf_image_release(image);
    set32(header, DDS_HEIGHT, 1 << 17);
    set32(header, DDS_WIDTH, 1 << 16);
    write_file("a", header);
    ASSERT_RULE(texsurf_file_load("a", NULL, &image, &err), FILE_TRUNCATED);

    write_after_hole("a", 33 * GIB, "", 1);
    texsurf_file *file;
    texsurf_file_info info;
    ASSERT_OK(texsurf_file_open("a", NULL, &file, &err));
    texsurf_file_get_info(file, &info, sizeof info);
    ck_assert_uint_eq(info.image_bytes, 32 * GIB);
    ck_assert_uint_eq(info.file_bytes, 33 * GIB + 1);
    ASSERT_RULE(texsurf_file_read(file, &image, &err), FILE_LIMIT);
    ASSERT_SAYS("the limit is 17179869184 (16 GiB)");
    texsurf_file_release(file);
}
END_TEST

START_TEST(texels_may_lie_past_4_gib)
{
    enum {
        KTX2_FIRST_OFFSET = 80
    };
    texsurf_image *image = picture(5, 1), *copy;
    blob file = saved(image, TEXSURF_FILE_KTX2);
    set_field(file, KTX2_FIRST_OFFSET, 8, 5 * GIB);
    file.size -= 100;
    write_file("a", file);
    write_after_hole("a", 5 * GIB, texsurf_image_get_data(image, 0), 100);
    ASSERT_OK(texsurf_file_load("a", NULL, &copy, &err));
    assert_copy(copy, image);

    texsurf_array_desc desc = desc_of(image);
    ASSERT_OK(texsurf_file_load("a", TEXSURF_LOAD_OPTIONS(.desc = &desc, .offset = 5 * GIB), &copy,
                                &err));
    assert_copy(copy, image);
    texsurf_image_release(image);
}
END_TEST

START_TEST(a_file_that_shrinks_once_open_is_truncated)
{
    texsurf_image *image = picture(9, 1), *copy;
    texsurf_file *file;
    write_file("a", saved(image, (texsurf_file_type)_i));
    ASSERT_OK(texsurf_file_open("a", NULL, &file, &err));
    ck_assert_int_eq(truncate("a", 300), 0);
    ASSERT_RULE(texsurf_file_read(file, &copy, &err), FILE_TRUNCATED);
    texsurf_file_release(file);
    texsurf_image_release(image);
}
END_TEST

SUITE("input")
{
    add_scratch_fixture(tests);
    tcase_add_loop_test(tests, the_content_decides_the_type, 1, TEXSURF_FILE_RAW);
    tcase_add_test(tests, other_content_gets_advice);
    tcase_add_test(tests, text_is_escaped);
    tcase_add_loop_test(tests, a_long_pipe_is_read_in_order, 1, TEXSURF_FILE_RAW + 1);
    tcase_add_loop_test(tests, a_descriptor_carries_one_file_after_another, 0,
                        2 * TEXSURF_FILE_RAW);
    tcase_add_test(tests, a_descriptor_carries_one_tensor_after_another);
    tcase_add_loop_test(tests, metadata_that_saves_also_loads, 0, 2);
    tcase_add_test(tests, raw_rgb_gains_an_alpha);
    tcase_add_loop_test(tests, the_limit_is_exact, 1, TEXSURF_FILE_RAW + 1);
    tcase_add_test(tests, opening_reads_headers_alone);
    tcase_add_test(tests, texels_may_lie_past_4_gib);
    tcase_add_loop_test(tests, a_file_that_shrinks_once_open_is_truncated, 1, TEXSURF_FILE_RAW);
}
