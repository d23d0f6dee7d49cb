"""Prints the records of one kind in some dumps, a line each and sorted, for FileCheck.

usage: records.py KIND FILE..."""

import json
import subprocess
import sys

FIELDS = {
    "count": ["value"],
    "hist": ["count", "sum", "min", "max", "buckets"],
    "gauge": ["level", "max", "mean", "capacity", "full"],
    "timer": ["calls", "total_ns", "self_ns"],
    "event": ["count", "sum", "min", "max"],
}


def describe(record):
    words = [">".join(record.get("path", [record["name"]]))]
    words += [f"{key}={value}" for key, value in record.get("context", [])]
    words += [f"{field}:{record.get(field)}" for field in FIELDS[record["kind"]]]
    return " ".join(words)


def main():
    kind, *files = sys.argv[1:]
    text = subprocess.run(["tally", "export", "--format", "json", *files], check=True,
                          stdout=subprocess.PIPE).stdout
    records = json.loads(text)["records"]
    print("\n".join(sorted(describe(record) for record in records if record["kind"] == kind)))
    print("end")


if __name__ == "__main__":
    main()
