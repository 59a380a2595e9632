#include "file/io/mapping.h"

#include "file/formats/describe.h"

#include <stdlib.h>
#include <sys/mman.h>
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
