/*
 * The random operations on the double. None may be refused or misuse the driver, and those that
 * need no kernel must give the model's bytes. With a folder as its argument, it also saves there
 * the first few PTX texts of each kernel.
 */
#include "cuda/random/random.h"
#include "double/double.h"

#include <stdio.h>

enum {
    MOST_TEXTS = 4096
};

static const char *folder;
static const double_log *sent;

static void save_text(const double_launch *launch)
{
    static struct {
        const char *kernel;
        const char *ptx;
    } saved[MOST_TEXTS];
    static size_t count;

    uint64_t alike = 0;
    for (size_t i = 0; i < count; i++) {
        if (saved[i].ptx == launch->ptx)
            return;
        alike += strcmp(saved[i].kernel, launch->kernel) == 0;
    }
    if (count == MOST_TEXTS || alike >= setting("TEXSURF_RANDOM_TEXTS", 4))
        return;
    saved[count].kernel = launch->kernel;
    saved[count++].ptx = launch->ptx;

    char path[4096];
    snprintf(path, sizeof path, "%s/%s-%" PRIu64 ".ptx", folder, launch->kernel, alike);
    FILE *file = fopen(path, "w");
    if (!file || fputs(launch->ptx, file) < 0 || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

static bool carried_out(const worker *worker)
{
    unsigned launches = sent->launches;
    for (unsigned i = 0; folder && i < LESSER(launches, DOUBLE_LOGGED); i++)
        save_text(&sent->launch[i]);
    double_start_log();
    return launches == 0 && !worker->captured;
}

static CUresult drop_graph(CUgraph graph, CUstream stream)
{
    (void)stream;
    return cuGraphDestroy(graph);
}

int main(int argc, char **argv)
{
    folder = argc > 1 ? argv[1] : NULL;
    sent = double_start_log();
    int status = run_random_cases(&(platform){.operations = 10000,
                                              .cases_per_theme = 1,
                                              .launch = drop_graph,
                                              .carried_out = carried_out});
    if (!double_mistake() && double_handles() == 0)
        return status;
    printf("FAIL: %s\n", double_mistake() ? double_mistake() : "handles are left");
    return EXIT_FAILURE;
}
