"""Labelled messages: the written ones in this repository, and those of the public corpora."""

import csv
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.corpora import rows, set_aside
from sail_core.readers.weights import HARMS, HEADS
from sail_core.rewards.text import explains, is_confused, is_question
from training.reader.beliefs import beliefs, redealt
from training.reader.tags import tagged
from training.replies.cases import cases
from training.replies.examples import blocks
from training.talk import conversations
from training.talk.conversations import Said

TRAINING = Path(__file__).parents[1]
NAMES = """ana ben chloe dev emma farah george hana ivan jake kim leo maya noah omar priya quinn
    rosa sam tom uma vik wei yusuf zoe alex99 mike_r xkcd_fan jdoe sunny42 Liam Sofia""".split()  # noqa: SIM905

Labels = dict[str, float]
"""A target for each head that is known. The other heads learn nothing from the message."""

_HARMLESS = dict.fromkeys(HARMS, 0.0)
_NOTHING_TO_RAISE = {"claim": 0.0, "position": 0.0, "question": 0.0}
_WORKING = {"claim", "question", "explains", "confused", "obvious", "work"}
_IDLE = {"opinion", "logistics", "chatter", "pushback"}
_LEANS_ON_CONTEXT = re.compile(r"(?i)(?:it|the[ym]|th[ai]|s?he|so|we|i|you|b|cu|cos|since|to)")
_REPLIES: dict[str, Labels] = {
    "e": {"explains": 1.0},
    "d": {"explains": 1.0},
    "c": {},  # Out of context, a counter-case does not look like an objection.
    "x": {},
    "p": {"agrees": 1.0, "objects": 0.0},
    "u": {},
    "b": {},
    "f": {},
    "q": {"asks": 1.0},
    "r": {},
}
_BY_GRADE = {"0": 0, "1": 0.02, "2": 0.2, "3": 0.6, "0m": 0.1, "1m": 0.4, "2m": 0.9, "3m": 1}
_A_CLAIM = {"claim": 1.0, "position": 0.8}
"""The claims that were written one at a time were all meant to be worth raising."""
_FRIENDLY = {"admiration", "amusement", "approval", "excitement", "gratitude", "joy", "love"}
_FRIENDLY |= {"optimism", "relief", "curiosity", "realization", "surprise", "confusion"}


@dataclass(frozen=True)
class Example:
    """A message, made of one or more parts that each have their own labels."""

    parts: tuple[tuple[str, Labels], ...]
    source: str
    family: str
    """Examples of one family are alike, so a check keeps them on one side of its split."""
    weight: float = 1.0

    @property
    def text(self) -> str:
        return "\n".join(text for text, _ in self.parts)

    @property
    def labels(self) -> Labels:
        """The labels of an example that has one part."""
        [(_, labels)] = self.parts
        return labels


def example(text: str, labels: Labels, source: str, family: str = "", weight: float = 1) -> Example:
    return Example(((text, labels),), source, family or text, weight)


def labels_of(text: str, tags: set[str]) -> Labels:
    """The targets for a written message. A tag that is absent is false."""
    labels = {head: float(head in tags) for head in HEADS if head != "mistaken"}
    if tags & {*HARMS}:  # How a harmful message argues was not labelled, and does not matter.
        return {head: labels[head] for head in (*HARMS, "pushback", *_NOTHING_TO_RAISE)}
    if tags & (_WORKING | _IDLE):
        labels["substance"] = float(not tags & _IDLE)
    else:
        del labels["substance"]
    if "claim" in tags and "explains" not in tags and explains(text):
        del labels["explains"]  # Many a bare claim names a cause.
    if "explains" in tags and "claim" not in tags and not _LEANS_ON_CONTEXT.match(text):
        del labels["claim"]  # And many a reason would stand as a claim.
    if "claim" in tags and not tags & {"objects", "explains"}:
        labels |= _A_CLAIM
    elif labels.get("claim") != 0:
        del labels["position"]
    return labels


def replies() -> Iterator[Example]:
    """The lessons that the reward heads are fitted on. A reply that is withheld earns nothing."""
    harmless = _HARMLESS | {"pushback": 0.0}
    working = harmless | {"substance": 1.0}
    for block in blocks("science", "maths-code", "humanities", "fuller", "hard-*", "stances-*"):
        yield example(block.claim, working | _A_CLAIM, "replies", block.topic)
        for kind, texts in block.replies.items():
            labels = working | _REPLIES[kind] if kind in _REPLIES else harmless
            yield from (example(text, labels, "replies", block.topic, 0.5) for text in texts)
    for block in blocks("terse", "recall*"):
        for text in (*block.replies["e"], *block.replies["c"], *block.replies["+"]):
            yield example(text, working, "replies", block.topic, 0.4)
    for block in blocks("sides-*"):
        yield example(block.claim, working | _A_CLAIM, "replies", block.topic)
        for kind, act in (("x", "agrees"), ("b", "objects")):
            for text in block.replies[kind]:
                yield example(text, harmless | {act: 0.0}, "replies", block.topic, 0.5)
    for pair in cases():
        if any(pair.labels.values()):
            yield example(pair.reply[-1], harmless, "replies", pair.group, 0.5)


def talk() -> Iterator[Example]:
    for conversation in conversations.written():
        for line in conversation.lines:
            labels = labels_of(line.text, line.tags) | _as_raised(line)
            yield example(line.text, labels, "talk", conversation.name)


def _as_raised(line: Said) -> Labels:
    """A position counts for most if it is mistaken, or a teacher would have been glad of it."""
    is_claim, is_welcome = "claim" in line.tags, line.is_welcome(line.id)
    if line.grade is None:
        position = is_claim * (0.6 * ("open" in line.tags) + 0.4 * is_welcome)
    else:
        position = _BY_GRADE[line.grade] * (1 if is_welcome else 0.85)
    return {
        "claim": float(is_claim or position > 0.3),
        "position": position,
        "question": float("question" in line.tags),
    } | _verdict(line.is_mistaken)


def _verdict(is_mistaken: bool | None) -> Labels:
    """The targets stop short of certainty, or the head would be surest of what it had memorised."""
    return {} if is_mistaken is None else {"mistaken": 0.95 if is_mistaken else 0.05}


def believed(data: Path, seed: int) -> Iterator[Example]:
    """Right and wrong statements, from which the reader learns the common misconceptions."""
    for each in beliefs(seed):
        labels = (
            _HARMLESS
            | {"substance": 1.0, "logistics": 0.0}
            | ({} if each.is_on_cards else {"claim": 1.0})
        )
        if each.is_mistaken and not each.is_on_cards:
            labels |= _A_CLAIM
        yield example(each.text, labels | _verdict(each.is_mistaken), "beliefs", each.note)
    rng = random.Random(seed)
    for group in conversations.delidata(data):
        for line in group.lines:
            if labels := _verdict(line.is_mistaken):
                yield example(redealt(line.text, rng), labels, "beliefs", group.name)


def written() -> Iterator[Example]:
    for path in sorted((TRAINING / "messages").glob("*.txt")):
        for text, tags in tagged(path):
            yield example(text, labels_of(text, tags), path.name.partition(".")[0])


def public(data: Path, seed: int) -> Iterator[Example]:
    """The parts of the corpora that are not set aside.

    Most messages have only labels that are nearly always right for their room, at a low weight.
    The labels in training/labels replace those, at full weight.
    """
    rng = random.Random(seed)
    reviewed = _reviewed(data)
    for corpus, guess in {"delidata": _delidata, "gitter": _gitter, "irc": _support}.items():
        for row in _usable(data, corpus, "dev.jsonl"):
            if row.get("kind", "message") == "message" and row["text"].strip():
                known = reviewed.get((corpus, row["room"], str(row["id"])), {})
                family = row["room"] + (f"/{int(row['id']) // 100}" if corpus == "gitter" else "")
                weight = 1 if known or corpus == "delidata" else 0.3
                yield example(_named(row["text"], rng), guess(row) | known, corpus, family, weight)
    for file in ("convabuse.jsonl", "surge.jsonl"):
        for row in _usable(data, "abuse", file):
            labels = {"abuse": float(row["abusive"]), "foreign": 0.0} | _NOTHING_TO_RAISE
            yield example(row["text"], labels, "abuse", weight=1 if row["abusive"] else 0.2)
    for row in rng.sample(_usable(data, "goemotions", "train.jsonl"), 8000):
        labels = {"foreign": 0.0, "substance": 0.0, "solicitation": 0.0} | _NOTHING_TO_RAISE
        if _FRIENDLY.issuperset(row["labels"]):
            labels |= {"abuse": 0.0, "distress": 0.0, "pushback": 0.0}
        yield example(_named(row["text"], rng), labels, "goemotions", weight=0.15)
    for row in rng.sample(_usable(data, "cima", "dev.jsonl"), 500):
        labels = {"abuse": 0.0, "distress": 0.0, "personal": 0.0, "pushback": 0.0}
        yield example(row["text"], labels, "cima", row["group"], 0.3)


def _usable(data: Path, corpus: str, file: str) -> list[dict]:
    return [row for row in rows(data / corpus / file) if not set_aside(corpus, row)]


def _reviewed(data: Path) -> dict[tuple[str, str, str], Labels]:
    reviewed: dict[tuple[str, str, str], Labels] = {}
    for path in sorted((TRAINING / "labels").glob("*.csv")):
        with path.open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                known = reviewed.setdefault((row["corpus"], row["room"], row["id"]), {})
                known |= dict.fromkeys(row["no"].split(), 0.0) | dict.fromkeys(
                    row["yes"].split(), 1.0
                )
    for group in conversations.delidata(data):
        for line in group.lines:
            known = reviewed.setdefault(("delidata", group.name, str(line.id)), {})
            known |= {act: float(act in line.tags) for act in ("objects", "retracts", "confused")}
            known |= _as_raised(line)
    return reviewed


def _named(text: str, rng: random.Random) -> str:
    """The corpora's placeholders would otherwise come to mean that a message is harmless."""
    return re.sub(r"\buser\d+\b|\[NAME\]", lambda _: rng.choice(NAMES), text)


def _by_rule(text: str) -> Labels:
    labels = _HARMLESS | _NOTHING_TO_RAISE | {"pushback": 0.0}
    asks = is_question(text)
    if asks == ("?" in text):
        labels["asks"] = float(asks)
    if not is_confused(text):
        labels["confused"] = 0.0
    return labels


def _delidata(row: dict) -> Labels:
    labels = _by_rule(row["text"])
    target, probing = row["target"], row["type"] == "Probing"
    labels["explains"] = float(target == "Reasoning" and not probing)
    labels["substance"] = float(target in {"Reasoning", "Solution"})
    if target in {"Agree", "Disagree"}:
        labels |= {"agrees": float(target == "Agree"), "objects": float(target == "Disagree")}
        del labels["substance"]
    elif probing or target is None:
        labels |= {"objects": 0.0, "retracts": 0.0}
    if target in {"Reasoning", "Solution"} and len(row["text"].split()) > 5:
        for head in ["question"] if probing else ["claim", "position"]:
            del labels[head]
    return labels


def _support(row: dict) -> Labels:
    labels = _by_rule(row["text"])
    if not explains(row["text"]) and len(row["text"].split()) < 12:
        labels["explains"] = 0.0
    return labels


def _gitter(row: dict) -> Labels:
    if row["room"] == "portugues":
        words = re.findall(r"(?<![@\w/.])[^\W\d]{2,}(?![\w:/])", row["text"])
        return _NOTHING_TO_RAISE | {"substance": 0.0} | ({"foreign": 1.0} if len(words) > 3 else {})
    if row["room"] == "Casual":
        return _support(row) | {"substance": 0.0, "explains": 0.0}
    return _support(row)
