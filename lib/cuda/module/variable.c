/* A module's variables: as buffers, and as places for handles. */
#include "cuda/module/module.h"
#include "cuda/resource/resources.h"

#include <string.h>

typedef struct variable {
    const char *symbol;
    char mangled[TXS_MAX_NAME];
    CUdeviceptr address;
    size_t size;
} variable;

static texsurf_status find(const texsurf_module *module, const char *name, variable *out,
                           texsurf_error *err)
{
    out->symbol = texsurf_program_get_symbol(module->program, name);
    if (!out->symbol)
        out->symbol = txs_mangle_variable(name, out->mangled) ? out->mangled : name;

    CUresult result =
        txs_cu.module_get_global(&out->address, &out->size, module->handle, out->symbol);
    if (result == CUDA_ERROR_NOT_FOUND || !*out->symbol)
        return txs_fail_rule(err, TEXSURF_RULE_GLOBAL_NAME,
                             "no __device__ or __constant__ variable is named \"%.400s\": give its "
                             "namespaces too, and do not make it static",
                             name);
    return txs_driver_status(result, "find the variable", err);
}

static texsurf_status build(txs_object *object, const void *name, texsurf_error *err)
{
    texsurf_buffer *buffer = (texsurf_buffer *)object;
    variable found;
    TXS_TRY(find((const texsurf_module *)object->parent, name, &found, err));
    buffer->address = found.address;
    buffer->desc = *TEXSURF_BUFFER_DESC(.kind = TEXSURF_BUFFER_DEVICE, .size = found.size);
    return TEXSURF_OK;
}

texsurf_status texsurf_module_get_global(texsurf_module *module, const char *name,
                                         texsurf_buffer **out, texsurf_error *err)
{
    /* A variable's memory goes with its module. */
    static const txs_object_class global_class = {.size = sizeof(texsurf_buffer)};
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(module, err);
    TXS_REQUIRE(name, err);
    txs_recipe recipe = {&global_class, build, name, .parent = &module->base};
    texsurf_status status;
    *out = txs_object_create(module->base.context, &recipe, &status, err);
    return status;
}

/* As the one argument of a kernel that does with it what the module does with that slot. */
static texsurf_status check_in_slot(const texsurf_context *context, texsurf_signature signature,
                                    const txs_slot *slot, const texsurf_arg *handle,
                                    texsurf_error *err)
{
    txs_slot alone = slot ? *slot : (txs_slot){0};
    alone.offset = 0;
    signature.param_count = 1;
    signature.params = &(txs_param){.size = sizeof handle->value};
    signature.slots.items = &alone;
    signature.slots.size.count = slot != NULL;
    txs_launch_target target = txs_make_launch_target(&context->profile, &signature, context);
    return txs_check_arguments(&(txs_checker){.err = err}, &target, handle, 1, 0);
}

/* Like an argument, it is refused only if it suits no use: at its own offset, or by an index. */
static texsurf_status check_uses(const texsurf_module *module, const char *symbol, uint64_t offset,
                                 const texsurf_arg *handle, texsurf_error *err)
{
    texsurf_error failure = {0};
    const texsurf_signature *uses;
    for (uint32_t i = 0; (uses = texsurf_ptx_get_variable(module->ptx, i)); i++) {
        for (uint32_t j = 0; j < uses->slots.size.count && strcmp(uses->name, symbol) == 0; j++) {
            const txs_slot *slot = &uses->slots.items[j];
            if ((slot->offset == offset || slot->offset == TEXSURF_OFFSET_ANY) &&
                check_in_slot(module->base.context, *uses, slot, handle,
                              failure.status ? NULL : &failure) == TEXSURF_OK)
                return TEXSURF_OK;
        }
    }
    return failure.status ? txs_checker_add(&(txs_checker){.err = err}, &failure) : TEXSURF_OK;
}

static texsurf_status check_handle(const texsurf_module *module, const char *name,
                                   const texsurf_arg *handle, texsurf_error *err)
{
    bool is_object = handle->kind == TXS_ARG_TEXTURE || handle->kind == TXS_ARG_SURFACE;
    if (!is_object && (handle->kind != TXS_ARG_INTEGER || handle->size != sizeof handle->value))
        return txs_fail_rule(err, TEXSURF_RULE_ARG_KIND,
                             "the value for %.160s is no texture, surface or handle: write other "
                             "values through texsurf_module_get_global",
                             name);
    const txs_object *object = is_object ? handle->object : NULL;
    if (object && object->context->handle != module->base.context->handle)
        return txs_fail_rule(err, TEXSURF_RULE_OBJECT_CONTEXT,
                             "the handle for %.160s belongs to context %p, and the module to %p: "
                             "create it there",
                             name, (void *)object->context->handle,
                             (void *)module->base.context->handle);
    texsurf_signature unused = {.plain_name = (char *)name, .is_variable = true};
    return check_in_slot(module->base.context, unused, NULL, handle, err);
}

static texsurf_status set_handle(const texsurf_module *module, const char *name, uint64_t offset,
                                 const texsurf_arg *handle, CUstream stream, texsurf_error *err)
{
    variable found;
    TXS_TRY(find(module, name, &found, err));
    if (offset % sizeof handle->value != 0 || offset > found.size ||
        found.size - offset < sizeof handle->value)
        return txs_fail_rule(err, TEXSURF_RULE_ARG_OFFSET,
                             "offset is %" PRIu64 "; %.160s has %zu bytes, of which a handle takes "
                             "8: give a multiple of 8 within it",
                             offset, name, found.size);
    TXS_TRY(check_handle(module, name, handle, err));
    TXS_TRY(check_uses(module, found.symbol, offset, handle, err));

    /* Unlike a copy from the stack, this can be captured. */
    for (uint64_t half = 0; half < 2 && !txs_rehearsal_of(stream); half++)
        TXS_TRY(txs_driver_status(txs_cu.memset_words_async(found.address + offset + 4 * half,
                                                            (uint32_t)(handle->value >> 32 * half),
                                                            1, stream),
                                  "write the variable", err));
    return TEXSURF_OK;
}

texsurf_status texsurf_module_set_handle(texsurf_module *module, const char *name, uint64_t offset,
                                         texsurf_arg handle, struct CUstream_st *stream,
                                         texsurf_error *err)
{
    TXS_REQUIRE(module, err);
    TXS_REQUIRE(name, err);
    txs_scope scope;
    TXS_TRY(txs_enter_stream(module->base.context, stream, &scope, err));
    texsurf_status status = set_handle(module, name, offset, &handle, stream, err);
    txs_leave(&scope);
    return status;
}
