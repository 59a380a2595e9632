#!/bin/sh
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

command -v cmake >/dev/null || skip "there is no cmake"
[ -x "$CUDA_ROOT/bin/nvcc" ] || skip "$CUDA_ROOT has no nvcc"
case ${CFLAGS-} in
*-fsanitize=*) skip "nvcc does not link a sanitizer's runtime" ;;
esac

CUDACXX=$CUDA_ROOT/bin/nvcc cmake -S "$examples/cudart" -B .
MAKEFLAGS='' cmake --build .
need_gpu
./beside-cudart
