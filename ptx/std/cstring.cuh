/* What a kernel can call of it. */
#ifndef TEXSURF_STD_CSTRING
#define TEXSURF_STD_CSTRING

#include <cstddef>

namespace std
{
using ::memcpy;
using ::memset;
} // namespace std

#endif
