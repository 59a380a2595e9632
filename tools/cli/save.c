#include "cli/files.h"
#include "cli/progress.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

cli_status cli_check_destination(const char *path)
{
    if (cli_is_standard_stream(path)) {
        if (isatty(STDOUT_FILENO))
            return cli_fail("standard output is a terminal: redirect it, or name a file for -");
        return CLI_OK;
    }

    struct stat existing;
    if (stat(path, &existing) == 0)
        return S_ISDIR(existing.st_mode) ? cli_fail("%s: it is a folder: name a file", path)
                                         : CLI_OK;
    if (errno != ENOENT)
        return cli_fail("%s: cannot write it: %s", path, strerror(errno));

    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    const char *folder = dirname(copy);
    if (access(folder, W_OK) != 0)
        return cli_fail("%s: cannot write in the folder %s: %s", path, folder, strerror(errno));
    return CLI_OK;
}

cli_status cli_check_output(const char *path)
{
    texsurf_file_type type;
    texsurf_error err;
    if (texsurf_file_type_from_path(path, &type, &err) != TEXSURF_OK)
        return cli_fail_usage("%s", err.message);
    return cli_check_destination(path);
}

/*
 * A signal during a save removes the library's temporary file, if that has a name, and ends the
 * process. Where it cannot be found, as when it is closed and about to be renamed, the signal stops
 * the save through the progress callback instead, and is then raised again.
 */
static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t caught_signal, is_written;
static DIR *open_files;
static char temporary_prefix[32];

static void catch_signal(int number)
{
    caught_signal = number;
    if (!open_files || is_written)
        return;
    for (const struct dirent *entry; (entry = readdir(open_files));) {
        char path[PATH_MAX] = "";
        if (readlinkat(dirfd(open_files), entry->d_name, path, sizeof path - 1) <= 0)
            continue;
        const char *name = strrchr(path, '/');
        if (name && strstr(name, temporary_prefix))
            unlink(path);
    }
    raise(number);
}

static void set_stop_handler(void (*handler)(int))
{
    for (size_t i = 0; i < CLI_COUNT(stop_signals); i++) {
        struct sigaction action;
        if (sigaction(stop_signals[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN)
            continue;
        action.sa_handler = handler;
        action.sa_flags = (int)SA_RESETHAND;
        sigaction(stop_signals[i], &action, NULL);
    }
}

static int show_writing(void *user, uint64_t done, uint64_t total)
{
    (void)user;
    cli_show_progress("writing", done, total);
    is_written = done == total;
    return caught_signal;
}

static texsurf_save_options with_progress(const texsurf_save_options *given)
{
    texsurf_save_options options = given ? *given : *TEXSURF_SAVE_OPTIONS();
    options.progress = show_writing;
    options.report = cli_notes;
    return options;
}

static void guard_against_signals(const char *path)
{
    struct stat existing;
    is_written = false;
    snprintf(temporary_prefix, sizeof temporary_prefix, "/.texsurf-%d-", getpid());
    open_files = opendir("/proc/self/fd");
    /* Pipes and devices are written in place. */
    if (stat(path, &existing) != 0 || S_ISREG(existing.st_mode))
        set_stop_handler(catch_signal);
}

static void end_guard(void)
{
    set_stop_handler(SIG_DFL);
    if (open_files)
        closedir(open_files);
    open_files = NULL;
}

static cli_status end_saving(texsurf_status status, const texsurf_error *err)
{
    cli_clear_progress();
    if (caught_signal)
        raise(caught_signal);
    return cli_check(status, err);
}

/* Saves the image, or without one the tensor. */
static cli_status save(const char *path, const texsurf_save_options *given,
                       const texsurf_image *image, const texsurf_tensor *tensor)
{
    texsurf_save_options options = with_progress(given);
    cli_show_stage("preparing the file", 0);
    texsurf_error err;
    texsurf_status status;
    if (cli_is_standard_stream(path)) {
        options.name = "standard output";
        status = image ? texsurf_file_save_fd(image, STDOUT_FILENO, &options, &err)
                       : texsurf_file_save_tensor_fd(tensor, STDOUT_FILENO, &options, &err);
        /* In a pipeline, a command whose reader has left ends without a word. */
        struct pollfd output = {.fd = STDOUT_FILENO};
        if (status == TEXSURF_E_IO && poll(&output, 1, 0) > 0 && (output.revents & POLLERR))
            raise(SIGPIPE);
    } else {
        guard_against_signals(path);
        status = image ? texsurf_file_save(image, path, &options, &err)
                       : texsurf_file_save_tensor(tensor, path, &options, &err);
        end_guard();
    }
    return end_saving(status, &err);
}

cli_status cli_begin_draft(const char *path, const texsurf_save_options *options,
                           const texsurf_array_desc *desc, texsurf_draft **draft)
{
    texsurf_save_options ours = with_progress(options);
    texsurf_error err;
    guard_against_signals(path);
    return cli_check(texsurf_draft_create(desc, path, &ours, draft, &err), &err);
}

cli_status cli_end_draft(texsurf_draft *draft, bool saves)
{
    texsurf_error err;
    cli_show_stage("preparing the file", 0);
    texsurf_status status = saves ? texsurf_draft_save(draft, &err) : TEXSURF_OK;
    texsurf_draft_release(draft);
    end_guard();
    return end_saving(status, &err);
}

cli_status cli_save_image(const char *path, const texsurf_save_options *options,
                          const texsurf_image *image)
{
    return save(path, options, image, NULL);
}

cli_status cli_save_tensor(const char *path, const texsurf_save_options *options,
                           const texsurf_tensor *tensor)
{
    return save(path, options, NULL, tensor);
}

cli_status cli_save_bytes(const char *path, const void *data, size_t size)
{
    return cli_save_tensor(path, TEXSURF_SAVE_OPTIONS(.type = TEXSURF_FILE_RAW),
                           TEXSURF_TENSOR(.number = TEXSURF_NUMBER_UINT, .bits = 8, .axes = 1,
                                          .sizes = {size}, .data = (void *)data, .size = size));
}
