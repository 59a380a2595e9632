/* Handles and pointers, against the instructions that their parameters reach. */
#include "core/launch/inspection.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_LISTED_LEVELS = 256
};

static txs_words name_binding(const txs_binding *binding)
{
    txs_words name;
    const char *format = binding->format ? texsurf_format_get_name(binding->format) : "wrapped";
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

static const txs_use *uses_of(const txs_inspection *in, const txs_slot *slot)
{
    return &in->target->signature->uses.items[slot->first_use];
}

static uint64_t word_of(const txs_inspection *in, const txs_slot *slot)
{
    uint64_t word;
    memcpy(&word, (const char *)txs_arg_get_bytes(&in->args[slot->param]) + slot->offset,
           sizeof word);
    return word;
}

static void describe(const txs_inspection *in, const txs_slot *slot, txs_binding *binding)
{
    /*
     * Leave the list of levels as it is: clearing it would take much of a launch's checking time.
     */
    memset(binding, 0, offsetof(txs_binding, levels));
    const texsurf_arg *arg = &in->args[slot->param];
    uint64_t word = word_of(in, slot);

    if (arg->kind == TXS_ARG_TEXTURE || arg->kind == TXS_ARG_SURFACE)
        in->target->describe_object(arg, binding);
    else if (arg->kind == TXS_ARG_STAND_IN)
        txs_read_stand_in(arg, binding, NULL);
    else if (word == 0)
        binding->kind = TXS_CLASS_UNKNOWN;
    else if (arg->kind == TXS_ARG_BUFFER || arg->kind == TXS_ARG_POINTER)
        binding->kind = TXS_CLASS_MEMORY;
    else if (arg->kind == TXS_ARG_FLOAT)
        binding->kind = TXS_CLASS_FLOAT;
    else if (in->target->describe_handle && !slot->dereferenced)
        in->target->describe_handle(word, txs_use_is_of_texture(uses_of(in, slot)), binding);
}

/* The gravest of a use's misfits. */
static texsurf_rule rule_of(uint32_t misfits)
{
    if (misfits & TXS_MISFIT_KIND)
        return TEXSURF_RULE_ARG_KIND;
    if (misfits & TXS_MISFIT_COORDINATES)
        return TEXSURF_RULE_ARG_COORDINATES;
    return misfits & TXS_MISFIT_RESULTS && !(misfits & TXS_MISFIT_SHAPE)
               ? TEXSURF_RULE_ARG_RESULT_TYPE
               : TEXSURF_RULE_ARG_SHAPE;
}

static uint32_t waived_misfits(const texsurf_arg *arg)
{
    uint32_t waived = 0;
    for (uint32_t misfit = 1; misfit <= TXS_MISFIT_KIND; misfit *= 2)
        waived |= txs_arg_waives(arg, rule_of(misfit)) ? misfit : 0;
    return waived;
}

/* The use that was likely meant: the one that comes nearest to fitting. */
static const txs_use *find_nearest_use(const txs_inspection *in, const txs_slot *slot,
                                       const txs_binding *binding, uint32_t *misfits)
{
    const txs_use *uses = uses_of(in, slot);
    const txs_use *nearest = uses;
    uint32_t waived = waived_misfits(&in->args[slot->param]);
    *misfits = UINT32_MAX;
    for (const txs_use *use = uses; use < uses + slot->use_count; use++) {
        uint32_t found = txs_use_get_misfits(use, binding->kind, binding->shape) & ~waived;
        if (txs_slot_heeds(slot, use) && found < *misfits) {
            nearest = use;
            *misfits = found;
        }
    }
    return nearest;
}

static txs_words name_fault(const txs_use *use, texsurf_rule rule)
{
    txs_words fault;
    switch (rule) {
    case TEXSURF_RULE_ARG_KIND:
        snprintf(fault.text, sizeof fault.text, "needs a %s: pass one there",
                 txs_use_is_of_texture(use) ? "texture" : "surface");
        return fault;
    case TEXSURF_RULE_ARG_SHAPE:
        snprintf(fault.text, sizeof fault.text, "is for %s: change the shape, or the kernel's call",
                 txs_use_get_shape_name(use));
        return fault;
    case TEXSURF_RULE_ARG_COORDINATES:
        return use->integer_coordinates
                   ? (txs_words){"takes an index into linear memory: use tex1D, or a linear "
                                 "texture"}
                   : (txs_words){
                         "takes float coordinates: use tex1Dfetch, or a texture on an array"};
    default:
        return use->integer_results
                   ? (txs_words){"returns integers: fetch floats, use a -uint or -sint format, or "
                                 "waive this check to take the bits"}
                   : (txs_words){"returns floats: fetch integers, use a normalized or float "
                                 "format, or waive this check to take the bits"};
    }
}

/* The first access of a kind, unless one of that kind moves a texel. NULL if there is none. */
static const txs_use *find_odd_access(const txs_inspection *in, const txs_slot *slot,
                                      texsurf_access access, uint32_t texel_bytes)
{
    const txs_use *uses = uses_of(in, slot);
    const txs_use *odd = NULL;
    for (const txs_use *use = uses; use < uses + slot->use_count; use++) {
        if (use->access != access || use->bytes == 0)
            continue;
        if (use->bytes == texel_bytes)
            return NULL;
        odd = odd ? odd : use;
    }
    return odd;
}

/*
 * This is a note and no refusal, since a kernel may mean to move several texels with one wide
 * access, or one channel with a narrow one.
 */
static void doubt_width(const txs_inspection *in, const txs_slot *slot, const txs_binding *binding)
{
    uint32_t bytes = txs_format_of(binding->format)->block_bytes;
    const txs_use *store = find_odd_access(in, slot, TEXSURF_ACCESS_SURFACE_WRITE, bytes);
    const txs_use *odd =
        store ? store : find_odd_access(in, slot, TEXSURF_ACCESS_SURFACE_READ, bytes);
    if (!odd)
        return;
    const char *plural = bytes == 1 ? "" : "s";
    txs_doubt(in, slot->param, TEXSURF_RULE_ARG_WIDTH,
              "%s is %s, whose texels have %u byte%s; %s at PTX line %u moves %u, and converts "
              "nothing, so the kernel %s %s: %s a type of %u byte%s, or change the format",
              txs_name_argument(in, slot->param, slot->offset).text, name_binding(binding).text,
              bytes, plural, odd->instruction, odd->line, odd->bytes, store ? "writes" : "reads",
              odd->bytes > bytes ? "several texels as one value, and may fault past a row's end"
                                 : "only a part of a texel at a time",
              store ? "store" : "load", bytes, plural);
}

/* Refuse a binding that fits no use, and add a note for one that fits only in part. */
static void compare_with_uses(const txs_inspection *in, const txs_slot *slot,
                              const txs_binding *binding)
{
    uint32_t misfits;
    const txs_use *use = find_nearest_use(in, slot, binding, &misfits);
    texsurf_rule rule = rule_of(misfits);
    if (misfits == TXS_MISFIT_IN_PART)
        txs_doubt(in, slot->param, rule,
                  "%s is %s; %s at PTX line %u reaches only its first row, slice or layer: change "
                  "the shape, or the kernel's call",
                  txs_name_argument(in, slot->param, slot->offset).text, name_binding(binding).text,
                  use->instruction, use->line);
    else if (misfits)
        txs_refuse(in->checker, rule, "%s is %s; %s at PTX line %u %s",
                   txs_name_argument(in, slot->param, slot->offset).text,
                   name_binding(binding).text, use->instruction, use->line,
                   name_fault(use, rule).text);
    if (misfits <= TXS_MISFIT_IN_PART && binding->kind == TXS_CLASS_SURFACE && binding->format)
        doubt_width(in, slot, binding);
}

static void examine(const txs_inspection *in, const txs_slot *slot, const txs_binding *binding)
{
    const texsurf_arg *arg = &in->args[slot->param];
    if (binding->kind == TXS_CLASS_DEAD) {
        if (!txs_arg_waives(arg, TEXSURF_RULE_ARG_HANDLE))
            txs_refuse(
                in->checker, TEXSURF_RULE_ARG_HANDLE,
                "%s is %" PRIu64 ", which is no live texture or surface of this context; %s at PTX "
                "line %u uses it as one: pass a live handle, or 0 if this launch does not use it",
                txs_name_argument(in, slot->param, slot->offset).text, word_of(in, slot),
                uses_of(in, slot)->instruction, uses_of(in, slot)->line);
    } else if (slot->use_count > 0) {
        compare_with_uses(in, slot, binding);
    } else if (!txs_arg_waives(arg, TEXSURF_RULE_ARG_KIND)) {
        txs_refuse(in->checker, TEXSURF_RULE_ARG_KIND,
                   "%s is %s; the kernel uses it only as a pointer: pass a buffer there",
                   txs_name_argument(in, slot->param, slot->offset).text,
                   name_binding(binding).text);
    }
}

static void refuse_alias(const txs_inspection *in, const txs_slot *fetched, const txs_slot *written)
{
    if (txs_arg_waives(&in->args[fetched->param], TEXSURF_RULE_ARG_ALIAS) ||
        txs_arg_waives(&in->args[written->param], TEXSURF_RULE_ARG_ALIAS))
        return;
    const txs_use *store = uses_of(in, written);
    while (store->access != TEXSURF_ACCESS_SURFACE_WRITE)
        store++;
    txs_refuse(in->checker, TEXSURF_RULE_ARG_ALIAS,
               "%s is a surface that %s at PTX line %u writes, and argument %u is a texture on the "
               "same level, whose cache does not see the writes: write another array or level, or "
               "allow aliasing if no texel is both fetched and written",
               txs_name_argument(in, written->param, written->offset).text, store->instruction,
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

static void check_aliases(const txs_inspection *in, const level_list *fetched,
                          const level_list *written)
{
    for (uint32_t w = 0; w < written->count; w++) {
        for (uint32_t f = 0; f < fetched->count; f++) {
            if (fetched->items[f].level == written->items[w].level)
                refuse_alias(in, fetched->items[f].slot, written->items[w].slot);
        }
    }
}

void txs_check_handles(const txs_inspection *in)
{
    const texsurf_signature *signature = in->target->signature;
    level_list fetched;
    level_list written;
    fetched.count = written.count = 0;
    for (uint32_t i = 0; i < signature->slots.size.count; i++) {
        const txs_slot *slot = &signature->slots.items[i];
        txs_binding binding;
        describe(in, slot, &binding);
        bool fits = slot->fits >> (binding.kind + binding.shape) & 1;
        if (!fits || (in->has_doubts && binding.format))
            examine(in, slot, &binding);
        if (binding.kind == TXS_CLASS_SURFACE ? slot->written : slot->fetched)
            list_levels(binding.kind == TXS_CLASS_SURFACE ? &written : &fetched, slot, &binding);
    }
    if (!(in->flags & TEXSURF_LAUNCH_ALLOW_ALIASING))
        check_aliases(in, &fetched, &written);
}
