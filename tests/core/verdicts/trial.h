/*
 * Seeded descriptors, to be put to both the checks and the driver. Most are sound, or one step from
 * it. Any change to what is generated needs a new record of the driver's verdicts.
 */
#ifndef TESTS_VERDICTS_TRIAL_H
#define TESTS_VERDICTS_TRIAL_H

#include "support/test.h"

#include <cuda.h>

enum {
    TRIAL_COUNT = 160000,
    STOCK_ARRAYS = 1024,
    ARENA_BYTES = 1 << 21 /* Of each allocation that a trial's addresses point into. */
};

typedef enum trial_kind {
    RAW_ARRAY,
    RAW_TEXTURE,
    RAW_SURFACE,
    RAW_COPY,
    OWN_ARRAY,
    OWN_TEXTURE,
    OWN_SURFACE,
    OWN_PITCHED,
    OWN_LINEAR,
    TRIAL_KINDS
} trial_kind;

/* An array to create, or memory to point into. Of kind unknown, it stands for a NULL. */
typedef struct subject {
    texsurf_storage_kind kind;
    uint32_t levels;
    uint32_t level;
    uint32_t stock; /* If not 0, all subjects with this number are one array, made once. */
    uint64_t offset;
    CUDA_ARRAY3D_DESCRIPTOR desc;
} subject;

/* Holds no handles or addresses, so it is the same on every machine. */
typedef struct trial {
    trial_kind kind;
    subject subjects[2]; /* For a copy, its source and its target. */
    bool flat;           /* Goes through cuArrayCreate or cuMemcpy2D. */
    bool has_view;
    bool runs; /* A copy that is carried out. The others go into a graph that is never launched. */
    CUDA_RESOURCE_DESC resource;
    CUDA_TEXTURE_DESC texture;
    CUDA_RESOURCE_VIEW_DESC resource_view;
    CUDA_MEMCPY3D copy;

    texsurf_array_desc array;
    texsurf_sampler sampler;
    texsurf_view view;
    texsurf_pitched_desc pitched;
    texsurf_linear_desc linear;
} trial;

/* Sets every byte of out. */
void trial_make(uint32_t index, trial *out);

const char *trial_kind_name(trial_kind kind);

/* Put in each subject's handle, or the start of its allocation. */
void trial_bind(trial *trial, const uint64_t handles[2]);

/* Our verdict on a trial that was bound to these handles. The first broken rule goes to err. */
texsurf_status trial_check(const texsurf_profile *profile, const trial *trial,
                           const uint64_t handles[2], texsurf_report *report);

/* What stands for handles and allocations where there is no driver. */
#define PRETEND_HANDLES ((const uint64_t[]){UINT64_C(1) << 40, UINT64_C(2) << 40})

CUDA_ARRAY_DESCRIPTOR flat_array(const CUDA_ARRAY3D_DESCRIPTOR *desc);
CUDA_MEMCPY2D flat_copy(const CUDA_MEMCPY3D *copy);

#endif
