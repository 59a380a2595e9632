/* The model of a copy, and the comparison with the model's bytes. */
#include "cuda/random/random.h"

#include <math.h>

grid tight_grid(texsurf_format format, const uint32_t count[3])
{
    texsurf_format_info info = info_of(format);
    uint32_t channels = info.channel_bits ? info.channels : 1;
    int64_t row = (int64_t)info.block_bytes * count[0];
    return (grid){.format = format,
                  .count = {count[0], count[1], count[2]},
                  .channels = channels,
                  .channel_bytes = info.block_bytes / channels,
                  .stride_channel = info.block_bytes / channels,
                  .stride = {info.block_bytes, row, row * count[1]}};
}

size_t tight_bytes(const grid *grid)
{
    return (size_t)grid->channels * grid->channel_bytes * grid->count[0] * grid->count[1] *
           grid->count[2];
}

int64_t slice_offset(const grid *grid, uint32_t slice)
{
    return grid->first +
           (grid->faces ? slice / grid->faces * 6 + slice % grid->faces : slice) * grid->stride[2];
}

static int64_t row_offset(const grid *grid, uint32_t row)
{
    return slice_offset(grid, row / grid->count[1]) + row % grid->count[1] * grid->stride[1];
}

static uint32_t opaque_bits(texsurf_format format)
{
    texsurf_format_info info = info_of(format);
    if (info.number == TEXSURF_NUMBER_FLOAT)
        return info.channel_bits == 16 ? 0x3C00 : 0x3F800000;
    bool is_signed = info.number == TEXSURF_NUMBER_SNORM || info.number == TEXSURF_NUMBER_SINT;
    return (uint32_t)((UINT64_C(1) << (info.channel_bits - is_signed)) - 1);
}

static bool has_packed_rows(const grid *grid)
{
    return grid->stride_channel == grid->channel_bytes &&
           grid->stride[0] == grid->channels * grid->channel_bytes;
}

void copy_texels(unsigned char *to, const grid *to_grid, const unsigned char *from,
                 const grid *from_grid)
{
    const uint32_t *count = to_grid->count;
    const size_t bytes = to_grid->channel_bytes;
    bool packed = has_packed_rows(to_grid) && has_packed_rows(from_grid) &&
                  to_grid->stride[0] == from_grid->stride[0];
    const uint32_t missing[4] = {0, 0, 0,
                                 to_grid->channels == 4 ? opaque_bits(to_grid->format) : 0};

    for (uint32_t row = 0; row < count[1] * count[2]; row++) {
        unsigned char *to_row = to + row_offset(to_grid, row);
        const unsigned char *from_row = from + row_offset(from_grid, row);
        if (packed) {
            memcpy(to_row, from_row, count[0] * (size_t)to_grid->stride[0]);
            continue;
        }
        for (uint32_t channel = 0; channel < to_grid->channels; channel++) {
            bool given = channel < from_grid->channels;
            const unsigned char *in = given ? from_row + channel * from_grid->stride_channel
                                            : (const unsigned char *)&missing[channel];
            unsigned char *out = to_row + channel * to_grid->stride_channel;
            int64_t in_step = given ? from_grid->stride[0] : 0;
            int64_t out_step = to_grid->stride[0];
            for (int64_t x = 0; x < count[0]; x++) {
                for (size_t i = 0; i < bytes; i++)
                    /* NOLINTNEXTLINE(clang-analyzer-core.*): a channel has at most four bytes. */
                    (out + x * out_step)[i] = (in + x * in_step)[i];
            }
        }
    }
}

/* The numbers are as stored, so codes unless the format has floats. */
static bool is_near(const texsurf_format_info *info, double got, double want,
                    const tolerance *tolerance)
{
    if (isnan(got) && isnan(want))
        return true;
    if (tolerance->value == 0 && !tolerance->step)
        return false;
    if (!isfinite(got) || !isfinite(want))
        return !isfinite(got) && !isfinite(want);
    if (info->number != TEXSURF_NUMBER_FLOAT)
        return fabs(got - want) <= 1;
    double step = info->channel_bits == 16 ? fabs(want) * 0x1p-10 + 0x1p-24 : 0;
    return fabs(got - want) <= tolerance->value + step;
}

static double number_at(const grid *grid, const texsurf_format_info *info,
                        const unsigned char *bytes, uint32_t part)
{
    /* Nearly all floats of a cubic filter come here, and stored_number() is slow. */
    if (info->number != TEXSURF_NUMBER_FLOAT || info->channel_bits != 32)
        return stored_number(grid->format, bytes, part);
    float value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

/* A row's channels count on from texel to texel. */
static int64_t channel_offset(const grid *grid, uint32_t i)
{
    return i / grid->channels * grid->stride[0] + i % grid->channels * grid->stride_channel;
}

static void tell_channel(worker *worker, const grid *grid, uint32_t row, uint32_t i)
{
    uint32_t x = i / grid->channels;
    tell(worker, "  first wrong: channel %u of texel %u, %u, %u", i % grid->channels, x,
         row % grid->count[1], row / grid->count[1]);
    const float *coords =
        (const float *)worker->scratch[0] + ((size_t)row * grid->count[0] + x) * worker->columns;
    for (unsigned column = 0; column < worker->columns; column++)
        tell(worker, "%s %.9g", column ? "" : ", at", coords[column]);
    tell(worker, "\n");
}

static void take_near_texels(worker *worker, const unsigned char *got, unsigned char *model,
                             const grid *grid, const tolerance *tolerance)
{
    texsurf_format_info info = info_of(grid->format);
    uint32_t parts = info.channel_bits ? 1 : info.channels;
    for (uint32_t row = 0; row < grid->count[1] * grid->count[2]; row++) {
        int64_t start = row_offset(grid, row);
        for (uint32_t i = 0; i < grid->count[0] * grid->channels; i++) {
            int64_t at = start + channel_offset(grid, i);
            if (memcmp(got + at, model + at, grid->channel_bytes) == 0)
                continue;
            for (uint32_t part = 0; part < parts; part++) {
                double is = number_at(grid, &info, got + at, part);
                double want = number_at(grid, &info, model + at, part);
                if (is_near(&info, is, want, tolerance))
                    continue;
                tell_channel(worker, grid, row, i);
                differ(worker, "a channel is %.9g, not %.9g", is, want);
            }
            memcpy(model + at, got + at, grid->channel_bytes);
        }
    }
}

/* Say which texel has that byte, if any. */
static void tell_place(worker *worker, const grid *grid, int64_t byte)
{
    for (uint32_t row = 0; row < grid->count[1] * grid->count[2]; row++) {
        int64_t start = row_offset(grid, row);
        for (uint32_t i = 0; i < grid->count[0] * grid->channels; i++) {
            int64_t at = start + channel_offset(grid, i);
            if (byte >= at && byte < at + grid->channel_bytes) {
                tell_channel(worker, grid, row, i);
                return;
            }
        }
    }
    tell(worker, "  first wrong: a byte outside the texels\n");
}

void compare(worker *worker, const char *what, const unsigned char *got, unsigned char *model,
             size_t size, const grid *grid, const tolerance *tolerance)
{
    if (tolerance && memcmp(got, model, size) != 0)
        take_near_texels(worker, got, model, grid, tolerance);
    if (memcmp(got, model, size) == 0)
        return;

    size_t first = 0;
    size_t wrong = 0;
    for (size_t i = size; i-- > 0;) {
        first = got[i] != model[i] ? i : first;
        wrong += got[i] != model[i];
    }
    tell_place(worker, grid, (int64_t)first);
    differ(worker, "%zu of %zu bytes of %s differ; byte %zu is 0x%02x, not 0x%02x", wrong, size,
           what, first, got[first], model[first]);
}
