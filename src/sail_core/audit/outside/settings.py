"""The operator's settings for outside scoring."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import TypeVar

import msgspec

from sail_core.adapters.files import Source, blame, read_text
from sail_core.adapters.llm import require_timeout
from sail_core.audit.outside.scores import SUPPLEMENTARY
from sail_core.audit.rubric import THINKING, Rubric
from sail_core.bandit.arguments import require_between
from sail_core.errors import UsageError
from sail_core.theory.state import require_count

T = TypeVar("T", "Scoring", Rubric)

_MAX_BYTES = 2**20


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """Who scores which turns, and against what. With no judges, which is the default, it is off."""

    judges: Sequence[str] = ()
    """Each is "mock", "mock:NAME", "llm:MODEL", or the name of a judge passed to `score`."""
    rubric: str | Rubric = THINKING.version
    """The version of a rubric that ships, or one of your own."""
    rate: float = 0.1
    """The share of turns to score, held and spoken alike."""
    seed: int = 0
    budget: int | None = None
    """The most turns that each live judge is asked about in one run. A live judge needs one."""
    timeout: float = 60.0
    """Seconds that a live judge gets for a turn."""
    epoch: int = 1
    """Raise it to start afresh, as when a judge's model or the sample changes."""
    collection: str = SUPPLEMENTARY
    observe_only: bool = True
    """An invariant. It is here so that asking for anything else is an error."""

    def __post_init__(self) -> None:
        if self.observe_only is not True:
            raise UsageError("outside scores are observe-only: no setting lets them reach the bot")
        if isinstance(self.judges, str) or len(set(self.judges)) < len(self.judges):
            raise UsageError(f"judges must be a list of different names, not {self.judges!r}")
        object.__setattr__(self, "judges", tuple(self.judges))
        if not isinstance(self.rubric, Rubric) and self.rubric != THINKING.version:
            raise UsageError(
                f"no rubric has the version {self.rubric!r}; "
                f"use {THINKING.version!r}, or give a version with its text"
            )
        object.__setattr__(self, "rate", require_between("rate", self.rate, 1e-6, 1))
        require_count("seed", self.seed)
        require_count("epoch", self.epoch, least=1)
        require_timeout(self.timeout)
        if self.budget is not None:
            require_count("budget", self.budget)

    @property
    def pinned(self) -> Rubric:
        return self.rubric if isinstance(self.rubric, Rubric) else THINKING

    @staticmethod
    def read(source: Source) -> "Scoring":
        """From a TOML file whose keys are the fields above."""
        return _read_toml(source, Scoring)


def read_rubric(source: Source) -> Rubric:
    """From a TOML file with a `version`, a `text` and perhaps a `top` mark."""
    return _read_toml(source, Rubric)


def _read_toml(source: Source, kind: type[T]) -> T:
    with blame(source):
        table = tomllib.loads(read_text(source, limit=_MAX_BYTES))
        _require_known(table, kind)
        _require_known(table.get("rubric"), Rubric)
        return msgspec.convert(table, kind)


def _require_known(table: object, kind: type[Scoring] | type[Rubric]) -> None:
    """A misspelt key would otherwise leave a default in force."""
    known = [field.name for field in fields(kind)]
    for key in table if isinstance(table, dict) else ():
        if key not in known:
            raise UsageError(f"there is no setting {key!r}; the settings are {', '.join(known)}")
