#include "host/resample/interpolate.h"

#include "resample/interpolation.h"

_Static_assert((int)TXS_CLAMP == (int)TEXSURF_ADDRESS_CLAMP &&
                   (int)TXS_BORDER == (int)TEXSURF_ADDRESS_BORDER,
               "the kernels number the address modes alike");

typedef struct axis_taps {
    int count;
    int texel[4];
    float weight[4];
    float border;
} axis_taps;

txs_grid txs_grid_of(const void *texels, texsurf_format format)
{
    const txs_format *row = txs_format_of(format);
    txs_grid grid = {.texels = texels, .texel_bytes = row->block_bytes, .channels = row->channels};
    for (uint32_t channel = 0; channel < grid.channels; channel++)
        grid.channel[channel] = txs_channel_of(format, channel, TXS_BY_VALUE);
    return grid;
}

static axis_taps find_taps(texsurf_filter filter, double position, int size, texsurf_address mode)
{
    axis_taps taps = {.count = 1, .weight = {1}};
    int first;
    if (filter == TEXSURF_FILTER_NEAREST) {
        first = txs_split_position(position, 0).texel;
    } else if (filter == TEXSURF_FILTER_EXACT) {
        txs_split at = txs_split_position(position, 0.5);
        first = at.texel;
        taps = (axis_taps){.count = 2, .weight = {1 - at.fraction, at.fraction}};
    } else {
        txs_cubic_taps cubic = txs_find_cubic_taps(position, size, mode);
        first = cubic.first;
        taps = (axis_taps){.count = 4, .border = cubic.border};
        memcpy(taps.weight, cubic.weights, sizeof taps.weight);
    }
    for (int i = 0; i < taps.count; i++)
        taps.texel[i] = txs_address(first + i, size, mode);
    return taps;
}

static double read_channel(const txs_channel *channel, const unsigned char *texel)
{
    if (channel->storage == TXS_STORAGE_FLOAT)
        return texsurf_bits_to_float(txs_load_word(texel, channel->index));
    double number;
    txs_channel_read(channel, texel, 1, &number);
    return number;
}

/* One channel of a row, which is NULL in the border. Sums start from -0, which keeps any zero. */
static double sum_row(const txs_grid *grid, const unsigned char *row, const axis_taps *x,
                      uint32_t channel, double border)
{
    double sum = -0.0;
    for (int i = 0; i < x->count; i++) {
        bool beyond = !row || x->texel[i] == TXS_BEYOND;
        sum +=
            x->weight[i] * (beyond ? border
                                   : read_channel(&grid->channel[channel],
                                                  row + (size_t)x->texel[i] * grid->texel_bytes));
    }
    return sum;
}

void txs_interpolate(const txs_resample_plan *plan, const txs_grid *grid, const double position[3],
                     uint32_t layer, double value[4])
{
    axis_taps taps[3] = {[1] = {.count = 1, .weight = {1}},
                         [2] = {.count = 1, .texel = {(int)layer}, .weight = {1}}};
    float border_share = 0;
    for (uint32_t axis = 0; axis < plan->axes; axis++) {
        taps[axis] =
            find_taps(plan->filter, position[axis], (int)plan->size[axis], plan->address[axis]);
        border_share = txs_join_shares(border_share, taps[axis].border);
    }
    for (uint32_t channel = 0; channel < grid->channels; channel++)
        value[channel] = border_share != 0 ? border_share * plan->border[channel] : -0.0;

    size_t row_bytes = (size_t)plan->size[0] * grid->texel_bytes;
    for (int k = 0; k < taps[2].count; k++) {
        for (int j = 0; j < taps[1].count; j++) {
            int y = taps[1].texel[j];
            int z = taps[2].texel[k];
            const unsigned char *row =
                y == TXS_BEYOND || z == TXS_BEYOND
                    ? NULL
                    : grid->texels + ((size_t)z * plan->size[1] + (size_t)y) * row_bytes;
            double weight = (double)taps[2].weight[k] * taps[1].weight[j];
            for (uint32_t channel = 0; channel < grid->channels; channel++)
                value[channel] +=
                    weight * sum_row(grid, row, &taps[0], channel, plan->border[channel]);
        }
    }
}
