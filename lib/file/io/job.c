#include "file/io/job.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

txs_quote txs_quote_bytes(const void *text, size_t size)
{
    txs_quote quote;
    if (texsurf_file_escape(text, size, quote.text, sizeof quote.text) < sizeof quote.text)
        return quote;

    const char *end = (const char *)text + size;
    size_t dots = (size_t)snprintf(quote.text, sizeof quote.text, "...");
    size_t room = sizeof quote.text - dots;
    size_t kept = TXS_MIN(size, room);
    while (texsurf_file_escape(end - kept, kept, quote.text + dots, room) >= room)
        kept--;
    return quote;
}

txs_quote txs_quote_text(const char *text)
{
    return txs_quote_bytes(text, strlen(text));
}

texsurf_status txs_job_note(const txs_job *job, texsurf_error *err, const char *format, ...)
{
    char text[sizeof err->message];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    return txs_note(job->report, err, "%s: %s", job->name.text, text);
}

void txs_job_start(txs_job *job, uint64_t total)
{
    job->done = job->reported = 0;
    job->total = total;
}

texsurf_status txs_job_advance(txs_job *job, uint64_t bytes, texsurf_error *err)
{
    job->done += bytes;
    bool due = job->done - job->reported >= TXS_STEP_BYTES || job->done == job->total;
    if (!job->progress || !due || bytes == 0)
        return TEXSURF_OK;
    job->reported = job->done;
    if (job->progress(job->user, job->done, job->total) == 0)
        return TEXSURF_OK;
    return txs_fail(err, TEXSURF_E_IO, "stopped on request after %" PRIu64 " of %" PRIu64 " bytes",
                    job->done, job->total);
}

texsurf_status txs_job_finish(const txs_job *job, texsurf_status status, texsurf_error *err)
{
    if (status == TEXSURF_OK || !err)
        return status;
    if (err->rule == TEXSURF_RULE_NONE)
        return txs_fail(err, status, "%s: %s", job->name.text, err->message);

    /* The rule's id comes off, to be put back at the end. */
    int length = (int)(strrchr(err->message, '[') - err->message) - 1;
    return txs_fail_rule(err, err->rule, "%s: %.*s", job->name.text, length, err->message);
}

texsurf_status txs_record_errno(texsurf_error *err, const char *action)
{
    /* Unlike strerror, %m is safe from any thread, and unlike strerror_r it has one signature. */
    return txs_record_status(err, TEXSURF_E_IO, "cannot %s: %m", action);
}
