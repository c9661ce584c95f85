"""The shell around the step function: it reads messages, runs commands, and reports."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from enum import Enum
from typing import Any, Generic, Protocol, TypedDict, Unpack, overload

from sail_core.bandit import Belief, Prior
from sail_core.bandit.protocol import Policy
from sail_core.chat.course import Course, Fact
from sail_core.chat.message import Message, require_aware, require_name
from sail_core.chat.reading import Withheld
from sail_core.errors import StoreError, UsageError
from sail_core.judge import requests
from sail_core.judge.charter import admit
from sail_core.judge.digest import Digest, digest
from sail_core.judge.engine import commands as c
from sail_core.judge.engine.events import Event, Failed, Fired, SailEvent
from sail_core.judge.engine.explanation import Explanation, explain
from sail_core.judge.engine.receipts import Arrival, classify, receipt_key
from sail_core.judge.engine.room import Room
from sail_core.judge.engine.rules import (
    DEFAULT_POLICY,
    DEFAULT_RETENTION,
    DEFAULT_SETTINGS,
    Rules,
    shared,
)
from sail_core.judge.engine.settings import Settings
from sail_core.judge.engine.state import State
from sail_core.judge.engine.turn import FollowUp, M_co, Turn, spoken
from sail_core.judge.listening import Heard, listen, run_blocking
from sail_core.judge.memory import MemoryStore
from sail_core.judge.playbook.playbook import Playbook
from sail_core.judge.playbook.sail.tactics import SAIL
from sail_core.judge.reporting import report
from sail_core.judge.store import Store
from sail_core.judge.transaction import load, run
from sail_core.readers import Reader, default_reader
from sail_core.readers.screening import Veto
from sail_core.theory import AnyMove, Morphism, Move


class Priors(Protocol[M_co]):
    """A mapping from some of a playbook's moves to their priors."""

    def items(self) -> Iterable[tuple[M_co, Prior]]: ...


class Options(TypedDict, total=False):
    """The keyword arguments of `Judge`, apart from `priors`."""

    store: Store | None
    """Where state is kept: in memory, unless you give a store."""
    settings: Settings
    """For each room that `configure` has given none of its own."""
    reader: Reader | None
    """How text is read and screened: `default_reader()`."""
    veto: Veto | None
    """Given a text, says whether to withhold it as well as what the reader withholds."""
    on_concern: Callable[[str, str, Withheld], object] | None
    """Called with the room, the message's id and the kind, for distress or abuse."""
    on_event: Callable[[Event | Failed], object] | None
    """Called with each event once it is stored, and with each failure."""
    retention: timedelta
    """How long any message's text is kept: 30 days."""
    hold: float | None
    """The share of turns held back for the trial. By default half, after a room's first."""
    seed: int | None
    """Fixes every draw. Without one, a seed is drawn once and kept in the store."""
    policy: Policy
    """How an arm is chosen: Thompson sampling with a 5% uniform floor."""
    scope: Callable[[str], str]
    """Rooms with the same scope learn together. By default all do."""
    half_life: timedelta | None
    """Lets evidence fade, for rooms that drift. By default it never does."""
    migrate: Morphism[Any, Any] | None
    """What became of the arms of the playbook that last used the store. It is applied once."""


class Judge(Generic[M_co]):
    """Decides when a bot should speak and what move to make, and learns from the replies.

    It is safe to share between threads. A call that raises leaves its room as it was. A role's own
    code that raises costs only its turn, and is reported to the log and to `on_event`.
    """

    @overload
    def __init__(
        self: Judge[Move], *, priors: Priors[Move] | None = None, **options: Unpack[Options]
    ) -> None: ...

    @overload
    def __init__(
        self,
        playbook: Playbook[M_co],
        *,
        priors: Priors[M_co] | None = None,
        **options: Unpack[Options],
    ) -> None: ...

    def __init__(
        self,
        playbook: Playbook[Any] = SAIL,
        *,
        store: Store | None = None,
        settings: Settings = DEFAULT_SETTINGS,
        reader: Reader | None = None,
        veto: Veto | None = None,
        on_concern: Callable[[str, str, Withheld], object] | None = None,
        on_event: Callable[[Event | Failed], object] | None = None,
        retention: timedelta = DEFAULT_RETENTION,
        hold: float | None = None,
        seed: int | None = None,
        policy: Policy = DEFAULT_POLICY,
        priors: Priors[Any] | None = None,
        scope: Callable[[str], str] = shared,
        half_life: timedelta | None = None,
        migrate: Morphism[Any, Any] | None = None,
    ) -> None:
        self.store: Store = MemoryStore() if store is None else store
        if not isinstance(self.store, Store):
            raise UsageError(f"store must be one such as SqliteStore(path), not {self.store!r}")
        for name, callback in (("on_concern", on_concern), ("on_event", on_event)):
            requests.require_callback(name, callback)
        self.on_concern, self.on_event = on_concern, on_event
        # The options are checked before the store is touched.
        rules = Rules(
            playbook=playbook,
            seed=0 if seed is None else seed,
            reader=default_reader() if reader is None else reader,
            veto=veto,
            hold=hold,
            settings=settings,
            policy=policy,
            priors=dict(priors.items()) if priors else {},
            scope=scope,
            half_life=half_life,
            retention=retention,
        )
        seed = admit(self.store, rules, seed=seed, migrate=migrate)
        self.rules: Rules[M_co] = replace(rules, seed=seed)

    @property
    def playbook(self) -> Playbook[M_co]:
        return self.rules.playbook

    # Listening and speaking

    def observe(self, message: Message) -> Turn[M_co] | None:
        """Take in a message, and return a turn if the bot should speak now."""
        return spoken(self._hear(message, live=True).turn)

    def hear(self, message: Message) -> bool:
        """The first half of `observe`: take in a message, and say whether it was a new one."""
        return self._hear(message, live=None).fresh

    def decide(
        self, room: str, *, thread: str | None = None, now: datetime | None = None
    ) -> Turn[M_co] | None:
        """The second half, for a bot that waits for a lull. It considers each message once.

        Given the time, it may also raise the open question of a conversation that has gone quiet.
        """
        return spoken(self._run(room, requests.decision(thread, now)).turn)

    def catch_up(self, messages: Iterable[Message]) -> None:
        """Read a backlog, oldest first. Nobody in it heard the bot, so every turn is held."""
        for message in messages:
            self.rehearse(message)

    def rehearse(self, message: Message) -> Turn[M_co] | None:
        """Read one message of a recording. The turn returned was held: show it, do not post it."""
        return self._hear(message, live=False).turn

    def invite(
        self, room: str, now: datetime, *, role: Enum | None = None, thread: str | None = None
    ) -> Turn[M_co] | None:
        """Ask for a turn now. There is none if the room is muted or nothing is worth raising."""
        return spoken(self._run(room, requests.invitation(now, role, thread)).turn)

    def sent(
        self,
        turn: Turn[AnyMove] | str,
        *,
        id: str,
        at: datetime | None = None,
        text: str | None = None,
    ) -> None:
        """Say which message a turn became, and its `text` if a model worded it. Optional."""
        fired = self._fired(turn)
        same = isinstance(turn, Turn) and text == turn.text
        self._run(
            fired.room, requests.posting(self.rules, fired.turn, id, at, None if same else text)
        )

    def retract(self, turn: Turn[AnyMove] | str) -> None:
        """Undo what a turn taught, or would teach, as when posting it failed. Idempotent."""
        fired = self._fired(turn)
        self._run(fired.room, c.Retract(turn=fired.turn))

    def tick(self, now: datetime) -> list[FollowUp]:
        """Close idle windows and erase old text. Call it every minute, and post what it returns."""
        require_aware("now", now)
        rooms = self.store.due(now, now - self.rules.retention)
        # Follow-ups are taken only afterwards, so that they wait if some room makes this raise.
        ticked = [state.room for state in self._run_in_each(rooms, c.Tick(now=now))]
        return [each for room in ticked if room.follow_ups for each in self.follow_ups(room.name)]

    def follow_ups(self, room: str) -> list[FollowUp]:
        """Take a room's follow-ups now, without waiting for the next `tick` to return them."""
        return list(self._run(room, c.Collect()).follow_ups)

    def dismiss(self, message: Message) -> bool:
        """Mark a message, such as a chat command, as dealt with. It is true only the first time."""
        return self._run(message.room, c.Dismiss(message=message.id, at=message.at)).fresh

    # The owner's controls

    def configure(
        self, room: str, settings: Settings | None, *, at: datetime | None = None
    ) -> None:
        """Give a room settings of its own, which the store keeps. `None` restores the default."""
        self._run(room, requests.configuration(self.rules, settings, at))

    def teach(self, room: str, facts: Course | Iterable[Fact]) -> None:
        """Give a room a course, or some key points, in place of what it had."""
        self._run(room, requests.teaching(facts))
        self._run(room)  # Reads the course now, so that the next message need not wait for that.

    def forget(
        self, *, author: str | None = None, message: str | None = None, room: str | None = None
    ) -> None:
        """Erase the text of the messages that match all that you give. The counts are kept."""
        command = requests.forgetting(author=author, message=message, room=room)
        self._run_in_each(self.store.rooms() if room is None else [room], command)

    def opt_out(self, author: str) -> None:
        """Forget a person's messages in every room, and ignore them until `opt_in`."""
        self.store.put_opted_out(requests.person(author), True)
        self.forget(author=author)

    def opt_in(self, author: str) -> None:
        self.store.put_opted_out(requests.person(author), False)

    # Looking, which changes nothing

    def is_opted_out(self, author: str) -> bool:
        return self.store.is_opted_out(requests.person(author))

    def explain(self, room: str) -> Explanation:
        """Why the judge last spoke in a room, how that scored, and why it is silent now."""
        state = self._room(room)
        history = self.store.history(state.last_turn) if state.last_turn else []
        return explain(self.rules, state, history)

    def digest(self, room: str, *, since: datetime | None = None) -> Digest:
        """What people were confused about, what nobody answered, and what is still disputed."""
        if since is not None:
            require_aware("since", since)
        return digest(self.store, self._room(room), since, passes=self.rules.passes)

    @overload
    def events(self: Judge[Move], room: str | None = None) -> list[SailEvent]: ...

    @overload
    def events(self, room: str | None = None) -> list[Event]: ...

    def events(self, room: str | None = None) -> list[Any]:
        """A room's events, or those of all rooms, oldest first."""
        return list(self.store.events(room))

    def settings(self, room: str) -> Settings:
        return self.rules.settings_of(self._room(room))

    def is_configured(self, room: str) -> bool:
        """Whether a room has settings of its own."""
        return self._room(room).settings is not None

    def course(self, room: str) -> Course:
        return self._room(room).syllabus.course

    def facts(self, room: str) -> list[Fact]:
        """The key points of the room's course."""
        return list(self.course(room))

    def beliefs(self, room: str) -> dict[M_co, Belief]:
        """Each move's posterior and background, as the next draw in this room would see them."""
        now, learning = (
            self._room(room).clock.now,
            self.store.learning(self.rules.scope_of(room), room),
        )
        return {move: self.rules.belief(learning, move, now) for move in self.playbook.theory.moves}

    def counts(self) -> dict[str, dict[M_co, tuple[float, float]]]:
        """Each scope's successes and failures by move. `fit_priors` takes the values."""
        moves = {self.rules.key(move): move for move in self.playbook.theory.moves}
        counts: dict[str, dict[M_co, tuple[float, float]]] = {}
        for scope in self.store.scopes():
            for key, account in self.store.learning(scope).scope.items():
                total = account.shared.plus(account.kept, self.rules.half_life_seconds)
                if key in moves and (total.turns(held=False) or total.turns(held=True)):
                    counts.setdefault(scope, {})[moves[key]] = total.successes, total.failures
        return counts

    def _room(self, name: str) -> Room:
        return load(self.store, name).room

    def _fired(self, turn: Turn[AnyMove] | str) -> Fired:
        match self.store.history(id := requests.turn_id(turn)):
            case [Fired() as fired, *_]:
                return fired
        raise UsageError(f"this judge's store has no turn {id!r}")

    def _hear(self, message: Message, *, live: bool | None) -> Heard:
        return run_blocking(listen(self, self._take_in, message, live=live))

    def _take_in(self, message: Message, *then: c.Command) -> Heard:
        receipt = self.store.receipt(message.room, receipt_key(message.id))
        if classify(receipt, requests.delivery(message)) is Arrival.REPEAT:
            return Heard()  # The step function would ignore it too, but only after it was read.
        state = self._run(message.room, requests.hearing(self.rules, message), *then)
        return Heard(state.fresh, state.turn, state.concern)

    def _run(self, room: str, *commands: c.Command) -> State[M_co]:
        require_name("room", room)
        state = run(self.store, self.rules, room, *commands)
        report(state.events, state.failures, self.on_event)
        return state

    def _run_in_each(self, rooms: list[str], *commands: c.Command) -> list[State[M_co]]:
        """A failure in one room must not keep text alive in the others."""
        states, failure, stuck = [], None, False
        for room in rooms:
            try:
                states.append(self._run(room, *commands))
                stuck = False
            except Exception as error:
                if type(error) is StoreError and stuck:
                    raise  # Twice running: every room would wait for the same lock or disk.
                failure, stuck = failure or error, type(error) is StoreError
        self.store.scrub()
        if failure:
            raise failure
        return states
