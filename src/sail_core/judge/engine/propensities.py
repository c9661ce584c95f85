"""The probabilities of many logged draws at once, which is far quicker than one by one."""

from collections import defaultdict
from collections.abc import Iterable

from sail_core.bandit import CustomPolicy, Policy, batch_chances
from sail_core.judge.engine.events import Fired


def chances_under(policy: Policy, fires: Iterable[Fired]) -> list[tuple[float, ...]]:
    """The chance that a policy gives each option of each fire, from what was known then."""
    return batch_chances(policy, ([each.belief for each in fired.options] for fired in fires))


def chances_of(fires: Iterable[Fired]) -> dict[str, tuple[float, ...]]:
    """For each turn's id, its options' chances under the policy that drew it."""
    found, by_policy = {}, defaultdict(list)
    for fired in fires:
        if isinstance(fired.policy, CustomPolicy):
            found[fired.turn] = tuple(fired.probabilities().values())
        else:
            by_policy[fired.policy].append(fired)
    for policy, group in by_policy.items():
        found.update(zip((each.turn for each in group), chances_under(policy, group), strict=True))
    return found
