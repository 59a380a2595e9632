/* A file being written, and what the writer of each type has to work with. */
#ifndef TXS_FILE_WRITER_H
#define TXS_FILE_WRITER_H

#include "file/formats/describe.h"
#include "file/io/output.h"
#include "file/types.h"

typedef struct txs_writer {
    txs_job job;
    txs_output output;
    texsurf_save_options options; /* With its type filled in. */
    const texsurf_image *image;   /* What to write: this or the tensor. */
    texsurf_array_desc desc;
    texsurf_tensor tensor;
    texsurf_image *converted; /* NULL, or the image, if it is ours to release. */
} txs_writer;

/* The two steps of a save. Without a path, the second writes to the open output, and leaves it so.
 */
texsurf_status txs_writer_take_options(txs_writer *writer, const texsurf_save_options *options,
                                       const char *path, bool of_image, texsurf_error *err);
texsurf_status txs_writer_finish(txs_writer *writer, const char *path, texsurf_error *err);

/* Write the tensor as NPY or raw. */
texsurf_status txs_write_tensor(txs_writer *writer, texsurf_error *err);

/* Write numbers of number_bytes each in the byte order of the options, and count them as progress.
 */
texsurf_status txs_writer_put_numbers(txs_writer *writer, const void *data, uint64_t size,
                                      uint32_t number_bytes, texsurf_error *err);

/* Refuse TEXSURF_SAVE_RGB for what has no colours, and note an alpha that it would lose. */
texsurf_status txs_writer_check_rgb(const txs_writer *writer, texsurf_error *err);

static inline bool txs_writer_drops_alpha(const txs_writer *writer)
{
    return writer->options.flags & TEXSURF_SAVE_RGB;
}

/* As txs_writer_put_numbers(), for `size` bytes that are the first three of every four numbers. */
texsurf_status txs_writer_put_rgb(txs_writer *writer, const void *data, uint64_t size,
                                  uint32_t number_bytes, texsurf_error *err);

/* Note the image's metadata that is lost: all but the keys, some of them NULL, that are held. */
texsurf_status txs_writer_note_metadata(const txs_writer *writer, const char *const *held,
                                        size_t count, texsurf_error *err);

/* Note the shape and the format, unless they are those that the file will be read as. */
texsurf_status txs_writer_note_names(const txs_writer *writer, bool keeps_shape, bool keeps_format,
                                     texsurf_error *err);

/* The same for a type that records a format only as the type of its numbers. */
texsurf_status txs_writer_note_shape_and_numbers(const txs_writer *writer, bool keeps_shape,
                                                 texsurf_error *err);

/* Note that level 0 alone is written, if there are more. */
texsurf_status txs_writer_note_levels(const txs_writer *writer, texsurf_error *err);

/* The channels that the file gets. */
uint32_t txs_writer_channels(const txs_writer *writer);

/* The format itself or, for blocks and rgb10a2, one of whole channels that holds its values. */
texsurf_format txs_unpacked_format(texsurf_format format);

/* Go on with the image's values in that format, with a note unless it is their own. */
texsurf_status txs_writer_convert(txs_writer *writer, texsurf_format format, texsurf_error *err);

/* Run steps that go back in their output: by way of memory, if that is a descriptor or a pipe. */
texsurf_status txs_writer_run_with_seeks(txs_writer *writer,
                                         texsurf_status (*steps)(txs_writer *, texsurf_error *),
                                         texsurf_error *err);

#endif
