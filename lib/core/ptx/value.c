#include "core/ptx/value.h"

static const txs_value unknown = {.other = true};

static bool is_in_object(txs_origin origin)
{
    return origin.object < TXS_FUNCTION;
}

static void escape_origin(txs_frame_memory *memory, txs_origin origin)
{
    if (origin.object == TXS_FUNCTION)
        return;
    bool *escaped = is_in_object(origin) ? &memory->objects.items[origin.object].escaped
                                         : &memory->words.items[origin.offset].escaped;
    memory->changed |= !*escaped;
    *escaped = true;
}

void txs_value_escape(txs_frame_memory *memory, const txs_value *value)
{
    for (uint32_t i = 0; i < value->count; i++)
        escape_origin(memory, value->origins[i]);
}

static bool add_origin(txs_frame_memory *memory, txs_value *value, txs_origin origin)
{
    for (uint32_t i = 0; i < value->count; i++) {
        txs_origin *known = &value->origins[i];
        if (known->object != origin.object)
            continue;
        if (known->offset == origin.offset || known->offset == TXS_ANY_OFFSET)
            return false;
        /* Two places in one object become any, or a pointer that walks would never settle. */
        if (is_in_object(origin)) {
            known->offset = TXS_ANY_OFFSET;
            return true;
        }
    }
    if (value->count < TXS_MAX_ORIGINS) {
        value->origins[value->count++] = origin;
        return true;
    }
    escape_origin(memory, origin);
    bool changed = !value->other;
    value->other = true;
    return changed;
}

bool txs_value_join(txs_frame_memory *memory, txs_value *value, const txs_value *more)
{
    bool changed = more->other && !value->other;
    value->other |= more->other;
    for (uint32_t i = 0; i < more->count; i++)
        changed |= add_origin(memory, value, more->origins[i]);
    return changed;
}

static int32_t add_offsets(int32_t a, int32_t b)
{
    int64_t sum = (int64_t)a + b;
    bool known = a != TXS_ANY_OFFSET && b != TXS_ANY_OFFSET && sum > INT32_MIN && sum <= INT32_MAX;
    return known ? (int32_t)sum : TXS_ANY_OFFSET;
}

txs_value txs_value_add(txs_frame_memory *memory, const txs_value *value, int32_t offset)
{
    txs_value sum = {.other = value->other};
    for (uint32_t i = 0; i < value->count; i++) {
        txs_origin origin = value->origins[i];
        if (!is_in_object(origin) && offset != 0) {
            escape_origin(memory, origin);
            sum.other = true;
        } else {
            origin.offset = add_offsets(origin.offset, offset);
            sum.origins[sum.count++] = origin;
        }
    }
    return sum;
}

txs_value txs_value_to_address(txs_frame_memory *memory, const txs_value *value)
{
    txs_value address = {.other = value->other};
    for (uint32_t i = 0; i < value->count; i++) {
        txs_origin origin = value->origins[i];
        if (origin.object == TXS_ARGUMENT)
            memory->words.items[origin.offset].dereferenced = true;
        else if (!is_in_object(origin))
            escape_origin(memory, origin);
        if (is_in_object(origin))
            address.origins[address.count++] = origin;
        else
            address.other = true;
    }
    return address;
}

/* The origins of one kind as another. The rest escape. */
static txs_value recast(txs_frame_memory *memory, const txs_value *value, uint32_t from,
                        uint32_t to)
{
    txs_value kept = {.other = value->other};
    for (uint32_t i = 0; i < value->count; i++) {
        txs_origin origin = value->origins[i];
        if (origin.object == from) {
            kept.origins[kept.count++] = (txs_origin){to, origin.offset};
        } else {
            escape_origin(memory, origin);
            kept.other = true;
        }
    }
    return kept;
}

txs_value txs_value_to_handle(txs_frame_memory *memory, const txs_value *value)
{
    return recast(memory, value, TXS_ARGUMENT, TXS_ARGUMENT);
}

txs_value txs_value_widen(txs_frame_memory *memory, const txs_value *value, int32_t offset)
{
    return recast(memory, value, offset ? TXS_HIGH_HALF : TXS_LOW_HALF, TXS_ARGUMENT);
}

/* For an access to half a word. */
static uint32_t half_at(txs_origin place, txs_transfer how)
{
    return add_offsets(place.offset, how.offset) % TXS_WORD_BYTES ? TXS_HIGH_HALF : TXS_LOW_HALF;
}

/*
 * The word of which an access covers all or half. Any other access moves pieces that we do not
 * follow, so the words that it touches escape, and this gives NULL.
 */
static txs_value *find_word(txs_frame_memory *memory, txs_origin place, txs_transfer how)
{
    const txs_frame_object *object = &memory->objects.items[place.object];
    int32_t offset = add_offsets(place.offset, how.offset);
    if (offset == TXS_ANY_OFFSET && object->has_any_word && how.bytes == TXS_WORD_BYTES &&
        !object->escaped)
        return &memory->words.items[object->first_word + object->words].value;
    if (offset < 0) {
        /* Floats at an index that varies are weights or sums, not a handle in disguise. */
        if (!how.is_float)
            escape_origin(memory, place);
        return NULL;
    }

    uint32_t first = (uint32_t)offset / TXS_WORD_BYTES;
    uint32_t last = ((uint32_t)offset + how.bytes - 1) / TXS_WORD_BYTES;
    bool is_followed = (how.bytes == TXS_WORD_BYTES || how.bytes == TXS_WORD_BYTES / 2) &&
                       (uint32_t)offset % how.bytes == 0;
    if (is_followed && first < object->words && !object->escaped)
        return &memory->words.items[object->first_word + first].value;
    for (uint32_t i = first; i <= last && i < object->words; i++) {
        txs_value *touched = &memory->words.items[object->first_word + i].value;
        txs_value_escape(memory, touched);
        memory->changed |= txs_value_join(memory, touched, &unknown);
    }
    return NULL;
}

txs_value txs_value_load(txs_frame_memory *memory, const txs_value *address, txs_transfer how)
{
    txs_value places = txs_value_to_address(memory, address);
    txs_value loaded = {.other = places.other};
    for (uint32_t i = 0; i < places.count; i++) {
        const txs_value *word = find_word(memory, places.origins[i], how);
        txs_value part = word ? *word : unknown;
        if (how.bytes < TXS_WORD_BYTES)
            part = recast(memory, &part, TXS_ARGUMENT, half_at(places.origins[i], how));
        txs_value_join(memory, &loaded, &part);
    }
    return loaded;
}

void txs_value_store(txs_frame_memory *memory, const txs_value *address, txs_transfer how,
                     const txs_value *value)
{
    txs_value places = txs_value_to_address(memory, address);
    if (places.other || places.count == 0)
        txs_value_escape(memory, value);
    for (uint32_t i = 0; i < places.count; i++) {
        txs_value *word = find_word(memory, places.origins[i], how);
        txs_value whole = *value;
        if (how.bytes < TXS_WORD_BYTES)
            whole = recast(memory, value, half_at(places.origins[i], how), TXS_ARGUMENT);
        if (word)
            memory->changed |= txs_value_join(memory, word, &whole);
        else
            txs_value_escape(memory, &whole);
    }
}

void txs_value_spread_escapes(txs_frame_memory *memory)
{
    for (uint32_t i = 0; i < memory->objects.size.count; i++) {
        const txs_frame_object *object = &memory->objects.items[i];
        uint32_t words = object->escaped ? object->words + object->has_any_word : 0;
        for (uint32_t word = 0; word < words; word++)
            txs_value_escape(memory, &memory->words.items[object->first_word + word].value);
        memory->steps -= 1 + words;
    }
}
