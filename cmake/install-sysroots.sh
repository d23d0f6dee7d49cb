#!/bin/sh
# Installs two old releases of glibc, which Debian does not package, each with a libgcc and a
# libstdc++ that work with it: install-sysroots.sh FOLDER
set -eu

for version in 2.17 2.28; do
  prefix=$1/glibc-$version
  if [ -d "$prefix/x86_64-conda-linux-gnu/lib" ]; then
    continue
  fi
  if ! command -v micromamba >/dev/null; then
    echo "The tests of old glibcs will be left out: it takes micromamba to install them." >&2
    exit 0
  fi
  echo "Installing glibc $version into $prefix (PACKAGES=no skips this)" >&2
  micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge \
    "sysroot_linux-64=$version" 'libgcc-devel_linux-64=12' 'libstdcxx-devel_linux-64=12'
done
