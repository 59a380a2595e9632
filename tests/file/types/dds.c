/* DDS files built by hand from Microsoft's guide, and the headers that we write. */
#include "file/common.h"
#include "file/types/codes.h"

/* Offsets. */
enum {
    SIZE = 4,
    FLAGS = 8,
    HEIGHT = 12,
    WIDTH = 16,
    PITCH = 20,
    DEPTH = 24,
    MIPS = 28,
    FORMAT_SIZE = 76,
    FORMAT_FLAGS = 80,
    FOUR_CC = 84,
    BIT_COUNT = 88,
    MASKS = 92,
    CAPS = 108,
    CAPS2 = 112,
    DXGI = 128,
    DIMENSION = 132,
    MISC = 136,
    ARRAY_SIZE = 140,
};

/* The pixel format's flags. */
enum {
    ALPHAPIXELS = 0x1,
    ALPHA = 0x2,
    FOURCC = 0x4,
    PALETTE = 0x20,
    RGB = 0x40,
    RGBA = RGB | ALPHAPIXELS,
    YUV = 0x200,
    ZBUFFER = 0x400,
    LUMINANCE = 0x20000,
    LUMINANCE_ALPHA = LUMINANCE | ALPHAPIXELS,
    BUMPLUMINANCE = 0x40000,
    BUMP = 0x80000,
};

/* The header of one texel. */
static blob header(uint32_t flags, uint32_t bit_count)
{
    blob file = {0};
    append(&file, "DDS ", 4);
    append(&file, NULL, 124);
    set32(file, SIZE, 124);
    set32(file, WIDTH, 1);
    set32(file, HEIGHT, 1);
    set32(file, FORMAT_FLAGS, flags);
    set32(file, BIT_COUNT, bit_count);
    return file;
}

static blob four_cc_header(const char code[4])
{
    blob file = header(FOURCC, 0);
    memcpy(file.data + FOUR_CC, code, 4);
    return file;
}

static blob dx10_header(uint32_t dxgi)
{
    blob file = four_cc_header("DX10");
    append(&file, NULL, 20);
    set32(file, DXGI, dxgi);
    set32(file, DIMENSION, 3);
    return file;
}

/* Bytes that count up from 0. */
static blob with_data(blob file, size_t size)
{
    for (size_t i = 0; i < size; i++)
        append(&file, &(unsigned char){(unsigned char)i}, 1);
    return file;
}

/* In a row of three, so that texels widen over one another. */
static void assert_widens(blob file, size_t stored_bytes, widening widening, const char *swizzle)
{
    texsurf_format format;
    ASSERT_OK(texsurf_format_from_name(widening.format, &format, &err));
    blob wanted = {0};
    set32(file, WIDTH, 3);
    for (int i = 0; i < 3; i++) {
        append(&file, &widening.stored, stored_bytes);
        append(&wanted, &widening.texel, info_of(format).block_bytes);
    }
    texsurf_image *image = loaded(file, NULL);
    ck_assert_str_eq(text_of(image, "KTXswizzle"), swizzle ? swizzle : "");
    assert_holds(image, widening.format, wanted.data, wanted.size);
    free(wanted.data);
}

/* `number` is the D3DFORMAT that says the same as the masks, if one does. */
static const struct {
    uint32_t flags, bits, masks[4];
    char number;
    widening widening;
    const char *swizzle;
} masked[] = {
    // clang-format off
    {RGBA, 32, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}, 21, {0x44112233, "rgba8", 0x44332211}, NULL},
    {RGBA, 32, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}, 32, {0x44332211, "rgba8", 0x44332211}, NULL},
    {RGBA, 32, {0xFF000000, 0xFF0000, 0xFF00, 0xFF}, 0, {0x11223344, "rgba8", 0x44332211}, NULL},
    {RGB, 32, {0xFF0000, 0xFF00, 0xFF}, 22, {0x44112233, "rgba8", 0xFF332211}, NULL},
    {RGB, 32, {0xFF, 0xFF00, 0xFF0000}, 33, {0x44332211, "rgba8", 0xFF332211}, NULL},
    {RGB, 32, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}, 0, {0x00112233, "rgba8", 0xFF332211}, NULL},
    {RGBA, 32, {0xFF0000, 0xFF00, 0xFF}, 0, {0x00112233, "rgba8", 0xFF332211}, NULL},
    {RGB, 24, {0xFF0000, 0xFF00, 0xFF}, 20, {0x112233, "rgba8", 0xFF332211}, NULL},
    {RGB, 24, {0xFF, 0xFF00, 0xFF0000}, 0, {0x332211, "rgba8", 0xFF332211}, NULL},
    {RGB, 16, {0xF800, 0x7E0, 0x1F}, 23, {31 << 11 | 11 << 5 | 3, "rgba8", 0xFF192DFF}, NULL},
    {RGB, 16, {0x7C00, 0x3E0, 0x1F}, 24, {31 << 10 | 16 << 5 | 3, "rgba8", 0xFF1984FF}, NULL},
    {RGBA, 16, {0x7C00, 0x3E0, 0x1F, 0x8000}, 25, {31 << 10 | 3, "rgba8", 0x001900FF}, NULL},
    {RGBA, 16, {0xF00, 0xF0, 0xF, 0xF000}, 26, {0x4123, "rgba8", 0x44332211}, NULL},
    {RGB, 16, {0xF00, 0xF0, 0xF}, 30, {0x4123, "rgba8", 0xFF332211}, NULL},
    {RGB, 8, {0xE0, 0x1C, 0x3}, 27, {7 << 5 | 1 << 2 | 2, "rgba8", 0xFFAA24FF}, NULL},
    {RGBA, 16, {0xE0, 0x1C, 0x3, 0xFF00}, 29, {0x44E6, "rgba8", 0x44AA24FF}, NULL},
    {RGB, 32, {0xFFFF, 0xFFFF0000}, 34, {0x44332211, "rg16", 0x44332211}, NULL},
    {RGB, 16, {0xFF, 0xFF00}, 0, {0x2211, "rg8", 0x2211}, NULL},
    {RGB, 8, {0xFF}, 0, {0x11, "r8", 0x11}, NULL},
    {RGB, 32, {0xFFFFFFFF}, 114, {0x3F800000, "r32f", 0x3F800000}, NULL},
    /* D3DX swaps these masks. */
    {RGBA, 32, {0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000}, 31,
     {0x80300801, "rgb10a2", 0x80300801}, NULL},
    {RGBA, 32, {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000}, 35,
     {0x80100803, "rgb10a2", 0x80300801}, NULL},
    {ALPHA, 8, {0, 0, 0, 0xFF}, 28, {0x44, "rgba8", 0x44000000}, NULL},
    {LUMINANCE, 8, {0xFF}, 50, {0x11, "r8", 0x11}, "rrr1"},
    {LUMINANCE, 8, {0xFF, 0xFF, 0xFF}, 0, {0x11, "r8", 0x11}, "rrr1"},
    {LUMINANCE, 8, {0xFF000000, 0xFF000000, 0xFF000000}, 0, {0x11, "r8", 0x11}, "rrr1"},
    {LUMINANCE, 16, {0xFFFF}, 81, {0x2211, "r16", 0x2211}, "rrr1"},
    {LUMINANCE_ALPHA, 16, {0xFF, 0, 0, 0xFF00}, 51, {0x2211, "rg8", 0x2211}, "rrrg"},
    {LUMINANCE_ALPHA, 16, {0xFF, 0xFF, 0xFF, 0xFF000000}, 0, {0x2211, "rg8", 0x2211}, "rrrg"},
    {LUMINANCE_ALPHA, 8, {0xF, 0, 0, 0xF0}, 52, {0x21, "rg8", 0x2211}, "rrrg"},
    {RGBA, 16, {0xFF, 0, 0, 0xFF00}, 0, {0x2211, "rg8", 0x2211}, "rrrg"},
    {RGB, 8, {0xFF, 0xFF, 0xFF}, 0, {0x11, "r8", 0x11}, "rrr1"},
    {ZBUFFER, 16, {0, 0xFFFF}, 80, {0x2211, "r16", 0x2211}, NULL},
    {BUMP, 16, {0xFF, 0xFF00}, 60, {0x8211, "rg8-snorm", 0x8211}, NULL},
    {BUMP, 32, {0xFFFF, 0xFFFF0000}, 64, {0x84332211, "rg16-snorm", 0x84332211}, NULL},
    {BUMP, 32, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}, 63,
     {0x84332211, "rgba8-snorm", 0x84332211}, NULL},
    // clang-format on
};

START_TEST(masks_and_numbers_decide_the_channels)
{
    blob file = header(masked[_i].flags, masked[_i].bits);
    memcpy(file.data + MASKS, masked[_i].masks, sizeof masked[_i].masks);
    assert_widens(file, masked[_i].bits / 8, masked[_i].widening, masked[_i].swizzle);
    if (masked[_i].number)
        assert_widens(four_cc_header((char[4]){masked[_i].number}), masked[_i].bits / 8,
                      masked[_i].widening, masked[_i].swizzle);
}
END_TEST

static const struct {
    uint32_t dxgi, bytes;
    widening widening;
} widened[] = {
    {25, 4, {0x80300801, "rgba16-uint", 0x0002000300020001}},
    {26, 4, {0x3C0 | 0x400 << 11 | 0x1C0U << 22, "rgba16f", 0x3C00380040003C00}},
    {27, 4, {0x44332211, "rgba8", 0x44332211}},
    {39, 4, {0x3F800000, "r32f", 0x3F800000}},
    {40, 4, {0x3F800000, "r32f", 0x3F800000}},
    {55, 2, {0x2211, "r16", 0x2211}},
    {65, 1, {0x44, "rgba8", 0x44000000}},
    {67, 4, {256 | 128 << 9 | 64 << 18 | 17U << 27, "rgba16f", 0x3C0038003C004000}},
    {85, 2, {31 << 11 | 11 << 5 | 3, "rgba8", 0xFF192DFF}},
    {86, 2, {0x8000 | 31 << 10 | 3, "rgba8", 0xFF1900FF}},
    {87, 4, {0x44112233, "rgba8", 0x44332211}},
    {88, 4, {0x44112233, "rgba8", 0xFF332211}},
    {91, 4, {0x44112233, "rgba8-srgb", 0x44332211}},
    {93, 4, {0x44112233, "rgba8-srgb", 0xFF332211}},
    {115, 2, {0x4123, "rgba8", 0x44332211}},
    {191, 2, {0x1234, "rgba8", 0x44332211}},
};

START_TEST(dxgi_formats_are_widened)
{
    assert_widens(dx10_header(widened[_i].dxgi), widened[_i].bytes, widened[_i].widening, NULL);
}
END_TEST

START_TEST(a_renamed_format_is_widened_as_the_file_means_it)
{
    blob file = dx10_header(85);
    append(&file, &(uint16_t){31 << 11 | 11 << 5 | 3}, 2);
    assert_holds(loaded(file, TEXSURF_ARRAY_DESC(.format = TEXSURF_FORMAT_RGBA8_UINT)),
                 "rgba8-uint", "\xFF\x2D\x19\xFF", 4);
}
END_TEST

START_TEST(palettes_are_looked_up)
{
    assert_widens(with_data(header(PALETTE, 8), 1024), 1, (widening){2, "rgba8", 0x0B0A0908}, NULL);
    assert_widens(with_data(header(PALETTE | ALPHAPIXELS, 16), 1024), 2,
                  (widening){0x44FF, "rgba8", 0x44FEFDFC}, NULL);
    ASSERT_RULE(load_blob(with_data(header(PALETTE, 8), 1000), NULL, NULL), FILE_TRUNCATED);
}
END_TEST

static const struct {
    char code[5];
    const char *format, *alpha;
} four_ccs[] = {
    {"DXT1", "bc1", ""},
    {"DXT2", "bc2", "premultiplied"},
    {"DXT3", "bc2", ""},
    {"DXT5", "bc3", ""},
    {"DXT4", "bc3", "premultiplied"},
    {"BC3 ", "bc3", ""},
    {"RXGB", "bc3", ""},
    {"xGxR", "bc3", ""},
    {"A2D5", "bc3", ""},
    {"ATI1", "bc4", ""},
    {"BC4U", "bc4", ""},
    {"BC4S", "bc4-snorm", ""},
    {"ATI2", "bc5", ""},
    {"BC5U", "bc5", ""},
    {"BC5S", "bc5-snorm", ""},
    {{36}, "rgba16", ""},
    {{110}, "rgba16-snorm", ""},
    {{111}, "r16f", ""},
    {{112}, "rg16f", ""},
    {{113}, "rgba16f", ""},
    {{115}, "rg32f", ""},
    {{116}, "rgba32f", ""},
};

START_TEST(four_ccs_keep_their_bytes)
{
    blob bytes = with_data((blob){0}, 16);
    texsurf_image *image = loaded(with_data(four_cc_header(four_ccs[_i].code), 16), NULL);
    ck_assert_str_eq(text_of(image, "texsurf.alpha"), four_ccs[_i].alpha);
    assert_holds(image, four_ccs[_i].format, bytes.data, texsurf_image_get_size(image));
    free(bytes.data);
}
END_TEST

static void assert_refused(blob file, const char *name)
{
    ASSERT_RULE(load_blob(with_data(file, 64), NULL, NULL), FILE_FORMAT);
    ASSERT_SAYS(name);
}

START_TEST(what_no_array_holds_is_refused_by_name)
{

    assert_refused(dx10_header(45), "D24_UNORM_S8_UINT");
    assert_refused(dx10_header(103), "NV12");
    assert_refused(dx10_header(134), "ASTC_4x4_UNORM");
    assert_refused(dx10_header(0), "unknown DXGI_FORMAT 0");
    assert_refused(four_cc_header("YUY2"), "ffmpeg");
    assert_refused(four_cc_header("ETC1"), "ETC1");
    assert_refused(four_cc_header("ATCA"), "compressonatorcli");
    assert_refused(four_cc_header("\x1B[2J"), "\\x1b[2J");
    assert_refused(header(YUV, 16), "YUV");
    assert_refused(header(BUMPLUMINANCE, 16), "bump");
    assert_refused(header(RGB, 32), "masks 0/0/0/0");
    assert_refused(header(RGB, 0), "0-bit");
}
END_TEST

START_TEST(every_code_is_read_or_refused_with_a_remedy)
{
    for (uint32_t code = 0; code < 2 * 256; code++) {
        blob file = code < 256 ? dx10_header(code) : four_cc_header((char[4]){(char)code});
        if (load_blob(with_data(file, 16), NULL, NULL) != TEXSURF_OK)
            ck_assert_msg(err.rule == TEXSURF_RULE_FILE_FORMAT &&
                              (strstr(err.message, " it with ") || strstr(err.message, ": run `")),
                          "%s", err.message);
    }
}
END_TEST

/* 2x2 r8, whose chain of two levels takes 5 bytes. */
static blob small_chain(blob file)
{
    set32(file, WIDTH, 2);
    set32(file, HEIGHT, 2);
    set32(file, MIPS, 2);
    return file;
}

START_TEST(each_layer_carries_its_own_chain)
{
    blob file = small_chain(dx10_header(61));
    set32(file, ARRAY_SIZE, 2);
    assert_holds(loaded(with_data(file, 10), NULL), "r8", "\0\1\2\3\5\6\7\10\4\11", 10);
}
END_TEST

/* 3x2 r8, whose rows of 3 bytes and of 1 are padded to 4. */
START_TEST(rows_lie_at_the_stated_pitch_if_the_length_agrees)
{
    static const size_t sizes[] = {7, 12, 8};
    blob file = header(LUMINANCE, 8);
    set32(file, WIDTH, 3);
    set32(file, HEIGHT, 2);
    set32(file, MIPS, 2);
    set32(file, FLAGS, 8);
    set32(file, PITCH, 4);
    assert_holds(loaded(with_data(file, sizes[_i]), NULL), "r8",
                 _i == 1 ? "\0\1\2\4\5\6\10" : "\0\1\2\3\4\5\6", 7);
    ck_assert(has_note(notes, "padded to 4 bytes") == (_i == 1));
    ck_assert(has_note(notes, "fits neither") == (_i == 2));
}
END_TEST

/* The level past 1x1 may be stored or not, which moves the second layer. */
START_TEST(levels_past_the_last_are_passed_over)
{
    blob file = small_chain(dx10_header(61));
    set32(file, MIPS, _i == 2 ? UINT32_MAX : 3);
    set32(file, ARRAY_SIZE, 2);
    assert_holds(loaded(with_data(file, _i ? 10 : 12), NULL), "r8",
                 _i ? "\0\1\2\3\5\6\7\10\4\11" : "\0\1\2\3\6\7\10\11\4\12", 10);
    ASSERT_NOTED("ends after 2");
}
END_TEST

START_TEST(a_file_that_lacks_levels_loads_those_it_has)
{
    ASSERT_RULE(load_blob(with_data(small_chain(dx10_header(61)), 4), NULL, NULL), FILE_TRUNCATED);
    ASSERT_SAYS("set levels to 1");
    blob file = small_chain(dx10_header(61));
    set32(file, ARRAY_SIZE, 2);
    assert_holds(loaded(with_data(file, 8), TEXSURF_ARRAY_DESC(.levels = 1)), "r8",
                 "\0\1\2\3\4\5\6\7", 8);
    ASSERT_NOTED("1 of the 2 levels");
}
END_TEST

START_TEST(either_flag_makes_a_volume)
{
    blob file = small_chain(header(LUMINANCE, 8));
    set32(file, DEPTH, 2);
    set32(file, FLAGS, _i & 1 ? 0x800000 : 0);
    set32(file, CAPS2, _i & 2 ? 0x200000 : 0);
    texsurf_image *image = loaded(with_data(file, 9), NULL);
    ck_assert_uint_eq(desc_of(image).shape, _i ? TEXSURF_SHAPE_3D : TEXSURF_SHAPE_2D);
    assert_holds(image, "r8", "\0\1\2\3\4\5\6\7\10", _i ? 9 : 5);
}
END_TEST

static texsurf_array_desc cubes(uint32_t array_size, size_t faces)
{
    blob file = dx10_header(61);
    set32(file, MISC, 4);
    set32(file, ARRAY_SIZE, array_size);
    texsurf_image *image = loaded(with_data(file, faces), NULL);
    texsurf_array_desc desc = desc_of(image);
    texsurf_image_release(image);
    return desc;
}

START_TEST(array_size_counts_cubes_unless_the_length_says_faces)
{
    ck_assert_uint_eq(cubes(0, 6).shape, TEXSURF_SHAPE_CUBE);
    ck_assert_uint_eq(cubes(6, 36).layers, 6);
    ck_assert_uint_eq(cubes(6, 6).shape, TEXSURF_SHAPE_CUBE);
    ck_assert_uint_eq(cubes(12, 12).layers, 2);
    ASSERT_NOTED("it counts faces");
}
END_TEST

static const struct {
    size_t offset;
    uint32_t value;
    texsurf_rule rule;
    const char *text;
} faults[] = {
    {SIZE, 123, TEXSURF_RULE_FILE_HEADER, "dwSize at byte 4 is 123"},
    {WIDTH, 0, TEXSURF_RULE_FILE_HEADER, "width"},
    {HEIGHT, 0, TEXSURF_RULE_FILE_HEADER, "height"},
    {DIMENSION, 1, TEXSURF_RULE_FILE_HEADER, "resourceDimension at byte 132"},
    {DIMENSION, 2, TEXSURF_RULE_FILE_HEADER, "height is 2"},
    {DIMENSION, 4, TEXSURF_RULE_FILE_HEADER, "depth"},
    {WIDTH, UINT32_MAX, TEXSURF_RULE_FILE_TRUNCATED, "ends at byte 153"},
    {ARRAY_SIZE, UINT32_MAX, TEXSURF_RULE_FILE_TRUNCATED, "ends at byte 153"},
};

START_TEST(a_wrong_field_is_named)
{
    blob file = with_data(small_chain(dx10_header(61)), 5);
    set32(file, faults[_i].offset, faults[_i].value);
    ck_assert_int_ne(load_blob(file, NULL, NULL), TEXSURF_OK);
    ck_assert_msg(err.rule == faults[_i].rule, "%s", err.message);
    ASSERT_SAYS(faults[_i].text);
}
END_TEST

START_TEST(a_cube_needs_all_its_faces)
{
    blob file = with_data(header(LUMINANCE, 8), 6);
    set32(file, CAPS2, 0x7E00);
    ASSERT_RULE(load_blob(file, NULL, NULL), FILE_SHAPE);
    ASSERT_SAYS("only 5 faces");
}
END_TEST

static void assert_header(blob file, const texsurf_image *image)
{
    texsurf_array_desc desc = desc_of(image);
    bool blocks = info_of(desc.format).block_edge > 1, mips = desc.levels > 1;
    bool volume = desc.shape == TEXSURF_SHAPE_3D, cube = desc.shape >= TEXSURF_SHAPE_CUBE;
    bool line = desc.shape == TEXSURF_SHAPE_1D || desc.shape == TEXSURF_SHAPE_1D_LAYERED;
    texsurf_level_info top = level_of(image, 0);
    const uint64_t fields[][2] = {
        {SIZE, 124},
        {FLAGS, 0x1007U | (blocks ? 0x80000 : 8) | (mips ? 0x20000 : 0) | (volume ? 0x800000 : 0)},
        {HEIGHT, desc.height},
        {WIDTH, desc.width},
        {PITCH, blocks ? top.slice_bytes : top.row_bytes},
        {DEPTH, volume ? desc.depth : 0},
        {MIPS, desc.levels},
        {FORMAT_SIZE, 32},
        {FORMAT_FLAGS, FOURCC},
        {CAPS, 0x1000U | (mips ? 0x400008 : 0) | (cube || volume ? 8 : 0)},
        {CAPS2, (cube ? 0xFE00U : 0) | (volume ? 0x200000 : 0)},
        {DXGI, codes[desc.format].dxgi},
        {DIMENSION, 3U + volume - line},
        {MISC, cube ? 4 : 0},
        {ARRAY_SIZE, desc.layers},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        ck_assert_msg(get32(file, fields[i][0]) == fields[i][1], "byte %d", (int)fields[i][0]);
    ck_assert_uint_eq(file.size, 148 + texsurf_image_get_size(image));
}

START_TEST(our_headers_follow_the_guide)
{
    rng rng = {(uint64_t)_i};
    for (texsurf_shape shape = 1; shape <= LAST_SHAPE; shape++) {
        texsurf_array_desc desc = random_desc(&rng, shape, (texsurf_format)_i, 9);
        texsurf_image *image = noise(&rng, &desc);
        blob file = saved_with(
            image, TEXSURF_SAVE_OPTIONS(.type = TEXSURF_FILE_DDS, .flags = TEXSURF_SAVE_DX10));
        assert_header(file, image);
        free(file.data);
        texsurf_image_release(image);
    }
}
END_TEST

SUITE("dds")
{
    add_scratch_fixture(tests);
    tcase_add_loop_test(tests, masks_and_numbers_decide_the_channels, 0, COUNT_OF(masked));
    tcase_add_loop_test(tests, dxgi_formats_are_widened, 0, COUNT_OF(widened));
    tcase_add_test(tests, a_renamed_format_is_widened_as_the_file_means_it);
    tcase_add_test(tests, palettes_are_looked_up);
    tcase_add_loop_test(tests, four_ccs_keep_their_bytes, 0, COUNT_OF(four_ccs));
    tcase_add_test(tests, what_no_array_holds_is_refused_by_name);
    tcase_add_test(tests, every_code_is_read_or_refused_with_a_remedy);
    tcase_add_test(tests, each_layer_carries_its_own_chain);
    tcase_add_loop_test(tests, rows_lie_at_the_stated_pitch_if_the_length_agrees, 0, 3);
    tcase_add_loop_test(tests, levels_past_the_last_are_passed_over, 0, 3);
    tcase_add_test(tests, a_file_that_lacks_levels_loads_those_it_has);
    tcase_add_loop_test(tests, either_flag_makes_a_volume, 0, 4);
    tcase_add_test(tests, array_size_counts_cubes_unless_the_length_says_faces);
    tcase_add_loop_test(tests, a_wrong_field_is_named, 0, COUNT_OF(faults));
    tcase_add_test(tests, a_cube_needs_all_its_faces);
    tcase_add_loop_test(tests, our_headers_follow_the_guide, 1, LAST_FORMAT + 1);
}
