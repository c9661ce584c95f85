"""What a judge has learned: a fold of its log into counts for each role, arm and proxy.

Rooms learn together, but none may outweigh the rest. A room's rewards go into its scope's common
pool only while it has put in little more than the average room, and its results are in line with
theirs. The rest is kept, and counts for that room alone. So a draw sees the pool, plus what its own
room has kept.
"""

from collections.abc import Mapping
from datetime import datetime
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from sail_core.bandit import Belief, Prior, fade
from sail_core.judge.engine.events import Event, Key, Migrated, Outcome

# Rewards are rounded to this grid, on which sums are exact, so a retraction leaves no residue.
_GRID = 2**30

# The background starts at the arm's own spoken rate, with the weight of this many held turns.
# An arm is thus presumed to have no lift, whether its proxy is strict or loose.
_NO_LIFT_WEIGHT = 1.0

HEAD_START = 1
"""How many more turns of one move than the average room a room may put into the pool."""

_OUTLIER = 2.5
"""A room whose mean is this many standard errors from the other rooms' stops adding to the pool."""


class Tally(Struct, frozen=True):
    """Summed rewards and their shortfalls from 1, for spoken turns and for held ones."""

    successes: float = 0.0
    failures: float = 0.0
    held_successes: float = 0.0
    held_failures: float = 0.0
    as_of: datetime | None = None
    """The time to which the counts have been decayed, if the judge forgets."""

    def turns(self, *, held: bool) -> float:
        return self.held_successes + self.held_failures if held else self.successes + self.failures

    def aged(self, now: datetime | None, half_life: float | None) -> "Tally":
        """The counts as they weigh at `now`, or unchanged if they are newer than that."""
        if half_life is None or now is None or (self.as_of is not None and now <= self.as_of):
            return self
        weight = fade((now - (self.as_of or now)).total_seconds(), half_life)
        return Tally(
            weight * self.successes,
            weight * self.failures,
            weight * self.held_successes,
            weight * self.held_failures,
            now,
        )

    def plus(self, other: "Tally", half_life: float | None) -> "Tally":
        """The sum, at the later of the two times, so that a late reward is aged like any other."""
        a, b = self.aged(other.as_of, half_life), other.aged(self.as_of, half_life)
        return Tally(
            max(a.successes + b.successes, 0.0),
            max(a.failures + b.failures, 0.0),
            max(a.held_successes + b.held_successes, 0.0),
            max(a.held_failures + b.held_failures, 0.0),
            a.as_of,
        )

    def belief(self, prior: Prior, *, backgrounds: bool = True) -> Belief:
        """What a policy is told. It ranks arms by their posterior, less the background."""
        spoken = Belief(successes=self.successes, failures=self.failures, prior=prior)
        if not backgrounds:
            return spoken
        presumed = self.held_successes + _NO_LIFT_WEIGHT * spoken.mean
        return replace(spoken, background=presumed / (self.turns(held=True) + _NO_LIFT_WEIGHT))


class Account(Struct, frozen=True, kw_only=True):
    """The evidence on one move, from one room or from all the rooms of a scope."""

    shared: Tally = Tally()
    kept: Tally = Tally()
    rooms: int = 0
    """How many rooms it comes from."""

    def plus(self, other: "Account", half_life: float | None) -> "Account":
        return Account(
            shared=self.shared.plus(other.shared, half_life),
            kept=self.kept.plus(other.kept, half_life),
            rooms=self.rooms + other.rooms,
        )


Accounts: TypeAlias = Mapping[Key, Account]
"""No entry is shared between roles, which is the fourth law."""

_EMPTY = Account()


class Learning(Struct, frozen=True, kw_only=True):
    """What one room can draw on: the accounts of its whole scope, and its own."""

    scope: Accounts = {}
    room: Accounts = {}

    def tally(self, key: Key, now: datetime, half_life: float | None) -> Tally:
        """The evidence that a draw in this room sees."""
        pool, kept = self.scope.get(key, _EMPTY).shared, self.room.get(key, _EMPTY).kept
        return pool.plus(kept, half_life).aged(now, half_life)

    def may_share(
        self, key: Key, value: float, *, held: bool, now: datetime, half_life: float | None
    ) -> bool:
        """Whether this room's next reward for a move goes into the pool."""
        everyone, own = self.scope.get(key, _EMPTY), self.room.get(key, _EMPTY)
        (pool_won, pool), (given_won, given), (kept_won, kept) = (
            (tally.held_successes if held else tally.successes, tally.turns(held=held))
            for tally in (t.aged(now, half_life) for t in (everyone.shared, own.shared, own.kept))
        )
        others = max(pool - given, 0.0)
        if given >= HEAD_START + others / max(everyone.rooms - own.rooms, 1):
            return False
        # A move that is seldom played has so small a pool that a fair share could still sway it.
        rate, turns = (max(pool_won - given_won, 0.0) + 1) / (others + 2), given + kept + 1
        gap = (given_won + kept_won + value) / turns - rate
        return gap**2 <= _OUTLIER**2 * rate * (1 - rate) * (1 / turns + 1 / (others + 2))


def learn(learning: Learning, outcome: Outcome, half_life: float | None) -> Learning:
    """Add an outcome to the accounts of its room and scope. Learning grows in no other way."""
    if not outcome.sign:
        return learning
    scope, room = dict(learning.scope), dict(learning.room)
    as_of = None if half_life is None else outcome.fired_at
    for reward in outcome.rewards:
        key, value = (outcome.role, reward.arm, reward.proxy), round(reward.value * _GRID) / _GRID
        won, lost = outcome.sign * value, outcome.sign * (1 - value)
        tally = Tally(0, 0, won, lost, as_of) if outcome.held else Tally(won, lost, 0, 0, as_of)
        change = Account(
            shared=tally if reward.shared else Tally(),
            kept=Tally() if reward.shared else tally,
            rooms=int(key not in room),
        )
        for accounts in (scope, room):
            accounts[key] = accounts.get(key, _EMPTY).plus(change, half_life)
    return Learning(scope=scope, room=room)


def migrated(accounts: Accounts, migration: Migrated, half_life: float | None) -> Accounts:
    """The accounts under their new keys. Those of merged moves are added together."""
    images, moved = dict(migration.moves), dict[Key, Account]()
    for key, account in accounts.items():
        there = moved.get(key := images.get(key, key), _EMPTY)
        moved[key] = replace(there.plus(account, half_life), rooms=max(there.rooms, account.rooms))
    return moved


class Books:
    """Every scope's and room's accounts in memory, folded from events."""

    def __init__(self) -> None:
        self.accounts: dict[tuple[str, str | None], Accounts] = {}
        """By scope and room. A scope's own accounts have `None` for the room."""

    def learning(self, scope: str, room: str | None = None) -> Learning:
        own = {} if room is None else self.accounts.get((scope, room), {})
        return Learning(scope=self.accounts.get((scope, None), {}), room=own)

    def add(self, event: Event, half_life: float | None) -> None:
        if isinstance(event, Outcome):
            after = learn(self.learning(event.scope, event.room), event, half_life)
            if after.room:
                self.accounts[event.scope, None] = after.scope
                self.accounts[event.scope, event.room] = after.room
        elif isinstance(event, Migrated):
            self.accounts = {k: migrated(v, event, half_life) for k, v in self.accounts.items()}
