#!/bin/sh
# The headers are the reference, so each public function has a comment that says what it does, what
# it returns, and which release added it.
# shellcheck source=../support/common.sh
. "${srcdir:?}/tests/support/common.sh"
headers=$srcdir/lib/include/texsurf

check() {
    awk -f "$srcdir/tests/interface/comments.awk" "$headers/rules.def" "$srcdir"/lib/*.sym "$@"
}

# notices COMMENT COMPLAINT: with that comment on a function of 0.1, the check must complain so.
notices() {
    printf '%s\nTEXSURF_API uint32_t texsurf_get_version(void);\n' "$1" >faulty.h
    check faulty.h | grep -qF "$2" && return
    echo "FAIL: the check passes $1"
    return 1
}

notices '' 'has no comment'
notices '/** @since 0.1 */' 'has no comment'
notices '/** Returns the version. */' 'lacks "@since 0.1"'
notices '/** Returns the version. @since 0.2 */' 'lacks "@since 0.1"'
notices '/** Ask for the version. @since 0.1 */' 'does not say what it returns'
# shellcheck disable=SC2016 # The backquotes are text.
notices '/** Ask. @return `no-such-rule` @since 0.1 */' 'which is no rule'

set -- "$headers"/*.h "$headers/device.cuh"
for header in "$headers"/device/*.cuh; do
    case ${header##*/} in raw_*) ;; *) set -- "$@" "$header" ;; esac
done
check "$@"
