"""What timers on standby cost while they are off, beside XRay's sleds while they are unpatched."""

from pathlib import Path

from harness.builds import Contender, build, loaded_bytes, with_rules
from harness.counts import dump_counts
from harness.process import expect, in_parallel, in_turn, progress, run
from harness.report import Report
from harness.settings import Settings
from harness.workloads import CONTENDERS, WORKLOADS, Build, mean_cell, mean_ratio, programs

TARGET = 1.10
OFF = with_rules("standby", "`time * standby`, all off", "time * standby")
BUILDS = [
    CONTENDERS["plain"],
    OFF,
    # By default XRay leaves out small functions. It never sees one that was inlined.
    Contender("xray", "XRay, unpatched", "clang", ("-fxray-instrument",)),
    Contender("xray-all", "XRay in every function, unpatched", "clang",
              ("-fxray-instrument", "-fxray-instruction-threshold=1")),
]
# The same binary as OFF. One record that is on makes each function that holds it test every switch.
ONE_ON = Contender("standby-one", "`time * standby`, with `main` on")


def time_workload(settings: Settings, name: str, binaries: dict[Build, Path]) -> dict[Build, float]:
    progress(f"timing {name} on standby")
    arguments = [settings.size(WORKLOADS[name].rounds, 1), 1]
    output = run([binaries[name, "plain"], *arguments]).output

    def seconds(key: Build) -> float:
        dump = settings.scratch("standby") / "run.tally"
        on = key[1] == ONE_ON.name
        result = run([binaries[name, OFF.name if on else key[1]], *arguments],
                     {"TALLY_FILE": dump, "TALLY_ON": "time/main" * on})
        expect(f"the output of {name} with {key[1]}", result.output, output)
        if on or key[1] == OFF.name:
            expect(f"the timed calls of {name} with {key[1]}",
                   sum(dump_counts(dump, "timer").values()), int(on))
        return result.seconds[settings.clock]

    timings = in_turn(settings.turns, [(name, each.name) for each in (*BUILDS, ONE_ON)], seconds)
    return {key: timing.best for key, timing in timings.items()}


def print_ratios(settings: Settings, report: Report, what: str, figures: dict[Build, float],
                 contenders: list[Contender]) -> None:
    names = programs(settings)
    report.table([what, *names, "mean"], [
        [each.label,
         *(f"{figures[name, each.name] / figures[name, 'plain']:.2f}" for name in names),
         mean_cell(settings, figures, each.name, "plain")] for each in contenders])


def measure(settings: Settings, report: Report) -> None:
    by_name = {each.name: each for each in BUILDS}
    binaries = in_parallel([(name, each) for each in by_name for name in programs(settings)],
                           lambda key: build(settings, WORKLOADS[key[0]].program, by_name[key[1]]))
    times: dict[Build, float] = {}
    for name in programs(settings):
        times.update(time_workload(settings, name, binaries))
    report.section("Standby", "Multiples of the plain build's. Times include starting and dumping, "
                   "and sizes include the runtime.")
    if ratio := mean_ratio(times, OFF.name, "plain", programs(settings)):
        report.judge(f"{OFF.label} against the plain build", ratio, TARGET)
    print_ratios(settings, report, "run time", times, [*BUILDS[1:], ONE_ON])
    print_ratios(settings, report, "code and data",
                 {key: loaded_bytes(settings, binary) for key, binary in binaries.items()},
                 BUILDS[1:])
