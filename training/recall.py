"""Fits the head that grades a paraphrased recall, on the readings of a reader that is fitted."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from sail_core.readers import Reading
from sail_core.rewards.focus import Recall
from sail_core.rewards.recall import Key
from training.material import is_held_out
from training.model.network import Head
from training.replies.examples import blocks
from training.replies.real import real_chat

HIDDEN, STEPS = 32, 600


class Row(NamedTuple):
    inputs: np.ndarray
    right: float
    weight: float
    cue: str


def rows(data: Path, read: Callable[[str], Reading]) -> Iterator[Row]:
    rng, chat = random.Random(0), real_chat(data)
    idle = [text for block in blocks("anywhere") for text in block.replies["z"]]
    points = blocks("recall*")
    for at, block in enumerate(points):
        cue, answer = block.topic, block.claim
        whole = read(f"{cue} {answer}")
        key = Key(Recall(cue=cue, answer=answer, reading=whole, answer_reading=read(answer)))
        right, wrong = block.replies["+"], block.replies["-"]
        frames = ["i think {}", "its {}", "{}?", "oh {} right", f"{cue} {{}}", "um {} lol"]
        unrelated = [*rng.sample(idle, 3), rng.choice(chat), cue, f"{cue} something i forgot"]
        # The written answers lean to far paraphrases and near misses, and would teach that to
        # share the answer's words is a bad sign. These are their opposites.
        neighbours = [each for each in points[max(at - 8, 0) : at + 8] if each is not block]
        elsewhere = [rng.choice(each.replies["+"]) for each in rng.sample(neighbours, 3)]
        for texts, label, weight in (
            ([_clipped(answer, rng) for _ in range(3) if answer.count(" ") >= 4], 1, 0.7),
            (elsewhere, 0, 0.7),
            (right, 1, 1.3),
            (wrong, 0, 1),
            ([rng.choice(frames).format(text) for text in right], 1, 0.6),
            ([rng.choice(frames).format(text) for text in wrong], 0, 0.5),
            (unrelated, 0, 0.5),
        ):
            # The head never sees a reply that the rules refuse, so it need not learn those.
            kept = [each for each in map(read, texts) if not key.is_wrong(each.gist)]
            yield from (Row(key.inputs(each), label, weight, cue) for each in kept)


def _clipped(answer: str, rng: random.Random) -> str:
    """The answer as someone might recall it, less a word or two."""
    words = answer.split()
    lost = rng.sample(range(len(words)), 1 + len(words) // 8)
    return " ".join(word for at, word in enumerate(words) if at not in lost)


def fit(found: list[Row]) -> Head:
    *columns, _ = zip(*(row for row in found if not is_held_out(row.cue)), strict=True)
    inputs, targets, weights = (torch.tensor(np.array(each)).float() for each in columns)
    torch.manual_seed(0)
    head = Head(inputs.shape[1], HIDDEN, 1)
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=1.0)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, STEPS)
    for _ in range(STEPS):
        scores = head(torch.nn.functional.dropout(inputs, 0.05))[:, 0]
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(scores, targets, weights).backward()
        optimiser.step()
        schedule.step()
    return head
