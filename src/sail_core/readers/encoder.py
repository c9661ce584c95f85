"""The sentence encoder that the default reader and Distill share."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sail_core.errors import ModelError
from sail_core.readers.model_files import ModelFiles
from sail_core.readers.tuning import Tuning

Floats: TypeAlias = NDArray[np.float32]

MAX_TOKENS = 128
"""The most tokens in one pass, including the marks at the start and the end."""
COMMON = 0.05
"""The rarity of punctuation and function words."""
_MASKS = {"attention_mask": 1, "token_type_ids": 0}


@dataclass(frozen=True, kw_only=True, slots=True)
class Embedding:
    """A text as vectors. It has at least one token, even if the text is empty."""

    sentence: Floats
    """Of unit length, or zero."""
    tokens: Floats
    """A row for each token."""
    rarity: Floats
    """For each token, a positive weight that is larger for rarer ones."""


def unit(vectors: Floats) -> Floats:
    """Each vector at length 1. A zero vector stays zero."""
    lengths = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    scaled: Floats = vectors / np.maximum(lengths, np.float32(1e-9))
    return scaled


class OnnxEncoder:
    """A mean-pooled transformer. A call runs on one thread of the CPU, and threads may share it."""

    def __init__(self, files: ModelFiles, tuning: Tuning | None = None) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.add_free_dimension_override_by_name("batch_size", 1)
        try:
            self._tokenizer = Tokenizer.from_file(str(files.vocabulary))
            if tuning:
                tensors = tuning.tensors(files.model.read_bytes())
                values = [*map(onnxruntime.OrtValue.ortvalue_from_numpy, tensors.values())]
                options.add_external_initializers([*tensors], values)
            model = tuning.graph if tuning else files.model
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a base class for its errors.
            raise ModelError(f"the encoder {files.name} cannot be loaded: {error}") from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        marks = self._tokenizer.encode("").ids
        self._start, self._end = marks[:1], marks[1:]
        inputs = (given.name for given in self._session.get_inputs())
        self._masks = [(name, _MASKS[name]) for name in inputs if name in _MASKS]
        self.name = files.name
        self.fingerprint = sha256(b"".join(files.digests)).hexdigest()
        """Tells the files of any two models apart."""

    def tokenize(self, text: str) -> list[int]:
        """The ids of all of the text's tokens, without the marks at the start and the end."""
        writable = text.encode(errors="replace").decode()  # The tokenizer refuses a lone surrogate.
        return self._tokenizer.encode(writable, add_special_tokens=False).ids

    def run(self, tokens: Sequence[int]) -> Floats:
        """A vector for the start mark, for each token, and for the end mark."""
        # One text at a time: a quantised model scales by the batch, so its neighbours would show.
        ids = np.array([[*self._start, *tokens, *self._end]], np.int64)
        feed = {name: np.full_like(ids, value) for name, value in self._masks}
        vectors: Floats = self._session.run(None, {"input_ids": ids, **feed})[0][0]
        return vectors

    def embed(self, text: str) -> Embedding:
        """The text's vectors. Tokens past `MAX_TOKENS` are left out."""
        ids = self.tokenize(text)[: MAX_TOKENS - 2]
        vectors = self.run(ids)
        return Embedding(
            sentence=unit(vectors.mean(axis=0)),
            tokens=vectors[1:-1] if ids else vectors,
            rarity=self._rarity[ids or self._start + self._end],
        )

    @cached_property
    def _rarity(self) -> Floats:
        """A vocabulary lists its commonest words first, so a word's rank stands for its rarity."""
        vocabulary = self._tokenizer.get_vocab()
        ranked = sorted(id for token, id in vocabulary.items() if re.fullmatch(r"#*\w{2,}", token))
        rarity = np.full(max(vocabulary.values()) + 1, COMMON, np.float32)
        rarity[ranked] = np.clip((np.log(np.arange(len(ranked)) + 6) / 9) ** 2, COMMON, 1)
        return rarity
