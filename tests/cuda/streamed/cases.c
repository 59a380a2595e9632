/* Seeded random resamplings under small budgets, against the result in one piece. */
#include "cuda/streamed/streamed.h"
#include "host/bricks/bricks.h"
#include "support/probes.h"

#include <math.h>
#include <stdio.h>

enum {
    CASES = 240,
    MOST_BRICKS = 48,
    LONGEST_LAYERED_LINE = 32768, /* Of an array. */
};

bool kernels_are_twins;
double given_border[4];
uint64_t tile_bytes;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the linker names them. */
__typeof__(txs_cut_bricks) __wrap_txs_cut_bricks, __real_txs_cut_bricks;

texsurf_status __wrap_txs_cut_bricks(txs_bricks *bricks, texsurf_error *failure)
{
    bricks->tile_bytes = tile_bytes ? tile_bytes : bricks->tile_bytes;
    return __real_txs_cut_bricks(bricks, failure);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

typedef enum geometry {
    SCALED,
    TURNED,
    ON_TIES, /* Halves, whole steps and flips, some periods away. */
    FIELD,
    TORN_FIELD,
    SCATTERED,
    GEOMETRIES
} geometry;

typedef struct trial {
    rng rng;
    geometry geometry;
    texsurf_array_desc from, to;
    uint32_t axes;
    texsurf_sampler sampler;
    texsurf_resampling resampling;
    double matrix[12];
    texsurf_source coords;
    bool prefiltered;
    bool for_texture_unit; /* Nothing makes the linear filter give way to the exact one. */
    char name[256];
} trial;

static bool one_in(trial *trial, uint32_t count)
{
    return random_between(&trial->rng, 1, count) == 1;
}

/* One axis is long enough to be cut under the widest reach. */
static void draw_size(trial *trial, uint32_t texels, texsurf_array_desc *desc)
{
    uint32_t *sizes[] = {&desc->width, &desc->height, &desc->depth};
    uint32_t longest = random_between(&trial->rng, 0, trial->axes);
    desc->layers = has_layers(desc->shape) ? random_between(&trial->rng, 2, 6) : 1;
    double side = pow((double)texels / desc->layers, 1.0 / trial->axes);
    for (uint32_t axis = 0; axis < 3; axis++) {
        double stretch = longest == trial->axes ? 1 : axis == longest ? 4 : 0.5;
        *sizes[axis] = axis >= trial->axes ? 1
                       : one_in(trial, 20)
                           ? random_between(&trial->rng, 1, 3)
                           : 1 + (uint32_t)(side * stretch * random_real(&trial->rng, 0.6, 1.2));
    }
}

static void draw_matrix(trial *trial)
{
    rng *rng = &trial->rng;
    uint32_t axes = axis_count(trial->from.shape), turn = random_between(rng, 0, 2);
    const double from[] = {trial->from.width, trial->from.height, trial->from.depth};
    random_matrix(rng, &trial->from, &trial->to, random_real(rng, 0.4, 1.5), trial->matrix);
    for (uint32_t axis = 0; axis < axes; axis++) {
        double *row = &trial->matrix[axis * (axes + 1)];
        double periods = one_in(trial, 2) ? 0 : (int)random_between(rng, 0, 12) / 2.0 - 3;
        row[axes] += periods * from[axis];
        if (trial->geometry != ON_TIES)
            continue;
        static const double steps[] = {1, -1, 0.5, -0.5, 2, 1.5, 0.1};
        for (uint32_t column = 0; column < axes; column++)
            row[column] = column == (axis + turn) % axes ? steps[random_between(rng, 0, 6)] : 0;
        row[axes] = round(2 * (periods * from[axis] + random_real(rng, -20, 20))) / 2;
    }
}

static float draw_coordinate(trial *trial, uint32_t axis, const uint32_t at[3])
{
    static const float odd[] = {NAN, 5e8F, -5e8F, -1e-9F, 1e6F, 0, 0.5F, INFINITY, -INFINITY};
    const double size[] = {trial->from.width, trial->from.height, trial->from.depth};
    if (trial->geometry != FIELD && one_in(trial, 2000))
        return odd[random_between(&trial->rng, 0, COUNT_OF(odd) - 1)];
    if (axis == trial->axes)
        return (float)(trial->geometry == SCATTERED ? random_real(&trial->rng, -1, 7) : at[2]);

    const double *row = &trial->matrix[axis * (trial->axes + 1)];
    double position = row[trial->axes] + 2 * sin(0.1 * (at[0] + at[1] + at[2]) + axis);
    for (uint32_t column = 0; column < trial->axes && column < 3; column++)
        position += row[column] * at[column];
    if (trial->geometry == TORN_FIELD && at[0] + at[1] > trial->to.width / 2)
        position -= 0.6 * size[axis];
    if (trial->geometry == SCATTERED)
        position = round(4 * random_real(&trial->rng, -0.3, 1.3) * size[axis]) / 4;
    return (float)(position / (trial->sampler.normalized ? size[axis] : 1));
}

static void draw_coords(trial *trial)
{
    texsurf_extent extent = extent_of(&trial->to);
    uint32_t columns = trial->axes + has_layers(trial->from.shape);
    size_t count = (size_t)extent.width * extent.height * extent.depth;
    bool planar = one_in(trial, 2);
    float *values = malloc(count * columns * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        const uint32_t at[] = {(uint32_t)(i % extent.width),
                               (uint32_t)(i / extent.width % extent.height),
                               (uint32_t)(i / extent.width / extent.height)};
        for (uint32_t axis = 0; axis < columns; axis++) {
            uint32_t column = trial->resampling.convention ? columns - 1 - axis : axis;
            values[planar ? column * count + i : i * columns + column] =
                draw_coordinate(trial, axis, at);
        }
    }
    trial->coords = *TEXSURF_SOURCE(.host = values, .size = count * columns * sizeof *values);
    if (planar) {
        trial->coords.stride_x = sizeof *values;
        trial->coords.stride_y = trial->coords.stride_x * extent.width;
        trial->coords.stride_z = trial->coords.stride_y * extent.height;
        trial->coords.stride_channel = trial->coords.stride_z * extent.depth;
    }
    trial->resampling.coords = &trial->coords;
}

static void draw_sampling(trial *trial, texsurf_filter filter)
{
    rng *rng = &trial->rng;
    texsurf_format_info format = info_of(trial->from.format);
    texsurf_sampler *sampler = &trial->sampler;
    *sampler = random_sampler(rng, filter, trial->from.format);
    trial->resampling = *TEXSURF_RESAMPLING(.threads = 2);
    if (format.channels == 4 && one_in(trial, 3))
        trial->resampling.alpha = TEXSURF_ALPHA_WEIGHTED;
    trial->prefiltered =
        filter == TEXSURF_FILTER_CUBIC && format.channel_bits == 32 && one_in(trial, 3);
    if (trial->for_texture_unit)
        trial->resampling.alpha = 0;
    if (trial->for_texture_unit || filter >= TEXSURF_FILTER_AREA || format.srgb ||
        trial->resampling.alpha)
        return;
    sampler->address_x = random_between(rng, 1, TEXSURF_ADDRESS_BORDER_CENTRES);
    sampler->address_y = random_between(rng, 1, TEXSURF_ADDRESS_BORDER_CENTRES);
    sampler->address_z = random_between(rng, 1, TEXSURF_ADDRESS_BORDER_CENTRES);
    trial->resampling.convention = one_in(trial, 2);
}

/* The same map, with its axes from z to x. */
static void reverse_axes(trial *trial)
{
    double ours[12];
    uint32_t axes = trial->axes;
    memcpy(ours, trial->matrix, sizeof ours);
    for (uint32_t i = 0; i < axes * (axes + 1); i++) {
        uint32_t row = axes - 1 - i / (axes + 1), column = i % (axes + 1);
        trial->matrix[i] = ours[row * (axes + 1) + (column < axes ? axes - 1 - column : axes)];
    }
}

/* With a format, the trial is for the texture unit. */
static void draw_trial(int index, texsurf_format format, trial *trial)
{
    static const texsurf_shape shapes[] = {
        TEXSURF_SHAPE_3D, TEXSURF_SHAPE_3D, TEXSURF_SHAPE_3D,         TEXSURF_SHAPE_2D,
        TEXSURF_SHAPE_2D, TEXSURF_SHAPE_1D, TEXSURF_SHAPE_2D_LAYERED, TEXSURF_SHAPE_1D_LAYERED};
    static const texsurf_format formats[] = {TEXSURF_FORMAT_R32F,    TEXSURF_FORMAT_R32F,
                                             TEXSURF_FORMAT_R16,     TEXSURF_FORMAT_R8,
                                             TEXSURF_FORMAT_RGBA8,   TEXSURF_FORMAT_R16_SINT,
                                             TEXSURF_FORMAT_RGBA32F, TEXSURF_FORMAT_RGBA8_SRGB};
    *trial =
        (struct trial){.rng = {(uint64_t)index + 1}, .geometry = (geometry)(index % GEOMETRIES)};
    rng *rng = &trial->rng;
    texsurf_filter filter = (texsurf_filter)(index / GEOMETRIES % (TEXSURF_FILTER_LANCZOS + 1));
    trial->from =
        *TEXSURF_ARRAY_DESC(.shape = shapes[random_between(rng, 0, COUNT_OF(shapes) - 1)]);
    trial->from.format = formats[random_between(rng, 0, COUNT_OF(formats) - 1)];
    if (format) {
        trial->for_texture_unit = true;
        trial->from.format = format;
        filter = TEXSURF_FILTER_LINEAR;
    }
    trial->axes = axis_count(trial->from.shape);
    trial->to = trial->from;
    trial->to.format = one_in(trial, 3) ? floats_for(trial->to.format) : trial->to.format;
    /* Windows are slow in volumes, and at their widest between scattered points. */
    uint32_t texels = trial->geometry == SCATTERED ? 6000 : 12000;
    if (filter >= TEXSURF_FILTER_AREA)
        texels = trial->geometry == SCATTERED ? 24 : trial->axes == 3 ? 600 : 4000;
    draw_size(trial, trial->axes == 3 ? 200000 : 60000, &trial->from);
    if (filter == TEXSURF_FILTER_LINEAR)
        trial->from.width = TXS_MIN(trial->from.width, LONGEST_LAYERED_LINE);
    draw_size(trial, texels, &trial->to);
    draw_sampling(trial, filter);
    trial->resampling.layer = trial->from.layers > 1 && one_in(trial, 2);
    trial->to.layers = trial->from.layers - trial->resampling.layer;

    draw_matrix(trial);
    if (trial->geometry >= FIELD) {
        trial->sampler.normalized = !trial->resampling.convention && one_in(trial, 3);
        draw_coords(trial);
    } else if (trial->geometry != SCALED) {
        if (trial->resampling.convention)
            reverse_axes(trial);
        trial->resampling.matrix = trial->matrix;
        trial->resampling.matrix_count = trial->axes * (trial->axes + 1);
        trial->resampling.target_origin[0] = one_in(trial, 4) ? 7 : 0;
        trial->resampling.source_origin[0] = one_in(trial, 4) ? -5 : 0;
    }
    snprintf(trial->name, sizeof trial->name, "%s %s %ux%ux%u, geometry %d, %s, modes %u %u %u",
             texsurf_shape_get_name(trial->from.shape), texsurf_format_get_name(trial->from.format),
             trial->from.width, trial->from.height, trial->from.depth, trial->geometry,
             texsurf_filter_get_name(filter), trial->sampler.address_x, trial->sampler.address_y,
             trial->sampler.address_z);
}

static void resample_in_one_piece(const trial *trial, texsurf_image *source, texsurf_image *result)
{
    texsurf_sampler sampler = trial->sampler;
    texsurf_image *read = NULL;
    if (sampler.filter == TEXSURF_FILTER_CUBIC && !trial->prefiltered)
        ASSERT_OK(texsurf_image_create_coefficients(
            source, &sampler, TEXSURF_PREFILTERING(.alpha = trial->resampling.alpha), &read, &err));
    ASSERT_OK(texsurf_image_resample(result, NULL, read ? read : source, &sampler,
                                     &trial->resampling, &err));
    texsurf_image_release(read);
}

typedef struct watch {
    unsigned bricks;
    uint64_t done, total;
} watch;

static int count_bricks(void *user, uint64_t done, uint64_t total)
{
    watch *seen = user;
    ck_assert(done > seen->done && done <= total);
    *seen = (watch){seen->bricks + 1, done, total};
    return seen->bricks > MOST_BRICKS || (seen->bricks > 4 && done < total / 8 / MOST_BRICKS);
}

/* The budget grows from next to nothing, until the bricks are few enough for a quick test. */
static void resample_in_bricks(trial *trial, const texsurf_image *source, texsurf_image *result)
{
    texsurf_context *contexts[2];
    for (size_t i = 0; i < COUNT_OF(contexts); i++)
        contexts[i] = make_context(TEXSURF_CONTEXT_DESC(.copy_threads = 3));
    uint64_t read = texsurf_image_get_size(source), written = texsurf_image_get_size(result);
    texsurf_buffer *pinned = make_buffer(contexts[0], TEXSURF_BUFFER_PINNED, read + written);
    char *memory = memcpy(texsurf_buffer_get_host(pinned), texsurf_image_get_data(source, 0), read);
    texsurf_source from = *TEXSURF_SOURCE(ALL_OF(source));
    texsurf_target to = *TEXSURF_TARGET(ALL_OF(result));
    from.host = one_in(trial, 2) ? memory : from.host;
    to.host = one_in(trial, 2) ? memory + read : to.host;

    watch seen;
    texsurf_extent extent = extent_of(&trial->to);
    texsurf_streaming streaming =
        *TEXSURF_STREAMING(.contexts = contexts, .context_count = 1 + one_in(trial, 3),
                           .max_device_bytes = read / 16, .progress = count_bricks, .user = &seen,
                           .prefiltered = trial->prefiltered);
    texsurf_status status;
    do {
        seen = (watch){0};
        memset(to.host, 0x5A, written);
        streaming.max_device_bytes += streaming.max_device_bytes / 2 + 1000;
        status =
            texsurf_memory_resample_streamed(&to, &extent, &from, &trial->from, &trial->sampler,
                                             &trial->resampling, &streaming, &err);
    } while (status == TEXSURF_E_CANCELLED || (status && err.rule == TEXSURF_RULE_RESAMPLE_BUDGET));
    ck_assert_msg(status == TEXSURF_OK, "%s: %s", trial->name, err.message);
    ck_assert(seen.done == written && seen.total == written);

    memmove(texsurf_image_get_data(result, 0), to.host, written);
    texsurf_buffer_release(pinned);
    for (size_t i = 0; i < COUNT_OF(contexts); i++)
        texsurf_context_release(contexts[i]);
}

/* In stored numbers. A last bit may tip a rounding, and dividing by a small alpha magnifies it. */
static double tolerance_for(const trial *trial)
{
    texsurf_filter filter = trial->sampler.filter;
    texsurf_format_info to = info_of(trial->to.format);
    if (kernels_are_twins ? filter != TEXSURF_FILTER_CUBIC : filter == TEXSURF_FILTER_NEAREST)
        return kernels_are_twins || trial->to.format == trial->from.format ? 0 : 1e-6;
    /*
     * A kernel's positions are up to 2^-19 texels off, by steps in fixed point from its tile's
     * corner, and noise may cross its whole range within a texel. Its float sums add less.
     */
    bool is_plain = (filter == TEXSURF_FILTER_EXACT || filter == TEXSURF_FILTER_LINEAR) &&
                    !trial->resampling.alpha && !info_of(trial->from.format).srgb;
    double share = kernels_are_twins ? 1e-5 : is_plain ? 4e-6 : 1e-4;
    if (to.number != TEXSURF_NUMBER_FLOAT)
        return 1 + share * exp2(to.channel_bits);
    return share * (holds_integers(trial->from.format) ? 65536 : 4);
}

static void assert_near(const texsurf_image *got, const texsurf_image *want, double tolerance,
                        bool has_weights, const char *name)
{
    texsurf_format format = desc_of(got).format;
    texsurf_format_info info = info_of(format);
    const unsigned char *ours = texel_at(got, 0, 0, 0, 0), *theirs = texel_at(want, 0, 0, 0, 0);
    for (size_t at = 0; at < texsurf_image_get_size(got); at += info.block_bytes) {
        bool faint = has_weights && fabs(texel_value(format, theirs + at, 3)) < 0.2;
        for (uint32_t channel = faint ? 3 : 0; channel < info.channels; channel++) {
            double a = stored_number(format, ours + at, channel);
            double b = stored_number(format, theirs + at, channel);
            if (!(fabs(a - b) <= tolerance * (has_weights ? fmax(1, fabs(b)) : 1)))
                ck_abort_msg("%s: texel %zu is %.9g, not %.9g", name, at / info.block_bytes, a, b);
        }
    }
}

static void resample_array(const trial *trial, const texsurf_image *source, texsurf_image *result)
{
    texsurf_context *context = make_context(NULL);
    texsurf_array *array;
    texsurf_extent extent = extent_of(&trial->to);
    ASSERT_OK(texsurf_array_create_from_image(context, source, NULL, &array, &err));
    ASSERT_OK(texsurf_array_resample_to_memory(TEXSURF_TARGET(ALL_OF(result)), &extent, array,
                                               &trial->sampler, &trial->resampling, NULL, &err));
    texsurf_array_release(array);
    texsurf_context_release(context);
}

/* A matrix gives the exact filter its positions from a tile's corner, and bricks move the tiles. */
static bool has_bits_of_an_array(const trial *trial)
{
    texsurf_filter filter = trial->sampler.filter;
    bool blends_two = filter == TEXSURF_FILTER_EXACT || filter == TEXSURF_FILTER_LINEAR;
    return filter != TEXSURF_FILTER_CUBIC && (!blends_two || trial->resampling.coords) &&
           trial->from.width <= LONGEST_LAYERED_LINE;
}

static void compare_with_one_piece(trial *trial)
{
    memcpy(given_border, trial->sampler.border, sizeof given_border);
    texsurf_image *source = random_image(&trial->rng, &trial->from), *got, *want;
    ASSERT_OK(texsurf_image_create(&trial->to, &got, &err));
    ASSERT_OK(texsurf_image_create(&trial->to, &want, &err));
    resample_in_one_piece(trial, source, want);
    resample_in_bricks(trial, source, got);
    double tolerance = tolerance_for(trial);
    assert_near(got, want, tolerance, trial->resampling.alpha && tolerance > 0, trial->name);
    if (!kernels_are_twins && has_bits_of_an_array(trial)) {
        resample_array(trial, source, want);
        ck_assert_msg(same_texels(got, want), "%s: an array gives other bits", trial->name);
    }
    texsurf_image_release(source);
    texsurf_image_release(got);
    texsurf_image_release(want);
}

START_TEST(bricks_make_what_one_piece_does)
{
    trial trial;
    draw_trial(_i, TEXSURF_FORMAT_NONE, &trial);
    tile_bytes = 1U << random_between(&trial.rng, kernels_are_twins ? 7 : 11, 14);
    compare_with_one_piece(&trial);
    free((void *)trial.coords.host);
}
END_TEST

START_TEST(bricks_keep_layers_apart)
{
    trial trial = {.rng = {(uint64_t)_i}, .geometry = TURNED, .axes = 3, .name = "layers"};
    trial.from = trial.to =
        *TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D,
                            .format = _i % 2 ? TEXSURF_FORMAT_R32F : TEXSURF_FORMAT_R16);
    draw_size(&trial, 200000, &trial.from);
    draw_size(&trial, 12000, &trial.to);
    draw_sampling(&trial, TEXSURF_FILTER_CUBIC);
    draw_matrix(&trial);
    keep_layers(&trial.rng, 3, (uint32_t)_i % 3, &trial.sampler, trial.matrix);
    trial.resampling = *TEXSURF_RESAMPLING(.matrix = trial.matrix, .matrix_count = 12);
    tile_bytes = 1U << random_between(&trial.rng, kernels_are_twins ? 7 : 11, 14);
    compare_with_one_piece(&trial);
}
END_TEST

/* No tile holds the edge for a position so far out, though its taps lie there. */
START_TEST(given_coefficients_leave_the_far_border_clean)
{
    trial trial = {
        .rng = {1},
        .from =
            *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R32F, 20, 32, 142, .layers = 1),
        .to = *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R32F, 12, 11, 58, .layers = 1),
        .sampler =
            *TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_CUBIC, .address_x = TEXSURF_ADDRESS_BORDER),
        .matrix = {-0.4, -0.3, -0.14, -12, 0, 1, 0, -2, -0.34, 0.44, 0.28, 63},
        .prefiltered = true,
        .name = "far border"};
    trial.resampling = *TEXSURF_RESAMPLING(.matrix = trial.matrix, .matrix_count = 12);
    tile_bytes = 512;
    compare_with_one_piece(&trial);
}
END_TEST

/* Floats of any bits, among many zeros, meet each of the unit's rules for special values. */
static void spoil_floats(rng *rng, texsurf_image *image)
{
    size_t bytes = info_of(desc_of(image).format).channel_bits / 8;
    unsigned char *data = texsurf_image_get_data(image, 0);
    random_fill(rng, data, texsurf_image_get_size(image));
    for (size_t at = 0; at < texsurf_image_get_size(image); at += bytes) {
        const uint32_t sign = 1U << (8 * bytes - 1), infinity = bytes == 2 ? 0x7C00 : 0x7F800000;
        const uint32_t specials[] = {sign, sign, sign, 0, sign | 1, infinity, sign | infinity};
        uint32_t pick = random_between(rng, 0, at / 4096 % 2 ? 4 : 40);
        if (pick < COUNT_OF(specials))
            memcpy(data + at, &specials[pick], bytes);
    }
}

static void assert_bits_of_one_piece(trial *trial, bool fits_texture)
{
    texsurf_image *source = random_image(&trial->rng, &trial->from), *got, *want;
    if (info_of(trial->from.format).number == TEXSURF_NUMBER_FLOAT && one_in(trial, 2))
        spoil_floats(&trial->rng, source);
    ASSERT_OK(texsurf_image_create(&trial->to, &got, &err));
    ASSERT_OK(texsurf_image_create(&trial->to, &want, &err));
    if (fits_texture && !kernels_are_twins)
        resample_array(trial, source, want);
    else
        resample_in_one_piece(trial, source, want);
    resample_in_bricks(trial, source, got);

    const unsigned char *ours = texel_at(got, 0, 0, 0, 0), *theirs = texel_at(want, 0, 0, 0, 0);
    for (size_t at = 0; at < texsurf_image_get_size(got); at++) {
        if (ours[at] != theirs[at])
            ck_abort_msg("%s: byte %zu is %#x, not %#x", trial->name, at, ours[at], theirs[at]);
    }
    texsurf_image_release(source);
    texsurf_image_release(got);
    texsurf_image_release(want);
}

static const texsurf_format filtered_formats[] = {
    TEXSURF_FORMAT_R8,        TEXSURF_FORMAT_RGBA8,   TEXSURF_FORMAT_RGBA8_SRGB,
    TEXSURF_FORMAT_RG8_SNORM, TEXSURF_FORMAT_R16,     TEXSURF_FORMAT_RGBA16_SNORM,
    TEXSURF_FORMAT_R16F,      TEXSURF_FORMAT_RGBA16F, TEXSURF_FORMAT_R32F,
    TEXSURF_FORMAT_RG32F,     TEXSURF_FORMAT_RGBA32F, TEXSURF_FORMAT_RGB10A2};

START_TEST(linear_bricks_have_the_texture_units_bits)
{
    trial trial;
    draw_trial(_i, filtered_formats[(size_t)_i / GEOMETRIES % COUNT_OF(filtered_formats)], &trial);
    tile_bytes = 1U << random_between(&trial.rng, kernels_are_twins ? 7 : 11, 14);
    assert_bits_of_one_piece(&trial, true);
    free((void *)trial.coords.host);
}
END_TEST

/* Floats put these positions several texels from the true ones, or keep more bits of them. */
START_TEST(linear_bricks_round_long_axes_as_one_piece_does)
{
    static const struct {
        uint32_t size;
        texsurf_address address;
        double matrix[2];
    } lines[] = {
        {9000, TEXSURF_ADDRESS_WRAP, {1.7, 0.3}},
        {100000, TEXSURF_ADDRESS_MIRROR, {-9.1, 0.3}},
        {100000, TEXSURF_ADDRESS_WRAP, {8.3, 7e8}},
        {40000000, TEXSURF_ADDRESS_BORDER, {1.3, 39990000.3}},
    };
    trial trial = {
        .rng = {(uint64_t)_i + 1},
        .from = *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_1D, TEXSURF_FORMAT_R8, lines[_i].size, 1, 1,
                                    .layers = 1),
        .to = *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_1D, TEXSURF_FORMAT_R32F, 12000, 1, 1, .layers = 1),
        .sampler = *TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .address = lines[_i].address),
        .resampling = *TEXSURF_RESAMPLING(.matrix = lines[_i].matrix, .matrix_count = 2),
        .name = "a long line"};
    assert_bits_of_one_piece(&trial, lines[_i].size <= 1 << 17);
}
END_TEST

/* No texture is so long, and the CPU has no model of one that wraps. */
START_TEST(linear_gives_way_to_exact_where_one_piece_has_no_result)
{
    trial trial = {
        .rng = {1},
        .from = *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_1D, TEXSURF_FORMAT_R32F, (1 << 17) + 1, 1, 1,
                                    .layers = 1),
        .to = *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_1D, TEXSURF_FORMAT_R32F, 12000, 1, 1, .layers = 1),
        .sampler =
            *TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_EXACT, .address = TEXSURF_ADDRESS_WRAP),
        .resampling = *TEXSURF_RESAMPLING(),
        .name = "too long a line"};
    texsurf_image *source = random_image(&trial.rng, &trial.from), *got, *want;
    ASSERT_OK(texsurf_image_create(&trial.to, &got, &err));
    ASSERT_OK(texsurf_image_create(&trial.to, &want, &err));
    resample_in_one_piece(&trial, source, want);
    trial.sampler.filter = TEXSURF_FILTER_LINEAR;
    resample_in_bricks(&trial, source, got);
    assert_near(got, want, tolerance_for(&trial), false, trial.name);
    texsurf_image_release(source);
    texsurf_image_release(got);
    texsurf_image_release(want);
}
END_TEST

/* Such points count as 2^30 from 0, which is a tie between two texels. */
START_TEST(the_farthest_points_agree)
{
    static const float points[] = {INFINITY, -INFINITY, 0x1p30F, -0x1p30F, 3e9F, -3e9F};
    trial trial = {
        .rng = {(uint64_t)_i + 1},
        .from = *TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_1D, TEXSURF_FORMAT_R32F, 3000, 1, 1, .layers = 1),
        .sampler =
            *TEXSURF_SAMPLER(.address = (texsurf_address)(1 + _i / 2),
                             .filter = _i % 2 ? TEXSURF_FILTER_EXACT : TEXSURF_FILTER_NEAREST),
        .resampling =
            *TEXSURF_RESAMPLING(.convention = TEXSURF_CONVENTION_SCIPY,
                                .coords = TEXSURF_SOURCE(.host = points, .size = sizeof points)),
        .name = "far points"};
    trial.to = trial.from;
    trial.to.width = COUNT_OF(points);
    /* The sizes put the tie in images that run either way. */
    for (; trial.from.width < 3006; trial.from.width++)
        compare_with_one_piece(&trial);
}
END_TEST

START_TEST(bricks_of_coefficients_join_up)
{
    rng rng = {(uint64_t)_i};
    texsurf_array_desc desc =
        *TEXSURF_ARRAY_DESC(.shape = _i % 2 ? TEXSURF_SHAPE_2D_LAYERED : TEXSURF_SHAPE_3D,
                            .width = 150, .height = 90,
                            .format = _i % 3 ? TEXSURF_FORMAT_R32F : TEXSURF_FORMAT_R16,
                            .depth = _i % 2 ? 1 : 70, .layers = _i % 2 ? 70 : 1);
    const texsurf_sampler *sampler = TEXSURF_SAMPLER(.address = (texsurf_address)_i);
    memset(given_border, 0, sizeof given_border);
    texsurf_image *source = random_image(&rng, &desc), *want;
    ASSERT_OK(texsurf_image_create_coefficients(source, sampler, NULL, &want, &err));
    texsurf_image *got = random_image(&rng, (texsurf_array_desc[]){desc_of(want)});

    watch seen = {0};
    texsurf_context *context = make_context(TEXSURF_CONTEXT_DESC(.copy_threads = 2));
    ASSERT_OK(texsurf_memory_prefilter_streamed(
        TEXSURF_TARGET(ALL_OF(got)), TEXSURF_SOURCE(ALL_OF(source)), &desc, sampler,
        TEXSURF_STREAMING(.contexts = &context, .context_count = 1, .max_device_bytes = 10 << 20,
                          .progress = count_bricks, .user = &seen),
        &err));
    ck_assert_uint_gt(seen.bricks, 1);
    assert_near(got, want, 1e-4, false, "coefficients");
    texsurf_context_release(context);
    texsurf_image_release(source);
    texsurf_image_release(got);
    texsurf_image_release(want);
}
END_TEST

/* TEXSURF_STREAMED_CASES asks for more. */
SUITE("streamed")
{
    const char *count = getenv("TEXSURF_STREAMED_CASES");
    tcase_add_loop_test(tests, bricks_of_coefficients_join_up, TEXSURF_ADDRESS_CLAMP,
                        TEXSURF_ADDRESS_BORDER_CENTRES + 1);
    tcase_add_loop_test(tests, bricks_keep_layers_apart, 0, 12);
    tcase_add_test(tests, given_coefficients_leave_the_far_border_clean);
    tcase_add_loop_test(tests, the_farthest_points_agree, 0, 2 * TEXSURF_ADDRESS_BORDER_CENTRES);
    tcase_add_loop_test(tests, linear_bricks_round_long_axes_as_one_piece_does, 0, 4);
    tcase_add_test(tests, linear_gives_way_to_exact_where_one_piece_has_no_result);
    tcase_add_loop_test(tests, linear_bricks_have_the_texture_units_bits, 0,
                        count ? (int)strtol(count, NULL, 10)
                              : GEOMETRIES * (int)COUNT_OF(filtered_formats));
    tcase_add_loop_test(tests, bricks_make_what_one_piece_does, 0,
                        count ? (int)strtol(count, NULL, 10) : CASES);
}
