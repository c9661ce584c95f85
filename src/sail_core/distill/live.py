"""An artifact at work in a bot. This needs numpy and the encoder, and not scikit-learn."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from os import PathLike
from typing import Any, TypeAlias, TypeVar

import numpy as np
from msgspec import structs

from sail_core.chat.line import Line
from sail_core.chat.reading import Reading, Withheld
from sail_core.distill.artifact import Artifact
from sail_core.distill.encoders import HASHING, Encoder, load_encoder
from sail_core.distill.features import Profile, compare, profile_of
from sail_core.distill.hints import PersonaHint
from sail_core.distill.linker import logistic
from sail_core.distill.theories import check_routes
from sail_core.errors import InputError, UsageError
from sail_core.judge import Playbook
from sail_core.readers import Reader, default_reader
from sail_core.readers.model_files import MINILM
from sail_core.rewards import Focus, Proxy, Score
from sail_core.theory import AnyMove, Dist, Role, wire

M = TypeVar("M", bound=AnyMove)

Text: TypeAlias = str | Line | Profile
"""A text, or one that has been through the encoder already."""


class _Why(Enum):
    UNRELATED = "no reply was related to the message that the turn was about"


class Distilled:
    """Scores pairs, hints at personas and gates roles. It keeps no text, and is thread-safe."""

    def __init__(self, artifact: Artifact, *, encoder: Encoder | None = None) -> None:
        if not (answer := check_routes(artifact)):
            raise InputError(f"the artifact breaks the morphism law; {answer}")
        self.artifact = artifact
        self.encoder = _matching(artifact, encoder)
        self._score = artifact.linker.compile()
        self._gate = np.array(artifact.gate.weights, np.float32)
        self._name = f"distill-{artifact.digest}"

    @classmethod
    def load(cls, path: str | PathLike[str], *, encoder: Encoder | None = None) -> Distilled:
        return cls(Artifact.load(path), encoder=encoder)

    def profile(self, text: Text) -> Profile:
        """What a text is compared by. Keep it to score one text many times at little cost."""
        if isinstance(text, Line):
            if text.reading.extra and self._name in text.reading.reader:
                return Profile.from_bytes(text.reading.extra)
            text = text.text
        if isinstance(text, str):
            return profile_of(text, self.encoder)
        if not isinstance(text, Profile):
            raise UsageError(f"a text must be a str or a Line, not {type(text).__name__}")
        return text

    def scores(self, earlier: Iterable[Text], later: Text) -> list[float]:
        """How connected one text is to each earlier one, from 0 to 1. Blank text scores 0."""
        if isinstance(earlier, str):
            raise UsageError("scores takes several earlier texts; for one, call score")
        prompts, response = [self.profile(text) for text in earlier], self.profile(later)
        if not prompts or response.blank:
            return [0.0] * len(prompts)
        scores = self._score(compare(prompts, response)).tolist()
        return [0.0 if each.blank else score for each, score in zip(prompts, scores, strict=True)]

    def score(self, earlier: Text, later: Text) -> float:
        return self.scores([earlier], later)[0]

    def related(self, earlier: Text, later: Text) -> bool:
        """Whether the pair outscores 95% of the unseen, unconnected pairs of the corpus."""
        return self.score(earlier, later) > self.artifact.threshold

    def reader(self, base: Reader | None = None) -> Reader:
        """A reader for the judge that adds each message's profile to what `base` reads.

        The profile is stored and erased with the message, and comparing two such lines runs no
        model. `base` is the default reader unless one is given.
        """
        base = default_reader() if base is None else base
        return _Profiling(f"{base.name}+{self._name}", base, self.encoder)

    def with_uptake(
        self, playbook: Playbook[M], moves: Iterable[AnyMove] | None = None
    ) -> Playbook[M]:
        """The playbook in which these moves are rewarded only for replies that are `related`.

        By default they are the discourse driver's, whose proxies all measure uptake. A turn that
        is about the owner's notes, and not about a message, is scored as before.
        """
        if moves is None:
            moves = playbook.theory.fiber(Role.DISCOURSE_DRIVER.value).moves
        tactics = dict(playbook.tactics)
        for move in dict.fromkeys(moves):
            if move not in tactics:
                raise UsageError(f"{move!r} is not a move of this playbook")
            tactics[move] = replace(tactics[move], proxy=self._stricter(tactics[move].proxy))
        return Playbook(playbook.theory, tactics.__getitem__, triggers=playbook.triggers)

    def hint(self, move: M) -> PersonaHint[M] | None:
        """The archetype that a move resembles. There is none if the corpus named too few people."""
        for hint in self.artifact.hints:
            if (hint.role, hint.arm) == wire(move):
                return PersonaHint(
                    move=move, archetype=hint.archetype, lift=hint.lift, stability=hint.stability
                )
        return None

    def gate(self, text: Text) -> Dist[Role]:
        """A frozen κ: the chance that a response to this text would take each role."""
        profile, landing = self.profile(text), self.artifact.landing
        odds = np.hstack([profile.cues, profile.sentence]) @ self._gate + self.artifact.gate.bias
        asks = float(logistic(odds))
        return Dist({Role(landing.asking.role): asks, Role(landing.telling.role): 1 - asks})

    def _stricter(self, proxy: Proxy[Any]) -> Proxy[Any]:
        def score(focus: Focus, replies: Sequence[Line]) -> Score:
            if focus.sources:
                points = [self.profile(line) for line in focus.sources]
                least = self.artifact.threshold
                replies = [reply for reply in replies if max(self.scores(points, reply)) > least]
            return proxy.score(focus, replies) if replies else Score(value=0, reason=_Why.UNRELATED)

        return replace(proxy, name=f"{proxy.name}+{self._name}", score=score)


@dataclass(frozen=True)
class _Profiling:
    name: str
    base: Reader
    encoder: Encoder

    def read(self, text: str) -> Reading:
        reading = self.base.read(text)
        if reading.withheld not in (None, Withheld.UNSCREENED):
            return reading
        return structs.replace(reading, extra=profile_of(text, self.encoder).to_bytes())


def _matching(artifact: Artifact, encoder: Encoder | None) -> Encoder:
    wanted = artifact.encoder
    if encoder is None:
        # A file from elsewhere does not get to choose what is downloaded.
        encoder = load_encoder(HASHING if wanted.name == HASHING else MINILM)
        if wanted.name not in (HASHING, MINILM) and wanted.fingerprint != encoder.fingerprint:
            raise UsageError(
                f"the artifact was made with the encoder {wanted.name!r}; "
                "pass it as encoder=load_encoder(...)"
            )
    elif not hasattr(encoder, "embed"):
        raise UsageError(f"encoder must be an Encoder, such as load_encoder({encoder!r})")
    if (encoder.fingerprint, len(encoder.embed("").sentence)) != (wanted.fingerprint, wanted.width):
        raise InputError(
            f"the artifact was made with another encoder: {wanted.name} "
            f"({wanted.fingerprint:.12}), not {encoder.name} ({encoder.fingerprint:.12}); "
            "use that one, or run sail distill again"
        )
    return encoder
