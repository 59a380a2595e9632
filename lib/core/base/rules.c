/* The names of statuses, and the table of rules. */
#include "core/base/abi.h"

static const char *const status_names[] = {
    [TEXSURF_OK] = "ok",
    [TEXSURF_E_INVALID] = "invalid",
    [TEXSURF_E_UNSUPPORTED] = "unsupported",
    [TEXSURF_E_NOT_FOUND] = "not-found",
    [TEXSURF_E_NOMEM] = "out-of-host-memory",
    [TEXSURF_E_DEVICE_NOMEM] = "out-of-device-memory",
    [TEXSURF_E_NO_DRIVER] = "no-driver",
    [TEXSURF_E_STUB_DRIVER] = "stub-driver",
    [TEXSURF_E_OLD_DRIVER] = "old-driver",
    [TEXSURF_E_NO_DEVICE] = "no-device",
    [TEXSURF_E_FORKED] = "forked",
    [TEXSURF_E_CONTEXT_LOST] = "context-lost",
    [TEXSURF_E_DRIVER] = "driver",
    [TEXSURF_E_NO_COMPILER] = "no-compiler",
    [TEXSURF_E_COMPILE] = "compile",
    [TEXSURF_E_IO] = "io",
    [TEXSURF_E_BAD_FILE] = "bad-file",
    [TEXSURF_E_CANCELLED] = "cancelled",
};

static const texsurf_rule_info rules[] = {
#define TEXSURF_RULE_ROW(name, number, id, status, source, reason, remedy)                         \
    {0, number, TEXSURF_E_##status, TEXSURF_RULE_SOURCE_##source, id, reason, remedy},
#include <texsurf/rules.def>
#undef TEXSURF_RULE_ROW
};

const char *texsurf_status_get_name(texsurf_status status)
{
    return status < TXS_COUNT(status_names) ? status_names[status] : NULL;
}

static const texsurf_rule_info *find_rule(texsurf_rule rule)
{
    static const texsurf_rule_info none;
    for (size_t i = 0; i < TXS_COUNT(rules); i++) {
        if (rules[i].rule == rule)
            return &rules[i];
    }
    return &none;
}

texsurf_rule texsurf_rule_next(texsurf_rule rule)
{
    texsurf_rule previous = TEXSURF_RULE_NONE;
    for (size_t i = 0; i < TXS_COUNT(rules); previous = rules[i++].rule) {
        if (previous == rule)
            return rules[i].rule;
    }
    return TEXSURF_RULE_NONE;
}

const char *texsurf_rule_get_id(texsurf_rule rule)
{
    return find_rule(rule)->id;
}

void texsurf_rule_get_info(texsurf_rule rule, texsurf_rule_info *info, size_t size)
{
    txs_struct_write(info, size, find_rule(rule), sizeof *info);
}
