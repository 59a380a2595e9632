/* A file of kernels: PTX, a cubin, a fatbin, or CUDA source. */
#ifndef RUN_CODE_H
#define RUN_CODE_H

#include "cli/values.h"

#include <texsurf/kernel.h>

extern const cli_group code_compiler_group;

typedef struct code_file {
    const char *name; /* For messages. */
    char *data;
    size_t size;
    texsurf_code_kind kind; /* TEXSURF_CODE_NONE is source. */
    /* What code_build() makes. */
    texsurf_module *module;   /* With a GPU. */
    texsurf_program *program; /* From source. */
    texsurf_ptx *ptx;         /* With no GPU, from PTX, source or a fatbin that has PTX. */
} code_file;

/* Whether the file's start, or else its extension, says that it holds kernels. */
bool code_is_in_file(const char *path, int fd);

/* Dispose of the code whether this fails or not. */
cli_status code_read(const char *path, int fd, code_file *code);
void code_dispose(code_file *code);

/*
 * Compile source as `args` say, and print the logs. Load the result into `context` or, if that is
 * NULL, read its PTX. `kernel` may name a template's instance, or be NULL.
 */
cli_status code_build(code_file *code, const cli_args *args, const char *kernel,
                      texsurf_context *context);

/* The outcome of a library call about the code, whose name the message gains. */
cli_status code_check(const code_file *code, texsurf_status status, const texsurf_error *err);

#endif
