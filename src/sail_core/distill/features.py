"""What is measured of a pair of texts. Fitting and live scoring share this one definition."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from zlib import crc32

import msgspec
import numpy as np
from numpy.typing import NDArray

from sail_core.chat.reading import pack
from sail_core.distill.cues import CUES, FUNCTION_WORDS, cues, excerpt, without_addressee, words
from sail_core.distill.encoders import Encoder
from sail_core.readers.encoder import Floats, unit

VERSION = 1
"""An artifact is refused by any other version of these features."""

_MAX_TOKENS = 32
"""The rarest tokens of a text are the ones that get aligned."""

SEMANTIC = (
    *("cosine", "earlier covered", "later covered", "best token", "worst later token"),
    *("earlier focus", "later focus"),
)
LEXICAL = ("word overlap", "shared words", "earlier length", "later length")
MEASURES = SEMANTIC + LEXICAL

FACTS = (
    *(f"earlier {cue}" for cue in CUES),
    *(f"later {cue}" for cue in CUES),
    *("they share no word", "they share a word", "they share several words"),
)
"""What a rule may test."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Profile:
    """What Distill compares a text by. It holds none of the text's words."""

    sentence: Floats
    tokens: Floats
    shares: Floats
    """Each token's share of the text's weight."""
    focus: float
    """The length of its mean token, which is greater the more it is about one thing."""
    cues: NDArray[np.bool_]
    terms: frozenset[int]
    """Checksums of how its content words begin, which is a stemmer that can never change."""
    blank: bool

    def to_bytes(self) -> bytes:
        """A form to store, with one byte for each dimension of a vector."""
        vectors = b"".join(map(pack, (self.sentence, *self.tokens)))
        rest = self.shares.tolist(), self.focus, self.cues.tobytes(), sorted(self.terms), self.blank
        return msgspec.msgpack.encode((vectors, *rest))

    @classmethod
    def from_bytes(cls, stored: bytes) -> Profile:
        vectors, shares, focus, cues, terms, blank = msgspec.msgpack.decode(stored)
        rows = unit(np.frombuffer(vectors, np.int8).reshape(1 + len(shares), -1).astype(np.float32))
        return cls(
            sentence=rows[0],
            tokens=rows[1:],
            shares=np.array(shares, np.float32),
            focus=focus,
            cues=np.frombuffer(cues, np.bool_),
            terms=frozenset(terms),
            blank=blank,
        )


def profile_of(text: str, encoder: Encoder) -> Profile:
    """Run the encoder on a text. This is the only costly part of scoring."""
    text = excerpt(text)
    # An encoder takes a handle for a topic, and so finds any two addressed messages alike.
    embedding, found = encoder.embed(without_addressee(text)), cues(text)
    rarest = np.argsort(-embedding.rarity, kind="stable")[:_MAX_TOKENS]
    rarity = embedding.rarity[rarest]
    stems = (word.removesuffix("s")[:7] for word in words(text) if word not in FUNCTION_WORDS)
    return Profile(
        sentence=embedding.sentence,
        tokens=unit(embedding.tokens[rarest]),
        shares=rarity / rarity.sum(),
        focus=float(np.linalg.norm(embedding.tokens.mean(axis=0))),
        cues=np.array([cue in found for cue in CUES]),
        terms=frozenset(crc32(stem.encode()) for stem in stems),
        blank=not text,
    )


@dataclass(frozen=True, kw_only=True, slots=True)
class Features:
    """A row for each pair."""

    measures: Floats
    """A column for each of `MEASURES`."""
    vectors: Floats
    """The earlier text's sentence vector, the later one's, and their product, side by side."""
    facts: Floats
    """1 or 0 for each of `FACTS`."""

    def __getitem__(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> Features:
        return Features(**{f.name: getattr(self, f.name)[rows] for f in fields(self)})

    @classmethod
    def join(cls, parts: Sequence[Features]) -> Features:
        names = [field.name for field in fields(cls)]
        return cls(**{name: np.vstack([getattr(part, name) for part in parts]) for name in names})


def compare(earlier: Sequence[Profile], later: Profile) -> Features:
    """The features of one text against each of several that came before it."""
    count, width = len(earlier), len(later.sentence)
    vectors = np.empty((count, 3, width), np.float32)
    vectors[:, 0] = [each.sentence for each in earlier]
    vectors[:, 1] = later.sentence
    np.multiply(vectors[:, 0], later.sentence, out=vectors[:, 2])

    shared = np.array([len(each.terms & later.terms) for each in earlier])
    sizes = np.array([len(each.terms) for each in earlier])
    columns = (
        vectors[:, 0] @ later.sentence,
        *_align(earlier, later),
        [each.focus for each in earlier],
        np.full(count, later.focus),
        shared / np.sqrt(np.maximum(sizes * len(later.terms), 1)),
        *np.log1p([shared, sizes, np.full(count, len(later.terms))]),
    )
    measures = np.array(columns, np.float32)

    facts = np.empty((count, len(FACTS)), np.float32)
    facts[:, : len(CUES)] = [each.cues for each in earlier]
    facts[:, len(CUES) : -3] = later.cues
    facts.T[-3:] = shared == 0, shared > 0, shared > 1
    return Features(measures=measures.T, vectors=vectors.reshape(count, -1), facts=facts)


def _align(earlier: Sequence[Profile], later: Profile) -> tuple[Floats, ...]:
    """Match each token with its nearest in the other text, as BERTScore does.

    Two texts on one topic have close sentence vectors whatever they say. Whether each rare word
    of one finds a counterpart in the other is what tells them apart.
    """
    starts = np.cumsum([0, *(len(each.shares) for each in earlier[:-1])])
    likeness = later.tokens @ np.concatenate([each.tokens for each in earlier]).T
    shares = np.concatenate([each.shares for each in earlier])
    nearest = np.maximum.reduceat(likeness, starts, axis=1)
    return (
        np.add.reduceat(likeness.max(axis=0) * shares, starts),
        later.shares @ nearest,
        nearest.max(axis=0),
        nearest.min(axis=0),
    )
