/*
 * Arrays and buffers in memory that Vulkan has too. An export is an import of fresh memory. The
 * other side may hold that memory for as long as it likes, so a released one is never reused.
 */
#include "core/base/abi.h"
#include "core/check/chain.h"
#include "core/check/vulkan.h"
#include "cuda/resource/aliased.h"
#include "cuda/resource/external.h"
#include "cuda/resource/kept_texture.h"

#include <unistd.h>

typedef struct shared_array {
    texsurf_array array;
    CUexternalMemory memory;
} shared_array;

typedef struct shared_buffer {
    texsurf_buffer buffer;
    CUexternalMemory memory;
} shared_buffer;

typedef struct request {
    texsurf_vulkan_memory *memory; /* With a size of 0, the build allocates it. */
    const txs_shared_array *array;
    const texsurf_buffer_desc *buffer;
} request;

static texsurf_status attach(const txs_object *object, texsurf_vulkan_memory *memory,
                             CUexternalMemory *out, texsurf_error *err)
{
    if (memory->size == 0)
        TXS_TRY(txs_external_allocate(object->context->device, object->bytes, memory, err));
    return txs_external_import_memory(memory, out, err);
}

/* An import takes any size on trust, and the checks have left no other cause. */
static texsurf_status mapping_status(CUresult result, const texsurf_vulkan_memory *memory,
                                     texsurf_error *err)
{
    if (result != CUDA_ERROR_INVALID_VALUE)
        return txs_driver_status(result, "map shared memory", err);
    return txs_fail_rule(err, TEXSURF_RULE_MEMORY_BOUNDS,
                         "memory.size is %" PRIu64 "; the driver finds less behind fd %d: give the "
                         "allocationSize of that memory",
                         memory->size, memory->fd);
}

static void destroy_array(txs_object *object)
{
    txs_array_destroy(object);
    if (((shared_array *)object)->memory)
        txs_cu.external_destroy(((shared_array *)object)->memory);
}

static texsurf_status build_array(txs_object *object, const void *input, texsurf_error *err)
{
    const request *asked = input;
    shared_array *shared = (shared_array *)object;
    shared->array.desc = asked->array->desc;
    object->bytes = asked->array->bytes;
    /* Far levels need chains at offsets, which the driver refuses in memory marked as dedicated. */
    if (txs_chain_count_tails(&shared->array.desc) > 0)
        asked->memory->dedicated = 0;
    TXS_TRY(attach(object, asked->memory, &shared->memory, err));
    uint32_t flags = asked->array->is_attachment ? CUDA_ARRAY3D_COLOR_ATTACHMENT : 0;
    CUresult result = txs_array_lay_chains(&shared->array, txs_shared_levels(&shared->array.desc),
                                           shared->memory, asked->memory->offset, flags);
    return mapping_status(result, asked->memory, err);
}

static void destroy_buffer(txs_object *object)
{
    shared_buffer *shared = (shared_buffer *)object;
    if (shared->buffer.address)
        txs_cu.mem_free(shared->buffer.address);
    if (shared->memory)
        txs_cu.external_destroy(shared->memory);
}

static texsurf_status build_buffer(txs_object *object, const void *input, texsurf_error *err)
{
    const request *asked = input;
    shared_buffer *shared = (shared_buffer *)object;
    shared->buffer.desc = *asked->buffer;
    object->bytes = asked->buffer->size;
    TXS_TRY(attach(object, asked->memory, &shared->memory, err));
    CUDA_EXTERNAL_MEMORY_BUFFER_DESC mapping = {.offset = asked->memory->offset,
                                                .size = asked->buffer->size};
    CUdeviceptr address;
    TXS_TRY(mapping_status(txs_cu.external_get_buffer(&address, shared->memory, &mapping),
                           asked->memory, err));
    shared->buffer.address = address;
    return TEXSURF_OK;
}

static void *create(texsurf_context *context, const request *asked, texsurf_status *status,
                    texsurf_error *err)
{
    static const txs_object_class array_class = {.size = sizeof(shared_array),
                                                 .destroy = destroy_array,
                                                 .dispose = txs_array_dispose,
                                                 .waits_to_end = true};
    static const txs_object_class buffer_class = {
        .size = sizeof(shared_buffer), .destroy = destroy_buffer, .waits_to_end = true};
    txs_recipe recipe = {.class = asked->array ? &array_class : &buffer_class,
                         .build = asked->array ? build_array : build_buffer,
                         .input = asked};
    return txs_object_create(context, &recipe, status, err);
}

static void *create_exported(texsurf_context *context, request asked, texsurf_vulkan_memory *memory,
                             size_t size, texsurf_status *status, texsurf_error *err)
{
    asked.memory = TEXSURF_VULKAN_MEMORY(.size = 0);
    void *object = create(context, &asked, status, err);
    if (object)
        txs_struct_write(memory, size, asked.memory, sizeof *asked.memory);
    else if (asked.memory->size)
        close(asked.memory->fd);
    return object;
}

/* A struct that is cut short would lose the descriptor. */
static texsurf_status begin_export(texsurf_vulkan_memory *memory, size_t size, texsurf_error *err)
{
    TXS_REQUIRE(memory, err);
    if (size < sizeof *memory)
        return txs_fail_rule(err, TEXSURF_RULE_STRUCT_SIZE,
                             "size is %zu; memory has %zu bytes: pass its sizeof", size,
                             sizeof *memory);
    txs_struct_write(memory, size, TEXSURF_VULKAN_MEMORY(.fd = -1), sizeof *memory);
    return TEXSURF_OK;
}

texsurf_status texsurf_array_import(texsurf_context *context, const texsurf_vulkan_memory *memory,
                                    const texsurf_vulkan_image *image, texsurf_array **out,
                                    texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    TXS_REQUIRE(memory, err);
    txs_checker checker = {.err = err};
    txs_shared_array array;
    texsurf_vulkan_memory given;
    TXS_TRY(txs_check_vulkan_image(&checker, &context->profile, image, &array));
    TXS_TRY(txs_check_vulkan_memory(&checker, memory, array.bytes, &given));
    TXS_TRY(txs_check_image_offset(&checker, given.offset, array.alignment));

    texsurf_status status;
    *out = create(context, &(request){&given, .array = &array}, &status, err);
    return status;
}

texsurf_status texsurf_array_create_exported(texsurf_context *context,
                                             const texsurf_array_desc *desc,
                                             texsurf_vulkan_memory *memory, size_t size,
                                             texsurf_array **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_TRY(begin_export(memory, size, err));
    TXS_REQUIRE(context, err);
    txs_shared_array array;
    TXS_TRY(txs_check_exported_array(&(txs_checker){.err = err}, &context->profile, desc, &array));

    texsurf_status status;
    *out = create_exported(context, (request){.array = &array}, memory, size, &status, err);
    /* Imported otherwise, about one size in 32 reads as zeros in Vulkan, with no error. */
    memory->dedicated = *out != NULL;
    return status;
}

/* A pitched buffer that has no pitch gets this alignment, and with 0 is refused. */
static texsurf_status plan_buffer(const texsurf_context *context, const texsurf_buffer_desc *desc,
                                  uint64_t alignment, texsurf_buffer_desc *out, texsurf_error *err)
{
    TXS_REQUIRE(desc, err);
    TXS_TRY(TXS_STRUCT_READ(out, desc, err));
    TXS_TRY(txs_check_buffer(&context->profile, out, err));
    if (out->kind == TEXSURF_BUFFER_PINNED)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_KIND,
                             "kind is pinned; shared memory is the device's: leave kind at 0");
    if (out->kind != TEXSURF_BUFFER_PITCHED)
        return TEXSURF_OK;

    if (out->pitch == 0 && alignment == 0)
        return txs_fail_rule(err, TEXSURF_RULE_SHARED_LAYOUT,
                             "pitch is 0; Vulkan has chosen one: give the rowPitch of "
                             "vkGetImageSubresourceLayout");
    uint64_t row_bytes = (uint64_t)out->width * txs_format_of(out->format)->block_bytes;
    if (out->pitch == 0)
        out->pitch = (uint32_t)(txs_divide_up(row_bytes, alignment) * alignment);
    out->size = (uint64_t)out->pitch * out->height;
    return TEXSURF_OK;
}

texsurf_status texsurf_buffer_import(texsurf_context *context, const texsurf_vulkan_memory *memory,
                                     const texsurf_buffer_desc *desc, texsurf_buffer **out,
                                     texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    TXS_REQUIRE(memory, err);
    texsurf_buffer_desc buffer;
    texsurf_vulkan_memory given;
    TXS_TRY(plan_buffer(context, desc, 0, &buffer, err));
    TXS_TRY(txs_check_vulkan_memory(&(txs_checker){.err = err}, memory, buffer.size, &given));

    texsurf_status status;
    *out = create(context, &(request){&given, .buffer = &buffer}, &status, err);
    return status;
}

texsurf_status texsurf_buffer_create_exported(texsurf_context *context,
                                              const texsurf_buffer_desc *desc,
                                              texsurf_vulkan_memory *memory, size_t size,
                                              texsurf_buffer **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_TRY(begin_export(memory, size, err));
    TXS_REQUIRE(context, err);
    texsurf_buffer_desc buffer;
    TXS_TRY(plan_buffer(context, desc, context->profile.limits[TEXSURF_LIMIT_BASE_ALIGNMENT],
                        &buffer, err));

    texsurf_status status;
    *out = create_exported(context, (request){.buffer = &buffer}, memory, size, &status, err);
    return status;
}
