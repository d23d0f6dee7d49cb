"""Compares Tally's counts with those that random programs keep for themselves.

  check_random.py FIRST_SEED LAST_SEED [FUNCTIONS]

Each program is built at -O0 and -O2, in both update modes, with the optimiser of markers off and
on. The programs cannot know their blocks, so there the builds at one level must agree with each
other. It works in the current folder, where a program that fails stays as SEED.c with SEED.rules.
"""

import itertools
import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

from random_program import Program

FLAGS = ["-w", f"-I{Path(__file__).parent}"]
POINTS = ["exit", "icall", "loop", "branch", "switch", "block"]
RULES = {"entry": "count {}", "sum": "sum arg0&255 at {}", "call": "count call:f[0-9]* in {}",
         **{point: f"count {point}:{{}}" for point in POINTS}}


def output_of(*command, **variables):
    return subprocess.run(command, env={**os.environ, **variables}, stdout=subprocess.PIPE,
                          text=True, check=True, timeout=300).stdout


def choose_points(program, seed):
    """Sparse and dense choices give the optimiser different graphs."""
    chance = random.Random(seed)
    chosen = {}
    for function in program.functions:
        share = chance.choice([0.3, 0.7, 1])
        points = {point for point in RULES if chance.random() < share}
        chosen[function.name] = points | {"entry"} if "sum" in points else points
    return chosen


def own_results(program, source, chosen):
    output_of(os.environ["TALLY_CC"], *FLAGS, "-DOWN_COUNTS", source, "-o", "own")
    output, counts = "", Counter()
    for line in output_of("./own").splitlines(keepends=True):
        if not line.startswith("slot "):
            output += line
            continue
        slot, count = map(int, line.split()[1:])
        function, name = program.slots[slot]
        if name and ("sum" if "#" in name else name.split("/")[0]) in chosen[function]:
            counts[name] += count
    return output, counts


def tally_results(source, rules, level):
    shutil.rmtree("dumps", ignore_errors=True)
    output_of("tally", "cc", f"--rules={rules}", level, *FLAGS, source, "-o", "counted")
    output = output_of("./counted", TALLY_FILE="dumps/%p.tally")
    counts, blocks = Counter(), Counter()
    for line in output_of("tally", "merge", "dumps", "-o", "-").splitlines():
        if line.startswith("count\t"):
            name, count = line.split("\t")[1:3]
            (blocks if name.startswith("block/") else counts)[name] += int(count)
    return output, counts, blocks


def differences(actual, expected):
    return [f"{name} is {actual[name]}, not {expected[name]}"
            for name in sorted(actual.keys() | expected.keys()) if actual[name] != expected[name]]


def check(seed, size):
    program = Program(seed, size)
    chosen = choose_points(program, seed)
    rules = "".join(RULES[point].format(function) + "\n"
                    for function, points in chosen.items() for point in sorted(points))
    source, rules_file = Path(f"{seed}.c"), Path(f"{seed}.rules")
    source.write_text(program.text)
    rules_file.write_text(rules)
    expected_output, expected = own_results(program, source, chosen)
    expected_blocks = {}
    passed = True
    for level, optimize, update in itertools.product(["-O0", "-O2"], ["off", "on"],
                                                     ["atomic", "sharded"]):
        settings = f"set optimize={optimize}; set update={update}"
        output, counts, blocks = tally_results(source, rules + settings, level)
        faults = ["the output differs"] if output != expected_output else []
        faults += differences(counts, expected)
        faults += differences(blocks, expected_blocks.setdefault(level, blocks))
        if faults:
            print(f"{source.resolve()} at {level} with {settings}:", *faults[:8], sep="\n  ")
            passed = False
    if passed:
        print(f"seed {seed}: {len(expected)} counts and {len(+blocks)} blocks agree", flush=True)
        source.unlink()
        rules_file.unlink()
    return passed


def main(first, last, size=20):
    return 0 if all([check(seed, size) for seed in range(first, last + 1)]) else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
