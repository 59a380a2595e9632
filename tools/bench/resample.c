/* The resampling and prefilter rows. Steady ones stand beside a kernel that fetches each tap. */
#include "bench/bench.h"

#include <math.h>

enum {
    NV12_PITCH_STEP = 512,
    /* So many random runs of texels are held to the CPU twin. */
    CHECKED_RUNS = 128,
    RUN_TEXELS = 32,
    MOST_TEXEL_BYTES = 16,
};

/* On each axis, a float position can fall to either side of a step of the 8-bit weights. */
static const double linear_tolerance = 4.0 / 256;
static const double exact_tolerance = 1e-5;

/* One resampling: of the row's only plane, or of one of NV12's two. */
typedef struct plane {
    texsurf_array_desc from;
    texsurf_array_desc to;
    texsurf_array_desc spline_desc;
    texsurf_array *source;
    bench_end spline; /* The source's coefficients, if the work has a prefilter. */
    bench_end input;  /* The source's texels in memory, for whole and direct rows. */
    bench_end target;
    double matrix[3][4]; /* In three dimensions, whatever the shape. */
    uint64_t coords;     /* The address of a field, which takes the matrix's place. */
} plane;

typedef struct resample_job {
    texsurf_sampler sampler;
    bool prefilters;
    plane planes[2];
    unsigned count;
    texsurf_texture *texture; /* These three are the baseline's. */
    texsurf_surface *surface;
    CUfunction baseline;
} resample_job;

texsurf_sampler bench_sampler(const bench_row *row)
{
    const bench_words *is = &row->is;
    return *TEXSURF_SAMPLER(.filter = is->linear    ? TEXSURF_FILTER_LINEAR
                                      : is->exact   ? TEXSURF_FILTER_EXACT
                                      : is->area    ? TEXSURF_FILTER_AREA
                                      : is->lanczos ? TEXSURF_FILTER_LANCZOS
                                      : is->nearest ? TEXSURF_FILTER_NEAREST
                                                    : TEXSURF_FILTER_CUBIC,
                            .address = is->wrap     ? TEXSURF_ADDRESS_WRAP
                                       : is->mirror ? TEXSURF_ADDRESS_MIRROR
                                       : is->border ? TEXSURF_ADDRESS_BORDER
                                                    : TEXSURF_ADDRESS_CLAMP);
}

/* Turn what the matrix gives about an axis. A quarter turn comes out exact. */
static void turn(double matrix[3][4], int axis, double degrees)
{
    double cosine = degrees == 90 ? 0 : cos(degrees * M_PI / 180);
    double sine = sin(degrees * M_PI / 180);
    double *first = matrix[(axis + 1) % 3];
    double *second = matrix[(axis + 2) % 3];
    for (int column = 0; column < 3; column++) {
        double turned = cosine * first[column] - sine * second[column];
        second[column] = sine * first[column] + cosine * second[column];
        first[column] = turned;
    }
}

static void shrink(texsurf_array_desc *desc, double by)
{
    desc->width = (uint32_t)fmax(desc->width / by, 1);
    desc->height = (uint32_t)fmax(desc->height / by, 1);
    desc->depth = (uint32_t)fmax(desc->depth / by, 1);
}

/* It scales and turns or shears, and takes the target's centre to the source's. */
void bench_shape_resampling(const bench_words *is, texsurf_array_desc *from, texsurf_array_desc *to,
                            double matrix[3][4])
{
    *to = *from;
    shrink(from, is->zoom2 ? 2 : 1);
    shrink(to, is->shrink2 ? 2 : is->shrink37 ? 3.7 : is->shrink4 ? 4 : is->shrink8 ? 8 : 1);

    unsigned axes = bench_axes(from->shape);
    for (int i = 0; i < 3; i++)
        matrix[i][i] = (double)from->width / to->width;
    if (axes > 1 && is->shear)
        matrix[0][axes - 1] = 0.3;
    if (axes == 3 && is->shear)
        matrix[1][2] = 0.2;
    if (axes == 3 && is->oblique) {
        turn(matrix, 0, 20);
        turn(matrix, 1, 30);
    }
    if (axes > 1)
        turn(matrix, 2, is->oblique ? 40 : is->turn90 ? 90 : is->turn5 ? 5 : 0);

    const double size[] = {from->width, from->height, from->depth};
    for (int i = 0; i < 3; i++) {
        double *row = matrix[i];
        row[3] = (size[i] - row[0] * to->width - row[1] * to->height - row[2] * to->depth) / 2;
    }
}

static uint32_t columns_of(const plane *plane)
{
    return texsurf_batch_get_columns(plane->from.shape, TEXSURF_MIP_FILTER_NONE,
                                     TEXSURF_FETCH_SAMPLE);
}

/* Room for a resampling's description and all that it points to. */
typedef struct mapping {
    texsurf_resampling resampling;
    double matrix[12];
    texsurf_source coords;
} mapping;

/* The map of the part of the target that starts at `corner`, whose z may count layers. */
static const texsurf_resampling *map_from(const plane *plane, const uint32_t corner[3],
                                          mapping *map)
{
    unsigned axes = bench_axes(plane->from.shape);
    if (plane->coords) {
        map->coords = *TEXSURF_SOURCE(.device = plane->coords);
        map->resampling = *TEXSURF_RESAMPLING(.coords = &map->coords);
        return &map->resampling;
    }
    double *next = map->matrix;
    for (unsigned i = 0; i < axes; i++) {
        double offset = plane->matrix[i][3];
        for (unsigned k = 0; k < axes; k++) {
            *next++ = plane->matrix[i][k];
            /* NOLINTNEXTLINE(clang-analyzer-core.*): a shape has one to three axes. */
            offset += plane->matrix[i][k] * corner[k];
        }
        *next++ = offset;
    }
    map->resampling = *TEXSURF_RESAMPLING(.matrix = map->matrix, .matrix_count = axes * (axes + 1),
                                          .layer = axes < 3 ? corner[2] : 0);
    return &map->resampling;
}

static texsurf_extent extent_of(const texsurf_array_desc *desc)
{
    return *TEXSURF_EXTENT(.format = desc->format, .width = desc->width, .height = desc->height,
                           .depth = desc->depth * desc->layers);
}

static cli_status prefilter(bench *bench, void *shared, unsigned round)
{
    (void)round;
    const resample_job *job = shared;
    if (job->prefilters)
        BENCH_TRY(bench, texsurf_array_prefilter(job->planes->spline.array, job->planes->source,
                                                 &job->sampler, NULL, bench->stream, &bench->err));
    return CLI_OK;
}

static cli_status resample_from_array(bench *bench, void *shared, unsigned round)
{
    const resample_job *job = shared;
    const plane *plane = job->planes;
    if (bench->row->is.whole)
        BENCH_TRY(bench, texsurf_array_write(plane->source, NULL,
                                             TEXSURF_SOURCE(.device = plane->input.address),
                                             bench->stream, &bench->err));
    CLI_TRY(prefilter(bench, shared, round));

    mapping room;
    const texsurf_resampling *map = map_from(plane, (uint32_t[3]){0}, &room);
    texsurf_array *source = job->prefilters ? plane->spline.array : plane->source;
    texsurf_extent extent = extent_of(&plane->to);
    if (plane->target.array)
        BENCH_TRY(bench, texsurf_array_resample(plane->target.array, NULL, source, &job->sampler,
                                                map, bench->stream, &bench->err));
    else
        BENCH_TRY(bench, texsurf_array_resample_to_memory(
                             TEXSURF_TARGET(.device = plane->target.address), &extent, source,
                             &job->sampler, map, bench->stream, &bench->err));
    return CLI_OK;
}

static cli_status resample_directly(bench *bench, void *shared, unsigned round)
{
    (void)round;
    const resample_job *job = shared;
    for (const plane *plane = job->planes; plane < job->planes + job->count; plane++) {
        texsurf_source source = *TEXSURF_SOURCE(.device = plane->input.address,
                                                .stride_y = (int64_t)plane->input.pitch);
        if (job->prefilters) {
            BENCH_TRY(bench, texsurf_memory_prefilter(
                                 bench->context, TEXSURF_TARGET(.device = plane->spline.address),
                                 &source, &plane->from, &job->sampler, bench->stream, &bench->err));
            source = *TEXSURF_SOURCE(.device = plane->spline.address);
        }
        mapping room;
        texsurf_extent extent = extent_of(&plane->to);
        BENCH_TRY(bench,
                  texsurf_memory_resample(
                      bench->context, TEXSURF_TARGET(.device = plane->target.address), &extent,
                      &source, job->prefilters ? &plane->spline_desc : &plane->from, &job->sampler,
                      map_from(plane, (uint32_t[3]){0}, &room), bench->stream, &bench->err));
    }
    return CLI_OK;
}

static cli_status resample_plainly(bench *bench, void *shared, unsigned round)
{
    const resample_job *job = shared;
    const texsurf_array_desc *to = &job->planes->to;
    float matrix[12];
    for (int i = 0; i < 12; i++)
        matrix[i] = (float)job->planes->matrix[i / 4][i % 4];
    uint64_t texture = texsurf_texture_get_handle(job->texture);
    uint64_t result = texsurf_surface_get_handle(job->surface);
    CLI_TRY(prefilter(bench, shared, round));
    return bench_check(bench_cu.launch(job->baseline, to->width / 16, to->height / 4, to->depth / 4,
                                       16, 4, 4, 0, bench->stream,
                                       (void *[]){&texture, matrix, &result}, NULL),
                       "launch the baseline");
}

/* A plane's target, fetched to the host, and what the CPU twin needs to make it again. */
typedef struct comparison {
    const plane *plane;
    const texsurf_sampler *sampler;
    texsurf_image *source;
    unsigned char *target;
    double tolerance; /* Beyond the rounding to the target's format. */
} comparison;

static cli_status compare_run(bench *bench, const comparison *both)
{
    const texsurf_array_desc *to = &both->plane->to;
    texsurf_format_info format = bench_format(to->format);
    uint32_t width = TXS_MIN(to->width, RUN_TEXELS);
    uint32_t at[3];
    at[0] = bench_pick(bench, to->width - width + 1);
    at[1] = bench_pick(bench, to->height);
    at[2] = bench_pick(bench, to->depth * to->layers);
    uint64_t index = ((uint64_t)at[2] * to->height + at[1]) * to->width + at[0];

    mapping room;
    float coords[RUN_TEXELS * 3];
    const texsurf_resampling *map = map_from(both->plane, at, &room);
    if (map->coords) {
        uint64_t point_bytes = columns_of(both->plane) * sizeof(float);
        CLI_TRY(bench_move(bench, (uintptr_t)coords, both->plane->coords + index * point_bytes,
                           width * point_bytes));
        CLI_TRY(bench_wait(bench));
        room.coords = *TEXSURF_SOURCE(.host = coords, .size = sizeof coords);
    }
    unsigned char twin[RUN_TEXELS * MOST_TEXEL_BYTES];
    BENCH_TRY(bench,
              texsurf_image_resample_to_memory(TEXSURF_TARGET(.host = twin, .size = sizeof twin),
                                               TEXSURF_EXTENT(.format = to->format, .width = width),
                                               both->source, both->sampler, map, &bench->err));

    for (uint32_t x = 0; x < width; x++) {
        for (unsigned channel = 0; channel < format.channels; channel++) {
            double got =
                bench_value(&format, both->target + (index + x) * format.block_bytes, channel);
            double expected = bench_value(&format, twin + x * format.block_bytes, channel);
            double allowed =
                both->tolerance > 0 ? both->tolerance + bench_gap(&format, channel) : 0;
            if (!(fabs(got - expected) <= allowed))
                return cli_fail("texel %u, %u, %u is %g, and the CPU makes it %g", at[0] + x, at[1],
                                at[2], got, expected);
        }
    }
    return CLI_OK;
}

/* Hold the plane's target to what the twin makes of its source. */
static cli_status compare(bench *bench, const resample_job *job, const plane *plane,
                          double tolerance)
{
    texsurf_sampler sampler = job->sampler;
    /* No texture unit reads plain memory. */
    if (bench->row->is.direct && bench->row->is.linear)
        sampler.filter = TEXSURF_FILTER_EXACT;
    comparison both = {.plane = plane, .sampler = &sampler, .tolerance = tolerance};
    const texsurf_array_desc *from = job->prefilters ? &plane->spline_desc : &plane->from;
    bench_end sampled = job->prefilters ? plane->spline : (bench_end){.array = plane->source};
    unsigned char *texels;
    CLI_TRY(bench_download(bench, BENCH_EXPECTED, from, &sampled, &texels));
    CLI_TRY(bench_download(bench, BENCH_GOT, &plane->to, &plane->target, &both.target));
    BENCH_TRY(bench,
              texsurf_image_wrap(from, texels, bench_bytes(from), NULL, &both.source, &bench->err));
    cli_status status = CLI_OK;
    for (int run = 0; run < CHECKED_RUNS && status == CLI_OK; run++)
        status = compare_run(bench, &both);
    texsurf_image_release(both.source);
    return status;
}

/* The coefficients are right if their spline passes through the texels. */
static cli_status verify_spline(bench *bench, const resample_job *job, const plane *of)
{
    plane back = {.from = of->from,
                  .spline_desc = of->spline_desc,
                  .spline = of->spline,
                  .target.array = of->source};
    bench_shape_resampling(&(bench_words){0}, &back.from, &back.to, back.matrix);
    return compare(bench, job, &back, exact_tolerance);
}

static cli_status verify(bench *bench, const resample_job *job, double tolerance)
{
    for (const plane *plane = job->planes; plane < job->planes + job->count; plane++) {
        if (job->prefilters)
            CLI_TRY(verify_spline(bench, job, plane));
        CLI_TRY(compare(bench, job, plane, tolerance));
    }
    return CLI_OK;
}

static cli_status create_source(bench *bench, plane *plane, bool with_spline)
{
    CLI_TRY(bench_random_array(bench, &plane->from, &plane->source));
    plane->spline_desc = plane->from;
    BENCH_TRY(bench,
              texsurf_format_find(bench_format(plane->from.format).channels, 32,
                                  TEXSURF_NUMBER_FLOAT, &plane->spline_desc.format, &bench->err));
    return with_spline ? bench_random_array(bench, &plane->spline_desc, &plane->spline.array)
                       : CLI_OK;
}

cli_status bench_prefilter(bench *bench, bench_result *result)
{
    resample_job job = {.sampler = bench_sampler(bench->row), .prefilters = true, .count = 1};
    plane *plane = job.planes;
    plane->from = bench->row->desc;
    CLI_TRY(create_source(bench, plane, true));
    CLI_TRY(bench_time(bench, prefilter, &job, &result->us));
    CLI_TRY(verify_spline(bench, &job, plane));
    return bench_time_limit(bench, bench_bytes(&plane->from) + bench_bytes(&plane->spline_desc),
                            &result->limit_us);
}

/* The row's size is that of the larger of source and target. */
static cli_status create_plane(bench *bench, plane *plane, bool chroma, bool prefilters)
{
    const bench_words *is = &bench->row->is;
    plane->from = bench->row->desc;
    if (chroma) {
        plane->from.format = TEXSURF_FORMAT_RG8;
        shrink(&plane->from, 2);
    }
    bench_shape_resampling(is, &plane->from, &plane->to, plane->matrix);
    CLI_TRY(create_source(bench, plane, prefilters && !is->direct));
    return is->memory ? CLI_OK : bench_random_array(bench, &plane->to, &plane->target.array);
}

/* The planes lie one after the other. The sources' texels are put there if the row reads memory. */
static cli_status place_in_memory(bench *bench, resample_job *job)
{
    uint64_t pitch = bench_level(&job->planes->from, 0).row_bytes;
    pitch = bench->row->nv12 ? txs_divide_up(pitch, NV12_PITCH_STEP) * NV12_PITCH_STEP : pitch;
    uint64_t input_bytes = pitch * job->planes->from.height * extent_of(&job->planes->from).depth;
    uint64_t output_bytes = bench_bytes(&job->planes->to);
    uint64_t input;
    uint64_t output;
    uint64_t spline = 0;
    uint64_t spline_bytes = bench_bytes(&job->planes->spline_desc);
    if (job->prefilters && bench->row->is.direct)
        CLI_TRY(bench_randomize(bench, BENCH_SPLINE, TEXSURF_FORMAT_R32F, job->count * spline_bytes,
                                &spline));
    CLI_TRY(bench_reserve(bench, BENCH_INPUT, job->count * input_bytes, &input));
    CLI_TRY(bench_randomize(bench, BENCH_OUTPUT, job->planes->to.format, job->count * output_bytes,
                            &output));
    for (unsigned i = 0; i < job->count; i++) {
        plane *plane = &job->planes[i];
        plane->target.address = output + i * output_bytes;
        plane->spline.address = spline + i * spline_bytes;
        plane->input = (bench_end){.address = input + i * input_bytes, .pitch = pitch};
        texsurf_level_info level = bench_level(&plane->from, 0);
        CLI_TRY(bench_copy_level(bench, &level, 0, &plane->input,
                                 &(bench_end){.array = plane->source}));
    }
    return CLI_OK;
}

static cli_status make_field(bench *bench, plane *plane, uint64_t *bytes)
{
    uint64_t count = (uint64_t)plane->to.width * plane->to.height * extent_of(&plane->to).depth;
    uint32_t axes = bench_axes(plane->to.shape);
    uint32_t columns = columns_of(plane);
    float scale = (float)plane->matrix[0][0];
    *bytes = count * columns * sizeof(float);
    CLI_TRY(bench_reserve(bench, BENCH_COORDS, *bytes, &plane->coords));
    return bench_launch(bench, "warp",
                        (void *[]){&count, &plane->coords, &plane->to.width, &plane->to.height,
                                   &axes, &columns, &scale});
}

static cli_status time_baseline(bench *bench, resample_job *job, double *us)
{
    bool cubic = bench->row->is.cubic;
    plane *plane = job->planes;
    texsurf_sampler sampler = job->sampler;
    sampler.filter = cubic ? TEXSURF_FILTER_NEAREST : TEXSURF_FILTER_LINEAR;
    sampler.normalized = cubic;
    CLI_TRY(bench_random_array(bench, &plane->to, &plane->target.array));
    CLI_TRY(bench_find_kernel(bench, BENCH_BASELINES_PTX, cubic ? "rotate_cubic" : "rotate_linear",
                              &job->baseline));
    BENCH_TRY(bench, texsurf_texture_create(cubic ? plane->spline.array : plane->source, &sampler,
                                            NULL, &job->texture, &bench->err));
    BENCH_TRY(bench, texsurf_surface_create(plane->target.array, 0, &job->surface, &bench->err));
    CLI_TRY(bench_time(bench, resample_plainly, job, us));
    return verify(bench, job, cubic ? 1e-3 : linear_tolerance);
}

cli_status bench_resample(bench *bench, bench_result *result)
{
    const bench_row *row = bench->row;
    resample_job job = {.sampler = bench_sampler(row), .count = row->nv12 ? 2 : 1};
    job.prefilters = row->is.cubic && (row->is.prefilter || row->is.whole || row->is.direct);
    uint64_t bytes = 0;
    for (unsigned i = 0; i < job.count; i++) {
        CLI_TRY(create_plane(bench, &job.planes[i], i == 1, job.prefilters));
        if (row->is.field)
            CLI_TRY(make_field(bench, &job.planes[i], &bytes));
        bytes += bench_bytes(&job.planes[i].from) + bench_bytes(&job.planes[i].to);
    }
    if (row->is.memory || row->is.whole)
        CLI_TRY(place_in_memory(bench, &job));
    CLI_TRY(bench_time(bench, row->is.direct ? resample_directly : resample_from_array, &job,
                       &result->us));
    double tolerance = row->is.linear && !row->is.direct ? linear_tolerance : exact_tolerance;
    CLI_TRY(verify(bench, &job, row->is.nearest ? 0 : tolerance));

    /* A prefilter's passes are no part of a plain copy, so that headline has no limit. */
    if (!(row->steady && row->is.prefilter))
        CLI_TRY(bench_time_limit(bench, bytes, &result->limit_us));
    if (!row->steady || bench->first_calls)
        return CLI_OK;
    cli_status status = time_baseline(bench, &job, &result->baseline_us);
    texsurf_texture_release(job.texture);
    texsurf_surface_release(job.surface);
    return status;
}
