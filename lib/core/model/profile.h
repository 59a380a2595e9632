/* A profile's insides, which the checks read directly. */
#ifndef TXS_CORE_MODEL_PROFILE_H
#define TXS_CORE_MODEL_PROFILE_H

#include <texsurf/profile.h>

enum {
    TXS_LIMIT_BEFORE_FIRST,
#define LIMIT(name, key, attribute, h100) TXS_LIMIT_ROW_##name,
#include "core/model/limits.def"
#undef LIMIT
    TXS_LIMIT_END
};

struct texsurf_profile {
    char name[256];
    uint64_t limits[TXS_LIMIT_END]; /* By texsurf_limit. */
};

#endif
