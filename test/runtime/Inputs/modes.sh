#!/bin/sh
# modes.sh cc|c++ OUT ARG...
# Builds OUT.atomic and OUT.sharded with work.rules and with any further rules in RULES.
set -eu
verb=$1 out=$2 here=$(dirname "$0")
shift 2
for mode in atomic sharded; do
  tally "$verb" --rules="$(cat "$here/work.rules"); ${RULES:-}; set update=$mode" \
    -O2 -Wall -Werror -D_GNU_SOURCE -I"$here" "$@" -o "$out.$mode"
done
