"""From a corpus to an artifact and its report."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import numpy as np

from sail_core.distill.artifact import Artifact, EncoderId, Provenance
from sail_core.distill.encoders import Encoder, load_encoder
from sail_core.distill.hints import fit_hints
from sail_core.distill.landing import fit_landing
from sail_core.distill.linker import METHODS, Method
from sail_core.distill.miners import Corpus
from sail_core.distill.report import Progress, Report
from sail_core.errors import InputError, UsageError
from sail_core.theory.state import require_count

EXAMPLE = Path(__file__).with_name("curiosity-club.model-written.jsonl")
"""A small corpus to try. A language model wrote its people, texts and links."""

FEWEST_CONNECTIONS = 10


@dataclass(frozen=True, kw_only=True)
class Distillation:
    artifact: Artifact
    report: Report


def distill(
    corpus: Corpus,
    *,
    encoder: Encoder | None = None,
    method: Method | None = None,
    seed: int = 0,
    sources: Iterable[str] = (),
    progress: Progress = lambda stage, done, total: None,
) -> Distillation:
    """Compare the candidates on unseen groups, and fit the winner on everything.

    The encoder is MiniLM unless one is given. `sources` are names for the provenance.
    """
    if not isinstance(corpus, Corpus):
        raise UsageError(f"distill takes a Corpus, such as mine(path), not {type(corpus).__name__}")
    if method is not None and method not in METHODS:
        raise UsageError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    require_count("seed", seed)
    require_enough(corpus)

    # These need scikit-learn, which a bot that only loads an artifact can do without.
    from sail_core.distill.archetypes import mine_archetypes
    from sail_core.distill.evaluation import baselines, compare_candidates, learning_curve
    from sail_core.distill.fitting import fit_linker
    from sail_core.distill.folds import FEWEST_FOLDS
    from sail_core.distill.gating import fit_gate
    from sail_core.distill.pairs import pairs_of

    encoder = encoder or load_encoder()
    for_pairs, for_curve, for_people = np.random.default_rng(seed).spawn(3)
    pairs = pairs_of(corpus, encoder, for_pairs, progress)
    if len(pairs.testable()) < FEWEST_FOLDS:
        raise InputError(
            f"the {len(corpus.connections):,} connections cannot be tested on unseen groups: that "
            f"takes {FEWEST_FOLDS} rooms, topics or threads, each with linked and unlinked cards"
        )
    comparison = compare_candidates(pairs, method, progress)
    named = pairs.as_named()
    repeats = named is not None and len(named.testable()) >= FEWEST_FOLDS
    gate, gate_auc = fit_gate(pairs)
    landing = fit_landing(corpus.connections)
    clusters = mine_archetypes(corpus, for_people, progress)
    types = {connection.exchange[1]: connection.type for connection in corpus.connections}
    landed = {
        (cluster.archetype.name, cluster.archetype.stability): [
            landing.land(card, types.get(card, "")) for card in cluster.cards
        ]
        for cluster in clusters
    }
    artifact = Artifact(
        provenance=Provenance(
            created_at=datetime.now(UTC).replace(microsecond=0),
            sail_core=version("sail-core"),
            sources=tuple(sources),
            corpus_sha256=corpus.digest(),
            cards=len(corpus.cards),
            connections=len(corpus.connections),
            skipped=corpus.skips(),
            seed=seed,
            auc=round(comparison.auc.mean, 4),
        ),
        encoder=EncoderId(
            name=encoder.name,
            fingerprint=encoder.fingerprint,
            width=len(encoder.embed("").sentence),
        ),
        threshold=comparison.threshold,
        landing=landing,
        hints=tuple(fit_hints(landed)),
        linker=fit_linker(pairs, pairs.outside(), comparison.winner),
        gate=gate,
    )
    report = Report(
        method=comparison.winner.method,
        auc=comparison.auc,
        auc_as_named=compare_candidates(named, method, progress).auc if named and repeats else None,
        candidates=comparison.candidates,
        baselines=baselines(pairs),
        recall=comparison.recall,
        curve=learning_curve(pairs, comparison.winner, for_curve, progress),
        unit=pairs.split.unit,
        groups=pairs.split.groups,
        folds=len(pairs.testable()),
        linked_pairs=int(pairs.linked.sum()),
        unlinked_pairs=int((pairs.fair & ~pairs.linked).sum()),
        gate_auc=gate_auc,
        archetypes=tuple(cluster.archetype for cluster in clusters),
    )
    return Distillation(artifact=artifact, report=report)


def require_enough(corpus: Corpus) -> None:
    """Refuse a corpus with too few connections, and say where the others went."""
    if (count := len(corpus.connections)) < FEWEST_CONNECTIONS:
        skips = ", ".join(f"{cause}: {number:,}" for cause, number in corpus.skips().items())
        raise InputError(
            f"the corpus has {count or 'no'} connection{'s' * (count != 1)} among "
            f"{len(corpus.cards):,} cards, and a fit needs at least {FEWEST_CONNECTIONS}"
            + (f"; passed over were {skips}" if skips else "")
        )
