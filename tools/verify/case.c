/* Drawing what describes a case: its array, its view and its sampler. */
#include "verify/case.h"

#include "cli/descriptor.h"
#include "core/base/arithmetic.h"

static bool is_block(texsurf_format format)
{
    return cli_format_info(format).block_edge > 1;
}

static bool is_integer(texsurf_format format)
{
    texsurf_number number = cli_format_info(format).number;
    return number == TEXSURF_NUMBER_UINT || number == TEXSURF_NUMBER_SINT;
}

static texsurf_format draw_format(dice *dice, const verify_class *class)
{
    texsurf_format format;
    do
        format = draw_between(dice, 1, TEXSURF_FORMAT_BC7_SRGB);
    while (!verify_class_has_format(class, format));
    return format;
}

static texsurf_shape draw_shape(dice *dice, const verify_class *class, texsurf_format format)
{
    texsurf_shape shape;
    do
        shape = draw_between(dice, 1, TEXSURF_SHAPE_CUBE_LAYERED);
    while (!(class->shapes >> shape & 1) || (is_block(format) && txs_shape_of(shape)->axes == 1));
    return shape;
}

/* Those that were drawn, less those that the others, the shape or the format rule out. */
static uint32_t draw_traits(dice *dice, const verify_class *class, const texsurf_array_desc *seen)
{
    uint32_t traits = class->traits;
    for (uint32_t trait = 1; trait <= TRAIT_LAST_OPTIONAL; trait *= 2)
        traits |= one_in(dice, 3) ? class->optional & trait : 0;

    traits &= ~(uint32_t)(txs_is_cube(seen->shape) ? TRAIT_LONG : TRAIT_SEAMLESS);
    if (seen->shape != TEXSURF_SHAPE_2D)
        traits &= ~(uint32_t)(TRAIT_GATHER | TRAIT_GATHER_FLAG);
    if (traits & TRAIT_GATHER)
        traits |= TRAIT_GATHER_FLAG;
    if (traits & TRAIT_GATHER_FLAG)
        traits &= ~(uint32_t)(TRAIT_MIPS | TRAIT_VIEW);
    if (!(traits & TRAIT_MIPS))
        traits &= ~(uint32_t)(TRAIT_LOD_LIMITS | TRAIT_SHORTCUT);
    return traits;
}

/* Often a power of two, or next to one: that is where hardware changes its ways. */
static uint32_t draw_length(dice *dice, uint32_t least, uint32_t most)
{
    uint32_t length = draw_between(dice, least, most);
    if (one_in(dice, 3))
        length = (1U << (31 - __builtin_clz(length))) + draw_between(dice, 0, 2) - 1;
    return length < least ? least : TXS_MIN(length, most);
}

static uint32_t longest_allowed(const verify_case *test, uint32_t axis)
{
    texsurf_shape shape = test->seen.shape;
    if (shape == TEXSURF_SHAPE_3D)
        return axis == 2 && !(test->traits & (TRAIT_MIPS | TRAIT_VIEW)) ? 32768 : 16384;
    if (test->traits & (TRAIT_MIPS | TRAIT_VIEW | TRAIT_GATHER_FLAG) || txs_is_layered(shape))
        return 32768;
    return axis == 0 ? 131072 : 65536;
}

static void draw_huge_size(dice *dice, uint32_t axes, uint32_t size[3])
{
    /* The most on each axis, and the least is a quarter. A plane, then three kinds of volume. */
    static const uint32_t boxes[][3] = {
        {17408, 17408, 1}, {1088, 1088, 1088}, {16384, 4, 4096}, {400, 400, 6000}};
    const uint32_t *most = boxes[axes == 3 ? draw_between(dice, 1, 3) : 0];
    for (uint32_t axis = 0; axis < axes; axis++)
        size[axis] = draw_length(dice, most[axis] / 4, most[axis]);
}

static void draw_size(dice *dice, verify_case *test)
{
    texsurf_array_desc *seen = &test->seen;
    uint32_t axes = txs_shape_of(seen->shape)->axes;
    uint32_t size[3] = {1, 1, 1};
    for (uint32_t axis = 0; axis < axes; axis++) {
        uint32_t most = test->traits & TRAIT_LONG || one_in(dice, 4) ? 4 : axes == 3 ? 24 : 80;
        size[axis] = draw_length(dice, 1, most);
    }
    if (test->traits & TRAIT_HUGE)
        draw_huge_size(dice, axes, size);
    if (test->traits & TRAIT_LONG) {
        uint32_t axis = draw_between(dice, 0, axes - 1);
        uint32_t most = longest_allowed(test, axis) >> draw_between(dice, 0, 3);
        size[axis] = draw_length(dice, most / 4, most);
    }
    seen->width = size[0];
    seen->height = txs_is_cube(seen->shape) ? size[0] : size[1];
    seen->depth = size[2];
    seen->layers = txs_is_layered(seen->shape) ? draw_between(dice, 1, 4) : 1;
}

/* A block format over integers: sizes are whole blocks, and there is one level. */
static void view_integers_as_blocks(verify_case *test)
{
    texsurf_array_desc *desc = &test->desc;
    desc->format = cli_format_info(desc->format).block_bytes == 8 ? TEXSURF_FORMAT_RG32_UINT
                                                                  : TEXSURF_FORMAT_RGBA32_UINT;
    desc->width = (desc->width + 3) / 4;
    desc->height = (desc->height + 3) / 4;
    desc->levels = test->seen.levels = 1;
    test->seen.width = 4 * desc->width;
    test->seen.height = 4 * desc->height;
}

static texsurf_format draw_format_of_same_size(dice *dice, texsurf_format like)
{
    texsurf_format format;
    do
        format = draw_between(dice, 1, TEXSURF_FORMAT_RGBA8_SRGB);
    while (cli_format_info(format).block_bytes != cli_format_info(like).block_bytes);
    return format;
}

static void draw_view(dice *dice, verify_case *test)
{
    texsurf_array_desc *seen = &test->seen;
    texsurf_view *view = &test->view;
    view->format = seen->format;
    if (is_block(seen->format))
        view_integers_as_blocks(test);
    else if (seen->format != TEXSURF_FORMAT_RGB10A2 && one_in(dice, 2))
        test->desc.format = draw_format_of_same_size(dice, seen->format);

    /* The driver has no views in rgb10a2, but one level on its own needs none. */
    bool ranges = seen->format != TEXSURF_FORMAT_RGB10A2;
    if (ranges || !(test->traits & TRAIT_MIPS))
        view->level = draw_between(dice, 0, TXS_MIN(seen->levels - 1, 2));
    seen->levels =
        test->traits & TRAIT_MIPS ? draw_between(dice, 1, seen->levels - view->level) : 1;
    view->levels = seen->levels;
    if (ranges) {
        view->layer = draw_between(dice, 0, seen->layers - 1);
        view->layers = seen->layers = draw_between(dice, 1, seen->layers - view->layer);
    }
    uint32_t *const sizes[] = {&seen->width, &seen->height, &seen->depth};
    for (size_t axis = 0; axis < CLI_COUNT(sizes); axis++)
        *sizes[axis] = *sizes[axis] >> view->level ? *sizes[axis] >> view->level : 1;
}

static texsurf_status draw_array(dice *dice, verify_case *test, texsurf_error *err)
{
    texsurf_array_desc *seen = &test->seen;
    draw_size(dice, test);
    seen->levels = test->traits & (TRAIT_MIPS | TRAIT_VIEW) ? TEXSURF_LEVELS_ALL : 1;
    seen->flags = test->traits & TRAIT_GATHER_FLAG ? TEXSURF_ARRAY_GATHER : 0;
    texsurf_status status = texsurf_array_desc_resolve(seen, seen, sizeof *seen, err);
    if (status != TEXSURF_OK)
        return status;
    if (one_in(dice, 4)) {
        seen->levels = draw_between(dice, 1, seen->levels);
        seen->flags &= one_in(dice, 2) ? ~(uint32_t)TEXSURF_ARRAY_MIPMAPPED : ~0U;
    }
    test->desc = *seen;
    if (test->traits & TRAIT_VIEW)
        draw_view(dice, test);
    return texsurf_image_create(&test->desc, &test->image, err);
}

static double draw_border_channel(dice *dice, const verify_case *test)
{
    texsurf_format_info format = cli_format_info(test->seen.format);
    if (is_integer(test->seen.format)) {
        int64_t code = (int64_t)(draw_bits(dice) >> (64 - format.channel_bits));
        int64_t half = INT64_C(1) << (format.channel_bits - 1);
        return (double)(format.number == TEXSURF_NUMBER_SINT ? code - half : code);
    }
    bool floats = format.number == TEXSURF_NUMBER_FLOAT;
    if (floats && one_in(dice, 6))
        return verify_draw_special(dice);
    double value = one_in(dice, 6) ? 1 : draw_real(dice, 0, floats ? 4 : 1);
    if (one_in(dice, 4))
        value /= 1 << draw_between(dice, 0, 20);
    return format.number != TEXSURF_NUMBER_UNORM && one_in(dice, 2) ? -value : value;
}

/* Sometimes a multiple of a half, where a nearest mip filter changes level. */
static float draw_lod(dice *dice, double low, double high)
{
    double lod = draw_real(dice, low, high);
    double rounded = (double)(int)(2 * lod) / 2;
    return (float)(one_in(dice, 4) && rounded >= low ? rounded : lod);
}

static void draw_lod_limits(dice *dice, texsurf_sampler *sampler, uint32_t levels)
{
    double reach = one_in(dice, 5) ? 15 : 3;
    if (!one_in(dice, 4))
        sampler->lod_bias = draw_lod(dice, -reach, reach);
    if (one_in(dice, 2))
        sampler->min_lod = draw_lod(dice, 0, levels - 1);
    if (one_in(dice, 2))
        sampler->max_lod = draw_lod(dice, sampler->min_lod, levels);
}

static void draw_addresses(dice *dice, verify_case *test)
{
    texsurf_sampler *sampler = &test->sampler;
    texsurf_address *const modes[] = {&sampler->address_x, &sampler->address_y,
                                      &sampler->address_z};
    for (size_t axis = 0; axis < CLI_COUNT(modes); axis++) {
        *modes[axis] = draw_between(dice, TEXSURF_ADDRESS_CLAMP, TEXSURF_ADDRESS_BORDER);
        if (!sampler->normalized && *modes[axis] != TEXSURF_ADDRESS_BORDER)
            *modes[axis] = TEXSURF_ADDRESS_CLAMP;
    }
    if (!(test->traits & TRAIT_BORDER))
        return;
    *modes[draw_between(dice, 0, txs_shape_of(test->seen.shape)->axes - 1)] =
        TEXSURF_ADDRESS_BORDER;
    for (size_t channel = 0; channel < 4; channel++)
        sampler->border[channel] = draw_border_channel(dice, test);
}

static void draw_sampler(dice *dice, verify_case *test)
{
    texsurf_sampler *sampler = &test->sampler;
    bool blends = !is_integer(test->seen.format) || test->traits & TRAIT_BLENDED_INTEGERS;
    sampler->filter = blends && !one_in(dice, 6) ? TEXSURF_FILTER_LINEAR : TEXSURF_FILTER_NEAREST;
    if (test->traits & TRAIT_MIPS)
        sampler->mip_filter =
            blends && !one_in(dice, 4) ? TEXSURF_MIP_FILTER_LINEAR : TEXSURF_MIP_FILTER_NEAREST;
    if (test->traits & TRAIT_TRILINEAR) {
        sampler->filter = TEXSURF_FILTER_LINEAR;
        sampler->mip_filter = TEXSURF_MIP_FILTER_LINEAR;
    }
    if (test->traits & TRAIT_ANISOTROPY)
        sampler->max_anisotropy = one_in(dice, 3) ? 16 : draw_between(dice, 2, 16);

    bool through_chain =
        sampler->mip_filter || (test->traits & TRAIT_VIEW && test->seen.layers > 1);
    sampler->normalized = through_chain || txs_is_cube(test->seen.shape) || one_in(dice, 2);
    sampler->seamless = (test->traits & TRAIT_SEAMLESS) != 0;
    sampler->trilinear_shortcut = (test->traits & TRAIT_SHORTCUT) != 0;
    draw_addresses(dice, test);
    if (test->traits & TRAIT_LOD_LIMITS)
        draw_lod_limits(dice, sampler, test->seen.levels);
}

static void draw_batch(dice *dice, verify_case *test)
{
    test->results = cli_format_info(test->seen.format).channels;
    if (test->traits & TRAIT_GATHER) {
        test->batch.fetch = TEXSURF_FETCH_GATHER;
        test->batch.gather_channel = draw_between(dice, 0, test->results - 1);
        test->results = 4;
    }
    if (test->traits & TRAIT_GRADIENT)
        test->batch.fetch = TEXSURF_FETCH_GRADIENT;
    test->columns =
        texsurf_batch_get_columns(test->seen.shape, test->sampler.mip_filter, test->batch.fetch);
}

texsurf_status verify_draw_case(const verify_class *class, uint32_t seed, uint32_t number,
                                verify_case *out, texsurf_error *err)
{
    dice dice = {(uint64_t)seed << 32 | number};
    for (const char *letter = class->name; *letter; letter++)
        dice.state = scramble(dice.state ^ (unsigned char)*letter);

    out->seen = *TEXSURF_ARRAY_DESC(.format = draw_format(&dice, class));
    out->seen.shape = draw_shape(&dice, class, out->seen.format);
    out->traits = draw_traits(&dice, class, &out->seen);
    out->sampler = *TEXSURF_SAMPLER();
    out->view = *TEXSURF_VIEW();
    out->batch = *TEXSURF_BATCH(.count = VERIFY_ROWS);
    texsurf_status status = draw_array(&dice, out, err);
    if (status != TEXSURF_OK)
        return status;

    draw_sampler(&dice, out);
    draw_batch(&dice, out);
    verify_draw_texels(&dice, out);
    verify_draw_rows(&dice, out);
    return TEXSURF_OK;
}
