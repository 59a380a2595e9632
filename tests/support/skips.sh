#!/bin/sh
# Every kind of GPU test skips where the driver has no device, and fails where it is unfit.
# shellcheck source=common.sh
. "${srcdir:?}/tests/support/common.sh"
unset REQUIRE_GPU
double=$builddir/tests/double
status=0

# expect STATUS DRIVER-FOLDER [NAME=VALUE...] COMMAND...
expect() {
    wanted=$1 folder=$2 got=0
    shift 2
    env LD_LIBRARY_PATH="$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$@" >log 2>&1 || got=$?
    [ $got -ne "$wanted" ] || return 0
    echo "FAIL: with the driver in $folder, $* gave $got, not $wanted"
    cat log
    status=1
}

check() {
    expect 77 "$double" DRIVER_DOUBLE=empty "$@"
    expect 1 "$double" DRIVER_DOUBLE=empty REQUIRE_GPU=1 "$@"
    for pose in damaged 11.8 stub; do
        expect 1 "$double" DRIVER_DOUBLE=$pose "$@"
    done
    expect 1 "$scratch/truncated" "$@"
}

mkdir truncated
head -c 40 "$double/libcuda.so.1" >truncated/libcuda.so.1

expect 0 "$double" "$builddir/tests/support/need-gpu"
for program in tests/support/need-gpu tests/cuda/gpu-runtime tests/cuda/gpu-stress \
    tests/interface/callers/cxx-gpu docs/examples/volume; do
    check "$builddir/$program"
done
check sh "$srcdir/tests/cuda/module/nvcc.sh"

if [ -n "${PYTHON-}" ] && [ -f "$builddir/.libs/libtexsurf.so" ] && [ -f "${TEXSURF-}" ]; then
    check "$PYTHON" "$srcdir/tests/interface/callers/ctypes-gpu.py"
    check "$PYTHON" "$srcdir/tests/tools/commands/gpu.py"
elif [ $status -eq 0 ]; then
    skip "the tests in Python need it, the shared library and the command; the others passed"
fi
exit $status
