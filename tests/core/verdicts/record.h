/* The driver's verdicts as a text file: a heading, a digest of the trials, then one bit for each.
 */
#ifndef TESTS_VERDICTS_RECORD_H
#define TESTS_VERDICTS_RECORD_H

#include "core/verdicts/trial.h"

typedef struct record {
    uint64_t digest;
    uint8_t bits[TRIAL_COUNT / 8];
} record;

/* Fold a trial, not yet bound, into the digest of those before it. */
uint64_t record_digest(uint64_t digest, const trial *trial);

static inline bool record_accepts(const record *record, uint32_t index)
{
    return record->bits[index / 8] >> index % 8 & 1;
}

static inline void record_set(record *record, uint32_t index, bool accepted)
{
    record->bits[index / 8] |= (uint8_t)(accepted << index % 8);
}

void record_read(record *record, const char *path);
void record_write(const record *record, const texsurf_profile *device, const char *path);

#endif
