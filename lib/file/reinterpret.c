/* The caller's descriptor laid over a file's: other names for the same bytes. */
#include "file/reader.h"

txs_quote txs_desc_text(const texsurf_array_desc *desc)
{
    txs_quote quote;
    texsurf_array_desc_to_text(desc, quote.text, sizeof quote.text);
    return quote;
}

static bool has_sign(texsurf_number number)
{
    return number == TEXSURF_NUMBER_SNORM || number == TEXSURF_NUMBER_SINT;
}

static bool has_same_bits(const txs_stored_format *stored, texsurf_format wanted)
{
    if (stored->format == TEXSURF_FORMAT_R32_UINT && wanted == TEXSURF_FORMAT_RGB10A2)
        return true;
    texsurf_format_info from = txs_format_info(stored->format);
    texsurf_format_info to = txs_format_info(wanted);
    /* Whoever names floats for integers expects a conversion, and would get noise. */
    bool same_kind = (from.number == TEXSURF_NUMBER_FLOAT) == (to.number == TEXSURF_NUMBER_FLOAT);
    return from.channels == to.channels && from.channel_bits == to.channel_bits &&
           txs_block_family(stored->format) == txs_block_family(wanted) &&
           (same_kind || stored->typeless);
}

static texsurf_status reinterpret_format(texsurf_file *file, texsurf_error *err)
{
    texsurf_format stored = file->stored.format;
    texsurf_format wanted = file->wanted.format;
    if (wanted == TEXSURF_FORMAT_NONE || wanted == stored)
        return TEXSURF_OK;
    if (!has_same_bits(&file->stored, wanted))
        return txs_fail_rule(err, TEXSURF_RULE_FILE_DESC,
                             "format is %s; the file holds %s, whose bits can be renamed but not "
                             "converted: load it as %s, then convert it",
                             texsurf_format_get_name(wanted), file->stored.name,
                             texsurf_format_get_name(stored));
    file->desc.format = wanted;
    if (file->stored.typeless ||
        has_sign(txs_format_info(stored).number) == has_sign(txs_format_info(wanted).number))
        return TEXSURF_OK;
    return txs_job_note(&file->job, err, "%s is read as %s, so the top bit changes its meaning",
                        file->stored.name, texsurf_format_get_name(wanted));
}

/* Share the rows of a level out among the axes of another shape, which they may not fit. */
static texsurf_array_desc reshape(texsurf_array_desc desc, texsurf_shape shape)
{
    uint32_t planes = (uint32_t)txs_planes(&desc);
    if (shape == TEXSURF_SHAPE_1D_LAYERED && planes == 1)
        planes = desc.height;
    if (shape == TEXSURF_SHAPE_2D && desc.height == 1)
        desc.height = planes;

    desc.shape = shape;
    desc.height = txs_is_1d(shape) ? 1 : desc.height;
    desc.depth = shape == TEXSURF_SHAPE_3D ? planes : 1;
    desc.layers = txs_is_layered(shape) ? planes : 1;
    if (txs_is_cube(shape))
        desc.layers /= TXS_CUBE_FACES;
    return desc;
}

static texsurf_status reinterpret_shape(texsurf_file *file, texsurf_error *err)
{
    texsurf_shape shape = file->wanted.shape;
    const texsurf_array_desc *from = &file->desc;
    if (shape == TEXSURF_SHAPE_NONE || shape == from->shape)
        return TEXSURF_OK;

    texsurf_array_desc to = reshape(*from, shape);
    to.levels = 1;
    bool fits = texsurf_array_desc_resolve(&to, &to, sizeof to, NULL) == TEXSURF_OK &&
                to.height * txs_planes(&to) == from->height * txs_planes(from) &&
                txs_level_info(&to, 0).bytes == txs_level_info(from, 0).bytes;
    if (!fits)
        return txs_fail_rule(
            err, TEXSURF_RULE_FILE_DESC,
            "shape is %s; the texels are %s, which do not form one%s: name another",
            texsurf_shape_get_name(shape), txs_desc_text(from).text,
            txs_is_cube(shape) ? " (a cube is 6 square faces)" : "");

    to.levels = from->levels;
    for (uint32_t level = 1; level < to.levels; level++) {
        if (txs_level_info(&to, level).bytes != txs_level_info(from, level).bytes)
            return txs_fail_rule(err, TEXSURF_RULE_FILE_DESC,
                                 "shape is %s; the texels are %s, whose level %u shrinks on other "
                                 "axes: set levels to 1",
                                 texsurf_shape_get_name(shape), txs_desc_text(from).text, level);
    }
    file->desc = to;
    return TEXSURF_OK;
}

static texsurf_status check_sizes(const texsurf_file *file, texsurf_error *err)
{
    const texsurf_array_desc *desc = &file->desc;
    const texsurf_array_desc *wanted = &file->wanted;
    const struct {
        const char *name;
        uint32_t wanted, found;
    } sizes[] = {
        {"width", wanted->width, desc->width},
        {"height", wanted->height, desc->height},
        {"depth", wanted->depth, desc->depth},
        {"layers", wanted->layers, desc->layers},
        {"levels", wanted->levels == TEXSURF_LEVELS_ALL ? 0 : wanted->levels, desc->levels},
    };
    for (size_t i = 0; i < TXS_COUNT(sizes); i++) {
        if (sizes[i].wanted != 0 && sizes[i].wanted != sizes[i].found)
            return txs_fail_rule(err, TEXSURF_RULE_FILE_DESC,
                                 "%s is %u; the texels are %s, with %s %u: leave it out",
                                 sizes[i].name, sizes[i].wanted, txs_desc_text(desc).text,
                                 sizes[i].name, sizes[i].found);
    }
    return TEXSURF_OK;
}

texsurf_status txs_file_reinterpret(texsurf_file *file, texsurf_error *err)
{
    texsurf_array_desc *desc = &file->desc;
    *desc = file->stored_desc;
    desc->flags = file->wanted.flags;
    if (file->wanted.levels != 0 && file->wanted.levels < desc->levels)
        desc->levels = file->wanted.levels;
    TXS_TRY(texsurf_array_desc_resolve(desc, desc, sizeof *desc, err));
    TXS_TRY(reinterpret_shape(file, err));
    TXS_TRY(reinterpret_format(file, err));
    return check_sizes(file, err);
}
