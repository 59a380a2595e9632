/* The jobs of the kernels that resample, and the textures that they read. */
#include "cuda/ops/resample_sent.h"

#include <float.h>

#define CLAMP CU_TR_ADDRESS_MODE_CLAMP

static const unsigned plain_flags = CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION;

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
    ASSERT_FIELD(texel_size);
}

/* Fixed point puts the centre of a far texel where the matrix does. */
static void assert_fixed_point(const txs_resample_job *job)
{
    const int far[] = {job->count[0], job->count[1], job->count[2]};
    for (int axis = 0; axis < 3; axis++) {
        const txs_fixed_row *row = &job->fixed[axis];
        double want = job->matrix[axis][3];
        double fine = (double)row->fine[3];
        double stepped = fine / 256;
        for (int column = 0; column < 3; column++) {
            want += job->matrix[axis][column] * (far[column] + 0.5);
            fine += (double)row->fine[column] * far[column];
            stepped += (double)row->step[column] * far[column];
        }
        ck_assert_double_eq_tol(fine / 0x1p40, want, 1e-6);
        ck_assert_double_eq_tol(stepped / 0x1p32, want, 1e-6);
    }
}

/* The floats of `want` are filled in from its doubles. */
static void assert_job(const char *kernel, const unsigned choices[], txs_resample_job *want)
{
    const txs_resample_job *got = JOB(txs_resample_job, 0, kernel);
    ck_assert_uint_eq(sent->launches, 1);
    assert_made_for(0, choices);
    for (int i = 0; i < 12; i++)
        want->float_matrix[i / 4][i % 4] = (float)want->matrix[i / 4][i % 4];
    assert_operand(&got->source, &want->source);
    assert_operand(&got->coords, &want->coords);
    assert_operand(&got->target, &want->target);
    ASSERT_FIELD(matrix);
    ASSERT_FIELD(float_matrix);
    ASSERT_FIELD(scale);
    ASSERT_FIELD(border);
    ASSERT_FIELD(border_texel);
    ASSERT_FIELD(size);
    ASSERT_FIELD(count);
    ASSERT_FIELD(first_layer);
    ASSERT_FIELD(last_layer);
    assert_covered(got);
    if (!got->coords.base && strncmp(kernel, "linear", 6) != 0)
        assert_fixed_point(got);
}

static void assert_reads(const texsurf_array *source, uint32_t level, const CUDA_TEXTURE_DESC *want)
{
    double_object texture = object_of(last_job()->source.base);
    ck_assert_int_eq(texture.resource.resType, CU_RESOURCE_TYPE_ARRAY);
    ck_assert_ptr_eq(texture.resource.res.array.hArray, texsurf_array_get_handle(source, level));
    ck_assert(!texture.viewed);
    assert_sampler(&texture.sampler, want);
}

START_TEST(a_matrix_maps_a_region_of_a_level)
{
    static const char *const kernels[] = {"nearest_by_matrix", "linear_by_matrix",
                                          "exact_staged_by_matrix", "cubic_staged_by_matrix"};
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
    txs_resample_job want = {
        .source = {last_job()->source.base},
        .target = {surface_on(last_job()->target.base, target, 1), .origin = {3, 5, 0}},
        .matrix = {{0.1, 0.2, 0, 3}, {-0.4, 0.5, 0, 6}},
        .scale = {1, 1},
        .border = {0.25F, 1},
        .border_texel = {0x3C003400},
        .size = {25, 15, 1},
        .count = {70, 20, 1}};

    if (filter == TEXSURF_FILTER_LINEAR) {
        want.source.texel_size[0] = want.source.texel_size[1] = 1;
        assert_job(
            kernels[filter],
            CHOICES(TEXTURE(PLANE, UNORM8, 2), TARGET(PLANE, HALF, 4, 4), [TXS_RESAMPLE_WALK] = 1,
                    [TXS_RESAMPLE_TRAITS] = TXS_TRAIT_BLANKS, [TXS_RESAMPLE_ADDRESS] = TXS_CLAMP,
                    TXS_CLAMP),
            &want);
        assert_reads(source, 1,
                     &(CUDA_TEXTURE_DESC){{CLAMP, CU_TR_ADDRESS_MODE_BORDER, CLAMP},
                                          CU_TR_FILTER_MODE_LINEAR,
                                          plain_flags,
                                          .borderColor = {0.25F, 1}});
        return;
    }
    bool nearest = filter == TEXSURF_FILTER_NEAREST;
    surface_on(want.source.base, source, 1);
    assert_job(
        kernels[filter],
        CHOICES(SOURCE(PLANE, UNORM8, 2, 2), TARGET(PLANE, HALF, 4, 4),
                [TXS_RESAMPLE_LOAD_BYTES] = nearest ? 0 : 16, [TXS_RESAMPLE_WALK] = 1,
                [TXS_RESAMPLE_TRAITS] =
                    TXS_TRAIT_BLANKS | (nearest ? TXS_TRAIT_CONVERTS | TXS_TRAIT_DOUBLES : 0),
                [TXS_RESAMPLE_ADDRESS] = TXS_CLAMP, TXS_BORDER),
        &want);
}
END_TEST

/* Only the axis whose samples jump at centres has its positions raised into doubt. */
START_TEST(scipys_matrix_reaches_the_kernel_as_it_was_given)
{
    texsurf_address mode = _i ? TEXSURF_ADDRESS_WRAP_CENTRES : TEXSURF_ADDRESS_BORDER_CENTRES;
    ASSERT_OK(texsurf_array_resample(
        ARRAY(2D, R32F, 200, 100), NULL, ARRAY(2D, R32F, 50, 30),
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .address_x = mode),
        TEXSURF_RESAMPLING(.matrix = (double[]){0.5, 0.25, 3, 0.1, 0.75, 6}, .matrix_count = 6,
                           .convention = TEXSURF_CONVENTION_SCIPY, .target_origin = {4, 0},
                           .source_origin = {1, 2}),
        stream, &err));
    const txs_resample_job *got =
        JOB(txs_resample_job, 0, _i ? "exact_by_matrix" : "exact_staged_by_matrix");
    const txs_resample_job *want =
        &(txs_resample_job){.matrix = {{0.75, 0.1, 0, 6}, {0.25, 0.5, 0, 3}},
                            .target_origin = {4, 0},
                            .source_origin = {1, 2}};
    ASSERT_FIELD(matrix);
    ASSERT_FIELD(target_origin);
    ASSERT_FIELD(source_origin);
    double raised = (double)got->fixed[0].fine[3] / 0x1p32 / 256 - (6 + 3 - 1 + 0.5);
    ck_assert(raised > 0 && raised * 0x1p32 < got->doubt);
    ck_assert_double_eq((double)got->fixed[1].fine[3] / 0x1p40, 3 + 1 - 2 + 0.5);
}
END_TEST

/* Rows 0 to 99 of a target map to -50 to 49 of a source with 30. */
START_TEST(tiles_deep_in_the_border_are_blank)
{
    texsurf_filter filter = (texsurf_filter)_i;
    ASSERT_OK(texsurf_array_resample(
        ARRAY(2D, R32F, 200, 100), NULL, ARRAY(2D, R32F, 50, 30),
        TEXSURF_SAMPLER(.filter = filter, .address_y = TEXSURF_ADDRESS_BORDER),
        TEXSURF_RESAMPLING(.matrix = (double[]){1, 0, 0, 0, 1, -50}, .matrix_count = 6), stream,
        &err));
    const txs_resample_job *job = last_job();
    float depth = filter == TEXSURF_FILTER_CUBIC ? 23 : 1;
    float height = (float)(1U << job->tile.size_log[1]);
    ck_assert(job->shown[0][0] < -FLT_MAX && job->shown[0][1] > FLT_MAX);
    ck_assert_float_eq_tol(job->shown[1][0], 50 - height - depth, 0.01F);
    ck_assert_float_eq_tol(job->shown[1][1], 80 + depth, 0.01F);
}
END_TEST

START_TEST(a_repeating_linear_filter_counts_from_0_to_1)
{
    texsurf_array *source = ARRAY(3D, R16, 8, 16, 32);
    uint64_t memory = new_memory(1 << 24);
    ASSERT_OK(texsurf_array_resample_to_memory(
        TEXSURF_TARGET(.device = memory, .offset = 32, .stride_y = 640),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = 150, .height = 125, .depth = 130),
        source,
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .address_x = TEXSURF_ADDRESS_WRAP,
                        .address_z = TEXSURF_ADDRESS_MIRROR),
        TEXSURF_RESAMPLING(.matrix = (double[]){1, 2, 3, 4, 8, 16, 24, 32, -32, 64, 96, 8},
                           .matrix_count = 12),
        stream, &err));
    assert_job("linear_in_runs",
               CHOICES(TEXTURE(VOLUME, UNORM16, 1),
                       TARGET(MEMORY, WORD, 4, 16), [TXS_RESAMPLE_WALK] = 2,
                       [TXS_RESAMPLE_TRAITS] = TXS_TRAIT_RUNS, [TXS_RESAMPLE_ADDRESS] = TXS_CLAMP,
                       TXS_CLAMP, TXS_CLAMP),
               &(txs_resample_job){
                   .source = {last_job()->source.base, .texel_size = {0.125F, 0.0625F}},
                   .target = {memory + 32, 4, {4, 640, 80000}},
                   .matrix = {{0.125, 0.25, 0.375, 0.5}, {0.5, 1, 1.5, 2}, {-1, 2, 3, 0.25}},
                   .scale = {0.125F, 0.0625F, 0.03125F},
                   .size = {8, 16, 32},
                   .count = {150, 125, 130}});
    assert_reads(source, 0,
                 &(CUDA_TEXTURE_DESC){{CU_TR_ADDRESS_MODE_WRAP, CLAMP, CU_TR_ADDRESS_MODE_MIRROR},
                                      CU_TR_FILTER_MODE_LINEAR,
                                      .flags = plain_flags | CU_TRSF_NORMALIZED_COORDINATES});
}
END_TEST

START_TEST(a_zoom_slides_through_a_box_and_a_shrinking_has_none)
{
    texsurf_array *source = ARRAY(3D, R32F, 10, 12, 6);
    texsurf_array *target = ARRAY(3D, R8_SNORM, 22, 48, 4);
    const texsurf_sampler *cubic =
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_CUBIC, .address_z = TEXSURF_ADDRESS_MIRROR);
    ASSERT_OK(
        texsurf_array_resample(target, TEXSURF_REGION(.x = 2), source, cubic, NULL, stream, &err));
    assert_job(
        "cubic_sliding",
        CHOICES(
            SOURCE(VOLUME, WORD, 4, 1),
            TARGET(VOLUME, SNORM8, 1, 2), [TXS_RESAMPLE_LOAD_BYTES] = 16, [TXS_RESAMPLE_WALK] = 2,
            [TXS_RESAMPLE_WALK_ADDRESS] = TXS_MIRROR, [TXS_RESAMPLE_ADDRESS] = TXS_CLAMP, TXS_CLAMP,
            TXS_MIRROR),
        &(txs_resample_job){
            .source = {surface_on(last_job()->source.base, source, 0)},
            .target = {surface_on(last_job()->target.base, target, 0), .origin = {2}},
            .matrix = {{0.5}, {0, 0.25}, {0, 0, 1.5}},
            .scale = {1, 1, 1},
            .size = {10, 12, 6},
            .count = {20, 48, 4}});

    ASSERT_OK(texsurf_array_resample(
        target, NULL, source, cubic,
        TEXSURF_RESAMPLING(.matrix = (double[]){9, 0, 0, 0, 0, 9, 0, 0, 0, 0, 9, 0},
                           .matrix_count = 12),
        stream, &err));
    ck_assert_uint_eq(JOB(txs_resample_job, 1, "cubic_by_matrix")->tile.box_bytes, 0);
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
    txs_resample_job want = {.source = {surface_on(last_job()->source.base, source, 0)},
                             .coords = {coords + 2000, 8000, {4, -1600, 3200}},
                             .target = {memory + 4, 2, {4, 1200, 2400}},
                             .scale = {40},
                             .border = {-5, 9},
                             .border_texel = {0x0009FFFB},
                             .size = {40, 1, 1},
                             .count = {300, 2, 1},
                             .first_layer = 2,
                             .last_layer = 6};
    want.matrix[0][0] = last_job()->matrix[0][0]; /* The kernel ignores it. */
    assert_job(
        "nearest_by_coords",
        CHOICES(SOURCE(TXS_ACCESS_LINE_LAYERS, WORD, 4, 2), TARGET(MEMORY, WORD, 4, 4),
                [TXS_RESAMPLE_TRAITS] = TXS_TRAIT_LAYERED | TXS_TRAIT_NORMALIZED | TXS_TRAIT_ROWS,
                [TXS_RESAMPLE_ADDRESS] = TXS_BORDER),
        &want);
    ck_assert(last_job()->nan_becomes[0] < -1e30);
}
END_TEST

START_TEST(layers_with_levels_are_filtered_through_their_chain)
{
    texsurf_array *source = ARRAY(2D_LAYERED, RGBA8, 32, 16, .layers = 5, .levels = 3);
    texsurf_array *target = ARRAY(2D_LAYERED, RGB10A2, 16, 16, .layers = 4);
    ASSERT_OK(texsurf_array_resample(target, TEXSURF_REGION(.layer = 1), source,
                                     TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR),
                                     TEXSURF_RESAMPLING(.level = 2, .layer = 2), stream, &err));
    assert_job(
        "linear_by_matrix",
        CHOICES(TEXTURE(LAYERS, UNORM8, 4), TARGET(LAYERS, RGB10A2, 4, 4), [TXS_RESAMPLE_WALK] = 1,
                [TXS_RESAMPLE_TRAITS] = TXS_TRAIT_LAYERED, [TXS_RESAMPLE_ADDRESS] = TXS_CLAMP,
                TXS_CLAMP),
        &(txs_resample_job){
            .source = {last_job()->source.base, .texel_size = {0.125F, 0.25F}},
            .target = {surface_on(last_job()->target.base, target, 0), .origin = {0, 0, 1}},
            .matrix = {{0.0625}, {0, 0.0625}},
            .scale = {0.125F, 0.25F},
            .size = {8, 4, 1},
            .count = {16, 16, 3},
            .first_layer = 2,
            .last_layer = 4});

    double_object texture = object_of(last_job()->source.base);
    CUDA_TEXTURE_DESC sampler = {{CLAMP, CLAMP, CLAMP},
                                 CU_TR_FILTER_MODE_LINEAR,
                                 .flags = plain_flags | CU_TRSF_NORMALIZED_COORDINATES};
    sampler.minMipmapLevelClamp = sampler.maxMipmapLevelClamp = texture.viewed ? 0 : 2;
    ck_assert_ptr_eq(texture.resource.res.mipmap.hMipmappedArray,
                     texsurf_array_get_mipmapped_handle(source));
    ck_assert_uint_eq(texture.view.firstMipmapLevel, texture.viewed ? 2 : 0);
    assert_sampler(&texture.sampler, &sampler);
}
END_TEST

/* They have no surface. The kernel finds the addresses, so the texture only gives texels. */
START_TEST(blocks_are_read_through_a_plain_texture)
{
    texsurf_array *source = ARRAY(2D, BC1, 32, 16);
    ASSERT_OK(texsurf_array_resample(
        ARRAY(2D, RGBA8, 8, 8), NULL, source,
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_CUBIC, .address = TEXSURF_ADDRESS_WRAP), NULL,
        stream, &err));
    const txs_resample_job *job = JOB(txs_resample_job, 0, "cubic_by_matrix");
    assert_made_for(
        0, CHOICES(TEXTURE(PLANE, WORD, 4), TARGET(PLANE, UNORM8, 4, 4), [TXS_RESAMPLE_WALK] = 1,
                   [TXS_RESAMPLE_TRAITS] = TXS_TRAIT_STRAIGHT, [TXS_RESAMPLE_ADDRESS] = TXS_WRAP,
                   TXS_WRAP));
    double_object texture = object_of(job->source.base);
    ck_assert_ptr_eq(texture.resource.res.array.hArray, texsurf_array_get_handle(source, 0));
    ck_assert_int_eq(texture.sampler.filterMode, CU_TR_FILTER_MODE_POINT);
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
    const txs_resample_job *job = JOB(txs_resample_job, 0, "nearest_by_coords");
    ck_assert_uint_eq(sent->copies, 2);
    const double_copy *in = &sent->copy[0];
    const double_copy *out = &sent->copy[1];
    ck_assert(in->from.address == (uintptr_t)coords && in->extent[0] == sizeof coords);
    ck_assert(out->to.address == (uintptr_t)texels && out->extent[0] == sizeof texels);
    assert_operand(&job->coords,
                   &(txs_resample_operand){in->to.address, 200, .stride = {4, 200, 200}});
    assert_operand(&job->target,
                   &(txs_resample_operand){out->from.address, 1, .stride = {4, 200, 200}});
}
END_TEST

START_TEST(a_pitched_plane_is_read_where_it_lies)
{
    uint64_t frame = new_memory(1 << 16);
    uint64_t memory = new_memory(1 << 16);
    ASSERT_OK(texsurf_memory_resample(
        context, TEXSURF_TARGET(.device = memory),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_RG8, .width = 100, .height = 40),
        TEXSURF_SOURCE(.device = frame, .offset = 7680, .stride_y = 128),
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RG8, 50, 30),
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR), NULL, stream, &err));
    assert_job(
        "exact_staged_by_matrix",
        CHOICES(
            SOURCE(MEMORY, UNORM8, 2, 2),
            TARGET(MEMORY, UNORM8, 2, 8), [TXS_RESAMPLE_LOAD_BYTES] = 16, [TXS_RESAMPLE_WALK] = 1,
            [TXS_RESAMPLE_TRAITS] = TXS_TRAIT_STRAIGHT, [TXS_RESAMPLE_ADDRESS] = TXS_CLAMP,
            TXS_CLAMP),
        &(txs_resample_job){.source = {frame + 7680, 1, {2, 128, 3840}},
                            .target = {memory, 1, {2, 200, 8000}},
                            .matrix = {{0.5}, {0, 0.75}},
                            .scale = {1, 1},
                            .size = {50, 30, 1},
                            .count = {100, 40, 1}});
    ck_assert_uint_eq(sent->arrays + sent->textures + sent->copies, 0);
}
END_TEST

static texsurf_status resample_memory(uint64_t to, uint64_t from, const texsurf_array_desc *desc)
{
    return texsurf_memory_resample(
        context, TEXSURF_TARGET(.device = to),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_RGBA8, .width = 8, .height = 8),
        TEXSURF_SOURCE(.device = from), desc, NULL, NULL, stream, &err);
}

START_TEST(memory_holds_one_plain_level_apart_from_the_target)
{
    uint64_t memory = new_memory(1024);
    texsurf_array_desc desc = *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RGBA8, 8, 8);
    ASSERT_RULE(resample_memory(memory + 252, memory, &desc), COPY_OVERLAP);
    ASSERT_RULE(resample_memory(memory, memory, &desc), COPY_OVERLAP);
    ASSERT_RULE(resample_memory(memory + 256, memory, NULL), NULL_ARG);
    ASSERT_OK(resample_memory(memory + 256, memory, &desc));
    desc.levels = 2;
    ASSERT_RULE(resample_memory(memory + 512, memory, &desc), RESAMPLE_SOURCE);
    desc = *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_BC1, 8, 8);
    ASSERT_RULE(resample_memory(memory + 512, memory, &desc), RESAMPLE_SOURCE);
    ck_assert_uint_eq(sent->launches, 1);
}
END_TEST

static texsurf_status resample_wide(texsurf_format format, texsurf_filter filter, uint64_t bytes)
{
    return texsurf_memory_resample(
        context, TEXSURF_TARGET(.device = new_memory(1 << 16), .size = bytes),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32_SINT, .width = 160, .height = 25),
        TEXSURF_SOURCE(.device = new_memory(1 << 16)),
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, format, 50, 30), TEXSURF_SAMPLER(.filter = filter),
        TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.device = new_memory(1 << 16)),
                           .convention = TEXSURF_CONVENTION_SCIPY,
                           .flags = TEXSURF_RESAMPLE_CAST | TEXSURF_RESAMPLE_WIDE_COORDS |
                                    TEXSURF_RESAMPLE_WIDE_SOURCE | TEXSURF_RESAMPLE_WIDE_TARGET),
        stream, &err);
}

START_TEST(wide_numbers_are_read_and_written_where_they_lie)
{
    ASSERT_RULE(resample_wide(TEXSURF_FORMAT_R16F, TEXSURF_FILTER_EXACT, 0), RESAMPLE_FORMAT);
    ASSERT_RULE(resample_wide(TEXSURF_FORMAT_R32F, TEXSURF_FILTER_NEAREST, 0), CONFLICTING_FIELDS);
    ASSERT_RULE(resample_wide(TEXSURF_FORMAT_R32F, TEXSURF_FILTER_EXACT, 31999), MEMORY_BOUNDS);
    ASSERT_OK(resample_wide(TEXSURF_FORMAT_R32F, TEXSURF_FILTER_EXACT, 32000));
    const txs_resample_job *job = JOB(txs_resample_job, 0, "exact_by_coords");
    assert_made_for(
        0, CHOICES(
               SOURCE(MEMORY, DOUBLE, 8, 1),
               TARGET(MEMORY, SINT64, 8, 8), [TXS_RESAMPLE_WALK] = 1, [TXS_RESAMPLE_REGISTERS] = 40,
               [TXS_RESAMPLE_TRAITS] =
                   TXS_TRAIT_ROWS | TXS_TRAIT_INDICES | TXS_TRAIT_WIDE_COORDS | TXS_TRAIT_STREAMS,
               [TXS_RESAMPLE_ADDRESS] = TXS_CLAMP, TXS_CLAMP));
    ck_assert_int_eq(job->source.stride[1], 400);
    ck_assert_int_eq(job->coords.stride_channel, -8);
    ck_assert_uint_eq(sent->launches + sent->copies, 1);
    assert_covered(job);
}
END_TEST

static texsurf_status resample_wide_channels(texsurf_format format, uint32_t channels,
                                             int64_t stride, bool of_target)
{
    texsurf_source source = *TEXSURF_SOURCE(.device = new_memory(1 << 16));
    texsurf_target target = *TEXSURF_TARGET(.device = new_memory(1 << 16));
    *(of_target ? &target.channels : &source.channels) = channels;
    *(of_target ? &target.stride_channel : &source.stride_channel) = stride;
    return texsurf_memory_resample(
        context, &target, TEXSURF_EXTENT(.format = format, .width = 20, .height = 10), &source,
        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, format, 20, 10),
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_EXACT),
        TEXSURF_RESAMPLING(.flags = TEXSURF_RESAMPLE_WIDE_SOURCE | TEXSURF_RESAMPLE_WIDE_TARGET),
        stream, &err);
}

START_TEST(the_channels_of_wide_memory_are_whole_numbers)
{
    ASSERT_RULE(resample_wide_channels(TEXSURF_FORMAT_R32F, 2, 0, _i), MEMORY_CHANNELS);
    ASSERT_RULE(resample_wide_channels(TEXSURF_FORMAT_RG32F, 0, 3200, _i), MEMORY_CHANNELS);
    for (uint32_t channels = 1; channels <= 2; channels++) {
        ASSERT_OK(resample_wide_channels(channels == 1 ? TEXSURF_FORMAT_R32F : TEXSURF_FORMAT_RG32F,
                                         channels, 8, _i));
        ck_assert_uint_eq(sent->launches + sent->copies, 1);
        ck_assert_int_eq(last_job()->source.stride[1], 160LL * channels);
        ck_assert_int_eq(last_job()->target.stride[1], 160LL * channels);
    }
}
END_TEST

START_TEST(only_the_linear_filter_keeps_a_texture_for_each_level)
{
    texsurf_array *source = ARRAY(2D, R8, 8, 8, .levels = 2);
    texsurf_array *target = ARRAY(2D, R8, 8, 8);
    for (uint32_t i = 0; i < 16; i++)
        ASSERT_OK(texsurf_array_resample(target, NULL, source, TEXSURF_SAMPLER(.filter = i / 2 % 4),
                                         TEXSURF_RESAMPLING(.level = i % 2), stream, &err));
    ck_assert_uint_eq(sent->textures, 2);
}
END_TEST

SUITE("resample-jobs")
{
    add_sent_fixture(tests);
    tcase_add_loop_test(tests, a_matrix_maps_a_region_of_a_level, 0, TEXSURF_FILTER_CUBIC + 1);
    tcase_add_loop_test(tests, tiles_deep_in_the_border_are_blank, 0, TEXSURF_FILTER_CUBIC + 1);
    tcase_add_loop_test(tests, scipys_matrix_reaches_the_kernel_as_it_was_given, 0, 2);
    tcase_add_test(tests, a_repeating_linear_filter_counts_from_0_to_1);
    tcase_add_test(tests, a_zoom_slides_through_a_box_and_a_shrinking_has_none);
    tcase_add_test(tests, coordinates_are_read_where_they_lie);
    tcase_add_test(tests, layers_with_levels_are_filtered_through_their_chain);
    tcase_add_test(tests, blocks_are_read_through_a_plain_texture);
    tcase_add_test(tests, pageable_memory_goes_through_the_device);
    tcase_add_test(tests, a_pitched_plane_is_read_where_it_lies);
    tcase_add_test(tests, memory_holds_one_plain_level_apart_from_the_target);
    tcase_add_test(tests, wide_numbers_are_read_and_written_where_they_lie);
    tcase_add_loop_test(tests, the_channels_of_wide_memory_are_whole_numbers, 0, 2);
    tcase_add_test(tests, only_the_linear_filter_keeps_a_texture_for_each_level);
}
