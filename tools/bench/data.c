/* The rows' texels. They move by the driver's own copies, so no row leans on what another tests. */
#include "bench/bench.h"

#include <texsurf/texel.h>

#include <math.h>
#include <string.h>

texsurf_format_info bench_format(texsurf_format format)
{
    texsurf_format_info info;
    texsurf_format_get_info(format, &info, sizeof info);
    return info;
}

texsurf_level_info bench_level(const texsurf_array_desc *desc, uint32_t level)
{
    texsurf_level_info info = {0};
    texsurf_array_desc_get_level(desc, level, &info, sizeof info, NULL);
    return info;
}

uint64_t bench_bytes(const texsurf_array_desc *desc)
{
    texsurf_level_info last = bench_level(desc, desc->levels - 1);
    return last.offset + last.bytes;
}

unsigned bench_axes(texsurf_shape shape)
{
    if (shape == TEXSURF_SHAPE_1D || shape == TEXSURF_SHAPE_1D_LAYERED)
        return 1;
    return shape == TEXSURF_SHAPE_3D ? 3 : 2;
}

static uint32_t next_random(bench *bench)
{
    bench->random = bench->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(bench->random >> 32);
}

uint32_t bench_pick(bench *bench, uint32_t count)
{
    uint32_t lot = next_random(bench) % 8;
    return lot < 2 ? lot * (count - 1) : next_random(bench) % count;
}

cli_status bench_randomize(bench *bench, bench_area area, texsurf_format format, uint64_t bytes,
                           uint64_t *address)
{
    texsurf_format_info info = bench_format(format);
    uint32_t float_bits = info.number == TEXSURF_NUMBER_FLOAT ? info.channel_bits : 0;
    uint64_t words = txs_divide_up(bytes, sizeof(uint32_t));
    uint64_t seed = next_random(bench);
    uint64_t on_device;
    CLI_TRY(bench_reserve(bench, area, bytes, address));
    CLI_TRY(bench_reserve(bench, area < BENCH_EXPECTED ? area : BENCH_INPUT, bytes, &on_device));
    CLI_TRY(bench_launch(bench, "randomize", (void *[]){&words, &on_device, &seed, &float_bits}));
    if (on_device != *address)
        CLI_TRY(bench_move(bench, *address, on_device, bytes));
    return bench_wait(bench);
}

static CUmemorytype type_of(const bench_end *end)
{
    if (end->array)
        return CU_MEMORYTYPE_ARRAY;
    return end->host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
}

cli_status bench_copy_level(bench *bench, const texsurf_level_info *info, uint32_t level,
                            const bench_end *to, const bench_end *from)
{
    uint64_t rows = info->slice_bytes / info->row_bytes;
    CUDA_MEMCPY3D copy = {
        .srcMemoryType = type_of(from),
        .srcArray = from->array ? texsurf_array_get_handle(from->array, level) : NULL,
        .srcHost = (void *)(uintptr_t)(from->address + info->offset),
        .srcDevice = from->address + info->offset,
        .srcPitch = TXS_MAX(from->pitch, info->row_bytes),
        .srcHeight = rows,
        .dstMemoryType = type_of(to),
        .dstArray = to->array ? texsurf_array_get_handle(to->array, level) : NULL,
        .dstHost = (void *)(uintptr_t)(to->address + info->offset),
        .dstDevice = to->address + info->offset,
        .dstPitch = TXS_MAX(to->pitch, info->row_bytes),
        .dstHeight = rows,
        .WidthInBytes = info->row_bytes,
        .Height = rows,
        .Depth = info->bytes / info->slice_bytes,
    };
    return bench_check(bench_cu.memcpy_3d_async(&copy, bench->stream), "copy");
}

static cli_status copy_levels(bench *bench, const texsurf_array_desc *desc, const bench_end *to,
                              const bench_end *from)
{
    for (uint32_t level = 0; level < desc->levels; level++) {
        texsurf_level_info info = bench_level(desc, level);
        CLI_TRY(bench_copy_level(bench, &info, level, to, from));
    }
    return bench_wait(bench);
}

cli_status bench_random_array(bench *bench, const texsurf_array_desc *desc, texsurf_array **out)
{
    BENCH_TRY(bench, texsurf_array_create(bench->context, desc, out, &bench->err));
    bench->arrays[bench->array_count++] = *out;
    bench_end noise = {0};
    CLI_TRY(bench_randomize(bench, BENCH_INPUT, desc->format, bench_bytes(desc), &noise.address));
    return copy_levels(bench, desc, &(bench_end){.array = *out}, &noise);
}

cli_status bench_download(bench *bench, bench_area area, const texsurf_array_desc *desc,
                          const bench_end *from, unsigned char **out)
{
    bench_end to = {.host = true};
    CLI_TRY(bench_reserve(bench, area, bench_bytes(desc), &to.address));
    *out = (unsigned char *)(uintptr_t)to.address;
    return copy_levels(bench, desc, &to, from);
}

static unsigned bits_of(const texsurf_format_info *format, unsigned channel)
{
    if (format->channel_bits)
        return format->channel_bits;
    return channel == 3 ? 2 : 10;
}

/* The code that stands for 1. */
static double code_of_one(const texsurf_format_info *format, unsigned channel)
{
    if (format->number != TEXSURF_NUMBER_UNORM && format->number != TEXSURF_NUMBER_SNORM)
        return 1;
    return ldexp(1, (int)bits_of(format, channel) - (format->number == TEXSURF_NUMBER_SNORM)) - 1;
}

double bench_value(const texsurf_format_info *format, const unsigned char *texel, unsigned channel)
{
    unsigned bits = bits_of(format, channel);
    texsurf_word word = {0};
    if (format->channel_bits) {
        memcpy(&word, texel + channel * bits / 8, bits / 8);
    } else {
        memcpy(&word, texel, sizeof word);
        word.bits = word.bits >> 10 * channel & 0x3FF;
    }
    if (format->number == TEXSURF_NUMBER_FLOAT)
        return bits == 16 ? texsurf_half_to_float(word.bits) : word.value;
    if (format->srgb && channel < 3)
        return texsurf_srgb_to_float(word.bits);

    bool is_signed =
        format->number == TEXSURF_NUMBER_SNORM || format->number == TEXSURF_NUMBER_SINT;
    double code = word.bits - (is_signed && word.bits >> (bits - 1) ? ldexp(1, (int)bits) : 0);
    double value = code / code_of_one(format, channel);
    return format->number == TEXSURF_NUMBER_SNORM ? fmax(value, -1) : value;
}

/* Floats stay below 2 here. */
double bench_gap(const texsurf_format_info *format, unsigned channel)
{
    if (format->number == TEXSURF_NUMBER_FLOAT)
        return format->channel_bits == 16 ? 0x1p-10 : 0x1p-23;
    if (format->srgb && channel < 3)
        return 1 - texsurf_srgb_to_float(254);
    return 1 / code_of_one(format, channel);
}
