"""Builds a program with the `RULE:` lines of its first source, runs it, and prints a line a record.

It does so at -O0 and -O2 in both update modes, and fails unless all agree. Options that it does not
know go to the compiler.
"""

import argparse
import difflib
import json
import os
import pathlib
import re
import shutil
import subprocess
import sys


def describe(record, options):
    kind, words = record["kind"], [record["name"]]
    if kind == "count":
        words.append(record["value"])
    elif kind == "hist":
        words += [f"{field}={record[field]}" for field in ("count", "sum")]
        words += [f"{low}..{high}:{count}" for low, high, count in record["buckets"]]
    elif kind == "gauge":
        words += [f"{field}={record[field]}" for field in ("level", "max", "mean", "capacity")]
    elif kind == "timer":
        words = [" > ".join(record["path"]), f"calls={record['calls']}"]
    else:
        words += [f"[{key}={value}]" for key, value in record["context"]]
        words += [f"{field}={record[field]}" for field in ("count", "sum")]
    if "enumerator" in record:
        words.append(record["enumerator"])
    if options.static and kind == "count":
        words.append(f"static={record['static']}")
    if options.places and "file" in record:
        words.append(f"{os.path.basename(record['file'])}:{record.get('line', 0)}")
    return " ".join(map(str, words)) + "\n"


def measure(options, flags, rules):
    work = pathlib.Path(options.work)
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    driver = "c++" if options.source.endswith(".cpp") else "cc"
    build = ["tally", driver, f"--rules={rules}", options.source, *flags, "-o", work / "program"]
    subprocess.run(build, check=True)
    subprocess.run([work / "program"], cwd=work, check=True)
    export = subprocess.check_output(["tally", "export", "--format", "json", work])
    records = json.loads(export)["records"]
    return [describe(each, options) for each in records if each.get("calls") != 0]


def main():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("source")
    parser.add_argument("--work", required=True)
    parser.add_argument("--levels", default="0,2")
    parser.add_argument("--static", action="store_true")
    parser.add_argument("--places", action="store_true")
    options, flags = parser.parse_known_args()
    rules = re.findall(r"^// RULE: (.*)", pathlib.Path(options.source).read_text(), re.MULTILINE)

    first = None
    for level in options.levels.split(","):
        for mode in ("atomic", "sharded"):
            text = "\n".join([*rules, f"set update={mode}"])
            rows = measure(options, [f"-O{level}", *flags], text)
            first = rows if first is None else first
            if rows != first:
                sys.exit("".join(difflib.unified_diff(first, rows, "first", f"-O{level} {mode}")))
    sys.stdout.writelines(first)


main()
