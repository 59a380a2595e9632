/* Taking a level, a layer, a face or a slice out of an image. */
#include "cli/descriptor.h"
#include "cli/output.h"

static cli_status keep_piece(texsurf_image **image, uint32_t index)
{
    texsurf_image *piece;
    texsurf_error err;
    texsurf_status status = texsurf_image_unstack(*image, index, &piece, &err);
    return cli_replace_image(image, piece, status, &err);
}

static cli_status check_index(const char *what, uint32_t index, uint32_t count, texsurf_rule rule)
{
    if (index < count)
        return CLI_OK;
    if (count == 1)
        return cli_fail("--%s is %u; there is only %s 0 [%s]", what, index, what,
                        texsurf_rule_get_id(rule));
    return cli_fail("--%s is %u; there are %ss 0 to %u: name one of those [%s]", what, index, what,
                    count - 1, texsurf_rule_get_id(rule));
}

static cli_status keep_level(texsurf_image **image, uint32_t level)
{
    uint32_t levels = cli_image_desc(*image).levels;
    CLI_TRY(check_index("level", level, levels, TEXSURF_RULE_LEVEL_RANGE));
    texsurf_error err;
    if (level == 0)
        return cli_check(texsurf_image_change_levels(image, 1, &err), &err);

    texsurf_image *part;
    texsurf_status status =
        texsurf_image_extract(*image, TEXSURF_VIEW(.level = level, .levels = 1), &part, &err);
    return cli_replace_image(image, part, status, &err);
}

/* One layer of a 2d-layered image is a 2d image, and no array of one. */
static cli_status keep_layer(texsurf_image **image, uint32_t layer)
{
    texsurf_array_desc desc = cli_image_desc(*image);
    if (desc.shape == TEXSURF_SHAPE_3D)
        cli_note("a volume is one layer; --slice takes one of its slices");
    if (desc.shape == TEXSURF_SHAPE_CUBE)
        cli_note("a cube is one layer; --face takes one of its faces");
    CLI_TRY(check_index("layer", layer, desc.layers, TEXSURF_RULE_LAYER_RANGE));
    return txs_is_layered(desc.shape) ? keep_piece(image, layer) : CLI_OK;
}

static cli_status keep_face(texsurf_image **image, uint32_t face)
{
    texsurf_array_desc desc = cli_image_desc(*image);
    if (!txs_is_cube(desc.shape))
        return cli_fail("--face needs a cube; the image is %s", cli_desc_text(&desc).text);
    if (desc.layers > 1)
        return cli_fail("--face needs one cube; the image has %u: add --layer N", desc.layers);
    if (txs_is_layered(desc.shape))
        CLI_TRY(keep_piece(image, 0));
    return keep_piece(image, face);
}

static cli_status keep_slice(texsurf_image **image, uint32_t slice)
{
    texsurf_array_desc desc = cli_image_desc(*image);
    if (desc.shape != TEXSURF_SHAPE_3D)
        return cli_fail("--slice needs a volume; the image is %s", cli_desc_text(&desc).text);
    CLI_TRY(check_index("slice", slice, desc.depth, TEXSURF_RULE_LAYER_RANGE));
    if (desc.levels > 1)
        cli_note("the slice is that of level 0; --level N names another");
    return keep_piece(image, slice);
}

cli_status cli_select_part(const cli_output *output, texsurf_image **image)
{
    if (output->level.given)
        CLI_TRY(keep_level(image, output->level.index));
    if (output->layer.given)
        CLI_TRY(keep_layer(image, output->layer.index));
    if (output->face.given)
        CLI_TRY(keep_face(image, output->face.index));
    return output->slice.given ? keep_slice(image, output->slice.index) : CLI_OK;
}
