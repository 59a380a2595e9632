/* The main of a GPU test program whose tests each start CUDA in a process of their own. */
#include "support/gpu.h"

#include <sys/wait.h>
#include <unistd.h>

/* This process must not start CUDA, so a child looks for the GPU. */
int main(void)
{
    pid_t scout = fork();
    if (scout == 0) {
        uint32_t count;
        bool found = texsurf_device_get_count(&count, &err) == TEXSURF_OK;
        _exit(found ? EXIT_SUCCESS : skip_without_gpu(&err));
    }
    int status;
    if (scout < 0 || waitpid(scout, &status, 0) != scout || !WIFEXITED(status))
        return EXIT_FAILURE;
    return WEXITSTATUS(status) != EXIT_SUCCESS ? WEXITSTATUS(status) : run_suites(CK_FORK);
}
