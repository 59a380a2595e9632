#include "core/verdicts/known.h"

/* What the driver does with a row, and what we say. */
#define FINE true, TEXSURF_RULE_NONE, ""
#define REFUSED(rule, says) false, TEXSURF_RULE_##rule, says
#define LET_THROUGH(rule, says) true, TEXSURF_RULE_##rule, says

/* A format, and its channels. Numbers stand for what an older cuda.h lacks. */
#define U8(channels) CU_AD_FORMAT_UNSIGNED_INT8, channels
#define U32(channels) CU_AD_FORMAT_UNSIGNED_INT32, channels
#define F32(channels) CU_AD_FORMAT_FLOAT, channels
#define BLOCKS(name) CU_AD_FORMAT_##name, 4
#define RGB10A2 (CUarray_format)0x50, 4
#define NV12 CU_AD_FORMAT_NV12, 3

enum {
    LAYERED = CUDA_ARRAY3D_LAYERED,
    CUBE = CUDA_ARRAY3D_CUBEMAP,
    LDST = CUDA_ARRAY3D_SURFACE_LDST,
    GATHER = CUDA_ARRAY3D_TEXTURE_GATHER,
    UNBACKED = CUDA_ARRAY3D_DEFERRED_MAPPING,
    VIDEO = 0x100
};

/* clang-format off */

/* Subjects. An array is width, height, depth, format and flags. */
#define SUBJECT(what, ...) {.kind = TEXSURF_STORAGE_##what, __VA_ARGS__}
#define PLAIN(...) SUBJECT(ARRAY, .desc = {__VA_ARGS__})
#define CHAIN(count, ...) SUBJECT(MIPMAPPED, .levels = (count), .desc = {__VA_ARGS__})
#define LEVEL(at, count, ...) SUBJECT(LEVEL, .level = (at), .levels = (count), .desc = {__VA_ARGS__})
#define DEVICE(at) SUBJECT(DEVICE, .offset = (at))
#define MALLOC SUBJECT(PAGEABLE, .offset = 0)

/* Fields of a trial. */
#define ON_CHAIN .resource.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY
#define PITCHED(...) .resource = {CU_RESOURCE_TYPE_PITCH2D, .res.pitch2D = {0, __VA_ARGS__}}
#define LINEAR(...) .resource = {CU_RESOURCE_TYPE_LINEAR, .res.linear = {0, __VA_ARGS__}}
#define ALL_AXES(mode) .texture.addressMode = \
    {CU_TR_ADDRESS_MODE_##mode, CU_TR_ADDRESS_MODE_##mode, CU_TR_ADDRESS_MODE_##mode}
#define FLAGS(more) .texture.flags = (CU_TRSF_NORMALIZED_COORDINATES | (more))
#define BLENDED .texture.filterMode = CU_TR_FILTER_MODE_LINEAR
#define TO_LEVEL(last) ON_CHAIN, FLAGS(0), .texture.maxMipmapLevelClamp = (last)
#define VIEW(name, ...) \
    .has_view = true, .resource_view = {.format = CU_RES_VIEW_FORMAT_##name, __VA_ARGS__}
#define RUN .runs = true

#define ARRAY(subject) {.kind = RAW_ARRAY, .subjects = {subject}}
#define TEXTURE(subject, ...) {.kind = RAW_TEXTURE, .subjects = {subject}, __VA_ARGS__}
#define SURFACE(subject, ...) {.kind = RAW_SURFACE, .subjects = {subject}, __VA_ARGS__}
#define COPY(from, to, source, target, bytes, rows, slices, ...) \
    {.kind = RAW_COPY, .subjects = {source, target}, .copy.srcMemoryType = CU_MEMORYTYPE_##from, \
     .copy.dstMemoryType = CU_MEMORYTYPE_##to, .copy.WidthInBytes = (bytes), \
     .copy.Height = (rows), .copy.Depth = (slices), __VA_ARGS__}

const known known_trials[] = {
    {"3 channels", REFUSED(CHANNEL_COUNT, "3"), ARRAY(PLAIN(4, 4, 0, U8(3), 0))},
    {"no format", REFUSED(FORMAT, "0x0"), ARRAY(PLAIN(4, 4, 0, 0, 1, 0))},
    {"a depth with no height", REFUSED(SIZE_ZERO, "LAYERED"), ARRAY(PLAIN(8, 0, 4, F32(1), 0))},
    {"1d layers", FINE, ARRAY(PLAIN(8, 0, 4, F32(1), LAYERED))},
    {"an oblong cube", REFUSED(CUBE_SQUARE, "height is 4"), ARRAY(PLAIN(8, 4, 6, F32(1), CUBE))},
    {"a cube of depth 1", REFUSED(CUBE_FACES, "use 6"), ARRAY(PLAIN(8, 8, 1, F32(1), CUBE))},
    {"2049 layers", REFUSED(LAYER_LIMIT, "2049; this device allows 2048"),
     ARRAY(PLAIN(4, 4, 2049, U8(1), LAYERED))},
    {"2048 layers", FINE, ARRAY(PLAIN(4, 4, 2048, U8(1), LAYERED))},
    {"gather on 3d", REFUSED(GATHER_SHAPE, "3d"), ARRAY(PLAIN(4, 4, 4, F32(1), GATHER))},
    {"gather on a wide array", REFUSED(GATHER_LIMIT, "32768"),
     ARRAY(PLAIN(32769, 4, 0, U8(1), GATHER))},
    {"writable blocks", REFUSED(SURFACE_FORMAT, "bc1"),
     ARRAY(PLAIN(8, 8, 0, BLOCKS(BC1_UNORM), LDST))},
    {"blocks in 1d", REFUSED(BLOCK_SHAPE, "1d"), ARRAY(PLAIN(8, 0, 0, BLOCKS(BC1_UNORM), 0))},
    {"blocks cut by the edge", FINE, ARRAY(PLAIN(10, 6, 0, BLOCKS(BC1_UNORM), 0))},
    {"blocks in 3d", FINE, ARRAY(PLAIN(8, 8, 3, BLOCKS(BC7_UNORM), 0))},
    {"blocks down to one texel", FINE, ARRAY(CHAIN(6, 40, 24, 0, BLOCKS(BC7_UNORM), 0))},
    {"10:10:10:2", FINE, ARRAY(PLAIN(8, 8, 0, RGB10A2, 0))},
    {"too high a volume", REFUSED(SIZE_LIMIT, "height is 16385; this device allows 16384"),
     ARRAY(PLAIN(1, 16385, 1, F32(1), 0))},
    {"the highest volume", FINE, ARRAY(PLAIN(1, 16384, 1, F32(1), 0))},
    {"a volume within the alternate limits", FINE, ARRAY(PLAIN(8, 8, 32768, U8(1), 0))},
    {"the same, writable", REFUSED(SURFACE_LIMIT, "16384"), ARRAY(PLAIN(8, 8, 32768, U8(1), LDST))},
    {"layers wider in bytes than the limit", FINE,
     ARRAY(PLAIN(8193, 4, 2, F32(1), LAYERED | LDST))},
    {"too wide a chain", REFUSED(SIZE_LIMIT, "32768"), ARRAY(CHAIN(2, 32769, 4, 0, U8(1), 0))},
    {"0 levels", LET_THROUGH(LEVEL_COUNT, "levels is 0"), ARRAY(CHAIN(0, 8, 8, 0, U8(1), 0))},
    {"too many levels", LET_THROUGH(LEVEL_COUNT, "has 4"), ARRAY(CHAIN(5, 8, 8, 0, U8(1), 0))},
    {"levels counted from the layers", LET_THROUGH(LEVEL_COUNT, "has 2"),
     ARRAY(CHAIN(7, 2, 2, 64, U8(1), LAYERED))},
    {"a width beyond 32 bits", LET_THROUGH(SIZE_TRUNCATED, "as 8"),
     ARRAY(PLAIN(0x100000008, 8, 0, U8(1), 0))},
    {"sparse and unbacked", REFUSED(ARRAY_FLAGS, "SPARSE"),
     ARRAY(PLAIN(8, 8, 0, U8(1), UNBACKED | CUDA_ARRAY3D_SPARSE))},
    {"video of an odd width", REFUSED(VIDEO_FORMAT, "even"), ARRAY(PLAIN(7, 8, 0, NV12, VIDEO))},

    {"a chain by texel coordinates", LET_THROUGH(MIP_NORMALIZED, "normalized"),
     TEXTURE(CHAIN(4, 8, 8, 0, U8(1), 0), ON_CHAIN, ALL_AXES(CLAMP),
             .texture.maxMipmapLevelClamp = 3)},
    {"the level clamp left at 0", LET_THROUGH(LOD_CLAMP_ZERO, "use 3"),
     TEXTURE(CHAIN(4, 8, 8, 0, U8(1), 0), TO_LEVEL(0))},
    {"crossed level clamps", LET_THROUGH(LOD_RANGE, "min_lod is 2"),
     TEXTURE(CHAIN(4, 8, 8, 0, U8(1), 0), TO_LEVEL(1), .texture.minMipmapLevelClamp = 2)},
    {"a plane's level beyond 4 GiB", FINE,
     TEXTURE(CHAIN(3, 15000, 15000, 0, F32(4), 0), TO_LEVEL(2))},
    {"that level on its own", LET_THROUGH(LEVEL_ALIAS, "on the mipmapped array"),
     TEXTURE(LEVEL(2, 3, 15000, 15000, 0, F32(4), 0), FLAGS(0))},
    {"the level before it", FINE, TEXTURE(LEVEL(1, 3, 15000, 15000, 0, F32(4), 0), FLAGS(0))},
    {"a volume's level beyond 4 GiB", LET_THROUGH(LEVEL_ALIAS, "level 1 starts"),
     TEXTURE(LEVEL(1, 2, 1100, 1100, 1100, F32(1), 0), FLAGS(0))},
    {"layers beyond 4 GiB", FINE, TEXTURE(CHAIN(2, 4096, 4096, 24, F32(4), LAYERED), TO_LEVEL(1))},
    {"wrap by texel coordinates", LET_THROUGH(ADDRESS_NORMALIZED, "wrap"),
     TEXTURE(PLAIN(4, 0, 0, F32(1), 0), ALL_AXES(WRAP))},
    {"mirror by texel coordinates", LET_THROUGH(ADDRESS_NORMALIZED, "mirror"),
     TEXTURE(PLAIN(4, 4, 0, F32(1), 0), ALL_AXES(MIRROR))},
    {"border by texel coordinates", FINE,
     TEXTURE(PLAIN(4, 4, 0, F32(1), 0), ALL_AXES(BORDER), BLENDED)},
    {"a border all round a line", LET_THROUGH(BORDER_UNUSED_AXIS, "addressMode[1]"),
     TEXTURE(PLAIN(4, 0, 0, F32(1), 0), ALL_AXES(BORDER), BLENDED)},
    {"a border of 255 for unorm", LET_THROUGH(BORDER_RANGE, "255"),
     TEXTURE(PLAIN(4, 4, 0, U8(1), 0), ALL_AXES(BORDER), .texture.borderColor = {255})},
    {"blended integers", FINE,
     TEXTURE(PLAIN(4, 4, 0, U8(1), 0), FLAGS(CU_TRSF_READ_AS_INTEGER), BLENDED)},
    {"32-bit ones, which need no flag", FINE,
     TEXTURE(PLAIN(4, 4, 0, U32(1), 0), FLAGS(0), BLENDED)},
    {"integers from a normalized format", LET_THROUGH(READ_MODE_IGNORED, "UNORM_INT8X4"),
     TEXTURE(PLAIN(4, 4, 0, CU_AD_FORMAT_UNORM_INT8X4, 4, 0), FLAGS(CU_TRSF_READ_AS_INTEGER))},
    {"the same through a view", FINE,
     TEXTURE(PLAIN(4, 4, 0, CU_AD_FORMAT_UNORM_INT8X4, 4, 0), FLAGS(CU_TRSF_READ_AS_INTEGER),
             VIEW(UINT_4X8, 4, 4))},
    {"sRGB floats", LET_THROUGH(SRGB_FORMAT, "rgba32f"),
     TEXTURE(PLAIN(4, 4, 0, F32(4), 0), FLAGS(CU_TRSF_SRGB))},
    {"sRGB on two channels", LET_THROUGH(SRGB_FORMAT, "rg8"),
     TEXTURE(PLAIN(4, 4, 0, U8(2), 0), FLAGS(CU_TRSF_SRGB))},
    {"sRGB on four channels", FINE, TEXTURE(PLAIN(4, 4, 0, U8(4), 0), FLAGS(CU_TRSF_SRGB))},
    {"sRGB blocks without the flag", REFUSED(SRGB_FLAG, "bc7-srgb"),
     TEXTURE(PLAIN(8, 8, 0, BLOCKS(BC7_UNORM_SRGB), 0), FLAGS(0))},
    {"seamless on 2d", REFUSED(SEAMLESS_SHAPE, "2d"),
     TEXTURE(PLAIN(4, 4, 0, U8(1), 0), FLAGS(CU_TRSF_SEAMLESS_CUBEMAP))},
    {"anisotropy of 17", LET_THROUGH(ANISOTROPY_RANGE, "17"),
     TEXTURE(PLAIN(4, 4, 0, U8(1), 0), FLAGS(0), .texture.maxAnisotropy = 17)},
    {"a flag with no meaning", LET_THROUGH(RESERVED_FIELD, "0x4"),
     TEXTURE(PLAIN(4, 4, 0, U8(1), 0), FLAGS(4))},
    {"all planes of a video at once", REFUSED(VIDEO_ACCESS, "cuArrayGetPlane"),
     TEXTURE(PLAIN(8, 8, 0, NV12, VIDEO), FLAGS(0))},

    {"a view that ends at the level count", LET_THROUGH(LEVEL_RANGE, "0 to 3"),
     TEXTURE(CHAIN(4, 8, 8, 0, U8(1), 0), TO_LEVEL(3),
             VIEW(UINT_1X8, 8, 8, 0, .lastMipmapLevel = 4))},
    {"a view that ends at the layer count", LET_THROUGH(LAYER_RANGE, "0 to 2"),
     TEXTURE(PLAIN(8, 8, 3, U8(1), LAYERED), FLAGS(0), VIEW(UINT_1X8, 8, 8, 3, .lastLayer = 3))},
    {"a view sized as the part it shows", REFUSED(VIEW_EXTENT, "use 8x8x0"),
     TEXTURE(CHAIN(4, 8, 8, 0, U8(1), 0), TO_LEVEL(2), VIEW(UINT_1X8, 4, 4, 0, 1, 3))},
    {"a view of wider texels", REFUSED(VIEW_SIZE, "4 bytes"),
     TEXTURE(PLAIN(8, 8, 0, U8(1), 0), FLAGS(0), VIEW(FLOAT_1X32, 8, 8))},
    {"a view on blocks", REFUSED(VIEW_FORMAT, "rgba32-uint"),
     TEXTURE(PLAIN(8, 8, 0, BLOCKS(BC7_UNORM), 0), FLAGS(0), VIEW(UNSIGNED_BC7, 8, 8))},
    {"a view as blocks", FINE,
     TEXTURE(PLAIN(2, 2, 0, U32(4), 0), FLAGS(0), VIEW(UNSIGNED_BC7, 8, 8))},
    {"a chain of blocks that halves unevenly", LET_THROUGH(VIEW_BLOCK_LEVELS, "level 1"),
     TEXTURE(CHAIN(2, 3, 3, 0, U32(4), 0), TO_LEVEL(1), VIEW(UNSIGNED_BC7, 12, 12, 0, 0, 1))},
    {"more blocks than a texture holds", LET_THROUGH(VIEW_LIMIT, "131076"),
     TEXTURE(PLAIN(32769, 1, 0, U32(4), 0), FLAGS(0), VIEW(UNSIGNED_BC7, 131076, 4))},
    {"one level's faces", LET_THROUGH(LEVEL_LAYERS, "6 layers or faces"),
     TEXTURE(LEVEL(0, 2, 8, 8, 6, U8(1), CUBE), FLAGS(0))},
    {"a view of one level's layers", LET_THROUGH(LEVEL_LAYERS, "level 1"),
     TEXTURE(LEVEL(1, 3, 8, 8, 3, U8(1), LAYERED), FLAGS(0),
             VIEW(UINT_1X8, 4, 4, 3, .lastLayer = 2))},

    {"pitched memory", FINE, TEXTURE(DEVICE(512), PITCHED(F32(4), 8, 8, 128), FLAGS(0))},
    {"a view on it", LET_THROUGH(VIEW_RESOURCE, "an array or a mipmapped array"),
     TEXTURE(DEVICE(0), PITCHED(F32(4), 8, 8, 128), FLAGS(0), VIEW(FLOAT_4X32, 8, 8))},
    {"a view on linear memory", LET_THROUGH(VIEW_RESOURCE, "linear"),
     TEXTURE(DEVICE(0), LINEAR(F32(4), 128), VIEW(FLOAT_4X32, 8))},
    {"a pitch of 40", REFUSED(PITCH_ALIGNMENT, "use 64"),
     TEXTURE(DEVICE(0), PITCHED(F32(1), 10, 4, 40), FLAGS(0))},
    {"a pitch in texels", LET_THROUGH(PITCH_ROW, "use 256"),
     TEXTURE(DEVICE(0), PITCHED(F32(1), 64, 4, 64), FLAGS(0))},
    {"a pitch of 2 MiB", REFUSED(PITCH_LIMIT, "2097120"),
     TEXTURE(DEVICE(0), PITCHED(F32(1), 8, 1, 2097152), FLAGS(0))},
    {"a base off by 32", REFUSED(BASE_ALIGNMENT, "32 bytes earlier"),
     TEXTURE(DEVICE(32), PITCHED(F32(1), 8, 4, 32), FLAGS(0))},
    {"a base off by 256", REFUSED(BASE_ALIGNMENT, "512"), TEXTURE(DEVICE(256), LINEAR(F32(1), 64))},
    {"rows past the allocation", LET_THROUGH(MEMORY_BOUNDS, "has 512"),
     TEXTURE(DEVICE(ARENA_BYTES - 512), PITCHED(F32(1), 8, 17, 32), FLAGS(0))},
    {"rows up to its end", FINE,
     TEXTURE(DEVICE(ARENA_BYTES - 512), PITCHED(F32(1), 8, 16, 32), FLAGS(0))},
    {"rows from malloc", LET_THROUGH(MEMORY_KIND, "pageable"),
     TEXTURE(MALLOC, PITCHED(F32(1), 8, 4, 32), FLAGS(0))},
    {"linear memory at its limit", LET_THROUGH(MEMORY_BOUNDS, "1073741824x1"),
     TEXTURE(DEVICE(0), LINEAR(F32(1), 4UL << 30))},
    {"one texel more", REFUSED(SIZE_LIMIT, "allows 1073741824"),
     TEXTURE(DEVICE(0), LINEAR(F32(1), (4UL << 30) + 4))},
    {"no rows", LET_THROUGH(MEMORY_EMPTY, "height"),
     TEXTURE(DEVICE(0), PITCHED(F32(1), 8, 0, 32), FLAGS(0))},
    {"10:10:10:2 in one channel", LET_THROUGH(FORMAT_CHANNELS, "has 4"),
     TEXTURE(DEVICE(0), LINEAR((CUarray_format)0x50, 1, 64))},
    {"blocks in memory", REFUSED(MEMORY_FORMAT, "bc1"),
     TEXTURE(DEVICE(0), PITCHED(BLOCKS(BC1_UNORM), 4, 4, 32), FLAGS(0))},

    {"a surface on a chain", REFUSED(SURFACE_RESOURCE, "cuMipmappedArrayGetLevel"),
     SURFACE(CHAIN(4, 8, 8, 0, U8(1), LDST), ON_CHAIN)},
    {"a surface on one level", FINE, SURFACE(LEVEL(1, 4, 8, 8, 0, U8(1), LDST))},
    {"a surface without the flag", LET_THROUGH(SURFACE_FLAG, "flag"),
     SURFACE(PLAIN(8, 8, 0, U8(1), 0))},
    {"a surface on a level beyond 4 GiB", FINE,
     SURFACE(LEVEL(2, 3, 15000, 15000, 0, F32(4), LDST))},

    {"a copy to 1d layers with their height of 0", LET_THROUGH(COPY_EMPTY, "Height is 0"),
     COPY(HOST, ARRAY, MALLOC, PLAIN(8, 0, 4, F32(1), LAYERED), 32, 0, 4, RUN)},
    {"the same with a height of 1", FINE,
     COPY(HOST, ARRAY, MALLOC, PLAIN(8, 0, 4, F32(1), LAYERED), 32, 1, 4, RUN)},
    {"a copy's width and pitch in texels", LET_THROUGH(COPY_TEXELS, "units of 4 bytes"),
     COPY(HOST, ARRAY, MALLOC, PLAIN(30, 4, 0, F32(1), 0), 30, 4, 1, RUN, .copy.srcPitch = 30)},
    {"its pitch alone in texels", REFUSED(COPY_STRIDE, "srcPitch is 30"),
     COPY(HOST, ARRAY, MALLOC, PLAIN(30, 4, 0, F32(1), 0), 120, 4, 1, RUN, .copy.srcPitch = 30)},
    {"a copy past the array's edge", REFUSED(REGION_BOUNDS, "dstY is 1"),
     COPY(DEVICE, ARRAY, DEVICE(0), PLAIN(8, 4, 0, F32(1), 0), 32, 4, 1, .copy.dstY = 1)},
    {"rows of blocks counted in texels", REFUSED(REGION_BOUNDS, "2 rows of blocks"),
     COPY(DEVICE, ARRAY, DEVICE(0), PLAIN(8, 8, 0, BLOCKS(BC1_UNORM), 0), 16, 8, 1)},
    {"a copy from a level beyond 4 GiB", LET_THROUGH(LEVEL_ALIAS, "level 2"),
     COPY(ARRAY, DEVICE, LEVEL(2, 3, 15000, 15000, 0, F32(4), 0), DEVICE(0), 16, 1, 1)},
    {"a copy of -1 rows", LET_THROUGH(SIZE_TRUNCATED, "srcY is 1"),
     COPY(ARRAY, ARRAY, PLAIN(8, 4, 0, U8(1), 0), PLAIN(8, 4, 0, U8(1), 0), 8, SIZE_MAX, 1,
          .copy.srcY = 1, .copy.dstY = 1)},
    {"a copy between texels of two sizes", LET_THROUGH(COPY_FORMAT, "4 bytes"),
     COPY(ARRAY, ARRAY, PLAIN(8, 4, 0, F32(1), 0), PLAIN(32, 4, 0, U8(1), 0), 32, 4, 1, RUN)},
};
/* clang-format on */

const int known_count = COUNT_OF(known_trials);
