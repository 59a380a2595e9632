#!/bin/sh
# configure reads the newer banner of nvidia-smi, and records no path to an NVRTC that was fetched.
set -eu
if test -z "${NVRTC-}" || test -f "${srcdir:?}/config.status"; then
    echo 'skipped: this needs NVRTC, and a source tree that is not itself configured'
    exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mkdir -p bin build .deps-nvidia/include .deps-nvidia/lib
echo '#define CUDA_VERSION 12000' >.deps-nvidia/include/cuda.h
touch .deps-nvidia/lib/libnvrtc.so.12
cat >bin/nvidia-smi <<'END'
#!/bin/sh
echo '| NVIDIA-SMI 610.43.02      KMD Version: 610.43.02     CUDA UMD Version: 11.3     |'
END
chmod +x bin/nvidia-smi

cd build
PATH=$work/bin:$PATH "$srcdir/configure" --quiet --disable-file --disable-dependency-tracking \
    --with-cuda="$work/.deps-nvidia" 2>warnings
grep "driver is for CUDA 11.3," warnings
grep -x '#define TEXSURF_BUILD_NVRTC ""' config.h
make link-nvrtc
test -f .libs/libnvrtc.so.12
