"""The real programs, the ways to build them, and a run that checks its own result."""

import statistics
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .builds import Contender, Program, build, with_rules
from .counts import dump_counts, expect_same, function_entries, profile_entries
from .process import Command, Failure, Result, expect, in_parallel, run
from .settings import SOURCES, Settings


@dataclass(frozen=True)
class Workload:
    program: Program
    rounds: int
    calls_per_round: dict[str, int]  # as its source says
    repeatable: bool  # whether every count is the same in each run


WORKLOADS = {workload.program.name: workload for workload in [
    # Duktape seeds its string hashes and the pivots of its sort from addresses and the time.
    Workload(Program("script", (SOURCES / "script.c", Path("/usr/share/duktape/duktape.c")),
                     ("-I/usr/share/duktape",)), 6,
             {"duk_bi_array_prototype_push": 4000, "duk_bi_json_object_parse": 2}, False),
    Workload(Program("image", (SOURCES / "image.c",), ("-I/usr/include/stb",)), 3,
             {"decode_and_shrink": 2, "stbiw__jpg_processDU": 6 * 32 * 32}, True),
    Workload(Program("document", (SOURCES / "document.cpp",), ("-std=c++17",)), 6,
             {"(anonymous namespace)::make_order(unsigned int, unsigned int)": 1000}, True),
]}

CONTENDERS = {contender.name: contender for contender in [
    Contender("plain", "the plain build"),
    with_rules("entries-sharded", "`count *`, sharded", "count *; set update=sharded"),
    with_rules("entries-atomic", "`count *`, atomic", "count *"),
    with_rules("blocks-sharded", "`count block:*`, sharded", "count block:*; set update=sharded"),
    with_rules("blocks-atomic", "`count block:*`, atomic", "count block:*"),
    Contender("clang", "`-fprofile-instr-generate`", "clang", ("-fprofile-instr-generate",)),
    Contender("clang-atomic", "`-fprofile-instr-generate`, atomic", "clang",
              ("-fprofile-instr-generate", "-fprofile-update=atomic")),
    Contender("gcc", "gcc's plain build", "gcc"),
    # With -pthread on the command line gcc would choose atomic updates.
    Contender("gcc-arcs", "gcc's `-fprofile-arcs`", "gcc",
              ("-fprofile-arcs", "-fprofile-update=single")),
]}


def build_all(settings: Settings, workloads: list[str],
              contenders: Iterable[str]) -> dict[tuple[str, str], Path]:
    return in_parallel([(name, contender) for contender in contenders for name in workloads],
                       lambda key: build(settings, WORKLOADS[key[0]].program, CONTENDERS[key[1]]))


def mean_ratio(figures: dict[tuple[str, str], float], contender: str, peer: str) -> float | None:
    """The geometric mean over the workloads, if both were measured."""
    ratios = [figure / figures[workload, peer] for (workload, name), figure in figures.items()
              if name == contender and (workload, peer) in figures]
    return statistics.geometric_mean(ratios) if ratios else None


class Trial:
    """Runs of one workload at one size. Each must agree with the source and with the others."""

    def __init__(self, settings: Settings, name: str, rounds: int, threads: int) -> None:
        self.settings = settings
        self.name = name
        self.workload = WORKLOADS[name]
        self.rounds = rounds
        self.threads = threads
        plain = build(settings, self.workload.program, CONTENDERS["plain"])
        self.output = run([plain, rounds, threads]).output
        self.first_counts: dict[str, Counter[str]] = {}

    def run(self, contender: str, binary: Path, launcher: Command = ()) -> Result:
        folder = self.settings.scratch(f"{self.name}-{contender}")
        result = run([*launcher, binary, self.rounds, self.threads], folder=folder, environment={
            "TALLY_FILE": "run.tally", "LLVM_PROFILE_FILE": "run.profraw", "GCOV_PREFIX": folder})
        what = f"{self.name} with {contender}"
        expect(f"the output of {what}", result.output, self.output)
        if CONTENDERS[contender].compiler == "tally":
            counts = dump_counts(folder / "run.tally")
            self.check_entries(what, function_entries(counts))
            if contender.startswith("blocks"):
                self.check_agreement(what, "blocks", counts)
        elif contender == "clang-atomic" and not self.workload.program.is_cxx:
            entries = profile_entries(self.settings, folder / "run.profraw")
            del entries["atoi"]  # libc's, which clang counts only where a copy of it is inlined
            self.check_entries(what, entries)
        elif contender not in ("plain", "gcc") and not any(folder.iterdir()):
            raise Failure(f"{what} wrote no profile")
        return result

    def check_entries(self, what: str, entries: Counter[str]) -> None:
        for function, calls in self.workload.calls_per_round.items():
            expect(f"{what}: {function}", entries[function], calls * self.rounds * self.threads)
        self.check_agreement(what, "entries", entries)

    def check_agreement(self, what: str, kind: str, counts: Counter[str]) -> None:
        if self.workload.repeatable:
            expect_same(what, counts, self.first_counts.setdefault(kind, counts))
