"""Soft fibers: a gate κ: Context → Dist(K) picks an expert, and the expert picks an arm."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeAlias, TypeVar, runtime_checkable

import numpy as np

from sail_core.bandit.arguments import require_between, require_seed
from sail_core.errors import UsageError
from sail_core.theory import Dist

A = TypeVar("A")
C = TypeVar("C")
K = TypeVar("K")
R = TypeVar("R")

Gate: TypeAlias = Callable[[C], Dist[K] | Dist[K | None]]
"""From a context to each expert's chance of playing. The outcome `None` is silence."""


@runtime_checkable
class LearningGate(Protocol):
    """A gate with this method is told every reward. One without it stays frozen."""

    def update(self, context: Any, expert: Any, reward: float, /) -> None: ...


class Expert(Protocol[A]):
    """A bandit, such as `Bandit` or `Merged`. Several experts may share the same arms."""

    def choose(self) -> A: ...

    def update(self, arm: A, reward: float, /) -> None: ...

    def probabilities(self) -> Mapping[A, float]: ...


@dataclass(frozen=True, kw_only=True)
class Choice(Generic[C, K, A, R]):
    """One decision. Hand it back to `Soft.update` when its reward is known."""

    context: C
    expert: K
    arm: A
    role: R


class Soft(Generic[C, K, A, R]):
    """A mixture of experts, in which the role is a random variable derived from the arm.

    The gate draws from a stream of its own, so one that is certain leaves each expert to make
    exactly the draws that it would make alone.
    """

    def __init__(
        self,
        experts: Mapping[K, Expert[A]],
        *,
        gate: Gate[C, K],
        role: Callable[[A], R],
        seed: int | None = None,
    ) -> None:
        if not experts or None in experts:
            raise UsageError("a mixture needs an expert, and None is kept to mean silence")
        if not callable(gate) or not callable(role):
            raise UsageError("gate and role must be functions")
        self._experts, self._gate, self._role = dict(experts), gate, role
        # A child stream, in case an expert was given the same seed.
        self._rng = np.random.default_rng(require_seed(seed).spawn(1)[0])

    def choose(self, context: C) -> Choice[C, K, A, R] | None:
        """The arm to play, or `None` if the gate chose silence."""
        expert = self._consult(context).sample(self._rng.random())
        if expert is None:
            return None
        arm = self._experts[expert].choose()
        return Choice(context=context, expert=expert, arm=arm, role=self._role(arm))

    def update(self, choice: Choice[C, K, A, R], reward: float) -> None:
        """Teach the expert that played, and the gate if it learns."""
        reward = require_between("reward", reward, 0, 1)
        learner = self._gate if isinstance(self._gate, LearningGate) else None
        if learner is not None:
            # A context that the gate refuses must fail before the expert has learned from it.
            self._consult(choice.context)
        self._expert(choice.expert).update(choice.arm, reward)
        if learner is not None:
            learner.update(choice.context, choice.expert, reward)

    def arms(self, context: C) -> Dist[A | None]:
        """The distribution of the arm that `choose` would play."""

        def play(expert: K | None) -> dict[A | None, float]:
            if expert is None:
                return {None: 1}
            return dict(self._experts[expert].probabilities().items())

        return self._consult(context).bind(play)

    def roles(self, context: C) -> Dist[R | None]:
        """The distribution of that arm's role."""
        return self.arms(context).map(lambda arm: None if arm is None else self._role(arm))

    def _consult(self, context: C) -> Dist[Any]:
        chances = self._gate(context)
        if not isinstance(chances, Dist):
            raise UsageError(f"a gate must return a Dist, not {chances!r}")
        for expert in chances:
            if expert is not None:
                self._expert(expert)
        return chances

    def _expert(self, name: K) -> Expert[A]:
        if name not in self._experts:
            raise UsageError(f"{name!r} is not one of the experts, {list(self._experts)}")
        return self._experts[name]
