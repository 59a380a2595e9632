/*
 * Copies that the driver accepts and then gets wrong. Each rule covers just the cases that were
 * seen to go astray, which tests/cuda/checks/copies.c holds against a GPU.
 */
#include "core/raw/raw.h"

enum {
    LEAST_LOST_ORIGIN = 65536,
    SAFE_ROW_BYTES = 32768,
    WORD_BYTES = 4
};

static bool has_layers(const txs_raw_storage *array)
{
    return txs_is_layered(array->chain.shape) || txs_is_cube(array->chain.shape);
}

static bool has_blocks(const txs_raw_storage *array)
{
    return array->array.format.family == TXS_FAMILY_BLOCK;
}

static void check_origin(txs_checker *checker, const char *field, size_t x_bytes,
                         const txs_raw_storage *array, bool with_device)
{
    if (x_bytes < LEAST_LOST_ORIGIN || array->given.kind != TEXSURF_STORAGE_LEVEL ||
        !has_layers(array) || (with_device && !has_blocks(array)))
        return;
    txs_refuse(checker, TEXSURF_RULE_COPY_ORIGIN,
               "%s is %zu; in a mipmapped %s array the driver would take %d off that: start the "
               "rows before byte %d%s",
               field, x_bytes, txs_shape_of(array->chain.shape)->name, LEAST_LOST_ORIGIN,
               LEAST_LOST_ORIGIN, has_blocks(array) ? "" : ", or copy through device memory");
}

static void check_within(txs_checker *checker, const txs_cu_copy3d *copy,
                         const txs_raw_storage *array)
{
    if (copy->source.z != copy->target.z && array->given.kind == TEXSURF_STORAGE_ARRAY &&
        has_layers(array) && !txs_is_1d(array->chain.shape) && !has_blocks(array))
        txs_refuse(checker, TEXSURF_RULE_COPY_LAYERS,
                   "srcZ is %zu and dstZ is %zu in one %s array; the driver would read at dstZ: "
                   "copy through another array or buffer",
                   copy->source.z, copy->target.z, txs_shape_of(array->chain.shape)->name);
}

/* Whether each row's bytes lie in memory as they do in the array, within their words. */
static bool rows_are_aligned(const txs_cu_copy3d *copy)
{
    const txs_cu_operand3d *to = &copy->target;
    uint64_t pitch = to->pitch ? to->pitch : to->x_bytes + copy->width_bytes;
    uint64_t slice = pitch * (to->height ? to->height : to->y + copy->height);
    uint64_t first = to->device + to->z * slice + to->y * pitch + to->x_bytes;
    return (first - copy->source.x_bytes) % WORD_BYTES == 0 &&
           (copy->height * copy->depth == 1 || pitch % WORD_BYTES == 0);
}

static void check_wide_read(txs_checker *checker, const txs_cu_copy3d *copy,
                            const txs_raw_storage *array)
{
    bool whole_words =
        array->chain.shape == TEXSURF_SHAPE_1D && copy->width_bytes % WORD_BYTES == 0;
    if (copy->width_bytes > SAFE_ROW_BYTES && !has_layers(array) && !has_blocks(array) &&
        !whole_words && !rows_are_aligned(copy))
        txs_refuse(
            checker, TEXSURF_RULE_COPY_WIDE_ROWS,
            "WidthInBytes is %zu, and a row's address less srcXInBytes is no multiple of %d; "
            "past %d bytes the driver would repeat the row's start: copy that many at a time",
            copy->width_bytes, WORD_BYTES, SAFE_ROW_BYTES);
}

void txs_raw_check_copy_faults(txs_checker *checker, const txs_cu_copy3d *copy,
                               const txs_raw_storage *source, const txs_raw_storage *target,
                               bool with_device)
{
    if (source)
        check_origin(checker, "srcXInBytes", copy->source.x_bytes, source, with_device);
    if (target)
        check_origin(checker, "dstXInBytes", copy->target.x_bytes, target, with_device);
    if (source && target && copy->source.array == copy->target.array)
        check_within(checker, copy, source);
    if (source && with_device)
        check_wide_read(checker, copy, source);
}
