"""`tally merge` against `llvm-profdata merge`, on runs of the script workload."""

import shutil
from collections import Counter
from pathlib import Path

from harness.counts import dump_counts, expect_same, profile_entries
from harness.process import Command, in_parallel, in_turn, peak_kib, progress, run
from harness.report import Report
from harness.settings import Settings
from harness.workloads import CONTENDERS, build_all

TARGETS = {"entries": 0.33, "blocks": 1.0}
PEER = "clang"
# Each real run is copied to this many files, which spares minutes and neither tool any work.
COPIES = 10
# The names of ten times the files take some room.
SAME_MEMORY = 1.1


def make_inputs(binary: Path, folder: Path, count: int) -> list[Path]:
    def run_once(number: int) -> list[Path]:
        files = [folder / f"{number}-{copy}" for copy in range(COPIES)]
        run([binary, 1], {"TALLY_FILE": files[0], "LLVM_PROFILE_FILE": files[0]})
        for copy in files[1:]:
            shutil.copy(files[0], copy)
        return files

    return sum(in_parallel(range(count // COPIES), run_once).values(), [])


class Merge:
    def __init__(self, settings: Settings, contender: str, binary: Path, count: int) -> None:
        self.settings = settings
        self.is_peer = contender == PEER
        self.folder = settings.scratch(f"merge-{contender}")
        self.inputs = make_inputs(binary, self.folder, count)
        self.output = self.folder / "merged"
        self.expected: Counter[str] = Counter()
        for counts in in_parallel(self.inputs[::COPIES], self.read).values():
            self.expected.update({name: COPIES * count for name, count in counts.items()})

    def read(self, path: Path) -> Counter[str]:
        return profile_entries(self.settings, path) if self.is_peer else dump_counts(path)

    def command(self, share: int = 1) -> Command:
        tool: str | Path = self.settings.tally
        if self.is_peer:
            tool = self.settings.llvm_tool("llvm-profdata")
        return [tool, "merge", *self.inputs[::share], "-o", self.output]

    def seconds(self) -> float:
        self.output.unlink(missing_ok=True)
        result = run(self.command())
        expect_same(str(self.output), self.read(self.output), self.expected)
        return result.seconds[self.settings.clock]


def measure(settings: Settings, report: Report) -> None:
    count = settings.size(1000, 50)
    contenders = [name for name in TARGETS if name in settings.contenders] + [PEER]
    binaries = build_all(settings, ["script"], contenders)
    progress(f"timing merges of {count} files")
    merges = {name: Merge(settings, name, binaries["script", name], count) for name in contenders}
    timings = in_turn(settings.turns, merges, lambda name: merges[name].seconds())

    times, memory = [], []
    for name, merge in merges.items():
        label = "`llvm-profdata merge`" if merge.is_peer else CONTENDERS[name].label
        few, all_files = peak_kib(merge.command(10)), peak_kib(merge.command())
        ratio, growth = timings[name].best / timings[PEER].best, all_files / few
        times.append([label, f"{merge.inputs[0].stat().st_size / 1024:,.0f} KiB",
                      f"{timings[name].best * 1000:,.0f} ms ({timings[name].spread})",
                      "1.00" if merge.is_peer
                      else report.judge(f"merging {label}", ratio, TARGETS[name])])
        memory.append([label, f"{few:,} KiB", f"{all_files:,} KiB",
                       f"{growth:.2f}" if merge.is_peer
                       else report.judge(f"memory of merging {label}", growth, SAME_MEMORY)])
        shutil.rmtree(merge.folder)
    report.section("Merging", f"{count:,} files: {count // COPIES} runs of the script workload, "
                   f"{COPIES} copies of each. Both tools have their default number of threads.")
    report.table(["", "each file", "time", "ratio"], times)
    report.table(["peak memory", f"{count // 10:,} files", f"{count:,} files", "ratio"], memory)
