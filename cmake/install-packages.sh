#!/bin/sh
# Installs the packages that are missing for some purposes of packages.txt. Where there is no apt,
# it lists them.
#
#   install-packages.sh build llvm=19 test llvm-test=19
#
# Without a version, `llvm` stands for that of the compiler that `tally cc` would run.
set -eu

list=$(dirname "$0")/packages.txt

packages_for() {
  purpose=${1%%=*}
  version=${1#"$purpose"}
  version=${version#=}
  if [ "$purpose" = llvm ] && [ -z "$version" ]; then
    version=$(${TALLY_CC:-clang} -dumpversion 2>/dev/null | cut -d. -f1)
  fi
  awk -v purpose="$purpose" -v suffix="${version:+-$version}" '
    $1 == purpose { known = 1; $1 = ""; gsub(/-N/, suffix); print }
    END { if (!known) { print "unknown purpose: " purpose > "/dev/stderr"; exit 2 } }' "$list"
}

wanted=
for purpose in "$@"; do
  wanted="$wanted $(packages_for "$purpose")"
done
wanted=$(echo "$wanted" | xargs -n1 | sort -u | xargs)

if ! command -v apt-get >/dev/null; then
  echo "There is no apt here. If the build fails, install your system's equivalents of: $wanted" >&2
  exit 0
fi

missing=
for package in $wanted; do
  state=$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null || true)
  case $state in
  installed*) ;;
  *) missing="$missing $package" ;;
  esac
done
[ -n "$missing" ] || exit 0

as_root=
if [ "$(id -u)" != 0 ]; then
  as_root=sudo
  if ! command -v sudo >/dev/null; then
    echo "Have an administrator run: apt-get install --no-install-recommends$missing" >&2
    echo "To go on with what is here, add PACKAGES=no to the make command." >&2
    exit 1
  fi
fi

echo "Installing$missing (PACKAGES=no skips this)" >&2
$as_root apt-get -qq update || echo "Going on with the package lists as they are." >&2
# shellcheck disable=SC2086 # one word for each package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 install \
  --no-install-recommends $missing >/dev/null
