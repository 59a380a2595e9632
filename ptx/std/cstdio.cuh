/* A kernel can only print. */
#ifndef TEXSURF_STD_CSTDIO
#define TEXSURF_STD_CSTDIO

#include <cstddef>

namespace std
{
using ::printf;
} // namespace std

#endif
