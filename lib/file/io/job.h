/* One file being read or written: its name in messages, its notes and its progress. */
#ifndef TXS_FILE_IO_JOB_H
#define TXS_FILE_IO_JOB_H

#include <texsurf/file.h>

#include "core/base/fail.h"
#include "file/io/bytes.h"

enum {
    TXS_CHUNK_BYTES = 4 << 20, /* What is moved at a time. */
    /* The least between two reports of progress. Hard packing does only a few of these a second. */
    TXS_STEP_BYTES = 64 << 10,
};

/* Escaped text, short enough for several to share a message. */
typedef struct txs_quote {
    char text[256];
} txs_quote;

/* Long text loses its start, since it is the end of a path that tells files apart. */
txs_quote txs_quote_bytes(const void *text, size_t size);
txs_quote txs_quote_text(const char *text);

typedef struct txs_job {
    txs_quote name;
    texsurf_report *report;
    texsurf_progress progress;
    void *user;
    uint64_t done, reported, total; /* Bytes of texels. */
} txs_job;

/* Add a note that starts with the file's name. */
TXS_PRINTF(3)
texsurf_status txs_job_note(const txs_job *job, texsurf_error *err, const char *format, ...);

void txs_job_start(txs_job *job, uint64_t total);

/* Count bytes as done. Fails if the caller's callback says to stop. */
texsurf_status txs_job_advance(txs_job *job, uint64_t bytes, texsurf_error *err);

/* Put the file's name before a failure's message. Each public call ends with this. */
texsurf_status txs_job_finish(const txs_job *job, texsurf_status status, texsurf_error *err);

/* "cannot <action>: <errno in words>". */
texsurf_status txs_record_errno(texsurf_error *err, const char *action);
#define txs_fail_errno(err, action) txs_failed(txs_record_errno(err, action))

#endif
