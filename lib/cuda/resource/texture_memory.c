/* Textures on pitched and on linear memory, and their public checks, which look into buffers. */
#include "core/check/texture.h"
#include "cuda/resource/resources.h"
#include "cuda/resource/sampler.h"
#include "cuda/runtime/pointer.h"

typedef struct memory_texture {
    texsurf_buffer *buffer; /* NULL for memory that is named by its address. */
    txs_texture_memory memory;
    txs_texture_plan plan;
    bool is_lent;
} memory_texture;

static CUDA_RESOURCE_DESC driver_resource(const txs_texture_memory *memory, CUdeviceptr address)
{
    const txs_format *format = txs_format_of(memory->format);
    CUDA_RESOURCE_DESC resource = {.res.reserved = {{0}}};
    if (memory->pitch) {
        resource.resType = CU_RESOURCE_TYPE_PITCH2D;
        resource.res.pitch2D.devPtr = address;
        resource.res.pitch2D.format = (CUarray_format)format->driver_format;
        resource.res.pitch2D.numChannels = format->channels;
        resource.res.pitch2D.width = memory->width;
        resource.res.pitch2D.height = memory->height;
        resource.res.pitch2D.pitchInBytes = memory->pitch;
    } else {
        resource.resType = CU_RESOURCE_TYPE_LINEAR;
        resource.res.linear.devPtr = address;
        resource.res.linear.format = (CUarray_format)format->driver_format;
        resource.res.linear.numChannels = format->channels;
        resource.res.linear.sizeInBytes = memory->width * format->block_bytes;
    }
    return resource;
}

static texsurf_status build(txs_object *object, const void *input, texsurf_error *err)
{
    const memory_texture *texture = input;
    const txs_texture_memory *memory = &texture->memory;
    uint64_t bytes = memory->pitch * (memory->height - 1) +
                     memory->width * txs_format_of(memory->format)->block_bytes;
    txs_pointer found;
    TXS_TRY(txs_pointer_require(object->context, "the texture's memory", memory->address, bytes,
                                &found, err));
    if (found.residence == TXS_OTHER_DEVICE && !found.for_kernels)
        return txs_fail_rule(err, TEXSURF_RULE_MEMORY_DEVICE,
                             "the texture's memory, at 0x%" PRIx64 ", is on another GPU than "
                             "device %u: copy it into a buffer of this context",
                             memory->address, object->context->desc.device);

    object->bytes = texture->is_lent ? bytes : 0;
    texsurf_texture *made = (texsurf_texture *)object;
    made->plan = texture->plan;
    made->made_from.sampler = txs_sampler_to_driver(&texture->plan);
    made->made_from.resource =
        driver_resource(memory, found.for_kernels ? found.for_kernels : memory->address);
    return txs_handle_obtain(&object->context->idle_handles, &made->made_from, &made->handle, err);
}

static texsurf_status create(texsurf_context *context, const memory_texture *texture,
                             const texsurf_loan *loan, texsurf_texture **out, texsurf_error *err)
{
    texsurf_buffer *buffer = texture->buffer;
    /* Freeing the buffer would not wait for this context's kernels. */
    if (buffer && buffer->base.context->handle != context->handle)
        return txs_fail_rule(err, TEXSURF_RULE_OBJECT_CONTEXT,
                             "buffer belongs to context %p; the texture is for %p: create both in "
                             "one",
                             (void *)buffer->base.context->handle, (void *)context->handle);

    texsurf_status status;
    txs_recipe recipe = {&txs_texture_class, build, texture, .parent = (txs_object *)buffer,
                         .loan = loan};
    *out = txs_object_create(context, &recipe, &status, err);
    return status;
}

static const txs_buffer_facts *facts_of(const texsurf_buffer *buffer, txs_buffer_facts *storage)
{
    if (!buffer)
        return NULL;
    *storage = (txs_buffer_facts){buffer->desc, buffer->address};
    return storage;
}

static texsurf_status read_desc(txs_checker *checker, void *ours, size_t size, const void *desc)
{
    if (!desc)
        return txs_refuse(checker, TEXSURF_RULE_NULL_ARG, "desc is NULL");
    return txs_checker_read(checker, ours, size, desc, "desc") ? TEXSURF_OK
                                                               : txs_failed(checker->status);
}

static texsurf_status plan_pitched(txs_checker *checker, const texsurf_profile *profile,
                                   const texsurf_pitched_desc *desc, const texsurf_sampler *sampler,
                                   memory_texture *out)
{
    texsurf_pitched_desc given;
    TXS_TRY(read_desc(checker, &given, sizeof given, desc));
    txs_buffer_facts facts;
    out->buffer = given.buffer;
    TXS_TRY(txs_pitched_memory(checker, &given, facts_of(given.buffer, &facts), &out->memory));
    return txs_check_pitched(checker, profile, &out->memory, sampler, &out->plan);
}

static texsurf_status plan_linear(txs_checker *checker, const texsurf_profile *profile,
                                  const texsurf_linear_desc *desc, memory_texture *out)
{
    texsurf_linear_desc given;
    TXS_TRY(read_desc(checker, &given, sizeof given, desc));
    txs_buffer_facts facts;
    out->buffer = given.buffer;
    TXS_TRY(txs_linear_memory(checker, &given, facts_of(given.buffer, &facts), &out->memory));
    return txs_check_linear(checker, profile, &out->memory, &out->plan);
}

texsurf_status texsurf_check_pitched(const texsurf_profile *profile,
                                     const texsurf_pitched_desc *desc,
                                     const texsurf_sampler *sampler, texsurf_report *report,
                                     texsurf_error *err)
{
    return plan_pitched(&(txs_checker){.err = err, .report = report},
                        txs_profile_or_builtin(profile), desc, sampler, &(memory_texture){0});
}

texsurf_status texsurf_check_linear(const texsurf_profile *profile, const texsurf_linear_desc *desc,
                                    texsurf_report *report, texsurf_error *err)
{
    return plan_linear(&(txs_checker){.err = err, .report = report},
                       txs_profile_or_builtin(profile), desc, &(memory_texture){0});
}

texsurf_status txs_texture_create_pitched(texsurf_context *context,
                                          const texsurf_pitched_desc *desc,
                                          const texsurf_sampler *sampler, const texsurf_loan *loan,
                                          texsurf_texture **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    memory_texture texture = {.is_lent = loan != NULL};
    TXS_TRY(plan_pitched(&(txs_checker){.err = err}, &context->profile, desc, sampler, &texture));
    return create(context, &texture, loan, out, err);
}

texsurf_status txs_texture_create_linear(texsurf_context *context, const texsurf_linear_desc *desc,
                                         const texsurf_loan *loan, texsurf_texture **out,
                                         texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    memory_texture texture = {.is_lent = loan != NULL};
    TXS_TRY(plan_linear(&(txs_checker){.err = err}, &context->profile, desc, &texture));
    return create(context, &texture, loan, out, err);
}

texsurf_status texsurf_texture_create_pitched(texsurf_context *context,
                                              const texsurf_pitched_desc *desc,
                                              const texsurf_sampler *sampler, texsurf_texture **out,
                                              texsurf_error *err)
{
    return txs_texture_create_pitched(context, desc, sampler, NULL, out, err);
}

texsurf_status texsurf_texture_create_linear(texsurf_context *context,
                                             const texsurf_linear_desc *desc, texsurf_texture **out,
                                             texsurf_error *err)
{
    return txs_texture_create_linear(context, desc, NULL, out, err);
}
