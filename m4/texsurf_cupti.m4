# TEXSURF_FIND_CUPTI
# Sets cupti to the library that the agent of `texsurf trace` opens, or to nothing, and
# CUPTI_CPPFLAGS for its headers.
AC_DEFUN([TEXSURF_FIND_CUPTI], [
AC_REQUIRE([TEXSURF_FIND_CUDA])
AC_REQUIRE([TEXSURF_CHOOSE_PARTS])
AC_ARG_WITH([cupti], [AS_HELP_STRING([--with-cupti@<:@=DIR@:>@],
    [build the agent of texsurf trace, with the CUPTI in DIR @<:@default: if the toolkit has it@:>@])])
AS_CASE([$enable_command,$with_cupti],
    [no,* | *,no], [cupti_roots=],
    [*, | *,yes], [cupti_roots="$CUDA_ROOT $CUDA_ROOT/extras/CUPTI $(dirname "$cuda_headers")"],
    [cupti_roots=$(cd "$with_cupti" 2>/dev/null && pwd)])

AC_MSG_CHECKING([for CUPTI])
cupti=
saved_CPPFLAGS=$CPPFLAGS
for root in $cupti_roots; do
    library=$(ls "$root"/lib64/libcupti.so.?? "$root"/lib/libcupti.so.?? \
        "$root/lib/$(uname -m)-linux-gnu"/libcupti.so.?? 2>/dev/null | tail -n 1)
    test -n "$library" || continue
    AS_IF([test "$root" = /usr], [CUPTI_CPPFLAGS=], [CUPTI_CPPFLAGS="-isystem $root/include"])
    CPPFLAGS="$saved_CPPFLAGS $CUDA_CPPFLAGS $CUPTI_CPPFLAGS"
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([@%:@include <cupti.h>])], [cupti=$library; break])
done
CPPFLAGS=$saved_CPPFLAGS
AC_MSG_RESULT([${cupti:-no}])

AS_IF([test -n "$cupti"],
    [AC_DEFINE_UNQUOTED([TEXSURF_BUILD_CUPTI], ["$cupti"],
        [The path of the CUPTI that the build found, if it found one.])],
    [CUPTI_CPPFLAGS=
    AS_CASE([$with_cupti], ["" | no], [],
        [AC_MSG_ERROR([no CUPTI, with its headers and the runtime's, in: ${cupti_roots:-$with_cupti}.
Install a full CUDA toolkit, or drop --with-cupti and do without texsurf trace.])])])
AC_SUBST([CUPTI_CPPFLAGS])
AM_CONDITIONAL([HAVE_CUPTI], [test -n "$cupti"])

dnl The command finds the agent from where it is itself, so an installation can be moved.
agent_folder=$(
    test "$prefix" != NONE || prefix=$ac_default_prefix
    test "$exec_prefix" != NONE || exec_prefix=$prefix
    eval "realpath -m --relative-to=\"$bindir\" \"$libdir/$PACKAGE\"")
AC_DEFINE_UNQUOTED([TEXSURF_AGENT_FOLDER], ["$agent_folder"],
    [The way from the installed command to the agent of texsurf trace.])
])
