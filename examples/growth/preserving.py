"""Fiber-preserving growth: SAIL's roles and guards, with 50 arms in each fiber."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from enum import Enum
from itertools import cycle, islice

from sail_core import SAIL, Judge, Message, Playbook, Role
from sail_core.theory import AnyMove, Fiber, Theory

ARMS = 50


@dataclass(frozen=True)
class Variant:
    role: Enum
    arm: Enum
    original: AnyMove


def widen(fiber: Fiber[AnyMove]) -> Fiber[AnyMove]:
    """Keep the schedule, and fill the rest of the fiber with variants of the sampled moves."""
    originals = list(islice(cycle(fiber.sampled), ARMS - len(fiber.scheduled)))
    names = [f"{move.arm.value}-{i}" for i, move in enumerate(originals)]
    arms = Enum("arms", {name: name for name in names})
    variants = (Variant(fiber.role, arm, move) for arm, move in zip(arms, originals, strict=True))
    return replace(fiber, sampled=tuple(variants))


WIDE = Playbook(
    Theory(
        name="wide",
        fibers=tuple(map(widen, SAIL.theory.fibers)),
        guards=SAIL.theory.guards,
        profile={Role.ASKER: (ARMS - 1, 1), Role.DISCOURSE_DRIVER: (ARMS, 0)},
    ),
    # Each variant borrows its original's tactic. A real one would have its own wording or focus.
    lambda move: SAIL.tactics[move.original if isinstance(move, Variant) else move],
)

if __name__ == "__main__":
    judge = Judge(WIDE, seed=1, hold=0)
    lines = cycle(["ok", "right", "I think ferns always outgrow mosses", "mm"])
    for i, text in enumerate(islice(lines, 8)):
        at = datetime(2026, 1, 5, tzinfo=UTC) + timedelta(minutes=i)
        message = Message(room="botany", id=str(i), author=f"person{i % 3}", text=text, at=at)
        if turn := judge.observe(message):
            print(f"{turn.move.arm.value}, of {len(WIDE.theory.moves)} moves: {turn.text}")
