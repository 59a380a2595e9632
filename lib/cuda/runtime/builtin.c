#include "cuda/runtime/builtin.h"

#include "cuda/runtime/assemble.h"
#include "cuda/runtime/context.h"

#include <stdlib.h>
#include <string.h>

static const char *head_field(const char *name)
{
    return strstr(txs_ptx_pieces[0].text, name) + strlen(name);
}

static unsigned oldest_served(void)
{
    return (unsigned)strtoul(head_field(".target sm_"), NULL, 10);
}

unsigned txs_capability(const texsurf_context *context)
{
    const uint64_t *limits = context->profile.limits;
    return (unsigned)(10 * limits[TEXSURF_LIMIT_COMPUTE_MAJOR] +
                      limits[TEXSURF_LIMIT_COMPUTE_MINOR]);
}

/* TEXSURF_OK for a result that says nothing of the other kernels. */
static texsurf_status explain_refusal(const texsurf_context *context, CUresult result,
                                      texsurf_error *err)
{
    const char *version = head_field(".version ");
    switch (result) {
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
        return txs_fail(
            err, TEXSURF_E_OLD_DRIVER,
            "this build's kernels are PTX %.*s, which the driver, of CUDA %u.%u, cannot read: "
            "upgrade the driver, or build texsurf from a release tarball",
            (int)strcspn(version, "\n"), version, txs_cu.version / 1000,
            txs_cu.version % 1000 / 10);
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
        return txs_fail(
            err, TEXSURF_E_UNSUPPORTED,
            "this build's kernels need compute capability %u.%u, and the GPU has %u.%u: "
            "use a newer GPU, or build texsurf from a release tarball, which serves 5.0",
            oldest_served() / 10, oldest_served() % 10, txs_capability(context) / 10,
            txs_capability(context) % 10);
    case CUDA_ERROR_JIT_COMPILATION_DISABLED:
        return txs_fail(err, TEXSURF_E_UNSUPPORTED,
                        "the library's kernels are PTX, and the driver's JIT compiler is disabled: "
                        "unset CUDA_DISABLE_PTX_JIT and CUDA_DISABLE_JIT");
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
        return txs_fail(err, TEXSURF_E_UNSUPPORTED,
                        "the library's kernels are PTX, and the driver lacks its JIT compiler: "
                        "install libnvidia-ptxjitcompiler.so.1, which comes with the driver");
    default:
        return TEXSURF_OK;
    }
}

static texsurf_status load_status(texsurf_context *context, CUresult result, texsurf_error *err)
{
    texsurf_status status = explain_refusal(context, result, err);
    if (status == TEXSURF_OK)
        return txs_driver_status(result, "load the library's kernels", err);
    atomic_store(&context->builtins.refusal, result);
    if (err)
        err->driver_result = (int32_t)result;
    return status;
}

static CUresult load_text(texsurf_context *context, const char *ptx, txs_builtin *list)
{
    CUresult result;
    txs_shortage shortage = txs_shortage_begin(context);
    do
        result = txs_cu.module_load(&list->module, ptx, 0, NULL, NULL);
    while (result == CUDA_ERROR_OUT_OF_MEMORY && txs_shortage_relieve(&shortage));
    if (result != CUDA_SUCCESS)
        return result;

    unsigned place = 0;
    for (txs_builtin *kernel = list; kernel && result == CUDA_SUCCESS; kernel = kernel->next)
        result = txs_cu.module_get_function(&kernel->function, list->module,
                                            txs_entry_name(kernel->kernel, place++).text);
    if (result != CUDA_SUCCESS)
        txs_cu.module_unload(list->module);
    return result;
}

static _Atomic(txs_builtin *) *bucket_of(texsurf_context *context, const unsigned *choices)
{
    unsigned hash = 0;
    for (unsigned i = 0; i < TXS_MAX_CHOICES; i++)
        hash += choices[i] * (2 * i + 1);
    return &context->builtins.buckets[hash % TXS_BUILTIN_BUCKETS];
}

texsurf_status txs_builtins_load(texsurf_context *context, txs_builtin **list, texsurf_error *err)
{
    /* The driver would call PTX for a newer GPU invalid, and not say why. */
    TXS_TRY(load_status(context,
                        txs_capability(context) < oldest_served()
                            ? CUDA_ERROR_NO_BINARY_FOR_GPU
                            : atomic_load(&context->builtins.refusal),
                        err));
    char *ptx;
    TXS_TRY(txs_assemble(*list, &ptx, err));
    CUresult result = load_text(context, ptx, *list);
    free(ptx);
    TXS_TRY(load_status(context, result, err));

    for (txs_builtin *kernel; (kernel = *list);) {
        *list = kernel->next;
        _Atomic(txs_builtin *) *bucket = bucket_of(context, kernel->choices);
        while (!atomic_compare_exchange_weak(bucket, &kernel->next, kernel))
            continue;
    }
    return TEXSURF_OK;
}

static txs_builtin *find_in(txs_builtin *list, const txs_builtin_launch *launch)
{
    while (list && (memcmp(list->choices, launch->choices, sizeof launch->choices) != 0 ||
                    strcmp(list->kernel, launch->kernel) != 0))
        list = list->next;
    return list;
}

static texsurf_status add_to(txs_builtin **list, const txs_builtin_launch *launch,
                             texsurf_error *err)
{
    txs_builtin *kernel = malloc(sizeof *kernel);
    if (!kernel)
        return txs_fail_nomem(err, sizeof *kernel);
    *kernel = (txs_builtin){.next = *list, .kernel = launch->kernel};
    memcpy(kernel->choices, launch->choices, sizeof launch->choices);
    *list = kernel;
    return TEXSURF_OK;
}

static texsurf_status load_one(texsurf_context *context, const txs_builtin_launch *launch,
                               txs_builtin **out, texsurf_error *err)
{
    if (txs_load_would_stall(context) && !txs_builtins_refused(&context->builtins))
        return txs_fail_rule(
            err, TEXSURF_RULE_WOULD_STALL,
            "this work needs a form of the library's kernel %s that is not loaded, "
            "and a load waits for every running kernel: make the same call within "
            "texsurf_context_preload first",
            launch->kernel);
    txs_builtin *list = NULL;
    TXS_TRY(add_to(&list, launch, err));
    *out = list;
    texsurf_status status = txs_builtins_load(context, &list, err);
    txs_builtin_list_free(list);
    return status;
}

texsurf_status txs_builtin_run(texsurf_context *context, const txs_builtin_launch *launch,
                               void *parameter, CUstream stream, texsurf_error *err)
{
    txs_builtin *kernel = find_in(atomic_load(bucket_of(context, launch->choices)), launch);
    txs_preload *rehearsal = txs_rehearsal_of(stream);
    if (!kernel && rehearsal && rehearsal->context == context)
        return find_in(rehearsal->wanted, launch) ? TEXSURF_OK
                                                  : add_to(&rehearsal->wanted, launch, err);
    if (!kernel)
        TXS_TRY(load_one(context, launch, &kernel, err));
    if (rehearsal)
        return TEXSURF_OK;

    const unsigned *grid = launch->grid;
    const unsigned *block = launch->block;
    return txs_driver_status(txs_cu.launch(kernel->function, grid[0], grid[1], grid[2], block[0],
                                           block[1], block[2], launch->shared_bytes, stream,
                                           &parameter, NULL),
                             "launch one of the library's kernels", err);
}
