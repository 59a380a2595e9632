/* Naming the choices of a resampling kernel, and checking its grid. */
#ifndef TESTS_CUDA_OPS_RESAMPLE_SENT_H
#define TESTS_CUDA_OPS_RESAMPLE_SENT_H

#include "cuda/sent.h"
#include "resample/job.h"

enum {
    PLANE = TXS_ACCESS_PLANE,
    VOLUME = TXS_ACCESS_VOLUME,
    LAYERS = TXS_ACCESS_PLANE_LAYERS,
    MEMORY = TXS_ACCESS_MEMORY,
};

#define SOURCE(access, type, bytes, channels)                                                      \
    [TXS_RESAMPLE_SOURCE] = (access), [TXS_RESAMPLE_SOURCE_TYPE] = TXS_TYPE_##type,                \
    [TXS_RESAMPLE_SOURCE_BYTES] = (bytes), [TXS_RESAMPLE_CHANNELS] = (channels)
#define TEXTURE(access, type, channels)                                                            \
    SOURCE(TXS_THROUGH_TEXTURE + (access), type, 16, channels), [TXS_RESAMPLE_FETCHED_TYPE] =      \
                                                                    TXS_TYPE_##type
#define TARGET(access, type, bytes, store_bytes)                                                   \
    [TXS_RESAMPLE_TARGET] = (access), [TXS_RESAMPLE_TARGET_TYPE] = TXS_TYPE_##type,                \
    [TXS_RESAMPLE_TARGET_BYTES] = (bytes), [TXS_RESAMPLE_STORE_BYTES] = (store_bytes)

/* The grid covers the target, with no group of tiles to spare. */
static inline void assert_covered(const txs_resample_job *job)
{
    const txs_resample_tile *tile = &job->tile;
    const unsigned *grid = sent->launch[0].grid;
    unsigned groups_in_x = grid[0] >> (tile->group_log[0] + tile->group_log[1]);
    for (int axis = 0; axis < 3; axis++) {
        unsigned size = 1U << (tile->size_log[axis] + (axis ? tile->group_log[axis - 1] : 0));
        unsigned length = (unsigned)job->count[axis] + (axis ? 0 : tile->most_skew);
        ck_assert_uint_eq(axis ? grid[axis] : groups_in_x, (length + size - 1) / size);
    }
    ck_assert_uint_eq(sent->launch[0].block[0], TXS_RESAMPLE_THREADS);
    ck_assert_uint_eq(sent->launch[0].shared_bytes, tile->bytes + tile->box_bytes);
}

#endif
