/* Bytes to read, from memory, a file or a pipe. */
#ifndef TXS_FILE_IO_INPUT_H
#define TXS_FILE_IO_INPUT_H

#include "file/io/job.h"

/* Where a public call says that the bytes are. */
typedef struct txs_origin {
    enum {
        TXS_FROM_PATH,
        TXS_FROM_FD,
        TXS_FROM_MEMORY
    } kind;
    const char *path;
    int fd;
    const void *data;
    size_t size;
    texsurf_shape raw_shape; /* For raw data whose descriptor has none. */
} txs_origin;

#define TXS_UNKNOWN_SIZE UINT64_MAX

/* What a header may take, however low the caller's limit for an image is. */
#define TXS_MAX_HEADER_BYTES (UINT64_C(64) << 20)

/*
 * The start of a pipe is kept, so a short file in one is as good as memory. The rest of a long one
 * can only be read in order. No byte is taken from a pipe until a range that holds it is expected.
 */
typedef struct txs_input {
    uint64_t size;
    const unsigned char *head; /* The first bytes, or all of them, where they are in memory. */
    uint64_t head_size;
    void *read_ahead; /* The head, if it is ours to free. */
    int fd;
    bool owns_fd;
    bool seekable;
    uint64_t base;     /* Where byte 0 is in a seekable fd. */
    uint64_t position; /* The next byte that a pipe will give. */
    uint64_t end;      /* Of the furthest range that was expected, and so of the content. */
} txs_input;

/* Close the input even if this fails. */
texsurf_status txs_input_open(txs_input *input, const txs_origin *origin, texsurf_error *err);
void txs_input_close(txs_input *input);

/* Read a pipe up to that byte, or as far as its start is kept, which may show where it ends. */
texsurf_status txs_input_read_ahead(txs_input *input, uint64_t end, texsurf_error *err);

/* Leave a caller's descriptor just past the content. */
texsurf_status txs_input_finish(txs_input *input, texsurf_error *err);

/* Refuse a range, which the message calls `what`, that is known to pass the end. */
texsurf_status txs_input_expect(txs_input *input, uint64_t offset, uint64_t size, const char *what,
                                texsurf_error *err);

/* Read the whole of a range, or fail. */
texsurf_status txs_input_read(txs_input *input, uint64_t offset, void *data, uint64_t size,
                              const char *what, texsurf_error *err);

/* As txs_input_read, into new memory with a NUL after the bytes. It may have `most` bytes. */
texsurf_status txs_input_read_copy(txs_input *input, uint64_t offset, uint64_t size, uint64_t most,
                                   const char *what, char **out, texsurf_error *err);

#endif
