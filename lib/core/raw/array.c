/* CUDA_ARRAY3D_DESCRIPTOR and CUDA_ARRAY_DESCRIPTOR. */
#include "core/check/array.h"
#include "core/check/backing.h"
#include "core/raw/raw.h"

#include <string.h>

enum {
    KNOWN_FLAGS = 2 * TXS_CU_ARRAY_VIDEO_ENCODE_DECODE - 1
};

bool txs_raw_format_resolve(txs_checker *checker, uint32_t format, uint32_t channels,
                            txs_raw_format *out)
{
    *out = txs_decode_format(format, channels);
    if (!out->name)
        txs_refuse(checker, TEXSURF_RULE_FORMAT,
                   "format is 0x%x, which names no format: use a CU_AD_FORMAT_ constant", format);
    else if (!out->like && out->family == TXS_FAMILY_CLASSIC)
        txs_refuse(checker, TEXSURF_RULE_CHANNEL_COUNT,
                   "channels is %u; an array has 1, 2 or 4: pad RGB to 4", channels);
    else if (!out->like)
        txs_refuse(checker, TEXSURF_RULE_FORMAT_CHANNELS, "channels is %u; %s has %u: use that",
                   channels, out->name, out->channels);
    return out->like != TEXSURF_FORMAT_NONE;
}

static bool read_desc(txs_checker *checker, txs_cu_array3d *ours, const void *theirs, size_t size)
{
    txs_cu_array2d flat;
    if (!theirs || size != sizeof flat)
        return txs_raw_take(checker, ours, sizeof *ours, theirs, size, "CUDA_ARRAY3D_DESCRIPTOR");
    memcpy(&flat, theirs, sizeof flat);
    *ours = (txs_cu_array3d){flat.width, flat.height, 0, flat.format, flat.channels, 0};
    return true;
}

/* Refuse the zeros that our descriptors would allow, and faces that make no whole cubes. */
static void check_depth(txs_checker *checker, texsurf_array_desc *desc, uint32_t depth)
{
    const txs_shape *shape = txs_shape_of(desc->shape);
    if (desc->shape == TEXSURF_SHAPE_3D && desc->height == 0) {
        txs_refuse(checker, TEXSURF_RULE_SIZE_ZERO,
                   "Height is 0 and Depth is %u; that is a 1d layered array only with "
                   "CUDA_ARRAY3D_LAYERED: set the flag, or give a height",
                   desc->depth);
        desc->height = 1;
    }
    if (!shape->layered && shape->faces == 1)
        return;

    if (shape->faces > 1 && desc->height == 0)
        txs_refuse(checker, TEXSURF_RULE_CUBE_SQUARE,
                   "Height is 0 and Width is %u; a cube's faces are square: make them equal",
                   desc->width);
    if (shape->layered && depth == 0)
        txs_refuse(checker, TEXSURF_RULE_SIZE_ZERO,
                   "Depth is 0; in a layered array it counts the layers: give their number");
    else if (shape->layered ? depth % shape->faces != 0 : depth != shape->faces)
        txs_refuse(checker, TEXSURF_RULE_CUBE_FACES, "Depth is %u; it counts faces: use 6%s", depth,
                   shape->layered ? " for each cube" : "");
}

/* A level count of 0 is a plain array. False if the format is none. */
static bool resolve(txs_checker *checker, const txs_cu_array3d *given, uint32_t levels,
                    txs_raw_array *out)
{
    bool formed = txs_raw_format_resolve(checker, given->format, given->channels, &out->format);
    txs_raw_narrow(checker, "Width", given->width);
    txs_raw_narrow(checker, "Height", given->height);
    texsurf_array_desc desc = txs_decode_array(given);
    check_depth(checker, &desc, txs_raw_narrow(checker, "Depth", given->depth));
    /* If the format is invalid, go on with any valid one, so that the sizes are still checked. */
    desc.format = formed ? out->format.like : TEXSURF_FORMAT_R8;
    desc.levels = levels;
    desc.flags |= levels ? TEXSURF_ARRAY_MIPMAPPED : 0U;
    txs_desc_resolve(checker, &desc, &out->desc);
    out->backing = given->flags & TXS_CU_ARRAY_SPARSE             ? TEXSURF_BACKING_SPARSE
                   : given->flags & TXS_CU_ARRAY_DEFERRED_MAPPING ? TEXSURF_BACKING_DEFERRED
                                                                  : TEXSURF_BACKING_DENSE;
    return formed;
}

static void refuse_flag(txs_checker *checker, uint32_t flags, uint32_t flag, const char *why)
{
    if (flags & flag)
        txs_refuse(checker, TEXSURF_RULE_ARRAY_FLAGS, "Flags has %s, %s: leave it out",
                   texsurf_driver_array_flag_get_name(flag), why);
}

static void check_flags(txs_checker *checker, uint32_t flags, const txs_raw_array *array)
{
    const txs_shape *shape = txs_shape_of(array->desc.shape);
    if (flags & ~(uint32_t)KNOWN_FLAGS)
        txs_refuse(checker, TEXSURF_RULE_UNKNOWN_VALUE,
                   "Flags is 0x%x; the known bits are 0x%x: use CUDA_ARRAY3D_ constants", flags,
                   KNOWN_FLAGS);
    refuse_flag(checker, flags, TXS_CU_ARRAY_DEPTH_TEXTURE, "which only imported arrays have");
    refuse_flag(checker, flags, TXS_CU_ARRAY_COLOR_ATTACHMENT, "which only imported arrays have");
    if (flags & TXS_CU_ARRAY_DEFERRED_MAPPING)
        refuse_flag(checker, flags, TXS_CU_ARRAY_SPARSE, "which excludes deferred mapping");
    if (flags & TXS_CU_ARRAY_SPARSE)
        refuse_flag(checker, flags, TXS_CU_ARRAY_SURFACE_LDST,
                    "which CUDA_ARRAY3D_SPARSE excludes, and its surfaces do without");
    if (shape->axes == 1 || shape->faces > 1)
        refuse_flag(checker, flags, TXS_CU_ARRAY_SPARSE, "which 1d arrays and cubes cannot have");
}

static void check_video(txs_checker *checker, const texsurf_profile *profile, uint32_t flags,
                        const txs_raw_array *array)
{
    uint32_t since = array->format.since;
    uint32_t version = (uint32_t)profile->limits[TEXSURF_LIMIT_DRIVER_VERSION];
    if (version < since)
        txs_refuse(checker, TEXSURF_RULE_FORMAT_DEVICE,
                   "Format is %s, which came with CUDA %u.%u; the driver has %u.%u: upgrade it, or "
                   "keep each plane in an ordinary array",
                   array->format.name, since / 1000, since % 1000 / 10, version / 1000,
                   version % 1000 / 10);
    /* The rest is not in cuda.h, so it cannot be assumed of newer formats. */
    if (since)
        return;

    const txs_shape *shape = txs_shape_of(array->desc.shape);
    if (!(flags & TXS_CU_ARRAY_VIDEO_ENCODE_DECODE))
        txs_refuse(checker, TEXSURF_RULE_VIDEO_FORMAT,
                   "Format is %s; that needs CUDA_ARRAY3D_VIDEO_ENCODE_DECODE: set the flag",
                   array->format.name);
    if (shape->axes != 2 || shape->faces > 1 || array->desc.levels > 1)
        txs_refuse(checker, TEXSURF_RULE_VIDEO_FORMAT,
                   "Format is %s in a %s array of %u levels; it needs 2d or 2d-layered, and one "
                   "level: use those",
                   array->format.name, shape->name, array->desc.levels);
    else if (array->desc.width % 2 || array->desc.height % 2)
        txs_refuse(checker, TEXSURF_RULE_VIDEO_FORMAT,
                   "the size is %ux%u; %s needs an even width and height: round them up",
                   array->desc.width, array->desc.height, array->format.name);
}

static texsurf_status check_creation(txs_checker *checker, const texsurf_profile *profile,
                                     const void *desc, size_t desc_size, uint32_t levels)
{
    txs_cu_array3d given;
    txs_raw_array array;
    if (!read_desc(checker, &given, desc, desc_size))
        return checker->status;
    profile = txs_profile_or_builtin(profile);
    if (resolve(checker, &given, levels, &array) && txs_raw_format_is_video(&array.format))
        check_video(checker, profile, given.flags, &array);
    check_flags(checker, given.flags, &array);
    txs_check_array_fits(checker, profile, &array.desc, txs_format_of(array.desc.format));
    txs_check_backing_exists(checker, profile, array.backing);
    /* A deferred chain is like a dense one, whose far levels are refused where they are used. */
    if (checker->status == TEXSURF_OK && array.backing == TEXSURF_BACKING_SPARSE)
        txs_check_backing_layout(checker, &array.desc, array.backing);
    return checker->status;
}

texsurf_status texsurf_check_raw_array(const texsurf_profile *profile, const void *desc,
                                       size_t desc_size, texsurf_report *report, texsurf_error *err)
{
    return check_creation(&(txs_checker){.err = err, .report = report}, profile, desc, desc_size,
                          0);
}

texsurf_status texsurf_check_raw_mipmapped(const texsurf_profile *profile, const void *desc,
                                           size_t desc_size, uint32_t levels,
                                           texsurf_report *report, texsurf_error *err)
{
    txs_checker checker = {.err = err, .report = report};
    if (levels == 0)
        txs_refuse(&checker, TEXSURF_RULE_LEVEL_COUNT,
                   "levels is 0; the driver would make one level, not a whole chain: give the "
                   "count");
    return check_creation(&checker, profile, desc, desc_size, levels ? levels : 1);
}

bool txs_raw_array_describe(txs_checker *checker, const void *desc, size_t desc_size,
                            uint32_t levels, txs_raw_array *out)
{
    texsurf_error failure;
    txs_checker own = {.err = &failure};
    txs_cu_array3d given;
    if (read_desc(&own, &given, desc, desc_size))
        resolve(&own, &given, levels ? TEXSURF_LEVELS_ALL : 0, out);
    if (own.status != TEXSURF_OK) {
        txs_refuse(checker, TEXSURF_RULE_STORAGE_DESC, "storage.desc is not that of any array: %s",
                   failure.message);
        return false;
    }
    if (levels && levels < out->desc.levels)
        out->desc.levels = levels;
    return true;
}
