/* CUDA_MEMCPY2D and CUDA_MEMCPY3D. */
#include "core/check/backing.h"
#include "core/raw/raw.h"

#include <stdio.h>
#include <string.h>

/* One operand of a copy, and what its fields are called. */
typedef struct copy_operand {
    const char *prefix;
    const txs_cu_operand3d *fields;
    const texsurf_storage *storage;
    bool written;
    /* What checking it finds out. */
    const txs_raw_storage *array; /* Points at found, if it is a known array. */
    txs_raw_storage found;
    bool on_device; /* It is device or managed memory. */
} copy_operand;

static txs_cu_operand3d widen_operand(const txs_cu_operand2d *operand)
{
    return (txs_cu_operand3d){
        .x_bytes = operand->x_bytes,
        .y = operand->y,
        .type = operand->type,
        .host = operand->host,
        .device = operand->device,
        .array = operand->array,
        .pitch = operand->pitch,
    };
}

static bool read_copy(txs_checker *checker, txs_cu_copy3d *ours, const void *theirs, size_t size)
{
    txs_cu_copy2d flat;
    if (!theirs || size != sizeof flat)
        return txs_raw_take(checker, ours, sizeof *ours, theirs, size, "CUDA_MEMCPY3D");
    memcpy(&flat, theirs, sizeof flat);
    *ours = (txs_cu_copy3d){widen_operand(&flat.source), widen_operand(&flat.target),
                            flat.width_bytes, flat.height, 1};
    return true;
}

static uint64_t address_of(const txs_cu_operand3d *operand)
{
    if (operand->type == TXS_CU_MEMORY_ARRAY)
        return operand->array;
    return operand->type == TXS_CU_MEMORY_HOST ? operand->host : operand->device;
}

static bool fits(uint64_t origin, uint64_t count, uint64_t size)
{
    return count <= size && origin <= size - count;
}

static void check_axis(txs_checker *checker, const copy_operand *operand, const char *origin_field,
                       uint64_t origin, const char *count_field, uint64_t count, uint64_t size,
                       const char *noun)
{
    /* The driver checks the sum after it has wrapped. */
    if (!fits(origin, count, size))
        txs_refuse(checker,
                   fits(origin, count, UINT64_MAX) ? TEXSURF_RULE_REGION_BOUNDS
                                                   : TEXSURF_RULE_SIZE_TRUNCATED,
                   "%s%s is %" PRIu64 " and %s is %" PRIu64 "; the array has %" PRIu64
                   " %s: keep their sum within that",
                   operand->prefix, origin_field, origin, count_field, count, size, noun);
}

static void check_array_operand(txs_checker *checker, const txs_cu_copy3d *copy,
                                copy_operand *operand, const char *field)
{
    const txs_cu_operand3d *at = operand->fields;
    if (!txs_raw_find_array(checker, field, at->array, false, operand->storage, &operand->found))
        return;
    operand->array = &operand->found;
    txs_raw_check_level_offset(checker, operand->array,
                               "move the texels with a kernel, through a surface on the level");

    const txs_format *format = txs_format_of(operand->found.array.desc.format);
    texsurf_level_info level = txs_desc_level(&operand->found.array.desc, 0);
    if (at->x_bytes % format->block_bytes || copy->width_bytes % format->block_bytes)
        txs_refuse(checker, TEXSURF_RULE_COPY_TEXELS,
                   "%sXInBytes is %zu and WidthInBytes is %zu; %s is copied in units of %u bytes: "
                   "multiply counts of texels by that",
                   operand->prefix, at->x_bytes, copy->width_bytes, format->name,
                   format->block_bytes);
    check_axis(checker, operand, "XInBytes", at->x_bytes, "WidthInBytes", copy->width_bytes,
               level.row_bytes, "bytes in a row");
    check_axis(checker, operand, "Y", at->y, "Height", copy->height,
               txs_format_blocks(format, level.height),
               txs_format_is_block(format) ? "rows of blocks" : "rows");
    check_axis(checker, operand, "Z", at->z, "Depth", copy->depth,
               (uint64_t)level.depth * level.layers * level.faces, "slices");
    if (checker->status != TEXSURF_OK)
        return;

    const texsurf_storage *given = &operand->found.given;
    txs_box box = {
        .level = given->kind == TEXSURF_STORAGE_LEVEL ? given->level : 0,
        .origin = {(uint32_t)(at->x_bytes / format->block_bytes), (uint32_t)at->y, (uint32_t)at->z},
        .count = {(uint32_t)(copy->width_bytes / format->block_bytes), (uint32_t)copy->height,
                  (uint32_t)copy->depth},
    };
    txs_raw_check_holes(checker, operand->array, field, &box, operand->written);
}

/* From the address to the end of the last row. False on overflow. */
static bool measure(const txs_cu_copy3d *copy, const txs_cu_operand3d *at, uint64_t *bytes)
{
    /* Left at 0, a pitch or a height is the least that will do, origin included. */
    uint64_t pitch = at->pitch;
    uint64_t rows = at->height;
    return (pitch || !__builtin_add_overflow(at->x_bytes, copy->width_bytes, &pitch)) &&
           (rows || !__builtin_add_overflow(at->y, copy->height, &rows)) &&
           !__builtin_add_overflow(at->z, copy->depth - 1, bytes) &&
           !__builtin_mul_overflow(*bytes, rows, bytes) &&
           !__builtin_add_overflow(*bytes, at->y, bytes) &&
           !__builtin_add_overflow(*bytes, copy->height - 1, bytes) &&
           !__builtin_mul_overflow(*bytes, pitch, bytes) &&
           !__builtin_add_overflow(*bytes, at->x_bytes, bytes) &&
           !__builtin_add_overflow(*bytes, copy->width_bytes, bytes);
}

static void check_strides(txs_checker *checker, const texsurf_profile *profile,
                          const txs_cu_copy3d *copy, const copy_operand *operand)
{
    const txs_cu_operand3d *at = operand->fields;
    uint64_t most = profile->limits[TEXSURF_LIMIT_COPY_PITCH];
    if (at->pitch && !fits(at->x_bytes, copy->width_bytes, at->pitch))
        txs_refuse(checker, TEXSURF_RULE_COPY_STRIDE,
                   "%sPitch is %zu; a row of %zu bytes from byte %zu on must fit in it, even if it "
                   "is the only one: give the pitch in bytes",
                   operand->prefix, at->pitch, copy->width_bytes, at->x_bytes);
    if (at->height && !fits(at->y, copy->height, at->height))
        txs_refuse(checker, TEXSURF_RULE_COPY_STRIDE,
                   "%sHeight is %zu; %zu rows from row %zu on must fit in it: give the rows of a "
                   "whole slice",
                   operand->prefix, at->height, copy->height, at->y);
    if (at->pitch > most)
        txs_refuse(checker, TEXSURF_RULE_COPY_PITCH_LIMIT,
                   "%sPitch is %zu bytes; this device promises %" PRIu64 ": copy row by row",
                   operand->prefix, at->pitch, most);
}

static void check_memory_operand(txs_checker *checker, const texsurf_profile *profile,
                                 const txs_cu_copy3d *copy, copy_operand *operand,
                                 const char *field)
{
    const txs_cu_operand3d *at = operand->fields;
    uint64_t available;
    uint64_t bytes;
    uint64_t type =
        txs_raw_find_memory(checker, field, address_of(at), at->type == TXS_CU_MEMORY_DEVICE,
                            operand->storage, &available);
    operand->on_device =
        at->type != TXS_CU_MEMORY_HOST && (type ? type : at->type) == TXS_CU_MEMORY_DEVICE;
    check_strides(checker, profile, copy, operand);
    if (!measure(copy, at, &bytes) || !fits(address_of(at), bytes, UINT64_MAX))
        txs_refuse(checker, TEXSURF_RULE_MEMORY_BOUNDS,
                   "the rows from %s on reach past the end of the address space: look for a "
                   "negative number in an unsigned field",
                   field);
    else if (bytes > available)
        txs_refuse(checker, TEXSURF_RULE_MEMORY_BOUNDS,
                   "the rows need %" PRIu64 " bytes from %s on; the memory has %" PRIu64
                   ": copy fewer, or allocate more",
                   bytes, field, available);
}

static void check_operand(txs_checker *checker, const texsurf_profile *profile,
                          const txs_cu_copy3d *copy, copy_operand *operand)
{
    static const char *const holders[] = {
        [TXS_CU_MEMORY_HOST] = "Host",
        [TXS_CU_MEMORY_DEVICE] = "Device",
        [TXS_CU_MEMORY_ARRAY] = "Array",
        [TXS_CU_MEMORY_UNIFIED] = "Device",
    };
    uint32_t type = operand->fields->type;
    if (type >= TXS_COUNT(holders) || !holders[type]) {
        txs_refuse(checker, TEXSURF_RULE_UNKNOWN_VALUE,
                   "%sMemoryType is %u; its values run from 1 to 4: use a CU_MEMORYTYPE_ constant",
                   operand->prefix, type);
        return;
    }
    txs_raw_check_reserved(checker, operand->written ? "dstLOD" : "srcLOD", operand->fields->lod);

    char field[sizeof "srcDevice"];
    snprintf(field, sizeof field, "%s%s", operand->prefix, holders[type]);
    if (type == TXS_CU_MEMORY_ARRAY)
        check_array_operand(checker, copy, operand, field);
    else
        check_memory_operand(checker, profile, copy, operand, field);
}

static bool near(uint64_t a, uint64_t b, uint64_t count)
{
    return (a > b ? a - b : b - a) < count;
}

/* Only operands that count from one place in the same steps are compared. */
static bool operands_overlap(const txs_cu_copy3d *copy)
{
    const txs_cu_operand3d *from = &copy->source;
    const txs_cu_operand3d *to = &copy->target;
    bool array = from->type == TXS_CU_MEMORY_ARRAY;
    return address_of(from) && address_of(from) == address_of(to) &&
           array == (to->type == TXS_CU_MEMORY_ARRAY) &&
           (array || (from->pitch == to->pitch && from->height == to->height)) &&
           near(from->x_bytes, to->x_bytes, copy->width_bytes) &&
           near(from->y, to->y, copy->height) && near(from->z, to->z, copy->depth);
}

static bool is_layered(const copy_operand *operand)
{
    return operand->array && txs_shape_of(operand->array->chain.shape)->layered;
}

/* The driver copies within the device through surfaces, except between two layered arrays. */
static void check_sparse(txs_checker *checker, const copy_operand *operand,
                         const copy_operand *other)
{
    const txs_raw_storage *array = operand->array;
    bool in_device = other->on_device || other->fields->type == TXS_CU_MEMORY_ARRAY;
    if (!array || array->array.backing != TEXSURF_BACKING_SPARSE || !in_device ||
        (is_layered(operand) && is_layered(other)))
        return;
    uint32_t level = array->given.kind == TEXSURF_STORAGE_LEVEL ? array->given.level : 0;
    txs_check_sparse_surfaces(checker, &array->chain, level + 1);
}

texsurf_status texsurf_check_raw_copy(const texsurf_profile *profile, const void *copy,
                                      size_t copy_size, const texsurf_storage *target,
                                      const texsurf_storage *source, texsurf_report *report,
                                      texsurf_error *err)
{
    txs_checker checker = {.err = err, .report = report};
    txs_cu_copy3d ours;
    if (!read_copy(&checker, &ours, copy, copy_size))
        return checker.status;
    /* The driver skips its other checks for an empty copy, so this does too. */
    if (!ours.width_bytes || !ours.height || !ours.depth)
        return txs_refuse(&checker, TEXSURF_RULE_COPY_EMPTY,
                          "%s is 0; nothing would be copied: use 1 for an axis that the array "
                          "lacks, though it was created with 0",
                          !ours.width_bytes ? "WidthInBytes"
                          : !ours.height    ? "Height"
                                            : "Depth");

    profile = txs_profile_or_builtin(profile);
    copy_operand from = {.prefix = "src", .fields = &ours.source, .storage = source};
    copy_operand to = {.prefix = "dst", .fields = &ours.target, .storage = target, .written = true};
    check_operand(&checker, profile, &ours, &from);
    check_operand(&checker, profile, &ours, &to);
    uint32_t read = from.array ? txs_format_of(from.array->chain.format)->block_bytes : 0;
    uint32_t written = to.array ? txs_format_of(to.array->chain.format)->block_bytes : 0;
    if (read && written && read != written)
        txs_refuse(&checker, TEXSURF_RULE_COPY_FORMAT,
                   "srcArray has texels or blocks of %u bytes, and dstArray of %u; a copy moves "
                   "bits: convert first",
                   read, written);
    if (operands_overlap(&ours))
        txs_refuse(&checker, TEXSURF_RULE_COPY_OVERLAP,
                   "the source and the target share bytes: copy through another array or buffer");
    check_sparse(&checker, &from, &to);
    check_sparse(&checker, &to, &from);
    txs_raw_check_copy_faults(&checker, &ours, from.array, to.array,
                              from.on_device || to.on_device);
    return checker.status;
}
