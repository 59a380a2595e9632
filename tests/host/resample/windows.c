/* The area and Lanczos filters against their definitions, in doubles. */
#include "reference.h"

#include <math.h>

static int wrap(int index, int period)
{
    return (index % period + period) % period;
}

/* A texel of level 0, anywhere. For a source without a third axis, z is the layer. */
static double value_at(const texsurf_image *image, const texsurf_sampler *sampler, const int at[3],
                       uint32_t channel)
{
    texsurf_array_desc desc = desc_of(image);
    const int sizes[] = {(int)desc.width, (int)desc.height, (int)desc.depth};
    const texsurf_address modes[] = {sampler->address_x, sampler->address_y, sampler->address_z};
    int texel[3] = {at[0], at[1], at[2]};
    for (uint32_t axis = 0; axis < axis_count(desc.shape); axis++) {
        int size = sizes[axis], mirrored = wrap(at[axis], 2 * size);
        if (modes[axis] == TEXSURF_ADDRESS_BORDER && wrap(at[axis], size) != at[axis])
            return sampler->border[channel];
        texel[axis] = modes[axis] == TEXSURF_ADDRESS_WRAP ? wrap(at[axis], size)
                      : modes[axis] == TEXSURF_ADDRESS_MIRROR
                          ? (int)fmin(mirrored, 2 * size - 1 - mirrored)
                          : (int)fmin(fmax(at[axis], 0), size - 1);
    }
    return texel_value(
        desc.format, texel_at(image, 0, (uint32_t)texel[0], (uint32_t)texel[1], (uint32_t)texel[2]),
        channel);
}

static double lanczos(double x)
{
    return x == 0 ? 1 : fabs(x) < 3 ? 3 * sin(M_PI * x) * sin(M_PI * x / 3) / pow(M_PI * x, 2) : 0;
}

static double axis_weight(texsurf_filter filter, int texel, double centre, double width)
{
    if (filter == TEXSURF_FILTER_LANCZOS)
        return lanczos((texel + 0.5 - centre) / fmax(width, 1));
    return fmax(fmin(texel + 1, centre + width / 2) - fmax(texel, centre - width / 2), 0);
}

static double scaled_value(const texsurf_image *image, const texsurf_sampler *sampler,
                           const double centre[3], const double width[3], int layer,
                           uint32_t channel)
{
    uint32_t axes = axis_count(desc_of(image).shape);
    int first[3] = {0, 0, layer}, last[3] = {0, 0, layer}, at[3];
    for (uint32_t axis = 0; axis < axes; axis++) {
        double reach =
            sampler->filter == TEXSURF_FILTER_AREA ? width[axis] / 2 : 3 * fmax(width[axis], 1);
        first[axis] = (int)floor(centre[axis] - reach);
        last[axis] = (int)floor(centre[axis] + reach);
    }
    double sum = 0, total = 0;
    for (at[2] = first[2]; at[2] <= last[2]; at[2]++) {
        for (at[1] = first[1]; at[1] <= last[1]; at[1]++) {
            for (at[0] = first[0]; at[0] <= last[0]; at[0]++) {
                double weight = 1;
                for (uint32_t axis = 0; axis < axes; axis++)
                    weight *= axis_weight(sampler->filter, at[axis], centre[axis], width[axis]);
                sum += weight * value_at(image, sampler, at, channel);
                total += weight;
            }
        }
    }
    return sum / total;
}

static texsurf_image *resampled(const texsurf_image *source, const uint32_t size[3],
                                const texsurf_sampler *sampler,
                                const texsurf_resampling *resampling)
{
    texsurf_array_desc from = desc_of(source);
    texsurf_image *target;
    ASSERT_OK(texsurf_image_create(TEXSURF_ARRAY_DESC(from.shape, floats_for(from.format), size[0],
                                                      size[1], size[2], .layers = from.layers),
                                   &target, &err));
    ASSERT_OK(texsurf_image_resample(target, NULL, source, sampler, resampling, &err));
    return target;
}

static double result_at(const texsurf_image *image, const uint32_t at[3], uint32_t channel)
{
    return texel_value(desc_of(image).format, texel_at(image, 0, at[0], at[1], at[2]), channel);
}

START_TEST(scaling_is_as_defined)
{
    static const texsurf_format formats[] = {TEXSURF_FORMAT_R8, TEXSURF_FORMAT_RG16_SNORM,
                                             TEXSURF_FORMAT_R32F, TEXSURF_FORMAT_RGBA8_SRGB,
                                             TEXSURF_FORMAT_RGBA16F};
    rng rng = {(uint64_t)_i};
    texsurf_shape shape = 1 + (uint32_t)_i / 2 % LAST_FLAT_SHAPE;
    uint32_t axes = axis_count(shape), most = axes == 1 ? 700 : axes == 2 ? 150 : 12;
    texsurf_array_desc desc =
        random_desc(&rng, shape, formats[random_between(&rng, 0, COUNT_OF(formats) - 1)], most);
    texsurf_image *source = random_image(&rng, &desc);
    texsurf_sampler sampler =
        random_sampler(&rng, TEXSURF_FILTER_AREA + (uint32_t)_i % 2, desc.format);

    /* Each axis grows or shrinks, and may be mirrored and shifted. */
    const double from[] = {desc.width, desc.height, desc.depth};
    uint32_t size[3] = {1, 1, 1};
    double matrix[12] = {0}, step[3] = {0}, shift[3] = {0}, width[3] = {0};
    for (uint32_t axis = 0; axis < axes; axis++) {
        size[axis] = random_between(&rng, axes == 1 ? 1 : 4, most);
        width[axis] = from[axis] / size[axis];
        bool mirrors = random_between(&rng, 0, 3) == 0;
        matrix[axis * (axes + 2)] = step[axis] = mirrors ? -width[axis] : width[axis];
        matrix[axis * (axes + 1) + axes] = shift[axis] =
            mirrors * from[axis] + random_real(&rng, -3, 3);
    }
    texsurf_image *target = resampled(
        source, size, &sampler,
        TEXSURF_RESAMPLING(.matrix = matrix, .matrix_count = axes * (axes + 1), .threads = 2));

    for (int trial = 0; trial < 30; trial++) {
        uint32_t at[3], channel = random_between(&rng, 0, info_of(desc.format).channels - 1);
        double centre[3];
        for (uint32_t axis = 0; axis < 3; axis++) {
            uint32_t count = axis == 2 ? size[2] * desc_of(source).layers : size[axis];
            at[axis] =
                trial < 2 ? (uint32_t)trial * (count - 1) : random_between(&rng, 0, count - 1);
            centre[axis] = step[axis] * (at[axis] + 0.5) + shift[axis];
        }
        ck_assert_double_eq_tol(result_at(target, at, channel),
                                scaled_value(source, &sampler, centre, width, (int)at[2], channel),
                                1e-4);
    }
    texsurf_image_release(source);
    texsurf_image_release(target);
}
END_TEST

static texsurf_image *random_plane(rng *rng, uint32_t width, uint32_t height)
{
    return random_image(rng,
                        TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R8, width, height));
}

START_TEST(a_turned_area_is_the_mean_over_its_parallelogram)
{
    enum {
        POINTS = 300
    };
    rng rng = {(uint64_t)_i};
    texsurf_image *source = random_plane(&rng, 23, 17);
    texsurf_sampler sampler = random_sampler(&rng, TEXSURF_FILTER_AREA, TEXSURF_FORMAT_R8);
    double m[6], most = _i % 2 ? 5 : 0.7;
    for (int i = 0; i < 6; i++)
        m[i] = i % 3 == 2 ? random_real(&rng, 0, 17) : random_real(&rng, -most, most);
    texsurf_image *target = resampled(source, (uint32_t[]){2, 1, 1}, &sampler,
                                      TEXSURF_RESAMPLING(.matrix = m, .matrix_count = 6));
    double sum = 0;
    for (int i = 0; i < POINTS * POINTS; i++) {
        double x = 1 + (i + 0.5) / (POINTS * POINTS), y = fmod(i * 0.6180339887498949, 1);
        const int at[] = {(int)floor(m[0] * x + m[1] * y + m[2]),
                          (int)floor(m[3] * x + m[4] * y + m[5]), 0};
        sum += value_at(source, &sampler, at, 0);
    }
    ck_assert_double_eq_tol(result_at(target, (uint32_t[]){1, 0, 0}, 0), sum / (POINTS * POINTS),
                            5e-4);
    texsurf_image_release(source);
    texsurf_image_release(target);
}
END_TEST

/* A slow wave must pass, and one of under three texels must go. */
START_TEST(a_turned_shrink_keeps_slow_waves_and_drops_fast_ones)
{
    rng rng = {(uint64_t)_i};
    uint32_t axes = 2 + (uint32_t)_i / 2 % 2, side = 48, depth = axes == 3 ? side : 1;
    texsurf_array_desc desc = *TEXSURF_ARRAY_DESC(axes == 3 ? TEXSURF_SHAPE_3D : TEXSURF_SHAPE_2D,
                                                  TEXSURF_FORMAT_R32F, side, side, depth);
    texsurf_image *source = random_image(&rng, &desc);
    float *texels = texsurf_image_get_data(source, 0);
    for (uint32_t i = 0; i < side * side * depth; i++)
        texels[i] = (float)(sin((i % side + 0.5) * 2 * M_PI / side) + sin(i % side * 0.75 * M_PI));

    double angle = random_real(&rng, 0, 2 * M_PI), c = 4 * cos(angle), s = 4 * sin(angle);
    const double flat[] = {c, -s, 9, s, c, 5}, deep[] = {c, 0, -s, 9, 0, 4, 0, 1, s, 0, c, 5};
    bool area = _i % 2 == 0;
    texsurf_image *target = resampled(
        source, (uint32_t[]){9, 1, 1},
        TEXSURF_SAMPLER(.filter = area ? TEXSURF_FILTER_AREA : TEXSURF_FILTER_LANCZOS,
                        .address = TEXSURF_ADDRESS_WRAP),
        TEXSURF_RESAMPLING(.matrix = axes == 3 ? deep : flat, .matrix_count = axes * (axes + 1)));
    for (uint32_t x = 0; x < 9; x++)
        ck_assert_double_eq_tol(result_at(target, (uint32_t[]){x, 0, 0}, 0),
                                sin((c * (x + 0.5) - s / 2 + 9) * 2 * M_PI / side),
                                area ? 0.3 : 0.015);
    texsurf_image_release(source);
    texsurf_image_release(target);
}
END_TEST

START_TEST(a_grid_of_coordinates_has_the_windows_of_its_matrix)
{
    rng rng = {(uint64_t)_i};
    texsurf_image *source = random_plane(&rng, 40, 30);
    texsurf_sampler sampler =
        random_sampler(&rng, TEXSURF_FILTER_AREA + (uint32_t)_i % 2, TEXSURF_FORMAT_R8);
    double m[6];
    for (int i = 0; i < 6; i++)
        m[i] = _i < 4 && i % 2 && i < 4 ? 0 : random_between(&rng, 1, 80) / 16.0;
    float coords[5][7][2];
    for (int i = 0; i < 70; i++) {
        int x = i / 2 % 7, y = i / 14;
        const double *row = i % 2 ? &m[3] : m;
        coords[y][x][i % 2] = (float)(row[0] * (x + 0.5) + row[1] * (y + 0.5) + row[2]);
    }
    const uint32_t size[] = {7, 5, 1};
    texsurf_image *mapped =
        resampled(source, size, &sampler, TEXSURF_RESAMPLING(.matrix = m, .matrix_count = 6));
    texsurf_image *given = resampled(
        source, size, &sampler,
        TEXSURF_RESAMPLING(.coords = TEXSURF_SOURCE(.host = coords, .size = sizeof coords)));
    for (uint32_t i = 0; i < 35; i++) {
        const uint32_t at[] = {i % 7, i / 7, 0};
        ck_assert_double_eq_tol(result_at(given, at, 0), result_at(mapped, at, 0), 1e-5);
    }
    texsurf_image_release(source);
    texsurf_image_release(mapped);
    texsurf_image_release(given);
}
END_TEST

START_TEST(a_texel_without_weight_takes_no_part)
{
    rng rng = {1};
    texsurf_image *source =
        random_image(&rng, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R32F, 30, 30));
    memcpy(texel_at(source, 0, 19, 20, 0), &(float){NAN}, sizeof(float));
    /* The last of these is a quarter turn. */
    const uint32_t sides[] = {9, 30, 30};
    texsurf_image *target =
        resampled(source, (uint32_t[]){sides[_i], sides[_i], 1},
                  TEXSURF_SAMPLER(.filter = _i ? TEXSURF_FILTER_LANCZOS : TEXSURF_FILTER_AREA),
                  _i < 2 ? NULL
                         : TEXSURF_RESAMPLING(.matrix = (const double[]){0, 1, 0, -1, 0, 30},
                                              .matrix_count = 6));
    int nans = 0;
    for (uint32_t i = 0; i < sides[_i] * sides[_i]; i++)
        nans += isnan(result_at(target, (uint32_t[]){i % sides[_i], i / sides[_i], 0}, 0)) != 0;
    ck_assert_int_eq(nans, 1);
    texsurf_image_release(source);
    texsurf_image_release(target);
}
END_TEST

START_TEST(a_mean_halfway_between_codes_rounds_up)
{
    unsigned char codes[2 * 255], means[255];
    for (int i = 0; i < 2 * 255; i++)
        codes[i] = (unsigned char)((i + 1) / 2);
    texsurf_image *source;
    ASSERT_OK(texsurf_image_wrap(TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_1D, TEXSURF_FORMAT_R8, 2 * 255),
                                 codes, sizeof codes, NULL, &source, &err));
    ASSERT_OK(texsurf_image_resample_to_memory(
        TEXSURF_TARGET(.host = means, .size = sizeof means),
        TEXSURF_EXTENT(.format = TEXSURF_FORMAT_R8, .width = 255), source,
        TEXSURF_SAMPLER(.filter = TEXSURF_FILTER_AREA), NULL, &err));
    for (int i = 0; i < 255; i++)
        ck_assert_int_eq(means[i], i + 1);
    texsurf_image_release(source);
}
END_TEST

SUITE("windows")
{
    tcase_add_loop_test(tests, scaling_is_as_defined, 0, 40);
    tcase_add_loop_test(tests, a_turned_area_is_the_mean_over_its_parallelogram, 0, 12);
    tcase_add_loop_test(tests, a_turned_shrink_keeps_slow_waves_and_drops_fast_ones, 0, 12);
    tcase_add_loop_test(tests, a_grid_of_coordinates_has_the_windows_of_its_matrix, 0, 12);
    tcase_add_loop_test(tests, a_texel_without_weight_takes_no_part, 0, 3);
    tcase_add_test(tests, a_mean_halfway_between_codes_rounds_up);
}
