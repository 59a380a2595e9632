#include "file/reader.h"

#include "core/base/abi.h"
#include "file/npy/archive.h"

#include "file/io/gzip.h"
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

bool txs_file_has_raw_options(const texsurf_file *file)
{
    const texsurf_load_options *options = &file->options;
    return options->offset || options->byte_order || options->channels;
}

static texsurf_status check_options(const texsurf_file *file, texsurf_error *err)
{
    const texsurf_load_options *options = &file->options;
    const uint32_t known_flags =
        TEXSURF_LOAD_KEEP_ORDER | TEXSURF_LOAD_READ_AHEAD | TEXSURF_LOAD_KEEP_ORIENTATION;
    const char *unknown = NULL;
    if (options->type && !texsurf_file_type_get_name(options->type))
        unknown = "type";
    else if (options->byte_order > TEXSURF_BYTE_ORDER_BIG)
        unknown = "byte_order";
    else if ((options->flags & ~known_flags) || options->reserved)
        unknown = options->reserved ? "reserved" : "flags";
    else if (file->wanted.shape && !texsurf_shape_get_name(file->wanted.shape))
        unknown = "desc.shape";
    else if (file->wanted.format && !texsurf_format_get_name(file->wanted.format))
        unknown = "desc.format";
    if (unknown)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "options.%s has a value that means nothing: use 0 or a constant",
                             unknown);

    if (options->type && options->type != TEXSURF_FILE_RAW && txs_file_has_raw_options(file))
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "type is %s; an offset, a byte order and channels are for raw data: "
                             "leave them out",
                             texsurf_file_type_get_name(options->type));
    return TEXSURF_OK;
}

texsurf_status txs_file_take_options(texsurf_file *file, const texsurf_load_options *options,
                                     const char *name, texsurf_error *err)
{
    texsurf_load_options *ours = &file->options;
    texsurf_status status = TXS_STRUCT_READ(ours, options, err);
    file->job = (txs_job){.name = txs_quote_text(ours->name ? ours->name : name),
                          .report = ours->report,
                          .progress = ours->progress,
                          .user = ours->user};
    TXS_TRY(status);
    file->has_own_limit = ours->max_bytes != 0;
    if (!file->has_own_limit)
        ours->max_bytes = TEXSURF_DEFAULT_MAX_BYTES;
    TXS_TRY(txs_struct_read(&file->wanted, sizeof file->wanted, ours->desc, "options.desc", err));
    return check_options(file, err);
}

/* Raw data may start with anything, so a length that is just what was described says more. */
static bool has_raw_length(const texsurf_file *file, texsurf_shape raw_shape)
{
    texsurf_array_desc desc = file->wanted;
    desc.shape = desc.shape ? desc.shape : raw_shape;
    desc.struct_size = sizeof desc;
    return texsurf_array_desc_resolve(&desc, &desc, sizeof desc, NULL) == TEXSURF_OK &&
           txs_image_bytes(&desc) == file->input.size;
}

static bool starts_with(const char *start, uint64_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(start, magic, strlen(magic)) == 0;
}

static texsurf_status find_type(texsurf_file *file, texsurf_shape raw_shape, texsurf_error *err)
{
    texsurf_file_type asked = file->options.type;
    file->type = TEXSURF_FILE_RAW;
    if (asked == TEXSURF_FILE_RAW || txs_file_has_raw_options(file))
        return TEXSURF_OK;

    char start[16];
    uint64_t size;
    TXS_TRY(txs_input_peek(&file->input, 0, start, sizeof start, &size, err));
    const char *advice = NULL;
    texsurf_file_type found = txs_file_type_of_content(start, size, &advice);
    if (!asked && (!found || txs_file_types[found].package) && has_raw_length(file, raw_shape))
        return TEXSURF_OK;
    bool is_archive = starts_with(start, size, TXS_NPZ_MAGIC);
    if (file->options.array && !is_archive)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_ARRAY,
                             "array is \"%s\"; only an NPZ file has arrays by name: leave it out",
                             txs_quote_text(file->options.array).text);
    if (is_archive || starts_with(start, size, TXS_GZIP_MAGIC)) {
        if (is_archive)
            txs_input_keep(&file->input, file->options.max_bytes);
        TXS_TRY(is_archive ? txs_npz_enter(&file->input, file->options.array, err)
                           : txs_input_unpack(&file->input, NULL, err));
        TXS_TRY(txs_input_peek(&file->input, 0, start, sizeof start, &size, err));
        found = txs_file_type_of_content(start, size, &advice);
    }
    if (size == 0)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_TRUNCATED, "the file is empty");

    if (found && asked && found != asked)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_TYPE, "the content is %s, where %s is needed",
                             texsurf_file_type_get_name(found), texsurf_file_type_get_name(asked));
    if (found)
        file->type = found;
    file->is_text = !found && !advice && file->may_be_text;
    if (found || file->is_text || (!asked && file->wanted.format && file->wanted.width))
        return TEXSURF_OK;
    if (advice)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_TYPE, "the content is %s", advice);
    return txs_fail_rule(err, TEXSURF_RULE_FILE_TYPE, "byte 0 starts \"%s\", which is not %s%s",
                         txs_quote_bytes(start, TXS_MIN(size, 12)).text,
                         asked ? texsurf_file_type_get_name(asked)
                               : txs_file_types_text(TEXSURF_FILE_CAN_READ, TXS_AS_TITLES).text,
                         asked ? ""
                               : ": for raw data, give its shape, size and format; for a picture, "
                                 "run `ffmpeg -i FILE out.png`");
}

/* "scans.npz:ct" names an array, unless a file has that very name. */
static texsurf_status open_input(texsurf_file *file, const txs_origin *origin, texsurf_error *err)
{
    const char *mark = origin->kind == TXS_FROM_PATH ? strcasestr(origin->path, ".npz:") : NULL;
    if (!mark || file->options.array || access(origin->path, F_OK) == 0)
        return txs_input_open(&file->input, origin, err);
    file->options.array = strchr(mark, ':') + 1;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s", (int)(file->options.array - 1 - origin->path),
             origin->path);
    return txs_input_open(&file->input, &(txs_origin){TXS_FROM_PATH, .path = path}, err);
}

texsurf_status txs_file_begin(texsurf_file *file, const txs_origin *origin,
                              const texsurf_load_options *options, texsurf_file_type required,
                              texsurf_error *err)
{
    const char *name = origin->kind == TXS_FROM_PATH ? origin->path : "input";
    TXS_TRY(txs_file_take_options(file, options, name, err));
    if (required) {
        file->options.type = required;
        TXS_TRY(check_options(file, err));
    }
    TXS_TRY(open_input(file, origin, err));
    file->input.is_last =
        origin->kind == TXS_FROM_PATH || (file->options.flags & TEXSURF_LOAD_READ_AHEAD);
    if (file->input.is_last)
        TXS_TRY(txs_input_read_ahead(&file->input, UINT64_MAX, err));
    TXS_TRY(find_type(file, origin->raw_shape, err));
    TXS_TRY(txs_file_type_require(file->type, TEXSURF_FILE_CAN_READ, err));
    if (file->type == TEXSURF_FILE_RAW && !file->wanted.shape)
        file->wanted.shape = origin->raw_shape;
    return TEXSURF_OK;
}

texsurf_status txs_file_set_sizes(texsurf_file *file, texsurf_array_desc desc, uint64_t offset,
                                  texsurf_error *err)
{
    desc.struct_size = sizeof desc;
    desc.format = file->stored.format;
    /* What a caller may leave to the library, a header must state. */
    if (desc.levels > TXS_MAX_LEVELS)
        return txs_fail_header(err,
                               "in the header at byte %" PRIu64 ", levels is %u; no chain has "
                               "more than %d",
                               offset, desc.levels, TXS_MAX_LEVELS);
    if (desc.height == 0 && txs_is_cube(desc.shape))
        return txs_fail_header(err, "in the header at byte %" PRIu64 ", a cube's height is 0",
                               offset);

    texsurf_error cause;
    if (texsurf_array_desc_resolve(&desc, &file->stored_desc, sizeof desc, &cause) == TEXSURF_OK)
        return TEXSURF_OK;
    /* The remedy, after the colon, speaks to someone who wrote the descriptor. */
    return txs_fail_header(err, "in the header at byte %" PRIu64 ", %.*s", offset,
                           (int)strcspn(cause.message, ":"), cause.message);
}

texsurf_status txs_file_set_numbers(texsurf_file *file, uint32_t channels, uint32_t bits,
                                    texsurf_number number, texsurf_error *err)
{
    txs_stored_format *stored = &file->stored;
    bool is_in_doubt = number == TEXSURF_NUMBER_SINT && bits < 32 && !file->wanted.format;
    stored->format = txs_usual_format(channels, bits, number);
    if (channels == 3)
        stored->packing = txs_packing_rgb(bits);
    if (!is_in_doubt)
        return TEXSURF_OK;
    return txs_job_note(&file->job, err,
                        "%s is taken as %s, whose values are -1 to 1; the format %s%s has the "
                        "stored numbers as its values",
                        stored->name, texsurf_format_get_name(stored->format),
                        texsurf_format_get_name(txs_plain_format(channels, bits, number)),
                        file->type == TEXSURF_FILE_NIFTI && channels == 1 ? " or r32f" : "");
}

bool txs_file_wants_integers(const texsurf_file *file)
{
    texsurf_number number = txs_format_info(file->wanted.format).number;
    return number == TEXSURF_NUMBER_UINT || number == TEXSURF_NUMBER_SINT;
}

texsurf_status txs_file_keep_input(texsurf_file *file, texsurf_error *err)
{
    txs_input *input = &file->input;
    txs_input_keep(input, txs_file_max_metadata(file));
    return input->is_last ? txs_input_read_ahead(input, UINT64_MAX, err) : TEXSURF_OK;
}

texsurf_status txs_file_set_text(texsurf_file *file, const char *key, const char *text,
                                 texsurf_error *err)
{
    return texsurf_image_set_metadata(file->metadata, key, text, strlen(text) + 1, err);
}

uint64_t txs_file_stored_bytes(const texsurf_file *file, uint64_t image_bytes)
{
    return txs_packing_stored_bytes(&file->stored.packing, file->stored.format, image_bytes);
}

texsurf_status txs_file_read_texels(texsurf_file *file, uint64_t offset, void *data, uint64_t size,
                                    texsurf_error *err)
{
    TXS_TRY(txs_input_approach(&file->input, offset, &file->job, err));
    for (uint64_t done = 0; done < size; done += TXS_CHUNK_BYTES) {
        uint64_t count = TXS_MIN(size - done, TXS_CHUNK_BYTES);
        TXS_TRY(txs_input_read(&file->input, offset + done, (char *)data + done, count,
                               "the texels", err));
        if (file->options.byte_order == TEXSURF_BYTE_ORDER_BIG)
            txs_swap_bytes((char *)data + done, count,
                           txs_format_of(file->desc.format)->word_bytes);
        TXS_TRY(txs_job_advance(&file->job, count, err));
    }
    return TEXSURF_OK;
}

uint64_t txs_file_max_metadata(const texsurf_file *file)
{
    return TXS_MAX(file->options.max_bytes, TXS_MAX_HEADER_BYTES);
}

texsurf_status txs_file_check_limit(const texsurf_file *file, uint64_t bytes, texsurf_error *err)
{
    static const double gib = 1 << 30;
    uint64_t limit = file->options.max_bytes;
    if (bytes <= limit)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_FILE_LIMIT,
                         "loading takes %" PRIu64 " bytes (%.3g GiB); the limit is %" PRIu64
                         " (%.3g GiB): raise max_bytes if that size is right",
                         bytes, (double)bytes / gib, limit, (double)limit / gib);
}

texsurf_status txs_file_create_image(const texsurf_file *file, const texsurf_image *metadata,
                                     texsurf_image **out, texsurf_error *err)
{
    TXS_TRY(txs_file_check_limit(file, txs_image_bytes(&file->desc), err));
    texsurf_image *image;
    TXS_TRY(texsurf_image_create(&file->desc, &image, err));
    texsurf_status status = texsurf_image_copy_metadata(image, metadata, err);
    if (status != TEXSURF_OK) {
        texsurf_image_release(image);
        return status;
    }
    txs_expect_filling(texsurf_image_get_data(image, 0));
    *out = image;
    return TEXSURF_OK;
}
