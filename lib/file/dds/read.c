#include "file/dds/dds.h"
#include "file/reader.h"

#define AT(field) offsetof(txs_dds_header, field)

static texsurf_status read_legacy_shape(const txs_dds_header *header, texsurf_array_desc *desc,
                                        texsurf_error *err)
{
    desc->shape = TEXSURF_SHAPE_2D;
    if (header->caps2 & DDSCAPS2_CUBEMAP) {
        int faces = __builtin_popcount(header->caps2 & DDSCAPS2_CUBEMAP_ALLFACES);
        if (faces != TXS_CUBE_FACES)
            return txs_fail_rule(
                err, TEXSURF_RULE_FILE_SHAPE,
                "dwCaps2 at byte %zu gives a cube with only %d faces; CUDA needs "
                "all 6: export it whole, or build it with `texsurf convert FACE... --shape cube`",
                AT(caps2), faces);
        desc->shape = TEXSURF_SHAPE_CUBE;
    } else if ((header->flags & DDSD_DEPTH) || (header->caps2 & DDSCAPS2_VOLUME)) {
        /* The guide wants both flags, and real files have either. */
        desc->shape = header->depth ? TEXSURF_SHAPE_3D : TEXSURF_SHAPE_2D;
        desc->depth = header->depth;
    }
    return TEXSURF_OK;
}

static texsurf_status read_legacy(texsurf_file *file, const txs_dds_header *header,
                                  texsurf_array_desc *desc, texsurf_error *err)
{
    txs_dds_legacy legacy = txs_dds_legacy_format(header);
    file->stored = legacy.stored;
    if (!file->stored.format)
        return txs_api_refuse(TXS_DXGI, &file->stored, AT(pixel_format), err);
    if (legacy.note)
        TXS_TRY(txs_job_note(&file->job, err, "%s", legacy.note));
    if (legacy.swizzle)
        TXS_TRY(txs_file_set_text(file, TXS_KEY_SWIZZLE, legacy.swizzle, err));
    if (legacy.premultiplied)
        TXS_TRY(txs_file_set_text(file, TXS_KEY_ALPHA, TXS_ALPHA_PREMULTIPLIED, err));
    file->has_palette = legacy.has_palette;
    if (file->has_palette) {
        TXS_TRY(txs_input_read(&file->input, file->data_offset, &file->palette,
                               sizeof file->palette, "the palette", err));
        file->data_offset += sizeof file->palette;
    }
    return read_legacy_shape(header, desc, err);
}

static texsurf_status read_dx10(texsurf_file *file, txs_dds_header *header,
                                texsurf_array_desc *desc, texsurf_error *err)
{
    TXS_TRY(txs_input_read(&file->input, 0, header, sizeof *header, "the DX10 header", err));
    file->stored = txs_api_format(TXS_DXGI, header->dxgi_format);
    if (!file->stored.format)
        return txs_api_refuse(TXS_DXGI, &file->stored, AT(dxgi_format), err);

    if (header->resource_dimension == DDS_DIMENSION_TEXTURE1D) {
        desc->shape = TEXSURF_SHAPE_1D;
    } else if (header->resource_dimension == DDS_DIMENSION_TEXTURE2D) {
        bool cube = header->misc_flag & DDS_RESOURCE_MISC_TEXTURECUBE;
        desc->shape = cube ? TEXSURF_SHAPE_CUBE : TEXSURF_SHAPE_2D;
    } else if (header->resource_dimension == DDS_DIMENSION_TEXTURE3D) {
        desc->shape = TEXSURF_SHAPE_3D;
        desc->depth = header->depth;
    } else {
        return txs_fail_header(err, "resourceDimension at byte %zu is %u; a texture's is 2, 3 or 4",
                               AT(resource_dimension), header->resource_dimension);
    }
    if (header->array_size > 1 && desc->shape == TEXSURF_SHAPE_3D)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_SHAPE,
                             "arraySize at byte %zu is %u in a volume; CUDA has no arrays of 3D "
                             "textures: export each volume by itself",
                             AT(array_size), header->array_size);
    if (header->array_size > 1)
        desc->shape = txs_shape_with_layers(desc->shape, true);
    desc->layers = header->array_size;

    uint32_t alpha = header->alpha_mode & DDS_ALPHA_MODE_MASK;
    if (alpha != DDS_ALPHA_MODE_PREMULTIPLIED && alpha != DDS_ALPHA_MODE_OPAQUE)
        return TEXSURF_OK;
    return txs_file_set_text(
        file, TXS_KEY_ALPHA,
        alpha == DDS_ALPHA_MODE_OPAQUE ? TXS_ALPHA_OPAQUE : TXS_ALPHA_PREMULTIPLIED, err);
}

static uint64_t stored_bytes(const texsurf_file *file)
{
    return txs_file_stored_bytes(file, txs_image_bytes(&file->stored_desc));
}

/* Some writers follow a wrong example in the guide. Only the file's exact length can show that. */
static texsurf_status count_cubes_by_length(texsurf_file *file, texsurf_error *err)
{
    texsurf_array_desc *desc = &file->stored_desc;
    if (desc->shape != TEXSURF_SHAPE_CUBE_LAYERED || desc->layers % TXS_CUBE_FACES != 0)
        return TEXSURF_OK;
    TXS_TRY(txs_input_read_ahead(&file->input, file->data_offset + stored_bytes(file), err));
    if (file->input.size != file->data_offset + stored_bytes(file) / TXS_CUBE_FACES)
        return TEXSURF_OK;
    desc->layers /= TXS_CUBE_FACES;
    if (desc->layers == 1)
        desc->shape = TEXSURF_SHAPE_CUBE;
    return txs_job_note(&file->job, err,
                        "arraySize should count cubes; by the file's length it counts faces");
}

texsurf_status txs_dds_open(texsurf_file *file, texsurf_error *err)
{
    file->reads_parts = true;
    txs_dds_header header = {0};
    TXS_TRY(txs_input_read(&file->input, 0, &header, TXS_DDS_LEGACY_BYTES, "the header", err));
    /* The pixel format's size is not checked, since writers leave it at 0. */
    if (header.size != TXS_DDS_HEADER_SIZE)
        return txs_fail_header(err, "dwSize at byte %zu is %u; it must be %d", AT(size),
                               header.size, TXS_DDS_HEADER_SIZE);

    texsurf_array_desc desc = {.width = header.width, .height = header.height};
    bool dx10 = memcmp(header.pixel_format.four_cc, TXS_DDS_DX10, strlen(TXS_DDS_DX10)) == 0;
    file->data_offset = dx10 ? sizeof header : TXS_DDS_LEGACY_BYTES;
    TXS_TRY(dx10 ? read_dx10(file, &header, &desc, err) : read_legacy(file, &header, &desc, err));
    TXS_TRY(txs_file_set_sizes(file, desc, AT(height), err));
    /* Some writers count levels past 1x1. */
    texsurf_array_desc *stored = &file->stored_desc;
    while (stored->levels < header.mip_map_count &&
           (stored->width | stored->height | stored->depth) >> (stored->levels - 1) > 1)
        stored->levels++;
    TXS_TRY(count_cubes_by_length(file, err));
    return txs_dds_find_layout(file, &header, err);
}

/* Read a range of a level, counted without the padding of its rows. */
static texsurf_status read_rows(texsurf_file *file, uint64_t offset, txs_dds_level stored,
                                uint64_t start, uint64_t size, unsigned char *data,
                                texsurf_error *err)
{
    if (stored.pitch == stored.row_bytes)
        return txs_file_read_texels(file, offset + start, data, size, err);
    offset += start / stored.row_bytes * stored.pitch;
    for (uint64_t done = 0; done < size; done += stored.row_bytes, offset += stored.pitch)
        TXS_TRY(txs_file_read_texels(file, offset, data + done, stored.row_bytes, err));
    return TEXSURF_OK;
}

texsurf_status txs_dds_read(texsurf_file *file, texsurf_image *image, texsurf_error *err)
{
    txs_dds_layout layout = file->dds_layout;
    uint64_t chains = txs_dds_count_chains(file);
    /* With one level, all the layers can be moved at once. */
    uint64_t together = layout.levels == 1 ? chains : 1;
    uint64_t chain_bytes = txs_dds_chain_bytes(file, layout, layout.levels);
    for (uint64_t chain = 0; chain < chains; chain += together) {
        uint64_t offset = file->data_offset + chain * chain_bytes;
        for (uint32_t level = 0; level < file->stored_desc.levels; level++) {
            txs_dds_level stored = txs_dds_level_of(file, layout, level);
            uint64_t bytes = stored.rows * stored.row_bytes;
            txs_share share = txs_file_share(file, image, level);
            uint64_t start = TXS_MAX(chain * bytes, share.offset);
            uint64_t end = TXS_MIN((chain + together) * bytes, share.offset + share.size);
            if (start < end)
                TXS_TRY(read_rows(file, offset, stored, start - chain * bytes, end - start,
                                  share.data + (start - share.offset), err));
            offset += stored.rows * stored.pitch;
        }
    }
    return TEXSURF_OK;
}
