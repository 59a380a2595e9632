#include "core/check/resampling.h"

#include "blend/map.h"
#include "blend/meaning.h"
#include "core/base/abi.h"
#include "core/check/meaning.h"
#include "core/check/wide.h"

#include <float.h>
#include <string.h>

/* Leaves room in an int for a mirror's period, and for positions far outside. */
enum {
    MAX_SIZE = 1 << 29
};

static bool fits_float(double value)
{
    return value >= -FLT_MAX && value <= FLT_MAX;
}

static bool is_whole(double value)
{
    return __builtin_fabs(value) <= TXS_FAR && value == (double)(int32_t)value;
}

texsurf_format txs_float_format_for(texsurf_format format)
{
    uint32_t channels = txs_format_of(format)->channels;
    if (channels > 2)
        return TEXSURF_FORMAT_RGBA32F;
    return channels == 2 ? TEXSURF_FORMAT_RG32F : TEXSURF_FORMAT_R32F;
}

static texsurf_status check_filters(const texsurf_sampler *sampler, texsurf_error *err)
{
    if (sampler->mip_filter)
        return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_SOURCE,
                             "sampler.mip_filter is set; resampling reads one level: leave it at "
                             "0, and name the level");
    if (sampler->filter > TEXSURF_FILTER_LANCZOS)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "sampler.filter is %u; its values end at %d: use a TEXSURF_FILTER_ "
                             "constant",
                             sampler->filter, TEXSURF_FILTER_LANCZOS);
    return TEXSURF_OK;
}

static texsurf_status resolve_surfaces(const texsurf_array_desc *source, txs_resample_plan *plan,
                                       texsurf_error *err)
{
    const txs_shape *shape = txs_shape_of(source->shape);
    texsurf_projection projection = plan->request.projection;
    bool cube = shape->faces > 1;
    if (projection > TEXSURF_PROJECTION_TO_CUBE)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "resampling.projection is %u; its values end at %d: use a "
                             "TEXSURF_PROJECTION_ constant",
                             projection, TEXSURF_PROJECTION_TO_CUBE);
    if (projection && plan->request.coords)
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "resampling has both a projection and coords: keep one");
    bool to_panorama = projection == TEXSURF_PROJECTION_TO_PANORAMA;
    if (projection && (shape->axes != 2 || cube != to_panorama))
        return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_SOURCE,
                             "the source is %s; %s: leave the projection out", shape->name,
                             to_panorama ? "a panorama is made from a cube"
                                         : "a cube is made from a 2d panorama");
    plan->faces = shape->faces;
    plan->from = cube ? TXS_CUBE : projection ? TXS_PANORAMA : TXS_FLAT;
    if (plan->from != TXS_FLAT && !plan->request.coords)
        plan->to = to_panorama ? TXS_PANORAMA : TXS_CUBE;
    return TEXSURF_OK;
}

/* The cubic filter reads coefficients, whose prefilter has made them blendable. */
static texsurf_status resolve_meaning(txs_resample_plan *plan, texsurf_error *err)
{
    const texsurf_resampling *request = &plan->request;
    const txs_format *source = txs_format_of(plan->source_format);
    TXS_TRY(txs_check_meaning("resampling", source, request->alpha, request->transfer, err));
    unsigned meaning = txs_meaning_of(source, request->alpha, request->transfer);
    bool encodes = meaning & TXS_MEANS_ANY_SRGB && !txs_format_of(plan->target.format)->srgb;
    /* The nearest texel keeps its value, unless the target's format would encode it again. */
    if (plan->filter == TEXSURF_FILTER_NEAREST) {
        plan->reads = encodes ? 0 : meaning & TXS_MEANS_ANY_SRGB;
    } else {
        plan->reads = plan->filter == TEXSURF_FILTER_CUBIC ? 0 : meaning;
        plan->writes = (meaning & TXS_MEANS_WEIGHTED) | (encodes ? TXS_MEANS_SRGB : 0U);
    }

    plan->by_windows = plan->filter >= TEXSURF_FILTER_AREA || plan->from != TXS_FLAT ||
                       plan->reads || plan->writes;
    if (plan->filter == TEXSURF_FILTER_LINEAR &&
        (plan->by_windows || txs_format_is_integer(source)))
        plan->filter = TEXSURF_FILTER_EXACT;
    return TEXSURF_OK;
}

/* Windows know only a texture's address modes, and our own coordinates. */
static texsurf_status resolve_windows(txs_resample_plan *plan, texsurf_error *err)
{
    static const char work[] = "area, lanczos, weighted alpha, a transfer or a cube";
    const texsurf_resampling *request = &plan->request;
    bool has_origin = false;
    for (uint32_t axis = 0; axis < plan->axes; axis++) {
        texsurf_address *mode = &plan->address[axis];
        *mode = *mode == TXS_MIRROR_THEN_ROUND ? TEXSURF_ADDRESS_MIRROR : *mode;
        if (*mode == TEXSURF_ADDRESS_LAYERS)
            return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                                 "the address mode layers does not go with %s: use a layered "
                                 "source",
                                 work);
        if (txs_ends_at_centres(*mode))
            return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                                 "the address mode %s does not go with %s: use clamp, wrap, mirror "
                                 "or border, which SciPy calls nearest, grid-wrap, reflect and "
                                 "grid-constant",
                                 texsurf_address_get_name(*mode), work);
        has_origin |= request->target_origin[axis] || request->source_origin[axis];
    }
    if (request->flags & TEXSURF_RESAMPLE_FLAT_EDGES)
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "flat edges do not go with %s: leave that flag out", work);
    if (plan->by_indices && request->coords)
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "SciPy's coordinates do not go with %s: give x, y and z, with centres "
                             "at i + 0.5, and leave resampling.convention at 0",
                             work);
    if (plan->from != TXS_FLAT && (plan->by_indices || has_origin))
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "resampling has a convention or an origin; the matrix of a cube turns "
                             "directions: leave them at 0");
    return TEXSURF_OK;
}

static void make_border_blendable(txs_resample_plan *plan)
{
    const txs_format *format = txs_format_of(plan->source_format);
    unsigned meaning = plan->reads | plan->writes;
    if (plan->filter == TEXSURF_FILTER_CUBIC)
        meaning = txs_meaning_of(format, plan->request.alpha, plan->request.transfer);
    if (!meaning)
        return;
    float values[4];
    for (int channel = 0; channel < 4; channel++)
        values[channel] = (float)plan->border[channel];
    /* A border need not be a code. */
    meaning = (meaning & TXS_MEANS_WEIGHTED) | (meaning & TXS_MEANS_ANY_SRGB ? TXS_MEANS_SRGB : 0U);
    txs_to_blendable(meaning, (int)txs_format_of(plan->target.format)->channels, values);
    for (int channel = 0; channel < 4; channel++)
        plan->border[channel] = values[channel];
}

/* Take the modes that no texture has out of the sampler, which keeps what checks their border. */
static void take_computed_modes(texsurf_sampler *sampler, texsurf_address taken[3])
{
    texsurf_address *const modes[] = {&sampler->address_x, &sampler->address_y, &sampler->address_z,
                                      &sampler->address};
    for (int i = 0; i < 4; i++) {
        texsurf_address mode = *modes[i] ? *modes[i] : sampler->address;
        if (mode <= TEXSURF_ADDRESS_BORDER || mode > TEXSURF_ADDRESS_LAYERS)
            continue;
        *modes[i] = mode == TXS_BORDER_CENTRES ? TEXSURF_ADDRESS_BORDER : TEXSURF_ADDRESS_CLAMP;
        if (i < 3)
            taken[i] = mode;
    }
}

/* The texture unit knows neither those modes nor SciPy's rounding, so it takes no part in them. */
static void resolve_modes(txs_resample_plan *plan, const texsurf_address taken[3])
{
    bool computed = plan->by_indices;
    for (uint32_t axis = 0; axis < plan->axes; axis++) {
        texsurf_address *mode = &plan->address[axis];
        *mode = taken[axis] ? taken[axis] : *mode;
        if (*mode == TXS_MIRROR && plan->by_indices && plan->filter == TEXSURF_FILTER_NEAREST)
            *mode = TXS_MIRROR_THEN_ROUND;
        computed |= taken[axis] != 0;
    }
    if (computed && plan->filter == TEXSURF_FILTER_LINEAR)
        plan->filter = TEXSURF_FILTER_EXACT;
}

/* Check the sampler and the view as a texture's, in the form that lets all address modes pass. */
static texsurf_status resolve_source(const texsurf_profile *profile,
                                     const texsurf_array_desc *source, texsurf_sampler sampler,
                                     txs_resample_plan *plan, texsurf_error *err)
{
    TXS_TRY(check_filters(&sampler, err));
    TXS_TRY(resolve_surfaces(source, plan, err));
    plan->filter = sampler.filter;
    /* Of the address modes, only the prefilter of a cube's faces takes notice. */
    if (plan->from != TXS_FLAT)
        sampler.address_x = sampler.address_y = TEXSURF_ADDRESS_MIRROR;
    sampler.struct_size = sizeof sampler;
    sampler.filter = TEXSURF_FILTER_NEAREST;
    sampler.normalized = 1;
    texsurf_address taken[3] = {0};
    take_computed_modes(&sampler, taken);

    /* Layers are skipped by their index, which needs no resource view. */
    const texsurf_resampling *request = &plan->request;
    TXS_TRY(txs_check_texture(&(txs_checker){.err = err}, profile, source, &sampler,
                              TEXSURF_VIEW(.level = request->level), &plan->texture));
    if (request->layer >= source->layers)
        return txs_fail_rule(err, TEXSURF_RULE_LAYER_RANGE,
                             "resampling.layer is %u; there are layers 0 to %u: name one of those",
                             request->layer, source->layers - 1);

    const texsurf_sampler *resolved = &plan->texture.sampler;
    const texsurf_array_desc *seen = &plan->texture.seen;
    memcpy(plan->address,
           (texsurf_address[]){resolved->address_x, resolved->address_y, resolved->address_z},
           sizeof plan->address);
    memcpy(plan->size, (uint32_t[]){seen->width, seen->height, seen->depth}, sizeof plan->size);
    plan->axes = txs_shape_of(seen->shape)->axes;
    plan->layered = txs_shape_of(seen->shape)->layered;
    resolve_modes(plan, taken);
    return TEXSURF_OK;
}

static texsurf_status resolve_border(txs_resample_plan *plan, texsurf_error *err)
{
    uint32_t channels = txs_format_of(plan->texture.seen.format)->channels;
    bool blended = txs_has_mode(plan, TEXSURF_ADDRESS_BORDER);
    if (!blended && !txs_has_mode(plan, TEXSURF_ADDRESS_BORDER_CENTRES))
        return TEXSURF_OK;
    plan->border[3] = channels == 3; /* As the alpha of every texel of BC6H. */
    for (uint32_t channel = 0; channel < channels; channel++) {
        plan->border[channel] = plan->texture.sampler.border[channel];
        if (blended && plan->filter == TEXSURF_FILTER_CUBIC && !fits_float(plan->border[channel]))
            return txs_fail_rule(err, TEXSURF_RULE_BORDER_RANGE,
                                 "sampler.border[%u] is %g; a spline would spread that over every "
                                 "texel: use a finite float",
                                 channel, plan->border[channel]);
    }
    return TEXSURF_OK;
}

/*
 * Only what changes a fetch goes into the texture's sampler, so that calls can share textures. The
 * CPU's linear filter takes the GPU's kind of coordinates, to give its bits.
 */
static void choose_texture(txs_resample_plan *plan, const texsurf_array_desc *source, bool on_gpu,
                           bool normalized_coords)
{
    txs_texture_plan *texture = &plan->texture;
    bool chained = txs_plan_needs_chain(texture, source);
    if (plan->filter == TEXSURF_FILTER_LINEAR) {
        bool repeats =
            txs_has_mode(plan, TEXSURF_ADDRESS_WRAP) || txs_has_mode(plan, TEXSURF_ADDRESS_MIRROR);
        texture->sampler =
            *TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR,
                             .normalized = repeats || chained || normalized_coords,
                             .address_x = plan->address[0], .address_y = plan->address[1],
                             .address_z = plan->address[2]);
        memcpy(texture->sampler.border, plan->border, sizeof plan->border);
        return;
    }
    texture->sampler = *TEXSURF_SAMPLER(.normalized = (on_gpu && chained) || plan->faces > 1);
    /* The texture shows codes, since its own sRGB is coarse, and two snorm codes mean -1. */
    const txs_format *format = txs_format_of(source->format);
    bool snorm = format->number == TEXSURF_NUMBER_SNORM;
    if (on_gpu && !txs_format_is_block(format) && (snorm || format->srgb)) {
        texsurf_format_find(format->channels, format->channel_bits,
                            snorm ? TEXSURF_NUMBER_SINT : TEXSURF_NUMBER_UNORM,
                            &texture->view.format, NULL);
        texture->seen.format = texture->view.format;
    }
}

static texsurf_status check_target_format(const txs_resample_plan *plan, texsurf_error *err)
{
    const txs_format *from = txs_format_of(plan->source_format);
    const txs_format *to = txs_format_of(plan->target.format);
    const txs_format *floats = txs_format_of(txs_float_format_for(plan->source_format));
    bool integer = txs_format_is_integer(from);
    bool coefficients = plan->filter == TEXSURF_FILTER_CUBIC && from == floats;
    bool suits = integer ? to == from || to->number == TEXSURF_NUMBER_FLOAT
                         : coefficients || !txs_format_is_integer(to);
    suits |= plan->request.flags & TEXSURF_RESAMPLE_CAST && txs_format_is_integer(to) &&
             (integer || from->number == TEXSURF_NUMBER_FLOAT);
    if (suits && !txs_format_is_block(to) && to->channels == floats->channels)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_FORMAT,
                         "the target is %s and the source %s; %s: use %s", to->name, from->name,
                         integer ? "integers keep their format, or become floats of their channels"
                                 : "it needs a plain unorm, snorm or float format of its channels",
                         floats->name);
}

static texsurf_status check_sizes(const txs_resample_plan *plan, texsurf_error *err)
{
    static const char *const names[] = {"width", "height", "depth"};
    const uint32_t *count = plan->target.count;
    for (uint32_t axis = 0; axis < 3; axis++) {
        bool source = plan->size[axis] > MAX_SIZE;
        if (source || count[axis] > MAX_SIZE)
            return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_EXTENT,
                                 "the %s's %s is %u; resampling goes up to %d: work in parts",
                                 source ? "source" : "target", names[axis],
                                 source ? plan->size[axis] : count[axis], MAX_SIZE);
    }
    if (plan->request.coords)
        return TEXSURF_OK;

    uint32_t layers = plan->texture.seen.layers - plan->request.layer;
    const char *shape = txs_shape_of(plan->texture.seen.shape)->name;
    if (plan->axes == 1 && count[1] > 1)
        return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_EXTENT,
                             "the target's height is %u; a %s source has no y: use 1", count[1],
                             shape);
    if (plan->to == TXS_CUBE && (count[0] != count[1] || count[2] % TXS_FACES != 0))
        return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_EXTENT,
                             "the target is %ux%u with %u slices; a cube has six square faces: "
                             "make it so%s",
                             count[0], count[1], count[2],
                             plan->from == TXS_CUBE ? ", or project the source to a panorama" : "");
    layers *= plan->to == TXS_CUBE ? TXS_FACES : 1;
    if (plan->axes < 3 && count[2] > layers)
        return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_EXTENT,
                             "the target has %u slices; the %s source has layers for %u: use that "
                             "many or fewer",
                             count[2], shape, layers);
    return TEXSURF_OK;
}

static texsurf_status check_matrix(const txs_resample_plan *plan, texsurf_error *err)
{
    const texsurf_resampling *request = &plan->request;
    uint32_t axes = plan->axes;
    if (request->coords)
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "resampling has both a matrix and coords: keep one");
    if (plan->from != TXS_FLAT && request->matrix_count != 9)
        return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_MATRIX,
                             "resampling.matrix_count is %u; the directions of a cube take a 3x3 "
                             "matrix: give 9 numbers, row by row",
                             request->matrix_count);
    if (plan->from == TXS_FLAT && request->matrix_count != axes * (axes + 1))
        return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_MATRIX,
                             "resampling.matrix_count is %u; a %uD source takes a %ux%u matrix: "
                             "give %u numbers, row by row",
                             request->matrix_count, axes, axes, axes + 1, axes * (axes + 1));
    if (!request->matrix)
        return txs_fail_null(err, "resampling.matrix");
    for (uint32_t i = 0; i < request->matrix_count; i++) {
        if (!fits_float(request->matrix[i]))
            return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_MATRIX,
                                 "resampling.matrix[%u] is %g; it must be a finite float", i,
                                 request->matrix[i]);
    }
    return TEXSURF_OK;
}

/* A direction's length does not matter, so the matrix is scaled to where floats are safe. */
static void set_directions(txs_resample_plan *plan)
{
    const double *given = plan->request.matrix;
    double largest = DBL_MIN;
    for (int i = 0; given && i < 9; i++)
        largest = TXS_MAX(largest, __builtin_fabs(given[i]));
    for (int i = 0; i < 9; i++)
        plan->matrix[i / 3][i % 3] = given ? given[i] / largest : i % 4 == 0;
    plan->scale[0] = plan->scale[1] = plan->scale[2] = 1;
}

void txs_move_to_corners(txs_resample_plan *plan, uint32_t axis)
{
    double *row = plan->matrix[axis];
    double half = plan->by_indices ? 0.5 : 0;
    memcpy(plan->given_matrix[axis], row, sizeof plan->given_matrix[axis]);
    row[3] += half - plan->request.source_origin[axis];
    for (uint32_t column = 0; column < plan->axes; column++)
        row[3] += row[column] * (plan->request.target_origin[column] - half);
}

static void set_positions(txs_resample_plan *plan, bool normalized_coords)
{
    const double *given = plan->request.matrix;
    uint32_t axes = plan->axes;
    for (uint32_t axis = 0; axis < axes; axis++) {
        double size = plan->size[axis];
        double *row = plan->matrix[axis];
        if (given) {
            uint32_t last = axes - 1;
            const double *from = &given[(plan->by_indices ? last - axis : axis) * (axes + 1)];
            for (uint32_t column = 0; column < axes; column++)
                row[column] = from[plan->by_indices ? last - column : column];
            row[3] = from[axes];
        } else {
            /* Rounded up, so that a centre that falls on an edge always takes the later texel. */
            row[axis] = size / plan->target.count[axis];
            if (plan->filter == TEXSURF_FILTER_NEAREST && plan->address[axis] != TXS_LAYERS)
                row[axis] *= 1 + 4 * DBL_EPSILON;
        }
        txs_move_to_corners(plan, axis);

        double divisor = txs_position_scale(plan, axis);
        for (int column = 0; column < 4; column++) {
            row[column] /= divisor;
            plan->given_matrix[axis][column] /= divisor;
        }
        plan->scale[axis] = (normalized_coords ? size : 1) / divisor;
    }
}

/* A position between two layers could go to either, by its last bit. */
static texsurf_status resolve_layers(txs_resample_plan *plan, texsurf_error *err)
{
    for (uint32_t axis = 0, found = 0; axis < plan->axes; axis++) {
        if (plan->address[axis] != TEXSURF_ADDRESS_LAYERS)
            continue;
        if (++found == plan->axes)
            return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                                 "the address mode of every axis is layers, which leaves none to "
                                 "resample: give an axis another mode");
        const double *row = plan->matrix[axis];
        if (plan->request.coords)
            return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                                 "the address mode layers does not go with coords: use a layered "
                                 "source, whose layer they can name");
        if (!(is_whole(row[0]) && is_whole(row[1]) && is_whole(row[2]) &&
              is_whole(txs_map(row, 0, 0, 0) - 0.5)))
            return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_MATRIX,
                                 "the address mode of %c is layers, but positions fall between "
                                 "them: keep that size and move by whole layers, or use clamp",
                                 "xyz"[axis]);
        if (plan->filter != TEXSURF_FILTER_CUBIC)
            plan->address[axis] = TEXSURF_ADDRESS_CLAMP;
    }
    return TEXSURF_OK;
}

static texsurf_status check_geometry(txs_resample_plan *plan, const texsurf_sampler *sampler,
                                     texsurf_error *err)
{
    const texsurf_resampling *request = &plan->request;
    if (request->convention > TEXSURF_CONVENTION_SCIPY)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "resampling.convention is %u: use a TEXSURF_CONVENTION_ constant",
                             request->convention);
    for (int axis = 0; axis < 3; axis++) {
        int32_t to = request->target_origin[axis], from = request->source_origin[axis];
        if (!request->matrix && (to || from))
            return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                                 "resampling has an origin and no matrix: give the matrix of the "
                                 "wholes, or leave the origins at 0");
        if (to < 0 || to > MAX_SIZE)
            return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_EXTENT,
                                 "resampling.target_origin[%d] is %d; it goes from 0 to %d: move "
                                 "the rest into the matrix",
                                 axis, to, MAX_SIZE);
    }
    plan->by_indices = request->convention && (request->matrix || request->coords);
    if (plan->by_indices && request->coords && sampler->normalized)
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "sampler.normalized is set; SciPy's coordinates count texels: leave "
                             "it at 0");
    return TEXSURF_OK;
}

texsurf_status txs_plan_resampling(const texsurf_profile *profile, const texsurf_array_desc *source,
                                   const texsurf_sampler *sampler,
                                   const texsurf_resampling *resampling,
                                   const txs_resample_target *target, txs_resample_plan *out,
                                   texsurf_error *err)
{
    *out = (txs_resample_plan){.target = *target, .source_format = source->format};
    texsurf_sampler given;
    TXS_TRY(TXS_STRUCT_READ(&given, sampler, err));
    TXS_TRY(TXS_STRUCT_READ(&out->request, resampling, err));
    if (out->request.reserved)
        return txs_fail_rule(err, TEXSURF_RULE_STRUCT_TAIL,
                             "resampling.reserved is %u: leave it at 0", out->request.reserved);
    TXS_TRY(txs_check_resample_flags(&out->request, err));
    TXS_TRY(check_geometry(out, &given, err));

    TXS_TRY(resolve_source(profile, source, given, out, err));
    TXS_TRY(resolve_border(out, err));
    TXS_TRY(check_target_format(out, err));
    TXS_TRY(resolve_meaning(out, err));
    if (out->by_windows)
        TXS_TRY(resolve_windows(out, err));
    TXS_TRY(check_sizes(out, err));
    if (out->request.matrix || out->request.matrix_count)
        TXS_TRY(check_matrix(out, err));

    bool normalized_coords = given.normalized && out->request.coords;
    make_border_blendable(out);
    choose_texture(out, source, profile != NULL, normalized_coords);
    if (out->from == TXS_FLAT)
        set_positions(out, normalized_coords);
    else
        set_directions(out);
    return resolve_layers(out, err);
}

texsurf_status txs_resolve_memory_source(const texsurf_array_desc *source_desc,
                                         texsurf_array_desc *out, texsurf_error *err)
{
    TXS_REQUIRE(source_desc, err);
    TXS_TRY(txs_desc_resolve(&(txs_checker){.err = err}, source_desc, out));
    if (out->levels > 1)
        return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_SOURCE,
                             "source_desc.levels is %u; memory holds one level: leave it at 0, and "
                             "give that level's size",
                             out->levels);
    if (txs_format_is_block(txs_format_of(out->format)))
        return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_SOURCE,
                             "source_desc.format is %s; only a texture decodes blocks: write them "
                             "into an array, and resample that",
                             txs_format_of(out->format)->name);
    return TEXSURF_OK;
}

texsurf_status txs_plan_memory_resampling(const texsurf_array_desc *source,
                                          const texsurf_sampler *sampler,
                                          const texsurf_resampling *resampling,
                                          const txs_resample_target *target, txs_resample_plan *out,
                                          texsurf_error *err)
{
    texsurf_sampler given;
    TXS_TRY(TXS_STRUCT_READ(&given, sampler, err));
    given.struct_size = sizeof given;
    if (given.filter == TEXSURF_FILTER_LINEAR)
        given.filter = TEXSURF_FILTER_EXACT;
    return txs_plan_resampling(NULL, source, &given, resampling, target, out, err);
}

texsurf_status txs_resample_target_of_extent(const texsurf_extent *extent, txs_resample_target *out,
                                             texsurf_error *err)
{
    TXS_REQUIRE(extent, err);
    texsurf_extent given;
    TXS_TRY(TXS_STRUCT_READ(&given, extent, err));
    TXS_TRY(txs_check_format(&(txs_checker){.err = err}, "extent.format", given.format));
    if (given.width == 0)
        return txs_fail_rule(err, TEXSURF_RULE_SIZE_ZERO, "extent.width is 0: use 1 or more");
    *out = (txs_resample_target){
        given.format,
        {given.width, given.height ? given.height : 1, given.depth ? given.depth : 1}};
    return TEXSURF_OK;
}

texsurf_status txs_refuse_resampling_in_place(uint32_t level, texsurf_error *err)
{
    return txs_fail_rule(err, TEXSURF_RULE_COPY_OVERLAP,
                         "level %u is both source and target; texels would be read after they are "
                         "written: resample into another",
                         level);
}

txs_span txs_order_coords(const txs_resample_plan *plan, txs_span given)
{
    if (plan->by_indices) {
        given.address += (uint64_t)(given.stride_channel * (plan->axes + plan->layered - 1));
        given.stride_channel = -given.stride_channel;
    }
    return given;
}

txs_texels txs_resample_coords(const txs_resample_plan *plan)
{
    const uint32_t *count = plan->target.count;
    uint32_t columns = plan->axes + (plan->from == TXS_CUBE) + plan->layered;
    return (txs_texels){.count = {count[0], count[1], count[2]},
                        .channels = columns,
                        .channel_bytes = txs_coordinate_bytes(plan),
                        .fixed_channels = columns};
}
