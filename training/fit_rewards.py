"""Refits the heads in `sail_core.rewards`: `python -m training.fit_rewards DATA`.

With `--folds`, it reports on topics left out in turn, and writes nothing.
"""

import argparse
import random
from collections import defaultdict
from functools import cache, reduce
from pathlib import Path
from zlib import crc32

import numpy as np
import torch
from torch import nn

from sail_core import rewards
from sail_core.readers import Reading, default_reader
from sail_core.readers.heads import Heads
from sail_core.rewards import heads
from sail_core.rewards.acts import Act
from sail_core.rewards.comparison import joined, own_terms, similarity
from sail_core.rewards.focus import Recall
from sail_core.rewards.heads import Network
from sail_core.rewards.recall import Key
from training.replies.examples import HERE, Pair, blocks
from training.replies.pairs import pairs
from training.replies.real import real_chat

MEMBERS = 3
BATCH = 128
VECTOR_GAIN = 2.0
"""A unit vector's entries are small beside the other inputs, and would be learned too slowly."""

BARS = {
    Act.EXPLAINS: 0.2,
    Act.COUNTERS: 0.21,
    Act.TAKES_UP: 0.43,
    Act.ANSWERS: 0.31,
    Act.ESTIMATES: 0.3,
    Act.CHOOSES: 0.38,
    Act.CONTRADICTS: 0.6,
    Act.SUPPORTS: 0.45,
}
"""The fitted chance at which each head says yes, chosen by cross-validation. The examples are
mostly negative, so a half would be too strict. Each is folded into its output's bias."""


@cache
def read(*texts: str) -> Reading:
    if len(texts) > 1:
        return reduce(joined, map(read, texts))
    return default_reader().read(texts[0])


def fit(inputs, targets, weights, *, hidden, epochs, vector, bars, members=MEMBERS):
    """Several small networks from different seeds, merged into one that averages their scores."""
    gain = torch.ones(inputs.shape[1])
    gain[:vector] = VECTOR_GAIN
    noise = torch.full_like(gain, 0.05)
    noise[:vector] = 0.4
    x, y, w = (torch.tensor(each, dtype=torch.float32) for each in (inputs, targets, weights))
    layers = []
    for seed in range(members):
        torch.manual_seed(seed)
        first, last = nn.Linear(x.shape[1], hidden), nn.Linear(hidden, y.shape[1])
        optimiser = torch.optim.AdamW([*first.parameters(), *last.parameters()], weight_decay=0.3)
        steps = epochs * -(-len(x) // BATCH)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, total_steps=steps)
        for _ in range(epochs):
            for batch in torch.randperm(len(x)).split(BATCH):
                kept = (torch.rand(len(batch), len(gain)) >= noise) / (1 - noise)
                scores = last(nn.functional.dropout(first(x[batch] * gain * kept).relu(), 0.2))
                loss = nn.functional.binary_cross_entropy_with_logits(scores, y[batch], w[batch])
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                schedule.step()
        layers.append((first.requires_grad_(False), last.requires_grad_(False)))
    return {
        "hidden": torch.cat([first.weight * gain for first, _ in layers]).T.numpy(),
        "hidden_bias": torch.cat([first.bias for first, _ in layers]).numpy(),
        "output": torch.cat([last.weight.T for _, last in layers]).numpy() / members,
        "output_bias": sum(last.bias for _, last in layers).numpy() / members
        - torch.tensor(bars).logit().numpy(),
    }


def is_doubtful(pair: Pair) -> bool:
    """Whether a recombined pair, meant as a bad reply, may have turned out a good one."""
    earlier, reply = read(*pair.earlier), read(*pair.reply)
    if pair.kind == "circular":
        return len(own_terms(earlier, reply)) > 3
    return pair.kind == "other" and similarity(earlier, reply) >= 0.25


def act_rows(data: Path) -> list[tuple]:
    """For each pair: its inputs, targets, weights, group and kind."""
    return [
        (
            heads.inputs(read(*pair.earlier), read(*pair.reply)),
            [pair.labels.get(act, 0) for act in Act],
            [pair.weight * (act in pair.labels) for act in Act],
            pair.group,
            pair.kind,
        )
        for pair in pairs(data)
        if not is_doubtful(pair)
    ]


def recall_rows(data: Path) -> list[tuple]:
    rng = random.Random(0)
    points, chat = blocks("recall"), real_chat(data)
    idle = [text for block in blocks("anywhere") for text in block.replies["z"]]
    found = []
    for block in points:
        cue, answer = block.topic, block.claim
        whole = read(f"{cue} {answer}")
        key = Key(Recall(cue=cue, answer=answer, reading=whole, answer_reading=read(answer)))
        right, wrong = block.replies["+"], block.replies["-"]
        frames = ["i think {}", "its {}", "{}?", "oh {} right", f"{cue} {{}}", "um {} lol"]
        unrelated = [*rng.sample(idle, 3), rng.choice(chat), cue, f"{cue} something i forgot"]
        for kind, texts, label, weight in (
            ("right", right, 1, 1.3),
            ("wrong", wrong, 0, 1),
            ("right+", [rng.choice(frames).format(text) for text in right], 1, 0.6),
            ("wrong+", [rng.choice(frames).format(text) for text in wrong], 0, 0.5),
            ("unrelated", unrelated, 0, 0.5),
        ):
            # The head never sees a reply that the rules refuse, so it need not learn those.
            kept = [each for each in map(read, texts) if not key.is_wrong(each.gist)]
            found += [(key.inputs(each), [label], [weight], cue, kind) for each in kept]
    return found


def cross_validate(rows: list[tuple], names: list[str], folds: int, **shape) -> np.ndarray:
    inputs, targets, weights, groups, kinds = map(np.array, zip(*rows, strict=True))
    fold = np.array([crc32(group.encode()) % folds for group in groups])
    chances = np.zeros(targets.shape)
    for each in range(folds):
        kept, out = fold != each, fold == each
        network = Network(**fit(inputs[kept], targets[kept], weights[kept], **shape, members=1))
        chances[out] = [network.chances(row) for row in inputs[out]]
    for column, name in enumerate(names):
        rates = defaultdict(list)
        for at in np.flatnonzero(weights[:, column]):
            rates[round(targets[at, column]), kinds[at]].append(chances[at, column] >= 0.5)
        for label in (1, 0):
            cells = [f"{k} {np.mean(v):.0%}" for (y, k), v in sorted(rates.items()) if y == label]
            print(f"{name} {'wanted' if label else 'unwanted'}: {', '.join(cells)}")
    return chances


NETWORKS = {
    "acts": (
        act_rows,
        [act.name for act in Act],
        {"hidden": 64, "epochs": 20, "vector": heads.WIDTH, "bars": [BARS[act] for act in Act]},
    ),
    "recall": (recall_rows, ["RECALLS"], {"hidden": 12, "epochs": 40, "vector": 0, "bars": [0.5]}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public corpora")
    parser.add_argument("--folds", type=int)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    for name, (make, outputs, shape) in NETWORKS.items():
        rows = make(arguments.data)
        if arguments.folds:
            cross_validate(rows, outputs, arguments.folds, **shape)
            continue
        arrays = fit(*map(np.array, list(zip(*rows, strict=True))[:3]), **shape)
        path = Path(rewards.__file__).with_name(f"{name}.npz")
        np.savez_compressed(path, **{k: v.astype(np.float16, order="C") for k, v in arrays.items()})
        print(f"{path.name}: fitted on {len(rows)} pairs")
    if not arguments.folds:
        (HERE / "reader-digest.txt").write_text(Heads.shipped().digest + "\n", "utf-8")


if __name__ == "__main__":
    main()
