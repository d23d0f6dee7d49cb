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
    library: tuple[Path, ...] = ()  # the sources of a shared library that it links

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


def make(settings: Settings, target: Path, command: Command, inputs: list[Path],
         again: bool = False) -> float:
    """Returns the processor's time, which is 0 if the target was up to date."""
    digest = hashlib.sha256(repr(command).encode())
    for path in inputs:
        digest.update(path.read_bytes())
    stamp = target.with_name(target.name + ".stamp")
    if not again and target.exists() and stamp.exists() and stamp.read_text() == digest.hexdigest():
        return 0
    progress(f"building {target.parent.name}/{target.name}")
    stamp.unlink(missing_ok=True)
    result = run([*command, "-o", target], compiler_environment(settings))
    stamp.write_text(digest.hexdigest())
    return result.seconds["cpu"]


def folder_of(settings: Settings, program: Program, contender: Contender) -> Path:
    """Each build of Tally has folders of its own, and they share the peers'."""
    owner = "peers"
    if contender.compiler == "tally":
        owner = "tally" + str(settings.build).replace("/", "-")
    folder = settings.folder / f"llvm{settings.llvm}" / owner / f"{program.name}-{contender.name}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def object_of(folder: Path, source: Path) -> Path:
    return folder / f"{source.stem}.o"


def compile_program(settings: Settings, program: Program, contender: Contender,
                    again: bool = False) -> float:
    """Makes the objects, and returns the processor's time."""
    folder = folder_of(settings, program, contender)
    compiler = compiler_command(settings, program, contender)
    inputs = sorted(program.sources[0].parent.glob("*.h"))
    if contender.compiler == "tally":
        inputs += [settings.tally, *sorted((settings.build / "lib").glob("TallyPass*.so"))]
    return sum(make(settings, object_of(folder, source),
                    [*compiler, *["-fPIC"] * (source in program.library), "-c", source],
                    [source, *inputs], again) for source in program.sources + program.library)


def build(settings: Settings, program: Program, contender: Contender) -> Path:
    compile_program(settings, program, contender)
    folder = folder_of(settings, program, contender)
    compiler = compiler_command(settings, program, contender)
    runtime = [settings.build / "lib" / "libtally.a"] if contender.compiler == "tally" else []

    def link(name: str, inputs: list[Path], *flags: str) -> Path:
        make(settings, folder / name, [*compiler, *flags, *inputs, "-pthread", "-lm"],
             inputs + runtime)
        return folder / name

    inputs = [object_of(folder, source) for source in program.sources]
    if program.library:
        inputs.append(link(f"lib{program.name}.so",
                           [object_of(folder, source) for source in program.library], "-shared"))
    return link(program.name, inputs)


def loaded_bytes(settings: Settings, binary: Path) -> int:
    """The code and the initialised data, without symbols."""
    text, data = run([settings.llvm_tool("llvm-size"), binary]).output.splitlines()[1].split()[:2]
    return int(text) + int(data)
