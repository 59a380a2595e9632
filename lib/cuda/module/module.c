#include "cuda/module/module.h"

#include "core/base/abi.h"
#include "core/binary/fatbin.h"
#include "cuda/module/jit.h"
#include "cuda/module/link.h"
#include "cuda/module/program.h"

#include <stdlib.h>

enum {
    KNOWN_JIT_FLAGS =
        TEXSURF_JIT_LINE_INFO | TEXSURF_JIT_DEBUG | TEXSURF_JIT_UNOPTIMIZED | TEXSURF_JIT_VERBOSE
};

static void destroy_module(txs_object *object)
{
    texsurf_module *module = (texsurf_module *)object;
    if (module->handle && !object->borrowed)
        txs_cu.module_unload(module->handle);
}

static void dispose_module(txs_object *object)
{
    texsurf_module *module = (texsurf_module *)object;
    free(module->driver_names);
    free(module->cubin);
    texsurf_ptx_release(module->ptx);
    texsurf_program_release(module->program);
}

static const txs_object_class module_class = {sizeof(texsurf_module), destroy_module,
                                              dispose_module, .waits_to_end = true};

/* What a module is made from. Each piece of code has a NUL after it. */
typedef struct module_source {
    const char *binary;
    size_t binary_size;
    const char *text;
    size_t text_size;
    CUmodule wrapped;
    texsurf_program *program;
    texsurf_ptx *ptx;
    texsurf_module_desc desc; /* For its options and its report. */
} module_source;

static texsurf_status load_code(texsurf_module *module, const module_source *source,
                                texsurf_error *err)
{
    const texsurf_context *context = module->base.context;
    texsurf_error failure;
    if (source->binary) {
        /* Where a program's cubin is for another GPU, its PTX may still do. */
        if (txs_jit_load(context, (txs_jit_code){source->binary, .size = source->binary_size},
                         &source->desc, &module->handle, &failure) == TEXSURF_OK)
            return TEXSURF_OK;
        if (!source->text || (failure.rule != TEXSURF_RULE_MODULE_ARCHITECTURE &&
                              failure.rule != TEXSURF_RULE_MODULE_CONTENT))
            return txs_checker_add(&(txs_checker){.err = err}, &failure);
    }
    return txs_jit_load(context, (txs_jit_code){source->text, .size = source->text_size},
                        &source->desc, &module->handle, err);
}

static texsurf_status list_kernels_by_driver(texsurf_module *module, texsurf_error *err)
{
    const char *action = "list the module's kernels";
    unsigned count = 0;
    if (txs_cu.module_get_function_count && txs_cu.module_enumerate_functions &&
        txs_cu.func_get_name)
        TXS_TRY(txs_driver_status(txs_cu.module_get_function_count(&count, module->handle), action,
                                  err));
    if (count == 0)
        return TEXSURF_OK;

    module->names = module->driver_names = calloc(count, sizeof *module->names);
    CUfunction *functions = calloc(count, sizeof(CUfunction));
    if (!module->names || !functions) {
        free(functions);
        return txs_fail_nomem(err, count * sizeof(CUfunction));
    }
    CUresult result = txs_cu.module_enumerate_functions(functions, count, module->handle);
    for (unsigned i = 0; i < count && result == CUDA_SUCCESS; i++)
        result = txs_cu.func_get_name(&module->driver_names[i], functions[i]);
    free(functions);
    module->kernel_count = count;
    return txs_driver_status(result, action, err);
}

static texsurf_status read_ptx(texsurf_module *module, const module_source *source,
                               texsurf_error *err)
{
    texsurf_error failure;
    uint32_t architecture = txs_context_architecture(module->base.context);
    texsurf_status status =
        source->text ? texsurf_ptx_read(source->text, source->text_size, &module->ptx, &failure)
                     : texsurf_ptx_read_fatbin(source->binary, source->binary_size, architecture,
                                               &module->ptx, &failure);
    return status == TEXSURF_OK ? TEXSURF_OK
                                : txs_forgive_unread(&failure, source->desc.report, err);
}

static texsurf_status keep_cubin(texsurf_module *module, const module_source *source,
                                 bool is_fatbin, texsurf_error *err)
{
    if (!is_fatbin) {
        module->cubin_size = source->binary_size;
        return txs_copy_text(source->binary, source->binary_size, &module->cubin, err);
    }
    texsurf_error failure;
    texsurf_status status =
        txs_fatbin_extract((txs_bytes){(const uint8_t *)source->binary, source->binary_size},
                           TEXSURF_CODE_CUBIN, txs_context_architecture(module->base.context),
                           &module->cubin, &module->cubin_size, &failure);
    return status == TEXSURF_E_NOMEM ? txs_forgive_unread(&failure, NULL, err) : TEXSURF_OK;
}

static texsurf_status build_module(txs_object *object, const void *input, texsurf_error *err)
{
    texsurf_module *module = (texsurf_module *)object;
    const module_source *source = input;
    module->program = texsurf_program_retain(source->program);
    module->ptx = texsurf_ptx_retain(source->ptx);
    module->handle = source->wrapped;

    bool is_fatbin =
        texsurf_code_get_kind(source->binary, source->binary_size) == TEXSURF_CODE_FATBIN;
    if (source->binary)
        TXS_TRY(keep_cubin(module, source, is_fatbin, err));
    TXS_TRY(txs_cubin_check_linked(txs_module_cubin(module), err));
    if (!module->handle)
        TXS_TRY(load_code(module, source, err));
    if (!module->ptx && (source->text || is_fatbin))
        TXS_TRY(read_ptx(module, source, err));

    /* A fatbin or a linked module may have kernels that its PTX lacks. */
    if (!module->ptx || (is_fatbin && !source->ptx) || source->desc.parts)
        TXS_TRY(list_kernels_by_driver(module, err));
    if (module->ptx && module->kernel_count == 0) {
        module->names = module->ptx->names;
        module->kernel_count = module->ptx->count;
    }
    return TEXSURF_OK;
}

static texsurf_status create(texsurf_context *context, const module_source *source,
                             const texsurf_loan *loan, texsurf_module **out, texsurf_error *err)
{
    if (!source->wrapped && txs_load_would_stall(context))
        return txs_fail_rule(err, TEXSURF_RULE_WOULD_STALL,
                             "loading a module waits for every running kernel, which the context "
                             "forbids: load it within texsurf_context_preload");
    txs_recipe recipe = {&module_class, build_module, source, .borrowed = source->wrapped != NULL,
                         .loan = loan};
    texsurf_status status;
    *out = txs_object_create(context, &recipe, &status, err);
    return status;
}

static texsurf_status read_desc(const texsurf_module_desc *desc, texsurf_module_desc *out,
                                texsurf_error *err)
{
    TXS_TRY(TXS_STRUCT_READ(out, desc, err));
    int given =
        (out->data != NULL) + (out->path != NULL) + (out->program != NULL) + (out->parts != NULL);
    TXS_TRY(txs_check_reserved("reserved", out->reserved, err));
    if (given != 1)
        return txs_fail_rule(err, given ? TEXSURF_RULE_CONFLICTING_FIELDS : TEXSURF_RULE_NULL_ARG,
                             "%d of data, path, program and parts are set: set one", given);
    if (!out->parts != !out->part_count || (out->parts && out->ptx))
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "part_count is %u: set it together with parts, and then leave ptx at "
                             "NULL",
                             out->part_count);
    if (out->jit_flags & ~(uint32_t)KNOWN_JIT_FLAGS)
        return txs_fail_rule(
            err, TEXSURF_RULE_UNKNOWN_VALUE,
            "jit_flags is 0x%x; the known bits are 0x%x: use TEXSURF_JIT_ constants",
            out->jit_flags, KNOWN_JIT_FLAGS);
    if (out->max_registers && out->min_threads)
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "max_registers and min_threads are both set; each limits the "
                             "registers: keep one");
    return TEXSURF_OK;
}

/* The module knows the template instances of the first part that is a program. */
static texsurf_status link_and_create(texsurf_context *context, const texsurf_module_desc *desc,
                                      texsurf_module **out, texsurf_error *err)
{
    txs_linked linked;
    texsurf_status status = txs_link(context, desc, &linked, err);
    module_source source = {linked.cubin, linked.size, .ptx = linked.ptx,
                            .desc.parts = desc->parts};
    for (uint32_t i = 0; i < desc->part_count && !source.program; i++)
        source.program = desc->parts[i].program;
    if (status == TEXSURF_OK)
        status = create(context, &source, NULL, out, err);
    texsurf_ptx_release(linked.ptx);
    free(linked.cubin);
    return status;
}

texsurf_status texsurf_module_create(texsurf_context *context, const texsurf_module_desc *desc,
                                     texsurf_module **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    texsurf_module_desc given;
    TXS_TRY(read_desc(desc, &given, err));
    if (given.parts)
        return link_and_create(context, &given, out, err);

    module_source source = {.program = given.program, .ptx = given.ptx, .desc = given};
    if (given.program) {
        if (!given.jit_flags && !given.max_registers && !given.min_threads)
            source.binary = texsurf_program_get_cubin(given.program, &source.binary_size);
        source.text = texsurf_program_get_ptx(given.program, &source.text_size);
        return create(context, &source, NULL, out, err);
    }

    char *code = NULL;
    texsurf_status status =
        txs_copy_code(&(texsurf_module_part){given.data, given.size, given.path, NULL}, &code,
                      &source.text_size, err);
    if (status == TEXSURF_OK)
        status = texsurf_check_code(code, source.text_size, err);
    if (status == TEXSURF_OK) {
        source.binary_size = source.text_size;
        bool is_text = texsurf_code_get_kind(code, source.text_size) == TEXSURF_CODE_PTX;
        *(is_text ? &source.text : &source.binary) = code;
        status = create(context, &source, NULL, out, err);
    }
    free(code);
    return status;
}

texsurf_status texsurf_module_load(texsurf_context *context, const void *data, size_t size,
                                   texsurf_module **out, texsurf_error *err)
{
    return texsurf_module_create(context, TEXSURF_MODULE_DESC(.data = data, .size = size), out,
                                 err);
}

texsurf_status texsurf_module_load_file(texsurf_context *context, const char *path,
                                        texsurf_module **out, texsurf_error *err)
{
    return texsurf_module_create(context, TEXSURF_MODULE_DESC(.path = path), out, err);
}

texsurf_status texsurf_module_compile(texsurf_context *context, const texsurf_program_desc *desc,
                                      texsurf_module **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    texsurf_program_desc given;
    TXS_TRY(TXS_STRUCT_READ(&given, desc, err));
    if (given.architecture == 0)
        given.architecture = txs_context_architecture(context);

    texsurf_program *program;
    TXS_TRY(txs_program_create(&given, txs_cu.version, &program, err));
    texsurf_status status = texsurf_module_create(
        context, TEXSURF_MODULE_DESC(.program = program, .report = given.report), out, err);
    texsurf_program_release(program);
    return status;
}

texsurf_status texsurf_module_wrap(texsurf_context *context, struct CUmod_st *handle,
                                   texsurf_ptx *ptx, const texsurf_loan *loan, texsurf_module **out,
                                   texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    TXS_REQUIRE(handle, err);
    return create(context, &(module_source){.wrapped = handle, .ptx = ptx}, loan, out, err);
}

texsurf_module *texsurf_module_retain(texsurf_module *module)
{
    return txs_object_retain(module);
}

void texsurf_module_release(texsurf_module *module)
{
    txs_object_release(module);
}

texsurf_status texsurf_module_release_after(texsurf_module *module, struct CUstream_st *stream,
                                            texsurf_error *err)
{
    return txs_object_release_after(module, stream, err);
}

texsurf_context *texsurf_module_get_context(const texsurf_module *module)
{
    return module->base.context;
}

struct CUmod_st *texsurf_module_get_handle(const texsurf_module *module)
{
    return module->handle;
}

texsurf_program *texsurf_module_get_program(const texsurf_module *module)
{
    return module->program;
}

const char *texsurf_module_get_kernel_name(const texsurf_module *module, uint32_t index)
{
    return index < module->kernel_count ? module->names[index] : NULL;
}
