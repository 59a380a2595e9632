#include "cuda/module/jit.h"

#include "core/base/arithmetic.h"
#include "core/ptx/code.h"
#include "core/ptx/ptx.h"
#include "core/ptx/text.h"

#include <stdlib.h>

enum {
    FIRST_LOG_BYTES = 64 << 10,
    MAX_LOG_BYTES = 256 << 20,
    LINK_LOG_BYTES = 1 << 20,
    MAX_QUOTED = 600,
    MAX_OPTIONS = 10,
};

typedef struct attempt {
    CUresult result;
    CUmodule module;
    size_t log_bytes;
    char *errors;
    char *notes; /* In the same allocation. */
    unsigned option_count;
    CUjit_option options[MAX_OPTIONS];
    void *values[MAX_OPTIONS];
} attempt;

uint32_t txs_context_architecture(const texsurf_context *context)
{
    const uint64_t *limits = context->profile.limits;
    return (uint32_t)(10 * limits[TEXSURF_LIMIT_COMPUTE_MAJOR] +
                      limits[TEXSURF_LIMIT_COMPUTE_MINOR]);
}

int txs_quoted_length(const char *line)
{
    size_t length = strcspn(line, "\r\n");
    return (int)TXS_MIN(length, MAX_QUOTED);
}

static void add_option(attempt *to, bool wanted, CUjit_option option, uintptr_t value)
{
    if (!wanted)
        return;
    to->options[to->option_count] = option;
    to->values[to->option_count++] = (void *)value;
}

static texsurf_status begin_attempt(const texsurf_module_desc *desc, size_t log_bytes, attempt *out,
                                    texsurf_error *err)
{
    char *logs = calloc(2, log_bytes + 1);
    if (!logs)
        return txs_fail_nomem(err, 2 * log_bytes);
    *out = (attempt){.log_bytes = log_bytes, .errors = logs, .notes = logs + log_bytes + 1};
    uint32_t flags = desc->jit_flags;
    add_option(out, true, CU_JIT_ERROR_LOG_BUFFER, (uintptr_t)out->errors);
    add_option(out, true, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, log_bytes);
    add_option(out, true, CU_JIT_INFO_LOG_BUFFER, (uintptr_t)out->notes);
    add_option(out, true, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, log_bytes);
    add_option(out, desc->max_registers, CU_JIT_MAX_REGISTERS, desc->max_registers);
    add_option(out, desc->min_threads, CU_JIT_THREADS_PER_BLOCK, desc->min_threads);
    add_option(out, flags & TEXSURF_JIT_LINE_INFO, CU_JIT_GENERATE_LINE_INFO, 1);
    add_option(out, flags & TEXSURF_JIT_DEBUG, CU_JIT_GENERATE_DEBUG_INFO, 1);
    add_option(out, flags & TEXSURF_JIT_UNOPTIMIZED, CU_JIT_OPTIMIZATION_LEVEL, 0);
    add_option(out, flags & TEXSURF_JIT_VERBOSE, CU_JIT_LOG_VERBOSE, 1);
    return TEXSURF_OK;
}

static texsurf_status try_load(const char *code, const texsurf_module_desc *desc, size_t log_bytes,
                               attempt *out, texsurf_error *err)
{
    TXS_TRY(begin_attempt(desc, log_bytes, out, err));
    out->result =
        txs_cu.module_load(&out->module, code, out->option_count, out->options, out->values);
    return TEXSURF_OK;
}

/* The driver cuts a log to fit, and does not say how much room it wanted. */
static bool may_be_cut(const attempt *tried)
{
    return strlen(tried->errors) > tried->log_bytes / 2 ||
           strlen(tried->notes) > tried->log_bytes / 2;
}

static void discard(attempt *tried)
{
    if (tried->result == CUDA_SUCCESS)
        txs_cu.module_unload(tried->module);
    free(tried->errors);
}

static texsurf_status add_log(texsurf_report *report, const char *log, texsurf_error *err)
{
    TXS_TRY(texsurf_report_add_log(report, log, err));
    bool ends_line = !*log || log[strlen(log) - 1] == '\n';
    return ends_line ? TEXSURF_OK : texsurf_report_add_log(report, "\n", err);
}

static texsurf_status add_logs(texsurf_report *report, const attempt *tried, texsurf_error *err)
{
    TXS_TRY(add_log(report, tried->errors, err));
    return add_log(report, tried->notes, err);
}

static txs_jit_code without_mark(txs_jit_code code)
{
    size_t mark = txs_text_mark_length(code.bytes, code.size);
    return (txs_jit_code){code.bytes + mark, code.size - mark, code.name};
}

static texsurf_status fail_too_new(const uint32_t version[2], texsurf_error *err)
{
    uint32_t needed = txs_ptx_driver_version(version);
    return txs_fail_rule(err, TEXSURF_RULE_PTX_VERSION,
                         "the PTX is version %u.%u, from CUDA %u.%u; the driver serves CUDA %u.%u: "
                         "upgrade the driver, use a compiler no newer than it, or compile to a "
                         "cubin for this GPU",
                         version[0], version[1], needed / 1000, needed % 1000 / 10,
                         txs_cu.version / 1000, txs_cu.version % 1000 / 10);
}

/* Only where modules load eagerly does the driver find that out now. */
static texsurf_status fail_unlinked(const texsurf_context *context, const char *code, size_t size,
                                    texsurf_error *err)
{
    texsurf_ptx *ptx;
    texsurf_ptx_read_fatbin(code, size, txs_context_architecture(context), &ptx, NULL);
    texsurf_status status = txs_fail_unlinked(ptx ? ptx->missing : NULL, err);
    texsurf_ptx_release(ptx);
    return status;
}

static texsurf_status explain(const texsurf_context *context, const char *code, size_t size,
                              const attempt *tried, texsurf_error *err)
{
    uint32_t version[2];
    bool is_ptx = txs_code_peek_version(code, size, version);
    const char *log = tried->errors;
    if (is_ptx && (tried->result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION ||
                   (tried->result == CUDA_ERROR_INVALID_PTX &&
                    txs_ptx_driver_version(version) > txs_cu.version)))
        return fail_too_new(version, err);

    switch (tried->result) {
    case CUDA_ERROR_INVALID_PTX:
        return txs_fail(err, TEXSURF_E_COMPILE, "the driver cannot compile the PTX%s%.*s",
                        *log ? ": " : "", txs_quoted_length(log), log);
    case CUDA_ERROR_NOT_FOUND:
        return fail_unlinked(context, code, size, err);
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
        return txs_fail_rule(err, TEXSURF_RULE_MODULE_ARCHITECTURE,
                             "the module has no code for this GPU: compile it for sm_%u",
                             txs_context_architecture(context));
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_INVALID_SOURCE:
        return txs_fail_rule(err, TEXSURF_RULE_MODULE_CONTENT,
                             "the code is damaged, or from a CUDA newer than the driver's %u.%u: "
                             "compile it again for sm_%u",
                             txs_cu.version / 1000, txs_cu.version % 1000 / 10,
                             txs_context_architecture(context));
    default:
        return txs_driver_status(tried->result, "load the module", err);
    }
}

texsurf_status txs_jit_load(const texsurf_context *context, txs_jit_code code,
                            const texsurf_module_desc *desc, CUmodule *out, texsurf_error *err)
{
    code = without_mark(code);
    attempt tried;
    TXS_TRY(try_load(code.bytes, desc, FIRST_LOG_BYTES, &tried, err));
    while (desc->report && may_be_cut(&tried) && tried.log_bytes < MAX_LOG_BYTES) {
        discard(&tried);
        TXS_TRY(try_load(code.bytes, desc, 16 * tried.log_bytes, &tried, err));
    }

    texsurf_status status = add_logs(desc->report, &tried, err);
    if (status == TEXSURF_OK && tried.result == CUDA_SUCCESS) {
        *out = tried.module;
        free(tried.errors);
        return TEXSURF_OK;
    }

    if (status == TEXSURF_OK)
        status = explain(context, code.bytes, code.size, &tried, err);
    if (err)
        err->driver_result = (int32_t)tried.result;
    discard(&tried);
    return status;
}

/* The linker's results say little, so its log comes first. */
static texsurf_status explain_link(const attempt *tried, texsurf_error *err)
{
    const char *log = tried->errors;
    const char *undefined = strstr(log, "Undefined reference");
    if (undefined)
        return txs_fail_rule(err, TEXSURF_RULE_MODULE_UNLINKED,
                             "%.*s: add the part that defines it, compiled with -rdc=true",
                             txs_quoted_length(undefined), undefined);
    if (*log)
        return txs_fail(err, TEXSURF_E_COMPILE, "the driver cannot link the parts: %.*s",
                        txs_quoted_length(log), log);
    return txs_driver_status(tried->result, "link the parts", err);
}

static texsurf_status add_part(const texsurf_context *context, CUlinkState linker,
                               txs_jit_code part, attempt *tried, texsurf_error *err)
{
    texsurf_code_kind kind = texsurf_code_get_kind(part.bytes, part.size);
    CUjitInputType type = kind == TEXSURF_CODE_CUBIN ? CU_JIT_INPUT_CUBIN : CU_JIT_INPUT_FATBINARY;
    if (kind == TEXSURF_CODE_PTX) {
        type = CU_JIT_INPUT_PTX;
        part = without_mark(part);
        part.size = strlen(part.bytes) + 1;
    }
    tried->result =
        txs_cu.link_add(linker, type, (void *)part.bytes, part.size, part.name, 0, NULL, NULL);
    if (tried->result == CUDA_SUCCESS)
        return TEXSURF_OK;
    if (tried->result == CUDA_ERROR_UNKNOWN)
        return explain_link(tried, err);

    texsurf_error failure;
    texsurf_status status = explain(context, part.bytes, part.size, tried, &failure);
    txs_record_status(err, status, "%.200s: %s", part.name, failure.message);
    if (err)
        err->rule = failure.rule;
    return status;
}

static texsurf_status link_parts(const texsurf_context *context, CUlinkState linker,
                                 const txs_jit_code *parts, uint32_t count, attempt *tried,
                                 char **cubin, size_t *size, texsurf_error *err)
{
    for (uint32_t i = 0; i < count; i++)
        TXS_TRY(add_part(context, linker, parts[i], tried, err));
    void *linked;
    tried->result = txs_cu.link_complete(linker, &linked, size);
    return tried->result == CUDA_SUCCESS ? txs_copy_text(linked, *size, cubin, err)
                                         : explain_link(tried, err);
}

texsurf_status txs_jit_link(const texsurf_context *context, const txs_jit_code *parts,
                            const texsurf_module_desc *desc, char **cubin, size_t *size,
                            texsurf_error *err)
{
    attempt tried;
    TXS_TRY(begin_attempt(desc, LINK_LOG_BYTES, &tried, err));
    CUlinkState linker;
    texsurf_status status = txs_driver_status(
        txs_cu.link_create(tried.option_count, tried.options, tried.values, &linker),
        "start the linker", err);
    if (status == TEXSURF_OK) {
        status = link_parts(context, linker, parts, desc->part_count, &tried, cubin, size, err);
        txs_cu.link_destroy(linker);
    }
    if (status != TEXSURF_OK && tried.result && err)
        err->driver_result = (int32_t)tried.result;
    texsurf_status logged = add_logs(desc->report, &tried, status == TEXSURF_OK ? err : NULL);
    free(tried.errors);
    return status != TEXSURF_OK ? status : logged;
}
