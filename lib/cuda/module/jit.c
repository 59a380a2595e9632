#include "cuda/module/jit.h"

#include "core/base/arithmetic.h"
#include "core/ptx/code.h"
#include "core/ptx/ptx.h"
#include "core/ptx/text.h"

#include <stdlib.h>

enum {
    FIRST_LOG_BYTES = 64 << 10,
    MAX_LOG_BYTES = 256 << 20,
    MAX_QUOTED = 600
};

typedef struct attempt {
    CUresult result;
    CUmodule module;
    size_t log_bytes;
    char *errors;
    char *notes; /* In the same allocation. */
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

static texsurf_status try_load(const char *code, size_t log_bytes, attempt *out, texsurf_error *err)
{
    char *logs = calloc(2, log_bytes + 1);
    if (!logs)
        return txs_fail_nomem(err, 2 * log_bytes);
    *out = (attempt){.log_bytes = log_bytes, .errors = logs, .notes = logs + log_bytes + 1};

    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                              CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {out->errors, (void *)log_bytes, out->notes, (void *)log_bytes};
    out->result = txs_cu.module_load(&out->module, code, TXS_COUNT(options), options, values);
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

texsurf_status txs_jit_load(const texsurf_context *context, const char *code, size_t size,
                            texsurf_report *report, CUmodule *out, texsurf_error *err)
{
    size_t mark = txs_text_mark_length(code, size);
    code += mark;
    size -= mark;

    attempt tried;
    TXS_TRY(try_load(code, FIRST_LOG_BYTES, &tried, err));
    while (report && may_be_cut(&tried) && tried.log_bytes < MAX_LOG_BYTES) {
        discard(&tried);
        TXS_TRY(try_load(code, 16 * tried.log_bytes, &tried, err));
    }

    texsurf_status status = add_log(report, tried.errors, err);
    if (status == TEXSURF_OK)
        status = add_log(report, tried.notes, err);
    if (status == TEXSURF_OK && tried.result == CUDA_SUCCESS) {
        *out = tried.module;
        free(tried.errors);
        return TEXSURF_OK;
    }

    if (status == TEXSURF_OK)
        status = explain(context, code, size, &tried, err);
    if (err)
        err->driver_result = (int32_t)tried.result;
    discard(&tried);
    return status;
}
