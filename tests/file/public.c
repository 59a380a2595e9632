/* Files that other programs wrote, against what their manifest says of them. */
#include "file/manifest.h"

#include <texsurf/convert.h>

#include <math.h>
#include <stdio.h>

/* Words of a row's outcome, and what our refusal says for them. */
static const char *const causes[][2] = {
    {"BasisLZ", "BasisLZ/ETC1S; Basis Universal data needs a transcoder"},
    {"UASTC", "UASTC; Basis Universal data needs a transcoder"},
    {"ASTC", "no CUDA array holds ASTC"},
    {"ETC2", "no CUDA array holds ETC"},
    {"arrays of 3D", "CUDA has no arrays of 3D textures"},
    {"faces", "cube with only"},
    {"promises", "that the header promises"},
    {"checksum", "a wrong checksum"},
    {"no axes", "the array has no axes"},
    {"object array", "an object array"},
};

/* Words of a row's format, and the end of the name of ours. The first that matches counts. */
static const char *const endings[][2] = {
    {"DXT1", "bc1"},       {"DXT3", "bc2"},      {"DXT5", "bc3"},    {"ATI1", "bc4"},
    {"BC4S", "bc4-snorm"}, {"ATI2", "bc5"},      {"R16F", "r16f"},   {"3ff", "rgb10a2"},
    {"LUMINANCE", "r8"},   {"masks", "rgba8"},   {"grey 16", "16"},  {"grey+alpha 8", "rg8"},
    {"grey", "r8"},        {"16-bit", "rgba16"}, {"-bit", "rgba8"},  {"i1 ", "8-snorm"},
    {"1 ", "8"},           {"i2 ", "16-snorm"},  {"f2 ", "16f"},     {"f4 ", "32f"},
    {"f8 ", "32f"},        {"u4 ", "32-uint"},   {"i8 ", "32-sint"},
};

static const char *look_up(const char *const table[][2], size_t count, const char *text)
{
    for (size_t i = 0; i < count; i++) {
        if (strstr(text, table[i][0]))
            return table[i][1];
    }
    ck_abort_msg("this test does not know \"%s\"", text);
    return "";
}

START_TEST(a_file_is_refused_for_its_cause)
{
    const manifest_row *row = manifest_get_row(_i);
    texsurf_image *image;
    ck_assert_int_ne(texsurf_file_load(listed_path(row->name), NULL, &image, &err), TEXSURF_OK);
    ASSERT_SAYS(row->name);
    ASSERT_SAYS("byte");
    ASSERT_SAYS(look_up(causes, COUNT_OF(causes), row->outcome));
}
END_TEST

static void assert_format(const manifest_row *row, const texsurf_file *file, texsurf_format format)
{
    texsurf_file_info info;
    texsurf_file_get_info(file, &info, sizeof info);
    char stated[128];
    if (info.type == TEXSURF_FILE_KTX2 || strstr(row->format, "DX10")) {
        snprintf(stated, sizeof stated, "%s%s%s%s", info.type == TEXSURF_FILE_DDS ? "DX10 " : "",
                 info.stored_format, info.compression ? " +" : "",
                 info.compression ? texsurf_compression_get_name(info.compression) : "");
        ck_assert_str_eq(stated, row->format);
        return;
    }
    const char *ending = look_up(endings, COUNT_OF(endings), row->format);
    const char *found = strstr(texsurf_format_get_name(format), ending);
    ck_assert_msg(found && strcmp(found, ending) == 0, "%s is read as %s", row->name,
                  texsurf_format_get_name(format));
}

START_TEST(a_file_has_its_descriptor)
{
    const manifest_row *row = manifest_get_row(_i);
    texsurf_file *file;
    ASSERT_OK(texsurf_file_open(listed_path(row->name), NULL, &file, &err));
    texsurf_array_desc desc;
    texsurf_file_get_desc(file, &desc, sizeof desc);
    ck_assert_str_eq(texsurf_shape_get_name(desc.shape), row->shape);
    ck_assert_msg(desc.width == row->width && desc.height == row->height &&
                      desc.depth == row->depth && desc.layers == row->layers &&
                      desc.levels == row->levels,
                  "%s has other sizes", row->name);
    assert_format(row, file, desc.format);
    texsurf_file_release(file);
}
END_TEST

START_TEST(a_file_keeps_its_texels_in_ktx2_and_dds)
{
    texsurf_image *image = load_listed(manifest_get_row(_i)->name);
    texsurf_image *copy = loaded(saved(image, TEXSURF_FILE_KTX2), NULL);
    ck_assert_str_eq(text_of(copy, "KTXorientation"), text_of(image, "KTXorientation"));
    ck_assert_str_eq(text_of(copy, "KTXswizzle"), text_of(image, "KTXswizzle"));
    assert_copy(copy, image);

    blob dds = saved(image, TEXSURF_FILE_DDS);
    texsurf_shape shape = has_note(notes, "name the shape") ? desc_of(image).shape : 0;
    assert_copy(loaded(dds, TEXSURF_ARRAY_DESC(.shape = shape)), image);
    texsurf_image_release(image);
}
END_TEST

/* Four floats a texel, with sRGB codes taken at face value. The image is released. */
static texsurf_image *as_floats(texsurf_image *image)
{
    texsurf_format format = desc_of(image).format;
    if (info_of(format).srgb)
        format = format == TEXSURF_FORMAT_RGBA8_SRGB ? TEXSURF_FORMAT_RGBA8 : format - 1;
    texsurf_image *codes, *floats;
    ASSERT_OK(texsurf_image_extract(image, TEXSURF_VIEW(.format = format), &codes, &err));
    ASSERT_OK(texsurf_image_convert(codes, TEXSURF_CONVERSION(.format = TEXSURF_FORMAT_RGBA32F),
                                    NULL, &floats, &err));
    texsurf_image_release(codes);
    texsurf_image_release(image);
    return floats;
}

/* The row's note says how the two relate. */
static double difference(const char *note, double value, double twin, uint32_t channel)
{
    if (strstr(note, "from sRGB to linear") && channel < 3)
        twin = srgb_to_linear(twin);
    if (strstr(note, "maps -1..1"))
        value = (value + 1) / 2;
    if (strstr(note, "clamped to 0..1"))
        value = fmin(fmax(value, 0), 1);
    return fabs(value - twin);
}

static void compare_twin(const manifest_row *row, const char *name, size_t plane)
{
    texsurf_image *image = load_listed(row->name), *twin = load_listed(name);
    texsurf_format format = desc_of(image).format, twin_format = desc_of(twin).format;
    /* Blocks may be decoded a code apart, and the rest were rounded from one depth to another. */
    double most = info_of(twin_format).channel_bits == 8 ? 0.501 / 255 : 1.0 / 65535;
    if ((format >= TEXSURF_FORMAT_BC1 && format < TEXSURF_FORMAT_BC7) ||
        (format == TEXSURF_FORMAT_RGBA8 && twin_format == TEXSURF_FORMAT_RGBA16))
        most = 1.001 / 255;
    image = as_floats(image);
    twin = as_floats(twin);

    size_t count = level_of(twin, 0).bytes / sizeof(float);
    ck_assert_uint_le((plane + 1) * count * sizeof(float), level_of(image, 0).bytes);
    const float *values = (const float *)texsurf_image_get_data(image, 0) + plane * count;
    const float *wanted = texsurf_image_get_data(twin, 0);
    uint32_t channels = info_of(format).channels;
    double worst = 0;
    for (size_t i = 0; i < count; i++) {
        double apart = difference(row->note, values[i], wanted[i], i % 4);
        if (i % 4 < channels && !(apart <= worst))
            worst = isnan(apart) ? INFINITY : apart;
    }
    ck_assert_msg(worst <= most, "%s is %g codes from %s", row->name, worst * 255, name);
    texsurf_image_release(image);
    texsurf_image_release(twin);
}

START_TEST(a_file_matches_its_twins)
{
    const manifest_row *row = manifest_get_row(_i);
    char *names = strdup(row->twins), *rest = names;
    for (size_t plane = 0; rest; plane++)
        compare_twin(row, strsep(&rest, ","), plane);
    free(names);
}
END_TEST

/* Files that Khronos's tools wrote are the reference for data format descriptors. */
START_TEST(our_descriptor_is_that_of_khronos)
{
    enum {
        VK_FORMAT = 12,
        DFD_OFFSET = 48,
        DFD_LENGTH = 52,
        PRIMARIES = 13,
        PLANE_BYTES = 20
    };
    const manifest_row *row = manifest_get_row(_i);
    texsurf_image *image = load_listed(row->name);
    blob ours = saved(image, TEXSURF_FILE_KTX2), theirs = read_file(listed_path(row->name));
    unsigned char *got = ours.data + get32(ours, DFD_OFFSET);
    unsigned char *wanted = theirs.data + get32(theirs, DFD_OFFSET);
    /* Primaries are a writer's choice, and older writers gave compressed levels no size. */
    wanted[PRIMARIES] = got[PRIMARIES];
    wanted[PLANE_BYTES] = wanted[PLANE_BYTES] ? wanted[PLANE_BYTES] : got[PLANE_BYTES];

    ck_assert_uint_eq(get32(ours, VK_FORMAT), get32(theirs, VK_FORMAT));
    ck_assert_uint_eq(get32(ours, DFD_LENGTH), get32(theirs, DFD_LENGTH));
    ck_assert_msg(memcmp(got, wanted, get32(ours, DFD_LENGTH)) == 0, "%s differs", row->name);
    free(ours.data);
    free(theirs.data);
    texsurf_image_release(image);
}
END_TEST

static bool is_ktx2_in_a_format_of_ours(const manifest_row *row)
{
    return strstr(row->name, ".ktx2") && !strstr(row->format, "B8G8R8") &&
           !strstr(row->format, "B8_");
}

SUITE("public files")
{
    add_scratch_fixture(tests);
    for (int i = 0; i < manifest_count_rows(); i++) {
        const manifest_row *row = manifest_get_row(i);
        if (!is_readable(row)) {
            tcase_add_loop_test(tests, a_file_is_refused_for_its_cause, i, i + 1);
            continue;
        }
        tcase_add_loop_test(tests, a_file_has_its_descriptor, i, i + 1);
        tcase_add_loop_test(tests, a_file_keeps_its_texels_in_ktx2_and_dds, i, i + 1);
        if (strcmp(row->twins, "-") != 0)
            tcase_add_loop_test(tests, a_file_matches_its_twins, i, i + 1);
        if (is_ktx2_in_a_format_of_ours(row))
            tcase_add_loop_test(tests, our_descriptor_is_that_of_khronos, i, i + 1);
    }
}
