#!/bin/sh
# Builds the corpus with nvcc and clang, as far as they are installed, and has the checks judge it.
# With a GPU, the kernels are also run.
set -eu
corpus=${srcdir:?}/tests/core/ptx/corpus
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

if command -v nvcc; then
    for file in intrinsics flows header; do
        for flag in -O3 -G; do
            nvcc --ptx $flag -I"$srcdir/lib/include" "$corpus/$file.cu" -o $file.nvcc$flag.ptx
        done
    done
fi

# The toolkit's headers suit few versions of clang, and the device header needs none of them.
clang_ptx() {
    clang -x cuda -S --cuda-device-only --cuda-gpu-arch=sm_70 -nocudainc -nocudalib \
        -Wno-unknown-cuda-version -I"$srcdir/lib/include" "$@"
}
if command -v clang && clang_ptx /dev/null -o empty; then
    for file in flows header; do
        for flag in -O2 -O0; do
            clang_ptx $flag "$corpus/$file.cu" -o $file.clang$flag.ptx
        done
    done
fi

set -- *.ptx
if ! test -f "$1"; then
    echo 'skipped: neither nvcc nor a clang for CUDA is installed'
    exit 77
fi
export TEXSURF_TEST_PTX="$*"
CK_RUN_SUITE=verdicts "${builddir:?}/tests/core/test-compiled"
CK_RUN_SUITE=corpus "$builddir/tests/cuda/gpu-kernels" || test $? = 77
