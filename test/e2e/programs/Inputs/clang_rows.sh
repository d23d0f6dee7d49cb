#!/usr/bin/env bash
# The same as rows.sh for the function counts of clang's profiler: clang_rows.sh PROFILE
#
# clang puts the file before the name of a file-local function. It counts libc's atoi only where
# the header's copy of it is inlined, and that is no function of the program.
set -euo pipefail
llvm-profdata show --all-functions "$1" | awk '
  /^  [^ ]+:$/ { name = $1; sub(/:$/, "", name); sub(/.*[:;]/, "", name) }
  /Function count:/ && $3 != 0 && name != "atoi" { print "entry/" name "\t" $3 }' | sort
