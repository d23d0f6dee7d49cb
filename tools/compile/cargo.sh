#!/bin/sh
# The shim for cargo in `tally build`. It makes Tally the outermost wrapper of rustc, so that a
# wrapper of the user's, such as sccache, sees the flags that Tally adds.
shims=${0%/*}

cargo=
set -f
IFS=:
for folder in $PATH; do
  if [ -z "$cargo" ] && [ -f "$folder/cargo" ] && [ ! -e "$folder/tally-rustc-wrapper" ]; then
    cargo=$folder/cargo
  fi
done
unset IFS
: "${cargo:?is not in PATH}"

# cargo prints: build.rustc-wrapper = "VALUE" # ORIGIN
configured_wrapper() {
  setting=$(RUSTC_BOOTSTRAP=1 "$cargo" -Zunstable-options config get --show-origin \
    build.rustc-wrapper 2>/dev/null)
  value=${setting#*= ?}
  value=${value%%? \# *}
  origin=${setting#* \# }
  case $value:$origin in
    [!/]*/*:/*) printf '%s' "${origin%/*/*}/$value" ;;
    *) printf '%s' "$value" ;;
  esac
}

# A build script may run cargo again.
if [ "${RUSTC_WRAPPER##*/}" != tally-rustc-wrapper ]; then
  TALLY_RUSTC_WRAPPER=${RUSTC_WRAPPER-$(configured_wrapper)}
  case $TALLY_RUSTC_WRAPPER in
    [!/]*/*) TALLY_RUSTC_WRAPPER=$PWD/$TALLY_RUSTC_WRAPPER ;;
  esac
  export TALLY_RUSTC_WRAPPER RUSTC_WRAPPER="$shims/tally-rustc-wrapper"
fi

# The cc crate gives the target only to a compiler that is named like clang.
if [ "$CC" = "$shims/cc" ]; then export CC="$shims/clang" CXX="$shims/clang++"; fi
exec "$cargo" "$@"
