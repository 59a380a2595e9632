/* What the command's comparisons with SciPy leave open: exact values, and a C caller's mistakes. */
#include "support/test.h"

#include <math.h>

static const texsurf_array_desc plane = {sizeof plane, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R8,
                                         .width = 7, .height = 5};
static texsurf_mapping mapping;

static texsurf_status resolve(const texsurf_transform *transform)
{
    return texsurf_transform_resolve(transform, &plane, &mapping, sizeof mapping, &err);
}

START_TEST(a_quarter_turn_is_exact)
{
    ASSERT_OK(resolve(TEXSURF_TRANSFORM(.rotation = {0, 0, 90 - 720}, .fit = 1)));
    ck_assert(mapping.size[0] == 5 && mapping.size[1] == 7 && mapping.matrix_count == 6);
    const double wanted[] = {0, -1, 7, 1, 0, 0};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        ck_assert_double_eq(mapping.matrix[i], wanted[i]);
}
END_TEST

START_TEST(any_turn_agrees_with_libm)
{
    rng rng = {1};
    for (int i = 0; i < 1000; i++) {
        double degrees = random_real(&rng, -400, 400);
        ASSERT_OK(resolve(TEXSURF_TRANSFORM(.rotation = {0, 0, degrees})));
        ck_assert_double_eq_tol(mapping.matrix[0], cos(degrees * M_PI / 180), 1e-14);
        ck_assert_double_eq_tol(mapping.matrix[3], sin(degrees * M_PI / 180), 1e-14);
    }
}
END_TEST

START_TEST(numbers_that_do_not_suit_are_refused)
{
    const double matrix[] = {1, 0, 0, 0, 1, 0};
    ASSERT_RULE(resolve(TEXSURF_TRANSFORM(.matrix_count = 6)), NULL_ARG);
    ASSERT_RULE(resolve(TEXSURF_TRANSFORM(.matrix = matrix, .matrix_count = 5)), RESAMPLE_MATRIX);
    ASSERT_RULE(resolve(TEXSURF_TRANSFORM(.matrix = matrix, .matrix_count = 6, .scale = {2})),
                CONFLICTING_FIELDS);
    ASSERT_RULE(resolve(TEXSURF_TRANSFORM(.fit = 1, .size = {4, 4})), CONFLICTING_FIELDS);
    ASSERT_RULE(resolve(TEXSURF_TRANSFORM(.size = {4})), TRANSFORM);
    ASSERT_RULE(resolve(TEXSURF_TRANSFORM(.scale = {-1})), TRANSFORM);
    ASSERT_RULE(resolve(TEXSURF_TRANSFORM(.rotation = {0, 0, NAN})), RESAMPLE_MATRIX);
    ASSERT_RULE(resolve(TEXSURF_TRANSFORM(.convention = 2)), UNKNOWN_VALUE);

    float numbers[2] = {0};
    const texsurf_vectors *one = TEXSURF_VECTORS(.data = numbers, .count = 1);
    ASSERT_OK(resolve(TEXSURF_TRANSFORM(.scale = {2})));
    ASSERT_RULE(texsurf_coords_from_displacements(one, &plane, &mapping, numbers, &err), TRANSFORM);
    ASSERT_SAYS("140 texels");
    ASSERT_RULE(texsurf_coords_from_points(one, TEXSURF_SHAPE_CUBE, numbers, &err), TRANSFORM);
}
END_TEST

SUITE("geometry")
{
    tcase_add_test(tests, a_quarter_turn_is_exact);
    tcase_add_test(tests, any_turn_agrees_with_libm);
    tcase_add_test(tests, numbers_that_do_not_suit_are_refused);
}
