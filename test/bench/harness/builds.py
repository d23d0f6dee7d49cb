"""Builds programs, and keeps each until its command, its sources or Tally changes."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from .process import Command, progress, run
from .settings import Settings


@dataclass(frozen=True)
class Program:
    name: str
    sources: tuple[Path, ...]
    flags: tuple[str, ...] = ()

    @property
    def is_cxx(self) -> bool:
        return self.sources[0].suffix == ".cpp"


@dataclass(frozen=True)
class Contender:
    """A way to build a program."""

    name: str
    label: str
    compiler: str = "clang"  # or "gcc" or "tally"
    flags: tuple[str, ...] = ()


def with_rules(name: str, label: str, rules: str) -> Contender:
    return Contender(name, label, "tally", (f"--rules={rules}",))


def compiler_environment(settings: Settings) -> dict[str, str]:
    return {"TALLY_CC": settings.llvm_tool("clang"), "TALLY_CXX": settings.llvm_tool("clang++")}


def compiler_command(settings: Settings, program: Program, contender: Contender) -> Command:
    drivers: dict[str, Command] = {
        "clang": [settings.llvm_tool("clang++" if program.is_cxx else "clang")],
        "gcc": ["g++" if program.is_cxx else "gcc"],
        "tally": [settings.tally, "c++" if program.is_cxx else "cc"],
    }
    command = [*drivers[contender.compiler], *contender.flags, "-O2", *program.flags]
    if "-fprofile-instr-generate" in contender.flags and settings.llvm >= 19:
        # Tally and gcc count the standard library's templates, so clang has to as well.
        command += ["-mllvm", "-system-headers-coverage"]
    return command


def make(settings: Settings, target: Path, command: Command, inputs: list[Path]) -> Path:
    digest = hashlib.sha256(repr(command).encode())
    for path in inputs:
        digest.update(path.read_bytes())
    stamp = target.with_name(target.name + ".stamp")
    if not (target.exists() and stamp.exists() and stamp.read_text() == digest.hexdigest()):
        progress(f"building {target.parent.name}/{target.name}")
        stamp.unlink(missing_ok=True)
        run([*command, "-o", target], compiler_environment(settings))
        stamp.write_text(digest.hexdigest())
    return target


def build(settings: Settings, program: Program, contender: Contender) -> Path:
    folder = settings.build / "bench" / f"llvm{settings.llvm}" / f"{program.name}-{contender.name}"
    folder.mkdir(parents=True, exist_ok=True)
    compiler = compiler_command(settings, program, contender)
    passes, runtime = [], []
    if contender.compiler == "tally":
        passes = sorted((settings.build / "lib").glob("TallyPass*.so"))
        runtime = [settings.build / "lib" / "libtally.a"]
    objects = [make(settings, folder / f"{source.stem}.o", [*compiler, "-c", source],
                    [source, *passes]) for source in program.sources]
    return make(settings, folder / program.name, [*compiler, *objects, "-pthread", "-lm"],
                objects + runtime)


def loaded_bytes(settings: Settings, binary: Path) -> int:
    """The code and the initialised data, without symbols."""
    text, data = run([settings.llvm_tool("llvm-size"), binary]).output.splitlines()[1].split()[:2]
    return int(text) + int(data)
