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
