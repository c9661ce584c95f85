"""What the tutor teaches and the student is quizzed on."""

from collections import Counter
from pathlib import Path
from typing import Literal

import msgspec

from sail_core.adapters.files import Source
from sail_core.errors import UsageError
from sail_core.lab.files import Text, read_records

SHIPPED_TOPICS = Path(__file__).with_name("topics.jsonl")
"""48 model-written topics. Their rules are invented, so that no student knows them already."""


class Item(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The start of a sentence, and the words that end it truly."""

    stem: Text
    answer: Text


class Topic(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A lesson that the student knows in part, and a quiz that the tutor never sees."""

    id: Text
    split: Literal["train", "test"]
    known: tuple[Text, ...]
    missing: tuple[Text, ...]
    quiz: tuple[Item, ...]
    source: str = ""

    def __post_init__(self) -> None:
        if not (self.known and self.missing):
            raise UsageError(f"topic {self.id!r} needs a known fact and a missing one")
        uses = Counter(item.answer for item in self.quiz)
        if len(uses) < 2 or len(set(uses.values())) > 1:
            raise UsageError(
                f"topic {self.id!r} needs two or more answers, each right equally often, "
                "or repeating one word would pass its quiz"
            )
        for item in self.quiz:
            if f"{item.stem} {item.answer}".casefold() in self.lesson.casefold():
                raise UsageError(f"topic {self.id!r} quizzes its own lesson: {item.stem!r}")

    @property
    def lesson(self) -> str:
        """Everything that the tutor knows."""
        return " ".join(self.known + self.missing)

    @property
    def answers(self) -> list[str]:
        """The options of every item."""
        return sorted({item.answer for item in self.quiz})


def read_topics(path: Source = SHIPPED_TOPICS) -> list[Topic]:
    """Topics from a JSON Lines file."""
    return read_records(path, Topic)
