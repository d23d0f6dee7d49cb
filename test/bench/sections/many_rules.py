"""That compile time grows with rules plus instructions, not with their product."""

from harness.builds import compiler_environment
from harness.counts import dump_counts
from harness.process import Failure, expect, in_turn, progress, run
from harness.report import Report
from harness.settings import Settings
from harness.workloads import WORKLOADS

# Each comes close to the engine's names and matches none, so every build has the same sites.
SHAPES = ["count duk_absent{}", "count duk_heap{}_*", "count *_absent{}", "count duk_*_absent{}_*",
          "count call:duk_absent{} by site", "hist arg0 at call:absent{} in duk_*",
          "count branch:duk_absent{}", "count loop:* in absent{}", "count * file absent{}.c",
          "exclude duk_absent{}"]
RULE_COUNTS = [1, 1_000, 10_000]


def measure(settings: Settings, report: Report) -> None:
    program = WORKLOADS["script"].program
    folder = settings.scratch("rules")
    for count in RULE_COUNTS:
        rules = ["count *"] + [SHAPES[i % len(SHAPES)].format(i) for i in range(count - 1)]
        (folder / f"{count}.rules").write_text("\n".join(rules) + "\n")

    def compile_seconds(key: tuple[int, int]) -> float:
        source, count = key
        command = [str(settings.tally), "cc", f"--rules-file={count}.rules", "-O0", *program.flags,
                   "-c", str(program.sources[source]), "-o", f"{source}-{count}.o"]
        return run(command, compiler_environment(settings), folder).seconds[settings.clock]

    progress("timing compiles with many rules")
    sources = range(len(program.sources))
    timings = in_turn(settings.turns, [(source, count) for source in sources
                                       for count in RULE_COUNTS], compile_seconds)
    counters = []
    for count in RULE_COUNTS:
        run([settings.tally, "cc", *(f"{source}-{count}.o" for source in sources), "-lm"],
            compiler_environment(settings), folder)
        run([folder / "a.out", 1], {"TALLY_FILE": "run.tally"}, folder)
        counters.append(dump_counts(folder / "run.tally"))
        expect(f"entry/run with {count} rules", counters[-1]["entry/run"], 1)
    if any(counts.keys() != counters[0].keys() for counts in counters):
        raise Failure("rules that match nothing changed the set of counters")

    report.section("Many rules", "`count *`, and rules of ten shapes that match nothing. At `-O0`, "
                   "where the pass has its largest share of the compile.")
    rows = []
    for source, path in enumerate(program.sources):
        times = [timings[source, count] for count in RULE_COUNTS]
        rows.append([f"{path.name}, {len(path.read_bytes().splitlines()):,} lines",
                     *(f"{timing.best * 1000:,.0f} ms ({timing.spread})" for timing in times),
                     f"{(times[-1].best - times[0].best) * 1000:+,.0f} ms"])
    report.table(["rules", *(f"{count:,}" for count in RULE_COUNTS), "last less first"], rows)
