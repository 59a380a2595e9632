# What tests in shell share. They start in an empty folder. `make check` sets the variables.
# shellcheck shell=sh
set -eu
: "${srcdir:?}" "${builddir:?}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

skip() {
    echo "skipped: $*"
    exit 77
}

# Ends the test with a skip where there is no GPU, or under REQUIRE_GPU with a failure.
need_gpu() {
    "$builddir/tests/support/need-gpu"
}
