"""The shell around the step function: it loads the state, steps, and saves, in one transaction."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from enum import Enum
from typing import Any, Generic, TypedDict, Unpack, overload

from sail_core.bandit import Belief, Policy, Prior
from sail_core.chat.message import Message, require_aware, require_name
from sail_core.errors import StoreError, UsageError
from sail_core.judge.charter import admit
from sail_core.judge.engine import step as core
from sail_core.judge.engine.erasure import Target
from sail_core.judge.engine.events import Event, Fired, Lesson
from sail_core.judge.engine.explanation import Explanation, explain
from sail_core.judge.engine.hearing import is_new, readable
from sail_core.judge.engine.learning import learn
from sail_core.judge.engine.room import Room
from sail_core.judge.engine.rules import Rules, Step
from sail_core.judge.engine.settings import Settings
from sail_core.judge.engine.turn import M_co, Turn
from sail_core.judge.playbook.facts import Extractor
from sail_core.judge.playbook.playbook import Playbook
from sail_core.judge.playbook.sail.tactics import SAIL
from sail_core.judge.store import MemoryStore, Store
from sail_core.rewards import Fact
from sail_core.theory import AnyMove, Morphism, Move


class Options(TypedDict, total=False):
    """The keyword arguments of `Judge`."""

    seed: int | None
    """Fixes every draw. Without one, a seed is drawn once and kept in the store."""
    hold: float
    """The share of turns held back to measure backgrounds: 0.1. With 0 they are ignored."""
    store: Store | None
    """Where state is kept: in memory, unless you give a store."""
    settings: Settings
    """For each room that `configure` has given none of its own."""
    policy: Policy
    """How an arm is chosen: Thompson sampling with a 5% uniform floor."""
    priors: Mapping[Any, Prior]
    """What to believe of each move before any evidence. See `counts`."""
    scope: Callable[[str], str]
    """Rooms with the same scope learn together. By default all do."""
    half_life: timedelta | None
    """Lets evidence fade, for rooms that drift. By default it never does."""
    retention: timedelta
    """How long any message's text is kept: 30 days."""
    extractor: Extractor | None
    """Replaces the built-in fact extractor. It runs outside the lock, so it may call a model."""
    migrate: Morphism[Any, Any] | None
    """What became of the arms of the playbook that last used the store. It is applied once."""


class Judge(Generic[M_co]):
    """Decides when a bot should speak and what move to make, and learns from the replies.

    It is safe to share between threads. A call that raises leaves the room at fault as it was.
    """

    @overload
    def __init__(self: Judge[Move], **options: Unpack[Options]) -> None: ...

    @overload
    def __init__(self, playbook: Playbook[M_co], **options: Unpack[Options]) -> None: ...

    def __init__(self, playbook: Playbook[Any] = SAIL, **options: Any) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"Judge() has no option {', '.join(sorted(unknown))}")
        seed, migrate = options.pop("seed", None), options.pop("migrate", None)
        self.store: Store = options.pop("store", None) or MemoryStore()
        if not isinstance(self.store, Store):
            raise UsageError(f"store must be one such as SqliteStore(path), not {self.store!r}")
        self._extractor: Extractor | None = options.pop("extractor", None)
        # The options are checked before the store is touched.
        rules = Rules(playbook=playbook, seed=0 if seed is None else seed, **options)
        seed = admit(
            self.store, playbook, seed=seed, migrate=migrate, half_life=rules.half_life_seconds
        )
        self.rules: Rules[M_co] = replace(rules, seed=seed)

    @property
    def playbook(self) -> Playbook[M_co]:
        return self.rules.playbook

    # Listening and speaking

    def observe(self, message: Message) -> Turn[M_co] | None:
        """Take in a message, and return a turn if the bot should speak now."""
        return _spoken(self._hear(message, live=True))

    def catch_up(self, messages: Iterable[Message]) -> None:
        """Read a backlog, oldest first. Nobody in it heard the bot, so every turn is held."""
        for message in messages:
            self._hear(message, live=False)

    def rehearse(self, message: Message) -> Turn[M_co] | None:
        """Read one message of a recording. The turn returned was held: show it, do not post it."""
        return self._hear(message, live=False)

    def invite(
        self, room: str, now: datetime, *, role: Enum | None = None, thread: str | None = None
    ) -> Turn[M_co] | None:
        """Ask for a turn now. There is none if the room is muted or nothing is worth raising."""
        require_aware("now", now)
        if thread is not None:
            require_name("thread", thread)
        if not isinstance(role, Enum | None):
            raise UsageError(f"role must be one such as Role.ASKER, not {role!r}")
        name = None if role is None else role.value
        step = self._apply(room, lambda start: core.invite(self.rules, start, now, name, thread))
        return _spoken(step.turn)

    def sent(self, turn: Turn[AnyMove] | str, *, id: str, at: datetime | None = None) -> None:
        """Say which message a turn became, so that replies to it are recognised. Optional."""
        self._amend(turn, lambda start, history: core.sent(self.rules, start, history, id, at))

    def retract(self, turn: Turn[AnyMove] | str) -> None:
        """Undo what a turn taught, or would teach, as when posting it failed. Idempotent."""
        self._amend(
            turn,
            lambda start, history: core.retract(self.rules, start, history, self.store.history("")),
        )

    def tick(self, now: datetime) -> None:
        """Close idle windows and erase expired text. Call it every minute or so."""
        require_aware("now", now)
        self._apply_each(self.store.rooms(due=now), lambda start: core.tick(self.rules, start, now))

    # The owner's controls

    def configure(self, room: str, settings: Settings | None) -> None:
        """Give a room settings of its own, which the store keeps. `None` restores the default."""
        self._apply(room, lambda start: core.configure(start, settings))

    def teach(self, room: str, facts: Iterable[Fact]) -> None:
        """Give a room a lesson's key points to practise. It keeps the latest hundred."""
        points = list(facts)
        self._apply(room, lambda start: core.teach(self.rules, start, points))

    def forget(
        self, *, author: str | None = None, message: str | None = None, room: str | None = None
    ) -> None:
        """Erase the text of the messages that match all that you give. The counts are kept."""
        target = Target(author=author, message=message, room=room)
        rooms = self.store.rooms() if room is None else [room]
        self._apply_each(rooms, lambda start: core.forget(self.rules, start, target))

    # Looking, which changes nothing

    def explain(self, room: str) -> Explanation:
        """Why the judge last spoke in a room, how that scored, and why it is silent now."""
        state = self._room(room)
        history = self.store.history(state.last_turn) if state.last_turn else []
        return explain(self.rules, state, history)

    def events(self, room: str | None = None) -> list[Event]:
        """A room's events, or those of all rooms, oldest first."""
        return list(self.store.events(room))

    def settings(self, room: str) -> Settings:
        return self._room(room).settings or self.rules.settings

    def facts(self, room: str) -> list[Fact]:
        return list(self._room(room).facts)

    def beliefs(self, room: str) -> dict[M_co, Belief]:
        """Each move's posterior and background, as the next draw in this room would see them."""
        learning, now = self.store.learning(self.rules.scope(room)), self._room(room).clock
        return {move: self.rules.belief(learning, move, now) for move in self.playbook.theory.moves}

    def counts(self) -> dict[str, dict[M_co, tuple[float, float]]]:
        """Each scope's successes and failures by move. `fit_priors` takes the values."""
        keys = {self.playbook.key(move): move for move in self.playbook.theory.moves}
        return {
            scope: {
                keys[key]: (tally.successes, tally.failures)
                for key, tally in self.store.learning(scope).items()
                if key in keys
            }
            for scope in self.store.scopes()
        }

    def _room(self, name: str) -> Room:
        if (room := self.store.room(name)) is None:
            require_name("room", name)
            return Room(name=name)
        return room

    def _hear(self, message: Message, *, live: bool) -> Turn[M_co] | None:
        if not isinstance(message, Message):
            raise UsageError(f"expected a Message, not {type(message).__name__}")
        facts = None
        if self._extractor is not None:
            public = not (message.is_bot or message.private or message.to_bot)
            wanted = public and is_new(self._room(message.room), message)
            facts = list(self._extractor(readable(message.text))) if wanted else []
        return self._apply(
            message.room,
            lambda start: core.observe(self.rules, start, message, live=live, facts=facts),
        ).turn

    def _amend(
        self, turn: Turn[AnyMove] | str, change: Callable[[Step[M_co], list[Event]], Step[M_co]]
    ) -> None:
        if not isinstance(turn, Turn | str):
            raise UsageError(f"expected a Turn or its id, not {turn!r}")
        id = turn if isinstance(turn, str) else turn.id
        match self.store.history(id):
            case [Fired(room=room), *_]:
                self._apply(room, lambda start: change(start, self.store.history(id)))
            case _:
                raise UsageError(f"this judge's store has no turn {id!r}")

    def _apply_each(self, rooms: list[str], change: Callable[[Step[M_co]], Step[M_co]]) -> None:
        """A proxy or a trigger that fails in one room must not keep text alive in the others."""
        failure: Exception | None = None
        for room in rooms:
            try:
                self._apply(room, change)
            except StoreError:
                raise  # The next room would only wait for the same lock or disk.
            except Exception as error:
                failure = failure or error
        self.store.scrub()
        if failure:
            raise failure

    def _apply(self, name: str, change: Callable[[Step[M_co]], Step[M_co]]) -> Step[M_co]:
        store, scope = self.store, self.rules.scope(name)
        with store.transaction():
            start: Step[M_co] = Step(self._room(name), store.learning(scope))
            step = change(start)
            if step.room != start.room:
                store.put_room(step.room)
            for erasure in step.erasures:
                store.erase(name, erasure)
            if step.events:
                store.append(step.events, step.transcripts)
            for event in step.events:
                if isinstance(event, Lesson):
                    # A turn teaches the scope in which it fired, even if its room has moved since.
                    learned = learn(
                        store.learning(event.scope), event, self.rules.half_life_seconds
                    )
                    store.put_learning(event.scope, learned)
        return step


def _spoken(turn: Turn[M_co] | None) -> Turn[M_co] | None:
    return None if turn is None or turn.fired.held else turn
