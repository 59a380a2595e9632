#!/bin/sh
# The checks judge the corpus as clang builds it.
# shellcheck source=compilers.sh
. "${srcdir:?}/tests/core/ptx/compilers.sh"

build_with_clang
CK_RUN_SUITE=verdicts "$builddir/tests/core/test-compiled"
