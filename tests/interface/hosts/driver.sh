#!/bin/sh
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

build_with_driver driver-host
ptx=$builddir/docs/examples/driver-host.ptx
[ -f "$ptx" ] || ptx=$examples/driver-host.ptx
./driver-host "$ptx"
