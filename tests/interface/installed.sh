#!/bin/sh
# Uses an installed texsurf as a stranger would. `make installcheck` sets the variables.
#
#   installed.sh PART...    the libraries and programs that were built
set -eu
: "${srcdir:?}" "${CC:?}" "${DESTDIR=}"
parts=" $* "
libdir=$DESTDIR${libdir:?}
command=$DESTDIR${bindir:?}/texsurf
export PKG_CONFIG_PATH="$DESTDIR${pkgconfigdir:?}${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
export PKG_CONFIG_SYSROOT_DIR="$DESTDIR"
export LD_LIBRARY_PATH="$libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAIL: $*" >&2
    exit 1
}

has() {
    [ "${parts#*" $1 "}" != "$parts" ]
}

# build SOURCE PACKAGE [--static]
build() {
    flags=$(pkg-config --cflags --libs ${3:+"$3"} "$2")
    # shellcheck disable=SC2086 # Lists of words.
    $CC -Wall -Wextra -Wconversion -Wpedantic -Werror ${3-} "$srcdir/$1" $flags -lm -o program
}

# programs_run [--static]
programs_run() {
    build docs/examples/host-image.c texsurf "$@"
    ./program
    has libtexsurf-file || return 0
    build tools/dev/test-picture.c texsurf-file "$@"
    ./program picture.png
}

# The archives go into a plugin, which then neither needs nor exports anything of ours.
plugin_hides_the_library() {
    package=texsurf-static source=docs/examples/host-image.c
    ! has libtexsurf-file || package=texsurf-file-static source=tools/dev/test-picture.c
    # shellcheck disable=SC2046 # A list of words.
    $CC -shared -fPIC -Wl,--no-undefined "$srcdir/$source" $(pkg-config --cflags --libs $package) \
        -lm -o plugin.so
    ! { nm -D plugin.so && objdump -p plugin.so; } | grep 'texsurf\|txs_' ||
        fail "a plugin that links $package needs or exports the library"
}

cmake_finds_the_package() {
    command -v cmake >/dev/null || { echo "There is no cmake to try the package with." && return; }
    cmake -S "$srcdir/tests/interface/cmake" -B cmake -Dtexsurf_DIR="$libdir/cmake/texsurf" >/dev/null
    MAKEFLAGS='' cmake --build cmake >/dev/null
    for program in cmake/with-*; do
        "$program" picture.png
    done
    [ ! -f cmake/with-static ] || ! objdump -p cmake/with-static | grep 'NEEDED.*texsurf' ||
        fail "texsurf::static links the shared library"
}

library_needs_only_libc() {
    others=$(objdump -p "$libdir/libtexsurf.so" | awk '$1 == "NEEDED" { print $2 }' |
        grep -Ev '^(libc|libdl|libpthread|ld-linux.*)\.so' || true)
    [ -z "$others" ] || fail "libtexsurf needs more than the C library: $others"
}

# A file that opened cudart at run time, or had it linked in, would hold one of these names.
nothing_needs_cudart() {
    for file in "$libdir"/libtexsurf* "$libdir"/texsurf/* "$command"; do
        [ -f "$file" ] || continue
        ! grep -qwE 'libcudart(_static)?|__cudaRegisterFatBinary' "$file" || fail "$file needs cudart"
        ! ldd "$file" 2>/dev/null | grep 'libcuda\|libnvrtc' || fail "$file links CUDA"
    done
}

main_job_runs() {
    "$command" mips picture.png --format rgba8-srgb -o sheet.png
    "$command" dump sheet.png
    grep -q '^\.TH' "$DESTDIR${mandir:?}/man1/texsurf.1" || fail "the command has no man page"
}

sh "$srcdir/tests/interface/headers.sh" "$DESTDIR${includedir:?}"
nothing_needs_cudart
[ -f "$libdir/libtexsurf.so" ] || [ -f "$libdir/libtexsurf.a" ] || fail "$libdir has no libtexsurf"
if [ -f "$libdir/libtexsurf.so" ]; then
    library_needs_only_libc
    programs_run
fi
if [ -f "$libdir/libtexsurf.a" ]; then
    programs_run --static
    plugin_hides_the_library
fi
cmake_finds_the_package
! has texsurf || main_job_runs
echo "The installed copy works:${parts% }"
