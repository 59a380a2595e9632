#include "file/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40,
    NEW_FILE_MODE = 0666,
    PERMISSION_BITS = 0777,
};

/* A name in the folder of path, or NULL if memory is short. The caller frees it. */
static char *sibling(const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    int folder_length = slash && name[0] != '/' ? (int)(slash - path) + 1 : 0;
    char *joined;
    return asprintf(&joined, "%.*s%s", folder_length, path, name) < 0 ? NULL : joined;
}

/* The descriptor of ours that path stands for, as /dev/stdout does for 1, or a negative number. */
static int named_descriptor(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < TXS_COUNT(folders); i++) {
        if (strncmp(path, folders[i], strlen(folders[i])) != 0)
            continue;
        const char *digits = path + strlen(folders[i]);
        char *end;
        unsigned long fd = strtoul(digits, &end, 10);
        return end != digits && *end == '\0' && fd <= INT_MAX ? (int)fd : -1;
    }
    return -1;
}

/* Unlike realpath, this follows a link to a file that does not exist yet. */
static texsurf_status follow_links(char **path, texsurf_error *err)
{
    for (int links = 0; *path && links < MAX_LINKS; links++) {
        char target[PATH_MAX] = "";
        if (named_descriptor(*path) >= 0 || readlink(*path, target, sizeof target - 1) < 0)
            return TEXSURF_OK;
        char *next = sibling(*path, target);
        free(*path);
        *path = next;
    }
    errno = *path ? ELOOP : ENOMEM;
    return txs_fail_errno(err, "open");
}

static int open_folder(const char *path, int flags)
{
    char *folder = sibling(path, ".");
    int fd = folder ? open(folder, flags | O_CLOEXEC, NEW_FILE_MODE) : -1;
    free(folder);
    return fd;
}

static bool create_named(txs_output *output, const char *name)
{
    output->fd = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
    return output->fd >= 0;
}

static bool link_unnamed(txs_output *output, const char *name)
{
    char source[32];
    snprintf(source, sizeof source, "/proc/self/fd/%d", output->fd);
    return linkat(AT_FDCWD, source, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

static texsurf_status take_temporary_name(txs_output *output,
                                          bool (*take)(txs_output *, const char *),
                                          texsurf_error *err)
{
    static atomic_uint serial;
    do {
        char name[48];
        snprintf(name, sizeof name, ".texsurf-%d-%u.tmp", getpid(), atomic_fetch_add(&serial, 1));
        char *path = sibling(output->path, name);
        if (path && take(output, path)) {
            output->temporary = path;
            return TEXSURF_OK;
        }
        free(path);
    } while (errno == EEXIST);
    return txs_fail_errno(err, "create");
}

static texsurf_status open_replacement(txs_output *output, const struct stat *old,
                                       texsurf_error *err)
{
    if (old && faccessat(AT_FDCWD, output->path, W_OK, AT_EACCESS) != 0)
        return txs_fail_errno(err, "replace");

    /* A file without a name leaves nothing behind, however the process ends. */
    if (access("/proc/self/fd", X_OK) == 0)
        output->fd = open_folder(output->path, O_RDWR | O_TMPFILE);
    if (output->fd < 0)
        TXS_TRY(take_temporary_name(output, create_named, err));

    if (old) {
        /* Only root can keep another's file theirs, and some file systems have no permissions. */
        bool same_group = fchown(output->fd, old->st_uid, old->st_gid) == 0 ||
                          fchown(output->fd, (uid_t)-1, old->st_gid) == 0;
        mode_t mode = old->st_mode & PERMISSION_BITS;
        /* Another group gets no more than everyone had. */
        fchmod(output->fd, same_group ? mode : mode & (~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3));
    }
    return TEXSURF_OK;
}

texsurf_status txs_output_open(txs_output *output, const char *path, texsurf_error *err)
{
    *output = (txs_output){.fd = -1, .owns_fd = true, .path = strdup(path)};
    TXS_TRY(follow_links(&output->path, err));

    struct stat old;
    bool exists = stat(path, &old) == 0;
    int named = named_descriptor(output->path);
    if (named < 0 && (!exists || S_ISREG(old.st_mode)))
        return open_replacement(output, exists ? &old : NULL, err);

    free(output->path);
    output->path = NULL;
    /* Opening /dev/stdout anew would lose the position, and the append mode that the shell set. */
    output->fd =
        named >= 0 ? fcntl(named, F_DUPFD_CLOEXEC, 0) : open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    return output->fd >= 0 ? TEXSURF_OK : txs_fail_errno(err, "open");
}

static texsurf_status put_in_memory(txs_output *output, uint64_t offset, const void *data,
                                    uint64_t size, texsurf_error *err)
{
    if (offset + size > output->capacity) {
        uint64_t capacity = offset + offset / 2 + size;
        unsigned char *memory = realloc(output->memory, capacity);
        if (!memory)
            return txs_fail_nomem(err, capacity);
        output->memory = memory;
        output->capacity = capacity;
    }
    if (offset > output->size)
        memset(output->memory + output->size, 0, offset - output->size);
    if (size > 0)
        memcpy(output->memory + offset, data, size);
    output->size = TXS_MAX(output->size, offset + size);
    return TEXSURF_OK;
}

/*
 * A closed pipe and a limit on file size each raise a signal whose default ends the process. So
 * they are blocked in this thread, and taken back if it was this write that raised them.
 */
static ssize_t write_without_signals(int fd, const void *data, size_t size)
{
    sigset_t ours, callers, pending;
    sigemptyset(&ours);
    sigaddset(&ours, SIGPIPE);
    sigaddset(&ours, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &ours, &callers);
    sigpending(&pending);
    ssize_t count = write(fd, data, size);
    int cause = errno;
    if (sigismember(&pending, SIGPIPE))
        sigdelset(&ours, SIGPIPE);
    if (sigismember(&pending, SIGXFSZ))
        sigdelset(&ours, SIGXFSZ);
    /* A reader that leaves during a write raises the signal too, though some bytes went. */
    if (count < 0 ? cause == EPIPE || cause == EFBIG : (size_t)count < size)
        sigtimedwait(&ours, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    errno = cause;
    return count;
}

texsurf_status txs_output_write(txs_output *output, const void *data, uint64_t size,
                                texsurf_error *err)
{
    if (output->fd < 0)
        return put_in_memory(output, output->size, data, size, err);
    bool in_place = output->mapped && data == output->mapped + output->size;
    for (uint64_t done = in_place ? size : 0; done < size;) {
        ssize_t count = write_without_signals(output->fd, (const char *)data + done, size - done);
        if (count >= 0)
            done += (uint64_t)count;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = output->fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return txs_fail_errno(err, "write");
    }
    output->size += size;
    return TEXSURF_OK;
}

texsurf_status txs_output_seek(txs_output *output, uint64_t offset, texsurf_error *err)
{
    output->size = offset;
    return lseek(output->fd, (off_t)offset, SEEK_SET) < 0 ? txs_fail_errno(err, "write")
                                                          : TEXSURF_OK;
}

texsurf_status txs_output_write_at(txs_output *output, uint64_t offset, const void *data,
                                   uint64_t size, texsurf_error *err)
{
    if (output->fd < 0)
        return put_in_memory(output, offset, data, size, err);
    uint64_t end = TXS_MAX(output->size, offset + size);
    TXS_TRY(txs_output_seek(output, offset, err));
    TXS_TRY(txs_output_write(output, data, size, err));
    output->size = end;
    return TEXSURF_OK;
}

bool txs_output_read_at(const txs_output *output, uint64_t offset, void *data, uint64_t size)
{
    if (size == 0 || offset > output->size || size > output->size - offset)
        return size == 0;
    if (output->fd >= 0)
        return pread(output->fd, data, size, (off_t)offset) == (ssize_t)size;
    memcpy(data, output->memory + offset, size);
    return true;
}

/* Pipes and terminals have nothing to wait for, and say so with EINVAL. */
static texsurf_status sync_fd(int fd, texsurf_error *err)
{
    return fsync(fd) == 0 || errno == EINVAL ? TEXSURF_OK : txs_fail_errno(err, "sync");
}

static texsurf_status sync_folder(const char *path, texsurf_error *err)
{
    int folder = open_folder(path, O_RDONLY | O_DIRECTORY);
    if (folder < 0)
        return txs_fail_errno(err, "sync");
    texsurf_status status = sync_fd(folder, err);
    close(folder);
    return status;
}

texsurf_status txs_output_commit(txs_output *output, bool sync, texsurf_error *err)
{
    if (sync && output->fd >= 0)
        TXS_TRY(sync_fd(output->fd, err));
    if (!output->path)
        return TEXSURF_OK;

    if (!output->temporary)
        TXS_TRY(take_temporary_name(output, link_unnamed, err));
    /* Network file systems report a full disk as late as this. */
    output->owns_fd = false;
    if (close(output->fd) != 0)
        return txs_fail_errno(err, "write");
    if (rename(output->temporary, output->path) != 0)
        return txs_fail_errno(err, "create");
    free(output->temporary);
    output->temporary = NULL;
    return sync ? sync_folder(output->path, err) : TEXSURF_OK;
}

void txs_output_unlink(txs_output *output)
{
    if (output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    output->temporary = NULL;
}

void txs_output_close(txs_output *output)
{
    if (output->owns_fd && output->fd >= 0)
        close(output->fd);
    txs_output_unlink(output);
    free(output->path);
    free(output->memory);
    *output = TXS_MEMORY_OUTPUT;
}
