# TEXSURF_FIND_DLPACK
# For one test. Defines DLPACK_HEADER as the system's header, or else the copy in PyTorch or CuPy.
AC_DEFUN([TEXSURF_FIND_DLPACK], [
AC_REQUIRE([TEXSURF_FIND_TEST_TOOLS])
AC_CHECK_HEADER([dlpack/dlpack.h], [dlpack_header="<dlpack/dlpack.h>"], [
    dlpack_header=$(${PYTHON:-false} -c '
import importlib.util, pathlib
specs = filter(None, map(importlib.util.find_spec, ("torch", "cupy")))
paths = (path for spec in specs for path in pathlib.Path(spec.origin).parent.rglob("dlpack.h"))
print(f"\"{next(paths)}\"")' 2>/dev/null)])
AS_IF([test -n "$dlpack_header"], [AC_DEFINE_UNQUOTED([DLPACK_HEADER], [$dlpack_header],
    [The upstream header that the tests hold our DLTensor against, if there is one.])])
])

# TEXSURF_FIND_VULKAN
# For one test and one example. The library needs nothing of Vulkan's.
AC_DEFUN([TEXSURF_FIND_VULKAN], [
PKG_CHECK_MODULES([VULKAN], [vulkan >= 1.2], [have_vulkan=yes], [have_vulkan=no])
AM_CONDITIONAL([HAVE_VULKAN], [test "$have_vulkan" = yes])
])
