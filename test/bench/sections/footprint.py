"""The runtime's size, its cost at start and exit, and its growth with the number of counters."""

import re
from collections import Counter
from dataclasses import replace

from harness.builds import Program, build, with_rules
from harness.counts import dump_counts, expect_same, function_entries
from harness.process import expect, in_turn, peak_kib, progress, run
from harness.report import Report
from harness.settings import SOURCES, Settings
from harness.workloads import CONTENDERS, WORKLOADS

FUNCTIONS = 2000


def code_size(settings: Settings, report: Report) -> list[str]:
    listing = run([settings.llvm_tool("llvm-size"), "-A", settings.build / "lib/libtally.a"]).output
    code, constants, unwinding = (
        sum(map(int, re.findall(rf"^\.{section}\S* +(\d+)", listing, re.M))) / 1024
        for section in ("text", "rodata", "eh_frame"))
    what = "code of `libtally.a`"
    return [what, f"beside {constants:.0f} KiB of constants and {unwinding:.0f} of unwind tables",
            report.judge(what, code, 64, " KiB")]


def write_functions(settings: Settings) -> Program:
    source = settings.scratch("startup") / "functions.c"
    with open(source, "w") as file:
        file.write("volatile int sink;\n")
        for i in range(1, FUNCTIONS):
            file.write(f"__attribute__((noinline)) void function{i}(void) {{ sink = {i}; }}\n")
        calls = "".join(f"  function{i}();\n" for i in range(1, FUNCTIONS))
        file.write(f"int main(void) {{\n{calls}}}\n")
    return Program("functions", (source,))


def start_and_dump(settings: Settings, report: Report) -> list[list[str]]:
    program = write_functions(settings)
    binaries = {name: build(settings, program, CONTENDERS[name])
                for name in ("plain", "entries", "entries-atomic")}
    dump = program.sources[0].with_name("run.tally")
    expected = Counter(["entry/main", *(f"entry/function{i}" for i in range(1, FUNCTIONS))])

    def milliseconds(name: str) -> float:
        dump.unlink(missing_ok=True)
        result = run([binaries[name]], {"TALLY_FILE": dump})
        if name != "plain":
            expect_same(name, dump_counts(dump), expected)
        return result.seconds[settings.clock] * 1000

    timings = in_turn(20 * settings.turns, binaries, milliseconds)
    plain = timings.pop("plain")
    rows = []
    for name, timing in timings.items():
        what = f"added by start-up and dump, {FUNCTIONS:,} counters of {CONTENDERS[name].label}"
        rows.append([what, f"{timing.best:.2f} ms ({timing.spread}) less {plain.best:.2f} ms",
                     report.judge(what, timing.best - plain.best, 2, " ms")])
    return rows


def many_counters(settings: Settings, report: Report) -> list[list[str]]:
    binary = build(settings, Program("counters", (SOURCES / "counters.c",)),
                   with_rules("tally", "Tally", ""))
    dump = settings.scratch("counters") / "run.tally"

    def seconds(count: int) -> float:
        dump.unlink(missing_ok=True)
        result = run([binary, count], {"TALLY_FILE": dump})
        expect("the counters, by value", Counter(dump_counts(dump).values()), {1: count})
        return result.seconds[settings.clock]

    few = settings.size(100_000, 10_000)
    sizes = [few, 10 * few]
    short, long = in_turn(settings.turns, sizes, seconds).values()
    small, large = (peak_kib([binary, count], {"TALLY_FILE": dump}) for count in sizes)
    dump.unlink()
    added = sizes[1] - few
    what = f"{sizes[1]:,} counters named at run time against {few:,}"
    return [[f"time of {what}", f"{long.best * 1000:,.0f} ms ({long.spread}) against "
             f"{short.best * 1000:,.0f} ms ({short.spread})",
             report.judge(f"time of {what}", long.best / short.best, 12)],
            ["memory of the same", f"{large:,} KiB against {small:,} KiB",
             report.judge(f"memory of {what}", large / small, 12)],
            ["time of a name's first use", f"each of the {added:,} more, and its line in the dump",
             report.judge("time of a name's first use", (long.best - short.best) * 1e6 / added, 1.5,
                          " µs")],
            ["memory of a name", f"each of the {added:,} more",
             report.judge("memory of a name", (large - small) * 1024 / added, 200, " bytes")]]


def many_threads(settings: Settings) -> list[str]:
    script = WORKLOADS["script"].program  # whose name finds the engine already compiled
    program = replace(script, sources=(SOURCES / "many_threads.c", *script.sources[1:]))
    dump = settings.scratch("threads") / "run.tally"
    plain, counted = (peak_kib([build(settings, program, CONTENDERS[name])], {"TALLY_FILE": dump})
                      for name in ("plain", "blocks"))
    expect("the threads", function_entries(dump_counts(dump))["evaluate"], 1000)
    return ["peak memory of 1,000 live threads in Duktape, with `count block:*`",
            f"{counted:,} KiB against the plain build's {plain:,} KiB",
            f"{(counted - plain) / 1000:.0f} KiB a thread"]


def measure(settings: Settings, report: Report) -> None:
    progress("measuring the runtime")
    rows = [code_size(settings, report), *start_and_dump(settings, report),
            *many_counters(settings, report), many_threads(settings)]
    report.section("The runtime", "Whole processes, from start to exit.")
    report.table(["", "measured", "result"], rows)
