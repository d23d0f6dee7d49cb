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


DUKTAPE = Path("/usr/share/duktape")
SCRIPT_CALLS = {"duk_bi_array_prototype_push": 4000, "duk_bi_json_object_parse": 2}

WORKLOADS = {workload.program.name: workload for workload in [
    # Duktape seeds its string hashes and the pivots of its sort from addresses and the time.
    Workload(Program("script", (SOURCES / "script.c", DUKTAPE / "duktape.c"), (f"-I{DUKTAPE}",)),
             6, SCRIPT_CALLS, False),
    Workload(Program("image", (SOURCES / "image.c",), ("-I/usr/include/stb",)), 3,
             {"decode_and_shrink": 2, "stbiw__jpg_processDU": 6 * 32 * 32}, True),
    Workload(Program("document", (SOURCES / "document.cpp",), ("-std=c++17",)), 6,
             {"(anonymous namespace)::make_order(unsigned int, unsigned int)": 1000}, True),
    Workload(Program("formulas", tuple(sorted((SOURCES / "formulas").glob("*.cpp"))),
                     ("-std=c++17", "-DFMT_HEADER_ONLY")), 16,
             {"(anonymous namespace)::process(unsigned int)": 1}, True),
    Workload(Program("library", (SOURCES / "script.c",), (f"-I{DUKTAPE}",),
                     library=(DUKTAPE / "duktape.c",)), 6, SCRIPT_CALLS, False),
]}

CONTENDERS = {contender.name: contender for contender in [
    Contender("plain", "the plain build"),
    with_rules("entries", "`count *`", "count *"),
    with_rules("blocks", "`count block:*`", "count block:*"),
    with_rules("entries-atomic", "`count *`, atomic", "count *; set update=atomic"),
    with_rules("blocks-atomic", "`count block:*`, atomic", "count block:*; set update=atomic"),
    with_rules("entries-sharded", "`count *`, sharded", "count *; set update=sharded"),
    with_rules("blocks-sharded", "`count block:*`, sharded", "count block:*; set update=sharded"),
    Contender("clang", "`-fprofile-instr-generate`", "clang", ("-fprofile-instr-generate",)),
    Contender("clang-atomic", "`-fprofile-instr-generate`, atomic", "clang",
              ("-fprofile-instr-generate", "-fprofile-update=atomic")),
    Contender("gcc", "gcc's plain build", "gcc"),
    # With -pthread on the command line gcc would choose atomic updates.
    Contender("gcc-arcs", "gcc's `-fprofile-arcs`", "gcc",
              ("-fprofile-arcs", "-fprofile-update=single")),
]}
USUAL_CONTENDERS = ["plain", "entries", "blocks", "entries-atomic", "blocks-atomic", "clang",
                    "clang-atomic"]

Build = tuple[str, str]  # a workload and a contender


def programs(settings: Settings) -> list[str]:
    """The workloads that a mean is taken over: the library repeats one of them."""
    return [name for name in settings.workloads if not WORKLOADS[name].program.library]


def builds_of(workloads: list[str], contenders: Iterable[str]) -> list[Build]:
    """A library is only there to show what it costs to reach the counters from one."""
    return [(name, contender) for contender in contenders for name in workloads
            if not WORKLOADS[name].program.library or contender.startswith(("plain", "entries"))]


def build_all(settings: Settings, workloads: list[str],
              contenders: Iterable[str]) -> dict[Build, Path]:
    return in_parallel(builds_of(workloads, contenders),
                       lambda key: build(settings, WORKLOADS[key[0]].program, CONTENDERS[key[1]]))


def mean_ratio(figures: dict[Build, float], contender: str, peer: str,
               workloads: list[str]) -> float | None:
    """The geometric mean over those of the workloads on which both were measured."""
    ratios = [figures[name, contender] / figures[name, peer] for name in workloads
              if (name, contender) in figures and (name, peer) in figures]
    return statistics.geometric_mean(ratios) if ratios else None


def mean_cell(settings: Settings, figures: dict[Build, float], contender: str, peer: str,
              digits: int = 2) -> str:
    ratio = mean_ratio(figures, contender, peer, programs(settings))
    return f"{ratio:.{digits}f}" if ratio else ""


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
