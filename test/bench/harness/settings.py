"""What to measure, and with which tools."""

import shutil
from dataclasses import dataclass
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Settings:
    build: Path
    folder: Path
    llvm: int
    workloads: list[str]
    contenders: list[str]
    threads: list[int]
    turns: int
    clock: str
    small: bool

    @property
    def tally(self) -> Path:
        return self.build / "bin" / "tally"

    def llvm_tool(self, name: str) -> str:
        return f"{name}-{self.llvm}"

    def size(self, full: int, small: int) -> int:
        return small if self.small else full

    def scratch(self, name: str) -> Path:
        """An empty folder."""
        folder = self.folder / "scratch" / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder
