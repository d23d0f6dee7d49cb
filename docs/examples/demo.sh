#!/usr/bin/env bash
# What `make demo` runs: three questions to the Duktape JavaScript engine, with no edit to it.
#
#   demo.sh TALLY FOLDER
set -eu

PATH=$(dirname "$(realpath "$1")"):$PATH
driver=$(realpath "$(dirname "$0")/../../test/bench/script.c")
duktape=/usr/share/duktape
mkdir -p "$2"
cd "$2"
rm -f ./*.tally

say() { printf '\n$ %s\n' "$*"; }

cat >demo.rules <<'RULES'
count duk_heap_*                # which parts of the heap are busy?
count call:malloc by fn         # who allocates?
hist arg0 at call:malloc        # and how much at a time?
RULES
say cat demo.rules
cat demo.rules

say tally cc --rules-file=demo.rules -O1 script.c duktape.c -lm -o script
tally cc --rules-file=demo.rules -O1 -I$duktape "$driver" $duktape/duktape.c -lm -o script

say './script 1; ./script 2'
./script 1
./script 2

say "tally merge script.*.tally --match 'call,entry/duk_heap_[ms]*' -o all.tally"
tally merge script.*.tally --match 'call,entry/duk_heap_[ms]*' -o all.tally

say tally show all.tally
tally show all.tally
printf '\nThe program and its dumps are in %s.\n' "$PWD"
