#include "core/launch/inspection.h"

#include "core/base/abi.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((cold)) txs_words txs_name_argument(const txs_inspection *in, size_t index,
                                                  uint32_t offset)
{
    const texsurf_signature *signature = in->target->signature;
    char place[32] = "";
    if (offset > 0 || (signature->params && signature->params[index].size > sizeof(uint64_t)))
        snprintf(place, sizeof place, "byte %u of ", offset);
    txs_words name;
    if (signature->is_variable)
        snprintf(name.text, sizeof name.text, "the handle for %.160s", signature->plain_name);
    else
        snprintf(name.text, sizeof name.text, "%sargument %zu of %.160s", place, index,
                 signature->plain_name);
    return name;
}

static uint32_t waiver_of(texsurf_rule rule)
{
    static const texsurf_rule waivable[] = {
        TEXSURF_RULE_ARG_KIND,        TEXSURF_RULE_ARG_SHAPE,       TEXSURF_RULE_ARG_COORDINATES,
        TEXSURF_RULE_ARG_RESULT_TYPE, TEXSURF_RULE_ARG_ALIAS,       TEXSURF_RULE_ARG_HANDLE,
        TEXSURF_RULE_ARG_WIDTH,       TEXSURF_RULE_ARG_NUMBER_TYPE,
    };
    for (uint32_t i = 0; i < TXS_COUNT(waivable); i++) {
        if (waivable[i] == rule)
            return (uint32_t)TXS_WAIVER_BAD << (i + 1);
    }
    return TXS_WAIVER_BAD;
}

texsurf_arg texsurf_arg_waive(texsurf_arg arg, texsurf_rule rule)
{
    arg.reserved |= waiver_of(rule);
    return arg;
}

bool txs_arg_waives(const texsurf_arg *arg, texsurf_rule rule)
{
    return arg->reserved & waiver_of(rule);
}

void txs_doubt(const txs_inspection *in, size_t index, texsurf_rule rule, const char *format, ...)
{
    if (txs_arg_waives(&in->args[index], rule))
        return;
    char message[4 * sizeof(txs_words)];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    if (in->flags & TEXSURF_LAUNCH_STRICT)
        txs_refuse(in->checker, rule, "%s", message);
    else
        txs_note(in->checker->report, NULL, "%s", message);
}

texsurf_status txs_read_stand_in(const texsurf_arg *arg, txs_binding *binding, texsurf_error *err)
{
    const texsurf_stand_in *stand_in = arg->object;
    texsurf_stand_in given;
    TXS_TRY(TXS_STRUCT_READ(&given, stand_in, err));
    if (given.kind < TEXSURF_STAND_IN_TEXTURE || given.kind > TEXSURF_STAND_IN_BUFFER)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "stand_in.kind is %u: use a TEXSURF_STAND_IN_ value", given.kind);
    if (given.kind == TEXSURF_STAND_IN_BUFFER) {
        binding->kind = TXS_CLASS_MEMORY;
        return TEXSURF_OK;
    }

    bool is_linear = given.kind == TEXSURF_STAND_IN_LINEAR_TEXTURE;
    if (!is_linear && !texsurf_shape_get_name(given.shape))
        return txs_fail_rule(err, TEXSURF_RULE_SHAPE,
                             "stand_in.shape is %u: use a TEXSURF_SHAPE_ value", given.shape);
    TXS_TRY(txs_check_format(&(txs_checker){.err = err}, "stand_in.format", given.format));
    binding->kind = given.kind == TEXSURF_STAND_IN_SURFACE ? TXS_CLASS_SURFACE
                                                           : txs_class_of_texture(given.format);
    binding->shape = is_linear ? TEXSURF_SHAPE_NONE : given.shape;
    binding->format = given.format;
    binding->level_count = given.level_id != 0;
    binding->levels[0] = given.level_id;
    return TEXSURF_OK;
}
