#!/usr/bin/env python3
"""Runs the formatter and the linters on the tracked files: lint.py BUILD [FILE...]"""

import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Check = tuple[str, list[str]]

# For C that CMake does not compile, as it is built the way users build theirs.
LOOSE_SOURCES = re.compile(r"(test/bench|docs/examples)/.*\.c$")
LOOSE_FLAGS = ["-Iruntime/include", "-isystem/usr/include/stb", "-isystem/usr/share/duktape",
               f"-isystem/usr/include/{os.uname().machine}-linux-gnu/mpich"]

# Functions with loops use up any budget of the analyser's, and the default takes minutes.
TIDY_FLAGS = ["-Wno-error", "-Xclang", "-analyzer-config", "-Xclang", "max-nodes=75000"]


def tracked_files() -> list[str]:
    listing = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard"])
    return [name for name in os.fsdecode(listing).split("\0") if os.path.isfile(name)]


def is_script(name: str, interpreter: bytes) -> bool:
    with open(name, "rb") as file:
        line = file.readline().rstrip()
    return line.startswith(b"#!") and line.endswith(interpreter)


def write_database(build: Path) -> dict[str, str]:
    """Maps each compiled source to its translation unit, which in a unity build has several.

    The pass is compiled once for each LLVM, and checked against the last.
    """
    commands = {os.path.relpath(entry["file"]): entry
                for entry in json.loads((build / "compile_commands.json").read_text())}
    (build / "lint").mkdir(exist_ok=True)
    (build / "lint" / "compile_commands.json").write_text(json.dumps(list(commands.values())))
    units = {unit: unit for unit in commands}
    for unit in commands:
        if "/Unity/" in unit:
            for source in re.findall(r'#include "(.*)"', Path(unit).read_text()):
                units[os.path.relpath(source)] = unit
    return units


def list_checks(build: Path, files: list[str]) -> list[Check]:
    c_family = [name for name in files if name.endswith((".c", ".h", ".cpp"))]
    python = [name for name in files if name.endswith((".py", "lit.local.cfg"))]
    shell = [name for name in files if name.endswith((".sh", ".bash")) or is_script(name, b"sh")]
    web = [name for name in files if name.endswith((".js", ".css"))]
    tools = [
        (["clang-format-22", "--dry-run", "--Werror"], c_family),
        (["flake8"], python),
        (["mypy", "--strict", f"--cache-dir={build}/lint/mypy"],
         [name for name in python if not name.startswith("test/")]),
        (["shellcheck"], shell),
        ([f"{build}/node/node_modules/.bin/biome", "ci", "--error-on-warnings"], web),
    ]
    checks = [(Path(command[0]).name, command + names) for command, names in tools if names]
    units = write_database(build)
    # A unity source finds this one. Naming follows the file nearest to each declaration.
    shutil.copy(".clang-tidy", build)
    tidy = ["clang-tidy-22", "--quiet", *(f"--extra-arg={flag}" for flag in TIDY_FLAGS)]
    for unit, source in {units[name]: name for name in c_family if name in units}.items():
        command = tidy + ["-p", f"{build}/lint", unit]
        if unit != source:
            command += ["--checks=-clang-analyzer-*,-bugprone-suspicious-include"]
        checks.append((f"clang-tidy {unit}", command))
    for name in c_family:
        if name not in units and LOOSE_SOURCES.match(name):
            checks.append((f"clang-tidy {name}", tidy + [name, "--"] + LOOSE_FLAGS))
    return checks


def run(check: Check) -> bool:
    title, command = check
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                            errors="replace")
    if result.returncode == 0:
        print(f"PASS: {title}\n", end="", flush=True)
    else:
        print(f"FAIL: {title}\n{result.stdout}", end="", flush=True)
    return result.returncode == 0


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    checks = list_checks(Path(sys.argv[1]), sys.argv[2:] or tracked_files())
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(run, checks))
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
