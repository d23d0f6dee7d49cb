#!/bin/sh
# Builds the runtime for another target, and puts it where BUILD/bin/tally looks for it and from
# where it is installed with the rest: build-runtime.sh BUILD TARGET [COMPILER [FLAG...]]
#
# The compiler is TARGET-gcc if there is one, and otherwise clang with lld. It is remembered.
set -eu

build=$1 target=$2
shift 2
folder=$build/targets/$target

if [ $# -gt 0 ] || [ ! -e "$folder/lib/libtally.a" ]; then
  if [ $# = 0 ] && command -v "$target-gcc" >/dev/null; then
    set -- "$target-gcc"
  elif [ $# = 0 ]; then
    set -- "${TALLY_CC:-clang}" "--target=$target" -fuse-ld=lld -Qunused-arguments
  fi
  compiler=$1
  shift
  rm -rf "$folder"
  # shellcheck disable=SC2086 # several flags
  cmake -S "$(dirname "$0")/.." -B "$folder" --log-level=WARNING -DTALLY_RUNTIME_ONLY=ON \
    "-DCMAKE_C_COMPILER=$compiler" "-DCMAKE_C_FLAGS=$*" ${RUNTIME_CMAKE_FLAGS:-}
fi
cmake --build "$folder" --parallel "$(nproc)" --target tally_static
install -CD -m 644 "$folder/lib/libtally.a" "$build/lib/tally/$target/libtally.a"
