#include "file/dds/dds.h"
#include "file/writer.h"

/* The formats that every reader knows by a legacy header, and that some know in no other way. */
static const struct legacy_form {
    texsurf_format format;
    bool needs_swizzle;
    const char *swizzle; /* The swizzle that the form implies, or NULL. */
    txs_dds_pixel_format pixel_format;
} legacy_forms[] = {
    {TEXSURF_FORMAT_RGBA8,
     false,
     NULL,
     {.flags = DDPF_RGB | DDPF_ALPHAPIXELS,
      .bit_count = 32,
      .masks = {0xFF, 0xFF00, 0xFF0000, 0xFF000000}}},
    {TEXSURF_FORMAT_R8,
     false,
     TXS_SWIZZLE_GREY,
     {.flags = DDPF_LUMINANCE, .bit_count = 8, .masks = {0xFF}}},
    {TEXSURF_FORMAT_RG8,
     true,
     TXS_SWIZZLE_GREY_ALPHA,
     {.flags = DDPF_LUMINANCE | DDPF_ALPHAPIXELS, .bit_count = 16, .masks = {0xFF, 0, 0, 0xFF00}}},
    {TEXSURF_FORMAT_BC1, false, NULL, {.flags = DDPF_FOURCC, .four_cc = {'D', 'X', 'T', '1'}}},
    {TEXSURF_FORMAT_BC2, false, NULL, {.flags = DDPF_FOURCC, .four_cc = {'D', 'X', 'T', '3'}}},
    {TEXSURF_FORMAT_BC3, false, NULL, {.flags = DDPF_FOURCC, .four_cc = {'D', 'X', 'T', '5'}}},
};

static uint32_t alpha_mode(const texsurf_image *image)
{
    if (txs_metadata_is(image, TXS_KEY_ALPHA, TXS_ALPHA_PREMULTIPLIED))
        return DDS_ALPHA_MODE_PREMULTIPLIED;
    return txs_metadata_is(image, TXS_KEY_ALPHA, TXS_ALPHA_OPAQUE) ? DDS_ALPHA_MODE_OPAQUE : 0;
}

static bool holds_swizzle(const struct legacy_form *form, const texsurf_image *image)
{
    return form && form->swizzle && txs_metadata_is(image, TXS_KEY_SWIZZLE, form->swizzle);
}

/* NULL if only the DX10 header says all there is to say. */
static const struct legacy_form *find_legacy_form(const txs_writer *writer)
{
    texsurf_shape shape = writer->desc.shape;
    if ((writer->options.flags & TEXSURF_SAVE_DX10) || txs_is_1d(shape) || txs_is_layered(shape) ||
        alpha_mode(writer->image))
        return NULL;
    for (size_t i = 0; i < TXS_COUNT(legacy_forms); i++) {
        const struct legacy_form *form = &legacy_forms[i];
        if (form->format == writer->desc.format &&
            (!form->needs_swizzle || holds_swizzle(form, writer->image)))
            return form;
    }
    return NULL;
}

static txs_dds_header make_header(const txs_writer *writer)
{
    const texsurf_array_desc *desc = &writer->desc;
    texsurf_level_info top = txs_level_info(desc, 0);
    bool blocks = txs_block_family(desc->format);
    uint64_t pitch = blocks ? top.slice_bytes : top.row_bytes;
    txs_dds_header header = {
        .size = TXS_DDS_HEADER_SIZE,
        .flags = DDSD_REQUIRED,
        .height = desc->height,
        .width = desc->width,
        .mip_map_count = desc->levels,
        .pixel_format = {.flags = DDPF_FOURCC},
        .caps = DDSCAPS_TEXTURE,
        .dxgi_format = txs_dxgi_code(desc->format),
        .resource_dimension =
            txs_is_1d(desc->shape) ? DDS_DIMENSION_TEXTURE1D : DDS_DIMENSION_TEXTURE2D,
        .array_size = desc->layers,
        .alpha_mode = alpha_mode(writer->image),
    };
    memcpy(header.magic, TXS_DDS_MAGIC, sizeof header.magic);
    memcpy(header.pixel_format.four_cc, TXS_DDS_DX10, sizeof header.pixel_format.four_cc);
    if (pitch <= UINT32_MAX) {
        header.flags |= blocks ? DDSD_LINEARSIZE : DDSD_PITCH;
        header.pitch_or_linear_size = (uint32_t)pitch;
    }
    if (desc->levels > 1) {
        header.flags |= DDSD_MIPMAPCOUNT;
        header.caps |= DDSCAPS_COMPLEX | DDSCAPS_MIPMAP;
    }
    if (txs_is_cube(desc->shape)) {
        header.caps |= DDSCAPS_COMPLEX;
        header.caps2 = DDSCAPS2_CUBEMAP | DDSCAPS2_CUBEMAP_ALLFACES;
        header.misc_flag = DDS_RESOURCE_MISC_TEXTURECUBE;
    } else if (desc->shape == TEXSURF_SHAPE_3D) {
        header.flags |= DDSD_DEPTH;
        header.depth = desc->depth;
        header.caps |= DDSCAPS_COMPLEX;
        header.caps2 = DDSCAPS2_VOLUME;
        header.resource_dimension = DDS_DIMENSION_TEXTURE3D;
    }
    return header;
}

static texsurf_status note_losses(const txs_writer *writer, const struct legacy_form *form,
                                  texsurf_error *err)
{
    if (txs_is_layered(writer->desc.shape) && writer->desc.layers == 1)
        TXS_TRY(txs_job_note(&writer->job, err,
                             "dds cannot tell an array of one layer from a plain texture; name the "
                             "shape %s to read it back",
                             texsurf_shape_get_name(writer->desc.shape)));
    const char *held[] = {alpha_mode(writer->image) ? TXS_KEY_ALPHA : NULL,
                          holds_swizzle(form, writer->image) ? TXS_KEY_SWIZZLE : NULL};
    return txs_writer_note_metadata(writer, held, TXS_COUNT(held), err);
}

texsurf_status txs_dds_write(txs_writer *writer, texsurf_error *err)
{
    const struct legacy_form *form = find_legacy_form(writer);
    txs_dds_header header = make_header(writer);
    if (form)
        header.pixel_format = form->pixel_format;
    header.pixel_format.size = sizeof header.pixel_format;
    TXS_TRY(note_losses(writer, form, err));
    TXS_TRY(txs_output_write(&writer->output, &header, form ? TXS_DDS_LEGACY_BYTES : sizeof header,
                             err));

    /* Each layer or face has its levels together. With one level, all go at once. */
    const texsurf_array_desc *desc = &writer->desc;
    uint64_t chains = desc->levels > 1 ? txs_planes(desc) / desc->depth : 1;
    for (uint64_t chain = 0; chain < chains; chain++) {
        for (uint32_t level = 0; level < desc->levels; level++) {
            const char *data = texsurf_image_get_data(writer->image, level);
            uint64_t bytes = txs_level_info(desc, level).bytes / chains;
            TXS_TRY(txs_writer_put_numbers(writer, data + chain * bytes, bytes, 1, err));
        }
    }
    return TEXSURF_OK;
}
