"""The chat on which a playbook is tried, and a judge that reads it quickly."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sail_core.judge import Message, Settings
from sail_core.readers import Reader, default_reader
from sail_core.readers.remembering import Remembering

START = datetime(2026, 1, 5, tzinfo=UTC)
SENTENCES = (
    "ok",
    "huh??",
    "thanks, that helps",
    "why does ice float on water?",
    "how does salt change the boiling point of water?",
    "I think salt always raises the boiling point of water",
    "The boiling point of water must drop on a mountain because the pressure is lower",
    "Ice is denser than water",
    "No, ice is not denser than water",
    "I think metal only feels cold because it conducts heat away",
    "I'm 80% sure",
    "see https://example.com/notes and `sample.py`",
)


@dataclass(frozen=True, kw_only=True)
class Setup:
    """The messages, settings and reader with which a real judge plays a playbook."""

    messages: list[Message]
    settings: Settings
    reader: Reader

    @staticmethod
    def of(
        chat: Iterable[Message] | None, settings: Settings | None, reader: Reader | None, days: int
    ) -> "Setup":
        """The caller's own chat, if any, and then some days of general conversation."""
        return Setup(
            messages=[*(chat or ()), *_conversation(days)],
            settings=settings or Settings(),
            reader=Remembering(reader or default_reader()),
        )


def _conversation(days: int) -> list[Message]:
    """An hour of talk a day, which someone new joins each day."""
    rng = random.Random(0)
    return [
        Message(
            room="general conversation",
            id=f"{day}.{minute}",
            author=f"person{rng.randint(0, day + 2)}",
            text=rng.choice(SENTENCES),
            at=START + timedelta(days=day, minutes=minute),
        )
        for day in range(days)
        for minute in range(60)
    ]
