/* An image that is filled in the file that it will be saved as. */
#include "file/io/mapping.h"
#include "file/npy/npy.h"
#include "file/writer.h"

#include <stdlib.h>
#include <string.h>

struct texsurf_draft {
    txs_writer writer; /* Its output is open if the image lies in it. */
    texsurf_image *image;
    char *path; /* NULL once it has been saved. */
};

/* Whether the file will hold the texels just as an image does. */
static bool keeps_layout(const txs_writer *writer)
{
    const texsurf_array_desc *desc = &writer->desc;
    if (writer->options.byte_order != TEXSURF_BYTE_ORDER_LITTLE || txs_writer_drops_alpha(writer))
        return false;
    return writer->options.type == TEXSURF_FILE_RAW ||
           (writer->options.type == TEXSURF_FILE_NPY && desc->levels == 1 &&
            txs_format_info(desc->format).channel_bits > 0);
}

/* It leaves no image where the file cannot be mapped. */
static texsurf_status map_file(texsurf_draft *draft, texsurf_error *err)
{
    txs_writer *writer = &draft->writer;
    uint64_t offset = 0;
    if (writer->options.type == TEXSURF_FILE_NPY)
        TXS_TRY(txs_npy_measure_header(&writer->desc, &offset, err));
    TXS_TRY(txs_map_output(&writer->output, draft->path, false, &writer->desc, offset,
                           &draft->image, err));
    if (draft->image)
        writer->output.mapped = (char *)texsurf_image_get_data(draft->image, 0) - offset;
    else
        txs_output_close(&writer->output);
    return TEXSURF_OK;
}

static texsurf_status begin(texsurf_draft *draft, const texsurf_array_desc *desc,
                            const texsurf_save_options *options, texsurf_error *err)
{
    txs_writer *writer = &draft->writer;
    TXS_TRY(texsurf_array_desc_resolve(desc, &writer->desc, sizeof writer->desc, err));
    TXS_TRY(txs_writer_take_options(writer, options, draft->path, true, err));
    if (keeps_layout(writer))
        TXS_TRY(txs_job_finish(&writer->job, map_file(draft, err), err));
    return draft->image ? TEXSURF_OK : texsurf_image_create(desc, &draft->image, err);
}

texsurf_status texsurf_draft_create(const texsurf_array_desc *desc, const char *path,
                                    const texsurf_save_options *options, texsurf_draft **out,
                                    texsurf_error *err)
{
    TXS_REQUIRE(out, err);
    *out = NULL;
    TXS_REQUIRE(path, err);
    texsurf_draft *draft = calloc(1, sizeof *draft);
    if (!draft)
        return txs_fail_nomem(err, sizeof *draft);
    draft->writer.output = TXS_MEMORY_OUTPUT;
    draft->path = strdup(path);
    texsurf_status status =
        draft->path ? begin(draft, desc, options, err) : txs_fail_nomem(err, strlen(path));
    if (status == TEXSURF_OK)
        *out = draft;
    else
        texsurf_draft_release(draft);
    return status;
}

texsurf_image *texsurf_draft_get_image(const texsurf_draft *draft)
{
    return draft->image;
}

texsurf_status texsurf_draft_save(texsurf_draft *draft, texsurf_error *err)
{
    TXS_REQUIRE(draft, err);
    if (!draft->path)
        return txs_fail(err, TEXSURF_E_IO, "%s: a draft is saved only once",
                        draft->writer.job.name.text);
    draft->writer.image = draft->image;
    texsurf_status status =
        txs_writer_finish(&draft->writer, draft->writer.output.mapped ? NULL : draft->path, err);
    free(draft->path);
    draft->path = NULL;
    return status;
}

void texsurf_draft_release(texsurf_draft *draft)
{
    if (!draft)
        return;
    texsurf_image_release(draft->image);
    txs_output_close(&draft->writer.output);
    free(draft->path);
    free(draft);
}
