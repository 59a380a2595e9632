/* Cases that resample and prefilter, against the CPU twin. */
#include "cuda/random/random.h"

#include <math.h>

typedef struct scene {
    worker *worker;
    pair *source;
    pair *target;
    pair *coefficients; /* For the cubic filter. */
    texsurf_sampler sampler;
    uint32_t axes;
    bool any_floats; /* The source has some whose sums cannot be compared. */
} scene;

static bool holds_integers(texsurf_format format)
{
    texsurf_number number = info_of(format).number;
    return number == TEXSURF_NUMBER_UINT || number == TEXSURF_NUMBER_SINT;
}

static bool is_bc6h(texsurf_format format)
{
    return info_of(format).channels == 3;
}

static texsurf_format floats_for(texsurf_format format)
{
    uint32_t channels = info_of(format).channels;
    return channels == 1   ? TEXSURF_FORMAT_R32F
           : channels == 2 ? TEXSURF_FORMAT_RG32F
                           : TEXSURF_FORMAT_RGBA32F;
}

static texsurf_format random_target_format(rng *rng, texsurf_format source, texsurf_filter filter)
{
    if (holds_integers(source) || (source <= LAST_PLAIN_FORMAT && one_in(rng, 2)))
        return source;
    /* The last bits of BC6H's large values would be many steps of another format. */
    if (one_in(rng, 3) || (is_bc6h(source) && filter >= TEXSURF_FILTER_EXACT))
        return floats_for(source);
    for (;;) {
        texsurf_format format = random_between(rng, 1, LAST_PLAIN_FORMAT);
        if (!holds_integers(format) && floats_for(format) == floats_for(source))
            return format;
    }
}

static texsurf_sampler random_sampler(rng *theme, rng *rng, texsurf_format format)
{
    texsurf_sampler sampler =
        *TEXSURF_SAMPLER(.filter = holds_integers(format) ? 0 : pick(theme, 4));
    sampler.address = random_between(theme, TEXSURF_ADDRESS_CLAMP, TEXSURF_ADDRESS_BORDER);
    if (one_in(theme, 3)) {
        sampler.address_x = pick(theme, 5);
        sampler.address_y = pick(theme, 5);
        sampler.address_z = pick(theme, 5);
    }
    texsurf_format_info info = info_of(format);
    unsigned char texel[16];
    random_fill(rng, texel, sizeof texel);
    for (uint32_t channel = 0; channel < info.channels; channel++)
        sampler.border[channel] =
            holds_integers(format)
                ? stored_number(format, texel, channel)
                : random_real(rng, info.number == TEXSURF_NUMBER_UNORM ? 0 : -1, 1);
    return sampler;
}

/*
 * Floats are below 2 in size, so that sums can be compared. The filters that promise the same bits
 * also meet any floats at all, and the exact one some NaNs, which must not spread.
 */
static void refill_source(scene *scene)
{
    worker *worker = scene->worker;
    texsurf_filter filter = scene->sampler.filter;
    texsurf_format_info info = info_of(scene->source->desc.format);
    unsigned char *bytes = texsurf_image_get_data(scene->source->image, 0);
    size_t size = texsurf_image_get_size(scene->source->image);
    size_t step = info.channel_bits / 8;
    random_fill(&worker->rng, bytes, size);

    bool hard = one_in(&worker->rng, 3) && filter != TEXSURF_FILTER_CUBIC;
    bool tame = info.number == TEXSURF_NUMBER_FLOAT && step > 0 &&
                (!hard || filter == TEXSURF_FILTER_EXACT);
    scene->any_floats = info.number == TEXSURF_NUMBER_FLOAT && !tame;
    for (size_t top = step - 1; tame && top < size; top += step) {
        bytes[top] = (bytes[top] & 0xBF) | (step == 4 ? 0x3C : 0x20);
        if (hard && one_in(&worker->rng, 32))
            bytes[top] = bytes[top - 1] = 0xFF;
    }
    /* The least snorm value, which is a second -1, would be rare in 16 bits. */
    for (size_t at = 0; info.number == TEXSURF_NUMBER_SNORM && step == 2 && at < size;
         at += 2 * random_between(&worker->rng, 1, 64))
        memcpy(bytes + at, &(int16_t){INT16_MIN}, 2);
    upload(worker, scene->source);
}

/* The size of the source's values. */
static double range_of(const scene *scene)
{
    return is_bc6h(scene->source->desc.format) ? 65504 : 2;
}

static const tolerance *tolerance_for(const scene *scene, texsurf_filter filter,
                                      texsurf_format target, tolerance *storage)
{
    if (filter == TEXSURF_FILTER_NEAREST && target == scene->source->desc.format)
        return NULL;
    *storage = (tolerance){.step = info_of(target).srgb};
    if (filter >= TEXSURF_FILTER_EXACT)
        storage->value = range_of(scene) * (filter == TEXSURF_FILTER_EXACT ? 0x1p-21 : 0x1p-19);
    return storage;
}

static double random_far(rng *rng)
{
    static const double sizes[] = {1e3,    65536,  1e6,  0x1p24, 0x1p30,
                                   0x1p31, 0x1p32, 1e12, 1e20,   3e38};
    return sizes[pick(rng, COUNT_OF(sizes))] * (one_in(rng, 2) ? 1 : random_real(rng, 0.5, 1)) *
           (one_in(rng, 2) ? 1 : -1);
}

typedef enum map {
    IDENTITY,
    ZOOM,
    FLIP,
    TURN,
    SHEAR,
    FAR_AWAY,
    DEGENERATE,
    MAPS
} map;

static double random_element(rng *rng, map map, bool diagonal)
{
    switch (map) {
    case IDENTITY:
    case TURN:
        return diagonal;
    case ZOOM:
        /* Small ratios put many centres on the edges of texels. */
        return diagonal ? random_between(rng, 1, 8) / (double)random_between(rng, 1, 8) : 0;
    case FLIP:
        return diagonal ? (one_in(rng, 2) ? 1 : -1) : 0;
    case DEGENERATE:
        return one_in(rng, 2) ? 0 : one_in(rng, 3) ? 1e-30 : one_in(rng, 3) ? random_far(rng) : 1;
    default:
        return random_real(rng, -2, 2);
    }
}

static void turn_rows(rng *rng, double *a, double *b, uint32_t axes)
{
    double angle = one_in(rng, 4) ? pick(rng, 8) * atan(1) : random_real(rng, -4, 4);
    for (uint32_t column = 0; column < axes; column++) {
        double turned = a[column] * cos(angle) - b[column] * sin(angle);
        b[column] = a[column] * sin(angle) + b[column] * cos(angle);
        a[column] = turned;
    }
}

static void random_matrix(const scene *scene, const uint32_t size[3], const uint32_t count[3],
                          double matrix[12])
{
    rng *rng = &scene->worker->rng;
    uint32_t axes = scene->axes;
    map map = (enum map)pick(rng, MAPS);
    uint32_t shift = map == FLIP ? pick(rng, axes) : 0;
    for (uint32_t i = 0; i < axes * axes; i++)
        matrix[i + i / axes] = random_element(rng, map, (i / axes + shift) % axes == i % axes);
    for (uint32_t axis = 1; map == TURN && axis < axes; axis++)
        turn_rows(rng, matrix, matrix + axis * (axes + 1), axes);

    tell(scene->worker, "  matrix:");
    bool from_corner = map <= ZOOM && one_in(rng, 2);
    for (uint32_t axis = 0; axis < axes; axis++) {
        double *row = matrix + axis * (axes + 1);
        double offset = size[axis] * (one_in(rng, 2) ? 0.5 : random_real(rng, -0.2, 1.2));
        for (uint32_t column = 0; column < axes && map != DEGENERATE; column++)
            offset -= row[column] * count[column] / 2;
        if (map == FAR_AWAY && !one_in(rng, 3))
            offset = random_far(rng);
        row[axes] = from_corner ? 0 : map <= FLIP ? round(2 * offset) / 2 : offset;
        for (uint32_t column = 0; column <= axes; column++)
            tell(scene->worker, " %.17g", row[column]);
    }
    tell(scene->worker, "\n");
}

/* Into the first scratch. The last of `size` is the layers' if there are any. */
static grid random_coords(const scene *scene, const uint32_t size[3], const uint32_t count[3],
                          bool normalized)
{
    static const float odd[] = {NAN, INFINITY, -INFINITY, -0.0F, 1e-40F, -1e-10F};
    rng *rng = &scene->worker->rng;
    uint32_t columns = scene->axes + is_layered(scene->source->desc.shape);
    int64_t row = INT64_C(4) * columns * count[0];
    grid grid = {TEXSURF_FORMAT_R32F,
                 {count[0], count[1], count[2]},
                 columns,
                 4,
                 .stride_channel = 4,
                 .stride = {4 * columns, row, row * count[1]}};
    float *coords = (float *)scene->worker->scratch[0];
    bool on_edges = one_in(rng, 3);
    double reach = one_in(rng, 2) ? 0.1 : 1.5;
    for (size_t i = 0; i < tight_bytes(&grid) / sizeof *coords; i++) {
        bool layer = i % columns == scene->axes;
        double length = size[layer ? 2 : i % columns];
        double at = random_real(rng, -reach, 1 + reach) * length;
        at = on_edges ? round(2 * at) / 2 : at;
        coords[i] = (float)(normalized && !layer ? at / length : at);
        if (one_in(rng, 32))
            coords[i] = one_in(rng, 2) ? odd[pick(rng, COUNT_OF(odd))] : (float)random_far(rng);
    }
    return grid;
}

/* What a call is told, and the same for the twin, which reads tight coordinates. */
typedef struct request {
    texsurf_sampler sampler;
    texsurf_resampling resampling;
    texsurf_resampling for_twin;
    double matrix[12];
    window coords;
    texsurf_source tight_coords;
} request;

static void choose_positions(const scene *scene, bool by_coords, const uint32_t count[3],
                             request *request)
{
    worker *worker = scene->worker;
    texsurf_resampling *resampling = &request->resampling;
    texsurf_level_info level = level_of(scene->source->image, resampling->level);
    const uint32_t size[] = {level.width, level.height, level.depth * level.layers};
    request->sampler = scene->sampler;
    request->sampler.normalized = one_in(&worker->rng, 3);
    tell(worker, "  source: level %u, layer %u, normalized %u\n", resampling->level,
         resampling->layer, request->sampler.normalized);

    if (!by_coords && !one_in(&worker->rng, 5)) {
        random_matrix(scene, size, count, request->matrix);
        resampling->matrix = request->matrix;
        resampling->matrix_count = scene->axes * (scene->axes + 1);
    }
    request->for_twin = *resampling;
    if (by_coords) {
        grid tight = random_coords(scene, size, count, request->sampler.normalized);
        request->coords = open_window(worker, "coords", &tight, worker->scratch[0]);
        request->tight_coords =
            *TEXSURF_SOURCE(.host = worker->scratch[0], .size = tight_bytes(&tight));
        worker->columns = tight.channels;
        resampling->coords = &request->coords.source;
        request->for_twin.coords = &request->tight_coords;
    }
}

/* A level of an image as a source in memory, and the descriptor that goes with it. */
static window open_level(worker *worker, const char *name, const pair *pair, uint32_t level,
                         texsurf_array_desc *desc)
{
    uint32_t count[3];
    count_level(pair, level, count);
    texsurf_level_info size = level_of(pair->image, level);
    *desc = *TEXSURF_ARRAY_DESC(.shape = pair->desc.shape, .format = pair->desc.format,
                                .width = size.width, .height = size.height, .depth = size.depth,
                                .layers = size.layers);
    grid tight = tight_grid(desc->format, count);
    return open_window(worker, name, &tight, texsurf_image_get_data(pair->image, level));
}

static bool takes_memory(const scene *scene)
{
    bool sums_any_floats = scene->any_floats && scene->sampler.filter == TEXSURF_FILTER_LINEAR;
    return one_in(&scene->worker->rng, 4) && scene->source->desc.format <= LAST_PLAIN_FORMAT &&
           !sums_any_floats;
}

static void resample(scene *scene)
{
    worker *worker = scene->worker;
    rng *rng = &worker->rng;
    bool from_memory = takes_memory(scene);
    announce(worker, from_memory ? RESAMPLE_MEMORY : RESAMPLE);
    pair *source = scene->source;
    request request = {.resampling = *TEXSURF_RESAMPLING(.level = random_level(worker, source))};
    request.resampling.layer = one_in(rng, 2) ? 0 : pick(rng, source->desc.layers);
    bool by_coords = one_in(rng, 4);
    uint32_t most[3] = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
    if (!by_coords && scene->axes < 3) {
        most[1] = scene->axes == 1 ? 1 : most[1];
        most[2] = source->desc.layers - request.resampling.layer;
    }

    pair *target = scene->target;
    uint32_t level = random_level(worker, target);
    if (target->desc.format == source->desc.format && source->desc.levels > 1 && one_in(rng, 16)) {
        target = source;
        level = (request.resampling.level + random_between(rng, 1, source->desc.levels - 1)) %
                source->desc.levels;
    }
    box box = random_box(worker, target, level, most);
    choose_positions(scene, by_coords, box.grid.count, &request);

    texsurf_format format = target->desc.format;
    grid tight = tight_grid(format, box.grid.count);
    const texsurf_extent *extent =
        TEXSURF_EXTENT(.format = format, .width = tight.count[0], .height = tight.count[1],
                       .depth = tight.count[2]);
    unsigned char *texels = worker->scratch[1];
    texsurf_sampler twin_sampler = request.sampler;
    if (from_memory && twin_sampler.filter == TEXSURF_FILTER_LINEAR)
        twin_sampler.filter = TEXSURF_FILTER_EXACT;
    must(worker, texsurf_image_resample_to_memory(
                     TEXSURF_TARGET(.host = texels, .size = tight_bytes(&tight)), extent,
                     source->image, &twin_sampler, &request.for_twin, &err));
    tolerance storage;
    const tolerance *tolerance = tolerance_for(scene, twin_sampler.filter, format, &storage);
    if (!from_memory && one_in(rng, 2)) {
        tell_box(worker, "target", &box);
        RUN(worker, texsurf_array_resample, target->array, &box.region, source->array,
            &request.sampler, &request.resampling);
        copy_texels(box.model, &box.grid, texels, &tight);
        check_box(worker, &box, tolerance);
        return;
    }

    window to = open_window(worker, "target", &tight, NULL);
    if (from_memory) {
        texsurf_array_desc desc;
        window from = open_level(worker, "source", source, request.resampling.level, &desc);
        request.resampling.level = 0;
        RUN(worker, texsurf_memory_resample, worker->context, &to.target, extent, &from.source,
            &desc, &request.sampler, &request.resampling);
    } else {
        RUN(worker, texsurf_array_resample_to_memory, &to.target, extent, source->array,
            &request.sampler, &request.resampling);
    }
    copy_texels(to.model, &to.grid, texels, &tight);
    check_window(worker, &to, tolerance);
}

/* Each axis can make a coefficient three times as large as the texels. */
static tolerance tolerance_of_coefficients(const scene *scene)
{
    return (tolerance){.value = range_of(scene) * pow(3, scene->axes) * 0x1p-21};
}

static void prefilter_memory(const scene *scene)
{
    worker *worker = scene->worker;
    announce(worker, PREFILTER_MEMORY);
    const pair *model = scene->coefficients;
    uint32_t level = random_level(worker, scene->source);
    texsurf_array_desc desc;
    window from = open_level(worker, "source", scene->source, level, &desc);
    window to = from;
    if (desc.format != model->desc.format || one_in(&worker->rng, 2))
        to = open_level(worker, "target", model, level, &(texsurf_array_desc){0});
    RUN(worker, texsurf_memory_prefilter, worker->context, &to.target, &from.source, &desc,
        &scene->sampler);

    must(worker, texsurf_image_prefilter(
                     model->image, scene->source->image, &scene->sampler,
                     TEXSURF_PREFILTERING(.source_level = level, .target_level = level), &err));
    grid tight = tight_grid(model->desc.format, to.grid.count);
    copy_texels(to.model, &to.grid, texsurf_image_get_data(model->image, level), &tight);
    tolerance tolerance = tolerance_of_coefficients(scene);
    check_window(worker, &to, &tolerance);
    upload(worker, model); /* Its image has changed, and the two must stay alike. */
}

static void prefilter(scene *scene)
{
    if (takes_memory(scene)) {
        prefilter_memory(scene);
        return;
    }
    worker *worker = scene->worker;
    announce(worker, PREFILTER);
    pair *source = scene->source;
    pair *target = scene->coefficients;
    if (source->desc.format == target->desc.format && source->desc.flags & TEXSURF_ARRAY_SURFACE &&
        one_in(&worker->rng, 3))
        target = source;
    uint32_t count[3];
    uint32_t level = random_level(worker, source);
    count_level(target, level, count);
    box whole;
    place_box(worker, target, level, count, &whole);
    tell_box(worker, "target", &whole);

    const texsurf_prefiltering *levels =
        TEXSURF_PREFILTERING(.source_level = level, .target_level = level);
    RUN(worker, texsurf_array_prefilter, target->array, source->array, &scene->sampler, levels);
    must(worker,
         texsurf_image_prefilter(target->image, source->image, &scene->sampler, levels, &err));
    tolerance tolerance = tolerance_of_coefficients(scene);
    check_box(worker, &whole, &tolerance);
    if (target == source)
        refill_source(scene);
}

void run_resampling(worker *worker, theme theme, unsigned operations)
{
    texsurf_format format = theme.format;
    texsurf_shape shape = theme.shape;
    scene scene = {.worker = worker,
                   .source = &worker->pairs[0],
                   .target = &worker->pairs[1],
                   .coefficients = &worker->pairs[2],
                   .sampler = random_sampler(&theme.rng, &worker->rng, format),
                   .axes = axes_of(shape)};
    const texsurf_sampler *sampler = &scene.sampler;
    texsurf_format target_format = random_target_format(&theme.rng, format, sampler->filter);
    texsurf_shape target_shape =
        one_in(&theme.rng, 4) ? random_shape(&theme.rng, target_format) : shape;
    tell(worker, "  filter %u, address %u (x %u, y %u, z %u), border %.17g %.17g %.17g %.17g\n",
         sampler->filter, sampler->address, sampler->address_x, sampler->address_y,
         sampler->address_z, sampler->border[0], sampler->border[1], sampler->border[2],
         sampler->border[3]);

    /* Coordinates and coefficients take up to 16 bytes for each texel. */
    uint32_t edge = info_of(format).block_edge;
    texsurf_array_desc desc = random_sizes(worker, shape, format, 16 * edge * edge);
    create_pair(worker, scene.source, &desc);
    if (sampler->filter == TEXSURF_FILTER_CUBIC) {
        desc.format = floats_for(format);
        create_pair(worker, scene.coefficients, &desc);
    }
    desc = random_sizes(worker, target_shape, target_format, 16);
    create_pair(worker, scene.target, &desc);

    bool prefilters =
        scene.coefficients->array && scene.coefficients->desc.flags & TEXSURF_ARRAY_SURFACE;
    for (unsigned i = 0; i < operations; i++) {
        if (i % 16 == 0)
            refill_source(&scene);
        (prefilters && one_in(&worker->rng, 5) ? prefilter : resample)(&scene);
    }
}
