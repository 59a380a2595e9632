#include "trace/call.h"

#include "cli/video.h"
#include "core/base/arithmetic.h"
#include "trace/fields.h"

#include <texsurf/vulkan.h>

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#define SUMMARIZE(call, ...)                                                                       \
    snprintf((call)->made.summary.text, sizeof(call)->made.summary.text, __VA_ARGS__)

typedef struct inquiry {
    trace_call *call;
    trace_ledger *ledger;
    const texsurf_profile *profile;
    texsurf_report *report;
} inquiry;

/* One operand of a copy, or what a texture or a surface is made on. */
typedef struct place {
    texsurf_storage storage;
    cli_text name;
    trace_object *array; /* NULL for memory, and for an array that is unknown or gone. */
} place;

static void put(inquiry *inquiry, const char *key, json_t *value)
{
    inquiry->call->line = cli_json_set(inquiry->call->line, key, value);
}

/* A finding that needs the program's history, which the library's checks do not have. */
CLI_PRINTF(3) static void object_to(inquiry *inquiry, texsurf_rule rule, const char *format, ...)
{
    char text[512];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);

    texsurf_error finding = {.status = TEXSURF_E_INVALID, .rule = rule};
    snprintf(finding.message, sizeof finding.message, "%s [%s]", text, texsurf_rule_get_id(rule));
    texsurf_report_add_entry(inquiry->report, &finding, NULL);
}

static bool check_alive(inquiry *inquiry, const trace_object *object)
{
    trace_fate fate = trace_object_fate(object);
    if (fate != TRACE_ALIVE)
        object_to(inquiry, TEXSURF_RULE_FOREIGN_HANDLE,
                  "the handle is that of %s, which %s: keep it alive until its last use",
                  trace_object_name(object).text,
                  fate == TRACE_DESTROYED ? "has been destroyed" : "ended with its context");
    return fate == TRACE_ALIVE;
}

static place find_array(inquiry *inquiry, uint64_t handle)
{
    place found = {.storage = *TEXSURF_STORAGE(.kind = TEXSURF_STORAGE_UNKNOWN),
                   .name = {"an unknown array"}};
    trace_object *array = trace_ledger_find(inquiry->ledger, TRACE_ARRAY, 0, handle);
    if (!array)
        return found;
    found.name = trace_object_name(array);
    if (check_alive(inquiry, array)) {
        found.array = array;
        found.storage = trace_object_storage(array);
    }
    return found;
}

static place find_memory(const trace_memory *memory, const char *name)
{
    place found = {.storage = *TEXSURF_STORAGE(.kind = memory->kind, .base = memory->base,
                                               .size = memory->size, .memory_type = memory->type)};
    snprintf(found.name.text, sizeof found.name.text, "%s",
             memory->kind == TEXSURF_STORAGE_PAGEABLE ? "pageable memory" : name);
    return found;
}

/* With the keys of `texsurf dump`. Gives the bytes of its texels. */
static uint64_t put_desc(inquiry *inquiry, const trace_object *array)
{
    texsurf_array_desc desc;
    texsurf_level_info last;
    if (!trace_object_describe(array, &desc) ||
        texsurf_array_desc_get_level(&desc, desc.levels - 1, &last, sizeof last, NULL))
        return 0;
    texsurf_video_format video = cli_video_format_of_driver(array->array.desc.Format);
    texsurf_frame_desc frame = cli_frame_like(&desc, video);
    inquiry->call->made.summary = video ? cli_frame_text(&frame) : cli_desc_text(&desc);
    put(inquiry, "shape", json_string(texsurf_shape_get_name(desc.shape)));
    put(inquiry, "width", json_integer(desc.width));
    put(inquiry, "height", json_integer(desc.height));
    put(inquiry, "depth", json_integer(desc.depth));
    put(inquiry, "layers", json_integer(desc.layers));
    put(inquiry, "levels", json_integer(desc.levels));
    put(inquiry, "format",
        json_string(video ? texsurf_video_format_get_name(video)
                          : texsurf_format_get_name(desc.format)));
    uint64_t bytes = TXS_MAX(last.offset + last.bytes, cli_frame_bytes(&frame));
    put(inquiry, "bytes", json_integer((json_int_t)bytes));
    return bytes;
}

static void put_backing(inquiry *inquiry, texsurf_backing backing)
{
    trace_object *made = &inquiry->call->made;
    texsurf_storage storage = trace_object_storage(made);
    texsurf_tiling tiling;
    if (texsurf_storage_get_tiling(&storage, &tiling, sizeof tiling, NULL) == TEXSURF_OK)
        made->tile_count = tiling.tiles;
    cli_text desc = made->summary;
    SUMMARIZE(inquiry->call, "%s %.110s", texsurf_backing_get_name(backing), desc.text);
    put(inquiry, "backing", json_string(texsurf_backing_get_name(backing)));
}

static void begin_array(inquiry *inquiry)
{
    trace_object *made = &inquiry->call->made;
    const trace_array *array = &inquiry->call->record.array;
    made->array = *array;
    uint64_t bytes = put_desc(inquiry, made);
    put(inquiry, "descriptor", trace_json_array(array));
    if (made->made_by == TRACE_IMPORT)
        return;

    bool unbacked = array->desc.Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING);
    made->bytes = unbacked ? 0 : bytes;
    if (unbacked)
        put_backing(inquiry, array->desc.Flags & CUDA_ARRAY3D_SPARSE ? TEXSURF_BACKING_SPARSE
                                                                     : TEXSURF_BACKING_DEFERRED);
    if (array->mipmapped)
        texsurf_check_raw_mipmapped(inquiry->profile, &array->desc, sizeof array->desc,
                                    array->levels, inquiry->report, NULL);
    else
        texsurf_check_raw_array(inquiry->profile, &array->desc, sizeof array->desc, inquiry->report,
                                NULL);
}

static void begin_memory(inquiry *inquiry)
{
    trace_call *call = inquiry->call;
    const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *memory = &call->record.memory.desc;
    call->made.memory = call->record.memory;
    SUMMARIZE(call, "%s%llu bytes",
              memory->flags & CUDA_EXTERNAL_MEMORY_DEDICATED ? "dedicated, " : "", memory->size);
}

/* Of the findings on a shared layout, only that on the offset holds without Vulkan. */
static bool needs_vulkan(const texsurf_error *finding)
{
    return finding->rule == TEXSURF_RULE_SHARED_LAYOUT &&
           strncmp(finding->message, "offset ", strlen("offset ")) != 0;
}

static void check_import(inquiry *inquiry, const trace_external *memory,
                         const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC *desc)
{
    texsurf_report *all;
    if (texsurf_report_create(&all, NULL) != TEXSURF_OK)
        return;
    texsurf_check_raw_import(inquiry->profile, memory ? &memory->desc : NULL, sizeof memory->desc,
                             desc, sizeof *desc, NULL, all, NULL);
    const texsurf_error *finding;
    for (size_t i = 0; (finding = texsurf_report_get_entry(all, i)); i++) {
        if (!memory || !memory->is_own || !needs_vulkan(finding))
            texsurf_report_add_entry(inquiry->report, finding, NULL);
    }
    texsurf_report_release(all);
}

static void begin_mapping(inquiry *inquiry)
{
    trace_call *call = inquiry->call;
    const CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC *desc = &call->record.mapping.desc;
    call->made.made_by = TRACE_IMPORT;
    call->made.array = (trace_array){desc->arrayDesc, true, desc->numLevels};
    put_desc(inquiry, &call->made);
    put(inquiry, "descriptor", trace_json_array(&call->made.array));
    put(inquiry, "offset", json_integer((json_int_t)desc->offset));
    const trace_object *memory =
        trace_ledger_find(inquiry->ledger, TRACE_MEMORY, 0, call->record.mapping.memory);
    if (memory)
        put(inquiry, "on", json_string(trace_object_name(memory).text));
    check_import(inquiry, memory ? &memory->memory : NULL, desc);
}

static void begin_semaphore(inquiry *inquiry)
{
    trace_call *call = inquiry->call;
    call->made.is_timeline = call->record.is_timeline;
    SUMMARIZE(call, "%s", call->made.is_timeline ? "timeline" : "binary");
}

static void begin_signal(inquiry *inquiry)
{
    trace_call *call = inquiry->call;
    uint64_t value = call->record.signal.value;
    trace_object *semaphore =
        trace_ledger_find(inquiry->ledger, TRACE_SEMAPHORE, 0, call->record.signal.semaphore);
    SUMMARIZE(call, "value %" PRIu64, value);
    if (!semaphore)
        return;
    put(inquiry, "object", json_string(trace_object_name(semaphore).text));
    if (!semaphore->is_timeline && value)
        object_to(inquiry, TEXSURF_RULE_SEMAPHORE_VALUE,
                  "value is %" PRIu64 "; a binary semaphore has none: pass 0, or import a "
                  "timeline as TIMELINE_SEMAPHORE_FD",
                  value);
    if (semaphore->is_timeline && value <= semaphore->signalled)
        object_to(inquiry, TEXSURF_RULE_SEMAPHORE_VALUE,
                  "value is %" PRIu64 "; the timeline will have reached %" PRIu64
                  ", and must rise: signal more, or import a binary semaphore as OPAQUE_FD",
                  value, semaphore->signalled);
    semaphore->signalled = value;
}

static void begin_pool(inquiry *inquiry)
{
    trace_call *call = inquiry->call;
    uint64_t size = call->made.pool_bytes = call->record.pool.size;
    SUMMARIZE(call, "%" PRIu64 " tiles%s", size / TEXSURF_TILE_BYTES,
              call->record.pool.on_host ? " on the host" : "");
    if (size == 0 || size % (2 << 20) != 0)
        object_to(inquiry, TEXSURF_RULE_TILE_RANGE,
                  "size is %" PRIu64 " bytes; a pool has a multiple of 2 MiB: round it up", size);
}

/* Kernels are not seen, so this is the last moment to warn of one that uses such an array. */
static void check_unmapping(inquiry *inquiry, const trace_object *array)
{
    if (!array || !(array->array.desc.Flags & CUDA_ARRAY3D_DEFERRED_MAPPING))
        return;
    const trace_object *user;
    TAILQ_FOREACH(user, &inquiry->ledger->undestroyed, undestroyed)
    {
        if (user->array_number == array->number && user->fate == TRACE_ALIVE)
            break;
    }
    if (user)
        object_to(inquiry, TEXSURF_RULE_TILE_HOLE,
                  "%s is deferred and %s is still on it; a kernel that uses that now ends the "
                  "context: destroy it first, or map the array anew without unmapping it",
                  trace_object_name(array).text, trace_object_name(user).text);
}

/* Every tile pool is seen as it is made, so a handle that is not known is none. */
static void begin_tiles(inquiry *inquiry)
{
    trace_call *call = inquiry->call;
    const CUarrayMapInfo *entry = &call->record.tiles.entry;
    place array = find_array(inquiry, (uintptr_t)entry->resource.array);
    const trace_object *pool =
        trace_ledger_find(inquiry->ledger, TRACE_POOL, 0, entry->memHandle.memHandle);
    call->subject = trace_object_hold(array.array);
    if (entry->memOperationType == CU_MEM_OPERATION_TYPE_UNMAP)
        SUMMARIZE(call, "unmap in %.50s", array.name.text);
    else
        SUMMARIZE(call, "map %.50s into %.50s", pool ? trace_object_name(pool).text : "memory",
                  array.name.text);
    put(inquiry, "array", json_string(array.name.text));
    put(inquiry, "entry", trace_json_map_entry(entry));
    texsurf_check_raw_mapping(
        inquiry->profile, entry, sizeof *entry, call->record.tiles.count, call->record.tiles.device,
        &array.storage,
        TEXSURF_STORAGE(.kind = pool ? TEXSURF_STORAGE_TILE_POOL : TEXSURF_STORAGE_DEVICE,
                        .size = pool ? pool->pool_bytes : 0),
        inquiry->report, NULL);
    if (entry->memOperationType == CU_MEM_OPERATION_TYPE_UNMAP)
        check_unmapping(inquiry, array.array);
}

static void begin_level(inquiry *inquiry)
{
    trace_call *call = inquiry->call;
    uint32_t level = call->record.level.number;
    place chain = find_array(inquiry, call->record.level.chain);
    SUMMARIZE(call, "level %u of %.80s", level, chain.name.text);
    put(inquiry, "array", json_string(chain.name.text));
    put(inquiry, "level", json_integer(level));

    texsurf_array_desc desc;
    if (!chain.array || !trace_object_describe(chain.array, &desc))
        return;
    if (chain.storage.kind != TEXSURF_STORAGE_MIPMAPPED) {
        object_to(inquiry, TEXSURF_RULE_HANDLE_KIND,
                  "%s is a CUarray; only a CUmipmappedArray has levels: use it as it is",
                  chain.name.text);
    } else if (level >= desc.levels) {
        object_to(inquiry, TEXSURF_RULE_LEVEL_RANGE,
                  "level is %u; %s has levels 0 to %u: use one of those", level, chain.name.text,
                  desc.levels - 1);
    } else {
        call->made.chain = call->subject = trace_object_hold(chain.array);
        call->made.array = chain.array->array;
        call->made.level = level;
        put_desc(inquiry, &call->made);
    }
}

static place begin_binding(inquiry *inquiry)
{
    const trace_binding *binding = &inquiry->call->record.binding;
    CUresourcetype type = binding->resource.resType;
    place found = type == CU_RESOURCE_TYPE_LINEAR ? find_memory(&binding->memory, "linear memory")
                  : type == CU_RESOURCE_TYPE_PITCH2D
                      ? find_memory(&binding->memory, "pitched memory")
                      : find_array(inquiry, (uintptr_t)binding->resource.res.array.hArray);
    inquiry->call->made.array_number = found.array ? found.array->number : 0;
    SUMMARIZE(inquiry->call, "on %.80s", found.name.text);
    put(inquiry, "on", json_string(found.name.text));
    put(inquiry, "resource", trace_json_resource(&binding->resource));
    return found;
}

static void begin_texture(inquiry *inquiry)
{
    const trace_binding *binding = &inquiry->call->record.binding;
    place on = begin_binding(inquiry);
    put(inquiry, "sampler", trace_json_sampler(&binding->sampler));
    if (binding->has_view)
        put(inquiry, "view", trace_json_view(&binding->view));

    CUarray_format format =
        on.array ? on.array->array.desc.Format : binding->resource.res.linear.format;
    /* The driver's classic integer formats come first. */
    if (binding->by_runtime && !binding->asks_to_normalize && format &&
        format <= CU_AD_FORMAT_SIGNED_INT32 &&
        binding->sampler.filterMode == CU_TR_FILTER_MODE_LINEAR)
        object_to(
            inquiry, TEXSURF_RULE_FILTER_INTEGER,
            "filterMode is linear and integers are read as they are, which the runtime refuses: "
            "read them as normalized floats, or make the texture with cuTexObjectCreate");
    if (binding->asks_to_normalize &&
        (format == CU_AD_FORMAT_UNSIGNED_INT32 || format == CU_AD_FORMAT_SIGNED_INT32 ||
         format == CU_AD_FORMAT_HALF || format == CU_AD_FORMAT_FLOAT))
        object_to(inquiry, TEXSURF_RULE_NORMALIZED_32,
                  "readMode is cudaReadModeNormalizedFloat and the format is %s; only integers of "
                  "8 and 16 bits are normalized: use cudaReadModeElementType",
                  texsurf_driver_format_get_name(format));
    texsurf_check_raw_texture(inquiry->profile, &binding->resource, sizeof binding->resource,
                              &binding->sampler, sizeof binding->sampler,
                              binding->has_view ? &binding->view : NULL, sizeof binding->view,
                              &on.storage, inquiry->report, NULL);
}

static void begin_surface(inquiry *inquiry)
{
    const CUDA_RESOURCE_DESC *resource = &inquiry->call->record.binding.resource;
    place on = begin_binding(inquiry);
    texsurf_check_raw_surface(inquiry->profile, resource, sizeof *resource, &on.storage,
                              inquiry->report, NULL);
}

static void count_in_bytes(trace_copy *copy, const trace_object *array)
{
    texsurf_array_desc desc;
    if (!copy->width_in_texels || !array || !trace_object_describe(array, &desc))
        return;
    texsurf_format_info format = cli_format_info(desc.format);
    CUDA_MEMCPY3D *fields = &copy->fields;
    size_t *across[] = {
        &fields->WidthInBytes,
        fields->srcMemoryType == CU_MEMORYTYPE_ARRAY ? &fields->srcXInBytes : NULL,
        fields->dstMemoryType == CU_MEMORYTYPE_ARRAY ? &fields->dstXInBytes : NULL,
        copy->pitch_in_texels ? &fields->srcPitch : NULL,
        copy->pitch_in_texels ? &fields->dstPitch : NULL,
    };
    for (size_t i = 0; i < CLI_COUNT(across); i++) {
        if (across[i])
            *across[i] = txs_divide_up(*across[i], format.block_edge) * format.block_bytes;
    }
    fields->Height = txs_divide_up(fields->Height, format.block_edge);
}

static void begin_copy(inquiry *inquiry)
{
    trace_copy *copy = &inquiry->call->record.copy;
    const CUDA_MEMCPY3D *fields = &copy->fields;
    place from = fields->srcMemoryType == CU_MEMORYTYPE_ARRAY
                     ? find_array(inquiry, (uintptr_t)fields->srcArray)
                     : find_memory(&copy->source, "memory");
    place to = fields->dstMemoryType == CU_MEMORYTYPE_ARRAY
                   ? find_array(inquiry, (uintptr_t)fields->dstArray)
                   : find_memory(&copy->target, "memory");
    count_in_bytes(copy, to.array ? to.array : from.array);
    SUMMARIZE(inquiry->call, "%.50s to %.50s", from.name.text, to.name.text);
    put(inquiry, "from", json_string(from.name.text));
    put(inquiry, "to", json_string(to.name.text));
    put(inquiry, "copy", trace_json_copy(fields));
    texsurf_check_raw_copy(inquiry->profile, fields, sizeof *fields, &to.storage, &from.storage,
                           inquiry->report, NULL);
}

static void object_to_unknown(inquiry *inquiry, trace_event made_by, uint64_t handle)
{
    const trace_object *other;
    TAILQ_FOREACH(other, &inquiry->ledger->undestroyed, undestroyed)
    {
        if (other->made_by == made_by && other->handle == handle && other->fate == TRACE_ALIVE)
            break;
    }
    if (other)
        object_to(inquiry, TEXSURF_RULE_OBJECT_CONTEXT,
                  "the handle is that of %s, in another context than the current one: make its "
                  "own current",
                  trace_object_name(other).text);
    else
        object_to(inquiry, TEXSURF_RULE_FOREIGN_HANDLE,
                  "the handle is 0x%" PRIx64 ", which no call has given: pass one that is alive",
                  handle);
}

/* It ends now, since another thread may be given its handle before this call has returned. */
static void begin_destroy(inquiry *inquiry)
{
    trace_call *call = inquiry->call;
    trace_event made_by = call->record.destroy.made_by;
    uint64_t handle = call->record.destroy.handle;
    trace_object *object =
        trace_ledger_find(inquiry->ledger, made_by, call->record.context, handle);
    put(inquiry, "handle", trace_json_address(handle));
    if (!object) {
        if (handle)
            object_to_unknown(inquiry, made_by, handle);
        return;
    }
    put(inquiry, "object", json_string(trace_object_name(object).text));
    if (object->chain) {
        object_to(inquiry, TEXSURF_RULE_HANDLE_KIND,
                  "the handle is that of %s, which its chain owns: destroy the chain alone",
                  trace_object_name(object).text);
    } else if (check_alive(inquiry, object)) {
        call->subject = trace_object_hold(object);
        trace_ledger_set_fate(inquiry->ledger, object, TRACE_DESTROYED);
    }
}

static const struct {
    const char *name;
    void (*begin)(inquiry *inquiry);
} events[TRACE_EVENTS] = {
    [TRACE_ARRAY] = {"array", begin_array},
    [TRACE_IMPORT] = {"import", begin_array},
    [TRACE_LEVEL] = {"level", begin_level},
    [TRACE_TEXTURE] = {"texture", begin_texture},
    [TRACE_SURFACE] = {"surface", begin_surface},
    [TRACE_COPY] = {"copy", begin_copy},
    [TRACE_DESTROY] = {"destroy", begin_destroy},
    [TRACE_MAPPING] = {"import", begin_mapping},
    [TRACE_MEMORY] = {"memory", begin_memory},
    [TRACE_SEMAPHORE] = {"semaphore", begin_semaphore},
    [TRACE_SIGNAL] = {"signal", begin_signal},
    [TRACE_POOL] = {"pool", begin_pool},
    [TRACE_TILES] = {"tiles", begin_tiles},
};

static bool driver_insists(texsurf_rule rule)
{
    texsurf_rule_info info;
    texsurf_rule_get_info(rule, &info, sizeof info);
    return info.source == TEXSURF_RULE_SOURCE_DRIVER;
}

/*
 * A failure is put down to the driver's own rules if any is broken, and else to the others, some of
 * which the runtime enforces. Not to wrap with texel coordinates: every zeroed sampler has that.
 */
static json_t *list_findings(const texsurf_report *report)
{
    const texsurf_error *entry;
    bool any_of_driver = false;
    for (size_t i = 0; (entry = texsurf_report_get_entry(report, i)); i++)
        any_of_driver |= driver_insists(entry->rule);

    json_t *findings = json_array();
    for (size_t i = 0; (entry = texsurf_report_get_entry(report, i)); i++) {
        bool suspect = any_of_driver ? driver_insists(entry->rule)
                                     : entry->rule != TEXSURF_RULE_ADDRESS_NORMALIZED;
        findings = cli_json_append(
            findings, json_pack("{s:s?, s:o, s:b}", "rule", texsurf_rule_get_id(entry->rule),
                                "message", cli_json_text(entry->message), "can_fail", suspect));
    }
    return findings;
}

void trace_call_begin(trace_call *call, trace_ledger *ledger, const texsurf_profile *profile)
{
    const trace_record *record = &call->record;
    inquiry inquiry = {call, ledger, profile, NULL};
    call->made = (trace_object){.made_by = record->event, .context = record->context};
    call->subject = NULL;
    call->line = NULL;
    if (texsurf_report_create(&inquiry.report, NULL) != TEXSURF_OK)
        return;

    call->line =
        json_pack("{s:s, s:i, s:i, s:o, s:o}", "event", events[record->event].name, "pid",
                  record->pid, "thread", record->thread, "context",
                  trace_json_address(record->context), "call", cli_json_text(record->call));
    if (*record->within)
        put(&inquiry, "within", cli_json_text(record->within));
    if (*record->trouble)
        object_to(&inquiry, TEXSURF_RULE_FORMAT, "%s", record->trouble);
    events[record->event].begin(&inquiry);
    put(&inquiry, "summary", json_string(call->made.summary.text));
    put(&inquiry, "broken", list_findings(inquiry.report));
    texsurf_report_release(inquiry.report);
}

static json_t *book(trace_call *call, trace_ledger *ledger, uint64_t handle)
{
    json_t *line = cli_json_set(call->line, "handle", trace_json_address(handle));
    if (call->made.made_by == TRACE_LEVEL && !call->made.chain)
        return line;
    call->made.handle = handle;
    trace_object *object = trace_ledger_add(ledger, &call->made);
    return cli_json_set(line, "object",
                        object ? json_string(trace_object_name(object).text) : NULL);
}

json_t *trace_call_end(trace_call *call, trace_ledger *ledger, const trace_record *returned)
{
    bool succeeded = returned && !returned->returned.failed;
    trace_event event = call->record.event;
    /* The runtime answers an empty array with success and no handle. */
    bool gave = succeeded && event <= TRACE_SURFACE && returned->returned.handle;
    json_t *line = gave ? book(call, ledger, returned->returned.handle) : call->line;
    if (event == TRACE_DESTROY && call->subject && !succeeded)
        trace_ledger_set_fate(ledger, call->subject, TRACE_ALIVE);
    if (event == TRACE_TILES && call->subject && succeeded) {
        texsurf_storage array = trace_object_storage(call->subject);
        texsurf_storage_note_mapping(&array, &call->record.tiles.entry, sizeof(CUarrayMapInfo),
                                     NULL);
    }
    trace_object_drop(call->subject);

    line = cli_json_set(line, "ok", json_boolean(succeeded));
    return cli_json_set(line, "result", returned ? cli_json_text(returned->call) : json_null());
}
