#include "core/ptx/signature.h"

#include "core/base/abi.h"
#include "core/ptx/demangle.h"

#include <stdlib.h>
#include <string.h>

texsurf_status txs_signature_init(texsurf_signature *signature, const char *name, size_t length,
                                  uint32_t param_count, texsurf_error *err)
{
    TXS_TRY(txs_copy_text(name, length, &signature->name, err));
    txs_demangled plain;
    txs_demangle(signature->name, &plain);
    TXS_TRY(txs_copy_text(plain.name_end ? plain.text : name,
                          plain.name_end ? plain.name_end : length, &signature->plain_name, err));

    if (param_count > 0 && param_count != TEXSURF_PARAMS_UNKNOWN) {
        signature->params = calloc(param_count, sizeof *signature->params);
        if (!signature->params)
            return txs_fail_nomem(err, param_count * sizeof *signature->params);
    }
    signature->param_count = param_count;
    return TEXSURF_OK;
}

void txs_signature_dispose(texsurf_signature *signature)
{
    for (uint32_t i = 0; signature->params && i < signature->param_count; i++)
        free(signature->params[i].name);
    free(signature->params);
    free(signature->name);
    free(signature->plain_name);
    free(signature->reference);
    free(signature->uses.items);
    free(signature->slots.items);
}

static bool ask_the_same(const txs_use *a, const txs_use *b)
{
    return a->access == b->access && a->geometry == b->geometry && a->gathers == b->gathers &&
           a->bytes == b->bytes && a->integer_results == b->integer_results &&
           a->integer_coordinates == b->integer_coordinates;
}

texsurf_status txs_signature_add_use(texsurf_signature *signature, txs_slot *slot,
                                     const txs_use *use, texsurf_error *err)
{
    if (slot->use_count == 0)
        slot->first_use = signature->uses.size.count;
    for (uint32_t i = 0; i < slot->use_count; i++) {
        if (ask_the_same(&signature->uses.items[slot->first_use + i], use))
            return TEXSURF_OK;
    }

    txs_use added = *use;
    added.param = slot->param;
    added.offset = slot->offset;
    added.checked = !slot->escapes;
    slot->fetched |= use->access == TEXSURF_ACCESS_TEXTURE_FETCH;
    slot->loaded |= use->access == TEXSURF_ACCESS_SURFACE_READ;
    slot->written |= use->access == TEXSURF_ACCESS_SURFACE_WRITE;

    txs_outcome outcome = {.err = err};
    slot->use_count += TXS_PUSH(signature->uses, added, &outcome);
    return outcome.status;
}

texsurf_status txs_signature_add_slot(texsurf_signature *signature, txs_slot *slot,
                                      texsurf_error *err)
{
    txs_outcome outcome = {.err = err};
    slot->fits = 1U << TXS_CLASS_UNKNOWN;
    for (uint32_t i = 0; i < slot->use_count; i++) {
        const txs_use *use = &signature->uses.items[slot->first_use + i];
        slot->fits |= txs_slot_heeds(slot, use) ? txs_use_get_fits(use) : 0;
    }
    if (slot->dereferenced)
        slot->fits |= 1U << TXS_CLASS_MEMORY | 1U << TXS_CLASS_FLOAT;
    if (!slot->escapes && (slot->use_count > 0 || slot->dereferenced))
        (void)TXS_PUSH(signature->slots, *slot, &outcome);
    return outcome.status;
}

void texsurf_signature_get_info(const texsurf_signature *signature, texsurf_signature_info *info,
                                size_t size)
{
    texsurf_signature_info ours = {0};
    if (signature) {
        ours = (texsurf_signature_info){.params = signature->param_count,
                                        .name = signature->name,
                                        .plain_name = signature->plain_name,
                                        .reference = signature->reference,
                                        .uses = signature->uses.size.count,
                                        .max_threads = signature->max_threads};
        memcpy(ours.required_block, signature->required_block, sizeof ours.required_block);
    }
    txs_struct_write(info, size, &ours, sizeof ours);
}

void texsurf_signature_get_param(const texsurf_signature *signature, uint32_t index,
                                 texsurf_param_info *info, size_t size)
{
    texsurf_param_info ours = {0};
    if (signature && signature->params && index < signature->param_count) {
        const txs_param *param = &signature->params[index];
        ours = (texsurf_param_info){.size = param->size,
                                    .name = param->name ? param->name : "",
                                    .type = param->type ? param->type : ""};
    }
    txs_struct_write(info, size, &ours, sizeof ours);
}

void texsurf_signature_get_use(const texsurf_signature *signature, uint32_t index,
                               texsurf_use_info *info, size_t size)
{
    texsurf_use_info ours = {0};
    if (signature && index < signature->uses.size.count) {
        const txs_use *use = &signature->uses.items[index];
        ours = (texsurf_use_info){.access = use->access,
                                  .instruction = use->instruction,
                                  .param = use->param,
                                  .offset = use->offset,
                                  .line = use->line,
                                  .checked = use->checked};
    }
    txs_struct_write(info, size, &ours, sizeof ours);
}
