#include "cuda/module/link.h"

#include "core/ptx/ptx.h"
#include "cuda/module/jit.h"
#include "cuda/module/whole_file.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct part_name {
    char text[24];
} part_name;

texsurf_status txs_copy_code(const texsurf_module_part *part, char **code, size_t *size,
                             texsurf_error *err)
{
    if (part->path)
        return txs_read_whole_file(part->path, code, size, err);
    *size = part->size;
    const void *data = part->program ? texsurf_program_get_ptx(part->program, size) : part->data;
    /* A size past the limit is refused before so much is read. */
    if (texsurf_code_get_kind(data, *size) <= TEXSURF_CODE_PTX)
        TXS_TRY(texsurf_check_code(data, *size, err));
    return txs_copy_text(data, *size, code, err);
}

texsurf_status txs_forgive_unread(const texsurf_error *failure, texsurf_report *report,
                                  texsurf_error *err)
{
    if (failure->status == TEXSURF_E_NOMEM)
        return txs_checker_add(&(txs_checker){.err = err}, failure);
    return txs_note(report, err, "launches will not check handles: %s", failure->message);
}

static texsurf_status read_part(const texsurf_module_part *part, uint32_t index, txs_jit_code *out,
                                texsurf_error *err)
{
    int given = (part->data != NULL) + (part->path != NULL) + (part->program != NULL);
    if (given != 1)
        return txs_fail_rule(err, given ? TEXSURF_RULE_CONFLICTING_FIELDS : TEXSURF_RULE_NULL_ARG,
                             "%d of data, path and program are set in parts[%u]: set one", given,
                             index);
    char *code = NULL;
    texsurf_error failure;
    texsurf_status status = txs_copy_code(part, &code, &out->size, &failure);
    out->bytes = code;
    if (status == TEXSURF_OK)
        status = texsurf_check_code(code, out->size, &failure);
    if (status == TEXSURF_OK || failure.rule == TEXSURF_RULE_MODULE_UNLINKED)
        return TEXSURF_OK;
    txs_record_status(err, status, "parts[%u]: %s", index, failure.message);
    if (err)
        err->rule = failure.rule;
    return status;
}

static texsurf_status add_ptx(const texsurf_context *context, const txs_jit_code *part,
                              texsurf_report *report, texsurf_ptx **all, texsurf_error *err)
{
    texsurf_code_kind kind = texsurf_code_get_kind(part->bytes, part->size);
    if (kind == TEXSURF_CODE_CUBIN)
        return TEXSURF_OK;
    texsurf_ptx *ptx;
    texsurf_error failure;
    texsurf_status status =
        kind == TEXSURF_CODE_PTX
            ? texsurf_ptx_read(part->bytes, part->size, &ptx, &failure)
            : texsurf_ptx_read_fatbin(part->bytes, part->size, txs_context_architecture(context),
                                      &ptx, &failure);
    return status == TEXSURF_OK ? txs_ptx_join(all, ptx, err)
                                : txs_forgive_unread(&failure, report, err);
}

static texsurf_status read_and_link(texsurf_context *context, const texsurf_module_desc *desc,
                                    txs_jit_code *parts, part_name *names, txs_linked *out,
                                    texsurf_error *err)
{
    for (uint32_t i = 0; i < desc->part_count; i++) {
        TXS_TRY(read_part(&desc->parts[i], i, &parts[i], err));
        snprintf(names[i].text, sizeof names[i].text, "parts[%u]", i);
        parts[i].name = desc->parts[i].path ? desc->parts[i].path : names[i].text;
    }
    txs_scope scope;
    TXS_TRY(txs_enter(context, &scope, err));
    texsurf_status status = txs_jit_link(context, parts, desc, &out->cubin, &out->size, err);
    txs_leave(&scope);
    for (uint32_t i = 0; i < desc->part_count && status == TEXSURF_OK; i++)
        status = add_ptx(context, &parts[i], desc->report, &out->ptx, err);
    return status;
}

texsurf_status txs_link(texsurf_context *context, const texsurf_module_desc *desc, txs_linked *out,
                        texsurf_error *err)
{
    *out = (txs_linked){0};
    txs_jit_code *parts = calloc(desc->part_count, sizeof *parts);
    part_name *names = calloc(desc->part_count, sizeof *names);
    texsurf_status status = parts && names ? read_and_link(context, desc, parts, names, out, err)
                                           : txs_fail_nomem(err, desc->part_count * sizeof *parts);
    for (uint32_t i = 0; parts && i < desc->part_count; i++)
        free((void *)parts[i].bytes);
    free(names);
    free(parts);
    return status;
}
