#!/bin/sh
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

pkg-config --exists egl opengl || skip "pkg-config knows no egl and opengl"
search_for_libraries_in "$(pkg-config --variable=libdir egl)"
build_with_driver opengl egl opengl
./opengl
