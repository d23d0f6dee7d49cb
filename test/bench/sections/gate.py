"""How often `tally diff --fail-above` is wrong, in seeded trials on simulated runs."""

from harness.process import progress, run
from harness.report import Report
from harness.settings import Settings

MODELS = ["normal", "uniform", "small counts", "rare keys", "blocks", "skewed times",
          "noisier old", "noisier new"]
RUNS = [(2, 2), (3, 3), (5, 5), (10, 10), (1, 30), (3, 30), (10, 1), (30, 1), (30, 2), (30, 3)]
# The other rows' noise, the growth, and whether the row that grows is otherwise constant.
REGRESSIONS = {"+25%": ("normal", 0.25, False), "+50%": ("normal", 0.5, False),
               "+100%": ("normal", 1, False), "time +100%": ("skewed times", 1, False),
               "100 to 110": ("normal", 0.1, True), "100 to 200": ("normal", 1, True)}


def measure(settings: Settings, report: Report) -> None:
    def failing(model: str, runs: tuple[int, int], rows: int, trials: int, growth: float = 0,
                steady: bool = False) -> float:
        trials = settings.size(trials, 5)
        result = run([settings.build / "test/unit/gate_simulation", model, *runs, rows, str(growth),
                      int(steady), trials])
        return int(result.output) / trials

    def label(runs: tuple[int, int]) -> str:
        return f"{runs[0]}, {runs[1]}"

    progress("simulating the gate")
    for rows, trials in (500, 1000), (10, 10_000), (1, 10_000):
        report.section(f"The gate's false alarms, {rows} {'row' if rows == 1 else 'rows'}",
                       f"Percent of {settings.size(trials, 5):,} trials, at a threshold of 0.")
        report.table(["runs", *MODELS],
                     [[label(runs), *(f"{100 * failing(model, runs, rows, trials):.2g}"
                                      for model in MODELS)] for runs in RUNS])
    for rows in 500, 10:
        report.section(f"The gate's missed regressions, {rows} rows",
                       f"Percent of {settings.size(100, 5)} trials in which one row grows.")
        report.table(["runs", *REGRESSIONS],
                     [[label(runs),
                       *(f"{100 - 100 * failing(model, runs, rows, 100, growth, steady):.0f}"
                         for model, growth, steady in REGRESSIONS.values())] for runs in RUNS])
