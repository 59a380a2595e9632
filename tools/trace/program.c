#include "trace/program.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define AGENT "trace-agent.so"
#define INJECTION_VARIABLE "CUDA_INJECTION64_PATH"

enum {
    SILENCE_MS = 1000 /* After the program's end, before we say what we wait for. */
};

static cli_status fail_to(const char *action)
{
    return cli_fail("cannot %s: %s", action, strerror(errno));
}

/* From this executable: in an installation, in a build folder, and in Libtool's folder there. */
static cli_status find_agent(char path[PATH_MAX])
{
    const char *chosen = getenv("TEXSURF_TRACE_AGENT");
    if (chosen && *chosen)
        return realpath(chosen, path) ? CLI_OK : fail_to("find TEXSURF_TRACE_AGENT");

    static const char *const folders[] = {TEXSURF_AGENT_FOLDER, "tools/trace", "../tools/trace"};
    char own[PATH_MAX];
    if (!realpath("/proc/self/exe", own))
        return fail_to("find this executable");
    *strrchr(own, '/') = '\0';
    for (size_t i = 0; i < CLI_COUNT(folders); i++) {
        char candidate[2 * PATH_MAX];
        snprintf(candidate, sizeof candidate, "%s/%s/" AGENT, own, folders[i]);
        if (realpath(candidate, path))
            return CLI_OK;
    }
#ifdef TEXSURF_BUILD_CUPTI
    return cli_fail("there is no " AGENT " in %s/%s: install it, or name it in TEXSURF_TRACE_AGENT",
                    own, folders[0]);
#else
    return cli_fail("this texsurf was built without CUPTI, which trace needs: configure with "
                    "--with-cupti, and a full CUDA toolkit");
#endif
}

/* False if the path is too long for a socket. */
static bool get_address(const char *folder, struct sockaddr_un *address)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    return snprintf(address->sun_path, sizeof address->sun_path, "%s/socket", folder) <
           (int)sizeof address->sun_path;
}

static bool make_folder(trace_program *program, const char *parent, struct sockaddr_un *address)
{
    snprintf(program->folder, sizeof program->folder, "%s/texsurf-XXXXXX", parent ? parent : "");
    if (parent && *parent == '/' && get_address(program->folder, address) &&
        mkdtemp(program->folder))
        return get_address(program->folder, address);
    *program->folder = '\0';
    return false;
}

static cli_status open_socket(trace_program *program, struct sockaddr_un *address)
{
    if (!make_folder(program, getenv("TMPDIR"), address) && !make_folder(program, "/tmp", address))
        return fail_to("make a folder in /tmp");
    program->socket = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (program->socket < 0 || bind(program->socket, (struct sockaddr *)address, sizeof *address))
        return fail_to("open a socket");
    return CLI_OK;
}

/* We outlive what would end the program, and a reader of the trace that goes away. */
static cli_status catch_signals(trace_program *program, sigset_t *inherited)
{
    static const int numbers[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT,
                                  SIGTERM, SIGUSR1, SIGUSR2, SIGPIPE};
    sigset_t caught;
    sigemptyset(&caught);
    for (size_t i = 0; i < CLI_COUNT(numbers); i++)
        sigaddset(&caught, numbers[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &caught, inherited);
    sigdelset(&caught, SIGPIPE);
    program->signals = signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
    return program->signals < 0 ? fail_to("catch signals") : CLI_OK;
}

static cli_status spawn(trace_program *program, char *const *words, const sigset_t *mask)
{
    sigset_t ignored_by_main;
    sigemptyset(&ignored_by_main);
    sigaddset(&ignored_by_main, SIGXFSZ);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setsigdefault(&attributes, &ignored_by_main);
    int error = posix_spawnp(&program->pid, words[0], NULL, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    return error ? cli_fail("cannot run %s: %s", words[0], strerror(error)) : CLI_OK;
}

cli_status trace_program_start(trace_program *program, char *const *words)
{
    *program = (trace_program){.socket = -1, .signals = -1};
    char agent[PATH_MAX];
    struct sockaddr_un address;
    sigset_t mask;
    CLI_TRY(find_agent(agent));
    CLI_TRY(catch_signals(program, &mask));
    CLI_TRY(open_socket(program, &address));

    const char *other = getenv(INJECTION_VARIABLE);
    if (other && *other)
        cli_note("the driver loads one tool only, so it will not load %s", other);
    if (setenv(INJECTION_VARIABLE, agent, 1) || setenv(TRACE_SOCKET_VARIABLE, address.sun_path, 1))
        return cli_fail_nomem();

    /* Orphans then become our children, and we can wait for them. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    cli_status status = spawn(program, words, &mask);
    unsetenv(INJECTION_VARIABLE); /* We may open the driver ourselves, for its limits. */
    return status;
}

static void reap(trace_program *program)
{
    int outcome;
    pid_t ended;
    while ((ended = waitpid(-1, &outcome, WNOHANG)) > 0) {
        if (ended == program->pid) {
            program->pid = 0;
            program->outcome = outcome;
        }
    }
    program->done |= ended < 0;
}

static void take_signal(trace_program *program)
{
    struct signalfd_siginfo info;
    if (read(program->signals, &info, sizeof info) != sizeof info)
        return;
    if (info.ssi_signo == SIGCHLD)
        reap(program);
    else if (!program->pid)
        program->done = true;
    else if (info.ssi_code != SI_KERNEL) /* The terminal has told the program too. */
        kill(program->pid, (int)info.ssi_signo);
}

static void wait_for_news(trace_program *program)
{
    struct pollfd sources[] = {{program->socket, POLLIN, 0}, {program->signals, POLLIN, 0}};
    bool lingering = !program->pid && !program->said_waiting;
    if (poll(sources, CLI_COUNT(sources), lingering ? SILENCE_MS : -1) == 0) {
        cli_note("the program has ended; waiting for processes that it started (Ctrl-C stops)");
        program->said_waiting = true;
    }
}

#define CLOSE_TEXT(field) ((field)[sizeof(field) - 1] = '\0')

bool trace_program_listen(trace_program *program, trace_record *record)
{
    for (;;) {
        take_signal(program);
        ssize_t size = recv(program->socket, record, sizeof *record, MSG_TRUNC);
        if (size == sizeof *record && record->event < TRACE_EVENTS)
            break;
        if (size >= 0) {
            cli_note("a record is not understood: " AGENT " is of another version");
            continue;
        }
        if (program->done)
            return false;
        fflush(stdout);
        wait_for_news(program);
    }
    CLOSE_TEXT(record->call);
    CLOSE_TEXT(record->within);
    CLOSE_TEXT(record->device);
    CLOSE_TEXT(record->trouble);
    return true;
}

void trace_program_close(trace_program *program)
{
    struct sockaddr_un address;
    if (*program->folder && get_address(program->folder, &address)) {
        unlink(address.sun_path);
        rmdir(program->folder);
    }
    if (program->socket >= 0)
        close(program->socket);
    if (program->signals >= 0)
        close(program->signals);
}

void trace_program_imitate(const trace_program *program)
{
    if (WIFEXITED(program->outcome))
        exit(WEXITSTATUS(program->outcome));

    int number = WTERMSIG(program->outcome);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    prctl(PR_SET_DUMPABLE, 0); /* Our core would replace the program's. */
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    exit(128 + number);
}
