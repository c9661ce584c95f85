"""Outside scores never reach the bot, and α does not depend on how a table is laid out."""

from itertools import cycle

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sail_core import Judge, Role
from sail_core.audit import (
    THINKING,
    Log,
    OutsideJudge,
    ScoreTable,
    Scoring,
    audit,
    krippendorff_alpha,
    marked,
    rescore,
    score,
    to_html,
)
from sail_core.audit.agreement import LEVELS
from sail_core.judge.sandbox import GOOD_REPLIES, Sandbox


class Witness(Judge):
    """Notes all that a bot could see after each message."""

    def observe(self, message):
        turn = super().observe(message)
        said = turn and (turn.id, turn.move, turn.text, turn.prompt)
        self.seen.append((said, self.beliefs(message.room), self.explain(message.room)))
        return turn


def witness(seed):
    judge = Witness(seed=seed)
    judge.seen = []
    return judge, Sandbox(judge, lift=dict.fromkeys(GOOD_REPLIES, 0.5), seed=seed)


@settings(max_examples=10)
@given(
    seed=st.integers(0, 2**32),
    roles=st.lists(st.sampled_from(Role), min_size=2, max_size=5),
    values=st.lists(st.floats(0, 1) | st.floats(), min_size=1),
    rate=st.sampled_from([0.1, 0.5, 1]),
)
def test_a_judge_acts_and_learns_the_same_whatever_the_outside_scores(seed, roles, values, rate):
    (alone, quiet), (watched, busy) = witness(seed), witness(seed)
    answers = cycle(values)
    outsider = OutsideJudge(name="any", score=lambda *_: next(answers), live=False)
    scoring = Scoring(judges=["any", "mock"], rate=rate, seed=seed)
    with ScoreTable() as table:
        for role in roles:
            quiet.play(role)
            turn = busy.play(role).turn
            log = Log.of(watched.store)
            score(log, table, scoring, judges=[outsider])
            table.add(marked(log, {turn: seed % 5}, judge="quiz", rubric=THINKING))
            to_html(audit(log, table.scores()), log)
            rescore(log, watched.playbook)
        assert len(table.scores()) >= len(roles)
    assert watched.seen == alone.seen
    assert watched.events() == alone.events()


marks = st.sampled_from([0.0, 1.0, 2.0, 3.5, np.nan])


@given(
    scores=arrays(float, st.tuples(st.integers(2, 200), st.integers(2, 3)), elements=marks),
    level=st.sampled_from(LEVELS),
    seed=st.integers(0, 99),
)
def test_alpha_ignores_order_units_and_idle_judges(scores, level, seed):
    assume((np.isfinite(scores).sum(axis=1) >= 2).any())
    rng = np.random.default_rng(seed)
    idle = np.full((len(scores), 5), np.nan)
    same = rng.permuted(rng.permutation(np.hstack([scores * 3, idle])), axis=1)
    expected = pytest.approx(krippendorff_alpha(scores, level), abs=1e-9, nan_ok=True)
    assert krippendorff_alpha(same, level) == expected
