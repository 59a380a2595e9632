/* CUDA_RESOURCE_DESC, under a texture or a surface. */
#include "core/check/texture.h"
#include "core/check/backing.h"
#include "core/raw/raw.h"

typedef struct texture_call {
    const texsurf_profile *profile;
    txs_cu_resource resource;
    txs_cu_sampler sampler;
    const txs_cu_view *view;
    const texsurf_storage *storage;
} texture_call;

static bool read_resource(txs_checker *checker, txs_cu_resource *ours, const void *theirs,
                          size_t size)
{
    if (!txs_raw_take(checker, ours, sizeof *ours, theirs, size, "CUDA_RESOURCE_DESC"))
        return false;
    txs_raw_check_reserved(checker, "CUDA_RESOURCE_DESC::flags", ours->flags);
    return true;
}

static void check_level_layers(txs_checker *checker, const txs_raw_storage *storage,
                               const texsurf_array_desc *seen)
{
    uint32_t slices = seen->layers * txs_shape_of(seen->shape)->faces;
    if (storage->given.kind == TEXSURF_STORAGE_LEVEL && storage->chain.levels > 1 && slices > 1)
        txs_refuse(
            checker, TEXSURF_RULE_LEVEL_LAYERS,
            "hArray is level %u of a chain, with %u layers or faces; all but the first would "
            "read other texels: make the texture on the mipmapped array",
            storage->given.level, slices);
}

static void check_on_array(txs_checker *checker, const texture_call *call)
{
    bool mipmapped = call->resource.type == TXS_CU_RESOURCE_MIPMAPPED_ARRAY;
    txs_raw_storage storage;
    if (!txs_raw_find_array(checker, mipmapped ? "hMipmappedArray" : "hArray",
                            call->resource.handle, mipmapped, call->storage, &storage))
        return;

    if (storage.array.format.family == TXS_FAMILY_YUV && !call->view)
        txs_refuse(checker, TEXSURF_RULE_VIDEO_ACCESS,
                   "the array's format is %s; a texture cannot decode YUV: add a view that shows "
                   "its bits as %s",
                   storage.array.format.name, txs_format_of(storage.array.format.like)->name);

    if (storage.array.format.family == TXS_FAMILY_NORMALIZED && !call->view &&
        call->sampler.flags & TXS_CU_TEXTURE_READ_AS_INTEGER)
        txs_refuse(
            checker, TEXSURF_RULE_READ_MODE_IGNORED,
            "flags has CU_TRSF_READ_AS_INTEGER and the array's format is %s; that gives floats "
            "all the same: leave the flag out, or add a view in the integer format of that size",
            storage.array.format.name);

    txs_raw_seen seen = txs_raw_view_resolve(checker, call->profile, call->view, &storage);
    check_level_layers(checker, &storage, &seen.desc);
    txs_raw_check_level_offset(checker, &storage, "make the texture on the mipmapped array");
    txs_raw_check_sampler(checker, &call->sampler, call->resource.type, &seen);
}

static void check_extent(txs_checker *checker, const texture_call *call, txs_texture_memory *memory)
{
    const txs_cu_resource *resource = &call->resource;
    const txs_format *format = txs_format_of(memory->format);
    if (resource->type == TXS_CU_RESOURCE_LINEAR) {
        memory->width = resource->width / format->block_bytes;
        memory->height = 1;
        txs_check_linear_memory(checker, call->profile, memory, format);
    } else {
        memory->width = resource->width;
        memory->height = (uint32_t)TXS_MIN(resource->height, UINT32_MAX);
        memory->pitch = resource->pitch;
        txs_check_pitched_memory(checker, call->profile, memory, format);
    }
}

static void check_on_memory(txs_checker *checker, const texture_call *call)
{
    const txs_cu_resource *resource = &call->resource;
    txs_texture_memory memory = {.address = resource->handle};
    txs_raw_find_memory(checker, "devPtr", memory.address, true, call->storage, &memory.available);
    if (call->view)
        txs_refuse(checker, TEXSURF_RULE_VIEW_RESOURCE,
                   "a view is given for %s memory; a view needs an array or a mipmapped array: "
                   "pass NULL, and name the format in the resource",
                   resource->type == TXS_CU_RESOURCE_LINEAR ? "linear" : "pitched");

    txs_raw_format format;
    if (!txs_raw_format_resolve(checker, resource->format, resource->channels, &format))
        return;
    if (format.family == TXS_FAMILY_NORMALIZED || txs_raw_format_is_video(&format))
        txs_refuse(checker, TEXSURF_RULE_MEMORY_FORMAT,
                   "format is %s, which is for arrays: name the integer format of that size, which "
                   "is normalized unless the flags have CU_TRSF_READ_AS_INTEGER",
                   format.name);
    memory.format = format.like;
    check_extent(checker, call, &memory);

    txs_raw_seen seen = {.desc = txs_decode_memory(resource, format.like), .flags_pick_read = true};
    txs_raw_check_sampler(checker, &call->sampler, resource->type, &seen);
}

texsurf_status texsurf_check_raw_texture(const texsurf_profile *profile, const void *resource,
                                         size_t resource_size, const void *sampler,
                                         size_t sampler_size, const void *view, size_t view_size,
                                         const texsurf_storage *storage, texsurf_report *report,
                                         texsurf_error *err)
{
    txs_checker checker = {.err = err, .report = report};
    txs_cu_view our_view;
    texture_call call = {
        .profile = txs_profile_or_builtin(profile),
        .view = view ? &our_view : NULL,
        .storage = storage,
    };
    if (!read_resource(&checker, &call.resource, resource, resource_size) ||
        !txs_raw_take(&checker, &call.sampler, sizeof call.sampler, sampler, sampler_size,
                      "CUDA_TEXTURE_DESC") ||
        (view && !txs_raw_take(&checker, &our_view, sizeof our_view, view, view_size,
                               "CUDA_RESOURCE_VIEW_DESC")))
        return checker.status;

    txs_raw_check_sampler_values(&checker, &call.sampler);
    if (call.resource.type <= TXS_CU_RESOURCE_MIPMAPPED_ARRAY)
        check_on_array(&checker, &call);
    else if (call.resource.type <= TXS_CU_RESOURCE_PITCH2D)
        check_on_memory(&checker, &call);
    else
        txs_refuse(&checker, TEXSURF_RULE_UNKNOWN_VALUE,
                   "resType is %u; its values end at %d: use a CU_RESOURCE_TYPE_ constant",
                   call.resource.type, TXS_CU_RESOURCE_PITCH2D);
    return checker.status;
}

texsurf_status texsurf_check_raw_surface(const texsurf_profile *profile, const void *resource,
                                         size_t resource_size, const texsurf_storage *storage,
                                         texsurf_report *report, texsurf_error *err)
{
    (void)profile; /* The array met the device's limits when it was made. */
    txs_checker checker = {.err = err, .report = report};
    txs_cu_resource ours;
    if (!read_resource(&checker, &ours, resource, resource_size))
        return checker.status;
    if (ours.type != TXS_CU_RESOURCE_ARRAY)
        return txs_refuse(&checker, TEXSURF_RULE_SURFACE_RESOURCE,
                          "resType is %u; a surface needs CU_RESOURCE_TYPE_ARRAY: %s", ours.type,
                          ours.type == TXS_CU_RESOURCE_MIPMAPPED_ARRAY
                              ? "pass one level, from cuMipmappedArrayGetLevel"
                              : "write to plain memory through its pointer");

    txs_raw_storage found;
    if (!txs_raw_find_array(&checker, "hArray", ours.handle, false, storage, &found))
        return checker.status;
    /* A sparse array cannot have the flag, and some of its surfaces work without it. */
    if (found.array.backing == TEXSURF_BACKING_SPARSE) {
        uint32_t level = found.given.kind == TEXSURF_STORAGE_LEVEL ? found.given.level : 0;
        txs_check_sparse_surfaces(&checker, &found.chain, level + 1);
        found.array.desc.flags |= TEXSURF_ARRAY_SURFACE;
    }
    if (found.array.format.family == TXS_FAMILY_YUV)
        txs_refuse(&checker, TEXSURF_RULE_VIDEO_PACKED,
                   "the array's format is %s; a kernel's stores to it are dropped: write an "
                   "ordinary array of %s, and copy that",
                   found.array.format.name, txs_format_of(found.array.format.like)->name);
    txs_check_surface(&checker, &found.array.desc, 0);
    return checker.status;
}
