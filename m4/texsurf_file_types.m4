# TEXSURF_FILE_TYPE(NAME, FUNCTIONS, DEBIAN-PACKAGE, CFLAGS, LIBS, STATIC-LIBS, INCLUDES, BODY)
# Builds a type of lib/file/types.def if that program links, unless --without-NAME is given.
# FUNCTIONS lists all that the type has, since a static link leaves out an object that none is in.
AC_DEFUN([TEXSURF_FILE_TYPE], [
AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [leave out $1 files, even if $3 is there])])
AS_IF([test "$enable_file" = yes && test "$with_$1" != no], [
    AC_MSG_CHECKING([for the library of $1 files])
    dnl Another project's headers are not held to our warnings.
    type_cflags=$(echo " $4" | sed 's/ -I/ -isystem /g')
    type_symbols="m4_map_args_w([$2], [-Wl,-u,txs_$1_], [], [ ])"
    kept_cppflags=$CPPFLAGS kept_libs=$LIBS
    CPPFLAGS="$CPPFLAGS $type_cflags" LIBS="$5 $kept_libs"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([$7], [$8])], [have_$1=yes
        FILE_TYPES_CFLAGS="$FILE_TYPES_CFLAGS $type_cflags"
        FILE_TYPES_LIBS="$FILE_TYPES_LIBS $5"
        FILE_TYPES_LDFLAGS="$FILE_TYPES_LDFLAGS $type_symbols"
        dnl A static program gets the type only if all that it needs is there as archives.
        LIBS="-static $6 $kept_libs"
        AC_LINK_IFELSE([], [FILE_TYPES_STATIC_LIBS="$FILE_TYPES_STATIC_LIBS $type_symbols $6"])],
        [have_$1=no])
    CPPFLAGS=$kept_cppflags LIBS=$kept_libs
    AC_MSG_RESULT([$have_$1])])
AS_IF([test "$have_$1" = yes], [file_types="$file_types $1"],
    [test "$with_$1" = yes], [AC_MSG_ERROR([--with-$1 needs $3])],
    [file_packages="$file_packages $3"])
AM_CONDITIONAL([HAVE_]m4_toupper([$1]), [test "$have_$1" = yes])
])

# TEXSURF_FIND_FILE_TYPES
# Sets file_types to the optional types that are built, and file_packages to what the rest need.
# FILE_TYPES_LDFLAGS makes a static link take their objects, to which the table refers weakly.
AC_DEFUN([TEXSURF_FIND_FILE_TYPES], [
ask_pkg_config() {
    ${PKG_CONFIG:-false} "$[]@" 2>/dev/null
}
TEXSURF_FILE_TYPE([tiff], [open read write], [libtiff-dev],
    [$(ask_pkg_config --cflags libtiff-4)], [$(ask_pkg_config --libs libtiff-4)],
    [$(ask_pkg_config --static --libs libtiff-4)],
    [#include <tiffio.h>], [return !TIFFClientOpenExt("", "r", 0, 0, 0, 0, 0, 0, 0, 0, 0);])

AC_ARG_VAR([NIFTI_CFLAGS], [where nifti2_io.h is, if not in /usr/include/nifti])
TEXSURF_FILE_TYPE([nifti], [open read write], [libnifti2-dev],
    [${NIFTI_CFLAGS:--I/usr/include/nifti}], [-lnifti2 -lm], [-lnifti2 -lznz -lz -lm],
    [#include <nifti2_io.h>], [nifti_image_free(0);])

TEXSURF_FILE_TYPE([jpeg], [open read], [libjpeg-dev],
    [$(ask_pkg_config --cflags libjpeg)], [$(ask_pkg_config --libs libjpeg)],
    [$(ask_pkg_config --static --libs libjpeg)],
    [#include <stdio.h>
     #include <jpeglib.h>], [return jpeg_read_icc_profile(0, 0, 0);])

dnl Its lossy compressions are read in C++.
exr_libs=$($CXX --version >/dev/null 2>&1 && ask_pkg_config --libs OpenEXR | tr ' ' '\n' |
    grep -E '^-L|^-lOpenEXR(Core)?(-|$)' | tr '\n' ' ')
TEXSURF_FILE_TYPE([exr], [open read write], [libopenexr-dev],
    [$(ask_pkg_config --cflags-only-I OpenEXR)], [$exr_libs -lstdc++],
    [$(ask_pkg_config --static --libs OpenEXR) -lstdc++ -lm],
    [#include <openexr.h>], [return exr_set_zip_compression_level(0, 0, 1);])

TEXSURF_FILE_TYPE([hdr], [open read], [libstb-dev], [$(ask_pkg_config --cflags stb)], [-lm], [-lm],
    [#include <stb_image.h>], [])

AC_SUBST([FILE_TYPES_CFLAGS])
AC_SUBST([FILE_TYPES_LIBS])
AC_SUBST([FILE_TYPES_LDFLAGS])
AC_SUBST([FILE_TYPES_STATIC_LIBS])
])
