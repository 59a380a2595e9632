#!/bin/sh
# Each library's version script names exactly the functions that its headers declare.
#
#   symbols.sh           checks this, and that a shared library exports exactly those,
#                        and that the static ones can be linked together
#   symbols.sh update    drops names that are gone, and puts new ones in the script's last version
set -eu
export LC_ALL=C
: "${srcdir:?}" "${builddir:?}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# declared LIBRARY
declared() {
    for header in "$srcdir"/lib/include/texsurf/*.h; do
        case $1:${header##*/} in
        libtexsurf:file.h) ;;
        libtexsurf:* | libtexsurf-file:file.h) grep -v '^#' "$header" ;;
        esac
    done | tr '\n' ' ' | grep -o 'TEXSURF_API [^(]*(' |
        sed 's/.*\(texsurf_[a-z0-9_]*\)($/\1/' | sort
}

# listed SCRIPT
listed() {
    sed -n 's/^ *\(texsurf_.*\);$/\1/p' "$1" | sort
}

# compare WHAT: with the names on standard input.
compare() {
    diff "$scratch/declared" - >"$scratch/differences" && return
    echo "FAIL: $1 differs from the headers; if they are right, run make update-abi"
    sed -n -e 's/^</  missing:/p' -e 's/^>/  extra:/p' "$scratch/differences"
    return 1
}

# update SCRIPT
update() {
    listed "$1" | comm -13 "$scratch/declared" - | sed 's/.*/    &;/' >"$scratch/gone"
    listed "$1" | comm -23 "$scratch/declared" - | sed 's/.*/    &;/' >"$scratch/new"
    last=$(grep -n '^global:' "$1" | tail -n 1 | cut -d : -f 1)
    sed "${last}r $scratch/new" "$1" | grep -vxFf "$scratch/gone" >"$scratch/script"
    cmp -s "$scratch/script" "$1" || cat "$scratch/script" >"$1"
}

# defined LIBRARY: our names in its static form, hidden ones too.
defined() {
    nm -g --defined-only "$builddir/.libs/$1.a" | awk '$3 ~ /^(txs|texsurf)_/ { print $3 }' | sort -u
}

# A static link sees both libraries' internal names. They share only errors and the format table.
check_static_names() {
    defined libtexsurf-common >"$scratch/common"
    { defined libtexsurf && defined libtexsurf-file; } | sort | uniq -d |
        comm -23 - "$scratch/common" | sed 's/^/FAIL: both libraries define /' >"$scratch/clashes"
    ! grep . "$scratch/clashes"
}

status=0
if [ "${1-}" != update ] && [ -f "$builddir/.libs/libtexsurf-file.a" ]; then
    check_static_names || status=1
fi
for library in libtexsurf libtexsurf-file; do
    script=$srcdir/lib/$library.sym shared=$builddir/.libs/$library.so
    declared $library >"$scratch/declared"
    if [ "${1-}" = update ]; then
        update "$script"
        continue
    fi
    listed "$script" | compare "lib/$library.sym" || status=1
    [ -f "$shared" ] || continue
    nm -D --defined-only "$shared" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort |
        compare "what $library.so exports" || status=1
done
exit $status
