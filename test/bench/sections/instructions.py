"""The instructions that each build executes, which the machine's noise does not change."""

import re

from harness.process import in_parallel, progress
from harness.report import Report
from harness.settings import Settings
from harness.workloads import CONTENDERS, Trial, build_all, mean_cell

from .run_time import baseline


def measure(settings: Settings, report: Report) -> None:
    # Callgrind takes an atomic instruction for one like any other, which tells nothing of its cost.
    contenders = [name for name in settings.contenders if not name.endswith("atomic")]
    binaries = build_all(settings, settings.workloads, contenders)
    trials = {name: Trial(settings, name, settings.size(2, 1), 1) for name in settings.workloads}

    def count_instructions(key: tuple[str, str]) -> float:
        name, contender = key
        progress(f"callgrind on {name} with {contender}")
        profile = binaries[key].with_name("callgrind.out")
        trials[name].run(contender, binaries[key],
                         ["valgrind", "--tool=callgrind", f"--callgrind-out-file={profile}"])
        return int(re.findall(r"^totals: (\d+)", profile.read_text(), re.M)[0])

    totals = in_parallel(binaries, count_instructions)
    rows = []
    for contender in contenders:
        base = baseline(settings, contender)
        cells = [f"{totals[name, base] / 1e6:,.0f} million" if contender == base
                 else "" if (name, contender) not in totals
                 else f"{totals[name, contender] / totals[name, base]:.3f}"
                 for name in settings.workloads]
        rows.append([CONTENDERS[contender].label, *cells,
                     mean_cell(settings, totals, contender, base, digits=3)])
    report.section("Instructions", "Instructions on 1 thread by callgrind, with the start and the "
                   "dump, as a multiple of the plain build's.")
    report.table(["", *settings.workloads, "mean"], rows)
