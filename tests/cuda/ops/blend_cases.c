#include "blend_cases.h"

#include "core/base/arithmetic.h"

#include <math.h>
#include <stdio.h>

enum map {
    SCALED,
    MIRRORED,
    TURNED,
    GIVEN,
};

enum kind {
    INTEGERS,
    MEANING,
    SPHERE,
    PLAIN,
};

static bool suits(texsurf_format format, enum kind kind)
{
    texsurf_format_info info = info_of(format);
    if (kind == MEANING)
        return info.number == TEXSURF_NUMBER_UNORM && info.channel_bits > 0;
    /* Random blocks of BC6H span all of a half's range. */
    return info.channels != 3 && (kind == SPHERE || holds_integers(format) == (kind == INTEGERS));
}

static texsurf_format draw_format(rng *rng, texsurf_shape shape, enum kind kind)
{
    static const texsurf_format common[] = {TEXSURF_FORMAT_R8, TEXSURF_FORMAT_RGBA8,
                                            TEXSURF_FORMAT_R32F};
    if (kind == PLAIN && random_between(rng, 0, 3) == 0)
        return common[random_between(rng, 0, COUNT_OF(common) - 1)];
    for (;;) {
        texsurf_format format =
            random_between(rng, 1, axis_count(shape) > 1 ? LAST_FORMAT : LAST_PLAIN_FORMAT);
        if (suits(format, kind))
            return format;
    }
}

/* Rows are long enough for several blocks, and some windows for several rounds. */
static void draw_sizes(rng *rng, enum map map, texsurf_array_desc *from, texsurf_array_desc *to)
{
    static const uint32_t longest[][3] = {[1] = {9000}, [2] = {2500, 70}, [3] = {300, 12, 12}};
    uint32_t *const sources[] = {&from->width, &from->height, &from->depth};
    uint32_t *const targets[] = {&to->width, &to->height, &to->depth};
    uint32_t axes = axis_count(from->shape);
    for (uint32_t axis = 0; axis < axes; axis++) {
        uint32_t size = random_between(rng, 1, map <= MIRRORED ? longest[axes][axis] : 48 / axes);
        *sources[axis] = axis == 0 && random_between(rng, 0, 1) ? (size + 15) / 16 * 16 : size;
        double factor = map > MIRRORED                   ? random_real(rng, 1, 3)
                        : random_between(rng, 0, 6) == 0 ? 500
                                                         : exp2(random_real(rng, -1, 3.5));
        *targets[axis] = (uint32_t)ceil(*sources[axis] / factor);
    }
}

/* A source's sizes, and then a target's. */
static const uint32_t *large_sizes(int number)
{
    static const uint32_t sizes[][6] = {
        {45, 9000, 0, 20, 3, 0},     {2500, 900, 0, 2, 2, 0},     {21, 60000, 0, 9, 33001, 0},
        {19, 9000, 0, 30, 65000, 0}, {16, 70, 2500, 7, 37, 4100}, {24, 700, 5, 5, 2, 2},
    };
    return number < FIRST_LARGE_CASE ? NULL : sizes[(size_t)number / 8 % COUNT_OF(sizes)];
}

static void set_sizes(texsurf_array_desc *desc, const uint32_t size[3])
{
    desc->width = size[0];
    desc->height = size[1];
    desc->depth = size[2];
}

/* A NaN spoils only the texels whose windows hold it. */
static void plant_nans(rng *rng, texsurf_image *source)
{
    texsurf_format_info info = info_of(desc_of(source).format);
    size_t bytes = info.channel_bits / 8,
           count = texsurf_image_get_size(source) / TXS_MAX(bytes, 1);
    unsigned char *values = texsurf_image_get_data(source, 0);
    for (int i = 0; i < 9 && info.number == TEXSURF_NUMBER_FLOAT && info.block_edge == 1; i++)
        memset(values + bytes * (random_u64(rng) % count), 0xFF, bytes);
}

static void draw_coords(rng *rng, blend_case *test)
{
    const texsurf_extent *extent = &test->extent;
    texsurf_array_desc from = desc_of(test->source);
    uint32_t axes = from.shape > LAST_FLAT_SHAPE ? 3 : axis_count(from.shape),
             columns = axes + (from.layers > 1);
    size_t count = (size_t)extent->width * extent->height * extent->depth;
    float *coords = malloc(count * columns * sizeof *coords);
    for (size_t i = 0; i < count; i++) {
        const size_t at[] = {i % extent->width, i / extent->width % extent->height,
                             i / extent->width / extent->height};
        for (uint32_t axis = 0; axis < axes; axis++)
            coords[i * columns + axis] =
                (float)(2.5 * (double)at[axis] + random_real(rng, -1, 0) - 5);
        if (columns > axes)
            coords[i * columns + axes] = (float)random_real(rng, -1, from.layers + 1);
    }
    test->coords = *TEXSURF_SOURCE(.host = coords, .size = count * columns * sizeof *coords);
    test->resampling.coords = &test->coords;
}

static void draw_map(rng *rng, enum map map, blend_case *test)
{
    texsurf_array_desc from = desc_of(test->source);
    const double sources[] = {from.width, from.height, from.depth};
    const double targets[] = {test->target.width, test->target.height, test->target.depth};
    uint32_t axes = axis_count(from.shape);
    if (map == GIVEN)
        draw_coords(rng, test);
    if (map == TURNED)
        random_matrix(rng, &from, &test->target, axes < 3 && random_between(rng, 0, 1) ? 12 : 2,
                      test->matrix);
    for (uint32_t axis = 0; map == MIRRORED && axis < axes; axis++) {
        test->matrix[axis * (axes + 2)] = -sources[axis] / targets[axis];
        test->matrix[axis * (axes + 1) + axes] = sources[axis] + random_real(rng, -9, 9);
    }
    if (map == TURNED || map == MIRRORED) {
        test->resampling.matrix = test->matrix;
        test->resampling.matrix_count = axes * (axes + 1);
    }
}

/* A cube on one side or both. The layered shapes follow the plain ones. */
static void draw_sphere(rng *rng, enum map map, texsurf_array_desc *from, blend_case *test)
{
    texsurf_projection projection = map == GIVEN ? 0 : random_between(rng, 0, 2);
    bool layered = random_between(rng, 0, 1);
    texsurf_array_desc *const sides[] = {from, &test->target};
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t face = side ? random_between(rng, 2, 14) : 4 * random_between(rng, 2, 9);
        bool cube =
            projection != (side ? TEXSURF_PROJECTION_TO_PANORAMA : TEXSURF_PROJECTION_TO_CUBE);
        sides[side]->shape = cube      ? TEXSURF_SHAPE_CUBE + (uint32_t)layered
                             : layered ? TEXSURF_SHAPE_2D_LAYERED
                                       : TEXSURF_SHAPE_2D;
        sides[side]->width = cube ? face : 4 * face;
        sides[side]->height = cube ? face : 2 * face;
        sides[side]->layers = 1U + layered;
    }
    test->resampling.projection = projection;
    if (map == GIVEN)
        return;
    for (int i = 0; i < 9; i++)
        test->matrix[i] = (i % 4 == 0) + random_real(rng, -0.3, 0.3);
    test->resampling.matrix = test->matrix;
    test->resampling.matrix_count = 9;
}

/* Alpha stays well above 0, where a division by it would magnify the last bits. */
static void draw_meaning(rng *rng, blend_case *test)
{
    texsurf_format_info info = info_of(desc_of(test->source).format);
    uint32_t choice = info.channels == 1 ? 2 : info.srgb ? 1 : random_between(rng, 1, 3);
    test->resampling.alpha = choice & 1;
    test->resampling.transfer = choice >> 1;
    unsigned char *bytes = texsurf_image_get_data(test->source, 0);
    for (size_t i = 0; choice & 1 && i < texsurf_image_get_size(test->source);
         i += info.block_bytes)
        bytes[i + info.block_bytes - 1] |= 0xC0;
    test->sampler.border[info.channels - 1] = 1;
}

void draw_blend_case(int number, blend_case *out)
{
    static const enum map maps[] = {SCALED, TURNED, MIRRORED, SCALED, GIVEN, SCALED};
    rng rng = {(uint64_t)number};
    const uint32_t *large = large_sizes(number);
    enum kind kind = number < PLAIN_BLEND_CASES || large ? PLAIN : (enum kind)(number / 6 % 3);
    enum map map =
        maps[kind == PLAIN ? (size_t)number / 2 % COUNT_OF(maps) : random_between(&rng, 0, 4)];
    texsurf_filter filter =
        (uint32_t)(kind == PLAIN ? TEXSURF_FILTER_AREA + number % 2 : number % 6);
    texsurf_shape shape = kind != SPHERE && random_between(&rng, 0, 2)
                              ? random_between(&rng, 1, LAST_FLAT_SHAPE)
                              : TEXSURF_SHAPE_2D;
    if (large) {
        map = number / 2 % 2 ? MIRRORED : SCALED;
        shape = large[2] ? TEXSURF_SHAPE_3D : TEXSURF_SHAPE_2D;
    }
    texsurf_format format = draw_format(&rng, shape, kind);
    texsurf_array_desc from =
        *TEXSURF_ARRAY_DESC(shape, format, .layers = has_layers(shape) ? 2 : 1);
    *out = (blend_case){.target = from, .resampling = *TEXSURF_RESAMPLING()};
    bool plain = format <= LAST_PLAIN_FORMAT;
    if (!plain || random_between(&rng, 0, 1))
        out->target.format = floats_for(format);
    if (kind == SPHERE) {
        draw_sphere(&rng, map, &from, out);
    } else if (large) {
        set_sizes(&from, large);
        set_sizes(&out->target, large + 3);
    } else {
        draw_sizes(&rng, map, &from, &out->target);
    }
    ASSERT_OK(texsurf_array_desc_resolve(&out->target, &out->target, sizeof from, &err));
    const texsurf_array_desc *to = &out->target;
    out->extent =
        *TEXSURF_EXTENT(.format = to->format, .width = to->width, .height = to->height,
                        .depth = to->depth * to->layers * (to->shape > LAST_FLAT_SHAPE ? 6 : 1));
    out->source = random_image(&rng, &from);
    if (large && large[4] > 3)
        plant_nans(&rng, out->source);
    out->sampler = random_sampler(&rng, filter, format);
    out->into_memory = random_between(&rng, 0, 1);
    out->from_memory =
        plain && filter != TEXSURF_FILTER_CUBIC && out->into_memory && random_between(&rng, 0, 1);
    if (kind != SPHERE || map == GIVEN)
        draw_map(&rng, map, out);
    if (kind == MEANING)
        draw_meaning(&rng, out);

    const texsurf_sampler *sampler = &out->sampler;
    snprintf(out->name, sizeof out->name,
             "%s, map %d, modes %u %u %u, %s %s %ux%ux%u%s into %s %ux%ux%u%s",
             texsurf_filter_get_name(sampler->filter), (int)map, sampler->address_x,
             sampler->address_y, sampler->address_z, texsurf_shape_get_name(from.shape),
             texsurf_format_get_name(format), from.width, from.height, from.depth,
             out->from_memory ? " in memory" : "", texsurf_format_get_name(to->format), to->width,
             to->height, to->depth, out->into_memory ? " in memory" : "");
}

void release_blend_case(blend_case *test)
{
    texsurf_image_release(test->source);
    free((void *)test->coords.host);
}

void run_blend_case(texsurf_context *context, const blend_case *test, texsurf_image *result)
{
    texsurf_array_desc from = desc_of(test->source);
    const texsurf_target *memory = TEXSURF_TARGET(.host = texsurf_image_get_data(result, 0),
                                                  .size = texsurf_image_get_size(result));
    if (test->from_memory) {
        ASSERT_OK(
            texsurf_memory_resample(context, memory, &test->extent,
                                    TEXSURF_SOURCE(.host = texsurf_image_get_data(test->source, 0),
                                                   .size = texsurf_image_get_size(test->source)),
                                    &from, &test->sampler, &test->resampling, NULL, &err));
        return;
    }
    texsurf_array *source, *target = NULL;
    if (test->sampler.filter == TEXSURF_FILTER_CUBIC)
        ASSERT_OK(texsurf_array_create_coefficients(
            context, test->source, &test->sampler,
            TEXSURF_PREFILTERING(.alpha = test->resampling.alpha,
                                 .transfer = test->resampling.transfer),
            NULL, &source, &err));
    else
        ASSERT_OK(texsurf_array_create_from_image(context, test->source, NULL, &source, &err));
    if (test->into_memory) {
        ASSERT_OK(texsurf_array_resample_to_memory(memory, &test->extent, source, &test->sampler,
                                                   &test->resampling, NULL, &err));
    } else {
        ASSERT_OK(texsurf_array_create(context, &test->target, &target, &err));
        ASSERT_OK(texsurf_array_resample(target, NULL, source, &test->sampler, &test->resampling,
                                         NULL, &err));
        ASSERT_OK(texsurf_array_read_image(target, result, NULL, &err));
    }
    texsurf_array_release(target);
    texsurf_array_release(source);
}

texsurf_array_desc draw_meaningful_mips(rng *rng, int number, texsurf_mips *mips)
{
    static const texsurf_mips ways[] = {
        {.alpha = TEXSURF_ALPHA_WEIGHTED},
        {.transfer = TEXSURF_TRANSFER_SRGB},
        {.reduction = TEXSURF_REDUCTION_NORMAL},
        {.alpha_coverage = 0.7F},
        {.alpha = TEXSURF_ALPHA_WEIGHTED,
         .transfer = TEXSURF_TRANSFER_SRGB,
         .alpha_coverage = 0.3F},
    };
    *mips = ways[(size_t)number % COUNT_OF(ways)];
    mips->struct_size = sizeof *mips;
    for (;;) {
        texsurf_format format = random_between(rng, 1, LAST_PLAIN_FORMAT);
        texsurf_format_info info = info_of(format);
        if (holds_integers(format) || (info.channels == 1 && (mips->alpha || mips->reduction)) ||
            (info.number == TEXSURF_NUMBER_SNORM && mips->transfer) ||
            (info.srgb && mips->reduction))
            continue;
        texsurf_shape shape = 1 + (uint32_t)number % LAST_SHAPE;
        texsurf_array_desc desc =
            random_desc(rng, shape, format, shape == TEXSURF_SHAPE_2D ? 300 : 30);
        mips->layer = desc.layers > 1;
        return desc;
    }
}
