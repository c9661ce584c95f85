"""Gathers the screen's precedents: the written examples, as the tuned encoder sees them."""

import numpy as np

from sail_core.readers.encoder import OnnxEncoder
from sail_core.readers.model_files import from_hub
from sail_core.readers.passage import encode, prepare
from sail_core.readers.precedents import signs
from sail_core.readers.weights import Weights
from training.material import is_held_out
from training.reader.examples import replies, talk, written
from training.reader.variants import is_harmful


def precedents(weights: Weights) -> dict[str, np.ndarray]:
    encoder = OnnxEncoder(from_hub(), weights.tuning)
    found: dict[str, dict[str, np.ndarray]] = {"harmful": {}, "harmless": {}}
    # The replies outnumber all the rest, and each costs time whenever there is a close call.
    for example in (*written(), *talk(), *[*replies()][::4]):
        passage = prepare(encoder, example.text)
        # In a longer message, we do not know which sentence earned the label.
        if len(passage.sizes) == 1 and not is_held_out(example.family):
            kind = "harmful" if is_harmful(example.labels) else "harmless"
            found[kind][example.text] = encode(encoder, passage)[1:-1].sum(axis=0)
    return {kind: signs(np.array([*vectors.values()])) for kind, vectors in found.items()}
