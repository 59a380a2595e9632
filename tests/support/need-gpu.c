/* For tests in shell and Python: succeeds if there is a GPU, and else exits as a test should. */
#include "support/skip.h"

#include <texsurf/device.h>

int main(void)
{
    uint32_t count;
    texsurf_error why;
    return texsurf_device_get_count(&count, &why) ? skip_without_gpu(&why) : EXIT_SUCCESS;
}
