/* Making arguments, and showing the checks what they are. */
#include "cuda/module/module.h"
#include "cuda/resource/resources.h"
#include "cuda/resource/wrapped.h"

#include <texsurf/texel.h>

#include <string.h>

static texsurf_arg make(txs_arg_kind kind, const void *object, uint64_t value, uint64_t size)
{
    return (texsurf_arg){.kind = kind, .object = object, .value = value, .size = size};
}

/* The driver reads a parameter from the first bytes of the value. */
static texsurf_arg make_number(txs_arg_kind kind, const void *number, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, number, size);
    return make(kind, NULL, value, size);
}

texsurf_arg texsurf_arg_handle(uint64_t handle)
{
    return texsurf_arg_u64(handle);
}

texsurf_arg texsurf_arg_pointer(uint64_t address)
{
    return make_number(TXS_ARG_POINTER, &address, sizeof address);
}

texsurf_arg texsurf_arg_texture(const texsurf_texture *texture)
{
    return texture ? make(TXS_ARG_TEXTURE, texture, texture->handle, sizeof texture->handle)
                   : texsurf_arg_handle(0);
}

texsurf_arg texsurf_arg_surface(const texsurf_surface *surface)
{
    return surface ? make(TXS_ARG_SURFACE, surface, surface->handle, sizeof surface->handle)
                   : texsurf_arg_handle(0);
}

texsurf_arg texsurf_arg_buffer_at(const texsurf_buffer *buffer, uint64_t offset)
{
    return buffer ? make(TXS_ARG_BUFFER, buffer, buffer->address + offset, sizeof buffer->address)
                  : texsurf_arg_pointer(0);
}

texsurf_arg texsurf_arg_buffer(const texsurf_buffer *buffer)
{
    return texsurf_arg_buffer_at(buffer, 0);
}

texsurf_arg texsurf_arg_bytes(const void *data, size_t size)
{
    return make(TXS_ARG_BYTES, data, 0, size);
}

texsurf_arg texsurf_arg_stand_in(const texsurf_stand_in *stand_in)
{
    return make(TXS_ARG_STAND_IN, stand_in, 0, sizeof(uint64_t));
}

texsurf_arg texsurf_arg_bool(uint32_t value)
{
    return texsurf_arg_u8(value != 0);
}

texsurf_arg texsurf_arg_i8(int8_t value)
{
    return make_number(TXS_ARG_INTEGER, &value, sizeof value);
}

texsurf_arg texsurf_arg_u8(uint8_t value)
{
    return make_number(TXS_ARG_INTEGER, &value, sizeof value);
}

texsurf_arg texsurf_arg_i16(int16_t value)
{
    return make_number(TXS_ARG_INTEGER, &value, sizeof value);
}

texsurf_arg texsurf_arg_u16(uint16_t value)
{
    return make_number(TXS_ARG_INTEGER, &value, sizeof value);
}

texsurf_arg texsurf_arg_f16(float value)
{
    uint16_t bits = (uint16_t)texsurf_float_to_half(value);
    return make_number(TXS_ARG_FLOAT, &bits, sizeof bits);
}

texsurf_arg texsurf_arg_i32(int32_t value)
{
    return make_number(TXS_ARG_INTEGER, &value, sizeof value);
}

texsurf_arg texsurf_arg_u32(uint32_t value)
{
    return make_number(TXS_ARG_INTEGER, &value, sizeof value);
}

texsurf_arg texsurf_arg_i64(int64_t value)
{
    return make_number(TXS_ARG_INTEGER, &value, sizeof value);
}

texsurf_arg texsurf_arg_u64(uint64_t value)
{
    return make_number(TXS_ARG_INTEGER, &value, sizeof value);
}

texsurf_arg texsurf_arg_f32(float value)
{
    return make_number(TXS_ARG_FLOAT, &value, sizeof value);
}

texsurf_arg texsurf_arg_f64(double value)
{
    return make_number(TXS_ARG_FLOAT, &value, sizeof value);
}

static void check_object(txs_checker *checker, const txs_launch_target *target,
                         const texsurf_arg *arg, size_t index)
{
    const txs_object *object = arg->object;
    const texsurf_buffer *buffer = arg->kind == TXS_ARG_BUFFER ? arg->object : NULL;
    /* Two of our contexts may stand for one of the driver's. */
    if (target->context && object->context->handle != target->context->handle)
        txs_refuse(
            checker, TEXSURF_RULE_OBJECT_CONTEXT,
            "argument %zu of %s belongs to context %p; the kernel runs in %p: create it there%s",
            index, target->signature->plain_name, (void *)object->context->handle,
            (void *)target->context->handle,
            buffer ? ", or pass its address if the kernel can reach that" : "");
    if (buffer && arg->value - buffer->address > buffer->desc.size)
        txs_refuse(checker, TEXSURF_RULE_ARG_OFFSET,
                   "argument %zu of %s has offset %" PRIu64 "; the buffer has %" PRIu64
                   " bytes: give a smaller one",
                   index, target->signature->plain_name, (uint64_t)(arg->value - buffer->address),
                   buffer->desc.size);
}

static void describe_texture(const texsurf_texture *texture, txs_binding *binding)
{
    const txs_texture_plan *plan = &texture->plan;
    binding->kind = txs_class_of_texture(plan->seen.format);
    binding->format = plan->seen.format;
    binding->shape =
        plan->resource == TEXSURF_RESOURCE_LINEAR ? TEXSURF_SHAPE_NONE : plan->seen.shape;

    /* A fetch blends no level that is a whole step or more outside the clamps. */
    binding->level_count = 0;
    for (uint32_t i = 0; texture->levels && i < plan->seen.levels; i++) {
        bool is_last = i + 1 == plan->seen.levels;
        if ((is_last || (float)i + 1 > plan->sampler.min_lod) &&
            (i == 0 || (float)i - 1 < plan->sampler.max_lod))
            binding->levels[binding->level_count++] = (uintptr_t)texture->levels[i];
    }
}

static void describe_surface(const texsurf_surface *surface, txs_binding *binding)
{
    binding->kind = TXS_CLASS_SURFACE;
    binding->format = surface->desc.format;
    binding->shape = surface->desc.shape;
    binding->level_count = 1;
    binding->levels[0] = (uintptr_t)surface->level;
}

static void describe_object(const texsurf_arg *arg, txs_binding *binding)
{
    if (arg->kind == TXS_ARG_TEXTURE)
        describe_texture(arg->object, binding);
    else
        describe_surface(arg->object, binding);
}

static bool describe_texture_handle(uint64_t handle, txs_binding *binding)
{
    texsurf_texture texture = {0};
    bool is_texture = txs_texture_read(&texture, handle, NULL) == TEXSURF_OK;
    if (is_texture)
        describe_texture(&texture, binding);
    return is_texture;
}

static bool describe_surface_handle(uint64_t handle, txs_binding *binding)
{
    texsurf_surface surface = {0};
    bool is_surface = txs_surface_read(&surface, handle, NULL) == TEXSURF_OK;
    if (is_surface)
        describe_surface(&surface, binding);
    return is_surface;
}

/* A live handle may still be one that we cannot describe, so only the driver's word counts. */
static bool is_dead(uint64_t handle)
{
    CUDA_RESOURCE_DESC resource;
    return txs_is_bad_handle(txs_cu.tex_get_resource(&resource, handle)) &&
           txs_is_bad_handle(txs_cu.surf_get_resource(&resource, handle));
}

/* Textures and surfaces share one series of numbers. The driver logs each miss, so guess well. */
static void describe_handle(uint64_t handle, bool likely_texture, txs_binding *binding)
{
    bool is_described = (likely_texture && describe_texture_handle(handle, binding)) ||
                        describe_surface_handle(handle, binding) ||
                        (!likely_texture && describe_texture_handle(handle, binding));
    if (!is_described && is_dead(handle))
        binding->kind = TXS_CLASS_DEAD;
}

txs_launch_target txs_make_launch_target(const texsurf_profile *profile,
                                         const texsurf_signature *signature,
                                         const texsurf_context *context)
{
    return (txs_launch_target){.profile = profile,
                               .signature = signature,
                               .max_threads = signature->max_threads,
                               .context = context,
                               .check_object = check_object,
                               .describe_object = describe_object,
                               .describe_handle = context ? describe_handle : NULL};
}
