"""Outside judges, and the blind view of a turn that they are given."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

from sail_core.adapters.llm import ChatModel
from sail_core.audit.outside.sampling import lot
from sail_core.audit.rubric import Rubric, grade
from sail_core.bandit.arguments import require_between
from sail_core.chat.message import require_name
from sail_core.judge import Transcript


@dataclass(frozen=True, kw_only=True, slots=True)
class Excerpt:
    """What people said around a turn, as (speaker's number, text).

    It has no arm, proxy or name, and not the bot's own words, which would give the arm away.
    """

    turn: str
    before: tuple[tuple[int, str], ...]
    replies: tuple[tuple[int, str], ...]

    @classmethod
    def of(cls, transcript: Transcript) -> Self:
        people = list(dict.fromkeys(line.author for line in transcript.lines))
        before, replies = (
            tuple((people.index(line.author) + 1, " ".join(line.text.split())) for line in part)
            for part in (transcript.context, transcript.replies)
        )
        return cls(turn=transcript.turn, before=before, replies=replies)

    def __str__(self) -> str:
        before, replies = (
            "\n".join(f"person {speaker}: {text}" for speaker, text in part) or "(none)"
            for part in (self.before, self.replies)
        )
        return f"Earlier messages:\n{before}\n\nReplies:\n{replies}"


@dataclass(frozen=True, kw_only=True)
class OutsideJudge:
    """A name, and any function that scores an excerpt from 0 to 1."""

    name: str
    score: Callable[[Excerpt, Rubric], float]
    live: bool = True
    """Its calls cost money or time, so each is counted against a budget and can time out."""
    mock: bool = False

    def __post_init__(self) -> None:
        require_name("name", self.name)


def llm_judge(model: ChatModel, *, name: str, timeout: float = 60.0) -> OutsideJudge:
    """A model that marks each excerpt. Its reasons may quote the chat, so they are not kept."""
    return OutsideJudge(
        name=name,
        score=lambda excerpt, rubric: grade(model, rubric, str(excerpt), timeout=timeout).score,
    )


def mock_judge(*, name: str = "mock", seed: int = 0, jitter: float = 0.1) -> OutsideJudge:
    """A stand-in for trying the machinery. It counts new words, and understands none of them."""
    require_between("jitter", jitter, 0, 1)

    def score(excerpt: Excerpt, rubric: Rubric) -> float:
        old = {word for _, text in excerpt.before for word in _words(text)}
        new = max((len(_words(text) - old) for _, text in excerpt.replies), default=0)
        noise = jitter * NormalDist().inv_cdf(lot("jitter", seed, name, excerpt.turn))
        return min(max(min(new / 10, 1) + noise, 0), 1)

    return OutsideJudge(name=name, score=score, live=False, mock=True)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]{4,}", text.casefold()))
