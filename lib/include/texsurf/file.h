/**
 * @file
 * Textures, pictures, scans and arrays in files, to and from images. Link `libtexsurf-file`.
 *
 * These calls need no driver. They wait for the disk or the pipe, and have finished on return.
 *
 * A failure's message names the file, the cause and, for damaged content, the byte. Whatever comes
 * from a file or its name is escaped there and in notes, so that both are safe to print.
 *
 * Metadata has KTX2's keys whatever the file's type, and is never applied to the texels:
 * `KTXorientation` and `KTXswizzle` say how to view them. `texsurf.alpha` is "premultiplied" or
 * "opaque" where a file says so of its alpha.
 */
#ifndef TEXSURF_FILE_H
#define TEXSURF_FILE_H

#include <texsurf/image.h>

TEXSURF_BEGIN_DECLS

typedef uint32_t texsurf_file_type;
enum {
    TEXSURF_FILE_NONE = 0,
    TEXSURF_FILE_PNG = 1,
    TEXSURF_FILE_NPY = 2,
    TEXSURF_FILE_KTX2 = 3,
    TEXSURF_FILE_DDS = 4,
    TEXSURF_FILE_RAW = 5, /**< An image's bytes, in its own order, with no header. */
    /* Since 0.2, and only in a build that found their libraries. */
    TEXSURF_FILE_TIFF = 6,
    TEXSURF_FILE_NIFTI = 7,
    TEXSURF_FILE_JPEG = 8, /**< Only read. */
    TEXSURF_FILE_EXR = 9,
    TEXSURF_FILE_HDR = 10, /**< Radiance's. Only read. */
};

/** Returns a static name such as "ktx2", or NULL for an unknown type. @since 0.1 */
TEXSURF_API const char *texsurf_file_type_get_name(texsurf_file_type type);

/**
 * Look up a type by its name, such as "ktx2".
 *
 * @return ::TEXSURF_OK, or `unknown-value` with a list of the names
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_type_from_name(const char *name, texsurf_file_type *out,
                                                       texsurf_error *err);

/**
 * Find the type that saving to @p path gives: that of its extension, in upper or lower case. `.bin`
 * is raw.
 *
 * @return ::TEXSURF_OK; `file-extension` if it names no type that can be written; or `file-package`
 *         if this build lacks the type's library
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_type_from_path(const char *path, texsurf_file_type *out,
                                                       texsurf_error *err);

/** What a type of file holds, and which fields of ::texsurf_save_options apply to it. */
enum {
    TEXSURF_FILE_HOLDS_ALL = 1 << 0,     /**< Every texel of every level, as it is. */
    TEXSURF_FILE_HOLDS_TENSORS = 1 << 1, /**< A ::texsurf_tensor too. */
    TEXSURF_FILE_IS_PICTURE = 1 << 2,    /**< What it cannot hold, it shows as a sheet. */
    TEXSURF_FILE_TAKES_COMPRESSION = 1 << 3,
    TEXSURF_FILE_TAKES_EFFORT = 1 << 4, /**< Even with no `compression`. */
    TEXSURF_FILE_TAKES_BYTE_ORDER = 1 << 5,
    TEXSURF_FILE_TAKES_DX10 = 1 << 6,
    TEXSURF_FILE_CAN_READ = 1 << 7,  /**< In this build. */
    TEXSURF_FILE_CAN_WRITE = 1 << 8, /**< In this build. */
    TEXSURF_FILE_TAKES_RGB = 1 << 9,
    TEXSURF_FILE_IS_ONLY_READ = 1 << 10, /**< No build writes it. */
};

/** Returns the type's `TEXSURF_FILE_` bits, or 0 for an unknown type. @since 0.2 */
TEXSURF_API uint32_t texsurf_file_type_get_features(texsurf_file_type type);

/**
 * Returns the static name that prose uses, such as "KTX2", or NULL for an unknown type.
 *
 * @since 0.2
 */
TEXSURF_API const char *texsurf_file_type_get_title(texsurf_file_type type);

/** How a file packs its texels, on top of their format. zlib is NIfTI's gzip, and EXR's ZIP. */
typedef uint32_t texsurf_compression;
enum {
    TEXSURF_COMPRESSION_NONE = 0,
    TEXSURF_COMPRESSION_ZSTD = 1,
    TEXSURF_COMPRESSION_ZLIB = 2,
};

/** Returns "none", "zstd" or "zlib", or NULL for an unknown compression. @since 0.1 */
TEXSURF_API const char *texsurf_compression_get_name(texsurf_compression compression);

/**
 * Look up a compression by its name, in upper or lower case.
 *
 * @return ::TEXSURF_OK or `unknown-value`
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_compression_from_name(const char *name, texsurf_compression *out,
                                                         texsurf_error *err);

typedef uint32_t texsurf_byte_order;
enum {
    TEXSURF_BYTE_ORDER_LITTLE = 0,
    TEXSURF_BYTE_ORDER_BIG = 1,
};

/** What texsurf_load_options::max_bytes is unless you say: 16 GiB. */
#define TEXSURF_DEFAULT_MAX_BYTES 0x400000000ULL

/** Bits of texsurf_load_options::flags. */
enum {
    /** Stack files in the order given, whatever their names. */
    TEXSURF_LOAD_KEEP_ORDER = 1 << 0,
    /**
     * The descriptor holds nothing after this file, so read a pipe ahead, up to 16 MiB, to learn
     * its length. Only that shows raw data to be longer than described. Since 0.2.
     */
    TEXSURF_LOAD_READ_AHEAD = 1 << 1,
    /** Leave a JPEG, TIFF or HDR picture as stored, where it asks to be turned. Since 0.2. */
    TEXSURF_LOAD_KEEP_ORIENTATION = 1 << 2,
};

/** How to read a file. NULL takes the file at its word. */
typedef struct texsurf_load_options {
    uint32_t struct_size;
    /**
     * 0 finds the type from the content, never from the name. Content of no known type is raw if
     * `desc` gives a format and a width; so is any, once a field for raw data is set.
     */
    texsurf_file_type type;
    /**
     * What the file does not say, or says otherwise. Fields left at 0 are the file's.
     *
     * `format` reinterprets the bits, and never converts: `rgba8-srgb` for a PNG, `r16-sint` for an
     * NPY. `shape` regroups the axes: `2d-layered` or `cube` for a volume, `3d` for an NPY whose
     * short last axis is not channels. Sizes and `layers` must agree with the file. `levels` keeps
     * the first so many. `flags` are passed on. Raw data needs the whole descriptor.
     */
    const texsurf_array_desc *desc;
    uint64_t offset;               /**< Bytes before raw data. */
    texsurf_byte_order byte_order; /**< Of raw data. */
    uint32_t channels; /**< Of raw data: 3 is RGB for a format of four. 0 is the format's. */
    uint32_t flags;    /**< `TEXSURF_LOAD_` bits. */
    uint32_t reserved;
    uint64_t max_bytes;     /**< The largest image to allocate; 0 is ::TEXSURF_DEFAULT_MAX_BYTES. */
    const char *name;       /**< What messages call the file, in place of its path. */
    texsurf_report *report; /**< Gains a note for all that was guessed, widened or narrowed. */
    texsurf_progress progress;
    void *user; /**< Passed to `progress`. */
    /**
     * Which array of an NPZ file to read, if it has several. A path may also name it, as
     * "scans.npz:ct" does. Since 0.2.
     */
    const char *array;
} texsurf_load_options;

#define TEXSURF_LOAD_OPTIONS(...) TEXSURF_STRUCT(texsurf_load_options, __VA_ARGS__)

/**
 * Read a file, with all its levels, layers, faces and metadata, into a new image. Values are kept
 * as stored; channels are put in RGBA order, and RGB gains an opaque alpha.
 *
 * @param options  NULL takes the file at its word
 * @param out      receives the image; drop it with texsurf_image_release()
 * @return ::TEXSURF_OK; ::TEXSURF_E_IO if the file cannot be read; ::TEXSURF_E_BAD_FILE if it is
 *         damaged or of no known type; ::TEXSURF_E_UNSUPPORTED for content that no image, or not
 *         this build, can take; `file-desc` if it contradicts `desc`; or `file-limit` past
 *         `max_bytes`
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_load(const char *path, const texsurf_load_options *options,
                                             texsurf_image **out, texsurf_error *err);

/**
 * Read a file from @p size bytes at @p data, which are not kept.
 *
 * @return as texsurf_file_load(), whose other parameters it shares
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_load_memory(const void *data, size_t size,
                                                    const texsurf_load_options *options,
                                                    texsurf_image **out, texsurf_error *err);

/**
 * Read a file from the position of @p fd, which may be a pipe. It stays open, and after success
 * stands just past the file, where the next may start. For raw data of under 16 bytes in a pipe,
 * that needs the `type` to be named.
 *
 * @return as texsurf_file_load(), whose other parameters it shares
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_load_fd(int fd, const texsurf_load_options *options,
                                                texsurf_image **out, texsurf_error *err);

/**
 * Read files of one size and format as the layers, faces or slices of one image.
 *
 * They are taken in the natural order of their paths, where "slice2" comes before "slice10" and
 * "z-1.5" before "z0.25". Names of faces, such as "posx" or "right", go +X -X +Y -Y +Z -Z.
 * ::TEXSURF_LOAD_KEEP_ORDER keeps the order given instead. The metadata is the first file's.
 *
 * @param options  its shape names the result. Without one that is `2d-layered`, or `1d-layered` or
 *                 `cube-layered` for 1D files or cubes
 * @param out      receives the image; drop it with texsurf_image_release()
 * @return as texsurf_file_load(), or `file-stack` if the files do not fit together
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_load_stack(const char *const *paths, size_t count,
                                                   const texsurf_load_options *options,
                                                   texsurf_image **out, texsurf_error *err);

/** A file whose headers have been read and checked. Use it from one thread at a time. */
typedef struct texsurf_file texsurf_file;

/**
 * Read and check a file's headers alone. texsurf_file_read() then reads the texels.
 *
 * @param options  may be NULL. Its `report` and `user` must outlive the file, since the read uses
 *                 them too
 * @param out      receives the file; close it with texsurf_file_release()
 * @return as texsurf_file_load(), except that `max_bytes` applies only to the read
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_open(const char *path, const texsurf_load_options *options,
                                             texsurf_file **out, texsurf_error *err);

/**
 * Open a file that lies in @p size bytes at @p data, which must outlive it.
 *
 * @return as texsurf_file_open(), whose other parameters it shares
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_open_memory(const void *data, size_t size,
                                                    const texsurf_load_options *options,
                                                    texsurf_file **out, texsurf_error *err);

/**
 * Open a file at the position of @p fd, which must outlive it and stays yours to close.
 *
 * @return as texsurf_file_open(), whose other parameters it shares
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_open_fd(int fd, const texsurf_load_options *options,
                                                texsurf_file **out, texsurf_error *err);

/** Close the file. Images that were read from it live on. @since 0.1 */
TEXSURF_API void texsurf_file_release(texsurf_file *file);

/** What the headers say beyond the descriptor. */
typedef struct texsurf_file_info {
    uint32_t struct_size;
    texsurf_file_type type;
    texsurf_compression compression;
    uint32_t wants_mips; /**< 1 if the file stores one level and asks its reader for the rest. */
    uint64_t file_bytes; /**< 0 where a pipe does not tell. */
    uint64_t image_bytes;
    /** The format in the file's own terms, such as "B8G8R8A8_SRGB". Lives as long as the file. */
    const char *stored_format;
    /**
     * 0, or how many volumes a series has, such as a 4D scan. The descriptor is that of each, and
     * texsurf_file_select_piece() must choose one before it is read. Since 0.2.
     */
    uint32_t volumes;
    uint32_t reserved;
} texsurf_file_info;

/** Fill in @p info with what the headers say beyond the descriptor. @since 0.1 */
TEXSURF_API void texsurf_file_get_info(const texsurf_file *file, texsurf_file_info *info,
                                       size_t size);

/** Fill in @p desc with the descriptor that the image will have. @since 0.1 */
TEXSURF_API void texsurf_file_get_desc(const texsurf_file *file, texsurf_array_desc *desc,
                                       size_t size);

/**
 * Get a key of the metadata. Keys are the file's own bytes, so pass them through
 * texsurf_file_escape() before you show them.
 *
 * @return the key at @p index in sorted order, or NULL past the last
 * @since 0.1
 */
TEXSURF_API const char *texsurf_file_get_metadata_key(const texsurf_file *file, size_t index);

/**
 * Get a value of the metadata. KTX2's text values count their closing NUL in @p size.
 *
 * @return as texsurf_image_get_metadata(): the value, which the file owns, or NULL
 * @since 0.1
 */
TEXSURF_API const void *texsurf_file_get_metadata(const texsurf_file *file, const char *key,
                                                  size_t *size);

/**
 * Narrow @p file to one of its levels, without reading anything. Its descriptor and metadata become
 * the part's, and texsurf_file_read() then reads that part alone, and counts only that against
 * `max_bytes`.
 *
 * Compressed data is unpacked as far as the part. An NPY array in Fortran order, and a picture
 * named as 1D layers, are read whole.
 *
 * @return ::TEXSURF_OK, or `level-range` past the last
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_file_select_level(texsurf_file *file, uint32_t level,
                                                     texsurf_error *err);

/**
 * Narrow @p file, as texsurf_file_select_level() does, to piece @p index of its slowest axis. That
 * is a volume of a series, or else the layer, face or slice that texsurf_image_unstack() would
 * give. Each call narrows what the last one left.
 *
 * @return ::TEXSURF_OK, or `layer-range` past the last
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_file_select_piece(texsurf_file *file, uint32_t index,
                                                     texsurf_error *err);

/**
 * Read the texels into a new image. A file that was opened by descriptor leaves it just past them.
 *
 * @param out  receives the image; drop it with texsurf_image_release()
 * @return as texsurf_file_load(), or `file-seek` for a second read of a pipe
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_read(texsurf_file *file, texsurf_image **out,
                                             texsurf_error *err);

/**
 * As texsurf_file_read(), but an NPY or raw file that holds its texels just as an image does is
 * mapped. It may then be larger than memory, and only a `max_bytes` of your own limits it. Writing
 * to the image leaves the file alone. While the image lives, the file may be replaced or removed,
 * but not cut short.
 *
 * @param beside  NULL, or a path that you could save to, which is left alone. An NPY or raw file
 *                that needs converting, such as float64, big-endian or RGB data, then goes into a
 *                nameless file in that folder, which is mapped instead and goes with the image.
 *                The call waits for the conversion. If the path is a pipe or a device, or the
 *                process may not write so large a file, the image is read into memory
 * @param out     receives the image; drop it with texsurf_image_release()
 * @return as texsurf_file_read(), or ::TEXSURF_E_IO if that file cannot be made or has no room
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_file_map(texsurf_file *file, const char *beside,
                                            texsurf_image **out, texsurf_error *err);

/** Bits of texsurf_save_options::flags. */
enum {
    /** Wait until the disk has the file, so that it survives a power cut as well as a crash. */
    TEXSURF_SAVE_SYNC = 1 << 0,
    /** Give a DDS file the DX10 header even where the more widely read legacy one will do. */
    TEXSURF_SAVE_DX10 = 1 << 1,
    /**
     * Write a tensor as CSV, with a line for each run of its last axis and no header. Leave `type`
     * at 0. A path that ends in `.csv` says the same. Since 0.2.
     */
    TEXSURF_SAVE_CSV = 1 << 2,
    /** Leave out the fourth channel, for a type that takes this. Since 0.2. */
    TEXSURF_SAVE_RGB = 1 << 3,
};

/** How to write a file. NULL will do where a path gives the type. */
typedef struct texsurf_save_options {
    uint32_t struct_size;
    texsurf_file_type type;          /**< 0 is that of the path's extension. */
    texsurf_compression compression; /**< For KTX2, TIFF, NIfTI and OpenEXR. */
    /** 1 to 22 for zstd, 1 to 9 for zlib and PNG. 0 is their own default, but favours speed for a
     * PNG of over 4 MiB of texels. */
    uint32_t effort;
    texsurf_byte_order byte_order; /**< For raw data. */
    uint32_t flags;                /**< `TEXSURF_SAVE_` bits. */
    const char *name;              /**< What messages call the file, in place of its path. */
    texsurf_report *report;        /**< Gains a note for all that the file cannot hold. */
    texsurf_progress progress;
    void *user;       /**< Passed to `progress`. */
    uint32_t threads; /**< For sheets and decoding: how many may work; 0 is 1. Since 0.2. */
    uint32_t reserved;
} texsurf_save_options;

#define TEXSURF_SAVE_OPTIONS(...) TEXSURF_STRUCT(texsurf_save_options, __VA_ARGS__)

/**
 * Write an image to a file, which appears whole or not at all. One that it replaces keeps its
 * permissions, and a symbolic link is followed. Devices and pipes are written in place.
 *
 * KTX2, DDS and raw files hold every texel as it is. NPY holds level 0, with the axes layer or z,
 * y, x and channel, less those that the shape and format lack; block formats are decoded to
 * float32. PNG holds one 1D or 2D level of unsigned 8 or 16 bits as it is, and shows any other
 * image as a sheet; for a value range of your own, make the sheet first. TIFF, NIfTI and OpenEXR
 * hold layers, faces and slices, and convert a format that they lack by value, with a note.
 *
 * @param options  may be NULL if the extension of @p path names the type
 * @return ::TEXSURF_OK; ::TEXSURF_E_IO if the file cannot be written; a failure of
 *         texsurf_file_type_from_path(); `conflicting-fields` for an option that the type does not
 *         take; or `file-format` or `file-shape` for an image that it cannot hold
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_save(const texsurf_image *image, const char *path,
                                             const texsurf_save_options *options,
                                             texsurf_error *err);

/**
 * Write an image into new memory, as texsurf_file_save() would write it to a file.
 *
 * @param options  must give the `type`
 * @param data     receives the bytes, or NULL on failure; free them with texsurf_file_free()
 * @param size     receives their count
 * @return as texsurf_file_save()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_save_memory(const texsurf_image *image,
                                                    const texsurf_save_options *options,
                                                    void **data, size_t *size, texsurf_error *err);

/**
 * Write an image to @p fd, which may be a pipe and stays open.
 *
 * @param options  must give the `type`
 * @return as texsurf_file_save(). A pipe without a reader gives ::TEXSURF_E_IO, and no signal
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_save_fd(const texsurf_image *image, int fd,
                                                const texsurf_save_options *options,
                                                texsurf_error *err);

/** An image on its way to a file. Use it from one thread at a time. @since 0.2 */
typedef struct texsurf_draft texsurf_draft;

/**
 * Begin a file whose texels, all zero at first, you will fill in. If it is NPY or raw and holds
 * them just as an image does, they lie on the disk from the start, and may be larger than memory.
 *
 * @param options  as for texsurf_file_save(); its `report` and `user` must outlive the draft
 * @param out      receives the draft, or NULL on failure; drop it with texsurf_draft_release()
 * @return as texsurf_file_save(): a disk without room for such a file gives ::TEXSURF_E_IO here
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_draft_create(const texsurf_array_desc *desc, const char *path,
                                                const texsurf_save_options *options,
                                                texsurf_draft **out, texsurf_error *err);

/** Returns the image to fill in, which lasts as long as the draft. @since 0.2 */
TEXSURF_API texsurf_image *texsurf_draft_get_image(const texsurf_draft *draft);

/**
 * Put the file in its place. Until then nothing at the path changes; from then on, leave the image
 * as it is.
 *
 * @return as texsurf_file_save(), or ::TEXSURF_E_IO at a second call
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_draft_save(texsurf_draft *draft, texsurf_error *err);

/** Free @p draft, which may be NULL. One that was not saved leaves nothing behind. @since 0.2 */
TEXSURF_API void texsurf_draft_release(texsurf_draft *draft);

/** Free memory that a call in this header gave you. It accepts NULL. @since 0.1 */
TEXSURF_API void texsurf_file_free(void *data);

enum {
    TEXSURF_TENSOR_MAX_AXES = 8
};

/**
 * Numbers that are not texels, such as coordinates, samples or a kernel's buffer: an NPY array
 * with no meaning given to its axes. Sizes may be 0, and no axes at all is one number.
 */
typedef struct texsurf_tensor {
    uint32_t struct_size;
    texsurf_number number; /**< `UINT`, `SINT` or `FLOAT`. */
    uint32_t bits;         /**< 8, 16, 32 or 64. */
    uint32_t axes;
    uint64_t sizes[TEXSURF_TENSOR_MAX_AXES]; /**< Slowest axis first. */
    void *data;                              /**< Packed, in this machine's byte order. */
    uint64_t size;                           /**< Bytes at `data`. */
} texsurf_tensor;

#define TEXSURF_TENSOR(...) TEXSURF_STRUCT(texsurf_tensor, __VA_ARGS__)

/** Bits of texsurf_file_load_tensor()'s flags. */
enum {
    TEXSURF_TENSOR_FLOAT32 = 1 << 0, /**< Round numbers of any type to float32. */
    /**
     * Also read text, as rows by columns of float64: a table with commas, semicolons, tabs or
     * spaces and any header, or lists in brackets. Since 0.2, as are the next two.
     */
    TEXSURF_TENSOR_TEXT = 1 << 1,
    /** If a header names columns x, y, z, layer or lod, take just those, in that order. */
    TEXSURF_TENSOR_XYZ = 1 << 2,
    TEXSURF_TENSOR_ZYX = 1 << 3,     /**< The same, in the opposite order. */
    TEXSURF_TENSOR_FLOAT64 = 1 << 4, /**< Make float64 of numbers of any type. Since 0.2. */
};

/**
 * Read the numbers of an NPY or NPZ file, of any byte and axis order.
 *
 * @param flags    `TEXSURF_TENSOR_` bits
 * @param options  may be NULL. Fields that describe images or raw data must be 0
 * @param tensor   is filled in; free its `data` with texsurf_file_free()
 * @return as texsurf_file_load(); `file-array` if an NPZ file's array is not named or not there; or
 *         `file-text` for text that is no table
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_load_tensor(const char *path, uint32_t flags,
                                                    const texsurf_load_options *options,
                                                    texsurf_tensor *tensor, size_t size,
                                                    texsurf_error *err);

/**
 * Read numbers from the position of @p fd, which stays open.
 *
 * @return as texsurf_file_load_tensor(), whose other parameters it shares
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_load_tensor_fd(int fd, uint32_t flags,
                                                       const texsurf_load_options *options,
                                                       texsurf_tensor *tensor, size_t size,
                                                       texsurf_error *err);

/**
 * Read numbers from @p data_size bytes at @p data, which are not kept.
 *
 * @return as texsurf_file_load_tensor(), whose other parameters it shares
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_file_load_tensor_memory(const void *data, size_t data_size,
                                                           uint32_t flags,
                                                           const texsurf_load_options *options,
                                                           texsurf_tensor *tensor, size_t size,
                                                           texsurf_error *err);

/**
 * Write @p tensor as NPY with exactly its axes, as raw data or as CSV. The file appears whole or
 * not at all.
 *
 * @return as texsurf_file_save(), or `memory-bounds` if the tensor's `size` is too small for its
 *         axes
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_save_tensor(const texsurf_tensor *tensor, const char *path,
                                                    const texsurf_save_options *options,
                                                    texsurf_error *err);

/**
 * Write @p tensor to @p fd, which may be a pipe and stays open.
 *
 * @param options  must give the `type`, or ::TEXSURF_SAVE_CSV
 * @return as texsurf_file_save_tensor()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_file_save_tensor_fd(const texsurf_tensor *tensor, int fd,
                                                       const texsurf_save_options *options,
                                                       texsurf_error *err);

/**
 * Make @p size bytes of a name or of metadata safe for a terminal and valid as UTF-8. Control
 * characters, marks that reorder text and bytes that are not UTF-8 become `\xNN`; a backslash is
 * doubled.
 *
 * @param out  receives what fits in @p out_size bytes, with a closing NUL
 * @return the length of the whole, as from snprintf(). It is at most four times @p size
 * @since 0.1
 */
TEXSURF_API size_t texsurf_file_escape(const void *text, size_t size, char *out, size_t out_size);

TEXSURF_END_DECLS

#endif
