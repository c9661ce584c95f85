"""Fits the encoder's tuning, the reader's heads and the head for pairs, all at once."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count, islice
from pathlib import Path

import torch

from sail_core.cli.output import progress
from sail_core.readers.model_files import from_hub
from training.material import all_examples, all_pairs, is_held_out
from training.model.batches import Batch, fits, lines_up
from training.model.network import Network
from training.reader.examples import Example
from training.replies.examples import Pair

STEPS = 6000
EXAMPLES, PAIRS = 128, 56
"""How many of each are in a step."""
_RUN = 20


def fit(data: Path, steps: int = STEPS) -> Network:
    torch.manual_seed(0)
    examples, pairs = _examples(data), _pairs(data)
    batches = (Batch([*islice(examples, EXAMPLES)], [*islice(pairs, PAIRS)]) for _ in count())
    network = Network(from_hub().model, next(batches))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 1.1e-3, steps, pct_start=0.04, anneal_strategy="linear", cycle_momentum=False
    )
    with progress() as bar:
        for batch in bar.track(islice(batches, steps), steps, description="Fitting"):
            optimiser.zero_grad()
            network.losses(batch).sum().backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
    return network


def _examples(data: Path) -> Iterator[Example]:
    """Pass after pass, in each of which an example's weight is its chance of being drawn."""
    for seed in count():
        rng = random.Random(seed)
        drawn = [each for each in all_examples(data, seed) if rng.random() < each.weight]
        for each in rng.sample(drawn, len(drawn)):
            if not is_held_out(each.family) and fits(each.text) and lines_up(each):
                yield each


def _pairs(data: Path) -> Iterator[Pair]:
    """Pass after pass. Pairs of one group come in runs, since they share texts."""
    for seed in count():
        rng, pairs, groups = random.Random(seed), all_pairs(data, seed), defaultdict(list)
        for pair in rng.sample(pairs, len(pairs)):
            if not is_held_out(pair.group) and all(map(fits, (*pair.earlier, *pair.reply))):
                groups[pair.group].append(pair)
        runs = [g[at : at + _RUN] for g in groups.values() for at in range(0, len(g), _RUN)]
        yield from chain(*rng.sample(runs, len(runs)))
