/*
 * Scaling by the area or the Lanczos filter: first down the source's rows and slices, a strip of
 * columns at a time, and then across. Several rows of the target share each row that is decoded.
 */
#include "blend/meaning.h"
#include "host/resample/blending.h"

enum {
    ROWS = TXS_SCALED_ROWS,
    STRIP = 128 /* Compilers vectorize loops of a fixed length at -O2. */
};

typedef struct span {
    int first, last;
} span;

typedef struct scaling {
    const txs_blend_mode *mode;
    const txs_blend_map *map;
    const unsigned char *texels; /* Of the layer. */
    size_t texel_bytes;
    uint32_t channel_count;
    txs_channel channels[4];
    unsigned meaning;
    uint32_t rows;
    txs_split row_positions[ROWS];
    txs_split slice_position;
} scaling;

/* An axis that the source lacks has one texel, of weight 1. */
static txs_split position_of(const scaling *job, int axis, int texel)
{
    return axis < job->mode->axes ? txs_scaled_position(job->map, axis, texel) : (txs_split){0, 0};
}

/* What the windows from one texel of the target to another cover. The map may mirror. */
static span span_between(const scaling *job, int axis, txs_split from, txs_split to)
{
    float reach = axis < job->mode->axes ? job->map->window.reach[axis] : 1;
    return (span){TXS_MIN(txs_first_within(from, reach), txs_first_within(to, reach)),
                  TXS_MAX(txs_last_within(from, reach), txs_last_within(to, reach))};
}

static double weight_of(const scaling *job, int axis, txs_split at, int texel)
{
    if (axis >= job->mode->axes)
        return 1;
    return txs_axis_weight(job->mode->filter, &job->map->window, axis, txs_offset_to(at, texel));
}

static int address_of(const scaling *job, int axis, int texel)
{
    return txs_address(texel, job->map->size[axis], job->mode->address[axis]);
}

static void make_blendable(const scaling *job, double values[4][STRIP], int column)
{
    float texel[4];
    for (int c = 0; c < 4; c++)
        texel[c] = (float)values[c][column];
    txs_to_blendable(job->meaning, (int)job->channel_count, texel);
    for (int c = 0; c < 4; c++)
        values[c][column] = texel[c];
}

/* The values of so many columns from `first` on. A row that is NULL lies in the border. */
static void read_strip(const scaling *job, const unsigned char *row, int first, int count,
                       double values[4][STRIP])
{
    int width = job->map->size[0];
    for (int done = 0, run; done < count; done += run) {
        int x = row ? address_of(job, 0, first + done) : TXS_BEYOND;
        run = x != TXS_BEYOND && x == first + done ? TXS_MIN(count - done, width - x) : 1;
        for (uint32_t c = 0; c < job->channel_count; c++) {
            if (x == TXS_BEYOND)
                values[c][done] = job->map->border[c];
            else
                txs_channel_read(&job->channels[c], row + (size_t)x * job->texel_bytes,
                                 (uint32_t)run, &values[c][done]);
        }
        for (int i = 0; job->meaning && x != TXS_BEYOND && i < run; i++)
            make_blendable(job, values, done + i);
    }
}

static const unsigned char *row_at(const scaling *job, int y, int z)
{
    const int *size = job->map->size;
    y = address_of(job, 1, y);
    z = address_of(job, 2, z);
    if (y == TXS_BEYOND || z == TXS_BEYOND)
        return NULL;
    size_t row = (size_t)z * (size_t)size[1] + (size_t)y;
    return job->texels + row * (size_t)size[0] * job->texel_bytes;
}

static void add_strip(double *restrict sums, double weight, const double *restrict values)
{
    for (int i = 0; i < STRIP; i++)
        sums[i] += weight * values[i];
}

/* For each row of the target, the weighted sums of those columns, and the sum of the weights. */
static void sum_down(const scaling *job, int first, int count, double sums[ROWS][4][STRIP],
                     double totals[ROWS])
{
    span ys = span_between(job, 1, job->row_positions[0], job->row_positions[job->rows - 1]);
    span zs = span_between(job, 2, job->slice_position, job->slice_position);
    double values[4][STRIP] = {{0}};
    for (uint32_t row = 0; row < job->rows; row++) {
        memset(sums[row], 0, job->channel_count * sizeof *sums[row]);
        totals[row] = 0;
    }
    for (int z = zs.first; z <= zs.last; z++) {
        double slice_weight = weight_of(job, 2, job->slice_position, z);
        for (int y = ys.first; y <= ys.last; y++) {
            read_strip(job, row_at(job, y, z), first, count, values);
            for (uint32_t row = 0; row < job->rows; row++) {
                double weight = slice_weight * weight_of(job, 1, job->row_positions[row], y);
                totals[row] += weight;
                for (uint32_t c = 0; weight != 0 && c < job->channel_count; c++)
                    add_strip(sums[row][c], weight, values[c]);
            }
        }
    }
}

/* Add what a strip holds of one column's window to that column. Returns the weights' sum. */
static double sum_across(const scaling *job, txs_split at, span strip, double sums[ROWS][4][STRIP],
                         uint32_t column, double (*values)[4][TXS_POINTS])
{
    span own = span_between(job, 0, at, at);
    double total = 0;
    for (int x = TXS_MAX(own.first, strip.first); x <= TXS_MIN(own.last, strip.last); x++) {
        double weight = weight_of(job, 0, at, x);
        total += weight;
        for (uint32_t c = 0; weight != 0 && c < job->channel_count; c++) {
            for (uint32_t row = 0; row < job->rows; row++)
                values[row][c][column] += weight * sums[row][c][x - strip.first];
        }
    }
    return total;
}

static scaling scaling_of(const txs_blending *blending, const txs_grid *grid, const int corner[3],
                          uint32_t rows)
{
    const txs_format *format = txs_format_of(grid->format);
    const txs_blend_map *map = &blending->map;
    scaling job = {&blending->mode,  map,
                   grid->texels,     format->block_bytes,
                   format->channels, .meaning = blending->reads,
                   .rows = rows};
    if (blending->mode.layered)
        job.texels += (map->first_layer + (size_t)corner[2]) * (size_t)map->size[1] *
                      (size_t)map->size[0] * job.texel_bytes;
    for (uint32_t c = 0; c < format->channels; c++)
        job.channels[c] = txs_channel_of(grid->format, c, TXS_BY_VALUE);
    for (uint32_t row = 0; row < rows; row++)
        job.row_positions[row] = position_of(&job, 1, corner[1] + (int)row);
    job.slice_position = position_of(&job, 2, corner[2]);
    return job;
}

void txs_scale_runs(const txs_blending *blending, const txs_grid *grid, const int corner[3],
                    uint32_t count, uint32_t rows, double (*values)[4][TXS_POINTS])
{
    const scaling job = scaling_of(blending, grid, corner, rows);
    txs_split positions[TXS_POINTS] = {{0}};
    for (uint32_t i = 0; i < count; i++)
        positions[i] = position_of(&job, 0, corner[0] + (int)i);
    span all = span_between(&job, 0, positions[0], positions[count - 1]);

    double sums[ROWS][4][STRIP], down[ROWS] = {0}, across[TXS_POINTS] = {0};
    memset(values, 0, rows * sizeof *values);
    for (int first = all.first; first <= all.last; first += STRIP) {
        span strip = {first, TXS_MIN(first + STRIP - 1, all.last)};
        sum_down(&job, first, strip.last - first + 1, sums, down);
        for (uint32_t i = 0; i < count; i++)
            across[i] += sum_across(&job, positions[i], strip, sums, i, values);
    }

    double lift = blending->lifts_ties ? TXS_TIE_LIFT : 1;
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t c = 0; c < job.channel_count; c++) {
            for (uint32_t i = 0; i < count; i++)
                values[row][c][i] = lift * values[row][c][i] / (down[row] * across[i]);
        }
    }
}
