/* Textures on arrays, and what all textures share. */
#include "core/check/texture.h"
#include "core/base/abi.h"
#include "cuda/resource/sampler.h"
#include "cuda/resource/tiled.h"

static void destroy(txs_object *object)
{
    texsurf_texture *texture = (texsurf_texture *)object;
    if (texture->handle && !object->borrowed)
        txs_handle_end(&object->context->idle_handles, &texture->made_from, texture->handle);
}

const txs_object_class txs_texture_class = {.size = sizeof(texsurf_texture), .destroy = destroy};

/* A view of base, which is the whole chain or one level of it, from first_level on. */
static CUDA_RESOURCE_VIEW_DESC driver_view(const texsurf_array_desc *base, uint32_t first_level,
                                           const txs_texture_plan *plan)
{
    const txs_format *seen = txs_format_of(plan->view.format);
    texsurf_driver_array size = txs_driver_array(base);
    /* For cubes the driver counts faces up to the first layer, but whole cubes from there. */
    uint32_t first_layer = plan->view.layer * txs_shape_of(base->shape)->faces;
    return (CUDA_RESOURCE_VIEW_DESC){
        .format = (CUresourceViewFormat)seen->driver_view_format,
        .width = (size_t)size.width * seen->block_edge,
        .height = (size_t)size.height * seen->block_edge,
        .depth = size.depth,
        .firstMipmapLevel = first_level,
        .lastMipmapLevel = first_level + plan->seen.levels - 1,
        .firstLayer = first_layer,
        .lastLayer = first_layer + plan->view.layers - 1,
    };
}

txs_handle_desc txs_texture_on_array(const texsurf_array *array, const txs_texture_plan *plan)
{
    uint32_t level = plan->view.level;
    const txs_format *shown = txs_format_of(plan->view.format);
    bool viewed = txs_plan_needs_view(plan, &array->desc) ||
                  (array->normalized && (txs_format_is_integer(shown) || shown->srgb));
    bool whole_chain =
        plan->seen.flags & TEXSURF_ARRAY_MIPMAPPED || txs_plan_needs_chain(plan, &array->desc);

    txs_handle_desc desc = {.resource.res.reserved = {{0}},
                            .sampler = txs_sampler_to_driver(plan),
                            .array = array,
                            .has_view = viewed};
    if (whole_chain) {
        desc.resource.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
        desc.resource.res.mipmap.hMipmappedArray = array->mipmapped;
        desc.view = driver_view(&array->desc, level, plan);
        if (desc.view.lastMipmapLevel >= array->chained_levels)
            desc.view.lastMipmapLevel = array->chained_levels - 1;
    } else {
        desc.resource.resType = CU_RESOURCE_TYPE_ARRAY;
        desc.resource.res.array.hArray = array->levels[level];
        texsurf_array_desc one_level = txs_desc_of_level(&array->desc, level);
        desc.view = driver_view(&one_level, 0, plan);
    }

    /* One level of a chain, without the view that some formats cannot have. */
    if (whole_chain && !viewed && !plan->sampler.mip_filter)
        desc.sampler.minMipmapLevelClamp = desc.sampler.maxMipmapLevelClamp = (float)level;
    return desc;
}

static texsurf_status build(txs_object *object, const void *input, texsurf_error *err)
{
    texsurf_texture *texture = (texsurf_texture *)object;
    const texsurf_array *array = (const texsurf_array *)object->parent;
    texture->plan = *(const txs_texture_plan *)input;
    texture->levels = &array->levels[texture->plan.view.level];
    texture->made_from = txs_texture_on_array(array, &texture->plan);
    return txs_handle_obtain(&object->context->idle_handles, &texture->made_from, &texture->handle,
                             err);
}

texsurf_status txs_texture_create_planned(texsurf_array *array, const txs_texture_plan *plan,
                                          texsurf_texture **out, texsurf_error *err)
{
    texsurf_status status;
    txs_recipe recipe = {&txs_texture_class, build, plan, .parent = &array->base};
    *out = txs_object_create(array->base.context, &recipe, &status, err);
    return status;
}

texsurf_status texsurf_texture_create(texsurf_array *array, const texsurf_sampler *sampler,
                                      const texsurf_view *view, texsurf_texture **out,
                                      texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(array, err);
    TXS_TRY(txs_array_check_mapped(array, "array", err));
    texsurf_context *context = array->base.context;
    txs_checker checker = {.err = err};
    txs_texture_plan plan;
    TXS_TRY(txs_check_texture(&checker, &context->profile, &array->desc, sampler, view, &plan));
    /* The check counts on arrays that share memory, which this device may lack. */
    if (plan.sampler.mip_filter && array->chained_levels < array->desc.levels)
        txs_check_plan_offsets(&checker, &array->desc, &plan);
    TXS_TRY(checker.status);
    return txs_texture_create_planned(array, &plan, out, err);
}

texsurf_texture *texsurf_texture_retain(texsurf_texture *texture)
{
    return txs_object_retain(texture);
}

void texsurf_texture_release(texsurf_texture *texture)
{
    txs_object_release(texture);
}

texsurf_status texsurf_texture_release_after(texsurf_texture *texture, struct CUstream_st *stream,
                                             texsurf_error *err)
{
    return txs_object_release_after(texture, stream, err);
}

texsurf_context *texsurf_texture_get_context(const texsurf_texture *texture)
{
    return texture->base.context;
}

texsurf_resource texsurf_texture_get_resource(const texsurf_texture *texture)
{
    return texture->plan.resource;
}

uint64_t texsurf_texture_get_handle(const texsurf_texture *texture)
{
    return texture->handle;
}

void texsurf_texture_get_desc(const texsurf_texture *texture, texsurf_array_desc *desc, size_t size)
{
    txs_struct_write(desc, size, &texture->plan.seen, sizeof texture->plan.seen);
}

void texsurf_texture_get_sampler(const texsurf_texture *texture, texsurf_sampler *sampler,
                                 size_t size)
{
    txs_struct_write(sampler, size, &texture->plan.sampler, sizeof texture->plan.sampler);
}
