#include "trace/fields.h"

#include <inttypes.h>
#include <math.h>

typedef const char *namer(uint32_t value);

#define NUMBER(object, from, field)                                                                \
    ((object) = cli_json_set(object, #field, json_integer((json_int_t)(from)->field)))
#define NAMED(object, from, field, name_of)                                                        \
    ((object) = cli_json_set(object, #field, named((from)->field, name_of)))
#define REAL(object, from, field) ((object) = cli_json_set(object, #field, real((from)->field)))

#define NAMER(function, ...)                                                                       \
    static const char *function(uint32_t value)                                                    \
    {                                                                                              \
        static const char *const names[] = {__VA_ARGS__};                                          \
        return value < CLI_COUNT(names) ? names[value] : NULL;                                     \
    }

NAMER(resource_name, "ARRAY", "MIPMAPPED_ARRAY", "LINEAR", "PITCH2D")
NAMER(address_name, "WRAP", "CLAMP", "MIRROR", "BORDER")
NAMER(filter_name, "POINT", "LINEAR")
NAMER(operation_name, NULL, "MAP", "UNMAP")
NAMER(part_name, "SPARSE_LEVEL", "MIPTAIL")
NAMER(memory_name, NULL, "HOST", "DEVICE", "ARRAY", "UNIFIED")
NAMER(sampler_flag_name, [CU_TRSF_READ_AS_INTEGER] = "READ_AS_INTEGER",
      [CU_TRSF_NORMALIZED_COORDINATES] = "NORMALIZED_COORDINATES", [CU_TRSF_SRGB] = "SRGB",
      [CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION] = "DISABLE_TRILINEAR_OPTIMIZATION",
      [CU_TRSF_SEAMLESS_CUBEMAP] = "SEAMLESS_CUBEMAP")

static json_t *named(uint32_t value, namer *name_of)
{
    return name_of(value) ? json_string(name_of(value)) : json_integer(value);
}

static json_t *flags(uint32_t bits, namer *name_of)
{
    json_t *names = json_array();
    for (uint32_t flag = 1; flag; flag <<= 1) {
        if (bits & flag)
            names = cli_json_append(names, named(flag, name_of));
    }
    return names;
}

/* JSON has no numbers for NaN and infinity. */
static json_t *real(float value)
{
    return isfinite(value) ? json_real(value) : json_sprintf("%g", value);
}

json_t *trace_json_address(uint64_t address)
{
    return json_sprintf("0x%" PRIx64, address);
}

json_t *trace_json_array(const trace_array *array)
{
    json_t *fields = json_object();
    NUMBER(fields, &array->desc, Width);
    NUMBER(fields, &array->desc, Height);
    NUMBER(fields, &array->desc, Depth);
    NAMED(fields, &array->desc, Format, texsurf_driver_format_get_name);
    NUMBER(fields, &array->desc, NumChannels);
    fields =
        cli_json_set(fields, "Flags", flags(array->desc.Flags, texsurf_driver_array_flag_get_name));
    return array->mipmapped ? cli_json_set(fields, "numMipmapLevels", json_integer(array->levels))
                            : fields;
}

json_t *trace_json_resource(const CUDA_RESOURCE_DESC *resource)
{
    json_t *fields = json_object();
    NAMED(fields, resource, resType, resource_name);
    if (resource->resType != CU_RESOURCE_TYPE_LINEAR &&
        resource->resType != CU_RESOURCE_TYPE_PITCH2D)
        return cli_json_set(fields, resource->resType ? "hMipmappedArray" : "hArray",
                            trace_json_address((uintptr_t)resource->res.array.hArray));

    /* The two kinds of memory start alike. */
    fields = cli_json_set(fields, "devPtr", trace_json_address(resource->res.linear.devPtr));
    NAMED(fields, &resource->res.linear, format, texsurf_driver_format_get_name);
    NUMBER(fields, &resource->res.linear, numChannels);
    if (resource->resType == CU_RESOURCE_TYPE_LINEAR)
        return NUMBER(fields, &resource->res.linear, sizeInBytes);
    NUMBER(fields, &resource->res.pitch2D, width);
    NUMBER(fields, &resource->res.pitch2D, height);
    return NUMBER(fields, &resource->res.pitch2D, pitchInBytes);
}

json_t *trace_json_sampler(const CUDA_TEXTURE_DESC *sampler)
{
    json_t *modes = json_array();
    json_t *border = json_array();
    for (size_t i = 0; i < CLI_COUNT(sampler->addressMode); i++)
        modes = cli_json_append(modes, named(sampler->addressMode[i], address_name));
    for (size_t i = 0; i < CLI_COUNT(sampler->borderColor); i++)
        border = cli_json_append(border, real(sampler->borderColor[i]));

    json_t *fields = cli_json_set(json_object(), "addressMode", modes);
    NAMED(fields, sampler, filterMode, filter_name);
    fields = cli_json_set(fields, "flags", flags(sampler->flags, sampler_flag_name));
    NUMBER(fields, sampler, maxAnisotropy);
    NAMED(fields, sampler, mipmapFilterMode, filter_name);
    REAL(fields, sampler, mipmapLevelBias);
    REAL(fields, sampler, minMipmapLevelClamp);
    REAL(fields, sampler, maxMipmapLevelClamp);
    return cli_json_set(fields, "borderColor", border);
}

json_t *trace_json_view(const CUDA_RESOURCE_VIEW_DESC *view)
{
    json_t *fields = json_object();
    NUMBER(fields, view, format);
    NUMBER(fields, view, width);
    NUMBER(fields, view, height);
    NUMBER(fields, view, depth);
    NUMBER(fields, view, firstMipmapLevel);
    NUMBER(fields, view, lastMipmapLevel);
    NUMBER(fields, view, firstLayer);
    return NUMBER(fields, view, lastLayer);
}

/* Of the three fields that can hold an operand, only the one that its type picks. */
#define OPERAND(fields, copy, operand)                                                             \
    do {                                                                                           \
        CUmemorytype type = (copy)->operand##MemoryType;                                           \
        NAMED(fields, copy, operand##MemoryType, memory_name);                                     \
        if (type == CU_MEMORYTYPE_ARRAY)                                                           \
            (fields) = with_address(fields, #operand "Array", (uintptr_t)(copy)->operand##Array);  \
        else if (type == CU_MEMORYTYPE_HOST)                                                       \
            (fields) = with_address(fields, #operand "Host", (uintptr_t)(copy)->operand##Host);    \
        else                                                                                       \
            (fields) = with_address(fields, #operand "Device", (copy)->operand##Device);           \
        NUMBER(fields, copy, operand##XInBytes);                                                   \
        NUMBER(fields, copy, operand##Y);                                                          \
        NUMBER(fields, copy, operand##Z);                                                          \
        if (type != CU_MEMORYTYPE_ARRAY) {                                                         \
            NUMBER(fields, copy, operand##Pitch);                                                  \
            NUMBER(fields, copy, operand##Height);                                                 \
        }                                                                                          \
    } while (0)

static json_t *with_address(json_t *fields, const char *key, uint64_t address)
{
    return cli_json_set(fields, key, trace_json_address(address));
}

json_t *trace_json_copy(const CUDA_MEMCPY3D *copy)
{
    json_t *fields = json_object();
    OPERAND(fields, copy, src);
    OPERAND(fields, copy, dst);
    NUMBER(fields, copy, WidthInBytes);
    NUMBER(fields, copy, Height);
    return NUMBER(fields, copy, Depth);
}

json_t *trace_json_map_entry(const CUarrayMapInfo *entry)
{
    json_t *fields = json_object();
    NAMED(fields, entry, memOperationType, operation_name);
    NAMED(fields, entry, subresourceType, part_name);
    if (entry->subresourceType == CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_MIPTAIL) {
        NUMBER(fields, &entry->subresource, miptail.layer);
        NUMBER(fields, &entry->subresource, miptail.offset);
        NUMBER(fields, &entry->subresource, miptail.size);
    } else {
        NUMBER(fields, &entry->subresource.sparseLevel, level);
        NUMBER(fields, &entry->subresource.sparseLevel, layer);
        NUMBER(fields, &entry->subresource.sparseLevel, offsetX);
        NUMBER(fields, &entry->subresource.sparseLevel, offsetY);
        NUMBER(fields, &entry->subresource.sparseLevel, offsetZ);
        NUMBER(fields, &entry->subresource.sparseLevel, extentWidth);
        NUMBER(fields, &entry->subresource.sparseLevel, extentHeight);
        NUMBER(fields, &entry->subresource.sparseLevel, extentDepth);
    }
    NUMBER(fields, entry, offset);
    return NUMBER(fields, entry, deviceBitMask);
}
