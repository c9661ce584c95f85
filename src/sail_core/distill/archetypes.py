"""Mined roles: people clustered by what they can be seen to do.

Stability is a clusterwise Jaccard bootstrap. People are reweighted at random and each one's cards
are redrawn, so a cluster that is only the luck of short histories does not hold.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sail_core.distill.cues import cues, excerpt
from sail_core.distill.miners import Card, Corpus
from sail_core.distill.pairs import sample
from sail_core.distill.report import Archetype, Progress
from sail_core.errors import needs_extra

with needs_extra("distill"):
    from sklearn.cluster import KMeans

FEWEST_CARDS, FEWEST_PEOPLE = 5, 8
STABLE = 0.75

_CUED = {
    "asks": {"asks"},
    "advises": {"advises"},
    "gives reasons": {"gives a reason"},
    "objects": {"objects"},
    "acknowledges": {"acknowledges", "thanks", "agrees"},
    "steers": {"steers"},
    "speaks of self": {"says I", "says my"},
    "addresses others": {"says you"},
    "writes at length": {"is long"},
}
BEHAVIOURS = (*_CUED, "responds", "gets responses")

_MOST_CLUSTERS, _MOST_PEOPLE, _RESAMPLES, _EXAMPLES = 6, 2_000, 30, 3


@dataclass(frozen=True, kw_only=True)
class Cluster:
    archetype: Archetype
    cards: tuple[Card, ...]


def mine_archetypes(corpus: Corpus, rng: np.random.Generator, progress: Progress) -> list[Cluster]:
    """The finest clustering that is stable throughout, or else the steadiest. It may be empty."""
    by_author = defaultdict(list)
    for card in corpus.cards:
        if card.did:
            by_author[card.did].append(card)
    regulars = [cards for cards in by_author.values() if len(cards) >= FEWEST_CARDS]
    people = sample(regulars, _MOST_PEOPLE, rng)
    if len(people) < FEWEST_PEOPLE:
        return []
    prompts = {connection.exchange[0] for connection in corpus.connections}
    responses = {connection.exchange[1] for connection in corpus.connections}

    def conduct(card: Card) -> list[bool]:
        found = cues(card.text)
        shown = [not found.isdisjoint(signs) for signs in _CUED.values()]
        return [*shown, card in responses, card in prompts]

    histories = [np.array([conduct(card) for card in cards], float) for cards in people]
    usual = np.vstack(histories).mean(axis=0)
    spread = np.sqrt(usual * (1 - usual)) + 0.1

    def profiles(histories: list[NDArray[np.float64]]) -> NDArray[np.float64]:
        """Each person's departure from the usual, shrunk the fewer cards they have."""
        return np.array([((rows - usual) / spread).sum(0) / (len(rows) + 2) for rows in histories])

    points = profiles(histories)
    resamples = []
    for _ in range(_RESAMPLES):
        redrawn = profiles([rng.choice(rows, len(rows)) for rows in histories])
        resamples.append((redrawn, rng.exponential(size=len(people))))
    counts = range(2, min(_MOST_CLUSTERS, len(people) // 3, len(np.unique(points, axis=0))) + 1)
    trials = []
    for count in counts:
        labels = _cluster(points, count, None, rng)
        again = [_cluster(redrawn, count, weights, rng) for redrawn, weights in resamples]
        trials.append((labels, np.mean([_overlaps(labels, other) for other in again], axis=0)))
        progress("Clustering", len(trials), len(counts))
    if not trials:
        return []
    steady = [trial for trial in trials if trial[1].min() >= STABLE]
    labels, stability = steady[-1] if steady else max(trials, key=lambda trial: trial[1].mean())

    clusters: list[Cluster] = []
    for label in np.argsort(-np.bincount(labels), kind="stable"):
        members = np.flatnonzero(labels == label).tolist()
        cards = tuple(card for member in members for card in people[member])
        rows = np.vstack([histories[member] for member in members])
        centre = points[members].mean(axis=0)
        typical = np.argsort(-(rows / spread) @ centre, kind="stable")
        name = _name(centre)
        taken = name in (cluster.archetype.name for cluster in clusters)
        archetype = Archetype(
            name=f"{name} ({len(clusters) + 1})" if taken else name,
            members=len(members),
            behaviour=dict(zip(BEHAVIOURS, rows.mean(axis=0).round(3).tolist(), strict=True)),
            examples=tuple(dict.fromkeys(excerpt(cards[row].text)[:200] for row in typical))[
                :_EXAMPLES
            ],
            stability=round(float(stability[label]), 3),
            stable=bool(stability[label] >= STABLE),
        )
        clusters.append(Cluster(archetype=archetype, cards=cards))
    return clusters


def _cluster(
    points: NDArray[np.float64],
    count: int,
    weights: NDArray[np.float64] | None,
    rng: np.random.Generator,
) -> NDArray[np.intp]:
    distinct = len(np.unique(points, axis=0))
    means = KMeans(min(count, distinct), n_init=4, random_state=int(rng.integers(2**31)))
    return np.asarray(means.fit_predict(points, sample_weight=weights), np.intp)


def _overlaps(labels: NDArray[np.intp], others: NDArray[np.intp]) -> NDArray[np.float64]:
    """For each cluster, its Jaccard overlap with the most similar cluster of the other labels."""
    both = np.zeros((labels.max() + 1, others.max() + 1))
    np.add.at(both, (labels, others), 1)
    either = both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both
    return np.asarray((both / either).max(axis=1))


def _name(centre: NDArray[np.float64]) -> str:
    """The two behaviours that most set it apart."""
    marked = np.argsort(-np.where(centre > 0, centre, -centre / 2), kind="stable")[:2]
    return ", ".join(("" if centre[b] > 0 else "seldom ") + BEHAVIOURS[b] for b in marked)
