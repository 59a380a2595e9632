/**
 * @file
 * Linear memory that kernels can reach.
 */
#ifndef TEXSURF_BUFFER_H
#define TEXSURF_BUFFER_H

#include <texsurf/context.h>
#include <texsurf/format.h>

TEXSURF_BEGIN_DECLS

/** A run of bytes on the device, or pinned on the host, that the library owns or borrows. */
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

/**
 * Allocate a buffer, or reuse an idle one that has an equal descriptor. Its content is undefined.
 *
 * @param out  receives the buffer; drop it with texsurf_buffer_release()
 * @return ::TEXSURF_OK; `size-zero` or `conflicting-fields` for fields that do not suit the kind;
 *         or ::TEXSURF_E_DEVICE_NOMEM
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_buffer_create(texsurf_context *context,
                                                 const texsurf_buffer_desc *desc,
                                                 texsurf_buffer **out, texsurf_error *err);

/**
 * Borrow @p size bytes of device, managed or pinned memory.
 *
 * @param address  a `CUdeviceptr`
 * @param out      receives the buffer; drop it with texsurf_buffer_release()
 * @return ::TEXSURF_OK; `memory-kind` if the driver does not know the address; or `memory-bounds`
 *         if the allocation ends sooner
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_buffer_wrap(texsurf_context *context, uint64_t address,
                                               uint64_t size, const texsurf_loan *loan,
                                               texsurf_buffer **out, texsurf_error *err);

/** Add a reference. Returns @p buffer. @since 0.1 */
TEXSURF_API texsurf_buffer *texsurf_buffer_retain(texsurf_buffer *buffer);

/** Drop a reference. Queued work may go on using the buffer: see context.h. @since 0.1 */
TEXSURF_API void texsurf_buffer_release(texsurf_buffer *buffer);

/**
 * Drop a reference, which only the work now queued on @p stream still uses: see context.h.
 *
 * @return ::TEXSURF_OK; or `stream-context` or `capture-order`, after a plain release
 * @since 0.2
 */
TEXSURF_API texsurf_status texsurf_buffer_release_after(texsurf_buffer *buffer,
                                                        struct CUstream_st *stream,
                                                        texsurf_error *err);

/** Returns the context that the buffer belongs to. @since 0.1 */
TEXSURF_API texsurf_context *texsurf_buffer_get_context(const texsurf_buffer *buffer);

/** Fill in @p desc, with the size and the pitch that the buffer was given. @since 0.1 */
TEXSURF_API void texsurf_buffer_get_desc(const texsurf_buffer *buffer, texsurf_buffer_desc *desc,
                                         size_t size);

/** Returns the `CUdeviceptr` by which kernels reach the buffer. @since 0.1 */
TEXSURF_API uint64_t texsurf_buffer_get_address(const texsurf_buffer *buffer);

/** Returns the host's pointer to a pinned buffer, or NULL for any other. @since 0.1 */
TEXSURF_API void *texsurf_buffer_get_host(const texsurf_buffer *buffer);

/**
 * Queue a copy of @p size bytes from the host. For rows of texels, see texsurf_memory_copy().
 *
 * @param offset  bytes into the buffer
 * @param data    pageable memory can be reused on return; keep pinned memory until the work is done
 * @return ::TEXSURF_OK, or `memory-bounds` if the buffer ends sooner
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_buffer_write(texsurf_buffer *buffer, uint64_t offset,
                                                const void *data, uint64_t size,
                                                struct CUstream_st *stream, texsurf_error *err);

/**
 * Queue a copy of @p size bytes, from @p offset on, to @p data on the host. For pageable memory it
 * waits, so the bytes are there on return. For pinned memory, wait for @p stream before you look.
 *
 * @return as texsurf_buffer_write()
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_buffer_read(texsurf_buffer *buffer, uint64_t offset, void *data,
                                               uint64_t size, struct CUstream_st *stream,
                                               texsurf_error *err);

/**
 * Queue a fill of @p size bytes, from @p offset on, with @p byte.
 *
 * @return ::TEXSURF_OK, or `memory-bounds` if the buffer ends sooner
 * @since 0.1
 */
TEXSURF_API texsurf_status texsurf_buffer_clear(texsurf_buffer *buffer, uint64_t offset,
                                                uint8_t byte, uint64_t size,
                                                struct CUstream_st *stream, texsurf_error *err);

TEXSURF_END_DECLS

#endif
