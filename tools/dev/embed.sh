#!/bin/sh
# Prints C that holds text files as a table of txs_embedded, which a row of NULLs ends.
#
#     embed.sh TABLE PREFIX FILE...
#
# A file's name in the table is its path after the last PREFIX. Comments that fill whole lines become
# empty lines, so that they take no room and a compiler's line numbers stay right.
set -eu
table=$1
prefix=$2
shift 2

echo '#include "core/base/embedded.h"'
echo
echo "const txs_embedded ${table}[] = {"
for file; do
    echo "{\"${file##*"$prefix"}\","
    awk '/^ *\/\*/ && !/\*\/./ { in_comment = 1 }
        { print in_comment ? "" : $0 }
        /\*\// { in_comment = 0 }' "$file" | sed -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/'
    echo '},'
done
echo '{0, 0}};'
