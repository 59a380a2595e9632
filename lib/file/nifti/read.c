#include "core/base/decimal.h"
#include "core/model/affine.h"
#include "file/nifti/nifti.h"
#include "file/reader.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_AXES = 7,
    FIRST_SERIES_AXIS = 4,
    VECTOR_AXIS = 5,
};

typedef struct scan {
    txs_npy_header numbers; /* A scan's numbers are laid out like an NPY array's. */
    txs_npy_cast cast;
    uint32_t channels; /* Channels that are stored side by side. */
    uint32_t vectors;  /* Channels that are stored one after another, each a whole scan. */
    uint64_t voxels;
} scan;

/* What either version says, where nifti_clib would print an error or lose precision. */
typedef struct basics {
    bool is_two, big_endian;
    uint64_t header_bytes;
    int64_t sizes[MOST_AXES + 1]; /* The first counts the axes. */
    int datatype;
    const char *magic;
    double offset;
} basics;

static texsurf_status read_header(texsurf_file *file, txs_nifti_header *header, basics *basics,
                                  texsurf_error *err)
{
    uint32_t size;
    TXS_TRY(txs_input_read(&file->input, 0, &size, sizeof size, "the header", err));
    basics->big_endian = size > UINT16_MAX;
    bool is_two = (basics->big_endian ? __builtin_bswap32(size) : size) == sizeof header->two;
    basics->is_two = is_two;
    basics->header_bytes = is_two ? sizeof header->two : sizeof header->one;
    TXS_TRY(txs_input_read(&file->input, 0, header, basics->header_bytes, "the header", err));
    if (basics->big_endian)
        swap_nifti_header(header, is_two ? 2 : 1);

    for (size_t i = 0; i <= MOST_AXES; i++)
        basics->sizes[i] = is_two ? header->two.dim[i] : header->one.dim[i];
    basics->datatype = is_two ? header->two.datatype : header->one.datatype;
    basics->magic = is_two ? header->two.magic : header->one.magic;
    basics->offset = is_two ? (double)header->two.vox_offset : header->one.vox_offset;
    if (memcmp(basics->magic, is_two ? "n+2" : "n+1", sizeof "n+1") == 0)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_FILE_TYPE,
                         "the content is the header of an Analyze or NIfTI pair, whose voxels are "
                         "in another file: join them with `nib-convert scan.hdr scan.nii`");
}

/* Sets the sizes of the axes that the file lacks to 1. */
static texsurf_status check_sizes(basics *basics, uint64_t *voxels, texsurf_error *err)
{
    int64_t *sizes = basics->sizes;
    if (sizes[0] < 1 || sizes[0] > MOST_AXES)
        return txs_fail_header(err, "in the header at byte 0, dim[0] is %" PRId64 ", not 1 to %d",
                               sizes[0], MOST_AXES);
    *voxels = 1;
    for (int axis = 1; axis <= MOST_AXES; axis++) {
        /* Some writers leave an axis of time at 0. */
        if (axis > sizes[0] || (axis >= FIRST_SERIES_AXIS && sizes[axis] == 0))
            sizes[axis] = 1;
        if (sizes[axis] < 1 || sizes[axis] > UINT32_MAX ||
            __builtin_mul_overflow(*voxels, sizes[axis], voxels) || *voxels > UINT64_MAX >> 8)
            return txs_fail_header(
                err, "in the header at byte 0, dim[%d] is %" PRId64 ", which no scan has", axis,
                sizes[axis]);
    }
    if (basics->offset >= 0 && basics->offset < (double)(INT64_MAX >> 1))
        return TEXSURF_OK;
    return txs_fail_header(err, "in the header at byte 0, vox_offset is %g", basics->offset);
}

static texsurf_status find_type(int code, const txs_nifti_type **out, texsurf_error *err)
{
    for (*out = txs_nifti_types; *out < txs_nifti_types + TXS_COUNT(txs_nifti_types); ++*out) {
        if ((*out)->code == code)
            return TEXSURF_OK;
    }
    if (!nifti_datatype_is_valid(code, true))
        return txs_fail_header(err, "in the header at byte 0, datatype %d is unknown", code);
    return txs_fail_rule(err, TEXSURF_RULE_FILE_FORMAT,
                         "the header at byte 0 has %s, which no array holds: save it as float32",
                         nifti_datatype_string(code));
}

static texsurf_status choose_format(texsurf_file *file, scan *scan, const txs_nifti_type *type,
                                    const nifti_image *fields, texsurf_error *err)
{
    txs_stored_format *stored = &file->stored;
    snprintf(stored->name, sizeof stored->name, "%s%s", nifti_datatype_string(type->code),
             scan->vectors > 1 ? " vector" : "");
    bool has_scale = type->channels < 3 && fields->scl_slope != 0 &&
                     (fields->scl_slope != 1 || fields->scl_inter != 0);
    bool scales = has_scale && !txs_file_wants_integers(file);
    if (scales) {
        scan->numbers.slope = fields->scl_slope;
        scan->numbers.intercept = fields->scl_inter;
    }
    bool wants_floats = file->wanted.format == TEXSURF_FORMAT_R32F && type->channels == 1;
    texsurf_number number = scales || wants_floats ? TEXSURF_NUMBER_FLOAT : type->number;
    if (scales || type->bits == 64 || number != type->number)
        scan->cast = number == TEXSURF_NUMBER_FLOAT  ? TXS_NPY_TO_FLOAT32
                     : number == TEXSURF_NUMBER_SINT ? TXS_NPY_TO_INT32
                                                     : TXS_NPY_TO_UINT32;
    uint32_t channels = scan->channels * scan->vectors;
    TXS_TRY(txs_file_set_numbers(file, channels, scan->cast ? 32 : type->bits, number, err));
    if (channels == 1)
        TXS_TRY(txs_file_set_text(file, TXS_KEY_SWIZZLE, TXS_SWIZZLE_GREY, err));

    if (has_scale)
        return txs_job_note(&file->job, err, "its values are %s times %.9g plus %.9g; %s",
                            stored->name, fields->scl_slope, fields->scl_inter,
                            scales ? "they are loaded as floats" : "that is not applied");
    if (type->bits < 64)
        return TEXSURF_OK;
    return txs_job_note(&file->job, err, "%s is narrowed to 32 bits", stored->name);
}

static texsurf_status set_sizes(texsurf_file *file, const scan *scan, const int64_t *sizes,
                                texsurf_error *err)
{
    uint64_t volumes = scan->voxels / (uint64_t)(sizes[1] * sizes[2] * sizes[3]);
    bool is_flat = sizes[0] == 2 || (sizes[0] > 3 && sizes[3] == 1);
    texsurf_array_desc desc = {.shape = sizes[0] == 1 ? TEXSURF_SHAPE_1D
                                        : is_flat     ? TEXSURF_SHAPE_2D
                                                      : TEXSURF_SHAPE_3D,
                               .width = (uint32_t)sizes[1],
                               .height = (uint32_t)sizes[2],
                               .depth = (uint32_t)sizes[3]};
    return txs_file_set_volumes(file, desc, volumes, 0, err);
}

/* The sform comes first, as it does for nibabel, FSL and SPM. */
static texsurf_status keep_place(texsurf_file *file, const nifti_image *fields, texsurf_error *err)
{
    bool has_sform = fields->sform_code > 0;
    double affine[TXS_AFFINE_COUNT];
    memcpy(affine, has_sform ? &fields->sto_xyz : &fields->qto_xyz, sizeof affine);
    /* Without either form, nifti_clib scales an axis that the scan lacks by 0. */
    for (size_t axis = 0; !has_sform && fields->qform_code <= 0 && axis < 3; axis++)
        affine[5 * axis] = affine[5 * axis] != 0 ? affine[5 * axis] : 1;
    TXS_TRY(texsurf_image_set_affine(file->metadata, affine, err));

    const double codes[TXS_NIFTI_CODES] = {
        has_sform ? fields->sform_code : TXS_MAX(fields->qform_code, 0),
        SPACE_TIME_TO_XYZT(fields->xyz_units, fields->time_units),
        fields->dt,
        fields->intent_code,
        fields->intent_p1,
        fields->intent_p2,
        fields->intent_p3,
    };
    char text[TXS_NIFTI_CODES * TXS_DECIMAL_BYTES];
    txs_write_decimals(codes, TXS_NIFTI_CODES, text);
    TXS_TRY(txs_file_set_text(file, TXS_KEY_NIFTI_CODES, text, err));
    if (fields->descrip[0])
        TXS_TRY(txs_file_set_text(file, TXS_KEY_NIFTI_DESCRIPTION, fields->descrip, err));

    for (size_t i = 0; fields->qform_code > 0 && i < TXS_AFFINE_COUNT; i++) {
        if (fabs(fields->qto_xyz.m[i / 4][i % 4] - affine[i]) > 0.01)
            return txs_job_note(&file->job, err, "its qform differs from its sform, which is kept");
    }
    return TEXSURF_OK;
}

static texsurf_status find_voxels(texsurf_file *file, scan *scan, const basics *basics,
                                  texsurf_error *err)
{
    txs_npy_header *numbers = &scan->numbers;
    uint64_t first = basics->header_bytes + TXS_NIFTI_EXTENDER_BYTES;
    numbers->data_offset = TXS_MAX((uint64_t)basics->offset, first);
    uint64_t bytes = scan->voxels * scan->channels * scan->vectors * (numbers->array.bits / 8);
    TXS_TRY(txs_input_expect(&file->input, numbers->data_offset, bytes, "the voxels", err));
    char extended;
    TXS_TRY(txs_input_read(&file->input, basics->header_bytes, &extended, 1, "the header", err));
    if (!extended || numbers->data_offset == first)
        return TEXSURF_OK;
    return txs_job_note(&file->job, err, "the extensions of its header are dropped");
}

texsurf_status txs_nifti_open(texsurf_file *file, texsurf_error *err)
{
    scan *scan = file->state = calloc(1, sizeof *scan);
    if (!scan)
        return txs_fail_nomem(err, sizeof *scan);
    file->close = free;
    file->reads_parts = true;

    txs_nifti_header header;
    basics basics;
    const txs_nifti_type *type;
    TXS_TRY(read_header(file, &header, &basics, err));
    TXS_TRY(check_sizes(&basics, &scan->voxels, err));
    TXS_TRY(find_type(basics.datatype, &type, err));
    const int64_t *sizes = basics.sizes;
    bool has_vectors = type->channels == 1 && sizes[0] == VECTOR_AXIS && sizes[VECTOR_AXIS] <= 4;
    scan->channels = type->channels;
    scan->vectors = has_vectors ? (uint32_t)sizes[VECTOR_AXIS] : 1;
    scan->voxels /= scan->vectors;
    scan->numbers.array = (texsurf_tensor){.number = type->number, .bits = type->bits};
    scan->numbers.big_endian = basics.big_endian;
    TXS_TRY(find_voxels(file, scan, &basics, err));

    nifti_image *fields = basics.is_two ? nifti_convert_n2hdr2nim(header.two, NULL)
                                        : nifti_convert_n1hdr2nim(header.one, NULL);
    if (!fields)
        return txs_fail_nomem(err, sizeof *fields);
    texsurf_status status = choose_format(file, scan, type, fields, err);
    if (status == TEXSURF_OK)
        status = keep_place(file, fields, err);
    nifti_image_free(fields);
    TXS_TRY(status);
    return set_sizes(file, scan, sizes, err);
}

static texsurf_status read_voxels(texsurf_file *file, uint64_t first, uint64_t count, void *data,
                                  texsurf_error *err)
{
    const scan *scan = file->state;
    txs_npy_header numbers = scan->numbers;
    uint64_t voxel_bytes = (uint64_t)scan->channels * (numbers.array.bits / 8);
    numbers.data_offset += first * voxel_bytes;
    numbers.array.size = count * voxel_bytes;
    return txs_npy_read_numbers(&file->input, &file->job, &numbers, scan->cast, data, err);
}

texsurf_status txs_nifti_read(texsurf_file *file, texsurf_image *image, texsurf_error *err)
{
    const scan *scan = file->state;
    txs_share share = txs_file_share(file, image, 0);
    uint64_t plane = (uint64_t)file->stored_desc.width * file->stored_desc.height;
    uint64_t first = share.first_plane * plane, count = share.planes * plane;
    if (scan->vectors == 1)
        return read_voxels(file, first, count, share.data, err);

    uint64_t bytes = share.size / scan->vectors, size = bytes / count;
    unsigned char *channel = malloc(bytes);
    texsurf_status status = channel ? TEXSURF_OK : txs_fail_nomem(err, bytes);
    for (uint32_t c = 0; status == TEXSURF_OK && c < scan->vectors; c++) {
        status = read_voxels(file, c * scan->voxels + first, count, channel, err);
        if (status == TEXSURF_OK)
            txs_copy_items(share.data + c * size, (ptrdiff_t)(size * scan->vectors), channel,
                           (ptrdiff_t)size, count, size);
    }
    free(channel);
    return status;
}
