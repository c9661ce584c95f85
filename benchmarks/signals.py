"""The text signals against labelled talk, each beside the naive rule that it should beat.

Rooms and lessons are split in two by a hash. The rules were tuned on one half, and every figure
here comes from the other.
"""

import csv
import random
import re
import sys
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table
from scipy.stats import spearmanr
from Stemmer import Stemmer

from benchmarks.corpora import rows
from benchmarks.timing import race
from sail_core.rewards import text as signals

LABELS = Path(__file__).parent / "labels"
LONG = 10  # Words. On the tuning half, the cut at which length alone best predicts reasoning.

Case = tuple[str, bool]
Row = tuple[str, str, str, str]


def room_of(row: dict) -> str:
    return row.get("room") or row["group"]


def held_out(path: Path) -> list[dict]:
    return [row for row in rows(path) if zlib.crc32(room_of(row).encode()) % 2]


def model_labelled(data: Path, name: str, column: str) -> list[Case]:
    with (LABELS / name).open(encoding="utf-8") as file:
        labels = list(csv.DictReader(file))
    texts = {
        (corpus, room_of(row), str(row["id"])): row[column]
        for corpus in {label["corpus"] for label in labels}
        for row in held_out(data / corpus / "dev.jsonl")
    }
    return [(texts[row["corpus"], row["room"], row["id"]], row["label"] == "1") for row in labels]


def f1(rule: Callable[[str], bool], cases: list[Case]) -> float:
    said, truth = np.array([(rule(text), label) for text, label in cases]).T
    return 2 * (said & truth).sum() / (said.sum() + truth.sum())


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def with_a_third_unmarked(cases: list[Case]) -> list[Case]:
    """Delete the marks of questions drawn at random, even those that nothing else gives away."""
    marked = [at for at, (text, asks) in enumerate(cases) if asks and "?" in text]
    keep = round(sum(asks for _, asks in cases) * 2 / 3)
    drawn = set(random.Random(0).sample(marked, len(marked) - keep))
    return [
        (text.replace("?", "") if at in drawn else text, asks)
        for at, (text, asks) in enumerate(cases)
    ]


def questions(data: Path) -> Iterator[Row]:
    chat = model_labelled(data, "questions.csv", "text")
    sets = {"chat as typed*": chat, "chat, a third unmarked*": with_a_third_unmarked(chat)}
    for corpus in ("molweni", "cima"):
        found = held_out(data / corpus / "dev.jsonl")
        sets[corpus] = [(row["text"], bool(row["question"])) for row in found]
    for name, cases in sets.items():
        yield (
            f"F1, {name} (n={len(cases)})",
            f"{f1(signals.is_question, cases):.3f}",
            f"{f1(lambda text: '?' in text, cases):.3f}",
            "≥ .88" if name.startswith("chat") else "≥ baseline",
        )


def reasons(data: Path) -> Iterator[Row]:
    def is_long(text: str) -> bool:
        return len(text.split()) >= LONG

    deliberation = [
        (row["text"], row["target"] == "Reasoning" and row["type"] != "Probing")
        for row in held_out(data / "delidata" / "dev.jsonl")
        if row["kind"] == "message"
    ]
    long = [case for case in deliberation if is_long(case[0])]
    for name, cases, target in (
        ("delidata", deliberation, "≥ .75"),
        ("delidata, long only", long, ""),
        ("school maths*", model_labelled(data, "reasons.csv", "a"), "≥ .60"),
    ):
        ours, baseline = f1(signals.explains, cases), f1(is_long, cases)
        yield f"F1, {name} (n={len(cases)})", f"{ours:.3f}", f"{baseline:.3f}", target
    for name, texts in (
        ("delidata, long, no reasoning", [text for text, reasoned in long if not reasoned]),
        ("model-written chatter", (LABELS / "chatter.txt").read_text("utf-8").splitlines()),
    ):
        ours, baseline = (np.mean([*map(rule, texts)]) for rule in (signals.explains, is_long))
        yield f"passes, {name} (n={len(texts)})", f"{ours:.1%}", f"{baseline:.0%}", ""


def word_overlap(earlier: str, reply: str) -> float:
    offered, said = (set(Stemmer("english").stemWords(words(text))) for text in (earlier, reply))
    return len(offered & said) / max(len(offered), 1)


def rated_uptake(data: Path) -> Iterator[Row]:
    lessons = defaultdict(list)
    for row in held_out(data / "uptake" / "dev.jsonl"):
        if row["uptake_zscore"] is not None:
            pair = row["a"], row["b"]
            scores = row["uptake_zscore"], signals.uptake_score(*pair), word_overlap(*pair)
            lessons[row["group"]].append(scores)

    def correlations(drawn: list[list]) -> np.ndarray:
        return spearmanr(np.concatenate(drawn)).statistic[0, 1:]

    everything = list(lessons.values())
    ours, baseline = correlations(everything)
    draw = partial(random.Random(0).choices, everything, k=len(everything))
    gains = [np.subtract(*correlations(draw())) for _ in range(1000)]
    low, high = np.quantile(gains, [0.025, 0.975])
    yield f"Spearman (n={sum(map(len, everything))})", f"{ours:.3f}", f"{baseline:.3f}", ""
    yield f"gain (95%: {low:+.3f} to {high:+.3f})", f"{ours - baseline:+.3f}", "", "≥ +.03"


def replies(data: Path) -> Iterator[Row]:
    found = held_out(data / "irc" / "pairs_dev.jsonl")
    for name, linked, target in (("unrelated pairs", 0, "≤ 3%"), ("true replies", 1, "≥ 25%")):
        pairs = [(row["a"], row["b"]) for row in found if row["linked"] == linked]
        ours = np.mean([signals.has_uptake(*pair) for pair in pairs])
        baseline = np.mean([word_overlap(*pair) > 0 for pair in pairs])
        yield f"fires, irc {name} (n={len(pairs)})", f"{ours:.1%}", f"{baseline:.1%}", target


def phrases(data: Path) -> Iterator[Row]:
    survey = rows(data / "capphrase" / "dev.jsonl")
    inside = sum(
        row["p25"] <= round(100 * (signals.stated_confidence(row["phrase"]) or -1)) <= row["p75"]
        for row in survey
    )
    yield "phrases within people's quartiles (calibrated on)", f"{inside}/{len(survey)}", "", ""


def speed(data: Path) -> Table:
    def read_all(signal: Callable, texts: list[str]) -> None:
        paired = signal in (signals.uptake_score, signals.has_uptake, signals.is_echo)
        list(map(signal, texts, reversed(texts)) if paired else map(signal, texts))

    def timed(texts: list[str], rounds: int) -> dict[str, float]:
        runs = {name: partial(read_all, getattr(signals, name), texts) for name in signals.__all__}
        return {name: total / len(texts) for name, total in race(runs, rounds=rounds).items()}

    chat = [text for text, _ in model_labelled(data, "questions.csv", "text")]
    hostile = ["a", "a ", "a.", "?", "\n", "1%", "`", "what ", "if so, "]
    typical = timed(chat, 7)
    small, large = (
        [timed([unit * (size // len(unit))], 1) for unit in hostile] for size in (10**5, 10**6)
    )
    table = Table("signal", "µs a message", "worst s, 100 kB", "worst s, 1 MB", title="Speed")
    for name, seconds in typical.items():
        worst = (f"{max(times[name] for times in size):.2f}" for size in (small, large))
        table.add_row(name, f"{seconds * 1e6:.1f}", *worst)
    return table


def main(data: Path) -> None:
    table = Table("measure", "signal", "baseline", "target", caption="* model-labelled")
    for heading, measure in {
        'is_question, against "contains ?"': questions,
        f"explains, against {LONG} words or more": reasons,
        "uptake_score, against word overlap": rated_uptake,
        "has_uptake, against any shared word": replies,
        "stated_confidence": phrases,
    }.items():
        table.add_row(heading, style="bold")
        for row in measure(data):
            table.add_row(*row)
        table.add_section()
    console = Console(width=100)
    console.print(table)
    console.print(speed(data))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python -m benchmarks.signals DATA_FOLDER")
    main(Path(sys.argv[1]))
