/* Taking a level, a layer, a face or a slice out of an image, or out of a file before it is read.
 */
#include "cli/descriptor.h"
#include "cli/output.h"

/* One of the two is set. */
typedef struct subject {
    texsurf_image **image;
    texsurf_file *file;
} subject;

static texsurf_array_desc desc_of(subject whole)
{
    if (whole.image)
        return cli_image_desc(*whole.image);
    texsurf_array_desc desc;
    texsurf_file_get_desc(whole.file, &desc, sizeof desc);
    return desc;
}

static uint32_t count_volumes(subject whole)
{
    texsurf_file_info info = {0};
    if (whole.file)
        texsurf_file_get_info(whole.file, &info, sizeof info);
    return info.volumes;
}

static cli_status keep_piece(subject whole, uint32_t index)
{
    texsurf_error err;
    if (!whole.image)
        return cli_check(texsurf_file_select_piece(whole.file, index, &err), &err);
    texsurf_image *piece;
    texsurf_status status = texsurf_image_unstack(*whole.image, index, &piece, &err);
    return cli_replace_image(whole.image, piece, status, &err);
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

static cli_status keep_level(subject whole, uint32_t level)
{
    uint32_t levels = desc_of(whole).levels;
    CLI_TRY(check_index("level", level, levels, TEXSURF_RULE_LEVEL_RANGE));
    texsurf_error err;
    texsurf_image **image = whole.image;
    if (!image)
        return cli_check(texsurf_file_select_level(whole.file, level, &err), &err);
    if (level == 0)
        return cli_check(texsurf_image_change_levels(image, 1, &err), &err);

    texsurf_image *part;
    texsurf_status status =
        texsurf_image_extract(*image, TEXSURF_VIEW(.level = level, .levels = 1), &part, &err);
    return cli_replace_image(image, part, status, &err);
}

/* One layer of a 2d-layered image is a 2d image, and no array of one. */
static cli_status keep_layer(subject whole, uint32_t layer)
{
    if (count_volumes(whole)) {
        CLI_TRY(check_index("layer", layer, count_volumes(whole), TEXSURF_RULE_LAYER_RANGE));
        return keep_piece(whole, layer);
    }
    texsurf_array_desc desc = desc_of(whole);
    if (desc.shape == TEXSURF_SHAPE_3D)
        cli_note("a volume is one layer; --slice takes one of its slices");
    if (desc.shape == TEXSURF_SHAPE_CUBE)
        cli_note("a cube is one layer; --face takes one of its faces");
    CLI_TRY(check_index("layer", layer, desc.layers, TEXSURF_RULE_LAYER_RANGE));
    return txs_is_layered(desc.shape) ? keep_piece(whole, layer) : CLI_OK;
}

static cli_status keep_face(subject whole, uint32_t face)
{
    texsurf_array_desc desc = desc_of(whole);
    if (!txs_is_cube(desc.shape))
        return cli_fail("--face needs a cube; the image is %s", cli_desc_text(&desc).text);
    if (desc.layers > 1)
        return cli_fail("--face needs one cube; the image has %u: add --layer N", desc.layers);
    if (txs_is_layered(desc.shape))
        CLI_TRY(keep_piece(whole, 0));
    return keep_piece(whole, face);
}

static cli_status keep_slice(subject whole, uint32_t slice)
{
    texsurf_array_desc desc = desc_of(whole);
    if (txs_is_layered(desc.shape))
        cli_note("--layer takes one of the layers");
    if (desc.shape != TEXSURF_SHAPE_3D)
        return cli_fail("--slice needs a volume; the image is %s", cli_desc_text(&desc).text);
    CLI_TRY(check_index("slice", slice, desc.depth, TEXSURF_RULE_LAYER_RANGE));
    if (desc.levels > 1)
        cli_note("the slice is that of level 0; --level N names another");
    return keep_piece(whole, slice);
}

static cli_status select_part(const cli_output *output, subject whole)
{
    if (output->level.given)
        CLI_TRY(keep_level(whole, output->level.index));
    if (output->layer.given)
        CLI_TRY(keep_layer(whole, output->layer.index));
    if (count_volumes(whole))
        return cli_fail("the file holds %u volumes of %s, and an image holds one: add --layer N, "
                        "or --shape 2d-layered for all the slices [%s]",
                        count_volumes(whole),
                        cli_desc_text((texsurf_array_desc[]){desc_of(whole)}).text,
                        texsurf_rule_get_id(TEXSURF_RULE_FILE_SHAPE));
    if (output->face.given)
        CLI_TRY(keep_face(whole, output->face.index));
    return output->slice.given ? keep_slice(whole, output->slice.index) : CLI_OK;
}

cli_status cli_select_part(const cli_output *output, texsurf_image **image)
{
    return select_part(output, (subject){.image = image});
}

cli_status cli_load_part(const cli_args *args, const cli_output *output, texsurf_image **image)
{
    *image = NULL;
    if (args->operand_count > 1) {
        CLI_TRY(cli_load_images(args, args->operands, args->operand_count, image));
        return cli_select_part(output, image);
    }
    texsurf_file *file;
    CLI_TRY(cli_open_image(args, args->operands[0], &file));
    cli_status status = select_part(output, (subject){.file = file});
    if (status == CLI_OK)
        status = cli_read_image(file, output->maps_input, output->path, image);
    texsurf_file_release(file);
    return status;
}

cli_status cli_load_layer(const cli_args *args, cli_output *output, texsurf_image **image)
{
    cli_output layer_alone = {.layer = output->layer};
    output->layer.given = false;
    return cli_load_part(args, &layer_alone, image);
}
