#!/bin/sh
# A program that was built against release 0.1.0 gives the same results with today's libraries, both
# as it was linked then and when it is compiled again.
#
#   programs.sh           compares with 0.1/caller.txt
#   programs.sh FOLDER    prints that file, from the 0.1.0 libraries in the folder
# shellcheck source=../support/common.sh
. "${srcdir:?}/tests/support/common.sh"
here=$srcdir/tests/compatibility
old_headers=$here/0.1/include
libraries=${1-$builddir/.libs}
[ -f "$libraries/libtexsurf-file.so.0" ] || skip "the build lacks a shared library"

compile() {
    # shellcheck disable=SC2086 # Lists of words.
    ${CC:?} -std=gnu11 ${CFLAGS-} -O0 "$@" ${LDFLAGS-}
}

# stand_in LIBRARY HEADER VERSION: to link with, an empty library with 0.1.0's soname and symbols.
stand_in() {
    grep -o 'texsurf_[a-z0-9_]*(' "$old_headers/texsurf/$2" | tr -d '(' | sort -u >"$1.names"
    sed 's/.*/void &(void) {}/' "$1.names" >"$1.c"
    echo "$3 { global: texsurf_*; };" >"$1.sym"
    compile -shared -fPIC -Wl,-soname,"$1.so.0" -Wl,--version-script="$1.sym" "$1.c" -o "$1.so"
}

run() {
    folders=$libraries:$builddir/tests/double${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    LD_BIND_NOW=1 LD_LIBRARY_PATH=$folders "$1" || echo "exit status $?"
}

stand_in libtexsurf texsurf.h TEXSURF_0.1
stand_in libtexsurf-file file.h TEXSURF_FILE_0.1

# This part makes the program need every function, and every constant's value, that 0.1.0 had.
{
    echo '#include <texsurf/file.h>'
    echo '#include <texsurf/texsurf.h>'
    sed 's/.*/void *const need_& = &;/' ./*.names
    sed -n 's/^ *\(TEXSURF_[A-Z0-9_]*\) = \([^,]*\).*/_Static_assert(\1 == (\2), "\1");/p' \
        "$old_headers"/texsurf/*.h
} >everything.c
set -- "$here"/caller*.c everything.c -ldl

compile -I"$old_headers" "$@" -L. -ltexsurf-file -ltexsurf -o linked-then
if [ "$libraries" != "$builddir/.libs" ]; then
    run ./linked-then
    exit
fi
run ./linked-then | diff -u "$here/0.1/caller.txt" -

compile -I"$srcdir/lib/include" "$@" -L"$libraries" -ltexsurf-file -ltexsurf -o compiled-again
run ./compiled-again | diff -u "$here/0.1/caller.txt" -
