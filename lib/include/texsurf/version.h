/**
 * @file
 * The version of these headers and of the library.
 */
#ifndef TEXSURF_VERSION_H
#define TEXSURF_VERSION_H

#include <texsurf/api.h>

TEXSURF_BEGIN_DECLS

#define TEXSURF_VERSION_MAJOR 0
#define TEXSURF_VERSION_MINOR 2
#define TEXSURF_VERSION_PATCH 0

/** The version as one number that grows with each release: 1.2.3 is 1002003. */
#define TEXSURF_VERSION                                                                            \
    (TEXSURF_VERSION_MAJOR * 1000000 + TEXSURF_VERSION_MINOR * 1000 + TEXSURF_VERSION_PATCH)

/** Returns the ::TEXSURF_VERSION of the library that is loaded. @since 0.1 */
TEXSURF_API uint32_t texsurf_get_version(void);

/** Returns the loaded library's version as static text, such as "1.2.3". @since 0.1 */
TEXSURF_API const char *texsurf_get_version_string(void);

TEXSURF_END_DECLS

#endif
