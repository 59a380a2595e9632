/* What is kept of a PTX text. */
#ifndef TXS_CORE_PTX_PTX_H
#define TXS_CORE_PTX_PTX_H

#include "core/ptx/signature.h"

#include <texsurf/ptx.h>

#include <stdatomic.h>

struct texsurf_ptx {
    atomic_uint references;
    uint32_t version[2];
    char *target;
    char *missing; /* A symbol that another file must define, or NULL. */
    bool uses_missing;
    uint32_t count;
    texsurf_signature *signatures;
    const char **names; /* Those of the signatures. */
    txs_signatures variables;
};

/*
 * Add what was read of one linked part to what was read of the others, which may be NULL. It takes
 * `part`, even if it fails. Nobody else may have either.
 */
texsurf_status txs_ptx_join(texsurf_ptx **all, texsurf_ptx *part, texsurf_error *err);

texsurf_status txs_check_ptx_size(uint64_t size, texsurf_error *err);

/* The oldest driver that we serve and that reads this version of PTX, as cuDriverGetVersion counts.
 */
uint32_t txs_ptx_driver_version(const uint32_t version[2]);

#endif
