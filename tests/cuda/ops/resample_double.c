/* The jobs of the kernels that resample, and the textures that they read. */
#include "cuda/sent.h"
#include "resample/job.h"

#define CLAMP CU_TR_ADDRESS_MODE_CLAMP
#define ALL_CLAMPED                                                                                \
    {                                                                                              \
        TXS_CLAMP, TXS_CLAMP, TXS_CLAMP                                                            \
    }

/* What every filter but linear reads: texels as they are, since the kernel finds the addresses. */
static const CUDA_TEXTURE_DESC plain_sampler = {.addressMode = {CLAMP, CLAMP, CLAMP},
                                                .flags = CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION};

static const txs_resample_job *last_job(void)
{
    ck_assert_uint_gt(sent->launches, 0);
    return JOB(txs_resample_job, sent->launches - 1, sent->launch[sent->launches - 1].kernel);
}

static void assert_operand(const txs_resample_operand *got, const txs_resample_operand *want)
{
    ASSERT_FIELD(base);
    ASSERT_FIELD(stride_channel);
    ASSERT_FIELD(stride);
    ASSERT_FIELD(origin);
    ASSERT_FIELD(access);
}

/* All but the texture. The floats of `want` are filled in from its doubles. */
static void assert_job(const char *module, const char *kernel, txs_resample_job *want)
{
    const txs_resample_job *got = JOB(txs_resample_job, 0, kernel);
    ck_assert_uint_eq(sent->launches, 1);
    assert_module(0, module);
    for (int axis = 0; axis < 3; axis++) {
        want->float_scale[axis] = (float)want->scale[axis];
        for (int column = 0; column < 4; column++)
            want->float_matrix[axis][column] = (float)want->matrix[axis][column];
    }
    ASSERT_FIELD(surface);
    assert_operand(&got->coords, &want->coords);
    assert_operand(&got->target, &want->target);
    ASSERT_FIELD(matrix);
    ASSERT_FIELD(scale);
    ASSERT_FIELD(float_matrix);
    ASSERT_FIELD(float_scale);
    ASSERT_FIELD(texel_size);
    ASSERT_FIELD(border);
    ASSERT_FIELD(size);
    ASSERT_FIELD(address);
    ASSERT_FIELD(count);
    ASSERT_FIELD(tiles);
    ASSERT_FIELD(shape);
    ASSERT_FIELD(first_layer);
    ASSERT_FIELD(last_layer);
    ASSERT_FIELD(kind);
    ASSERT_FIELD(bits);
    ASSERT_FIELD(wide);
}

static void assert_reads(const texsurf_array *source, uint32_t level, const CUDA_TEXTURE_DESC *want)
{
    double_object texture = object_of(last_job()->texture);
    ck_assert_int_eq(texture.resource.resType, CU_RESOURCE_TYPE_ARRAY);
    ck_assert_ptr_eq(texture.resource.res.array.hArray, texsurf_array_get_handle(source, level));
    ck_assert(!texture.viewed);
    assert_sampler(&texture.sampler, want);
}

START_TEST(a_matrix_maps_a_region_of_a_level)
{
    static const char *const kernels[] = {"resample_nearest", "resample_linear", "resample_exact",
                                          "resample_cubic"};
    texsurf_filter filter = (texsurf_filter)_i;
    texsurf_array *source = ARRAY(2D, RG8, 50, 30, .levels = 2);
    texsurf_array *target = ARRAY(2D, RG16F, 200, 100, .levels = 2);
    ASSERT_OK(texsurf_array_resample(
        target, TEXSURF_REGION(.level = 1, .x = 3, .y = 5, .width = 70, .height = 20), source,
        TEXSURF_SAMPLER(.filter = filter, .address_y = TEXSURF_ADDRESS_BORDER,
                        .border = {0.25, 1, 0.5, 0.5}),
        TEXSURF_RESAMPLING(.level = 1, .matrix = (double[]){0.1, 0.2, 3, -0.4, 0.5, 6},
                           .matrix_count = 6),
        stream, &err));
    assert_job(filter == TEXSURF_FILTER_CUBIC ? "resample/cubic-2.ptx" : "resample/resample-2.ptx",
               kernels[filter],
               &(txs_resample_job){.target = {surface_on(last_job()->target.base, target, 1),
                                              .origin = {3, 5, 0}, .access = TXS_ACCESS_PLANE},
                                   .matrix = {{0.1, 0.2, 0, 3}, {-0.4, 0.5, 0, 6}},
                                   .scale = {1, 1},
                                   .texel_size = {1, 1, 1},
                                   .border = {0.25F, 1},
                                   .size = {25, 15, 1},
                                   .address = {TXS_CLAMP, TXS_BORDER, TXS_CLAMP},
                                   .count = {70, 20, 1},
                                   .tiles = {3, 3, 1},
                                   .shape = 1,
                                   .kind = TEXSURF_NUMBER_FLOAT,
                                   .bits = 16});
    ASSERT_SHAPE(0, {9, 1, 1}, {32, 8, 1});

    CUDA_TEXTURE_DESC sampler = plain_sampler;
    if (filter == TEXSURF_FILTER_LINEAR)
        sampler = (CUDA_TEXTURE_DESC){{CLAMP, CU_TR_ADDRESS_MODE_BORDER, CLAMP},
                                      CU_TR_FILTER_MODE_LINEAR,
                                      sampler.flags,
                                      .borderColor = {0.25F, 1}};
    assert_reads(source, 1, &sampler);
}
END_TEST

START_TEST(a_repeating_linear_filter_counts_from_0_to_1)
{
    texsurf_array *source = ARRAY(3D, R16, 8, 16, 32);
    uint64_t memory = new_memory(1 << 20);
    ASSERT_OK(texsurf_array_resample_to_memory(
        TEXSURF_TARGET(.device = memory, .offset = 32, .stride_y = 320),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = 70, .height = 5, .depth = 130),
        source,
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .address_x = TEXSURF_ADDRESS_WRAP,
                        .address_z = TEXSURF_ADDRESS_MIRROR),
        TEXSURF_RESAMPLING(.matrix = (double[]){1, 2, 3, 4, 8, 16, 24, 32, -32, 64, 96, 8},
                           .matrix_count = 12),
        stream, &err));
    assert_job("resample/resample-1.ptx", "linear_tiles",
               &(txs_resample_job){
                   .target = {memory + 32, 4, {4, 320, 1600}, .access = TXS_ACCESS_MEMORY},
                   .matrix = {{0.125, 0.25, 0.375, 0.5}, {0.5, 1, 1.5, 2}, {-1, 2, 3, 0.25}},
                   .scale = {0.125, 0.0625, 0.03125},
                   .texel_size = {0.125F, 0.0625F, 0.03125F},
                   .size = {8, 16, 32},
                   .address = {TXS_WRAP, TXS_CLAMP, TXS_MIRROR},
                   .count = {70, 5, 130},
                   .tiles = {2, 1, 3},
                   .shape = 2,
                   .kind = TEXSURF_NUMBER_FLOAT,
                   .bits = 32,
                   .wide = 1});
    ASSERT_SHAPE(0, {6 * 64, 1, 1}, {256, 1, 1});
    assert_reads(
        source, 0,
        &(CUDA_TEXTURE_DESC){{CU_TR_ADDRESS_MODE_WRAP, CLAMP, CU_TR_ADDRESS_MODE_MIRROR},
                             CU_TR_FILTER_MODE_LINEAR,
                             .flags = plain_sampler.flags | CU_TRSF_NORMALIZED_COORDINATES});
}
END_TEST

START_TEST(a_cubic_zoom_of_a_volume_loads_tiles)
{
    texsurf_array *source = ARRAY(3D, R32F, 10, 12, 6);
    texsurf_array *target = ARRAY(3D, R8_SNORM, 22, 48, 4);
    ASSERT_OK(texsurf_array_resample(target, TEXSURF_REGION(.x = 2), source,
                                     TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_CUBIC), NULL, stream,
                                     &err));
    assert_job("resample/cubic-1.ptx", "cubic_tiles",
               &(txs_resample_job){.surface = surface_on(last_job()->surface, source, 0),
                                   .target = {surface_on(last_job()->target.base, target, 0),
                                              .origin = {2}, .access = TXS_ACCESS_VOLUME},
                                   .matrix = {{0.5}, {0, 0.25}, {0, 0, 1.5}},
                                   .scale = {1, 1, 1},
                                   .texel_size = {1, 1, 1},
                                   .size = {10, 12, 6},
                                   .address = ALL_CLAMPED,
                                   .count = {20, 48, 4},
                                   .tiles = {3, 6, 1},
                                   .shape = 2,
                                   .kind = TEXSURF_NUMBER_SNORM,
                                   .bits = 8});
    ASSERT_SHAPE(0, {18, 1, 1}, {256, 1, 1});
    assert_reads(source, 0, &plain_sampler);

    /* Eight texels at twice the step, with their taps, outgrow the box of 17. */
    double_start_log();
    ASSERT_OK(texsurf_array_resample(target, TEXSURF_REGION(.width = 5), source,
                                     TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_CUBIC), NULL, stream,
                                     &err));
    ck_assert_uint_eq(JOB(txs_resample_job, 0, "resample_cubic")->surface, 0);
    ASSERT_SHAPE(0, {12, 1, 1}, {16, 4, 4});
}
END_TEST

START_TEST(coordinates_are_read_where_they_lie)
{
    texsurf_array *source = ARRAY(1D_LAYERED, RG16_SINT, 40, .layers = 7);
    uint64_t coords = new_memory(1 << 16);
    uint64_t memory = new_memory(1 << 16);
    ASSERT_OK(texsurf_array_resample_to_memory(
        TEXSURF_TARGET(.device = memory + 4),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_RG16_SINT, .width = 300, .height = 2), source,
        TEXSURF_SAMPLER(.normalized = 1, .address = TEXSURF_ADDRESS_BORDER, .border = {-5, 9}),
        TEXSURF_RESAMPLING(.layer = 2, .coords = TEXSURF_SOURCE(.device = coords, .offset = 2000,
                                                                .stride_channel = 8000,
                                                                .stride_x = 4, .stride_y = -1600)),
        stream, &err));
    txs_resample_job want = {
        .coords = {coords + 2000, 8000, {4, -1600, 3200}, .access = TXS_ACCESS_MEMORY},
        .target = {memory + 4, 2, {4, 1200, 2400}, .access = TXS_ACCESS_MEMORY},
        .scale = {40},
        .texel_size = {1, 1, 1},
        .size = {40, 1, 1},
        .address = {TXS_BORDER, TXS_CLAMP, TXS_CLAMP},
        .count = {300, 2, 1},
        .tiles = {2, 2, 1},
        .shape = 3,
        .first_layer = 2,
        .last_layer = 6,
        .kind = TEXSURF_NUMBER_SINT,
        .bits = 16};
    memcpy(want.border, (int32_t[]){-5, 9, 0, 0}, sizeof want.border);
    want.matrix[0][0] = last_job()->matrix[0][0]; /* The kernel ignores it. */
    assert_job("resample/resample-2.ptx", "resample_integers", &want);
    ASSERT_SHAPE(0, {4, 1, 1}, {256, 1, 1});

    CUDA_TEXTURE_DESC sampler = plain_sampler;
    sampler.flags |= CU_TRSF_READ_AS_INTEGER;
    assert_reads(source, 0, &sampler);
}
END_TEST

START_TEST(layers_with_levels_are_read_through_their_chain)
{
    texsurf_array *source = ARRAY(2D_LAYERED, RGBA8_SRGB, 32, 16, .layers = 5, .levels = 3);
    texsurf_array *target = ARRAY(2D_LAYERED, RGB10A2, 16, 16, .layers = 4);
    ASSERT_OK(texsurf_array_resample(target, TEXSURF_REGION(.layer = 1), source,
                                     TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_EXACT),
                                     TEXSURF_RESAMPLING(.level = 2, .layer = 2), stream, &err));
    assert_job(
        "resample/resample-srgb.ptx", "resample_exact",
        &(txs_resample_job){.target = {surface_on(last_job()->target.base, target, 0),
                                       .origin = {0, 0, 1}, .access = TXS_ACCESS_PLANE_LAYERS},
                            .matrix = {{0.5}, {0, 0.25}},
                            .scale = {1, 1},
                            .texel_size = {0.125F, 0.25F, 1},
                            .size = {8, 4, 1},
                            .address = ALL_CLAMPED,
                            .count = {16, 16, 3},
                            .tiles = {1, 2, 3},
                            .shape = 4,
                            .first_layer = 2,
                            .last_layer = 4,
                            .kind = 7 /* texsurf::number::rgb10a2 */,
                            .bits = 8});

    /* The kernel decodes sRGB itself, so the texture does not. */
    double_object texture = object_of(last_job()->texture);
    CUDA_TEXTURE_DESC sampler = plain_sampler;
    sampler.flags |= CU_TRSF_NORMALIZED_COORDINATES;
    sampler.minMipmapLevelClamp = sampler.maxMipmapLevelClamp = texture.viewed ? 0 : 2;
    ck_assert_ptr_eq(texture.resource.res.mipmap.hMipmappedArray,
                     texsurf_array_get_mipmapped_handle(source));
    ck_assert_uint_eq(texture.view.firstMipmapLevel, texture.viewed ? 2 : 0);
    assert_sampler(&texture.sampler, &sampler);
}
END_TEST

START_TEST(pageable_memory_goes_through_the_device)
{
    static float coords[50];
    static uint32_t texels[50];
    ASSERT_OK(texsurf_array_resample_to_memory(
        TEXSURF_TARGET(.host = texels, .size = sizeof texels),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_RGBA8_SRGB, .width = 50), ARRAY(1D, RGBA16F, 9),
        NULL, TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.host = coords, .size = sizeof coords)),
        stream, &err));
    const txs_resample_job *job = JOB(txs_resample_job, 0, "resample_nearest");
    assert_module(0, "resample/resample-4.ptx");
    ck_assert_uint_eq(job->kind, 6 /* texsurf::number::srgb */);
    ck_assert_uint_eq(sent->copies, 2);
    const double_copy *in = &sent->copy[0];
    const double_copy *out = &sent->copy[1];
    ck_assert(in->from.address == (uintptr_t)coords && in->extent[0] == sizeof coords);
    ck_assert(out->to.address == (uintptr_t)texels && out->extent[0] == sizeof texels);
    assert_operand(
        &job->coords,
        &(txs_resample_operand){in->to.address, 200, {4, 200, 200}, .access = TXS_ACCESS_MEMORY});
    assert_operand(
        &job->target,
        &(txs_resample_operand){out->from.address, 1, {4, 200, 200}, .access = TXS_ACCESS_MEMORY});
}
END_TEST

START_TEST(each_level_and_sampler_has_one_texture)
{
    texsurf_array *source = ARRAY(2D, R8, 8, 8, .levels = 2);
    texsurf_array *target = ARRAY(2D, R8, 8, 8);
    for (uint32_t i = 0; i < 8; i++) {
        uint32_t level = i % 2;
        bool linear = i / 2 % 2;
        ASSERT_OK(texsurf_array_resample(
            target, NULL, source,
            TEXSURF_SAMPLER(.filter = linear ? TEXSURF_FILTER_LINEAR : TEXSURF_FILTER_NEAREST),
            TEXSURF_RESAMPLING(.level = level), stream, &err));
        CUDA_TEXTURE_DESC sampler = plain_sampler;
        sampler.filterMode = linear ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
        assert_reads(source, level, &sampler);
    }
    ck_assert_uint_eq(sent->textures, 4);
}
END_TEST

START_TEST(wide_stores_need_sixteen_bytes_of_alignment)
{
    texsurf_array *source = ARRAY(3D, R32F, 8, 8, 8);
    texsurf_array *target = ARRAY(3D, R32F, 24, 8, 8);
    const texsurf_sampler *linear = TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR);
    const texsurf_extent *extent =
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = 8, .height = 8, .depth = 8);
    uint64_t memory = new_memory(1 << 16);
    for (uint32_t x = 0; x < 5; x++) {
        const texsurf_target places[] = {
            *TEXSURF_TARGET(.device = memory + 4 * x),
            *TEXSURF_TARGET(.device = memory, .stride_y = 32 + 4 * x, .stride_z = 512),
            *TEXSURF_TARGET(.device = memory, .stride_z = 512 + 4 * x)};
        ASSERT_OK(texsurf_array_resample(target, TEXSURF_REGION(.x = x), source, linear, NULL,
                                         stream, &err));
        ck_assert_uint_eq(last_job()->wide, x % 4 == 0);
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            ASSERT_OK(texsurf_array_resample_to_memory(&places[i], extent, source, linear, NULL,
                                                       stream, &err));
            ck_assert_uint_eq(last_job()->wide, x % 4 == 0);
        }
    }
}
END_TEST

SUITE("resample-jobs")
{
    add_sent_fixture(tests);
    tcase_add_loop_test(tests, a_matrix_maps_a_region_of_a_level, 0, TEXSURF_FILTER_CUBIC + 1);
    tcase_add_test(tests, a_repeating_linear_filter_counts_from_0_to_1);
    tcase_add_test(tests, a_cubic_zoom_of_a_volume_loads_tiles);
    tcase_add_test(tests, coordinates_are_read_where_they_lie);
    tcase_add_test(tests, layers_with_levels_are_read_through_their_chain);
    tcase_add_test(tests, pageable_memory_goes_through_the_device);
    tcase_add_test(tests, each_level_and_sampler_has_one_texture);
    tcase_add_test(tests, wide_stores_need_sixteen_bytes_of_alignment);
}
