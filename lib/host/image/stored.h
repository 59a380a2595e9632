/*
 * The channels of plain formats as they lie in memory. Loops take the storage as a constant and are
 * inlined once for each, so that no texel pays for a choice of format.
 */
#ifndef TXS_HOST_IMAGE_STORED_H
#define TXS_HOST_IMAGE_STORED_H

#include "core/model/format.h"
#include "sample/storage.h"

#include <string.h>

/* For a plain format. */
static inline txs_storage txs_storage_of(const txs_format *format)
{
    static const txs_storage by_number_and_size[][3] = {
        [TEXSURF_NUMBER_UNORM] = {TXS_STORAGE_UNORM8, TXS_STORAGE_UNORM16},
        [TEXSURF_NUMBER_SNORM] = {TXS_STORAGE_SNORM8, TXS_STORAGE_SNORM16},
        [TEXSURF_NUMBER_UINT] = {TXS_STORAGE_UINT8, TXS_STORAGE_UINT16, TXS_STORAGE_UINT32},
        [TEXSURF_NUMBER_SINT] = {TXS_STORAGE_SINT8, TXS_STORAGE_SINT16, TXS_STORAGE_SINT32},
        [TEXSURF_NUMBER_FLOAT] = {[1] = TXS_STORAGE_HALF, TXS_STORAGE_FLOAT},
    };
    if (format->encoding == TXS_ENCODING_RGB10A2)
        return TXS_STORAGE_RGB10A2;
    return format->srgb ? TXS_STORAGE_SRGB8
                        : by_number_and_size[format->number][format->channel_bits / 16];
}

TXS_INLINE uint32_t txs_load_word(const unsigned char *words, size_t index)
{
    uint32_t word;
    memcpy(&word, words + sizeof word * index, sizeof word);
    return word;
}

/* A channel of texel x of a row: an integer with its sign, or a float's bits. */
TXS_INLINE int64_t txs_load_code(txs_storage storage, const unsigned char *row, size_t x,
                                 uint32_t channels, uint32_t channel)
{
    if (storage == TXS_STORAGE_RGB10A2)
        return texsurf_rgb10a2_code(txs_load_word(row, x), channel);

    size_t index = x * channels + channel;
    bool is_signed = txs_storage_is_signed(storage);
    if (txs_storage_bits(storage) == 8)
        return is_signed ? (int64_t)(int8_t)row[index] : row[index];
    if (txs_storage_bits(storage) == 16) {
        uint16_t code;
        memcpy(&code, row + sizeof code * index, sizeof code);
        return is_signed ? (int64_t)(int16_t)code : code;
    }
    uint32_t code = txs_load_word(row, index);
    return is_signed ? (int64_t)(int32_t)code : code;
}

/* The channels of a packed texel must be stored in order, from the first. */
TXS_INLINE void txs_store_code(txs_storage storage, unsigned char *row, size_t x, uint32_t channels,
                               uint32_t channel, uint32_t code)
{
    if (storage == TXS_STORAGE_RGB10A2) {
        uint32_t word = channel == 0 ? code : txs_load_word(row, x) | code << 10 * channel;
        memcpy(row + sizeof word * x, &word, sizeof word);
        return;
    }
    size_t bytes = txs_storage_bits(storage) / 8;
    memcpy(row + bytes * (x * channels + channel), &code, bytes);
}

#endif
