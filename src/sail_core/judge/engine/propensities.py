"""The probabilities of many logged draws at once, which is far quicker than one by one."""

from collections import defaultdict
from collections.abc import Iterable

from sail_core.bandit import Policy
from sail_core.judge.engine.events import Fired


def chances_under(policy: Policy, fires: Iterable[Fired]) -> list[tuple[float, ...]]:
    """The chance that a policy gives each option of each fire, from what was known then."""
    return policy.batch_probabilities([each.belief for each in fired.options] for fired in fires)


def chances_of(fires: Iterable[Fired]) -> dict[str, tuple[float, ...]]:
    """For each turn's id, its options' chances under the policy that drew it."""
    by_policy = defaultdict(list)
    for fired in fires:
        by_policy[fired.policy].append(fired)
    return {
        fired.turn: chances
        for policy, group in by_policy.items()
        for fired, chances in zip(group, chances_under(policy, group), strict=True)
    }
