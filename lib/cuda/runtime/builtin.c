#include "cuda/runtime/builtin.h"

#include "core/base/embedded.h"
#include "cuda/runtime/context.h"

#include <string.h>

extern const txs_embedded txs_builtin_ptx[];

static texsurf_status fail_too_new(const char *ptx, texsurf_error *err)
{
    const char *version = strstr(ptx, ".version ") + strlen(".version ");
    texsurf_status status = txs_fail(
        err, TEXSURF_E_OLD_DRIVER,
        "this build's kernels are PTX %.*s, which the driver, of CUDA %u.%u, cannot read: "
        "upgrade the driver, or build texsurf from a release tarball",
        (int)strcspn(version, "\n"), version, txs_cu.version / 1000, txs_cu.version % 1000 / 10);
    if (err)
        err->driver_result = CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    return status;
}

static texsurf_status get_module(txs_builtins *builtins, const char *name, CUmodule *out,
                                 texsurf_error *err)
{
    size_t index = 0;
    while (txs_builtin_ptx[index].name && strcmp(txs_builtin_ptx[index].name, name) != 0)
        index++;
    if (!txs_builtin_ptx[index].name || index >= TXS_MAX_BUILTIN_MODULES)
        return txs_fail(err, TEXSURF_E_UNSUPPORTED, "this build lacks the kernels of %s", name);
    *out = atomic_load(&builtins->modules[index]);
    if (*out)
        return TEXSURF_OK;

    const char *ptx = txs_builtin_ptx[index].text;
    CUresult result = atomic_load(&builtins->too_new) ? CUDA_ERROR_UNSUPPORTED_PTX_VERSION
                                                      : txs_cu.module_load(out, ptx, 0, NULL, NULL);
    if (result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION) {
        atomic_store(&builtins->too_new, true);
        return fail_too_new(ptx, err);
    }
    TXS_TRY(txs_driver_status(result, "load the library's kernels", err));

    CUmodule first = NULL;
    if (!atomic_compare_exchange_strong(&builtins->modules[index], &first, *out)) {
        txs_cu.module_unload(*out);
        *out = first;
    }
    return TEXSURF_OK;
}

texsurf_status txs_builtin_load(texsurf_context *context, const char *module, texsurf_error *err)
{
    CUmodule handle;
    CUstreamCaptureMode mode = txs_relax_capture();
    texsurf_status status = get_module(&context->builtins, module, &handle, err);
    txs_restore_capture(mode);
    return status;
}

texsurf_status txs_builtin_run(texsurf_context *context, const txs_builtin_launch *launch,
                               void *parameter, CUstream stream, texsurf_error *err)
{
    CUmodule module;
    CUfunction kernel = NULL;
    CUstreamCaptureMode mode = txs_relax_capture();
    texsurf_status status = get_module(&context->builtins, launch->module, &module, err);
    if (status == TEXSURF_OK)
        status = txs_driver_status(txs_cu.module_get_function(&kernel, module, launch->kernel),
                                   "load the library's kernels", err);
    txs_restore_capture(mode);
    TXS_TRY(status);

    const unsigned *grid = launch->grid;
    const unsigned *block = launch->block;
    return txs_driver_status(txs_cu.launch(kernel, grid[0], grid[1], grid[2], block[0], block[1],
                                           block[2], 0, stream, &parameter, NULL),
                             "launch one of the library's kernels", err);
}

void txs_builtins_unload(txs_builtins *builtins)
{
    for (size_t i = 0; i < TXS_MAX_BUILTIN_MODULES; i++) {
        CUmodule module = atomic_load(&builtins->modules[i]);
        if (module)
            txs_cu.module_unload(module);
    }
}
