#!/bin/sh
# cargo's RUSTC_WRAPPER in `tally build`. cargo names the compiler, and may put the wrapper for the
# workspace's own crates before it.
compiler=$1
shift
case $1 in
  -* | @*) ;;
  *)
    inner=$1
    shift
    set -- "--compiler=$inner" "$@"
    ;;
esac
exec "${0%/*}/rustc" ${TALLY_RUSTC_WRAPPER:+"--compiler=$TALLY_RUSTC_WRAPPER"} \
  "--compiler=$compiler" "$@"
