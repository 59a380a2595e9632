#include "core/model/profile.h"

#include "core/base/fail.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const limit_names[TXS_LIMIT_END] = {
#define LIMIT(name, key, attribute, h100) [TEXSURF_LIMIT_##name] = (key),
#include "core/model/limits.def"
#undef LIMIT
};

static const texsurf_profile builtin = {
    .name = "NVIDIA H100",
#define LIMIT(name, key, attribute, h100) .limits[TEXSURF_LIMIT_##name] = (h100),
#include "core/model/limits.def"
#undef LIMIT
};

const char *texsurf_limit_get_name(texsurf_limit limit)
{
    return limit < TXS_LIMIT_END ? limit_names[limit] : NULL;
}

const texsurf_profile *texsurf_profile_get_builtin(void)
{
    return &builtin;
}

texsurf_status texsurf_profile_create(const texsurf_profile *base, texsurf_profile **out,
                                      texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = malloc(sizeof **out);
    if (!*out)
        return txs_fail_nomem(err, sizeof **out);
    **out = base ? *base : builtin;
    return TEXSURF_OK;
}

void texsurf_profile_release(texsurf_profile *profile)
{
    if (profile != &builtin)
        free(profile);
}

const char *texsurf_profile_get_name(const texsurf_profile *profile)
{
    return profile->name;
}

void texsurf_profile_set_name(texsurf_profile *profile, const char *name)
{
    if (name != profile->name)
        snprintf(profile->name, sizeof profile->name, "%s", name ? name : "");
}

uint64_t texsurf_profile_get_limit(const texsurf_profile *profile, texsurf_limit limit)
{
    return limit < TXS_LIMIT_END ? profile->limits[limit] : 0;
}

texsurf_status texsurf_profile_set_limit(texsurf_profile *profile, texsurf_limit limit,
                                         uint64_t value, texsurf_error *err)
{
    TXS_REQUIRE(profile, err);
    if (!texsurf_limit_get_name(limit))
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "limit is %u; limits run from 1 to %d", limit, TXS_LIMIT_END - 1);

    bool alignment =
        limit == TEXSURF_LIMIT_PITCH_ALIGNMENT || limit == TEXSURF_LIMIT_BASE_ALIGNMENT;
    if (alignment && (value == 0 || (value & (value - 1)) != 0))
        return txs_fail_rule(err, TEXSURF_RULE_PROFILE_VALUE,
                             "%s is %" PRIu64 "; it must be a power of two", limit_names[limit],
                             value);
    profile->limits[limit] = value;
    return TEXSURF_OK;
}
