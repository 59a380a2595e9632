#include "core/base/abi.h"
#include "core/launch/launch.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_LISTED_LEVELS = 256
};

typedef struct inspection {
    txs_checker *checker;
    const txs_launch_target *target;
    const texsurf_arg *args;
} inspection;

/* Text that is returned by value, to be used within one expression. */
typedef struct words {
    char text[256];
} words;

__attribute__((cold)) static words name_argument(const inspection *in, size_t index,
                                                 uint32_t offset)
{
    const texsurf_signature *signature = in->target->signature;
    char place[32] = "";
    if (offset > 0 || (signature->params && signature->params[index].size > sizeof(uint64_t)))
        snprintf(place, sizeof place, "byte %u of ", offset);
    words name;
    snprintf(name.text, sizeof name.text, "%sargument %zu of %.160s", place, index,
             signature->plain_name);
    return name;
}

static words name_binding(const txs_binding *binding)
{
    words name;
    const char *format = binding->format ? texsurf_format_get_name(binding->format) : "foreign";
    if (binding->kind == TXS_CLASS_MEMORY || binding->kind == TXS_CLASS_FLOAT)
        snprintf(name.text, sizeof name.text, "%s",
                 binding->kind == TXS_CLASS_MEMORY ? "a pointer to memory" : "a float");
    else if (binding->shape == TEXSURF_SHAPE_NONE)
        snprintf(name.text, sizeof name.text, "a texture on linear memory (%s)", format);
    else
        snprintf(name.text, sizeof name.text, "a %s %s (%s)",
                 texsurf_shape_get_name(binding->shape),
                 binding->kind == TXS_CLASS_SURFACE ? "surface" : "texture", format);
    return name;
}

static texsurf_status read_stand_in(const texsurf_arg *arg, txs_binding *binding,
                                    texsurf_error *err)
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

static const txs_use *uses_of(const inspection *in, const txs_slot *slot)
{
    return &in->target->signature->uses.items[slot->first_use];
}

static void describe(const inspection *in, const txs_slot *slot, txs_binding *binding)
{
    /* Not the levels, whose clearing would be a good part of a launch's checks. */
    memset(binding, 0, offsetof(txs_binding, levels));
    const texsurf_arg *arg = &in->args[slot->param];
    uint64_t word;
    memcpy(&word, (const char *)txs_arg_get_bytes(arg) + slot->offset, sizeof word);

    if (arg->kind == TXS_ARG_TEXTURE || arg->kind == TXS_ARG_SURFACE)
        in->target->describe_object(arg, binding);
    else if (arg->kind == TXS_ARG_STAND_IN)
        read_stand_in(arg, binding, NULL);
    else if (word == 0)
        binding->kind = TXS_CLASS_UNKNOWN;
    else if (arg->kind == TXS_ARG_BUFFER || arg->kind == TXS_ARG_POINTER)
        binding->kind = TXS_CLASS_MEMORY;
    else if (arg->kind == TXS_ARG_FLOAT)
        binding->kind = TXS_CLASS_FLOAT;
    else if (in->target->describe_handle && !slot->dereferenced)
        in->target->describe_handle(word, txs_use_is_of_texture(uses_of(in, slot)), binding);
}

static bool is_query(const txs_use *use)
{
    return use->access == TEXSURF_ACCESS_TEXTURE_QUERY ||
           use->access == TEXSURF_ACCESS_SURFACE_QUERY;
}

/* The use that was likely meant: the one that comes nearest to fitting, and a query only if alone.
 */
static const txs_use *find_nearest_use(const inspection *in, const txs_slot *slot,
                                       const txs_binding *binding, txs_fit *fit)
{
    const txs_use *uses = uses_of(in, slot);
    const txs_use *nearest = NULL;
    for (const txs_use *use = uses; use < uses + slot->use_count; use++) {
        txs_fit found = txs_use_get_fit(use, binding->kind, binding->shape);
        if (!nearest || (is_query(use) == is_query(nearest) ? found > *fit : is_query(nearest))) {
            nearest = use;
            *fit = found;
        }
    }
    return nearest;
}

/* What is wrong with the use, and the rule for that. */
static texsurf_rule name_fault(const txs_use *use, txs_fit fit, words *fault)
{
    switch (fit) {
    case TXS_FIT_WRONG_KIND:
        snprintf(fault->text, sizeof fault->text, "needs a %s: pass one there",
                 txs_use_is_of_texture(use) ? "texture" : "surface");
        return TEXSURF_RULE_ARG_KIND;
    case TXS_FIT_WRONG_SHAPE:
        snprintf(fault->text, sizeof fault->text,
                 "is for %s: change the shape, or the kernel's call", txs_use_get_shape_name(use));
        return TEXSURF_RULE_ARG_SHAPE;
    case TXS_FIT_WRONG_COORDINATES:
        *fault = use->integer_coordinates
                     ? (words){"takes an index into linear memory: use tex1D, or a linear texture"}
                     : (words){"takes float coordinates: use tex1Dfetch, or a texture on an array"};
        return TEXSURF_RULE_ARG_COORDINATES;
    case TXS_FIT_WRONG_RESULTS:
        *fault =
            use->integer_results
                ? (words){"returns integers: fetch floats, or use a -uint or -sint format"}
                : (words){"returns floats: fetch integers, or use a normalized or float format"};
        return TEXSURF_RULE_ARG_RESULT_TYPE;
    default:
        *fault = (words){"reaches only its first row, slice or layer"};
        return TEXSURF_RULE_NONE;
    }
}

/* Refuse a binding that fits no use. Note one that fits only in part, or only a query. */
static void explain(const inspection *in, const txs_slot *slot, const txs_binding *binding,
                    bool fits)
{
    txs_fit fit = TXS_FIT_WHOLLY;
    const txs_use *use = find_nearest_use(in, slot, binding, &fit);
    if (fit == TXS_FIT_WHOLLY)
        return;

    words fault;
    texsurf_rule rule = name_fault(use, fit, &fault);
    char message[4 * sizeof(words)];
    snprintf(message, sizeof message, "%s is %s; %s at PTX line %u %s",
             name_argument(in, slot->param, slot->offset).text, name_binding(binding).text,
             use->instruction, use->line, fault.text);
    if (fits)
        txs_note(in->checker->report, NULL, "%s", message);
    else
        txs_refuse(in->checker, rule, "%s", message);
}

/* Only a note: a wide access moves many texels at once, and a narrow one a channel. */
static void note_access_width(const inspection *in, const txs_slot *slot,
                              const txs_binding *binding)
{
    const txs_use *uses = uses_of(in, slot);
    const txs_use *odd = NULL;
    uint32_t texel_bytes = txs_format_of(binding->format)->block_bytes;
    for (const txs_use *use = uses; use < uses + slot->use_count; use++) {
        if (use->bytes == texel_bytes)
            return;
        odd = odd || use->bytes == 0 ? odd : use;
    }
    if (odd)
        txs_note(in->checker->report, NULL,
                 "%s is %s, whose texels have %u byte%s; %s at PTX line %u moves %u, and converts "
                 "nothing",
                 name_argument(in, slot->param, slot->offset).text, name_binding(binding).text,
                 texel_bytes, texel_bytes == 1 ? "" : "s", odd->instruction, odd->line, odd->bytes);
}

static void check_slot(const inspection *in, const txs_slot *slot, const txs_binding *binding)
{
    bool fits = slot->fits >> (binding->kind + binding->shape) & 1;
    if (slot->use_count > 0 && (!fits || (in->checker->report && binding->format)))
        explain(in, slot, binding, fits);
    else if (!fits)
        txs_refuse(in->checker, TEXSURF_RULE_ARG_KIND,
                   "%s is %s; the kernel uses it only as a pointer: pass a buffer there",
                   name_argument(in, slot->param, slot->offset).text, name_binding(binding).text);
    if (fits && in->checker->report && binding->kind == TXS_CLASS_SURFACE)
        note_access_width(in, slot, binding);
}

static void refuse_alias(const inspection *in, const txs_slot *fetched, const txs_slot *written)
{
    const txs_use *store = uses_of(in, written);
    while (store->access != TEXSURF_ACCESS_SURFACE_WRITE)
        store++;
    txs_refuse(in->checker, TEXSURF_RULE_ARG_ALIAS,
               "%s is a surface that %s at PTX line %u writes, and argument %u is a texture on the "
               "same level, whose cache does not see the writes: write another array or level, or "
               "allow aliasing if no texel is both fetched and written",
               name_argument(in, written->param, written->offset).text, store->instruction,
               store->line, fetched->param);
}

/* The levels that a launch fetches, or those that it writes. Any beyond its room go unchecked. */
typedef struct level_list {
    uint32_t count;
    struct {
        uint64_t level;
        const txs_slot *slot;
    } items[MAX_LISTED_LEVELS];
} level_list;

static void list_levels(level_list *list, const txs_slot *slot, const txs_binding *binding)
{
    for (uint32_t i = 0; i < binding->level_count && list->count < MAX_LISTED_LEVELS; i++) {
        list->items[list->count].level = binding->levels[i];
        list->items[list->count++].slot = slot;
    }
}

static void check_aliases(const inspection *in, const level_list *fetched,
                          const level_list *written)
{
    for (uint32_t w = 0; w < written->count; w++) {
        for (uint32_t f = 0; f < fetched->count; f++) {
            if (fetched->items[f].level == written->items[w].level)
                refuse_alias(in, fetched->items[f].slot, written->items[w].slot);
        }
    }
}

static void check_handles(const inspection *in, uint32_t flags)
{
    const texsurf_signature *signature = in->target->signature;
    level_list fetched;
    level_list written;
    fetched.count = written.count = 0;
    for (uint32_t i = 0; i < signature->slots.size.count; i++) {
        const txs_slot *slot = &signature->slots.items[i];
        txs_binding binding;
        describe(in, slot, &binding);
        check_slot(in, slot, &binding);
        if (binding.kind == TXS_CLASS_SURFACE ? slot->written : slot->fetched)
            list_levels(binding.kind == TXS_CLASS_SURFACE ? &written : &fetched, slot, &binding);
    }
    if (!(flags & TEXSURF_LAUNCH_ALLOW_ALIASING))
        check_aliases(in, &fetched, &written);
}

/* Whether the argument is sound in itself, and of its parameter's size. */
static bool check_argument(const inspection *in, size_t index)
{
    const texsurf_arg *arg = &in->args[index];
    const txs_param *params = in->target->signature->params;
    txs_binding binding;
    texsurf_error failure;
    if (arg->kind == 0 || arg->kind >= TXS_ARG_KIND_END || arg->reserved != 0 ||
        (arg->kind != TXS_ARG_BYTES && arg->size > sizeof arg->value))
        txs_refuse(in->checker, TEXSURF_RULE_UNKNOWN_VALUE,
                   "%s is of no known kind: make it with a texsurf_arg_ call",
                   name_argument(in, index, 0).text);
    else if (arg->kind >= TXS_ARG_BYTES && !arg->object)
        txs_refuse(in->checker, TEXSURF_RULE_NULL_ARG, "the data for %s is NULL",
                   name_argument(in, index, 0).text);
    else if (arg->kind == TXS_ARG_STAND_IN && read_stand_in(arg, &binding, &failure) != TEXSURF_OK)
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

/* Only a note: PTX from a text editor may declare any type, and a caller may mean the bits. */
static void note_number_type(const inspection *in, size_t index)
{
    const txs_param *params = in->target->signature->params;
    const char *type = params && params[index].type ? params[index].type : "b";
    uint32_t kind = in->args[index].kind;
    if (kind == TXS_ARG_INTEGER ? type[0] == 'f' : kind == TXS_ARG_FLOAT && strchr("us", type[0]))
        txs_note(in->checker->report, NULL,
                 "%s is %s, but its parameter is %s: the bits are passed unconverted",
                 name_argument(in, index, 0).text, kind == TXS_ARG_FLOAT ? "a float" : "an integer",
                 type);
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

    const inspection in = {checker, target, args};
    bool sound = true;
    for (size_t i = 0; i < count; i++) {
        if (!check_argument(&in, i))
            sound = false;
        else if (checked && args[i].kind > TXS_ARG_STAND_IN)
            target->check_object(checker, target, &args[i], i);
        else if (checked && checker->report)
            note_number_type(&in, i);
    }
    if (sound && checked && count > 0)
        check_handles(&in, flags);
    return checker->status;
}
