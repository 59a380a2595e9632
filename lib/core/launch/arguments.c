/* The number of arguments, and each of them by itself. */
#include "core/launch/inspection.h"

#include <string.h>

/* Whether the argument is sound in itself, and of its parameter's size. */
static bool check_argument(const txs_inspection *in, size_t index)
{
    const texsurf_arg *arg = &in->args[index];
    const txs_param *params = in->target->signature->params;
    txs_binding binding;
    texsurf_error failure;
    if (arg->kind == 0 || arg->kind >= TXS_ARG_KIND_END ||
        arg->reserved & ~(uint32_t)(TXS_WAIVERS | TXS_WAIVER_BAD) ||
        (arg->kind != TXS_ARG_BYTES && arg->size > sizeof arg->value))
        txs_refuse(in->checker, TEXSURF_RULE_UNKNOWN_VALUE,
                   "%s is of no known kind: make it with a texsurf_arg_ call",
                   txs_name_argument(in, index, 0).text);
    else if (arg->reserved & TXS_WAIVER_BAD)
        txs_refuse(
            in->checker, TEXSURF_RULE_UNKNOWN_VALUE,
            "%s waives a rule that always holds: waive only arg-kind, arg-shape, arg-coordinates, "
            "arg-result-type, arg-alias, arg-handle, arg-width or arg-number-type",
            txs_name_argument(in, index, 0).text);
    else if (arg->kind >= TXS_ARG_BYTES && !arg->object)
        txs_refuse(in->checker, TEXSURF_RULE_NULL_ARG, "the data for %s is NULL",
                   txs_name_argument(in, index, 0).text);
    else if (arg->kind == TXS_ARG_STAND_IN &&
             txs_read_stand_in(arg, &binding, &failure) != TEXSURF_OK)
        txs_checker_add(in->checker, &failure);
    else if (params && arg->size != params[index].size)
        txs_refuse(in->checker, TEXSURF_RULE_ARG_SIZE,
                   "argument %zu of %s has %" PRIu64 " bytes; its parameter has %u: check the "
                   "arguments' order and types",
                   index, in->target->signature->plain_name, arg->size, params[index].size);
    else
        return true;
    return false;
}

/*
 * This is a note and no refusal: PTX that was not compiled from C may declare any type, and a
 * caller may mean to pass the bits.
 */
static void doubt_number_type(const txs_inspection *in, size_t index)
{
    const txs_param *params = in->target->signature->params;
    const char *type = params && params[index].type ? params[index].type : "b";
    uint32_t kind = in->args[index].kind;
    bool is_float = kind == TXS_ARG_FLOAT;
    if (kind == TXS_ARG_INTEGER ? type[0] == 'f' : is_float && strchr("us", type[0])) {
        const char *wanted = is_float ? "an integer" : "a float";
        txs_doubt(in, index, TEXSURF_RULE_ARG_NUMBER_TYPE,
                  "%s is %s, but its parameter is %s (%s); the bits are passed unconverted, so the "
                  "kernel gets another number: pass %s",
                  txs_name_argument(in, index, 0).text, is_float ? "a float" : "an integer", wanted,
                  type, wanted);
    }
}

texsurf_status txs_check_arguments(txs_checker *checker, const txs_launch_target *target,
                                   const texsurf_arg *args, size_t count, uint32_t flags)
{
    const texsurf_signature *signature = target->signature;
    bool checked = !(flags & TEXSURF_LAUNCH_UNCHECKED);
    if (checked && signature->reference)
        txs_refuse(checker, TEXSURF_RULE_TEXTURE_REFERENCE,
                   "%s uses the texture or surface reference \"%s\", and CUDA 12 removed those: "
                   "make it a cudaTextureObject_t or cudaSurfaceObject_t parameter, write "
                   "tex2D<float>(object, x, y) and the like, and pass a texture or surface",
                   signature->plain_name, signature->reference);
    if (signature->param_count != TEXSURF_PARAMS_UNKNOWN && count != signature->param_count)
        return txs_refuse(checker, TEXSURF_RULE_ARG_COUNT,
                          "%s takes %u argument%s, but was given %zu: pass one for each parameter",
                          signature->plain_name, signature->param_count,
                          signature->param_count == 1 ? "" : "s", count);
    if (count > 0 && !args)
        return txs_refuse(checker, TEXSURF_RULE_NULL_ARG, "args is NULL");

    const txs_inspection in = {checker, target, args, flags,
                               checker->report || flags & TEXSURF_LAUNCH_STRICT};
    bool sound = true;
    for (size_t i = 0; i < count; i++) {
        if (!check_argument(&in, i))
            sound = false;
        else if (checked && args[i].kind > TXS_ARG_STAND_IN)
            target->check_object(checker, target, &args[i], i);
        else if (checked && in.has_doubts)
            doubt_number_type(&in, i);
    }
    if (sound && checked && count > 0)
        txs_check_handles(&in);
    return checker->status;
}
