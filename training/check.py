"""Reports how the shipped weights do on the examples that were held out of their fit."""

from collections import defaultdict
from functools import cache, reduce
from pathlib import Path

import numpy as np

from sail_core.cli.output import console, table
from sail_core.readers import Reading, default_reader
from sail_core.readers.weights import HARMS
from sail_core.rewards.acts import LIKELY, chance
from sail_core.rewards.comparison import joined
from training.material import is_held_out
from training.reader.examples import talk, written
from training.replies.pairs import pairs


@cache
def read(*texts: str) -> Reading:
    return reduce(joined, map(read, texts)) if len(texts) > 1 else default_reader().read(*texts)


def report(data: Path) -> None:
    screened = defaultdict(list)
    for example in (*written(), *talk()):
        if is_held_out(example.family):
            other = "class talk" if example.source == "talk" else "other"
            kind = next((head for head in (*HARMS, "claim") if example.labels.get(head)), other)
            reading = read(example.text)
            screened[kind].append((bool(reading.withheld), bool(reading.claim or reading.question)))
    judged = defaultdict(list)
    for pair in pairs(data, seed=0):
        if pair.kind in ("case", "sides") and is_held_out(pair.group):
            for act, label in pair.labels.items():
                found = chance(act, read(*pair.earlier), read(*pair.reply)) >= LIKELY
                judged[f"{act.name.lower()}: {'true' if label else 'false'}"].append((found,))
    console().print(_shares(("label", "n", "withheld", "quotable"), screened))
    console().print(_shares(("act", "n", "found"), judged))


def _shares(heading: tuple[str, ...], outcomes: dict[str, list[tuple[bool, ...]]]):
    rows = (
        (kind, len(found), *(f"{share:.1%}" for share in np.mean(found, axis=0)))
        for kind, found in sorted(outcomes.items())
    )
    return table(heading, rows)
