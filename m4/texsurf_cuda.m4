# TEXSURF_FIND_CUDA
# Sets CUDA_ROOT, CUDA_CPPFLAGS for cuda.h, and NVRTC to the path of the library that compiles
# ptx/, or to nothing.
AC_DEFUN([TEXSURF_FIND_CUDA], [
AC_ARG_WITH([cuda], [AS_HELP_STRING([--with-cuda=DIR],
    [take cuda.h and NVRTC from the toolkit in DIR @<:@default: search@:>@])])
AC_ARG_WITH([nvrtc], [AS_HELP_STRING([--without-nvrtc],
    [compile no kernels: use the PTX that a release tarball ships])])
AS_CASE([$with_cuda],
    [yes], [with_cuda=],
    [no], [AC_MSG_ERROR([cuda.h is always needed; without a toolkit, run tools/setup])])

AC_MSG_CHECKING([for cuda.h of CUDA 12.0 or later])
read -r CUDA_ROOT cuda_headers NVRTC <<END
$($SHELL "$srcdir/tools/dev/find-cuda" "$with_cuda")
END
AC_MSG_RESULT([${cuda_headers:-no}])
AS_CASE([$cuda_headers],
    [""], [AC_MSG_ERROR([no cuda.h of CUDA 12.0 or later in ${with_cuda:-the usual places}.
Name a toolkit with --with-cuda=DIR, or run tools/setup, which fetches what it takes.])],
    dnl Naming this folder would reorder the compiler's own, which breaks C++.
    [/usr/include], [CUDA_CPPFLAGS=],
    [CUDA_CPPFLAGS="-isystem $cuda_headers"])

AC_MSG_CHECKING([for NVRTC])
AS_CASE([$with_nvrtc],
    ["" | yes], [],
    [no], [NVRTC=],
    [AC_MSG_ERROR([--with-nvrtc takes no value; name its toolkit with --with-cuda=DIR])])
AC_MSG_RESULT([${NVRTC:-no}])
dnl An installed library outlives the tree, and whoever can write there must not choose its code.
recorded_nvrtc=$NVRTC
AS_IF([test -n "$NVRTC"], [
    AS_CASE([$(cd "$(dirname "$NVRTC")" && pwd -P)/],
        ["$(cd "$srcdir" && pwd -P)"/* | "$(pwd -P)"/* | */.deps-nvidia/*], [recorded_nvrtc=])
    AS_CASE([$NVRTC], [*/.deps-nvidia/*], [recorded_nvrtc=])
    AC_DEFINE_UNQUOTED([TEXSURF_BUILD_NVRTC], ["$recorded_nvrtc"],
        [The path of the NVRTC that the build found, if it found one.])])
AM_CONDITIONAL([NVRTC_IN_TREE], [test "$recorded_nvrtc" != "$NVRTC"])

AC_SUBST([CUDA_ROOT])
AC_SUBST([CUDA_CPPFLAGS])
AC_SUBST([NVRTC])
AM_CONDITIONAL([HAVE_NVRTC], [test -n "$NVRTC"])
])

# TEXSURF_CHECK_PTX
# Sets ptx_cuda to the CUDA release that made the shipped PTX, or else that will compile it. A
# driver loads no PTX that is newer than itself.
AC_DEFUN([TEXSURF_CHECK_PTX], [
AC_REQUIRE([TEXSURF_FIND_CUDA])
AC_MSG_CHECKING([which driver the PTX needs])
ptx_cuda=$(sed -n 's/^.. Cuda compilation tools, release \(@<:@0-9.@:>@*\),.*/\1/p' \
    "$srcdir"/ptx/*/*.ptx 2>/dev/null | sort -V | tail -n 1)
ptx_origin="as shipped"
AS_IF([test -z "$ptx_cuda"], [
    AS_IF([test -z "$NVRTC"], [AC_MSG_ERROR([this tree has no PTX, and no NVRTC to compile it.
Name a toolkit that has NVRTC with --with-cuda=DIR, run tools/setup, or use a release tarball.])])
    dnl NVRTC's soname has no minor version, but that of its companion has.
    ptx_cuda=$(ls "$(dirname "$NVRTC")" |
        sed -n "s/^libnvrtc-builtins\.so\.\(${NVRTC##*.}\.@<:@0-9@:>@*\).*/\1/p" |
        sort -V | tail -n 1)
    ptx_cuda=${ptx_cuda:-${NVRTC##*.}}
    ptx_origin="compiled by this build"
    dnl To make, PTX that another NVRTC left in this build folder would look up to date.
    for ptx in ptx/*/*.ptx docs/examples/*.ptx; do
        test -f "$srcdir/$ptx" || grep -qs "release $ptx_cuda" "$ptx" || rm -f "$ptx"
    done])
AC_MSG_RESULT([CUDA $ptx_cuda])
])

# TEXSURF_WARN_OLD_DRIVER
# Only a warning: the build may be meant for another machine.
AC_DEFUN([TEXSURF_WARN_OLD_DRIVER], [
driver_cuda=$(nvidia-smi 2>/dev/null | sed -n \
    's/.*CUDA \(UMD \)\{0,1\}Version: *\(@<:@0-9.@:>@*\).*/\2/p')
AS_IF([test -n "$driver_cuda"], [AS_VERSION_COMPARE([$driver_cuda], [$ptx_cuda],
    [AC_MSG_WARN([this machine's driver is for CUDA $driver_cuda, and cannot load that PTX.
Update the driver, or build with an older NVRTC: tools/setup --pinned])])])
])
