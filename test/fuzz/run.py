#!/usr/bin/env python3
"""Runs every fuzzer of a TALLY_FUZZ build from its seeds, and ends on `N passed, N failed`.

Inputs that a fuzzer finds, and any that make it fail, are kept in BUILD/corpus/NAME/ and BUILD/.
"""

import argparse
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent


def fuzz(name: str, args: argparse.Namespace) -> bool:
    found = args.build / "corpus" / name
    if args.runs:
        shutil.rmtree(found, ignore_errors=True)
    found.mkdir(parents=True, exist_ok=True)
    command = [str(args.build / "test" / "fuzz" / f"{name}_fuzzer"), str(found),
               str(HERE / "corpus" / name), "-timeout=25", "-max_len=4096",
               f"-artifact_prefix={args.build}/{name}-"]
    if args.runs:
        command += ["-seed=1", f"-runs={args.runs}"]
    else:
        command.append(f"-max_total_time={args.seconds}")
    if (HERE / f"{name}.dict").exists():
        command.append(f"-dict={HERE / name}.dict")
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                            errors="replace")
    lines = result.stdout.splitlines()
    if result.returncode == 0:
        print(f"PASS: fuzz {name}: {lines[-1]}", flush=True)
    else:
        print(f"FAIL: fuzz {name}", *lines[-60:], sep="\n", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("names", nargs="*", help="the fuzzers to run; by default all")
    parser.add_argument("--seconds", type=int, default=60, help="for each fuzzer")
    parser.add_argument("--runs", type=int, help="instead, this many inputs from a fixed seed")
    args = parser.parse_args()
    names = args.names or sorted(p.name[:-len("_fuzzer.c")] for p in HERE.glob("*_fuzzer.c"))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda name: fuzz(name, args), names))
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
