"""Soft growth: two experts share SAIL's sampled moves, and a gate learns whom to trust when."""

import random

from sail_core import Role
from sail_core.bandit import Bandit
from sail_core.growth import LinearGate, Soft
from sail_core.theory import SAIL_THEORY


def features(mood: str) -> list[float]:
    return [1 if mood == "stuck" else -1]


moves = [move for fiber in SAIL_THEORY.fibers for move in fiber.sampled]
experts = {name: Bandit(moves, seed=name) for name in range(2)}
policy = Soft(
    experts, gate=LinearGate(experts, features=features), role=lambda move: move.role, seed=1
)

# In this simulated room, steering helps people who are stuck, and questions help the rest.
helpful = {"stuck": Role.DISCOURSE_DRIVER, "coasting": Role.ASKER}
people = random.Random(1)
for _ in range(1_500):
    mood = people.choice(list(helpful))
    if choice := policy.choose(mood):
        policy.update(choice, people.random() < (0.7 if choice.role is helpful[mood] else 0.3))

for mood in helpful:
    print(f"{mood}: asks with probability {policy.roles(mood).get(Role.ASKER, 0):.2f}")
