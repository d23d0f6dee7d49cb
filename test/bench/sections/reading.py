"""That `show`, `diff` and each export take time in proportion to the records."""

import gzip
import shutil
from collections.abc import Iterator
from pathlib import Path

from harness.process import Failure, in_turn, progress, run
from harness.report import Report
from harness.settings import Settings

# The last record of each kind is named so, and is large enough to be shown by every command.
NEEDLE = "needle"
COMMANDS = {
    "show": ["show", "new.tally"],
    "diff": ["diff", "old.tally", "new.tally"],
    **{f"export --format {name}": ["export", "--format", name, source, "-o", "exported"]
       for names, source in [("json csv html folded pprof openmetrics sqlite", "new.tally"),
                             ("trace ev", "run.log")] for name in names.split()},
}


def dump_lines(records: int, needle: int) -> Iterator[str]:
    """Of ten records six are counters, and one is of each other kind. They are in no order."""
    yield "tally-dump\t1\nruns\t1\nmeta\telapsed_ns\t1000000000\n"
    yield from (f"context\t{i}\t0\tphase\tphase{i}\n" for i in range(1, 101))
    groups = records // 10
    for i in range(1, groups + 1):
        key = i * 2654435761 % 2**32
        name, n = (NEEDLE, needle) if i == groups else (f"part{key % 500}/f{key}", key % 1000 + 1)
        yield from (f"count\tblock/{name}/{block}\t{n * block}\n" for block in range(1, 7))
        yield f"hist\tsize/{name}\t{n}\tsum={8 * n}\tmin=8\tmax=8\tbuckets=8:{n}\n"
        yield f"gauge\tqueue/{name}\t1\tmax={n}\n"
        yield f"timer\ttime/{name}\t{n}\tid={i}\ttotal_ns={100 * n}\tself_ns={100 * n}\n"
        yield f"event\tevent/{name}\t{n}\tcontext={i % 100 + 1}\tsum={n}\tmin=1\tmax=1\n"
    yield "end\n"


def log_lines(records: int) -> Iterator[str]:
    yield "tally-log\t1\nruns\t1\nmeta\tpid\t1\n"
    for i in range(1, 101):
        yield f"context\t{i}\t0\tphase\tphase{i}\npath\t{i}\t0\tpass{i}\n"
    for i in range(1, records // 2 + 1):
        name = NEEDLE if i == records // 2 else f"step{i % 1000}"
        yield f"event\t{name}\t{i}\t{100 * i}\t1\t{i % 100 + 1}\n"
        yield f"span\t{i % 100 + 1}\t50\t{100 * i}\t1\t{i % 100 + 1}\t50\n"
    yield "end\n"


def write_inputs(settings: Settings, records: int) -> Path:
    folder = settings.scratch(f"reading-{records}")
    for name, lines in [("old.tally", dump_lines(records, 10**10)), ("run.log", log_lines(records)),
                        ("new.tally", dump_lines(records, 2 * 10**10))]:
        with open(folder / name, "w") as file:
            file.writelines(lines)
    return folder


def command_seconds(settings: Settings, label: str, folder: Path) -> float:
    result = run([settings.tally, *COMMANDS[label]], folder=folder)
    output = result.output.encode()
    if "exported" in COMMANDS[label]:
        output = (folder / "exported").read_bytes()
        (folder / "exported").unlink()
    if NEEDLE.encode() not in (gzip.decompress(output) if "pprof" in label else output):
        raise Failure(f"`tally {label}` left out the largest record")
    return result.seconds[settings.clock]


def measure(settings: Settings, report: Report) -> None:
    few = settings.size(100_000, 5_000)
    folders = [write_inputs(settings, records) for records in (few, 10 * few)]
    rows = []
    for label in COMMANDS:
        progress(f"timing {label}")
        short, long = in_turn(settings.turns, folders,
                              lambda folder: command_seconds(settings, label, folder)).values()
        rows.append([f"`{label}`",
                     *(f"{each.best * 1000:,.0f} ms ({each.spread})" for each in (short, long)),
                     report.judge(f"growth of `{label}`", long.best / short.best, 12)])
    for folder in folders:
        shutil.rmtree(folder)
    report.section("Reading", "The records are generated, and of all five kinds. "
                   "`trace` and `ev` read a full log with as many events and spans.")
    report.table(["", f"{few:,} records", f"{10 * few:,} records", "ratio"], rows)
