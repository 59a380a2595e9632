AC_PREREQ([2.69])
AC_INIT([texsurf], [0.1.0])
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
LT_INIT

AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])

TEXSURF_FIND_CUDA

PKG_CHECK_MODULES([FILE_DEPS], [libpng libzstd zlib])
PKG_CHECK_MODULES([JANSSON], [jansson])
PKG_CHECK_MODULES([CHECK], [check])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
