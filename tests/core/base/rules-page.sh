#!/bin/sh
# docs/rules.md is what the table of rules gives.
"${builddir:?}/tools/dev/rules-page" | diff -u "${srcdir:?}/docs/rules.md" - && exit
echo 'docs/rules.md is stale: run make update-rules' >&2
exit 1
