/* The main of a test program that needs a GPU. */
#include "support/gpu.h"

int main(void)
{
    if (texsurf_context_create(NULL, &gpu, &err) != TEXSURF_OK)
        return skip_without_gpu(&err);

    /* CUDA does not survive a fork, and starting it anew for each test would take minutes. */
    int status = run_suites(CK_NOFORK);
    texsurf_context_release(gpu);
    return status;
}
