#include "core/base/abi.h"
#include "cuda/resource/resources.h"
#include "cuda/runtime/pointer.h"

#include <string.h>

/* cuMemAllocPitch takes the size of a kernel's accesses, not of a texel, and only 4, 8 or 16. */
enum {
    WIDEST_ACCESS = 16
};

static void destroy(txs_object *object)
{
    texsurf_buffer *buffer = (texsurf_buffer *)object;
    if (object->borrowed)
        return;
    if (buffer->host)
        txs_cu.mem_free_host(buffer->host);
    else if (buffer->address)
        txs_cu.mem_free(buffer->address);
}

static bool reuse(txs_object *spare, const void *input)
{
    return memcmp(&((texsurf_buffer *)spare)->asked, input, sizeof(texsurf_buffer_desc)) == 0;
}

static const txs_object_class buffer_class = {
    .size = sizeof(texsurf_buffer), .destroy = destroy, .waits_to_end = true, .reuse = reuse};

static uint64_t row_bytes(const texsurf_buffer_desc *desc)
{
    return (uint64_t)desc->width * txs_format_of(desc->format)->block_bytes;
}

static texsurf_status check_pitched(const texsurf_profile *profile, const texsurf_buffer_desc *desc,
                                    texsurf_error *err)
{
    TXS_TRY(txs_check_format(&(txs_checker){.err = err}, "format", desc->format));
    if (txs_format_is_block(txs_format_of(desc->format)))
        return txs_fail_rule(err, TEXSURF_RULE_FORMAT,
                             "format is %s; rows hold plain formats only: use an array",
                             texsurf_format_get_name(desc->format));
    if (desc->width == 0 || desc->height == 0)
        return txs_fail_rule(err, TEXSURF_RULE_SIZE_ZERO,
                             "width is %u and height is %u; a pitched buffer needs both",
                             desc->width, desc->height);
    if (row_bytes(desc) > profile->limits[TEXSURF_LIMIT_COPY_PITCH])
        return txs_fail_rule(
            err, TEXSURF_RULE_SIZE_OVERFLOW,
            "width is %u, a row of %" PRIu64 " bytes; the limit is %" PRIu64 ": use a plain buffer",
            desc->width, row_bytes(desc), profile->limits[TEXSURF_LIMIT_COPY_PITCH]);
    if (desc->pitch != 0 && desc->pitch < row_bytes(desc))
        return txs_fail_rule(err, TEXSURF_RULE_STRIDE_OVERLAP,
                             "pitch is %u bytes; a row has %" PRIu64
                             ": count bytes, or leave it at 0",
                             desc->pitch, row_bytes(desc));
    if (desc->size != 0 && desc->size != (uint64_t)desc->pitch * desc->height)
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "size is %" PRIu64 "; a pitched buffer's follows from its rows: leave "
                             "it at 0",
                             desc->size);
    return TEXSURF_OK;
}

texsurf_status txs_check_buffer(const texsurf_profile *profile, const texsurf_buffer_desc *desc,
                                texsurf_error *err)
{
    if (desc->kind == TEXSURF_BUFFER_PITCHED)
        return check_pitched(profile, desc, err);
    if (desc->kind != TEXSURF_BUFFER_DEVICE && desc->kind != TEXSURF_BUFFER_PINNED)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "kind is %u: use a TEXSURF_BUFFER_ constant", desc->kind);
    if (desc->format || desc->width || desc->height || desc->pitch)
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "format, width, height or pitch is set; only a pitched buffer has "
                             "them: set kind to TEXSURF_BUFFER_PITCHED, or give size alone");
    if (desc->size == 0)
        return txs_fail_rule(err, TEXSURF_RULE_SIZE_ZERO,
                             "size is 0; a buffer needs 1 byte or more");
    if (desc->size > INT64_MAX)
        return txs_fail_rule(err, TEXSURF_RULE_SIZE_OVERFLOW,
                             "size is %" PRIu64 " bytes; no memory is that large: look for a "
                             "negative number",
                             desc->size);
    return TEXSURF_OK;
}

static texsurf_status allocate_pinned(texsurf_buffer *buffer, texsurf_error *err)
{
    void *host;
    CUresult result = txs_cu.mem_host_alloc(&host, buffer->desc.size,
                                            CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return txs_fail_nomem(err, buffer->desc.size);
    TXS_TRY(txs_driver_status(result, "allocate pinned memory", err));
    buffer->host = host;
    buffer->address = (uintptr_t)host;
    return TEXSURF_OK;
}

static texsurf_status allocate_device(texsurf_buffer *buffer, texsurf_error *err)
{
    texsurf_buffer_desc *desc = &buffer->desc;
    CUdeviceptr address;
    CUresult result;
    if (desc->kind == TEXSURF_BUFFER_PITCHED && desc->pitch == 0) {
        size_t pitch = 0;
        result =
            txs_cu.mem_alloc_pitch(&address, &pitch, row_bytes(desc), desc->height, WIDEST_ACCESS);
        desc->pitch = (uint32_t)pitch;
        desc->size = pitch * desc->height;
    } else {
        if (desc->kind == TEXSURF_BUFFER_PITCHED)
            desc->size = (uint64_t)desc->pitch * desc->height;
        result = txs_cu.mem_alloc(&address, desc->size);
    }
    TXS_TRY(txs_allocation_status(result, "a buffer",
                                  desc->size ? desc->size : row_bytes(desc) * desc->height, err));
    buffer->address = address;
    return TEXSURF_OK;
}

static texsurf_status build(txs_object *object, const void *input, texsurf_error *err)
{
    texsurf_buffer *buffer = (texsurf_buffer *)object;
    buffer->desc = buffer->asked = *(const texsurf_buffer_desc *)input;
    TXS_TRY(buffer->desc.kind == TEXSURF_BUFFER_PINNED ? allocate_pinned(buffer, err)
                                                       : allocate_device(buffer, err));
    object->bytes = buffer->desc.size;
    return TEXSURF_OK;
}

texsurf_status texsurf_buffer_create(texsurf_context *context, const texsurf_buffer_desc *desc,
                                     texsurf_buffer **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    TXS_REQUIRE(desc, err);
    texsurf_buffer_desc given;
    TXS_TRY(TXS_STRUCT_READ(&given, desc, err));
    TXS_TRY(txs_check_buffer(&context->profile, &given, err));

    texsurf_status status;
    txs_recipe recipe = {.class = &buffer_class, .build = build, .input = &given};
    *out = txs_object_create(context, &recipe, &status, err);
    return status;
}

static texsurf_status build_wrapped(txs_object *object, const void *input, texsurf_error *err)
{
    const texsurf_buffer *draft = input;
    txs_pointer found;
    TXS_TRY(txs_pointer_require(object->context, "the buffer", draft->address, draft->desc.size,
                                &found, err));

    texsurf_buffer *buffer = (texsurf_buffer *)object;
    buffer->desc = draft->desc;
    buffer->address = found.for_kernels ? found.for_kernels : draft->address;
    if (found.residence == TXS_PINNED) {
        buffer->desc.kind = TEXSURF_BUFFER_PINNED;
        buffer->host = found.for_host;
    }
    /* The lender gets it back at the next collect, so it counts toward the bound like our own. */
    object->bytes = buffer->desc.size;
    return TEXSURF_OK;
}

texsurf_status texsurf_buffer_wrap(texsurf_context *context, uint64_t address, uint64_t size,
                                   const texsurf_loan *loan, texsurf_buffer **out,
                                   texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    TXS_REQUIRE(address, err);
    texsurf_buffer draft = {.desc = *TEXSURF_BUFFER_DESC(.size = size), .address = address};
    TXS_TRY(txs_check_buffer(&context->profile, &draft.desc, err));

    texsurf_status status;
    txs_recipe recipe = {&buffer_class, build_wrapped, &draft, .borrowed = true, .loan = loan};
    *out = txs_object_create(context, &recipe, &status, err);
    return status;
}

texsurf_buffer *texsurf_buffer_retain(texsurf_buffer *buffer)
{
    return txs_object_retain(buffer);
}

void texsurf_buffer_release(texsurf_buffer *buffer)
{
    txs_object_release(buffer);
}

texsurf_status texsurf_buffer_release_after(texsurf_buffer *buffer, struct CUstream_st *stream,
                                            texsurf_error *err)
{
    return txs_object_release_after(buffer, stream, err);
}

texsurf_context *texsurf_buffer_get_context(const texsurf_buffer *buffer)
{
    return buffer->base.context;
}

void texsurf_buffer_get_desc(const texsurf_buffer *buffer, texsurf_buffer_desc *desc, size_t size)
{
    txs_struct_write(desc, size, &buffer->desc, sizeof buffer->desc);
}

uint64_t texsurf_buffer_get_address(const texsurf_buffer *buffer)
{
    return buffer->address;
}

void *texsurf_buffer_get_host(const texsurf_buffer *buffer)
{
    return buffer->host;
}
