"""What comes of reading a recorded chat."""

from collections.abc import Iterable

from sail_core.adapters.chats.logs import UNDATED
from sail_core.chat.message import Message


class Chat(list[Message]):
    """A list of messages, with an account of everything else that the file held."""

    passed_over: dict[str, int]
    """How many records gave no message, by cause, commonest first."""
    flaws: list[str]
    """Where the first few damaged records are, and what is wrong with each."""

    def __init__(self, messages: Iterable[Message] = ()) -> None:
        super().__init__(messages)
        self.passed_over, self.flaws = {}, []

    @property
    def is_dated(self) -> bool:
        """It is false if neither the file nor its name gave a date, so the days are made up."""
        return not self or abs((self[0].at.date() - UNDATED).days) > 1

    def account(self) -> str:
        """`passed_over` in words, such as `notice (12), no time (1)`."""
        return ", ".join(f"{cause} ({count:,})" for cause, count in self.passed_over.items())
