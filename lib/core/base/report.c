#include "core/base/fail.h"

#include <stdlib.h>
#include <string.h>

struct texsurf_report {
    texsurf_error *entries;
    size_t count;
    size_t capacity;
    char *log;
    size_t log_length;
};

texsurf_status texsurf_report_create(texsurf_report **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = calloc(1, sizeof **out);
    return *out ? TEXSURF_OK : txs_fail_nomem(err, sizeof **out);
}

void texsurf_report_release(texsurf_report *report)
{
    texsurf_report_clear(report);
    free(report);
}

void texsurf_report_clear(texsurf_report *report)
{
    if (!report)
        return;
    free(report->entries);
    free(report->log);
    *report = (texsurf_report){0};
}

size_t texsurf_report_get_count(const texsurf_report *report)
{
    return report ? report->count : 0;
}

const texsurf_error *texsurf_report_get_entry(const texsurf_report *report, size_t index)
{
    return report && index < report->count ? &report->entries[index] : NULL;
}

const char *texsurf_report_get_log(const texsurf_report *report)
{
    return report && report->log ? report->log : "";
}

texsurf_status texsurf_report_add_entry(texsurf_report *report, const texsurf_error *entry,
                                        texsurf_error *err)
{
    TXS_REQUIRE(entry, err);
    if (!report)
        return TEXSURF_OK;

    texsurf_error copy = *entry; /* It may be one of the entries that are about to move. */
    if (report->count == report->capacity) {
        size_t capacity = report->capacity ? 2 * report->capacity : 4;
        texsurf_error *entries = realloc(report->entries, capacity * sizeof *entries);
        if (!entries)
            return txs_fail_nomem(err, capacity * sizeof *entries);
        report->entries = entries;
        report->capacity = capacity;
    }
    report->entries[report->count++] = copy;
    return TEXSURF_OK;
}

texsurf_status texsurf_report_add_log(texsurf_report *report, const char *text, texsurf_error *err)
{
    TXS_REQUIRE(text, err);
    if (!report)
        return TEXSURF_OK;

    size_t added = strlen(text);
    char *log = realloc(report->log, report->log_length + added + 1);
    if (!log)
        return txs_fail_nomem(err, report->log_length + added + 1);
    memcpy(log + report->log_length, text, added + 1);
    report->log = log;
    report->log_length += added;
    return TEXSURF_OK;
}
