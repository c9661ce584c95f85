"""What makes something a policy, and how one is written down in a log or a saved bandit."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Protocol, TypeAlias, TypeGuard, get_args, runtime_checkable

import numpy as np
from msgspec import Struct

from sail_core.bandit.arguments import require_all_between
from sail_core.bandit.belief import Belief
from sail_core.bandit.policies import KLUCB, UCB1, EpsilonGreedy, OptimisticGittins, Thompson
from sail_core.errors import UsageError


@runtime_checkable
class Policy(Protocol):
    """A rule that chooses an arm from what is believed of each.

    Any object with these two methods will do. Both should depend only on their arguments, so that
    a seeded run can be repeated and the logged chances are true.
    """

    def pick(self, beliefs: Sequence[Belief], rng: np.random.Generator, /) -> int:
        """The position of the chosen arm. All randomness comes from `rng`."""

    def probabilities(self, beliefs: Sequence[Belief], /) -> Sequence[float]:
        """The chance that `pick` returns each position."""


class CustomPolicy(Struct, frozen=True, kw_only=True, tag_field="name", tag="custom"):
    """The record of a user's own policy. It can name the policy, but cannot run it."""

    kind: str
    """The module and name of the policy's class."""


BuiltIn: TypeAlias = Thompson | UCB1 | KLUCB | EpsilonGreedy | OptimisticGittins
PolicyRecord: TypeAlias = BuiltIn | CustomPolicy

_BUILT_IN = frozenset(get_args(BuiltIn))


def is_built_in(policy: object) -> TypeGuard[BuiltIn]:
    """Whether this is one of the library's policies. A subclass is not, as it may differ."""
    return type(policy) in _BUILT_IN


def record_of(policy: Policy) -> PolicyRecord:
    """A hashable value that can be stored in place of the policy. A built-in one is its own.

    >>> record_of(Thompson(floor=0.1))
    Thompson(floor=0.1)
    """
    if is_built_in(policy):
        return policy
    return CustomPolicy(kind=f"{type(policy).__module__}.{type(policy).__qualname__}")


def require_policy(policy: object) -> Policy:
    """Refuse anything but a policy, such as a policy's class."""
    if isinstance(policy, type) or not isinstance(policy, Policy):
        raise UsageError(
            "policy must be an object with pick and probabilities methods, "
            f"such as Thompson(), not {policy!r}"
        )
    return policy


def checked_pick(policy: Policy, beliefs: Sequence[Belief], rng: np.random.Generator) -> int:
    """`policy.pick`, with an error if the answer is not the position of an arm."""
    position = policy.pick(beliefs, rng)
    if not isinstance(position, Integral) or not 0 <= int(position) < len(beliefs):
        raise UsageError(
            f"{type(policy).__name__}.pick must return a position from 0 to {len(beliefs) - 1}, "
            f"not {position!r}"
        )
    return int(position)


def checked_chances(policy: Policy, beliefs: Sequence[Belief]) -> tuple[float, ...]:
    """`policy.probabilities`, with an error if the answer is not a distribution over the arms."""
    method = f"{type(policy).__name__}.probabilities"
    chances = require_all_between(method, policy.probabilities(beliefs), 0, 1 + 1e-9)
    if chances.shape != (len(beliefs),) or not math.isclose(chances.sum(), 1, abs_tol=1e-5):
        raise UsageError(
            f"{method} must return {len(beliefs)} chances that sum to 1, not {chances.tolist()}"
        )
    return tuple(chances.tolist())


def batch_chances(policy: Policy, decisions: Iterable[Sequence[Belief]]) -> list[tuple[float, ...]]:
    """Any policy's probabilities for many decisions. Built-in policies work them out together."""
    if is_built_in(policy):
        return policy.batch_probabilities(decisions)
    return [checked_chances(policy, beliefs) for beliefs in decisions]
