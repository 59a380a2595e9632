# What the tests of the embedding examples share. They build as a user would, through pkg-config,
# but against the build folder. `make check` sets the variables.
# shellcheck shell=sh source=../../support/common.sh
. "${srcdir:?}/tests/support/common.sh"
: "${CC:?}" "${CUDA_ROOT:?}" "${CUDA_CPPFLAGS=}"
examples=$srcdir/docs/examples

cat >texsurf.pc <<END
Name: texsurf
Description: the build folder
Version: 0
Cflags: -I$srcdir/lib/include
Libs: -L$builddir/.libs -ltexsurf -lm -ldl -lpthread
END
export PKG_CONFIG_PATH="$scratch${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"

search_for_libraries_in() {
    export LD_LIBRARY_PATH="$1${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
}
search_for_libraries_in "$builddir/.libs"

# build_with_driver EXAMPLE [PACKAGE...]: without a GPU, it compiles and then skips.
# shellcheck disable=SC2046,SC2086 # Lists of words.
build_with_driver() {
    name=$1
    shift
    $CC ${CFLAGS-} -Wall -Wextra -Wconversion -Werror $CUDA_CPPFLAGS \
        $(pkg-config --cflags texsurf "$@") -c "$examples/$name.c"
    need_gpu
    $CC ${CFLAGS-} ${LDFLAGS-} "$name.o" $(pkg-config --libs texsurf "$@") \
        -L"$CUDA_ROOT/lib64/stubs" -lcuda -o "$name"
}

# run_python_example MODULE
run_python_example() {
    [ -f "$builddir/.libs/libtexsurf.so" ] || skip "the build has no shared library"
    need_gpu
    "${PYTHON:-false}" -c "import importlib.util as u; exit(not u.find_spec('$1'))" ||
        skip "Python has no $1"
    "$PYTHON" "$examples/tensors.py" "$1"
}
