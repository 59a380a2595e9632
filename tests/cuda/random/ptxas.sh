#!/bin/sh
# The kernels that the library puts together for random operations are PTX that assembles.
# shellcheck source=../../support/common.sh
. "${srcdir:?}/tests/support/common.sh"

command -v ptxas >/dev/null || skip "ptxas is not installed"
TEXSURF_RANDOM_OPERATIONS=${TEXSURF_RANDOM_OPERATIONS:-5000} "$builddir/tests/cuda/double-random" .

count=0
for text in *.ptx; do
    if ! ptxas --gpu-name sm_90 "$text" -o /dev/null 2>log; then
        ! grep -q 'Unsupported .version' log || skip "ptxas is older than the library's PTX"
        cat log
        exit 1
    fi
    count=$((count + 1))
done
echo "$count texts assemble"
