"""All that the judge knows about a language, as one replaceable record."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sail_core.chat.course import Fact
from sail_core.rewards import statements, text


@dataclass(frozen=True, kw_only=True)
class Signals:
    """Pure functions of text. Derive your own with `dataclasses.replace(ENGLISH, name=...)`."""

    name: str
    """Evidence is tied to this name, since other signals make every proxy a different one."""
    is_question: Callable[[str], bool]
    is_confused: Callable[[str], bool]
    explains: Callable[[str], bool]
    stated_confidence: Callable[[str], float | None]
    uptake_score: Callable[[str, str], float]
    has_uptake: Callable[[str, str], bool]
    is_echo: Callable[[str, str], bool]
    """Whether the second text only pastes the first one back."""
    terms: Callable[[str], frozenset[str]]
    """The stems of the words that carry content."""
    claim: Callable[[str], tuple[str, int] | None]
    """The contestable statement in a message, if any, and how clearly it takes a stand: 1 to 5."""
    open_question: Callable[[str], str | None]
    """The question in a message, if it would make sense quoted on its own."""
    contests: Callable[[str], bool]
    """Whether a message objects, denies, or raises an exception."""
    facts: Callable[[str], Iterable[Fact]]
    """The facts that a claim states."""


ENGLISH = Signals(
    name="en",
    is_question=text.is_question,
    is_confused=text.is_confused,
    explains=text.explains,
    stated_confidence=text.stated_confidence,
    uptake_score=text.uptake_score,
    has_uptake=text.has_uptake,
    is_echo=text.is_echo,
    terms=text.terms,
    claim=statements.claim,
    open_question=statements.open_question,
    contests=statements.contests,
    facts=statements.facts,
)
