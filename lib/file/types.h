/* The table of file types, which types.def fills. */
#ifndef TXS_FILE_TYPES_H
#define TXS_FILE_TYPES_H

#include "file/io/job.h"

struct txs_writer;

/*
 * For each type, _open reads the headers, and _read puts each level's texels, packed as the file
 * has them, at the start of that level of the image. See txs_file_share() for parts of a file.
 */
#define TXS_FILE_TYPE(constant, name, ...)                                                         \
    texsurf_status txs_##name##_open(texsurf_file *file, texsurf_error *err);                      \
    texsurf_status txs_##name##_read(texsurf_file *file, texsurf_image *image,                     \
                                     texsurf_error *err);                                          \
    texsurf_status txs_##name##_write(struct txs_writer *writer, texsurf_error *err);
#define TXS_FILE_TYPE_IF_BUILT TXS_FILE_TYPE
#include "file/types.def"
#undef TXS_FILE_TYPE_IF_BUILT
#undef TXS_FILE_TYPE

/* The bytes that a file starts with. */
typedef struct txs_signature {
    const char *bytes;
    size_t size;
} txs_signature;

typedef struct txs_file_type {
    const char *name, *title;
    const char *extensions[3]; /* The usual one first. */
    txs_signature signatures[4];
    uint32_t features;
    const char *package; /* What a build needs for it; NULL if every build has it. */
    texsurf_status (*open)(texsurf_file *, texsurf_error *);
    texsurf_status (*read)(texsurf_file *, texsurf_image *, texsurf_error *);
    texsurf_status (*write)(struct txs_writer *, texsurf_error *);
} txs_file_type;

/* Indexed by texsurf_file_type. */
extern const txs_file_type txs_file_types[];

/* The type of content that starts so, or 0. Then *advice may say what to do with it. */
texsurf_file_type txs_file_type_of_content(const char *start, size_t size, const char **advice);

typedef enum txs_spelling {
    TXS_AS_NAMES,
    TXS_AS_EXTENSIONS,
    TXS_AS_TITLES, /* Of the types that their content gives away. */
} txs_spelling;

/* Refuse a type that this build cannot read, or write, as the feature says. */
texsurf_status txs_file_type_require(texsurf_file_type type, uint32_t feature, texsurf_error *err);

bool txs_path_has_extension(const char *path, const char *extension);

/* The types that have all these features, such as "npy or raw". */
txs_quote txs_file_types_text(uint32_t features, txs_spelling spelling);

#endif
