"""The cost of a message, an import and an install, beside the peers'.

python -m benchmarks.judge DATA      (needs mabwiser and river)
"""

import subprocess
import sys
from functools import partial
from importlib.metadata import distribution
from pathlib import Path

from mabwiser.mab import MAB, LearningPolicy
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from benchmarks import corpora
from benchmarks.timing import race
from sail_core import Judge
from sail_core.cli.output import console, table


def observe(messages):
    judge = Judge(seed=1)
    for message in messages:
        judge.observe(message)


def choose_and_update(messages):
    bandit = MAB(list("abc"), LearningPolicy.ThompsonSampling())
    bandit.fit(list("abc"), [0, 1, 0])
    for step in range(len(messages)):
        bandit.partial_fit([bandit.predict()], [step % 2])


def installed_files(name, seen):
    """The files of a distribution and of all that it requires, without extras."""
    if canonicalize_name(name) not in seen:
        seen.add(canonicalize_name(name))
        package = distribution(name)
        yield from (Path(file.locate()) for file in package.files)
        for needs in map(Requirement, package.requires or ()):
            if needs.marker is None or needs.marker.evaluate({"extra": ""}):
                yield from installed_files(needs.name, seen)


def megabytes(name):
    files = set(installed_files(name, set()))
    return sum(file.stat().st_size for file in files if file.exists()) / 1e6


def main(data):
    rows = []

    def compare(what, ours, theirs, unit, target):
        rows.append(
            (what, f"{ours:.0f} {unit}", f"{theirs:.0f} {unit}", f"{ours / theirs:.2f}", target)
        )

    for name, messages in (("IRC", corpora.irc(data)), ("DeliData", corpora.delidata(data))):
        times = race({run.__name__: partial(run, messages) for run in (observe, choose_and_update)})
        ours, theirs = (1e6 * time / len(messages) for time in times.values())
        compare(f"observe on {name}; MABWiser choose + update", ours, theirs, "µs", "0.5")
    times = race(
        {
            module: partial(subprocess.run, [sys.executable, "-c", f"import {module}"], check=True)
            for module in ("sail_core", "river.bandit")
        }
    )
    compare("import, with start-up; river.bandit", *(1e3 * t for t in times.values()), "ms", "0.33")
    compare("base install; MABWiser", megabytes("sail-core"), megabytes("mabwiser"), "MB", "1")
    console().print(table(("what; the peer", "sail-core", "peer", "ratio", "at most"), rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
