#include "core/verdicts/record.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    LINE_BYTES = 40
};

_Static_assert(TRIAL_COUNT % (8 * LINE_BYTES) == 0, "the last line is a whole one");

uint64_t record_digest(uint64_t digest, const trial *trial)
{
    for (size_t at = 0; at < sizeof *trial; at += sizeof digest) {
        uint64_t word;
        memcpy(&word, (const char *)trial + at, sizeof word);
        digest = (digest ^ digest >> 29 ^ word) * 0x9E3779B97F4A7C15U;
    }
    return digest;
}

void record_read(record *record, const char *path)
{
    FILE *file = fopen(path, "r");
    ck_assert_msg(file, "cannot open %s", path);
    bool whole = fscanf(file, "#%*[^\n] trials %" SCNx64, &record->digest) == 1;
    for (size_t i = 0; whole && i < sizeof record->bits; i++)
        whole = fscanf(file, "%2" SCNx8, &record->bits[i]) == 1;
    fclose(file);
    ck_assert_msg(whole, "%s is damaged, or holds fewer trials", path);
}

void record_write(const record *record, const texsurf_profile *device, const char *path)
{
    FILE *file = fopen(path, "w");
    ck_assert_msg(file, "cannot create %s", path);
    uint64_t version = texsurf_profile_get_limit(device, TEXSURF_LIMIT_DRIVER_VERSION);
    fprintf(file, "# %s, CUDA %" PRIu64 ".%" PRIu64 ". A set bit is a trial that was accepted.\n",
            texsurf_profile_get_name(device), version / 1000, version % 1000 / 10);
    fprintf(file, "trials %016" PRIx64 "\n", record->digest);
    for (size_t i = 0; i < sizeof record->bits; i++)
        fprintf(file, "%02x%s", record->bits[i], (i + 1) % LINE_BYTES ? "" : "\n");
    ck_assert_int_eq(fclose(file), 0);
}
