"""What students believe about the points that are most often taught, rightly and wrongly."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parents[1] / "beliefs"

_CARDS = {"V": "AAEEEUUIO", "C": "BCDFGHJKLMNPQRSTVWXZ", "E": "2468", "O": "1335577799"}
"""What may fill each slot in the beliefs about the selection task."""


class Belief(NamedTuple):
    text: str
    is_mistaken: bool
    note: str
    """The line of a teacher's notes that it is about."""
    is_on_cards: bool


def beliefs(seed: int) -> Iterator[Belief]:
    rng = random.Random(seed)
    for path in sorted(FOLDER.glob("*.txt")):
        is_on_cards, note = path.name.startswith("selection-task"), ""
        for line in path.read_text("utf-8").splitlines():
            kind, _, text = line.partition(" ")
            if kind == "=":
                note = text
            elif kind in ("-", "+"):
                yield Belief(_dealt(text, rng), kind == "-", note, is_on_cards)


def redealt(text: str, rng: random.Random) -> str:
    """A real remark on the selection task, about other cards of the same kinds."""
    for faces in ("2468", "3579", "EU", "eu"):
        swaps = dict(zip(faces, rng.sample(faces, len(faces)), strict=True))
        text = re.sub(rf"\b[{faces}]\b(?! (?:cards|can|need))", lambda m, s=swaps: s[m[0]], text)
    return text


def _dealt(text: str, rng: random.Random) -> str:
    cards = {slot: rng.choice(faces) for slot, faces in _CARDS.items()}
    return re.sub(r"\{([VCEO])\}", lambda slot: cards[slot[1]], text)
