#!/bin/sh
# Each group of lib/ uses only those before it, both by its includes and by its objects' symbols.
set -eu
export LC_ALL=C
: "${srcdir:?}" "${builddir:?}"

order='core/base core/model core/check core/raw core/ptx core/binary core/launch core/dlpack
       core/geometry
       host/blocks host/image host/sampler host/convert host/resample host/bricks
       cuda/runtime cuda/resource cuda/copy cuda/ops cuda/module file'

# Prints lines of "FILE KIND NAME", where KIND is "include" or one of nm's letters.
facts() {
    (cd "$srcdir/lib" && grep -rE '^#include "(core|host|cuda|file)/' core host cuda file) |
        sed 's/:#include "\(.*\)".*/ include \1/'

    # Starting from the sources leaves out the objects of files that have since been moved.
    (cd "$srcdir/lib" && find core host cuda file -name '*.c') | while read -r source; do
        for object in "${source%.c}.o" "${source%/*}/.libs/$(basename "$source" .c).o"; do
            [ ! -f "$builddir/lib/$object" ] || echo "$object"
        done
    done | (cd "$builddir/lib" && xargs nm -gAP) | sed 's/: \([^ ]*\) \(.\).*/ \2 \1/'
}

facts | order=$order awk '
    function rank(path,    i) {
        for (i = 1; i <= count; i++)
            if (index(path, groups[i] "/") == 1)
                return i
        fail("lib/" path " is in no group")
    }
    function fail(text) { print "FAIL: " text; failed = 1 }
    BEGIN { count = split(ENVIRON["order"], groups) }
    $2 == "include" { if (rank($3) > rank($1)) fail("lib/" $1 " includes " $3); next }
    $2 == "U" { uses[$1 " " $3]; next }
    { home[$3] = $1 }
    END {
        for (use in uses) {
            split(use, part)
            if (!(part[2] in home))
                continue
            seen++
            if (rank(home[part[2]]) > rank(part[1]))
                fail("lib/" part[1] " uses " part[2] " of lib/" home[part[2]])
        }
        if (!seen)
            fail("no objects were found")
        exit failed
    }'
