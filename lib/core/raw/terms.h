/* The driver's constants and structs, without cuda.h. A test compares them with that header. */
#ifndef TXS_CORE_RAW_TERMS_H
#define TXS_CORE_RAW_TERMS_H

#include <stddef.h>
#include <stdint.h>

/* CUDA_ARRAY3D_DESCRIPTOR::Flags */
enum {
    TXS_CU_ARRAY_LAYERED = 0x01,
    TXS_CU_ARRAY_SURFACE_LDST = 0x02,
    TXS_CU_ARRAY_CUBEMAP = 0x04,
    TXS_CU_ARRAY_TEXTURE_GATHER = 0x08,
    TXS_CU_ARRAY_DEPTH_TEXTURE = 0x10,
    TXS_CU_ARRAY_COLOR_ATTACHMENT = 0x20,
    TXS_CU_ARRAY_SPARSE = 0x40,
    TXS_CU_ARRAY_DEFERRED_MAPPING = 0x80,
    TXS_CU_ARRAY_VIDEO_ENCODE_DECODE = 0x100,
};

/* CUDA_ARRAY_DESCRIPTOR */
typedef struct txs_cu_array2d {
    size_t width, height;
    uint32_t format, channels;
} txs_cu_array2d;

/* CUDA_ARRAY3D_DESCRIPTOR */
typedef struct txs_cu_array3d {
    size_t width, height, depth;
    uint32_t format, channels, flags;
} txs_cu_array3d;

/* CUDA_EXTERNAL_MEMORY_HANDLE_DESC, and its flag. */
typedef struct txs_cu_external_memory {
    uint32_t type;
    uint64_t handle[2];
    uint64_t size;
    uint32_t flags;
    uint32_t reserved[16];
} txs_cu_external_memory;

enum {
    TXS_CU_DEDICATED = 1
};

/* CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC */
typedef struct txs_cu_mapping {
    uint64_t offset;
    txs_cu_array3d array;
    uint32_t levels;
    uint32_t reserved[16];
} txs_cu_mapping;

/* CUresourcetype */
enum {
    TXS_CU_RESOURCE_ARRAY = 0,
    TXS_CU_RESOURCE_MIPMAPPED_ARRAY = 1,
    TXS_CU_RESOURCE_LINEAR = 2,
    TXS_CU_RESOURCE_PITCH2D = 3,
};

/* CUDA_RESOURCE_DESC. The members of its union all start alike, so one struct serves for them. */
typedef struct txs_cu_resource {
    uint32_t type;
    uint64_t handle; /* Or address. */
    uint32_t format, channels;
    size_t width; /* In bytes for linear memory. */
    size_t height, pitch;
    uint32_t unused[22];
    uint32_t flags;
} txs_cu_resource;

/* CUaddress_mode and CUfilter_mode */
enum {
    TXS_CU_ADDRESS_WRAP = 0,
    TXS_CU_ADDRESS_CLAMP = 1,
    TXS_CU_ADDRESS_MIRROR = 2,
    TXS_CU_ADDRESS_BORDER = 3,
    TXS_CU_FILTER_POINT = 0,
    TXS_CU_FILTER_LINEAR = 1,
};

/* CUDA_TEXTURE_DESC::flags */
enum {
    TXS_CU_TEXTURE_READ_AS_INTEGER = 0x01,
    TXS_CU_TEXTURE_NORMALIZED_COORDINATES = 0x02,
    TXS_CU_TEXTURE_SRGB = 0x10,
    TXS_CU_TEXTURE_DISABLE_TRILINEAR_OPTIMIZATION = 0x20,
    TXS_CU_TEXTURE_SEAMLESS_CUBEMAP = 0x40,
};

/* CUDA_TEXTURE_DESC */
typedef struct txs_cu_sampler {
    uint32_t address[3];
    uint32_t filter, flags, max_anisotropy, mip_filter;
    float lod_bias, min_lod, max_lod;
    float border[4];
    uint32_t reserved[12];
} txs_cu_sampler;

/* CUDA_RESOURCE_VIEW_DESC */
typedef struct txs_cu_view {
    uint32_t format;
    size_t width, height, depth;
    uint32_t first_level, last_level, first_layer, last_layer;
    uint32_t reserved[16];
} txs_cu_view;

/* CUmemorytype */
enum {
    TXS_CU_MEMORY_HOST = 1,
    TXS_CU_MEMORY_DEVICE = 2,
    TXS_CU_MEMORY_ARRAY = 3,
    TXS_CU_MEMORY_UNIFIED = 4,
};

/* The fields of CUDA_MEMCPY2D that start with src, or with dst. */
typedef struct txs_cu_operand2d {
    size_t x_bytes, y;
    uint32_t type;
    uint64_t host, device, array;
    size_t pitch;
} txs_cu_operand2d;

typedef struct txs_cu_copy2d {
    txs_cu_operand2d source, target;
    size_t width_bytes, height;
} txs_cu_copy2d;

/* The same for CUDA_MEMCPY3D and CUDA_MEMCPY3D_PEER. */
typedef struct txs_cu_operand3d {
    size_t x_bytes, y, z, lod;
    uint32_t type;
    uint64_t host, device, array, context;
    size_t pitch, height;
} txs_cu_operand3d;

typedef struct txs_cu_copy3d {
    txs_cu_operand3d source, target;
    size_t width_bytes, height, depth;
} txs_cu_copy3d;

/* CUarraySparseSubresourceType and CUmemOperationType */
enum {
    TXS_CU_PART_LEVEL = 0,
    TXS_CU_PART_TAIL = 1,
    TXS_CU_MAP = 1,
    TXS_CU_UNMAP = 2,
};

typedef struct txs_cu_level_part {
    uint32_t level, layer, x, y, z, width, height, depth;
} txs_cu_level_part;

typedef struct txs_cu_tail_part {
    uint32_t layer;
    uint64_t offset, size;
} txs_cu_tail_part;

/* CUarrayMapInfo */
typedef struct txs_cu_map_entry {
    uint32_t resource_type;
    uint64_t resource;
    uint32_t part_type;
    union {
        txs_cu_level_part level;
        txs_cu_tail_part tail;
    };
    uint32_t operation, pool_type;
    uint64_t pool, offset;
    uint32_t device_mask, flags, reserved[2];
} txs_cu_map_entry;

#endif
