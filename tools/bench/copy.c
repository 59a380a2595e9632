/* The copy and transfer rows, beside the driver's copy and a plain one. */
#include "bench/bench.h"

#include <math.h>
#include <string.h>

enum {
    HOST_BOUND_US = 20,
    TURNS = 25,
    MOST_LEVELS = 32,
    /* In a round, each of several callers copies this much, but makes no more than so many calls.
     */
    CALLER_BYTES = 256 << 20,
    MOST_REPEATS = 500,
    /* Of texels whose channels are split up or dropped, every so many are verified. */
    CHECKED_STEP = 7,
};

static const double clear_value[4] = {0.1, 0.4, 0.7, 1};

typedef struct copy_job {
    bench_end from; /* Unused by a clear. */
    bench_end to;
    texsurf_buffer *buffer; /* Of steady rows, which name their device memory by it. */
    texsurf_format_info format;
    texsurf_level_info levels[MOST_LEVELS];
} copy_job;

/* A level in memory starts where it would if all were tight. */
static texsurf_target memory_of(const bench_row *row, const copy_job *copy, uint32_t level)
{
    const bench_end *end = row->is.write ? &copy->from : &copy->to;
    const texsurf_level_info *info = &copy->levels[level];
    texsurf_target memory =
        *TEXSURF_TARGET(.offset = info->offset, .size = info->offset + info->bytes,
                        .channels = row->is.rgb ? 3 : 0, .buffer = copy->buffer);
    if (end->host)
        memory.host = (void *)(uintptr_t)end->address;
    else if (!copy->buffer)
        memory.device = end->address;
    if (row->is.planar) {
        memory.stride_x = copy->format.channel_bits / 8;
        memory.stride_y = (int64_t)info->row_bytes / 4;
        memory.stride_z = (int64_t)info->slice_bytes / 4;
        memory.stride_channel = (int64_t)info->bytes / 4;
    }
    return memory;
}

static texsurf_status copy_level(bench *bench, const copy_job *copy, uint32_t level)
{
    const bench_words *is = &bench->row->is;
    const texsurf_region *region = is->chain ? TEXSURF_REGION(.level = level) : NULL;
    texsurf_array *to = copy->to.array;
    if (is->across)
        return texsurf_array_copy(to, region, copy->from.array, region, bench->stream, &bench->err);
    if (is->clear)
        return texsurf_array_clear(to, region, clear_value, bench->stream, &bench->err);

    union {
        texsurf_target target;
        texsurf_source source;
    } memory = {memory_of(bench->row, copy, level)};
    if (is->write)
        return texsurf_array_write(to, region, &memory.source, bench->stream, &bench->err);
    return texsurf_array_read(copy->from.array, region, &memory.target, bench->stream, &bench->err);
}

static texsurf_status copy_levels(bench *bench, const void *job)
{
    texsurf_status status = TEXSURF_OK;
    for (uint32_t level = 0; level < bench->row->desc.levels && status == TEXSURF_OK; level++)
        status = copy_level(bench, job, level);
    return status;
}

static cli_status copy_by_library(bench *bench, void *job, unsigned round)
{
    (void)round;
    return cli_check(copy_levels(bench, job), &bench->err);
}

static cli_status copy_by_driver(bench *bench, void *job, unsigned round)
{
    (void)round;
    const copy_job *copy = job;
    for (uint32_t level = 0; level < bench->row->desc.levels; level++)
        CLI_TRY(bench_copy_level(bench, &copy->levels[level], level, &copy->to, &copy->from));
    return CLI_OK;
}

/* Both ends start with texels of their own, so that a copy which does nothing is found out. */
static cli_status prepare(bench *bench, copy_job *copy)
{
    const bench_row *row = bench->row;
    *copy = (copy_job){.format = bench_format(row->desc.format)};
    for (uint32_t level = 0; level < row->desc.levels; level++)
        copy->levels[level] = bench_level(&row->desc, level);
    if (!row->is.write && !row->is.clear)
        CLI_TRY(bench_random_array(bench, &row->desc, &copy->from.array));
    if (!row->is.read)
        CLI_TRY(bench_random_array(bench, &row->desc, &copy->to.array));
    if (!row->is.write && !row->is.read)
        return CLI_OK;

    bench_area area = row->is.write ? BENCH_INPUT : BENCH_OUTPUT;
    if (row->is.pinned)
        area = row->is.write ? BENCH_EXPECTED : BENCH_GOT;
    else if (row->is.pageable)
        area = BENCH_PAGEABLE;
    bench_end *memory = row->is.write ? &copy->from : &copy->to;
    memory->host = row->is.pinned || row->is.pageable;
    CLI_TRY(
        bench_randomize(bench, area, row->desc.format, bench_bytes(&row->desc), &memory->address));
    copy->buffer = row->steady && !bench->first_calls ? bench->areas[area].buffer : NULL;
    return CLI_OK;
}

static cli_status fetch(bench *bench, bench_area area, const bench_end *end, unsigned char **out)
{
    *out = (unsigned char *)(uintptr_t)end->address;
    return end->host ? CLI_OK : bench_download(bench, area, &bench->row->desc, end, out);
}

/* The channels that memory holds are compared. Alpha that a write makes up must be opaque. */
static bool channels_match(const bench_row *row, const copy_job *copy, const unsigned char *array,
                           const unsigned char *memory)
{
    uint64_t size = copy->format.channel_bits / 8;
    unsigned channels = row->is.rgb ? 3 : 4;
    for (const texsurf_level_info *level = copy->levels; level < copy->levels + row->desc.levels;
         level++) {
        uint64_t count = level->bytes / copy->format.block_bytes;
        for (uint64_t i = (count - 1) % CHECKED_STEP; i < count; i += CHECKED_STEP) {
            const unsigned char *texel = array + level->offset + 4 * size * i;
            for (unsigned channel = 0; channel < channels; channel++) {
                uint64_t at = row->is.planar ? channel * count + i : i * channels + channel;
                if (memcmp(texel + channel * size, memory + level->offset + at * size, size) != 0)
                    return false;
            }
            if (row->is.rgb && row->is.write && bench_value(&copy->format, texel, 3) < 1)
                return false;
        }
    }
    return true;
}

/* The first texel holds the value, and all the others equal the one before. */
static bool is_cleared(const texsurf_format_info *format, const unsigned char *texels,
                       uint64_t bytes)
{
    for (unsigned channel = 0; channel < format->channels; channel++) {
        double error = bench_value(format, texels, channel) - clear_value[channel];
        if (!(fabs(error) <= bench_gap(format, channel)))
            return false;
    }
    return memcmp(texels, texels + format->block_bytes, bytes - format->block_bytes) == 0;
}

static cli_status verify(bench *bench, const copy_job *copy)
{
    const bench_row *row = bench->row;
    uint64_t bytes = bench_bytes(&row->desc);
    unsigned char *got;
    CLI_TRY(fetch(bench, BENCH_GOT, &copy->to, &got));
    if (row->is.clear)
        return is_cleared(&copy->format, got, bytes) ? CLI_OK
                                                     : cli_fail("the clear gave a wrong result");

    unsigned char *sent;
    CLI_TRY(fetch(bench, BENCH_EXPECTED, &copy->from, &sent));
    bool right =
        row->is.rgb || row->is.planar
            ? channels_match(row, copy, row->is.write ? got : sent, row->is.write ? sent : got)
            : memcmp(got, sent, bytes) == 0;
    return right ? CLI_OK : cli_fail("the copy gave a wrong result");
}

/* A short copy is timed by the host's pace, which drifts, so the two take turns at it. */
static cli_status take_turns(bench *bench, copy_job *copy, bench_result *result)
{
    float ours[TURNS];
    float drivers[TURNS];
    for (size_t turn = 0; turn < TURNS; turn++) {
        CLI_TRY(bench_time(bench, copy_by_library, copy, &result->us));
        CLI_TRY(bench_time(bench, copy_by_driver, copy, &result->baseline_us));
        ours[turn] = (float)result->us;
        drivers[turn] = (float)result->baseline_us;
    }
    result->us = bench_median(ours, TURNS);
    result->baseline_us = bench_median(drivers, TURNS);
    return CLI_OK;
}

/* Each caller has an array of its own, and all write the same memory into them. */
static cli_status copy_by_callers(bench *bench, unsigned count, bench_result *result)
{
    copy_job copies[BENCH_MOST_CALLERS];
    const void *jobs[BENCH_MOST_CALLERS];
    for (unsigned i = 0; i < count; i++) {
        CLI_TRY(prepare(bench, &copies[i]));
        jobs[i] = &copies[i];
    }
    uint64_t repeats = txs_divide_up(CALLER_BYTES, bench_bytes(&bench->row->desc));
    CLI_TRY(bench_time_callers(bench, copy_levels, jobs, count,
                               (unsigned)TXS_MIN(repeats, MOST_REPEATS), result));
    for (unsigned i = 0; i < count; i++)
        CLI_TRY(verify(bench, &copies[i]));
    return CLI_OK;
}

cli_status bench_copy(bench *bench, bench_result *result)
{
    const bench_row *row = bench->row;
    if ((row->is.callers4 || row->is.callers16) && !bench->first_calls)
        return copy_by_callers(bench, row->is.callers4 ? 4 : 16, result);

    copy_job copy;
    CLI_TRY(prepare(bench, &copy));
    CLI_TRY(bench_time(bench, copy_by_library, &copy, &result->us));
    CLI_TRY(verify(bench, &copy));

    if (!row->is.clear && !row->is.rgb && !row->is.planar && !bench->first_calls)
        CLI_TRY(bench_time(bench, copy_by_driver, &copy, &result->baseline_us));
    if (row->steady && !bench->first_calls && result->baseline_us < HOST_BOUND_US)
        CLI_TRY(take_turns(bench, &copy, result));
    if (row->steady && row->is.pageable)
        return CLI_OK;

    uint64_t in_array = bench_bytes(&row->desc);
    uint64_t at_other_end = row->is.clear ? 0 : in_array - (row->is.rgb ? in_array / 4 : 0);
    bool over_the_bus = copy.from.host || copy.to.host;
    return bench_time_limit(bench, at_other_end + (over_the_bus ? 0 : in_array), &result->limit_us);
}
