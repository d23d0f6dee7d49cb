"""Prints Markdown tables, and keeps the score of the targets."""

from collections.abc import Iterable, Sequence


class Report:
    def __init__(self) -> None:
        self.met = 0
        self.missed: list[str] = []

    def section(self, title: str, text: str) -> None:
        print(f"## {title}\n\n{text}\n", flush=True)

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        lines = [header, *rows]
        if len(lines) == 1:
            return
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        for line in lines:
            print("| " + " | ".join(map(str.ljust, line, widths)) + " |")
        print(flush=True)

    def judge(self, what: str, value: float, limit: float, unit: str = "") -> str:
        """A cell with a figure, its target and the verdict."""
        cell = f"{value:.2f}{unit} (≤ {limit:g}{unit}: {'met' if value <= limit else 'MISSED'})"
        if value <= limit:
            self.met += 1
        else:
            self.missed.append(f"{what}: {cell}")
        return cell

    def finish(self) -> None:
        print(f"{self.met} of {self.met + len(self.missed)} targets met.")
        print("".join(f"\n- {line}" for line in self.missed))


def threads_label(threads: int) -> str:
    return "1 thread" if threads == 1 else f"{threads} threads"
