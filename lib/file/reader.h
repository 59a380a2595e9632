/* A file being read, and what the reader of each type has to work with. */
#ifndef TXS_FILE_READER_H
#define TXS_FILE_READER_H

#include "file/dds/layout.h"
#include "file/formats/api_format.h"
#include "file/formats/canvas.h"
#include "file/io/compression.h"
#include "file/io/input.h"
#include "file/ktx2/ktx2.h"
#include "file/npy/npy.h"
#include "file/types.h"

struct texsurf_file {
    txs_job job;
    txs_input input;
    texsurf_load_options options; /* With defaults spelled out, and no use for the pointers. */
    texsurf_array_desc wanted;    /* The options' descriptor. */
    bool has_own_limit;           /* The caller gave max_bytes. */
    texsurf_file_type type;
    bool may_be_text, is_text; /* For a tensor, content of no known type may be numbers in text. */

    /* What the headers say. */
    txs_stored_format stored;
    texsurf_array_desc stored_desc;
    uint64_t data_offset;
    texsurf_compression compression;
    bool wants_mips;
    bool has_palette;
    txs_turn turn;
    texsurf_image *metadata;
    txs_dds_layout dds_layout;
    union {
        txs_npy_header npy;
        txs_palette palette;
        txs_ktx2_level ktx2_levels[TXS_MAX_LEVELS];
    };

    bool
        is_verbatim; /* From data_offset on lie the texels as an image holds them, unless packed. */
    bool reads_parts; /* The type's _read goes by txs_file_share(). */
    void *state;      /* The type's own, from its _open until `close`. */
    void (*close)(void *state);

    /* As the caller names it. It may have fewer levels than stored_desc; those it has are as large.
     */
    texsurf_array_desc whole_desc;
    uint32_t volumes; /* If not 0, there are so many of that, and one is yet to be selected. */
    struct txs_part {
        uint32_t level; /* The stored level that is the image's first. */
        uint64_t piece; /* How many pieces of the image's size precede it in each level. */
    } part;
    texsurf_array_desc desc; /* The image's. */
};

/* What the image takes of a stored level: whole planes, which are slices, layers or faces. */
typedef struct txs_share {
    unsigned char *data;   /* Where they go; NULL if the image takes none. */
    uint64_t offset, size; /* In the level's bytes as the file packs them. */
    uint64_t first_plane, planes;
} txs_share;

txs_share txs_file_share(const texsurf_file *file, const texsurf_image *image,
                         uint32_t stored_level);

/* Whether the type's _read can fill an image of the selected part. */
bool txs_file_can_read_part(const texsurf_file *file);

/* Check the caller's options and keep them in a zeroed file, which messages then call by name. */
texsurf_status txs_file_take_options(texsurf_file *file, const texsurf_load_options *options,
                                     const char *name, texsurf_error *err);

bool txs_file_has_raw_options(const texsurf_file *file);

/*
 * Fill in a zeroed file as far as its type, which must be `required` unless that is 0. Close its
 * input even if this fails.
 */
texsurf_status txs_file_begin(texsurf_file *file, const txs_origin *origin,
                              const texsurf_load_options *options, texsurf_file_type required,
                              texsurf_error *err);

texsurf_status txs_file_load(const txs_origin *origin, const texsurf_load_options *options,
                             texsurf_image **out, texsurf_error *err);

/* Set stored_desc from the sizes in a header at that byte, and from the stored format. */
texsurf_status txs_file_set_sizes(texsurf_file *file, texsurf_array_desc desc, uint64_t offset,
                                  texsurf_error *err);

/* The same for a series of volumes. They become layers if they are flat, or if that is wanted. */
texsurf_status txs_file_set_volumes(texsurf_file *file, texsurf_array_desc desc, uint64_t volumes,
                                    uint64_t offset, texsurf_error *err);

/* Set the stored format from a file's UINT, SINT or FLOAT numbers. Set its name first. */
texsurf_status txs_file_set_numbers(texsurf_file *file, uint32_t channels, uint32_t bits,
                                    texsurf_number number, texsurf_error *err);

/* Naming an integer format asks for the stored numbers: not looked up, scaled or inverted. */
bool txs_file_wants_integers(const texsurf_file *file);

/* Hold a pipe in memory, within the limit, for a type that is not read in order. */
texsurf_status txs_file_keep_input(texsurf_file *file, texsurf_error *err);

/* Set file->desc from its stored_desc and what is wanted. */
texsurf_status txs_file_reinterpret(texsurf_file *file, texsurf_error *err);

/* Such as "2d-layered 640x480 rgba8, 3 layers, 2 levels". */
txs_quote txs_desc_text(const texsurf_array_desc *desc);

texsurf_status txs_file_set_text(texsurf_file *file, const char *key, const char *text,
                                 texsurf_error *err);

/* What the file stores of texels that take image_bytes once loaded. */
uint64_t txs_file_stored_bytes(const texsurf_file *file, uint64_t image_bytes);

/* Read texels that are not compressed into our byte order, and count them as progress. */
texsurf_status txs_file_read_texels(texsurf_file *file, uint64_t offset, void *data, uint64_t size,
                                    texsurf_error *err);

/* The bytes of metadata that are read. By default that is all that can be saved. */
uint64_t txs_file_max_metadata(const texsurf_file *file);

/* Refuse to allocate more than the options allow. */
texsurf_status txs_file_check_limit(const texsurf_file *file, uint64_t bytes, texsurf_error *err);

/* An image of file->desc, within the limit, with the metadata of another. */
texsurf_status txs_file_create_image(const texsurf_file *file, const texsurf_image *metadata,
                                     texsurf_image **out, texsurf_error *err);

#define txs_fail_header(err, ...) txs_fail_rule(err, TEXSURF_RULE_FILE_HEADER, __VA_ARGS__)

#endif
