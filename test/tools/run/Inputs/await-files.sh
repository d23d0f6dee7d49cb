#!/bin/sh
# await-files.sh COUNT: ends a process that counts 1, and waits until the run's folder is down to
# COUNT files. By then `tally run` has looked at every older file too.
./actor count:n:1
for _ in $(seq 3000); do
  [ "$(find "${TALLY_FILE%/*}" -type f | wc -l)" -eq "$1" ] && exit
  sleep 0.01
done
exit 1
