/* A transform as a matrix and a size. The library links no libm, so this does without. */
#include "core/base/arithmetic.h"
#include "core/geometry/geometry.h"

#include <float.h>

enum {
    SHIFT = 3 /* The column after those of the axes. */
};

/* From the target to the source, always in three dimensions. Spare axes have one texel. */
typedef struct affine {
    double at[3][4];
} affine;

static const affine identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

typedef struct plan {
    texsurf_transform asked;
    uint32_t axes;
    double source[3], target[3]; /* The sizes. */
    affine map;
} plan;

#define refuse(err, ...) txs_fail_rule(err, TEXSURF_RULE_TRANSFORM, __VA_ARGS__)

static bool is_any_set(const double numbers[3])
{
    return numbers[0] != 0 || numbers[1] != 0 || numbers[2] != 0;
}

static bool is_within(double number, double limit)
{
    return number >= -limit && number <= limit;
}

static texsurf_status check_numbers(const char *name, const double *numbers, uint32_t count,
                                    double limit, texsurf_error *err)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!is_within(numbers[i], limit))
            return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_MATRIX,
                                 "%s has %g; its numbers must lie within %g of 0", name, numbers[i],
                                 limit);
    }
    return TEXSURF_OK;
}

static texsurf_status check_transform(const plan *plan, texsurf_error *err)
{
    const texsurf_transform *asked = &plan->asked;
    bool has_matrix = asked->matrix || asked->matrix_count;
    if (has_matrix && (is_any_set(asked->rotation) || is_any_set(asked->scale)))
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "there is a matrix, and a rotation or a scale too: keep one kind");
    if (asked->fit && (asked->size[0] || is_any_set(asked->offset)))
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "fit chooses the size and the offset: leave those out");
    if (!asked->matrix && (has_matrix || is_any_set(asked->offset)))
        return txs_fail_null(err, "transform.matrix");
    if (plan->axes < 3 && (asked->rotation[0] != 0 || asked->rotation[1] != 0))
        return refuse(err, "a rotation about x or y needs a volume: give one angle, about z");
    if (plan->axes == 1 && asked->rotation[2] != 0)
        return refuse(err, "a 1D source cannot be rotated: leave the angle out");
    for (uint32_t axis = 0; axis < 3; axis++) {
        bool used = axis < plan->axes;
        if (used ? !asked->size[axis] != !asked->size[0]
                 : asked->size[axis] > 1 || asked->scale[axis] != 0 || asked->offset[axis] != 0)
            return refuse(err,
                          "the size, scale or offset does not suit a %uD source: give a number for "
                          "each of its axes",
                          plan->axes);
        if (asked->scale[axis] < 0)
            return refuse(err, "scale has %g; a factor is above 0: mirror with a matrix",
                          asked->scale[axis]);
    }
    TXS_TRY(check_numbers("offset", asked->offset, 3, FLT_MAX, err));
    TXS_TRY(check_numbers("rotation", asked->rotation, 3, 1e15, err));
    return check_numbers("scale", asked->scale, 3, UINT32_MAX, err);
}

static texsurf_status check_matrix(const plan *plan, texsurf_error *err)
{
    const texsurf_transform *asked = &plan->asked;
    uint32_t n = plan->axes, count = asked->matrix_count;
    bool is_diagonal = count == n && asked->convention == TEXSURF_CONVENTION_SCIPY;
    if (!is_diagonal && count != n * n && count != n * (n + 1) && count != (n + 1) * (n + 1))
        return txs_fail_rule(err, TEXSURF_RULE_RESAMPLE_MATRIX,
                             "the matrix has %u numbers; a %uD source takes %ux%u, %ux%u or %ux%u: "
                             "give one of those, row by row",
                             count, n, n, n + 1, n + 1, n + 1, n, n);
    for (uint32_t i = n * (n + 1); i < count; i++) {
        /* The row of an inverted matrix is off by rounding. */
        if (!is_within(asked->matrix[i] - (i + 1 == count), 1e-9))
            return txs_fail_rule(
                err, TEXSURF_RULE_RESAMPLE_MATRIX,
                "the matrix has %g in its last row, which must be %.*s1: transpose "
                "it if that row holds the shift, and give a perspective as "
                "coordinates",
                asked->matrix[i], 3 * (int)n, "0, 0, 0, ");
    }
    return check_numbers("the matrix", asked->matrix, count, FLT_MAX, err);
}

static void take_matrix(plan *plan)
{
    const texsurf_transform *asked = &plan->asked;
    size_t n = plan->axes;
    size_t columns = asked->matrix_count > n * n ? n + 1 : n;
    double half = txs_shift_from(asked->convention);
    for (uint32_t axis = 0; axis < n; axis++) {
        double *ours = plan->map.at[axis];
        size_t row = txs_place_in(asked->convention, axis, plan->axes);
        ours[SHIFT] =
            asked->offset[row] + half + (columns > n ? asked->matrix[row * columns + n] : 0);
        for (uint32_t other = 0; other < n; other++) {
            size_t column = txs_place_in(asked->convention, other, plan->axes);
            if (asked->matrix_count == n)
                ours[other] = row == column ? asked->matrix[row] : 0;
            else
                ours[other] = asked->matrix[row * columns + column];
            ours[SHIFT] -= half * ours[other];
        }
    }
}

/* Whole quarter turns are taken out first, which keeps them exact and the series short. */
static void sine_and_cosine(double degrees, double *sine, double *cosine)
{
    int64_t quarters = (int64_t)(degrees / 90 + (degrees < 0 ? -0.5 : 0.5));
    double x = (degrees - 90 * (double)quarters) * (3.14159265358979323846 / 180);
    double s = 1, c = 1;
    for (int power = 20; power > 0; power -= 2) {
        s = 1 - s * x * x / (power * (power + 1));
        c = 1 - c * x * x / (power * (power - 1));
    }
    const double cycle[] = {s * x, c, -s * x, -c};
    *sine = cycle[(uint64_t)quarters % 4];
    *cosine = cycle[((uint64_t)quarters + 1) % 4];
}

/* The map runs from the target, so it undoes the last turn first. */
static void turn(plan *plan)
{
    for (int axis = 2; axis >= 0; axis--) {
        double sine, cosine;
        sine_and_cosine(plan->asked.rotation[axis], &sine, &cosine);
        double *first = plan->map.at[(axis + 1) % 3], *second = plan->map.at[(axis + 2) % 3];
        for (int column = 0; column < 3; column++) {
            double turned = cosine * first[column] - sine * second[column];
            second[column] = sine * first[column] + cosine * second[column];
            first[column] = turned;
        }
    }
}

/* To nearest, with ties to even as in Python. A size past all limits stays as it is. */
static double round_size(double size)
{
    if (!is_within(size, UINT32_MAX))
        return size;
    uint64_t whole = (uint64_t)size;
    double rest = size - (double)whole;
    return TXS_MAX((double)(whole + (rest > 0.5 || (rest == 0.5 && whole % 2 != 0))), 1);
}

static void scale(plan *plan)
{
    const texsurf_transform *asked = &plan->asked;
    bool stretches = !is_any_set(asked->scale) && !is_any_set(asked->rotation);
    for (uint32_t axis = 0; axis < plan->axes; axis++) {
        double factor = asked->scale[txs_place_in(asked->convention, axis, plan->axes)];
        factor = factor != 0 ? factor : asked->scale[0] != 0 ? asked->scale[0] : 1;
        if (!asked->size[0])
            plan->target[axis] = round_size(plan->source[axis] * factor);
        double step =
            !asked->size[0] || stretches ? plan->source[axis] / plan->target[axis] : 1 / factor;
        for (int column = 0; column < 3; column++)
            plan->map.at[axis][column] *= step;
    }
}

static double cofactor(const affine *map, int row, int column)
{
    const double *a = map->at[(row + 1) % 3], *b = map->at[(row + 2) % 3];
    int i = (column + 1) % 3, j = (column + 2) % 3;
    return a[i] * b[j] - a[j] * b[i];
}

/* The target becomes the box around the source, as the inverse map places that. */
static texsurf_status fit(plan *plan, texsurf_error *err)
{
    double determinant = 0;
    for (int column = 0; column < 3; column++)
        determinant += plan->map.at[0][column] * cofactor(&plan->map, 0, column);
    if (determinant == 0)
        return refuse(err, "the matrix has no inverse, so no size would fit: give the size");
    for (int axis = 0; axis < (int)plan->axes; axis++) {
        double extent = 0;
        for (int row = 0; row < 3; row++)
            extent +=
                __builtin_fabs(cofactor(&plan->map, row, axis) / determinant) * plan->source[row];
        plan->target[axis] = round_size(extent);
    }
    return TEXSURF_OK;
}

static void join_centres(plan *plan)
{
    for (int axis = 0; axis < 3; axis++) {
        double *row = plan->map.at[axis];
        row[SHIFT] = plan->source[axis] / 2;
        for (int column = 0; column < 3; column++)
            row[SHIFT] -= row[column] * plan->target[column] / 2;
    }
}

static texsurf_status make_map(plan *plan, texsurf_error *err)
{
    const texsurf_transform *asked = &plan->asked;
    TXS_TRY(check_transform(plan, err));
    for (uint32_t axis = 0; axis < 3; axis++)
        plan->target[axis] = asked->size[axis] ? asked->size[axis] : plan->source[axis];
    if (asked->matrix) {
        TXS_TRY(check_matrix(plan, err));
        take_matrix(plan);
    } else {
        turn(plan);
        scale(plan);
    }
    if (asked->fit)
        TXS_TRY(fit(plan, err));
    if (asked->fit || is_any_set(asked->rotation) || (is_any_set(asked->scale) && asked->size[0]))
        join_centres(plan);
    return TEXSURF_OK;
}

texsurf_status texsurf_transform_resolve(const texsurf_transform *transform,
                                         const texsurf_array_desc *source, texsurf_mapping *mapping,
                                         size_t size, texsurf_error *err)
{
    TXS_REQUIRE(mapping, err);
    texsurf_array_desc desc;
    TXS_TRY(texsurf_array_desc_resolve(source, &desc, sizeof desc, err));
    plan plan = {.axes = txs_shape_of(desc.shape)->axes,
                 .source = {desc.width, desc.height, desc.depth},
                 .map = identity};
    TXS_TRY(TXS_STRUCT_READ(&plan.asked, transform, err));
    TXS_TRY(txs_check_geometry(plan.asked.convention, plan.asked.reserved, desc.shape, err));
    TXS_TRY(make_map(&plan, err));

    texsurf_mapping ours = {.size = {1, 1, 1}};
    for (uint32_t axis = 0; axis < plan.axes; axis++) {
        if (!is_within(plan.target[axis], UINT32_MAX))
            return refuse(err,
                          "the target would be %g texels long; 32 bits count an axis: shrink it",
                          plan.target[axis]);
        ours.size[axis] = (uint32_t)plan.target[axis];
        for (uint32_t column = 0; column <= plan.axes; column++)
            ours.matrix[ours.matrix_count++] =
                plan.map.at[axis][column < plan.axes ? column : SHIFT];
    }
    txs_struct_write(mapping, size, &ours, sizeof ours);
    return TEXSURF_OK;
}
