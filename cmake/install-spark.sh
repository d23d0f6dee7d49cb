#!/bin/sh
# Installs Spark, which Debian does not package, into a folder of its own: install-spark.sh FOLDER
set -eu

if [ -x "$1/bin/spark-submit" ] || command -v spark-submit >/dev/null; then
  exit 0
fi
if ! command -v micromamba >/dev/null; then
  echo "The Spark test will be left out: it needs spark-submit, or micromamba to install it." >&2
  exit 0
fi
echo "Installing pyspark into $1 (PACKAGES=no skips this)" >&2
micromamba create --quiet --yes --prefix "$1" --channel conda-forge 'pyspark=4'
