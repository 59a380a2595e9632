# TEXSURF_NEED_PACKAGES(VARIABLE-PREFIX, MODULES, DEBIAN-PACKAGES, PART, OPTION)
# As PKG_CHECK_MODULES, with both remedies in its error: install them, or leave out what needs them.
AC_DEFUN([TEXSURF_NEED_PACKAGES], [
PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([$4 needs pkg-config and: $2.
On Debian or Ubuntu: apt-get install pkg-config $3
Or leave it out, with $5.])])
])

# TEXSURF_CHOOSE_PARTS
# Sets enable_file and enable_command. A part is left out only when asked, never for a missing
# package, so that a build does not depend on what happened to be installed.
AC_DEFUN([TEXSURF_CHOOSE_PARTS], [
AC_ARG_ENABLE([file], [AS_HELP_STRING([--disable-file],
    [leave out libtexsurf-file and the command, so that no other package is needed])],
    [], [enable_file=yes])
AC_ARG_ENABLE([command], [AS_HELP_STRING([--disable-command], [leave out the texsurf command])],
    [], [enable_command=$enable_file])
AS_CASE([$enable_file,$enable_command],
    [yes,yes | yes,no | no,no], [],
    [no,yes], [AC_MSG_ERROR([the command needs libtexsurf-file: drop --disable-file])],
    [AC_MSG_ERROR([--enable-file and --enable-command take yes or no])])

AS_IF([test "$enable_file" = yes], [TEXSURF_NEED_PACKAGES([FILE_DEPS], [libpng libzstd zlib],
    [libpng-dev libzstd-dev zlib1g-dev], [libtexsurf-file], [--disable-file])])
AS_IF([test "$enable_command" = yes], [TEXSURF_NEED_PACKAGES([JANSSON], [jansson],
    [libjansson-dev], [the command], [--disable-command])])
AM_CONDITIONAL([BUILD_FILE], [test "$enable_file" = yes])
AM_CONDITIONAL([BUILD_COMMAND], [test "$enable_command" = yes])
])
