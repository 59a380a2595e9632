#!/bin/sh
# The corpus runs as nvcc builds it.
# shellcheck source=../../core/ptx/compilers.sh
. "${srcdir:?}/tests/core/ptx/compilers.sh"

need_gpu
build_with_nvcc
CK_RUN_SUITE=corpus "$builddir/tests/cuda/gpu-kernels"
