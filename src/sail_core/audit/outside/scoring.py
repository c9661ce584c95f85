"""A batch of outside scoring. Run it from cron or a worker, and never while handling a message."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future, wait
from typing import TypeAlias

from msgspec import Struct

from sail_core.adapters.llm import OpenAIChat
from sail_core.audit.log import Log
from sail_core.audit.outside.judges import Excerpt, OutsideJudge, llm_judge, mock_judge
from sail_core.audit.outside.sampling import sample
from sail_core.audit.outside.scores import OutsideScore, Series, by_series
from sail_core.audit.outside.settings import Scoring
from sail_core.audit.outside.table import ScoreTable
from sail_core.bandit.arguments import require_between
from sail_core.errors import ModelError, UsageError

Track: TypeAlias = Callable[[Sequence[str]], Iterable[str]]

_GIVE_UP_AFTER = 5
"""This many failures running mean that the judge is down, and the rest can wait."""

_BATCH = 500


class Batch(Struct, frozen=True, kw_only=True):
    """How far one judge has got through the sample. The next run takes up what is left."""

    series: Series
    sampled: int
    scored: int
    """In this run and all earlier ones."""
    new: int
    failed: int
    without_transcript: int
    """Their words have expired or been erased, or were left out of an export."""
    waiting: int
    """Not tried, because the budget ran out or the judge kept failing."""
    last_error: str | None

    @property
    def shortfall(self) -> int:
        return self.sampled - self.scored


def score(
    log: Log,
    table: ScoreTable,
    settings: Scoring,
    *,
    judges: Iterable[OutsideJudge] = (),
    track: Track = iter,
) -> list[Batch]:
    """Score the sampled turns that have no score yet, with each judge that the settings name.

    `judges` are your own, for the settings to name. `track` can wrap the work in a progress bar.
    """
    own = {judge.name: judge for judge in judges}
    panel = [own.get(name) or _built_in(name, settings) for name in settings.judges]
    if not panel:
        return []
    if len({judge.name for judge in panel}) < len(panel):
        raise UsageError("two of the judges are the same model")
    for judge in panel:
        if judge.live and settings.budget is None:
            raise UsageError(f"{judge.name} is a live judge, so the settings need a budget")
        table.check(_series(judge, settings))
    after = table.opened(settings.collection)
    picked = {
        turn: inclusion
        for turn, inclusion in sample(log, rate=settings.rate, seed=settings.seed)
        if after is None or log.draws[turn].fired.at > after
    }
    return [_run(judge, log, table, settings, picked, track) for judge in panel]


def _built_in(name: str, settings: Scoring) -> OutsideJudge:
    kind, _, rest = name.partition(":")
    if kind == "mock":
        return mock_judge(name=name, seed=settings.seed)
    if kind == "llm" and rest:
        model = OpenAIChat.from_spec(rest)
        return llm_judge(model, name=f"llm:{model.name}", timeout=settings.timeout)
    raise UsageError(f"there is no judge named {name!r}; use mock, mock:NAME or llm:MODEL")


def _series(judge: OutsideJudge, settings: Scoring) -> Series:
    return Series(
        judge=judge.name,
        rubric=settings.pinned.version,
        rubric_sha256=settings.pinned.sha256,
        epoch=settings.epoch,
        mock=judge.mock,
        collection=settings.collection,
        rate=settings.rate,
        seed=settings.seed,
    )


def _run(
    judge: OutsideJudge,
    log: Log,
    table: ScoreTable,
    settings: Scoring,
    picked: Mapping[str, float],
    track: Track,
) -> Batch:
    series = _series(judge, settings)
    earlier = by_series(log, table.scores(settings.collection))
    done = {turn for marks in earlier if marks.series == series for turn in marks.scores}
    due = [turn for turn in picked if turn not in done]
    # A turn that the judge always chokes on must not stand in the way of the others.
    ready = sorted(
        filter(log.transcripts.__contains__, due), key=table.failures(series).__getitem__
    )

    unsaved: list[OutsideScore] = []
    new = failed = running = 0
    last_error = None
    for turn in track(ready[: settings.budget] if judge.live else ready):
        try:
            value = _ask(judge, Excerpt.of(log.transcripts[turn]), settings)
        except Exception as error:
            table.note_failure(series, turn)
            failed, running, last_error = failed + 1, running + 1, str(error) or repr(error)
            if running == _GIVE_UP_AFTER:
                break
            continue
        new, running, at = new + 1, 0, log.draws[turn].fired.at
        unsaved.append(
            OutsideScore(turn=turn, at=at, value=value, inclusion=picked[turn], series=series)
        )
        if judge.live or len(unsaved) == _BATCH:  # What was paid for is saved at once.
            table.add(unsaved)
            unsaved.clear()
    table.add(unsaved)
    return Batch(
        series=series,
        sampled=len(picked),
        scored=len(picked) - len(due) + new,
        new=new,
        failed=failed,
        without_transcript=len(due) - len(ready),
        waiting=len(ready) - new - failed,
        last_error=last_error,
    )


def _ask(judge: OutsideJudge, excerpt: Excerpt, settings: Scoring) -> float:
    answer: Future[float] = Future()

    def work() -> None:
        try:
            answer.set_result(judge.score(excerpt, settings.pinned))
        except Exception as error:
            answer.set_exception(error)

    if judge.live:
        # A daemon thread can be left behind, so a judge that hangs holds up nothing.
        threading.Thread(target=work, name="sail-outside-judge", daemon=True).start()
        if not wait([answer], settings.timeout).done:
            raise ModelError(f"{judge.name} timed out after {settings.timeout:g} s")
    else:
        work()
    return require_between("a judge's score", answer.result(), 0, 1)
