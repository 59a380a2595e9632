/* Bytes to write: to memory, to a descriptor, or to a path that changes all at once. */
#ifndef TXS_FILE_IO_OUTPUT_H
#define TXS_FILE_IO_OUTPUT_H

#include "file/io/job.h"

typedef struct txs_output {
    int fd; /* Negative for memory. */
    bool owns_fd;
    unsigned char *memory;
    uint64_t size; /* Bytes written so far. */
    uint64_t capacity;
    char *path;         /* What the file will replace; NULL if it is written in place. */
    char *temporary;    /* The file's name until then; NULL while it has none. */
    const char *mapped; /* NULL, or the file in memory: bytes from there are written already. */
} txs_output;

#define TXS_MEMORY_OUTPUT ((txs_output){.fd = -1})

/* Close the output even if this fails. */
texsurf_status txs_output_open(txs_output *output, const char *path, texsurf_error *err);

texsurf_status txs_output_write(txs_output *output, const void *data, uint64_t size,
                                texsurf_error *err);

/* Go to that byte of an output that has a `path`, to write over what is there. */
texsurf_status txs_output_seek(txs_output *output, uint64_t offset, texsurf_error *err);

/* Write anywhere in an output that is memory or has a `path`. Its size grows to hold the bytes. */
texsurf_status txs_output_write_at(txs_output *output, uint64_t offset, const void *data,
                                   uint64_t size, texsurf_error *err);

/* Read back what was written to such an output. */
bool txs_output_read_at(const txs_output *output, uint64_t offset, void *data, uint64_t size);

/* Put the finished file in its place. */
texsurf_status txs_output_commit(txs_output *output, bool sync, texsurf_error *err);

/* Take away the temporary name, if the file has one, so that it goes when its last user does. */
void txs_output_unlink(txs_output *output);

/* Free the output, and remove a file that was not committed. */
void txs_output_close(txs_output *output);

#endif
