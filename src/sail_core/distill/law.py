"""The morphism law, tried on data: what the slow theory connects, the fast signal must keep."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from sail_core.distill.artifact import Artifact
from sail_core.distill.encoders import Encoder
from sail_core.distill.live import Distilled
from sail_core.distill.miners import Connection
from sail_core.distill.theories import check_routes
from sail_core.theory.gat import Proved, Refuted

_MOST = 1_000
"""A larger set of connections is sampled."""
_CHANCE = 0.55
"""An AUC below this is no better than guessing."""
_ERRORS = 3
"""How many standard errors a share must be from a value to count as different."""


def check_morphism(
    artifact: Artifact, connections: Iterable[Connection] = (), *, encoder: Encoder | None = None
) -> Proved | Refuted:
    """Whether the artifact carries these connections into the fast theory.

    Each must be of a type that the artifact knows, and land on an arm of its own role. Together
    they must score above the same cards paired at random. That last test is statistical, so a few
    dozen connections or fewer can seldom fail it. It needs the artifact's `encoder`, as `Distilled`
    does.
    """
    connections = list(connections)
    routes = check_routes(artifact, connections)
    if not routes or not connections:
        return routes
    promised = artifact.provenance.auc
    if promised < _CHANCE:
        # It may still tell its own corpus apart, by having memorised it.
        return Refuted(
            reason="it was no better than chance on unseen connections",
            assignment={"auc": promised},
        )
    wins = _against_chance(Distilled(artifact, encoder=encoder), connections)
    if wins:
        share, margin = float(np.mean(wins)), _ERRORS * 0.5 / len(wins) ** 0.5
        if share - margin <= 0.5 and share + margin < promised:
            return Refuted(
                reason="the connections score no higher than their cards paired at random",
                assignment={"connections": len(wins), "auc": round(share, 3), "fitted": promised},
            )
    return Proved()


def _against_chance(live: Distilled, connections: Sequence[Connection]) -> list[float]:
    """For each response, whether its own prompt outscores another connection's. A tie is half."""
    rng, profile = np.random.default_rng(0), cache(live.profile)
    pairs = list(dict.fromkeys((c.exchange[0].text, c.exchange[1].text) for c in connections))
    linked, wins = set(pairs), []
    for position in rng.permutation(len(pairs))[:_MOST]:
        (prompt, response), (stranger, _) = pairs[position], pairs[rng.integers(len(pairs))]
        if stranger != response and (stranger, response) not in linked:
            own, other = live.scores([profile(prompt), profile(stranger)], profile(response))
            wins.append(0.5 if own == other else float(own > other))
    return wins
