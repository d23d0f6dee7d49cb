"""The compile time of one very large function, which shows whatever grows faster than its input."""

from collections import Counter

from harness.builds import Contender, Program, build, compile_program, with_rules
from harness.counts import dump_counts
from harness.process import expect, in_turn, run
from harness.report import Report
from harness.settings import Settings
from harness.workloads import CONTENDERS

PEER = CONTENDERS["clang"]
# Each with the kind of record that it makes.
RULES = {with_rules(action, f"`{action} call:step* by site`", f"{action} call:step* by site"): kind
         for action, kind in [("count", "count"), ("time", "timer")]}
TARGET = 2
# In C++ each call may throw, so a timer also needs a landing pad there.
LANGUAGES = {"C": "c", "C++": "cpp"}
STEPS = 16


def write_program(settings: Settings, suffix: str, cases: int) -> Program:
    """A program that runs each case once."""
    folder = settings.scratch(f"switch-{suffix}")
    dispatch, main = folder / f"dispatch.{suffix}", folder / f"main.{suffix}"
    dispatch.write_text(
        "".join(f"int step{i}(int);\n" for i in range(STEPS))
        + "int dispatch(int code, int x) {\n  switch (code) {\n"
        + "".join(f"  case {i}: x += step{i % STEPS}(x ^ {i}); break;\n" for i in range(cases))
        + "  }\n  return x;\n}\n")
    main.write_text(
        "".join(f"int step{i}(int x) {{ return x & {i}; }}\n" for i in range(STEPS))
        + "int dispatch(int, int);\n"
        + f"int main(void) {{\n  for (int i = 0; i < {cases}; i++)\n    dispatch(i, 1);\n}}\n")
    return Program(f"switch-{suffix}", (dispatch, main))


def check_sites(settings: Settings, program: Program, contender: Contender, cases: int) -> None:
    dump = program.sources[0].with_name(f"{contender.name}.tally")
    run([build(settings, program, contender)], {"TALLY_FILE": dump})
    expect(f"the sites of {contender.label} that ran once",
           Counter(dump_counts(dump, RULES[contender]).values())[1], cases)


def measure(settings: Settings, report: Report) -> None:
    cases = settings.size(3000, 300)
    rows = {contender: [contender.label] for contender in (PEER, *RULES)}
    for language, suffix in LANGUAGES.items():
        program = write_program(settings, suffix, cases)
        timings = in_turn(settings.turns, rows,
                          lambda each: compile_program(settings, program, each, again=True))
        for contender, row in rows.items():
            ratio = timings[contender].best / timings[PEER].best
            row.append(f"{timings[contender].best:.2f} s ({timings[contender].spread})")
            if contender == PEER:
                row.append("1.00")
                continue
            check_sites(settings, program, contender, cases)
            row.append(report.judge(f"compiling a large switch in {language}, {contender.label}",
                                    ratio, TARGET))
    report.section("A large function", f"Processor time to compile a switch of {cases:,} cases, "
                   "each with one call.")
    report.table(["", *(word for language in LANGUAGES for word in (language, "ratio"))],
                 rows.values())
