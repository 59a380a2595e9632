/*
 * A kernel reads its source through a surface, through a texture, or from memory. Each way must
 * give what the CPU gives, on images of several tiles, and on values and positions that are not
 * ordinary.
 */
#include "cuda/fixtures.h"
#include "cuda/resource/resources.h"
#include "host/resample/reference.h"

#include <math.h>

typedef enum source_kind {
    SURFACE,
    TEXTURE,
    MEMORY,
    KINDS
} source_kind;

static texsurf_array_desc flat_desc(rng *rng, int index, texsurf_format format)
{
    texsurf_shape shape = (texsurf_shape)(index % LAST_FLAT_SHAPE + 1);
    uint32_t axes = axis_count(shape);
    uint32_t longest = axes == 1 ? 9000 : axes == 2 ? 300 : 50;
    texsurf_array_desc desc = *TEXSURF_ARRAY_DESC(.shape = shape, .format = format, .height = 1,
                                                  .depth = 1, .layers = 1, .levels = 1);
    uint32_t *sizes[] = {&desc.width, &desc.height, &desc.depth};
    for (uint32_t axis = 0; axis < axes && axis < COUNT_OF(sizes); axis++)
        *sizes[axis] = random_between(rng, 1, random_between(rng, 0, 7) ? longest : 5);
    /* Some widths take the widest accesses. */
    desc.width += random_between(rng, 0, 1) ? -desc.width % 16 : 0;
    desc.layers = has_layers(shape) ? random_between(rng, 1, 3) : 1;
    return desc;
}

static texsurf_extent extent_of(const texsurf_array_desc *desc)
{
    return *TEXSURF_EXTENT(.format = desc->format, .width = desc->width, .height = desc->height,
                           .depth = desc->depth * desc->layers);
}

/* The image in a buffer, at some pitch and offset. */
static texsurf_source upload(rng *rng, const twins *source)
{
    uint64_t bytes = info_of(source->desc.format).block_bytes;
    texsurf_extent extent = extent_of(&source->desc);
    uint64_t pitch = bytes * (extent.width + 16 * random_between(rng, 0, 1));
    uint64_t offset = random_between(rng, 0, 1) ? 0 : random_between(rng, 0, 16);
    texsurf_buffer *buffer;
    ASSERT_OK(texsurf_buffer_create(
        gpu, TEXSURF_BUFFER_DESC(.size = offset + pitch * extent.height * extent.depth), &buffer,
        &err));
    ASSERT_OK(texsurf_array_read(
        source->array, NULL,
        TEXSURF_TARGET(.buffer = buffer, .offset = offset, .stride_y = (int64_t)pitch), NULL,
        &err));
    return *TEXSURF_SOURCE(.buffer = buffer, .offset = offset, .stride_y = (int64_t)pitch);
}

/* A tolerance of 0 asks for the same bits. */
static void assert_same(const unsigned char *got, const unsigned char *want, size_t bytes,
                        texsurf_format format, double tolerance, source_kind kind)
{
    texsurf_format_info info = info_of(format);
    for (size_t at = 0; at < bytes; at += info.block_bytes) {
        if (memcmp(got + at, want + at, info.block_bytes) == 0)
            continue;
        for (uint32_t channel = 0; channel < info.channels; channel++) {
            double a = stored_number(format, got + at, channel);
            double b = stored_number(format, want + at, channel);
            if (!tolerance || !(a == b || fabs(a - b) <= tolerance || (isnan(a) && isnan(b))))
                ck_abort_msg("%s, source kind %d: texel %zu has %.9g, not %.9g",
                             texsurf_format_get_name(format), kind, at / info.block_bytes, a, b);
        }
    }
}

static void resample_every_way(rng *rng, const twins *source, const texsurf_array_desc *target,
                               const texsurf_sampler *sampler, const texsurf_resampling *how,
                               double tolerance)
{
    texsurf_extent extent = extent_of(target);
    size_t bytes =
        (size_t)extent.width * extent.height * extent.depth * info_of(extent.format).block_bytes;
    /* NOLINTNEXTLINE(clang-analyzer-optin.*): no extent is empty. */
    unsigned char *want = malloc(2 * bytes);
    const texsurf_target *got = TEXSURF_TARGET(.host = want + bytes, .size = bytes);
    ASSERT_OK(texsurf_image_resample_to_memory(TEXSURF_TARGET(.host = want, .size = bytes), &extent,
                                               source->image, sampler, how, &err));
    texsurf_source memory = upload(rng, source);
    /* No texture unit reads memory, so the linear filter is the exact one there. */
    source_kind kinds = sampler->filter == TEXSURF_FILTER_LINEAR ? MEMORY : KINDS;
    for (source_kind kind = 0; kind < kinds; kind++) {
        memset(got->host, 0xA5, bytes);
        source->array->desc.flags ^= kind == TEXTURE ? TEXSURF_ARRAY_SURFACE : 0;
        ASSERT_OK(kind == MEMORY ? texsurf_memory_resample(gpu, got, &extent, &memory,
                                                           &source->desc, sampler, how, NULL, &err)
                                 : texsurf_array_resample_to_memory(got, &extent, source->array,
                                                                    sampler, how, NULL, &err));
        source->array->desc.flags |= TEXSURF_ARRAY_SURFACE;
        assert_same(got->host, want, bytes, extent.format, tolerance, kind);
    }
    texsurf_buffer_release(memory.buffer);
    free(want);
}

/* Thirds and halves put many positions on the edges of texels, or within rounding of them. */
static uint32_t matrix_with_ties(rng *rng, uint32_t axes, double matrix[12])
{
    const double numbers[] = {0, 0, 1, -1, 2.0 / 3, -4.0 / 3, 0.4, 2, 6.123233995736766e-17};
    for (uint32_t i = 0; i < axes * (axes + 1); i++)
        matrix[i] = numbers[random_between(rng, 0, COUNT_OF(numbers) - 1)];
    /* This is beyond fixed point. */
    matrix[axes] += random_between(rng, 0, 5) ? 0 : 3e7;
    return axes * (axes + 1);
}

START_TEST(nearest_moves_the_bits_of_the_texel_that_doubles_find)
{
    rng rng = {(uint64_t)_i};
    texsurf_format format = (texsurf_format)(_i % LAST_PLAIN_FORMAT + 1);
    texsurf_array_desc from = flat_desc(&rng, _i + _i / LAST_PLAIN_FORMAT, format);
    texsurf_array_desc to = flat_desc(&rng, _i + _i / LAST_PLAIN_FORMAT, format);
    to.layers = from.layers;
    twins source = random_twins(&rng, gpu, &from);
    random_fill(&rng, texsurf_image_get_data(source.image, 0),
                texsurf_image_get_size(source.image));
    ASSERT_OK(texsurf_array_write_image(source.array, source.image, NULL, &err));

    texsurf_sampler sampler = random_sampler(&rng, TEXSURF_FILTER_NEAREST, format);
    double matrix[12];
    uint32_t count = matrix_with_ties(&rng, axis_count(from.shape), matrix);
    resample_every_way(&rng, &source, &to, &sampler,
                       TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = count), 0);
    resample_every_way(&rng, &source, &to, &sampler, NULL, 0);
    release_twins(&source);
}
END_TEST

/* A smooth field, which a tile can stage, with a few points that lie elsewhere or nowhere. */
static float *field_of(rng *rng, const texsurf_array_desc *source, const texsurf_extent *extent,
                       size_t *bytes)
{
    uint32_t axes = axis_count(source->shape);
    uint32_t columns = axes + has_layers(source->shape);
    size_t count = (size_t)extent->width * extent->height * extent->depth;
    /* NOLINTNEXTLINE(clang-analyzer-optin.*): no extent is empty. */
    float *coords = malloc(*bytes = count * columns * sizeof *coords);
    for (size_t i = 0; i < count; i++) {
        size_t row = i / extent->width;
        const size_t at[] = {i % extent->width, row % extent->height, row / extent->height};
        for (uint32_t column = 0; column < columns; column++)
            coords[i * columns + column] =
                column == axes
                    ? (float)at[2]
                    : (float)at[column % 3] - 3 + 4 * sinf((float)at[(column + 1) % 3] / 19);
    }
    coords[random_between(rng, 0, (uint32_t)count - 1) * columns] = NAN;
    coords[random_between(rng, 0, (uint32_t)count - 1) * columns] = -1000.25F;
    return coords;
}

START_TEST(blends_are_the_same_from_every_source)
{
    rng rng = {(uint64_t)_i};
    texsurf_format format;
    do
        format = random_between(&rng, 1, LAST_PLAIN_FORMAT);
    while (holds_integers(format));
    texsurf_array_desc from = flat_desc(&rng, _i, format);
    texsurf_array_desc to = flat_desc(&rng, _i, floats_for(format));
    to.layers = from.layers;
    twins source = random_twins(&rng, gpu, &from);
    texsurf_sampler sampler =
        random_sampler(&rng, _i % 2 ? TEXSURF_FILTER_CUBIC : TEXSURF_FILTER_EXACT, format);

    double matrix[12];
    uint32_t count = random_matrix(&rng, &from, &to, _i % 7 ? 1 : 6, matrix);
    resample_every_way(&rng, &source, &to, &sampler,
                       TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = count), 4e-6);
    resample_every_way(&rng, &source, &to, &sampler, NULL, 4e-6);
    texsurf_extent extent = extent_of(&to);
    size_t bytes;
    float *coords = field_of(&rng, &from, &extent, &bytes);
    resample_every_way(&rng, &source, &to, &sampler,
                       TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.host = coords, .size = bytes)),
                       4e-6);
    free(coords);
    release_twins(&source);
}
END_TEST

/* Each axis ends at its centres half of the time, as SciPy's do by default. */
static texsurf_sampler often_centred_sampler(rng *rng, texsurf_filter filter, texsurf_format format)
{
    texsurf_sampler sampler = random_sampler(rng, filter, format);
    texsurf_address *modes[] = {&sampler.address_x, &sampler.address_y, &sampler.address_z};
    for (size_t axis = 0; axis < COUNT_OF(modes) && filter != TEXSURF_FILTER_LINEAR; axis++)
        *modes[axis] = random_between(rng, 0, 1) ? TEXSURF_ADDRESS_BORDER_CENTRES : *modes[axis];
    return sampler;
}

/* The tiles' rows are then skewed. A turn within the slices is straight along z alone. */
START_TEST(rows_may_start_anywhere_in_a_sector)
{
    rng rng = {(uint64_t)_i};
    texsurf_format format = (const texsurf_format[]){TEXSURF_FORMAT_R32F, TEXSURF_FORMAT_RG32F,
                                                     TEXSURF_FORMAT_RGBA32F}[_i % 3];
    texsurf_filter filter = (texsurf_filter)(_i % 4);
    bool deep = _i % 5 > 1;
    texsurf_array_desc from =
        *TEXSURF_ARRAY_DESC(deep ? TEXSURF_SHAPE_3D : TEXSURF_SHAPE_2D, format, 50, 60,
                            deep ? 20 : 1, .layers = 1, .levels = 1);
    texsurf_array_desc to = from;
    to.width = 8 * random_between(&rng, 11, 20) + random_between(&rng, 1, 7);
    to.height = random_between(&rng, 4, 150);
    to.width = _i % 7 ? to.width : 3;
    to.depth = deep ? random_between(&rng, 4, 40) : 1;
    twins source = random_twins(&rng, gpu, &from);
    texsurf_sampler sampler = often_centred_sampler(&rng, filter, format);
    double tolerance = filter == TEXSURF_FILTER_NEAREST ? 0 : 4e-6;

    double matrix[12];
    const texsurf_resampling *by_matrix =
        TEXSURF_RESAMPLING(.matrix = matrix,
                           .matrix_count = random_matrix(&rng, &from, &to, 1, matrix));
    resample_every_way(&rng, &source, &to, &sampler, by_matrix, tolerance);
    if (deep) {
        matrix[2] = matrix[6] = 0;
        resample_every_way(&rng, &source, &to, &sampler, by_matrix, tolerance);
    }
    resample_every_way(&rng, &source, &to, &sampler, NULL, tolerance);
    texsurf_extent extent = extent_of(&to);
    size_t bytes;
    float *coords = field_of(&rng, &from, &extent, &bytes);
    resample_every_way(&rng, &source, &to, &sampler,
                       TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.host = coords, .size = bytes)),
                       tolerance);
    free(coords);
    release_twins(&source);
}
END_TEST

/* From memory, several lanes then read each sample together. */
START_TEST(a_matrix_may_scatter_its_samples)
{
    static const texsurf_format formats[] = {TEXSURF_FORMAT_R32F, TEXSURF_FORMAT_RG32F,
                                             TEXSURF_FORMAT_R8};
    rng rng = {(uint64_t)_i};
    texsurf_array_desc from = flat_desc(&rng, TEXSURF_SHAPE_3D - 1, formats[_i % 3]);
    texsurf_array_desc to = flat_desc(&rng, TEXSURF_SHAPE_3D - 1, floats_for(from.format));
    twins source = random_twins(&rng, gpu, &from);
    texsurf_sampler sampler = often_centred_sampler(
        &rng, _i % 2 ? TEXSURF_FILTER_CUBIC : TEXSURF_FILTER_EXACT, from.format);
    double matrix[12];
    uint32_t count = random_matrix(&rng, &from, &to, 7, matrix);
    resample_every_way(&rng, &source, &to, &sampler,
                       TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = count), 4e-6);
    release_twins(&source);
}
END_TEST

/* A NaN would show a tap in another layer. */
START_TEST(layers_may_lie_along_any_axis)
{
    static const texsurf_shape shapes[] = {TEXSURF_SHAPE_3D, TEXSURF_SHAPE_2D_LAYERED};
    rng rng = {(uint64_t)_i};
    texsurf_shape shape = shapes[_i % 5 == 0];
    texsurf_format format = _i % 4 ? TEXSURF_FORMAT_R32F : TEXSURF_FORMAT_RG8;
    texsurf_array_desc from = flat_desc(&rng, (int)shape - 1, format);
    texsurf_array_desc to = flat_desc(&rng, (int)shape - 1, floats_for(format));
    to.layers = from.layers;
    twins source = random_twins(&rng, gpu, &from);
    if (format == TEXSURF_FORMAT_R32F) {
        memcpy(texel_at(source.image, 0, from.width / 2, from.height / 2, from.depth / 2),
               &(float){NAN}, sizeof(float));
        ASSERT_OK(texsurf_array_write_image(source.array, source.image, NULL, &err));
    }
    texsurf_sampler sampler = often_centred_sampler(&rng, TEXSURF_FILTER_CUBIC, format);
    double matrix[12];
    uint32_t axes = axis_count(shape), count = random_matrix(&rng, &from, &to, 0.7, matrix);
    keep_layers(&rng, axes, (uint32_t)_i % axes, &sampler, matrix);
    resample_every_way(&rng, &source, &to, &sampler,
                       TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = count), 4e-6);
    release_twins(&source);
}
END_TEST

/* In memory, several lanes then read each sample together. Short rows make one line. */
START_TEST(scattered_points_are_the_same_from_every_source)
{
    static const texsurf_shape shapes[] = {TEXSURF_SHAPE_2D, TEXSURF_SHAPE_3D,
                                           TEXSURF_SHAPE_2D_LAYERED, TEXSURF_SHAPE_1D};
    static const texsurf_format formats[] = {TEXSURF_FORMAT_R32F, TEXSURF_FORMAT_R8,
                                             TEXSURF_FORMAT_RG16F, TEXSURF_FORMAT_R16_SNORM,
                                             TEXSURF_FORMAT_RG32F};
    static const texsurf_filter filters[] = {TEXSURF_FILTER_EXACT, TEXSURF_FILTER_CUBIC,
                                             TEXSURF_FILTER_NEAREST};
    rng rng = {(uint64_t)_i};
    texsurf_shape shape = shapes[_i % 4];
    bool is_line = shape == TEXSURF_SHAPE_1D;
    texsurf_array_desc from = *TEXSURF_ARRAY_DESC(
        shape, formats[_i % 5], is_line ? 900 : 37, is_line ? 1 : 300,
        shape == TEXSURF_SHAPE_3D ? 5 : 1, .layers = has_layers(shape) ? 5 : 1, .levels = 1);
    texsurf_array_desc to = from;
    to.format = floats_for(from.format);
    /* Only many points are cut into new rows. */
    to.width = (const uint32_t[]){37, 93, 128, 1801}[random_between(&rng, 0, 3)];
    to.depth = shape == TEXSURF_SHAPE_3D && to.width < 1000 ? 50 : to.depth;
    twins source = random_twins(&rng, gpu, &from);
    texsurf_sampler sampler = often_centred_sampler(&rng, filters[_i % 3], from.format);

    const double sizes[] = {from.width, from.height, 5};
    size_t columns = axis_count(shape) + has_layers(shape);
    size_t count = columns * to.width * to.height * to.depth * to.layers;
    float *coords = malloc(count * sizeof *coords);
    for (size_t i = 0; i < count; i++)
        coords[i] = (float)(random_real(&rng, -0.2, 1.2) * sizes[i % columns]);
    resample_every_way(&rng, &source, &to, &sampler,
                       TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.host = coords,
                                                                   .size = count * sizeof *coords)),
                       4e-6);
    free(coords);
    release_twins(&source);
}
END_TEST

/* Blank tiles stage nothing, so they must not blend the NaNs that the first call leaves behind. */
START_TEST(the_border_of_a_thin_source_is_exactly_the_border)
{
    enum {
        SIZE = 1024
    };
    rng rng = {(uint64_t)_i};
    const texsurf_array_desc *square = TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R32F,
                                                          SIZE, SIZE, 1, .layers = 1, .levels = 1);
    texsurf_array_desc thin = *square;
    thin.height = (uint32_t)_i;
    twins nans = random_twins(&rng, gpu, square), target = random_twins(&rng, gpu, square);
    twins source = random_twins(&rng, gpu, &thin);
    memset(texsurf_image_get_data(nans.image, 0), 0xFF, texsurf_image_get_size(nans.image));
    ASSERT_OK(texsurf_array_write_image(nans.array, nans.image, NULL, &err));

    const texsurf_resampling *turn =
        TEXSURF_RESAMPLING(.matrix = (double[]){0.94, -0.34, 100, 0.34, 0.94, -300},
                           .matrix_count = 6);
    texsurf_sampler sampler =
        *TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_CUBIC, .address = TEXSURF_ADDRESS_WRAP);
    ASSERT_OK(texsurf_array_resample(target.array, NULL, nans.array, &sampler, turn, NULL, &err));
    sampler.address = TEXSURF_ADDRESS_BORDER;
    ASSERT_OK(texsurf_array_resample(target.array, NULL, source.array, &sampler, turn, NULL, &err));
    ASSERT_OK(texsurf_array_read_image(target.array, target.image, NULL, &err));
    const float *got = texsurf_image_get_data(target.image, 0);
    for (size_t i = SIZE * SIZE / 2; i < (size_t)SIZE * SIZE; i++) {
        if (got[i] != 0)
            ck_abort_msg("texel %zu has %.9g", i, (double)got[i]);
    }
    resample_every_way(&rng, &source, square, &sampler, turn, 4e-6);
    release_twins(&source);
    release_twins(&target);
    release_twins(&nans);
}
END_TEST

START_TEST(a_texel_without_weight_spreads_nothing)
{
    rng rng = {(uint64_t)_i};
    texsurf_array_desc desc = flat_desc(&rng, _i, TEXSURF_FORMAT_R32F);
    twins source = random_twins(&rng, gpu, &desc);
    float *texels = texsurf_image_get_data(source.image, 0);
    for (size_t i = 0; i < texsurf_image_get_size(source.image) / sizeof *texels; i += 7)
        texels[i] = (const float[]){NAN, INFINITY, -INFINITY}[random_between(&rng, 0, 2)];
    ASSERT_OK(texsurf_array_write_image(source.array, source.image, NULL, &err));

    texsurf_sampler sampler = random_sampler(&rng, TEXSURF_FILTER_EXACT, desc.format);
    double matrix[12];
    uint32_t count = matrix_with_ties(&rng, axis_count(desc.shape), matrix);
    resample_every_way(&rng, &source, &desc, &sampler,
                       TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = count), 4e-6);
    resample_every_way(&rng, &source, &desc, &sampler, NULL, 1e-30);
    release_twins(&source);
}
END_TEST

START_TEST(prefilters_are_the_same_from_every_source)
{
    rng rng = {(uint64_t)_i};
    const texsurf_format formats[] = {TEXSURF_FORMAT_R32F, TEXSURF_FORMAT_RG32F,
                                      TEXSURF_FORMAT_R8,   TEXSURF_FORMAT_RG16_SNORM,
                                      TEXSURF_FORMAT_R16F, TEXSURF_FORMAT_RGBA8_SRGB};
    texsurf_array_desc desc = flat_desc(&rng, _i, formats[(size_t)_i % COUNT_OF(formats)]);
    desc.depth *= desc.shape == TEXSURF_SHAPE_3D ? 7 : 1;
    twins source = random_twins(&rng, gpu, &desc);
    texsurf_sampler sampler = random_sampler(&rng, TEXSURF_FILTER_CUBIC, desc.format);
    if (_i >= 60 && axis_count(desc.shape) > 1)
        keep_layers(&rng, 3, random_between(&rng, 0, 2), &sampler, (double[12]){0});
    desc.format = floats_for(desc.format);
    twins target = random_twins(&rng, gpu, &desc);
    ASSERT_OK(texsurf_image_prefilter(target.image, source.image, &sampler, NULL, &err));

    size_t bytes = texsurf_image_get_size(target.image);
    const texsurf_target *got = TEXSURF_TARGET(.host = malloc(bytes), .size = bytes);
    texsurf_source memory = upload(&rng, &source);
    for (source_kind kind = 0; kind < KINDS; kind++) {
        source.array->desc.flags ^= kind == TEXTURE ? TEXSURF_ARRAY_SURFACE : 0;
        ASSERT_OK(texsurf_array_clear(target.array, NULL, NULL, NULL, &err));
        ASSERT_OK(
            kind == MEMORY
                ? texsurf_memory_prefilter(gpu, got, &memory, &source.desc, &sampler, NULL, &err)
                : texsurf_array_prefilter(target.array, source.array, &sampler, NULL, NULL, &err));
        if (kind != MEMORY)
            ASSERT_OK(texsurf_array_read(target.array, NULL, got, NULL, &err));
        source.array->desc.flags |= TEXSURF_ARRAY_SURFACE;
        assert_same(got->host, texsurf_image_get_data(target.image, 0), bytes, desc.format, 3e-5,
                    kind);
    }
    texsurf_buffer_release(memory.buffer);
    free(got->host);
    release_twins(&target);
    release_twins(&source);
}
END_TEST

SUITE("resampling-sources")
{
    tcase_add_loop_test(tests, nearest_moves_the_bits_of_the_texel_that_doubles_find, 0,
                        2 * LAST_PLAIN_FORMAT);
    tcase_add_loop_test(tests, blends_are_the_same_from_every_source, 0, 40);
    tcase_add_loop_test(tests, scattered_points_are_the_same_from_every_source, 0, 60);
    tcase_add_loop_test(tests, a_matrix_may_scatter_its_samples, 0, 24);
    tcase_add_loop_test(tests, layers_may_lie_along_any_axis, 0, 30);
    tcase_add_loop_test(tests, rows_may_start_anywhere_in_a_sector, 0, 36);
    tcase_add_loop_test(tests, the_border_of_a_thin_source_is_exactly_the_border, 1, 5);
    tcase_add_loop_test(tests, a_texel_without_weight_spreads_nothing, 0, 15);
    tcase_add_loop_test(tests, prefilters_are_the_same_from_every_source, 0, 100);
}
