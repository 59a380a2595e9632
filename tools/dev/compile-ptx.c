/*
 * Compiles CUDA C to PTX with NVRTC, so that the build needs no nvcc.
 *
 *     compile-ptx LIBNVRTC SOURCE OUTPUT [NVRTC OPTION...]
 *
 * The PTX is for the oldest GPU that this NVRTC knows; a driver compiles it for any newer one.
 */
#include "core/base/symbol.h"

#include <err.h>
#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OPTIONS = 64,
    MAX_ARCHITECTURES = 256
};

typedef struct nvrtc_program *program;

static struct {
    int (*version)(int *, int *);
    int (*count_architectures)(int *);
    int (*list_architectures)(int *);
    int (*create)(program *, const char *, const char *, int, const char **, const char **);
    int (*compile)(program, int, const char **);
    int (*log_size)(program, size_t *);
    int (*log)(program, char *);
    int (*ptx_size)(program, size_t *);
    int (*ptx)(program, char *);
    int (*destroy)(program *);
} nvrtc;

static void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        err(EXIT_FAILURE, "cannot allocate %zu bytes", size);
    return memory;
}

/* Outside a toolkit, NVRTC does not find the library of built-ins that lies beside it. */
static void open_builtins(const char *nvrtc_path)
{
    char *real = realpath(nvrtc_path, NULL);
    if (!real)
        return;
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/libnvrtc-builtins.so.*", dirname(real));
    glob_t found;
    if (glob(pattern, 0, NULL, &found) == 0)
        dlopen(found.gl_pathv[0], RTLD_NOW | RTLD_GLOBAL);
    globfree(&found);
    free(real);
}

static void find(void *library, const char *name, void *function)
{
    if (!txs_find_function(library, name, function))
        errx(EXIT_FAILURE, "%s", dlerror());
}

static void open_nvrtc(const char *path)
{
    if (!*path)
        errx(EXIT_FAILURE, "this change needs NVRTC, which configure did not find");
    open_builtins(path);
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        errx(EXIT_FAILURE, "%s", dlerror());
    find(library, "nvrtcVersion", &nvrtc.version);
    find(library, "nvrtcGetNumSupportedArchs", &nvrtc.count_architectures);
    find(library, "nvrtcGetSupportedArchs", &nvrtc.list_architectures);
    find(library, "nvrtcCreateProgram", &nvrtc.create);
    find(library, "nvrtcCompileProgram", &nvrtc.compile);
    find(library, "nvrtcGetProgramLogSize", &nvrtc.log_size);
    find(library, "nvrtcGetProgramLog", &nvrtc.log);
    find(library, "nvrtcGetPTXSize", &nvrtc.ptx_size);
    find(library, "nvrtcGetPTX", &nvrtc.ptx);
    find(library, "nvrtcDestroyProgram", &nvrtc.destroy);
}

static int oldest_architecture(void)
{
    int count = 0;
    int ascending[MAX_ARCHITECTURES];
    if (nvrtc.count_architectures(&count) || count < 1 || count > MAX_ARCHITECTURES ||
        nvrtc.list_architectures(ascending))
        errx(EXIT_FAILURE, "NVRTC does not say which GPUs it knows");
    return ascending[0];
}

static char *read_source(const char *path)
{
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t capacity = 0;
    if (!file || getdelim(&text, &capacity, '\0', file) < 0)
        err(EXIT_FAILURE, "cannot read %s", path);
    fclose(file);
    return text;
}

static char *take_text(program compiled, int (*get_size)(program, size_t *),
                       int (*get)(program, char *))
{
    size_t size = 0;
    get_size(compiled, &size);
    char *text = allocate(size + 1);
    get(compiled, text);
    return text;
}

static void write_output(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0) {
        warn("cannot write %s", path);
        remove(path);
        exit(EXIT_FAILURE);
    }
}

int main(int argc, char **argv)
{
    if (argc < 4 || argc > MAX_OPTIONS)
        errx(2, "usage: compile-ptx LIBNVRTC SOURCE OUTPUT [NVRTC OPTION...]");
    open_nvrtc(argv[1]);

    char architecture[48];
    snprintf(architecture, sizeof architecture, "--gpu-architecture=compute_%d",
             oldest_architecture());
    const char *options[MAX_OPTIONS] = {architecture, "--std=c++17", "-Wno-deprecated-gpu-targets"};
    int major = 0;
    int minor = 0;
    nvrtc.version(&major, &minor);
    int count = major == 12 && minor >= 8 ? 3 : 2;
    if (major >= 13)
        options[count++] = "--no-cache"; /* Or it would start the driver. */
    for (int i = 4; i < argc; i++)
        options[count++] = argv[i];

    char *source = read_source(argv[2]);
    program compiled;
    if (nvrtc.create(&compiled, source, argv[2], 0, NULL, NULL))
        errx(EXIT_FAILURE, "NVRTC cannot take %s", argv[2]);
    int failed = nvrtc.compile(compiled, count, options);

    char *log = take_text(compiled, nvrtc.log_size, nvrtc.log);
    fputs(log, stderr);
    if (!failed) {
        char *ptx = take_text(compiled, nvrtc.ptx_size, nvrtc.ptx);
        write_output(argv[3], ptx);
        free(ptx);
    }
    nvrtc.destroy(&compiled);
    free(log);
    free(source);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
