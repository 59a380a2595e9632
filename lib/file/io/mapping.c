#include "file/io/mapping.h"

#include "file/formats/describe.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct mapping {
    char *start;
    size_t size;
} mapping;

static void unmap(void *user)
{
    mapping *ours = user;
    if (ours->start != MAP_FAILED)
        munmap(ours->start, ours->size);
    free(ours);
}

texsurf_image *txs_map_image(const texsurf_array_desc *desc, int fd, uint64_t offset, bool shared)
{
    uint64_t lead = offset % (uint64_t)sysconf(_SC_PAGESIZE), bytes = txs_image_bytes(desc);
    texsurf_image *image = NULL;
    mapping *ours = malloc(sizeof *ours);
    if (!ours)
        return NULL;
    /* Without MAP_NORESERVE, a private mapping could be no larger than memory and swap. */
    ours->size = lead + bytes;
    ours->start =
        mmap(NULL, ours->size, PROT_READ | PROT_WRITE,
             shared ? MAP_SHARED : MAP_PRIVATE | MAP_NORESERVE, fd, (off_t)(offset - lead));
    if (ours->start != MAP_FAILED)
        texsurf_image_wrap(desc, ours->start + lead, bytes,
                           TEXSURF_LOAN(.done = unmap, .user = ours), &image, NULL);
    if (!image)
        unmap(ours);
    return image;
}

texsurf_status txs_map_output(txs_output *output, const char *path, bool is_scratch,
                              const texsurf_array_desc *desc, uint64_t offset, texsurf_image **out,
                              texsurf_error *err)
{
    *out = NULL;
    uint64_t size = offset + txs_image_bytes(desc);

    /* To open a pipe would be to use it up, and to pass a limit would raise a signal. */
    struct stat old;
    struct rlimit limit;
    if ((stat(path, &old) == 0 && !S_ISREG(old.st_mode)) ||
        (getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur))
        return TEXSURF_OK;
    TXS_TRY(txs_output_open(output, path, err));
    if (!output->path)
        return TEXSURF_OK;
    if (is_scratch)
        txs_output_unlink(output);

    /* A disk that filled up later would raise a signal too. */
    errno = posix_fallocate(output->fd, 0, (off_t)size);
    if (errno != 0)
        return txs_fail_errno(err, "make room");
    *out = txs_map_image(desc, output->fd, offset, true);
    return TEXSURF_OK;
}
