"""What one histogram sample and one timed call cost, and that timing takes bounded memory."""

import re
import shutil
from pathlib import Path

from harness.builds import Contender, Program, build, with_rules
from harness.counts import dump_counts
from harness.process import Command, Timing, expect, in_turn, peak_kib, progress, run
from harness.report import Report, threads_label
from harness.settings import SOURCES, Settings

TALLY = with_rules("tally", "Tally", "time timed; hist elapsed at latency; count keyed by arg0")
TRACED = Contender("traced", "uftrace", "clang", ("-pg", "-DTALLY_DISABLE"))

# The functions of probes.c, and `timed` once more under uftrace: a label, and the calls of a run.
JOBS = {
    "bare": ("no probe", 50_000_000),
    "counted": ("one count", 50_000_000),
    "keyed_small": ("a count by value, of 0 to 31", 20_000_000),
    "keyed_scattered": ("a count by value, of 32 scattered ones", 20_000_000),
    "sampled": ("one histogram sample", 50_000_000),
    "timed": ("a timed call", 5_000_000),
    "latency": ("a sample of `elapsed`", 5_000_000),
    "two_counter_reads": ("two reads of the processor's counter", 5_000_000),
    "two_clock_reads": ("two calls of `clock_gettime`", 5_000_000),
    "uftrace": ("a call under `uftrace record`", 1_000_000),
}
TARGETS = [("keyed_small", "counted", 2), ("keyed_scattered", "counted", 2),
           ("sampled", "counted", 2.5), ("timed", "two_counter_reads", 1.4),
           ("timed", "uftrace", 0.4), ("latency", "timed", 1)]
# Resident memory differs by a few pages between equal runs.
SAME_MEMORY = 1.1


def build_probes(settings: Settings, contender: Contender) -> Path:
    program = Program("probes", (SOURCES / "probes.c",), (f"-I{settings.build}/include",))
    return build(settings, program, contender)


def check_records(settings: Settings, job: str, folder: Path, calls: int, total: int) -> None:
    dump = folder / "run.tally"
    if job == "uftrace":
        table = run(["uftrace", "report", "-f", "call"], folder=folder).output
        expect("uftrace's calls", re.findall(r"(\d+) +timed$", table, re.M), [str(calls)])
        return
    for function, kind, name in [("counted", "count", "counted"), ("sampled", "hist", "sampled"),
                                 ("timed", "timer", "time/timed"),
                                 ("latency", "hist", "entry/latency:elapsed")]:
        expect(f"{name} after {job}", dump_counts(dump, kind)[name], calls * (job == function))
    if job.startswith("keyed"):
        by_value = {int(name.rpartition("/")[2]): count for name, count in dump_counts(dump).items()
                    if name.startswith("entry/keyed:by-arg0/")}
        expect("the values, their counts and their sum",
               (len(by_value), sum(by_value.values()),
                sum(value * count for value, count in by_value.items())), (32, calls, total))
    if job == "sampled":
        expect("the histogram's sum",
               int(run([settings.tally, "get", "sampled", dump, "--field", "sum"]).output), total)


def time_calls(settings: Settings, threads: int) -> dict[str, Timing]:
    binary, traced = build_probes(settings, TALLY), build_probes(settings, TRACED)

    def nanoseconds_a_call(job: str) -> float:
        calls = JOBS[job][1] // settings.size(1, 10)
        folder = settings.scratch("probes")
        command: Command = [binary, job]
        if job == "uftrace":
            command = ["uftrace", "record", "--no-libcall", "--no-event", traced, "timed"]
        output = run([*command, calls, threads], {"TALLY_FILE": "run.tally"}, folder).output
        sums, wall, cpu = zip(*(map(int, line.split()) for line in output.splitlines()))
        check_records(settings, job, folder, calls * threads, sum(sums))
        shutil.rmtree(folder)
        return float(max(wall if settings.clock == "wall" else cpu)) / calls

    progress(f"timing probes on {threads_label(threads)}")
    return in_turn(settings.turns, JOBS, nanoseconds_a_call)


def print_memory(settings: Settings, report: Report) -> None:
    binary, dump = build_probes(settings, TALLY), settings.scratch("probes") / "run.tally"

    def peak(calls: int) -> float:
        kib = peak_kib([binary, "timed", calls, 1], {"TALLY_FILE": dump})
        expect("the timer's calls", dump_counts(dump, "timer")["time/timed"], calls)
        return kib

    few = settings.size(1_000_000, 100_000)
    small, large = (peaks.best for peaks in in_turn(5, [few, 10 * few], peak).values())
    report.table(["", f"{few:,} timed calls", f"{10 * few:,}", "ratio"], [[
        "peak memory", f"{small:,.0f} KiB", f"{large:,.0f} KiB",
        report.judge("memory for ten times the timed calls", large / small, SAME_MEMORY)]])


def measure(settings: Settings, report: Report) -> None:
    timings = {threads_label(threads): time_calls(settings, threads)
               for threads in settings.threads}
    report.section("Single probes", "A loop calls a function that is not inlined and holds only "
                   "the probe. Times include the loop and the call.")
    report.table(["Tally", "against", *timings], [
        [JOBS[job][0], JOBS[peer][0]]
        + [report.judge(f"{JOBS[job][0]} against {JOBS[peer][0]}, {label}",
                        times[job].best / times[peer].best, limit)
           for label, times in timings.items()] for job, peer, limit in TARGETS])
    report.table(["each call", *timings], [
        [label] + [f"{times[job].best:.1f} ns ({times[job].spread})" for times in timings.values()]
        for job, (label, _) in JOBS.items()])
    print_memory(settings, report)
