/* Writing an image or a tensor as a file of any type. */
#include "core/base/abi.h"
#include "file/io/compression.h"
#include "file/npy/npy.h"
#include "file/writer.h"

#include <stdlib.h>

static texsurf_status check_values(const texsurf_save_options *options, texsurf_error *err)
{
    const char *unknown = NULL;
    if (!texsurf_file_type_get_name(options->type))
        unknown = "type";
    else if (!texsurf_compression_get_name(options->compression))
        unknown = "compression";
    else if (options->byte_order > TEXSURF_BYTE_ORDER_BIG)
        unknown = "byte_order";
    else if (options->flags & ~(uint32_t)(TEXSURF_SAVE_SYNC | TEXSURF_SAVE_DX10 | TEXSURF_SAVE_CSV |
                                          TEXSURF_SAVE_RGB))
        unknown = "flags";
    else if (options->reserved)
        unknown = "reserved";
    if (!unknown)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                         "options.%s has a value that means nothing: use one of its constants",
                         unknown);
}

static texsurf_status check_options(const txs_writer *writer, bool of_image, texsurf_error *err)
{
    const texsurf_save_options *options = &writer->options;
    texsurf_file_type type = options->type;
    TXS_TRY(check_values(options, err));
    TXS_TRY(txs_file_type_require(type, TEXSURF_FILE_CAN_WRITE, err));
    uint32_t features = txs_file_types[type].features;
    uint32_t most_effort = txs_compression_max_effort(
        features & TEXSURF_FILE_TAKES_EFFORT ? TEXSURF_COMPRESSION_ZLIB : options->compression);

    const struct {
        bool needed;
        uint32_t feature;
        const char *before, *after;
    } needs[] = {
        {!of_image, TEXSURF_FILE_HOLDS_TENSORS, "numbers that are not an image go in", "files"},
        {options->compression, TEXSURF_FILE_TAKES_COMPRESSION, "only",
         "has a choice of compression"},
        {options->byte_order, TEXSURF_FILE_TAKES_BYTE_ORDER, "only", "has a choice of byte order"},
        {options->flags & TEXSURF_SAVE_DX10, TEXSURF_FILE_TAKES_DX10, "only", "has a DX10 header"},
        {options->flags & TEXSURF_SAVE_RGB, TEXSURF_FILE_TAKES_RGB, "only", "can leave out alpha"},
        {options->effort && !most_effort, TEXSURF_FILE_TAKES_EFFORT, "only",
         "and compressed files take an effort"},
    };
    for (size_t i = 0; i < TXS_COUNT(needs); i++) {
        if (needs[i].needed && !(features & needs[i].feature))
            return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS, "type is %s; %s %s %s",
                                 txs_file_types[type].name, needs[i].before,
                                 txs_file_types_text(needs[i].feature, TXS_AS_NAMES).text,
                                 needs[i].after);
    }
    if (options->effort > most_effort)
        return txs_fail_rule(err, TEXSURF_RULE_UNKNOWN_VALUE,
                             "effort is %u; the most is %u: use less", options->effort,
                             most_effort);
    return TEXSURF_OK;
}

/* Other programs go by a NIfTI file's name to tell whether it is packed. */
static texsurf_status follow_extension(texsurf_save_options *options, const char *path,
                                       texsurf_error *err)
{
    if (options->type != TEXSURF_FILE_NIFTI)
        return TEXSURF_OK;
    if (options->compression && txs_path_has_extension(path, "nii"))
        return txs_fail_rule(err, TEXSURF_RULE_CONFLICTING_FIELDS,
                             "a .nii file is not compressed: end the name in .nii.gz");
    if (!options->compression && txs_path_has_extension(path, "gz"))
        options->compression = TEXSURF_COMPRESSION_ZLIB;
    return TEXSURF_OK;
}

/* Like raw data, CSV has the numbers alone, so the same options apply. */
static texsurf_status choose_csv(txs_writer *writer, const char *path, bool of_image,
                                 texsurf_error *err)
{
    texsurf_save_options *options = &writer->options;
    if (!of_image && !options->type && path && txs_path_has_extension(path, "csv"))
        options->flags |= TEXSURF_SAVE_CSV;
    if (!(options->flags & TEXSURF_SAVE_CSV))
        return TEXSURF_OK;
    if (of_image || options->type || options->byte_order)
        return txs_fail_rule(
            err, TEXSURF_RULE_CONFLICTING_FIELDS,
            "CSV holds a tensor, and takes no type or byte order: leave the flag or those out");
    options->type = TEXSURF_FILE_RAW;
    return TEXSURF_OK;
}

texsurf_status txs_writer_take_options(txs_writer *writer, const texsurf_save_options *options,
                                       const char *path, bool of_image, texsurf_error *err)
{
    texsurf_save_options *ours = &writer->options;
    TXS_TRY(TXS_STRUCT_READ(ours, options, err));
    const char *name = path ? path : "output";
    writer->job = (txs_job){.name = txs_quote_text(ours->name ? ours->name : name),
                            .report = ours->report,
                            .progress = ours->progress,
                            .user = ours->user};
    TXS_TRY(txs_job_finish(&writer->job, choose_csv(writer, path, of_image, err), err));
    if (ours->type == TEXSURF_FILE_NONE && path)
        TXS_TRY(texsurf_file_type_from_path(path, &ours->type, err));
    if (ours->type == TEXSURF_FILE_NONE)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_EXTENSION,
                             "%s: there is no extension to take the type from: name the type",
                             writer->job.name.text);
    texsurf_status status = path ? follow_extension(ours, path, err) : TEXSURF_OK;
    if (status == TEXSURF_OK)
        status = check_options(writer, of_image, err);
    return txs_job_finish(&writer->job, status, err);
}

static texsurf_status write_whole(txs_writer *writer, const char *path, texsurf_error *err)
{
    if (path)
        TXS_TRY(txs_output_open(&writer->output, path, err));
    if (writer->image)
        texsurf_image_get_desc(writer->image, &writer->desc, sizeof writer->desc);
    TXS_TRY(txs_writer_check_rgb(writer, err));
    if (writer->image) {
        txs_job_start(&writer->job, texsurf_image_get_size(writer->image));
        TXS_TRY(txs_file_types[writer->options.type].write(writer, err));
    } else {
        TXS_TRY(txs_write_tensor(writer, err));
    }
    return txs_output_commit(&writer->output, writer->options.flags & TEXSURF_SAVE_SYNC, err);
}

texsurf_status txs_writer_finish(txs_writer *writer, const char *path, texsurf_error *err)
{
    texsurf_status status = write_whole(writer, path, err);
    texsurf_image_release(writer->converted);
    if (path)
        txs_output_close(&writer->output);
    return txs_job_finish(&writer->job, status, err);
}

static texsurf_status save(txs_writer *writer, const char *path,
                           const texsurf_save_options *options, texsurf_error *err)
{
    TXS_TRY(txs_writer_take_options(writer, options, path, writer->image != NULL, err));
    return txs_writer_finish(writer, path, err);
}

static texsurf_status save_fd(txs_writer *writer, int fd, const texsurf_save_options *options,
                              texsurf_error *err)
{
    if (fd < 0)
        return txs_fail(err, TEXSURF_E_IO, "fd is %d, which no open file has", fd);
    writer->output.fd = fd;
    return save(writer, NULL, options, err);
}

texsurf_status texsurf_file_save(const texsurf_image *image, const char *path,
                                 const texsurf_save_options *options, texsurf_error *err)
{
    TXS_REQUIRE(image, err);
    TXS_REQUIRE(path, err);
    return save(&(txs_writer){.image = image}, path, options, err);
}

texsurf_status texsurf_file_save_memory(const texsurf_image *image,
                                        const texsurf_save_options *options, void **data,
                                        size_t *size, texsurf_error *err)
{
    TXS_REQUIRE(data, err);
    *data = NULL;
    TXS_REQUIRE(size, err);
    *size = 0;
    TXS_REQUIRE(image, err);
    txs_writer writer = {.image = image, .output = TXS_MEMORY_OUTPUT};
    texsurf_status status = save(&writer, NULL, options, err);
    if (status != TEXSURF_OK) {
        txs_output_close(&writer.output);
        return status;
    }
    *data = writer.output.memory;
    *size = writer.output.size;
    return TEXSURF_OK;
}

texsurf_status texsurf_file_save_fd(const texsurf_image *image, int fd,
                                    const texsurf_save_options *options, texsurf_error *err)
{
    TXS_REQUIRE(image, err);
    return save_fd(&(txs_writer){.image = image}, fd, options, err);
}

texsurf_status texsurf_file_save_tensor(const texsurf_tensor *tensor, const char *path,
                                        const texsurf_save_options *options, texsurf_error *err)
{
    txs_writer writer = {0};
    TXS_TRY(txs_tensor_resolve(tensor, &writer.tensor, err));
    TXS_REQUIRE(path, err);
    return save(&writer, path, options, err);
}

texsurf_status texsurf_file_save_tensor_fd(const texsurf_tensor *tensor, int fd,
                                           const texsurf_save_options *options, texsurf_error *err)
{
    txs_writer writer = {0};
    TXS_TRY(txs_tensor_resolve(tensor, &writer.tensor, err));
    return save_fd(&writer, fd, options, err);
}

void texsurf_file_free(void *data)
{
    free(data);
}
