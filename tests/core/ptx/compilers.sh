# Builds the corpus with compilers other than NVRTC, and names the PTX in TEXSURF_TEST_PTX.
# shellcheck shell=sh source=../../support/common.sh
. "${srcdir:?}/tests/support/common.sh"
corpus=$srcdir/tests/core/ptx/corpus
export TEXSURF_TEST_PTX

build_with_nvcc() {
    command -v nvcc >/dev/null || skip "nvcc is not installed"
    for file in intrinsics flows header; do
        for flag in -O3 -G; do
            nvcc --ptx $flag -I"$srcdir/lib/include" "$corpus/$file.cu" -o $file.nvcc$flag.ptx
        done
    done
    TEXSURF_TEST_PTX=$(echo *.ptx)
}

# The toolkit's headers suit few versions of clang, and the device header needs none of them.
clang_ptx() {
    clang -x cuda -S --cuda-device-only --cuda-gpu-arch=sm_70 -nocudainc -nocudalib \
        -Wno-unknown-cuda-version -I"$srcdir/lib/include" "$@"
}

build_with_clang() {
    clang_ptx /dev/null -o empty || skip "no clang for CUDA is installed"
    for file in flows header; do
        for flag in -O2 -O0; do
            clang_ptx $flag "$corpus/$file.cu" -o $file.clang$flag.ptx
        done
    done
    TEXSURF_TEST_PTX=$(echo *.ptx)
}
