#!/bin/sh
# Installs the packages of package.json, which Debian lacks, into a folder of their own:
# install-node-packages.sh FOLDER
set -eu

here=$(dirname "$0")
if cmp -s "$here/package-lock.json" "$1/installed.json"; then
  exit 0
fi
# Node's own packages bring npm along, and conflict with Debian's.
command -v npm >/dev/null || "$here/install-packages.sh" npm

echo "Installing the web report's linter and browser driver into $1 (PACKAGES=no skips this)" >&2
mkdir -p "$1"
cp "$here/package.json" "$here/package-lock.json" "$1"
(cd "$1" && npm ci --loglevel=error --ignore-scripts --no-audit --no-fund)
cp "$here/package-lock.json" "$1/installed.json"
