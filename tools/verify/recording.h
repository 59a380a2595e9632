/*
 * A GPU's answers in little room. Cases are drawn again from the seed, so for each a recording has
 * only a digest of the answers, and those that were not the twin's. Putting these into the twin's
 * answers gives the GPU's again, and the digest proves it.
 */
#ifndef VERIFY_RECORDING_H
#define VERIFY_RECORDING_H

#include "cli/message.h"

typedef struct verify_recording {
    json_t *root;
    const char *device;
    uint32_t seed;
} verify_recording;

cli_status verify_recording_start(verify_recording *recording, const char *device, uint32_t seed);
cli_status verify_recording_load(verify_recording *recording, const char *path);
cli_status verify_recording_save(const verify_recording *recording, const char *path);
void verify_recording_release(verify_recording *recording);

/* Append a class's next case. `gpu` is NULL for one that the device refused. */
cli_status verify_recording_add(verify_recording *recording, const char *class, const uint32_t *gpu,
                                const uint32_t *twin, size_t count);

uint32_t verify_recording_count_cases(const verify_recording *recording, const char *class);

typedef enum verify_outcome {
    VERIFY_ANSWERED,
    VERIFY_REFUSED, /* The device cannot take the case. */
    VERIFY_LOST,    /* The entry is damaged, or the twin's answers have changed since. */
} verify_outcome;

verify_outcome verify_recording_get(const verify_recording *recording, const char *class,
                                    uint32_t number, const uint32_t *twin, size_t count,
                                    uint32_t *gpu);

#endif
