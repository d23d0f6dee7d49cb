"""Prints Markdown tables, and keeps the score of the targets."""

from collections.abc import Iterable, Sequence


class Report:
    def __init__(self) -> None:
        self.scores: list[list[str]] = []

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
        """A cell with the figure alone. Its target and the verdict wait for the summary."""
        cell = f"{value:,.2f}{unit}" if value < 100 else f"{value:,.0f}{unit}"
        self.scores.append([what, cell, f"{limit:g}{unit}", "met" if value <= limit else "MISSED"])
        return cell

    def finish(self) -> None:
        met = sum(score[-1] == "met" for score in self.scores)
        self.section("Targets", f"{met} of {len(self.scores)} are met.")
        self.table(["", "measured", "at most", "verdict"],
                   sorted(self.scores, key=lambda score: score[-1] == "met"))


def threads_label(threads: int) -> str:
    return "1 thread" if threads == 1 else f"{threads} threads"
