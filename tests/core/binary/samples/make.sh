#!/bin/sh
# Makes the fatbins beside it again, given the bin folders of CUDA 12.0, 13.0 and 13.5.
set -eu
old=$1 new=$2 newest=$3
cd "$(dirname "$0")"
trap 'rm -f ./*.cubin later.ptx' EXIT

pack() {
    tools=$1 name=$2
    shift 2
    "$tools/fatbinary" -64 --create="$name.fatbin" "$@"
}

sed s/sm_75/sm_90/ kernels.ptx >later.ptx
early=--image3=kind=ptx,sm=75,file=kernels.ptx
later=--image3=kind=ptx,sm=90,file=later.ptx
cubin=--image3=kind=elf,sm=90,file=kernels.cubin
unlinked=--image3=kind=ptx,sm=75,file=unlinked.ptx

"$old/ptxas" -arch=sm_90 kernels.ptx -o kernels.cubin
pack "$old" lz4 --compress-all "$cubin" "$later" "$early"
pack "$new" plain --compress=false "$early" "$later"
"$new/ptxas" -arch=sm_90 kernels.ptx -o kernels.cubin
pack "$new" zstd --compress-all "$early" "$later" "$cubin"
pack "$new" no-ptx --compress-all "$cubin"
pack "$newest" concat --concat "$early" "$later"
"$new/ptxas" -arch=sm_90 -c unlinked.ptx -o unlinked.cubin
pack "$new" unlinked --compress-all -c --image3=kind=elf,sm=90,file=unlinked.cubin
pack "$new" unlinked-ptx -c --cmdline=--compile-only "$unlinked"
