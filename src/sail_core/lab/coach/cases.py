"""The moments of chat in which teacher and student each voice a move."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from sail_core.adapters.files import Source
from sail_core.audit.rubric import Rubric
from sail_core.judge.playbook.sail.wording import ENGLISH_WORDING
from sail_core.lab.files import Text, read_records
from sail_core.rewards import Line
from sail_core.theory import Move, decode_move

SHIPPED_CASES = Path(__file__).with_name("cases.jsonl")
"""28 model-written cases, four for each move, half of them held out."""

_ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)


class Said(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One message of a case's chat."""

    author: Text
    text: Text


class Case(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What a voice would be given for one turn, and what a good wording of it does."""

    id: Text
    split: Literal["train", "test"]
    role: str
    arm: str
    chat: tuple[Said, ...]
    draft: Text
    """The template's wording, as in `turn.text`."""
    checklist: Annotated[tuple[Text, ...], msgspec.Meta(min_length=1, max_length=20)]
    """Only the grader sees it."""
    source: str = ""

    def __post_init__(self) -> None:
        decode_move(self.role, self.arm)

    @property
    def move(self) -> Move:
        return decode_move(self.role, self.arm)

    @property
    def prompt(self) -> str:
        """What `turn.prompt` would be."""
        lines = [
            Line(id=str(number), author=said.author, text=said.text, at=_ANY_TIME)
            for number, said in enumerate(self.chat)
        ]
        return ENGLISH_WORDING[self.move.arm].prompt(self.draft, lines)

    @property
    def rubric(self) -> Rubric:
        """A mark for each item of the checklist."""
        items = "\n".join(f"{number}. {item}" for number, item in enumerate(self.checklist, 1))
        return Rubric(
            version="checklist-1",
            text="The text is a group chat and then a bot's message. Give one point for each "
            f"item of this checklist that the bot's message meets.\n{items}",
            top=len(self.checklist),
        )

    def with_answer(self, answer: str) -> str:
        """The text to grade. It does not say which model wrote the answer."""
        chat = "\n".join(f"- {said.text}" for said in self.chat)
        return f"The chat:\n{chat}\n\nThe bot's message:\n{answer}"


def read_cases(path: Source = SHIPPED_CASES) -> list[Case]:
    """Cases from a JSON Lines file."""
    return read_records(path, Case)
