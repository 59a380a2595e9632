/* What a kernel can call of it. */
#ifndef TEXSURF_STD_CSTDLIB
#define TEXSURF_STD_CSTDLIB

#include <cstddef>

namespace std
{
using ::abs;
using ::free;
using ::labs;
using ::llabs;
using ::malloc;
} // namespace std

#endif
