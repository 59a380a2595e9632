#include "cuda/runtime/builtin.h"

#include "cuda/runtime/assemble.h"
#include "cuda/runtime/context.h"

#include <stdlib.h>
#include <string.h>

extern const txs_embedded txs_builtin_ptx[];

static texsurf_status fail_too_new(texsurf_error *err)
{
    const char *version = strstr(txs_ptx_pieces[0].text, ".version ") + strlen(".version ");
    texsurf_status status = txs_fail(
        err, TEXSURF_E_OLD_DRIVER,
        "this build's kernels are PTX %.*s, which the driver, of CUDA %u.%u, cannot read: "
        "upgrade the driver, or build texsurf from a release tarball",
        (int)strcspn(version, "\n"), version, txs_cu.version / 1000, txs_cu.version % 1000 / 10);
    if (err)
        err->driver_result = CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    return status;
}

static texsurf_status load(txs_builtins *builtins, txs_builtin *kernel, texsurf_error *err)
{
    if (atomic_load(&builtins->too_new))
        return fail_too_new(err);
    char *ptx;
    TXS_TRY(txs_assemble(kernel->kernel, kernel->choices, &ptx, err));

    CUstreamCaptureMode mode = txs_relax_capture();
    CUresult result = txs_cu.module_load(
        &kernel->module, kernel->whole_module ? kernel->whole_module : ptx, 0, NULL, NULL);
    if (result == CUDA_SUCCESS) {
        result = txs_cu.module_get_function(&kernel->function, kernel->module, kernel->kernel);
        if (result != CUDA_SUCCESS)
            txs_cu.module_unload(kernel->module);
    }
    txs_restore_capture(mode);
    free(ptx);

    if (result != CUDA_ERROR_UNSUPPORTED_PTX_VERSION)
        return txs_driver_status(result, "load the library's kernels", err);
    atomic_store(&builtins->too_new, true);
    return fail_too_new(err);
}

static texsurf_status find(txs_builtins *builtins, const txs_builtin_launch *launch,
                           CUfunction *out, texsurf_error *err)
{
    const txs_embedded *whole = txs_builtin_ptx;
    while (whole->name && (!launch->module || strcmp(whole->name, launch->module) != 0))
        whole++;

    unsigned hash = 0;
    for (unsigned i = 0; i < TXS_MAX_CHOICES; i++)
        hash += launch->choices[i] * (2 * i + 1);
    _Atomic(txs_builtin *) *bucket = &builtins->buckets[hash % TXS_BUILTIN_BUCKETS];
    txs_builtin *kernel = atomic_load(bucket);
    while (kernel &&
           (memcmp(kernel->choices, launch->choices, sizeof launch->choices) != 0 ||
            kernel->whole_module != whole->text || strcmp(kernel->kernel, launch->kernel) != 0))
        kernel = kernel->next;

    if (!kernel) {
        if (!(kernel = malloc(sizeof *kernel)))
            return txs_fail_nomem(err, sizeof *kernel);
        *kernel = (txs_builtin){.kernel = launch->kernel, .whole_module = whole->text};
        memcpy(kernel->choices, launch->choices, sizeof launch->choices);
        texsurf_status status = load(builtins, kernel, err);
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

texsurf_status txs_builtin_load(texsurf_context *context, const txs_builtin_launch *launch,
                                texsurf_error *err)
{
    CUfunction function;
    return find(&context->builtins, launch, &function, err);
}

texsurf_status txs_builtin_run(texsurf_context *context, const txs_builtin_launch *launch,
                               void *parameter, CUstream stream, texsurf_error *err)
{
    CUfunction function;
    TXS_TRY(find(&context->builtins, launch, &function, err));
    const unsigned *grid = launch->grid;
    const unsigned *block = launch->block;
    return txs_driver_status(txs_cu.launch(function, grid[0], grid[1], grid[2], block[0], block[1],
                                           block[2], launch->shared_bytes, stream, &parameter,
                                           NULL),
                             "launch one of the library's kernels", err);
}
