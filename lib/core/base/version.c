#include <texsurf/version.h>

uint32_t texsurf_get_version(void)
{
    return TEXSURF_VERSION;
}

const char *texsurf_get_version_string(void)
{
    return PACKAGE_VERSION;
}
