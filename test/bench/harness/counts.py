"""Reads the counts that a run left, to check them before its time is believed."""

import re
from collections import Counter
from pathlib import Path

from .process import Failure, expect, run
from .settings import Settings


def dump_counts(dump: Path, kind: str = "count") -> Counter[str]:
    """The first number of each record of a kind, summed by name."""
    counts: Counter[str] = Counter()
    with open(dump, errors="replace") as lines:
        for line in lines:
            if line.startswith(kind + "\t"):
                _, name, number = line.split("\t", 3)[:3]
                counts[name] += int(number)
    return counts


def function_entries(counts: Counter[str]) -> Counter[str]:
    """How often each function was entered, by `count *` or by `count block:*`."""
    entries: Counter[str] = Counter()
    for name, count in counts.items():
        if match := re.fullmatch(r"entry/(.*)|block/(.*)/1", name):
            entries[match[1] or match[2]] += count
    return entries


def profile_entries(settings: Settings, profile: Path) -> Counter[str]:
    """The same by clang's profiler, which puts the file before a file-local function's name."""
    text = run([settings.llvm_tool("llvm-profdata"), "show", "--all-functions", profile]).output
    entries: Counter[str] = Counter()
    for name, count in re.findall(r"^  (\S+):\n.*\n.*\n    Function count: (\d+)", text, re.M):
        entries[re.split("[:;]", name)[-1]] += int(count)
    return entries


def expect_same(what: str, actual: Counter[str], expected: Counter[str]) -> None:
    if not +expected:
        raise Failure(f"{what}: nothing was counted")
    for name in actual.keys() | expected.keys():
        expect(f"{what}: {name}", actual[name], expected[name])
