#!/usr/bin/env python3
"""Measures Tally against its peers and its targets, and prints Markdown.

Every run's output and counts are checked first: a wrong one ends the benchmark with status 1. A
missed target is only reported. Programs, and callgrind's profiles of them, stay in BUILD/bench.

  make bench
  make bench BENCH_FLAGS='run-time -w image -c blocks-sharded,clang -t 1'
"""

import argparse
import os
import re
import sys
from collections.abc import Callable, Collection
from pathlib import Path

sys.dont_write_bytecode = True

from harness.process import Failure, run  # noqa: E402
from harness.report import Report  # noqa: E402
from harness.settings import SOURCES, Settings  # noqa: E402
from harness.workloads import CONTENDERS, WORKLOADS  # noqa: E402
from sections import (compile_time, footprint, gate, instructions, many_rules,  # noqa: E402
                      merging, probes, reading, run_time)

SECTIONS = {
    "run-time": run_time.measure,
    "instructions": instructions.measure,
    "probes": probes.measure,
    "compile-time": compile_time.measure,
    "many-rules": many_rules.measure,
    "merging": merging.measure,
    "footprint": footprint.measure,
    "reading": reading.measure,
    "gate": gate.measure,
}


def list_of(known: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        for name in text.split(","):
            if name not in known:
                raise argparse.ArgumentTypeError(f"'{name}' is none of {', '.join(known)}")
        return text.split(",")
    return parse


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> tuple[list[str], Settings]:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("sections", nargs="*", type=list_of(SECTIONS), help=", ".join(SECTIONS))
    add("-w", "--workloads", type=list_of(WORKLOADS), default=list(WORKLOADS),
        help=",".join(WORKLOADS))
    add("-c", "--contenders", type=list_of(CONTENDERS), default=list(CONTENDERS),
        help=", ".join(CONTENDERS) + "; plain always runs")
    add("-t", "--threads", type=list_of(["1", "2"]), default=["1", "2"], help="1,2")
    add("-n", "--turns", type=positive, help="runs of each contender (5)")
    add("--clock", choices=["wall", "cpu"], default="wall", help="on a busy machine, take cpu")
    add("--small", action="store_true", help="only try it out: one turn at the smallest sizes")
    add("--build", type=Path, default=os.environ.get("TALLY_BUILD", SOURCES / "../../build"),
        help="Tally's build folder")
    add("--llvm", type=int, default=os.environ.get("TALLY_LLVM", "19"), help="clang's version")
    given = parser.parse_args()
    return sum(given.sections, []) or list(SECTIONS), Settings(
        build=given.build.resolve(), llvm=given.llvm,
        workloads=[name for name in WORKLOADS if name in given.workloads],
        contenders=[name for name in CONTENDERS if name in ["plain", *given.contenders]],
        threads=sorted(set(map(int, given.threads))),
        turns=given.turns or (1 if given.small else 5), clock=given.clock, small=given.small)


def describe_setup(settings: Settings) -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    clang, gcc = (run([compiler, "-dumpversion"]).output.strip()
                  for compiler in (settings.llvm_tool("clang"), "gcc"))
    text = (f"{len(os.sched_getaffinity(0))} cores of {models[0] if models else os.uname().machine}"
            f", clang {clang} and gcc {gcc} at `-O2`. Contenders run in turn. A time is the best "
            f"{settings.clock} time of {settings.turns}, and a percentage beside it is the spread: "
            "how far the median lies above the best.")
    return text + (" These sizes are too small to judge by." if settings.small else "")


def main() -> int:
    sections, settings = parse_arguments()
    report = Report()
    try:
        report.section("Set-up", describe_setup(settings))
        for name in sections:
            SECTIONS[name](settings, report)
    except (Failure, OSError) as failure:
        print(f"bench: {failure}", file=sys.stderr)
        return 1
    report.finish()
    return 0


if __name__ == "__main__":
    sys.exit(main())
