/* The public checks of arrays, and of what is made on them. */
#include "core/base/abi.h"
#include "core/check/texture.h"

texsurf_status texsurf_check_array(const texsurf_profile *profile, const texsurf_array_desc *desc,
                                   texsurf_report *report, texsurf_error *err)
{
    texsurf_array_desc array;
    return txs_check_array(&(txs_checker){.err = err, .report = report},
                           txs_profile_or_builtin(profile), desc, &array);
}

/* Whether the array is described well enough for what is built on it to be checked too. */
static bool check_base(txs_checker *checker, const texsurf_profile *profile,
                       const texsurf_array_desc *desc, texsurf_array_desc *array)
{
    txs_check_array(checker, profile, desc, array);
    return txs_shape_of(array->shape)->name && txs_format_of(array->format)->name;
}

texsurf_status texsurf_check_texture(const texsurf_profile *profile, const texsurf_array_desc *desc,
                                     const texsurf_sampler *sampler, const texsurf_view *view,
                                     texsurf_report *report, texsurf_error *err)
{
    txs_checker checker = {.err = err, .report = report};
    profile = txs_profile_or_builtin(profile);
    texsurf_array_desc array;
    txs_texture_plan plan;
    if (check_base(&checker, profile, desc, &array))
        txs_check_texture(&checker, profile, &array, sampler, view, &plan);
    return checker.status;
}

texsurf_status texsurf_check_surface(const texsurf_profile *profile, const texsurf_array_desc *desc,
                                     uint32_t level, texsurf_report *report, texsurf_error *err)
{
    txs_checker checker = {.err = err, .report = report};
    texsurf_array_desc array;
    if (!check_base(&checker, txs_profile_or_builtin(profile), desc, &array))
        return checker.status;
    /* If the flag was asked for and cannot be had, that has been said. */
    if (array.flags & TEXSURF_ARRAY_SURFACE)
        txs_check_level(&checker, &array, "level", level);
    else
        txs_check_surface(&checker, &array, level);
    return checker.status;
}

texsurf_status texsurf_check_resource(texsurf_resource resource, const texsurf_array_desc *desc,
                                      const texsurf_sampler *sampler, texsurf_report *report,
                                      texsurf_error *err)
{
    txs_checker checker = {.err = err, .report = report};
    texsurf_array_desc given;
    texsurf_sampler asked;
    TXS_TRY(TXS_STRUCT_READ(&asked, sampler, err));
    TXS_REQUIRE(desc, err);
    TXS_TRY(TXS_STRUCT_READ(&given, desc, err));
    if (resource == TEXSURF_RESOURCE_ARRAY)
        return TEXSURF_OK;
    bool linear = resource == TEXSURF_RESOURCE_LINEAR;
    if (!linear && resource != TEXSURF_RESOURCE_PITCHED)
        return txs_refuse(&checker, TEXSURF_RULE_UNKNOWN_VALUE,
                          "resource is %u: use a TEXSURF_RESOURCE_ constant", resource);

    const struct {
        bool asked_for;
        const char *what;
    } features[] = {
        {given.shape != (linear ? TEXSURF_SHAPE_1D : TEXSURF_SHAPE_2D), "other shape"},
        {linear && given.height > 1, "height"},
        {given.depth > 1, "depth"},
        {given.layers > 1, "layers"},
        {given.levels > 1, "mip levels"},
        {given.flags & TEXSURF_ARRAY_SURFACE, "surface"},
        {given.flags & TEXSURF_ARRAY_GATHER, "gather"},
        {linear && (asked.filter != TEXSURF_FILTER_NEAREST || asked.mip_filter ||
                    asked.normalized || asked.seamless || asked.address > TEXSURF_ADDRESS_CLAMP),
         "sampler, being fetched by integer index"},
    };
    for (size_t i = 0; i < TXS_COUNT(features); i++) {
        if (features[i].asked_for)
            txs_refuse(&checker, TEXSURF_RULE_CONFLICTING_FIELDS, "%s and has no %s: use an array",
                       linear ? "linear memory is 1d" : "pitched memory is 2d", features[i].what);
    }
    return checker.status;
}
