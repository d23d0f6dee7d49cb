#!/bin/sh
# Has lowdown turn a page of the manual into a man page.
#
#   man-page.sh LOWDOWN VERSION PAGE OUTPUT        OUTPUT is FOLDER/NAME.SECTION
set -eu
lowdown=$1 version=$2 page=$3 output=$4
section=${output##*.}
name=$(basename "$output" ".$section")

# `man -k` needs a NAME section. Its summary is the line under a command's title, or else the title.
{
  printf '## NAME\n\n%s - ' "$name"
  if [ "$section" = 1 ]; then
    sed 1,2d "$page"
  else
    sed '1s/^# \(.*\)/\1\n\n## DESCRIPTION/' "$page"
  fi
} | sed 's/^## [A-Za-z ]*$/\U&/' |
  "$lowdown" -s -tman --out-no-smarty --parse-no-metadata --parse-no-super --nroff-nolinks \
    -Mshiftheadinglevelby=-1 -Mtitle="$(echo "$name" | tr '[:lower:]' '[:upper:]')" \
    -Msection="$section" -Msource="Tally $version" -o "$output"

# Flags must not be hyphenated, and narrow cells cannot be justified.
sed -i 's/^\.TH .*/.nr HY 0\n&\n.ad l/' "$output"
