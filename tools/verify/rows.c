/* Drawing the coordinates of a case. Half of them aim at where a rounding or a texel changes. */
#include "core/base/arithmetic.h"
#include "verify/case.h"

#include "cli/descriptor.h"

#include <string.h>

static float float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The float itself, or one of the two on either side. */
static float nudge(dice *dice, double value)
{
    float rounded = (float)value;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return rounded == 0 || one_in(dice, 2) ? rounded
                                           : float_of(bits + draw_between(dice, 0, 4) - 2);
}

static double either_sign(dice *dice, double value)
{
    return one_in(dice, 2) ? -value : value;
}

/* In texels from the edge of an axis. */
static double draw_distance(dice *dice, double size)
{
    switch (draw_between(dice, 0, 7)) {
    case 0:
        return draw_real(dice, -3 * size, 4 * size);
    case 1: {
        double edge = one_in(dice, 2) ? size : 0;
        return edge + draw_real(dice, -1.5, 1.5);
    }
    case 2:
        return (double)(int64_t)draw_real(dice, -3, 2 * size + 3) / 2;
    case 3:
    case 4:
        return (double)(int64_t)draw_real(dice, -512, 512 * (size + 1)) / 512;
    default:
        return draw_real(dice, 0, size);
    }
}

static void draw_direction(dice *dice, double size, float direction[3])
{
    double scale = one_in(dice, 3) ? 1 : draw_real(dice, 0.01, 4);
    uint32_t normal = draw_between(dice, 0, 2);
    for (uint32_t axis = 0; axis < 3; axis++) {
        double across = 2 * draw_distance(dice, size) / size - 1;
        direction[axis] = nudge(dice, scale * either_sign(dice, axis == normal ? 1 : across));
    }
}

static float draw_special_value(dice *dice)
{
    if (one_in(dice, 3))
        return verify_draw_special(dice);
    if (one_in(dice, 2))
        return float_of((uint32_t)draw_bits(dice));
    /* Around the powers of two at which an integer overflows or a fraction runs out. */
    double power = (double)(UINT64_C(1) << draw_between(dice, 0, 40));
    double factor = one_in(dice, 2) ? 1 : draw_real(dice, 1, 2);
    return nudge(dice, either_sign(dice, power * factor));
}

/* A direction of any length, down to subnormals and up to infinity. */
static void rescale(dice *dice, float direction[3])
{
    float scale = float_of(draw_between(dice, 1, 0x7F7FFFFF));
    for (uint32_t axis = 0; axis < 3; axis++)
        direction[axis] *= scale;
}

/* Gives what follows them in the row. */
static float *draw_coordinates(dice *dice, const verify_case *test, uint32_t level, float *row)
{
    const texsurf_array_desc *seen = &test->seen;
    double sizes[3] = {seen->width >> level, seen->height >> level, seen->depth >> level};
    for (uint32_t axis = 0; axis < 3; axis++)
        sizes[axis] = TXS_MAX(sizes[axis], 1);

    if (txs_is_cube(seen->shape)) {
        draw_direction(dice, sizes[0], row);
        if (test->traits & TRAIT_SPECIAL_ROWS && one_in(dice, 3))
            rescale(dice, row);
        return row + 3;
    }
    for (uint32_t axis = 0; axis < txs_shape_of(seen->shape)->axes; axis++) {
        double distance = draw_distance(dice, sizes[axis]);
        *row++ = nudge(dice, test->sampler.normalized ? distance / sizes[axis] : distance);
    }
    return row;
}

/* A component of a gradient, from -1 to 1: often 0, or of a few bits. */
static double draw_component(dice *dice)
{
    double component = draw_real(dice, -1, 1);
    return one_in(dice, 4) ? (double)(int)(component * 4.99) / 4 : component;
}

/* Two gradients of up to about 2^level texels, which are often alike or of unequal lengths. */
static void draw_gradients(dice *dice, const verify_case *test, uint32_t level, const float *at,
                           float *gradients)
{
    const texsurf_array_desc *seen = &test->seen;
    bool cube = txs_is_cube(seen->shape);
    uint32_t axes = cube ? 3 : txs_shape_of(seen->shape)->axes;
    double sizes[] = {seen->width, seen->height, cube ? seen->width : seen->depth};
    double length = 1U << level, reach = 0;
    length *= test->traits & TRAIT_ANISOTROPY ? 1U << draw_between(dice, 0, 4) : 1;
    for (uint32_t axis = 0; cube && axis < 3; axis++)
        reach = TXS_MAX(reach, at[axis] < 0 ? -at[axis] : at[axis]);

    double likeness = one_in(dice, 2) ? draw_component(dice) : 0;
    double other = 1.0 / (1U << draw_between(dice, 0, 4));
    uint32_t first = draw_between(dice, 0, 1);
    for (uint32_t axis = 0; axis < axes; axis++) {
        double scale =
            length * (cube ? 2 * reach : 1) / (test->sampler.normalized ? sizes[axis] : 1);
        double along = draw_component(dice);
        double across = other * draw_component(dice);
        gradients[first * axes + axis] = nudge(dice, scale * along);
        gradients[!first * axes + axis] = nudge(dice, scale * (likeness * along + across));
    }
}

static void draw_row(dice *dice, const verify_case *test, float *row)
{
    double levels = test->seen.levels;
    double lod = test->sampler.mip_filter ? draw_real(dice, -0.5, levels - 0.5) : 0;
    float *rest = draw_coordinates(dice, test, (uint32_t)(lod + 0.5), row);
    if (txs_is_layered(test->seen.shape))
        *rest++ = nudge(dice, (double)(int)draw_real(dice, -4, 4.0 * test->seen.layers + 4) / 4);
    if (test->traits & TRAIT_GRADIENT) {
        draw_gradients(dice, test, (uint32_t)(lod + 0.5), row, rest);
    } else if (test->sampler.mip_filter) {
        lod -= one_in(dice, 2) ? test->sampler.lod_bias : 0;
        *rest = nudge(dice, one_in(dice, 3) ? (double)(int)(lod * 512) / 512 : lod);
    }
    for (uint32_t column = 0; column < test->columns; column++) {
        if (test->traits & TRAIT_SPECIAL_ROWS && one_in(dice, 3))
            row[column] = draw_special_value(dice);
    }
}

void verify_draw_rows(dice *dice, verify_case *test)
{
    for (size_t i = 0; i < VERIFY_ROWS; i++)
        draw_row(dice, test, test->rows + i * test->columns);
}
