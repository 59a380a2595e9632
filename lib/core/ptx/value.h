/* What a register, or 8 bytes of a variable, may hold, as far as that matters to handles. */
#ifndef TXS_CORE_PTX_VALUE_H
#define TXS_CORE_PTX_VALUE_H

#include "core/base/vector.h"

enum {
    TXS_WORD_BYTES = 8,
    TXS_MAX_ORIGINS = 8 /* Enough for a choice among a cube's faces or a volume's octants. */
};

#define TXS_ARGUMENT UINT32_MAX
#define TXS_HIGH_HALF (UINT32_MAX - 1)
#define TXS_LOW_HALF (UINT32_MAX - 2)
#define TXS_FUNCTION (UINT32_MAX - 3)
#define TXS_ANY_OFFSET INT32_MIN

/*
 * An address in an object. For TXS_ARGUMENT, what word `offset` held at the launch; for the
 * two halves, 32 bits of that; for TXS_FUNCTION, the address of the function with that number.
 */
typedef struct txs_origin {
    uint32_t object;
    int32_t offset;
} txs_origin;

/* All zeros is a value that nothing has reached yet. */
typedef struct txs_value {
    uint16_t count;
    bool other; /* It may also be something else. */
    txs_origin origins[TXS_MAX_ORIGINS];
} txs_value;

/* One call's copy of a variable. */
typedef struct txs_frame_object {
    uint32_t first_word;
    uint32_t words;
    bool escaped;      /* Code that we cannot see may read and write it. */
    bool has_any_word; /* One word more follows, which a load at an unknown offset gives. */
} txs_frame_object;

typedef struct txs_word {
    txs_value value;
    /* What became of the argument that it held at the launch, if it held one. */
    bool escaped;
    bool dereferenced;
} txs_word;

/* A store never replaces what a word may hold, but adds to it, so the order of ops is no matter. */
typedef struct txs_frame_memory {
    TXS_VECTOR(txs_frame_object) objects;
    TXS_VECTOR(txs_word) words;
    int64_t steps; /* That are left. */
    bool changed;
} txs_frame_memory;

/* Add to what a value may be. What does not fit escapes. True if the value changed. */
bool txs_value_join(txs_frame_memory *memory, txs_value *value, const txs_value *more);

/* The value is lost from sight, and so is all that can be reached through it. */
void txs_value_escape(txs_frame_memory *memory, const txs_value *value);

/* The value as a handle: it is left with just the arguments that it may be. */
txs_value txs_value_to_handle(txs_frame_memory *memory, const txs_value *value);

/* The value plus a number, which may be TXS_ANY_OFFSET. A handle does not survive that. */
txs_value txs_value_add(txs_frame_memory *memory, const txs_value *value, int32_t offset);

/* The arguments of which the value is the half at byte 0 or 4. */
txs_value txs_value_widen(txs_frame_memory *memory, const txs_value *value, int32_t offset);

/* The value as an address. An argument that is used as one is marked, and followed no further. */
txs_value txs_value_to_address(txs_frame_memory *memory, const txs_value *value);

/* How memory is read or written. */
typedef struct txs_transfer {
    int32_t offset;
    uint32_t bytes;
    bool is_float;
} txs_transfer;

txs_value txs_value_load(txs_frame_memory *memory, const txs_value *address, txs_transfer how);
void txs_value_store(txs_frame_memory *memory, const txs_value *address, txs_transfer how,
                     const txs_value *value);

/* Let the content of every escaped object escape. */
void txs_value_spread_escapes(txs_frame_memory *memory);

#endif
