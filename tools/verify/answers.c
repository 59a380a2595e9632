#include "verify/answers.h"

#include "cli/descriptor.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static texsurf_source rows_of(const verify_case *test)
{
    return *TEXSURF_SOURCE(.host = test->rows, .size = sizeof test->rows);
}

static texsurf_target target_at(void *values)
{
    return *TEXSURF_TARGET(.host = values, .size = VERIFY_MAX_VALUES * sizeof(uint32_t));
}

texsurf_status verify_ask_twin(const verify_case *test, uint32_t *values, texsurf_error *err)
{
    texsurf_source rows = rows_of(test);
    texsurf_target results = target_at(values);
    return texsurf_image_sample(test->image, &test->sampler, &test->view, &test->batch, &rows,
                                &results, err);
}

texsurf_status verify_ask_gpu(texsurf_context *context, const verify_case *test, uint32_t *values,
                              texsurf_error *err)
{
    texsurf_source rows = rows_of(test);
    texsurf_target results = target_at(values);
    texsurf_array *array;
    texsurf_texture *texture = NULL;
    texsurf_status status =
        texsurf_array_create_from_image(context, test->image, NULL, &array, err);
    if (status == TEXSURF_OK)
        status = texsurf_texture_create(array, &test->sampler, &test->view, &texture, err);
    if (status == TEXSURF_OK)
        status = texsurf_texture_sample(texture, &test->batch, &rows, &results, NULL, err);
    texsurf_texture_release(texture);
    texsurf_array_release(array);
    return status;
}

static double number_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

bool verify_is_within_known_limit(const verify_case *test, const uint32_t *gpu,
                                  const uint32_t *twin)
{
    texsurf_format_info format = cli_format_info(test->seen.format);
    if (!(test->traits & TRAIT_ANISOTROPY) ||
        !(format.number == TEXSURF_NUMBER_FLOAT || format.srgb))
        return false;

    size_t count = (size_t)VERIFY_ROWS * test->results;
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(number_of(twin[i])))
            largest = fmax(largest, fabs(number_of(twin[i])));
    }
    for (size_t i = 0; i < count; i++) {
        if (gpu[i] != twin[i] && !(fabs(number_of(gpu[i]) - number_of(twin[i])) <= largest / 1000))
            return false;
    }
    return true;
}

static void describe(const verify_case *test)
{
    static const char *const filters[] = {"none", "nearest", "linear"};
    const texsurf_array_desc *desc = &test->desc;
    const texsurf_sampler *sampler = &test->sampler;
    printf("The image is %s %s, %ux%ux%u, layers %u, levels %u; it is seen as %s\n",
           texsurf_shape_get_name(desc->shape), texsurf_format_get_name(desc->format), desc->width,
           desc->height, desc->depth, desc->layers, desc->levels,
           texsurf_format_get_name(test->seen.format));
    printf("The filter is %s, the mip filter %s%s; bias %.9g, clamps %.9g and %.9g\n",
           filters[sampler->filter + 1], filters[sampler->mip_filter],
           sampler->trilinear_shortcut ? " with the shortcut" : "", (double)sampler->lod_bias,
           (double)sampler->min_lod, (double)sampler->max_lod);
}

cli_status verify_explain(const verify_case *test, size_t index, uint32_t gpu, uint32_t twin)
{
    const float *row = test->rows + index / test->results * test->columns;
    describe(test);
    printf("The row, in %s coordinates, is", test->sampler.normalized ? "normalized" : "texel");
    for (uint32_t column = 0; column < test->columns; column++)
        printf(" %.9g", (double)row[column]);
    printf("\nResult %zu is 0x%08" PRIx32 " on the GPU and 0x%08" PRIx32 " on the CPU\n",
           index % test->results, gpu, twin);

    texsurf_report *report;
    texsurf_error err;
    CLI_TRY(cli_check(texsurf_report_create(&report, &err), &err));
    texsurf_status status = texsurf_image_explain_sample(test->image, &test->sampler, &test->view,
                                                         &test->batch, row, report, &err);
    puts(texsurf_report_get_log(report));
    texsurf_report_release(report);
    return cli_check(status, &err);
}
