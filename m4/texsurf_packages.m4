# TEXSURF_NEED_PACKAGES(VARIABLE-PREFIX, MODULES, DEBIAN-PACKAGES, PART, OPTION)
# As PKG_CHECK_MODULES, with both remedies in its error: install them, or leave out what needs them.
AC_DEFUN([TEXSURF_NEED_PACKAGES], [
PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([$4 needs pkg-config and: $2.
On Debian or Ubuntu: apt-get install pkg-config $3
Or leave it out, with $5.])])
])
