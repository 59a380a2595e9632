#!/bin/sh
# Each public header compiles alone, and twice over, as C11 and as C++17. No struct has hidden
# padding, and texsurf.h brings in all of libtexsurf.
#
#   headers.sh [INCLUDE_DIR]    the default is the source tree's
set -eu
[ $# -gt 0 ] || set -- "${srcdir:?}/lib/include"

status=0
for header in "$1"/texsurf/*.h; do
    name=texsurf/${header##*/}
    for compiler in "${CC:?} -x c -std=c11" "${CXX:?} -x c++ -std=c++17"; do
        # The typedef is for headers of macros alone: C allows no empty file.
        printf '#include <%s>\n#include <%s>\ntypedef int not_empty;\n' "$name" "$name" |
            $compiler -Wall -Wextra -Wconversion -Wpedantic -Wundef -Werror -fsyntax-only \
                -I"$1" - && continue
        echo "FAIL: $name does not compile alone with $compiler"
        status=1
    done
done

# Part of it is made by the build.
echo '#include <texsurf/texsurf.hpp>' | $CXX -x c++ -std=c++17 -fno-exceptions -Wall -Wextra \
    -Wconversion -Wpedantic -Werror -fsyntax-only -I"$1" -I"${builddir-.}/lib/include" - || status=1

for header in "$1"/texsurf/*.h; do
    name=texsurf/${header##*/}
    case $name in texsurf/file.h | texsurf/texel.h | texsurf/tile_finder.h) continue ;; esac
    echo '#include <texsurf/texsurf.h>' | $CC -x c -M -I"$1" - | grep -qF "$name" && continue
    echo "FAIL: texsurf/texsurf.h lacks $name"
    status=1
done
(cd "$1" && printf '#include <%s>\n' texsurf/*.h) |
    $CC -x c -std=c11 -Wpadded -Werror -fsyntax-only -I"$1" - || status=1
exit $status
