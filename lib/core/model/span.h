/* A caller's source or target, checked, with every stride spelled out. */
#ifndef TXS_CORE_MODEL_SPAN_H
#define TXS_CORE_MODEL_SPAN_H

#include "core/model/format.h"

#include <texsurf/memory.h>

/* What a copy moves: so many texels, made of channels that it does not look into. */
typedef struct txs_texels {
    uint64_t count[3];
    uint32_t channels;       /* A packed texel or a block is one channel. */
    uint32_t channel_bytes;  /* 1 to 16. */
    uint32_t opaque;         /* The bits of a fourth channel that the source lacks. */
    uint32_t fixed_channels; /* If not 0, the only channel count that a caller may name. */
} txs_texels;

txs_texels txs_texels_of_format(texsurf_format format, const uint32_t count[3]);

/* Rows of 32-bit values, as a batch of samples takes and gives them. */
txs_texels txs_texels_of_rows(uint64_t rows, uint32_t columns);

typedef struct txs_axis {
    const char *name;
    uint64_t count;
    int64_t stride; /* Bytes. Times the count, it must not overflow. */
} txs_axis;

/* The bytes that the texels reach before and from the first one's address. False on overflow. */
bool txs_axes_measure(const txs_axis *axes, int count, uint32_t channel_bytes, int64_t *before,
                      int64_t *after);

/* An axis whose stride is less than the bytes that it must step over, or NULL. */
const txs_axis *txs_axes_find_overlap(const txs_axis *axes, int count, uint32_t channel_bytes,
                                      uint64_t *covered);

typedef struct txs_span {
    uint64_t address; /* Of the first channel of the first texel. */
    uint32_t channels;
    int64_t stride_channel;
    int64_t stride[3]; /* Tight where the axis has length 1. */
    uint64_t low;      /* The texels lie in [low, high). */
    uint64_t high;
} txs_span;

/*
 * Copy a caller's texsurf_source or texsurf_target, which are laid out alike, and check that it
 * names exactly one memory.
 */
texsurf_status txs_memory_read(const void *memory, const char *name, texsurf_source *out,
                               texsurf_error *err);

/*
 * Lay texels over what txs_memory_read gave, once a buffer has been replaced by its address. A
 * device address with size 0 is unbounded. No count may be 0.
 */
texsurf_status txs_span_resolve(const texsurf_source *memory, const char *name,
                                const txs_texels *texels, txs_span *out, texsurf_error *err);

/* Both of the above, for calls that take host memory alone. */
texsurf_status txs_span_resolve_host(const void *memory, const char *name, const txs_texels *texels,
                                     txs_span *out, texsurf_error *err);

/* Tightly packed texels at an address. */
txs_span txs_span_tight(uint64_t address, const txs_texels *texels);

/* Whether each row is one run of bytes, with just the texels' channels. */
bool txs_span_has_packed_rows(const txs_span *span, const txs_texels *texels);

/* Two strided spans can interleave without sharing a byte, so this refuses only a certain overlap.
 */
texsurf_status txs_check_spans_apart(const txs_span *to, const txs_texels *written,
                                     const txs_span *from, const txs_texels *read,
                                     const char *from_name, texsurf_error *err);

static inline uint64_t txs_span_at(const txs_span *span, uint64_t x, uint64_t y, uint64_t z)
{
    return span->address + x * (uint64_t)span->stride[0] + y * (uint64_t)span->stride[1] +
           z * (uint64_t)span->stride[2];
}

#endif
