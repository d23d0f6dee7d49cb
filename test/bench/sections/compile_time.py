"""What the pass adds to a compile, and that it changes nothing when nothing is selected."""

from harness.builds import Contender, Program, build, compiler_command, compiler_environment
from harness.process import Failure, in_turn, progress, run
from harness.report import Report
from harness.settings import Settings
from harness.workloads import CONTENDERS, WORKLOADS, mean_ratio

TARGETS = [("entries-atomic", "plain", 1.15), ("entries-sharded", "plain", 1.15),
           ("blocks-atomic", "clang", 1.2), ("blocks-sharded", "clang", 1.2)]
# A turn takes minutes.
MOST_TURNS = 3


def compile_seconds(settings: Settings, program: Program, contender: Contender) -> float:
    command = [*compiler_command(settings, program, contender), "-c", *program.sources]
    result = run(command, compiler_environment(settings), settings.scratch("compile"))
    return result.seconds[settings.clock]


def check_unselected(settings: Settings, program: Program) -> None:
    plugin = Contender("unselected", "", "clang",
                       (f"-fpass-plugin={settings.build}/lib/TallyPass.so",))
    folder = settings.scratch("compile")
    run([*compiler_command(settings, program, plugin), "-c", *program.sources], folder=folder)
    plain = build(settings, program, CONTENDERS["plain"]).parent
    for name in (source.stem + ".o" for source in program.sources):
        if (folder / name).read_bytes() != (plain / name).read_bytes():
            raise Failure(f"with the plugin loaded and nothing selected, {name} differs")


def measure(settings: Settings, report: Report) -> None:
    contenders = [name for name in settings.contenders
                  if any(name in target for target in TARGETS)]
    turns = min(settings.turns, MOST_TURNS)
    timings = {}
    for name in settings.workloads:
        progress(f"timing the compiles of {name}")
        program = WORKLOADS[name].program
        check_unselected(settings, program)
        timings.update(in_turn(turns, [(name, contender) for contender in contenders],
                               lambda key: compile_seconds(settings, program, CONTENDERS[key[1]])))

    report.section("Compile time", f"The best of {turns}, without linking. With the plugin loaded "
                   "and nothing selected, each object file equals the plain one byte for byte.")
    best = {key: timing.best for key, timing in timings.items()}
    rows = []
    for contender, peer, limit in TARGETS:
        labels = [CONTENDERS[contender].label, CONTENDERS[peer].label]
        if ratio := mean_ratio(best, contender, peer):
            rows.append(labels + [report.judge(f"compile time with {labels[0]}", ratio, limit)])
    report.table(["Tally", "against", "geometric mean"], rows)
    report.table(["", *settings.workloads], [
        [CONTENDERS[contender].label]
        + [f"{best[name, contender]:.2f} s ({timings[name, contender].spread})"
           for name in settings.workloads] for contender in contenders])
