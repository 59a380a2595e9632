/* Random descriptors, small enough to be walked texel by texel. */
#ifndef TESTS_CORE_SMALL_DESC_H
#define TESTS_CORE_SMALL_DESC_H

#include "core/model/layout.h"
#include "support/test.h"

/* Resolved, of any shape, with a whole chain. */
static inline texsurf_array_desc small_desc(rng *rng, texsurf_format format, uint32_t most)
{
    texsurf_array_desc desc = *TEXSURF_ARRAY_DESC(.format = format, .levels = TEXSURF_LEVELS_ALL);
    desc.shape = random_between(rng, 1, LAST_SHAPE);
    const txs_shape *shape = txs_shape_of(desc.shape);
    desc.width = random_between(rng, 1, most);
    desc.height = shape->axes > 1 && shape->faces == 1 ? random_between(rng, 1, most) : 0;
    desc.depth = shape->axes > 2 ? random_between(rng, 1, most) : 0;
    desc.layers = shape->layered ? random_between(rng, 1, 4) : 0;
    ASSERT_OK(texsurf_array_desc_resolve(&desc, &desc, sizeof desc, &err));
    return desc;
}

#endif
