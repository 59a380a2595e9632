/* The agent: a library that the driver loads into the traced program, and that CUPTI calls. */
#ifndef TRACE_AGENT_H
#define TRACE_AGENT_H

#include "trace/wire.h"

#include <cupti.h>

/* Fill in a record from a call's parameters, and give it to agent_announce() if it is of use. */
typedef void agent_reader(trace_record *record, const void *params);

/* A function to watch. If its event gives a handle, its first parameter points to that. */
typedef struct agent_call {
    CUpti_CallbackId id;
    trace_event event;
    agent_reader *read;
} agent_call;

/* Both end with a row of zeros. */
extern const agent_call agent_driver_calls[], agent_runtime_calls[];

void agent_announce(trace_record *record);

/* Whether `reader` was given this thread's last watched call. */
bool agent_follows(agent_reader *reader);

/* These ask the driver about the memory that the record names, and then announce it. */
void agent_announce_binding(trace_record *record);
void agent_announce_copy(trace_record *record);

/* The driver's functions that the agent calls itself. */
typedef struct agent_driver {
    __typeof__(cuArray3DGetDescriptor) *get_descriptor;
    __typeof__(cuCtxGetDevice) *get_device;
    __typeof__(cuDeviceGetName) *get_device_name;
    __typeof__(cuGetErrorName) *get_error_name;
    __typeof__(cuMipmappedArrayGetLevel) *get_level;
    __typeof__(cuPointerGetAttributes) *get_pointer_attributes;
} agent_driver;

extern agent_driver agent_cu;

/* NULL for one that the watched calls are not known to give. */
const char *agent_runtime_error_name(int error);

static inline uint64_t agent_handle_given(const void *params)
{
    return **(uint64_t *const *)params;
}

#endif
