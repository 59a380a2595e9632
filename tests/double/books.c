#include "double/books.h"

record *living[KINDS];

static record *dead;
static unsigned abandoned;

static const char *const kind_names[] = {
    "context", "stream", "event",    "memory",           "array", "mipmapped array", "texture",
    "surface", "module", "function", "shareable memory", "pool",  "linker",          "semaphore",
};

static void link_record(record **list, record *record)
{
    record->previous = NULL;
    record->next = *list;
    if (*list)
        (*list)->previous = record;
    *list = record;
}

static void unlink_record(record **list, record *record)
{
    *(record->previous ? &record->previous->next : list) = record->next;
    if (record->next)
        record->next->previous = record->previous;
}

void *allocate(size_t size)
{
    void *bytes = calloc(1, size);
    if (!bytes)
        abort();
    return bytes;
}

void *open_record(kind kind, size_t size)
{
    record *opened = allocate(size);
    *opened = (record){.kind = kind, .alive = true, .context = current_context()};
    link_record(&living[kind], opened);
    return opened;
}

void *open_part(kind kind, size_t size, record *owner)
{
    record *part = open_record(kind, size);
    part->context = owner->context;
    part->owner = part->reads = owner;
    owner->parts++;
    return part;
}

static void bury(record *record)
{
    unlink_record(&living[record->kind], record);
    link_record(&dead, record);
    record->alive = false;
    free(record->data);
    record->data = NULL;
}

void close_record(record *closed)
{
    for (kind kind = 0; kind < KINDS && closed->parts; kind++) {
        FOR_EACH(part, kind)
        {
            if (part->owner != closed)
                continue;
            bury(part);
            if (--closed->parts == 0)
                break;
        }
    }
    bury(closed);
}

void reopen_record(record *record)
{
    unlink_record(&dead, record);
    link_record(&living[record->kind], record);
    record->alive = true;
}

void close_contents(CUcontext context, bool leaked)
{
    for (kind kind = 0; kind < KINDS; kind++) {
        FOR_EACH(left, kind)
        {
            if (left->context != context)
                continue;
            abandoned += leaked && !left->owner && left->kind != KIND_CONTEXT;
            bury(left);
        }
    }
}

bool is_usable(const void *handle, kind kind)
{
    const record *record = handle;
    if (!record || record->kind != kind || !record->alive)
        mistake("no live %s", kind_names[kind]);
    else if (kind != KIND_CONTEXT && record->context != current_context())
        mistake("the %s of another context", kind_names[kind]);
    else
        return true;
    return false;
}

CUresult destroy(void *handle, kind kind, CUresult outcome)
{
    record *record = handle;
    if (!is_usable(record, kind))
        return CUDA_ERROR_INVALID_HANDLE;
    if (record->owner)
        return mistake("the %s is part of a %s", kind_names[kind], kind_names[record->owner->kind]);
    if (record->uses)
        mistake("queued work still uses the %s", kind_names[kind]);
    close_record(record);
    return outcome;
}

unsigned double_handles(void)
{
    CONTROL();
    unsigned count = abandoned;
    for (kind kind = 0; kind < KINDS; kind++) {
        FOR_EACH(found, kind)
        {
            count += !found->owner;
        }
    }
    return count;
}

bool double_is_busy(const void *array_or_address)
{
    CONTROL();
    const memory *found = find_memory((uintptr_t)array_or_address);
    return (found ? &found->base : (const record *)array_or_address)->uses > 0;
}
