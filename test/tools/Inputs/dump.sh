#!/bin/bash
# Prints a dump of one run whose lines are the arguments, or else standard input. `|` is a tab.
set -euo pipefail
{
  echo 'tally-dump|1'
  echo "runs|${RUNS:-1}"
  if (($#)); then printf '%s\n' "$@"; else cat; fi
  echo end
} | tr '|' '\t'
