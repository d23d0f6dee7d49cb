"""What a question about one function costs, beside recompiling its file and relinking."""

from pathlib import Path

from harness.builds import compiler_environment
from harness.counts import dump_counts
from harness.process import expect, in_turn, progress, run
from harness.report import Report
from harness.settings import Settings

FUNCTIONS_IN_FILE = 50
ALLOWED_SECONDS = 1.0
# The command that configures, if any, and the one that builds.
SYSTEMS = {"Make": ("true", "make -j2"), "CMake and ninja": ("cmake -G Ninja .", "ninja")}


def write_project(folder: Path, files: int) -> None:
    for file in range(files):
        (folder / f"part{file}.c").write_text("".join(
            f"int f{file}_{n}(int x) {{ while (x > {n}) x = x & 1 ? x - 1 : x / 2; return x; }}\n"
            for n in range(FUNCTIONS_IN_FILE)))
    (folder / "main.c").write_text("int f0_0(int), f0_1(int);\n"
                                   "int main(void) { return f0_0(9) + f0_1(0); }\n")
    (folder / "Makefile").write_text("CFLAGS = -O2\napp: $(patsubst %.c,%.o,$(wildcard *.c))\n"
                                     "\t$(CC) $^ -o $@\n")
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(App C)\nfile(GLOB sources *.c)\n"
        "add_compile_options(-O2)\nadd_executable(app ${sources})\n")


def measure_system(settings: Settings, report: Report, system: str, files: int) -> list[str]:
    configure, build = SYSTEMS[system]
    plain, counted = settings.scratch("questions-plain"), settings.scratch("questions")
    environment = compiler_environment(settings)
    whole = ["sh", "-c", f"{configure} && {build}"]
    write_project(plain, files)
    write_project(counted, files)
    clean = run(whole, {"CC": settings.llvm_tool("clang")}, plain).seconds["wall"]
    first = run([settings.tally, "build", "--", *whole], environment, counted).seconds["wall"]
    functions = ["f0_0", "f0_1"]

    def seconds(job: str) -> float:
        if job == "recompile":
            (plain / "part0.c").touch()
            return run(build.split(), {"CC": settings.llvm_tool("clang")}, plain).seconds["wall"]
        functions.reverse()
        result = run([settings.tally, "ask", f"count {functions[0]}", "-o", "answer.tally", "--",
                      "./app"], environment, counted)
        expect("the answer", dump_counts(counted / "answer.tally"), {f"entry/{functions[0]}": 1})
        return result.seconds["wall"]

    timings = in_turn(settings.turns, ["recompile", "ask"], seconds)
    recompile, ask = timings["recompile"].best, timings["ask"].best
    everything = run([settings.tally, "build", "--rules=count *"], environment, counted)
    narrower = seconds("ask")
    for title, taken in ("a question", ask), ("a question after `count *`", narrower):
        report.judge(f"{title} less a recompile, {files:,} files, {system}", taken - recompile,
                     ALLOWED_SECONDS, " s")
    return [system, f"{files:,}", f"{clean:.1f} s", f"{first:.1f} s", f"{recompile:.2f} s",
            f"{ask:.2f} s", f"{everything.seconds['wall']:.1f} s", f"{narrower:.2f} s"]


def measure(settings: Settings, report: Report) -> None:
    progress("timing questions")
    report.section("Questions", f"`tally ask` about one function, in a generated project with "
                   f"{FUNCTIONS_IN_FILE} functions in each file, beside a plain build after that "
                   "function's file is touched. By the wall clock.")
    rows = [measure_system(settings, report, system, settings.size(100, 40)) for system in SYSTEMS]
    report.table(["", "files", "plain build", "first `tally build`", "recompile and relink",
                  "a question", "building with `count *`", "the question after that"], rows)
