#include "core/base/decimal.h"
#include "core/model/affine.h"
#include "file/io/gzip.h"
#include "file/nifti/nifti.h"
#include "file/writer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* With colours side by side, or else as vectors, whose channels follow one another. */
static const txs_nifti_type *choose_type(const txs_writer *writer)
{
    texsurf_format_info format = txs_format_info(writer->desc.format);
    uint32_t channels = txs_writer_channels(writer);
    const txs_nifti_type *chosen = NULL;
    for (size_t i = 0; i < TXS_COUNT(txs_nifti_types); i++) {
        const txs_nifti_type *type = &txs_nifti_types[i];
        if (type->number == txs_stored_number(format.number) && type->bits == format.channel_bits &&
            (type->channels == 1 || (type->channels == channels && channels >= 3)))
            chosen = type;
    }
    return chosen;
}

static void describe_axes(const txs_writer *writer, uint32_t vectors, nifti_image *fields)
{
    const texsurf_array_desc *desc = &writer->desc;
    fields->nx = desc->width;
    fields->ny = desc->height;
    fields->nz = desc->depth;
    fields->nt = (int64_t)(txs_planes(desc) / desc->depth);
    fields->nu = vectors;
    fields->nv = fields->nw = 1;
    fields->dt = fields->du = fields->dv = fields->dw = 1;
    fields->ndim = vectors > 1 ? 5 : fields->nt > 1 ? 4 : txs_shape_of(desc->shape)->axes;
}

static bool has_shear(const nifti_image *fields)
{
    nifti_dmat44 rigid =
        nifti_quatern_to_dmat44(fields->quatern_b, fields->quatern_c, fields->quatern_d, 0, 0, 0,
                                fields->dx, fields->dy, fields->dz, fields->qfac);
    const double steps[] = {fields->dx, fields->dy, fields->dz};
    for (size_t i = 0; i < 9; i++) {
        if (fabs(rigid.m[i / 3][i % 3] - fields->sto_xyz.m[i / 3][i % 3]) > 1e-3 * steps[i % 3])
            return true;
    }
    return false;
}

/* Metadata can hold anything, so a number that fits no code counts as none. */
static int as_code(double number)
{
    return number >= 0 && number <= INT16_MAX ? (int)number : 0;
}

static void describe_place(const texsurf_image *image, nifti_image *fields)
{
    double affine[TXS_AFFINE_COUNT] = {[0] = 1, [5] = 1, [10] = 1};
    bool has_affine = texsurf_image_get_affine(image, affine);
    double codes[TXS_NIFTI_CODES];
    if (txs_read_decimals(texsurf_image_get_metadata(image, TXS_KEY_NIFTI_CODES, NULL),
                          TXS_NIFTI_CODES, codes)) {
        fields->sform_code = has_affine ? as_code(codes[TXS_NIFTI_SPACE]) : NIFTI_XFORM_UNKNOWN;
        fields->xyz_units = XYZT_TO_SPACE(as_code(codes[TXS_NIFTI_UNITS]));
        fields->time_units = XYZT_TO_TIME(as_code(codes[TXS_NIFTI_UNITS]));
        fields->dt = codes[TXS_NIFTI_TIME_STEP];
        fields->intent_code = as_code(codes[TXS_NIFTI_INTENT]);
        fields->intent_p1 = codes[TXS_NIFTI_INTENT + 1];
        fields->intent_p2 = codes[TXS_NIFTI_INTENT + 2];
        fields->intent_p3 = codes[TXS_NIFTI_INTENT + 3];
    } else if (has_affine) {
        fields->sform_code = NIFTI_XFORM_ALIGNED_ANAT;
    }

    memcpy(&fields->sto_xyz, affine, sizeof affine);
    nifti_dmat44_to_quatern(fields->sto_xyz, &fields->quatern_b, &fields->quatern_c,
                            &fields->quatern_d, &fields->qoffset_x, &fields->qoffset_y,
                            &fields->qoffset_z, &fields->dx, &fields->dy, &fields->dz,
                            &fields->qfac);
    /* A qform holds no shear, and a wrong one would mislead the programs that prefer it. */
    fields->qform_code = has_shear(fields) ? NIFTI_XFORM_UNKNOWN : fields->sform_code;
}

/* gzip is NULL for a plain file. */
static texsurf_status put(txs_writer *writer, txs_gzip *gzip, const void *data, uint64_t size,
                          texsurf_error *err)
{
    return gzip ? txs_gzip_write(gzip, data, (uint32_t)size, err)
                : txs_output_write(&writer->output, data, size, err);
}

static texsurf_status write_header(txs_writer *writer, txs_gzip *gzip, const txs_nifti_type *type,
                                   texsurf_error *err)
{
    nifti_image fields = {.datatype = type->code,
                          .nbyper = (int)(type->channels * type->bits / 8),
                          .scl_slope = 1,
                          .nifti_type = NIFTI_FTYPE_NIFTI1_1};
    describe_axes(writer, txs_writer_channels(writer) / type->channels, &fields);
    describe_place(writer->image, &fields);
    if (fields.nu > 1 && !fields.intent_code)
        fields.intent_code = NIFTI_INTENT_VECTOR;
    const char *text = texsurf_image_get_metadata(writer->image, TXS_KEY_NIFTI_DESCRIPTION, NULL);
    snprintf(fields.descrip, sizeof fields.descrip, "%s", text ? text : "");

    txs_nifti_header header;
    bool is_two = TXS_MAX(TXS_MAX(fields.nx, fields.ny), TXS_MAX(fields.nz, fields.nt)) > INT16_MAX;
    size_t size = is_two ? sizeof header.two : sizeof header.one;
    fields.iname_offset = (int64_t)size + TXS_NIFTI_EXTENDER_BYTES;
    if (is_two) {
        nifti_convert_nim2n2hdr(&fields, &header.two);
        memcpy(header.two.magic, "n+2\0\r\n\x1A\n", sizeof header.two.magic);
        header.two.pixdim[0] = fields.qfac;
    } else {
        nifti_convert_nim2n1hdr(&fields, &header.one);
        header.one.pixdim[0] = (float)fields.qfac;
    }
    TXS_TRY(put(writer, gzip, &header, size, err));
    return put(writer, gzip, (char[TXS_NIFTI_EXTENDER_BYTES]){0}, TXS_NIFTI_EXTENDER_BYTES, err);
}

static texsurf_status write_scan(txs_writer *writer, txs_gzip *gzip, void *buffer,
                                 texsurf_error *err)
{
    const txs_nifti_type *type = choose_type(writer);
    TXS_TRY(write_header(writer, gzip, type, err));
    uint64_t texel_bytes = txs_format_info(writer->desc.format).block_bytes;
    uint64_t voxel_bytes = type->channels * type->bits / 8;
    uint64_t voxels = txs_level_info(&writer->desc, 0).bytes / texel_bytes;
    uint64_t step = (gzip ? TXS_STEP_BYTES : TXS_CHUNK_BYTES) / texel_bytes;
    const char *texels = texsurf_image_get_data(writer->image, 0);
    uint32_t vectors = txs_writer_channels(writer) / type->channels;
    txs_job_start(&writer->job, vectors * voxels * voxel_bytes);
    for (uint32_t c = 0; c < vectors; c++) {
        for (uint64_t first = 0; first < voxels; first += step) {
            uint64_t count = TXS_MIN(step, voxels - first);
            txs_copy_items(buffer, (ptrdiff_t)voxel_bytes,
                           texels + first * texel_bytes + c * voxel_bytes, (ptrdiff_t)texel_bytes,
                           count, voxel_bytes);
            TXS_TRY(put(writer, gzip, buffer, count * voxel_bytes, err));
            TXS_TRY(txs_job_advance(&writer->job, count * voxel_bytes, err));
        }
    }
    return gzip ? txs_gzip_write_end(gzip, err) : TEXSURF_OK;
}

static texsurf_status note_losses(const txs_writer *writer, texsurf_error *err)
{
    static const char *const held[] = {TXS_KEY_AFFINE, TXS_KEY_NIFTI_DESCRIPTION};
    const texsurf_array_desc *desc = &writer->desc;
    bool has_vectors = choose_type(writer)->channels < txs_writer_channels(writer);
    bool keeps_shape = desc->shape == TEXSURF_SHAPE_2D ||
                       (desc->shape == TEXSURF_SHAPE_2D_LAYERED && desc->layers > 1) ||
                       (desc->shape == TEXSURF_SHAPE_3D && (desc->depth > 1 || !has_vectors)) ||
                       (desc->shape == TEXSURF_SHAPE_1D && !has_vectors);
    TXS_TRY(txs_writer_note_levels(writer, err));
    TXS_TRY(txs_writer_note_shape_and_numbers(writer, keeps_shape, err));
    return txs_writer_note_metadata(writer, held, TXS_COUNT(held), err);
}

texsurf_status txs_nifti_write(txs_writer *writer, texsurf_error *err)
{
    if (writer->options.compression == TEXSURF_COMPRESSION_ZSTD)
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "compression is zstd; NIfTI's readers expect gzip: use zlib");
    texsurf_format_info format = txs_format_info(txs_unpacked_format(writer->desc.format));
    TXS_TRY(txs_writer_convert(writer,
                               format.number == TEXSURF_NUMBER_FLOAT
                                   ? txs_plain_format(format.channels, 32, format.number)
                                   : txs_unpacked_format(writer->desc.format),
                               err));
    TXS_TRY(note_losses(writer, err));

    txs_gzip *gzip = NULL;
    if (writer->options.compression)
        TXS_TRY(txs_gzip_create(&writer->output, writer->options.effort, &gzip, err));
    void *buffer = malloc(TXS_CHUNK_BYTES);
    texsurf_status status =
        buffer ? write_scan(writer, gzip, buffer, err) : txs_fail_nomem(err, TXS_CHUNK_BYTES);
    free(buffer);
    txs_gzip_destroy(gzip);
    return status;
}
