/**
 * @file
 * Room for what does not fit in one error: every broken rule, notes, and whole logs.
 */
#ifndef TEXSURF_REPORT_H
#define TEXSURF_REPORT_H

#include <texsurf/error.h>

TEXSURF_BEGIN_DECLS

/**
 * A list of entries and a text, which calls append to. Wherever a call takes a report, NULL is
 * fine. Use a report from one thread at a time.
 */
typedef struct texsurf_report texsurf_report;

/** Create an empty report. */
TEXSURF_API texsurf_status texsurf_report_create(texsurf_report **out, texsurf_error *err);
TEXSURF_API void texsurf_report_release(texsurf_report *report);

/** Forget all entries and the log. */
TEXSURF_API void texsurf_report_clear(texsurf_report *report);

TEXSURF_API size_t texsurf_report_get_count(const texsurf_report *report);

/**
 * An entry, valid until the report changes; NULL past the last. One whose status is ::TEXSURF_OK
 * is a note, such as what a file reader guessed.
 */
TEXSURF_API const texsurf_error *texsurf_report_get_entry(const texsurf_report *report,
                                                          size_t index);

/** The log, valid until the report changes. Never NULL. */
TEXSURF_API const char *texsurf_report_get_log(const texsurf_report *report);

/** Append a copy of @p entry. Fails only with ::TEXSURF_E_NOMEM. */
TEXSURF_API texsurf_status texsurf_report_add_entry(texsurf_report *report,
                                                    const texsurf_error *entry, texsurf_error *err);

/** Append @p text to the log. Fails only with ::TEXSURF_E_NOMEM. */
TEXSURF_API texsurf_status texsurf_report_add_log(texsurf_report *report, const char *text,
                                                  texsurf_error *err);

TEXSURF_END_DECLS

#endif
