#include "host/resample/reader.h"

TXS_INLINE void read_as(txs_storage storage, const txs_blend_source *source, size_t index,
                        float values[4])
{
    for (uint32_t c = 0; c < source->channels; c++) {
        int64_t code = txs_load_code(storage, source->texels, index, source->channels, c);
        if (storage == TXS_STORAGE_FLOAT)
            values[c] = texsurf_bits_to_float((uint32_t)code);
        else if (storage == TXS_STORAGE_HALF)
            values[c] = texsurf_half_to_float((uint32_t)code);
        else if (storage == TXS_STORAGE_SRGB8 && c < 3)
            values[c] = texsurf_srgb_to_float((unsigned)code);
        else
            values[c] = txs_greater((float)code / source->code_of_one[c], source->low);
    }
}

#define DEFINE_READER(name)                                                                        \
    static void read_##name(const txs_blend_source *source, size_t index, float values[4])         \
    {                                                                                              \
        read_as(TXS_STORAGE_##name, source, index, values);                                        \
    }
TXS_EACH_STORAGE(DEFINE_READER)

txs_blend_source txs_open_texels(const txs_grid *grid, const int size[3], unsigned meaning)
{
#define NAME_READER(name) [TXS_STORAGE_##name] = read_##name,
    static void (*const readers[])(const txs_blend_source *, size_t,
                                   float[4]) = {TXS_EACH_STORAGE(NAME_READER)};
    const txs_format *format = txs_format_of(grid->format);
    txs_blend_source source = {.texels = grid->texels,
                               .width = (size_t)size[0],
                               .height = (size_t)size[1],
                               .read = readers[txs_storage_of(format)],
                               .channels = format->channels,
                               .meaning = meaning};
    for (uint32_t c = 0; c < format->channels; c++) {
        txs_channel channel = txs_channel_of(grid->format, c, TXS_BY_VALUE);
        source.code_of_one[c] = (float)channel.code_of_one;
        source.low = (float)channel.low;
    }
    return source;
}
