/* The resampling rows: a volume turned about its centre, beside a kernel that fetches each tap. */
#include "bench/bench.h"

#include "cli/device.h"

#include <texsurf/resample.h>

#include <texsurf/texel.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 512,
    CHECKED_STEP = 37, /* Every so many slices are verified. */
};

static const uint64_t slice_bytes = sizeof(float) * SIDE * SIDE;

typedef struct rotation {
    texsurf_sampler sampler;
    double matrix[12];
    texsurf_image *image; /* The texels, and for the cubic filter later their coefficients. */
    texsurf_array *texels;
    texsurf_array *sampled; /* The same, or the coefficients. */
    texsurf_array *result;
    float *slices; /* One of the result, and one that is expected. */
    texsurf_texture *texture;
    texsurf_surface *surface;
    texsurf_module *module;
    texsurf_kernel *baseline;
} rotation;

static bool is_cubic(const rotation *job)
{
    return job->sampler.filter == TEXSURF_FILTER_CUBIC;
}

/* By 20, 30 and 40 degrees about x, y and z, in that order. */
static void set_matrix(double matrix[12])
{
    for (int i = 0; i < 12; i++)
        matrix[i] = i % 5 == 0;
    for (int axis = 0; axis < 3; axis++) {
        double angle = (20 + 10 * axis) * M_PI / 180;
        double *first = &matrix[(axis + 1) % 3 * 4];
        double *second = &matrix[(axis + 2) % 3 * 4];
        for (int column = 0; column < 3; column++) {
            double turned = cos(angle) * first[column] - sin(angle) * second[column];
            second[column] = sin(angle) * first[column] + cos(angle) * second[column];
            first[column] = turned;
        }
    }
    for (double *row = matrix; row < matrix + 12; row += 4)
        row[3] = SIDE / 2.0 * (1 - row[0] - row[1] - row[2]);
}

static cli_status prefilter(bench *bench, const rotation *job)
{
    if (is_cubic(job))
        BENCH_TRY(bench, texsurf_array_prefilter(job->sampled, job->texels, &job->sampler, NULL,
                                                 bench->stream, &bench->err));
    return CLI_OK;
}

static cli_status rotate_by_library(bench *bench, void *shared, unsigned round)
{
    (void)round;
    const rotation *job = shared;
    CLI_TRY(prefilter(bench, job));
    BENCH_TRY(bench,
              texsurf_array_resample(job->result, NULL, job->sampled, &job->sampler,
                                     TEXSURF_RESAMPLING(.matrix = job->matrix, .matrix_count = 12),
                                     bench->stream, &bench->err));
    return CLI_OK;
}

static cli_status rotate_plainly(bench *bench, void *shared, unsigned round)
{
    (void)round;
    const rotation *job = shared;
    float matrix[12];
    for (int i = 0; i < 12; i++)
        matrix[i] = (float)job->matrix[i];
    uint64_t texture = texsurf_texture_get_handle(job->texture);
    uint64_t result = texsurf_surface_get_handle(job->surface);
    CLI_TRY(prefilter(bench, job));
    return bench_check(bench_cu.launch(texsurf_kernel_get_handle(job->baseline), SIDE / 16,
                                       SIDE / 4, SIDE / 4, 16, 4, 4, 0, bench->stream,
                                       (void *[]){&texture, matrix, &result}, NULL),
                       "launch the baseline");
}

/* The largest difference from the CPU's result in a slice. NaN counts as infinite. */
static cli_status compare_slice(bench *bench, const rotation *job, uint32_t z, double *worst)
{
    float *got = job->slices;
    float *expected = got + SIDE * SIDE;
    double matrix[12];
    for (int i = 0; i < 12; i++)
        matrix[i] = job->matrix[i] + (i % 4 == 3 ? z * job->matrix[i - 1] : 0);
    BENCH_TRY(bench, texsurf_array_read(job->result, TEXSURF_REGION(.z = z, .depth = 1),
                                        TEXSURF_TARGET(.host = got, .size = slice_bytes),
                                        bench->stream, &bench->err));
    BENCH_TRY(
        bench,
        texsurf_image_resample_to_memory(
            TEXSURF_TARGET(.host = expected, .size = slice_bytes),
            TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R32F, .width = SIDE, .height = SIDE),
            job->image, &job->sampler,
            TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = 12, .threads = cli_thread_count()),
            &bench->err));
    for (int i = 0; i < SIDE * SIDE; i++)
        *worst = fmax(*worst, isnan(got[i]) ? INFINITY : fabsf(got[i] - expected[i]));
    return CLI_OK;
}

static cli_status time_and_verify(bench *bench, rotation *job, bench_work *work, double tolerance,
                                  double *us)
{
    BENCH_TRY(bench,
              texsurf_array_clear(job->result, NULL, (double[4]){NAN}, bench->stream, &bench->err));
    CLI_TRY(bench_time(bench, work, job, us));
    double worst = 0;
    for (uint32_t z = 0; z < SIDE; z += CHECKED_STEP)
        CLI_TRY(compare_slice(bench, job, z, &worst));
    if (worst > tolerance)
        return cli_fail("%s is %g away from the CPU's result",
                        work == rotate_plainly ? "the baseline" : "the library", worst);
    return CLI_OK;
}

static cli_status create_volumes(bench *bench, rotation *job)
{
    texsurf_error *err = &bench->err;
    const texsurf_array_desc *desc =
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_3D, .format = TEXSURF_FORMAT_R32F, .width = SIDE,
                           .height = SIDE, .depth = SIDE);
    CLI_TRY(bench_random_image(bench, desc, &job->image));
    texsurf_word *words = texsurf_image_get_data(job->image, 0);
    for (size_t i = 0; i < (size_t)SIDE * SIDE * SIDE; i++)
        words[i].value = (float)(words[i].bits >> 8) * 0x1p-24F;

    BENCH_TRY(bench, texsurf_array_create(bench->context, desc, &job->result, err));
    BENCH_TRY(bench, texsurf_array_create_from_image(bench->context, job->image, bench->stream,
                                                     &job->texels, err));
    if (!is_cubic(job)) {
        job->sampled = texsurf_array_retain(job->texels);
        return CLI_OK;
    }
    BENCH_TRY(bench, texsurf_array_create(bench->context, desc, &job->sampled, err));
    BENCH_TRY(bench,
              texsurf_image_prefilter(job->image, job->image, &job->sampler,
                                      TEXSURF_PREFILTERING(.threads = cli_thread_count()), err));
    return CLI_OK;
}

static cli_status load_baseline(bench *bench, rotation *job)
{
    texsurf_error *err = &bench->err;
    const char *ptx = bench_ptx[ROTATE_PTX].text;
    texsurf_sampler sampler = job->sampler;
    sampler.filter = is_cubic(job) ? TEXSURF_FILTER_NEAREST : TEXSURF_FILTER_LINEAR;
    sampler.normalized = is_cubic(job);
    BENCH_TRY(bench, texsurf_texture_create(job->sampled, &sampler, NULL, &job->texture, err));
    BENCH_TRY(bench, texsurf_surface_create(job->result, 0, &job->surface, err));
    BENCH_TRY(bench, texsurf_module_load(bench->context, ptx, strlen(ptx), &job->module, err));
    BENCH_TRY(bench, texsurf_module_get_kernel(job->module,
                                               is_cubic(job) ? "rotate_cubic" : "rotate_linear",
                                               &job->baseline, err));
    return CLI_OK;
}

/* A float position can fall to either side of a step of the texture unit's weights, on each axis.
 */
static cli_status measure(bench *bench, rotation *job, bench_result *result)
{
    const double float_positions = is_cubic(job) ? 1e-3 : 4.0 / 256;
    set_matrix(job->matrix);
    CLI_TRY(create_volumes(bench, job));
    CLI_TRY(load_baseline(bench, job));
    if (!is_cubic(job))
        CLI_TRY(bench_time_plain_copy(bench, SIDE * slice_bytes, &result->limit_us));
    CLI_TRY(time_and_verify(bench, job, rotate_by_library, is_cubic(job) ? 1e-5 : float_positions,
                            &result->us));
    return time_and_verify(bench, job, rotate_plainly, float_positions, &result->baseline_us);
}

static cli_status run_rotation(bench *bench, const texsurf_sampler *sampler, bench_result *result)
{
    rotation job = {.sampler = *sampler, .slices = malloc(2 * slice_bytes)};
    cli_status status = job.slices ? measure(bench, &job, result) : cli_fail_nomem();
    texsurf_kernel_release(job.baseline);
    texsurf_module_release(job.module);
    texsurf_texture_release(job.texture);
    texsurf_surface_release(job.surface);
    texsurf_array_release(job.result);
    texsurf_array_release(job.sampled);
    texsurf_array_release(job.texels);
    texsurf_image_release(job.image);
    free(job.slices);
    return status;
}

cli_status bench_resample_linear(bench *bench, bench_result *result)
{
    return run_rotation(
        bench, TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_LINEAR, .address = TEXSURF_ADDRESS_BORDER),
        result);
}

/* Mirror needs no padding, so the baseline is right at the edges too, and so are the peers. */
cli_status bench_resample_cubic(bench *bench, bench_result *result)
{
    return run_rotation(
        bench, TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_CUBIC, .address = TEXSURF_ADDRESS_MIRROR),
        result);
}
