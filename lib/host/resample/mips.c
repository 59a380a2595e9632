/* Mip chains on the CPU, in the arithmetic that texel.h shares with the kernels. */
#include "core/model/region.h"
#include "host/image/float_mode.h"
#include "host/image/image.h"
#include "host/image/stored.h"

#include <texsurf/texel.h>

/* One row of a level, and where in the level above it comes from. */
typedef struct mip_row {
    unsigned char *out;
    const unsigned char *above; /* The first row of the footprint. */
    uint64_t row_bytes;         /* These three are the level above's. */
    uint64_t slice_bytes;
    uint32_t width_above;
    uint32_t width;
    uint32_t channels;
    texsurf_reduction reduction;
    texsurf_mip_taps y;
    texsurf_mip_taps z;
} mip_row;

/* The texels that make one texel: the first, and the weights along each axis. */
typedef struct footprint {
    size_t first;
    texsurf_mip_taps x;
    texsurf_mip_taps y;
    texsurf_mip_taps z;
} footprint;

TXS_INLINE uint64_t total_of(const footprint *area)
{
    return (uint64_t)area->x.total * area->y.total * area->z.total;
}

TXS_INLINE int64_t code_above(txs_storage storage, const mip_row *row, const footprint *area,
                              uint32_t channel, unsigned x, unsigned y, unsigned z)
{
    const unsigned char *line = row->above + z * row->slice_bytes + y * row->row_bytes;
    return txs_load_code(storage, line, area->first + x, row->channels, channel);
}

TXS_INLINE uint32_t mean_of_floats(txs_storage storage, const mip_row *row, const footprint *area,
                                   uint32_t channel)
{
    double volume = TEXSURF_MIP_FLOAT_ZERO;
    for (unsigned z = 0; z < area->z.count; z++) {
        double plane = TEXSURF_MIP_FLOAT_ZERO;
        for (unsigned y = 0; y < area->y.count; y++) {
            double line = TEXSURF_MIP_FLOAT_ZERO;
            for (unsigned x = 0; x < area->x.count; x++) {
                unsigned bits = (unsigned)code_above(storage, row, area, channel, x, y, z);
                float value = storage == TXS_STORAGE_HALF ? texsurf_half_to_float(bits)
                                                          : texsurf_bits_to_float(bits);
                line = texsurf_mip_add(line, area->x.weight[x], value);
            }
            plane = texsurf_mip_add(plane, area->y.weight[y], line);
        }
        volume = texsurf_mip_add(volume, area->z.weight[z], plane);
    }
    unsigned mean = texsurf_mip_mean_float(volume, total_of(area));
    return storage == TXS_STORAGE_HALF ? texsurf_float_to_half(texsurf_bits_to_float(mean)) : mean;
}

TXS_INLINE uint32_t mean_of_integers(txs_storage storage, const mip_row *row, const footprint *area,
                                     uint32_t channel)
{
    bool light = storage == TXS_STORAGE_SRGB8 && channel < 3;
    bool wide = txs_storage_bits(storage) == 32;
    int64_t high = 0;
    int64_t sum = 0;
    for (unsigned z = 0; z < area->z.count; z++) {
        for (unsigned y = 0; y < area->y.count; y++) {
            for (unsigned x = 0; x < area->x.count; x++) {
                int64_t weight = (int64_t)area->x.weight[x] * area->y.weight[y] * area->z.weight[z];
                int64_t code = code_above(storage, row, area, channel, x, y, z);
                if (storage == TXS_STORAGE_SNORM8 || storage == TXS_STORAGE_SNORM16)
                    code = texsurf_snorm_clamp((int)code, txs_storage_bits(storage));
                high += wide ? weight * (code >> 16) : 0;
                sum += weight * (wide ? code & 0xFFFF : light ? texsurf_srgb_light[code] : code);
            }
        }
    }
    if (wide)
        return (uint32_t)texsurf_mip_mean_wide(high, sum, (long long)total_of(area));
    return light ? texsurf_mip_mean_srgb((uint64_t)sum, total_of(area))
                 : (uint32_t)texsurf_mip_mean(sum, total_of(area));
}

TXS_INLINE void reduce_texel(txs_storage storage, const mip_row *row, const footprint *area)
{
    for (uint32_t channel = 0; channel < row->channels; channel++) {
        uint32_t code = txs_storage_is_float(storage)
                            ? mean_of_floats(storage, row, area, channel)
                            : mean_of_integers(storage, row, area, channel);
        txs_store_code(storage, row->out, area->first / 2, row->channels, channel, code);
    }
}

TXS_INLINE uint32_t extreme_of(txs_storage storage, const mip_row *row, const footprint *area,
                               uint32_t channel)
{
    bool least = row->reduction == TEXSURF_REDUCTION_MINIMUM;
    /* Codes come with their signs extended, so all signed ones have theirs on top. */
    uint32_t sign = storage == TXS_STORAGE_UINT32 ? 0 : 1U << 31;
    uint32_t kept = (uint32_t)code_above(storage, row, area, channel, 0, 0, 0);
    for (unsigned z = 0; z < area->z.count; z++) {
        for (unsigned y = 0; y < area->y.count; y++) {
            for (unsigned x = 0; x < area->x.count; x++) {
                uint32_t code = (uint32_t)code_above(storage, row, area, channel, x, y, z);
                kept = txs_storage_is_float(storage)
                           ? texsurf_mip_extreme_float(kept, code, txs_storage_bits(storage), least)
                           : texsurf_mip_extreme(kept, code, sign, least);
            }
        }
    }
    return kept;
}

TXS_INLINE void bound_row_of(txs_storage storage, const mip_row *row)
{
    for (uint32_t x = 0; x < row->width; x++) {
        footprint area = {2 * (size_t)x, texsurf_mip_footprint(row->width_above, x), row->y,
                          row->z};
        for (uint32_t channel = 0; channel < row->channels; channel++)
            txs_store_code(storage, row->out, x, row->channels, channel,
                           extreme_of(storage, row, &area, channel));
    }
}

static bool is_two_by_two(const mip_row *row)
{
    return row->width_above % 2 == 0 && row->y.count == 2 && row->z.count == 1;
}

/* The usual footprint has a loop of its own, where constant weights turn divisions into shifts. */
TXS_INLINE void reduce_row_of(txs_storage storage, mip_row row)
{
    const texsurf_mip_taps two = texsurf_mip_footprint(2, 0);
    const texsurf_mip_taps one = texsurf_mip_footprint(1, 0);
    if (row.reduction != TEXSURF_REDUCTION_MEAN) {
        bound_row_of(storage, &row);
        return;
    }
    if (is_two_by_two(&row)) {
        for (size_t x = 0; x < row.width; x++)
            reduce_texel(storage, &row, &(footprint){2 * x, two, two, one});
        return;
    }
    for (uint32_t x = 0; x < row.width; x++) {
        texsurf_mip_taps taps = texsurf_mip_footprint(row.width_above, x);
        reduce_texel(storage, &row, &(footprint){2 * (size_t)x, taps, row.y, row.z});
    }
}

TXS_INLINE void halve_rgba8_run(unsigned char *restrict out, const unsigned char *restrict upper,
                                const unsigned char *restrict lower, size_t count)
{
    for (size_t x = 0; x < count; x++) {
        uint32_t mean =
            texsurf_mip_mean_bytes(txs_load_word(upper, 2 * x), txs_load_word(upper, 2 * x + 1),
                                   txs_load_word(lower, 2 * x), txs_load_word(lower, 2 * x + 1));
        memcpy(out + 4 * x, &mean, sizeof mean);
    }
}

/* In runs of a fixed length, which compilers vectorize at -O2. */
static void halve_rgba8(const mip_row *row)
{
    const size_t run = 16;
    const unsigned char *lower = row->above + row->row_bytes;
    size_t x = 0;
    for (; x + run <= row->width; x += run)
        halve_rgba8_run(row->out + 4 * x, row->above + 8 * x, lower + 8 * x, run);
    halve_rgba8_run(row->out + 4 * x, row->above + 8 * x, lower + 8 * x, row->width - x);
}

static void reduce_row(txs_storage storage, const mip_row *row)
{
    bool bytes = storage == TXS_STORAGE_UNORM8 || storage == TXS_STORAGE_UINT8;
    if (bytes && row->channels == 4 && row->reduction == TEXSURF_REDUCTION_MEAN &&
        is_two_by_two(row)) {
        halve_rgba8(row);
        return;
    }
    switch (storage) {
#define REDUCE(name)                                                                               \
    case TXS_STORAGE_##name:                                                                       \
        reduce_row_of(TXS_STORAGE_##name, *row);                                                   \
        break;
        TXS_EACH_STORAGE(REDUCE)
#undef REDUCE
    }
}

static void build_level(texsurf_image *image, uint32_t level, const texsurf_mips *range)
{
    const txs_format *format = txs_format_of(image->desc.format);
    txs_storage storage = txs_storage_of(format);
    texsurf_level_info above = txs_desc_level(&image->desc, level - 1);
    texsurf_level_info below = txs_desc_level(&image->desc, level);
    mip_row row = {
        .row_bytes = above.row_bytes,
        .slice_bytes = above.slice_bytes,
        .width_above = above.width,
        .width = below.width,
        .channels = format->channels,
        .reduction = range->reduction,
    };

    /* A volume has no layers, so a slice is either a z or a face of a layer. */
    bool volume = image->desc.shape == TEXSURF_SHAPE_3D;
    uint32_t first = range->layer * below.faces;
    uint32_t end = first + range->layers * below.faces * below.depth;
    for (uint32_t slice = first; slice < end; slice++) {
        const unsigned char *source = txs_image_slice(image, &above, volume ? 2 * slice : slice);
        row.z = texsurf_mip_footprint(above.depth, slice);
        for (uint32_t y = 0; y < below.height; y++) {
            row.y = texsurf_mip_footprint(above.height, y);
            row.above = source + 2 * above.row_bytes * y;
            row.out = txs_image_slice(image, &below, slice) + below.row_bytes * y;
            reduce_row(storage, &row);
        }
    }
}

texsurf_status texsurf_image_generate_mips(texsurf_image *image, const texsurf_mips *mips,
                                           texsurf_error *err)
{
    TXS_REQUIRE(image, err);
    texsurf_mips range;
    TXS_TRY(txs_mips_resolve(&image->desc, mips, &range, err));

    txs_float_mode callers = txs_float_mode_set_default();
    for (uint32_t i = 1; i <= range.levels; i++)
        build_level(image, range.from_level + i, &range);
    txs_float_mode_swap(callers);
    return TEXSURF_OK;
}
