/* The table of formats, held against what each name says and against cuda.h. */
#include "core/model/format.h"
#include "support/test.h"

#include <cuda.h>
#include <stdio.h>

static texsurf_format_info info_of(texsurf_format format)
{
    texsurf_format_info info;
    texsurf_format_get_info(format, &info, sizeof info);
    return info;
}

static texsurf_format named(const char *name)
{
    texsurf_format format;
    ASSERT_OK(texsurf_format_from_name(name, &format, &err));
    ck_assert_str_eq(texsurf_format_get_name(format), name);
    return format;
}

static const struct {
    const char *suffix;
    uint32_t bits;
    texsurf_number number;
    CUarray_format array;
    CUresourceViewFormat view; /* Of one channel; those of two and four follow it. */
} kinds[] = {
    {"8", 8, TEXSURF_NUMBER_UNORM, CU_AD_FORMAT_UNSIGNED_INT8, CU_RES_VIEW_FORMAT_UINT_1X8},
    {"8-snorm", 8, TEXSURF_NUMBER_SNORM, CU_AD_FORMAT_SIGNED_INT8, CU_RES_VIEW_FORMAT_SINT_1X8},
    {"8-uint", 8, TEXSURF_NUMBER_UINT, CU_AD_FORMAT_UNSIGNED_INT8, CU_RES_VIEW_FORMAT_UINT_1X8},
    {"8-sint", 8, TEXSURF_NUMBER_SINT, CU_AD_FORMAT_SIGNED_INT8, CU_RES_VIEW_FORMAT_SINT_1X8},
    {"16", 16, TEXSURF_NUMBER_UNORM, CU_AD_FORMAT_UNSIGNED_INT16, CU_RES_VIEW_FORMAT_UINT_1X16},
    {"16-snorm", 16, TEXSURF_NUMBER_SNORM, CU_AD_FORMAT_SIGNED_INT16, CU_RES_VIEW_FORMAT_SINT_1X16},
    {"16-uint", 16, TEXSURF_NUMBER_UINT, CU_AD_FORMAT_UNSIGNED_INT16, CU_RES_VIEW_FORMAT_UINT_1X16},
    {"16-sint", 16, TEXSURF_NUMBER_SINT, CU_AD_FORMAT_SIGNED_INT16, CU_RES_VIEW_FORMAT_SINT_1X16},
    {"32-uint", 32, TEXSURF_NUMBER_UINT, CU_AD_FORMAT_UNSIGNED_INT32, CU_RES_VIEW_FORMAT_UINT_1X32},
    {"32-sint", 32, TEXSURF_NUMBER_SINT, CU_AD_FORMAT_SIGNED_INT32, CU_RES_VIEW_FORMAT_SINT_1X32},
    {"16f", 16, TEXSURF_NUMBER_FLOAT, CU_AD_FORMAT_HALF, CU_RES_VIEW_FORMAT_FLOAT_1X16},
    {"32f", 32, TEXSURF_NUMBER_FLOAT, CU_AD_FORMAT_FLOAT, CU_RES_VIEW_FORMAT_FLOAT_1X32},
};

START_TEST(plain_formats_are_what_their_names_say)
{
    static const char *const letters[] = {"r", "rg", "rgba"};
    for (uint32_t i = 0; i < COUNT_OF(letters); i++) {
        char name[32];
        snprintf(name, sizeof name, "%s%s", letters[i], kinds[_i].suffix);
        texsurf_format format = named(name);
        uint32_t channels = (uint32_t)strlen(letters[i]);
        texsurf_format_info expected = {
            sizeof expected,  channels, kinds[_i].bits, channels * kinds[_i].bits / 8, 1,
            kinds[_i].number, 0};
        texsurf_format_info info = info_of(format);
        ck_assert(memcmp(&info, &expected, sizeof info) == 0);
        ck_assert_uint_eq(txs_format_of(format)->driver_format, kinds[_i].array);
        ck_assert_uint_eq(txs_format_of(format)->driver_view_format, kinds[_i].view + i);

        texsurf_format found;
        ASSERT_OK(texsurf_format_find(channels, kinds[_i].bits, kinds[_i].number, &found, &err));
        ck_assert_uint_eq(found, format);
    }
}
END_TEST

#define BLOCK(name, channels, bytes, array, view)                                                  \
    {                                                                                              \
        name, channels, bytes, CU_AD_FORMAT_##array, CU_RES_VIEW_FORMAT_##view                     \
    }

static const struct {
    const char *name;
    uint32_t channels;
    uint32_t bytes;
    CUarray_format array;
    CUresourceViewFormat view;
} blocks[] = {
    BLOCK("bc1", 4, 8, BC1_UNORM, UNSIGNED_BC1),
    BLOCK("bc1-srgb", 4, 8, BC1_UNORM_SRGB, UNSIGNED_BC1),
    BLOCK("bc2", 4, 16, BC2_UNORM, UNSIGNED_BC2),
    BLOCK("bc2-srgb", 4, 16, BC2_UNORM_SRGB, UNSIGNED_BC2),
    BLOCK("bc3", 4, 16, BC3_UNORM, UNSIGNED_BC3),
    BLOCK("bc3-srgb", 4, 16, BC3_UNORM_SRGB, UNSIGNED_BC3),
    BLOCK("bc4", 1, 8, BC4_UNORM, UNSIGNED_BC4),
    BLOCK("bc4-snorm", 1, 8, BC4_SNORM, SIGNED_BC4),
    BLOCK("bc5", 2, 16, BC5_UNORM, UNSIGNED_BC5),
    BLOCK("bc5-snorm", 2, 16, BC5_SNORM, SIGNED_BC5),
    BLOCK("bc6h", 3, 16, BC6H_UF16, UNSIGNED_BC6H),
    BLOCK("bc6h-signed", 3, 16, BC6H_SF16, SIGNED_BC6H),
    BLOCK("bc7", 4, 16, BC7_UNORM, UNSIGNED_BC7),
    BLOCK("bc7-srgb", 4, 16, BC7_UNORM_SRGB, UNSIGNED_BC7),
};

START_TEST(block_formats_match_the_driver)
{
    const txs_format *row = txs_format_of(named(blocks[_i].name));
    ck_assert_uint_eq(row->channels, blocks[_i].channels);
    ck_assert_uint_eq(row->block_bytes, blocks[_i].bytes);
    ck_assert_uint_eq(row->block_edge, 4);
    ck_assert_uint_eq(row->driver_format, blocks[_i].array);
    ck_assert_uint_eq(row->driver_view_format, blocks[_i].view);
    ck_assert(row->srgb == (strstr(row->name, "-srgb") != NULL));
    ck_assert((row->number == TEXSURF_NUMBER_SNORM) == (strstr(row->name, "-snorm") != NULL));
    ck_assert((row->number == TEXSURF_NUMBER_FLOAT) == (strstr(row->name, "6h") != NULL));
}
END_TEST

START_TEST(the_table_has_no_gaps)
{
    ck_assert_uint_eq(3 * COUNT_OF(kinds) + COUNT_OF(blocks) + 2, LAST_FORMAT);
    ck_assert(info_of(named("rgba8-srgb")).srgb);
    ck_assert_uint_eq(info_of(named("rgb10a2")).block_bytes, 4);
    for (texsurf_format format = 1; format <= LAST_FORMAT; format++)
        ck_assert_uint_eq(named(texsurf_format_get_name(format)), format);

    const texsurf_format none[] = {TEXSURF_FORMAT_NONE, LAST_FORMAT + 1, UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(none); i++) {
        ck_assert_ptr_null(texsurf_format_get_name(none[i]));
        ck_assert_uint_eq(info_of(none[i]).block_bytes, 0);
    }
}
END_TEST

START_TEST(three_channels_are_refused_with_a_remedy)
{
    texsurf_format format;
    ASSERT_RULE(texsurf_format_from_name("rgb8", &format, &err), CHANNEL_COUNT);
    ASSERT_SAYS("1, 2 or 4");
    ASSERT_SAYS("rgba8");
    ASSERT_RULE(texsurf_format_find(3, 8, TEXSURF_NUMBER_UINT, &format, &err), CHANNEL_COUNT);
    ASSERT_SAYS("pad RGB");
    ck_assert_uint_eq(format, TEXSURF_FORMAT_NONE);
}
END_TEST

START_TEST(no_format_is_normalized_at_32_bits)
{
    texsurf_format format;
    ASSERT_RULE(texsurf_format_from_name("r32", &format, &err), NORMALIZED_32);
    ASSERT_RULE(texsurf_format_from_name("rgba32-snorm", &format, &err), NORMALIZED_32);
    ASSERT_RULE(texsurf_format_find(1, 32, TEXSURF_NUMBER_UNORM, &format, &err), NORMALIZED_32);
    ASSERT_OK(texsurf_format_find(1, 16, TEXSURF_NUMBER_UNORM, &format, &err));
}
END_TEST

START_TEST(other_near_misses)
{
    texsurf_format format;
    ASSERT_RULE(texsurf_format_from_name("rg8-srgb", &format, &err), SRGB_FORMAT);
    ASSERT_RULE(texsurf_format_from_name("rgba32f-srgb", &format, &err), SRGB_FORMAT);
    ASSERT_RULE(texsurf_format_from_name("", &format, &err), FORMAT);
    ASSERT_RULE(texsurf_format_from_name(NULL, &format, &err), NULL_ARG);
    ASSERT_RULE(texsurf_format_find(1, 8, TEXSURF_NUMBER_FLOAT, &format, &err), FORMAT);
    ASSERT_RULE(texsurf_format_find(4, 0, TEXSURF_NUMBER_UNORM, &format, &err), FORMAT);
}
END_TEST

static const char *const other_names[][2] = {
    {"R8G8B8A8_UNORM", "rgba8"},
    {"VK_FORMAT_R8G8B8A8_SRGB", "rgba8-srgb"},
    {"DXGI_FORMAT_R8G8B8A8_UNORM_SRGB", "rgba8-srgb"},
    {"r16g16_sfloat", "rg16f"},
    {"R32G32B32A32_FLOAT", "rgba32f"},
    {"R16_SNORM", "r16-snorm"},
    {"R32G32_UINT", "rg32-uint"},
    {"A2B10G10R10_UNORM_PACK32", "rgb10a2"},
    {"R10G10B10A2_UNORM", "rgb10a2"},
    {"BC1_RGBA_SRGB_BLOCK", "bc1-srgb"},
    {"BC5_SNORM", "bc5-snorm"},
    {"BC6H_UF16", "bc6h"},
    {"BC6H_SFLOAT_BLOCK", "bc6h-signed"},
    {"D32_SFLOAT", "r32f"},
    {"RGBA16F", "rgba16f"},
    {"float32", "r32f"},
    {"np.UINT16", "r16"},
    {"int16", "r16-snorm"},
    {"int32", "r32-sint"},
};

START_TEST(formats_by_the_names_of_other_libraries)
{
    texsurf_format format;
    ASSERT_OK(texsurf_format_from_name(other_names[_i][0], &format, &err));
    ck_assert_str_eq(texsurf_format_get_name(format), other_names[_i][1]);
}
END_TEST

START_TEST(a_type_of_number_takes_channels_and_a_format_keeps_its_own)
{
    texsurf_format format;
    ASSERT_OK(texsurf_format_from_name_and_channels("float16", 3, &format, &err));
    ck_assert_uint_eq(format, TEXSURF_FORMAT_RGBA16F);
    ASSERT_OK(texsurf_format_from_name_and_channels("r8", 2, &format, &err));
    ck_assert_uint_eq(format, TEXSURF_FORMAT_R8);
    ASSERT_RULE(texsurf_format_from_name_and_channels("uint8", 0, &format, &err), CHANNEL_COUNT);
    ASSERT_RULE(texsurf_format_from_name("R8G8B8_UNORM", &format, &err), CHANNEL_COUNT);
    ASSERT_RULE(texsurf_format_from_name("B8G8R8A8_UNORM", &format, &err), FORMAT);
    ASSERT_SAYS("red first");
    ASSERT_RULE(texsurf_format_from_name("float64", &format, &err), FORMAT);
    ASSERT_SAYS("use float32");
}
END_TEST

START_TEST(filters_and_address_modes_by_the_names_of_other_libraries)
{
    static const char *const filters[] = {"POINT", "Bilinear", "1", "3"};
    static const char *const addresses[] = {"VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE", "repeat",
                                            "reflect", "grid-constant"};
    static const char *const our_filters[] = {"nearest", "linear", "exact", "cubic"};
    static const char *const our_addresses[] = {"clamp", "wrap", "mirror", "border"};
    texsurf_filter filter;
    texsurf_address address;
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        ASSERT_OK(texsurf_filter_from_name(filters[i], &filter, &err));
        ck_assert_str_eq(texsurf_filter_get_name(filter), our_filters[i]);
        ASSERT_OK(texsurf_address_from_name(addresses[i], &address, &err));
        ck_assert_str_eq(texsurf_address_get_name(address), our_addresses[i]);
    }
    ASSERT_RULE(texsurf_filter_from_name("mitchell", &filter, &err), UNKNOWN_VALUE);
    ASSERT_RULE(texsurf_address_from_name("", &address, &err), UNKNOWN_VALUE);
}
END_TEST

SUITE("formats")
{
    tcase_add_loop_test(tests, plain_formats_are_what_their_names_say, 0, COUNT_OF(kinds));
    tcase_add_loop_test(tests, block_formats_match_the_driver, 0, COUNT_OF(blocks));
    tcase_add_test(tests, the_table_has_no_gaps);
    tcase_add_test(tests, three_channels_are_refused_with_a_remedy);
    tcase_add_test(tests, no_format_is_normalized_at_32_bits);
    tcase_add_test(tests, other_near_misses);
    tcase_add_loop_test(tests, formats_by_the_names_of_other_libraries, 0, COUNT_OF(other_names));
    tcase_add_test(tests, a_type_of_number_takes_channels_and_a_format_keeps_its_own);
    tcase_add_test(tests, filters_and_address_modes_by_the_names_of_other_libraries);
}
