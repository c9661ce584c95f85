"""What an audit reads: a snapshot of a judge's events, and the transcripts that it still has."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Self

from sail_core.adapters import SqliteStore
from sail_core.adapters.export import read_log
from sail_core.audit.ledger import Draw, Ledger
from sail_core.chat.message import require_aware
from sail_core.errors import InputError
from sail_core.judge.engine.events import Abandoned, Event, Fired, Retracted, Scored, Transcript
from sail_core.judge.engine.propensities import chances_of
from sail_core.judge.store import Store


class Log:
    """A copy, so nothing that is done with it can reach the judge."""

    def __init__(self, events: Iterable[Event], transcripts: Iterable[Transcript] = ()) -> None:
        self.events: Sequence[Event] = tuple(events)
        self.transcripts: Mapping[str, Transcript] = {each.turn: each for each in transcripts}
        self.cut = False
        """Whether `since` has left turns out."""

    @classmethod
    def of(cls, store: Store) -> Self:
        """The log in a judge's store: `Log.of(judge.store)`."""
        return cls(store.events(), store.transcripts())

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Self:
        """The log in a bot's database, or in the JSON Lines that `sail export` wrote."""
        if _is_database(Path(path)):
            with SqliteStore(path, readonly=True) as store:
                return cls.of(store)
        events, transcripts = read_log(path)
        if not events:
            raise InputError(f"{path}: the file is empty")
        return cls(events, transcripts)

    def since(self, start: datetime) -> Self:
        """The turns that fired from `start` on, for a fresh look after something was put right."""
        require_aware("start", start)
        turns = {e.turn for e in self.events if isinstance(e, Fired) and e.at >= start}
        later = type(self)((e for e in self.events if e.turn in turns), self.transcripts.values())
        later.cut = self.cut or len(later.events) < len(self.events)
        return later

    @cached_property
    def draws(self) -> Mapping[str, Draw]:
        """Each turn by its id, in the order in which they fired."""
        fires: dict[str, Fired] = {}
        rewards: dict[str, dict[str, float]] = {}
        for event in self.events:
            if isinstance(event, Fired):
                _require_sound(event, fires)
                fires[event.turn] = event
            elif isinstance(event, Scored):
                if not all(0 <= reward.value <= 1 for reward in event.rewards):
                    raise InputError(f"turn {event.turn!r} has a reward outside 0 to 1")
                rewards.setdefault(event.turn, {each.arm: each.value for each in event.rewards})
            elif isinstance(event, Retracted | Abandoned):
                rewards[event.turn] = {}

        chances = chances_of(fires.values())
        return {
            turn: Draw(fired=fired, chances=chances[turn], rewards=rewards.get(turn, {}))
            for turn, fired in fires.items()
        }

    @cached_property
    def ledgers(self) -> Sequence[Ledger]:
        """One for each role in each scope, the longest first."""
        groups: defaultdict[tuple[str, str], list[Draw]] = defaultdict(list)
        for draw in self.draws.values():
            groups[draw.fired.scope, draw.fired.role].append(draw)
        ledgers = (Ledger(scope=scope, role=role, draws=d) for (scope, role), d in groups.items())
        return sorted(ledgers, key=lambda ledger: -len(ledger.draws))


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def _require_sound(fired: Fired, earlier: Mapping[str, Fired]) -> None:
    if fired.turn in earlier:
        raise InputError(f"turn {fired.turn!r} fires twice; were two logs joined?")
    if all(option.arm != fired.arm for option in fired.options):
        raise InputError(f"turn {fired.turn!r} played {fired.arm!r}, which was not an option")
    if fired.at.utcoffset() is None:
        raise InputError(f"turn {fired.turn!r} has a time with no zone")
    if not 0 <= fired.hold <= 1:
        raise InputError(f"turn {fired.turn!r} has a chance of being held outside 0 to 1")
