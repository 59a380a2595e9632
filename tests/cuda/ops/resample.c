/* The GPU's resampling against the CPU's, which tests/host/resample holds to the definition. */
#include "cuda/fixtures.h"
#include "host/resample/reference.h"

#include <math.h>
#include <stdio.h>

/* Exact and cubic sums differ in their last bits, which can tip a rounding. */
static double tolerance_for(texsurf_format format, texsurf_filter filter, double scale)
{
    texsurf_format_info info = info_of(format);
    if (info.number == TEXSURF_NUMBER_FLOAT && info.channel_bits == 32)
        return (filter == TEXSURF_FILTER_CUBIC ? 2e-5 : 1e-6) * scale;
    if (filter <= TEXSURF_FILTER_LINEAR && !info.srgb)
        return 0;
    return info.number == TEXSURF_NUMBER_FLOAT ? scale / 128 : 1;
}

static void assert_near(const twins *twins, double tolerance, const char *after)
{
    texsurf_image *got = copy_of(twins->image);
    ASSERT_OK(texsurf_array_read_image(twins->array, got, NULL, &err));
    texsurf_format format = twins->desc.format;
    texsurf_format_info info = info_of(format);
    for (uint64_t at = 0; at < texsurf_image_get_size(got); at += info.block_bytes) {
        for (uint32_t channel = 0; channel < info.channels; channel++) {
            double a = stored_number(format, texel_at(got, 0, 0, 0, 0) + at, channel);
            double b = stored_number(format, texel_at(twins->image, 0, 0, 0, 0) + at, channel);
            if (!(fabs(a - b) <= tolerance))
                ck_abort_msg("%s into %s %s %ux%ux%u: texel %lu has %.9g, not %.9g", after,
                             texsurf_shape_get_name(twins->desc.shape),
                             texsurf_format_get_name(format), twins->desc.width, twins->desc.height,
                             twins->desc.depth, (unsigned long)(at / info.block_bytes), a, b);
        }
    }
    texsurf_image_release(got);
}

/* The size of a format's random values: blocks of BC6H span all of a half's range. */
static double scale_of(texsurf_format format)
{
    return info_of(format).channels == 3 ? 65504 : 2;
}

static void resample_both(const twins *target, const texsurf_region *region, const twins *source,
                          const texsurf_sampler *sampler, const texsurf_resampling *resampling)
{
    ASSERT_OK(texsurf_array_resample(target->array, region, source->array, sampler, resampling,
                                     NULL, &err));
    ASSERT_OK(
        texsurf_image_resample(target->image, region, source->image, sampler, resampling, &err));
    char what[64];
    snprintf(what, sizeof what, "filter %u, modes %u %u %u, from %s", sampler->filter,
             sampler->address_x, sampler->address_y, sampler->address_z,
             texsurf_format_get_name(source->desc.format));
    assert_near(target,
                tolerance_for(target->desc.format, sampler->filter, scale_of(source->desc.format)),
                what);
    ASSERT_OK(texsurf_array_write_image(target->array, target->image, NULL, &err));
}

static texsurf_format random_target_format(rng *rng, texsurf_format source)
{
    if (holds_integers(source))
        return source;
    for (;;) {
        texsurf_format format = random_between(rng, 1, LAST_PLAIN_FORMAT);
        if (scale_of(source) > 2 || random_between(rng, 0, 20) == 0)
            return floats_for(source);
        if (!holds_integers(format) && floats_for(format) == floats_for(source))
            return format;
    }
}

/* Planar, as SciPy has them. Layers run past both ends. */
static float *random_coords(rng *rng, const texsurf_array_desc *source, bool normalized,
                            size_t count)
{
    const double size[] = {source->width, source->height, source->depth};
    uint32_t axes = axes_of(source->shape);
    float *coords = malloc(4 * count * sizeof *coords);
    for (uint32_t axis = 0; axis < axes; axis++) {
        for (size_t i = 0; i < count; i++)
            coords[axis * count + i] =
                (float)(random_real(rng, -1.5, 2.5) * (normalized ? 1 : size[axis]));
    }
    for (size_t i = 0; i < count; i++)
        coords[axes * count + i] = (float)random_real(rng, -1, source->layers + 1);
    coords[0] = (const float[]){NAN, INFINITY, -1e20F}[random_between(rng, 0, 2)];
    return coords;
}

static void resample_at_coords(rng *rng, const twins *target, const twins *source,
                               texsurf_sampler sampler)
{
    texsurf_region region = random_region(rng, target);
    uint32_t count[3];
    count_region(target, &region, count);
    size_t texels = (size_t)count[0] * count[1] * count[2];
    sampler.normalized = random_between(rng, 0, 1);
    float *coords = random_coords(rng, &source->desc, sampler.normalized, texels);
    resample_both(
        target, &region, source, &sampler,
        TEXSURF_RESAMPLING(.layer = random_between(rng, 0, source->desc.layers - 1),
                           .coords = TEXSURF_SOURCE(.host = coords, .size = 16 * texels,
                                                    .stride_x = 4, .stride_y = 4L * count[0],
                                                    .stride_z = 4L * count[0] * count[1],
                                                    .stride_channel = (int64_t)(4 * texels))));
    free(coords);
}

/*
 * The driver compiles a kernel for each combination, so this takes each format with two of the
 * shapes and filters. Their pieces are independent, and the random test tries the rest.
 */
START_TEST(every_shape_format_and_filter)
{
    rng rng = {(uint64_t)_i};
    texsurf_format format = (texsurf_format)(_i / 2 + 1);
    texsurf_shape shape = (texsurf_shape)(_i % LAST_FLAT_SHAPE + 1);
    texsurf_array_desc from = random_desc(&rng, shape, format, _i % 3 ? 20 : 3);
    if (is_refused(&from))
        return;
    twins source = random_twins(&rng, gpu, &from);
    texsurf_array_desc to = random_desc(&rng, shape, random_target_format(&rng, format), 24);
    to.layers = from.layers;
    twins target = random_twins(&rng, gpu, &to);
    to = random_desc(&rng, random_between(&rng, 1, LAST_SHAPE), to.format, 12);
    twins any = random_twins(&rng, gpu, &to);

    texsurf_filter filter = holds_integers(format) ? TEXSURF_FILTER_NEAREST : (unsigned)_i / 3 % 4;
    texsurf_sampler sampler = random_sampler(&rng, filter, format);
    double matrix[12];
    uint32_t count = random_matrix(&rng, &source.desc, &target.desc, 1.5, matrix);
    if (_i % 2)
        resample_both(&target, NULL, &source, &sampler,
                      TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = count));
    else
        resample_both(&target, TEXSURF_REGION(.level = target.desc.levels - 1), &source, &sampler,
                      TEXSURF_RESAMPLING(.level = random_between(&rng, 0, source.desc.levels - 1)));
    resample_at_coords(&rng, &any, &source, sampler);
    release_twins(&any);
    release_twins(&target);
    release_twins(&source);
}
END_TEST

START_TEST(volumes_in_tiles)
{
    rng rng = {(uint64_t)_i};
    texsurf_format format = _i % 4 ? TEXSURF_FORMAT_R32F : TEXSURF_FORMAT_R16;
    texsurf_array_desc from = random_desc(&rng, TEXSURF_SHAPE_3D, format, _i % 5 ? 60 : 4);
    texsurf_array_desc to = random_desc(&rng, TEXSURF_SHAPE_3D, format, 70);
    twins source = random_twins(&rng, gpu, &from);
    twins target = random_twins(&rng, gpu, &to);
    for (texsurf_filter filter = 0; filter <= TEXSURF_FILTER_CUBIC; filter++) {
        texsurf_sampler sampler = random_sampler(&rng, filter, format);
        texsurf_region region = _i % 2 ? random_region(&rng, &target) : whole_level(&target, 0);
        double matrix[12];
        random_matrix(&rng, &source.desc, &target.desc, 0.8, matrix);
        resample_both(&target, &region, &source, &sampler,
                      TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = 12));
    }
    release_twins(&target);
    release_twins(&source);
}
END_TEST

/* Only millions of texels get the largest tiles, padded boxes and runs. */
START_TEST(large_targets)
{
    rng rng = {(uint64_t)_i};
    const texsurf_format formats[] = {TEXSURF_FORMAT_R32F, TEXSURF_FORMAT_R8, TEXSURF_FORMAT_RGBA8,
                                      TEXSURF_FORMAT_R16F};
    texsurf_format format = formats[_i / 8];
    const texsurf_array_desc *desc =
        _i % 2 ? TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, format, 134, 131, 130)
               : TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, format, 2101, 2050);
    twins source = random_twins(&rng, gpu, desc);
    twins target = random_twins(&rng, gpu, desc);
    texsurf_sampler sampler = random_sampler(&rng, (texsurf_filter)(_i / 2 % 4), format);
    double matrix[12];
    uint32_t count = random_matrix(&rng, &source.desc, &target.desc, 0.7, matrix);
    resample_both(&target, NULL, &source, &sampler,
                  TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = count, .threads = 4));
    resample_both(&target, TEXSURF_REGION(.x = 4, .y = 1), &source, &sampler,
                  TEXSURF_RESAMPLING(.threads = 4));
    release_twins(&target);
    release_twins(&source);
}
END_TEST

/* The source takes only the middle of the target, so that many tiles hold nothing but border. */
START_TEST(targets_mostly_of_border)
{
    rng rng = {(uint64_t)_i};
    texsurf_format format = _i < 8 ? TEXSURF_FORMAT_R32F : TEXSURF_FORMAT_R16;
    texsurf_array_desc desc = _i % 2 ? *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, format, 134, 131, 130)
                                     : *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, format, 701, 650);
    twins target = random_twins(&rng, gpu, &desc);
    desc.width /= 4;
    desc.height /= 5;
    twins source = random_twins(&rng, gpu, &desc);
    texsurf_sampler sampler = random_sampler(&rng, (texsurf_filter)(_i / 2 % 4), format);
    sampler.address_x = sampler.address_y = TEXSURF_ADDRESS_BORDER;
    if (_i % 3 == 0 && sampler.filter != TEXSURF_FILTER_LINEAR)
        sampler.address_x = sampler.address_y = TEXSURF_ADDRESS_BORDER_CENTRES;
    double matrix[12];
    uint32_t count = random_matrix(&rng, &source.desc, &target.desc, 1, matrix);
    resample_both(&target, NULL, &source, &sampler,
                  TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = count, .threads = 4));
    release_twins(&target);
    release_twins(&source);
}
END_TEST

START_TEST(prefilters)
{
    rng rng = {(uint64_t)_i};
    const texsurf_format formats[] = {
        TEXSURF_FORMAT_R32F,  TEXSURF_FORMAT_RG32F,      TEXSURF_FORMAT_RGBA32F, TEXSURF_FORMAT_R8,
        TEXSURF_FORMAT_RG16F, TEXSURF_FORMAT_RGBA8_SRGB, TEXSURF_FORMAT_BC7_SRGB};
    texsurf_format format = formats[(size_t)_i % COUNT_OF(formats)];
    texsurf_array_desc desc =
        random_desc(&rng, (texsurf_shape)(_i % LAST_FLAT_SHAPE + 1), format, _i % 3 ? 70 : 5);
    if (is_refused(&desc))
        return;
    twins source = random_twins(&rng, gpu, &desc);
    desc.format = floats_for(format);
    twins other = random_twins(&rng, gpu, &desc);
    const twins *target = desc.format == format && _i % 2 ? &source : &other;

    texsurf_sampler sampler = random_sampler(&rng, TEXSURF_FILTER_CUBIC, format);
    uint32_t level = _i % 4 ? 0 : random_between(&rng, 0, source.desc.levels - 1);
    const texsurf_prefiltering *levels =
        TEXSURF_PREFILTERING(.source_level = level, .target_level = level);
    ASSERT_OK(texsurf_array_prefilter(target->array, source.array, &sampler, levels, NULL, &err));
    ASSERT_OK(texsurf_image_prefilter(target->image, source.image, &sampler, levels, &err));
    assert_near(target, 2e-5, "a prefilter");
    release_twins(&other);
    release_twins(&source);
}
END_TEST

/* Device memory that kernels write as it is, and layouts that go through temporary memory. */
START_TEST(layouts_of_memory)
{
    enum {
        WIDTH = 72,
        HEIGHT = 35,
        DEPTH = 20,
        BYTES = 1 << 21,
        PITCH = 1024
    };
    const texsurf_target layouts[] = {
        *TEXSURF_TARGET(.offset = 0),
        *TEXSURF_TARGET(.offset = 8, .stride_y = PITCH),
        *TEXSURF_TARGET(.offset = 8, .stride_y = PITCH + 8),
        *TEXSURF_TARGET(.offset = PITCH * (HEIGHT - 1), .stride_y = -PITCH,
                        .stride_z = PITCH * HEIGHT),
        *TEXSURF_TARGET(.offset = (PITCH + 8) * (HEIGHT - 1), .stride_y = -(PITCH + 8),
                        .stride_z = (PITCH + 8) * HEIGHT),
        *TEXSURF_TARGET(.stride_x = 8 * HEIGHT * DEPTH, .stride_y = 8 * DEPTH, .stride_z = 8),
        *TEXSURF_TARGET(.offset = 1),
        *TEXSURF_TARGET(.channels = 3),
        *TEXSURF_TARGET(.stride_channel = BYTES / 2, .stride_x = 4, .stride_y = 4 * WIDTH,
                        .stride_z = 4 * WIDTH * HEIGHT),
    };
    rng rng = {(uint64_t)_i};
    texsurf_format format = _i % 2 ? TEXSURF_FORMAT_RG32F : TEXSURF_FORMAT_R32F;
    texsurf_array_desc desc = random_desc(&rng, TEXSURF_SHAPE_3D, format, 30);
    twins source = random_twins(&rng, gpu, &desc);
    const texsurf_extent *extent =
        TEXSURF_EXTENT(.format = format, .width = WIDTH, .height = HEIGHT, .depth = DEPTH);
    const texsurf_sampler *sampler = TEXSURF_SAMPLER(.filter = (texsurf_filter)(_i / 2));
    texsurf_buffer *buffer;
    ASSERT_OK(texsurf_buffer_create(gpu, TEXSURF_BUFFER_DESC(.size = BYTES), &buffer, &err));

    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        unsigned char *expected = calloc(3, BYTES);
        unsigned char *got[] = {expected + BYTES, expected + 2 * BYTES};
        texsurf_target target = layouts[i];
        target.size = BYTES;
        target.host = expected;
        ASSERT_OK(
            texsurf_image_resample_to_memory(&target, extent, source.image, sampler, NULL, &err));
        target.host = got[0];
        ASSERT_OK(texsurf_array_resample_to_memory(&target, extent, source.array, sampler, NULL,
                                                   NULL, &err));
        target.host = NULL;
        target.buffer = buffer;
        ASSERT_OK(texsurf_buffer_clear(buffer, 0, 0, BYTES, NULL, &err));
        ASSERT_OK(texsurf_array_resample_to_memory(&target, extent, source.array, sampler, NULL,
                                                   NULL, &err));
        ASSERT_OK(texsurf_buffer_read(buffer, 0, got[1], BYTES, NULL, &err));
        ck_assert_msg(memcmp(got[0], got[1], BYTES) == 0, "layout %zu", i);
        for (size_t at = target.offset % 4; at + 4 <= BYTES; at += 4) {
            if (!(fabs(stored_number(TEXSURF_FORMAT_R32F, got[0] + at, 0) -
                       stored_number(TEXSURF_FORMAT_R32F, expected + at, 0)) <= 1e-6))
                ck_abort_msg("layout %zu differs at byte %zu", i, at);
        }
        free(expected);
    }
    texsurf_buffer_release(buffer);
    release_twins(&source);
}
END_TEST

START_TEST(coordinates_on_the_device)
{
    enum {
        COUNT = 1000,
        BYTES = 16 * COUNT
    };
    rng rng = {5};
    texsurf_array_desc desc = random_desc(&rng, TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R32F, 30);
    twins source = random_twins(&rng, gpu, &desc);
    twins target = random_twins(&rng, gpu,
                                TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D,
                                                   .format = TEXSURF_FORMAT_R32F, .width = COUNT));
    const texsurf_sampler *sampler = TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_EXACT);
    float *coords = random_coords(&rng, &source.desc, false, COUNT);
    ASSERT_OK(texsurf_image_resample(
        target.image, NULL, source.image, sampler,
        TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.host = coords, .size = BYTES)), &err));

    texsurf_buffer *buffer;
    ASSERT_OK(texsurf_buffer_create(gpu, TEXSURF_BUFFER_DESC(.size = BYTES + 1), &buffer, &err));
    for (uint64_t offset = 0; offset < 2; offset++) {
        ASSERT_OK(texsurf_array_clear(target.array, NULL, NULL, NULL, &err));
        ASSERT_OK(texsurf_buffer_write(buffer, offset, coords, BYTES, NULL, &err));
        ASSERT_OK(texsurf_array_resample(
            target.array, NULL, source.array, sampler,
            TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.buffer = buffer, .offset = offset)), NULL,
            &err));
        assert_near(&target, 1e-6, "coordinates in a buffer");
    }
    texsurf_buffer_release(buffer);
    free(coords);
    release_twins(&target);
    release_twins(&source);
}
END_TEST

START_TEST(one_level_or_two_contexts_are_refused)
{
    rng rng = {6};
    texsurf_context *other;
    ASSERT_OK(texsurf_context_create(TEXSURF_CONTEXT_DESC(.flags = TEXSURF_CONTEXT_PRIVATE), &other,
                                     &err));
    texsurf_array_desc desc = random_desc(&rng, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R32F, 9);
    twins here = random_twins(&rng, gpu, &desc);
    twins there = random_twins(&rng, other, &desc);
    ASSERT_RULE(texsurf_array_resample(here.array, NULL, here.array, NULL, NULL, NULL, &err),
                COPY_OVERLAP);
    ASSERT_RULE(texsurf_array_resample(here.array, NULL, there.array, NULL, NULL, NULL, &err),
                OBJECT_CONTEXT);
    ASSERT_RULE(texsurf_array_prefilter(here.array, there.array, NULL, NULL, NULL, &err),
                OBJECT_CONTEXT);
    assert_alike(&here, "refusals");
    release_twins(&there);
    release_twins(&here);
    texsurf_context_release(other);
}
END_TEST

SUITE("resampling")
{
    tcase_add_loop_test(tests, every_shape_format_and_filter, 0, 2 * LAST_FORMAT);
    tcase_add_loop_test(tests, volumes_in_tiles, 0, 20);
    tcase_add_loop_test(tests, large_targets, 0, 32);
    tcase_add_loop_test(tests, targets_mostly_of_border, 0, 16);
    tcase_add_loop_test(tests, prefilters, 0, 210);
    tcase_add_loop_test(tests, layouts_of_memory, 0, 8);
    tcase_add_test(tests, coordinates_on_the_device);
    tcase_add_test(tests, one_level_or_two_contexts_are_refused);
}
