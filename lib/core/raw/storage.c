/* Reading the driver's structs, and what their handles and addresses stand for. */
#include "core/base/abi.h"
#include "core/check/texture.h"
#include "core/raw/raw.h"

#include <string.h>

static const char *const kind_names[] = {
    [TEXSURF_STORAGE_ARRAY] = "a CUarray",
    [TEXSURF_STORAGE_MIPMAPPED] = "a CUmipmappedArray",
    [TEXSURF_STORAGE_LEVEL] = "a level's CUarray",
    [TEXSURF_STORAGE_DEVICE] = "memory that kernels reach",
    [TEXSURF_STORAGE_PAGEABLE] = "pageable host memory",
    [TEXSURF_STORAGE_TILE_POOL] = "a tile pool",
};

bool txs_raw_take(txs_checker *checker, void *ours, size_t our_size, const void *theirs,
                  size_t their_size, const char *type)
{
    if (!theirs) {
        txs_refuse(checker, TEXSURF_RULE_NULL_ARG, "the %s is NULL", type);
        return false;
    }
    if (their_size != our_size) {
        txs_refuse(checker, TEXSURF_RULE_STRUCT_SIZE,
                   "the size given is %zu; a %s has %zu bytes: pass the struct's sizeof",
                   their_size, type, our_size);
        return false;
    }
    memcpy(ours, theirs, our_size);
    return true;
}

void txs_raw_check_reserved(txs_checker *checker, const char *field, uint64_t value)
{
    if (value)
        txs_refuse(checker, TEXSURF_RULE_RESERVED_FIELD,
                   "%s is 0x%" PRIx64 "; it must be 0: zero the struct before filling it in", field,
                   value);
}

uint32_t txs_raw_narrow(txs_checker *checker, const char *field, uint64_t size)
{
    if (size > UINT32_MAX)
        txs_refuse(checker, TEXSURF_RULE_SIZE_TRUNCATED,
                   "%s is %" PRIu64 "; the driver would take it as %u: check where it comes from",
                   field, size, (uint32_t)size);
    return (uint32_t)size;
}

bool txs_raw_read_storage(txs_checker *checker, const char *field, uint64_t handle,
                          const texsurf_storage *storage, texsurf_storage *out)
{
    if (!handle)
        txs_refuse(checker, TEXSURF_RULE_NULL_ARG, "%s is NULL", field);
    if (!handle || !txs_checker_read(checker, out, sizeof *out, storage, "storage"))
        return false;
    if (out->memory_type > TXS_CU_MEMORY_DEVICE)
        txs_refuse(checker, TEXSURF_RULE_UNKNOWN_VALUE,
                   "storage.memory_type is %" PRIu64 ": use CU_MEMORYTYPE_HOST or _DEVICE, or 0",
                   out->memory_type);
    if (out->kind < TXS_COUNT(kind_names))
        return out->kind != TEXSURF_STORAGE_UNKNOWN;
    txs_refuse(checker, TEXSURF_RULE_UNKNOWN_VALUE,
               "storage.kind is %u; its values end at %d: use a TEXSURF_STORAGE_ constant",
               out->kind, TEXSURF_STORAGE_TILE_POOL);
    return false;
}

static bool refuse_kind(txs_checker *checker, const char *field, texsurf_storage_kind kind)
{
    txs_refuse(checker, TEXSURF_RULE_HANDLE_KIND,
               "%s holds %s: use the type and the field that go with that", field,
               kind_names[kind]);
    return false;
}

static bool describe_storage(txs_checker *checker, txs_raw_storage *out)
{
    const texsurf_storage *given = &out->given;
    uint32_t levels = given->levels ? given->levels : 1;
    if (!txs_raw_array_describe(checker, given->desc, given->desc_size,
                                given->kind == TEXSURF_STORAGE_ARRAY ? 0 : levels, &out->array))
        return false;
    out->chain = out->array.desc;
    if (given->kind != TEXSURF_STORAGE_LEVEL)
        return true;
    out->array.desc = txs_desc_of_level(&out->chain, given->level);
    return txs_check_level(checker, &out->chain, "storage.level", given->level) == TEXSURF_OK;
}

bool txs_raw_find_whole_array(txs_checker *checker, const char *field, uint64_t handle,
                              bool mipmapped, const texsurf_storage *storage, txs_raw_storage *out)
{
    texsurf_storage *given = &out->given;
    if (!txs_raw_read_storage(checker, field, handle, storage, given))
        return false;
    bool plain = given->kind == TEXSURF_STORAGE_ARRAY || given->kind == TEXSURF_STORAGE_LEVEL;
    if (mipmapped ? given->kind != TEXSURF_STORAGE_MIPMAPPED : !plain)
        return refuse_kind(checker, field, given->kind);
    return describe_storage(checker, out);
}

bool txs_raw_find_array(txs_checker *checker, const char *field, uint64_t handle, bool mipmapped,
                        const texsurf_storage *storage, txs_raw_storage *out)
{
    if (!txs_raw_find_whole_array(checker, field, handle, mipmapped, storage, out))
        return false;
    if (out->array.format.family == TXS_FAMILY_PLANAR) {
        txs_refuse(checker, TEXSURF_RULE_VIDEO_ACCESS,
                   "%s is an array of %s; that is used plane by plane: pass one from "
                   "cuArrayGetPlane",
                   field, out->array.format.name);
        return false;
    }
    return true;
}

texsurf_status txs_raw_storage_describe(const texsurf_storage *storage, txs_raw_storage *out,
                                        texsurf_error *err)
{
    TXS_REQUIRE(storage, err);
    TXS_TRY(TXS_STRUCT_READ(&out->given, storage, err));
    if (out->given.kind < TEXSURF_STORAGE_ARRAY || out->given.kind > TEXSURF_STORAGE_LEVEL)
        return txs_fail_rule(err, TEXSURF_RULE_HANDLE_KIND,
                             "storage.kind is %u; only arrays, chains and levels have a "
                             "descriptor: name one of those",
                             out->given.kind);

    txs_checker checker = {.err = err};
    return describe_storage(&checker, out) ? TEXSURF_OK : txs_failed(checker.status);
}

texsurf_status texsurf_storage_get_desc(const texsurf_storage *storage, texsurf_array_desc *desc,
                                        size_t size, texsurf_error *err)
{
    TXS_REQUIRE(storage, err);
    TXS_REQUIRE(desc, err);
    txs_raw_storage found;
    TXS_TRY(txs_raw_storage_describe(storage, &found, err));
    txs_struct_write(desc, size, &found.array.desc, sizeof found.array.desc);
    return TEXSURF_OK;
}

uint64_t txs_raw_find_memory(txs_checker *checker, const char *field, uint64_t address,
                             bool on_device, const texsurf_storage *storage, uint64_t *available)
{
    *available = UINT64_MAX;
    texsurf_storage given;
    if (!txs_raw_read_storage(checker, field, address, storage, &given))
        return 0;
    if (given.kind != TEXSURF_STORAGE_DEVICE && given.kind != TEXSURF_STORAGE_PAGEABLE) {
        refuse_kind(checker, field, given.kind);
        return 0;
    }

    if (on_device && given.kind == TEXSURF_STORAGE_PAGEABLE)
        txs_refuse(checker, TEXSURF_RULE_MEMORY_KIND,
                   "%s is 0x%" PRIx64 ", which is pageable host memory; the device cannot reach "
                   "that: use device, managed or pinned memory",
                   field, address);
    if (given.size) {
        uint64_t offset = address - given.base;
        *available = offset < given.size ? given.size - offset : 0;
    }
    return given.kind == TEXSURF_STORAGE_PAGEABLE ? TXS_CU_MEMORY_HOST : given.memory_type;
}

void txs_raw_check_level_offset(txs_checker *checker, const txs_raw_storage *storage,
                                const char *remedy)
{
    uint32_t sound =
        txs_chain_reachable_levels(&storage->chain, txs_format_of(storage->chain.format));
    if (storage->given.kind == TEXSURF_STORAGE_LEVEL && storage->given.level >= sound)
        txs_refuse(
            checker, TEXSURF_RULE_LEVEL_ALIAS,
            "level %u starts 4 GiB or more into its chain; from level %u on, only surfaces and the "
            "mipmapped array's textures find a level, and this would reach an earlier one: %s",
            storage->given.level, sound, remedy);
}
