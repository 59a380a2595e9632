/*
 * The 4 GiB rule rests on a model of how the driver pads levels. Here chains on either side of the
 * line that it draws are made without the library, and sampled.
 */
#include "core/check/checks.h"
#include "support/driver.h"
#include "support/gpu.h"

enum {
    LEVELS = 4
};

/* Rows are added until the line is crossed. */
static const struct {
    texsurf_format format;
    uint32_t width, depth;
    uint32_t level; /* The one whose start is to cross the line. */
} chains[] = {
    {TEXSURF_FORMAT_RGBA32_UINT, 15001, 0, 1}, {TEXSURF_FORMAT_RGBA32_UINT, 9999, 0, 2},
    {TEXSURF_FORMAT_RG32_UINT, 30011, 0, 3},   {TEXSURF_FORMAT_R32_UINT, 32767, 0, 2},
    {TEXSURF_FORMAT_R32_UINT, 1100, 1100, 1},  {TEXSURF_FORMAT_RGBA32_UINT, 1001, 35, 2},
    {TEXSURF_FORMAT_RG32_UINT, 16001, 5, 2},   {TEXSURF_FORMAT_R32_UINT, 301, 2001, 3},
};

static bool is_reachable(const texsurf_array_desc *desc, uint32_t level)
{
    return txs_chain_reachable_levels(desc, txs_format_of(desc->format)) > level;
}

static void write_corner(CUmipmappedArray chain, const txs_format *format, uint32_t level,
                         uint32_t value)
{
    uint32_t texel[4] = {value};
    CUDA_MEMCPY3D copy = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                          .srcHost = texel,
                          .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                          .WidthInBytes = format->block_bytes,
                          .Height = 1,
                          .Depth = 1};
    ASSERT_DRIVER(cuMipmappedArrayGetLevel, &copy.dstArray, chain, level);
    ASSERT_DRIVER(cuMemcpy3D, &copy);
}

static uint32_t sample_corner(CUmipmappedArray chain, bool volume, uint32_t level)
{
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY,
                                   .res.mipmap = {chain}};
    CUDA_TEXTURE_DESC sampler = {.flags = CU_TRSF_NORMALIZED_COORDINATES | CU_TRSF_READ_AS_INTEGER,
                                 .maxMipmapLevelClamp = LEVELS - 1};
    CUtexObject handle;
    texsurf_texture *texture;
    ASSERT_DRIVER(cuTexObjectCreate, &handle, &resource, &sampler, NULL);
    ASSERT_OK(texsurf_texture_wrap(gpu, handle, NULL, &texture, &err));

    float row[4] = {0};
    row[volume ? 3 : 2] = (float)level;
    uint32_t texel[4];
    ASSERT_OK(texsurf_texture_sample(
        texture, TEXSURF_BATCH(.count = 1), TEXSURF_SOURCE(.host = row, .size = sizeof row),
        TEXSURF_TARGET(.host = texel, .size = sizeof texel), NULL, &err));
    texsurf_texture_release(texture);
    ASSERT_OK(texsurf_context_collect(gpu, &err));
    ASSERT_DRIVER(cuTexObjectDestroy, handle);
    return texel[0];
}

static bool reads_what_was_written(const texsurf_array_desc *desc, uint32_t level)
{
    /* Memory that is used again may hold an earlier one. */
    static uint32_t value = 1000;
    texsurf_driver_array fields = txs_driver_array(desc);
    CUDA_ARRAY3D_DESCRIPTOR raw = {fields.width,    fields.height,
                                   fields.depth,    (CUarray_format)fields.format,
                                   fields.channels, fields.flags};
    CUmipmappedArray chain;
    ASSERT_DRIVER(cuMipmappedArrayCreate, &chain, &raw, LEVELS);
    write_corner(chain, txs_format_of(desc->format), level, ++value);
    uint32_t read = sample_corner(chain, raw.Depth, level);
    ASSERT_DRIVER(cuMipmappedArrayDestroy, chain);
    return read == value;
}

START_TEST(the_rule_draws_the_line_where_the_driver_does)
{
    uint32_t level = chains[_i].level;
    texsurf_array_desc desc =
        *TEXSURF_ARRAY_DESC(.shape = chains[_i].depth ? TEXSURF_SHAPE_3D : TEXSURF_SHAPE_2D,
                            .format = chains[_i].format, .width = chains[_i].width, .height = 1,
                            .depth = chains[_i].depth ? chains[_i].depth : 1, .layers = 1,
                            .levels = LEVELS,
                            .flags = TEXSURF_ARRAY_MIPMAPPED | TEXSURF_ARRAY_SURFACE);
    while (is_reachable(&desc, level))
        desc.height++;

    ASSERT_DRIVER(cuCtxPushCurrent, texsurf_context_get_handle(gpu));
    bool beyond = reads_what_was_written(&desc, level);
    desc.height--;
    bool within = reads_what_was_written(&desc, level);
    ASSERT_DRIVER(cuCtxPopCurrent, &(CUcontext){0});
    ck_assert_msg(within && !beyond, "level %u is read %s at height %u, and %s with one row more",
                  level, within ? "rightly" : "wrongly", desc.height,
                  beyond ? "rightly" : "wrongly");
}
END_TEST

SUITE("chains")
{
    tcase_add_loop_test(tests, the_rule_draws_the_line_where_the_driver_does, 0, COUNT_OF(chains));
}
