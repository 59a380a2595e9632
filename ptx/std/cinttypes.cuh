/* The integer types, and the common formats for printf. */
#ifndef TEXSURF_STD_CINTTYPES
#define TEXSURF_STD_CINTTYPES

#include <cstdint>

#ifndef PRId64
#define PRId32 "d"
#define PRIi32 "i"
#define PRIu32 "u"
#define PRIx32 "x"
#define PRId64 "lld"
#define PRIi64 "lli"
#define PRIu64 "llu"
#define PRIx64 "llx"
#endif

#endif
