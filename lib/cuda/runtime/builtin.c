#include "cuda/runtime/builtin.h"

#include "cuda/runtime/assemble.h"
#include "cuda/runtime/context.h"

#include <stdlib.h>
#include <string.h>

static const char *head_field(const char *name)
{
    return strstr(txs_ptx_pieces[0].text, name) + strlen(name);
}

/* Compute capabilities, as 75 for 7.5. */
static unsigned oldest_served(void)
{
    return (unsigned)strtoul(head_field(".target sm_"), NULL, 10);
}

static unsigned capability(const texsurf_context *context)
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
            oldest_served() / 10, oldest_served() % 10, capability(context) / 10,
            capability(context) % 10);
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

static texsurf_status load(texsurf_context *context, txs_builtin *kernel, texsurf_error *err)
{
    /* The driver would call PTX for a newer GPU invalid, and not say why. */
    TXS_TRY(load_status(context,
                        capability(context) < oldest_served()
                            ? CUDA_ERROR_NO_BINARY_FOR_GPU
                            : atomic_load(&context->builtins.refusal),
                        err));
    char *ptx;
    TXS_TRY(txs_assemble(kernel->kernel, kernel->choices, &ptx, err));

    CUresult result;
    txs_shortage shortage = txs_shortage_begin(context);
    do
        result = txs_cu.module_load(&kernel->module, ptx, 0, NULL, NULL);
    while (result == CUDA_ERROR_OUT_OF_MEMORY && txs_shortage_relieve(&shortage));
    if (result == CUDA_SUCCESS) {
        result = txs_cu.module_get_function(&kernel->function, kernel->module, kernel->kernel);
        if (result != CUDA_SUCCESS)
            txs_cu.module_unload(kernel->module);
    }
    free(ptx);
    return load_status(context, result, err);
}

static texsurf_status find(texsurf_context *context, const txs_builtin_launch *launch,
                           CUfunction *out, texsurf_error *err)
{
    unsigned hash = 0;
    for (unsigned i = 0; i < TXS_MAX_CHOICES; i++)
        hash += launch->choices[i] * (2 * i + 1);
    _Atomic(txs_builtin *) *bucket = &context->builtins.buckets[hash % TXS_BUILTIN_BUCKETS];
    txs_builtin *kernel = atomic_load(bucket);
    while (kernel && (memcmp(kernel->choices, launch->choices, sizeof launch->choices) != 0 ||
                      strcmp(kernel->kernel, launch->kernel) != 0))
        kernel = kernel->next;

    if (!kernel) {
        if (!(kernel = malloc(sizeof *kernel)))
            return txs_fail_nomem(err, sizeof *kernel);
        *kernel = (txs_builtin){.kernel = launch->kernel};
        memcpy(kernel->choices, launch->choices, sizeof launch->choices);
        texsurf_status status = load(context, kernel, err);
        if (status != TEXSURF_OK) {
            free(kernel);
            return status;
        }
        while (!atomic_compare_exchange_weak(bucket, &kernel->next, kernel))
            continue;
    }
    *out = kernel->function;
    return TEXSURF_OK;
}

texsurf_status txs_builtin_run(texsurf_context *context, const txs_builtin_launch *launch,
                               void *parameter, CUstream stream, texsurf_error *err)
{
    CUfunction function;
    TXS_TRY(find(context, launch, &function, err));
    const unsigned *grid = launch->grid;
    const unsigned *block = launch->block;
    return txs_driver_status(txs_cu.launch(function, grid[0], grid[1], grid[2], block[0], block[1],
                                           block[2], launch->shared_bytes, stream, &parameter,
                                           NULL),
                             "launch one of the library's kernels", err);
}
