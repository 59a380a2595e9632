/*
 * The hardware works on gradients in floats of 9 fraction bits. Doubles hold those, and every step
 * on them here is exact, so no compiler flag has a say.
 */
#include "host/sampler/gradient/gradient.h"

#include "host/sampler/cube.h"
#include "host/sampler/gradient/anisotropy.h"

enum {
    SHORT_BITS = 9,
    DOUBLE_BITS = 52,
    DOUBLE_BIAS = 1023,
    LEAST_EXPONENT = -400, /* Stands for that of 0. */
    AREA_EXPONENTS = 32,   /* A larger area is lost, and counts as 0. */
    FAR_EXPONENT = 97,     /* A coordinate of this size is far from any other. */
};

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(exponent + DOUBLE_BIAS) << DOUBLE_BITS;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static int exponent_of(double value)
{
    return TXS_MAX((int)(bits_of(value) >> DOUBLE_BITS & 0x7FF) - DOUBLE_BIAS, LEAST_EXPONENT);
}

/* Towards zero, to a multiple of that power of two. */
static double cut_at(double value, int exponent)
{
    return (double)(int64_t)(value * power_of_two(-exponent)) * power_of_two(exponent);
}

static double cut(double value)
{
    return cut_at(value, exponent_of(value) - SHORT_BITS);
}

static uint32_t significand_of(double value)
{
    return (uint32_t)(bits_of(value) >> (DOUBLE_BITS - SHORT_BITS) & 0x1FF) | 0x200;
}

/* The multiplier drops the low six bits of each partial product, and adds a constant for them. */
static double multiply(double a, double b)
{
    if (a == 0 || b == 0)
        return 0;
    uint32_t product = 448;
    for (int bit = 0; bit <= SHORT_BITS; bit++)
        product += significand_of(b) >> bit & 1 ? significand_of(a) << bit & ~63U : 0;
    double size = cut(product * power_of_two(exponent_of(a) + exponent_of(b) - 2 * SHORT_BITS));
    return (a < 0) == (b < 0) ? size : -size;
}

static double add(double a, double b)
{
    int last = TXS_MAX(exponent_of(a), exponent_of(b)) - SHORT_BITS - 1;
    return cut(cut_at(a, last) + cut_at(b, last));
}

static double scale(double size, double factor)
{
    int half_last = exponent_of(size) - SHORT_BITS + exponent_of(factor) - 1;
    return size == 0 ? 0 : cut(size * factor + power_of_two(half_last));
}

/* A length without a root: the components by size, each times a factor. */
static double length_of(const double vector[3], const double factors[3])
{
    double x = __builtin_fabs(vector[0]), y = __builtin_fabs(vector[1]);
    double z = __builtin_fabs(vector[2]);
    double low = TXS_MIN(x, y), high = TXS_MAX(x, y);
    double sizes[] = {TXS_MAX(high, z), TXS_MAX(low, TXS_MIN(high, z)), TXS_MIN(low, z)};
    int last = exponent_of(sizes[0]) - 40;
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += cut_at(scale(sizes[i], factors[i]), last);
    return cut(sum);
}

/* In steps, by the top eight fraction bits. */
static int32_t logarithm(double value)
{
    /* clang-format off */
    static const uint8_t table[256] = {
          0,   2,   4,   5,   6,   8,   9,  11,  12,  13,  15,  16,  18,  19,  20,  22,
         23,  24,  26,  27,  28,  30,  31,  32,  34,  35,  36,  38,  39,  40,  42,  43,
         44,  45,  47,  48,  49,  50,  52,  53,  54,  55,  57,  58,  59,  60,  62,  63,
         64,  65,  66,  68,  69,  70,  71,  72,  74,  75,  76,  77,  78,  79,  81,  82,
         83,  84,  85,  86,  88,  89,  90,  91,  92,  93,  94,  95,  97,  98,  99, 100,
        101, 102, 103, 104, 105, 106, 107, 109, 110, 111, 112, 113, 114, 115, 116, 117,
        118, 119, 120, 121, 122, 123, 124, 125, 126, 127, 128, 129, 130, 131, 132, 133,
        135, 136, 137, 137, 138, 139, 140, 141, 142, 143, 144, 145, 146, 147, 148, 149,
        150, 151, 152, 153, 154, 155, 156, 157, 158, 159, 160, 161, 162, 162, 163, 164,
        165, 166, 167, 168, 169, 170, 171, 172, 173, 173, 174, 175, 176, 177, 178, 179,
        180, 181, 181, 182, 183, 184, 185, 186, 187, 188, 188, 189, 190, 191, 192, 193,
        194, 195, 195, 196, 197, 198, 199, 200, 200, 201, 202, 203, 204, 205, 205, 206,
        207, 208, 209, 210, 210, 211, 212, 213, 214, 214, 215, 216, 217, 218, 218, 219,
        220, 221, 222, 222, 223, 224, 225, 226, 226, 227, 228, 229, 229, 230, 231, 232,
        233, 233, 234, 235, 236, 236, 237, 238, 239, 239, 240, 241, 242, 242, 243, 244,
        245, 245, 246, 247, 248, 248, 249, 250, 251, 251, 252, 253, 253, 254, 255, 255,
    };
    /* clang-format on */
    return exponent_of(value) * TXS_ONE + table[significand_of(value) >> 1 & 0xFF];
}

/* NaN and subnormals are 0, and infinity is only large. */
static double number_of(uint32_t bits)
{
    uint32_t magnitude = txs_float_magnitude(bits);
    if (txs_float_is_nan(bits) || magnitude >> TXS_FLOAT_FRACTION_BITS == 0)
        return 0;
    return texsurf_bits_to_float(bits - (magnitude == TXS_FLOAT_INFINITY));
}

/* The two gradients, in texels. */
typedef struct gradients {
    double along[2][3];
    bool crosses; /* One of them leads to another face of a cube. */
} gradients;

static double in_texels(const txs_sampler_state *state, uint32_t axis, double gradient)
{
    return multiply(cut(gradient), cut(state->gradients.scale[axis]));
}

/*
 * The texture unit takes gradients in 1D and 2D only. For volumes and cubes, the driver's code has
 * the neighbouring threads fetch at the ends of the gradients, and the unit subtracts their places.
 */
static void find_end(const uint32_t *row, const uint32_t *gradient, uint32_t end[3])
{
    for (int axis = 0; axis < 3; axis++)
        end[axis] = texsurf_float_to_bits(texsurf_bits_to_float(row[axis]) +
                                          texsurf_bits_to_float(gradient[axis]));
}

/* Both are first cut to one bit past the last of the larger float. */
static double subtract(double to, double from)
{
    int exponent = TXS_MAX(exponent_of(to), exponent_of(from));
    if (exponent >= FAR_EXPONENT)
        return power_of_two(FAR_EXPONENT);
    int last = exponent - TXS_FLOAT_FRACTION_BITS - 1;
    return cut_at(to, last) - cut_at(from, last);
}

static void subtract_in_volume(const txs_sampler_state *state, const uint32_t *row,
                               const uint32_t *gradient, double out[3])
{
    uint32_t end[3];
    find_end(row, gradient, end);
    for (uint32_t axis = 0; axis < 3; axis++)
        out[axis] = in_texels(state, axis, subtract(number_of(end[axis]), number_of(row[axis])));
}

/* Where a direction meets the cube whose faces lie at -1 and 1. Returns the face. */
static uint32_t meet_cube(const uint32_t direction[3], double point[3])
{
    uint32_t place[2], face = txs_cube_project(direction, place);
    const txs_cube_face *frame = &txs_cube_faces[face];
    for (int i = 0; i < 3; i++)
        point[frame->axis[i]] = frame->sign[i] * (i < 2 ? number_of(place[i]) : 1);
    return face;
}

/* In the terms of the row's face. A way over an edge is unfolded. Returns whether it leaves. */
static bool subtract_on_cube(const txs_sampler_state *state, const uint32_t *row,
                             const uint32_t *gradient, double out[3])
{
    uint32_t end[3];
    double from[3], to[3];
    find_end(row, gradient, end);
    uint32_t face = meet_cube(row, from), other = meet_cube(end, to);
    const txs_cube_face *frame = &txs_cube_faces[face];
    for (int i = 0; i < 3; i++) {
        uint32_t axis = frame->axis[i];
        out[i] = in_texels(state, 0, frame->sign[i] * subtract(to[axis], from[axis]) / 2);
    }
    for (int i = 0; i < 2; i++) {
        if (frame->axis[i] == other / 2) {
            out[i] = add(__builtin_fabs(out[i]), __builtin_fabs(out[2]));
            out[2] = 0;
        }
    }
    return other != face;
}

static gradients read_gradients(const txs_sampler_state *state, const uint32_t *row)
{
    gradients found = {0};
    const uint32_t *given = row + state->coordinates + state->shape.layered;
    for (int i = 0; i < 2; i++, given += state->coordinates) {
        if (state->shape.faces > 1)
            found.crosses |= subtract_on_cube(state, row, given, found.along[i]);
        else if (state->shape.axes == 3)
            subtract_in_volume(state, row, given, found.along[i]);
        for (uint32_t axis = 0; state->coordinates < 3 && axis < state->coordinates; axis++)
            found.along[i][axis] = in_texels(state, axis, number_of(given[axis]));
    }
    return found;
}

/*
 * The two gradients and the two diagonals stand for all the ellipse's radii. Gives the longest, and
 * returns its length.
 */
static double find_longest(const gradients *given, double longest[3])
{
    static const double factors[2][3] = {{1, 11.0 / 32, 1.0 / 4},
                                         {11.0 / 16, 121.0 / 512, 11.0 / 64}};
    const double *x = given->along[0], *y = given->along[1];
    double sign = length_of(y, factors[0]) >= length_of(x, factors[0]) ? -1 : 1, most = -1;
    for (int i = 0; i < 4; i += given->crosses ? 2 : 1) {
        double radius[3];
        for (int axis = 0; axis < 3; axis++)
            radius[axis] = i % 2 == 0 ? given->along[i / 2][axis]
                           : i == 1   ? add(x[axis], y[axis])
                                      : sign * add(x[axis], -y[axis]);
        double length = length_of(radius, factors[i % 2]);
        for (int axis = 0; length > most && axis < 3; axis++) {
            double size = scale(__builtin_fabs(radius[axis]), factors[i % 2][0]);
            longest[axis] = radius[axis] < 0 ? -size : size;
        }
        most = TXS_MAX(most, length);
    }
    return most;
}

/* Only four bits of the larger component count, and each stands for the middle of its range. */
static void find_direction(const double vector[3], int32_t direction[2])
{
    int exponent = TXS_MAX(exponent_of(vector[0]), exponent_of(vector[1]));
    uint32_t tops[2];
    for (int axis = 0; axis < 2; axis++) {
        uint32_t top = (uint32_t)(__builtin_fabs(vector[axis]) * power_of_two(3 - exponent));
        tops[axis] = exponent - exponent_of(vector[axis]) < 6 ? 2 * top + 1 : 0;
    }
    txs_find_direction(tops, (bool[]){vector[0] < 0, vector[1] < 0}, direction);
}

txs_ellipse txs_find_ellipse(const txs_sampler_state *state, const uint32_t *row)
{
    gradients given = read_gradients(state, row);
    double longest[3] = {0};
    txs_ellipse ellipse = {.major = logarithm(find_longest(&given, longest))};
    ellipse.lod = ellipse.major;
    if (state->gradients.most_ratio > 0 && !given.crosses) {
        const double *x = given.along[0], *y = given.along[1];
        double area = add(multiply(x[0], y[1]), -multiply(x[1], y[0]));
        int32_t width = logarithm(exponent_of(area) < AREA_EXPONENTS ? area : 0) - ellipse.major;
        ellipse.lod =
            (int32_t)txs_clamp(width, ellipse.major - state->gradients.most_ratio, ellipse.major);
        find_direction(longest, ellipse.direction);
    }
    ellipse.major -= state->gradients.skipped_lod;
    ellipse.lod -= state->gradients.skipped_lod;
    return ellipse;
}
