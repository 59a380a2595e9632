#include "core/base/abi.h"
#include "cuda/module/module.h"

#include <stdlib.h>

enum {
    DEFAULT_SHARED_BYTES = 48 << 10,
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
    texsurf_status status = check(&(txs_checker){err, report, TEXSURF_OK}, &kernel->target, launch,
                                  args, count, &resolved);
    txs_leave(&scope);
    return status;
}

/* The cap goes to its highest at once, so that threads cannot lower it under one another. */
static texsurf_status allow_shared(texsurf_kernel *kernel, uint32_t bytes, texsurf_error *err)
{
    const txs_launch_target *target = &kernel->target;
    if (bytes + target->static_shared_bytes <= DEFAULT_SHARED_BYTES ||
        atomic_load(&kernel->has_all_shared))
        return TEXSURF_OK;

    uint64_t most = target->profile->limits[TEXSURF_LIMIT_SHARED_BYTES];
    CUresult result =
        txs_cu.func_set_attribute(kernel->handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  (int)(most - target->static_shared_bytes));
    TXS_TRY(txs_driver_status(result, "allow the kernel more shared memory", err));
    atomic_store(&kernel->has_all_shared, true);
    return TEXSURF_OK;
}

static texsurf_status prepare(texsurf_kernel *kernel, const texsurf_launch *launch,
                              const texsurf_arg *args, size_t count, texsurf_launch *resolved,
                              texsurf_error *err)
{
    TXS_TRY(check(&(txs_checker){.err = err}, &kernel->target, launch, args, count, resolved));
    TXS_TRY(allow_shared(kernel, resolved->shared_bytes, err));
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
        const uint32_t *grid = launch->grid;
        const uint32_t *block = launch->block;
        CUresult result =
            txs_cu.launch(kernel->handle, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                          launch->shared_bytes, stream, count > 0 ? pointers : NULL, NULL);
        status = result == CUDA_SUCCESS ? TEXSURF_OK : explain(kernel, block, result, err);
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
