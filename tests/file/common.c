#include "file/common.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

texsurf_report *notes;

static char *scratch;
static int first_folder;

static void enter_scratch(void)
{
    ASSERT_OK(texsurf_report_create(&notes, &err));
    const char *parent = getenv("TMPDIR");
    ck_assert_int_gt(asprintf(&scratch, "%s/texsurf-XXXXXX", parent ? parent : "/tmp"), 0);
    first_folder = open(".", O_RDONLY | O_DIRECTORY);
    ck_assert(mkdtemp(scratch) && chdir(scratch) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void leave_scratch(void)
{
    ck_assert_int_eq(fchdir(first_folder), 0);
    close(first_folder);
    ck_assert_int_eq(nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
    free(scratch);
    texsurf_report_release(notes);
}

void add_scratch_fixture(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch, leave_scratch);
}

blob saved_with(const texsurf_image *image, texsurf_save_options *options)
{
    void *data;
    size_t size;
    texsurf_report_clear(notes);
    options->report = notes;
    ASSERT_OK(texsurf_file_save_memory(image, options, &data, &size, &err));
    blob file = {0};
    append(&file, data, size);
    texsurf_file_free(data);
    return file;
}

blob saved(const texsurf_image *image, texsurf_file_type type)
{
    return saved_with(image, TEXSURF_SAVE_OPTIONS(.type = type));
}

texsurf_status load_blob(blob file, const texsurf_array_desc *desc, texsurf_image **out)
{
    texsurf_image *image;
    texsurf_status status = texsurf_file_load_memory(
        file.data, file.size, TEXSURF_LOAD_OPTIONS(.desc = desc, .report = notes), &image, &err);
    free(file.data);
    if (out)
        *out = image;
    else
        texsurf_image_release(image);
    return status;
}

texsurf_image *loaded(blob file, const texsurf_array_desc *desc)
{
    texsurf_image *image;
    ASSERT_OK(load_blob(file, desc, &image));
    return image;
}

uint64_t get_field(blob file, size_t offset, size_t size)
{
    uint64_t value = 0;
    if (offset + size > file.size)
        ck_abort_msg("byte %zu is past the end", offset);
    memcpy(&value, file.data + offset, size);
    return value;
}

void set_field(blob file, size_t offset, size_t size, uint64_t value)
{
    if (offset + size > file.size)
        ck_abort_msg("byte %zu is past the end", offset);
    memcpy(file.data + offset, &value, size);
}

void append(blob *file, const void *data, size_t size)
{
    if (size == 0)
        return;
    unsigned char *grown = realloc(file->data, file->size + size);
    if (!grown)
        abort();
    if (data)
        memcpy(grown + file->size, data, size);
    else
        memset(grown + file->size, 0, size);
    *file = (blob){grown, file->size + size};
}

blob read_file(const char *path)
{
    FILE *stream = fopen(path, "rb");
    ck_assert_msg(stream, "cannot open %s", path);
    blob file = {0};
    char piece[1 << 16];
    while (!feof(stream) && !ferror(stream))
        append(&file, piece, fread(piece, 1, sizeof piece, stream));
    fclose(stream);
    return file;
}

void write_file(const char *path, blob file)
{
    FILE *stream = fopen(path, "wb");
    ck_assert_msg(stream, "cannot create %s", path);
    ck_assert(file.size == 0 || fwrite(file.data, file.size, 1, stream) == 1);
    ck_assert_int_eq(fclose(stream), 0);
    free(file.data);
}

texsurf_image *noise(rng *rng, const texsurf_array_desc *desc)
{
    texsurf_image *image;
    ASSERT_OK(texsurf_image_create(desc, &image, &err));
    random_fill(rng, texsurf_image_get_data(image, 0), texsurf_image_get_size(image));
    return image;
}

void set_text(texsurf_image *image, const char *key, const char *text)
{
    ASSERT_OK(texsurf_image_set_metadata(image, key, text, strlen(text) + 1, &err));
}

const char *text_of(const texsurf_image *image, const char *key)
{
    const char *text = texsurf_image_get_metadata(image, key, NULL);
    return text ? text : "";
}

void assert_copy(texsurf_image *copy, const texsurf_image *original)
{
    texsurf_array_desc got = desc_of(copy), wanted = desc_of(original);
    ck_assert_msg(memcmp(&got, &wanted, sizeof got) == 0 && same_texels(copy, original),
                  "%s %ux%ux%u %s with %u levels came back changed, as %s %s",
                  texsurf_shape_get_name(wanted.shape), wanted.width, wanted.height, wanted.depth,
                  texsurf_format_get_name(wanted.format), wanted.levels,
                  texsurf_shape_get_name(got.shape), texsurf_format_get_name(got.format));
    texsurf_image_release(copy);
}

void assert_holds(texsurf_image *image, const char *format, const void *texels, size_t size)
{
    ck_assert_str_eq(texsurf_format_get_name(desc_of(image).format), format);
    ck_assert_uint_eq(texsurf_image_get_size(image), size);
    ck_assert_mem_eq(texsurf_image_get_data(image, 0), texels, size);
    texsurf_image_release(image);
}

void add_test_of_written_types(TCase *tests, const TTest *test, texsurf_file_type first)
{
    for (texsurf_file_type type = first; type <= TEXSURF_FILE_EXR; type++) {
        if (texsurf_file_type_get_features(type) & TEXSURF_FILE_CAN_WRITE)
            tcase_add_loop_test(tests, test, (int)type, (int)type + 1);
    }
}
