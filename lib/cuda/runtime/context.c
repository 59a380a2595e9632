#include "cuda/runtime/context.h"

#include "core/base/abi.h"
#include "cuda/runtime/device.h"

#include <stdlib.h>

enum {
    KNOWN_FLAGS =
        TEXSURF_CONTEXT_PRIVATE | TEXSURF_CONTEXT_MANUAL_COLLECT | TEXSURF_CONTEXT_NEVER_STALL
};

static texsurf_status resolve_desc(const texsurf_context_desc *desc, texsurf_context_desc *out,
                                   texsurf_error *err)
{
    TXS_TRY(TXS_STRUCT_READ(out, desc, err));
    if (out->flags & ~(uint32_t)KNOWN_FLAGS)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "flags is 0x%x; the known bits are 0x%x: use TEXSURF_CONTEXT_ "
                             "constants",
                             out->flags, KNOWN_FLAGS);
    TXS_TRY(txs_check_reserved("reserved", out->reserved, err));
    out->copy_threads = TXS_MIN(out->copy_threads, TXS_MAX_COPY_THREADS);
    return TEXSURF_OK;
}

static CUresult create_handle(texsurf_context *context)
{
    /* The driver makes a new context current. */
    CUresult result = txs_cu.ctx_create(&context->handle, 0, context->device);
    if (result == CUDA_SUCCESS)
        txs_cu.ctx_pop(&(CUcontext){NULL});
    return result;
}

static void release_handle(const texsurf_context *context)
{
    if (context->kind == TXS_CONTEXT_PRIMARY)
        txs_cu.primary_ctx_release(context->device);
    if (context->kind == TXS_CONTEXT_PRIVATE)
        txs_cu.ctx_destroy(context->handle);
}

static CUresult acquire_handle(texsurf_context *context)
{
    if (context->kind == TXS_CONTEXT_BORROWED)
        return CUDA_SUCCESS;
    CUresult result = context->kind == TXS_CONTEXT_PRIMARY
                          ? txs_cu.primary_ctx_retain(&context->handle, context->device)
                          : create_handle(context);
    if (result != CUDA_SUCCESS)
        return result;
    result = txs_cu.ctx_get_id(context->handle, &context->id);
    if (result != CUDA_SUCCESS)
        release_handle(context);
    return result;
}

/* Complete a context of which kind, device, desc and loan are known, and publish it. */
static texsurf_status complete(const texsurf_context *draft, texsurf_context **out,
                               texsurf_error *err)
{
    texsurf_context *context = malloc(sizeof *context);
    if (!context)
        return txs_fail_nomem(err, sizeof *context);
    *context = *draft;

    texsurf_status status = txs_device_read_profile(context->device, &context->profile, err);
    if (status == TEXSURF_OK)
        status = txs_driver_status(acquire_handle(context), "create a context", err);
    if (status != TEXSURF_OK) {
        free(context);
        return status;
    }
    atomic_init(&context->references, 1);
    txs_collector_init(context);
    txs_crew_init(&context->crew);
    *out = context;
    return TEXSURF_OK;
}

texsurf_status texsurf_context_create(const texsurf_context_desc *desc, texsurf_context **out,
                                      texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    texsurf_context draft = {0};
    TXS_TRY(resolve_desc(desc, &draft.desc, err));
    TXS_TRY(txs_device_find(draft.desc.device, &draft.device, err));
    draft.kind =
        draft.desc.flags & TEXSURF_CONTEXT_PRIVATE ? TXS_CONTEXT_PRIVATE : TXS_CONTEXT_PRIMARY;
    return complete(&draft, out, err);
}

static texsurf_status identify(texsurf_context *draft, texsurf_error *err)
{
    if (!draft->handle)
        TXS_TRY(txs_driver_status(txs_cu.ctx_get_current(&draft->handle),
                                  "find the current context", err));
    if (!draft->handle)
        return txs_fail_rule(err, TEXSURF_RULE_NO_CURRENT_CONTEXT,
                             "handle is NULL, and this thread has no current context: pass one, "
                             "or use texsurf_context_create");
    TXS_TRY(
        txs_driver_status(txs_cu.ctx_get_id(draft->handle, &draft->id), "use the context", err));

    txs_scope scope;
    TXS_TRY(txs_enter(draft, &scope, err));
    CUresult result = txs_cu.ctx_get_device(&draft->device);
    txs_leave(&scope);
    draft->desc.device = (uint32_t)draft->device;
    return txs_driver_status(result, "find the context's GPU", err);
}

texsurf_status texsurf_context_wrap(struct CUctx_st *handle, const texsurf_context_desc *desc,
                                    const texsurf_loan *loan, texsurf_context **out,
                                    texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    texsurf_context draft = {.kind = TXS_CONTEXT_BORROWED, .handle = handle};
    TXS_TRY(resolve_desc(desc, &draft.desc, err));
    TXS_TRY(txs_loan_read(&draft.loan, loan, err));
    if (draft.desc.flags & TEXSURF_CONTEXT_PRIVATE)
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "flags has TEXSURF_CONTEXT_PRIVATE; a borrowed context is yours: "
                             "clear it");
    TXS_TRY(txs_driver_open(err));
    TXS_TRY(identify(&draft, err));
    return complete(&draft, out, err);
}

texsurf_context *texsurf_context_retain(texsurf_context *context)
{
    if (context)
        atomic_fetch_add(&context->references, 1);
    return context;
}

/* Contexts whose last release came during a capture, which forbade the wait. */
static _Atomic(texsurf_context *) postponed;

static void postpone(texsurf_context *context)
{
    texsurf_context *first = atomic_load(&postponed);
    do
        context->next_postponed = first;
    while (!atomic_compare_exchange_weak(&postponed, &first, context));
}

/* After its last collect. */
static void end(texsurf_context *context)
{
    txs_crew_end(&context->crew);
    release_handle(context);
    txs_builtins_free(&context->builtins);
    txs_collector_dispose(context);
    texsurf_loan loan = context->loan;
    free(context);
    if (loan.done)
        loan.done(loan.user);
}

/*
 * A wait for idle has just succeeded. Other shared contexts are left alone: their owners may be
 * capturing again, or may have destroyed them.
 */
static void end_postponed(CUcontext idle)
{
    for (texsurf_context *context = atomic_exchange(&postponed, NULL), *next; context;
         context = next) {
        next = context->next_postponed;
        bool safe = context->handle == idle || context->kind == TXS_CONTEXT_PRIVATE;
        if (safe && txs_collect_last(context))
            end(context);
        else
            postpone(context);
    }
}

void texsurf_context_release(texsurf_context *context)
{
    if (!context || atomic_fetch_sub(&context->references, 1) != 1)
        return;
    if (!txs_collect_last(context)) {
        postpone(context);
        return;
    }
    end_postponed(context->handle);
    end(context);
}

/* A loan's callback may drop the last reference to the context, so hold one more. */
texsurf_status texsurf_context_collect(texsurf_context *context, texsurf_error *err)
{
    TXS_REQUIRE(context, err);
    texsurf_context_retain(context);
    texsurf_status status = txs_collect(context, err);
    if (status == TEXSURF_OK)
        end_postponed(context->handle);
    texsurf_context_release(context);
    return status;
}

texsurf_status texsurf_context_poll(texsurf_context *context, texsurf_error *err)
{
    TXS_REQUIRE(context, err);
    texsurf_context_retain(context);
    texsurf_status status = txs_poll(context, err);
    texsurf_context_release(context);
    return status;
}

struct CUctx_st *texsurf_context_get_handle(const texsurf_context *context)
{
    return context->handle;
}

uint32_t texsurf_context_get_device(const texsurf_context *context)
{
    return context->desc.device;
}

const texsurf_profile *texsurf_context_get_profile(const texsurf_context *context)
{
    return &context->profile;
}

texsurf_status texsurf_context_get_usage(texsurf_context *context, texsurf_memory_usage *usage,
                                         size_t size, texsurf_error *err)
{
    TXS_REQUIRE(context, err);
    TXS_REQUIRE(usage, err);
    txs_scope scope;
    TXS_TRY(txs_enter(context, &scope, err));
    size_t free_bytes;
    size_t total_bytes;
    CUresult result = txs_cu.mem_get_info(&free_bytes, &total_bytes);
    txs_leave(&scope);
    TXS_TRY(txs_driver_status(result, "measure free memory", err));

    texsurf_memory_usage ours = {
        .retired_objects = atomic_load(&context->retired.all.objects),
        .retired_bytes = atomic_load(&context->retired.all.bytes),
        .free_bytes = free_bytes,
        .total_bytes = total_bytes,
        .unmarked_objects = atomic_load(&context->retired.unmarked.objects),
    };
    txs_struct_write(usage, size, &ours, sizeof ours);
    return TEXSURF_OK;
}

texsurf_status texsurf_context_synchronize(texsurf_context *context, texsurf_error *err)
{
    TXS_REQUIRE(context, err);
    txs_scope scope;
    TXS_TRY(txs_enter(context, &scope, err));
    CUresult result = txs_cu.ctx_synchronize();
    txs_leave(&scope);
    return txs_driver_status(result, "wait for the context", err);
}
