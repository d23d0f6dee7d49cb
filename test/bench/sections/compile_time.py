"""What the pass adds to a compile, and that it changes nothing when nothing is selected."""

from collections import defaultdict

from harness.builds import Contender, compile_program, folder_of, object_of
from harness.process import Failure, Timing, in_parallel
from harness.report import Report
from harness.settings import Settings
from harness.workloads import CONTENDERS, WORKLOADS, Build, mean_cell, mean_ratio, programs

TARGETS = [("entries", "plain", 1.10), ("blocks", "clang", 1.2)]
# A turn takes minutes, so it stands for this many of another section's.
TURNS_PER_COMPILE = 4


def check_unselected(settings: Settings, name: str) -> None:
    program = WORKLOADS[name].program
    plugin = Contender("unselected", "", "clang",
                       (f"-fpass-plugin={settings.build}/lib/TallyPass.so",))
    compile_program(settings, program, plugin, again=True)
    for source in program.sources:
        loaded, plain = (object_of(folder_of(settings, program, contender), source)
                         for contender in (plugin, CONTENDERS["plain"]))
        if loaded.read_bytes() != plain.read_bytes():
            raise Failure(f"with the plugin loaded and nothing selected, {loaded.name} differs")


def measure(settings: Settings, report: Report) -> None:
    names = programs(settings)
    contenders = [name for name in settings.contenders if any(name in row for row in TARGETS)]
    turns = max(1, settings.turns // TURNS_PER_COMPILE)
    timings: dict[Build, Timing] = defaultdict(lambda: Timing([]))
    for _ in range(turns):
        turn = in_parallel([(name, contender) for name in names for contender in contenders],
                           lambda key: compile_program(settings, WORKLOADS[key[0]].program,
                                                       CONTENDERS[key[1]], again=True))
        for key, seconds in turn.items():
            timings[key].samples.append(seconds)
    in_parallel(names, lambda name: check_unselected(settings, name))

    report.section("Compile time", f"Processor time without linking, the best of {turns}, with a "
                   "compile on every core. With the plugin loaded and no rules, each object file "
                   "equals the plain one byte for byte.")
    best = {key: timing.best for key, timing in timings.items()}
    rows = []
    for contender, peer, limit in TARGETS:
        labels = [CONTENDERS[contender].label, CONTENDERS[peer].label]
        if ratio := mean_ratio(best, contender, peer, names):
            rows.append(labels + [report.judge("compiling " + " against ".join(labels), ratio,
                                               limit)])
    report.table(["Tally", "against", "mean"], rows)
    report.table(["", *names, "mean, over the plain build"], [
        [CONTENDERS[contender].label, *(f"{best[name, contender]:.1f} s" for name in names),
         mean_cell(settings, best, contender, "plain")] for contender in contenders])
