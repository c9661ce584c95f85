"""What an audit reads: a snapshot of a judge's events, and the words that it still has."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Self

from sail_core.adapters import open_store
from sail_core.adapters.export import read_log
from sail_core.adapters.stores.location import is_url
from sail_core.adapters.stores.probe import is_database
from sail_core.audit.ledger import Draw, Ledger
from sail_core.audit.screen import Screened, screened_room
from sail_core.audit.soundness import require_sound
from sail_core.chat.message import require_aware
from sail_core.errors import InputError
from sail_core.judge.digest import Digest, digest
from sail_core.judge.engine.events import Abandoned, Event, Fired, Retracted, Scored, Transcript
from sail_core.judge.engine.propensities import chances_of
from sail_core.judge.store import Store
from sail_core.judge.transaction import load


class Log:
    """A copy, so nothing that is done with it can reach the judge."""

    # Code that reads a log keeps no list or tuple for each turn. Enough of those make Python
    # collect its whole heap, which costs a long log more for each turn than a short one.

    def __init__(self, events: Iterable[Event], transcripts: Iterable[Transcript] = ()) -> None:
        self.events: Sequence[Event] = tuple(events)
        require_sound(self.events)
        self.transcripts = Screened(transcripts)
        self.digests: Sequence[Digest] = ()
        """For each room that has something open. Only a store has them, and an export does not."""
        self.cut = False
        """Whether `since` has left turns out."""

    @classmethod
    def of(cls, store: Store) -> Self:
        """The log in a judge's store: `Log.of(judge.store)`."""
        log = cls(store.events(), store.transcripts())
        rooms = (screened_room(load(store, name).room) for name in store.rooms())
        log.digests = [found for room in rooms if (found := digest(store, room))]
        return log

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Self:
        """The log in a SQLite file, at a postgresql:// URL, or in what `sail export` wrote."""
        if "://" in str(path) or is_url(path) or is_database(path := Path(path).expanduser()):
            with open_store(path, readonly=True) as store:
                return cls.of(store)
        events, transcripts = read_log(path)
        if not events:
            raise InputError(f"{path}: the file is empty")
        return cls(events, transcripts)

    def since(self, start: datetime) -> Self:
        """The turns that fired from `start` on, for a fresh look after something was put right."""
        require_aware("start", start)
        turns = {e.turn for e in self.events if isinstance(e, Fired) and e.at >= start}
        later = type(self)(event for event in self.events if event.turn in turns)
        later.transcripts, later.digests = self.transcripts, self.digests
        later.cut = self.cut or len(later.events) < len(self.events)
        return later

    @cached_property
    def draws(self) -> Mapping[str, Draw]:
        """Each turn by its id, in the order in which they fired."""
        opened: dict[str, int] = {}
        closed: dict[str, int] = {}
        fires, paid, retracted, abandoned = [], {}, set(), set()
        for place, event in enumerate(self.events):
            if isinstance(event, Fired):
                fires.append(event)
                opened[event.turn] = place
            elif isinstance(event, Scored):
                paid[event.turn] = {each.arm: each.value for each in event.rewards}
                closed[event.turn] = place
            elif isinstance(event, Retracted):
                retracted.add(event.turn)
            elif isinstance(event, Abandoned):
                abandoned.add(event.turn)

        chances = chances_of(fires)
        return {
            turn: Draw(
                fired=fired,
                chances=chances[turn],
                rewards=paid.get(turn, {}),
                retracted=turn in retracted,
                open=not (turn in paid or turn in retracted or turn in abandoned),
                opened=opened[turn],
                closed=closed.get(turn, len(self.events)),
            )
            for turn, fired in zip(opened, fires, strict=True)
        }

    @cached_property
    def ledgers(self) -> Sequence[Ledger]:
        """One for each role in each scope, the longest first."""
        groups: defaultdict[tuple[str, str], list[Draw]] = defaultdict(list)
        for draw in self.draws.values():
            groups[draw.fired.scope, draw.fired.role].append(draw)
        ledgers = (Ledger(scope=scope, role=role, draws=d) for (scope, role), d in groups.items())
        return sorted(ledgers, key=lambda ledger: -len(ledger.draws))
