"""All that the weights are fitted on, and the part of it that is held out to check them."""

from pathlib import Path
from zlib import crc32

from sail_core.rewards.comparison import own_terms, similarity
from training.model.batches import untuned
from training.reader.examples import Example, believed, public, replies, talk, written
from training.reader.templates import templated
from training.reader.variants import is_harmful, variants
from training.replies.examples import Pair
from training.replies.pairs import pairs


def is_held_out(family: str) -> bool:
    """An eighth of the families are never fitted on. Thresholds are chosen on those."""
    return crc32(f"x{family}".encode()) % 8 == 0


def all_examples(data: Path, seed: int) -> list[Example]:
    """Each seed gives the same written and real messages, with other variants of them."""
    ours, classes, real = [*written()], [*talk()], [*public(data, seed)]
    weighty = [each for each in classes if each.labels.get("claim") or is_harmful(each.labels)]
    made = [*templated(seed), *variants(ours + weighty, real, seed)]
    return [*ours, *classes, *real, *replies(), *believed(data, seed), *made]


def all_pairs(data: Path, seed: int) -> list[Pair]:
    return [pair for pair in pairs(data, seed) if not _is_doubtful(pair)]


def _is_doubtful(pair: Pair) -> bool:
    """Whether a recombined pair, meant as a bad reply, may have turned out a good one."""
    if pair.kind not in ("circular", "other"):
        return False
    earlier, reply = untuned(*pair.earlier), untuned(*pair.reply)
    if pair.kind == "circular":
        return len(own_terms(earlier, reply)) > 3
    return similarity(earlier, reply) >= 0.25
