"""Edits a project's sources, headers and rules at random, kills some of its builds, and checks that
each finished build counts as a clean one does. Runs in an empty folder.

  interleave.py SYSTEM SEED STEPS [FEATURE...]     features: lto, pch, ccache, ccache-in-front

The clean build is one command of plain `tally cc`, which keeps no records. After a step that
changes only rules, exactly the files that the changed rule names must be compiled.
"""

import contextlib
import os
import random
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

UNITS = ["main", "near", "archived", "shared"]
# Logs each compile. If there is a file `kill`, it has the build killed before or after clang runs.
COMPILER = """#!/bin/sh
case " $* " in *' -### '* | *' -E '*) exec {clang} "$@" ;; esac
for word; do case $word in *.c) basename "$word" .c >>{here}/compiled ;; esac; done
when=$(cat {here}/kill 2>/dev/null)
[ "$when" = before ] || {clang} "$@" || exit
[ -z "$when" ] || kill -USR1 {driver}
[ -z "$when" ] || sleep 60
"""
MAKEFILE = """
CFLAGS = -O1 -fPIC {flags}
app: main.o near.o libarchived.a libshared.so
\t$(CC) $(CFLAGS) main.o near.o libarchived.a -L. -lshared -Wl,-rpath,$(CURDIR) -o $@
libshared.so: shared.o
\t$(CC) $(CFLAGS) -shared $^ -o $@
libarchived.a: archived.o
\trm -f $@ && $(AR) rcs $@ $^
%.o: %.c common.h {pch}
\t{compile}
common.h.pch: common.h
\t$(CC) $(CFLAGS) -x c-header $< -o $@
"""
CMAKE = """
cmake_minimum_required(VERSION 3.21)
project(App C)
add_library(archived STATIC archived.c)
add_library(shared SHARED shared.c)
add_executable(app main.c near.c)
target_link_libraries(app archived shared)
foreach(target IN ITEMS archived shared app)
  {each}
endforeach()
"""
MESON = """
project('app', 'c')
executable('app', 'main.c', 'near.c',
           link_with: [static_library('archived', 'archived.c'),
                       shared_library('shared', 'shared.c')])
"""
CONFIGURE = """
AC_INIT([app], [1])
AM_INIT_AUTOMAKE([foreign no-dependencies])
AC_PROG_CC
LT_INIT([disable-static])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
"""
AUTOMAKE = """
bin_PROGRAMS = app
lib_LTLIBRARIES = libshared.la
noinst_LTLIBRARIES = libarchived.la
app_SOURCES = main.c near.c
app_LDADD = libarchived.la libshared.la
libshared_la_SOURCES = shared.c
libarchived_la_SOURCES = archived.c
main.o near.o shared.lo archived.lo: common.h
"""


def write(name, text):
    Path(name).write_text(text)


def describe_build(system, features):
    """Writes the build's files. Returns its first command, and its program."""
    flags = "-flto -fuse-ld=lld" if "lto" in features else ""
    launcher = "ccache" if "ccache-in-front" in features else ""
    if system in ("make", "moving-make"):
        pch = "common.h.pch" if "pch" in features else ""
        command = f"{launcher} $(CC) $(CFLAGS) {pch and '-include-pch ' + pch} -c $< -o $@"
        if system == "moving-make":
            command += ".new && mv $@.new $@"
        write("Makefile", MAKEFILE.format(flags=flags, pch=pch, compile=command))
        return "make -j2 AR=llvm-ar", "./app"
    if system == "autotools":
        write("configure.ac", CONFIGURE)
        write("Makefile.am", AUTOMAKE)
        return "autoreconf -i && mkdir out && cd out && ../configure && make -j2", "out/app"
    if system == "meson":
        write("meson.build", MESON)
        return f"meson setup out -Db_lto={str(bool(flags)).lower()} && ninja -C out", "out/app"
    each = "target_precompile_headers(${target} PRIVATE common.h)" if "pch" in features else ""
    if system.startswith("instrument"):
        each += "\nfind_package(Tally)\ntally_instrument(${target} RULES_FILE app.rules)"
    write("CMakeLists.txt", CMAKE.format(each=each))
    generator = "'Unix Makefiles'" if system.endswith("-make") else "Ninja"
    return (f"cmake -B out -G {generator} '-DCMAKE_C_FLAGS={flags}' "
            f"-DCMAKE_C_COMPILER_LAUNCHER={launcher} && cmake --build out -j2"), "out/app"


class Project:
    """Each unit has a function that calls a static one, whose name an edit may change."""

    def __init__(self, chance):
        self.chance = chance
        self.names = {unit: 0 for unit in UNITS}
        self.header_name = 0
        self.rules = []
        for unit in UNITS:
            self.edit_source(unit)
        self.edit_header()
        self.edit_comment()

    def edit_source(self, unit=None):
        unit = unit or self.chance.choice(UNITS)
        self.names[unit] = self.chance.randrange(2)
        step = f"{unit}_step{self.names[unit]}"
        text = (f'#include "common.h"\nstatic int {step}(int n) {{ return n & 1; }}\n'
                f"int {unit}_work(int n) {{\n"
                f"  int total = {'HELPER(n)' if unit == 'near' else 0};\n"
                f"  for (int i = 0; i < n * TIMES + {self.chance.randrange(5)}; i++)\n"
                f"    total += {step}(i);\n  return total;\n}}\n")
        if unit == "main":
            calls = "".join(f"  {each}_work({n});\n" for n, each in enumerate(UNITS, 1))
            text += f"int main(void) {{\n{calls}}}\n"
        write(f"{unit}.c", text)

    def edit_header(self):
        self.header_name = self.chance.randrange(2)
        write("common.h", f"#pragma once\n#define TIMES {self.chance.randrange(1, 9)}\n"
              f"#define HELPER helper{self.header_name}\n"
              "static inline int HELPER(int n) { return n; }\n"
              + "".join(f"int {unit}_work(int n);\n" for unit in UNITS))

    def units_named(self, rule):
        """By reasoning from the sources above."""
        if "helper" in rule:
            return {"near"} if f"helper{self.header_name}" in rule else set()
        if "_step*" in rule or "set " in rule:
            return set(UNITS)
        unit = next(unit for unit in UNITS if f"{unit}_" in rule)
        return set() if f"_step{1 - self.names[unit]}" in rule else {unit}

    def calls_followed(self):
        """Every unit makes calls, so each depends on this. Stacks include callers."""
        return next((key for key in ("stack", "caller") if f"by {key}" in str(self.rules)), None)

    def edit_rules(self):
        """Returns the units whose instrumentation changes."""
        unit, n = self.chance.choice(UNITS), self.chance.randrange(2)
        rule = self.chance.choice([
            f"count {unit}_step{n}", f"count {unit}_step{n}", f"hist trips at loop:{unit}_work",
            f"sum arg0 at {unit}_work", f"exclude {unit}_step{n}", f"count helper{n}",
            "count *_step* if arg0>2", "set buckets=4", f"count {unit}_work by caller",
            f"count {unit}_work by stack"])
        followed = self.calls_followed()
        if self.rules and self.chance.random() < 0.3:
            rule = self.chance.choice(self.rules)
        if rule in self.rules:
            self.rules.remove(rule)
        else:
            self.rules.append(rule)
        self.edit_comment()
        return self.units_named(rule) if followed == self.calls_followed() else set(UNITS)

    def edit_comment(self):
        write("app.rules", "\n".join([f"# {self.chance.random()}", *self.rules, ""]))
        return set()


def run(command):
    result = subprocess.run(command, shell=True, text=True, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT)
    if result.returncode != 0 or "tally: " in result.stdout:
        sys.exit(f"{command}\n{result.stdout}")


def run_and_kill(command, when):
    write("kill", when)
    build = subprocess.Popen(command, shell=True, start_new_session=True,
                             stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while build.poll() is None and not signal.sigtimedwait([signal.SIGUSR1], 0.01):
        pass
    # ninja gives each job a process group, but they all stay in the build's session.
    while members := list(session_members(build.pid)):
        for member in members:
            with contextlib.suppress(ProcessLookupError):
                os.kill(member, signal.SIGKILL)
    build.wait()
    signal.sigtimedwait([signal.SIGUSR1], 0)
    os.remove("kill")


def session_members(session):
    for path in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            state, _, _, its_session = (path / "stat").read_text().rpartition(")")[2].split()[:4]
            if int(its_session) == session and state != "Z":
                yield int(path.name)


def results(program):
    """The records, rules and notes of a run, with the name of its file in place of each number."""
    Path("dump").unlink(missing_ok=True)
    run(f"TALLY_FILE=$PWD/dump {program}")
    rows = [line.split("\t") for line in Path("dump").read_text().splitlines()] if os.path.exists(
        "dump") else []
    files = {row[1]: os.path.basename(row[2]) for row in rows if row[0] == "file"}
    return sorted(re.sub(r"\b(in|at)=(\d+)", lambda place: files[place[2]], " ".join(row))
                  for row in rows if row[0] in ("count", "hist", "rule", "note"))


def check_against_clean(program, clang):
    run(f"TALLY_CC={clang} tally cc --rules-file=app.rules {'.c '.join(UNITS)}.c -o clean")
    expected, found = results("./clean"), results(program)
    if found != expected:
        sys.exit(f"a clean build gives\n{expected}\nbut this one gives\n{found}")


def main(system, seed, steps, *features):
    chance = random.Random(f"{system} {seed}")
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
    clang, here = os.environ["TALLY_CC"], os.getcwd()
    write("clang", COMPILER.format(clang=clang, here=here, driver=os.getpid()))
    os.chmod("clang", 0o755)
    os.environ.update(TALLY_CC=("ccache " if "ccache" in features else "") + f"{here}/clang",
                      CCACHE_DIR=f"{here}/.cache",
                      CCACHE_SLOPPINESS="include_file_mtime,include_file_ctime")
    project = Project(chance)
    first, program = describe_build(system, features)
    if system.startswith("instrument"):
        run(f"CC={here}/clang; export CC; {first}")
        build = "cmake --build out -j2"
    else:
        run(f'tally build -- sh -c "{first}"')
        build = "tally build --rules-file=app.rules"

    is_whole = True
    for step in range(int(steps)):
        time.sleep(0.01)  # so that an edit is newer than the last object
        edit = chance.choice([project.edit_rules] * 5 + [project.edit_comment, project.edit_header,
                                                         project.edit_source, project.edit_source])
        expected = edit()
        kill = chance.choice([None] * 5 + ["before", "after"])
        print(step, edit.__name__, project.rules, kill, flush=True)
        if kill:
            run_and_kill(build, kill)
            is_whole = False
            continue
        write("compiled", "")
        run(build)
        compiled = set(Path("compiled").read_text().split()) & set(UNITS)
        may_be_cached = set(UNITS)
        if not any(feature.startswith("ccache") for feature in features):
            may_be_cached = may_be_cached.difference(
                *(project.units_named(rule) for rule in project.rules if "set " not in rule))
        if is_whole and expected is not None and (compiled - expected or
                                                  expected - compiled - may_be_cached):
            sys.exit(f"compiled {sorted(compiled)} instead of {sorted(expected)}")
        check_against_clean(program, clang)
        is_whole = True


if __name__ == "__main__":
    main(*sys.argv[1:])
