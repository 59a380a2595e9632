#!/bin/sh
# Compiles every C, C++ and CUDA block of the README and the manual. A C block that defines no function
# is taken as the body of one, among the variables of context.h.
set -eu
: "${srcdir:?}" "${builddir:?}" "${CC:?}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

awk -v work="$work" '
    /^```(c|cpp|cuda)$/ {
        file = work "/" ++count "." ($0 == "```cuda" ? "cu" : substr($0, 4))
        printf "#line %d \"%s\"\n", FNR + 1, FILENAME >file
        next
    }
    /^```/ { close(file); file = "" }
    file { print >file }
' "$srcdir/README.md" "$srcdir"/docs/*.md

for block in "$work"/*.c; do
    if ! grep -q '^{$' "$block"; then
        {
            echo '#include "context.h"'
            sed -n '/^#include/p' "$block"
            echo 'void block(void) {'
            sed '/^#include/d' "$block"
            echo '}'
        } >"$work/whole"
        mv "$work/whole" "$block"
    fi
    # shellcheck disable=SC2086
    $CC -std=c11 -Wall -Werror -Wno-unused -fsyntax-only -I"$srcdir/tests/docs" \
        -I"$srcdir/lib/include" ${CUDA_CPPFLAGS-} "$block"
done

for block in "$work"/*.cpp; do
    ${CXX:?} -std=c++20 -Wall -Wextra -Werror -fsyntax-only -I"$srcdir/lib/include" \
        -I"$builddir/lib/include" "$block"
done

if [ -z "${NVRTC-}" ]; then
    echo "skipped: the C compiles, but the CUDA needs NVRTC"
    exit 77
fi
for block in "$work"/*.cu; do
    "$builddir/tools/dev/compile-ptx" "$NVRTC" "$block" "$work/out.ptx" -I"$srcdir/lib/include"
done
