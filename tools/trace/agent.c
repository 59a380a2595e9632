/* Starting the agent, and the course of a watched call. It prints nothing and starts no thread. */
#include "trace/agent.h"
#include "core/base/symbol.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIND(library, symbol, pointer) txs_find_function(library, symbol, &(pointer))
#define SET_TEXT(field, ...) snprintf(field, sizeof(field), __VA_ARGS__)

agent_driver agent_cu;

static char socket_path[128];
static atomic_uint_fast64_t last_serial;

static _Thread_local struct {
    bool busy;           /* The agent's own calls of the driver are not watched. */
    bool announced;      /* By the reader that ran last. */
    bool reached_driver; /* The running call of the runtime has been seen there. */
    const char *within;
    agent_reader *last_reader;
} self;

void agent_announce(trace_record *record)
{
    CUdevice device;
    if (!*record->device && agent_cu.get_device(&device) == CUDA_SUCCESS)
        agent_cu.get_device_name(record->device, sizeof record->device, device);
    trace_send(socket_path, record);
    self.announced = true;
}

bool agent_follows(agent_reader *reader)
{
    return self.last_reader == reader;
}

static const agent_call *find_call(const agent_call *calls, CUpti_CallbackId id)
{
    while (calls->id && calls->id != id)
        calls++;
    return calls->id ? calls : NULL;
}

/* Gives the call's serial number, or 0 if it is of no interest. */
static uint64_t read_call(const agent_call *call, const CUpti_CallbackData *data)
{
    trace_record record;
    memset(&record, 0, sizeof record);
    record.event = call->event;
    record.serial = ++last_serial;
    record.context = (uintptr_t)data->context;
    /* Without the suffixes that name a version and the default stream. */
    SET_TEXT(record.call, "%.*s", (int)strcspn(data->functionName, "_"), data->functionName);
    if (self.within)
        SET_TEXT(record.within, "%.*s", (int)strcspn(self.within, "_"), self.within);

    self.announced = false;
    call->read(&record, data->functionParams);
    self.last_reader = call->read;
    return self.announced ? record.serial : 0;
}

static void send_return(const agent_call *call, const CUpti_CallbackData *data, uint64_t serial,
                        const char *result_name)
{
    int result = *(const int *)data->functionReturnValue;
    trace_record record;
    memset(&record, 0, sizeof record);
    record.event = TRACE_RETURNED;
    record.serial = serial;
    record.returned.failed = result != 0;
    if (result == 0 && call->event <= TRACE_SURFACE)
        record.returned.handle = agent_handle_given(data->functionParams);
    if (result_name)
        SET_TEXT(record.call, "%s", result_name);
    else
        SET_TEXT(record.call, "error %d", result);
    trace_send(socket_path, &record);
}

static void on_driver_call(const agent_call *call, const CUpti_CallbackData *data)
{
    uint64_t *serial = data->correlationData;
    if (data->callbackSite == CUPTI_API_ENTER) {
        *serial = call->event == TRACE_IMPORT ? 0 : read_call(call, data);
        self.reached_driver |= *serial != 0;
        return;
    }
    CUresult result = *(const CUresult *)data->functionReturnValue;
    /* Only the driver can say what an import is, and only once it exists. */
    if (call->event == TRACE_IMPORT && result == CUDA_SUCCESS)
        *serial = read_call(call, data);

    const char *name = NULL;
    if (*serial) {
        agent_cu.get_error_name(result, &name);
        send_return(call, data, *serial, name);
    }
}

/* The runtime refuses some input itself, and drops empty copies. The driver never sees those. */
static void on_runtime_call(const agent_call *call, const CUpti_CallbackData *data)
{
    bool entering = data->callbackSite == CUPTI_API_ENTER;
    self.within = entering ? data->functionName : NULL;
    uint64_t serial = entering || self.reached_driver ? 0 : read_call(call, data);
    if (serial)
        send_return(call, data, serial,
                    agent_runtime_error_name(*(const int *)data->functionReturnValue));
    self.reached_driver = false;
}

static void on_context_end(const CUpti_ResourceData *data)
{
    trace_send(socket_path,
               &(trace_record){.event = TRACE_CONTEXT_ENDS, .context = (uintptr_t)data->context});
}

static void CUPTIAPI on_callback(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                 const void *data)
{
    (void)unused;
    if (self.busy)
        return;
    int programs_errno = errno;
    self.busy = true;
    const agent_call *call;
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API && (call = find_call(agent_driver_calls, id)))
        on_driver_call(call, data);
    else if (domain == CUPTI_CB_DOMAIN_RUNTIME_API && (call = find_call(agent_runtime_calls, id)))
        on_runtime_call(call, data);
    else if (domain == CUPTI_CB_DOMAIN_RESOURCE &&
             id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING)
        on_context_end(data);
    self.busy = false;
    errno = programs_errno;
}

static bool open_driver(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    return FIND(driver, "cuArray3DGetDescriptor_v2", agent_cu.get_descriptor) &&
           FIND(driver, "cuCtxGetDevice", agent_cu.get_device) &&
           FIND(driver, "cuDeviceGetName", agent_cu.get_device_name) &&
           FIND(driver, "cuGetErrorName", agent_cu.get_error_name) &&
           FIND(driver, "cuMipmappedArrayGetLevel", agent_cu.get_level) &&
           FIND(driver, "cuPointerGetAttributes", agent_cu.get_pointer_attributes);
}

/* The program's own copy comes first, since a process has room for one CUPTI only. */
static void *open_cupti(void)
{
    const char *chosen = getenv("TEXSURF_CUPTI");
    if (chosen && *chosen)
        return dlopen(chosen, RTLD_NOW);
    const char *soname = strrchr(TEXSURF_BUILD_CUPTI, '/') + 1;
    void *library = dlopen(soname, RTLD_NOW);
    return library ? library : dlopen(TEXSURF_BUILD_CUPTI, RTLD_NOW);
}

static void subscribe(trace_record *start)
{
    __typeof__(cuptiSubscribe) *subscribe_to;
    __typeof__(cuptiEnableCallback) *enable;
    __typeof__(cuptiGetResultString) *get_result_name;
    void *cupti = open_driver() ? open_cupti() : NULL;
    if (!FIND(cupti, "cuptiSubscribe", subscribe_to) ||
        !FIND(cupti, "cuptiEnableCallback", enable) ||
        !FIND(cupti, "cuptiGetResultString", get_result_name)) {
        SET_TEXT(start->trouble, "%s; name libcupti in TEXSURF_CUPTI", dlerror());
        return;
    }

    CUpti_SubscriberHandle subscriber;
    CUptiResult result = subscribe_to(&subscriber, on_callback, NULL);
    if (result != CUPTI_SUCCESS) {
        const char *name = "an unknown error";
        get_result_name(result, &name);
        SET_TEXT(start->trouble,
                 "CUPTI gave %s; it must suit the driver (name another in TEXSURF_CUPTI), and no "
                 "profiler may be using it",
                 name);
        return;
    }
    /* An older CUPTI refuses the functions that it does not know, and takes the others. */
    for (const agent_call *call = agent_driver_calls; call->id; call++)
        enable(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, call->id);
    for (const agent_call *call = agent_runtime_calls; call->id; call++)
        enable(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API, call->id);
    enable(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
}

/* The driver calls this as it starts, in the library that CUDA_INJECTION64_PATH names. */
__attribute__((visibility("default"))) int InitializeInjection(void)
{
    const char *path = getenv(TRACE_SOCKET_VARIABLE);
    if (!path || *socket_path)
        return 1;
    SET_TEXT(socket_path, "%s", path);

    trace_record start = {.event = TRACE_STARTED};
    SET_TEXT(start.call, "%s", program_invocation_short_name);
    subscribe(&start);
    trace_send(socket_path, &start);
    return 1;
}
