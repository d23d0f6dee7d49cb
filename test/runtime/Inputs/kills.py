"""Kills programs at seeded random moments, from their start on, and checks that each leaves a live
file that holds at least the work it had reported, and at most one batch more.

usage: kills.py COUNT PROGRAM..."""

import os
import random
import subprocess
import sys
import time

BATCH = 10
RECORDS = [("count", "entry/work"), ("hist", "entry/work:arg0"), ("gauge", "level"),
           ("timer", "time/work"), ("event", "event/entry/work")]


def kill_once(program, chance):
    environment = dict(os.environ, TALLY_LIVE="1", TALLY_FILE="killed.tally")
    with subprocess.Popen([program, "report"], env=environment, stdout=subprocess.PIPE) as process:
        output = process.stdout.readline() if chance.random() < 0.9 else b""
        time.sleep(chance.random() * 0.003)
        process.kill()
        reported = int((b"0\n" + output + process.stdout.read()).split()[-1])
    if reported == 0 and not os.path.exists("killed.tally"):
        return
    dump = subprocess.run(["tally", "merge", "killed.tally", "-o", "-"], check=True, text=True,
                          stdout=subprocess.PIPE).stdout
    os.remove("killed.tally")
    numbers = {tuple(line[:2]): int(line[2]) for line in map(str.split, dump.splitlines())
               if line[0] in ("note", *dict(RECORDS))}
    assert numbers["note", "killed"] == 1, dump
    for record in RECORDS:
        assert reported <= numbers.get(record, 0) <= reported + BATCH, (record, reported, dump)


def main():
    count, *programs = sys.argv[1:]
    chance = random.Random(1)
    for trial in range(int(count)):
        kill_once(programs[trial % len(programs)], chance)


if __name__ == "__main__":
    main()
