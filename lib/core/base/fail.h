/* Filling in errors. Every function here returns the status that it recorded. */
#ifndef TXS_CORE_BASE_FAIL_H
#define TXS_CORE_BASE_FAIL_H

#include <texsurf/report.h>

#include <inttypes.h>
#include <stdbool.h>

#define TXS_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define TXS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Leave the function if a call fails. Only for use while there is nothing to clean up. */
#define TXS_TRY(call)                                                                              \
    do {                                                                                           \
        texsurf_status tried_ = (call);                                                            \
        if (tried_ != TEXSURF_OK)                                                                  \
            return tried_;                                                                         \
    } while (0)

TXS_PRINTF(3)
texsurf_status txs_record_status(texsurf_error *err, texsurf_status status, const char *format,
                                 ...);
TXS_PRINTF(3)
texsurf_status txs_record_rule(texsurf_error *err, texsurf_rule rule, const char *format, ...);

/* Lets compilers and analyzers see that a failure is never TEXSURF_OK. */
static inline texsurf_status txs_failed(texsurf_status status)
{
    if (status == TEXSURF_OK)
        __builtin_unreachable();
    return status;
}

/* A failure that is not the input's fault. */
#define txs_fail(err, status, ...) txs_failed(txs_record_status(err, status, __VA_ARGS__))

/* A broken rule. Say "field is value; limit: remedy"; the rule's id is appended. */
#define txs_fail_rule(err, rule, ...) txs_failed(txs_record_rule(err, rule, __VA_ARGS__))

static inline texsurf_status txs_fail_null(texsurf_error *err, const char *name)
{
    return txs_fail_rule(err, TEXSURF_RULE_NULL_ARG, "%s is NULL", name);
}

static inline texsurf_status txs_fail_nomem(texsurf_error *err, uint64_t bytes)
{
    return txs_fail(err, TEXSURF_E_NOMEM, "out of host memory for %" PRIu64 " bytes", bytes);
}

/* Refuse a NULL parameter by its name. */
#define TXS_REQUIRE(pointer, err)                                                                  \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return txs_fail_null(err, #pointer);                                                   \
    } while (0)

/* Append a note to a report, which may be NULL. */
TXS_PRINTF(3)
texsurf_status txs_note(texsurf_report *report, texsurf_error *err, const char *format, ...);

/* Gathers broken rules: the first into err and status, and all into report. Either may be NULL. */
typedef struct txs_checker {
    texsurf_error *err;
    texsurf_report *report;
    texsurf_status status;
} txs_checker;

TXS_PRINTF(3)
texsurf_status txs_record_refusal(txs_checker *checker, texsurf_rule rule, const char *format, ...);

/* As txs_fail_rule, but the caller may go on checking. Yields the checker's status. */
#define txs_refuse(checker, rule, ...) txs_failed(txs_record_refusal(checker, rule, __VA_ARGS__))

/* Hand the checker a failure that a plain call recorded. */
texsurf_status txs_checker_add(txs_checker *checker, const texsurf_error *failure);

#endif
