# TEXSURF_FIND_TEST_TOOLS
# Looks for what `make check` alone needs, so nothing here is an error.
AC_DEFUN([TEXSURF_FIND_TEST_TOOLS], [
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

dnl The first python3 on the path is often a private one, without the system's packages.
AC_ARG_VAR([PYTHON], [the Python 3 that runs tests])
AC_CACHE_CHECK([for a Python 3 with NumPy and Pillow], [ac_cv_path_PYTHON],
    [AC_PATH_PROGS_FEATURE_CHECK([PYTHON], [python3],
        [AS_IF(["$ac_path_PYTHON" -c 'import numpy, PIL' 2>/dev/null],
            [ac_cv_path_PYTHON=$ac_path_PYTHON ac_path_PYTHON_found=:])],
        [ac_cv_path_PYTHON=no])])
AS_IF([test "$ac_cv_path_PYTHON" = no],
    [PYTHON=$(command -v python3)],
    [PYTHON=$ac_cv_path_PYTHON])
AM_CONDITIONAL([HAVE_PYTHON], [test -n "$PYTHON"])
])

# TEXSURF_FIND_PYTHON_HEADERS
# Looks for what builds the Python package. Only its tests and its wheel need that.
AC_DEFUN([TEXSURF_FIND_PYTHON_HEADERS], [
AC_MSG_CHECKING([for Python 3.10 or later, with Python.h and pycparser])
python_headers=$("${PYTHON:-false}" -c 'import pycparser, sys, sysconfig
assert sys.version_info >= (3, 10)
print(sysconfig.get_path("include"))' 2>/dev/null)
have_python_package=no
AS_IF([test -f "$python_headers/Python.h"], [PYTHON_CPPFLAGS="-isystem $python_headers"
    AS_IF([test "$enable_shared,$enable_file" = yes,yes], [have_python_package=yes])])
AC_MSG_RESULT([${python_headers:-no}])
AC_SUBST([PYTHON_CPPFLAGS])
AM_CONDITIONAL([BUILD_PYTHON], [test "$have_python_package" = yes])
])
