/* Rehearsing a caller's work, to learn which kernels it needs. */
#include "cuda/runtime/context.h"

static texsurf_status open_stream(texsurf_context *context, CUstream *out, texsurf_error *err)
{
    txs_scope scope;
    TXS_TRY(txs_enter(context, &scope, err));
    CUresult result = txs_cu.stream_create(out, CU_STREAM_NON_BLOCKING, 0);
    txs_leave(&scope);
    return txs_driver_status(result, "create a stream", err);
}

/* The wait lets go of what the work has released on the stream. */
static texsurf_status load_wanted(txs_preload *preload, texsurf_error *err)
{
    txs_scope scope;
    TXS_TRY(txs_enter(preload->context, &scope, err));
    texsurf_status status =
        txs_driver_status(txs_cu.stream_synchronize(preload->stream), "wait for the stream", err);
    if (status == TEXSURF_OK && preload->wanted)
        status = txs_builtins_load(preload->context, &preload->wanted, err);
    txs_leave(&scope);
    return status;
}

static void close_stream(texsurf_context *context, CUstream stream)
{
    txs_scope scope;
    /* One failure to enter must not lose the stream. */
    for (int tries = 0; tries < 2; tries++) {
        if (txs_push(context, &scope) != CUDA_SUCCESS)
            continue;
        txs_cu.stream_destroy(stream);
        txs_leave(&scope);
        return;
    }
}

texsurf_status texsurf_context_preload(texsurf_context *context, texsurf_work *work, void *user,
                                       texsurf_error *err)
{
    TXS_REQUIRE(context, err);
    TXS_REQUIRE(work, err);
    txs_preload preload = {.context = context, .outer = txs_preloading};
    TXS_TRY(open_stream(context, &preload.stream, err));

    txs_preloading = &preload;
    texsurf_status status = work(user, preload.stream, err);
    txs_preloading = preload.outer;
    if (status == TEXSURF_OK)
        status = load_wanted(&preload, err);
    txs_builtin_list_free(preload.wanted);
    close_stream(context, preload.stream);
    return status;
}
