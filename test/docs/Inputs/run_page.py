"""Runs the commands that a page of the manual prints, in the current folder.

  run_page.py PAGE [--update]     --update writes the real output where the page's is stale

```console   Lines that begin with `$ ` are commands. They run in one shell and must succeed. Other
             lines must appear in the command's output, in order, but for `...`, spacing, bars and
             times. After `<!-- numbers vary -->`, all numbers and the order of lines are free.
```sh        Set-up, which a test cannot repeat. Make's targets and Debian's packages must exist.
any fence    After `<!-- file: NAME -->`, it is saved under that name.
"""

import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
FENCE = re.compile(r"^(?:<!-- ([^\n]*) -->\n+)?```(\w*)\n(.*?)^```$", re.M | re.S)
SEPARATOR = "\x1e"


@dataclass
class Step:
    command: str
    numbers_vary: bool = False
    output: list = field(default_factory=list)


def console_steps(text, numbers_vary):
    steps = []
    lines = iter(text.splitlines())
    for line in lines:
        if not line.startswith("$ "):
            steps[-1].output.append(line)
            continue
        command = line[2:]
        while command.endswith("\\"):
            command += "\n" + next(lines)
        if here_document := re.search(r"<<\s*'?(\w+)", command):
            while not command.endswith("\n" + here_document[1]):
                command += "\n" + next(lines)
        steps.append(Step(command, numbers_vary))
    return steps


def set_up_step(line):
    words = shlex.split(line, comments=True)
    words = words[1:] if words[:1] == ["sudo"] else words
    if words[:1] == ["make"]:
        return Step(shlex.join(["make", "-n", "-C", str(ROOT), *words[1:]]))
    if words[:2] == ["apt-get", "install"]:
        known = (ROOT / "cmake/packages.txt").read_text().split()
        unknown = [word for word in words[2:] if word not in known]
        return sys.exit(f"not in cmake/packages.txt: {unknown}") if unknown else None
    if words[:2] == ["git", "clone"] or words[:1] in ([], ["cd"], ["export"]):
        return None
    sys.exit(f"only set-up may stand in an sh block; put this in a console block: {line}")


def page_steps(page):
    for remark, language, text in FENCE.findall(page):
        if remark.startswith("file: "):
            yield Step(f"printf %s {shlex.quote(text)} > {shlex.quote(remark[len('file: '):])}")
        elif language == "console":
            yield from console_steps(text, remark == "numbers vary")
        elif language == "sh":
            lines = re.split(r"\n|&&", text.replace("\\\n", " "))
            yield from filter(None, map(set_up_step, lines))


def run_steps(steps):
    """Returns each step's output. It ends at the first that fails."""
    script = "set -e -o pipefail; exec 2>&1\n" + "".join(
        f"{step.command}\nstatus=$?; [ $status = 0 ] || exit $status; printf '{SEPARATOR}'\n"
        for step in steps)
    result = subprocess.run(["bash", "-c", script], stdin=subprocess.DEVNULL,
                            stdout=subprocess.PIPE, text=True)
    *outputs, rest = result.stdout.split(SEPARATOR)
    if len(outputs) < len(steps):
        sys.exit(f"$ {steps[len(outputs)].command}\n{rest}ended with status {result.returncode}")
    return outputs


def essence(line, numbers_vary):
    line = re.sub("[\u2580-\u259f]", "", line)
    line = re.sub(r"\d[\d.]* [mun]?s\b", "0", line)
    if numbers_vary:
        line = re.sub(r"(<=)?[-+]?\d[\d.]*%?", "0", line)
    return line.split()


def missing_line(step, output):
    actual = [essence(line, step.numbers_vary) for line in output.splitlines()]
    remaining = actual if step.numbers_vary else iter(actual)
    for line in step.output:
        if line.strip() not in ("", "...") and essence(line, step.numbers_vary) not in remaining:
            return line
    return None


def with_real_output(text, step, output):
    command = f"$ {step.command}\n"
    return text.replace(command + "".join(line + "\n" for line in step.output), command + output)


def main(page, option=None):
    for workload in ("script.c", "image.c", "document.cpp"):
        Path(workload).symlink_to(ROOT / "test/bench" / workload)
    page = Path(page)
    steps = list(page_steps(page.read_text()))
    if not any(step.output for step in steps):
        sys.exit(f"{page} shows no command with its output")
    faults = []
    for step, output in zip(steps, run_steps(steps)):
        if line := missing_line(step, output):
            faults.append(f"$ {step.command}\n{output}lacks the line\n{line}\n")
            if option == "--update":
                page.write_text(with_real_output(page.read_text(), step, output))
    return "\n".join(faults) or 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
