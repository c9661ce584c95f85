"""An artifact at work in a bot. This needs numpy and the encoder, and not scikit-learn."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import replace
from hashlib import blake2b
from os import PathLike
from threading import Lock
from typing import TypeVar

import numpy as np

from sail_core.distill.artifact import Artifact
from sail_core.distill.cues import MAX_CHARACTERS
from sail_core.distill.encoders import HASHING, MINILM, Encoder, load_encoder
from sail_core.distill.features import Reading, compare, read
from sail_core.distill.hints import PersonaHint
from sail_core.distill.linker import logistic
from sail_core.distill.theories import check_morphism
from sail_core.errors import InputError, UsageError
from sail_core.rewards.signals import ENGLISH, Signals
from sail_core.theory import AnyMove, Dist, Role, wire

M = TypeVar("M", bound=AnyMove)

CACHED = 1_024
"""How many texts' readings are kept. The least recently used goes first."""


class Distilled:
    """Scores pairs, hints at personas and gates roles. Threads may share one."""

    def __init__(self, artifact: Artifact, *, encoder: Encoder | None = None) -> None:
        if not (verdict := check_morphism(artifact)):
            raise InputError(f"the artifact breaks the morphism law; {verdict}")
        self.artifact = artifact
        self.encoder = _matching(artifact, encoder)
        self._score = artifact.linker.compile()
        self._gate = np.array(artifact.gate.weights, np.float32)
        self._readings: OrderedDict[bytes, Reading] = OrderedDict()
        self._lock = Lock()

    @classmethod
    def load(cls, path: str | PathLike[str], *, encoder: Encoder | None = None) -> Distilled:
        return cls(Artifact.load(path), encoder=encoder)

    def scores(self, earlier: Iterable[str], later: str) -> list[float]:
        """How connected one text is to each earlier one, from 0 to 1. Blank text scores 0."""
        if isinstance(earlier, str):
            raise UsageError("scores takes several earlier texts; for one, call score")
        texts = list(earlier)
        readings = [self._read(text) for text in texts]
        response = self._read(later)
        if not texts or not later.strip():
            return [0.0] * len(texts)
        scores = self._score(compare(readings, response)).tolist()
        return [score if text.strip() else 0.0 for text, score in zip(texts, scores, strict=True)]

    def score(self, earlier: str, later: str) -> float:
        return self.scores([earlier], later)[0]

    def related(self, earlier: str, later: str) -> bool:
        """Whether the pair outscores 95% of the unseen, unconnected pairs of the corpus."""
        return self.score(earlier, later) > self.artifact.threshold

    def signals(self, base: Signals = ENGLISH) -> Signals:
        """`base`, with uptake read by the artifact. Pasting a text back still earns nothing."""

        def uptake_score(earlier: str, reply: str) -> float:
            empty = base.is_echo(earlier, reply) or not base.terms(reply)
            return 0.0 if empty else self.score(earlier, reply)

        def has_uptake(earlier: str, reply: str) -> bool:
            return uptake_score(earlier, reply) > self.artifact.threshold

        name = f"{base.name}+distill-{self.artifact.digest}"
        return replace(base, name=name, uptake_score=uptake_score, has_uptake=has_uptake)

    def hint(self, move: M) -> PersonaHint[M] | None:
        """The archetype that a move resembles. There is none if the corpus named too few people."""
        for hint in self.artifact.hints:
            if (hint.role, hint.arm) == wire(move):
                return PersonaHint(
                    move=move, archetype=hint.archetype, lift=hint.lift, stability=hint.stability
                )
        return None

    def gate(self, text: str) -> Dist[Role]:
        """A frozen κ: the chance that a response to this text would take each role."""
        reading, landing = self._read(text), self.artifact.landing
        odds = np.hstack([reading.cues, reading.sentence]) @ self._gate + self.artifact.gate.bias
        asks = float(logistic(odds))
        return Dist({Role(landing.asking.role): asks, Role(landing.telling.role): 1 - asks})

    def forget(self, text: str | None = None) -> None:
        """Drop what is cached for one text, or for all of them."""
        with self._lock:
            if text is None:
                self._readings.clear()
            else:
                self._readings.pop(_key(text), None)

    def _read(self, text: str) -> Reading:
        key = _key(text)
        with self._lock:
            if reading := self._readings.get(key):
                self._readings.move_to_end(key)
                return reading
        reading = read(text, self.encoder)
        with self._lock:
            self._readings[key] = reading
            if len(self._readings) > CACHED:
                self._readings.popitem(last=False)
        return reading


def _key(text: str) -> bytes:
    if not isinstance(text, str):
        raise UsageError(f"a text must be a str, not {type(text).__name__}")
    return blake2b(text[:MAX_CHARACTERS].encode(errors="ignore"), digest_size=16).digest()


def _matching(artifact: Artifact, encoder: Encoder | None) -> Encoder:
    wanted = artifact.encoder
    if encoder is None:
        # A file from elsewhere does not get to choose what is downloaded.
        if wanted.name not in (HASHING, MINILM):
            raise UsageError(
                f"the artifact was made with the encoder {wanted.name!r}; "
                "pass it as encoder=load_encoder(...)"
            )
        encoder = load_encoder(wanted.name)
    elif not hasattr(encoder, "embed"):
        raise UsageError(f"encoder must be an Encoder, such as load_encoder({encoder!r})")
    if (encoder.fingerprint, len(encoder.embed("").sentence)) != (wanted.fingerprint, wanted.width):
        raise InputError(
            f"the artifact was made with another encoder: {wanted.name} "
            f"({wanted.fingerprint:.12}), not {encoder.name} ({encoder.fingerprint:.12}); "
            "use that one, or run sail distill again"
        )
    return encoder
