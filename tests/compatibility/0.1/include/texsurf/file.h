/* What <texsurf/file.h> declared in release 0.1.0, without its comments. Never change it. */
#ifndef TEXSURF_FILE_H
#define TEXSURF_FILE_H

#include <texsurf/texsurf.h>
typedef uint32_t texsurf_file_type;
enum {
    TEXSURF_FILE_NONE = 0,
    TEXSURF_FILE_PNG = 1,
    TEXSURF_FILE_NPY = 2,
    TEXSURF_FILE_KTX2 = 3,
    TEXSURF_FILE_DDS = 4,
    TEXSURF_FILE_RAW = 5,
};
const char *texsurf_file_type_get_name(texsurf_file_type type);
texsurf_status texsurf_file_type_from_name(const char *name, texsurf_file_type *out,
                                           texsurf_error *err);
texsurf_status texsurf_file_type_from_path(const char *path, texsurf_file_type *out,
                                           texsurf_error *err);
typedef uint32_t texsurf_compression;
enum {
    TEXSURF_COMPRESSION_NONE = 0,
    TEXSURF_COMPRESSION_ZSTD = 1,
    TEXSURF_COMPRESSION_ZLIB = 2,
};
const char *texsurf_compression_get_name(texsurf_compression compression);
texsurf_status texsurf_compression_from_name(const char *name, texsurf_compression *out,
                                             texsurf_error *err);
typedef uint32_t texsurf_byte_order;
enum {
    TEXSURF_BYTE_ORDER_LITTLE = 0,
    TEXSURF_BYTE_ORDER_BIG = 1,
};
typedef int (*texsurf_progress)(void *user, uint64_t done, uint64_t total);
#define TEXSURF_DEFAULT_MAX_BYTES 0x400000000ULL
enum {
    TEXSURF_LOAD_KEEP_ORDER = 1 << 0,
};
typedef struct texsurf_load_options {
    uint32_t struct_size;
    texsurf_file_type type;
    const texsurf_array_desc *desc;
    uint64_t offset;
    texsurf_byte_order byte_order;
    uint32_t channels;
    uint32_t flags;
    uint32_t reserved;
    uint64_t max_bytes;
    const char *name;
    texsurf_report *report;
    texsurf_progress progress;
    void *user;
} texsurf_load_options;
#define TEXSURF_LOAD_OPTIONS(...) TEXSURF_STRUCT(texsurf_load_options, __VA_ARGS__)
texsurf_status texsurf_file_load(const char *path, const texsurf_load_options *options,
                                 texsurf_image **out, texsurf_error *err);
texsurf_status texsurf_file_load_memory(const void *data, size_t size,
                                        const texsurf_load_options *options, texsurf_image **out,
                                        texsurf_error *err);
texsurf_status texsurf_file_load_fd(int fd, const texsurf_load_options *options,
                                    texsurf_image **out, texsurf_error *err);
texsurf_status texsurf_file_load_stack(const char *const *paths, size_t count,
                                       const texsurf_load_options *options, texsurf_image **out,
                                       texsurf_error *err);
typedef struct texsurf_file texsurf_file;
texsurf_status texsurf_file_open(const char *path, const texsurf_load_options *options,
                                 texsurf_file **out, texsurf_error *err);
texsurf_status texsurf_file_open_memory(const void *data, size_t size,
                                        const texsurf_load_options *options, texsurf_file **out,
                                        texsurf_error *err);
texsurf_status texsurf_file_open_fd(int fd, const texsurf_load_options *options, texsurf_file **out,
                                    texsurf_error *err);
void texsurf_file_release(texsurf_file *file);
typedef struct texsurf_file_info {
    uint32_t struct_size;
    texsurf_file_type type;
    texsurf_compression compression;
    uint32_t wants_mips;
    uint64_t file_bytes;
    uint64_t image_bytes;
    const char *stored_format;
} texsurf_file_info;
void texsurf_file_get_info(const texsurf_file *file, texsurf_file_info *info, size_t size);
void texsurf_file_get_desc(const texsurf_file *file, texsurf_array_desc *desc, size_t size);
const char *texsurf_file_get_metadata_key(const texsurf_file *file, size_t index);
const void *texsurf_file_get_metadata(const texsurf_file *file, const char *key, size_t *size);
texsurf_status texsurf_file_read(texsurf_file *file, texsurf_image **out, texsurf_error *err);
enum {
    TEXSURF_SAVE_SYNC = 1 << 0,
    TEXSURF_SAVE_DX10 = 1 << 1,
};
typedef struct texsurf_save_options {
    uint32_t struct_size;
    texsurf_file_type type;
    texsurf_compression compression;
    uint32_t effort;
    texsurf_byte_order byte_order;
    uint32_t flags;
    const char *name;
    texsurf_report *report;
    texsurf_progress progress;
    void *user;
} texsurf_save_options;
#define TEXSURF_SAVE_OPTIONS(...) TEXSURF_STRUCT(texsurf_save_options, __VA_ARGS__)
texsurf_status texsurf_file_save(const texsurf_image *image, const char *path,
                                 const texsurf_save_options *options, texsurf_error *err);
texsurf_status texsurf_file_save_memory(const texsurf_image *image,
                                        const texsurf_save_options *options, void **data,
                                        size_t *size, texsurf_error *err);
texsurf_status texsurf_file_save_fd(const texsurf_image *image, int fd,
                                    const texsurf_save_options *options, texsurf_error *err);
void texsurf_file_free(void *data);
enum {
    TEXSURF_TENSOR_MAX_AXES = 8
};
typedef struct texsurf_tensor {
    uint32_t struct_size;
    texsurf_number number;
    uint32_t bits;
    uint32_t axes;
    uint64_t sizes[TEXSURF_TENSOR_MAX_AXES];
    void *data;
    uint64_t size;
} texsurf_tensor;
#define TEXSURF_TENSOR(...) TEXSURF_STRUCT(texsurf_tensor, __VA_ARGS__)
enum {
    TEXSURF_TENSOR_FLOAT32 = 1 << 0,
};
texsurf_status texsurf_file_load_tensor(const char *path, uint32_t flags,
                                        const texsurf_load_options *options, texsurf_tensor *tensor,
                                        size_t size, texsurf_error *err);
texsurf_status texsurf_file_load_tensor_fd(int fd, uint32_t flags,
                                           const texsurf_load_options *options,
                                           texsurf_tensor *tensor, size_t size, texsurf_error *err);
texsurf_status texsurf_file_save_tensor(const texsurf_tensor *tensor, const char *path,
                                        const texsurf_save_options *options, texsurf_error *err);
texsurf_status texsurf_file_save_tensor_fd(const texsurf_tensor *tensor, int fd,
                                           const texsurf_save_options *options, texsurf_error *err);
size_t texsurf_file_escape(const void *text, size_t size, char *out, size_t out_size);

#endif
