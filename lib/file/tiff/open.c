/* Finding the pages of a TIFF, and the image that they make. */
#include "file/formats/colour.h"
#include "file/tiff/tiff.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_CHANNELS = 4,
    MOST_PADDING = 256, /* More than this after a lone page is the start of another. */
};

static void close_stack(void *state)
{
    txs_tiff_stack *stack = state;
    if (stack->client.handle)
        TIFFClose(stack->client.handle);
    free(stack->directories);
    free(stack);
}

static texsurf_status add_page(texsurf_file *file, txs_tiff_stack *stack, texsurf_error *err)
{
    TIFF *handle = stack->client.handle;
    txs_tiff_page page = txs_tiff_prepare_page(handle);
    TXS_TRY(txs_tiff_check_page(file, handle, &page, err));
    if (stack->count == 0)
        stack->first = page;
    if (stack->count == stack->capacity) {
        stack->capacity = 2 * stack->capacity + 1;
        uint64_t *grown = realloc(stack->directories, stack->capacity * sizeof *grown);
        if (!grown)
            return txs_fail_nomem(err, stack->capacity * sizeof *grown);
        stack->directories = grown;
    }
    stack->directories[stack->count++] = TIFFCurrentDirOffset(handle);
    return TEXSURF_OK;
}

bool txs_tiff_is_level(const txs_tiff_stack *stack, const txs_tiff_kind *kind, uint32_t level)
{
    txs_tiff_kind expected = stack->first.kind;
    if (level > 0 && txs_level_size(TXS_MAX(expected.width, expected.height), level - 1) == 1)
        return false;
    expected.width = txs_level_size(expected.width, level);
    expected.height = txs_level_size(expected.height, level);
    return memcmp(kind, &expected, sizeof expected) == 0;
}

static uint32_t subfile_type(TIFF *handle)
{
    uint32_t type = 0;
    TIFFGetField(handle, TIFFTAG_SUBFILETYPE, &type);
    return type & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

/* Pages like the first are planes. After a single one, pages of half the size are its levels. */
static texsurf_status find_pages(texsurf_file *file, txs_tiff_stack *stack, texsurf_error *err)
{
    TIFF *handle = stack->client.handle;
    uint64_t others = 0;
    bool has_preview = subfile_type(handle) != 0;
    stack->levels = 1;
    TXS_TRY(add_page(file, stack, err));
    while (!TIFFLastDirectory(handle)) {
        if (!TIFFReadDirectory(handle))
            return txs_tiff_explain(&stack->client, TEXSURF_RULE_FILE_HEADER, err);
        txs_tiff_kind kind = txs_tiff_get_kind(handle);
        if (has_preview && !subfile_type(handle) && !txs_tiff_is_level(stack, &kind, 0)) {
            has_preview = false;
            others += stack->count;
            stack->count = 0;
            stack->levels = 1;
        } else if (stack->count == stack->levels &&
                   txs_tiff_is_level(stack, &kind, stack->levels)) {
            stack->levels++;
        } else if (txs_tiff_is_level(stack, &kind, 0)) {
            others += stack->levels - 1;
            stack->count -= stack->levels - 1;
            stack->levels = 1;
        } else {
            others++;
            continue;
        }
        TXS_TRY(add_page(file, stack, err));
    }
    if (!TIFFSetSubDirectory(handle, stack->directories[0]))
        return txs_tiff_explain(&stack->client, TEXSURF_RULE_FILE_HEADER, err);
    if (has_preview)
        TXS_TRY(txs_job_note(&file->job, err,
                             "its page is marked as a preview; develop a camera's raw file first"));
    if (others == 0)
        return TEXSURF_OK;
    return txs_job_note(&file->job, err,
                        "%" PRIu64 " of its pages differ in size or kind, and are passed over; "
                        "tiffsplit gives each a file",
                        others);
}

/* Past 4 GiB, ImageJ writes one directory and then the bare texels of all the pages. */
static texsurf_status find_series(texsurf_file *file, txs_tiff_stack *stack, texsurf_error *err)
{
    TIFF *handle = stack->client.handle;
    const txs_tiff_page *first = &stack->first;
    const char *text = NULL;
    TIFFGetField(handle, TIFFTAG_IMAGEDESCRIPTION, &text);
    uint64_t pages = stack->levels > 1 ? 1 : stack->count;
    stack->series = txs_tiff_read_series(text, &first->kind, pages);
    uint64_t stated = txs_tiff_series_length(&stack->series), bytes;
    if (stated == pages)
        return TEXSURF_OK;

    uint64_t offset = TIFFGetStrileOffset(handle, 0);
    uint64_t page_bytes = TIFFVStripSize64(handle, first->kind.height);
    bool may_be_bare = stack->count == 1 && first->compression == COMPRESSION_NONE &&
                       !first->is_tiled && !first->is_planar && !first->is_rendered &&
                       first->kind.bits % 8 == 0 && stack->directories[0] < offset &&
                       !__builtin_mul_overflow(page_bytes, stated, &bytes);
    if (may_be_bare &&
        txs_input_expect(&file->input, offset, TXS_MIN(bytes, page_bytes + MOST_PADDING), "",
                         NULL) == TEXSURF_OK) {
        stack->bare_offset = offset;
        return txs_input_expect(&file->input, offset, bytes, "the stack", err);
    }
    /* Programs that take pages out of a stack copy its description, which is then wrong. */
    bool is_imagej = stack->series.is_imagej;
    stack->series = txs_tiff_read_series(NULL, &first->kind, pages);
    stack->series.is_imagej = is_imagej;
    return txs_job_note(&file->job, err,
                        "its description counts %" PRIu64 " pages; the %" PRIu64
                        " that it has are taken as slices",
                        stated, pages);
}

static const char *name_colours(const txs_tiff_kind *kind)
{
    switch (kind->photometric) {
    case PHOTOMETRIC_MINISWHITE:
        return "min-is-white";
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_MASK:
        return "grey";
    case PHOTOMETRIC_RGB:
        return kind->samples == 4 ? "RGBA" : "RGB";
    case PHOTOMETRIC_PALETTE:
        return "palette";
    case PHOTOMETRIC_SEPARATED:
        return "CMYK";
    case PHOTOMETRIC_YCBCR:
        return "YCbCr";
    default:
        return "Lab";
    }
}

/* ImageJ's palettes and inversions only say how to show its measurements. */
static texsurf_status choose_samples(texsurf_file *file, txs_tiff_stack *stack, texsurf_error *err)
{
    const txs_tiff_kind *kind = &stack->first.kind;
    const char *name = file->stored.name;
    bool as_stored = stack->series.is_imagej || txs_file_wants_integers(file);
    bool is_palette = kind->photometric == PHOTOMETRIC_PALETTE;
    bool is_reversed = kind->photometric == PHOTOMETRIC_MINISWHITE;
    stack->looks_up = is_palette && !as_stored && kind->bits <= 8 && kind->samples == 1;
    stack->scales = kind->bits % 8 != 0 && !is_palette && !as_stored;
    stack->inverts = is_reversed && !as_stored && kind->sample_format == SAMPLEFORMAT_UINT &&
                     kind->bits <= 16 && kind->samples <= MOST_CHANNELS;
    stack->sample_bytes = kind->bits <= 8 ? 1 : kind->bits <= 16 ? 2 : 4;

    if (stack->scales)
        TXS_TRY(txs_job_note(&file->job, err,
                             "%s is scaled to %u bits; a -uint format keeps its numbers", name,
                             8 * stack->sample_bytes));
    if (kind->bits == 64)
        TXS_TRY(txs_job_note(&file->job, err, "%s is narrowed to 32 bits", name));
    if (stack->series.is_calibrated)
        TXS_TRY(txs_job_note(&file->job, err, "ImageJ's calibration of its values is not applied"));
    if (stack->looks_up)
        return txs_job_note(&file->job, err,
                            "its palette is looked up; the format r8-uint gives the indices");
    if (stack->inverts)
        return txs_job_note(&file->job, err,
                            "%s is inverted, so that 0 is black; a -uint format keeps its numbers",
                            name);
    if ((is_palette || is_reversed) && !txs_file_wants_integers(file))
        return txs_job_note(&file->job, err, "the numbers of %s are left as stored", name);
    if (kind->photometric > PHOTOMETRIC_MASK && kind->photometric != PHOTOMETRIC_YCBCR)
        return txs_job_note(&file->job, err, "%s is converted to RGB without a profile%s", name,
                            kind->samples > MOST_CHANNELS ? ", and its alpha is dropped" : "");
    return TEXSURF_OK;
}

/* Up to four channels make a texel. More are volumes of their own, as frames are. */
static texsurf_status choose_channels(texsurf_file *file, txs_tiff_stack *stack, texsurf_error *err)
{
    const txs_tiff_kind *kind = &stack->first.kind;
    uint64_t pages = stack->series.channels.count;
    bool is_grey = kind->photometric != PHOTOMETRIC_RGB && kind->photometric <= PHOTOMETRIC_MASK;
    stack->texel_samples = stack->first.is_rendered                   ? 3
                           : is_grey && kind->samples > MOST_CHANNELS ? 1
                                                                      : TXS_MIN(kind->samples, 4U);
    stack->texel_pages =
        kind->samples == 1 && !stack->looks_up && pages <= MOST_CHANNELS ? (uint32_t)pages : 1;
    if (kind->photometric == PHOTOMETRIC_RGB && kind->samples > MOST_CHANNELS)
        TXS_TRY(txs_job_note(&file->job, err, "of its %u samples, the first 4 are read",
                             kind->samples));

    uint16_t extras = 0, *meanings = NULL;
    TIFFGetField(stack->client.handle, TIFFTAG_EXTRASAMPLES, &extras, &meanings);
    uint16_t alpha = extras > 0 && stack->texel_samples % 2 == 0 ? meanings[0] : 0;
    uint32_t channels = stack->looks_up ? 3 : stack->texel_samples * stack->texel_pages;
    if (alpha == EXTRASAMPLE_ASSOCALPHA)
        TXS_TRY(txs_file_set_text(file, TXS_KEY_ALPHA, TXS_ALPHA_PREMULTIPLIED, err));
    if (channels == 1 || (channels == 2 && alpha))
        TXS_TRY(txs_file_set_text(file, TXS_KEY_SWIZZLE,
                                  alpha ? TXS_SWIZZLE_GREY_ALPHA : TXS_SWIZZLE_GREY, err));
    return txs_file_set_numbers(file, channels, 8 * stack->sample_bytes,
                                stack->first.is_rendered                     ? TEXSURF_NUMBER_UINT
                                : kind->sample_format == SAMPLEFORMAT_IEEEFP ? TEXSURF_NUMBER_FLOAT
                                : kind->sample_format == SAMPLEFORMAT_INT    ? TEXSURF_NUMBER_SINT
                                                                             : TEXSURF_NUMBER_UINT,
                                err);
}

static texsurf_status choose_format(texsurf_file *file, txs_tiff_stack *stack, texsurf_error *err)
{
    const txs_tiff_kind *kind = &stack->first.kind;
    snprintf(file->stored.name, sizeof file->stored.name, "%u-bit %s%s", kind->bits,
             kind->sample_format == SAMPLEFORMAT_IEEEFP ? "float "
             : kind->sample_format == SAMPLEFORMAT_INT  ? "signed "
                                                        : "",
             name_colours(kind));
    TXS_TRY(choose_samples(file, stack, err));
    TXS_TRY(choose_channels(file, stack, err));
    uint32_t size;
    void *profile;
    if (!TIFFGetField(stack->client.handle, TIFFTAG_ICCPROFILE, &size, &profile))
        return TEXSURF_OK;
    return txs_file_take_icc_profile(file, profile, size, err);
}

static texsurf_status set_sizes(texsurf_file *file, const txs_tiff_stack *stack, texsurf_error *err)
{
    const txs_tiff_series *series = &stack->series;
    const txs_tiff_kind *kind = &stack->first.kind;
    uint64_t offset = stack->directories[0];
    if (txs_tiff_series_length(series) > UINT32_MAX)
        return txs_fail_header(err, "the page at byte %" PRIu64 " counts too many more", offset);
    texsurf_array_desc desc = {
        .shape = series->slices.count > 1 ? TEXSURF_SHAPE_3D : TEXSURF_SHAPE_2D,
        .width = kind->width,
        .height = kind->height,
        .depth = (uint32_t)series->slices.count,
        .levels = stack->levels,
    };
    uint16_t orientation = ORIENTATION_TOPLEFT;
    TIFFGetField(stack->client.handle, TIFFTAG_ORIENTATION, &orientation);
    TXS_TRY(txs_file_take_turn(file, orientation, &desc, err));
    return txs_file_set_volumes(file, desc, series->frames.count * txs_tiff_frame_volumes(stack),
                                offset, err);
}

texsurf_status txs_tiff_open(texsurf_file *file, texsurf_error *err)
{
    txs_tiff_stack *stack = file->state = calloc(1, sizeof *stack);
    if (!stack)
        return txs_fail_nomem(err, sizeof *stack);
    file->close = close_stack;
    file->reads_parts = true;
    TXS_TRY(txs_file_keep_input(file, err));
    stack->client.input = &file->input;
    txs_tiff_connect(&stack->client, "rm", txs_file_max_metadata(file));
    if (!stack->client.handle)
        return txs_tiff_explain(&stack->client, TEXSURF_RULE_FILE_HEADER, err);

    TXS_TRY(find_pages(file, stack, err));
    TXS_TRY(txs_callbacks_check(&stack->client.callbacks, err));
    TXS_TRY(find_series(file, stack, err));
    TXS_TRY(choose_format(file, stack, err));
    if (stack->series.has_voxel_size)
        TXS_TRY(txs_job_note(&file->job, err, "the size of its voxels is dropped"));
    if (stack->first.compression == COMPRESSION_ZSTD)
        file->compression = TEXSURF_COMPRESSION_ZSTD;
    else if (stack->first.compression == COMPRESSION_ADOBE_DEFLATE)
        file->compression = TEXSURF_COMPRESSION_ZLIB;
    return set_sizes(file, stack, err);
}
