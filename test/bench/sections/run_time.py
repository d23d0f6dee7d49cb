"""What counting costs a real program, beside the profilers of clang and gcc."""

from harness.process import Timing, in_turn, progress
from harness.report import Report, threads_label
from harness.settings import Settings
from harness.workloads import (CONTENDERS, WORKLOADS, Build, Trial, build_all, mean_cell,
                               mean_ratio)

GROUPS = {"": ["script", "image", "document", "formulas"], ", in C": ["script", "image"],
          ", in C++": ["document", "formulas"], ", in a shared library": ["library"]}
# The contender, the workloads, the peer, and the greatest ratio by the number of threads.
COMPARISONS: list[tuple[str, str, str, dict[int, float]]] = [
    ("entries", "", "plain", {1: 1.08, 2: 1.08}),
    ("entries", ", in C", "plain", {1: 1.08, 2: 1.08}),
    ("entries", ", in C++", "plain", {1: 1.12, 2: 1.12}),
    ("entries", ", in a shared library", "plain", {1: 1.15, 2: 1.15}),
    ("blocks", "", "plain", {1: 1.20, 2: 1.20}),
    ("blocks", "", "clang", {1: 0.95, 2: 0.60}),
    ("blocks", "", "clang-atomic", {1: 0.33, 2: 0.17}),
    ("blocks-atomic", "", "clang-atomic", {1: 0.80, 2: 0.80}),
    ("blocks", "", "gcc-arcs", {}),
]

Timings = dict[Build, Timing]


def baseline(settings: Settings, contender: str) -> str:
    """gcc's profiler is compared with gcc's own plain build."""
    return "gcc" if contender == "gcc-arcs" and "gcc" in settings.contenders else "plain"


def time_all(settings: Settings, threads: int) -> Timings:
    binaries = build_all(settings, settings.workloads, settings.contenders)
    timings = {}
    for name in settings.workloads:
        progress(f"timing {name} on {threads_label(threads)}")
        trial = Trial(settings, name, settings.size(WORKLOADS[name].rounds, 1), threads)
        timings.update(in_turn(
            settings.turns, [key for key in binaries if key[0] == name],
            lambda key: trial.run(key[1], binaries[key]).seconds[settings.clock]))
    return timings


def best_times(timings: Timings) -> dict[Build, float]:
    return {key: timing.best for key, timing in timings.items()}


def print_times(settings: Settings, report: Report, threads: int, timings: Timings) -> None:
    rows = []
    for contender in settings.contenders:
        base = baseline(settings, contender)
        row = [CONTENDERS[contender].label]
        for name in settings.workloads:
            if not (timing := timings.get((name, contender))):
                row.append("")
                continue
            figure = (f"{timing.best * 1000:.0f} ms" if contender == base
                      else f"{timing.best / timings[name, base].best:.2f}")
            row.append(f"{figure} ({timing.spread})")
        rows.append(row + [mean_cell(settings, best_times(timings), contender, base)])
    report.table([threads_label(threads), *settings.workloads, "mean"], rows)


def print_comparisons(report: Report, timings: dict[int, Timings]) -> None:
    def cell(what: str, threads: int, ratio: float, limit: float | None) -> str:
        what += f", {threads_label(threads)}"
        return report.judge(what, ratio, limit) if limit else f"{ratio:.2f}"

    best = {threads: best_times(times) for threads, times in timings.items()}
    rows = []
    for contender, group, peer, limits in COMPARISONS:
        labels = [CONTENDERS[contender].label + group, CONTENDERS[peer].label]
        ratios = {threads: ratio for threads, times in best.items()
                  if (ratio := mean_ratio(times, contender, peer, GROUPS[group]))}
        if ratios:
            rows.append(labels + [cell(" against ".join(labels), threads, ratio,
                                       limits.get(threads)) for threads, ratio in ratios.items()])
    report.table(["Tally", "against", *map(threads_label, timings)], rows)


def measure(settings: Settings, report: Report) -> None:
    timings = {threads: time_all(settings, threads) for threads in settings.threads}
    report.section("Run time", "Time as a multiple of the plain build's. Means are geometric, and "
                   "leave out the library.")
    print_comparisons(report, timings)
    for threads, times in timings.items():
        print_times(settings, report, threads, times)
