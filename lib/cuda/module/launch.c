#include "core/base/abi.h"
#include "cuda/module/occupancy.h"

#include <stdlib.h>

enum {
    ARGS_ON_STACK = 128
};

static texsurf_status check(txs_checker *checker, const txs_launch_target *target,
                            const texsurf_launch *launch, const texsurf_arg *args, size_t count,
                            texsurf_launch *resolved)
{
    resolved->flags = 0;
    if (launch)
        txs_check_launch_shape(checker, target, launch, resolved);
    return txs_check_arguments(checker, target, args, count, resolved->flags);
}

texsurf_status texsurf_check_launch(const texsurf_profile *profile,
                                    const texsurf_signature *signature,
                                    const texsurf_launch *launch, const texsurf_arg *args,
                                    size_t count, texsurf_report *report, texsurf_error *err)
{
    TXS_REQUIRE(signature, err);
    txs_launch_target target =
        txs_make_launch_target(profile ? profile : texsurf_profile_get_builtin(), signature, NULL);
    texsurf_launch resolved;
    return check(&(txs_checker){err, report, TEXSURF_OK}, &target, launch, args, count, &resolved);
}

texsurf_status texsurf_kernel_check(const texsurf_kernel *kernel, const texsurf_launch *launch,
                                    const texsurf_arg *args, size_t count, texsurf_report *report,
                                    texsurf_error *err)
{
    TXS_REQUIRE(kernel, err);
    txs_scope scope;
    TXS_TRY(txs_enter(kernel->base.context, &scope, err));
    texsurf_launch resolved;
    txs_checker checker = {err, report, TEXSURF_OK};
    texsurf_status status = check(&checker, &kernel->target, launch, args, count, &resolved);
    /*
     * This may raise the driver's caps on the kernel. No caller can see those, so const is cast
     * away.
     */
    if (status == TEXSURF_OK && launch)
        status = txs_check_residency(&checker, (texsurf_kernel *)kernel, &resolved);
    txs_leave(&scope);
    return status;
}

static texsurf_status prepare(texsurf_kernel *kernel, const texsurf_launch *launch,
                              const texsurf_arg *args, size_t count, texsurf_launch *resolved,
                              texsurf_error *err)
{
    txs_checker checker = {.err = err};
    TXS_TRY(check(&checker, &kernel->target, launch, args, count, resolved));
    TXS_TRY(txs_check_residency(&checker, kernel, resolved));
    txs_last_launch_keep(&kernel->last_launch, kernel->target.signature, launch, args, count,
                         resolved);
    return TEXSURF_OK;
}

static texsurf_status point_at(const texsurf_arg *args, size_t count, void **pointers,
                               texsurf_error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (args[i].kind == TXS_ARG_STAND_IN)
            return txs_fail_rule(err, TEXSURF_RULE_ARG_KIND,
                                 "argument %zu is a stand-in, which can only be checked: pass the "
                                 "object",
                                 i);
        pointers[i] = (void *)txs_arg_get_bytes(&args[i]);
    }
    return TEXSURF_OK;
}

/* No call of the driver tells of a required block, so for wrapped code it is the likely cause. */
static texsurf_status explain(const texsurf_kernel *kernel, const uint32_t block[3],
                              CUresult result, texsurf_error *err)
{
    const texsurf_module *module = (const texsurf_module *)kernel->base.parent;
    if (result != CUDA_ERROR_INVALID_VALUE || (module && (module->ptx || module->cubin)))
        return txs_driver_status(result, "launch the kernel", err);
    texsurf_status status = txs_fail(
        err, TEXSURF_E_DRIVER,
        "the driver refuses to launch %.160s with a block of %ux%ux%u (CUDA_ERROR_INVALID_VALUE): "
        "if the kernel "
        "requires a block, as Triton's do, set that one, or load its cubin or PTX, which tell it",
        kernel->target.signature->plain_name, block[0], block[1], block[2]);
    if (err)
        err->driver_result = (int32_t)result;
    return status;
}

static CUresult call_driver(CUfunction function, const texsurf_launch *launch, void **pointers,
                            CUstream stream)
{
    CUlaunchAttribute attributes[TXS_LAUNCH_ATTRIBUTES];
    CUlaunchConfig config = txs_launch_config(launch, stream, attributes);
    if (config.numAttrs > 0)
        return txs_cu.launch_with_attributes(&config, function, pointers, NULL);
    const uint32_t *grid = launch->grid;
    const uint32_t *block = launch->block;
    return txs_cu.launch(function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                         launch->shared_bytes, stream, pointers, NULL);
}

static texsurf_status queue(const texsurf_kernel *kernel, const texsurf_launch *launch,
                            const texsurf_arg *args, size_t count, CUstream stream,
                            texsurf_error *err)
{
    void *few[ARGS_ON_STACK];
    void **pointers = count <= ARGS_ON_STACK ? few : calloc(count, sizeof *pointers);
    if (!pointers)
        return txs_fail_nomem(err, count * sizeof *pointers);

    texsurf_status status = point_at(args, count, pointers, err);
    if (status == TEXSURF_OK) {
        CUresult result = call_driver(kernel->handle, launch, count > 0 ? pointers : NULL, stream);
        status = result == CUDA_SUCCESS ? TEXSURF_OK : explain(kernel, launch->block, result, err);
    }
    if (pointers != few)
        free(pointers);
    return status;
}

texsurf_status texsurf_kernel_launch(texsurf_kernel *kernel, const texsurf_launch *launch,
                                     const texsurf_arg *args, size_t count,
                                     struct CUstream_st *stream, texsurf_error *err)
{
    TXS_REQUIRE(kernel, err);
    TXS_REQUIRE(launch, err);
    /* The cache compares whole structs, so another version's is brought to our size first. */
    texsurf_launch resized;
    if (launch->struct_size != sizeof resized) {
        TXS_TRY(TXS_STRUCT_READ(&resized, launch, err));
        launch = &resized;
    }
    txs_scope scope;
    TXS_TRY(txs_enter_stream(kernel->base.context, stream, &scope, err));

    texsurf_launch resolved;
    texsurf_status status = TEXSURF_OK;
    if (!txs_last_launch_recall(&kernel->last_launch, launch, args, count, &resolved))
        status = prepare(kernel, launch, args, count, &resolved, err);
    if (status == TEXSURF_OK && !txs_rehearsal_of(stream))
        status = queue(kernel, &resolved, args, count, stream, err);
    txs_leave(&scope);
    return status;
}
