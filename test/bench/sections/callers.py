"""What it costs to know who allocates."""

from pathlib import Path

from harness.builds import Contender, build, with_rules
from harness.counts import dump_counts
from harness.process import expect, in_parallel, in_turn, progress, run
from harness.report import Report
from harness.settings import Settings
from harness.workloads import CONTENDERS, WORKLOADS

# C++ allocates through `operator new`, so with malloc alone no site would be reached there.
RULE = 'bytes = sum arg0 at call:"malloc,operator new" by '
TARGETS = {"caller": 1.15, "stack": 1.5}
BUILDS: dict[str, Contender] = {"plain": CONTENDERS["plain"]} | {
    key: with_rules(f"by-{key}", f"`by {key}`", RULE + key) for key in TARGETS}


def time_run(settings: Settings, name: str, key: str, binary: Path,
             outputs: dict[str, str]) -> float:
    folder = settings.scratch(f"{name}-by-{key}")
    result = run([binary, settings.size(WORKLOADS[name].rounds, 1), 1], folder=folder,
                 environment={"TALLY_FILE": "run.tally"})
    expect(f"the output of {name} by {key}", result.output, outputs.setdefault(name, result.output))
    if key in TARGETS:
        counts = dump_counts(folder / "run.tally")
        rows = [count for row, count in counts.items() if row.startswith(f"bytes:by-{key}/")]
        expect(f"the bytes of {name} by {key}", sum(rows), counts["bytes"])
    return result.seconds[settings.clock]


def measure(settings: Settings, report: Report) -> None:
    binaries = in_parallel([(name, key) for name in settings.workloads for key in BUILDS],
                           lambda job: build(settings, WORKLOADS[job[0]].program, BUILDS[job[1]]))
    outputs: dict[str, str] = {}
    rows = {key: [BUILDS[key].label] for key in TARGETS}
    for name in settings.workloads:
        progress(f"timing the callers of {name}")
        timings = in_turn(settings.turns, list(BUILDS), lambda key: time_run(
            settings, name, key, binaries[name, key], outputs))
        for key, limit in TARGETS.items():
            ratio = timings[key].best / timings["plain"].best
            rows[key].append(report.judge(f"`by {key}` on {name}", ratio, limit))
    report.section("Callers", "The bytes asked of `malloc` and `operator new`, broken down by each "
                   "key. Time on 1 thread, as a multiple of the plain build's.")
    report.table(["", *settings.workloads], list(rows.values()))
