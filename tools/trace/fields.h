/* The driver's structs as JSON, under the names that cuda.h gives. NULL if memory is short. */
#ifndef TRACE_FIELDS_H
#define TRACE_FIELDS_H

#include "cli/message.h"
#include "trace/wire.h"

/* Handles and addresses are strings, since readers of JSON round large numbers. */
json_t *trace_json_address(uint64_t address);

json_t *trace_json_array(const trace_array *array);
json_t *trace_json_resource(const CUDA_RESOURCE_DESC *resource);
json_t *trace_json_sampler(const CUDA_TEXTURE_DESC *sampler);
json_t *trace_json_view(const CUDA_RESOURCE_VIEW_DESC *view);
json_t *trace_json_copy(const CUDA_MEMCPY3D *copy);
json_t *trace_json_map_entry(const CUarrayMapInfo *entry);

#endif
