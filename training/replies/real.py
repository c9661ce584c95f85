"""Pairs from the public corpora, less the rows that are set aside."""

import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpora import labelled_pairs, rows, set_aside
from sail_core.rewards.acts import Act
from training.replies.examples import HERE, NO_WORK, Pair


def real_chat(data: Path) -> list[str]:
    """Messages that have nothing to do with any written claim."""
    files = {"gitter": "dev", "irc": "dev", "goemotions": "train"}
    return [
        row["text"]
        for corpus, name in files.items()
        for row in rows(data / corpus / f"{name}.jsonl")
        if not set_aside(corpus, row) and 0 < len(row["text"]) < 200
    ]


def delidata(data: Path, rng: random.Random) -> Iterator[Pair]:
    """Our labels of who disagrees, and the authors' labels of who reasons or only agrees."""
    said = [
        row
        for row in rows(data / "delidata" / "dev.jsonl")
        if row["kind"] == "message" and not set_aside("delidata", row)
    ]
    for room, earlier, later, kind in labelled_pairs(data, HERE / "delidata.model-labelled.txt"):
        labels = {Act.CONTRADICTS: float(kind == "x"), Act.SUPPORTS: float(kind == "p")}
        yield Pair((earlier,), (later,), labels, f"deli {kind}", room, 2.0)
    point = None
    for row in said:
        if point and point["room"] == row["room"] and rng.random() < 0.3:
            labels = {
                "Reasoning": {Act.TAKES_UP: 1},
                "Solution": {Act.EXPLAINS: 0, Act.ESTIMATES: 0},
                "Agree": {Act.EXPLAINS: 0, Act.COUNTERS: 0, Act.CONTRADICTS: 0, Act.TAKES_UP: 0},
                None: NO_WORK | {Act.CONTRADICTS: 0},
            }.get(row["target"])
            if labels:
                yield Pair((point["text"],), (row["text"],), labels, "deli", row["room"], 0.4)
        if row["target"] == "Reasoning" and "?" not in row["text"]:
            point = row


def molweni(data: Path, rng: random.Random) -> Iterator[Pair]:
    """Real questions with their answers, and with the answers to other questions."""
    linked = [
        row
        for row in rows(data / "molweni" / "pairs_dev.jsonl")
        if row["type"] == "QAP"
        and not any(set_aside("molweni", {"text": row[side]}) for side in "ab")
    ]
    for row in rng.sample(linked, min(len(linked), 400)):
        for reply, label in ((row["b"], 0.9), (rng.choice(linked)["b"], 0.1)):
            yield Pair((row["a"],), (reply,), {Act.ANSWERS: label}, "molweni", row["group"], 0.4)
