"""Whole conversations, with labels on each line. README.md gives the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from benchmarks.corpora import rows

HERE = Path(__file__).parent
_WRITTEN = re.compile(r"(\d+) ([^:]+): ?(.*) \|\|(.*)")
_LINK = re.compile(r"([xpea!])(\d+)")


@dataclass(frozen=True)
class Said:
    id: int
    author: str
    text: str
    tags: frozenset[str]
    grade: str | None = None
    """How well its claim bears quoting, from 0 to 3, and then "m" if it is mistaken."""

    @property
    def is_mistaken(self) -> bool | None:
        """`None` if it states nothing, or nothing that is plainly right or wrong."""
        if self.grade is not None:
            return "m" in self.grade
        return "wrong" in self.tags if self.tags & {"wrong", "right"} else None

    def links(self, kind: str) -> set[int]:
        """The lines that its tags of one kind point to."""
        found = filter(None, map(_LINK.fullmatch, self.tags))
        return {int(each[2]) for each in found if each[1] == kind}

    def is_welcome(self, latest: int) -> bool:
        """Whether a teacher would be glad to see it raised straight after the line `latest`."""
        return any(latest <= until for until in self.links("!"))


@dataclass(frozen=True)
class Conversation:
    name: str
    lines: list[Said] = field(default_factory=list)


def written() -> list[Conversation]:
    found = []
    for path in sorted(HERE.glob("*.model-written.txt")):
        for line in _lines(path.name):
            if line.startswith("= "):
                found.append(Conversation(line[2:]))
            elif not line.startswith("- "):  # The teacher's notes are not learned from.
                id, author, text, tags = _WRITTEN.fullmatch(line).groups()
                text = text.replace("\\n", "\n")
                found[-1].lines.append(Said(int(id), author, text, frozenset(tags.split())))
    return found


def delidata(data: Path) -> Iterator[Conversation]:
    """The groups that we labelled, which are among those that are not set aside."""
    tags: dict[str, dict[int, frozenset[str]]] = {}
    for line in _lines("delidata.model-labelled.txt"):
        if line.startswith("= "):
            group = tags[line[2:].strip()] = {}
        else:
            id, *found = line.split()
            group[int(id)] = frozenset(found)
    for room, picks in _by_id("delidata-picks.model-labelled.txt").items():
        for id, pick in picks.items():
            verdict = "wrong" if pick == "m" else "right"
            tags[room][int(id)] = tags[room].get(int(id), frozenset()) | {verdict}
    grades = _by_id("delidata-worth.model-labelled.txt")
    said = (row for row in rows(data / "delidata" / "dev.jsonl") if row["kind"] == "message")
    for room, group in groupby(said, lambda row: row["room"]):
        if room in tags:
            yield Conversation(room, [_said(row, tags[room], grades[room]) for row in group])


def _said(row: dict, tags: dict[int, frozenset[str]], grades: dict[str, str]) -> Said:
    id = row["id"]
    return Said(id, row["speaker"], row["text"], tags.get(id, frozenset()), grades.get(str(id)))


def _by_id(name: str) -> dict[str, dict[str, str]]:
    lines = map(str.split, _lines(name))
    return {room: dict(each.split(":") for each in labels) for room, *labels in lines}


def _lines(name: str) -> list[str]:
    lines = (HERE / name).read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
