#include "commands/geometry.h"

#include "cli/descriptor.h"
#include "cli/progress.h"
#include "cli/sampler.h"
#include "core/base/arithmetic.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const char *convention_name(texsurf_convention convention)
{
    static const char *const names[] = {
        [TEXSURF_CONVENTION_TEXTURE] = "texture",
        [TEXSURF_CONVENTION_SCIPY] = "scipy",
    };
    return convention < CLI_COUNT(names) ? names[convention] : NULL;
}

const cli_option cli_convention_option = {
    "convention", "WHOSE",
    .help = "x, y, z with centres at i + 0.5 (default), or z, y, x with centres at i",
    .choices = convention_name};
static const cli_option size_option = {
    "to-size", "WxHxD",
    .help = "the size of the output, or of each of its layers (default the input's)"};
static const cli_option scale_option = {
    "scale", "FACTOR",
    .help = "enlarge or shrink by one factor or, as in 2,2,1, by one for each axis"};
static const cli_option rotate_option = {
    "rotate", "DEGREES",
    .help =
        "turn anticlockwise about the centre; three angles turn a volume about x, then y, then z"};
static const cli_option matrix_option = {
    "matrix", "M",
    .help = "from output to input, row by row: 2x3 or 3x3 for 2D, 3x4 or 4x4 for 3D, or a square "
            "one without the shift; as numbers, or a file of them"};
static const cli_option offset_option = {
    "matrix-offset", "A,B,C", .help = "added to what the matrix gives, as SciPy's offset is"};
static const cli_option fit_option = {"fit", .help = "size the output to hold the whole result"};
static const cli_option displacement_option = {
    "displacement", "FILE",
    .help =
        "for each output texel, a vector in texels that is added to where it looks in the input"};

static const char *projection_name(texsurf_projection projection)
{
    static const char *const names[] = {
        [TEXSURF_PROJECTION_TO_PANORAMA] = "panorama",
        [TEXSURF_PROJECTION_TO_CUBE] = "cube",
    };
    return projection < CLI_COUNT(names) ? names[projection] : NULL;
}

static const cli_option shape_option = {
    "to-shape", "SHAPE", .help = "make an equirectangular panorama of a cube, or a cube of one",
    .choices = projection_name};

const cli_group cli_geometry_group = {
    "GEOMETRY",
    CLI_OPTIONS(&size_option, &shape_option, &scale_option, &rotate_option, &matrix_option,
                &offset_option, &fit_option, &displacement_option, &cli_convention_option),
};

/* Numbers come before a file of that name, and a file before the cause that they are none. */
static cli_status load_matrix(const cli_args *args, const char *text, texsurf_tensor *matrix)
{
    texsurf_error err;
    if (cli_parse_list(text, matrix, &err) == TEXSURF_OK)
        return CLI_OK;
    bool is_list = strpbrk(text, ",;[\n") || (strchr(text, ' ') && strspn(text, "+-0123456789"));
    if (is_list && access(text, F_OK) != 0)
        return cli_refuse_value(args, &matrix_option, "%s", strchr(err.message, ':') + 2);
    return cli_load_tensor(args, text, TEXSURF_TENSOR_TEXT | TEXSURF_TENSOR_FLOAT64, matrix);
}

static cli_status take_matrix(const texsurf_tensor *matrix, cli_geometry *geometry)
{
    uint64_t count = matrix->size / sizeof(double);
    uint64_t columns = matrix->axes ? matrix->sizes[matrix->axes - 1] : 1;
    if (count == 0 || count > CLI_COUNT(geometry->matrix))
        return cli_fail("--matrix has %" PRIu64 " numbers; the largest matrix is 4x4", count);
    uint64_t rows = count / columns;
    if (rows > 1 && columns > 1 && columns != rows && columns != rows + 1)
        return cli_fail("--matrix is %" PRIu64 "x%" PRIu64
                        "; it has as many columns as rows, or one more for the shift: transpose it "
                        "if the shift is its last row",
                        rows, columns);
    memcpy(geometry->matrix, matrix->data, matrix->size);
    geometry->transform.matrix = geometry->matrix;
    geometry->transform.matrix_count = (uint32_t)count;
    return CLI_OK;
}

static cli_status read_matrix(const cli_args *args, cli_geometry *geometry)
{
    const char *text = cli_get(args, &matrix_option);
    if (!text)
        return cli_forbid(args, CLI_OPTIONS(&offset_option), "without --matrix");
    CLI_TRY(cli_forbid(args, CLI_OPTIONS(&rotate_option, &scale_option),
                       "with --matrix, which says it all"));
    double *offset = geometry->transform.offset;
    CLI_TRY(cli_read_numbers(args, &offset_option, 1, 3, offset, &geometry->offset_axes));

    texsurf_tensor matrix;
    CLI_TRY(load_matrix(args, text, &matrix));
    cli_status status = take_matrix(&matrix, geometry);
    texsurf_file_free(matrix.data);
    return status;
}

static cli_status read_turn_and_scale(const cli_args *args, cli_geometry *geometry)
{
    texsurf_transform *transform = &geometry->transform;
    size_t angles = 0;
    CLI_TRY(cli_read_numbers(args, &rotate_option, 1, 3, transform->rotation, &angles));
    if (angles == 2)
        return cli_refuse_value(args, &rotate_option, "give one angle, or three: about x, y and z");
    if (angles == 1) {
        transform->rotation[2] = transform->rotation[0];
        transform->rotation[0] = 0;
    }
    CLI_TRY(cli_read_numbers(args, &scale_option, 1, 3, transform->scale, &geometry->scale_axes));
    for (size_t axis = 0; axis < geometry->scale_axes; axis++) {
        if (!isfinite(transform->scale[axis]) || transform->scale[axis] <= 0)
            return cli_refuse_value(args, &scale_option,
                                    "a factor is above 0; --matrix can mirror");
    }
    /* To the library, no angle and no factor mean a stretch to the size, which 0 degrees do not. */
    if (angles > 0 && geometry->scale_axes == 0)
        transform->scale[0] = 1;
    return CLI_OK;
}

cli_status cli_read_geometry(const cli_args *args, cli_geometry *geometry)
{
    *geometry = (cli_geometry){
        .args = args,
        .transform = *TEXSURF_TRANSFORM(.fit = cli_has(args, &fit_option)),
        .has_map = cli_find_given(args, CLI_OPTIONS(&matrix_option, &rotate_option, &scale_option)),
    };
    texsurf_transform *transform = &geometry->transform;
    CLI_TRY(cli_read_choice(args, &cli_convention_option, &transform->convention));
    CLI_TRY(cli_read_choice(args, &shape_option, &geometry->projection));
    CLI_TRY(cli_read_size(args, &size_option, transform->size));
    for (const char *text = cli_get(args, &size_option); text; text = strpbrk(text + 1, "xX")) {
        if (transform->size[geometry->size_axes++] == 0)
            return cli_refuse_value(args, &size_option, "each axis needs at least one texel");
    }
    if (!geometry->has_map)
        CLI_TRY(
            cli_forbid(args, CLI_OPTIONS(&fit_option), "without --rotate, --scale or --matrix"));
    if (transform->fit)
        CLI_TRY(cli_forbid(args, CLI_OPTIONS(&size_option, &offset_option),
                           "with --fit, which chooses it"));
    CLI_TRY(read_turn_and_scale(args, geometry));
    return read_matrix(args, geometry);
}

static cli_status check_axes(const cli_option *option, size_t given, texsurf_shape shape)
{
    uint32_t axes = txs_shape_of(shape)->axes;
    if (given == 0 || given == axes || (given == 1 && option != &size_option))
        return CLI_OK;
    return cli_fail("--%s has %zu %s; a %s image has %u", option->name, given,
                    given == 1 ? "axis" : "axes", texsurf_shape_get_name(shape), axes);
}

/* A face spans a quarter of a panorama's width. */
static cli_status size_sphere(const cli_geometry *geometry, const texsurf_array_desc *source,
                              uint32_t size[3])
{
    const uint32_t *given = geometry->transform.size;
    bool to_panorama = geometry->projection == TEXSURF_PROJECTION_TO_PANORAMA;
    if (geometry->size_axes > 2 || geometry->scale_axes > 1 ||
        (!to_panorama && geometry->size_axes == 2 && given[0] != given[1]))
        return cli_fail("a cube's faces are square: give one factor, or a size such as %s",
                        to_panorama ? "2048x1024 for the panorama" : "512");
    double factor = geometry->scale_axes ? geometry->transform.scale[0] : 1;
    double face = round(factor * source->width / (txs_is_cube(source->shape) ? 1 : 4));
    face = fmin(fmax(face, 1), UINT32_MAX / 4);
    size[0] = given[0] ? given[0] : (uint32_t)face * (to_panorama ? 4 : 1);
    size[1] = given[1] ? given[1] : to_panorama ? TXS_MAX(size[0] / 2, 1) : size[0];
    size[2] = 1;
    return CLI_OK;
}

/* Directions turn as the axes of a volume do. */
static cli_status resolve_sphere(const cli_geometry *geometry, const texsurf_array_desc *source,
                                 texsurf_mapping *mapping)
{
    CLI_TRY(cli_forbid(geometry->args,
                       CLI_OPTIONS(&offset_option, &fit_option, &displacement_option,
                                   &cli_convention_option, &cli_address_option),
                       "to a cube or a panorama, which have directions and no edges"));
    const texsurf_transform *given = &geometry->transform;
    texsurf_transform turn = *TEXSURF_TRANSFORM();
    memcpy(turn.rotation, given->rotation, sizeof turn.rotation);
    texsurf_error err;
    CLI_TRY(cli_check(texsurf_transform_resolve(
                          &turn, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_3D, TEXSURF_FORMAT_R8, 1, 1, 1),
                          mapping, sizeof *mapping, &err),
                      &err));
    for (size_t i = 0; i < 9; i++)
        mapping->matrix[i] = given->matrix ? given->matrix[i] : mapping->matrix[i + i / 3];
    mapping->matrix_count = given->matrix ? given->matrix_count : 9;
    return size_sphere(geometry, source, mapping->size);
}

cli_status cli_resolve_geometry(const cli_geometry *geometry, const texsurf_array_desc *source,
                                texsurf_mapping *mapping)
{
    if (geometry->projection || txs_is_cube(source->shape))
        return resolve_sphere(geometry, source, mapping);
    CLI_TRY(check_axes(&size_option, geometry->size_axes, source->shape));
    CLI_TRY(check_axes(&scale_option, geometry->scale_axes, source->shape));
    CLI_TRY(check_axes(&offset_option, geometry->offset_axes, source->shape));
    texsurf_transform transform = geometry->transform;
    for (uint32_t axis = 1; geometry->offset_axes == 1 && axis < txs_shape_of(source->shape)->axes;
         axis++)
        transform.offset[axis] = transform.offset[0];
    if (transform.matrix && !cli_has(geometry->args, &cli_convention_option))
        cli_note("the matrix is taken in the order x, y, z, with centres at i + 0.5; for one of "
                 "SciPy's, add --convention scipy");
    if (geometry->scale_axes && transform.convention == TEXSURF_CONVENTION_SCIPY)
        cli_note("--scale keeps the edges in place, as SciPy's zoom does only with grid_mode=True");
    texsurf_error err;
    return cli_check(texsurf_transform_resolve(&transform, source, mapping, sizeof *mapping, &err),
                     &err);
}

cli_status cli_load_vectors(const cli_args *args, const char *path, texsurf_convention convention,
                            texsurf_tensor *vectors)
{
    uint32_t order =
        convention == TEXSURF_CONVENTION_SCIPY ? TEXSURF_TENSOR_ZYX : TEXSURF_TENSOR_XYZ;
    return cli_load_tensor(args, path, TEXSURF_TENSOR_FLOAT32 | TEXSURF_TENSOR_TEXT | order,
                           vectors);
}

bool cli_is_planar(const char *path, const texsurf_tensor *vectors, uint32_t length)
{
    if (vectors->axes < 2 || vectors->sizes[0] != length)
        return false;
    if (vectors->sizes[vectors->axes - 1] != length)
        return true;
    bool planar = vectors->axes > 2 || strcasestr(path, ".np");
    if (length > 1)
        cli_note("%s: its first and last axes both have %u numbers; %s", cli_input_name(path),
                 length,
                 planar ? "the first is taken as the coordinates, as SciPy does"
                        : "each row is taken as a point");
    return planar;
}

/* Whether the field's sizes, less the axis of its vectors, are the output's. Axes of 1 say nothing.
 */
static bool covers_output(const texsurf_tensor *field, bool planar, uint32_t axes, uint32_t layers,
                          const texsurf_mapping *mapping)
{
    const uint64_t wanted[] = {mapping->size[0], mapping->size[1], mapping->size[2], layers};
    uint64_t sizes[TEXSURF_TENSOR_MAX_AXES] = {0};
    uint32_t count = 0;
    for (uint32_t axis = 0; axis < field->axes; axis++) {
        if (field->sizes[axis] != 1)
            sizes[count++] = field->sizes[axis];
    }
    uint32_t first = planar && axes > 1;
    if (axes > 1 && (count == 0 || sizes[planar ? 0 : --count] != axes))
        return false;
    if (count == first + 1 && sizes[first] == wanted[0] * wanted[1] * wanted[2])
        return true; /* A list, as text has it. */
    for (size_t i = 0; i < CLI_COUNT(wanted); i++) {
        bool serves_all_layers = i + 1 == CLI_COUNT(wanted) && count == first;
        if (wanted[i] != 1 && !serves_all_layers && (count == first || sizes[--count] != wanted[i]))
            return false;
    }
    return count == first;
}

static cli_status refuse_field(const char *path, const texsurf_tensor *field, uint32_t axes,
                               const texsurf_mapping *mapping)
{
    char found[200] = "", wanted[64] = "";
    for (uint32_t axis = 0; axis < field->axes; axis++)
        snprintf(found + strlen(found), sizeof found - strlen(found), "%s%" PRIu64,
                 axis ? ", " : "", field->sizes[axis]);
    for (uint32_t axis = axes; axis-- > 0;)
        snprintf(wanted + strlen(wanted), sizeof wanted - strlen(wanted), "%u, ",
                 mapping->size[axis]);
    return cli_fail("%s: its shape is (%s); the output needs (%s%u), or that with its last axis "
                    "first: give such a field, or set --to-size",
                    cli_input_name(path), found, wanted, axes);
}

static cli_status displace(const cli_geometry *geometry, const texsurf_tensor *field,
                           const texsurf_array_desc *source, const texsurf_mapping *mapping,
                           texsurf_source *coords)
{
    const char *path = cli_get(geometry->args, &displacement_option);
    texsurf_convention convention = geometry->transform.convention;
    uint32_t axes = txs_shape_of(source->shape)->axes;
    bool in_rows = covers_output(field, false, axes, source->layers, mapping);
    bool in_planes = covers_output(field, true, axes, source->layers, mapping);
    if (!in_rows && !in_planes)
        return refuse_field(path, field, axes, mapping);
    bool planar = in_planes && (!in_rows || (convention && cli_is_planar(path, field, axes)));
    if (!in_rows && !cli_has(geometry->args, &cli_convention_option))
        cli_note(
            "%s: its planes are taken in the order x, y, z; for SciPy's, add --convention scipy",
            cli_input_name(path));

    uint64_t size = (uint64_t)mapping->size[0] * mapping->size[1] * mapping->size[2] *
                    source->layers * (axes + txs_is_layered(source->shape)) * sizeof(float);
    cli_show_stage("displacing", size);
    float *grid = malloc(size ? size : 1);
    if (!grid)
        return cli_fail_nomem();
    *coords = *TEXSURF_SOURCE(.host = grid, .size = size);
    texsurf_error err;
    return cli_check(texsurf_coords_from_displacements(
                         TEXSURF_VECTORS(convention, field->data,
                                         field->size / sizeof(float) / TXS_MAX(axes, 1), planar),
                         source, mapping, grid, &err),
                     &err);
}

cli_status cli_load_displacements(const cli_geometry *geometry, const texsurf_array_desc *source,
                                  const texsurf_mapping *mapping, texsurf_source *coords)
{
    const char *path = cli_get(geometry->args, &displacement_option);
    if (!path)
        return CLI_OK;
    texsurf_tensor field;
    CLI_TRY(cli_load_vectors(geometry->args, path, geometry->transform.convention, &field));
    cli_status status = displace(geometry, &field, source, mapping, coords);
    texsurf_file_free(field.data);
    return status;
}

void cli_apply_convention(const cli_args *args, texsurf_convention convention,
                          texsurf_sampler *sampler)
{
    if (convention != TEXSURF_CONVENTION_SCIPY)
        return;
    const char *word = cli_get(args, &cli_address_option);
    if (!word || !cli_has(args, &cli_filter_option))
        cli_note("the defaults are still --filter nearest and --address clamp; SciPy's are cubic "
                 "and constant");

    /* These two names mean something else to SciPy. */
    texsurf_address *const modes[] = {sampler->address ? &sampler->address : &sampler->address_x,
                                      &sampler->address_y, &sampler->address_z};
    for (size_t axis = 0; word && *word && axis < CLI_COUNT(modes); axis++) {
        size_t length = strcspn(word, ",");
        if (length == strlen("wrap") && strncasecmp(word, "wrap", length) == 0)
            *modes[axis] = TEXSURF_ADDRESS_WRAP_CENTRES;
        if (length == strlen("mirror") && strncasecmp(word, "mirror", length) == 0)
            *modes[axis] = TEXSURF_ADDRESS_MIRROR_CENTRES;
        word += length + (word[length] == ',');
    }
}
