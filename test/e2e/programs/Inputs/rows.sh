#!/usr/bin/env bash
# Prints `NAME<tab>COUNT` for each counter of some dumps that is not zero: rows.sh FILE...
set -euo pipefail
tally merge "$@" -o - | awk -F'\t' '$1 == "count" && $3 != 0 { print $2 "\t" $3 }' | sort
