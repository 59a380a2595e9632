#include "cli/device.h"

#include "cli/progress.h"
#include "core/base/arithmetic.h"

#include <sched.h>

const cli_option cli_device_option = {"device", "N", .help = "use this GPU, and fail without it"};
const cli_option cli_cpu_option = {"cpu", .help = "use the CPU, even beside a GPU"};

const cli_group cli_device_group = {"Device", CLI_OPTIONS(&cli_device_option, &cli_cpu_option)};

uint32_t cli_thread_count(void)
{
    cpu_set_t allowed[8]; /* Linux numbers at most 8192 processors. */
    if (sched_getaffinity(0, sizeof allowed, allowed) != 0)
        return 1;
    return (uint32_t)CPU_COUNT_S(sizeof allowed, allowed);
}

bool cli_means_no_gpu(texsurf_status status)
{
    return status == TEXSURF_E_NO_DRIVER || status == TEXSURF_E_STUB_DRIVER ||
           status == TEXSURF_E_OLD_DRIVER || status == TEXSURF_E_NO_DEVICE;
}

cli_status cli_read_device(const cli_args *args, uint32_t *index)
{
    *index = 0;
    if (cli_has(args, &cli_cpu_option))
        return cli_forbid(args, CLI_OPTIONS(&cli_device_option), "with --cpu: keep one of them");
    return cli_read_u32(args, &cli_device_option, 0, index);
}

cli_status cli_check_device_options(const cli_args *args)
{
    uint32_t index;
    return cli_read_device(args, &index);
}

static texsurf_status open_and_announce(uint32_t index, texsurf_context **context,
                                        texsurf_error *err)
{
    const uint32_t most_threads = 8;
    uint32_t threads = TXS_MIN(cli_thread_count(), most_threads);
    cli_show_wait("starting the GPU");
    texsurf_status status = texsurf_context_create(
        TEXSURF_CONTEXT_DESC(.device = index, .copy_threads = threads), context, err);
    if (status == TEXSURF_OK)
        cli_note("using GPU %u, %s", index,
                 texsurf_profile_get_name(texsurf_context_get_profile(*context)));
    return status;
}

cli_status cli_open_gpu(const cli_args *args, texsurf_context **context)
{
    *context = NULL;
    uint32_t index;
    CLI_TRY(cli_read_device(args, &index));
    texsurf_error err;
    return cli_check(open_and_announce(index, context, &err), &err);
}

cli_status cli_choose_device(const cli_args *args, double cpu_seconds, texsurf_context **context)
{
    if (cli_has(args, &cli_device_option))
        return cli_open_gpu(args, context);

    *context = NULL;
    if (cli_has(args, &cli_cpu_option)) {
        cli_note("using the CPU");
        return CLI_OK;
    }

    /* On an H200, the smallest job takes this long, for the driver and a context to start. */
    const double gpu_start_seconds = 0.42;
    if (cpu_seconds / cli_thread_count() < gpu_start_seconds) {
        cli_note("using the CPU: it ends this job before a GPU would start");
        return CLI_OK;
    }

    texsurf_error err;
    if (open_and_announce(0, context, &err) == TEXSURF_OK)
        return CLI_OK;
    if (!cli_means_no_gpu(err.status))
        return cli_fail("%s; --cpu does without the GPU", err.message);
    cli_note("using the CPU: " CLI_NO_GPU_NOTE);
    return CLI_OK;
}

cli_status cli_check_fit(texsurf_status status, const texsurf_error *err)
{
    if (status == TEXSURF_OK)
        return CLI_OK;
    cli_note("%s", err->message);
    return cli_fail("the GPU cannot hold this image; with --cpu, no device's limits apply");
}
