"""What a judge has learned: a fold of its log into counts for each role, arm and proxy."""

from collections.abc import Mapping
from datetime import datetime
from typing import TypeAlias

from msgspec import Struct, json
from msgspec.structs import astuple

from sail_core.bandit import Belief, Prior
from sail_core.judge.engine.events import Event, Key, Lesson, Migrated, Retracted

# Rewards are rounded to this grid, on which sums are exact, so a retraction leaves no residue.
_GRID = 2**30

# The background starts at the arm's own spoken rate, with the weight of this many held turns.
# An arm is thus presumed to have no lift, whether its proxy is strict or loose.
_NO_LIFT_WEIGHT = 1.0


class Tally(Struct, frozen=True):
    """Summed rewards and their shortfalls from 1, for spoken turns and for held ones."""

    successes: float = 0.0
    failures: float = 0.0
    held_successes: float = 0.0
    held_failures: float = 0.0
    as_of: datetime | None = None
    """The time to which the counts have been decayed, if the judge forgets."""

    def aged(self, now: datetime | None, half_life: float | None) -> "Tally":
        """The counts as they weigh at `now`, or unchanged if they are newer than that."""
        if half_life is None or now is None or (self.as_of is not None and now <= self.as_of):
            return self
        weight = 0.5 ** ((now - (self.as_of or now)).total_seconds() / half_life)
        successes, failures, held_successes, held_failures = (weight * n for n in astuple(self)[:4])
        return Tally(successes, failures, held_successes, held_failures, now)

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
        background = (self.held_successes + _NO_LIFT_WEIGHT * spoken.mean) / (
            self.held_successes + self.held_failures + _NO_LIFT_WEIGHT
        )
        return Belief(
            successes=self.successes, failures=self.failures, prior=prior, background=background
        )


Learning: TypeAlias = Mapping[Key, Tally]
"""One scope's tallies. No entry is shared between roles, which is the fourth law."""

TALLIES = json.Decoder(list[tuple[Key, Tally]])


def encode_learning(learning: Learning) -> bytes:
    return json.encode(list(learning.items()))


def decode_learning(stored: bytes | str) -> Learning:
    return dict(TALLIES.decode(stored))


def learn(learning: Learning, event: Event, half_life: float | None = None) -> Learning:
    """Fold in one event. A `Lesson` belongs to its own scope, and a `Migrated` to every scope."""
    changes: list[tuple[Key, Tally]] = []
    if isinstance(event, Lesson):
        sign = -1.0 if isinstance(event, Retracted) else 1.0
        as_of = None if half_life is None else event.fired_at
        for reward in event.rewards:
            value = round(reward.value * _GRID) / _GRID
            won, lost = sign * value, sign * (1 - value)
            change = Tally(0, 0, won, lost, as_of) if event.held else Tally(won, lost, 0, 0, as_of)
            changes.append(((event.role, reward.arm, reward.proxy), change))
    elif isinstance(event, Migrated):
        images = dict(event.moves)
        changes = [(images.get(key, key), tally) for key, tally in learning.items()]
        learning = {}
    if not changes:
        return learning
    learned = dict(learning)
    for key, change in changes:
        learned[key] = learned.get(key, Tally()).plus(change, half_life)
    return {key: tally for key, tally in learned.items() if any(astuple(tally)[:4])}
