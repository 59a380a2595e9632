#include "cuda/module/program.h"

#include "core/base/abi.h"
#include "core/ptx/names.h"
#include "core/ptx/text.h"
#include "cuda/module/jit.h"
#include "cuda/module/whole_file.h"

#include <stdlib.h>
#include <string.h>

/* Bytes with a NUL after them, or NULL if there are none. */
typedef struct output {
    char *data;
    size_t size;
} output;

typedef struct instance {
    char *expression;
    char *symbol;
} instance;

struct texsurf_program {
    atomic_uint references;
    uint32_t compiler_version;
    output ptx;
    output cubin;
    TXS_VECTOR(instance) instances;
};

typedef struct compilation {
    const txs_nvrtc *nvrtc;
    const texsurf_program_desc *desc;
    void *handle;
    texsurf_error *err;
} compilation;

static texsurf_status check(const compilation *job, int result, const char *action)
{
    if (result == TXS_NVRTC_SUCCESS)
        return TEXSURF_OK;
    return txs_fail(job->err,
                    result == TXS_NVRTC_OUT_OF_MEMORY ? TEXSURF_E_NOMEM : TEXSURF_E_COMPILE,
                    "NVRTC cannot %s: %s", action, job->nvrtc->describe(result));
}

static texsurf_status take_output(const compilation *job, int (*get_size)(void *, size_t *),
                                  int (*get)(void *, char *), output *out)
{
    TXS_TRY(check(job, get_size(job->handle, &out->size), "measure its output"));
    if (out->size == 0)
        return TEXSURF_OK;
    out->data = calloc(1, out->size + 1);
    if (!out->data)
        return txs_fail_nomem(job->err, out->size + 1);
    return check(job, get(job->handle, out->data), "hand over its output");
}

static const char *remedy_for(const char *log)
{
    if (strstr(log, "open source file"))
        return ": add the header's folder to include_dirs (-I for texsurf run), or for the "
               "toolkit's set CUDA_HOME; of the host's headers only the common ones are built in, "
               "and the toolkit has more, such as <cuda/std/complex>";
    if (strstr(log, "(1): error: unrecognized token"))
        return ": if the file starts with a byte order mark, include it by name and not through a "
               "macro, or save it without";
    if (strstr(log, "texture is not a template") || strstr(log, "surface is not a template"))
        return ": CUDA 12 removed texture and surface references; make each a cudaTextureObject_t "
               "or cudaSurfaceObject_t parameter, and write tex2D<float>(object, x, y) and the "
               "like";
    return "";
}

static texsurf_status explain(const compilation *job, int result, const char *log)
{
    const char *line = strstr(log, "error: ");
    if (!line)
        line = strstr(log, "error");
    if (!line)
        line = strstr(log, "ptxas fatal");
    if (!line || result == TXS_NVRTC_OUT_OF_MEMORY)
        return check(job, result, "compile");
    while (line > log && line[-1] != '\n')
        line--;
    return txs_fail(job->err, TEXSURF_E_COMPILE, "%.*s%s", txs_quoted_length(line), line,
                    remedy_for(log));
}

/* `result` is the compiler's verdict on the source. The status is for any other failure. */
static texsurf_status try_compile(compilation *job, const txs_invocation *invocation, int *result,
                                  output *log)
{
    const txs_nvrtc *nvrtc = job->nvrtc;
    TXS_TRY(invocation->outcome.status);
    if (job->handle)
        nvrtc->destroy(&job->handle);
    free(log->data);
    *log = (output){0};

    TXS_TRY(check(job,
                  nvrtc->create(&job->handle, invocation->source, invocation->path,
                                (int)invocation->header_names.size.count,
                                invocation->header_texts.items, invocation->header_names.items),
                  "take the source"));
    for (const char *const *name = job->desc->instances; name && *name; name++)
        TXS_TRY(check(job, nvrtc->add_name(job->handle, *name), "take an instance's name"));
    *result = nvrtc->compile(job->handle, (int)invocation->options.size.count,
                             (const char *const *)invocation->options.items);
    return take_output(job, nvrtc->get_log_size, nvrtc->get_log, log);
}

static texsurf_status compile(compilation *job, txs_invocation *invocation)
{
    int result = TXS_NVRTC_SUCCESS;
    output log = {0};
    texsurf_status status;
    do
        status = try_compile(job, invocation, &result, &log);
    while (status == TEXSURF_OK && result != TXS_NVRTC_SUCCESS && log.data &&
           txs_invocation_mend_headers(invocation, job->nvrtc, log.data));

    const char *text = log.data ? log.data : "";
    if (status == TEXSURF_OK)
        status = texsurf_report_add_log(job->desc->report, text, job->err);
    if (status == TEXSURF_OK && result != TXS_NVRTC_SUCCESS)
        status = explain(job, result, text);
    free(log.data);
    return status;
}

static texsurf_status take_results(const compilation *job, texsurf_program *program)
{
    const txs_nvrtc *nvrtc = job->nvrtc;
    program->compiler_version = nvrtc->version;
    TXS_TRY(take_output(job, nvrtc->get_ptx_size, nvrtc->get_ptx, &program->ptx));
    TXS_TRY(take_output(job, nvrtc->get_cubin_size, nvrtc->get_cubin, &program->cubin));
    if (!program->ptx.data || !program->ptx.data[0])
        return txs_fail(job->err, TEXSURF_E_COMPILE,
                        "NVRTC wrote no PTX: leave out options that ask for another output");
    program->ptx.size = strlen(program->ptx.data);

    txs_outcome outcome = {.err = job->err};
    for (const char *const *name = job->desc->instances; name && *name; name++) {
        const char *symbol;
        TXS_TRY(check(job, nvrtc->get_symbol(job->handle, *name, &symbol), "name an instance"));
        if (!TXS_GROW(program->instances, 1, &outcome))
            return outcome.status;
        instance *added = &program->instances.items[program->instances.size.count - 1];
        TXS_TRY(txs_copy_text(*name, strlen(*name), &added->expression, job->err));
        TXS_TRY(txs_copy_text(symbol, strlen(symbol), &added->symbol, job->err));
    }
    return TEXSURF_OK;
}

static texsurf_status run(compilation *job, const char *source, texsurf_program *program)
{
    txs_invocation invocation;
    texsurf_status status =
        txs_invocation_prepare(&invocation, job->nvrtc, job->desc, source, job->err);
    if (status == TEXSURF_OK)
        status = compile(job, &invocation);
    if (status == TEXSURF_OK)
        status = take_results(job, program);
    if (job->handle)
        job->nvrtc->destroy(&job->handle);
    txs_invocation_dispose(&invocation);
    return status;
}

static texsurf_status read_source(const texsurf_program_desc *desc, char **source,
                                  texsurf_error *err)
{
    size_t size;
    if (!desc->source && !desc->path)
        return txs_fail_rule(err, TEXSURF_RULE_NULL_ARG, "source and path are NULL: set one");
    if (desc->source) {
        size = desc->source_size ? desc->source_size : strlen(desc->source);
        TXS_TRY(txs_copy_text(desc->source, size, source, err));
    } else {
        TXS_TRY(txs_read_whole_file(desc->path, source, &size, err));
    }
    return txs_check_encoding(*source, size, desc->path ? desc->path : "the source", err);
}

texsurf_status txs_program_create(const texsurf_program_desc *desc, uint32_t driver_version,
                                  texsurf_program **out, texsurf_error *err)
{
    texsurf_program *program = calloc(1, sizeof *program);
    if (!program)
        return txs_fail_nomem(err, sizeof *program);
    atomic_init(&program->references, 1);

    char *source = NULL;
    compilation job = {.desc = desc, .err = err};
    texsurf_status status = read_source(desc, &source, err);
    if (status == TEXSURF_OK)
        status = txs_nvrtc_open(desc->architecture, driver_version, &job.nvrtc, err);
    if (status == TEXSURF_OK)
        status = run(&job, source, program);
    free(source);
    if (status == TEXSURF_OK)
        *out = program;
    else
        texsurf_program_release(program);
    return status;
}

texsurf_status texsurf_program_create(const texsurf_program_desc *desc, texsurf_program **out,
                                      texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    texsurf_program_desc given;
    TXS_TRY(TXS_STRUCT_READ(&given, desc, err));
    return txs_program_create(&given, 0, out, err);
}

texsurf_program *texsurf_program_retain(texsurf_program *program)
{
    if (program)
        atomic_fetch_add(&program->references, 1);
    return program;
}

void texsurf_program_release(texsurf_program *program)
{
    if (!program || atomic_fetch_sub(&program->references, 1) != 1)
        return;
    for (uint32_t i = 0; i < program->instances.size.count; i++) {
        free(program->instances.items[i].expression);
        free(program->instances.items[i].symbol);
    }
    free(program->instances.items);
    free(program->ptx.data);
    free(program->cubin.data);
    free(program);
}

static const char *show(const output *made, size_t *size)
{
    if (size)
        *size = made->size;
    return made->data;
}

const char *texsurf_program_get_ptx(const texsurf_program *program, size_t *size)
{
    return show(&program->ptx, size);
}

const void *texsurf_program_get_cubin(const texsurf_program *program, size_t *size)
{
    return show(&program->cubin, size);
}

const char *texsurf_program_get_symbol(const texsurf_program *program, const char *instance)
{
    for (uint32_t i = 0; program && instance && i < program->instances.size.count; i++) {
        if (strcmp(program->instances.items[i].expression, instance) == 0)
            return program->instances.items[i].symbol;
    }
    return NULL;
}

uint32_t texsurf_program_get_compiler_version(const texsurf_program *program)
{
    return program->compiler_version;
}
