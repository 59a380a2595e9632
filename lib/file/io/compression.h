/* zstd and zlib streams, a chunk at a time. */
#ifndef TXS_FILE_IO_COMPRESSION_H
#define TXS_FILE_IO_COMPRESSION_H

#include "file/io/input.h"
#include "file/io/output.h"

/* 0 for no compression. */
uint32_t txs_compression_max_effort(texsurf_compression compression);

/* Whether any stream of packed_size bytes can unpack to so many. */
bool txs_compression_can_reach(texsurf_compression compression, uint64_t packed_size,
                               uint64_t size);

/* A compressed range of a file, and the memory that it must fill exactly. */
typedef struct txs_packed {
    texsurf_compression compression;
    const char *what; /* Its name in messages. */
    uint64_t offset, packed_size;
    void *data;
    uint64_t size;
    uint64_t before, after; /* What the stream unpacks to around that, where a part is wanted. */
} txs_packed;

texsurf_status txs_decompress(const txs_packed *packed, txs_input *input, txs_job *job,
                              texsurf_error *err);

/* By the compression and the effort of the options. */
texsurf_status txs_compress(const texsurf_save_options *options, const void *data, uint64_t size,
                            txs_output *output, txs_job *job, texsurf_error *err);

#endif
