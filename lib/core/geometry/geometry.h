/* What transforms and vectors have in common. */
#ifndef TXS_CORE_GEOMETRY_GEOMETRY_H
#define TXS_CORE_GEOMETRY_GEOMETRY_H

#include "core/base/abi.h"
#include "core/model/shape.h"

#include <texsurf/geometry.h>

/* Where a convention has number `index` of our `count`. */
static inline uint32_t txs_place_in(texsurf_convention convention, uint32_t index, uint32_t count)
{
    return convention == TEXSURF_CONVENTION_SCIPY ? count - 1 - index : index;
}

/* What takes a convention's coordinate to ours. */
static inline double txs_shift_from(texsurf_convention convention)
{
    return convention == TEXSURF_CONVENTION_SCIPY ? 0.5 : 0;
}

static inline texsurf_status txs_check_geometry(texsurf_convention convention, uint32_t reserved,
                                                texsurf_shape shape, texsurf_error *err)
{
    if (reserved)
        return txs_fail_rule(err, TEXSURF_RULE_STRUCT_TAIL, "reserved is %u: leave it at 0",
                             reserved);
    if (convention > TEXSURF_CONVENTION_SCIPY)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "convention is %u: use a TEXSURF_CONVENTION_ constant", convention);
    if (txs_shape_of(shape)->faces != 1)
        return txs_fail_rule(err, TEXSURF_RULE_TRANSFORM,
                             "shape is %s; positions need a flat grid: take a cube's faces as "
                             "2d-layered",
                             txs_is_cube(shape) ? txs_shape_of(shape)->name : "unknown");
    return TEXSURF_OK;
}

#endif
