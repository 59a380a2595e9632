#!/bin/sh
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

run_python_example cupy
