/* Samplers: their values, and what they ask of a shape and a format. */
#include "core/check/texture.h"

enum {
    MAX_ANISOTROPY = 16,
    MAX_LOD_BIAS = 15
};

static void check_known(txs_checker *checker, const char *field, uint32_t *value, uint32_t last,
                        const char *prefix)
{
    if (*value <= last)
        return;
    txs_refuse(checker, TEXSURF_RULE_UNKNOWN_VALUE,
               "sampler.%s is %u; its values end at %u: use a %s constant", field, *value, last,
               prefix);
    *value = 0;
}

static void check_address(txs_checker *checker, const char *field, texsurf_address *mode)
{
    check_known(checker, field, mode, TEXSURF_ADDRESS_LAYERS, "TEXSURF_ADDRESS_");
    if (*mode <= TEXSURF_ADDRESS_BORDER)
        return;
    txs_refuse(checker, TEXSURF_RULE_ADDRESS_TEXTURE,
               "sampler.%s is %s; a texture has clamp, wrap, mirror and border: use one of those, "
               "or resample instead",
               field, texsurf_address_get_name(*mode));
    *mode = TEXSURF_ADDRESS_DEFAULT;
}

static void resolve_addresses(txs_checker *checker, texsurf_sampler *sampler, uint32_t axes)
{
    static const char *const fields[] = {"address_x", "address_y", "address_z"};
    texsurf_address *const modes[] = {&sampler->address_x, &sampler->address_y,
                                      &sampler->address_z};
    bool common_refused = false;

    check_address(checker, "address", &sampler->address);
    for (uint32_t axis = 0; axis < 3; axis++) {
        texsurf_address *mode = modes[axis];
        check_address(checker, fields[axis], mode);
        bool common = *mode == TEXSURF_ADDRESS_DEFAULT;
        if (common)
            *mode = sampler->address;
        /* A border on an axis that the shape lacks would be blended into every sample. */
        if (*mode == TEXSURF_ADDRESS_DEFAULT || axis >= axes)
            *mode = TEXSURF_ADDRESS_CLAMP;

        bool repeats = *mode == TEXSURF_ADDRESS_WRAP || *mode == TEXSURF_ADDRESS_MIRROR;
        if (!repeats || sampler->normalized || (common && common_refused))
            continue;
        common_refused |= common;
        txs_refuse(checker, TEXSURF_RULE_ADDRESS_NORMALIZED,
                   "sampler.%s is %s with texel coordinates; wrap and mirror need normalized ones: "
                   "set normalized, or use clamp or border",
                   common ? "address" : fields[axis],
                   *mode == TEXSURF_ADDRESS_WRAP ? "wrap" : "mirror");
    }
    sampler->address = TEXSURF_ADDRESS_DEFAULT;
}

static void check_filters(txs_checker *checker, const texsurf_sampler *sampler)
{
    if (sampler->filter > TEXSURF_FILTER_LINEAR)
        txs_refuse(checker, TEXSURF_RULE_FILTER_TEXTURE,
                   "sampler.filter is %s; a texture filters by nearest or linear: resample "
                   "instead, or use the device header's filter in a kernel",
                   texsurf_filter_get_name(sampler->filter));
    if (sampler->max_anisotropy > MAX_ANISOTROPY)
        txs_refuse(checker, TEXSURF_RULE_ANISOTROPY_RANGE,
                   "sampler.max_anisotropy is %u; the hardware goes up to %d: use that or less",
                   sampler->max_anisotropy, MAX_ANISOTROPY);
    if (sampler->mip_filter && !sampler->normalized)
        txs_refuse(checker, TEXSURF_RULE_MIP_NORMALIZED,
                   "sampler.normalized is 0; a texture on a chain of levels needs normalized "
                   "coordinates: set it, or show one level, with no mip filter");
}

static void refuse_idle_lod(txs_checker *checker, const char *field, float value)
{
    if (value != 0)
        txs_refuse(checker, TEXSURF_RULE_MIP_FILTER_NEEDED,
                   "sampler.%s is %g; with no mip filter there is one level: set mip_filter, or "
                   "choose the level with view.level",
                   field, (double)value);
}

/* Each comparison here is written so that NaN fails it. */
static void resolve_lods(txs_checker *checker, texsurf_sampler *sampler, uint32_t levels)
{
    if (!sampler->mip_filter) {
        refuse_idle_lod(checker, "lod_bias", sampler->lod_bias);
        refuse_idle_lod(checker, "min_lod", sampler->min_lod);
        refuse_idle_lod(checker, "max_lod", sampler->max_lod);
        sampler->max_lod = 0;
        return;
    }
    if (!(sampler->lod_bias >= -MAX_LOD_BIAS && sampler->lod_bias <= MAX_LOD_BIAS))
        txs_refuse(checker, TEXSURF_RULE_LOD_RANGE,
                   "sampler.lod_bias is %g; the hardware goes from -%d to %d: stay within that",
                   (double)sampler->lod_bias, MAX_LOD_BIAS, MAX_LOD_BIAS);
    if (!(sampler->max_lod >= 0))
        txs_refuse(checker, TEXSURF_RULE_LOD_RANGE,
                   "sampler.max_lod is %g; it cannot be below 0: use 0 for the last level",
                   (double)sampler->max_lod);

    float last = (float)(levels - 1);
    if (!(sampler->max_lod > 0 && sampler->max_lod < last))
        sampler->max_lod = last;
    if (!(sampler->min_lod >= 0 && sampler->min_lod <= sampler->max_lod))
        txs_refuse(checker, TEXSURF_RULE_LOD_RANGE,
                   "sampler.min_lod is %g; the greatest level of detail is %g: use 0 to that",
                   (double)sampler->min_lod, (double)sampler->max_lod);
}

static void check_border(txs_checker *checker, const texsurf_sampler *sampler,
                         const txs_format *format)
{
    bool used = sampler->address_x == TEXSURF_ADDRESS_BORDER ||
                sampler->address_y == TEXSURF_ADDRESS_BORDER ||
                sampler->address_z == TEXSURF_ADDRESS_BORDER;
    if (!used || format->number == TEXSURF_NUMBER_FLOAT)
        return;

    bool integer = txs_format_is_integer(format);
    double low = format->number == TEXSURF_NUMBER_SNORM ? -1 : 0;
    double high = 1;
    if (integer) {
        double values = (double)(UINT64_C(1) << format->channel_bits);
        low = format->number == TEXSURF_NUMBER_SINT ? -values / 2 : 0;
        high = low + values - 1;
    }
    for (uint32_t channel = 0; channel < format->channels; channel++) {
        double value = sampler->border[channel];
        if (!(value >= low && value <= high) || (integer && value != (double)(int64_t)value))
            txs_refuse(checker, TEXSURF_RULE_BORDER_RANGE,
                       "sampler.border[%u] is %.10g; %s samples as %s from %.0f to %.0f: use one "
                       "of those",
                       channel, value, format->name, integer ? "whole numbers" : "values", low,
                       high);
    }
}

void txs_sampler_resolve(txs_checker *checker, texsurf_sampler *sampler, texsurf_shape shape,
                         const txs_format *format, uint32_t levels)
{
    const txs_shape *row = txs_shape_of(shape);
    check_known(checker, "filter", &sampler->filter, TEXSURF_FILTER_LANCZOS, "TEXSURF_FILTER_");
    check_known(checker, "mip_filter", &sampler->mip_filter, TEXSURF_MIP_FILTER_LINEAR,
                "TEXSURF_MIP_FILTER_");
    sampler->normalized = sampler->normalized || row->faces > 1;
    sampler->seamless = sampler->seamless != 0;
    sampler->trilinear_shortcut = sampler->trilinear_shortcut != 0;

    resolve_addresses(checker, sampler, row->axes);
    check_filters(checker, sampler);
    resolve_lods(checker, sampler, levels);
    check_border(checker, sampler, format);
    if (sampler->seamless && row->faces == 1)
        txs_refuse(checker, TEXSURF_RULE_SEAMLESS_SHAPE,
                   "sampler.seamless is set and the shape is %s; only cubes have seams: leave it "
                   "at 0",
                   row->name);
}
