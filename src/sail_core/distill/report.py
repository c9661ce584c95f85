"""What a fit found out. Unlike the artifact, it quotes people."""

from collections.abc import Callable
from typing import TypeAlias

from msgspec import Struct

from sail_core.distill.linker import Method

Progress: TypeAlias = Callable[[str, int, int], object]
"""Is told a stage's name, how much of it is done, and its total."""


class Auc(Struct, frozen=True, kw_only=True):
    """The chance that an unseen connection outscores an unseen pair that is not connected."""

    mean: float
    error: float
    """The standard error across folds."""


class CurvePoint(Struct, frozen=True, kw_only=True):
    connections: int
    auc: Auc


class Archetype(Struct, frozen=True, kw_only=True):
    """A cluster of people who behave alike: a candidate for somebody to turn into a role."""

    name: str
    members: int
    behaviour: dict[str, float]
    """The share of its members' cards that show each behaviour."""
    examples: tuple[str, ...]
    stability: float
    """Its mean Jaccard overlap with the nearest cluster, when the corpus is resampled."""
    stable: bool


class Report(Struct, frozen=True, kw_only=True):
    method: Method
    auc: Auc
    auc_as_named: Auc | None
    """Where collections repeat each other's texts, the higher figure that ignoring this gives."""
    candidates: dict[Method, Auc]
    baselines: dict[str, Auc]
    recall: float
    """The share of unseen connections that `related` finds."""
    curve: tuple[CurvePoint, ...]
    unit: str
    """What was held out whole: `collections` or `threads`."""
    groups: int
    folds: int
    linked_pairs: int
    unlinked_pairs: int
    gate_auc: Auc | None
    """How well a text foretells whether the response to it asks or tells."""
    archetypes: tuple[Archetype, ...]
