#include "core/base/abi.h"
#include "cuda/resource/aliased.h"
#include "cuda/resource/kept_texture.h"
#include "cuda/resource/wrapped.h"

#include <stdlib.h>
#include <string.h>

void txs_array_destroy_handles(texsurf_array *array)
{
    txs_handles_destroy_on(&array->base.context->idle_handles, array);
    txs_array_destroy_textures(array);
    for (uint32_t level = 0; level < array->desc.levels; level++) {
        CUsurfObject surface = atomic_exchange(&array->surfaces[level], 0);
        if (surface)
            txs_cu.surf_destroy(surface);
    }
}

void txs_array_destroy(txs_object *object)
{
    texsurf_array *array = (texsurf_array *)object;
    txs_array_destroy_handles(array);
    if (object->borrowed)
        return;
    txs_array_destroy_chains(array);
    for (uint32_t level = array->chained_levels; level < array->desc.levels; level++) {
        if (array->levels[level])
            txs_cu.array_destroy(array->levels[level]);
    }
}

void txs_array_dispose(txs_object *object)
{
    texsurf_array *array = (texsurf_array *)object;
    txs_array_free_textures(array);
    for (uint32_t level = 0; level < TXS_MAX_LEVELS; level++)
        free(atomic_load(&array->mip_plans[level]));
}

/* Its own surfaces are as good as new, and so are its textures, if they leave room for more. */
bool txs_array_reuse(txs_object *spare, const void *input)
{
    texsurf_array *array = (texsurf_array *)spare;
    if (memcmp(&array->desc, input, sizeof array->desc) != 0)
        return false;
    txs_array_make_room_for_textures(array);
    atomic_store(&array->relays, NULL);
    for (uint32_t level = 0; level < array->desc.levels; level++)
        atomic_store(&array->zeroed_relays[level], 0);
    return true;
}

static const txs_object_class array_class = {.size = sizeof(texsurf_array),
                                             .destroy = txs_array_destroy,
                                             .dispose = txs_array_dispose,
                                             .waits_to_end = true,
                                             .reuse = txs_array_reuse};

/*
 * The driver keeps a level's offset in 32 bits, so a level that starts 4 GiB or more into the chain
 * would lie over level 0. The chain ends before those.
 */
static texsurf_status build_chain(texsurf_array *array, uint32_t flags, texsurf_error *err)
{
    uint32_t levels = txs_chain_reachable_levels(&array->desc, txs_format_of(array->desc.format));
    CUDA_ARRAY3D_DESCRIPTOR driver = txs_array_descriptor(&array->desc);
    driver.Flags = flags;
    CUmipmappedArray chain;
    TXS_TRY(txs_allocation_status(txs_cu.mipmapped_create(&chain, &driver, levels), "an array",
                                  array->base.bytes, err));
    array->mipmapped = array->chains[0] = chain;
    array->chained_levels = levels;

    for (uint32_t level = 0; level < levels; level++)
        TXS_TRY(txs_driver_status(txs_cu.mipmapped_get_level(&array->levels[level], chain, level),
                                  "find a level", err));
    return TEXSURF_OK;
}

texsurf_status txs_array_allocate(texsurf_array *array, uint32_t flags, texsurf_error *err)
{
    if (array->desc.flags & TEXSURF_ARRAY_MIPMAPPED)
        TXS_TRY(build_chain(array, flags, err));

    for (uint32_t level = array->chained_levels; level < array->desc.levels; level++) {
        texsurf_array_desc alone = txs_desc_of_level(&array->desc, level);
        CUDA_ARRAY3D_DESCRIPTOR driver = txs_array_descriptor(&alone);
        driver.Flags = flags;
        CUarray plain;
        TXS_TRY(txs_allocation_status(txs_cu.array_create(&plain, &driver), "an array",
                                      array->base.bytes, err));
        array->levels[level] = plain;
    }
    return TEXSURF_OK;
}

static texsurf_status build(txs_object *object, const void *input, texsurf_error *err)
{
    texsurf_array *array = (texsurf_array *)object;
    array->desc = *(const texsurf_array_desc *)input;
    object->bytes = txs_desc_bytes(&array->desc);
    if (txs_array_build_aliased(array))
        return TEXSURF_OK;
    return txs_array_allocate(array, txs_driver_array(&array->desc).flags, err);
}

texsurf_status texsurf_array_create(texsurf_context *context, const texsurf_array_desc *desc,
                                    texsurf_array **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    texsurf_array_desc resolved;
    TXS_TRY(txs_check_array(&(txs_checker){.err = err}, &context->profile, desc, &resolved));

    texsurf_status status;
    txs_recipe recipe = {.class = &array_class, .build = build, .input = &resolved};
    *out = txs_object_create(context, &recipe, &status, err);
    return status;
}

typedef struct array_handles {
    CUarray plain;
    CUmipmappedArray mipmapped;
    texsurf_format format;
} array_handles;

static texsurf_status build_wrapped(txs_object *object, const void *input, texsurf_error *err)
{
    const array_handles *handles = input;
    texsurf_array *array = (texsurf_array *)object;
    txs_format_hint hint = {.named = handles->format};
    array->mipmapped = handles->mipmapped;
    array->levels[0] = handles->plain;
    TXS_TRY(handles->plain ? txs_wrapped_array(handles->plain, hint, &array->desc, err)
                           : txs_wrapped_mipmapped(handles->mipmapped, hint, &array->desc,
                                                   array->levels, err));
    object->bytes = txs_desc_bytes(&array->desc);
    TXS_TRY(txs_wrapped_is_normalized(array->levels[0], &array->normalized, err));
    if (handles->plain)
        return TEXSURF_OK;

    /* Levels from 4 GiB on lie over level 0, so they are left out: see build_chain. */
    array->desc.levels =
        txs_chain_reachable_levels(&array->desc, txs_format_of(array->desc.format));
    array->chained_levels = array->desc.levels;
    return TEXSURF_OK;
}

static texsurf_status wrap(texsurf_context *context, const array_handles *handles,
                           const texsurf_loan *loan, texsurf_array **out, texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(context, err);
    if (!handles->plain && !handles->mipmapped)
        return txs_fail_null(err, "handle");

    texsurf_status status;
    txs_recipe recipe = {&array_class, build_wrapped, handles, .borrowed = true, .loan = loan};
    *out = txs_object_create(context, &recipe, &status, err);
    return status;
}

texsurf_status texsurf_array_wrap(texsurf_context *context, struct CUarray_st *handle,
                                  texsurf_format format, const texsurf_loan *loan,
                                  texsurf_array **out, texsurf_error *err)
{
    return wrap(context, &(array_handles){.plain = handle, .format = format}, loan, out, err);
}

texsurf_status texsurf_array_wrap_mipmapped(texsurf_context *context,
                                            struct CUmipmappedArray_st *handle,
                                            texsurf_format format, const texsurf_loan *loan,
                                            texsurf_array **out, texsurf_error *err)
{
    return wrap(context, &(array_handles){.mipmapped = handle, .format = format}, loan, out, err);
}

texsurf_array *texsurf_array_retain(texsurf_array *array)
{
    return txs_object_retain(array);
}

void texsurf_array_release(texsurf_array *array)
{
    txs_object_release(array);
}

texsurf_status texsurf_array_release_after(texsurf_array *array, struct CUstream_st *stream,
                                           texsurf_error *err)
{
    return txs_object_release_after(array, stream, err);
}

texsurf_context *texsurf_array_get_context(const texsurf_array *array)
{
    return array->base.context;
}

void texsurf_array_get_desc(const texsurf_array *array, texsurf_array_desc *desc, size_t size)
{
    txs_struct_write(desc, size, &array->desc, sizeof array->desc);
}

struct CUarray_st *texsurf_array_get_handle(const texsurf_array *array, uint32_t level)
{
    return level < array->desc.levels ? array->levels[level] : NULL;
}

struct CUmipmappedArray_st *texsurf_array_get_mipmapped_handle(const texsurf_array *array)
{
    return array->mipmapped;
}
