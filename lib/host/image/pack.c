#include "host/image/pack.h"

#include "host/image/channel.h"
#include "host/image/float_mode.h"

texsurf_status txs_pack_clear_value(texsurf_format format, const double value[4],
                                    unsigned char texel[TXS_MAX_BLOCK_BYTES], texsurf_error *err)
{
    const txs_format *row = txs_format_of(format);
    memset(texel, 0, TXS_MAX_BLOCK_BYTES);
    if (!value)
        return TEXSURF_OK;
    if (txs_format_is_block(row))
        return txs_fail_rule(err, TEXSURF_RULE_CLEAR_BLOCKS,
                             "value is set and format is %s; blocks can only be cleared to zero "
                             "bits: pass NULL, or write encoded blocks",
                             row->name);

    txs_float_mode callers = txs_float_mode_set_default();
    for (uint32_t i = 0; i < row->channels; i++) {
        txs_channel channel = txs_channel_of(format, i, TXS_BY_VALUE);
        txs_channel_write(&channel, texel, 1, &value[i], &(txs_losses){0});
    }
    txs_float_mode_swap(callers);
    return TEXSURF_OK;
}
