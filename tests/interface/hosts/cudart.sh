#!/bin/sh
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

command -v cmake >/dev/null || skip "there is no cmake"
[ -x "$CUDA_ROOT/bin/nvcc" ] || skip "$CUDA_ROOT has no nvcc"
case ${CFLAGS-} in
*-fsanitize=*) skip "nvcc does not link a sanitizer's runtime" ;;
esac

# The build folder, laid out as an installation is.
mkdir -p prefix/lib/cmake/texsurf
ln -s "$srcdir/lib/include" prefix/include
cp -P "$builddir"/.libs/libtexsurf.[as]* prefix/lib
sed -e 's|%libdir%|/lib|; s|%includedir%|/include|; s|%LIBS%|-ldl -lpthread|; s|%[A-Z_]*%||' \
    "$srcdir/lib/texsurf-config.cmake.in" >prefix/lib/cmake/texsurf/texsurf-config.cmake

CUDACXX=$CUDA_ROOT/bin/nvcc cmake -S "$examples/cudart" -B . -DCMAKE_PREFIX_PATH="$PWD/prefix"
MAKEFLAGS='' cmake --build .
need_gpu
./beside-cudart
