"""The record of a coaching run, from which all of it can be shown with no model."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from statistics import fmean

import msgspec

from sail_core.adapters.files import read_json
from sail_core.adapters.voice import DEFAULT_PROMPT
from sail_core.errors import UsageError
from sail_core.lab.coach.stopping import RULES, Ending, RuleName, Trial, is_close
from sail_core.lab.intervals import Interval

RUN_FILE = "run.json"


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """How a run goes. None of it may change when the run resumes."""

    rule: RuleName = "betting"
    rounds: int = 12
    """The most rounds."""
    prompt: str = DEFAULT_PROMPT
    """Where the student starts, and what the teacher keeps throughout."""
    max_tokens: int = 256
    """The voice's limit, for both of them."""

    def __post_init__(self) -> None:
        if self.rule not in RULES:
            raise UsageError(f"rule must be {' or '.join(RULES)}, not {self.rule!r}")
        if self.rounds < 3:
            raise UsageError(f"rounds must be at least 3 to settle anything, not {self.rounds}")


class Attempt(msgspec.Struct, frozen=True, kw_only=True):
    """One model's answer to one case."""

    text: str
    score: float | None
    """`None` if a call failed, or the grade was cut short or had no mark."""
    reason: str
    """The grader's reasons, or what went wrong."""


class Cell(msgspec.Struct, frozen=True, kw_only=True):
    """One case in one round."""

    case: str
    teacher: Attempt
    student: Attempt

    @property
    def gap(self) -> float | None:
        teacher, student = self.teacher.score, self.student.score
        return None if teacher is None or student is None else teacher - student


class Round(msgspec.Struct, frozen=True, kw_only=True):
    """One of the run's prompts, tried on every case of a split."""

    prompt: int
    cells: tuple[Cell, ...]
    note: str | None = None
    """Why the coach's rewrite before this round was not used."""

    @property
    def trial(self) -> Trial:
        gaps = [cell.gap for cell in self.cells if cell.gap is not None]
        return Trial(prompt=self.prompt, gaps=gaps)


class Outcome(msgspec.Struct, frozen=True, kw_only=True):
    """How a run ended."""

    verdict: Ending
    certified: bool
    """The betting rule reached the verdict, so its chance of being wrong is bounded."""
    doubt: str | None
    """Why the verdict is undecided although the scores converged."""
    prompt: str
    """For `Voice(model, prompt=...)`."""
    held_out: tuple[Round, ...]
    """The first prompt and then, if it is another, the final one, on cases the coach never saw."""
    gap: Interval | None
    """The teacher's lead over the final prompt there. `None` with under two graded cases."""
    gain: Interval | None
    """The final prompt's lead over the first there. `None` also if they are the same."""
    flagged: tuple[str, ...]
    """Cases that cannot tell teacher from student."""


class Run(msgspec.Struct, frozen=True, kw_only=True):
    """Everything so far. `outcome` is `None` until the run has finished."""

    settings: Settings
    models: dict[str, str]
    cases: str
    """A digest of the cases, with their prompts and rubrics."""
    prompts: tuple[str, ...]
    rounds: tuple[Round, ...] = ()
    outcome: Outcome | None = None


def new_run_folder(parent: str | PathLike[str]) -> Path:
    """A place in `parent` for a new run, under an id that no other run has."""
    return Path(parent, f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:12]}")


def read_run(folder: str | PathLike[str]) -> Run:
    """A saved run, finished or not."""
    return read_json(Path(folder, RUN_FILE), Run)


def never_graded(rounds: Sequence[Round]) -> list[str]:
    """The cases that had an error in every one of these rounds."""
    by_case = zip(*(played.cells for played in rounds), strict=True)
    return [cells[0].case for cells in by_case if all(cell.gap is None for cell in cells)]


def undiscerning(rounds: Sequence[Round]) -> tuple[str, ...]:
    """The cases on which the teacher led none of the student's prompts.

    A tie under the final prompt alone is no fault in a case: it is what the coach is after.
    """
    gaps: dict[tuple[str, int], list[float]] = defaultdict(list)
    for played in rounds:
        for cell in played.cells:
            if cell.gap is not None:
                gaps[cell.case, played.prompt].append(cell.gap)
    telling = {case for (case, _), found in gaps.items() if not is_close(fmean(found))}
    return tuple(dict.fromkeys(case for case, _ in gaps if case not in telling))
