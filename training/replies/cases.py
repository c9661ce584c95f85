"""Pairs from other authors, who wrote them in the format of `benchmarks/cases`."""

from collections.abc import Iterator
from itertools import chain

from benchmarks.corpora import rows
from sail_core.rewards.acts import Act
from training.replies.examples import HERE, Pair

_PAID_FOR = {
    "generation-effect": [Act.EXPLAINS],
    "metacognitive-calibration": [Act.ESTIMATES],
    "desirable-difficulty": [Act.COUNTERS],
    "marking-critical-features": [Act.TAKES_UP],
    "reduction-in-degrees-of-freedom": [Act.CHOOSES],
    "direction-maintenance": [Act.ANSWERS, Act.TAKES_UP],
}
_WEIGHT = 2.0


def cases() -> Iterator[Pair]:
    for row in rows(HERE / "pairs.model-written.jsonl"):
        first, kind = row["first"], row["relation"]
        labels = {Act.CONTRADICTS: float(kind == "disagree"), Act.SUPPORTS: float(kind == "agree")}
        yield Pair((first,), (row["second"],), labels, f"case {kind}", first, _WEIGHT)
    for row in chain(*map(rows, sorted(HERE.glob("exchanges*.jsonl")))):
        about = tuple(row["about"])
        for kind in ("good", "bad"):
            labels = dict.fromkeys(_PAID_FOR.get(row["move"], []), float(kind == "good"))
            for reply in row[kind] if labels else []:
                texts = (reply,) if isinstance(reply, str) else tuple(reply)
                yield Pair(about, texts, labels, "case", about[0], _WEIGHT)
