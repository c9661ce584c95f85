from dataclasses import replace

import numpy as np
import pytest

from sail_core.distill import Card, Corpus, Link, distill, pairs
from sail_core.distill.archetypes import mine_archetypes
from sail_core.distill.evaluation import baselines
from sail_core.distill.features import FACTS, compare, profile_of
from sail_core.errors import InputError


def card(uri, text, collection="", did=""):
    return Card(did=did, collection=collection, record_uri=str(uri), observed_at=None, text=text)


def babble(rng):
    return " ".join(map("".join, rng.choice(list("bcdfglmnoaei"), (9, 6))))


def linking(cards, ends, kind=None):
    return Corpus.of([*cards, *(Link(source=str(a), target=str(b), type=kind) for a, b in ends)])


def table(corpus, encoder):
    return pairs.pairs_of(corpus, encoder, np.random.default_rng(0), lambda *_: None)


def test_the_winner_is_kept_and_beats_the_baselines(fitted):
    report = fitted.report
    assert fitted.artifact.linker.method == report.method
    assert report.candidates[report.method].mean == max(a.mean for a in report.candidates.values())
    assert report.auc.mean > max(auc.mean for auc in report.baselines.values())
    assert report.curve[0].connections < report.curve[-1].connections
    assert report.curve[0].auc.mean < report.curve[-1].auc.mean


def test_remembering_texts_earns_nothing(hashing):
    """Meaningless links, with each room copied under a second name."""
    rng = np.random.default_rng(1)
    mined = []
    for room in range(12):
        texts = [babble(rng) for _ in range(20)]
        for name in (f"{room}a", f"{room}b"):
            mined += [card(f"{name}/{n}", text, name) for n, text in enumerate(texts)]
            mined += [
                Link(source=f"{name}/{n}", target=f"{name}/{n + 1}", linked=n < 10)
                for n in range(0, 20, 2)
            ]
    report = distill(Corpus.of(mined), encoder=hashing).report
    assert (report.unit, report.groups) == ("collections", 12)
    assert report.auc.mean < 0.62
    assert report.auc_as_named.mean > 0.8


def test_drawn_negatives_are_unconnected_and_from_the_same_topic(corpus, hashing):
    drawn = table(corpus, hashing)
    linked = {frozenset(ends) for ends in drawn.ends[drawn.linked].tolist()}
    negatives = drawn.ends[~drawn.linked].tolist()
    assert len(negatives) > len(linked)
    for a, b in negatives:
        assert a != b
        assert {a, b} not in linked
        assert corpus.cards[a].collection == corpus.cards[b].collection


def test_drawing_negatives_gives_meaningless_links_no_signal(hashing):
    rng = np.random.default_rng(4)
    cards = [card(n, babble(rng)) for n in range(1200)]
    drawn = table(linking(cards, [(n, n + 1) for n in range(0, 1200, 2)]), hashing)
    assert baselines(drawn)["cosine"].mean == pytest.approx(0.5, abs=0.03)
    cosine = drawn.features.measures[:, 0]
    assert cosine[~drawn.fair].mean() > cosine[drawn.fair].mean() + 0.01


def test_one_connected_graph_is_cut_so_that_no_card_is_seen_twice(hashing):
    rng = np.random.default_rng(2)
    cards = [card(n, babble(rng)) for n in range(60)]
    cut = table(linking(cards, [(n, n + 1) for n in range(59)]), hashing)
    assert (cut.split.unit, len(cut.testable())) == ("threads", 5)
    for fold in cut.testable():
        assert set(cut.ends[cut.within(fold)].flat).isdisjoint(cut.ends[cut.outside(fold)].flat)


@pytest.mark.parametrize(("kind", "asks"), [("LEADS_TO", 0), ("SUPPORTS", 1), ("RELATED", 0.5)])
def test_the_link_type_sets_the_direction(hashing, kind, asks):
    cards = [card(n, f"card {n}" + "?" * (n % 2 == 0)) for n in range(24)]
    fit = table(linking(cards, [(n, n + 1) for n in range(0, 24, 2)], kind), hashing)
    assert fit.features.facts[fit.linked, FACTS.index("later asks")].mean() == asks


def test_a_large_corpus_is_sampled(corpus, hashing, monkeypatch):
    monkeypatch.setattr(pairs, "MAX_CONNECTIONS", 30)
    assert table(corpus, hashing).linked.sum() == 30


def test_a_corpus_that_cannot_be_tested_is_refused(hashing):
    cards = [card(n, f"card {n}") for n in range(20)]
    with pytest.raises(InputError, match="no connections among 0 cards"):
        distill(Corpus.of([]), encoder=hashing)
    with pytest.raises(InputError, match="self-link: 1"):
        distill(linking(cards, [(1, 1)]), encoder=hashing)
    with pytest.raises(InputError, match="cannot be tested on unseen groups"):
        distill(linking(cards, [(0, n) for n in range(1, 20)]), encoder=hashing)


@pytest.mark.filterwarnings("error")
def test_the_smallest_corpus_fits_by_the_method_named(corpus, hashing):
    least = replace(corpus, connections=corpus.connections[::9])
    stages = set()
    result = distill(least, encoder=hashing, method="rules", progress=lambda s, *_: stages.add(s))
    linker = result.artifact.linker
    assert stages == {"Embedding", "Comparing", "Clustering", "Learning curve"}
    assert (linker.method, linker.vectors, linker.measures) == ("rules", (), {})


def test_archetypes_recover_the_kinds_of_people(fitted):
    found = {each.name.split(",")[0]: each for each in fitted.report.archetypes}
    members = {name: each.members for name, each in found.items()}
    assert members == {"gives reasons": 4, "asks": 4, "objects": 3}
    assert all(each.stable for each in found.values())
    assert all("?" in example for example in found["asks"].examples)


def test_people_who_differ_only_by_luck_form_no_stable_archetype(corpus):
    rng = np.random.default_rng(3)
    texts = [each.text for each in corpus.cards]
    cards = [card(n, str(rng.choice(texts)), did=str(n % 40)) for n in range(320)]
    clusters = mine_archetypes(Corpus.of(cards), rng, lambda *_: None)
    assert clusters
    assert not any(cluster.archetype.stable for cluster in clusters)


def test_features_keep_their_meaning(hashing):
    """If this fails, saved artifacts would silently change: raise `features.VERSION`."""
    earlier = profile_of("ana_1: Why are there two tides a day?", hashing)
    later = profile_of("Because the moon pulls the tide, I think.", hashing)
    features = compare([earlier], later)
    assert features.measures[0].tolist() == pytest.approx(
        [-0.004, 0.231, 0.102, 0.577, 0.0, 0.378, 0.384, 0.2, 0.693, 1.792, 1.792], abs=1e-3
    )
    assert [fact for fact, holds in zip(FACTS, features.facts[0], strict=True) if holds] == [
        "earlier asks",
        "earlier wonders why",
        "earlier names someone",
        "later says I",
        "later continues",
        "later gives a reason",
        "later hedges",
        "later ends in a full stop",
        "later starts with a capital",
        "they share a word",
    ]
