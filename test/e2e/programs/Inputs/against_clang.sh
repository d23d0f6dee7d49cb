#!/usr/bin/env bash
# Builds a workload with clang's atomic profiler and with `count *` in both modes, and compares
# each function's count on 1 and 2 threads. The output must be that of ./plain.
#
#   against_clang.sh COMPILER_ARGUMENT...
set -euxo pipefail
here=$(dirname "$0")

# Later versions of clang pass over system headers, here the SSE intrinsics, unless they are asked.
all_headers=()
version=$("$TALLY_CC" -dumpversion)
if [ "${version%%.*}" -ge 19 ]; then
  all_headers=(-mllvm -system-headers-coverage)
fi
"$TALLY_CC" -fprofile-instr-generate -fprofile-update=atomic "${all_headers[@]}" "$@" -o clang
for update in atomic sharded; do
  tally cc --rules="count *; set update=$update" "$@" -o $update
done

for threads in 1 2; do
  ./plain 1 $threads >expected.out
  LLVM_PROFILE_FILE=clang.profraw ./clang 1 $threads >/dev/null
  "$here/clang_rows.sh" clang.profraw >expected.rows
  grep -x "entry/decode_and_shrink.$((2 * threads))" expected.rows
  for update in atomic sharded; do
    rm -f run.tally
    TALLY_FILE=run.tally ./$update 1 $threads | diff expected.out -
    "$here/rows.sh" run.tally | diff expected.rows -
  done
done
