"""A bandit's whole state as JSON."""

import json
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Struct

from sail_core.bandit.belief import Belief
from sail_core.bandit.protocol import CustomPolicy, Policy, PolicyRecord, record_of, require_policy
from sail_core.errors import InputError, UsageError

P = TypeVar("P")


class Saved(Struct, Generic[P], frozen=True, kw_only=True, forbid_unknown_fields=True):
    """All that a bandit's future depends on."""

    version: Literal[1]
    arms: tuple[Any, ...]
    plain_arms: bool
    """Whether JSON gives the arms back as they were. It does not for enums, tuples or records."""
    beliefs: tuple[Belief, ...]
    policy: P
    """The policy itself in memory, and its record in JSON."""
    half_life: float | None
    now: float | None
    random: tuple[str, str]
    """PCG64's state and increment in hexadecimal, since many JSON readers round 128-bit numbers."""


def are_plain(arms: Iterable[object]) -> bool:
    return all(type(arm) in (str, int, float, bool, type(None)) for arm in arms)


def encode(saved: Saved[Policy]) -> str:
    """JSON that `decode` can read, or an error now rather than when it is too late."""
    names = list(_by_json(saved.arms))
    return msgspec.json.encode(
        msgspec.structs.replace(
            saved, arms=tuple(map(msgspec.Raw, names)), policy=record_of(saved.policy)
        )
    ).decode()


def decode(
    text: str | bytes, arms: Iterable[Hashable] | None, policy: Policy | None
) -> Saved[Policy]:
    """Read saved JSON. Each saved arm becomes the one of `arms` that is written the same way."""
    try:
        # From bytes, `json` accepts the byte-order mark that some editors add.
        fields = json.loads(text.encode() if isinstance(text, str) else text)
        saved: Saved[Any] = msgspec.convert(fields, Saved[PolicyRecord])
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not a saved bandit: {error}") from None
    if len(saved.arms) != len(saved.beliefs):
        raise InputError("this is not a saved bandit: it needs one belief for each arm")
    if policy is not None:
        saved = msgspec.structs.replace(saved, policy=require_policy(policy))
    elif isinstance(saved.policy, CustomPolicy):
        raise UsageError(f"this bandit's policy was a {saved.policy.kind}: pass it as policy=")
    if arms is None:
        if not saved.plain_arms:
            raise UsageError("this bandit's arms are not strings or numbers: pass them as arms=")
        return saved
    known = _by_json(list(dict.fromkeys(arms)))
    try:
        return msgspec.structs.replace(saved, arms=tuple(known[_json(a)] for a in saved.arms))
    except KeyError as error:
        raise UsageError(f"the saved arm {error.args[0]} is missing from arms=") from None


def _by_json(arms: Sequence[Hashable]) -> dict[str, Hashable]:
    known = {_json(arm): arm for arm in arms}
    if len(known) < len(arms):
        raise UsageError("two arms look the same in JSON, so they could not be told apart")
    return known


def _json(arm: object) -> str:
    try:
        builtins = msgspec.to_builtins(arm, order="deterministic")
        return json.dumps(builtins, sort_keys=True, allow_nan=False)
    except (TypeError, ValueError):
        raise UsageError(f"the arm {arm!r} cannot be written as JSON") from None
