#!/bin/sh
# Each public header compiles alone, and twice over, as C11 and as C++17.
#
#   headers.sh [INCLUDE_DIR...]    the default is the source tree's
set -eu
[ $# -gt 0 ] || set -- "${srcdir:?}/lib/include" "$srcdir/ptx"

status=0
for folder; do
    for header in "$folder"/texsurf/*.h; do
        name=texsurf/${header##*/}
        for compiler in "${CC:?} -x c -std=c11" "${CXX:?} -x c++ -std=c++17"; do
            # The typedef is for headers of macros alone: C allows no empty file.
            printf '#include <%s>\n#include <%s>\ntypedef int not_empty;\n' "$name" "$name" |
                $compiler -Wall -Wextra -Wconversion -Wpedantic -Wundef -Werror -fsyntax-only \
                    -I"$1" -I"$folder" - && continue
            echo "FAIL: $name does not compile alone with $compiler"
            status=1
        done
    done
done
exit $status
