"""What other policies would have earned on the turns that one bandit spoke."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from msgspec import Struct

from sail_core.audit.ledger import Ledger
from sail_core.audit.offpolicy import Estimate, weigh, withheld
from sail_core.audit.outside.scores import PROXY, Marks
from sail_core.audit.sequential import Flags, Floats, past_mean
from sail_core.bandit import Policy
from sail_core.judge.engine.propensities import chances_under

_MAX_UNSUPPORTED = 0.01
"""The share of a policy's choices that may fall where the bot had next to no chance of going."""


class WhatIf(Struct, frozen=True, kw_only=True):
    """One policy's mean score for a spoken turn, by one measure."""

    policy: str
    measure: str
    """An outside judge, or "proxy" for the raw reward, with no background taken off."""
    estimate: Estimate


def what_if(
    ledger: Ledger, judges: Sequence[Marks], policies: Mapping[str, Policy]
) -> tuple[WhatIf, ...]:
    """For the policy as it ran, a uniform one, one for each arm, and the given `policies`."""
    rewards = ledger.spoken_rewards[np.arange(ledger.drawn.size), ledger.drawn]
    rows = ledger.heard & ~ledger.scheduled[ledger.drawn]
    if not rows.any():
        return ()
    measures = [_Measure(PROXY, ledger, rows, rewards, ledger.chances)]
    measures += [_Measure(m.series.label, ledger, rows, *m.against(ledger)) for m in judges]
    targets = list(_targets(ledger, policies))
    return tuple(
        WhatIf(policy=name, measure=measure.name, estimate=measure.estimate(target[rows]))
        for measure in measures
        for name, target in targets
    )


def _targets(ledger: Ledger, policies: Mapping[str, Policy]) -> Iterator[tuple[str, Floats]]:
    yield "as logged", ledger.chances
    yield "uniform", ledger.offered / ledger.offered.sum(axis=1, keepdims=True)
    arms = np.array([arm for arm, _ in ledger.columns])
    for arm in dict.fromkeys(arms[~ledger.scheduled]):
        always = ledger.offered & (arms == arm)
        # Where the arm found no focus, the bot does as it did.
        yield f"always {arm}", np.where(always.any(axis=1, keepdims=True), always, ledger.chances)
    for name, policy in policies.items():
        chances = chances_under(policy, (draw.fired for draw in ledger.draws))
        yield name, ledger.spread(chance for row in chances for chance in row)


class _Measure:
    """Scores for some of the spoken turns, and each arm's chance of being drawn and scored."""

    def __init__(
        self, name: str, ledger: Ledger, rows: Flags, values: Floats, chances: Floats
    ) -> None:
        self.name = name
        drawn, values, self._chances = ledger.drawn[rows], values[rows], ledger.chances[rows]
        played = np.arange(drawn.size), drawn
        joint = chances[rows][played].clip(min=1e-12)
        self._scored = np.isfinite(values)
        # A judge may miss some of its sample, and the scores that it did give stand in for those.
        coverage = np.mean(self._scored * self._chances[played] / joint)
        self._propensities = np.where(self._scored, joint * coverage, 1.0)
        self._drawn, self._values = drawn, np.nan_to_num(values)
        own = drawn[:, None] == np.arange(len(ledger.columns))
        self._model = past_mean(np.where(own, values[:, None], np.nan))

    def estimate(self, target: Floats) -> Estimate:
        # An arm that the bot all but never plays leaves no trace, not even in the effective size.
        unseen = self._chances * len(target) < 1
        if not self._scored.any() or (target * unseen).sum(axis=1).mean() > _MAX_UNSUPPORTED:
            return withheld()
        return weigh(
            weights=self._scored * target[np.arange(len(target)), self._drawn] / self._propensities,
            rewards=self._values,
            predicted=self._model[np.arange(len(target)), self._drawn],
            direct=(target * self._model).sum(axis=1),
        )
