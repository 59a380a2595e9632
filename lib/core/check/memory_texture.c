/* Textures on pitched and on linear memory. */
#include "core/check/array.h"
#include "core/check/texture.h"

/* Fill in the address and what lies beyond it, from whichever of the two was given. */
static texsurf_status locate(txs_checker *checker, const txs_buffer_facts *buffer, uint64_t device,
                             uint64_t offset, txs_texture_memory *out)
{
    if ((buffer != NULL) == (device != 0))
        return txs_refuse(checker, TEXSURF_RULE_MEMORY_KIND,
                          "desc has %s of buffer and device set; it needs exactly one",
                          buffer ? "both" : "neither");
    if (buffer && offset >= buffer->desc.size)
        return txs_refuse(checker, TEXSURF_RULE_MEMORY_BOUNDS,
                          "offset is %" PRIu64 "; the buffer has %" PRIu64 " bytes: use less",
                          offset, buffer->desc.size);
    if (__builtin_add_overflow(buffer ? buffer->address : device, offset, &out->address))
        return txs_refuse(checker, TEXSURF_RULE_SIZE_OVERFLOW,
                          "offset is %" PRIu64 ", which leads past the end of the address space",
                          offset);
    out->available = buffer ? buffer->desc.size - offset : UINT64_MAX;
    if (buffer && !out->format)
        out->format = buffer->desc.format;
    return txs_check_format(checker, "format", out->format);
}

/* Sizes left at 0 run from the first texel to the right and bottom edges of the buffer. */
static void take_rows(txs_texture_memory *memory, const texsurf_buffer_desc *buffer,
                      uint64_t offset)
{
    uint64_t row = (uint64_t)buffer->width * txs_format_of(buffer->format)->block_bytes;
    uint64_t left = offset % buffer->pitch;
    if (memory->pitch == 0)
        memory->pitch = buffer->pitch;
    if (memory->width == 0 && left < row)
        memory->width = (row - left) / txs_format_of(memory->format)->block_bytes;
    if (memory->height == 0)
        memory->height = buffer->height - (uint32_t)(offset / buffer->pitch);
}

texsurf_status txs_pitched_memory(txs_checker *checker, const texsurf_pitched_desc *desc,
                                  const txs_buffer_facts *buffer, txs_texture_memory *out)
{
    *out = (txs_texture_memory){
        .format = desc->format, .width = desc->width, .height = desc->height, .pitch = desc->pitch};
    TXS_TRY(locate(checker, buffer, desc->device, desc->offset, out));
    if (buffer && buffer->desc.kind == TEXSURF_BUFFER_PITCHED)
        take_rows(out, &buffer->desc, desc->offset);
    if (out->pitch == 0)
        out->pitch = out->width * txs_format_of(out->format)->block_bytes;
    return TEXSURF_OK;
}

texsurf_status txs_linear_memory(txs_checker *checker, const texsurf_linear_desc *desc,
                                 const txs_buffer_facts *buffer, txs_texture_memory *out)
{
    *out = (txs_texture_memory){.format = desc->format, .width = desc->width, .height = 1};
    TXS_TRY(locate(checker, buffer, desc->device, desc->offset, out));
    if (buffer && out->width == 0)
        out->width = out->available / txs_format_of(out->format)->block_bytes;
    return TEXSURF_OK;
}

static void check_format_and_base(txs_checker *checker, const texsurf_profile *profile,
                                  uint64_t address, const txs_format *format)
{
    txs_check_format_exists(checker, profile, format);
    if (txs_format_is_block(format))
        txs_refuse(checker, TEXSURF_RULE_MEMORY_FORMAT,
                   "format is %s; a texture on memory needs a plain format: use an array",
                   format->name);

    uint64_t alignment = profile->limits[TEXSURF_LIMIT_BASE_ALIGNMENT];
    uint64_t past = address % alignment;
    if (past)
        txs_refuse(checker, TEXSURF_RULE_BASE_ALIGNMENT,
                   "the base address is %" PRIu64 " (0x%" PRIx64 "); this device needs a multiple "
                   "of %" PRIu64 ": start %" PRIu64 " bytes earlier or %" PRIu64 " later",
                   address, address, alignment, past, alignment - past);
}

static bool check_axis(txs_checker *checker, const char *field, uint64_t size, uint64_t most,
                       const char *memory)
{
    /* Whatever a profile claims, a descriptor counts texels in 32 bits. */
    most = TXS_MIN(most, UINT32_MAX);
    if (size == 0)
        txs_refuse(checker, TEXSURF_RULE_MEMORY_EMPTY,
                   "%s is 0; a texture needs at least 1 texel there: give its %s", field, field);
    if (size > most)
        txs_refuse(checker, TEXSURF_RULE_SIZE_LIMIT,
                   "%s is %" PRIu64 "; this device allows %" PRIu64
                   " on %s memory: split the data over several textures",
                   field, size, most, memory);
    return size != 0 && size <= most;
}

static void check_pitch(txs_checker *checker, const texsurf_profile *profile, uint64_t pitch,
                        uint64_t row)
{
    uint64_t alignment = profile->limits[TEXSURF_LIMIT_PITCH_ALIGNMENT];
    uint64_t most = profile->limits[TEXSURF_LIMIT_PITCHED_PITCH];
    uint64_t least = TXS_MAX(pitch, row);
    uint64_t good = least + (0 - least) % alignment;

    if (pitch > most)
        txs_refuse(checker, TEXSURF_RULE_PITCH_LIMIT,
                   "pitch is %" PRIu64 " bytes; this device allows %" PRIu64 ": use an array",
                   pitch, most);
    else if (pitch % alignment)
        txs_refuse(checker, TEXSURF_RULE_PITCH_ALIGNMENT,
                   "pitch is %" PRIu64 " bytes; this device needs a multiple of %" PRIu64
                   ": use %" PRIu64,
                   pitch, alignment, good);
    if (pitch < row)
        txs_refuse(checker, TEXSURF_RULE_PITCH_ROW,
                   "pitch is %" PRIu64 " bytes; a row has %" PRIu64 ": use %" PRIu64, pitch, row,
                   good);
}

/* The last row needs no padding. */
static void check_bounds(txs_checker *checker, const txs_texture_memory *memory, uint64_t row)
{
    uint64_t bytes;
    uint64_t end;
    if (__builtin_mul_overflow(memory->pitch, memory->height - 1, &bytes) ||
        __builtin_add_overflow(bytes, row, &bytes) ||
        __builtin_add_overflow(memory->address, bytes, &end))
        txs_refuse(checker, TEXSURF_RULE_SIZE_OVERFLOW,
                   "the texels reach past the end of the address space: check the address and the "
                   "pitch");
    else if (bytes > memory->available)
        txs_refuse(checker, TEXSURF_RULE_MEMORY_BOUNDS,
                   "the %" PRIu64 "x%u texels need %" PRIu64 " bytes; the memory has %" PRIu64
                   " from the first on: use fewer, or allocate more",
                   memory->width, memory->height, bytes, memory->available);
}

void txs_check_pitched_memory(txs_checker *checker, const texsurf_profile *profile,
                              const txs_texture_memory *memory, const txs_format *format)
{
    check_format_and_base(checker, profile, memory->address, format);
    bool wide = check_axis(checker, "width", memory->width,
                           profile->limits[TEXSURF_LIMIT_PITCHED_WIDTH], "pitched");
    bool high = check_axis(checker, "height", memory->height,
                           profile->limits[TEXSURF_LIMIT_PITCHED_HEIGHT], "pitched");
    uint64_t row = wide ? memory->width * format->block_bytes : 0;
    check_pitch(checker, profile, memory->pitch, row);
    if (wide && high)
        check_bounds(checker, memory, row);
}

void txs_check_linear_memory(txs_checker *checker, const texsurf_profile *profile,
                             const txs_texture_memory *memory, const txs_format *format)
{
    check_format_and_base(checker, profile, memory->address, format);
    texsurf_limit limit =
        TEXSURF_LIMIT_LINEAR_WIDTH_1_BYTE + (uint32_t)__builtin_ctz(format->block_bytes);
    if (check_axis(checker, "width", memory->width, profile->limits[limit], "linear"))
        check_bounds(checker, memory, memory->width * format->block_bytes);
}

static texsurf_status plan_texture(txs_checker *checker, const txs_texture_memory *memory,
                                   texsurf_resource resource, const texsurf_sampler *sampler,
                                   txs_texture_plan *out)
{
    texsurf_shape shape = resource == TEXSURF_RESOURCE_LINEAR ? TEXSURF_SHAPE_1D : TEXSURF_SHAPE_2D;
    *out = (txs_texture_plan){
        .resource = resource,
        .view = *TEXSURF_VIEW(.format = memory->format, .levels = 1, .layers = 1),
        .seen = *TEXSURF_ARRAY_DESC(.shape = shape, .format = memory->format,
                                    .width = (uint32_t)memory->width, .height = memory->height,
                                    .depth = 1, .layers = 1, .levels = 1),
    };
    if (txs_checker_read(checker, &out->sampler, sizeof out->sampler, sampler, "sampler"))
        txs_sampler_resolve(checker, &out->sampler, shape, txs_format_of(memory->format), 1);
    return checker->status;
}

texsurf_status txs_check_pitched(txs_checker *checker, const texsurf_profile *profile,
                                 const txs_texture_memory *memory, const texsurf_sampler *sampler,
                                 txs_texture_plan *out)
{
    TXS_TRY(txs_check_format(checker, "format", memory->format));
    txs_check_pitched_memory(checker, profile, memory, txs_format_of(memory->format));
    return plan_texture(checker, memory, TEXSURF_RESOURCE_PITCHED, sampler, out);
}

texsurf_status txs_check_linear(txs_checker *checker, const texsurf_profile *profile,
                                const txs_texture_memory *memory, txs_texture_plan *out)
{
    TXS_TRY(txs_check_format(checker, "format", memory->format));
    txs_check_linear_memory(checker, profile, memory, txs_format_of(memory->format));
    return plan_texture(checker, memory, TEXSURF_RESOURCE_LINEAR, NULL, out);
}
