#!/usr/bin/env bash
# The user's side of packages.test: packages.sh GIT-URL LLVM...
set -euxo pipefail
url=$1
shift
test "$(id -u)" != 0

# Two runs of a project whose `inner` is called 45 times in each.
use() {
  rm -rf dumps
  TALLY_FILE=dumps/%p.tally "$2"
  TALLY_FILE=dumps/%p.tally "$2"
  "$1" merge dumps -o all.tally
  "$1" show all.tally | grep -E 'inner +90'
}

git clone -q "$url" checkout
versions=$(IFS=';' && echo "$*")
make -C checkout install deb PREFIX="$HOME/prefix" PACKAGES=no \
  CMAKE_FLAGS="-DTALLY_LLVM_VERSIONS='$versions'"
mv checkout/build/tally_*.deb tally.deb
rm -rf checkout

# Only root may install a package, so apt just resolves it and dpkg unpacks it.
apt-get --simulate install ./tally.deb
dpkg-deb --field tally.deb Depends | grep libjson-c | grep libsqlite3 | grep "clang-$1"
dpkg-deb --extract tally.deb root
test -f root/usr/share/man/man1/tally-cc.1 || test -f root/usr/share/man/man1/tally-cc.1.gz

for tally in "$HOME/prefix/bin/tally" "$HOME/root/usr/bin/tally"; do
  for version in "$@"; do
    rm -rf project
    cp -r inputs/project .
    (cd project && TALLY_CC=clang-$version "$tally" build --rules='count *' -- make -f plain.mk)
    use "$tally" project/app
  done
done

# FetchContent builds the pass for the project's clang alone.
echo 'count inner' >app.rules
CC=clang-$1 cmake -S inputs/consumer -B fetched -G Ninja -DTALLY_URL="$url" -DFUNCTION=inner
cmake --build fetched
use fetched/_deps/tally-build/bin/tally fetched/from_file
test "$(echo fetched/_deps/tally-build/lib/TallyPass-*)" = "fetched/_deps/tally-build/lib/TallyPass-$1.so"
