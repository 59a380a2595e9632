/* The main of the tests that run on a GPU too, with the double's first device in its place. */
#include "double/double.h"
#include "support/gpu.h"

#include <stdio.h>

int main(void)
{
    double_set_capacity(UINT64_C(16) << 30);
    if (texsurf_context_create(NULL, &gpu, &err) != TEXSURF_OK)
        return EXIT_FAILURE;
    int status = run_suites(CK_NOFORK);
    texsurf_context_release(gpu);
    if (!double_mistake() && double_handles() == 0)
        return status;
    puts(double_mistake() ? double_mistake() : "a handle leaked");
    return EXIT_FAILURE;
}
