#include "core/base/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static texsurf_status rule_status(texsurf_rule rule)
{
    texsurf_rule_info info;
    texsurf_rule_get_info(rule, &info, sizeof info);
    return info.status;
}

__attribute__((format(printf, 4, 0))) static void describe(texsurf_error *err,
                                                           texsurf_status status, texsurf_rule rule,
                                                           const char *format, va_list args)
{
    /* A long message loses its end, never the rule's id. */
    char id[64] = "";
    if (rule != TEXSURF_RULE_NONE)
        snprintf(id, sizeof id, " [%s]", texsurf_rule_get_id(rule));

    /* Built aside, since the arguments may quote the message that this one replaces. */
    texsurf_error failure = {.status = status, .rule = rule};
    vsnprintf(failure.message, sizeof failure.message - strlen(id), format, args);
    memcpy(failure.message + strlen(failure.message), id, strlen(id) + 1);
    *err = failure;
}

texsurf_status txs_record_status(texsurf_error *err, texsurf_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (err)
        describe(err, status, TEXSURF_RULE_NONE, format, args);
    va_end(args);
    return status;
}

texsurf_status txs_record_rule(texsurf_error *err, texsurf_rule rule, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (err)
        describe(err, rule_status(rule), rule, format, args);
    va_end(args);
    return rule_status(rule);
}

texsurf_status txs_note(texsurf_report *report, texsurf_error *err, const char *format, ...)
{
    texsurf_error note;
    va_list args;
    va_start(args, format);
    describe(&note, TEXSURF_OK, TEXSURF_RULE_NONE, format, args);
    va_end(args);
    return texsurf_report_add_entry(report, &note, err);
}

texsurf_status txs_checker_add(txs_checker *checker, const texsurf_error *failure)
{
    if (checker->status == TEXSURF_OK) {
        checker->status = failure->status;
        if (checker->err)
            *checker->err = *failure;
    }
    /* A list with a rule missing must not pass for a whole one. */
    if (texsurf_report_add_entry(checker->report, failure, checker->err) != TEXSURF_OK)
        checker->status = TEXSURF_E_NOMEM;
    return checker->status;
}

texsurf_status txs_record_refusal(txs_checker *checker, texsurf_rule rule, const char *format, ...)
{
    texsurf_error failure;
    va_list args;
    va_start(args, format);
    describe(&failure, rule_status(rule), rule, format, args);
    va_end(args);
    return txs_checker_add(checker, &failure);
}
