/* Borrowed textures, whose plan is pieced together from the driver's three descriptors. */
#include "cuda/resource/resources.h"
#include "cuda/resource/wrapped.h"

static texsurf_status read_memory(const txs_cu_resource *resource, txs_format_hint hint,
                                  txs_texture_plan *plan, texsurf_error *err)
{
    texsurf_format format;
    TXS_TRY(txs_wrapped_format(resource->format, resource->channels, hint, &format, err));
    bool linear = resource->type == TXS_CU_RESOURCE_LINEAR;
    plan->resource = linear ? TEXSURF_RESOURCE_LINEAR : TEXSURF_RESOURCE_PITCHED;
    plan->seen = txs_decode_memory(resource, format);
    return TEXSURF_OK;
}

static texsurf_status apply_view(const txs_cu_view *view, uint32_t flags, txs_texture_plan *plan,
                                 texsurf_error *err)
{
    texsurf_array_desc *seen = &plan->seen;
    plan->view = txs_decode_view_ranges(view, seen);
    seen->format = txs_decode_view_format(view->format, flags);
    seen->width = txs_level_size((uint32_t)view->width, plan->view.level);
    seen->height = txs_level_size((uint32_t)view->height, plan->view.level);
    seen->depth = txs_level_size(seen->depth, plan->view.level);
    seen->levels = plan->view.levels;
    seen->layers = plan->view.layers;
    return txs_check_format(&(txs_checker){.err = err}, "the view's format", seen->format);
}

/* What the driver makes of a sampler: it clamps unused axes, and texel coordinates that wrap. */
static texsurf_sampler granted_sampler(const txs_cu_sampler *asked, const texsurf_array_desc *seen)
{
    bool mipmapped = seen->flags & TEXSURF_ARRAY_MIPMAPPED;
    texsurf_sampler sampler = txs_decode_sampler(asked, txs_format_of(seen->format), mipmapped);
    sampler.normalized |= mipmapped;
    texsurf_address *modes[] = {&sampler.address_x, &sampler.address_y, &sampler.address_z};
    for (uint32_t axis = 0; axis < TXS_COUNT(modes); axis++) {
        if (axis >= txs_shape_of(seen->shape)->axes ||
            (!sampler.normalized && *modes[axis] != TEXSURF_ADDRESS_BORDER))
            *modes[axis] = TEXSURF_ADDRESS_CLAMP;
    }
    return sampler;
}

static texsurf_status read_array(texsurf_texture *texture, const txs_cu_resource *resource,
                                 txs_format_hint hint, texsurf_error *err)
{
    txs_texture_plan *plan = &texture->plan;
    plan->resource = TEXSURF_RESOURCE_ARRAY;
    if (resource->type == TXS_CU_RESOURCE_ARRAY) {
        texture->wrapped_levels[0] = (CUarray)(uintptr_t)resource->handle;
        TXS_TRY(txs_wrapped_array(texture->wrapped_levels[0], hint, &plan->seen, err));
    } else {
        TXS_TRY(txs_wrapped_mipmapped((CUmipmappedArray)(uintptr_t)resource->handle, hint,
                                      &plan->seen, texture->wrapped_levels, err));
    }

    /* For a texture that has no view, the driver writes nothing, or calls the question invalid. */
    txs_cu_view view = {.format = CU_RES_VIEW_FORMAT_NONE};
    CUresult result = txs_cu.tex_get_view((void *)&view, texture->handle);
    if (result != CUDA_ERROR_INVALID_VALUE)
        TXS_TRY(txs_driver_status(result, "read a descriptor", err));
    if (view.format != CU_RES_VIEW_FORMAT_NONE)
        TXS_TRY(apply_view(&view, hint.flags, plan, err));
    texture->levels = &texture->wrapped_levels[plan->view.level];
    return TEXSURF_OK;
}

texsurf_status txs_texture_read(texsurf_texture *texture, uint64_t handle, texsurf_error *err)
{
    texture->handle = handle;
    txs_cu_resource resource;
    txs_cu_sampler sampler;
    TXS_TRY(txs_handle_status(txs_cu.tex_get_resource((void *)&resource, texture->handle),
                              "CUtexObject", err));
    TXS_TRY(txs_handle_status(txs_cu.tex_get_sampler((void *)&sampler, texture->handle),
                              "CUtexObject", err));

    txs_texture_plan *plan = &texture->plan;
    txs_format_hint hint = {.flags = sampler.flags};
    bool on_memory =
        resource.type == TXS_CU_RESOURCE_PITCH2D || resource.type == TXS_CU_RESOURCE_LINEAR;
    TXS_TRY(on_memory ? read_memory(&resource, hint, plan, err)
                      : read_array(texture, &resource, hint, err));

    plan->view.format = plan->seen.format;
    plan->view.levels = plan->seen.levels;
    plan->view.layers = plan->seen.layers;
    plan->sampler = granted_sampler(&sampler, &plan->seen);
    return TEXSURF_OK;
}

static texsurf_status build(txs_object *object, const void *input, texsurf_error *err)
{
    return txs_texture_read((texsurf_texture *)object, *(const uint64_t *)input, err);
}

texsurf_status texsurf_texture_wrap(texsurf_context *context, uint64_t handle,
                                    const texsurf_loan *loan, texsurf_texture **out,
                                    texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    TXS_REQUIRE(handle, err);

    texsurf_status status;
    txs_recipe recipe = {&txs_texture_class, build, &handle, .borrowed = true, .loan = loan};
    *out = txs_object_create(context, &recipe, &status, err);
    return status;
}
