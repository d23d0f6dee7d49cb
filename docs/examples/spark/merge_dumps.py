"""Merges any number of dumps as a tree, on Spark. Every worker needs `tally` on its PATH."""

import argparse
import math
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyspark import SparkContext  # type: ignore

FAN_IN = 8


def merge(dumps: Iterable[bytes]) -> Iterator[bytes]:
    """Pipes a partition through `tally merge`: dumps that are joined are one valid input."""
    dumps = iter(dumps)
    first = next(dumps, None)
    if first is None:
        return
    with subprocess.Popen(["tally", "merge", "-", "-o", "-"], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as tally:
        assert tally.stdin
        tally.stdin.write(first)
        tally.stdin.writelines(b"\n" + dump for dump in dumps)
        merged, _ = tally.communicate()
    if tally.returncode != 0:
        raise RuntimeError("tally merge refused its input; its message is in the worker's log")
    yield merged


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", help="a glob of dumps, on any file system that Spark reads")
    parser.add_argument("output", type=Path, help="a path on the driver's machine")
    parser.add_argument("--partitions", type=int, help="about how many merges to begin with")
    arguments = parser.parse_args()

    with SparkContext(appName="tally merge") as spark:
        files = spark.wholeTextFiles(arguments.dumps, arguments.partitions, use_unicode=False)
        level = files.values()
        widths = [level.getNumPartitions()]
        while widths[-1] > 1:
            widths.append(math.ceil(widths[-1] / FAN_IN))
            level = level.mapPartitions(merge).repartition(widths[-1])
        [merged] = level.mapPartitions(merge).collect()
    arguments.output.write_bytes(merged)
    print("merges at each level:", *widths)


if __name__ == "__main__":
    main()
