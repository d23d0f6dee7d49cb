"""Runs commands and measures them."""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Command = Sequence[str | Path | int]
Environment = Mapping[str, str | Path]
Key = TypeVar("Key")
Value = TypeVar("Value")

# A job that has taken this long, over all its turns, gets no more. Long runs vary least.
JOB_SECONDS = 4


class Failure(Exception):
    """A command failed or a result is wrong, so no figure may be reported."""


def expect(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        raise Failure(f"{what} is {actual!r}, not {expected!r}")


def progress(text: str) -> None:
    print(f"[{text}]", file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Result:
    output: str
    seconds: dict[str, float]  # by clock: "wall" and "cpu"


def run(command: Command, environment: Environment = {}, folder: Path | None = None) -> Result:
    """Runs a command that must succeed. The caller's own TALLY_ variables do not reach it."""
    words = [str(word) for word in command]
    variables = {key: value for key, value in os.environ.items() if not key.startswith("TALLY_")}
    variables.update((key, str(value)) for key, value in environment.items())
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        try:
            child = subprocess.Popen(words, env=variables, cwd=folder, stdout=output, stderr=errors)
        except OSError as error:
            raise Failure(f"cannot run {words[0]}: {error.strerror}") from error
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if child.returncode != 0:
            raise Failure(f"{shlex.join(words)} ended with status {child.returncode}\n"
                          + errors.read().decode(errors="replace"))
        return Result(output.read().decode(errors="replace"),
                      {"wall": wall, "cpu": usage.ru_utime + usage.ru_stime})


def peak_kib(command: Command, environment: Environment = {}) -> int:
    """The most resident memory. GNU time starts the command, as a child inherits Python's peak."""
    with tempfile.NamedTemporaryFile("r") as file:
        run(["time", "-f", "%M", "-o", file.name, *command], environment)
        return int(file.read())


@dataclass(frozen=True)
class Timing:
    """The times of one job. Noise only ever adds time, so the best one stands for it."""

    samples: list[float]

    @property
    def best(self) -> float:
        return min(self.samples)

    @property
    def spread(self) -> str:
        """How far the median lies above the best."""
        if len(self.samples) == 1:
            return "-"
        return f"{statistics.median(self.samples) / self.best - 1:.0%}"


def in_turn(turns: int, keys: Iterable[Key], job: Callable[[Key], float]) -> dict[Key, Timing]:
    """Times each job once a turn, so that a slow minute of the machine slows them all."""
    timings = {key: Timing([]) for key in keys}
    spent = dict.fromkeys(timings, 0.0)
    for _ in range(turns):
        for key, timing in timings.items():
            if spent[key] < JOB_SECONDS:
                start = time.perf_counter()
                timing.samples.append(job(key))
                spent[key] += time.perf_counter() - start
    return timings


def in_parallel(keys: Iterable[Key], job: Callable[[Key], Value]) -> dict[Key, Value]:
    """For work that is not timed by the wall clock."""
    keys = list(keys)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return dict(zip(keys, pool.map(job, keys)))
