/* What <texsurf/texsurf.h> declared in release 0.1.0, without its comments. Never change it. */
#ifndef TEXSURF_TEXSURF_H
#define TEXSURF_TEXSURF_H

#include <stddef.h>
#include <stdint.h>
#define TEXSURF_STRUCT(type, ...) (&(type){.struct_size = sizeof(type), __VA_ARGS__})
struct CUctx_st;
struct CUstream_st;
struct CUarray_st;
struct CUmipmappedArray_st;
struct CUmod_st;
struct CUfunc_st;
typedef struct texsurf_loan {
    uint32_t struct_size;
    uint32_t reserved;
    void (*done)(void *user);
    void *user;
} texsurf_loan;
#define TEXSURF_LOAN(...) TEXSURF_STRUCT(texsurf_loan, __VA_ARGS__)
typedef uint32_t texsurf_status;
enum {
    TEXSURF_OK = 0,
    TEXSURF_E_INVALID = 1,
    TEXSURF_E_UNSUPPORTED = 2,
    TEXSURF_E_NOT_FOUND = 3,
    TEXSURF_E_NOMEM = 4,
    TEXSURF_E_DEVICE_NOMEM = 5,
    TEXSURF_E_NO_DRIVER = 6,
    TEXSURF_E_STUB_DRIVER = 7,
    TEXSURF_E_OLD_DRIVER = 8,
    TEXSURF_E_NO_DEVICE = 9,
    TEXSURF_E_FORKED = 10,
    TEXSURF_E_CONTEXT_LOST = 11,
    TEXSURF_E_DRIVER = 12,
    TEXSURF_E_NO_COMPILER = 13,
    TEXSURF_E_COMPILE = 14,
    TEXSURF_E_IO = 15,
    TEXSURF_E_BAD_FILE = 16,
};
typedef uint32_t texsurf_rule;
enum {
    TEXSURF_RULE_NONE = 0,
    TEXSURF_RULE_NULL_ARG = 1,
    TEXSURF_RULE_STRUCT_SIZE = 2,
    TEXSURF_RULE_STRUCT_TAIL = 3,
    TEXSURF_RULE_UNKNOWN_VALUE = 4,
    TEXSURF_RULE_CONFLICTING_FIELDS = 5,
    TEXSURF_RULE_PROFILE_VALUE = 6,
    TEXSURF_RULE_DEVICE_INDEX = 50,
    TEXSURF_RULE_NO_CURRENT_CONTEXT = 51,
    TEXSURF_RULE_STREAM_CONTEXT = 52,
    TEXSURF_RULE_OBJECT_CONTEXT = 53,
    TEXSURF_RULE_CAPTURE_PAGEABLE = 54,
    TEXSURF_RULE_FOREIGN_HANDLE = 55,
    TEXSURF_RULE_SHAPE = 100,
    TEXSURF_RULE_FORMAT = 101,
    TEXSURF_RULE_CHANNEL_COUNT = 102,
    TEXSURF_RULE_NORMALIZED_32 = 103,
    TEXSURF_RULE_SRGB_FORMAT = 104,
    TEXSURF_RULE_SIZE_ZERO = 105,
    TEXSURF_RULE_UNUSED_AXIS = 106,
    TEXSURF_RULE_CUBE_SQUARE = 107,
    TEXSURF_RULE_LEVEL_COUNT = 108,
    TEXSURF_RULE_SIZE_OVERFLOW = 109,
    TEXSURF_RULE_LEVEL_RANGE = 110,
    TEXSURF_RULE_LAYER_RANGE = 111,
    TEXSURF_RULE_SIZE_LIMIT = 120,
    TEXSURF_RULE_LAYER_LIMIT = 121,
    TEXSURF_RULE_SURFACE_LIMIT = 122,
    TEXSURF_RULE_SURFACE_FORMAT = 123,
    TEXSURF_RULE_GATHER_SHAPE = 124,
    TEXSURF_RULE_GATHER_LIMIT = 125,
    TEXSURF_RULE_FORMAT_DEVICE = 126,
    TEXSURF_RULE_BLOCK_SHAPE = 127,
    TEXSURF_RULE_ADDRESS_NORMALIZED = 200,
    TEXSURF_RULE_MIP_NORMALIZED = 201,
    TEXSURF_RULE_FILTER_INTEGER = 202,
    TEXSURF_RULE_SEAMLESS_SHAPE = 203,
    TEXSURF_RULE_ANISOTROPY_RANGE = 204,
    TEXSURF_RULE_LOD_RANGE = 205,
    TEXSURF_RULE_MIP_FILTER_NEEDED = 206,
    TEXSURF_RULE_BORDER_RANGE = 207,
    TEXSURF_RULE_VIEW_SIZE = 240,
    TEXSURF_RULE_VIEW_FORMAT = 241,
    TEXSURF_RULE_VIEW_BLOCK_LEVELS = 242,
    TEXSURF_RULE_CHAIN_OFFSET = 243,
    TEXSURF_RULE_SURFACE_FLAG = 244,
    TEXSURF_RULE_VIEW_LIMIT = 245,
    TEXSURF_RULE_BASE_ALIGNMENT = 280,
    TEXSURF_RULE_PITCH_ALIGNMENT = 281,
    TEXSURF_RULE_PITCH_ROW = 282,
    TEXSURF_RULE_PITCH_LIMIT = 283,
    TEXSURF_RULE_MEMORY_FORMAT = 284,
    TEXSURF_RULE_MEMORY_EMPTY = 285,
    TEXSURF_RULE_FETCH_SHAPE = 320,
    TEXSURF_RULE_GATHER_FLAG = 321,
    TEXSURF_RULE_GATHER_CHANNEL = 322,
    TEXSURF_RULE_RESERVED_FIELD = 360,
    TEXSURF_RULE_HANDLE_KIND = 361,
    TEXSURF_RULE_SIZE_TRUNCATED = 362,
    TEXSURF_RULE_CUBE_FACES = 363,
    TEXSURF_RULE_ARRAY_FLAGS = 364,
    TEXSURF_RULE_VIDEO_FORMAT = 365,
    TEXSURF_RULE_SRGB_FLAG = 366,
    TEXSURF_RULE_LOD_CLAMP_ZERO = 367,
    TEXSURF_RULE_BORDER_UNUSED_AXIS = 368,
    TEXSURF_RULE_VIEW_RESOURCE = 369,
    TEXSURF_RULE_VIEW_EXTENT = 370,
    TEXSURF_RULE_LEVEL_LAYERS = 371,
    TEXSURF_RULE_SURFACE_RESOURCE = 372,
    TEXSURF_RULE_LEVEL_ALIAS = 373,
    TEXSURF_RULE_STORAGE_DESC = 374,
    TEXSURF_RULE_VIDEO_ACCESS = 375,
    TEXSURF_RULE_FORMAT_CHANNELS = 376,
    TEXSURF_RULE_REGION_BOUNDS = 400,
    TEXSURF_RULE_REGION_BLOCKS = 401,
    TEXSURF_RULE_MEMORY_KIND = 402,
    TEXSURF_RULE_MEMORY_BOUNDS = 403,
    TEXSURF_RULE_MEMORY_CHANNELS = 404,
    TEXSURF_RULE_STRIDE_OVERLAP = 405,
    TEXSURF_RULE_MEMORY_DEVICE = 406,
    TEXSURF_RULE_COPY_FORMAT = 407,
    TEXSURF_RULE_COPY_EXTENT = 408,
    TEXSURF_RULE_COPY_OVERLAP = 409,
    TEXSURF_RULE_CLEAR_BLOCKS = 410,
    TEXSURF_RULE_MIPS_FORMAT = 411,
    TEXSURF_RULE_COPY_EMPTY = 420,
    TEXSURF_RULE_COPY_TEXELS = 421,
    TEXSURF_RULE_COPY_STRIDE = 422,
    TEXSURF_RULE_COPY_PITCH_LIMIT = 423,
    TEXSURF_RULE_COPY_ORIGIN = 424,
    TEXSURF_RULE_FILTER_TEXTURE = 450,
    TEXSURF_RULE_RESAMPLE_SOURCE = 451,
    TEXSURF_RULE_RESAMPLE_FORMAT = 452,
    TEXSURF_RULE_RESAMPLE_EXTENT = 453,
    TEXSURF_RULE_RESAMPLE_MATRIX = 454,
    TEXSURF_RULE_PREFILTER_TARGET = 455,
    TEXSURF_RULE_IMAGE_ALIGNMENT = 500,
    TEXSURF_RULE_METADATA_KEY = 501,
    TEXSURF_RULE_NOT_MODELLED = 502,
    TEXSURF_RULE_CONVERT_BLOCKS = 550,
    TEXSURF_RULE_SHEET_RANGE = 551,
    TEXSURF_RULE_SHEET_SIZE = 552,
    TEXSURF_RULE_PTX_SYNTAX = 600,
    TEXSURF_RULE_PTX_SIZE = 601,
    TEXSURF_RULE_PTX_VERSION = 602,
    TEXSURF_RULE_MODULE_CONTENT = 603,
    TEXSURF_RULE_MODULE_ARCHITECTURE = 604,
    TEXSURF_RULE_TEXTURE_REFERENCE = 605,
    TEXSURF_RULE_KERNEL_NAME = 606,
    TEXSURF_RULE_KERNEL_AMBIGUOUS = 607,
    TEXSURF_RULE_GLOBAL_NAME = 608,
    TEXSURF_RULE_COMPILE_ARCHITECTURE = 609,
    TEXSURF_RULE_LAUNCH_SHAPE = 620,
    TEXSURF_RULE_LAUNCH_BLOCK = 621,
    TEXSURF_RULE_LAUNCH_GRID = 622,
    TEXSURF_RULE_LAUNCH_SHARED = 623,
    TEXSURF_RULE_ARG_COUNT = 640,
    TEXSURF_RULE_ARG_SIZE = 641,
    TEXSURF_RULE_ARG_KIND = 642,
    TEXSURF_RULE_ARG_SHAPE = 643,
    TEXSURF_RULE_ARG_RESULT_TYPE = 644,
    TEXSURF_RULE_ARG_COORDINATES = 645,
    TEXSURF_RULE_ARG_ALIAS = 646,
    TEXSURF_RULE_ARG_OFFSET = 647,
    TEXSURF_RULE_FILE_TYPE = 700,
    TEXSURF_RULE_FILE_TRUNCATED = 701,
    TEXSURF_RULE_FILE_HEADER = 702,
    TEXSURF_RULE_FILE_DATA = 703,
    TEXSURF_RULE_FILE_FORMAT = 704,
    TEXSURF_RULE_FILE_SHAPE = 705,
    TEXSURF_RULE_FILE_LIMIT = 706,
    TEXSURF_RULE_FILE_DESC = 707,
    TEXSURF_RULE_FILE_NARROW = 708,
    TEXSURF_RULE_FILE_EXTENSION = 709,
    TEXSURF_RULE_FILE_STACK = 710,
    TEXSURF_RULE_FILE_SEEK = 711,
    TEXSURF_RULE_TENSOR_DEVICE = 800,
    TEXSURF_RULE_TENSOR_TYPE = 801,
    TEXSURF_RULE_TENSOR_AXES = 802,
    TEXSURF_RULE_TENSOR_SHAPE = 803,
    TEXSURF_RULE_TENSOR_LAYOUT = 804,
};
typedef struct texsurf_error {
    texsurf_status status;
    texsurf_rule rule;
    int32_t driver_result;
    uint32_t reserved[5];
    char message[992];
} texsurf_error;
const char *texsurf_status_get_name(texsurf_status status);
typedef uint32_t texsurf_rule_source;
enum {
    TEXSURF_RULE_SOURCE_LIBRARY = 1,
    TEXSURF_RULE_SOURCE_DRIVER = 2,
    TEXSURF_RULE_SOURCE_STRICTER = 3,
};
typedef struct texsurf_rule_info {
    uint32_t struct_size;
    texsurf_rule rule;
    texsurf_status status;
    texsurf_rule_source source;
    const char *id;
    const char *reason;
    const char *remedy;
} texsurf_rule_info;
texsurf_rule texsurf_rule_next(texsurf_rule rule);
const char *texsurf_rule_get_id(texsurf_rule rule);
void texsurf_rule_get_info(texsurf_rule rule, texsurf_rule_info *info, size_t size);
typedef uint32_t texsurf_limit;
enum {
    TEXSURF_LIMIT_NONE = 0,
    TEXSURF_LIMIT_TEXTURE_1D_WIDTH = 1,
    TEXSURF_LIMIT_TEXTURE_2D_WIDTH = 2,
    TEXSURF_LIMIT_TEXTURE_2D_HEIGHT = 3,
    TEXSURF_LIMIT_TEXTURE_3D_WIDTH = 4,
    TEXSURF_LIMIT_TEXTURE_3D_HEIGHT = 5,
    TEXSURF_LIMIT_TEXTURE_3D_DEPTH = 6,
    TEXSURF_LIMIT_TEXTURE_3D_ALTERNATE_WIDTH = 7,
    TEXSURF_LIMIT_TEXTURE_3D_ALTERNATE_HEIGHT = 8,
    TEXSURF_LIMIT_TEXTURE_3D_ALTERNATE_DEPTH = 9,
    TEXSURF_LIMIT_TEXTURE_1D_LAYERED_WIDTH = 10,
    TEXSURF_LIMIT_TEXTURE_1D_LAYERED_LAYERS = 11,
    TEXSURF_LIMIT_TEXTURE_2D_LAYERED_WIDTH = 12,
    TEXSURF_LIMIT_TEXTURE_2D_LAYERED_HEIGHT = 13,
    TEXSURF_LIMIT_TEXTURE_2D_LAYERED_LAYERS = 14,
    TEXSURF_LIMIT_TEXTURE_CUBE_WIDTH = 15,
    TEXSURF_LIMIT_TEXTURE_CUBE_LAYERED_WIDTH = 16,
    TEXSURF_LIMIT_TEXTURE_CUBE_LAYERED_FACES = 17,
    TEXSURF_LIMIT_TEXTURE_1D_MIPMAPPED_WIDTH = 18,
    TEXSURF_LIMIT_TEXTURE_2D_MIPMAPPED_WIDTH = 19,
    TEXSURF_LIMIT_TEXTURE_2D_MIPMAPPED_HEIGHT = 20,
    TEXSURF_LIMIT_TEXTURE_2D_GATHER_WIDTH = 21,
    TEXSURF_LIMIT_TEXTURE_2D_GATHER_HEIGHT = 22,
    TEXSURF_LIMIT_SURFACE_1D_WIDTH = 23,
    TEXSURF_LIMIT_SURFACE_2D_WIDTH = 24,
    TEXSURF_LIMIT_SURFACE_2D_HEIGHT = 25,
    TEXSURF_LIMIT_SURFACE_3D_WIDTH = 26,
    TEXSURF_LIMIT_SURFACE_3D_HEIGHT = 27,
    TEXSURF_LIMIT_SURFACE_3D_DEPTH = 28,
    TEXSURF_LIMIT_SURFACE_1D_LAYERED_WIDTH = 29,
    TEXSURF_LIMIT_SURFACE_1D_LAYERED_LAYERS = 30,
    TEXSURF_LIMIT_SURFACE_2D_LAYERED_WIDTH = 31,
    TEXSURF_LIMIT_SURFACE_2D_LAYERED_HEIGHT = 32,
    TEXSURF_LIMIT_SURFACE_2D_LAYERED_LAYERS = 33,
    TEXSURF_LIMIT_SURFACE_CUBE_WIDTH = 34,
    TEXSURF_LIMIT_SURFACE_CUBE_LAYERED_WIDTH = 35,
    TEXSURF_LIMIT_SURFACE_CUBE_LAYERED_FACES = 36,
    TEXSURF_LIMIT_PITCHED_WIDTH = 37,
    TEXSURF_LIMIT_PITCHED_HEIGHT = 38,
    TEXSURF_LIMIT_PITCHED_PITCH = 39,
    TEXSURF_LIMIT_PITCH_ALIGNMENT = 40,
    TEXSURF_LIMIT_BASE_ALIGNMENT = 41,
    TEXSURF_LIMIT_COPY_PITCH = 42,
    TEXSURF_LIMIT_LINEAR_WIDTH_1_BYTE = 43,
    TEXSURF_LIMIT_LINEAR_WIDTH_2_BYTES = 44,
    TEXSURF_LIMIT_LINEAR_WIDTH_4_BYTES = 45,
    TEXSURF_LIMIT_LINEAR_WIDTH_8_BYTES = 46,
    TEXSURF_LIMIT_LINEAR_WIDTH_16_BYTES = 47,
    TEXSURF_LIMIT_BLOCK_THREADS = 48,
    TEXSURF_LIMIT_BLOCK_X = 49,
    TEXSURF_LIMIT_BLOCK_Y = 50,
    TEXSURF_LIMIT_BLOCK_Z = 51,
    TEXSURF_LIMIT_GRID_X = 52,
    TEXSURF_LIMIT_GRID_Y = 53,
    TEXSURF_LIMIT_GRID_Z = 54,
    TEXSURF_LIMIT_SHARED_BYTES = 55,
    TEXSURF_LIMIT_COMPUTE_MAJOR = 56,
    TEXSURF_LIMIT_COMPUTE_MINOR = 57,
    TEXSURF_LIMIT_DRIVER_VERSION = 58,
    TEXSURF_LIMIT_HAS_RGB10A2 = 59,
};
typedef struct texsurf_profile texsurf_profile;
const char *texsurf_limit_get_name(texsurf_limit limit);
const texsurf_profile *texsurf_profile_get_builtin(void);
texsurf_status texsurf_profile_create(const texsurf_profile *base, texsurf_profile **out,
                                      texsurf_error *err);
void texsurf_profile_release(texsurf_profile *profile);
const char *texsurf_profile_get_name(const texsurf_profile *profile);
void texsurf_profile_set_name(texsurf_profile *profile, const char *name);
uint64_t texsurf_profile_get_limit(const texsurf_profile *profile, texsurf_limit limit);
texsurf_status texsurf_profile_set_limit(texsurf_profile *profile, texsurf_limit limit,
                                         uint64_t value, texsurf_error *err);
typedef struct texsurf_context texsurf_context;
enum {
    TEXSURF_CONTEXT_PRIVATE = 1 << 0,
    TEXSURF_CONTEXT_MANUAL_COLLECT = 1 << 1,
};
typedef struct texsurf_context_desc {
    uint32_t struct_size;
    uint32_t device;
    uint32_t flags;
    uint32_t max_retired_objects;
    uint64_t max_retired_bytes;
    uint32_t copy_threads;
    uint32_t reserved;
} texsurf_context_desc;
#define TEXSURF_CONTEXT_DESC(...) TEXSURF_STRUCT(texsurf_context_desc, __VA_ARGS__)
texsurf_status texsurf_context_create(const texsurf_context_desc *desc, texsurf_context **out,
                                      texsurf_error *err);
texsurf_status texsurf_context_wrap(struct CUctx_st *handle, const texsurf_context_desc *desc,
                                    const texsurf_loan *loan, texsurf_context **out,
                                    texsurf_error *err);
texsurf_context *texsurf_context_retain(texsurf_context *context);
void texsurf_context_release(texsurf_context *context);
struct CUctx_st *texsurf_context_get_handle(const texsurf_context *context);
uint32_t texsurf_context_get_device(const texsurf_context *context);
const texsurf_profile *texsurf_context_get_profile(const texsurf_context *context);
typedef struct texsurf_memory_usage {
    uint32_t struct_size;
    uint32_t retired_objects;
    uint64_t retired_bytes;
    uint64_t free_bytes;
    uint64_t total_bytes;
} texsurf_memory_usage;
texsurf_status texsurf_context_get_usage(texsurf_context *context, texsurf_memory_usage *usage,
                                         size_t size, texsurf_error *err);
texsurf_status texsurf_context_synchronize(texsurf_context *context, texsurf_error *err);
texsurf_status texsurf_context_collect(texsurf_context *context, texsurf_error *err);
typedef uint32_t texsurf_format;
enum {
    TEXSURF_FORMAT_NONE = 0,
    TEXSURF_FORMAT_R8 = 1,
    TEXSURF_FORMAT_RG8 = 2,
    TEXSURF_FORMAT_RGBA8 = 3,
    TEXSURF_FORMAT_R8_SNORM = 4,
    TEXSURF_FORMAT_RG8_SNORM = 5,
    TEXSURF_FORMAT_RGBA8_SNORM = 6,
    TEXSURF_FORMAT_R8_UINT = 7,
    TEXSURF_FORMAT_RG8_UINT = 8,
    TEXSURF_FORMAT_RGBA8_UINT = 9,
    TEXSURF_FORMAT_R8_SINT = 10,
    TEXSURF_FORMAT_RG8_SINT = 11,
    TEXSURF_FORMAT_RGBA8_SINT = 12,
    TEXSURF_FORMAT_R16 = 13,
    TEXSURF_FORMAT_RG16 = 14,
    TEXSURF_FORMAT_RGBA16 = 15,
    TEXSURF_FORMAT_R16_SNORM = 16,
    TEXSURF_FORMAT_RG16_SNORM = 17,
    TEXSURF_FORMAT_RGBA16_SNORM = 18,
    TEXSURF_FORMAT_R16_UINT = 19,
    TEXSURF_FORMAT_RG16_UINT = 20,
    TEXSURF_FORMAT_RGBA16_UINT = 21,
    TEXSURF_FORMAT_R16_SINT = 22,
    TEXSURF_FORMAT_RG16_SINT = 23,
    TEXSURF_FORMAT_RGBA16_SINT = 24,
    TEXSURF_FORMAT_R32_UINT = 25,
    TEXSURF_FORMAT_RG32_UINT = 26,
    TEXSURF_FORMAT_RGBA32_UINT = 27,
    TEXSURF_FORMAT_R32_SINT = 28,
    TEXSURF_FORMAT_RG32_SINT = 29,
    TEXSURF_FORMAT_RGBA32_SINT = 30,
    TEXSURF_FORMAT_R16F = 31,
    TEXSURF_FORMAT_RG16F = 32,
    TEXSURF_FORMAT_RGBA16F = 33,
    TEXSURF_FORMAT_R32F = 34,
    TEXSURF_FORMAT_RG32F = 35,
    TEXSURF_FORMAT_RGBA32F = 36,
    TEXSURF_FORMAT_RGBA8_SRGB = 37,
    TEXSURF_FORMAT_RGB10A2 = 38,
    TEXSURF_FORMAT_BC1 = 39,
    TEXSURF_FORMAT_BC1_SRGB = 40,
    TEXSURF_FORMAT_BC2 = 41,
    TEXSURF_FORMAT_BC2_SRGB = 42,
    TEXSURF_FORMAT_BC3 = 43,
    TEXSURF_FORMAT_BC3_SRGB = 44,
    TEXSURF_FORMAT_BC4 = 45,
    TEXSURF_FORMAT_BC4_SNORM = 46,
    TEXSURF_FORMAT_BC5 = 47,
    TEXSURF_FORMAT_BC5_SNORM = 48,
    TEXSURF_FORMAT_BC6H = 49,
    TEXSURF_FORMAT_BC6H_SIGNED = 50,
    TEXSURF_FORMAT_BC7 = 51,
    TEXSURF_FORMAT_BC7_SRGB = 52,
};
typedef uint32_t texsurf_number;
enum {
    TEXSURF_NUMBER_UNORM = 1,
    TEXSURF_NUMBER_SNORM = 2,
    TEXSURF_NUMBER_UINT = 3,
    TEXSURF_NUMBER_SINT = 4,
    TEXSURF_NUMBER_FLOAT = 5,
};
typedef struct texsurf_format_info {
    uint32_t struct_size;
    uint32_t channels;
    uint32_t channel_bits;
    uint32_t block_bytes;
    uint32_t block_edge;
    texsurf_number number;
    uint32_t srgb;
} texsurf_format_info;
const char *texsurf_format_get_name(texsurf_format format);
void texsurf_format_get_info(texsurf_format format, texsurf_format_info *info, size_t size);
texsurf_status texsurf_format_from_name(const char *name, texsurf_format *out, texsurf_error *err);
texsurf_status texsurf_format_find(uint32_t channels, uint32_t channel_bits, texsurf_number number,
                                   texsurf_format *out, texsurf_error *err);
struct texsurf_buffer;
struct texsurf_context;
typedef struct texsurf_source {
    uint32_t struct_size;
    uint32_t channels;
    const void *host;
    uint64_t device;
    struct texsurf_buffer *buffer;
    uint64_t size;
    uint64_t offset;
    int64_t stride_channel;
    int64_t stride_x;
    int64_t stride_y;
    int64_t stride_z;
} texsurf_source;
#define TEXSURF_SOURCE(...) TEXSURF_STRUCT(texsurf_source, __VA_ARGS__)
typedef struct texsurf_target {
    uint32_t struct_size;
    uint32_t channels;
    void *host;
    uint64_t device;
    struct texsurf_buffer *buffer;
    uint64_t size;
    uint64_t offset;
    int64_t stride_channel;
    int64_t stride_x;
    int64_t stride_y;
    int64_t stride_z;
} texsurf_target;
#define TEXSURF_TARGET(...) TEXSURF_STRUCT(texsurf_target, __VA_ARGS__)
typedef struct texsurf_extent {
    uint32_t struct_size;
    texsurf_format format;
    uint32_t width;
    uint32_t height;
    uint32_t depth;
} texsurf_extent;
#define TEXSURF_EXTENT(...) TEXSURF_STRUCT(texsurf_extent, __VA_ARGS__)
texsurf_status texsurf_memory_copy(struct texsurf_context *context, const texsurf_target *target,
                                   const texsurf_extent *extent, const texsurf_source *source,
                                   struct CUstream_st *stream, texsurf_error *err);
typedef struct texsurf_report texsurf_report;
texsurf_status texsurf_report_create(texsurf_report **out, texsurf_error *err);
void texsurf_report_release(texsurf_report *report);
void texsurf_report_clear(texsurf_report *report);
size_t texsurf_report_get_count(const texsurf_report *report);
const texsurf_error *texsurf_report_get_entry(const texsurf_report *report, size_t index);
const char *texsurf_report_get_log(const texsurf_report *report);
texsurf_status texsurf_report_add_entry(texsurf_report *report, const texsurf_error *entry,
                                        texsurf_error *err);
texsurf_status texsurf_report_add_log(texsurf_report *report, const char *text, texsurf_error *err);
typedef uint32_t texsurf_shape;
enum {
    TEXSURF_SHAPE_NONE = 0,
    TEXSURF_SHAPE_1D = 1,
    TEXSURF_SHAPE_2D = 2,
    TEXSURF_SHAPE_3D = 3,
    TEXSURF_SHAPE_1D_LAYERED = 4,
    TEXSURF_SHAPE_2D_LAYERED = 5,
    TEXSURF_SHAPE_CUBE = 6,
    TEXSURF_SHAPE_CUBE_LAYERED = 7,
};
const char *texsurf_shape_get_name(texsurf_shape shape);
texsurf_status texsurf_shape_from_name(const char *name, texsurf_shape *out, texsurf_error *err);
#define TEXSURF_LEVELS_ALL 0xFFFFFFFFU
enum {
    TEXSURF_ARRAY_SURFACE = 1 << 0,
    TEXSURF_ARRAY_GATHER = 1 << 1,
    TEXSURF_ARRAY_MIPMAPPED = 1 << 2,
};
typedef struct texsurf_array_desc {
    uint32_t struct_size;
    texsurf_shape shape;
    texsurf_format format;
    uint32_t width;
    uint32_t height;
    uint32_t depth;
    uint32_t layers;
    uint32_t levels;
    uint32_t flags;
} texsurf_array_desc;
#define TEXSURF_ARRAY_DESC(...) TEXSURF_STRUCT(texsurf_array_desc, __VA_ARGS__)
texsurf_status texsurf_array_desc_resolve(const texsurf_array_desc *desc, texsurf_array_desc *out,
                                          size_t size, texsurf_error *err);
typedef struct texsurf_level_info {
    uint32_t struct_size;
    uint32_t width;
    uint32_t height;
    uint32_t depth;
    uint32_t layers;
    uint32_t faces;
    uint64_t row_bytes;
    uint64_t slice_bytes;
    uint64_t bytes;
    uint64_t offset;
} texsurf_level_info;
texsurf_status texsurf_array_desc_get_level(const texsurf_array_desc *desc, uint32_t level,
                                            texsurf_level_info *info, size_t size,
                                            texsurf_error *err);
typedef struct texsurf_region {
    uint32_t struct_size;
    uint32_t level;
    uint32_t x, y, z;
    uint32_t width, height, depth;
    uint32_t layer, layers;
    uint32_t face, faces;
} texsurf_region;
#define TEXSURF_REGION(...) TEXSURF_STRUCT(texsurf_region, __VA_ARGS__)
typedef uint32_t texsurf_reduction;
enum {
    TEXSURF_REDUCTION_MEAN = 0,
    TEXSURF_REDUCTION_MINIMUM = 1,
    TEXSURF_REDUCTION_MAXIMUM = 2,
};
typedef struct texsurf_mips {
    uint32_t struct_size;
    uint32_t from_level;
    uint32_t levels;
    uint32_t layer;
    uint32_t layers;
    texsurf_reduction reduction;
} texsurf_mips;
#define TEXSURF_MIPS(...) TEXSURF_STRUCT(texsurf_mips, __VA_ARGS__)
typedef uint32_t texsurf_filter;
enum {
    TEXSURF_FILTER_NEAREST = 0,
    TEXSURF_FILTER_LINEAR = 1,
    TEXSURF_FILTER_EXACT = 2,
    TEXSURF_FILTER_CUBIC = 3,
};
typedef uint32_t texsurf_mip_filter;
enum {
    TEXSURF_MIP_FILTER_NONE = 0,
    TEXSURF_MIP_FILTER_NEAREST = 1,
    TEXSURF_MIP_FILTER_LINEAR = 2,
};
typedef uint32_t texsurf_address;
enum {
    TEXSURF_ADDRESS_DEFAULT = 0,
    TEXSURF_ADDRESS_CLAMP = 1,
    TEXSURF_ADDRESS_WRAP = 2,
    TEXSURF_ADDRESS_MIRROR = 3,
    TEXSURF_ADDRESS_BORDER = 4,
};
typedef struct texsurf_sampler {
    uint32_t struct_size;
    texsurf_filter filter;
    texsurf_mip_filter mip_filter;
    uint32_t normalized;
    texsurf_address address;
    texsurf_address address_x;
    texsurf_address address_y;
    texsurf_address address_z;
    uint32_t seamless;
    uint32_t max_anisotropy;
    uint32_t trilinear_shortcut;
    float lod_bias;
    float min_lod;
    float max_lod;
    double border[4];
} texsurf_sampler;
#define TEXSURF_SAMPLER(...) TEXSURF_STRUCT(texsurf_sampler, __VA_ARGS__)
typedef struct texsurf_view {
    uint32_t struct_size;
    texsurf_format format;
    uint32_t level;
    uint32_t levels;
    uint32_t layer;
    uint32_t layers;
} texsurf_view;
#define TEXSURF_VIEW(...) TEXSURF_STRUCT(texsurf_view, __VA_ARGS__)
typedef uint32_t texsurf_fetch;
enum {
    TEXSURF_FETCH_SAMPLE = 0,
    TEXSURF_FETCH_GATHER = 1,
    TEXSURF_FETCH_GRADIENT = 2,
};
typedef struct texsurf_batch {
    uint32_t struct_size;
    texsurf_fetch fetch;
    uint64_t count;
    uint32_t gather_channel;
    uint32_t threads;
} texsurf_batch;
#define TEXSURF_BATCH(...) TEXSURF_STRUCT(texsurf_batch, __VA_ARGS__)
uint32_t texsurf_batch_get_columns(texsurf_shape shape, texsurf_mip_filter mip_filter,
                                   texsurf_fetch fetch);
typedef struct texsurf_image texsurf_image;
texsurf_status texsurf_image_create(const texsurf_array_desc *desc, texsurf_image **out,
                                    texsurf_error *err);
texsurf_status texsurf_image_wrap(const texsurf_array_desc *desc, void *data, uint64_t size,
                                  const texsurf_loan *loan, texsurf_image **out,
                                  texsurf_error *err);
texsurf_status texsurf_image_extract(const texsurf_image *image, const texsurf_view *view,
                                     texsurf_image **out, texsurf_error *err);
texsurf_status texsurf_image_with_levels(const texsurf_image *image, uint32_t levels,
                                         texsurf_image **out, texsurf_error *err);
texsurf_image *texsurf_image_retain(texsurf_image *image);
void texsurf_image_release(texsurf_image *image);
void texsurf_image_get_desc(const texsurf_image *image, texsurf_array_desc *desc, size_t size);
void *texsurf_image_get_data(const texsurf_image *image, uint32_t level);
uint64_t texsurf_image_get_size(const texsurf_image *image);
texsurf_status texsurf_image_set_metadata(texsurf_image *image, const char *key, const void *value,
                                          size_t size, texsurf_error *err);
const char *texsurf_image_get_metadata_key(const texsurf_image *image, size_t index);
const void *texsurf_image_get_metadata(const texsurf_image *image, const char *key, size_t *size);
texsurf_status texsurf_image_write(texsurf_image *image, const texsurf_region *region,
                                   const texsurf_source *source, texsurf_error *err);
texsurf_status texsurf_image_read(const texsurf_image *image, const texsurf_region *region,
                                  const texsurf_target *target, texsurf_error *err);
texsurf_status texsurf_image_copy(texsurf_image *target, const texsurf_region *target_region,
                                  const texsurf_image *source, const texsurf_region *source_region,
                                  texsurf_error *err);
texsurf_status texsurf_image_clear(texsurf_image *image, const texsurf_region *region,
                                   const double value[4], texsurf_error *err);
texsurf_status texsurf_image_generate_mips(texsurf_image *image, const texsurf_mips *mips,
                                           texsurf_error *err);
texsurf_status texsurf_image_sample(const texsurf_image *image, const texsurf_sampler *sampler,
                                    const texsurf_view *view, const texsurf_batch *batch,
                                    const texsurf_source *coords, const texsurf_target *results,
                                    texsurf_error *err);
texsurf_status texsurf_image_explain_sample(const texsurf_image *image,
                                            const texsurf_sampler *sampler,
                                            const texsurf_view *view, const texsurf_batch *batch,
                                            const float *row, texsurf_report *report,
                                            texsurf_error *err);
typedef struct texsurf_array texsurf_array;
texsurf_status texsurf_array_create(texsurf_context *context, const texsurf_array_desc *desc,
                                    texsurf_array **out, texsurf_error *err);
texsurf_status texsurf_array_create_from_image(texsurf_context *context, const texsurf_image *image,
                                               struct CUstream_st *stream, texsurf_array **out,
                                               texsurf_error *err);
texsurf_status texsurf_image_create_from_array(texsurf_array *array, struct CUstream_st *stream,
                                               texsurf_image **out, texsurf_error *err);
texsurf_status texsurf_array_wrap(texsurf_context *context, struct CUarray_st *handle,
                                  texsurf_format format, const texsurf_loan *loan,
                                  texsurf_array **out, texsurf_error *err);
texsurf_status texsurf_array_wrap_mipmapped(texsurf_context *context,
                                            struct CUmipmappedArray_st *handle,
                                            texsurf_format format, const texsurf_loan *loan,
                                            texsurf_array **out, texsurf_error *err);
texsurf_array *texsurf_array_retain(texsurf_array *array);
void texsurf_array_release(texsurf_array *array);
texsurf_context *texsurf_array_get_context(const texsurf_array *array);
void texsurf_array_get_desc(const texsurf_array *array, texsurf_array_desc *desc, size_t size);
struct CUarray_st *texsurf_array_get_handle(const texsurf_array *array, uint32_t level);
struct CUmipmappedArray_st *texsurf_array_get_mipmapped_handle(const texsurf_array *array);
texsurf_status texsurf_array_write(texsurf_array *array, const texsurf_region *region,
                                   const texsurf_source *source, struct CUstream_st *stream,
                                   texsurf_error *err);
texsurf_status texsurf_array_read(texsurf_array *array, const texsurf_region *region,
                                  const texsurf_target *target, struct CUstream_st *stream,
                                  texsurf_error *err);
texsurf_status texsurf_array_write_image(texsurf_array *array, const texsurf_image *image,
                                         struct CUstream_st *stream, texsurf_error *err);
texsurf_status texsurf_array_read_image(texsurf_array *array, texsurf_image *image,
                                        struct CUstream_st *stream, texsurf_error *err);
texsurf_status texsurf_array_copy(texsurf_array *target, const texsurf_region *target_region,
                                  texsurf_array *source, const texsurf_region *source_region,
                                  struct CUstream_st *stream, texsurf_error *err);
texsurf_status texsurf_array_clear(texsurf_array *array, const texsurf_region *region,
                                   const double value[4], struct CUstream_st *stream,
                                   texsurf_error *err);
texsurf_status texsurf_array_generate_mips(texsurf_array *array, const texsurf_mips *mips,
                                           struct CUstream_st *stream, texsurf_error *err);
typedef struct texsurf_buffer texsurf_buffer;
typedef uint32_t texsurf_buffer_kind;
enum {
    TEXSURF_BUFFER_DEVICE = 0,
    TEXSURF_BUFFER_PITCHED = 1,
    TEXSURF_BUFFER_PINNED = 2,
};
typedef struct texsurf_buffer_desc {
    uint32_t struct_size;
    texsurf_buffer_kind kind;
    uint64_t size;
    texsurf_format format;
    uint32_t width;
    uint32_t height;
    uint32_t pitch;
} texsurf_buffer_desc;
#define TEXSURF_BUFFER_DESC(...) TEXSURF_STRUCT(texsurf_buffer_desc, __VA_ARGS__)
texsurf_status texsurf_buffer_create(texsurf_context *context, const texsurf_buffer_desc *desc,
                                     texsurf_buffer **out, texsurf_error *err);
texsurf_status texsurf_buffer_wrap(texsurf_context *context, uint64_t address, uint64_t size,
                                   const texsurf_loan *loan, texsurf_buffer **out,
                                   texsurf_error *err);
texsurf_buffer *texsurf_buffer_retain(texsurf_buffer *buffer);
void texsurf_buffer_release(texsurf_buffer *buffer);
texsurf_context *texsurf_buffer_get_context(const texsurf_buffer *buffer);
void texsurf_buffer_get_desc(const texsurf_buffer *buffer, texsurf_buffer_desc *desc, size_t size);
uint64_t texsurf_buffer_get_address(const texsurf_buffer *buffer);
void *texsurf_buffer_get_host(const texsurf_buffer *buffer);
texsurf_status texsurf_buffer_write(texsurf_buffer *buffer, uint64_t offset, const void *data,
                                    uint64_t size, struct CUstream_st *stream, texsurf_error *err);
texsurf_status texsurf_buffer_read(texsurf_buffer *buffer, uint64_t offset, void *data,
                                   uint64_t size, struct CUstream_st *stream, texsurf_error *err);
texsurf_status texsurf_buffer_clear(texsurf_buffer *buffer, uint64_t offset, uint8_t byte,
                                    uint64_t size, struct CUstream_st *stream, texsurf_error *err);
typedef struct texsurf_texture texsurf_texture;
typedef uint32_t texsurf_resource;
enum {
    TEXSURF_RESOURCE_ARRAY = 1,
    TEXSURF_RESOURCE_PITCHED = 2,
    TEXSURF_RESOURCE_LINEAR = 3,
};
texsurf_status texsurf_texture_create(texsurf_array *array, const texsurf_sampler *sampler,
                                      const texsurf_view *view, texsurf_texture **out,
                                      texsurf_error *err);
typedef struct texsurf_pitched_desc {
    uint32_t struct_size;
    texsurf_format format;
    texsurf_buffer *buffer;
    uint64_t device;
    uint64_t offset;
    uint32_t width;
    uint32_t height;
    uint64_t pitch;
} texsurf_pitched_desc;
#define TEXSURF_PITCHED_DESC(...) TEXSURF_STRUCT(texsurf_pitched_desc, __VA_ARGS__)
texsurf_status texsurf_texture_create_pitched(texsurf_context *context,
                                              const texsurf_pitched_desc *desc,
                                              const texsurf_sampler *sampler, texsurf_texture **out,
                                              texsurf_error *err);
typedef struct texsurf_linear_desc {
    uint32_t struct_size;
    texsurf_format format;
    texsurf_buffer *buffer;
    uint64_t device;
    uint64_t offset;
    uint64_t width;
} texsurf_linear_desc;
#define TEXSURF_LINEAR_DESC(...) TEXSURF_STRUCT(texsurf_linear_desc, __VA_ARGS__)
texsurf_status texsurf_texture_create_linear(texsurf_context *context,
                                             const texsurf_linear_desc *desc, texsurf_texture **out,
                                             texsurf_error *err);
texsurf_status texsurf_texture_wrap(texsurf_context *context, uint64_t handle,
                                    const texsurf_loan *loan, texsurf_texture **out,
                                    texsurf_error *err);
texsurf_texture *texsurf_texture_retain(texsurf_texture *texture);
void texsurf_texture_release(texsurf_texture *texture);
texsurf_context *texsurf_texture_get_context(const texsurf_texture *texture);
texsurf_resource texsurf_texture_get_resource(const texsurf_texture *texture);
uint64_t texsurf_texture_get_handle(const texsurf_texture *texture);
void texsurf_texture_get_desc(const texsurf_texture *texture, texsurf_array_desc *desc,
                              size_t size);
void texsurf_texture_get_sampler(const texsurf_texture *texture, texsurf_sampler *sampler,
                                 size_t size);
texsurf_status texsurf_texture_sample(texsurf_texture *texture, const texsurf_batch *batch,
                                      const texsurf_source *coords, const texsurf_target *results,
                                      struct CUstream_st *stream, texsurf_error *err);
texsurf_status texsurf_check_array(const texsurf_profile *profile, const texsurf_array_desc *desc,
                                   texsurf_report *report, texsurf_error *err);
texsurf_status texsurf_check_texture(const texsurf_profile *profile, const texsurf_array_desc *desc,
                                     const texsurf_sampler *sampler, const texsurf_view *view,
                                     texsurf_report *report, texsurf_error *err);
texsurf_status texsurf_check_surface(const texsurf_profile *profile, const texsurf_array_desc *desc,
                                     uint32_t level, texsurf_report *report, texsurf_error *err);
texsurf_status texsurf_check_pitched(const texsurf_profile *profile,
                                     const texsurf_pitched_desc *desc,
                                     const texsurf_sampler *sampler, texsurf_report *report,
                                     texsurf_error *err);
texsurf_status texsurf_check_linear(const texsurf_profile *profile, const texsurf_linear_desc *desc,
                                    texsurf_report *report, texsurf_error *err);
typedef struct texsurf_driver_array {
    uint32_t struct_size;
    uint32_t width;
    uint32_t height;
    uint32_t depth;
    uint32_t format;
    uint32_t channels;
    uint32_t flags;
    uint32_t levels;
} texsurf_driver_array;
texsurf_status texsurf_array_desc_to_driver(const texsurf_profile *profile,
                                            const texsurf_array_desc *desc,
                                            texsurf_driver_array *out, size_t size,
                                            texsurf_error *err);
const char *texsurf_driver_format_get_name(uint32_t format);
const char *texsurf_driver_array_flag_get_name(uint32_t flag);
typedef uint32_t texsurf_storage_kind;
enum {
    TEXSURF_STORAGE_UNKNOWN = 0,
    TEXSURF_STORAGE_ARRAY = 1,
    TEXSURF_STORAGE_MIPMAPPED = 2,
    TEXSURF_STORAGE_LEVEL = 3,
    TEXSURF_STORAGE_DEVICE = 4,
    TEXSURF_STORAGE_PAGEABLE = 5,
};
typedef struct texsurf_storage {
    uint32_t struct_size;
    texsurf_storage_kind kind;
    const void *desc;
    uint64_t desc_size;
    uint32_t levels;
    uint32_t level;
    uint64_t base;
    uint64_t size;
} texsurf_storage;
#define TEXSURF_STORAGE(...) TEXSURF_STRUCT(texsurf_storage, __VA_ARGS__)
texsurf_status texsurf_storage_get_desc(const texsurf_storage *storage, texsurf_array_desc *desc,
                                        size_t size, texsurf_error *err);
texsurf_status texsurf_check_raw_array(const texsurf_profile *profile, const void *desc,
                                       size_t desc_size, texsurf_report *report,
                                       texsurf_error *err);
texsurf_status texsurf_check_raw_mipmapped(const texsurf_profile *profile, const void *desc,
                                           size_t desc_size, uint32_t levels,
                                           texsurf_report *report, texsurf_error *err);
texsurf_status texsurf_check_raw_texture(const texsurf_profile *profile, const void *resource,
                                         size_t resource_size, const void *sampler,
                                         size_t sampler_size, const void *view, size_t view_size,
                                         const texsurf_storage *storage, texsurf_report *report,
                                         texsurf_error *err);
texsurf_status texsurf_check_raw_surface(const texsurf_profile *profile, const void *resource,
                                         size_t resource_size, const texsurf_storage *storage,
                                         texsurf_report *report, texsurf_error *err);
texsurf_status texsurf_check_raw_copy(const texsurf_profile *profile, const void *copy,
                                      size_t copy_size, const texsurf_storage *target,
                                      const texsurf_storage *source, texsurf_report *report,
                                      texsurf_error *err);
typedef uint32_t texsurf_decoding;
enum {
    TEXSURF_DECODING_STANDARD = 0,
    TEXSURF_DECODING_HARDWARE = 1,
};
typedef struct texsurf_conversion {
    uint32_t struct_size;
    texsurf_format format;
    texsurf_decoding decoding;
} texsurf_conversion;
#define TEXSURF_CONVERSION(...) TEXSURF_STRUCT(texsurf_conversion, __VA_ARGS__)
texsurf_status texsurf_image_convert(const texsurf_image *image,
                                     const texsurf_conversion *conversion, texsurf_report *report,
                                     texsurf_image **out, texsurf_error *err);
typedef struct texsurf_sheet {
    uint32_t struct_size;
    uint32_t columns;
    double black, white;
} texsurf_sheet;
#define TEXSURF_SHEET(...) TEXSURF_STRUCT(texsurf_sheet, __VA_ARGS__)
texsurf_status texsurf_image_create_sheet(const texsurf_image *image, const texsurf_sheet *sheet,
                                          texsurf_report *report, texsurf_image **out,
                                          texsurf_error *err);
texsurf_status texsurf_driver_get_version(uint32_t *out, texsurf_error *err);
texsurf_status texsurf_device_get_count(uint32_t *out, texsurf_error *err);
texsurf_status texsurf_device_get_memory(uint32_t device, uint64_t *out, texsurf_error *err);
texsurf_status texsurf_device_create_profile(uint32_t device, texsurf_profile **out,
                                             texsurf_error *err);
typedef struct texsurf_dlpack {
    uint32_t struct_size;
    texsurf_format format;
    const void *tensor;
    const char *axes;
} texsurf_dlpack;
#define TEXSURF_DLPACK(...) TEXSURF_STRUCT(texsurf_dlpack, __VA_ARGS__)
texsurf_status texsurf_dlpack_get_desc(const texsurf_dlpack *dlpack, texsurf_array_desc *desc,
                                       size_t size, texsurf_error *err);
texsurf_status texsurf_array_write_dlpack(texsurf_array *array, const texsurf_region *region,
                                          const texsurf_dlpack *source, struct CUstream_st *stream,
                                          texsurf_error *err);
texsurf_status texsurf_array_read_dlpack(texsurf_array *array, const texsurf_region *region,
                                         const texsurf_dlpack *target, struct CUstream_st *stream,
                                         texsurf_error *err);
texsurf_status texsurf_texture_create_dlpack(texsurf_context *context, const texsurf_dlpack *dlpack,
                                             uint32_t slice, const texsurf_sampler *sampler,
                                             const texsurf_loan *loan, texsurf_texture **out,
                                             texsurf_error *err);
texsurf_status texsurf_dlpack_get_source(const texsurf_dlpack *dlpack, texsurf_source *source,
                                         size_t size, texsurf_error *err);
texsurf_status texsurf_dlpack_get_target(const texsurf_dlpack *dlpack, texsurf_target *target,
                                         size_t size, texsurf_error *err);
typedef struct texsurf_signature texsurf_signature;
#define TEXSURF_PARAMS_UNKNOWN 0xFFFFFFFFU
typedef struct texsurf_signature_info {
    uint32_t struct_size;
    uint32_t params;
    const char *name;
    const char *plain_name;
    const char *reference;
    uint32_t uses;
    uint32_t max_threads;
    uint32_t required_block[3];
    uint32_t reserved;
} texsurf_signature_info;
void texsurf_signature_get_info(const texsurf_signature *signature, texsurf_signature_info *info,
                                size_t size);
typedef struct texsurf_param_info {
    uint32_t struct_size;
    uint32_t size;
    const char *name;
    const char *type;
} texsurf_param_info;
void texsurf_signature_get_param(const texsurf_signature *signature, uint32_t index,
                                 texsurf_param_info *info, size_t size);
typedef uint32_t texsurf_access;
enum {
    TEXSURF_ACCESS_TEXTURE_FETCH = 1,
    TEXSURF_ACCESS_TEXTURE_QUERY = 2,
    TEXSURF_ACCESS_SURFACE_READ = 3,
    TEXSURF_ACCESS_SURFACE_WRITE = 4,
    TEXSURF_ACCESS_SURFACE_QUERY = 5,
};
typedef struct texsurf_use_info {
    uint32_t struct_size;
    texsurf_access access;
    const char *instruction;
    uint32_t param;
    uint32_t offset;
    uint32_t line;
    uint32_t checked;
} texsurf_use_info;
void texsurf_signature_get_use(const texsurf_signature *signature, uint32_t index,
                               texsurf_use_info *info, size_t size);
typedef struct texsurf_surface texsurf_surface;
texsurf_status texsurf_surface_create(texsurf_array *array, uint32_t level, texsurf_surface **out,
                                      texsurf_error *err);
texsurf_status texsurf_surface_wrap(texsurf_context *context, uint64_t handle,
                                    const texsurf_loan *loan, texsurf_surface **out,
                                    texsurf_error *err);
texsurf_surface *texsurf_surface_retain(texsurf_surface *surface);
void texsurf_surface_release(texsurf_surface *surface);
texsurf_context *texsurf_surface_get_context(const texsurf_surface *surface);
uint64_t texsurf_surface_get_handle(const texsurf_surface *surface);
void texsurf_surface_get_desc(const texsurf_surface *surface, texsurf_array_desc *desc,
                              size_t size);
enum {
    TEXSURF_LAUNCH_UNCHECKED = 1 << 0,
    TEXSURF_LAUNCH_ALLOW_ALIASING = 1 << 1,
};
typedef struct texsurf_launch {
    uint32_t struct_size;
    uint32_t extent[3];
    uint32_t grid[3];
    uint32_t block[3];
    uint32_t shared_bytes;
    uint32_t flags;
} texsurf_launch;
#define TEXSURF_LAUNCH(...) TEXSURF_STRUCT(texsurf_launch, __VA_ARGS__)
typedef struct texsurf_arg {
    uint32_t kind;
    uint32_t reserved;
    const void *object;
    uint64_t value;
    uint64_t size;
} texsurf_arg;
texsurf_arg texsurf_arg_texture(const texsurf_texture *texture);
texsurf_arg texsurf_arg_surface(const texsurf_surface *surface);
texsurf_arg texsurf_arg_buffer(const texsurf_buffer *buffer);
texsurf_arg texsurf_arg_buffer_at(const texsurf_buffer *buffer, uint64_t offset);
texsurf_arg texsurf_arg_handle(uint64_t handle);
texsurf_arg texsurf_arg_pointer(uint64_t address);
texsurf_arg texsurf_arg_bytes(const void *data, size_t size);
texsurf_arg texsurf_arg_i32(int32_t value);
texsurf_arg texsurf_arg_u32(uint32_t value);
texsurf_arg texsurf_arg_i64(int64_t value);
texsurf_arg texsurf_arg_u64(uint64_t value);
texsurf_arg texsurf_arg_f32(float value);
texsurf_arg texsurf_arg_f64(double value);
typedef uint32_t texsurf_stand_in_kind;
enum {
    TEXSURF_STAND_IN_TEXTURE = 1,
    TEXSURF_STAND_IN_LINEAR_TEXTURE = 2,
    TEXSURF_STAND_IN_SURFACE = 3,
    TEXSURF_STAND_IN_BUFFER = 4,
};
typedef struct texsurf_stand_in {
    uint32_t struct_size;
    texsurf_stand_in_kind kind;
    texsurf_shape shape;
    texsurf_format format;
    uint64_t level_id;
} texsurf_stand_in;
#define TEXSURF_STAND_IN(...) TEXSURF_STRUCT(texsurf_stand_in, __VA_ARGS__)
texsurf_arg texsurf_arg_stand_in(const texsurf_stand_in *stand_in);
texsurf_status texsurf_check_launch(const texsurf_profile *profile,
                                    const texsurf_signature *signature,
                                    const texsurf_launch *launch, const texsurf_arg *args,
                                    size_t count, texsurf_report *report, texsurf_error *err);
typedef struct texsurf_program texsurf_program;
typedef struct texsurf_program_desc {
    uint32_t struct_size;
    uint32_t architecture;
    const char *source;
    uint64_t source_size;
    const char *path;
    const char *const *defines;
    const char *const *include_dirs;
    const char *const *headers;
    const char *const *instances;
    const char *const *options;
    texsurf_report *report;
} texsurf_program_desc;
#define TEXSURF_PROGRAM_DESC(...) TEXSURF_STRUCT(texsurf_program_desc, __VA_ARGS__)
#define TEXSURF_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
texsurf_status texsurf_program_create(const texsurf_program_desc *desc, texsurf_program **out,
                                      texsurf_error *err);
texsurf_program *texsurf_program_retain(texsurf_program *program);
void texsurf_program_release(texsurf_program *program);
const char *texsurf_program_get_ptx(const texsurf_program *program, size_t *size);
const void *texsurf_program_get_cubin(const texsurf_program *program, size_t *size);
const char *texsurf_program_get_symbol(const texsurf_program *program, const char *instance);
uint32_t texsurf_program_get_compiler_version(const texsurf_program *program);
typedef uint32_t texsurf_code_kind;
enum {
    TEXSURF_CODE_NONE = 0,
    TEXSURF_CODE_PTX = 1,
    TEXSURF_CODE_CUBIN = 2,
    TEXSURF_CODE_FATBIN = 3,
};
texsurf_code_kind texsurf_code_get_kind(const void *data, size_t size);
texsurf_status texsurf_check_code(const void *data, size_t size, texsurf_error *err);
typedef struct texsurf_ptx texsurf_ptx;
#define TEXSURF_PTX_MAX_SIZE 0x10000000U
texsurf_status texsurf_ptx_read(const void *text, size_t size, texsurf_ptx **out,
                                texsurf_error *err);
texsurf_ptx *texsurf_ptx_retain(texsurf_ptx *ptx);
void texsurf_ptx_release(texsurf_ptx *ptx);
typedef struct texsurf_ptx_info {
    uint32_t struct_size;
    uint32_t kernels;
    uint32_t version_major;
    uint32_t version_minor;
    const char *target;
    uint32_t driver_version;
    uint32_t reserved;
} texsurf_ptx_info;
void texsurf_ptx_get_info(const texsurf_ptx *ptx, texsurf_ptx_info *info, size_t size);
const texsurf_signature *texsurf_ptx_get_signature(const texsurf_ptx *ptx, uint32_t index);
texsurf_status texsurf_ptx_find_signature(const texsurf_ptx *ptx, const char *name,
                                          const texsurf_signature **out, texsurf_error *err);
typedef struct texsurf_module texsurf_module;
typedef struct texsurf_module_desc {
    uint32_t struct_size;
    uint32_t reserved;
    const void *data;
    uint64_t size;
    const char *path;
    texsurf_program *program;
    texsurf_ptx *ptx;
    texsurf_report *report;
} texsurf_module_desc;
#define TEXSURF_MODULE_DESC(...) TEXSURF_STRUCT(texsurf_module_desc, __VA_ARGS__)
texsurf_status texsurf_module_create(texsurf_context *context, const texsurf_module_desc *desc,
                                     texsurf_module **out, texsurf_error *err);
texsurf_status texsurf_module_load(texsurf_context *context, const void *data, size_t size,
                                   texsurf_module **out, texsurf_error *err);
texsurf_status texsurf_module_load_file(texsurf_context *context, const char *path,
                                        texsurf_module **out, texsurf_error *err);
texsurf_status texsurf_module_compile(texsurf_context *context, const texsurf_program_desc *desc,
                                      texsurf_module **out, texsurf_error *err);
texsurf_status texsurf_module_wrap(texsurf_context *context, struct CUmod_st *handle,
                                   texsurf_ptx *ptx, const texsurf_loan *loan, texsurf_module **out,
                                   texsurf_error *err);
texsurf_module *texsurf_module_retain(texsurf_module *module);
void texsurf_module_release(texsurf_module *module);
texsurf_context *texsurf_module_get_context(const texsurf_module *module);
struct CUmod_st *texsurf_module_get_handle(const texsurf_module *module);
texsurf_program *texsurf_module_get_program(const texsurf_module *module);
const char *texsurf_module_get_kernel_name(const texsurf_module *module, uint32_t index);
texsurf_status texsurf_module_get_global(texsurf_module *module, const char *name,
                                         texsurf_buffer **out, texsurf_error *err);
typedef struct texsurf_kernel texsurf_kernel;
texsurf_status texsurf_module_get_kernel(texsurf_module *module, const char *name,
                                         texsurf_kernel **out, texsurf_error *err);
texsurf_status texsurf_kernel_wrap(texsurf_context *context, struct CUfunc_st *handle,
                                   const texsurf_loan *loan, texsurf_kernel **out,
                                   texsurf_error *err);
texsurf_kernel *texsurf_kernel_retain(texsurf_kernel *kernel);
void texsurf_kernel_release(texsurf_kernel *kernel);
texsurf_context *texsurf_kernel_get_context(const texsurf_kernel *kernel);
struct CUfunc_st *texsurf_kernel_get_handle(const texsurf_kernel *kernel);
const texsurf_signature *texsurf_kernel_get_signature(const texsurf_kernel *kernel);
texsurf_status texsurf_kernel_launch(texsurf_kernel *kernel, const texsurf_launch *launch,
                                     const texsurf_arg *args, size_t count,
                                     struct CUstream_st *stream, texsurf_error *err);
texsurf_status texsurf_kernel_check(const texsurf_kernel *kernel, const texsurf_launch *launch,
                                    const texsurf_arg *args, size_t count, texsurf_report *report,
                                    texsurf_error *err);
typedef struct texsurf_resampling {
    uint32_t struct_size;
    uint32_t level;
    uint32_t layer;
    uint32_t matrix_count;
    const double *matrix;
    const texsurf_source *coords;
    uint32_t threads;
    uint32_t reserved;
} texsurf_resampling;
#define TEXSURF_RESAMPLING(...) TEXSURF_STRUCT(texsurf_resampling, __VA_ARGS__)
texsurf_status texsurf_array_resample(texsurf_array *target, const texsurf_region *region,
                                      texsurf_array *source, const texsurf_sampler *sampler,
                                      const texsurf_resampling *resampling,
                                      struct CUstream_st *stream, texsurf_error *err);
texsurf_status texsurf_array_resample_to_memory(const texsurf_target *target,
                                                const texsurf_extent *extent, texsurf_array *source,
                                                const texsurf_sampler *sampler,
                                                const texsurf_resampling *resampling,
                                                struct CUstream_st *stream, texsurf_error *err);
typedef struct texsurf_prefiltering {
    uint32_t struct_size;
    uint32_t source_level;
    uint32_t target_level;
    uint32_t threads;
} texsurf_prefiltering;
#define TEXSURF_PREFILTERING(...) TEXSURF_STRUCT(texsurf_prefiltering, __VA_ARGS__)
texsurf_status texsurf_array_prefilter(texsurf_array *target, texsurf_array *source,
                                       const texsurf_sampler *sampler,
                                       const texsurf_prefiltering *prefiltering,
                                       struct CUstream_st *stream, texsurf_error *err);
texsurf_status texsurf_image_resample(texsurf_image *target, const texsurf_region *region,
                                      const texsurf_image *source, const texsurf_sampler *sampler,
                                      const texsurf_resampling *resampling, texsurf_error *err);
texsurf_status
texsurf_image_resample_to_memory(const texsurf_target *target, const texsurf_extent *extent,
                                 const texsurf_image *source, const texsurf_sampler *sampler,
                                 const texsurf_resampling *resampling, texsurf_error *err);
texsurf_status texsurf_image_prefilter(texsurf_image *target, const texsurf_image *source,
                                       const texsurf_sampler *sampler,
                                       const texsurf_prefiltering *prefiltering,
                                       texsurf_error *err);
typedef struct texsurf_stream texsurf_stream;
typedef struct texsurf_stream_desc {
    uint32_t struct_size;
    uint32_t non_blocking;
    int32_t priority;
} texsurf_stream_desc;
#define TEXSURF_STREAM_DESC(...) TEXSURF_STRUCT(texsurf_stream_desc, __VA_ARGS__)
texsurf_status texsurf_stream_create(texsurf_context *context, const texsurf_stream_desc *desc,
                                     texsurf_stream **out, texsurf_error *err);
texsurf_stream *texsurf_stream_retain(texsurf_stream *stream);
void texsurf_stream_release(texsurf_stream *stream);
texsurf_context *texsurf_stream_get_context(const texsurf_stream *stream);
struct CUstream_st *texsurf_stream_get_handle(const texsurf_stream *stream);
texsurf_status texsurf_stream_synchronize(texsurf_context *context, struct CUstream_st *stream,
                                          texsurf_error *err);
texsurf_status texsurf_stream_wait(texsurf_context *context, struct CUstream_st *stream,
                                   texsurf_context *other_context, struct CUstream_st *other,
                                   texsurf_error *err);
#define TEXSURF_VERSION_MAJOR 0
#define TEXSURF_VERSION_MINOR 1
#define TEXSURF_VERSION_PATCH 0
#define TEXSURF_VERSION                                                                            \
    (TEXSURF_VERSION_MAJOR * 1000000 + TEXSURF_VERSION_MINOR * 1000 + TEXSURF_VERSION_PATCH)
uint32_t texsurf_get_version(void);
const char *texsurf_get_version_string(void);

#endif
