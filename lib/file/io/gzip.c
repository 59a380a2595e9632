#include "file/io/gzip.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    WINDOW_BITS = 16 + MAX_WBITS, /* 16 asks for gzip's header and checksum. */
    MEMORY_LEVEL = 8,
};

struct txs_gzip {
    z_stream zlib;
    txs_output *output;    /* NULL when unpacking. */
    bool ended;            /* The last step finished a member. */
    txs_zip_member member; /* What is left of it, or all zeros for gzip. */
    uLong checksum;        /* Of the rest of it. */
    txs_cursor cursor;     /* When packing, only its buffer is used. */
};

static texsurf_status start(txs_input *input, txs_output *output, int effort, txs_gzip **out,
                            texsurf_error *err)
{
    txs_gzip *gzip = calloc(1, sizeof *gzip);
    if (!gzip || (output ? deflateInit2(&gzip->zlib, effort, Z_DEFLATED, WINDOW_BITS, MEMORY_LEVEL,
                                        Z_DEFAULT_STRATEGY)
                         : inflateInit2(&gzip->zlib, WINDOW_BITS)) != Z_OK) {
        free(gzip);
        return txs_fail(err, TEXSURF_E_NOMEM, "out of host memory for gzip");
    }
    gzip->cursor.input = input;
    gzip->output = output;
    *out = gzip;
    return TEXSURF_OK;
}

texsurf_status txs_gzip_open(txs_input *packed, const txs_zip_member *member, txs_gzip **out,
                             texsurf_error *err)
{
    TXS_TRY(start(packed, NULL, 0, out, err));
    if (member) {
        (*out)->member = *member;
        (*out)->cursor.end = member->offset;
        inflateReset2(&(*out)->zlib, -MAX_WBITS); /* Zip keeps the header and checksum apart. */
    }
    return TEXSURF_OK;
}

texsurf_status txs_gzip_create(txs_output *packed, uint32_t effort, txs_gzip **out,
                               texsurf_error *err)
{
    return start(NULL, packed, effort ? (int)effort : Z_BEST_SPEED, out, err);
}

void txs_gzip_destroy(txs_gzip *gzip)
{
    if (gzip)
        (gzip->output ? deflateEnd : inflateEnd)(&gzip->zlib);
    free(gzip);
}

/* Unpack what the cursor has, and add what comes of it to *done. */
static texsurf_status unpack(txs_gzip *gzip, unsigned char *data, uint64_t size, uint64_t *done,
                             texsurf_error *err)
{
    z_stream *zlib = &gzip->zlib;
    txs_cursor *cursor = &gzip->cursor;
    TXS_TRY(txs_cursor_need(cursor, "the packed data", err));
    zlib->next_in = cursor->next;
    zlib->avail_in = (uInt)cursor->left;
    zlib->next_out = data;
    zlib->avail_out = (uInt)TXS_MIN(size, TXS_CHUNK_BYTES);
    int result = inflate(zlib, Z_NO_FLUSH);
    cursor->next = zlib->next_in;
    cursor->left = zlib->avail_in;
    *done += (uint64_t)(zlib->next_out - data);
    gzip->ended = result == Z_STREAM_END;
    if (result == Z_OK || result == Z_STREAM_END)
        return TEXSURF_OK;
    if (result == Z_MEM_ERROR)
        return txs_fail(err, TEXSURF_E_NOMEM, "out of host memory for gzip");
    return txs_fail_rule(err, TEXSURF_RULE_FILE_DATA,
                         "the %s data is damaged near byte %" PRIu64 ": %s",
                         gzip->member.offset ? "zip" : "gzip", txs_cursor_position(cursor),
                         zlib->msg ? zlib->msg : zError(result));
}

static texsurf_status read_member(txs_gzip *gzip, unsigned char *data, uint64_t size,
                                  uint64_t *done, texsurf_error *err)
{
    txs_cursor *cursor = &gzip->cursor;
    txs_zip_member *member = &gzip->member;
    size = TXS_MIN(size, member->size);
    *done = 0;
    if (!member->deflated) {
        TXS_TRY(txs_input_read(cursor->input, cursor->end, data, size, "the array", err));
        cursor->end += size;
        *done = size;
    }
    while (*done < size && !gzip->ended)
        TXS_TRY(unpack(gzip, data + *done, size - *done, done, err));
    gzip->checksum = crc32_z(gzip->checksum, data, *done);
    member->size -= *done;
    if (*done == size && (member->size > 0 || gzip->checksum == member->checksum))
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_FILE_DATA,
                         "the zip data from byte %" PRIu64 " is damaged: it has a wrong %s",
                         member->offset, *done < size ? "length" : "checksum");
}

texsurf_status txs_gzip_read(txs_gzip *gzip, void *data, uint64_t size, uint64_t *done,
                             texsurf_error *err)
{
    if (gzip->member.offset)
        return read_member(gzip, data, size, done, err);
    txs_cursor *cursor = &gzip->cursor;
    for (*done = 0; *done < size;) {
        if (gzip->ended) {
            /* Some tools pack a file as many members, one after another. */
            TXS_TRY(txs_cursor_fill(cursor, err));
            if (cursor->left == 0 || *cursor->next != TXS_GZIP_MAGIC[0])
                break;
            inflateReset(&gzip->zlib);
        }
        TXS_TRY(unpack(gzip, (unsigned char *)data + *done, size - *done, done, err));
    }
    return TEXSURF_OK;
}

texsurf_status txs_gzip_read_end(txs_gzip *gzip, texsurf_error *err)
{
    unsigned char rest[4096];
    for (uint64_t done = 0; !gzip->ended && !gzip->member.offset;)
        TXS_TRY(unpack(gzip, rest, sizeof rest, &done, err));
    TXS_TRY(txs_cursor_finish(&gzip->cursor, err));
    return txs_input_finish(gzip->cursor.input, err);
}

static texsurf_status pack(txs_gzip *gzip, int flush, texsurf_error *err)
{
    z_stream *zlib = &gzip->zlib;
    unsigned char *buffer = gzip->cursor.buffer;
    do {
        zlib->next_out = buffer;
        zlib->avail_out = sizeof gzip->cursor.buffer;
        deflate(zlib, flush);
        TXS_TRY(txs_output_write(gzip->output, buffer, (uint64_t)(zlib->next_out - buffer), err));
    } while (zlib->avail_out == 0);
    return TEXSURF_OK;
}

texsurf_status txs_gzip_write(txs_gzip *gzip, const void *data, uint32_t size, texsurf_error *err)
{
    gzip->zlib.next_in = data;
    gzip->zlib.avail_in = size;
    return pack(gzip, Z_NO_FLUSH, err);
}

texsurf_status txs_gzip_write_end(txs_gzip *gzip, texsurf_error *err)
{
    return pack(gzip, Z_FINISH, err);
}
