"""The report as a picture."""

from collections.abc import Mapping
from pathlib import Path

from sail_core.errors import needs_extra
from sail_core.lab.intervals import Interval
from sail_core.lab.saito.report import Report

with needs_extra("lab"):
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def plot(report: Report, path: Path) -> None:
    """Both scores for each policy, with the paired differences below them."""
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    top, bottom = figure.subplots(2, 2, sharey="row", height_ratios=(2, 3))
    for column, measure in enumerate(("quiz", "approval")):
        _draw(top[column], report.scores, measure, f"{measure.capitalize()} score")
        _draw(bottom[column], report.differences, measure, f"Paired difference in {measure}")
        bottom[column].axvline(0, color="grey", linewidth=0.8)
    figure.suptitle(
        f"Models tutoring models: {report.topics['test']} held-out topics, 95% intervals. "
        f"Verdict: {report.verdict}"
    )
    figure.savefig(path, dpi=110)


def _draw(axes: Axes, rows: Mapping[str, Mapping[str, Interval]], measure: str, title: str) -> None:
    names = list(reversed(list(rows)))
    found = [rows[name][measure] for name in names]
    reach = [each.high - each.mean for each in found]
    axes.errorbar([each.mean for each in found], range(len(names)), xerr=reach, fmt="o", capsize=3)
    axes.set_yticks(range(len(names)), names)
    axes.set_title(title, fontsize="medium")
    axes.margins(y=0.15)
