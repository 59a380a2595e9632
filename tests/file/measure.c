/* Times the loading of a large file against the reading of its bytes, for docs/files.md. */
#include <texsurf/file.h>

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    RUNS = 7
};

static int read_bytes(const char *path, int advice)
{
    struct stat status;
    int fd = open(path, O_RDONLY);
    if (fd < 0 || fstat(fd, &status) != 0)
        return 1;
    size_t size = (size_t)status.st_size;
    char *data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(data, size, advice);
    for (size_t done = 0; done < size;) {
        ssize_t count = read(fd, data + done, size - done);
        if (count <= 0)
            return 1;
        done += (size_t)count;
    }
    return 0;
}

static int read_plainly(const char *path)
{
    return read_bytes(path, MADV_NORMAL);
}

static int read_into_huge_pages(const char *path)
{
    return read_bytes(path, MADV_HUGEPAGE);
}

static int load(const char *path)
{
    texsurf_image *image;
    return texsurf_file_load(path, NULL, &image, NULL) != TEXSURF_OK;
}

static int open_only(const char *path)
{
    texsurf_file *file;
    return texsurf_file_open(path, NULL, &file, NULL) != TEXSURF_OK;
}

typedef struct way {
    const char *name;
    int (*work)(const char *path);
    double least_ms;
    long peak_kib;
} way;

static double now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/* In a process of its own, whose peak is then this work's alone. */
static void run(way *way, const char *path)
{
    double start = now_ms();
    pid_t child = fork();
    if (child == 0)
        _exit(way->work(path));
    int status;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) != child || status != 0) {
        fprintf(stderr, "%s: %s failed\n", path, way->name);
        exit(EXIT_FAILURE);
    }
    double ms = now_ms() - start;
    if (way->least_ms == 0 || ms < way->least_ms)
        way->least_ms = ms;
    if (usage.ru_maxrss > way->peak_kib)
        way->peak_kib = usage.ru_maxrss;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        way ways[] = {{"read", .work = read_plainly},
                      {"read into huge pages", .work = read_into_huge_pages},
                      {"texsurf_file_load", .work = load},
                      {"texsurf_file_open", .work = open_only}};
        const size_t count = sizeof ways / sizeof *ways;
        for (size_t turn = 0; turn < RUNS * count; turn++)
            run(&ways[turn % count], argv[i]);
        for (size_t w = 0; w < count; w++)
            printf("%s\t%-20s %8.1f ms %6ld MiB\n", argv[i], ways[w].name, ways[w].least_ms,
                   ways[w].peak_kib / 1024);
    }
    return EXIT_SUCCESS;
}
