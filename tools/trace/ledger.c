#include "trace/ledger.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

static bool is_array(trace_event made_by)
{
    return made_by <= TRACE_LEVEL;
}

static trace_event kind_of(const trace_object *object)
{
    return is_array(object->made_by) ? TRACE_ARRAY : object->made_by;
}

/* Textures and surfaces are small numbers, which each context counts anew. The rest are addresses.
 */
static int compare_handles(const void *left, const void *right)
{
    uint64_t keys[2][3];
    for (int i = 0; i < 2; i++) {
        const trace_object *object = i ? right : left;
        keys[i][0] = object->handle;
        keys[i][1] = kind_of(object);
        keys[i][2] = object->made_by < TRACE_TEXTURE ? 0 : object->context;
    }
    for (int part = 0; part < 3; part++) {
        if (keys[0][part] != keys[1][part])
            return keys[0][part] < keys[1][part] ? -1 : 1;
    }
    return 0;
}

trace_object *trace_object_hold(trace_object *object)
{
    if (object)
        object->references++;
    return object;
}

void trace_object_drop(trace_object *object)
{
    while (object && --object->references == 0) {
        trace_object *chain = object->chain;
        free(object->resident);
        free(object);
        object = chain;
    }
}

static void drop_node(void *object)
{
    trace_object_drop(object);
}

void trace_ledger_open(trace_ledger *ledger)
{
    *ledger = (trace_ledger){0};
    TAILQ_INIT(&ledger->undestroyed);
}

void trace_ledger_close(trace_ledger *ledger)
{
    for (trace_object *object = TAILQ_FIRST(&ledger->undestroyed), *next; object; object = next) {
        next = TAILQ_NEXT(object, undestroyed);
        trace_object_drop(object);
    }
    tdestroy(ledger->by_handle, drop_node);
}

static bool is_owned(const trace_object *object)
{
    return object->made_by == TRACE_ARRAY || object->made_by >= TRACE_TEXTURE;
}

void trace_ledger_set_fate(trace_ledger *ledger, trace_object *object, trace_fate fate)
{
    trace_fate before = object->fate;
    object->fate = fate;
    if (!is_owned(object) || fate == before)
        return;

    ledger->bytes += fate == TRACE_ALIVE ? object->bytes : 0;
    ledger->bytes -= before == TRACE_ALIVE ? object->bytes : 0;
    if (ledger->bytes > ledger->peak_bytes)
        ledger->peak_bytes = ledger->bytes;

    if (before == TRACE_DESTROYED) {
        trace_object_hold(object);
        TAILQ_INSERT_TAIL(&ledger->undestroyed, object, undestroyed);
    } else if (fate == TRACE_DESTROYED) {
        TAILQ_REMOVE(&ledger->undestroyed, object, undestroyed);
        trace_object_drop(object);
    }
}

static uint64_t next_number(trace_ledger *ledger, const trace_object *object)
{
    return object->chain ? object->chain->number : ++ledger->counts[kind_of(object)];
}

trace_object *trace_ledger_add(trace_ledger *ledger, const trace_object *fields)
{
    trace_object *object = malloc(sizeof *object);
    if (!object)
        return NULL;
    *object = *fields;
    trace_object **node = tsearch(object, &ledger->by_handle, compare_handles);
    if (!node) {
        free(object);
        return NULL;
    }
    object->references = 1;
    object->number = next_number(ledger, object);
    trace_object_hold(object->chain);
    /* Without the table, only the holes go unseen. */
    if (object->tile_count)
        object->resident = calloc(object->tile_count, 1);
    if (*node != object) {
        trace_object_drop(*node);
        *node = object;
    }
    object->fate = TRACE_DESTROYED;
    trace_ledger_set_fate(ledger, object, TRACE_ALIVE);
    return object;
}

trace_object *trace_ledger_find(trace_ledger *ledger, trace_event made_by, uint64_t context,
                                uint64_t handle)
{
    trace_object key = {.made_by = made_by, .context = context, .handle = handle};
    trace_object **node = tfind(&key, &ledger->by_handle, compare_handles);
    return node ? *node : NULL;
}

void trace_ledger_end_context(trace_ledger *ledger, uint64_t context)
{
    trace_object *object;
    TAILQ_FOREACH(object, &ledger->undestroyed, undestroyed)
    {
        if (object->context == context)
            trace_ledger_set_fate(ledger, object, TRACE_ABANDONED);
    }
}

trace_fate trace_object_fate(const trace_object *object)
{
    return object->chain ? object->chain->fate : object->fate;
}

cli_text trace_object_name(const trace_object *object)
{
    static const char *const nouns[TRACE_EVENTS] = {
        [TRACE_ARRAY] = "array",         [TRACE_MEMORY] = "memory",   [TRACE_POOL] = "pool",
        [TRACE_SEMAPHORE] = "semaphore", [TRACE_TEXTURE] = "texture", [TRACE_SURFACE] = "surface"};
    cli_text name;
    if (object->chain)
        snprintf(name.text, sizeof name.text, "array %" PRIu64 " level %u", object->number,
                 object->level);
    else
        snprintf(name.text, sizeof name.text, "%s %" PRIu64, nouns[kind_of(object)],
                 object->number);
    return name;
}

texsurf_storage trace_object_storage(const trace_object *object)
{
    const trace_array *array = &object->array;
    texsurf_storage storage = *TEXSURF_STORAGE(.kind = TEXSURF_STORAGE_ARRAY, .desc = &array->desc,
                                               .desc_size = sizeof array->desc,
                                               .levels = array->levels, .level = object->level);
    const trace_object *whole = object->chain ? object->chain : object;
    storage.resident = whole->resident;
    storage.tile_count = whole->tile_count;
    if (array->mipmapped)
        storage.kind = object->chain ? TEXSURF_STORAGE_LEVEL : TEXSURF_STORAGE_MIPMAPPED;
    return storage;
}

bool trace_object_describe(const trace_object *object, texsurf_array_desc *out)
{
    texsurf_storage storage = trace_object_storage(object);
    return texsurf_storage_get_desc(&storage, out, sizeof *out, NULL) == TEXSURF_OK;
}
