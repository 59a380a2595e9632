/**
 * @file
 * Linear memory that kernels can reach.
 */
#ifndef TEXSURF_BUFFER_H
#define TEXSURF_BUFFER_H

#include <texsurf/context.h>
#include <texsurf/format.h>

TEXSURF_BEGIN_DECLS

typedef struct texsurf_buffer texsurf_buffer;

typedef uint32_t texsurf_buffer_kind;
enum {
    TEXSURF_BUFFER_DEVICE = 0,
    TEXSURF_BUFFER_PITCHED = 1, /**< Device memory in rows, padded to suit textures. */
    TEXSURF_BUFFER_PINNED = 2,  /**< Host memory that copies need not wait for. */
};

/** A pitched buffer is given by format, width and height; the others by size alone. */
typedef struct texsurf_buffer_desc {
    uint32_t struct_size;
    texsurf_buffer_kind kind;
    uint64_t size; /**< Bytes. Read back, it includes the padding of rows. */
    texsurf_format format;
    uint32_t width; /**< Texels. */
    uint32_t height;
    uint32_t pitch; /**< Bytes from row to row; 0 lets the driver choose. */
} texsurf_buffer_desc;

#define TEXSURF_BUFFER_DESC(...) TEXSURF_STRUCT(texsurf_buffer_desc, __VA_ARGS__)

/** Allocate a buffer. Its content is undefined. */
TEXSURF_API texsurf_status texsurf_buffer_create(texsurf_context *context,
                                                 const texsurf_buffer_desc *desc,
                                                 texsurf_buffer **out, texsurf_error *err);

/** Borrow @p size bytes of device, managed or pinned memory at @p address. */
TEXSURF_API texsurf_status texsurf_buffer_wrap(texsurf_context *context, uint64_t address,
                                               uint64_t size, const texsurf_loan *loan,
                                               texsurf_buffer **out, texsurf_error *err);

TEXSURF_API texsurf_buffer *texsurf_buffer_retain(texsurf_buffer *buffer);
TEXSURF_API void texsurf_buffer_release(texsurf_buffer *buffer);

/** Release it after the work now queued on @p stream, as context.h describes. @since 0.2 */
TEXSURF_API texsurf_status texsurf_buffer_release_after(texsurf_buffer *buffer,
                                                        struct CUstream_st *stream,
                                                        texsurf_error *err);

TEXSURF_API texsurf_context *texsurf_buffer_get_context(const texsurf_buffer *buffer);

/** Fill in @p size bytes of @p desc, with the buffer's size and pitch. */
TEXSURF_API void texsurf_buffer_get_desc(const texsurf_buffer *buffer, texsurf_buffer_desc *desc,
                                         size_t size);

/** The `CUdeviceptr` by which kernels reach it. */
TEXSURF_API uint64_t texsurf_buffer_get_address(const texsurf_buffer *buffer);

/** The pointer by which the host reaches a pinned buffer; NULL for the others. */
TEXSURF_API void *texsurf_buffer_get_host(const texsurf_buffer *buffer);

/** Copy bytes from the host, in stream order. For rows of texels, see texsurf_memory_copy(). */
TEXSURF_API texsurf_status texsurf_buffer_write(texsurf_buffer *buffer, uint64_t offset,
                                                const void *data, uint64_t size,
                                                struct CUstream_st *stream, texsurf_error *err);

/** Copy bytes to the host, in stream order. Pageable memory holds them on return. */
TEXSURF_API texsurf_status texsurf_buffer_read(texsurf_buffer *buffer, uint64_t offset, void *data,
                                               uint64_t size, struct CUstream_st *stream,
                                               texsurf_error *err);

/** Set @p size bytes to @p byte, in stream order. */
TEXSURF_API texsurf_status texsurf_buffer_clear(texsurf_buffer *buffer, uint64_t offset,
                                                uint8_t byte, uint64_t size,
                                                struct CUstream_st *stream, texsurf_error *err);

TEXSURF_END_DECLS

#endif
