#include "core/check/meaning.h"

#include "blend/meaning.h"

static texsurf_status refuse_integers(const char *owner, const char *field,
                                      const txs_format *format, texsurf_error *err)
{
    if (!txs_format_is_integer(format))
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_TEXEL_MEANING,
                         "%s.%s is set and the format is %s, whose numbers have no 1: read the "
                         "texels as a unorm format",
                         owner, field, format->name);
}

texsurf_status txs_check_meaning(const char *owner, const txs_format *format, texsurf_alpha alpha,
                                 texsurf_transfer transfer, texsurf_error *err)
{
    if (alpha > TEXSURF_ALPHA_WEIGHTED || transfer > TEXSURF_TRANSFER_SRGB)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "%s.alpha is %u and transfer %u; their values end at 1: use "
                             "TEXSURF_ALPHA_ and TEXSURF_TRANSFER_ constants",
                             owner, alpha, transfer);
    if (alpha || transfer)
        TXS_TRY(refuse_integers(owner, alpha ? "alpha" : "transfer", format, err));
    if (alpha && format->channels % 2 != 0)
        return txs_fail_rule(err, TEXSURF_RULE_TEXEL_MEANING,
                             "%s.alpha is weighted and the format is %s; alpha is the last of two "
                             "or four channels: leave it out",
                             owner, format->name);
    if (transfer && format->number == TEXSURF_NUMBER_SNORM)
        return txs_fail_rule(err, TEXSURF_RULE_TEXEL_MEANING,
                             "%s.transfer is srgb and the format is %s; colours have no sign: "
                             "leave it out, or read the texels as a unorm format",
                             owner, format->name);
    return TEXSURF_OK;
}

static texsurf_status check_normals(const txs_format *format, const texsurf_mips *mips,
                                    texsurf_error *err)
{
    TXS_TRY(refuse_integers("mips", "reduction", format, err));
    if (format->channels == 1 || format->srgb || mips->transfer)
        return txs_fail_rule(err, TEXSURF_RULE_TEXEL_MEANING,
                             "mips.reduction is normal and the texels are %s%s; normals have two "
                             "or four channels, and no curve: %s",
                             format->name, mips->transfer ? " in sRGB" : "",
                             format->channels == 1 ? "reduce by the mean"
                             : format->srgb        ? "read them as rgba8"
                                                   : "leave the transfer out");
    if (format->channels == 2 && (mips->alpha || mips->alpha_coverage != 0))
        return txs_fail_rule(err, TEXSURF_RULE_TEXEL_MEANING,
                             "mips.reduction is normal and the format is %s, which then has no "
                             "alpha: leave alpha and its coverage out",
                             format->name);
    return TEXSURF_OK;
}

texsurf_status txs_check_mips_meaning(const texsurf_array_desc *desc, const texsurf_mips *mips,
                                      texsurf_error *err)
{
    const txs_format *format = txs_format_of(desc->format);
    TXS_TRY(txs_check_meaning("mips", format, mips->alpha, mips->transfer, err));
    /* By its bits, so that NaN fails under any compiler flag. */
    if (texsurf_float_to_bits(mips->alpha_coverage) >= texsurf_float_to_bits(1))
        return txs_fail_rule(err, TEXSURF_RULE_TEXEL_MEANING,
                             "mips.alpha_coverage is %g; it is the alpha that a test compares "
                             "with: use a value between 0 and 1, such as 0.5",
                             (double)mips->alpha_coverage);
    if (mips->alpha_coverage != 0)
        TXS_TRY(refuse_integers("mips", "alpha_coverage", format, err));
    if (mips->reduction == TEXSURF_REDUCTION_NORMAL)
        return check_normals(format, mips, err);
    if (mips->reduction != TEXSURF_REDUCTION_MEAN && (mips->alpha || mips->transfer))
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "mips.%s is set; a minimum or a maximum blends nothing: leave it out",
                             mips->alpha ? "alpha" : "transfer");
    return TEXSURF_OK;
}

unsigned txs_meaning_of(const txs_format *format, texsurf_alpha alpha, texsurf_transfer transfer)
{
    unsigned curve = format->channel_bits == 8 ? TXS_MEANS_SRGB_BYTES : TXS_MEANS_SRGB;
    return (transfer && !format->srgb ? curve : 0) | (alpha ? TXS_MEANS_WEIGHTED : 0U);
}
