#!/usr/bin/env python3
"""Measures Tally against its peers and its targets, and prints Markdown.

Every run's output and counts are checked first: a wrong one ends the benchmark with status 1. A
missed target is only listed at the end. Programs, and callgrind's profiles of them, stay in
BUILD/bench, and are built again only when Tally or their source changes.

  make bench
  make bench BENCH_FLAGS='run-time -w image -c blocks,clang -t 1'
  TALLY_BUILD=../older/build make bench BENCH_FLAGS='run-time size'
"""

import argparse
import os
import re
import sys
import time
from collections.abc import Callable, Collection
from pathlib import Path

sys.dont_write_bytecode = True

from harness.process import JOB_SECONDS, Failure, progress, run  # noqa: E402
from harness.report import Report  # noqa: E402
from harness.settings import SOURCES, Settings  # noqa: E402
from harness.workloads import CONTENDERS, USUAL_CONTENDERS, WORKLOADS  # noqa: E402
from sections import (callers, compile_time, footprint, gate, instructions,  # noqa: E402
                      large_switch, listing, many_rules, merging, probes, questions, reading,
                      run_time, size,
                      standby, values)

SECTIONS = {
    # First, because the later sections use the objects that it makes.
    "compile-time": compile_time.measure,
    "run-time": run_time.measure,
    "size": size.measure,
    "instructions": instructions.measure,
    "probes": probes.measure,
    "values": values.measure,
    "callers": callers.measure,
    "standby": standby.measure,
    "large-switch": large_switch.measure,
    "many-rules": many_rules.measure,
    "questions": questions.measure,
    "listing": listing.measure,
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
    add("-c", "--contenders", type=list_of(CONTENDERS), default=USUAL_CONTENDERS,
        help=f"of {', '.join(CONTENDERS)} ({','.join(USUAL_CONTENDERS)}); plain always runs")
    add("-x", "--except", dest="skipped", type=list_of(SECTIONS), default=[],
        help="sections to leave out")
    add("-t", "--threads", type=list_of(["1", "2"]), default=["1", "2"], help="1,2")
    add("-n", "--turns", type=positive, help="runs of each contender (5)")
    add("--clock", choices=["wall", "cpu"], default="wall", help="on a busy machine, take cpu")
    add("--small", action="store_true", help="only try it out: one turn at the smallest sizes")
    add("--build", type=Path, default=os.environ.get("TALLY_BUILD", SOURCES / "../../build"),
        help="the build of Tally to measure, which is only read")
    add("--folder", type=Path, default=SOURCES / "../../build/bench", help="where to work")
    add("--llvm", type=int, default=os.environ.get("TALLY_LLVM", "19"), help="clang's version")
    given = parser.parse_args()
    sections: list[str] = sum(given.sections, []) or list(SECTIONS)
    return [name for name in sections if name not in given.skipped], Settings(
        build=given.build.resolve(), folder=given.folder.resolve(), llvm=given.llvm,
        workloads=[name for name in WORKLOADS if name in given.workloads],
        contenders=[name for name in CONTENDERS if name in ["plain", *given.contenders]],
        threads=sorted(set(map(int, given.threads))),
        turns=given.turns or (1 if given.small else 5), clock=given.clock, small=given.small)


def describe_setup(settings: Settings) -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    clang = run([settings.llvm_tool("clang"), "-dumpversion"]).output.strip()
    text = (f"{len(os.sched_getaffinity(0))} cores of {models[0] if models else os.uname().machine}"
            f", and clang {clang} at `-O2`. The builds that are compared run in turn. A time is "
            f"the best {settings.clock} time of {settings.turns} runs, or of as many as start "
            f"within {JOB_SECONDS} seconds. A percentage beside it is the spread: how far the "
            "median lies above the best.")
    return text + (" These sizes are too small to judge by." if settings.small else "")


def main() -> int:
    sections, settings = parse_arguments()
    report = Report()
    try:
        report.section("Set-up", describe_setup(settings))
        for name in sections:
            start = time.monotonic()
            SECTIONS[name](settings, report)
            progress(f"{name} took {time.monotonic() - start:.0f} s")
    except (Failure, OSError) as failure:
        print(f"bench: {failure}", file=sys.stderr)
        return 1
    report.finish()
    return 0


if __name__ == "__main__":
    sys.exit(main())
