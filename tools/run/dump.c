#include "run/dump.h"

#include "run/code.h"

#include <string.h>

static const char *access_name(texsurf_access access)
{
    static const char *const names[] = {
        [TEXSURF_ACCESS_TEXTURE_FETCH] = "texture fetch",
        [TEXSURF_ACCESS_TEXTURE_QUERY] = "texture query",
        [TEXSURF_ACCESS_SURFACE_READ] = "surface read",
        [TEXSURF_ACCESS_SURFACE_WRITE] = "surface write",
        [TEXSURF_ACCESS_SURFACE_QUERY] = "surface query",
    };
    return names[access];
}

/* Step to the next use of a parameter. `next` starts at 0, and parameters go in order. */
static bool take_use(const texsurf_signature *signature, uint32_t param, uint32_t *next,
                     texsurf_use_info *use)
{
    texsurf_signature_get_use(signature, *next, use, sizeof *use);
    bool found = use->instruction && use->param == param;
    *next += found;
    return found;
}

static void print_use(const texsurf_use_info *use, const texsurf_param_info *param)
{
    char place[32] = "";
    if (use->offset == TEXSURF_OFFSET_ANY)
        snprintf(place, sizeof place, "by an index: ");
    else if (param->size > sizeof(uint64_t))
        snprintf(place, sizeof place, "byte %u: ", use->offset);
    cli_print_line("       %s%s, %s at line %u%s", place, access_name(use->access),
                   use->instruction, use->line,
                   use->checked ? "" : " (unchecked: it may have other uses)");
}

static void print_kernel(const texsurf_signature *signature, const texsurf_signature_info *info)
{
    if (strcmp(info->name, info->plain_name) == 0)
        cli_print_line("kernel %s", info->name);
    else
        cli_print_line("kernel %s (%s)", info->plain_name, info->name);
    const uint32_t *block = info->required_block;
    if (block[0])
        cli_print_line("  needs a block of %ux%ux%u", block[0], block[1], block[2]);
    if (info->max_threads)
        cli_print_line("  takes at most %u threads in a block", info->max_threads);
    if (info->reference)
        cli_print_line("  uses the reference %s, and CUDA 12 removed those: make it a parameter",
                       info->reference);
    if (info->params == TEXSURF_PARAMS_UNKNOWN) {
        cli_print_line("  the driver does not tell its parameters");
        return;
    }

    uint32_t next = 0;
    for (uint32_t i = 0; i < info->params; i++) {
        texsurf_param_info param;
        texsurf_signature_get_param(signature, i, &param, sizeof param);
        cli_print_line("  %3u  %s%s%u byte%s%s%s", i, param.type, *param.type ? ", " : "",
                       param.size, param.size == 1 ? "" : "s", *param.name ? ", " : "", param.name);
        for (texsurf_use_info use; take_use(signature, i, &next, &use);)
            print_use(&use, &param);
    }
}

static json_t *uses_as_json(const texsurf_signature *signature, uint32_t param, uint32_t *next)
{
    json_t *uses = json_array();
    for (texsurf_use_info use; take_use(signature, param, next, &use);)
        uses = cli_json_append(
            uses,
            json_pack("{ss ss so sI sb}", "access", access_name(use.access), "instruction",
                      use.instruction, "offset",
                      use.offset == TEXSURF_OFFSET_ANY ? json_null() : json_integer(use.offset),
                      "line", (json_int_t)use.line, "checked", (int)use.checked));
    return uses;
}

static json_t *params_as_json(const texsurf_signature *signature, uint32_t count)
{
    if (count == TEXSURF_PARAMS_UNKNOWN)
        return json_null();
    json_t *params = json_array();
    uint32_t next = 0;
    for (uint32_t i = 0; i < count; i++) {
        json_t *uses = uses_as_json(signature, i, &next);
        texsurf_param_info param;
        texsurf_signature_get_param(signature, i, &param, sizeof param);
        params = cli_json_append(params,
                                 json_pack("{ss ss sI so}", "name", param.name, "type", param.type,
                                           "size", (json_int_t)param.size, "uses", uses));
    }
    return params;
}

/* Print a kernel, or add it to `*kernels` if that is given. */
static void show_kernel(const texsurf_signature *signature, json_t **kernels)
{
    texsurf_signature_info info;
    texsurf_signature_get_info(signature, &info, sizeof info);
    if (!kernels) {
        print_kernel(signature, &info);
        return;
    }
    const uint32_t *block = info.required_block;
    *kernels = cli_json_append(
        *kernels,
        json_pack("{so so ss? sI s[III] so}", "name", cli_json_text(info.name), "plain_name",
                  cli_json_text(info.plain_name), "reference", info.reference, "max_threads",
                  (json_int_t)info.max_threads, "required_block", (json_int_t)block[0],
                  (json_int_t)block[1], (json_int_t)block[2], "params",
                  params_as_json(signature, info.params)));
}

/* Print a variable that holds handles, or add it to `*variables` if that is given. */
static void show_variable(const texsurf_signature *variable, json_t **variables)
{
    texsurf_signature_info info;
    texsurf_param_info bytes;
    texsurf_signature_get_info(variable, &info, sizeof info);
    texsurf_signature_get_param(variable, 0, &bytes, sizeof bytes);
    uint32_t next = 0;
    if (variables) {
        *variables = cli_json_append(
            *variables, json_pack("{so so sI so}", "name", cli_json_text(info.name), "plain_name",
                                  cli_json_text(info.plain_name), "size", (json_int_t)bytes.size,
                                  "uses", uses_as_json(variable, 0, &next)));
        return;
    }
    cli_print_line("variable %s, %u bytes", info.plain_name, bytes.size);
    for (texsurf_use_info use; take_use(variable, 0, &next, &use);)
        print_use(&use, &bytes);
}

static cli_status dump_ptx(const code_file *code, const char *path, bool json)
{
    texsurf_ptx_info info;
    texsurf_ptx_get_info(code->ptx, &info, sizeof info);
    char version[32];
    char driver[32];
    snprintf(version, sizeof version, "%u.%u", info.version_major, info.version_minor);
    snprintf(driver, sizeof driver, "%u.%u", info.driver_version / 1000,
             info.driver_version % 1000 / 10);
    if (!json)
        cli_print_line("%s: PTX %s for %s, which needs a driver of CUDA %s; %u kernel%s",
                       code->name, version, info.target, driver, info.kernels,
                       info.kernels == 1 ? "" : "s");

    json_t *kernels = json ? json_array() : NULL;
    for (uint32_t i = 0; i < info.kernels; i++)
        show_kernel(texsurf_ptx_get_signature(code->ptx, i), json ? &kernels : NULL);
    json_t *variables = json ? json_array() : NULL;
    for (uint32_t i = 0; texsurf_ptx_get_variable(code->ptx, i); i++)
        show_variable(texsurf_ptx_get_variable(code->ptx, i), json ? &variables : NULL);
    if (!json)
        return CLI_OK;
    return cli_print_json(json_pack("{so ss ss ss ss so so}", "file", cli_json_text(path), "type",
                                    code->program                       ? "source"
                                    : code->kind == TEXSURF_CODE_FATBIN ? "fatbin"
                                                                        : "ptx",
                                    "version", version, "target", info.target, "driver", driver,
                                    "kernels", kernels, "variables", variables));
}

static cli_status show_loaded_kernels(const code_file *code, json_t **kernels)
{
    const char *name;
    for (uint32_t i = 0; (name = texsurf_module_get_kernel_name(code->module, i)); i++) {
        texsurf_kernel *kernel;
        texsurf_error err;
        CLI_TRY(
            code_check(code, texsurf_module_get_kernel(code->module, name, &kernel, &err), &err));
        show_kernel(texsurf_kernel_get_signature(kernel), kernels);
        texsurf_kernel_release(kernel);
    }
    return CLI_OK;
}

static cli_status dump_binary(const code_file *code, const char *path, bool json)
{
    const char *type = code->kind == TEXSURF_CODE_CUBIN ? "cubin" : "fatbin";
    if (!code->module)
        return cli_fail("%s: only the driver can list a %s's kernels: add --device 0, or dump its "
                        "PTX",
                        code->name, type);
    if (!json) {
        cli_print_line("%s: %s", code->name, type);
        return show_loaded_kernels(code, NULL);
    }
    json_t *kernels = json_array();
    cli_status status = show_loaded_kernels(code, &kernels);
    if (status == CLI_OK)
        status = cli_print_json(
            json_pack("{so ss sO}", "file", cli_json_text(path), "type", type, "kernels", kernels));
    json_decref(kernels);
    return status;
}

cli_status dump_code(const char *path, int fd, texsurf_context *context, bool json)
{
    code_file code;
    cli_status status = code_read(path, fd, &code);
    bool is_binary = code.kind > TEXSURF_CODE_PTX;
    if (status == CLI_OK)
        status = code_build(&code, &(cli_args){0}, NULL, is_binary ? context : NULL);
    if (status == CLI_OK)
        status = code.ptx ? dump_ptx(&code, path, json) : dump_binary(&code, path, json);
    code_dispose(&code);
    return status;
}
