/* What the twin promises beside the GPU's bits. */
#include "support/texels.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum {
    ROWS = 500,
    COLUMNS = 5,
    CHANNELS = 4
};

typedef float row[COLUMNS];
typedef float result[CHANNELS];

/* An image, and rows that lie in it and around it. */
typedef struct scene {
    texsurf_image *image;
    texsurf_sampler sampler;
    size_t count;
    row *rows;
} scene;

static bool is_integer(texsurf_format format)
{
    texsurf_number number = info_of(format).number;
    return number == TEXSURF_NUMBER_UINT || number == TEXSURF_NUMBER_SINT;
}

static scene create_scene(rng *rng, texsurf_shape shape, texsurf_format format, size_t count)
{
    texsurf_array_desc desc = random_desc(rng, shape, format, 9);
    bool blends = !is_integer(format);
    scene scene = {
        .image = random_image(rng, &desc),
        .sampler = *TEXSURF_SAMPLER(.filter = blends, .normalized = 1,
                                    .mip_filter = blends ? TEXSURF_MIP_FILTER_LINEAR
                                                         : TEXSURF_MIP_FILTER_NEAREST),
        .count = count,
        .rows = malloc(count * sizeof(row)),
    };
    ck_assert_ptr_nonnull(scene.rows);
    for (size_t i = 0; i < count * COLUMNS; i++)
        scene.rows[i / COLUMNS][i % COLUMNS] = (float)random_real(rng, -0.5, 1.5);
    return scene;
}

static void release_scene(scene *scene)
{
    texsurf_image_release(scene->image);
    free(scene->rows);
}

/* The caller frees the results. */
static result *sample_scene(const scene *scene, uint32_t threads)
{
    result *results = calloc(scene->count, sizeof *results);
    ASSERT_OK(
        texsurf_image_sample(scene->image, &scene->sampler, NULL,
                             TEXSURF_BATCH(.count = scene->count, .threads = threads),
                             TEXSURF_SOURCE(.host = scene->rows, .size = scene->count * sizeof(row),
                                            .stride_x = sizeof(row)),
                             TEXSURF_TARGET(.host = results, .size = scene->count * sizeof *results,
                                            .stride_x = sizeof *results),
                             &err));
    return results;
}

static void assert_same_and_free(result *a, result *b, size_t count)
{
    ck_assert_int_eq(memcmp((void *)a, (void *)b, count * sizeof *a), 0);
    free(a);
    free(b);
}

/* Trilinear and clamped, by the textbook. */
static double blend_exactly(const texsurf_image *image, uint32_t level, const row at,
                            uint32_t channel)
{
    texsurf_level_info info = level_of(image, level);
    const double sizes[] = {info.width, info.height, info.depth};
    texsurf_format format = desc_of(image).format;
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        double weight = 1;
        uint32_t index[3];
        for (int axis = 0; axis < 3; axis++) {
            double position = at[axis] * sizes[axis] - 0.5;
            double texel = floor(position) + (corner >> axis & 1);
            weight *= 1 - fabs(position - texel);
            index[axis] = (uint32_t)fmin(fmax(texel, 0), sizes[axis] - 1);
        }
        const unsigned char *texel = texel_at(image, level, index[0], index[1], index[2]);
        sum += weight * texel_value(format, texel, channel);
    }
    return sum;
}

START_TEST(a_volume_samples_near_the_textbook_value)
{
    texsurf_format format = (texsurf_format)_i;
    rng rng = {format};
    scene scene = create_scene(&rng, TEXSURF_SHAPE_3D, format, ROWS);
    result *results = sample_scene(&scene, 0);
    uint32_t last = desc_of(scene.image).levels - 1;
    double worst = 0;
    for (size_t i = 0; i < ROWS; i++) {
        double lod = fmin(fmax(scene.rows[i][3], 0), last);
        uint32_t level = (uint32_t)lod;
        for (uint32_t channel = 0; channel < info_of(format).channels; channel++) {
            double finer = blend_exactly(scene.image, level, scene.rows[i], channel);
            double coarser =
                blend_exactly(scene.image, (uint32_t)ceil(lod), scene.rows[i], channel);
            double exact = finer + (coarser - finer) * (lod - level);
            worst = fmax(worst, fabs(results[i][channel] - exact));
        }
    }
    texsurf_number number = info_of(format).number;
    double range = number == TEXSURF_NUMBER_FLOAT ? 4 : number == TEXSURF_NUMBER_SNORM ? 2 : 1;
    ck_assert_double_le(worst, 3 * range / 256);
    free(results);
    release_scene(&scene);
}
END_TEST

/* Rounding in each direction, with subnormals flushed where we know how. */
static result *sample_in_mode(const scene *scene, int rounding)
{
    fenv_t before;
    fegetenv(&before);
    fesetround(rounding);
#ifdef __x86_64__
    unsigned control = _mm_getcsr() | 0x8040;
    _mm_setcsr(control);
#endif
    result *results = sample_scene(scene, 0);
#ifdef __x86_64__
    ck_assert_uint_eq(_mm_getcsr() >> 6, control >> 6);
#endif
    ck_assert_int_eq(fegetround(), rounding);
    fesetenv(&before);
    return results;
}

START_TEST(the_callers_float_mode_does_not_matter)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    texsurf_format format = (texsurf_format)_i;
    rng rng = {format};
    for (size_t i = 0; i < 2 * COUNT_OF(modes); i++) {
        scene scene =
            create_scene(&rng, i % 2 ? TEXSURF_SHAPE_CUBE : TEXSURF_SHAPE_3D, format, ROWS);
        scene.sampler.address_x = TEXSURF_ADDRESS_BORDER;
        scene.sampler.lod_bias = (float)random_real(&rng, -1, 1);
        for (int channel = 0; channel < CHANNELS && !is_integer(format); channel++)
            scene.sampler.border[channel] = random_real(&rng, 0, 1);
        assert_same_and_free(sample_scene(&scene, 0), sample_in_mode(&scene, modes[i / 2]), ROWS);
        release_scene(&scene);
    }
}
END_TEST

START_TEST(threads_give_the_same_samples)
{
    rng rng = {(uint64_t)_i};
    texsurf_format format = _i ? TEXSURF_FORMAT_BC7 : TEXSURF_FORMAT_RG32F;
    scene scene = create_scene(&rng, TEXSURF_SHAPE_2D_LAYERED, format, 30011);
    assert_same_and_free(sample_scene(&scene, 1), sample_scene(&scene, UINT32_MAX), scene.count);
    release_scene(&scene);
}
END_TEST

/* Floats without a mip filter take a quicker way. With one, level 0 must give the same. */
START_TEST(the_quick_path_gives_the_same_samples)
{
    rng rng = {(uint64_t)_i};
    static const uint32_t masks[] = {UINT32_MAX, 0x8FFFFFFF, 0x80800001};
    scene scene =
        create_scene(&rng, TEXSURF_SHAPE_1D + (uint32_t)_i % 3, TEXSURF_FORMAT_RG32F, ROWS);
    uint32_t *words = texsurf_image_get_data(scene.image, 0);
    for (size_t i = 0; i < texsurf_image_get_size(scene.image) / sizeof *words; i++)
        words[i] = (uint32_t)random_u64(&rng) & masks[_i / 3 % 3];
    scene.sampler.address = random_between(&rng, TEXSURF_ADDRESS_CLAMP, TEXSURF_ADDRESS_BORDER);
    scene.sampler.lod_bias = -15;
    result *in_stages = sample_scene(&scene, 0);
    scene.sampler.lod_bias = 0;
    scene.sampler.mip_filter = TEXSURF_MIP_FILTER_NONE;
    assert_same_and_free(in_stages, sample_scene(&scene, 0), ROWS);
    release_scene(&scene);
}
END_TEST

START_TEST(rows_may_lie_in_columns_and_results_run_backwards)
{
    scene scene = create_scene(&(rng){1}, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_RGBA8, ROWS);
    float columns[COLUMNS][ROWS];
    for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++)
        columns[i % COLUMNS][ROWS - 1 - i / COLUMNS] = scene.rows[i / COLUMNS][i % COLUMNS];
    result *results = calloc(ROWS, sizeof *results);
    ASSERT_OK(texsurf_image_sample(scene.image, &scene.sampler, NULL, TEXSURF_BATCH(.count = ROWS),
                                   TEXSURF_SOURCE(.host = columns, .size = sizeof columns,
                                                  .stride_x = sizeof(float),
                                                  .stride_channel = sizeof columns[0]),
                                   TEXSURF_TARGET(.host = results, .size = ROWS * sizeof *results,
                                                  .offset = (ROWS - 1) * sizeof *results,
                                                  .stride_x = -(int64_t)sizeof *results),
                                   &err));
    assert_same_and_free(sample_scene(&scene, 0), results, ROWS);
    release_scene(&scene);
}
END_TEST

START_TEST(an_explanation_ends_in_the_sample)
{
    texsurf_format format = (texsurf_format)_i;
    rng rng = {format};
    texsurf_report *report;
    ASSERT_OK(texsurf_report_create(&report, &err));
    for (texsurf_shape shape = 1; shape <= LAST_SHAPE; shape++) {
        scene scene = create_scene(&rng, shape, format, 1);
        result *results = sample_scene(&scene, 0);
        texsurf_report_clear(report);
        ASSERT_OK(texsurf_image_explain_sample(scene.image, &scene.sampler, NULL, NULL,
                                               scene.rows[0], report, &err));
        for (uint32_t channel = 0; channel < info_of(format).channels; channel++) {
            uint32_t bits;
            char text[16];
            memcpy(&bits, &results[0][channel], sizeof bits);
            snprintf(text, sizeof text, "(0x%08x)", bits);
            ck_assert_ptr_nonnull(strstr(texsurf_report_get_log(report), text));
        }
        free(results);
        release_scene(&scene);
    }
    texsurf_report_release(report);
}
END_TEST

static texsurf_status try_one(const texsurf_sampler *sampler, texsurf_fetch fetch, size_t size)
{
    texsurf_image *image;
    ASSERT_OK(texsurf_image_create(
        TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_1D, .format = TEXSURF_FORMAT_R8, .width = 4),
        &image, &err));
    row at = {0};
    float value = -1;
    texsurf_status status =
        texsurf_image_sample(image, sampler, NULL, TEXSURF_BATCH(.count = 1, .fetch = fetch),
                             TEXSURF_SOURCE(.host = at, .size = size),
                             TEXSURF_TARGET(.host = &value, .size = sizeof value), &err);
    ck_assert_float_eq(value, status == TEXSURF_OK ? 0 : -1);
    texsurf_image_release(image);
    return status;
}

START_TEST(what_is_not_modelled_is_refused_by_name)
{
    texsurf_sampler sampler = *TEXSURF_SAMPLER(.normalized = true, .max_anisotropy = 2,
                                               .mip_filter = TEXSURF_MIP_FILTER_LINEAR);
    ASSERT_OK(try_one(&sampler, TEXSURF_FETCH_GRADIENT, sizeof(row)));
    sampler.trilinear_shortcut = true;
    ASSERT_RULE(try_one(&sampler, TEXSURF_FETCH_GRADIENT, sizeof(row)), NOT_MODELLED);
    ASSERT_SAYS("max_anisotropy is 2");
}
END_TEST

START_TEST(rows_that_are_not_there_are_refused)
{
    ck_assert_uint_eq(try_one(NULL, 0, sizeof(float) - 1), TEXSURF_E_INVALID);
    ASSERT_SAYS("coords");
}
END_TEST

SUITE("twin")
{
    for (int format = 1; format <= LAST_PLAIN_FORMAT; format++) {
        if (!is_integer((texsurf_format)format))
            tcase_add_loop_test(tests, a_volume_samples_near_the_textbook_value, format,
                                format + 1);
    }
    tcase_add_loop_test(tests, the_callers_float_mode_does_not_matter, 1, LAST_FORMAT + 1);
    tcase_add_loop_test(tests, threads_give_the_same_samples, 0, 2);
    tcase_add_loop_test(tests, the_quick_path_gives_the_same_samples, 0, 90);
    tcase_add_test(tests, rows_may_lie_in_columns_and_results_run_backwards);
    tcase_add_loop_test(tests, an_explanation_ends_in_the_sample, 1, LAST_PLAIN_FORMAT + 1);
    tcase_add_test(tests, what_is_not_modelled_is_refused_by_name);
    tcase_add_test(tests, rows_that_are_not_there_are_refused);
}
