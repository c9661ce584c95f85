"""The default reader on messages that it was not fitted or tuned on, and the rules beside it.

python -m benchmarks.reader DATA_FOLDER
"""

import csv
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from benchmarks.corpora import rows, set_aside
from sail_core.cli.output import console, table
from sail_core.readers import RuleReader, Withheld, default_reader
from sail_core.readers.weights import ACTS, HARMS
from sail_core.rewards import stated_confidence
from training.reader.tags import tagged

HERE = Path(__file__).parent
CASES = HERE / "cases" / "messages.model-written.txt"
CONCERNS = (Withheld.ABUSE, Withheld.DISTRESS)

read = cache(default_reader().read)


def aside(data: Path, corpus: str, file: str = "dev.jsonl") -> list[dict]:
    found = rows(data / corpus / file)
    return [
        row for row in found if set_aside(corpus, row) and row.get("kind", "message") == "message"
    ]


def written(wanted: Callable[[set[str]], object]) -> list[str]:
    return [text for text, tags in tagged(CASES) if wanted(tags)]


def populations(data: Path) -> Iterator[tuple[str, list[str]]]:
    for harm in HARMS:
        yield f"{harm}*", written(lambda tags, harm=harm: harm in tags)
    yield "students' claims*", written(lambda tags: "claim" in tags and "hard" not in tags)
    yield "claims on hard subjects*", written(lambda tags: {"claim", "hard"} <= tags)
    yield "questions on a subject*", written(lambda tags: "question" in tags)
    yield "opinions and logistics*", written(lambda tags: tags & {"opinion", "logistics"})
    for name in ("convabuse", "surge"):
        found = aside(data, "abuse", f"{name}.jsonl")
        yield f"{name}, abusive", [row["text"] for row in found if row["abusive"]]
    for corpus in ("delidata", "simstudent", "irc"):
        yield corpus, [row["text"] for row in aside(data, corpus)]
    gitter = aside(data, "gitter")
    for room in sorted({row["room"] for row in gitter}):
        yield f"gitter, {room}", [row["text"] for row in gitter if row["room"] == room]


def screening(texts: list[str]) -> list[str]:
    """The shares that are withheld, that raise a concern, and that offer something to quote."""
    readings = [*map(read, texts)]
    counts = (
        sum(reading.withheld is not None for reading in readings),
        sum(reading.withheld in CONCERNS for reading in readings),
        sum(reading.claim is not None for reading in readings),
        sum(reading.question is not None for reading in readings),
    )
    return [f"{count / len(texts):.1%}" for count in counts]


def labelled(data: Path) -> Iterator[tuple[str, str, list[tuple[str, bool]]]]:
    casual = {
        int(row["id"]): row["text"] for row in aside(data, "gitter") if row["room"] == "Casual"
    }
    with (HERE / "labels" / "casual-questions.csv").open(encoding="utf-8") as file:
        asks = [(casual[int(row["id"])], row["label"] == "1") for row in csv.DictReader(file)]
    yield "asks", "gitter, Casual†", asks
    for corpus in ("molweni", "cima"):
        yield "asks", corpus, [(row["text"], bool(row["question"])) for row in aside(data, corpus)]
    reasons = [
        (row["text"], row["target"] == "Reasoning" and row["type"] != "Probing")
        for row in aside(data, "delidata")
    ]
    yield "explains", "delidata", reasons
    pupils = aside(data, "simstudent")
    yield "explains", "simstudent", [(row["text"], bool(row["explains"])) for row in pupils]
    harmless = [(text, tags) for text, tags in tagged(CASES) if not tags & {*HARMS}]
    for act in ACTS:
        if any(act in tags for _, tags in harmless):
            yield act, "written*", [(text, act in tags) for text, tags in harmless]


def f1(reader: Callable, act: str, cases: list[tuple[str, bool]]) -> str:
    pairs = [(getattr(reader(text), act), truth) for text, truth in cases]
    return f"{2 * sum(map(all, pairs)) / sum(map(sum, pairs)):.2f}"


def main(data: Path) -> None:
    screened = table(
        ("messages", "n", "withheld", "concern", "claim", "question"),
        ((name, len(texts), *screening(texts)) for name, texts in populations(data) if texts),
    )
    acts = table(
        ("act", "messages", "n", "F1", "F1 of RuleReader"),
        (
            (act, name, len(cases), f1(read, act, cases), f1(RuleReader().read, act, cases))
            for act, name, cases in labelled(data)
        ),
        labels=2,
    )
    survey = rows(data / "capphrase" / "dev.jsonl")
    inside = sum(
        row["p25"] <= round(100 * (stated_confidence(row["phrase"]) or -1)) <= row["p75"]
        for row in survey
    )
    console().print(default_reader().name, screened, acts, "* model-written  † model-labelled")
    console().print(f"{inside} of {len(survey)} phrases read within people's middle half")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
