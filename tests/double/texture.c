/* Textures and surfaces, whose handles are small numbers that each context counts for itself. */
#include "double/books.h"

/* Clear of the sizes among a launch's parameters, which are searched for handles. */
enum {
    FIRST_NUMBER = 50001
};

typedef struct object {
    record base;
    double_object given;
} object;

static record *find_in(CUcontext context, uint64_t number)
{
    record **table = context->objects;
    uint64_t index = number - FIRST_NUMBER;
    return index < MAX_OBJECTS && table[index] && table[index]->alive ? table[index] : NULL;
}

record *find_object(uint64_t number)
{
    return find_in(current_context(), number);
}

double_object double_find_object(CUcontext context, uint64_t handle)
{
    CONTROL();
    const object *found = (const object *)find_in(context, handle);
    return found ? found->given : (double_object){0};
}

static record *find_rows(CUdeviceptr address, size_t bytes)
{
    memory *first = find_memory(address);
    memory *last = find_memory(address + bytes - 1);
    if (first && last && (first == last || first->kind == MEMORY_MAPPED))
        return &first->base;
    mistake("the texture's memory is not the driver's, or too short");
    return NULL;
}

static record *find_resource(const CUDA_RESOURCE_DESC *resource)
{
    void *array = resource->res.array.hArray;
    void *chain = resource->res.mipmap.hMipmappedArray;
    switch (resource->resType) {
    case CU_RESOURCE_TYPE_ARRAY:
        return is_usable(array, KIND_ARRAY) ? array : NULL;
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
        return is_usable(chain, KIND_MIPMAPPED) ? chain : NULL;
    case CU_RESOURCE_TYPE_LINEAR:
        return find_rows(resource->res.linear.devPtr, resource->res.linear.sizeInBytes);
    default:
        return find_rows(resource->res.pitch2D.devPtr,
                         resource->res.pitch2D.pitchInBytes * (resource->res.pitch2D.height - 1) +
                             1);
    }
}

/* Like the driver, it hands out the numbers of destroyed objects again. */
static CUresult create(kind kind, const double_object *draft, unsigned long long *out)
{
    record *resource = find_resource(&draft->resource);
    if (!resource)
        return CUDA_ERROR_INVALID_VALUE;
    uint64_t number = FIRST_NUMBER;
    while (find_object(number))
        number++;
    if (number == FIRST_NUMBER + MAX_OBJECTS)
        return CUDA_ERROR_OUT_OF_MEMORY;

    object *created = open_record(kind, sizeof *created);
    created->base.reads = resource;
    created->given = *draft;
    created->given.handle = number;
    if (kind == KIND_TEXTURE)
        LOG(textures, texture, created->given);
    else
        LOG(surfaces, surface, created->given);
    current_context()->objects[number - FIRST_NUMBER] = &created->base;
    *out = number;
    return CUDA_SUCCESS;
}

/* Asking about a number is how a caller finds out what it is, so a miss is no mistake. */
static const object *look_up(uint64_t number, kind kind)
{
    const record *found = find_object(number);
    return found && found->kind == kind ? (const object *)found : NULL;
}

#define ANSWER(out, number, kind, field)                                                           \
    (look_up(number, kind) ? (*(out) = look_up(number, kind)->given.field, CUDA_SUCCESS)           \
                           : CUDA_ERROR_INVALID_VALUE)

CUresult cuTexObjectCreate(CUtexObject *pTexObject, const CUDA_RESOURCE_DESC *pResDesc,
                           const CUDA_TEXTURE_DESC *pTexDesc,
                           const CUDA_RESOURCE_VIEW_DESC *pResViewDesc)
{
    CALL(CONTEXT | UNSAFE);
    double_object draft = {
        .resource = *pResDesc, .sampler = *pTexDesc, .viewed = pResViewDesc != NULL};
    if (pResViewDesc)
        draft.view = *pResViewDesc;
    return create(KIND_TEXTURE, &draft, pTexObject);
}

CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC *pResDesc, CUtexObject texObject)
{
    CALL(CONTEXT);
    return ANSWER(pResDesc, texObject, KIND_TEXTURE, resource);
}

CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC *pTexDesc, CUtexObject texObject)
{
    CALL(CONTEXT);
    return ANSWER(pTexDesc, texObject, KIND_TEXTURE, sampler);
}

CUresult cuTexObjectGetResourceViewDesc(CUDA_RESOURCE_VIEW_DESC *pResViewDesc,
                                        CUtexObject texObject)
{
    CALL(CONTEXT);
    return ANSWER(pResViewDesc, texObject, KIND_TEXTURE, view);
}

CUresult cuTexObjectDestroy(CUtexObject texObject)
{
    CALL(CONTEXT | UNSAFE | UNDOES);
    return destroy(find_object(texObject), KIND_TEXTURE, this_call.outcome);
}

CUresult cuSurfObjectCreate(CUsurfObject *pSurfObject, const CUDA_RESOURCE_DESC *pResDesc)
{
    CALL(CONTEXT | UNSAFE);
    if (pResDesc->resType != CU_RESOURCE_TYPE_ARRAY)
        return mistake("a surface needs one level's array");
    return create(KIND_SURFACE, &(double_object){.resource = *pResDesc}, pSurfObject);
}

CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC *pResDesc, CUsurfObject surfObject)
{
    CALL(CONTEXT);
    return ANSWER(pResDesc, surfObject, KIND_SURFACE, resource);
}

CUresult cuSurfObjectDestroy(CUsurfObject surfObject)
{
    CALL(CONTEXT | UNSAFE | UNDOES);
    return destroy(find_object(surfObject), KIND_SURFACE, this_call.outcome);
}
