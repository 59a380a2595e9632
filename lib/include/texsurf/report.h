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

/**
 * Create an empty report.
 *
 * @param out  receives the report; free it with texsurf_report_release()
 * @return ::TEXSURF_OK or ::TEXSURF_E_NOMEM
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_report_create(texsurf_report **out, texsurf_error *err);

/** Free the report, with its entries and its log. @since 0.1 */
TEXSURF_API void texsurf_report_release(texsurf_report *report);

/** Forget all entries and the log. @since 0.1 */
TEXSURF_API void texsurf_report_clear(texsurf_report *report);

/** Returns the number of entries. @since 0.1 */
TEXSURF_API size_t texsurf_report_get_count(const texsurf_report *report);

/**
 * Get an entry. One whose status is ::TEXSURF_OK is a note, such as what a file reader guessed.
 *
 * @return the entry, valid until the report changes; or NULL past the last
 * @since 0.1
 */
TEXSURF_API const texsurf_error *texsurf_report_get_entry(const texsurf_report *report,
                                                          size_t index);

/** Returns the log, which is valid until the report changes, and never NULL. @since 0.1 */
TEXSURF_API const char *texsurf_report_get_log(const texsurf_report *report);

/**
 * Append a copy of @p entry.
 *
 * @return ::TEXSURF_OK or ::TEXSURF_E_NOMEM
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_report_add_entry(texsurf_report *report,
                                                    const texsurf_error *entry, texsurf_error *err);

/**
 * Append a copy of @p text to the log.
 *
 * @return ::TEXSURF_OK or ::TEXSURF_E_NOMEM
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_report_add_log(texsurf_report *report, const char *text,
                                                  texsurf_error *err);

TEXSURF_END_DECLS

#endif
