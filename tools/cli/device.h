/* Choosing between a GPU and the CPU twin. */
#ifndef CLI_DEVICE_H
#define CLI_DEVICE_H

#include "cli/values.h"

#include <texsurf/context.h>

extern const cli_group cli_device_group;
extern const cli_option cli_device_option, cli_cpu_option;

/* What the twin takes on one thread, by the slower formats, beyond the copies that a GPU needs. */
#define CLI_SECONDS_PER_MIP_BYTE 2e-9
#define CLI_SECONDS_PER_SAMPLE 1.4e-7

#define CLI_NO_GPU_NOTE "there is no GPU to use (\"texsurf devices\" says why)"

/* The size of the process's CPU set. Calls start only the threads that are worth it. */
uint32_t cli_thread_count(void);

/* Whether a status means that there is no GPU to use, rather than that one failed. */
bool cli_means_no_gpu(texsurf_status status);

/* The index that --device gives, or 0. It cannot stand beside --cpu. */
cli_status cli_read_device(const cli_args *args, uint32_t *index);

/* Fail now, before long work, if the two options are wrong. */
cli_status cli_check_device_options(const cli_args *args);

/* Open the GPU that --device names, or the first, and say which. Fails where there is none. */
cli_status cli_open_gpu(const cli_args *args, texsurf_context **context);

/*
 * The same, but stores NULL for the CPU, and says so: with --cpu, where there is no GPU, or for a
 * small job. `cpu_seconds` is about what one thread would take, or INFINITY if the bits may differ.
 */
cli_status cli_choose_device(const cli_args *args, double cpu_seconds, texsurf_context **context);

/* The outcome of a call that put an image on the GPU. If it is too large, this points to --cpu. */
cli_status cli_check_fit(texsurf_status status, const texsurf_error *err);

#endif
