"""α, the ICCs and the off-policy estimates: against reference values, and α against its peer.

Needs the `krippendorff` package. With a data folder, it also checks the reference values.
"""

import csv
import json
import sys
import tracemalloc
from functools import partial
from pathlib import Path

import krippendorff
import numpy as np

from benchmarks.timing import race
from sail_core.audit import icc, krippendorff_alpha, off_policy
from sail_core.audit.agreement import LEVELS
from sail_core.cli.output import console, table

ITEMS = 100_000


def scores(levels):
    """Three noisy judges who each miss a tenth of the items. No `levels` means continuous."""
    rng = np.random.default_rng(1)
    marks = np.clip(rng.random((ITEMS, 1)) + rng.normal(0, 0.15, (ITEMS, 3)), 0, 1)
    marks = np.round(marks * (levels - 1)) if levels else marks
    return np.where(rng.random(marks.shape) < 0.1, np.nan, marks)


def speed():
    for levels in (2, 5, 21):
        marks = scores(levels)
        for level in LEVELS:
            ours = partial(krippendorff_alpha, marks, level)
            theirs = partial(krippendorff.alpha, marks.T, level_of_measurement=level)
            assert abs(ours() - theirs()) < 1e-9
            best = race({"ours": ours, "theirs": theirs}, rounds=5)
            times = f"{best['ours'] * 1e3:.1f} ms against {best['theirs'] * 1e3:,.0f} ms"
            ratio = best["theirs"] / best["ours"]
            yield f"α, {level}, {levels} marks", f"{ratio:.0f}× ({times})", "≥ 10×"


def memory():
    marks = scores(None)
    for level in LEVELS:
        seconds = race({level: partial(krippendorff_alpha, marks, level)}, rounds=2)[level]
        tracemalloc.start()
        krippendorff_alpha(marks, level)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield f"α, {level}, continuous", f"{peak / 1e6:.0f} MB, {seconds * 1e3:.0f} ms", "< 200 MB"


def published(data):
    examples = json.loads((data / "reference" / "agreement.json").read_text())
    first, second = examples["krippendorff_2011"], examples["shrout_fleiss_1979"]
    marks = np.array(first["judges_by_items"], dtype=float).T
    errors = [krippendorff_alpha(marks, level) - value for level, value in first["alpha"].items()]
    yield "α, worst error", f"{np.abs(errors).max():.0e}", "≤ 1e-9"
    marks = second["items_by_judges"]
    errors = [icc(marks, form[4:-1]) - value for form, value in second["icc"].items()]
    yield "ICC, worst error", f"{np.abs(errors).max():.0e}", "≤ 1e-9"


def open_bandit(data):
    expected = json.loads((data / "obd" / "expected.json").read_text())
    logs, shown, model = {}, {}, {}
    for name in ("bts", "random"):
        with (data / "obd" / f"obd_{name}_men.csv").open() as file:
            rows = np.array(list(csv.reader(file))[1:], dtype=float)
        action, position = rows[:, :2].T.astype(int)
        shown[name], clicks = np.zeros((2, 3, 34))
        np.add.at(shown[name], (position, action), 1)
        np.add.at(clicks, (position, action), rows[:, 2])
        logs[name] = action, position, rows[:, 2], rows[:, 3]
        model[name] = (clicks + 1) / (shown[name] + 200)
    cases = [
        ("bts", "random", "uniform", np.full((3, 34), 1 / 34)),
        ("random", "bts", "bts_freq", shown["bts"] / shown["bts"].sum(axis=1, keepdims=True)),
        ("random", "bts", "bts_top", np.eye(34)[shown["bts"].argmax(axis=1)]),
    ]
    errors = []
    for log, other, name, target in cases:
        action, position, click, propensity = logs[log]
        ours = off_policy(
            actions=action,
            rewards=click,
            propensities=propensity,
            target=target[position],
            model=model[other][position],
        )
        theirs = expected[f"men/log={log}/target={name}"]
        errors += [
            ours.ipw - theirs["ipw"],
            ours.self_normalised - theirs["snipw"],
            ours.doubly_robust - theirs["dr"],
            ours.effective_size - theirs["ess"],
            ours.max_weight - theirs["max_weight"],
        ]
    yield "Off-policy estimates, worst error", f"{np.abs(errors).max():.0e}", "≤ 1e-9"


def main():
    rows = [*speed(), *memory()]
    for data in map(Path, sys.argv[1:2]):
        rows += [*published(data), *open_bandit(data)]
    console().print(table([f"{ITEMS:,} items × 3 judges", "Measured", "Target"], rows))


if __name__ == "__main__":
    main()
