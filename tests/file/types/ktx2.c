/* KTX2 files built by hand from the specification, and ours held against it. */
#include "file/common.h"
#include "file/types/codes.h"

#include <texsurf/convert.h>

/* Offsets. */
enum {
    VK_FORMAT = 12,
    TYPE_SIZE = 16,
    WIDTH = 20,
    HEIGHT = 24,
    DEPTH = 28,
    LAYERS = 32,
    FACES = 36,
    LEVELS = 40,
    SCHEME = 44,
    DFD_OFFSET = 48,
    DFD_LENGTH = 52,
    KVD_OFFSET = 56,
    KVD_LENGTH = 60,
    INDEX = 80,
    ENTRY_BYTES = 24,
    DFD_MODEL = 12, /* From the descriptor's start, as is the next. */
    DFD_SAMPLES = 28,
};

/* A row of three equal texels. */
static blob row_of(uint32_t vk_format, const void *texel, size_t size)
{
    blob file = {0};
    append(&file, "\xABKTX 20\xBB\r\n\x1A\n", 12);
    append(&file, NULL, INDEX + ENTRY_BYTES + DFD_SAMPLES - 12);
    set32(file, VK_FORMAT, vk_format);
    set32(file, WIDTH, 3);
    set32(file, FACES, 1);
    set32(file, LEVELS, 1);
    set32(file, DFD_OFFSET, INDEX + ENTRY_BYTES);
    set32(file, DFD_LENGTH, DFD_SAMPLES);
    set32(file, INDEX, file.size);
    set32(file, INDEX + 8, 3 * size);
    for (int i = 0; i < 3; i++)
        append(&file, texel, size);
    return file;
}

static const struct {
    uint32_t vk_format, bytes;
    widening widening;
} widened[] = {
    {1, 1, {0x12, "rg8", 0x2211}},
    {2, 2, {0x1234, "rgba8", 0x44332211}},
    {3, 2, {0x3214, "rgba8", 0x44332211}},
    {4, 2, {31 << 11 | 11 << 5 | 3, "rgba8", 0xFF192DFF}},
    {5, 2, {3 << 11 | 11 << 5 | 31, "rgba8", 0xFF192DFF}},
    {6, 2, {31 << 11 | 16 << 6 | 3 << 1, "rgba8", 0x001984FF}},
    {7, 2, {3 << 11 | 16 << 6 | 31 << 1 | 1, "rgba8", 0xFF1984FF}},
    {8, 2, {31 << 10 | 16 << 5 | 3, "rgba8", 0x001984FF}},
    {15, 1, {0x11, "rgba8-srgb", 0xFF000011}},
    {22, 2, {0x2211, "rgba8-srgb", 0xFF002211}},
    {23, 3, {0x332211, "rgba8", 0xFF332211}},
    {24, 3, {0x832211, "rgba8-snorm", 0x7F832211}},
    {27, 3, {0x332211, "rgba8-uint", 0xFF332211}},
    {29, 3, {0x332211, "rgba8-srgb", 0xFF332211}},
    {30, 3, {0x112233, "rgba8", 0xFF332211}},
    {35, 3, {0x112283, "rgba8-sint", 0x7F832211}},
    {44, 4, {0x44112233, "rgba8", 0x44332211}},
    {50, 4, {0x44112233, "rgba8-srgb", 0x44332211}},
    {51, 4, {0x44332211, "rgba8", 0x44332211}},
    {57, 4, {0x44332211, "rgba8-srgb", 0x44332211}},
    {58, 4, {0x80100803, "rgb10a2", 0x80300801}},
    {62, 4, {0x80100803, "rgba16-uint", 0x0002000300020001}},
    {65, 4, {1U << 30 | 512 << 20 | 513 << 10 | 511, "rgba16-snorm", 0x7FFF800180017FFF}},
    {69, 4, {3U << 30 | 512 << 20 | 1023 << 10 | 511, "rgba16-sint", 0xFFFFFE00FFFF01FF}},
    {84, 6, {0x333322221111, "rgba16", 0xFFFF333322221111}},
    {90, 6, {0x333322221111, "rgba16f", 0x3C00333322221111}},
    {122, 4, {0x3C0 | 0x7C0 << 11 | 1U << 22, "rgba16f", 0x3C0000207C003C00}},
    {123, 4, {511 | 1 << 9 | 31U << 27, "rgba16f", 0x3C00000058007BFC}},
    {1000156007, 2, {0xFFC0, "r16", 0xFFFF}},
    {1000156008, 4, {0x0040FFC0, "rg16", 0x0040FFFF}},
    {1000156019, 8, {0x00000010FFF00020, "rgba16", 0x00000010FFFF0020}},
    {1000340000, 2, {0x4123, "rgba8", 0x44332211}},
    {1000340001, 2, {0x4321, "rgba8", 0x44332211}},
    {1000470000, 2, {0x8000 | 3 << 10 | 16 << 5 | 31, "rgba8", 0xFF1984FF}},
    {1000470001, 1, {0x44, "rgba8", 0x44000000}},
};

START_TEST(vulkan_formats_are_widened)
{
    widening widening = widened[_i].widening;
    texsurf_image *image =
        loaded(row_of(widened[_i].vk_format, &widening.stored, widened[_i].bytes), NULL);
    blob wanted = {0};
    for (int i = 0; i < 3; i++)
        append(&wanted, &widening.texel, info_of(desc_of(image).format).block_bytes);
    assert_holds(image, widening.format, wanted.data, wanted.size);
    free(wanted.data);
}
END_TEST

START_TEST(three_floats_gain_an_alpha)
{
    const float texels[] = {2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4, 1};
    assert_holds(loaded(row_of(106, texels, 12), NULL), "rgba32f", texels, sizeof texels);
    ASSERT_NOTED("R32G32B32_SFLOAT is widened to rgba32f, with an opaque alpha");
}
END_TEST

START_TEST(every_core_colour_format_has_a_size_that_loads)
{
    for (uint32_t vk_format = 1; vk_format <= 123; vk_format++) {
        int sizes = 0;
        for (size_t size = 1; size <= 16; size++)
            sizes += load_blob(row_of(vk_format, NULL, size), NULL, NULL) == TEXSURF_OK;
        bool has_64_bits = vk_format >= 110 && vk_format <= 121;
        ck_assert_msg(sizes == !has_64_bits, "VkFormat %u: %s", vk_format, err.message);
    }
}
END_TEST

static const struct {
    uint32_t vk_format, scheme, model;
    const char *name, *remedy;
} refused[] = {
    {0, 1, 163, "BasisLZ/ETC1S", "ktx transcode"},
    {0, 2, 166, "UASTC", "ktx transcode"},
    {0, 0, 1, "UNDEFINED", "ktx extract"},
    {112, 0, 1, "R64_SFLOAT", "ktx extract"},
    {129, 0, 1, "D24_UNORM_S8_UINT", "ktx extract"},
    {152, 0, 161, "ETC2_R8G8B8A8_SRGB_BLOCK", "PVRTexTool"},
    {184, 0, 162, "ASTC_12x12_SRGB_BLOCK", "ktx extract in.ktx2 out.png"},
    {1000156000, 0, 2, "G8B8G8R8_422_UNORM", "ktx extract"},
    {999, 0, 1, "unknown VkFormat 999", "ktx extract"},
    {9, 4, 1, "supercompressionScheme at byte 44 is 4", "zstd"},
};

START_TEST(what_no_array_holds_is_refused_by_name)
{
    blob file = row_of(refused[_i].vk_format, NULL, 1);
    set32(file, SCHEME, refused[_i].scheme);
    set32(file, get32(file, DFD_OFFSET) + DFD_MODEL, refused[_i].model);
    ASSERT_RULE(load_blob(file, NULL, NULL), FILE_FORMAT);
    ASSERT_SAYS(refused[_i].name);
    ASSERT_SAYS(refused[_i].remedy);
}
END_TEST

/* 8x8 r8 with two levels. */
static blob chain(texsurf_compression compression)
{
    texsurf_image *image = noise(
        &(rng){1}, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R8, 8, 8, .levels = 2));
    blob file = saved_with(
        image, TEXSURF_SAVE_OPTIONS(.type = TEXSURF_FILE_KTX2, .compression = compression));
    texsurf_image_release(image);
    return file;
}

static const struct {
    size_t offset;
    uint32_t value;
    texsurf_rule rule;
    const char *text;
} faults[] = {
    {4, 0x20202020, TEXSURF_RULE_FILE_TYPE, "byte 0 starts"},
    {WIDTH, 0, TEXSURF_RULE_FILE_HEADER, "width"},
    {WIDTH, 9, TEXSURF_RULE_FILE_HEADER, "gives level 0 64 bytes"},
    {FACES, 5, TEXSURF_RULE_FILE_HEADER, "faceCount at byte 36 is 5"},
    {LEVELS, 5, TEXSURF_RULE_FILE_HEADER, "levels is 5"},
    {LEVELS, UINT32_MAX, TEXSURF_RULE_FILE_HEADER, "levels is 4294967295"},
    {DFD_LENGTH, 0, TEXSURF_RULE_FILE_HEADER, "dfdByteLength"},
    {DFD_OFFSET, 1 << 20, TEXSURF_RULE_FILE_TRUNCATED, "the data format descriptor"},
    {KVD_LENGTH, UINT32_MAX, TEXSURF_RULE_FILE_TRUNCATED, "the metadata"},
    {KVD_LENGTH, 8, TEXSURF_RULE_FILE_HEADER, "keyAndValueByteLength"},
    {INDEX, 0, TEXSURF_RULE_FILE_HEADER, "among the headers"},
    {INDEX + 4, 1, TEXSURF_RULE_FILE_TRUNCATED, "short of level 0"},
    {INDEX + ENTRY_BYTES, 240, TEXSURF_RULE_FILE_HEADER, "lays level 1 over level 0"},
};

START_TEST(a_wrong_field_is_named)
{
    blob file = chain(TEXSURF_COMPRESSION_NONE);
    set32(file, faults[_i].offset, faults[_i].value);
    ck_assert_int_ne(load_blob(file, NULL, NULL), TEXSURF_OK);
    ck_assert_msg(err.rule == faults[_i].rule, "%s", err.message);
    ASSERT_SAYS(faults[_i].text);
}
END_TEST

static blob with_width(blob file, uint32_t width)
{
    set32(file, WIDTH, width);
    set_field(file, INDEX + 16, 8, 8ULL * width);
    set32(file, LEVELS, 1);
    return file;
}

START_TEST(a_compressed_level_must_unpack_to_its_size)
{
    texsurf_compression compression = (texsurf_compression)_i;
    ASSERT_RULE(load_blob(with_width(chain(compression), 9), NULL, NULL), FILE_DATA);
    ASSERT_SAYS("it ends early");
    ASSERT_RULE(load_blob(with_width(chain(compression), 7), NULL, NULL), FILE_DATA);
    ASSERT_SAYS("it holds more");
    ASSERT_RULE(load_blob(with_width(chain(compression), 1 << 30), NULL, NULL), FILE_HEADER);
    ASSERT_SAYS("cannot unpack to 8589934592");

    blob file = chain(compression);
    file.data[file.size - 9] ^= 1;
    ASSERT_RULE(load_blob(file, NULL, NULL), FILE_DATA);
    ASSERT_SAYS("level 0");
}
END_TEST

START_TEST(no_levels_asks_for_mips)
{
    blob file = row_of(9, "a", 1);
    set32(file, LEVELS, 0);
    assert_holds(loaded(file, NULL), "r8", "aaa", 3);
    ASSERT_NOTED("asks for the rest of the chain");
}
END_TEST

START_TEST(layers_of_volumes_are_refused)
{
    blob file = chain(TEXSURF_COMPRESSION_NONE);
    set32(file, DEPTH, 1);
    set32(file, LAYERS, 1);
    ASSERT_RULE(load_blob(file, NULL, NULL), FILE_SHAPE);
}
END_TEST

START_TEST(metadata_is_kept_and_fitted_to_the_shape)
{
    texsurf_image *image =
        noise(&(rng){1}, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_BC1, 4, 4, 2));
    ASSERT_OK(texsurf_image_set_metadata(image, "bytes", "\1\0\2", 3, &err));
    set_text(image, "KTXorientation", "ru");
    set_text(image, "KTXswizzle", "\x1B");
    set_text(image, "texsurf.alpha", "opaque");
    blob file = saved(image, TEXSURF_FILE_KTX2);
    ASSERT_NOTED("KTXswizzle = \"\\x1b\" is not valid");
    ck_assert_uint_eq(get32(file, VK_FORMAT), 131);

    texsurf_image *copy = loaded(file, NULL);
    size_t size;
    ck_assert_mem_eq(texsurf_image_get_metadata(copy, "bytes", &size), "\1\0\2", 3);
    ck_assert_uint_eq(size, 3);
    ck_assert_str_eq(text_of(copy, "KTXorientation"), "rui");
    ck_assert_str_eq(text_of(copy, "KTXswizzle"), "");
    ck_assert_str_eq(text_of(copy, "texsurf.alpha"), "opaque");
    assert_copy(copy, image);

    free(saved(image, TEXSURF_FILE_DDS).data);
    ASSERT_NOTED("dds cannot hold the metadata bytes = \"\\x01\\x00\\x02\"");
    texsurf_image_release(image);
}
END_TEST

START_TEST(bc1_without_alpha_decodes_as_opaque)
{
    static const uint64_t spare_black = 0xFFFFFFF300000000; /* But for texel 1. */
    blob file = row_of(131, &spare_black, sizeof spare_black);
    set32(file, WIDTH, 12);
    texsurf_image *blocks = loaded(file, NULL), *texels;
    ASSERT_OK(texsurf_image_convert(blocks,
                                    TEXSURF_CONVERSION(TEXSURF_FORMAT_RGBA8, (texsurf_decoding)_i),
                                    NULL, &texels, &err));
    ck_assert_uint_eq(texel_at(texels, 0, 11, 0, 0)[3], _i == TEXSURF_DECODING_STANDARD ? 255 : 0);
    texsurf_image_release(texels);

    ASSERT_OK(texsurf_image_create_sheet(blocks, NULL, NULL, &texels, &err));
    ck_assert_uint_eq(texel_at(texels, 0, 0, 0, 0)[3], 255);
    texsurf_image_release(texels);
    texsurf_image_release(blocks);
}
END_TEST

static void assert_descriptor(blob file, texsurf_format format)
{
    texsurf_format_info info = info_of(format);
    size_t start = get32(file, DFD_OFFSET), length = get32(file, DFD_LENGTH);
    uint32_t edge = info.block_edge - 1;
    uint32_t model = edge ? 127U + (uint32_t)(texsurf_format_get_name(format)[2] - '0') : 1;
    const uint64_t words[] = {length,
                              0,
                              2 | (length - 4) << 16,
                              model | 1 << 8 | (1 + info.srgb) << 16,
                              edge | edge << 8,
                              info.block_bytes,
                              0};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        ck_assert_uint_eq(get32(file, start + 4 * i), words[i]);

    bool is_float = info.number == TEXSURF_NUMBER_FLOAT;
    bool is_signed = info.number == TEXSURF_NUMBER_SNORM || info.number == TEXSURF_NUMBER_SINT ||
                     (is_float && format != TEXSURF_FORMAT_BC6H);
    uint64_t bits = 0;
    for (size_t at = start + DFD_SAMPLES; at < start + length; at += 16) {
        uint32_t type = file.data[at + 3];
        bool linear = info.srgb && (type & 15) == 15;
        ck_assert_uint_eq(get_field(file, at, 2), bits);
        ck_assert_uint_eq(type >> 4, 8U * is_float + 4U * is_signed + linear);
        ck_assert_int_eq(get32(file, at + 8) >> 31, is_signed);
        bits += file.data[at + 2] + 1U;
    }
    ck_assert_uint_eq(bits, 8 * info.block_bytes);
}

/* Returns the byte after it. */
static size_t assert_metadata(blob file)
{
    size_t at = get32(file, KVD_OFFSET), end = at + get32(file, KVD_LENGTH);
    ck_assert_uint_eq(at, get32(file, DFD_OFFSET) + get32(file, DFD_LENGTH));
    for (const char *last = ""; at < end; at += (4 + get32(file, at) + 3) / 4 * 4) {
        ck_assert_str_lt(last, (const char *)file.data + at + 4);
        last = (const char *)file.data + at + 4;
    }
    ck_assert_uint_eq(at, end);
    return end;
}

static void assert_levels(blob file, const texsurf_image *image, size_t at)
{
    uint32_t block_bytes = info_of(desc_of(image).format).block_bytes;
    bool packed = get32(file, SCHEME) != 0;
    size_t alignment = packed ? 1 : block_bytes < 4 ? 4 : block_bytes;
    for (uint32_t level = desc_of(image).levels; level-- > 0;) {
        size_t entry = INDEX + ENTRY_BYTES * level, bytes = level_of(image, level).bytes;
        for (; at % alignment != 0; at++)
            ck_assert_uint_eq(file.data[at], 0);
        ck_assert_uint_eq(get_field(file, entry, 8), at);
        ck_assert_uint_eq(get_field(file, entry + 16, 8), bytes);
        ck_assert(packed ||
                  memcmp(file.data + at, texsurf_image_get_data(image, level), bytes) == 0);
        at += get_field(file, entry + 8, 8);
    }
    ck_assert_uint_eq(at, file.size);
}

static void assert_header(blob file, texsurf_array_desc desc)
{
    texsurf_format_info info = info_of(desc.format);
    bool line = desc.shape == TEXSURF_SHAPE_1D || desc.shape == TEXSURF_SHAPE_1D_LAYERED;
    bool layered = desc.shape > TEXSURF_SHAPE_3D && desc.shape != TEXSURF_SHAPE_CUBE;
    const uint32_t fields[][2] = {
        {VK_FORMAT, codes[desc.format].vulkan},
        {TYPE_SIZE, info.block_edge > 1 ? 1
                    : info.channel_bits ? info.channel_bits / 8
                                        : 4},
        {WIDTH, desc.width},
        {HEIGHT, line && info.block_edge == 1 ? 0 : desc.height},
        {DEPTH, desc.shape == TEXSURF_SHAPE_3D ? desc.depth : 0},
        {LAYERS, layered ? desc.layers : 0},
        {FACES, desc.shape >= TEXSURF_SHAPE_CUBE ? 6 : 1},
        {LEVELS, desc.levels},
        {DFD_OFFSET, INDEX + ENTRY_BYTES * desc.levels},
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        ck_assert_msg(get32(file, fields[i][0]) == fields[i][1], "byte %u", fields[i][0]);
}

START_TEST(our_files_follow_the_specification)
{
    rng rng = {(uint64_t)_i};
    for (texsurf_shape shape = 1; shape <= LAST_SHAPE; shape++) {
        texsurf_array_desc desc = random_desc(&rng, shape, (texsurf_format)_i, 9);
        texsurf_image *image = noise(&rng, &desc);
        set_text(image, "A", "before the writer");
        set_text(image, "z", "after it");
        blob file = saved_with(
            image, TEXSURF_SAVE_OPTIONS(.type = TEXSURF_FILE_KTX2, .compression = shape % 3));
        assert_header(file, desc_of(image));
        assert_descriptor(file, desc.format);
        assert_levels(file, image, assert_metadata(file));
        free(file.data);
        texsurf_image_release(image);
    }
}
END_TEST

SUITE("ktx2")
{
    add_scratch_fixture(tests);
    tcase_add_loop_test(tests, vulkan_formats_are_widened, 0, COUNT_OF(widened));
    tcase_add_test(tests, three_floats_gain_an_alpha);
    tcase_add_test(tests, every_core_colour_format_has_a_size_that_loads);
    tcase_add_loop_test(tests, what_no_array_holds_is_refused_by_name, 0, COUNT_OF(refused));
    tcase_add_loop_test(tests, a_wrong_field_is_named, 0, COUNT_OF(faults));
    tcase_add_loop_test(tests, a_compressed_level_must_unpack_to_its_size, 1, 3);
    tcase_add_test(tests, no_levels_asks_for_mips);
    tcase_add_test(tests, layers_of_volumes_are_refused);
    tcase_add_test(tests, metadata_is_kept_and_fitted_to_the_shape);
    tcase_add_loop_test(tests, bc1_without_alpha_decodes_as_opaque, 0, 2);
    tcase_add_loop_test(tests, our_files_follow_the_specification, 1, LAST_FORMAT + 1);
}
