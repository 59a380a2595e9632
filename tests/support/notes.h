/* Looking for notes in a report. */
#ifndef TESTS_CONVERT_NOTES_H
#define TESTS_CONVERT_NOTES_H

#include "support/test.h"

static inline bool has_note(const texsurf_report *report, const char *text)
{
    for (size_t i = 0; i < texsurf_report_get_count(report); i++) {
        if (strstr(texsurf_report_get_entry(report, i)->message, text))
            return true;
    }
    return false;
}

#endif
