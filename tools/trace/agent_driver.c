/* The driver's functions that are watched. Asynchronous forms only add parameters at the end. */
#include "trace/agent.h"

#define PARAMS(name) const name##_params *params = given

static trace_memory look_up(CUdeviceptr address)
{
    unsigned type = 0;
    unsigned managed = 0;
    unsigned plain = 0;
    void *pool = NULL;
    CUdeviceptr start = 0;
    size_t size = 0;
    CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                   CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE,
                                   CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE,
                                   CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                   CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    void *values[] = {&type, &managed, &plain, &pool, &start, &size};
    if (agent_cu.get_pointer_attributes(sizeof names / sizeof *names, names, values, address))
        return (trace_memory){.kind = TEXSURF_STORAGE_UNKNOWN};
    if (type == 0)
        return (trace_memory){.kind = TEXSURF_STORAGE_PAGEABLE};

    /* Of mapped virtual memory, the driver gives one chunk and not the allocation. */
    bool whole = (plain || managed || pool || type == CU_MEMORYTYPE_HOST) && address - start < size;
    return (trace_memory){TEXSURF_STORAGE_DEVICE, start, whole ? size : 0, type};
}

void agent_announce_binding(trace_record *record)
{
    const CUDA_RESOURCE_DESC *resource = &record->binding.resource;
    if (resource->resType == CU_RESOURCE_TYPE_LINEAR)
        record->binding.memory = look_up(resource->res.linear.devPtr);
    if (resource->resType == CU_RESOURCE_TYPE_PITCH2D)
        record->binding.memory = look_up(resource->res.pitch2D.devPtr);
    agent_announce(record);
}

static trace_memory look_up_operand(CUmemorytype type, const void *host, CUdeviceptr device)
{
    if (type == CU_MEMORYTYPE_ARRAY)
        return (trace_memory){0};
    return look_up(type == CU_MEMORYTYPE_HOST ? (uintptr_t)host : device);
}

void agent_announce_copy(trace_record *record)
{
    const CUDA_MEMCPY3D *copy = &record->copy.fields;
    if (copy->srcMemoryType != CU_MEMORYTYPE_ARRAY && copy->dstMemoryType != CU_MEMORYTYPE_ARRAY &&
        !copy->srcArray && !copy->dstArray)
        return;
    record->copy.source = look_up_operand(copy->srcMemoryType, copy->srcHost, copy->srcDevice);
    record->copy.target = look_up_operand(copy->dstMemoryType, copy->dstHost, copy->dstDevice);
    agent_announce(record);
}

/* A struct that is missing stays zero, which the checks refuse. */
#define TAKE(field, pointer) ((pointer) ? (void)((field) = *(pointer)) : (void)0)

static void read_array(trace_record *record, const void *given)
{
    PARAMS(cuArrayCreate_v2);
    CUDA_ARRAY_DESCRIPTOR flat = {0};
    TAKE(flat, params->pAllocateArray);
    record->array.desc =
        (CUDA_ARRAY3D_DESCRIPTOR){flat.Width, flat.Height, 0, flat.Format, flat.NumChannels, 0};
    agent_announce(record);
}

static void read_array_3d(trace_record *record, const void *given)
{
    PARAMS(cuArray3DCreate_v2);
    TAKE(record->array.desc, params->pAllocateArray);
    agent_announce(record);
}

static void read_mipmapped(trace_record *record, const void *given)
{
    PARAMS(cuMipmappedArrayCreate);
    TAKE(record->array.desc, params->pMipmappedArrayDesc);
    record->array.mipmapped = true;
    record->array.levels = params->numMipmapLevels;
    agent_announce(record);
}

static void read_import(trace_record *record, const void *given)
{
    if (agent_cu.get_descriptor(&record->array.desc, (CUarray)agent_handle_given(given)) ==
        CUDA_SUCCESS)
        agent_announce(record);
}

static void read_mipmapped_import(trace_record *record, const void *given)
{
    CUmipmappedArray chain = (CUmipmappedArray)agent_handle_given(given);
    trace_array *array = &record->array;
    array->mipmapped = true;
    for (CUarray level; agent_cu.get_level(&level, chain, array->levels) == CUDA_SUCCESS;) {
        if (array->levels++ == 0)
            agent_cu.get_descriptor(&array->desc, level);
    }
    agent_announce(record);
}

/* It only marks the import that follows, whose descriptor may be a copy and so tells nothing. */
static void read_export(trace_record *record, const void *given)
{
    (void)record;
    (void)given;
}

static void read_memory(trace_record *record, const void *given)
{
    PARAMS(cuImportExternalMemory);
    TAKE(record->memory.desc, params->memHandleDesc);
    record->memory.is_own = agent_follows(read_export);
    agent_announce(record);
}

static void read_mapping(trace_record *record, const void *given)
{
    PARAMS(cuExternalMemoryGetMappedMipmappedArray);
    record->mapping.memory = (uintptr_t)params->extMem;
    TAKE(record->mapping.desc, params->mipmapDesc);
    agent_announce(record);
}

static void read_semaphore(trace_record *record, const void *given)
{
    PARAMS(cuImportExternalSemaphore);
    CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC desc = {0};
    TAKE(desc, params->semHandleDesc);
    record->is_timeline = desc.type == CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD;
    agent_announce(record);
}

static void read_signals(trace_record *record, const void *given)
{
    PARAMS(cuSignalExternalSemaphoresAsync);
    for (unsigned i = 0; params->extSemArray && params->paramsArray && i < params->numExtSems;
         i++) {
        record->signal.semaphore = (uintptr_t)params->extSemArray[i];
        record->signal.value = params->paramsArray[i].params.fence.value;
        agent_announce(record);
    }
}

static void read_pool(trace_record *record, const void *given)
{
    PARAMS(cuMemCreate);
    if (!params->prop || !(params->prop->allocFlags.usage & CU_MEM_CREATE_USAGE_TILE_POOL))
        return;
    record->pool.size = params->size;
    record->pool.on_host = params->prop->location.type != CU_MEM_LOCATION_TYPE_DEVICE;
    agent_announce(record);
}

static void read_tiles(trace_record *record, const void *given)
{
    PARAMS(cuMemMapArrayAsync);
    CUdevice device = 0;
    agent_cu.get_device(&device);
    record->tiles.device = (uint32_t)device;
    record->tiles.count = params->count;
    for (unsigned i = 0; params->mapInfoList && i < params->count; i++) {
        record->tiles.entry = params->mapInfoList[i];
        agent_announce(record);
    }
}

static void read_level(trace_record *record, const void *given)
{
    PARAMS(cuMipmappedArrayGetLevel);
    record->level.chain = (uintptr_t)params->hMipmappedArray;
    record->level.number = params->level;
    agent_announce(record);
}

static void read_texture(trace_record *record, const void *given)
{
    PARAMS(cuTexObjectCreate);
    TAKE(record->binding.resource, params->pResDesc);
    TAKE(record->binding.sampler, params->pTexDesc);
    TAKE(record->binding.view, params->pResViewDesc);
    record->binding.has_view = params->pResViewDesc;
    agent_announce_binding(record);
}

static void read_surface(trace_record *record, const void *given)
{
    PARAMS(cuSurfObjectCreate);
    TAKE(record->binding.resource, params->pResDesc);
    agent_announce_binding(record);
}

/* The handle is the only parameter. */
static void announce_end(trace_record *record, trace_event made_by, const void *params)
{
    record->destroy.made_by = made_by;
    memcpy(&record->destroy.handle, params, sizeof record->destroy.handle);
    agent_announce(record);
}

static void read_array_end(trace_record *record, const void *params)
{
    announce_end(record, TRACE_ARRAY, params);
}

static void read_texture_end(trace_record *record, const void *params)
{
    announce_end(record, TRACE_TEXTURE, params);
}

static void read_surface_end(trace_record *record, const void *params)
{
    announce_end(record, TRACE_SURFACE, params);
}

static void announce_fields(trace_record *record, const CUDA_MEMCPY3D *fields)
{
    TAKE(record->copy.fields, fields);
    agent_announce_copy(record);
}

#define SAME(field) .field = copy.field
#define SAME_OPERAND(operand)                                                                      \
    SAME(operand##XInBytes), SAME(operand##Y), SAME(operand##MemoryType), SAME(operand##Host),     \
        SAME(operand##Device), SAME(operand##Array), SAME(operand##Pitch)

static void read_copy_2d(trace_record *record, const void *given)
{
    PARAMS(cuMemcpy2D_v2);
    CUDA_MEMCPY2D copy = {0};
    TAKE(copy, params->pCopy);
    announce_fields(record, &(CUDA_MEMCPY3D){SAME_OPERAND(src), SAME_OPERAND(dst),
                                             SAME(WidthInBytes), SAME(Height), .Depth = 1});
}

/* CUDA_MEMCPY3D_PEER is laid out alike, with its contexts in the reserved fields. */
static void read_copy_3d(trace_record *record, const void *given)
{
    PARAMS(cuMemcpy3D_v2);
    announce_fields(record, params->pCopy);
}

/* Defines the reader of a copy along one row. */
#define ROW_READER(function, name, ...)                                                            \
    static void function(trace_record *record, const void *given)                                  \
    {                                                                                              \
        PARAMS(name);                                                                              \
        announce_fields(record, &(CUDA_MEMCPY3D){__VA_ARGS__, .WidthInBytes = params->ByteCount,   \
                                                 .Height = 1, .Depth = 1});                        \
    }
#define ARRAY(operand)                                                                             \
    .operand##MemoryType = CU_MEMORYTYPE_ARRAY, .operand##Array = params->operand##Array,          \
    .operand##XInBytes = params->operand##Offset
#define HOST(operand)                                                                              \
    .operand##MemoryType = CU_MEMORYTYPE_HOST, .operand##Host = params->operand##Host
#define DEVICE(operand)                                                                            \
    .operand##MemoryType = CU_MEMORYTYPE_DEVICE, .operand##Device = params->operand##Device

ROW_READER(read_from_host, cuMemcpyHtoA_v2, HOST(src), ARRAY(dst))
ROW_READER(read_to_host, cuMemcpyAtoH_v2, ARRAY(src), HOST(dst))
ROW_READER(read_from_device, cuMemcpyDtoA_v2, DEVICE(src), ARRAY(dst))
ROW_READER(read_to_device, cuMemcpyAtoD_v2, ARRAY(src), DEVICE(dst))
ROW_READER(read_between_arrays, cuMemcpyAtoA_v2, ARRAY(src), ARRAY(dst))

static void read_new_node(trace_record *record, const void *given)
{
    PARAMS(cuGraphAddMemcpyNode);
    announce_fields(record, params->copyParams);
}

static void read_changed_node(trace_record *record, const void *given)
{
    PARAMS(cuGraphMemcpyNodeSetParams);
    announce_fields(record, params->nodeParams);
}

static void read_changed_instance(trace_record *record, const void *given)
{
    PARAMS(cuGraphExecMemcpyNodeSetParams);
    announce_fields(record, params->copyParams);
}

#if CUDA_VERSION >= 12030
static void announce_node(trace_record *record, const CUgraphNodeParams *node)
{
    if (node && node->type == CU_GRAPH_NODE_TYPE_MEMCPY)
        announce_fields(record, &node->memcpy.copyParams);
}

static void read_any_node(trace_record *record, const void *given)
{
    PARAMS(cuGraphAddNode);
    announce_node(record, params->nodeParams);
}

static void read_any_node_v2(trace_record *record, const void *given)
{
    PARAMS(cuGraphAddNode_v2);
    announce_node(record, params->nodeParams);
}
#endif

#if CUDA_VERSION >= 12080
#define TAKE_OPERAND(operand)                                                                      \
    if (from->operand.type == CU_MEMCPY_OPERAND_TYPE_ARRAY) {                                      \
        copy.operand##MemoryType = CU_MEMORYTYPE_ARRAY;                                            \
        copy.operand##Array = from->operand.op.array.array;                                        \
        copy.operand##XInBytes = from->operand.op.array.offset.x;                                  \
        copy.operand##Y = from->operand.op.array.offset.y;                                         \
        copy.operand##Z = from->operand.op.array.offset.z;                                         \
    } else {                                                                                       \
        copy.operand##MemoryType = CU_MEMORYTYPE_UNIFIED;                                          \
        copy.operand##Device = from->operand.op.ptr.ptr;                                           \
        copy.operand##Pitch = from->operand.op.ptr.rowLength;                                      \
        copy.operand##Height = from->operand.op.ptr.layerHeight;                                   \
    }

static void read_batch(trace_record *record, const void *given)
{
    PARAMS(cuMemcpy3DBatchAsync);
    record->copy.width_in_texels = record->copy.pitch_in_texels = true;
    for (size_t i = 0; params->opList && i < params->numOps; i++) {
        const CUDA_MEMCPY3D_BATCH_OP *from = &params->opList[i];
        CUDA_MEMCPY3D copy = {.WidthInBytes = from->extent.width,
                              .Height = from->extent.height,
                              .Depth = from->extent.depth};
        TAKE_OPERAND(src)
        TAKE_OPERAND(dst)
        announce_fields(record, &copy);
    }
}
#endif

#define CALL(name, event, reader)                                                                  \
    {                                                                                              \
        CUPTI_DRIVER_TRACE_CBID_##name, TRACE_##event, reader                                      \
    }

/* A copy, and its twin for the per-thread default stream. */
#define COPY(name, twin, reader)                                                                   \
    {CUPTI_DRIVER_TRACE_CBID_##name, TRACE_COPY, reader}, CALL(name##_##twin, COPY, reader)

const agent_call agent_driver_calls[] = {
    CALL(cuArrayCreate_v2, ARRAY, read_array),
    CALL(cuArray3DCreate_v2, ARRAY, read_array_3d),
    CALL(cuMipmappedArrayCreate, ARRAY, read_mipmapped),
    CALL(cuMipmappedArrayGetLevel, LEVEL, read_level),
    CALL(cuArrayGetPlane, IMPORT, read_import),
    CALL(cuGraphicsSubResourceGetMappedArray, IMPORT, read_import),
    CALL(cuGraphicsResourceGetMappedMipmappedArray, IMPORT, read_mipmapped_import),
    CALL(cuMemExportToShareableHandle, MEMORY, read_export),
    CALL(cuImportExternalMemory, MEMORY, read_memory),
    CALL(cuExternalMemoryGetMappedMipmappedArray, MAPPING, read_mapping),
    CALL(cuImportExternalSemaphore, SEMAPHORE, read_semaphore),
    CALL(cuSignalExternalSemaphoresAsync, SIGNAL, read_signals),
    CALL(cuSignalExternalSemaphoresAsync_ptsz, SIGNAL, read_signals),
    CALL(cuMemCreate, POOL, read_pool),
    CALL(cuMemMapArrayAsync, TILES, read_tiles),
    CALL(cuMemMapArrayAsync_ptsz, TILES, read_tiles),
    CALL(cuTexObjectCreate, TEXTURE, read_texture),
    CALL(cuSurfObjectCreate, SURFACE, read_surface),
    CALL(cuArrayDestroy, DESTROY, read_array_end),
    CALL(cuMipmappedArrayDestroy, DESTROY, read_array_end),
    CALL(cuTexObjectDestroy, DESTROY, read_texture_end),
    CALL(cuSurfObjectDestroy, DESTROY, read_surface_end),
    COPY(cuMemcpy2D_v2, ptds, read_copy_2d),
    COPY(cuMemcpy2DUnaligned_v2, ptds, read_copy_2d),
    COPY(cuMemcpy2DAsync_v2, ptsz, read_copy_2d),
    COPY(cuMemcpy3D_v2, ptds, read_copy_3d),
    COPY(cuMemcpy3DAsync_v2, ptsz, read_copy_3d),
    COPY(cuMemcpy3DPeer, ptds, read_copy_3d),
    COPY(cuMemcpy3DPeerAsync, ptsz, read_copy_3d),
    COPY(cuMemcpyHtoA_v2, ptds, read_from_host),
    COPY(cuMemcpyHtoAAsync_v2, ptsz, read_from_host),
    COPY(cuMemcpyAtoH_v2, ptds, read_to_host),
    COPY(cuMemcpyAtoHAsync_v2, ptsz, read_to_host),
    COPY(cuMemcpyDtoA_v2, ptds, read_from_device),
    COPY(cuMemcpyAtoD_v2, ptds, read_to_device),
    COPY(cuMemcpyAtoA_v2, ptds, read_between_arrays),
    CALL(cuGraphAddMemcpyNode, COPY, read_new_node),
    CALL(cuGraphMemcpyNodeSetParams, COPY, read_changed_node),
    CALL(cuGraphExecMemcpyNodeSetParams, COPY, read_changed_instance),
#if CUDA_VERSION >= 12030
    CALL(cuGraphAddNode, COPY, read_any_node),
    CALL(cuGraphAddNode_v2, COPY, read_any_node_v2),
#endif
#if CUDA_VERSION >= 12080
    COPY(cuMemcpy3DBatchAsync, ptsz, read_batch),
#endif
#if CUDA_VERSION >= 13000
    COPY(cuMemcpy3DBatchAsync_v2, ptsz, read_batch),
#endif
    {0},
};
