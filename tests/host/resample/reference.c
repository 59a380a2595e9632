#include "reference.h"

#include <math.h>

/* What the margin's own end does to the spline has died away within the reach. */
enum {
    MARGIN = REFERENCE_REACH + 14
};

bool has_layers(texsurf_shape shape)
{
    return shape == TEXSURF_SHAPE_1D_LAYERED || shape == TEXSURF_SHAPE_2D_LAYERED;
}

texsurf_format floats_for(texsurf_format format)
{
    const texsurf_format by_channels[] = {0, TEXSURF_FORMAT_R32F, TEXSURF_FORMAT_RG32F,
                                          TEXSURF_FORMAT_RGBA32F, TEXSURF_FORMAT_RGBA32F};
    return by_channels[info_of(format).channels];
}

bool holds_integers(texsurf_format format)
{
    texsurf_number number = info_of(format).number;
    return number == TEXSURF_NUMBER_UINT || number == TEXSURF_NUMBER_SINT;
}

texsurf_sampler random_sampler(rng *rng, texsurf_filter filter, texsurf_format format)
{
    texsurf_sampler sampler = *TEXSURF_SAMPLER(.filter = filter);
    sampler.address_x = random_between(rng, TEXSURF_ADDRESS_CLAMP, TEXSURF_ADDRESS_BORDER);
    sampler.address_y = random_between(rng, TEXSURF_ADDRESS_CLAMP, TEXSURF_ADDRESS_BORDER);
    sampler.address_z = random_between(rng, TEXSURF_ADDRESS_CLAMP, TEXSURF_ADDRESS_BORDER);
    double low = info_of(format).number == TEXSURF_NUMBER_SINT ? -100 : 0;
    for (int channel = 0; channel < 4; channel++)
        sampler.border[channel] =
            holds_integers(format) ? round(random_real(rng, low, 100)) : random_real(rng, 0, 1);
    return sampler;
}

uint32_t random_matrix(rng *rng, const texsurf_array_desc *source, const texsurf_array_desc *target,
                       double most, double matrix[12])
{
    const double from[] = {source->width, source->height, source->depth};
    const double to[] = {target->width, target->height, target->depth};
    uint32_t axes = axis_count(source->shape);
    for (uint32_t axis = 0; axis < axes; axis++) {
        double *row = matrix + axis * (axes + 1);
        row[axes] = from[axis] / 2 + random_real(rng, -1, 1);
        for (uint32_t column = 0; column < axes; column++) {
            row[column] = random_real(rng, -most, most);
            row[axes] -= row[column] * to[column] / 2;
        }
    }
    return axes * (axes + 1);
}

void keep_layers(rng *rng, uint32_t axes, uint32_t axis, texsurf_sampler *sampler,
                 double matrix[12])
{
    texsurf_address *modes[] = {&sampler->address_x, &sampler->address_y, &sampler->address_z};
    *modes[axis] = TEXSURF_ADDRESS_LAYERS;
    double *row = matrix + axis * (axes + 1);
    for (uint32_t column = 0; column < axes; column++)
        row[column] = column == axis;
    row[axes] = (int)random_between(rng, 0, 4) - 2;
}

/* Walks back inside, a step at a time. Negative for the border. */
static int inside(int i, int size, texsurf_address mode)
{
    while (i < 0 || i >= size) {
        if (mode == TEXSURF_ADDRESS_BORDER)
            return -1;
        if (mode == TEXSURF_ADDRESS_MIRROR)
            i = i < 0 ? -1 - i : 2 * size - 1 - i;
        else
            i += (i < 0 ? 1 : -1) * (mode == TEXSURF_ADDRESS_WRAP ? size : 1);
    }
    return i;
}

/* Solves (c[i - 1] + 4 c[i] + c[i + 1]) / 6 = f[i] by elimination. */
static void solve_line(double *line, size_t count, size_t stride)
{
    double upper[256] = {0};
    ck_assert_uint_le(count, COUNT_OF(upper));
    for (size_t i = 0; i < count; i++) {
        upper[i] = 1 / (4 - (i ? upper[i - 1] : 0));
        line[i * stride] = (6 * line[i * stride] - (i ? line[(i - 1) * stride] : 0)) * upper[i];
    }
    for (size_t i = count - 1; i-- > 0;)
        line[i * stride] -= upper[i] * line[(i + 1) * stride];
}

static void solve(reference *made, size_t total)
{
    size_t stride = 1;
    for (uint32_t axis = 0; axis < made->axes; stride *= (size_t)made->size[axis++]) {
        size_t count = (size_t)made->size[axis];
        for (size_t line = 0; line < total / count; line++)
            solve_line(made->values + line / stride * stride * count + line % stride, count,
                       stride);
    }
}

reference make_reference(const texsurf_image *image, const texsurf_sampler *sampler, uint32_t layer,
                         uint32_t channel)
{
    texsurf_array_desc desc = desc_of(image);
    const int size[] = {(int)desc.width, (int)desc.height, (int)desc.depth};
    const texsurf_address modes[] = {sampler->address_x, sampler->address_y, sampler->address_z};
    reference made = {.filter = sampler->filter, .axes = axis_count(desc.shape)};
    size_t total = 1;
    for (uint32_t axis = 0; axis < 3; axis++)
        total *= (size_t)(made.size[axis] = axis < made.axes ? size[axis] + 2 * MARGIN : 1);

    made.values = calloc(total, sizeof *made.values);
    for (size_t i = 0; i < total; i++) {
        int at[3] = {0, 0, (int)layer};
        for (size_t axis = 0, rest = i; axis < made.axes; rest /= (size_t)made.size[axis++])
            at[axis] =
                inside((int)(rest % (size_t)made.size[axis]) - MARGIN, size[axis], modes[axis]);
        made.values[i] =
            at[0] < 0 || at[1] < 0 || at[2] < 0
                ? sampler->border[channel]
                : texel_value(desc.format,
                              texel_at(image, 0, (uint32_t)at[0], (uint32_t)at[1], (uint32_t)at[2]),
                              channel);
    }
    if (made.filter == TEXSURF_FILTER_CUBIC)
        solve(&made, total);
    return made;
}

/* The weight of a texel whose centre lies that far before the position. */
static double basis(texsurf_filter filter, double offset)
{
    if (filter == TEXSURF_FILTER_NEAREST)
        return offset >= -0.5 && offset < 0.5;
    double near = fmax(0, 1 - fabs(offset));
    double far = fmax(0, 2 - fabs(offset));
    return filter == TEXSURF_FILTER_EXACT ? near : (far * far * far - 4 * near * near * near) / 6;
}

double reference_at(const reference *reference, const double position[3])
{
    double sum = 0;
    for (int tap = 0; tap < 1 << 2 * reference->axes; tap++) {
        double weight = 1;
        int index = 0;
        for (uint32_t axis = reference->axes; axis-- > 0;) {
            int texel = (int)floor(position[axis] - 0.5) - 1 + (tap >> 2 * axis & 3);
            weight *= basis(reference->filter, position[axis] - (texel + 0.5));
            index = index * reference->size[axis] + texel + MARGIN;
        }
        sum += weight * reference->values[index];
    }
    return sum;
}
