"""What it costs to read a field, and to use text as a key or in a condition."""

from harness.builds import Program, build, with_rules
from harness.counts import dump_counts
from harness.process import expect, in_turn, progress, run
from harness.report import Report
from harness.settings import SOURCES, Settings

# The functions of values.c: a label, a rule, and the sum of that rule's counter for 32 calls.
JOBS = {
    "bare": ("no probe", "", 0),
    "argument": ("a sum of an argument", "sum length at argument", sum(range(32))),
    "field": ("a sum of a field", "sum request->length at field", sum(range(32))),
    "text_key": ("a count by 32 paths of 21 bytes", "count text_key by str(request->path)", 32),
    "text_test": ("a comparison of such a path",
                  'count text_test if str(request->path)=="/static/images/7.png"', 1),
}
MOST_FOR_FIELD = 1.2
MOST_NS_FOR_KEY = 25


def measure(settings: Settings, report: Report) -> None:
    rules = "; ".join(f"{job} = {rule}" for job, (_, rule, _) in JOBS.items() if rule)
    binary = build(settings, Program("values", (SOURCES / "values.c",), ()),
                   with_rules("tally", "Tally", rules))
    rounds = settings.size(500_000, 50_000)

    def nanoseconds_a_call(job: str) -> float:
        dump = settings.scratch("values") / "run.tally"
        elapsed = run([binary, job, 32 * rounds], {"TALLY_FILE": dump}).output
        expect(f"the counter of {job}", dump_counts(dump)[job], JOBS[job][2] * rounds)
        return float(elapsed) / (32 * rounds)

    progress("timing fields and text")
    times = in_turn(settings.turns, JOBS, nanoseconds_a_call)
    report.section("Fields and text", "A loop calls a function that is not inlined and holds only "
                   "the probe. Times include the loop and the call.")
    report.table(["", "each call"], [[label, f"{times[job].best:.1f} ns ({times[job].spread})"]
                                     for job, (label, _, _) in JOBS.items()])
    report.table(["a field against an argument", "nanoseconds that a text key adds"], [[
        report.judge("a field against an argument", times["field"].best / times["argument"].best,
                     MOST_FOR_FIELD),
        report.judge("nanoseconds for a text key", times["text_key"].best - times["bare"].best,
                     MOST_NS_FOR_KEY)]])
