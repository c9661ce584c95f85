"""Fiber-merging growth: 100 arms in one plane, where the role follows from the point chosen."""

import random
from collections import Counter
from itertools import product

from sail_core import Role
from sail_core.growth import Merged

# An arm is how much a turn asks rather than steers, and how much it demands, each from 0 to 9.
points = {arm: arm for arm in product(range(10), repeat=2)}
bandit = Merged(points, anchors={Role.DISCOURSE_DRIVER: (0, 5), Role.ASKER: (9, 5)}, seed=1)

people = random.Random(1)
roles: Counter[str] = Counter()
for _ in range(500):
    asks, demands = arm = bandit.choose()
    # This simulated room answers best to easy questions.
    bandit.update(arm, people.random() < 0.35 + 0.04 * asks - 0.03 * demands)
    roles[bandit.role(arm).value] += 1

chances = bandit.probabilities()
print("roles played:", dict(roles))
print("likeliest arm:", max(chances, key=chances.__getitem__))
