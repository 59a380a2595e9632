#include "file/io/input.h"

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
static texsurf_status read_some(txs_input *input, uint64_t offset, unsigned char *data,
                                uint64_t size, uint64_t *done, texsurf_error *err)
{
    for (*done = 0; *done < size;) {
        ssize_t count = input->seekable ? pread(input->fd, data + *done, size - *done,
                                                (off_t)(input->base + offset + *done))
                                        : read(input->fd, data + *done, size - *done);
        if (count == 0) {
            input->size = offset + *done;
            break;
        }
        if (count > 0)
            *done += (uint64_t)count;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = input->fd, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return txs_fail_errno(err, "read");
    }
    input->position = offset + *done;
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

    input->head = input->read_ahead = malloc(READ_AHEAD_BYTES);
    return input->read_ahead ? TEXSURF_OK : txs_fail_nomem(err, READ_AHEAD_BYTES);
}

texsurf_status txs_input_read_ahead(txs_input *input, uint64_t end, texsurf_error *err)
{
    end = TXS_MIN(TXS_MIN(end, input->size), READ_AHEAD_BYTES);
    if (!input->read_ahead || end <= input->head_size)
        return TEXSURF_OK;
    uint64_t done;
    texsurf_status status =
        read_some(input, input->head_size, (unsigned char *)input->read_ahead + input->head_size,
                  end - input->head_size, &done, err);
    input->head_size += done;
    return status;
}

texsurf_status txs_input_open(txs_input *input, const txs_origin *origin, texsurf_error *err)
{
    *input = (txs_input){.size = TXS_UNKNOWN_SIZE, .fd = origin->fd};
    if (origin->kind == TXS_FROM_MEMORY) {
        if (!origin->data && origin->size > 0)
            return txs_fail_null(err, "data");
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

void txs_input_close(txs_input *input)
{
    if (input->owns_fd)
        close(input->fd);
    free(input->read_ahead);
}

texsurf_status txs_input_expect(txs_input *input, uint64_t offset, uint64_t size, const char *what,
                                texsurf_error *err)
{
    uint64_t end = size <= UINT64_MAX - offset ? offset + size : UINT64_MAX;
    TXS_TRY(txs_input_read_ahead(input, end, err));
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
                             "byte %" PRIu64 " is needed after byte %" PRIu64
                             "; a pipe cannot go back: read from a file",
                             offset, input->position);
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
    if (input->read_ahead && !input->owns_fd && input->position < input->end)
        return skip_to(input, input->end, err);
    if (input->seekable && lseek(input->fd, (off_t)(input->base + input->end), SEEK_SET) < 0)
        return txs_fail_errno(err, "read");
    return TEXSURF_OK;
}

texsurf_status txs_input_read(txs_input *input, uint64_t offset, void *data, uint64_t size,
                              const char *what, texsurf_error *err)
{
    TXS_TRY(txs_input_expect(input, offset, size, what, err));
    uint64_t copied = offset < input->head_size ? TXS_MIN(size, input->head_size - offset) : 0;
    if (copied > 0)
        memcpy(data, input->head + offset, copied);
    if (copied == size)
        return TEXSURF_OK;

    if (!input->seekable)
        TXS_TRY(skip_to(input, offset + copied, err));
    /* Only now may a pipe, or a file that has shrunk, have shown where it ends. */
    TXS_TRY(txs_input_expect(input, offset, size, what, err));
    uint64_t done;
    TXS_TRY(read_some(input, offset + copied, (unsigned char *)data + copied, size - copied, &done,
                      err));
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
