"""A bandit that chooses and learns one step at a time."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sail_core.bandit import saved
from sail_core.bandit.arguments import require_all_between, require_between
from sail_core.bandit.belief import Belief, Prior
from sail_core.bandit.dice import Dice
from sail_core.bandit.evidence import Evidence
from sail_core.bandit.policies import Thompson
from sail_core.bandit.positions import Arm, Positions
from sail_core.bandit.protocol import (
    Policy,
    checked_chances,
    is_built_in,
    require_policy,
)
from sail_core.errors import InputError, UsageError

_LATEST = 1e30
_PLAIN = frozenset((float, int))


class Bandit(Generic[Arm]):
    """Chooses among hashable arms and learns from rewards between 0 and 1.

    It is safe to share between threads. Only `choose` uses up randomness, and a call that raises
    changes nothing. With a `half_life`, evidence loses half its weight in that much time, in
    whatever unit the caller gives as `at`.

    >>> bandit = Bandit(["hint", "quiz"], seed=1)
    >>> bandit.update("quiz", 1.0)
    >>> round(bandit.probabilities()["quiz"], 6)
    0.666667
    """

    __slots__ = ("_arms", "_dice", "_evidence", "_lock", "_policy", "_positions")

    def __init__(
        self,
        arms: Iterable[Arm],
        *,
        policy: Policy = Thompson(),  # noqa: B008 (it is frozen)
        seed: int | None = None,
        priors: Mapping[Arm, Prior] | None = None,
        backgrounds: Mapping[Arm, float] | None = None,
        half_life: float | None = None,
    ) -> None:
        if not isinstance(arms, Iterable):
            raise UsageError(f"arms must be a collection, such as range(3), not {arms!r}")
        listed = arms.tolist() if isinstance(arms, np.ndarray) else list(arms)
        self._name(listed)
        priors, backgrounds, flat = priors or {}, backgrounds or {}, Prior()
        if not (isinstance(priors, Mapping) and isinstance(backgrounds, Mapping)):
            raise UsageError("priors and backgrounds must each be a mapping from arms")
        self._positions.of_log([*priors, *backgrounds])
        beliefs = [
            Belief(prior=priors.get(arm, flat), background=backgrounds.get(arm, 0.0))
            for arm in listed
        ]
        self._policy = require_policy(policy)
        self._evidence = Evidence(beliefs, policy, half_life)
        self._dice = Dice(seed, read_ahead=is_built_in(policy) and not policy._draws)
        # Re-entrant, because `among` may be a generator that looks at this bandit.
        self._lock = threading.RLock()

    @property
    def arms(self) -> tuple[Arm, ...]:
        return self._arms

    @property
    def policy(self) -> Policy:
        return self._policy

    def choose(self, among: Iterable[Arm] | None = None) -> Arm:
        """An arm to play, from all of them or only from `among`."""
        self._lock.acquire()  # A `with` block would cost this and `update` a twentieth more.
        try:
            if among is None and (board := self._evidence.board) is not None:
                return self._arms[board.pick(self._dice.rng, self._dice.roll)]
            available = range(len(self._arms)) if among is None else self._available(among)
            return self._arms[self._evidence.pick(available, self._dice)]
        finally:
            self._lock.release()

    def update(self, arm: Arm, reward: float, *, at: float | None = None) -> None:
        """Learn from one reward. A bandit that forgets needs `at`: when the arm was played."""
        if type(reward) is bool:  # Arithmetic that mixes bools with floats is slow.
            reward = 1.0 if reward else 0.0
        elif type(reward) not in _PLAIN or not 0.0 <= reward <= 1.0:
            reward = require_between("a reward", reward, 0, 1)
        self._lock.acquire()
        try:
            known, position = self._evidence, self._positions[arm]
            if known.half_life is None:
                known.learn(position, reward, 1.0 - reward)
            else:
                at = _require_time(at)
                known.age(at)
                weight = known.weight(at)
                known.learn(position, weight * reward, weight * (1.0 - reward))
        except TypeError:
            raise UsageError(f"{arm!r} is not hashable, so it is not an arm") from None
        finally:
            self._lock.release()

    def update_many(
        self,
        arms: Sequence[Arm] | NDArray[Any],
        rewards: ArrayLike,
        *,
        at: ArrayLike | None = None,
    ) -> None:
        """Learn from a whole log, as `update` would from each of its rows, or from none of it."""
        values = require_all_between("rewards", rewards, 0, 1)
        with self._lock:
            known = self._evidence
            positions = self._positions.of_log(arms)
            if values.shape != positions.shape:
                raise UsageError(f"{len(positions)} arms need as many rewards, not {values.shape}")
            weights = None
            if known.half_life is not None and values.size:
                times = require_all_between("at", at, -_LATEST, _LATEST)
                if times.shape != values.shape:
                    raise UsageError(f"{len(values)} rewards need as many times, not {times.shape}")
                known.age(float(times.max()))
                weights = known.weight(times)
                values = values * weights
            plays = np.bincount(positions, weights).tolist()
            for position, won in enumerate(np.bincount(positions, values).tolist()):
                known.learn(position, won, max(plays[position] - won, 0.0))

    def tick(self, now: float) -> None:
        """Age the evidence to `now`, if this bandit forgets. Its clock never runs backwards."""
        with self._lock:
            self._evidence.age(_require_time(now))

    def beliefs(self, among: Iterable[Arm] | None = None) -> dict[Arm, Belief]:
        """What is known of each arm."""
        with self._lock:
            available = range(len(self._arms)) if among is None else self._available(among)
            return {self._arms[i]: self._evidence.rows[i].belief() for i in available}

    def counts(self) -> dict[Arm, tuple[float, float]]:
        """Each arm's successes and failures, as `fit_priors` takes them."""
        return {arm: (b.successes, b.failures) for arm, b in self.beliefs().items()}

    def probabilities(self, among: Iterable[Arm] | None = None) -> dict[Arm, float]:
        """Each arm's chance of being what `choose(among)` returns next."""
        beliefs = self.beliefs(among)
        return dict(zip(beliefs, checked_chances(self._policy, [*beliefs.values()]), strict=True))

    def add(self, arm: Arm, belief: Belief = Belief()) -> None:  # noqa: B008 (it is frozen)
        """Offer a new arm, or bring back a retired one with what was known of it."""
        if not isinstance(belief, Belief):
            raise UsageError(f"belief must be a Belief, not {belief!r}")
        with self._lock:
            self._name([*self._arms, arm])
            self._evidence = self._evidence.holding([*self._evidence.beliefs(), belief])

    def retire(self, arm: Arm) -> Belief:
        """Remove an arm, and return what was known of it."""
        with self._lock:
            (position,) = self._available([arm])
            beliefs = self._evidence.beliefs()
            belief = beliefs.pop(position)
            self._name(self._arms[:position] + self._arms[position + 1 :])
            self._evidence = self._evidence.holding(beliefs)
            return belief

    def to_json(self) -> str:
        """The whole state. The bandit that `from_json` makes of it goes on as this one would."""
        return saved.encode(self.__getstate__())

    @classmethod
    def from_json(
        cls, text: str | bytes, *, arms: Iterable[Arm] | None = None, policy: Policy | None = None
    ) -> Bandit[Arm]:
        """Load a saved bandit.

        JSON cannot hold code, so pass `arms` unless they are plain strings or numbers, and `policy`
        unless it is a built-in one.
        """
        state = saved.decode(text, arms, policy)
        bandit = cls.__new__(cls)
        try:
            bandit.__setstate__(state)
        except (ValueError, OverflowError) as error:
            raise InputError(f"this is not a saved bandit: {error}") from None
        return bandit

    def __getstate__(self) -> saved.Saved[Policy]:
        with self._lock:
            return saved.Saved(
                version=1,
                arms=self._arms,
                plain_arms=saved.are_plain(self._arms),
                beliefs=tuple(self._evidence.beliefs()),
                policy=self._policy,
                half_life=self._evidence.half_life,
                now=self._evidence.now,
                random=self._dice.place(),
            )

    def __setstate__(self, state: saved.Saved[Policy]) -> None:
        Bandit.__init__(self, state.arms, policy=state.policy)
        now = None if state.now is None else _require_time(state.now)
        self._evidence = Evidence(state.beliefs, state.policy, state.half_life, now)
        self._dice.resume(state.random)

    def __repr__(self) -> str:
        return f"Bandit({list(self._arms)!r}, policy={self._policy!r})"

    def _name(self, arms: Sequence[Arm]) -> None:
        try:
            positions = Positions((arm, position) for position, arm in enumerate(arms))
        except TypeError as error:
            raise UsageError(f"arms must be hashable: {error}") from None
        if not arms:
            raise UsageError("a bandit needs at least one arm")
        for position, arm in enumerate(arms):
            if positions[arm] != position:
                raise UsageError(f"{arm!r} cannot be an arm twice")
        self._arms, self._positions = tuple(arms), positions

    def _available(self, among: Iterable[Arm]) -> list[int]:
        """Sorted, so that a seeded choice does not depend on the order of a set."""
        try:
            available = sorted(set(map(self._positions.__getitem__, among)))
        except TypeError as error:
            raise UsageError(f"among must be a collection of hashable arms: {error}") from None
        if not available:
            raise UsageError("there is no arm to choose from")
        return available


def _require_time(at: object) -> float:
    if at is None:
        raise UsageError("a bandit with a half_life needs at=, the time when the arm was played")
    return require_between("a time", at, -_LATEST, _LATEST)
