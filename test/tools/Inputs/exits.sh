#!/bin/bash
# exits.sh STATUS COMMAND...: succeeds if the command exits so. Its errors join its output.
expected=$1
shift
"$@" 2>&1
status=$?
((status == expected)) || {
  echo "exit status $status, not $expected" >&2
  exit 1
}
