#!/bin/sh
# The library is small, and a static program that launches none of its kernels carries none.
# shellcheck source=../support/common.sh
. "${srcdir:?}/tests/support/common.sh"

case " ${CFLAGS-} " in
*sanitize* | *coverage*) skip "the build is instrumented" ;;
*" -O2 "*) ;;
*) skip "the limits are for a build with -O2" ;;
esac
library=$builddir/.libs/libtexsurf
if [ ! -f "$library.so" ] || [ ! -f "$library.a" ]; then
    skip "the build lacks the shared or the static library"
fi

# at_most BYTES FILE
at_most() {
    strip -o stripped "$2"
    bytes=$(wc -c <stripped)
    echo "$2 has $bytes bytes when stripped, and may have $1"
    [ "$bytes" -le "$1" ]
}

cat >textures.c <<'END'
#include <texsurf/texsurf.h>

int main(void)
{
    texsurf_context *context;
    texsurf_array *array;
    texsurf_texture *texture;
    return texsurf_context_create(NULL, &context, NULL) ||
           texsurf_array_create(context,
                                TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R8, 4, 4),
                                &array, NULL) ||
           texsurf_texture_create(array, NULL, NULL, &texture, NULL);
}
END
# shellcheck disable=SC2086 # Lists of words.
${CC:?} $CFLAGS ${LDFLAGS-} -I"$srcdir/lib/include" textures.c "$library.a" -ldl -lpthread -o textures

at_most 2000000 "$library.so"
at_most 1000000 textures
