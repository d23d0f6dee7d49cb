"""Runs PROGRAM.atomic and PROGRAM.sharded, plain and live, each in an empty folder, and checks that
the files they leave hold a given amount of work (see work.h) in every kind of record."""

import argparse
import glob
import json
import os
import shlex
import subprocess
import sys
import tempfile


def tally(*arguments):
    result = subprocess.run(["tally", *arguments], capture_output=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def measure(files):
    """The runs, the work that each record shows, and the keys of the notes."""
    report = json.loads(tally("export", "--format", "json", *files))

    def total(kind, name, field):
        return sum(record[field] for record in report["records"]
                   if (record["kind"], record["name"].replace("(int)", "")) == (kind, name))

    work = {
        "count": total("count", "entry/work", "value"),
        "keyed count": total("count", "keyed:by-arg0/3", "value"),
        "named count": total("count", "by-name", "value") / 3,
        "hist count": total("hist", "entry/work:arg0", "count"),
        "hist sum": total("hist", "entry/work:arg0", "sum") / 3,
        "gauge": total("gauge", "level", "level"),
        "timer": total("timer", "time/work", "calls"),
        "event count": total("event", "event/entry/work", "count"),
        "event sum": total("event", "event/entry/work", "sum") / 3,
    }
    lines = [line.split(b"\t") for line in tally("merge", *files, "-o", "-").splitlines()]
    return report["runs"], work, {line[1].decode() for line in lines if line[0] == b"note"}


def problems(options, mode, live, folder):
    environment = dict(os.environ, TALLY_LIVE=str(int(live)), MODE=mode, HOME_FOLDER=os.getcwd())
    environment.update(setting.split("=", 1) for setting in options.env)
    command = [*shlex.split(options.under), os.path.abspath(f"{options.program}.{mode}")]
    # The pipe stays open until the last descendant has ended, daemons too.
    result = subprocess.run(command + options.arguments, cwd=folder, env=environment, timeout=120,
                            stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    if result.returncode != options.status:
        yield f"status {result.returncode}: {result.stderr.decode()}"
    warnings = [line for line in result.stderr.splitlines() if not line.startswith(b"qemu: ")]
    if len(warnings) != options.warnings:
        yield f"standard error: {result.stderr.decode()}"
    found = glob.glob("**", root_dir=folder, recursive=True, include_hidden=True)
    files = [os.path.join(folder, name) for name in found if name.endswith(".tally")]
    if any(name.endswith(".tmp") for name in found) or options.files not in (None, len(files)):
        yield f"files: {found}"
    if options.named and not glob.glob(options.named, root_dir=folder):
        yield f"no {options.named} in {found}"
    if not files:
        if options.work:
            yield "no dump"
        return
    runs, work, notes = measure(files)
    expected = dict.fromkeys(work, options.work)
    expected["gauge"] = options.work if options.level is None else options.level
    if work != expected:
        yield f"work: {work}"
    if runs != options.runs:
        yield f"runs: {runs}"
    if notes - set(options.may_note) != set(options.note):
        yield f"notes: {notes}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=int, required=True)
    parser.add_argument("--level", type=int, help="the gauge's, if it is not the work")
    parser.add_argument("--files", type=int)
    parser.add_argument("--named", help="a glob that some file must match")
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--status", type=int, default=0)
    parser.add_argument("--warnings", type=int, default=0)
    parser.add_argument("--note", action="append", default=[])
    parser.add_argument("--may-note", action="append", default=[])
    parser.add_argument("--env", action="append", default=[])
    parser.add_argument("--only", choices=["plain", "live"])
    parser.add_argument("--under", default="", help="a command that runs the program")
    parser.add_argument("program")
    parser.add_argument("arguments", nargs="*")
    options = parser.parse_args()
    failed = False
    for mode in ("atomic", "sharded"):
        for live in [options.only == "live"] if options.only else [False, True]:
            with tempfile.TemporaryDirectory(dir=".") as folder:
                for problem in problems(options, mode, live, os.path.abspath(folder)):
                    print(f"{mode}, {'live' if live else 'plain'}: {problem}", file=sys.stderr)
                    failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
