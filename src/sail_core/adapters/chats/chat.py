"""What comes of reading a recorded chat."""

from collections.abc import Iterable, Mapping

from sail_core.chat.message import Message


class Chat(list[Message]):
    """A list of messages, with an account of everything else that the file held."""

    passed_over: dict[str, int]
    """How many records gave no message, by cause, commonest first."""
    flaws: list[str]
    """Where the first few damaged records are, and what is wrong with each."""

    def __init__(
        self,
        messages: Iterable[Message] = (),
        passed_over: Mapping[str, int] | None = None,
        flaws: Iterable[str] = (),
    ) -> None:
        super().__init__(messages)
        self.passed_over = dict(sorted((passed_over or {}).items(), key=lambda count: -count[1]))
        self.flaws = list(flaws)
