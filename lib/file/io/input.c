#include "file/io/input.h"

#include "file/io/compression.h"
#include "file/io/gzip.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_AHEAD_BYTES = 16 << 20
};

/* Read up to the end of the data, and say how far that was. */
static texsurf_status read_fd(const txs_input *input, uint64_t offset, unsigned char *data,
                              uint64_t size, uint64_t *done, texsurf_error *err)
{
    for (*done = 0; *done < size;) {
        ssize_t count = input->seekable ? pread(input->fd, data + *done, size - *done,
                                                (off_t)(input->base + offset + *done))
                                        : read(input->fd, data + *done, size - *done);
        if (count == 0)
            break;
        if (count > 0)
            *done += (uint64_t)count;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = input->fd, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return txs_fail_errno(err, "read");
    }
    return TEXSURF_OK;
}

static texsurf_status read_some(txs_input *input, uint64_t offset, unsigned char *data,
                                uint64_t size, uint64_t *done, texsurf_error *err)
{
    texsurf_status status = input->gzip ? txs_gzip_read(input->gzip, data, size, done, err)
                                        : read_fd(input, offset, data, size, done, err);
    input->position = offset + *done;
    if (status == TEXSURF_OK && *done < size)
        input->size = input->position;
    return status;
}

static texsurf_status grow_head(txs_input *input, uint64_t capacity, texsurf_error *err)
{
    void *grown = realloc(input->read_ahead, capacity);
    if (!grown)
        return txs_fail_nomem(err, capacity);
    input->head = input->read_ahead = grown;
    input->capacity = capacity;
    return TEXSURF_OK;
}

static texsurf_status measure_fd(txs_input *input, texsurf_error *err)
{
    struct stat status;
    if (fstat(input->fd, &status) != 0)
        return txs_fail_errno(err, "read");
    off_t base = lseek(input->fd, 0, SEEK_CUR);
    if (S_ISREG(status.st_mode) && base >= 0 && status.st_size > base) {
        input->seekable = true;
        input->base = (uint64_t)base;
        input->size = (uint64_t)(status.st_size - base);
        return TEXSURF_OK;
    }

    return grow_head(input, READ_AHEAD_BYTES, err);
}

void txs_input_keep(txs_input *input, uint64_t bytes)
{
    input->most_kept = TXS_MAX(input->most_kept, bytes);
}

texsurf_status txs_input_read_ahead(txs_input *input, uint64_t end, texsurf_error *err)
{
    end = TXS_MIN(end, input->most_kept);
    /* The head grows with what has come, so that a false size in a header costs no memory. */
    while (input->read_ahead && input->head_size < TXS_MIN(end, input->size)) {
        if (input->head_size == input->capacity)
            TXS_TRY(grow_head(input, input->capacity + input->capacity / 2, err));
        uint64_t done;
        texsurf_status status = read_some(
            input, input->head_size, (unsigned char *)input->read_ahead + input->head_size,
            TXS_MIN(end, input->capacity) - input->head_size, &done, err);
        input->head_size += done;
        TXS_TRY(status);
    }
    return TEXSURF_OK;
}

texsurf_status txs_input_open(txs_input *input, const txs_origin *origin, texsurf_error *err)
{
    *input = (txs_input){.size = TXS_UNKNOWN_SIZE, .most_kept = READ_AHEAD_BYTES, .fd = origin->fd};
    if (origin->kind == TXS_FROM_MEMORY) {
        if (!origin->data && origin->size > 0)
            return txs_fail_null(err, "data");
        input->fd = -1;
        input->head = origin->data;
        input->size = input->head_size = origin->size;
        return TEXSURF_OK;
    }
    if (origin->kind == TXS_FROM_PATH) {
        input->fd = open(origin->path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
        if (input->fd < 0)
            return txs_fail_errno(err, "open");
        input->owns_fd = true;
    }
    return measure_fd(input, err);
}

texsurf_status txs_input_unpack(txs_input *input, const txs_zip_member *member, texsurf_error *err)
{
    txs_input *packed = malloc(sizeof *packed);
    if (!packed)
        return txs_fail_nomem(err, sizeof *packed);
    *packed = *input;
    *input = (txs_input){.size = member ? member->size : TXS_UNKNOWN_SIZE,
                         .most_kept = READ_AHEAD_BYTES,
                         .fd = -1,
                         .is_last = packed->is_last || packed->size != TXS_UNKNOWN_SIZE,
                         .is_deflated = !member || member->deflated,
                         .packed = packed};
    TXS_TRY(txs_gzip_open(packed, member, &input->gzip, err));
    return grow_head(input, READ_AHEAD_BYTES, err);
}

static void close_layer(txs_input *input)
{
    if (input->owns_fd)
        close(input->fd);
    free(input->read_ahead);
}

void txs_input_close(txs_input *input)
{
    close_layer(input);
    txs_gzip_destroy(input->gzip);
    if (input->packed)
        close_layer(input->packed);
    free(input->packed);
}

texsurf_status txs_input_expect(txs_input *input, uint64_t offset, uint64_t size, const char *what,
                                texsurf_error *err)
{
    uint64_t end = size <= UINT64_MAX - offset ? offset + size : UINT64_MAX;
    /* A packed length bounds the content without unpacking it, of which a part may be wanted. */
    if (!input->packed || input->packed->size == TXS_UNKNOWN_SIZE)
        TXS_TRY(txs_input_read_ahead(input, end, err));
    if (input->packed && input->size == TXS_UNKNOWN_SIZE &&
        !txs_compression_can_reach(TEXSURF_COMPRESSION_ZLIB, input->packed->size, end))
        return txs_fail_rule(err, TEXSURF_RULE_FILE_TRUNCATED,
                             "the file is truncated: it ends at byte %" PRIu64
                             ", too soon for any compression of %s (%" PRIu64 " bytes)",
                             input->packed->size, what, size);
    if (offset <= input->size && size <= input->size - offset) {
        input->end = TXS_MAX(input->end, end);
        return TEXSURF_OK;
    }
    return txs_fail_rule(err, TEXSURF_RULE_FILE_TRUNCATED,
                         "the file is truncated: it ends at byte %" PRIu64 ", short of %s (%" PRIu64
                         " bytes from byte %" PRIu64 ")",
                         input->size, what, size, offset);
}

static texsurf_status skip_to(txs_input *input, uint64_t offset, texsurf_error *err)
{
    if (offset < input->position)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_SEEK,
                             "byte %" PRIu64 " is needed after byte %" PRIu64 "; %s", offset,
                             input->position,
                             input->gzip ? "gzip cannot go back: unpack the file with gunzip"
                                         : "a pipe cannot go back: read from a file");
    unsigned char skipped[4096];
    while (input->position < TXS_MIN(offset, input->size)) {
        uint64_t done;
        TXS_TRY(read_some(input, input->position, skipped,
                          TXS_MIN(sizeof skipped, offset - input->position), &done, err));
    }
    return TEXSURF_OK;
}

texsurf_status txs_input_finish(txs_input *input, texsurf_error *err)
{
    /* After a part, the rest is passed over only for the sake of what may follow it. */
    const txs_input *outer = input->packed ? input->packed : input;
    if (input->read_ahead && input->position < input->end) {
        if (outer->owns_fd || outer->fd < 0)
            return TEXSURF_OK;
        TXS_TRY(skip_to(input, input->end, err));
    }
    if (input->gzip)
        return txs_gzip_read_end(input->gzip, err);
    if (input->seekable && lseek(input->fd, (off_t)(input->base + input->end), SEEK_SET) < 0)
        return txs_fail_errno(err, "read");
    return TEXSURF_OK;
}

texsurf_status txs_input_peek(txs_input *input, uint64_t offset, void *data, uint64_t size,
                              uint64_t *done, texsurf_error *err)
{
    *done = 0;
    TXS_TRY(txs_input_read_ahead(input, offset + TXS_MIN(size, UINT64_MAX - offset), err));
    size = TXS_MIN(size, input->size - TXS_MIN(offset, input->size));
    uint64_t copied = offset < input->head_size ? TXS_MIN(size, input->head_size - offset) : 0;
    if (copied > 0)
        memcpy(data, input->head + offset, copied);
    if (copied < size && !input->seekable)
        TXS_TRY(skip_to(input, offset + copied, err));
    if (copied < size && offset + copied < input->size)
        TXS_TRY(read_some(input, offset + copied, (unsigned char *)data + copied, size - copied,
                          done, err));
    *done += copied;
    return TEXSURF_OK;
}

texsurf_status txs_input_approach(txs_input *input, uint64_t offset, txs_job *job,
                                  texsurf_error *err)
{
    if (!input->read_ahead || offset <= input->position || offset > input->size)
        return TEXSURF_OK;
    uint64_t chunks = (offset - input->position) / TXS_CHUNK_BYTES;
    job->total += chunks * TXS_CHUNK_BYTES;
    for (uint64_t done = 1; chunks > 0 && done > 0; chunks--) {
        char last;
        TXS_TRY(txs_input_peek(input, input->position + TXS_CHUNK_BYTES - 1, &last, 1, &done, err));
        TXS_TRY(txs_job_advance(job, TXS_CHUNK_BYTES, err));
    }
    return TEXSURF_OK;
}

texsurf_status txs_input_read(txs_input *input, uint64_t offset, void *data, uint64_t size,
                              const char *what, texsurf_error *err)
{
    TXS_TRY(txs_input_expect(input, offset, size, what, err));
    uint64_t done;
    TXS_TRY(txs_input_peek(input, offset, data, size, &done, err));
    /* Only now may a pipe, or a file that has shrunk, have shown where it ends. */
    return txs_input_expect(input, offset, size, what, err);
}

texsurf_status txs_input_read_copy(txs_input *input, uint64_t offset, uint64_t size, uint64_t most,
                                   const char *what, char **out, texsurf_error *err)
{
    TXS_TRY(txs_input_expect(input, offset, size, what, err));
    if (size > most)
        return txs_fail_rule(err, TEXSURF_RULE_FILE_HEADER,
                             "%s at byte %" PRIu64 " has %" PRIu64 " bytes; at most %" PRIu64
                             " are read",
                             what, offset, size, most);
    char *copy = calloc(1, size + 1);
    if (!copy)
        return txs_fail_nomem(err, size + 1);
    texsurf_status status = txs_input_read(input, offset, copy, size, what, err);
    if (status == TEXSURF_OK)
        *out = copy;
    else
        free(copy);
    return status;
}

texsurf_status txs_cursor_fill(txs_cursor *cursor, texsurf_error *err)
{
    if (cursor->left > 0)
        return TEXSURF_OK;
    /* A pipe takes nothing back, and the next byte may be the content's last. */
    txs_input *input = cursor->input;
    bool may_pass_end = input->is_last || input->size != TXS_UNKNOWN_SIZE;
    uint64_t done;
    TXS_TRY(txs_input_peek(input, cursor->end, cursor->buffer,
                           may_pass_end ? sizeof cursor->buffer : 1, &done, err));
    cursor->next = cursor->buffer;
    cursor->left = done;
    cursor->end += done;
    return TEXSURF_OK;
}

texsurf_status txs_cursor_need(txs_cursor *cursor, const char *what, texsurf_error *err)
{
    TXS_TRY(txs_cursor_fill(cursor, err));
    if (cursor->left > 0)
        return TEXSURF_OK;
    return txs_fail_rule(err, TEXSURF_RULE_FILE_TRUNCATED,
                         "the file is truncated: it ends at byte %" PRIu64 ", within %s",
                         cursor->input->size, what);
}

texsurf_status txs_cursor_finish(txs_cursor *cursor, texsurf_error *err)
{
    return txs_input_expect(cursor->input, 0, txs_cursor_position(cursor), "the content", err);
}
