#!/usr/bin/env bash
# Builds googletest and some tests at -O0 and at -O3, and compares the rows, which it leaves
# in O0.rows: googletest_levels.sh GOOGLETEST SOURCE...
set -euxo pipefail
here=$(dirname "$0")
gtest=$1
shift

# Counts are promised for the same preprocessed source, and libc's headers look at the level. So
# does std::advance, through __builtin_constant_p.
for source in "$gtest"/src/gtest{-all,_main}.cc "$@"; do
  "$TALLY_CXX" -E -D'__builtin_constant_p(x)=0' -I"$gtest" -I"$gtest/include" "$source" \
    -o "$(basename "$source").ii"
done
# A loop runs over this path, so its count would depend on the number of digits in the process id.
sed -i 's|"/proc/" << getpid()|"/proc/self"|' gtest-all.cc.ii

rules=$(cat "$here/source.rules")
count() {
  tally c++ --rules="$rules; $2" -w "-$1" ./*.ii -pthread -o tests
  # What it prints, what it makes of the clock and the files that it left would change its counts.
  rm -rf scratch && mkdir scratch
  TEST_TMPDIR=$PWD/scratch/ TALLY_FILE=$1/%p.tally ./tests --gtest_print_time=0 --gtest_random_seed=1 \
    --gtest_filter="${GTEST_FILTER:-*}" >"$1.out"
  "$here/rows.sh" "$1" >"$1.rows"
}
count O0 'set optimize=off'
count O3 'set update=sharded'
diff O0.out O3.out
diff O0.rows O3.rows
