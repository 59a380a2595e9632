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

/*
 * The start of a pipe is read ahead, so a short one is as good as memory. The rest of a long one
 * can only be read in order, and its size is unknown.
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
} txs_input;

/* Close the input even if this fails. */
texsurf_status txs_input_open(txs_input *input, const txs_origin *origin, texsurf_error *err);
void txs_input_close(txs_input *input);

/* Refuse a range, which the message calls `what`, that is known to pass the end. */
texsurf_status txs_input_expect(const txs_input *input, uint64_t offset, uint64_t size,
                                const char *what, texsurf_error *err);

/* Read the whole of a range, or fail. */
texsurf_status txs_input_read(txs_input *input, uint64_t offset, void *data, uint64_t size,
                              const char *what, texsurf_error *err);

/* As txs_input_read, into new memory with a NUL after the bytes. For headers, of bounded size. */
texsurf_status txs_input_read_copy(txs_input *input, uint64_t offset, uint64_t size,
                                   const char *what, char **out, texsurf_error *err);

#endif
