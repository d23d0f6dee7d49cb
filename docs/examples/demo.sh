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
count duk_bi_*                                  # which built-ins does the script use?
hist trips at loop:duk_heap_strtable_intern     # how long are the hash chains?
time run,duk_heap_mark_and_sweep                # how much of the time is garbage collection?
RULES
say cat demo.rules
cat demo.rules

say tally cc --rules-file=demo.rules script.c duktape.c -lm -o script
tally cc --rules-file=demo.rules -I$duktape "$driver" $duktape/duktape.c -lm -o script

say './script 1; ./script 2'
./script 1
./script 2

say "tally merge script.*.tally --match '!entry/*_helper' -o all.tally"
tally merge script.*.tally --match '!entry/*_helper' -o all.tally

say tally show all.tally
tally show all.tally
printf '\nThe program and its dumps are in %s.\n' "$PWD"
