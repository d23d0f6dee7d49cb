"""How much a program grows, and what its table adds to a run that does no work."""

from pathlib import Path

from harness.builds import loaded_bytes
from harness.counts import dump_counts, function_entries
from harness.process import expect, in_turn, run
from harness.report import Report
from harness.settings import Settings
from harness.workloads import CONTENDERS, WORKLOADS, Build, build_all, programs

PEER = "clang"
SIZE_TARGETS = {"entries": 1.0, "blocks": 1.5}
START_TARGETS = {"blocks": 2.0}


def print_figures(report: Report, what: str, unit: str, figures: dict[Build, float],
                  targets: dict[str, float]) -> None:
    names, contenders = (list(dict.fromkeys(key[part] for key in figures)) for part in (0, 1))
    rows = [[CONTENDERS[contender].label,
             *(unit.format(figures[name, contender]) for name in names)]
            for contender in contenders]
    for contender in contenders:
        if contender in targets:
            label = f"{CONTENDERS[contender].label} over {CONTENDERS[PEER].label}"
            rows.append([label] + [
                report.judge(f"{what} of {name}, {label}",
                             figures[name, contender] / figures[name, PEER], targets[contender])
                for name in names])
    report.table([what, *names], rows)


def idle_milliseconds(settings: Settings, contender: str, binary: Path) -> float:
    output = settings.scratch("start") / "counts"
    result = run([binary, 0], {"TALLY_FILE": output, "LLVM_PROFILE_FILE": output})
    expect(f"whether {binary} wrote counts", output.exists(), contender != "plain")
    if CONTENDERS[contender].compiler == "tally":
        expect(f"main's entries in {binary}", function_entries(dump_counts(output))["main"], 1)
    return result.seconds[settings.clock] * 1000


def measure(settings: Settings, report: Report) -> None:
    contenders = [name for name in settings.contenders if name in ("plain", *SIZE_TARGETS)]
    binaries = build_all(settings, programs(settings), [*contenders, PEER])
    timings = in_turn(10 * settings.turns,
                      [key for key in binaries if WORKLOADS[key[0]].program.is_cxx],
                      lambda key: idle_milliseconds(settings, key[1], binaries[key]))
    report.section("Size, start and dump", "Sizes include the runtime, and leave out symbols. "
                   "Times are of whole processes that are given no work.")
    print_figures(report, "code and data", "{:,.0f} KiB",
                  {key: loaded_bytes(settings, binary) / 1024 for key, binary in binaries.items()},
                  SIZE_TARGETS)
    if timings:
        print_figures(report, "start and dump", "{:.1f} ms",
                      {key: timing.best for key, timing in timings.items()}, START_TARGETS)
