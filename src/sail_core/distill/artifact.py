"""The artifact: one JSON file of numbers and names. It holds no card's text and no author."""

from __future__ import annotations

import json
import math
from datetime import datetime
from hashlib import sha256
from os import PathLike
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from sail_core.adapters.files import blame, read_json
from sail_core.adapters.writing import writing
from sail_core.distill.cues import CUES
from sail_core.distill.features import VERSION as FEATURES_VERSION
from sail_core.distill.hints import StoredHint
from sail_core.distill.landing import Landing
from sail_core.distill.linker import Linker
from sail_core.errors import InputError

FORMAT = "sail-distill"
VERSION = 1

_MAX_BYTES = 16 * 2**20


class Provenance(Struct, frozen=True, kw_only=True):
    created_at: datetime
    sail_core: str
    sources: tuple[str, ...]
    corpus_sha256: str
    cards: int
    connections: int
    skipped: dict[str, int]
    seed: int
    auc: float


class EncoderId(Struct, frozen=True, kw_only=True):
    name: str
    fingerprint: str
    width: int


class GateWeights(Struct, frozen=True, kw_only=True):
    """The log-odds that the response to a text asks, from its cues and its sentence vector."""

    bias: float
    weights: tuple[float, ...]


class Artifact(Struct, frozen=True, kw_only=True):
    """What Distill leaves for a bot. `Distilled` puts it to use."""

    format: str = FORMAT
    version: int = VERSION
    features: int = FEATURES_VERSION
    provenance: Provenance
    encoder: EncoderId
    threshold: Annotated[float, Meta(ge=0, le=1)]
    """A pair that scores above this is related."""
    landing: Landing
    hints: tuple[StoredHint, ...]
    linker: Linker
    gate: GateWeights

    def __post_init__(self) -> None:
        linker, gate, width = self.linker, self.gate, self.encoder.width
        if len(linker.vectors) not in (0, 3 * width) or len(gate.weights) != len(CUES) + width:
            raise ValueError(f"its weights do not fit an encoder of {width} dimensions")
        weights = [linker.bias, gate.bias, *linker.measures.values(), *linker.vectors]
        weights += [*gate.weights, *(rule.weight for rule in linker.rules)]
        if not all(math.isfinite(weight) and abs(weight) < 1e9 for weight in weights):
            raise ValueError("one of its weights is not a finite number")

    @property
    def digest(self) -> str:
        """Names what it does. Two fits that differ only in their provenance share it."""
        content = msgspec.to_builtins(self) | {"provenance": None}
        return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]

    def save(self, path: str | PathLike[str]) -> None:
        """Write it whole or not at all, so that a running bot never reads half."""
        with writing(path, private=False) as file:
            file.write(json.dumps(msgspec.to_builtins(self), indent=1) + "\n")

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Artifact:
        document = read_json(path, object, limit=_MAX_BYTES)
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError(f"{path}: this is not an artifact that sail distill wrote")
        for field, ours in (("version", VERSION), ("features", FEATURES_VERSION)):
            if (theirs := document.get(field)) != ours:
                raise InputError(
                    f"{path}: its {field!r} is {theirs!r:.20}, and this sail-core reads {ours}; "
                    "run sail distill again"
                )
        with blame(f"{path} is damaged"):
            return msgspec.convert(document, cls)
