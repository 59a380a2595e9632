#include "cli/command.h"
#include "cli/device.h"
#include "cli/progress.h"
#include "run/argument.h"
#include "run/code.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const cli_option extent_option = {
    .name = "extent",
    .value = "WxHxD",
    .help = "the threads to cover (default: one for each texel of the first output)",
};
static const cli_option grid_option = {
    .name = "grid",
    .value = "WxHxD",
    .help = "the blocks, in place of an extent; needs --block",
};
static const cli_option block_option = {
    .name = "block",
    .value = "WxHxD",
    .help = "the threads in a block (default: up to 256, shaped to suit the extent)",
};
static const cli_option cluster_option = {
    .name = "cluster",
    .value = "WxHxD",
    .help = "the blocks in a cluster (default: what the kernel requires, if anything)",
};
static const cli_option cooperative_option = {
    .name = "cooperative",
    .help = "run all blocks at once, so that the grid can synchronize",
};
static const cli_option shared_option = {
    .name = "shared",
    .value = "BYTES",
    .help = "dynamic shared memory for each block",
};
static const cli_option unchecked_option = {
    .name = "unchecked",
    .help = "check only the arguments' number and sizes",
};
static const cli_option strict_option = {
    .name = "strict",
    .help = "refuse what otherwise gets a note, such as an integer for a float",
};
static const cli_option dry_run_option = {
    .name = "dry-run",
    .help = "compile and check, with no GPU, and write no output",
};

typedef struct job {
    const cli_args *args;
    const char *kernel_name;
    texsurf_launch launch;
    size_t count;
    argument *arguments;
    texsurf_arg *bound;
    code_file code;
    texsurf_context *context; /* NULL in a dry run. */
    texsurf_kernel *kernel;
    const texsurf_signature *signature; /* NULL in a dry run of code without PTX. */
} job;

/* To the library an axis of 0 is one that was left out, which a typed 0 is not. */
static cli_status read_shape(const cli_args *args, const cli_option *option, uint32_t size[3])
{
    CLI_TRY(cli_read_size(args, option, size));
    const char *text = cli_get(args, option);
    for (size_t axis = 0; text; axis++, text = strpbrk(text + 1, "xX")) {
        if (size[axis] == 0)
            return cli_refuse_value(args, option, "each axis has at least 1");
    }
    return CLI_OK;
}

static cli_status read_launch(const cli_args *args, texsurf_launch *launch)
{
    uint64_t shared = 0;
    CLI_TRY(cli_read_bytes(args, &shared_option, &shared));
    if (shared > UINT32_MAX)
        return cli_refuse_value(args, &shared_option, "no block has that much");
    *launch = *TEXSURF_LAUNCH(.shared_bytes = (uint32_t)shared);
    if (cli_has(args, &unchecked_option)) {
        CLI_TRY(
            cli_forbid(args, CLI_OPTIONS(&strict_option), "with --unchecked: keep one of them"));
        launch->flags = TEXSURF_LAUNCH_UNCHECKED;
    }
    if (cli_has(args, &strict_option))
        launch->flags = TEXSURF_LAUNCH_STRICT;
    if (cli_has(args, &cooperative_option))
        launch->flags |= TEXSURF_LAUNCH_COOPERATIVE;
    CLI_TRY(read_shape(args, &cluster_option, launch->cluster));
    if (cli_has(args, &grid_option)) {
        CLI_TRY(cli_forbid(args, CLI_OPTIONS(&extent_option), "with --grid: keep one of them"));
        CLI_TRY(cli_require(args, &block_option));
    }
    CLI_TRY(read_shape(args, &extent_option, launch->extent));
    CLI_TRY(read_shape(args, &grid_option, launch->grid));
    return read_shape(args, &block_option, launch->block);
}

static cli_status parse_arguments(job *job)
{
    for (size_t i = 0; i < job->count; i++) {
        CLI_TRY(argument_parse(job->args->operands[2 + i], &job->arguments[i]));
        const char *output = job->arguments[i].output;
        for (size_t earlier = 0; output && earlier < i; earlier++) {
            const char *taken = job->arguments[earlier].output;
            if (taken && strcmp(taken, output) == 0)
                return cli_fail_usage("arguments %zu and %zu both write %s: rename one", earlier, i,
                                      output);
        }
    }
    return CLI_OK;
}

static cli_status blame(const job *job, size_t index, cli_status status)
{
    if (status != CLI_OK)
        cli_note("that was argument %zu, %s", index, job->arguments[index].text);
    return status;
}

/* Files come first, since the first image is the model for arguments that have none. */
static cli_status load_arguments(job *job)
{
    const texsurf_image *model = NULL;
    for (int from_file = 1; from_file >= 0; from_file--) {
        for (size_t i = 0; i < job->count; i++) {
            argument *argument = &job->arguments[i];
            if ((argument->input != NULL) != from_file)
                continue;
            CLI_TRY(blame(job, i, argument_load(argument, model)));
            model = model ? model : argument->image;
        }
    }
    return CLI_OK;
}

static cli_status find_kernel(job *job)
{
    code_file *code = &job->code;
    texsurf_error err;
    if (code->module) {
        CLI_TRY(code_check(
            code, texsurf_module_get_kernel(code->module, job->kernel_name, &job->kernel, &err),
            &err));
        job->signature = texsurf_kernel_get_signature(job->kernel);
    }
    if (!code->ptx)
        return CLI_OK;
    CLI_TRY(code_check(code, texsurf_ptx_check_linked(code->ptx, &err), &err));
    const char *instance = texsurf_program_get_symbol(code->program, job->kernel_name);
    return code_check(code,
                      texsurf_ptx_find_signature(code->ptx, instance ? instance : job->kernel_name,
                                                 &job->signature, &err),
                      &err);
}

/* An output says more of the work to be done than an input, and a surface more than the rest. */
static int rank_as_extent(const argument *argument)
{
    if (argument->kind == ARGUMENT_VALUE)
        return 0;
    return 1 + (argument->kind == ARGUMENT_SURFACE) + 2 * (argument->output != NULL);
}

static void choose_extent(job *job)
{
    if (job->launch.extent[0] || job->launch.grid[0])
        return;
    job->launch.extent[0] = 1;
    int best = 0;
    for (const argument *argument = job->arguments; argument < job->arguments + job->count;
         argument++) {
        if (rank_as_extent(argument) > best) {
            best = rank_as_extent(argument);
            argument_get_extent(argument, job->launch.extent);
        }
    }
}

/* Print every broken rule and every note. */
static cli_status check_launch(const job *job)
{
    texsurf_report *report;
    texsurf_error err;
    CLI_TRY(cli_check(texsurf_report_create(&report, &err), &err));
    texsurf_status status =
        job->kernel
            ? texsurf_kernel_check(job->kernel, &job->launch, job->bound, job->count, report, &err)
            : texsurf_check_launch(NULL, job->signature, &job->launch, job->bound, job->count,
                                   report, &err);
    size_t count = texsurf_report_get_count(report);
    for (size_t i = 0; i < count; i++)
        cli_note("%s", texsurf_report_get_entry(report, i)->message);
    texsurf_report_release(report);
    if (status != TEXSURF_OK && err.rule == TEXSURF_RULE_ARG_COORDINATES)
        cli_note("memory=linear puts a texture on linear memory");
    if (status != TEXSURF_OK &&
        (err.rule == TEXSURF_RULE_ARG_RESULT_TYPE || err.rule == TEXSURF_RULE_ARG_WIDTH ||
         err.rule == TEXSURF_RULE_ARG_ALIAS))
        cli_note("if the kernel means it, add waive=%s to that argument",
                 texsurf_rule_get_id(err.rule));
    if (status == TEXSURF_OK && count > 0)
        cli_note("that is allowed, but seldom meant; --strict refuses it");
    if (count == 0)
        return cli_check(status, &err);
    return status == TEXSURF_OK ? CLI_OK : CLI_FAILED;
}

static cli_status finish_dry_run(const job *job)
{
    if (!job->signature) {
        cli_note("only the driver can look into %s, so the kernel's name and parameters are not "
                 "checked: give its PTX or source for that",
                 job->code.name);
        return CLI_OK;
    }
    CLI_TRY(check_launch(job));
    cli_print_line("%s passes the checks", job->kernel_name);
    return CLI_OK;
}

static cli_status launch_and_save(const job *job)
{
    texsurf_error err;
    CLI_TRY(check_launch(job));
    cli_clear_progress(); /* The kernel may print. */
    CLI_TRY(cli_check(
        texsurf_kernel_launch(job->kernel, &job->launch, job->bound, job->count, NULL, &err),
        &err));
    CLI_TRY(cli_check(texsurf_context_synchronize(job->context, &err), &err));
    for (size_t i = 0; i < job->count; i++) {
        cli_show_stage("copying from the GPU", 0);
        CLI_TRY(argument_save(&job->arguments[i]));
    }
    return CLI_OK;
}

static cli_status read_code(job *job)
{
    const char *path = job->args->operands[0];
    int fd;
    CLI_TRY(cli_open_input(path, &fd));
    cli_status status = code_read(path, fd, &job->code);
    close(fd);
    return status;
}

static cli_status open_gpu(job *job)
{
    if (cli_has(job->args, &dry_run_option))
        return cli_forbid(job->args, CLI_OPTIONS(&cli_device_option), "to a dry run");
    cli_status status = cli_open_gpu(job->args, &job->context);
    if (status == CLI_FAILED)
        cli_note("a kernel runs only on a GPU; --dry-run compiles and checks it without one");
    return status;
}

static cli_status do_job(job *job)
{
    CLI_TRY(read_launch(job->args, &job->launch));
    CLI_TRY(cli_check_device_options(job->args));
    CLI_TRY(parse_arguments(job));
    CLI_TRY(read_code(job));
    CLI_TRY(load_arguments(job));
    CLI_TRY(open_gpu(job));
    cli_show_wait("building the kernel");
    CLI_TRY(code_build(&job->code, job->args, job->kernel_name, job->context));
    CLI_TRY(find_kernel(job));
    for (size_t i = 0; i < job->count; i++) {
        cli_show_stage("copying to the GPU", 0);
        CLI_TRY(blame(job, i, argument_bind(&job->arguments[i], job->context)));
        job->bound[i] = argument_get_arg(&job->arguments[i]);
    }
    choose_extent(job);
    return job->context ? launch_and_save(job) : finish_dry_run(job);
}

static cli_status run_run(const cli_args *args)
{
    job job = {.args = args, .kernel_name = args->operands[1], .count = args->operand_count - 2};
    job.arguments = calloc(job.count + 1, sizeof *job.arguments);
    job.bound = calloc(job.count + 1, sizeof *job.bound);
    cli_status status = job.arguments && job.bound ? do_job(&job) : cli_fail_nomem();

    for (size_t i = 0; job.arguments && i < job.count; i++)
        argument_dispose(&job.arguments[i]);
    free(job.arguments);
    free(job.bound);
    texsurf_kernel_release(job.kernel);
    code_dispose(&job.code);
    texsurf_context_release(job.context);
    return status;
}

const cli_command run_command = {
    .name = "run",
    .summary = "Run a kernel on files, with no host code",
    .usage = CLI_LINES("KERNELS NAME ARG... [--extent WxHxD] [--dry-run]"),
    .details =
        "KERNELS is CUDA source, PTX, a cubin or a fatbin. NAME may be a template's instance, such "
        "as 'blur<float>'. Give an ARG for each parameter:\n\n"
        "tex:FILE, then any of level=N, memory=pitched|linear, and the SAMPLER options of "
        "\"texsurf sample\" without their dashes\n"
        "surf:FILE, then any of out=OUT and level=N\n"
        "buf:FILE, then out=OUT; NPY and raw files are taken as they are\n"
        "i32:5, f32:0.5 and the like, from i8 and u8 to f64; f32:1,2,3,4 for a vector\n"
        "null, for a handle or pointer that is not used\n\n"
        "In place of FILE, size=S,format=F starts from zeros; what is left out is as in the first "
        "image. A buffer may have element=f64 or the like for its format. The other DESCRIPTOR "
        "and input options are keys too. waive=RULE leaves out one check for one argument, as "
        "waive=arg-result-type does for a kernel that takes an integer texture's bits as floats.",
    .examples = CLI_LINES("blur.cu blur tex:in.png,filter=linear surf:out=out.png f32:2",
                          "sum.ptx sum buf:in.npy buf:size=1,element=f64,out=sum.npy --extent 256"),
    .groups =
        CLI_GROUPS(CLI_GROUP("Options", &extent_option, &grid_option, &block_option,
                             &cluster_option, &cooperative_option, &shared_option, &strict_option,
                             &unchecked_option, &dry_run_option, &cli_device_option),
                   &code_compiler_group, &cli_message_group),
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .run = run_run,
};
