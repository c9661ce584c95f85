"""Distill's accuracy on unseen rooms and topics, and the cost of scoring a message.

python -m benchmarks.distill DATA_FOLDER
"""

import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

from sklearn.metrics import roc_auc_score

from benchmarks.corpora import irc, rows
from benchmarks.timing import race
from sail_core.cli.output import console, table
from sail_core.distill import (
    Corpus,
    Distilled,
    check_morphism,
    distill,
    load_encoder,
    mine,
    mine_chat,
)

CORPORA = ("irc", "argkp", "molweni")


class Remembering:
    """Saves embedding each text again for every fit."""

    def __init__(self, encoder):
        self.name, self.fingerprint = encoder.name, encoder.fingerprint
        self.embed = cache(encoder.embed)


def show(title, header, lines, *, labels=1):
    console().print(title, table(header, lines, labels=labels), "", sep="\n", width=120)


def figure(auc):
    return "" if auc is None else f"{auc.mean:.3f} ± {auc.error:.3f}"


def accuracy(corpora, encoders):
    results, lines = {}, []
    for encoder in encoders:
        for name, corpus in corpora.items():
            results[name, encoder] = result = distill(corpus, encoder=encoder)
            assert check_morphism(result.artifact, corpus.connections, encoder=encoder)
            report = result.report
            alone = [*report.baselines.values(), *report.candidates.values()]
            lines.append(
                (
                    *(name, encoder.name.rpartition("/")[2]),
                    *(f"{auc.mean:.3f}" for auc in alone),
                    *(figure(report.auc), figure(report.auc_as_named)),
                )
            )
    header = ("corpus", "encoder", "overlap", "cosine", "embedding", "rules", "hybrid")
    show("AUC on unseen groups", (*header, "winner", "groups as named"), lines, labels=2)
    reports = {name: results[name, encoders[0]].report for name in corpora}
    show(
        "Learning curves (connections: AUC), recall at 5% false alarms, and the gate's AUC",
        ("corpus", "1/8", "1/4", "1/2", "all", "recall", "gate"),
        [
            (
                name,
                *(f"{point.connections}: {point.auc.mean:.3f}" for point in report.curve),
                *(f"{report.recall:.2f}", figure(report.gate_auc)),
            )
            for name, report in reports.items()
        ],
    )
    return {encoder: results["irc", encoder].artifact for encoder in encoders}


def other_half(corpora, encoder):
    """Fit on every other group, which is all that the features were developed on."""
    lines = []
    for name in ("irc", "argkp"):
        corpus = corpora[name]
        seen = sorted({card.collection for card in corpus.cards})[::2]
        half = replace(
            corpus,
            connections=tuple(c for c in corpus.connections if c.source.collection in seen),
            unlinked=tuple(pair for pair in corpus.unlinked if pair[0].collection in seen),
        )
        pairs = [(c.source, c.target, True) for c in corpus.connections]
        pairs += [(a, b, False) for a, b in corpus.unlinked]
        unseen = [(a.text, b.text, linked) for a, b, linked in pairs if a.collection not in seen]
        scorers = [lambda a, b: encoder.embed(a).sentence @ encoder.embed(b).sentence]
        for training in (half, replace(half, unlinked=())):
            artifact = distill(training, encoder=encoder).artifact
            scorers.append(Distilled(artifact, encoder=encoder).score)
        truth = [linked for _, _, linked in unseen]
        aucs = [roc_auc_score(truth, [score(a, b) for a, b, _ in unseen]) for score in scorers]
        lines.append((name, *(f"{auc:.3f}" for auc in aucs)))
    header = ("corpus", "cosine", "the corpus's negatives", "drawn negatives")
    show("Fitted on half of the groups, tested on the other half", header, lines)


def speed(artifacts, texts):
    lines = []
    for remembering, artifact in artifacts.items():
        encoder = load_encoder(remembering.name)
        live = Distilled(artifact, encoder=encoder)
        earlier, new = [live.profile(text) for text in texts[:50]], texts[50:150]

        def score(live=live, earlier=earlier, new=new):
            for text in new:
                live.scores(earlier, text)

        def embed(encoder=encoder, new=new):
            for text in new:
                encoder.embed(text)

        best = race({"embed": embed, "score": score})
        times = (f"{1000 * seconds / len(new):.2f}" for seconds in best.values())
        lines.append((encoder.name, *times, f"{best['score'] / best['embed']:.2f}"))
    header = ("encoder", "embed, ms", "embed and score, ms", "ratio")
    show("A new message against 50 profiles", header, lines)


def roles(data, encoder):
    messages = [
        replace(message, reply_to=str(max(row["reply_to"])) if row["reply_to"] else None)
        for message, row in zip(irc(data), rows(data / "irc" / "dev.jsonl"), strict=True)
        if row["reply_to"] is not None  # The lead-in lines have no labels.
    ]
    report = distill(Corpus.of(mine_chat(messages)), encoder=encoder).report
    lines = [(each.name, each.members, f"{each.stability:.2f}") for each in report.archetypes]
    show("Archetypes in the IRC rooms", ("archetype", "people", "stability"), lines)


def main(data):
    corpora = {name: mine(data / name / "pairs_dev.jsonl") for name in CORPORA}
    encoders = [Remembering(load_encoder()), Remembering(load_encoder("hashing"))]
    artifacts = accuracy(corpora, encoders)
    other_half(corpora, encoders[0])
    roles(data, encoders[1])
    speed(artifacts, list(dict.fromkeys(card.text for card in corpora["irc"].cards)))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
