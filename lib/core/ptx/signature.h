/* A signature's insides, laid out so that a launch has little left to work out. */
#ifndef TXS_CORE_PTX_SIGNATURE_H
#define TXS_CORE_PTX_SIGNATURE_H

#include "core/base/vector.h"
#include "core/ptx/binding.h"
#include "core/ptx/names.h"

typedef struct txs_param {
    uint32_t size;
    char *name;       /* NULL without PTX. */
    const char *type; /* Static; NULL without PTX. */
} txs_param;

/* Eight bytes of a parameter that the kernel uses as a handle, or as an address. */
typedef struct txs_slot {
    uint32_t param;
    uint32_t offset;
    uint32_t first_use;
    uint32_t use_count;
    uint32_t fits; /* A bit for each txs_binding_class that some use takes. */
    bool escapes;  /* It may have more uses, so nothing is claimed of it. */
    bool dereferenced;
    bool fetched;
    bool loaded;
    bool written;
} txs_slot;

/* A size query suits any shape and format, so it has no say beside a fetch, a load or a store. */
static inline bool txs_slot_heeds(const txs_slot *slot, const txs_use *use)
{
    if (use->access == TEXSURF_ACCESS_TEXTURE_QUERY)
        return !slot->fetched;
    return use->access != TEXSURF_ACCESS_SURFACE_QUERY || !(slot->loaded || slot->written);
}

/* What a kernel asks of its clusters. All zeros is nothing. */
typedef struct txs_clustering {
    uint32_t required[3];
    uint32_t max_blocks;
    bool is_needed;
} txs_clustering;

struct texsurf_signature {
    char *name;
    char *plain_name;
    char *reference;
    uint32_t param_count; /* May be TEXSURF_PARAMS_UNKNOWN. */
    txs_param *params;
    bool is_variable; /* Its one parameter stands for a variable of the module. */
    uint32_t max_threads;
    uint32_t required_block[3];
    txs_clustering clustering;
    TXS_VECTOR(txs_use) uses;
    TXS_VECTOR(txs_slot) slots; /* Those that do not escape. */
};

typedef TXS_VECTOR(texsurf_signature) txs_signatures;

/* Name a zeroed signature and give it zeroed parameters. Dispose of it even if this fails. */
texsurf_status txs_signature_init(texsurf_signature *signature, const char *name, size_t length,
                                  uint32_t param_count, texsurf_error *err);
void txs_signature_dispose(texsurf_signature *signature);

/* Add all of a slot's uses, and then the slot. */
texsurf_status txs_signature_add_use(texsurf_signature *signature, txs_slot *slot,
                                     const txs_use *use, texsurf_error *err);
texsurf_status txs_signature_add_slot(texsurf_signature *signature, txs_slot *slot,
                                      texsurf_error *err);

#endif
