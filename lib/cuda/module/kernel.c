#include "core/base/abi.h"
#include "cuda/module/module.h"
#include "cuda/resource/wrapped.h"

#include <string.h>

static void dispose_kernel(txs_object *object)
{
    txs_signature_dispose(&((texsurf_kernel *)object)->own_signature);
}

/* A function goes with its module. */
static const txs_object_class kernel_class = {sizeof(texsurf_kernel), .dispose = dispose_kernel};

/* The driver does not count parameters, but refuses the index after the last. */
static texsurf_status count_params(CUfunction function, uint32_t *count, texsurf_error *err)
{
    *count = TEXSURF_PARAMS_UNKNOWN;
    for (uint32_t index = 0; txs_cu.func_get_param_info; index++) {
        size_t offset;
        size_t size;
        CUresult result = txs_cu.func_get_param_info(function, index, &offset, &size);
        if (result == CUDA_ERROR_INVALID_VALUE)
            *count = index;
        if (result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_NOT_SUPPORTED)
            break;
        TXS_TRY(txs_driver_status(result, "count the kernel's parameters", err));
    }
    return TEXSURF_OK;
}

texsurf_status txs_kernel_ask(const texsurf_kernel *kernel, CUfunction_attribute attribute,
                              uint32_t *out, texsurf_error *err)
{
    int value = 0;
    CUresult result = txs_cu.func_get_attribute(&value, attribute, kernel->handle);
    *out = (uint32_t)value;
    return txs_driver_status(result, "read the kernel's limits", err);
}

static texsurf_status ask_clustering(const texsurf_kernel *kernel, txs_clustering *out,
                                     texsurf_error *err)
{
    if (kernel->base.context->profile.limits[TEXSURF_LIMIT_COMPUTE_MAJOR] <
        TXS_FIRST_MAJOR_WITH_CLUSTERS)
        return TEXSURF_OK;
    uint32_t is_needed;
    TXS_TRY(txs_kernel_ask(kernel, CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET, &is_needed, err));
    out->is_needed = is_needed;
    for (unsigned axis = 0; axis < 3 && (axis == 0 || out->required[0]); axis++)
        TXS_TRY(txs_kernel_ask(kernel, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH + axis,
                               &out->required[axis], err));
    return TEXSURF_OK;
}

static texsurf_status ask_signature(texsurf_kernel *kernel, const char *name, texsurf_error *err)
{
    texsurf_signature *signature = &kernel->own_signature;
    uint32_t count;
    TXS_TRY(count_params(kernel->handle, &count, err));
    TXS_TRY(txs_signature_init(signature, name, strlen(name), count, err));
    for (uint32_t i = 0; signature->params && i < count; i++) {
        size_t offset;
        size_t size;
        TXS_TRY(txs_driver_status(txs_cu.func_get_param_info(kernel->handle, i, &offset, &size),
                                  "measure the kernel's parameters", err));
        signature->params[i].size = (uint32_t)size;
    }
    return ask_clustering(kernel, &signature->clustering, err);
}

static texsurf_status prepare_launches(texsurf_kernel *kernel, const texsurf_signature *signature,
                                       texsurf_error *err)
{
    const texsurf_context *context = kernel->base.context;
    txs_launch_target *target = &kernel->target;
    *target = txs_make_launch_target(&context->profile, signature, context);
    TXS_TRY(
        txs_kernel_ask(kernel, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &target->max_threads, err));
    return txs_kernel_ask(kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, &target->static_shared_bytes,
                          err);
}

/* The name becomes the kernel's symbol. */
static texsurf_status find_function(texsurf_module *module, const char **name, CUfunction *out,
                                    texsurf_error *err)
{
    uint32_t index;
    texsurf_error failure;
    bool is_listed = txs_find_kernel_name(module->names, module->kernel_count, *name, &index,
                                          &failure) == TEXSURF_OK;
    if (is_listed)
        *name = module->names[index];

    /* An old driver lists no kernels, but may still find one. */
    CUresult result = txs_cu.module_get_function(out, module->handle, *name);
    if (is_listed && result == CUDA_ERROR_NOT_FOUND)
        atomic_store(&module->is_unlinked, true);
    if (atomic_load(&module->is_unlinked))
        return txs_fail_unlinked(module->ptx ? module->ptx->missing : NULL, err);
    if (result != CUDA_ERROR_NOT_FOUND && (is_listed || result != CUDA_ERROR_INVALID_VALUE))
        return txs_driver_status(result, "find the kernel", err);
    if (module->ptx || module->kernel_count > 0)
        return txs_checker_add(&(txs_checker){.err = err}, &failure);
    return txs_fail_rule(err, TEXSURF_RULE_KERNEL_NAME,
                         "the driver finds no kernel named \"%.400s\": if it is C++, give its "
                         "mangled symbol or declare it extern \"C\"",
                         *name);
}

static texsurf_status build_from_module(txs_object *object, const void *input, texsurf_error *err)
{
    texsurf_kernel *kernel = (texsurf_kernel *)object;
    texsurf_module *module = (texsurf_module *)object->parent;
    const char *instance = texsurf_program_get_symbol(module->program, input);
    const char *name = instance ? instance : input;
    TXS_TRY(find_function(module, &name, &kernel->handle, err));

    for (uint32_t i = 0; module->ptx && i < module->ptx->count; i++) {
        if (strcmp(module->ptx->names[i], name) == 0)
            return prepare_launches(kernel, &module->ptx->signatures[i], err);
    }
    TXS_TRY(ask_signature(kernel, name, err));
    txs_cubin_get_required_block(txs_module_cubin(module), name,
                                 kernel->own_signature.required_block);
    return prepare_launches(kernel, &kernel->own_signature, err);
}

/* Only a launch takes a CUkernel for a CUfunction. Every other call finds it an invalid handle. */
static texsurf_status resolve_handle(CUfunction handle, CUfunction *out, texsurf_error *err)
{
    int threads;
    *out = handle;
    CUresult result =
        txs_cu.func_get_attribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, handle);
    if (result == CUDA_ERROR_INVALID_HANDLE && txs_cu.kernel_get_function)
        result = txs_cu.kernel_get_function(out, (CUkernel)handle);
    return txs_handle_status(result, "CUfunction or CUkernel", err);
}

static texsurf_status build_wrapped_handle(txs_object *object, const void *input,
                                           texsurf_error *err)
{
    texsurf_kernel *kernel = (texsurf_kernel *)object;
    TXS_TRY(resolve_handle(*(const CUfunction *)input, &kernel->handle, err));
    TXS_TRY(prepare_launches(kernel, &kernel->own_signature, err));

    const char *name = "the kernel";
    if (txs_cu.func_get_name)
        TXS_TRY(txs_driver_status(txs_cu.func_get_name(&name, kernel->handle),
                                  "read the kernel's name", err));
    return ask_signature(kernel, name, err);
}

texsurf_status texsurf_module_get_kernel(texsurf_module *module, const char *name,
                                         texsurf_kernel **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(module, err);
    TXS_REQUIRE(name, err);
    txs_recipe recipe = {&kernel_class, build_from_module, name, .parent = &module->base};
    texsurf_status status;
    *out = txs_object_create(module->base.context, &recipe, &status, err);
    return status;
}

texsurf_status texsurf_kernel_wrap(texsurf_context *context, struct CUfunc_st *handle,
                                   const texsurf_loan *loan, texsurf_kernel **out,
                                   texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    TXS_REQUIRE(handle, err);
    txs_recipe recipe = {&kernel_class, build_wrapped_handle, &handle, .borrowed = true,
                         .loan = loan};
    texsurf_status status;
    *out = txs_object_create(context, &recipe, &status, err);
    return status;
}

texsurf_kernel *texsurf_kernel_retain(texsurf_kernel *kernel)
{
    return txs_object_retain(kernel);
}

void texsurf_kernel_release(texsurf_kernel *kernel)
{
    txs_object_release(kernel);
}

texsurf_status texsurf_kernel_release_after(texsurf_kernel *kernel, struct CUstream_st *stream,
                                            texsurf_error *err)
{
    return txs_object_release_after(kernel, stream, err);
}

texsurf_context *texsurf_kernel_get_context(const texsurf_kernel *kernel)
{
    return kernel->base.context;
}

struct CUfunc_st *texsurf_kernel_get_handle(const texsurf_kernel *kernel)
{
    return kernel->handle;
}

const texsurf_signature *texsurf_kernel_get_signature(const texsurf_kernel *kernel)
{
    return kernel->target.signature;
}

static texsurf_status ask_info(const texsurf_kernel *kernel, texsurf_kernel_info *info,
                               texsurf_error *err)
{
    const struct {
        CUfunction_attribute attribute;
        uint32_t *field;
    } questions[] = {
        {CU_FUNC_ATTRIBUTE_NUM_REGS, &info->registers},
        {CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, &info->local_bytes},
        {CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, &info->constant_bytes},
        {CU_FUNC_ATTRIBUTE_PTX_VERSION, &info->ptx_architecture},
        {CU_FUNC_ATTRIBUTE_BINARY_VERSION, &info->binary_architecture},
        {CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, (uint32_t *)&info->shared_percent},
    };
    for (size_t i = 0; i < TXS_COUNT(questions); i++)
        TXS_TRY(txs_kernel_ask(kernel, questions[i].attribute, questions[i].field, err));
    return TEXSURF_OK;
}

texsurf_status texsurf_kernel_get_info(const texsurf_kernel *kernel, texsurf_kernel_info *info,
                                       size_t size, texsurf_error *err)
{
    TXS_REQUIRE(kernel, err);
    TXS_REQUIRE(info, err);
    const txs_launch_target *target = &kernel->target;
    texsurf_kernel_info ours = {.static_shared_bytes = target->static_shared_bytes,
                                .max_threads = target->max_threads};
    memcpy(ours.required_cluster, target->signature->clustering.required,
           sizeof ours.required_cluster);
    txs_scope scope;
    TXS_TRY(txs_enter(kernel->base.context, &scope, err));
    texsurf_status status = ask_info(kernel, &ours, err);
    txs_leave(&scope);
    if (status == TEXSURF_OK)
        txs_struct_write(info, size, &ours, sizeof ours);
    return status;
}

texsurf_status texsurf_kernel_prefer_shared(texsurf_kernel *kernel, int32_t percent,
                                            texsurf_error *err)
{
    TXS_REQUIRE(kernel, err);
    if (percent < -1 || percent > 100)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "percent is %d: use 0 to 100, or -1 for the driver's choice", percent);
    txs_scope scope;
    TXS_TRY(txs_enter(kernel->base.context, &scope, err));
    CUresult result = txs_cu.func_set_attribute(
        kernel->handle, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, percent);
    txs_leave(&scope);
    return txs_driver_status(result, "set the kernel's share of memory", err);
}
