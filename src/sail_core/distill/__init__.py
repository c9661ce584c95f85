"""From slowly curated connections to a fast live signal: `mine`, `distill`, then `Distilled`."""

from sail_core.distill.artifact import Artifact
from sail_core.distill.encoders import Encoder, load_encoder
from sail_core.distill.hints import PersonaHint
from sail_core.distill.law import check_morphism
from sail_core.distill.live import Distilled
from sail_core.distill.miners import Card, Connection, Corpus, Link, mine, mine_chat
from sail_core.distill.pipeline import EXAMPLE, Distillation, distill
from sail_core.distill.report import Archetype, Report
from sail_core.distill.theories import DISTILL, FAST_THEORY, SLOW_THEORY
from sail_core.readers.encoder import Embedding

__all__ = [
    "DISTILL",
    "EXAMPLE",
    "FAST_THEORY",
    "SLOW_THEORY",
    "Archetype",
    "Artifact",
    "Card",
    "Connection",
    "Corpus",
    "Distillation",
    "Distilled",
    "Embedding",
    "Encoder",
    "Link",
    "PersonaHint",
    "Report",
    "check_morphism",
    "distill",
    "load_encoder",
    "mine",
    "mine_chat",
]
