"""`tally list` on a build of many functions, against `llvm-nm` on its objects."""

from harness.builds import compiler_environment
from harness.process import Command, expect, in_turn, progress, run
from harness.report import Report
from harness.settings import Settings

FILES = 100
TARGET_SECONDS = 1
PEER = "`llvm-nm -C`"
FUNCTION = """long {name}(const char *text, unsigned long length) {{
  long sum = 0;
  for (unsigned long i = 0; i < length; i++)
    sum += text[i] < 0 ? helper(i) : text[i];
  return sum;
}}
"""
# How each language wraps a file's functions.
LANGUAGES = {"c": "{}", "cpp": "namespace project::storage::detail {{\n{}}}\n"}
MAKEFILE = "all: $(patsubst %.{0},%.o,$(wildcard *.{0}))\n"


def measure(settings: Settings, report: Report) -> None:
    each = settings.size(1000, 10)
    rows = []
    for suffix, wrapping in LANGUAGES.items():
        progress(f"building {FILES * each} functions in .{suffix} files")
        folder = settings.scratch(f"listing-{suffix}")
        for file in range(FILES):
            functions = (FUNCTION.format(name=f"scan_{file}_part_{n}") for n in range(each))
            (folder / f"{file}.{suffix}").write_text(
                "long helper(long);\n" + wrapping.format("".join(functions)))
        (folder / "Makefile").write_text(MAKEFILE.format(suffix))
        run([settings.tally, "build", "--", "make", "-j2"], compiler_environment(settings), folder)

        # Each command, with the number of lines that it must print.
        commands: dict[str, tuple[Command, int]] = {
            "`tally list`": ([settings.tally, "list"], FILES * each),
            "`tally list 'loop:*scan_7_*'`": ([settings.tally, "list", "loop:*scan_7_*"], each),
            "`tally list call:helper`": ([settings.tally, "list", "call:helper"], FILES * each),
            "`tally list --rules='time *scan_7_part_3'`":
                ([settings.tally, "list", "--rules=time *scan_7_part_3"], 3),
            PEER: ([settings.llvm_tool("llvm-nm"), "-CA", "--defined-only", *folder.glob("*.o")],
                   FILES * each),
        }

        def seconds(label: str) -> float:
            result = run(commands[label][0], compiler_environment(settings), folder)
            expect(f"the lines of {label}", result.output.count("\n"), commands[label][1])
            return result.seconds[settings.clock]

        timings = in_turn(settings.turns, commands, seconds)
        rows += [[label, f".{suffix}",
                  report.judge(f"{label} in .{suffix}", timing.best, TARGET_SECONDS, " s"),
                  f"{timing.best / timings[PEER].best:.2f}"]
                 for label, timing in timings.items() if label != PEER]
    report.section("Listing", f"{FILES * each:,} functions in {FILES} files, each with a loop, a "
                   "branch and a call.")
    report.table(["command", "files", "time", f"against {PEER}"], rows)
