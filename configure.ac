AC_PREREQ([2.69])
AC_INIT([texsurf], [0.2.0])
AC_CONFIG_SRCDIR([lib/include/texsurf/texsurf.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])

dnl The pattern rules for PTX need GNU make.
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-pax -Wall -Werror -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
dnl So that a static library can go into a plugin.
LT_INIT([pic-only])
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])
AM_CONDITIONAL([STATIC_LIBRARIES], [test "$enable_static" = yes])
AM_CONDITIONAL([SHARED_LIBRARIES], [test "$enable_shared" = yes])

m4_ifndef([PKG_INSTALLDIR], [m4_fatal([pkg.m4 is missing: install pkg-config])])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])

TEXSURF_FIND_CUDA
TEXSURF_CHECK_PTX
TEXSURF_CHOOSE_PARTS
TEXSURF_FIND_FILE_TYPES
TEXSURF_FIND_CUPTI
TEXSURF_FIND_TEST_TOOLS
TEXSURF_FIND_PYTHON_HEADERS
TEXSURF_FIND_DLPACK
TEXSURF_FIND_VULKAN

AC_CONFIG_FILES([Makefile lib/texsurf.pc lib/texsurf-file.pc lib/texsurf-static.pc
                 lib/texsurf-file-static.pc])
AC_OUTPUT

AC_MSG_NOTICE([$PACKAGE_STRING

  prefix     $prefix
  libraries  shared: $enable_shared, static: $enable_static
  parts      libtexsurf-file: $enable_file, command: $enable_command
  more files${file_types:- none}${file_packages:+; the others need$file_packages}
  cuda.h     $cuda_headers
  NVRTC      ${NVRTC:-none}
  CUPTI      ${cupti:-none, so no texsurf trace}
  PTX        $ptx_origin; needs a driver for CUDA $ptx_cuda or later
  tests      Check: $have_check, Python: ${PYTHON:-no}, its package: $have_python_package, Vulkan: $have_vulkan
])
TEXSURF_WARN_OLD_DRIVER
