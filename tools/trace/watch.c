#include "trace/watch.h"

#include "trace/call.h"
#include "trace/fields.h"
#include "trace/repeats.h"
#include "trace/show.h"

#include <texsurf/device.h>

#include <stdlib.h>
#include <string.h>

typedef struct trace_process {
    trace_record start;
    bool replaced; /* By an exec, or by a new process with its id. */
    trace_ledger ledger;
    trace_call *running;
    json_int_t copies, failed, warned;
    json_t *problem_kinds;
    struct trace_process *next;
} trace_process;

typedef struct trace_device {
    char name[sizeof(trace_record){0}.device];
    texsurf_profile *profile; /* NULL is the built-in one. */
    struct trace_device *next;
} trace_device;

static void *allocate(trace_watch *watch, size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        watch->status = cli_fail_nomem();
    return memory;
}

/* By name, since the program may see the GPUs in another order. */
static texsurf_profile *read_profile(const char *name)
{
    texsurf_profile *profile;
    for (uint32_t i = 0; texsurf_device_create_profile(i, &profile, NULL) == TEXSURF_OK; i++) {
        if (strcmp(texsurf_profile_get_name(profile), name) == 0)
            return profile;
        texsurf_profile_release(profile);
    }
    cli_note("the limits of %s cannot be read: using the built-in profile, %s", name,
             texsurf_profile_get_name(texsurf_profile_get_builtin()));
    return NULL;
}

static const texsurf_profile *find_profile(trace_watch *watch, const char *name)
{
    if (watch->profile || !*name)
        return watch->profile;
    trace_device *device = watch->devices;
    while (device && strcmp(device->name, name) != 0)
        device = device->next;
    if (!device && (device = allocate(watch, sizeof *device))) {
        *device = (trace_device){.profile = read_profile(name), .next = watch->devices};
        memcpy(device->name, name, sizeof device->name);
        watch->devices = device;
    }
    return device ? device->profile : NULL;
}

static trace_process *find_process(trace_watch *watch, const trace_record *record)
{
    trace_process **link = &watch->processes;
    for (; *link; link = &(*link)->next) {
        if ((*link)->start.pid != record->pid)
            continue;
        (*link)->replaced |= record->event == TRACE_STARTED;
        if (!(*link)->replaced)
            return *link;
    }
    if ((*link = allocate(watch, sizeof **link))) {
        (*link)->start.pid = record->pid;
        (*link)->problem_kinds = json_object();
        trace_ledger_open(&(*link)->ledger);
    }
    return *link;
}

/* Takes the line, which is NULL if memory was short. */
static void print(trace_watch *watch, json_t *line, void (*show)(json_t *))
{
    if (watch->as_json || !line) {
        if (cli_print_json(line) != CLI_OK)
            watch->status = CLI_FAILED;
    } else {
        show(line);
        json_decref(line);
    }
    /* Whole lines only, since the program may be writing to the same file. */
    fflush(stdout);
}

static void begin_call(trace_watch *watch, trace_process *process, const trace_record *record)
{
    trace_call **link = &process->running;
    while (*link)
        link = &(*link)->next;
    if (!(*link = allocate(watch, sizeof **link)))
        return;
    (*link)->record = *record;
    trace_call_begin(*link, &process->ledger, find_profile(watch, record->device));
}

/* Those that have returned, or for NULL all. */
static void end_calls(trace_watch *watch, trace_process *process, const trace_record *returned)
{
    for (trace_call **link = &process->running, *call; (call = *link);) {
        if (returned && call->record.serial != returned->serial) {
            link = &call->next;
            continue;
        }
        json_t *line = trace_call_end(call, &process->ledger, returned);
        bool ok = returned && !returned->returned.failed;
        process->copies += ok && call->record.event == TRACE_COPY;
        process->failed += !ok;
        process->warned += ok && trace_is_problem(line);
        bool folded = watch->folds_repeats && trace_is_problem(line) &&
                      trace_is_repeat(process->problem_kinds, line);
        if ((trace_is_problem(line) && !folded) || !watch->problems_only)
            print(watch, line, folded ? trace_show_repeat : trace_show_call);
        else
            json_decref(line);
        *link = call->next;
        free(call);
    }
}

void trace_watch_take(trace_watch *watch, const trace_record *record)
{
    trace_process *process = find_process(watch, record);
    if (!process)
        return;
    switch (record->event) {
    case TRACE_STARTED:
        process->start = *record;
        if (*record->trouble)
            watch->status =
                cli_fail("%s (%d) is not traced: %s", record->call, record->pid, record->trouble);
        break;
    case TRACE_CONTEXT_ENDS:
        trace_ledger_end_context(&process->ledger, record->context);
        break;
    case TRACE_RETURNED:
        end_calls(watch, process, record);
        break;
    default:
        begin_call(watch, process, record);
    }
}

static json_t *summarize(const trace_process *process)
{
    const trace_ledger *ledger = &process->ledger;
    json_t *leaks = json_array();
    uint64_t leaked = 0;
    const trace_object *leak;
    TAILQ_FOREACH(leak, &ledger->undestroyed, undestroyed)
    {
        leaked += leak->bytes;
        leaks = cli_json_append(
            leaks, json_pack("{s:s, s:o, s:s, s:I}", "object", trace_object_name(leak).text,
                             "handle", trace_json_address(leak->handle), "summary",
                             leak->summary.text, "bytes", (json_int_t)leak->bytes));
    }
    return json_pack(
        "{s:s, s:i, s:o, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:o}", "event", "summary", "pid",
        process->start.pid, "program", cli_json_text(process->start.call), "arrays",
        (json_int_t)ledger->counts[TRACE_ARRAY], "textures",
        (json_int_t)ledger->counts[TRACE_TEXTURE], "surfaces",
        (json_int_t)ledger->counts[TRACE_SURFACE], "copies", process->copies, "failed",
        process->failed, "warned", process->warned, "peak_bytes", (json_int_t)ledger->peak_bytes,
        "leaked_bytes", (json_int_t)leaked, "leaks", leaks);
}

void trace_watch_finish(trace_watch *watch)
{
    if (!watch->processes)
        cli_note("nothing to show: no process started CUDA, or the driver did not load the agent");
    for (trace_process *process; (process = watch->processes); free(process)) {
        watch->processes = process->next;
        end_calls(watch, process, NULL);
        if (!*process->start.trouble)
            print(watch, summarize(process), trace_show_summary);
        trace_show_repeats(process->problem_kinds);
        json_decref(process->problem_kinds);
        trace_ledger_close(&process->ledger);
    }
    for (trace_device *device; (device = watch->devices); free(device)) {
        watch->devices = device->next;
        texsurf_profile_release(device->profile);
    }
}
