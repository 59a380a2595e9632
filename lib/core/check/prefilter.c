#include "core/check/prefilter.h"

#include "core/base/abi.h"
#include "core/check/meaning.h"

static texsurf_status check_prefilter_target(const texsurf_array_desc *target,
                                             const texsurf_array_desc *source, texsurf_error *err)
{
    texsurf_format floats = txs_float_format_for(source->format);
    if (target->format != floats)
        return txs_fail_rule(
            err, TEXSURF_RULE_PREFILTER_TARGET,
            "the target is %s; the coefficients of %s need %s: prefilter into that",
            txs_format_of(target->format)->name, txs_format_of(source->format)->name,
            txs_format_of(floats)->name);
    if (txs_desc_extents_differ(target, source))
        return txs_fail_rule(err, TEXSURF_RULE_PREFILTER_TARGET,
                             "the target is %s %ux%ux%u with %u layers, and the source %s %ux%ux%u "
                             "with %u; there is a coefficient for each texel: make them alike",
                             txs_shape_of(target->shape)->name, target->width, target->height,
                             target->depth, target->layers, txs_shape_of(source->shape)->name,
                             source->width, source->height, source->depth, source->layers);
    return TEXSURF_OK;
}

texsurf_status txs_plan_prefilter(const texsurf_profile *profile, const texsurf_array_desc *target,
                                  const texsurf_array_desc *source, const texsurf_sampler *sampler,
                                  const texsurf_prefiltering *prefiltering, txs_prefilter_plan *out,
                                  texsurf_error *err)
{
    texsurf_prefiltering *request = &out->request;
    texsurf_sampler cubic;
    txs_checker checker = {.err = err};
    TXS_TRY(TXS_STRUCT_READ(&cubic, sampler, err));
    TXS_TRY(TXS_STRUCT_READ(request, prefiltering, err));
    TXS_TRY(txs_check_level(&checker, source, "prefiltering.source_level", request->source_level));
    TXS_TRY(txs_check_level(&checker, target, "prefiltering.target_level", request->target_level));

    texsurf_array_desc from = txs_desc_of_level(source, request->source_level);
    texsurf_array_desc to = txs_desc_of_level(target, request->target_level);
    txs_resample_target whole = {
        txs_float_format_for(from.format),
        {from.width, from.height, from.depth * from.layers * txs_shape_of(from.shape)->faces}};
    cubic.struct_size = sizeof cubic;
    cubic.filter = TEXSURF_FILTER_CUBIC;
    TXS_TRY(txs_plan_resampling(
        profile, source, &cubic,
        TEXSURF_RESAMPLING(.level = request->source_level, .threads = request->threads,
                           .alpha = request->alpha, .transfer = request->transfer),
        &whole, &out->copy, err));
    out->copy.filter = TEXSURF_FILTER_NEAREST;
    out->copy.reads = txs_meaning_of(txs_format_of(from.format), request->alpha, request->transfer);
    out->copy.writes = 0;
    TXS_TRY(check_prefilter_target(&to, &from, err));
    return profile ? txs_check_surface(&checker, target, request->target_level) : TEXSURF_OK;
}
