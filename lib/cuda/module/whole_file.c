#include "cuda/module/whole_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    PIPE_CAPACITY = 64 << 10,
    MAX_BYTES = 1 << 30
};

static texsurf_status fail_io(const char *path, texsurf_error *err)
{
    return txs_fail(err, TEXSURF_E_IO, "cannot read %.800s: %s", path, strerror(errno));
}

static texsurf_status read_all(FILE *file, const char *path, char **data, size_t *size,
                               texsurf_error *err)
{
    /* A byte to spare shows that the end was reached, and takes the NUL. */
    struct stat status;
    bool has_size = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    for (uint64_t capacity = has_size ? (uint64_t)status.st_size + 1 : PIPE_CAPACITY;
         capacity <= MAX_BYTES; capacity *= 2) {
        char *grown = realloc(*data, capacity);
        if (!grown)
            return txs_fail_nomem(err, capacity);
        *data = grown;
        *size += fread(grown + *size, 1, capacity - *size, file);
        if (ferror(file))
            return fail_io(path, err);
        if (*size < capacity) {
            grown[*size] = '\0';
            return TEXSURF_OK;
        }
    }
    return txs_fail_rule(err, TEXSURF_RULE_MODULE_CONTENT,
                         "%.800s has 1 GiB or more, which is too much for code: check the name",
                         path);
}

texsurf_status txs_read_whole_file(const char *path, char **data, size_t *size, texsurf_error *err)
{
    *data = NULL;
    *size = 0;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail_io(path, err);
    texsurf_status status = read_all(file, path, data, size, err);
    fclose(file);
    if (status != TEXSURF_OK) {
        free(*data);
        *data = NULL;
    }
    return status;
}
