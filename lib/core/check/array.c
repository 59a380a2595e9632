/* Arrays against a device's limits, and surfaces on them. */
#include "core/check/array.h"

enum {
    BOX_AXES = 4 /* Width, height, depth, and slices: layers times faces. */
};

/* The limit on each axis, or none. */
typedef texsurf_limit box[BOX_AXES];

#define LIMIT(name) TEXSURF_LIMIT_##name

static const box texture_boxes[] = {
    [TEXSURF_SHAPE_1D] = {LIMIT(TEXTURE_1D_WIDTH)},
    [TEXSURF_SHAPE_2D] = {LIMIT(TEXTURE_2D_WIDTH), LIMIT(TEXTURE_2D_HEIGHT)},
    [TEXSURF_SHAPE_3D] = {LIMIT(TEXTURE_3D_WIDTH), LIMIT(TEXTURE_3D_HEIGHT),
                          LIMIT(TEXTURE_3D_DEPTH)},
    [TEXSURF_SHAPE_1D_LAYERED] = {LIMIT(TEXTURE_1D_LAYERED_WIDTH), 0, 0,
                                  LIMIT(TEXTURE_1D_LAYERED_LAYERS)},
    [TEXSURF_SHAPE_2D_LAYERED] = {LIMIT(TEXTURE_2D_LAYERED_WIDTH), LIMIT(TEXTURE_2D_LAYERED_HEIGHT),
                                  0, LIMIT(TEXTURE_2D_LAYERED_LAYERS)},
    [TEXSURF_SHAPE_CUBE] = {LIMIT(TEXTURE_CUBE_WIDTH)},
    [TEXSURF_SHAPE_CUBE_LAYERED] = {LIMIT(TEXTURE_CUBE_LAYERED_WIDTH), 0, 0,
                                    LIMIT(TEXTURE_CUBE_LAYERED_FACES)},
};

static const box surface_boxes[] = {
    [TEXSURF_SHAPE_1D] = {LIMIT(SURFACE_1D_WIDTH)},
    [TEXSURF_SHAPE_2D] = {LIMIT(SURFACE_2D_WIDTH), LIMIT(SURFACE_2D_HEIGHT)},
    [TEXSURF_SHAPE_3D] = {LIMIT(SURFACE_3D_WIDTH), LIMIT(SURFACE_3D_HEIGHT),
                          LIMIT(SURFACE_3D_DEPTH)},
    [TEXSURF_SHAPE_1D_LAYERED] = {LIMIT(SURFACE_1D_LAYERED_WIDTH), 0, 0,
                                  LIMIT(SURFACE_1D_LAYERED_LAYERS)},
    [TEXSURF_SHAPE_2D_LAYERED] = {LIMIT(SURFACE_2D_LAYERED_WIDTH), LIMIT(SURFACE_2D_LAYERED_HEIGHT),
                                  0, LIMIT(SURFACE_2D_LAYERED_LAYERS)},
    [TEXSURF_SHAPE_CUBE] = {LIMIT(SURFACE_CUBE_WIDTH)},
    [TEXSURF_SHAPE_CUBE_LAYERED] = {LIMIT(SURFACE_CUBE_LAYERED_WIDTH), 0, 0,
                                    LIMIT(SURFACE_CUBE_LAYERED_FACES)},
};

static const box mipmapped_1d_box = {LIMIT(TEXTURE_1D_MIPMAPPED_WIDTH)};
static const box mipmapped_2d_box = {LIMIT(TEXTURE_2D_MIPMAPPED_WIDTH),
                                     LIMIT(TEXTURE_2D_MIPMAPPED_HEIGHT)};
static const box alternate_3d_box = {LIMIT(TEXTURE_3D_ALTERNATE_WIDTH),
                                     LIMIT(TEXTURE_3D_ALTERNATE_HEIGHT),
                                     LIMIT(TEXTURE_3D_ALTERNATE_DEPTH)};
static const box gather_box = {LIMIT(TEXTURE_2D_GATHER_WIDTH), LIMIT(TEXTURE_2D_GATHER_HEIGHT)};

/* What sets a box apart, for the message when an array does not fit it. */
typedef struct box_use {
    texsurf_rule size_rule;
    texsurf_rule layer_rule;
    const char *condition;
    const char *remedy;
} box_use;

static const box_use plain_use = {TEXSURF_RULE_SIZE_LIMIT, TEXSURF_RULE_LAYER_LIMIT, "",
                                  "split the data over several arrays"};
static const box_use mipmapped_use = {TEXSURF_RULE_SIZE_LIMIT, TEXSURF_RULE_LAYER_LIMIT,
                                      " with mipmaps", "use one level, or several arrays"};
static const box_use shared_use = {TEXSURF_RULE_SIZE_LIMIT, TEXSURF_RULE_LAYER_LIMIT,
                                   " that is shared, since that is always a mip chain",
                                   "split it into several images"};
static const box_use surface_use = {TEXSURF_RULE_SURFACE_LIMIT, TEXSURF_RULE_SURFACE_LIMIT,
                                    " with surfaces", "do without them, or use several arrays"};
static const box_use gather_use = {TEXSURF_RULE_GATHER_LIMIT, TEXSURF_RULE_GATHER_LIMIT,
                                   " with gather", "do without it, or use several arrays"};

static uint32_t size_on(const texsurf_array_desc *desc, int axis)
{
    const uint32_t sizes[BOX_AXES] = {desc->width, desc->height, desc->depth, desc->layers};
    return sizes[axis];
}

static uint64_t most_on(const texsurf_profile *profile, const texsurf_array_desc *desc,
                        const box limits, int axis)
{
    if (limits[axis] == TEXSURF_LIMIT_NONE)
        return UINT64_MAX;
    uint64_t most = profile->limits[limits[axis]];
    return axis == BOX_AXES - 1 ? most / txs_shape_of(desc->shape)->faces : most;
}

static bool fits(const texsurf_profile *profile, const texsurf_array_desc *desc, const box limits)
{
    for (int axis = 0; axis < BOX_AXES; axis++) {
        if (size_on(desc, axis) > most_on(profile, desc, limits, axis))
            return false;
    }
    return true;
}

static void check_box(txs_checker *checker, const texsurf_profile *profile,
                      const texsurf_array_desc *desc, const box limits, const box_use *use)
{
    static const char *const names[BOX_AXES] = {"width", "height", "depth", "layers"};
    for (int axis = 0; axis < BOX_AXES; axis++) {
        uint64_t most = most_on(profile, desc, limits, axis);
        if (size_on(desc, axis) > most)
            txs_refuse(checker, axis == BOX_AXES - 1 ? use->layer_rule : use->size_rule,
                       "%s is %u; this device allows %" PRIu64 " in a %s array%s: %s", names[axis],
                       size_on(desc, axis), most, txs_shape_of(desc->shape)->name, use->condition,
                       use->remedy);
    }
}

static void check_size(txs_checker *checker, const texsurf_profile *profile,
                       const texsurf_array_desc *desc, const box_use *chain_use)
{
    bool mipmapped = desc->flags & TEXSURF_ARRAY_MIPMAPPED;
    if (mipmapped && desc->shape == TEXSURF_SHAPE_1D)
        check_box(checker, profile, desc, mipmapped_1d_box, chain_use);
    else if (mipmapped && desc->shape == TEXSURF_SHAPE_2D)
        check_box(checker, profile, desc, mipmapped_2d_box, chain_use);
    else if (desc->shape != TEXSURF_SHAPE_3D || !fits(profile, desc, alternate_3d_box))
        check_box(checker, profile, desc, texture_boxes[desc->shape], &plain_use);
}

bool txs_texture_size_fits(const texsurf_profile *profile, const texsurf_array_desc *desc)
{
    txs_checker quiet = {0};
    check_size(&quiet, profile, desc, &mipmapped_use);
    return quiet.status == TEXSURF_OK;
}

static void check_gather(txs_checker *checker, const texsurf_profile *profile,
                         const texsurf_array_desc *desc)
{
    if (desc->shape == TEXSURF_SHAPE_2D)
        check_box(checker, profile, desc, gather_box, &gather_use);
    else
        txs_refuse(checker, TEXSURF_RULE_GATHER_SHAPE,
                   "flags asks for gather and the shape is %s; only 2d arrays have it: leave the "
                   "flag out",
                   txs_shape_of(desc->shape)->name);
}

static texsurf_status refuse_surface_format(txs_checker *checker, const txs_format *format)
{
    return txs_refuse(checker, TEXSURF_RULE_SURFACE_FORMAT,
                      "format is %s; surfaces need a plain format: write the blocks as %s, and "
                      "sample through a view",
                      format->name, txs_block_carrier(format));
}

static void check_writable(txs_checker *checker, const texsurf_profile *profile,
                           const texsurf_array_desc *desc, const txs_format *format)
{
    if (txs_format_is_block(format))
        refuse_surface_format(checker, format);
    else
        check_box(checker, profile, desc, surface_boxes[desc->shape], &surface_use);
}

void txs_check_format_exists(txs_checker *checker, const texsurf_profile *profile,
                             const txs_format *format)
{
    if (format->driver_format == txs_format_of(TEXSURF_FORMAT_RGB10A2)->driver_format &&
        !profile->limits[TEXSURF_LIMIT_HAS_RGB10A2])
        txs_refuse(checker, TEXSURF_RULE_FORMAT_DEVICE,
                   "format is %s, which this driver lacks: upgrade it, or use rgba16",
                   format->name);
}

static void check_fit(txs_checker *checker, const texsurf_profile *profile,
                      const texsurf_array_desc *desc, const txs_format *format,
                      const box_use *chain_use)
{
    txs_check_format_exists(checker, profile, format);
    if (txs_format_is_block(format) && txs_shape_of(desc->shape)->axes == 1)
        txs_refuse(checker, TEXSURF_RULE_BLOCK_SHAPE,
                   "format is %s and the shape is %s; blocks need two axes: use a 2d shape of "
                   "height 1",
                   format->name, txs_shape_of(desc->shape)->name);
    check_size(checker, profile, desc, chain_use);
    if (desc->flags & TEXSURF_ARRAY_GATHER)
        check_gather(checker, profile, desc);
    if (desc->flags & TEXSURF_ARRAY_SURFACE)
        check_writable(checker, profile, desc, format);
}

void txs_check_array_fits(txs_checker *checker, const texsurf_profile *profile,
                          const texsurf_array_desc *desc, const txs_format *format)
{
    check_fit(checker, profile, desc, format, &mipmapped_use);
}

static texsurf_status check_array(txs_checker *checker, const texsurf_profile *profile,
                                  const texsurf_array_desc *desc, const box_use *chain_use,
                                  texsurf_array_desc *out)
{
    /* Whatever else is wrong, a descriptor that has a shape can be measured. */
    txs_desc_resolve(checker, desc, out);
    if (!txs_shape_of(out->shape)->name)
        return txs_failed(checker->status);

    const txs_format *format = txs_format_of(out->format);
    check_fit(checker, profile, out, format, chain_use);
    if (!txs_format_is_block(format) && fits(profile, out, surface_boxes[out->shape]))
        out->flags |= TEXSURF_ARRAY_SURFACE;
    return checker->status;
}

texsurf_status txs_check_array(txs_checker *checker, const texsurf_profile *profile,
                               const texsurf_array_desc *desc, texsurf_array_desc *out)
{
    return check_array(checker, profile, desc, &mipmapped_use, out);
}

texsurf_status txs_check_shared_chain(txs_checker *checker, const texsurf_profile *profile,
                                      const texsurf_array_desc *desc, texsurf_array_desc *out)
{
    return check_array(checker, profile, desc, &shared_use, out);
}

texsurf_status txs_check_surface(txs_checker *checker, const texsurf_array_desc *array,
                                 uint32_t level)
{
    const txs_format *format = txs_format_of(array->format);
    if (txs_format_is_block(format))
        refuse_surface_format(checker, format);
    else if (!(array->flags & TEXSURF_ARRAY_SURFACE))
        txs_refuse(checker, TEXSURF_RULE_SURFACE_FLAG,
                   "the array of %ux%ux%u lacks the surface flag, being too large for it or made "
                   "elsewhere: create it with the flag",
                   array->width, array->height, array->depth);
    txs_check_level(checker, array, "level", level);
    return checker->status;
}
