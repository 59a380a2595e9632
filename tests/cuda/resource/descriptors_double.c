/* The descriptors of arrays, textures and surfaces, against values taken from cuda.h by hand. */
#include "cuda/sent.h"

#define CLAMP CU_TR_ADDRESS_MODE_CLAMP
#define CLAMPED .addressMode = {CLAMP, CLAMP, CLAMP}
#define FULL_TRILINEAR CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION
#define NORMALIZED (CU_TRSF_NORMALIZED_COORDINATES | FULL_TRILINEAR)

/* CU_AD_FORMAT_UNORM_INT_101010_2, which an older cuda.h lacks. */
#define PACKED_FORMAT ((CUarray_format)0x50)

static CUarray_format driver_format(texsurf_format format)
{
    static const CUarray_format blocks[] = {
        CU_AD_FORMAT_BC1_UNORM,      CU_AD_FORMAT_BC1_UNORM_SRGB, CU_AD_FORMAT_BC2_UNORM,
        CU_AD_FORMAT_BC2_UNORM_SRGB, CU_AD_FORMAT_BC3_UNORM,      CU_AD_FORMAT_BC3_UNORM_SRGB,
        CU_AD_FORMAT_BC4_UNORM,      CU_AD_FORMAT_BC4_SNORM,      CU_AD_FORMAT_BC5_UNORM,
        CU_AD_FORMAT_BC5_SNORM,      CU_AD_FORMAT_BC6H_UF16,      CU_AD_FORMAT_BC6H_SF16,
        CU_AD_FORMAT_BC7_UNORM,      CU_AD_FORMAT_BC7_UNORM_SRGB};
    /* The plain formats come in threes: one, two and four channels. */
    static const CUarray_format plain[] = {
        CU_AD_FORMAT_UNSIGNED_INT8,  CU_AD_FORMAT_SIGNED_INT8,    CU_AD_FORMAT_UNSIGNED_INT8,
        CU_AD_FORMAT_SIGNED_INT8,    CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_SIGNED_INT16,
        CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_SIGNED_INT16,   CU_AD_FORMAT_UNSIGNED_INT32,
        CU_AD_FORMAT_SIGNED_INT32,   CU_AD_FORMAT_HALF,           CU_AD_FORMAT_FLOAT,
        CU_AD_FORMAT_UNSIGNED_INT8};
    if (format >= TEXSURF_FORMAT_BC1)
        return blocks[format - TEXSURF_FORMAT_BC1];
    return format == TEXSURF_FORMAT_RGB10A2 ? PACKED_FORMAT : plain[(format - 1) / 3];
}

static unsigned driver_channels(texsurf_format format)
{
    const char *name = texsurf_format_get_name(format);
    if (strstr(name, "bc6"))
        return 3;
    if (strstr(name, "bc"))
        return strstr(name, "bc4") ? 1 : strstr(name, "bc5") ? 2 : 4;
    return strstr(name, "rgb") ? 4 : strstr(name, "rg") ? 2 : 1;
}

static unsigned driver_read_flags(texsurf_format format)
{
    const char *name = texsurf_format_get_name(format);
    return (strstr(name, "int") ? CU_TRSF_READ_AS_INTEGER : 0U) |
           (strstr(name, "srgb") ? CU_TRSF_SRGB : 0U);
}

static void assert_creates(const texsurf_array_desc *desc, const CUDA_ARRAY3D_DESCRIPTOR *want,
                           unsigned levels)
{
    texsurf_array *array;
    double_start_log();
    ASSERT_OK(texsurf_array_create(context, desc, &array, &err));
    ck_assert_uint_eq(sent->arrays, 1);
    const CUDA_ARRAY3D_DESCRIPTOR *got = &sent->array[0].desc;
    ASSERT_FIELD(Width);
    ASSERT_FIELD(Height);
    ASSERT_FIELD(Depth);
    ASSERT_FIELD(Format);
    ASSERT_FIELD(NumChannels);
    ASSERT_FIELD(Flags);
    ck_assert_uint_eq(sent->array[0].levels, levels);
    ck_assert_ptr_eq(sent->array[0].handle, levels
                                                ? (void *)texsurf_array_get_mipmapped_handle(array)
                                                : (void *)texsurf_array_get_handle(array, 0));
    texsurf_array_release(array);
}

START_TEST(each_shape_has_its_sizes_and_flags)
{
    enum {
        STORES = CUDA_ARRAY3D_SURFACE_LDST,
        LAYERS = CUDA_ARRAY3D_LAYERED,
        CUBE = CUDA_ARRAY3D_CUBEMAP,
    };
    static const struct {
        uint32_t shape, width, height, depth, layers, levels, flags;
        size_t size[3];
        unsigned driver_flags, driver_levels;
    } cases[] = {
        {TEXSURF_SHAPE_1D, 20, 1, 1, 0, 0, 0, {20, 0, 0}, STORES, 0},
        {TEXSURF_SHAPE_2D, 20, 1, 0, 0, 0, 0, {20, 1, 0}, STORES, 0},
        {TEXSURF_SHAPE_2D, 20, 9, 0, 0, TEXSURF_LEVELS_ALL, 0, {20, 9, 0}, STORES, 5},
        {TEXSURF_SHAPE_2D, 20, 9, 0, 0, 1, TEXSURF_ARRAY_MIPMAPPED, {20, 9, 0}, STORES, 1},
        {TEXSURF_SHAPE_2D,
         20,
         9,
         0,
         0,
         0,
         TEXSURF_ARRAY_GATHER,
         {20, 9, 0},
         STORES | CUDA_ARRAY3D_TEXTURE_GATHER,
         0},
        {TEXSURF_SHAPE_3D, 20, 9, 1, 0, 0, 0, {20, 9, 1}, STORES, 0},
        {TEXSURF_SHAPE_3D, 5, 9, 70, 0, TEXSURF_LEVELS_ALL, 0, {5, 9, 70}, STORES, 7},
        {TEXSURF_SHAPE_3D, 8, 8, 32768, 0, 0, 0, {8, 8, 32768}, 0, 0},
        {TEXSURF_SHAPE_1D_LAYERED,
         20,
         0,
         0,
         70,
         TEXSURF_LEVELS_ALL,
         0,
         {20, 0, 70},
         STORES | LAYERS,
         5},
        {TEXSURF_SHAPE_2D_LAYERED, 20, 9, 0, 0, 0, 0, {20, 9, 1}, STORES | LAYERS, 0},
        {TEXSURF_SHAPE_CUBE, 20, 0, 0, 0, 2, 0, {20, 20, 6}, STORES | CUBE, 2},
        {TEXSURF_SHAPE_CUBE_LAYERED, 20, 20, 0, 3, 0, 0, {20, 20, 18}, STORES | CUBE | LAYERS, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const size_t *size = cases[i].size;
        assert_creates(TEXSURF_ARRAY_DESC(.shape = cases[i].shape, .format = TEXSURF_FORMAT_RG16F,
                                          .width = cases[i].width, .height = cases[i].height,
                                          .depth = cases[i].depth, .layers = cases[i].layers,
                                          .levels = cases[i].levels, .flags = cases[i].flags),
                       &(CUDA_ARRAY3D_DESCRIPTOR){size[0], size[1], size[2], CU_AD_FORMAT_HALF, 2,
                                                  cases[i].driver_flags},
                       cases[i].driver_levels);
    }
}
END_TEST

static double_object texture_on(texsurf_array *array, const texsurf_sampler *sampler,
                                const texsurf_view *view)
{
    return object_of(texsurf_texture_get_handle(new_texture(array, sampler, view)));
}

static void assert_on_level(const double_object *object, const texsurf_array *array, uint32_t level)
{
    ck_assert_int_eq(object->resource.resType, CU_RESOURCE_TYPE_ARRAY);
    ck_assert_ptr_eq(object->resource.res.array.hArray, texsurf_array_get_handle(array, level));
    ck_assert_uint_eq(object->resource.flags, 0);
}

static void assert_on_chain(const double_object *object, const texsurf_array *array)
{
    ck_assert_int_eq(object->resource.resType, CU_RESOURCE_TYPE_MIPMAPPED_ARRAY);
    ck_assert_ptr_eq(object->resource.res.mipmap.hMipmappedArray,
                     texsurf_array_get_mipmapped_handle(array));
    ck_assert_uint_eq(object->resource.flags, 0);
}

START_TEST(each_format_has_its_channels_and_its_way_to_read)
{
    for (texsurf_format format = 1; format <= LAST_FORMAT; format++) {
        texsurf_array_desc desc = *TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = format,
                                                      .width = 10, .height = 6);
        unsigned flags = format < TEXSURF_FORMAT_BC1 ? CUDA_ARRAY3D_SURFACE_LDST : 0;
        assert_creates(&desc,
                       &(CUDA_ARRAY3D_DESCRIPTOR){10, 6, 0, driver_format(format),
                                                  driver_channels(format), flags},
                       0);

        texsurf_array *array = new_array(&desc);
        double_object texture = texture_on(array, NULL, NULL);
        assert_on_level(&texture, array, 0);
        ck_assert(!texture.viewed);
        assert_sampler(
            &texture.sampler,
            &(CUDA_TEXTURE_DESC){CLAMPED, .flags = driver_read_flags(format) | FULL_TRILINEAR});
    }
}
END_TEST

static void assert_becomes(texsurf_array *array, const texsurf_sampler *sampler,
                           const CUDA_TEXTURE_DESC *want)
{
    double_object texture = texture_on(array, sampler, NULL);
    assert_sampler(&texture.sampler, want);
}

START_TEST(each_axis_has_its_address_mode)
{
    static const CUaddress_mode modes[] = {CU_TR_ADDRESS_MODE_WRAP, CLAMP, CU_TR_ADDRESS_MODE_WRAP,
                                           CU_TR_ADDRESS_MODE_MIRROR, CU_TR_ADDRESS_MODE_BORDER};
    texsurf_array *volume = ARRAY(3D, R32F, 4, 4, 4);
    for (uint32_t i = 0; i < 125; i++) {
        const uint32_t mode[] = {i % 5, i / 5 % 5, i / 25};
        assert_becomes(
            volume,
            TEXSURF_SAMPLER(.normalized = 1, .address = TEXSURF_ADDRESS_WRAP, .address_x = mode[0],
                            .address_y = mode[1], .address_z = mode[2]),
            &(CUDA_TEXTURE_DESC){.addressMode = {modes[mode[0]], modes[mode[1]], modes[mode[2]]},
                                 .flags = NORMALIZED});
    }

    /* On an axis that the shape lacks, a border would be blended into every sample. */
    const texsurf_sampler *bordered =
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .address = TEXSURF_ADDRESS_BORDER);
    CUDA_TEXTURE_DESC want = {.addressMode = {CU_TR_ADDRESS_MODE_BORDER, CLAMP, CLAMP},
                              .filterMode = CU_TR_FILTER_MODE_LINEAR,
                              .flags = FULL_TRILINEAR};
    assert_becomes(ARRAY(1D_LAYERED, R8, 4, .layers = 2), bordered, &want);
    want.addressMode[1] = CU_TR_ADDRESS_MODE_BORDER;
    assert_becomes(ARRAY(2D, R8, 4, 4), bordered, &want);
}
END_TEST

START_TEST(filters_and_levels_of_detail_arrive)
{
    texsurf_array *chain = ARRAY(2D, RGBA8, 64, 32, .levels = 6);
    assert_becomes(chain, TEXSURF_SAMPLER(.normalized = 1, .mip_filter = TEXSURF_MIP_FILTER_LINEAR),
                   &(CUDA_TEXTURE_DESC){CLAMPED, .flags = NORMALIZED,
                                        .mipmapFilterMode = CU_TR_FILTER_MODE_LINEAR,
                                        .maxMipmapLevelClamp = 5});
    assert_becomes(chain,
                   TEXSURF_SAMPLER(.normalized = 1, .filter = TEXSURF_FILTER_LINEAR,
                                   .mip_filter = TEXSURF_MIP_FILTER_NEAREST, .max_anisotropy = 8,
                                   .trilinear_shortcut = 1, .lod_bias = -0.75F, .min_lod = 1.25F,
                                   .max_lod = 3.5F),
                   &(CUDA_TEXTURE_DESC){CLAMPED, .filterMode = CU_TR_FILTER_MODE_LINEAR,
                                        .flags = CU_TRSF_NORMALIZED_COORDINATES, .maxAnisotropy = 8,
                                        .mipmapLevelBias = -0.75F, .minMipmapLevelClamp = 1.25F,
                                        .maxMipmapLevelClamp = 3.5F});
    texsurf_array *cube = ARRAY(CUBE, RGBA8, 8);
    assert_becomes(cube, NULL, &(CUDA_TEXTURE_DESC){CLAMPED, .flags = NORMALIZED});
    assert_becomes(cube, TEXSURF_SAMPLER(.seamless = 1),
                   &(CUDA_TEXTURE_DESC){CLAMPED, .flags = NORMALIZED | CU_TRSF_SEAMLESS_CUBEMAP});
}
END_TEST

START_TEST(a_border_is_floats_or_the_bits_of_integers)
{
    CUDA_TEXTURE_DESC want = {.addressMode = {CU_TR_ADDRESS_MODE_BORDER, CLAMP, CLAMP},
                              .flags = FULL_TRILINEAR,
                              .borderColor = {0.25F, -2, 3e9F, 1}};
    assert_becomes(ARRAY(1D, RGBA32F, 4),
                   TEXSURF_SAMPLER(.address = TEXSURF_ADDRESS_BORDER, .border = {0.25, -2, 3e9, 1}),
                   &want);
    want.flags |= CU_TRSF_READ_AS_INTEGER;
    memcpy(want.borderColor, (int32_t[]){-1, INT32_MIN, INT32_MAX, 7}, sizeof want.borderColor);
    assert_becomes(
        ARRAY(1D, RGBA32_SINT, 4),
        TEXSURF_SAMPLER(.address = TEXSURF_ADDRESS_BORDER, .border = {-1, INT32_MIN, INT32_MAX, 7}),
        &want);
    assert_becomes(ARRAY(1D, RGBA32_UINT, 4),
                   TEXSURF_SAMPLER(.address = TEXSURF_ADDRESS_BORDER,
                                   .border = {UINT32_MAX, 0x1p31, INT32_MAX, 7}),
                   &want);
}
END_TEST

static void assert_view(const double_object *texture, const CUDA_RESOURCE_VIEW_DESC *want)
{
    const CUDA_RESOURCE_VIEW_DESC *got = &texture->view;
    ck_assert(texture->viewed);
    ASSERT_FIELD(format);
    ASSERT_FIELD(width);
    ASSERT_FIELD(height);
    ASSERT_FIELD(depth);
    ASSERT_FIELD(firstMipmapLevel);
    ASSERT_FIELD(lastMipmapLevel);
    ASSERT_FIELD(firstLayer);
    ASSERT_FIELD(lastLayer);
    ASSERT_FIELD(reserved);
}

#define VIEW(format_name, ...)                                                                     \
    (&(CUDA_RESOURCE_VIEW_DESC){.format = CU_RES_VIEW_FORMAT_##format_name, __VA_ARGS__})

START_TEST(views_name_their_levels_and_layers)
{
    const texsurf_sampler *mips =
        TEXSURF_SAMPLER(.normalized = 1, .mip_filter = TEXSURF_MIP_FILTER_NEAREST);
    texsurf_array *stack = ARRAY(2D_LAYERED, RG16F, 64, 32, .layers = 9, .levels = 6);
    double_object texture =
        texture_on(stack, mips, TEXSURF_VIEW(.level = 1, .levels = 3, .layer = 4, .layers = 2));
    assert_on_chain(&texture, stack);
    assert_view(&texture, VIEW(FLOAT_2X16, 64, 32, 9, 1, 3, 4, 5));
    assert_sampler(&texture.sampler,
                   &(CUDA_TEXTURE_DESC){CLAMPED, .flags = NORMALIZED, .maxMipmapLevelClamp = 2});

    /* The driver counts faces up to the first layer, but whole cubes from there. */
    texsurf_array *cubes = ARRAY(CUBE_LAYERED, R8, 16, .layers = 5);
    texture = texture_on(cubes, NULL, TEXSURF_VIEW(.layer = 2));
    assert_on_level(&texture, cubes, 0);
    assert_view(&texture, VIEW(UINT_1X8, 16, 16, 30, 0, 0, 12, 14));

    texture = texture_on(ARRAY(1D_LAYERED, R32_SINT, 16, .layers = 5), NULL,
                         TEXSURF_VIEW(.layer = 1, .layers = 1));
    assert_view(&texture, VIEW(SINT_1X32, 16, 0, 5, 0, 0, 1, 1));
}
END_TEST

START_TEST(one_level_is_its_own_array_unless_it_has_layers)
{
    texsurf_array *chain = ARRAY(2D, R8, 64, 32, .levels = 6);
    double_object texture = texture_on(chain, NULL, TEXSURF_VIEW(.level = 2));
    assert_on_level(&texture, chain, 2);
    ck_assert(!texture.viewed);
    assert_sampler(&texture.sampler, &(CUDA_TEXTURE_DESC){CLAMPED, .flags = FULL_TRILINEAR});

    texsurf_array *stack = ARRAY(2D_LAYERED, BC1, 64, 32, .layers = 3, .levels = 6);
    texture = texture_on(stack, TEXSURF_SAMPLER(.normalized = 1), TEXSURF_VIEW(.level = 2));
    assert_on_chain(&texture, stack);
    ck_assert(!texture.viewed);
    assert_sampler(&texture.sampler,
                   &(CUDA_TEXTURE_DESC){CLAMPED, .flags = NORMALIZED, .minMipmapLevelClamp = 2,
                                        .maxMipmapLevelClamp = 2});
}
END_TEST

START_TEST(views_change_the_format)
{
    static const struct {
        texsurf_format stored, shown;
        CUresourceViewFormat driver;
    } cases[] = {
#define ROW(stored, shown, driver)                                                                 \
    {TEXSURF_FORMAT_##stored, TEXSURF_FORMAT_##shown, CU_RES_VIEW_FORMAT_##driver}
        ROW(R8_SINT, R8, UINT_1X8),
        ROW(R16, RG8_UINT, UINT_2X8),
        ROW(R32F, RGBA8_SRGB, UINT_4X8),
        ROW(R8, R8_SNORM, SINT_1X8),
        ROW(R16, RG8_SINT, SINT_2X8),
        ROW(R32F, RGBA8_SNORM, SINT_4X8),
        ROW(RG8, R16, UINT_1X16),
        ROW(R32F, RG16_UINT, UINT_2X16),
        ROW(RG32F, RGBA16, UINT_4X16),
        ROW(RG8, R16_SINT, SINT_1X16),
        ROW(R32F, RG16_SNORM, SINT_2X16),
        ROW(RG32F, RGBA16_SINT, SINT_4X16),
        ROW(R32F, R32_UINT, UINT_1X32),
        ROW(RG32F, RG32_UINT, UINT_2X32),
        ROW(RGBA32F, RGBA32_UINT, UINT_4X32),
        ROW(R32F, R32_SINT, SINT_1X32),
        ROW(RG32F, RG32_SINT, SINT_2X32),
        ROW(RGBA32F, RGBA32_SINT, SINT_4X32),
        ROW(R16, R16F, FLOAT_1X16),
        ROW(R32F, RG16F, FLOAT_2X16),
        ROW(RG32F, RGBA16F, FLOAT_4X16),
        ROW(RGBA8, R32F, FLOAT_1X32),
        ROW(RGBA16, RG32F, FLOAT_2X32),
        ROW(RGBA32_UINT, RGBA32F, FLOAT_4X32),
        ROW(RG32_UINT, BC1, UNSIGNED_BC1),
        ROW(RGBA32_UINT, BC2, UNSIGNED_BC2),
        ROW(RGBA32_UINT, BC3_SRGB, UNSIGNED_BC3),
        ROW(RG32_UINT, BC4, UNSIGNED_BC4),
        ROW(RG32_UINT, BC4_SNORM, SIGNED_BC4),
        ROW(RGBA32_UINT, BC5, UNSIGNED_BC5),
        ROW(RGBA32_UINT, BC5_SNORM, SIGNED_BC5),
        ROW(RGBA32_UINT, BC6H, UNSIGNED_BC6H),
        ROW(RGBA32_UINT, BC6H_SIGNED, SIGNED_BC6H),
        ROW(RGBA32_UINT, BC7, UNSIGNED_BC7),
#undef ROW
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        texsurf_format shown = cases[i].shown;
        texsurf_array *array =
            new_array(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .format = cases[i].stored,
                                         .width = 20, .height = 12, .levels = 2));
        double_object texture = texture_on(array, NULL, TEXSURF_VIEW(.format = shown, .level = 1));
        size_t edge = shown >= TEXSURF_FORMAT_BC1 ? 4 : 1;
        assert_on_level(&texture, array, 1);
        assert_view(&texture, &(CUDA_RESOURCE_VIEW_DESC){.format = cases[i].driver,
                                                         .width = 10 * edge,
                                                         .height = 6 * edge});
        ck_assert_uint_eq(texture.sampler.flags, driver_read_flags(shown) | FULL_TRILINEAR);
    }
}
END_TEST

START_TEST(memory_is_described_in_texels_and_bytes)
{
    uint64_t memory = new_memory(1 << 16);
    texsurf_texture *texture;
    ASSERT_OK(texsurf_texture_create_pitched(
        context,
        TEXSURF_PITCHED_DESC(.format = TEXSURF_FORMAT_RG16_SNORM, .device = memory, .offset = 1024,
                             .width = 21, .height = 13, .pitch = 96),
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR), &texture, &err));
    texsurf_texture_release(texture);
    ASSERT_OK(texsurf_texture_create_linear(
        context,
        TEXSURF_LINEAR_DESC(.format = TEXSURF_FORMAT_RGBA16_UINT, .device = memory, .offset = 512,
                            .width = 77),
        &texture, &err));
    texsurf_texture_release(texture);
    ck_assert_uint_eq(sent->textures, 2);

    const CUDA_RESOURCE_DESC *got = &sent->texture[0].resource;
    const CUDA_RESOURCE_DESC *want = &(CUDA_RESOURCE_DESC){
        CU_RESOURCE_TYPE_PITCH2D,
        .res.pitch2D = {memory + 1024, CU_AD_FORMAT_SIGNED_INT16, 2, 21, 13, 96}};
    ASSERT_FIELD(resType);
    ASSERT_FIELD(res.pitch2D);
    ASSERT_FIELD(flags);
    assert_sampler(&sent->texture[0].sampler,
                   &(CUDA_TEXTURE_DESC){CLAMPED, .filterMode = CU_TR_FILTER_MODE_LINEAR,
                                        .flags = FULL_TRILINEAR});

    got = &sent->texture[1].resource;
    want =
        &(CUDA_RESOURCE_DESC){CU_RESOURCE_TYPE_LINEAR,
                              .res.linear = {memory + 512, CU_AD_FORMAT_UNSIGNED_INT16, 4, 77 * 8}};
    ASSERT_FIELD(resType);
    ASSERT_FIELD(res.linear);
    ASSERT_FIELD(flags);
    assert_sampler(
        &sent->texture[1].sampler,
        &(CUDA_TEXTURE_DESC){CLAMPED, .flags = CU_TRSF_READ_AS_INTEGER | FULL_TRILINEAR});
    ck_assert(!sent->texture[0].viewed && !sent->texture[1].viewed);
}
END_TEST

START_TEST(a_surface_is_on_its_level)
{
    texsurf_array *array = ARRAY(CUBE, RGBA8, 16, .levels = 3);
    for (uint32_t level = 0; level < 3; level++) {
        texsurf_surface *surface;
        ASSERT_OK(texsurf_surface_create(array, level, &surface, &err));
        ck_assert_uint_eq(sent->surfaces, level + 1);
        ck_assert_uint_eq(sent->surface[level].handle, texsurf_surface_get_handle(surface));
        assert_on_level(&sent->surface[level], array, level);
        texsurf_surface_release(surface);
    }
}
END_TEST

SUITE("descriptors")
{
    add_sent_fixture(tests);
    tcase_add_test(tests, each_shape_has_its_sizes_and_flags);
    tcase_add_test(tests, each_format_has_its_channels_and_its_way_to_read);
    tcase_add_test(tests, each_axis_has_its_address_mode);
    tcase_add_test(tests, filters_and_levels_of_detail_arrive);
    tcase_add_test(tests, a_border_is_floats_or_the_bits_of_integers);
    tcase_add_test(tests, views_name_their_levels_and_layers);
    tcase_add_test(tests, one_level_is_its_own_array_unless_it_has_layers);
    tcase_add_test(tests, views_change_the_format);
    tcase_add_test(tests, memory_is_described_in_texels_and_bytes);
    tcase_add_test(tests, a_surface_is_on_its_level);
}
