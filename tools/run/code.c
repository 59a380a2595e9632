#include "run/code.h"

#include "cli/files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    PEEKED_BYTES = 16 << 10
};

static const cli_option define_option = {
    .name = "define",
    .letter = 'D',
    .value = "NAME[=VALUE]",
    .help = "define a macro",
    .repeats = true,
};
static const cli_option include_option = {
    .name = "include-dir",
    .letter = 'I',
    .value = "FOLDER",
    .help = "search this folder for headers",
    .repeats = true,
};
static const cli_option debug_option = {
    .name = "debug",
    .letter = 'G',
    .help = "compile for a debugger, without optimizing",
};
static const cli_option nvrtc_option = {
    .name = "nvrtc",
    .value = "OPTION",
    .help = "pass an option to NVRTC, as in --nvrtc=--use_fast_math",
    .repeats = true,
};
static const cli_option save_ptx_option = {
    .name = "save-ptx",
    .value = "FILE",
    .help = "write the PTX, whose lines the checks' messages count",
};

const cli_group code_compiler_group = {
    "For CUDA source",
    CLI_OPTIONS(&define_option, &include_option, &debug_option, &nvrtc_option, &save_ptx_option),
};

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

static bool is_named_as_compiled(const char *path)
{
    return has_extension(path, "ptx") || has_extension(path, "cubin") ||
           has_extension(path, "fatbin");
}

/* Read without taking the bytes from whoever reads next, even from a pipe. */
static ssize_t peek(int fd, char *bytes, size_t size)
{
    ssize_t count = pread(fd, bytes, size, lseek(fd, 0, SEEK_CUR));
    int ends[2];
    if (count >= 0 || pipe2(ends, O_CLOEXEC) != 0)
        return count;
    count = tee(fd, ends[1], size, 0);
    if (count > 0)
        count = read(ends[0], bytes, size);
    close(ends[0]);
    close(ends[1]);
    return count;
}

bool code_is_in_file(const char *path, int fd)
{
    char start[PEEKED_BYTES];
    ssize_t size = peek(fd, start, sizeof start);
    return (size > 0 && texsurf_code_get_kind(start, (size_t)size) != TEXSURF_CODE_NONE) ||
           is_named_as_compiled(path) || has_extension(path, "cu");
}

cli_status code_check(const code_file *code, texsurf_status status, const texsurf_error *err)
{
    return status == TEXSURF_OK ? CLI_OK : cli_fail("%s: %s", code->name, err->message);
}

cli_status code_read(const char *path, int fd, code_file *code)
{
    *code = (code_file){.name = cli_input_name(path)};
    CLI_TRY(cli_read_text(fd, path, &code->data, &code->size));
    code->kind = texsurf_code_get_kind(code->data, code->size);
    bool is_text = strlen(code->data) + 1 >= code->size;
    if (code->kind == TEXSURF_CODE_NONE && is_text && !is_named_as_compiled(path))
        return CLI_OK;
    texsurf_error err;
    return code_check(code, texsurf_check_code(code->data, code->size, &err), &err);
}

void code_dispose(code_file *code)
{
    texsurf_module_release(code->module);
    texsurf_program_release(code->program);
    texsurf_ptx_release(code->ptx);
    free(code->data);
}

static uint32_t builtin_architecture(void)
{
    const texsurf_profile *profile = texsurf_profile_get_builtin();
    return (uint32_t)(10 * texsurf_profile_get_limit(profile, TEXSURF_LIMIT_COMPUTE_MAJOR) +
                      texsurf_profile_get_limit(profile, TEXSURF_LIMIT_COMPUTE_MINOR));
}

static texsurf_status compile(code_file *code, const cli_args *args, const char *kernel,
                              texsurf_context *context, texsurf_report *report, texsurf_error *err)
{
    const char *defines[CLI_MAX_OPTIONS + 1];
    const char *folders[CLI_MAX_OPTIONS + 1];
    const char *options[1 + CLI_MAX_OPTIONS + 1] = {"-G"};
    cli_get_all(args, &define_option, defines);
    cli_get_all(args, &include_option, folders);
    cli_get_all(args, &nvrtc_option, options + 1);
    texsurf_program_desc *desc =
        TEXSURF_PROGRAM_DESC(.source = code->data, .path = code->name, .defines = defines,
                             .include_dirs = folders,
                             .instances =
                                 TEXSURF_LIST(kernel && strchr(kernel, '<') ? kernel : NULL),
                             .options = cli_has(args, &debug_option) ? options : options + 1,
                             .report = report);

    if (!context) {
        desc->architecture = builtin_architecture();
        return texsurf_program_create(desc, &code->program, err);
    }
    texsurf_status status = texsurf_module_compile(context, desc, &code->module, err);
    if (status == TEXSURF_OK)
        code->program = texsurf_program_retain(texsurf_module_get_program(code->module));
    return status;
}

static cli_status build_and_log(code_file *code, const cli_args *args, const char *kernel,
                                texsurf_context *context)
{
    texsurf_report *report;
    texsurf_error err;
    CLI_TRY(cli_check(texsurf_report_create(&report, &err), &err));
    texsurf_status status = TEXSURF_OK;
    if (code->kind == TEXSURF_CODE_NONE)
        status = compile(code, args, kernel, context, report, &err);
    else if (context)
        status = texsurf_module_create(
            context, TEXSURF_MODULE_DESC(.data = code->data, .size = code->size, .report = report),
            &code->module, &err);
    cli_print_notes(report);
    texsurf_report_release(report);

    /* A compiler's messages name the file themselves. */
    return code->kind == TEXSURF_CODE_NONE ? cli_check(status, &err)
                                           : code_check(code, status, &err);
}

cli_status code_build(code_file *code, const cli_args *args, const char *kernel,
                      texsurf_context *context)
{
    if (code->kind != TEXSURF_CODE_NONE)
        CLI_TRY(cli_forbid(args, code_compiler_group.options, "to code that is already compiled"));
    CLI_TRY(build_and_log(code, args, kernel, context));

    size_t size = code->size;
    const char *text = code->program ? texsurf_program_get_ptx(code->program, &size) : code->data;
    if (cli_has(args, &save_ptx_option))
        CLI_TRY(cli_save_bytes(cli_get(args, &save_ptx_option), text, size));
    if (context || code->kind == TEXSURF_CODE_CUBIN)
        return CLI_OK;
    texsurf_error err;
    size_t cubin_size;
    const void *cubin =
        code->program ? texsurf_program_get_cubin(code->program, &cubin_size) : NULL;
    if (cubin && kernel)
        CLI_TRY(code_check(code, texsurf_check_code(cubin, cubin_size, &err), &err));
    if (code->kind == TEXSURF_CODE_FATBIN) {
        if (texsurf_ptx_read_fatbin(text, size, builtin_architecture(), &code->ptx, &err) !=
            TEXSURF_OK)
            cli_note("%s: %s", code->name, err.message);
        return CLI_OK;
    }
    return code_check(code, texsurf_ptx_read(text, size, &code->ptx, &err), &err);
}
