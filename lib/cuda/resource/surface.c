#include "core/base/abi.h"
#include "cuda/resource/tiled.h"
#include "cuda/resource/wrapped.h"
#include "jobs.h"

unsigned txs_surface_access(texsurf_shape shape)
{
    switch (shape) {
    case TEXSURF_SHAPE_1D:
        return TXS_ACCESS_LINE;
    case TEXSURF_SHAPE_2D:
        return TXS_ACCESS_PLANE;
    case TEXSURF_SHAPE_3D:
        return TXS_ACCESS_VOLUME;
    case TEXSURF_SHAPE_1D_LAYERED:
        return TXS_ACCESS_LINE_LAYERS;
    default:
        return TXS_ACCESS_PLANE_LAYERS;
    }
}

static txs_handle_desc surface_on(const txs_object *array, CUarray level)
{
    txs_handle_desc desc = {.resource.res.reserved = {{0}}, .array = array, .is_surface = true};
    desc.resource.resType = CU_RESOURCE_TYPE_ARRAY;
    desc.resource.res.array.hArray = level;
    return desc;
}

static texsurf_status create_handle(const txs_object *array, CUarray level, CUsurfObject *out,
                                    texsurf_error *err)
{
    txs_handle_desc desc = surface_on(array, level);
    return txs_handle_obtain(&array->context->idle_handles, &desc, out, err);
}

texsurf_status txs_array_get_surface(texsurf_array *array, uint32_t level, CUsurfObject *out,
                                     texsurf_error *err)
{
    *out = atomic_load(&array->surfaces[level]);
    if (*out)
        return TEXSURF_OK;

    CUarray integers = array->integer_levels[level];
    texsurf_status status =
        create_handle(&array->base, integers ? integers : array->levels[level], out, err);
    CUsurfObject first = 0;
    if (status == TEXSURF_OK &&
        !atomic_compare_exchange_strong(&array->surfaces[level], &first, *out)) {
        txs_cu.surf_destroy(*out);
        *out = first;
    }
    return status;
}

static void destroy(txs_object *object)
{
    texsurf_surface *surface = (texsurf_surface *)object;
    if (!surface->handle || object->borrowed)
        return;
    txs_handle_desc desc = surface_on(object->parent, surface->level);
    txs_handle_end(&object->context->idle_handles, &desc, surface->handle);
}

static const txs_object_class surface_class = {.size = sizeof(texsurf_surface), .destroy = destroy};

static texsurf_status build(txs_object *object, const void *input, texsurf_error *err)
{
    texsurf_surface *surface = (texsurf_surface *)object;
    const texsurf_array *array = (const texsurf_array *)object->parent;
    uint32_t level = *(const uint32_t *)input;
    surface->level = array->levels[level];
    surface->desc = txs_desc_of_level(&array->desc, level);
    return create_handle(object->parent, surface->level, &surface->handle, err);
}

texsurf_status texsurf_surface_create(texsurf_array *array, uint32_t level, texsurf_surface **out,
                                      texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(array, err);
    TXS_TRY(txs_array_check_mapped(array, "array", err));
    TXS_TRY(txs_array_check_surface(array, level, err));

    texsurf_status status;
    txs_recipe recipe = {&surface_class, build, &level, .parent = &array->base};
    *out = txs_object_create(array->base.context, &recipe, &status, err);
    return status;
}

texsurf_status txs_surface_read(texsurf_surface *surface, uint64_t handle, texsurf_error *err)
{
    surface->handle = handle;
    CUDA_RESOURCE_DESC resource;
    TXS_TRY(txs_handle_status(txs_cu.surf_get_resource(&resource, surface->handle), "CUsurfObject",
                              err));
    surface->level = resource.res.array.hArray;
    return txs_wrapped_array(surface->level, (txs_format_hint){0}, &surface->desc, err);
}

static texsurf_status build_wrapped(txs_object *object, const void *input, texsurf_error *err)
{
    return txs_surface_read((texsurf_surface *)object, *(const uint64_t *)input, err);
}

texsurf_status texsurf_surface_wrap(texsurf_context *context, uint64_t handle,
                                    const texsurf_loan *loan, texsurf_surface **out,
                                    texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    TXS_REQUIRE(handle, err);

    texsurf_status status;
    txs_recipe recipe = {&surface_class, build_wrapped, &handle, .borrowed = true, .loan = loan};
    *out = txs_object_create(context, &recipe, &status, err);
    return status;
}

texsurf_surface *texsurf_surface_retain(texsurf_surface *surface)
{
    return txs_object_retain(surface);
}

void texsurf_surface_release(texsurf_surface *surface)
{
    txs_object_release(surface);
}

texsurf_status texsurf_surface_release_after(texsurf_surface *surface, struct CUstream_st *stream,
                                             texsurf_error *err)
{
    return txs_object_release_after(surface, stream, err);
}

texsurf_context *texsurf_surface_get_context(const texsurf_surface *surface)
{
    return surface->base.context;
}

uint64_t texsurf_surface_get_handle(const texsurf_surface *surface)
{
    return surface->handle;
}

void texsurf_surface_get_desc(const texsurf_surface *surface, texsurf_array_desc *desc, size_t size)
{
    txs_struct_write(desc, size, &surface->desc, sizeof surface->desc);
}
