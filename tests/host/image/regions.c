/* Regions and strides against copies made one channel at a time. */
#include "support/texels.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

/* A region with every count spelled out, and the same in texels or blocks, and slices. */
typedef struct box {
    texsurf_region region;
    uint32_t origin[2];
    uint32_t count[3];
} box;

static void random_range(rng *rng, uint32_t size, uint32_t edge, uint32_t *first, uint32_t *count)
{
    *first = random_between(rng, 0, size - 1) / edge * edge;
    *count = (random_between(rng, 0, size - 1 - *first) / edge + 1) * edge;
    if (*count > size - *first)
        *count = size - *first;
}

static box random_box(rng *rng, const texsurf_image *image)
{
    uint32_t edge = info_of(desc_of(image).format).block_edge;
    texsurf_region region = *TEXSURF_REGION(.level = random_between(rng, 0, 1));
    region.level %= desc_of(image).levels;
    texsurf_level_info level = level_of(image, region.level);
    random_range(rng, level.width, edge, &region.x, &region.width);
    random_range(rng, level.height, edge, &region.y, &region.height);
    random_range(rng, level.depth, 1, &region.z, &region.depth);
    random_range(rng, level.layers, 1, &region.layer, &region.layers);
    random_range(rng, level.faces, 1, &region.face, &region.faces);
    return (box){region,
                 {region.x / edge, region.y / edge},
                 {(region.width + edge - 1) / edge, (region.height + edge - 1) / edge,
                  region.depth * region.layers * region.faces}};
}

static uint32_t texels_in(const box *box)
{
    return box->count[0] * box->count[1] * box->count[2];
}

static unsigned char *texel_of_box(const texsurf_image *image, const box *box, uint32_t index)
{
    const texsurf_region *region = &box->region;
    uint32_t nth = index / box->count[0] / box->count[1];
    uint32_t faces = level_of(image, 0).faces;
    uint32_t slice = region->z + (region->layer + nth / region->faces) * faces + region->face +
                     nth % region->faces;
    return texel_at(image, region->level, box->origin[0] + index % box->count[0],
                    box->origin[1] + index / box->count[0] % box->count[1], slice);
}

/* Random bytes, with the axes in any order and direction, and with or without gaps. */
static texsurf_target random_memory(rng *rng, const box *box, uint32_t channels, uint32_t bytes)
{
    texsurf_target memory = *TEXSURF_TARGET(.size = bytes);
    int64_t *strides[] = {&memory.stride_channel, &memory.stride_x, &memory.stride_y,
                          &memory.stride_z};
    const uint32_t counts[] = {channels, box->count[0], box->count[1], box->count[2]};
    uint32_t odd = random_between(rng, 0, 1);
    uint32_t turn = odd * random_between(rng, 0, 3);
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t axis = (i + turn) % 4;
        uint64_t step = memory.size + odd * random_between(rng, 0, 1) * 3;
        bool backwards = odd && random_between(rng, 0, 2) == 0;
        *strides[axis] = backwards ? -(int64_t)step : (int64_t)step;
        memory.offset += backwards ? step * (counts[axis] - 1) : 0;
        memory.size += step * (counts[axis] - 1);
    }
    memory.host = random_bytes(rng, memory.size);
    return memory;
}

static int64_t offset_in(const texsurf_target *memory, const box *box, uint32_t index,
                         uint32_t channel)
{
    return (int64_t)memory->offset + channel * memory->stride_channel +
           index % box->count[0] * memory->stride_x +
           index / box->count[0] % box->count[1] * memory->stride_y +
           index / box->count[0] / box->count[1] * memory->stride_z;
}

static uint32_t missing_channel(const texsurf_format_info *info, uint32_t channel)
{
    uint32_t ones = UINT32_MAX >> (32 - info->channel_bits);
    if (channel < 3)
        return 0;
    if (info->number == TEXSURF_NUMBER_FLOAT)
        return info->channel_bits == 16 ? 0x3C00 : 0x3F800000;
    return ones >> (info->number == TEXSURF_NUMBER_SNORM || info->number == TEXSURF_NUMBER_SINT);
}

static void check_transfer(rng *rng, texsurf_image *image, bool writing)
{
    texsurf_format_info info = info_of(desc_of(image).format);
    uint32_t own = info.channel_bits ? info.channels : 1;
    uint32_t theirs = info.channel_bits ? random_between(rng, 1, 4) : 1;
    uint32_t bytes = info.block_bytes / own;
    box box = random_box(rng, image);
    texsurf_target target = random_memory(rng, &box, theirs, bytes);
    target.channels = info.channel_bits ? theirs : 0;
    texsurf_source source;
    memcpy(&source, &target, sizeof source);

    texsurf_image *expected = copy_of(image);
    unsigned char *memory = random_bytes(rng, target.size);
    memcpy(memory, target.host, target.size);
    for (uint32_t i = 0; i < texels_in(&box); i++) {
        for (uint32_t channel = 0; channel < (writing ? own : theirs); channel++) {
            unsigned char *inside = texel_of_box(expected, &box, i) + channel * bytes;
            unsigned char *outside = memory + offset_in(&target, &box, i, channel);
            if (channel < own && channel < theirs)
                memcpy(writing ? inside : outside, writing ? outside : inside, bytes);
            else
                memcpy(writing ? inside : outside, &(uint32_t){missing_channel(&info, channel)},
                       bytes);
        }
    }

    ASSERT_OK(writing ? texsurf_image_write(image, &box.region, &source, &err)
                      : texsurf_image_read(image, &box.region, &target, &err));
    ck_assert(same_texels(image, expected));
    ck_assert(memcmp(memory, target.host, target.size) == 0);
    texsurf_image_release(expected);
    free(target.host);
    free(memory);
}

static void check_copy_and_clear(rng *rng, texsurf_image *image)
{
    texsurf_array_desc desc = desc_of(image);
    uint32_t bytes = info_of(desc.format).block_bytes;
    texsurf_image *source = random_image(rng, &desc);
    texsurf_image *expected = copy_of(image);
    box copied = random_box(rng, image);
    box cleared = random_box(rng, image);
    for (uint32_t i = 0; i < texels_in(&copied); i++)
        memcpy(texel_of_box(expected, &copied, i), texel_of_box(source, &copied, i), bytes);
    for (uint32_t i = 0; i < texels_in(&cleared); i++)
        memset(texel_of_box(expected, &cleared, i), 0, bytes);

    ASSERT_OK(texsurf_image_copy(image, &copied.region, source, &copied.region, &err));
    ASSERT_OK(texsurf_image_clear(image, &cleared.region, NULL, &err));
    ck_assert(same_texels(image, expected));
    texsurf_image_release(source);
    texsurf_image_release(expected);
}

START_TEST(any_region_with_any_strides)
{
    rng rng = {(uint64_t)_i};
    for (texsurf_format format = 1; format <= LAST_FORMAT; format++) {
        texsurf_shape shape = (texsurf_shape)_i;
        texsurf_array_desc desc =
            random_desc(&rng, shape, format, shape == TEXSURF_SHAPE_1D ? 9000 : 13);
        texsurf_image *image = random_image(&rng, &desc);
        for (int round = 0; round < 8; round++)
            check_transfer(&rng, image, round % 2);
        check_copy_and_clear(&rng, image);
        texsurf_image_release(image);
    }
}
END_TEST

START_TEST(an_image_can_be_flipped_in_place)
{
    char data[] = "abcdef";
    texsurf_image *image;
    ASSERT_OK(texsurf_image_wrap(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .width = 2,
                                                    .height = 3, .format = TEXSURF_FORMAT_R8),
                                 data, 6, NULL, &image, &err));
    ASSERT_OK(texsurf_image_write(
        image, NULL, TEXSURF_SOURCE(.host = data, .size = 6, .offset = 4, .stride_y = -2), &err));
    ck_assert_str_eq(data, "efcdab");
    ASSERT_OK(texsurf_image_read(
        image, NULL, TEXSURF_TARGET(.host = data, .size = 6, .offset = 1, .stride_x = -1), &err));
    ck_assert_str_eq(data, "fedcba");
    ASSERT_RULE(texsurf_image_write(image, NULL, TEXSURF_SOURCE(.device = 512), &err), MEMORY_KIND);
    texsurf_image_release(image);
}
END_TEST

static const struct {
    texsurf_format format;
    uint32_t bits;
    double value[4];
} clears[] = {
    {TEXSURF_FORMAT_RGBA8, 0x00FF0080, {0.5, -3, 1e300, NAN}},
    {TEXSURF_FORMAT_RGBA8_SNORM, 0x007F81C0, {-0.5, -3, INFINITY, NAN}},
    {TEXSURF_FORMAT_RGBA8_SRGB, 0x80FF80BC, {0.5, 0.2158, 2, 0.5}},
    {TEXSURF_FORMAT_RGBA8_SINT, 0x7F8003FD, {-2.5, 2.5, -999, 999}},
    {TEXSURF_FORMAT_RG16_UINT, 0xFFFF0000, {-1, 70000}},
    {TEXSURF_FORMAT_RGB10A2, 0x600003FF, {1, 0, 0.5, 0.34}},
    {TEXSURF_FORMAT_R32_UINT, 0xFFFFFFFE, {4294967294.4}},
    {TEXSURF_FORMAT_R32_SINT, 0x80000000, {-1e30}},
    {TEXSURF_FORMAT_RG16F, 0x3C013C00, {1 + 0x1p-11, 1 + 0x1p-11 + 0x1p-40}},
    {TEXSURF_FORMAT_RG16F, 0xFC007BFF, {1e9, -INFINITY}},
    {TEXSURF_FORMAT_RG16F, 0x00017FFF, {NAN, 0x1p-24}},
    {TEXSURF_FORMAT_R32F, 0x3DCCCCCD, {0.1}},
    {TEXSURF_FORMAT_R32F, 1, {0x1p-149}},
    {TEXSURF_FORMAT_R32F, 0xFF7FFFFF, {-DBL_MAX}},
};

START_TEST(clears_round_and_clamp_in_any_mode)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TONEAREST};
    uint32_t texels[3 * 5];
    texsurf_image *image;
    ASSERT_OK(texsurf_image_wrap(TEXSURF_ARRAY_DESC(.shape = TEXSURF_SHAPE_2D, .width = 5,
                                                    .height = 3, .format = clears[_i].format),
                                 texels, sizeof texels, NULL, &image, &err));
    for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
        fesetround(modes[mode]);
        ASSERT_OK(texsurf_image_clear(image, NULL, clears[_i].value, &err));
        for (size_t i = 0; i < COUNT_OF(texels); i++)
            ck_assert_uint_eq(texels[i], clears[_i].bits);
    }
    texsurf_image_release(image);
}
END_TEST

START_TEST(blocks_take_no_clear_value_and_no_mips)
{
    rng rng = {1};
    texsurf_array_desc desc = random_desc(&rng, TEXSURF_SHAPE_2D, TEXSURF_FORMAT_BC7, 9);
    texsurf_image *image = random_image(&rng, &desc);
    ASSERT_RULE(texsurf_image_clear(image, NULL, (double[4]){0}, &err), CLEAR_BLOCKS);
    ASSERT_RULE(texsurf_image_generate_mips(image, NULL, &err), MIPS_FORMAT);
    texsurf_image_release(image);
}
END_TEST

SUITE("regions")
{
    tcase_add_loop_test(tests, any_region_with_any_strides, 1, LAST_SHAPE + 1);
    tcase_add_test(tests, an_image_can_be_flipped_in_place);
    tcase_add_loop_test(tests, clears_round_and_clamp_in_any_mode, 0, COUNT_OF(clears));
    tcase_add_test(tests, blocks_take_no_clear_value_and_no_mips);
}
