/* NVRTC has size_t, ptrdiff_t and NULL built in. */
#ifndef TEXSURF_STD_CSTDDEF
#define TEXSURF_STD_CSTDDEF

/* The one of libcu++ is no constant. */
#undef offsetof
#define offsetof(type, member) ((::size_t)__INTADDR__(&((type *)0)->member))

namespace std
{
using ::ptrdiff_t;
using ::size_t;
typedef decltype(nullptr) nullptr_t;
} // namespace std

#endif
