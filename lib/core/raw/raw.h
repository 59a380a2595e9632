/* The rules for the driver's own descriptors: ours, once they are decoded, and some more. */
#ifndef TXS_CORE_RAW_RAW_H
#define TXS_CORE_RAW_RAW_H

#include "core/check/checks.h"
#include "core/model/region.h"
#include "core/raw/decode.h"

#include <texsurf/check_raw.h>

/* False, with the checker told why, if the two make no format. */
bool txs_raw_format_resolve(txs_checker *checker, uint32_t format, uint32_t channels,
                            txs_raw_format *out);

/* Copy a driver's struct. False, with the checker told why, if it is missing or of another size. */
bool txs_raw_take(txs_checker *checker, void *ours, size_t our_size, const void *theirs,
                  size_t their_size, const char *type);

/* Refuse a field that has no meaning yet, if it is set. */
void txs_raw_check_reserved(txs_checker *checker, const char *field, uint64_t value);

/* A size as the driver takes it. Refuses one that loses bits. */
uint32_t txs_raw_narrow(txs_checker *checker, const char *field, uint64_t size);

typedef struct txs_raw_array {
    texsurf_array_desc desc; /* Resolved. */
    txs_raw_format format;
    texsurf_backing backing;
} txs_raw_array;

/* An array that exists. levels is 0 for a plain one, and is clamped as the driver clamps it. */
bool txs_raw_array_describe(txs_checker *checker, const void *desc, size_t desc_size,
                            uint32_t levels, txs_raw_array *out);

/* Our copy of a texsurf_storage. */
typedef struct txs_raw_storage {
    texsurf_storage given;
    txs_raw_array array;      /* What the handle names: for a level, that level alone. */
    texsurf_array_desc chain; /* For a level, what it is part of. */
} txs_raw_storage;

/* Copy what the caller says of a handle or an address. False if there is none, or it is unknown. */
bool txs_raw_read_storage(txs_checker *checker, const char *field, uint64_t handle,
                          const texsurf_storage *storage, texsurf_storage *out);

/* Copy and resolve a caller's storage, which must be an array, a chain or a level. */
texsurf_status txs_raw_storage_describe(const texsurf_storage *storage, txs_raw_storage *out,
                                        texsurf_error *err);

/* Check a handle, and what the caller says it names. False unless that is known, and fits. */
bool txs_raw_find_array(txs_checker *checker, const char *field, uint64_t handle, bool mipmapped,
                        const texsurf_storage *storage, txs_raw_storage *out);

/* The same where an array of several planes will do. */
bool txs_raw_find_whole_array(txs_checker *checker, const char *field, uint64_t handle,
                              bool mipmapped, const texsurf_storage *storage, txs_raw_storage *out);

/* The same for an address. Gives the CUmemorytype that the driver has for it, or 0 if unknown. */
uint64_t txs_raw_find_memory(txs_checker *checker, const char *field, uint64_t address,
                             bool on_device, const texsurf_storage *storage, uint64_t *available);

/* Refuse the copies that the driver accepts and then gets wrong. An operand that is no known array
 * is NULL. with_device says that an operand is device or managed memory. */
void txs_raw_check_copy_faults(txs_checker *checker, const txs_cu_copy3d *copy,
                               const txs_raw_storage *source, const txs_raw_storage *target,
                               bool with_device);

/* For a copy, or a texture on one level: refuse a level whose address the driver would wrap. */
void txs_raw_check_level_offset(txs_checker *checker, const txs_raw_storage *storage,
                                const char *remedy);

/* Refuse a copy that writes to known holes, or uses a deferred array that is known to be unmapped.
 */
void txs_raw_check_holes(txs_checker *checker, const txs_raw_storage *array, const char *field,
                         const txs_box *box, bool written);

/* What a texture shows of its resource. */
typedef struct txs_raw_seen {
    texsurf_array_desc desc;
    bool flags_pick_read; /* Whether integers are normalized unless the flags say otherwise. */
} txs_raw_seen;

/* Check a resource view, which may be NULL, of a known array. */
txs_raw_seen txs_raw_view_resolve(txs_checker *checker, const texsurf_profile *profile,
                                  const txs_cu_view *view, const txs_raw_storage *storage);

/* The rules for a sampler that hold whatever it samples. */
void txs_raw_check_sampler_values(txs_checker *checker, const txs_cu_sampler *sampler);

/* The other rules. */
void txs_raw_check_sampler(txs_checker *checker, const txs_cu_sampler *sampler,
                           uint32_t resource_type, const txs_raw_seen *seen);

#endif
