"""What counting costs a real program, beside the profilers of clang and gcc."""

from harness.builds import loaded_bytes
from harness.process import Timing, in_turn, progress
from harness.report import Report, threads_label
from harness.settings import Settings
from harness.workloads import CONTENDERS, WORKLOADS, Trial, build_all, mean_ratio

# The contender, its peer, and the greatest ratio by the number of threads.
TARGETS: list[tuple[str, str, dict[int, float]]] = [
    ("entries-sharded", "plain", {1: 1.10, 2: 1.10}),
    ("blocks-sharded", "clang", {1: 0.95, 2: 0.60}),
    ("blocks-sharded", "clang-atomic", {1: 0.33, 2: 0.17}),
    ("blocks-atomic", "clang-atomic", {1: 0.80, 2: 0.80}),
    ("blocks-sharded", "gcc-arcs", {}),
]
# For `count *`, sharded, on each workload alone.
WORST_ENTRIES_RATIO = 1.2

Timings = dict[tuple[str, str], Timing]


def baseline(settings: Settings, contender: str) -> str:
    return "gcc" if contender == "gcc-arcs" and "gcc" in settings.contenders else "plain"


def time_all(settings: Settings, threads: int) -> Timings:
    binaries = build_all(settings, settings.workloads, settings.contenders)
    timings = {}
    for name in settings.workloads:
        progress(f"timing {name} on {threads_label(threads)}")
        trial = Trial(settings, name, settings.size(WORKLOADS[name].rounds, 1), threads)
        timings.update(in_turn(
            settings.turns, [(name, contender) for contender in settings.contenders],
            lambda key: trial.run(key[1], binaries[key]).seconds[settings.clock]))
    return timings


def best_times(timings: Timings) -> dict[tuple[str, str], float]:
    return {key: timing.best for key, timing in timings.items()}


def print_times(settings: Settings, report: Report, threads: int, timings: Timings) -> None:
    rows = []
    for contender in settings.contenders:
        base = baseline(settings, contender)
        row = [CONTENDERS[contender].label]
        for name in settings.workloads:
            timing = timings[name, contender]
            figure = (f"{timing.best * 1000:.0f} ms" if contender == base
                      else f"{timing.best / timings[name, base].best:.2f}")
            row.append(f"{figure} ({timing.spread})")
        rows.append(row + [f"{mean_ratio(best_times(timings), contender, base):.2f}"])
    report.table([threads_label(threads), *settings.workloads, "geometric mean"], rows)


def print_targets(settings: Settings, report: Report, timings: dict[int, Timings]) -> None:
    def cell(what: str, threads: int, ratio: float, limit: float | None) -> str:
        what += f", {threads_label(threads)}"
        return report.judge(what, ratio, limit) if limit else f"{ratio:.2f}"

    best = {threads: best_times(times) for threads, times in timings.items()}
    rows = []
    for contender, peer, limits in TARGETS:
        labels = [CONTENDERS[contender].label, CONTENDERS[peer].label]
        ratios = {threads: ratio for threads, times in best.items()
                  if (ratio := mean_ratio(times, contender, peer))}
        if ratios:
            rows.append(labels + [cell(" against ".join(labels), threads, ratio,
                                       limits.get(threads)) for threads, ratio in ratios.items()])
    if "entries-sharded" in settings.contenders:
        label = CONTENDERS["entries-sharded"].label + ", on its worst workload"
        worst = {threads: max(times[name, "entries-sharded"] / times[name, "plain"]
                              for name in settings.workloads) for threads, times in best.items()}
        rows.append([label, CONTENDERS["plain"].label] + [
            cell(label, threads, ratio, WORST_ENTRIES_RATIO) for threads, ratio in worst.items()])
    report.table(["Tally", "against", *map(threads_label, timings)], rows)


def print_sizes(settings: Settings, report: Report) -> None:
    binaries = build_all(settings, settings.workloads, settings.contenders)
    report.table(["code and data", *settings.workloads], [
        [CONTENDERS[contender].label]
        + [f"{loaded_bytes(settings, binaries[name, contender]) / 1024:,.0f} KiB"
           for name in settings.workloads] for contender in settings.contenders])


def measure(settings: Settings, report: Report) -> None:
    timings = {threads: time_all(settings, threads) for threads in settings.threads}
    report.section("Run time", "Time as a multiple of the plain build's, and for `-fprofile-arcs` "
                   "of gcc's plain build. Ratios to a peer are geometric means over the workloads.")
    print_targets(settings, report, timings)
    for threads, times in timings.items():
        print_times(settings, report, threads, times)
    print_sizes(settings, report)
