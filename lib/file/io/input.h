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
    void *read_ahead;             /* The head, if it is ours to free. */
    uint64_t capacity, most_kept; /* The room for that head: now, and at most. */
    bool is_last;                 /* Nothing follows the content, so a pipe may be read past it. */
    int fd;
    bool owns_fd;
    bool seekable;
    uint64_t base;     /* Where byte 0 is in a seekable fd. */
    uint64_t position; /* The next byte that a pipe will give. */
    uint64_t end;      /* Of the furthest range that was expected, and so of the content. */
    /* What gzip unpacks is read as a pipe is. */
    struct txs_gzip *gzip;
    struct txs_input *packed;
    bool is_deflated; /* Else `packed`, if any, holds these bytes as they are. */
} txs_input;

/* Close the input even if this fails. */
texsurf_status txs_input_open(txs_input *input, const txs_origin *origin, texsurf_error *err);
void txs_input_close(txs_input *input);

/* A file within a zip archive. */
typedef struct txs_zip_member {
    uint64_t offset; /* Of its data. */
    uint64_t packed_size, size;
    uint32_t checksum;
    bool deflated;
} txs_zip_member;

/* From now on, read what the member unpacks to; or without one, the input, which is gzip. */
texsurf_status txs_input_unpack(txs_input *input, const txs_zip_member *member, texsurf_error *err);

/* Keep up to so many bytes of a pipe, for a type that is not read in order. */
void txs_input_keep(txs_input *input, uint64_t bytes);

/* Read a pipe up to that byte, or as far as its start is kept, which may show where it ends. */
texsurf_status txs_input_read_ahead(txs_input *input, uint64_t end, texsurf_error *err);

/* Leave a caller's descriptor just past the content. */
texsurf_status txs_input_finish(txs_input *input, texsurf_error *err);

/* Refuse a range, which the message calls `what`, that is known to pass the end. */
texsurf_status txs_input_expect(txs_input *input, uint64_t offset, uint64_t size, const char *what,
                                texsurf_error *err);

/* Take a pipe most of the way to `offset`, and add that way to the job, since it may be long. */
texsurf_status txs_input_approach(txs_input *input, uint64_t offset, txs_job *job,
                                  texsurf_error *err);

/* Read the whole of a range, or fail. */
texsurf_status txs_input_read(txs_input *input, uint64_t offset, void *data, uint64_t size,
                              const char *what, texsurf_error *err);

/* Read what there is of a range, which does not count as content. */
texsurf_status txs_input_peek(txs_input *input, uint64_t offset, void *data, uint64_t size,
                              uint64_t *done, texsurf_error *err);

/* As txs_input_read, into new memory with a NUL after the bytes. It may have `most` bytes. */
texsurf_status txs_input_read_copy(txs_input *input, uint64_t offset, uint64_t size, uint64_t most,
                                   const char *what, char **out, texsurf_error *err);

/* Reads, in order, content whose length shows only at its end. Set `input`, and `end` to a start.
 */
typedef struct txs_cursor {
    txs_input *input;
    const unsigned char *next;
    size_t left;
    uint64_t end; /* Of the bytes in the buffer. */
    unsigned char buffer[32 << 10];
} txs_cursor;

static inline uint64_t txs_cursor_position(const txs_cursor *cursor)
{
    return cursor->end - cursor->left;
}

/* If no byte is left, fetch some. Where the input has ended, the first leaves none and the second
 * fails. */
texsurf_status txs_cursor_fill(txs_cursor *cursor, texsurf_error *err);
texsurf_status txs_cursor_need(txs_cursor *cursor, const char *what, texsurf_error *err);

/* The content ends at the cursor. */
texsurf_status txs_cursor_finish(txs_cursor *cursor, texsurf_error *err);

#endif
