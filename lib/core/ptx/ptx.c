#include "core/ptx/ptx.h"

#include "core/base/abi.h"
#include "core/ptx/code.h"
#include "core/ptx/names.h"
#include "core/ptx/text.h"

#include <stdlib.h>

/* The steps that following all kernels may take, which keeps the time in proportion to the text. */
enum {
    BASE_STEPS = 16 << 20,
    STEPS_PER_OP = 32
};

texsurf_status txs_check_ptx_size(uint64_t size, texsurf_error *err)
{
    if (size > TEXSURF_PTX_MAX_SIZE)
        return txs_fail_rule(err, TEXSURF_RULE_PTX_SIZE,
                             "the PTX has %" PRIu64 " bytes; the limit is %u: split the module, or "
                             "compile it to a cubin",
                             size, TEXSURF_PTX_MAX_SIZE);
    return TEXSURF_OK;
}

/* PTX 8.0 came with CUDA 12.0, and they count in step, except that CUDA 12.6 brought no new PTX. */
uint32_t txs_ptx_driver_version(const uint32_t version[2])
{
    uint32_t skipped = version[0] == 8 && version[1] >= 6;
    return version[0] < 8 ? 12000 : (version[0] + 4) * 1000 + (version[1] + skipped) * 10;
}

static texsurf_status describe_kernel(const txs_code *code, const txs_function *kernel,
                                      texsurf_signature *signature, texsurf_error *err)
{
    TXS_TRY(txs_signature_init(signature, kernel->name.text, kernel->name.length,
                               kernel->params.count, err));
    signature->max_threads = kernel->max_threads;
    signature->clustering = kernel->clustering;
    memcpy(signature->required_block, kernel->required_block, sizeof kernel->required_block);
    for (uint32_t i = 0; i < kernel->params.count; i++) {
        const txs_formal *formal = &code->formals.items[kernel->params.first + i];
        txs_param *param = &signature->params[i];
        *param = (txs_param){.size = formal->bytes, .type = formal->type};
        TXS_TRY(txs_copy_text(formal->name.text, formal->name.length, &param->name, err));
    }
    return TEXSURF_OK;
}

static texsurf_status describe_code(const txs_code *code, texsurf_ptx *ptx, texsurf_error *err)
{
    memcpy(ptx->version, code->version, sizeof code->version);
    TXS_TRY(txs_copy_text(code->target.text, code->target.length, &ptx->target, err));
    ptx->uses_missing = code->uses_missing;
    if (code->missing.text)
        TXS_TRY(txs_copy_text(code->missing.text, code->missing.length, &ptx->missing, err));

    size_t kernels = 0;
    for (uint32_t i = 0; i < code->functions.size.count; i++)
        kernels += code->functions.items[i].is_kernel;
    if (kernels == 0)
        return TEXSURF_OK;
    ptx->signatures = calloc(kernels, sizeof *ptx->signatures);
    ptx->names = calloc(kernels, sizeof *ptx->names);
    if (!ptx->signatures || !ptx->names)
        return txs_fail_nomem(err, kernels * sizeof *ptx->signatures);

    int64_t budget = BASE_STEPS + (int64_t)code->ops.size.count * STEPS_PER_OP;
    for (uint32_t i = 0; i < code->functions.size.count; i++) {
        if (!code->functions.items[i].is_kernel)
            continue;
        texsurf_signature *signature = &ptx->signatures[ptx->count++];
        TXS_TRY(describe_kernel(code, &code->functions.items[i], signature, err));
        TXS_TRY(txs_code_follow(code, i, &budget, signature, err));
        ptx->names[ptx->count - 1] = signature->name;
    }
    return txs_code_follow_globals(code, &ptx->variables, err);
}

texsurf_status texsurf_ptx_read(const void *text, size_t size, texsurf_ptx **out,
                                texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(text, err);
    TXS_TRY(txs_check_ptx_size(size, err));
    TXS_TRY(txs_check_encoding(text, size, "the PTX", err));

    texsurf_ptx *ptx = calloc(1, sizeof *ptx);
    if (!ptx)
        return txs_fail_nomem(err, sizeof *ptx);
    atomic_init(&ptx->references, 1);

    txs_code code;
    texsurf_status status = txs_code_parse(text, size, &code, err);
    if (status == TEXSURF_OK)
        status = describe_code(&code, ptx, err);
    txs_code_dispose(&code);
    if (status == TEXSURF_OK)
        *out = ptx;
    else
        texsurf_ptx_release(ptx);
    return status;
}

texsurf_status texsurf_ptx_check_linked(const texsurf_ptx *ptx, texsurf_error *err)
{
    TXS_REQUIRE(ptx, err);
    return ptx->uses_missing ? txs_fail_unlinked(ptx->missing, err) : TEXSURF_OK;
}

texsurf_ptx *texsurf_ptx_retain(texsurf_ptx *ptx)
{
    if (ptx)
        atomic_fetch_add(&ptx->references, 1);
    return ptx;
}

void texsurf_ptx_release(texsurf_ptx *ptx)
{
    if (!ptx || atomic_fetch_sub(&ptx->references, 1) != 1)
        return;
    for (uint32_t i = 0; i < ptx->count; i++)
        txs_signature_dispose(&ptx->signatures[i]);
    for (uint32_t i = 0; i < ptx->variables.size.count; i++)
        txs_signature_dispose(&ptx->variables.items[i]);
    free(ptx->variables.items);
    free(ptx->signatures);
    free(ptx->names);
    free(ptx->target);
    free(ptx->missing);
    free(ptx);
}

static texsurf_status move_kernels(texsurf_ptx *to, texsurf_ptx *from, texsurf_error *err)
{
    if (from->count == 0)
        return TEXSURF_OK;
    size_t count = (size_t)to->count + from->count;
    texsurf_signature *signatures = realloc(to->signatures, count * sizeof *signatures);
    to->signatures = signatures ? signatures : to->signatures;
    const char **names = realloc(to->names, count * sizeof *names);
    to->names = names ? names : to->names;
    if (!signatures || !names)
        return txs_fail_nomem(err, count * sizeof *signatures);

    /* Several parts may hold the same instance of a template, of which the linker keeps one. */
    for (uint32_t i = 0, earlier = to->count; i < from->count; i++) {
        uint32_t same = 0;
        while (same < earlier && strcmp(names[same], from->names[i]) != 0)
            same++;
        if (same < earlier)
            continue;
        names[to->count] = from->names[i];
        signatures[to->count++] = from->signatures[i];
        from->signatures[i] = (texsurf_signature){0};
    }
    return TEXSURF_OK;
}

texsurf_status txs_ptx_join(texsurf_ptx **all, texsurf_ptx *part, texsurf_error *err)
{
    if (!*all) {
        free(part->missing);
        part->missing = NULL;
        *all = part;
        return TEXSURF_OK;
    }
    txs_outcome outcome = {move_kernels(*all, part, err), err};
    for (uint32_t i = 0; i < part->variables.size.count; i++) {
        if (TXS_PUSH((*all)->variables, part->variables.items[i], &outcome))
            part->variables.items[i] = (texsurf_signature){0};
    }
    texsurf_ptx_release(part);
    return outcome.status;
}

void texsurf_ptx_get_info(const texsurf_ptx *ptx, texsurf_ptx_info *info, size_t size)
{
    texsurf_ptx_info ours = {0};
    if (ptx)
        ours = (texsurf_ptx_info){.kernels = ptx->count,
                                  .version_major = ptx->version[0],
                                  .version_minor = ptx->version[1],
                                  .target = ptx->target,
                                  .driver_version = txs_ptx_driver_version(ptx->version)};
    txs_struct_write(info, size, &ours, sizeof ours);
}

const texsurf_signature *texsurf_ptx_get_signature(const texsurf_ptx *ptx, uint32_t index)
{
    return ptx && index < ptx->count ? &ptx->signatures[index] : NULL;
}

const texsurf_signature *texsurf_ptx_get_variable(const texsurf_ptx *ptx, uint32_t index)
{
    return ptx && index < ptx->variables.size.count ? &ptx->variables.items[index] : NULL;
}

texsurf_status texsurf_ptx_find_signature(const texsurf_ptx *ptx, const char *name,
                                          const texsurf_signature **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(ptx, err);
    TXS_REQUIRE(name, err);
    uint32_t index;
    TXS_TRY(txs_find_kernel_name(ptx->names, ptx->count, name, &index, err));
    *out = &ptx->signatures[index];
    return TEXSURF_OK;
}
