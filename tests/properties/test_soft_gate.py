"""The soft regime's limits: the guard cascade at one end, and the hard quotient at the other."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sail_core.bandit import Bandit
from sail_core.growth import LinearGate, Merged, Soft, guard_gate
from sail_core.theory import SAIL_THEORY, AskerMove, Dist, Role, fires, scheduled_arm
from tests.properties.test_theory import states, thresholds

quick = settings(deadline=None, max_examples=40)
seeds = st.integers(0, 2**32)
rewards = st.floats(0, 1)
coordinates = st.tuples(st.floats(-1, 1), st.floats(-1, 1))


def role_bandits(seed):
    return {f.role: Bandit(f.sampled, seed=seed + i) for i, f in enumerate(SAIL_THEORY.fibers)}


@quick
@given(thresholds, st.lists(st.tuples(states, rewards), min_size=5, max_size=15), seeds)
def test_gated_by_the_guards_it_is_the_cascade_with_per_role_bandits(limits, history, seed):
    schedules = {move: Bandit([move]) for f in SAIL_THEORY.fibers for move in f.scheduled}
    experts = role_bandits(seed) | schedules
    soft = Soft(experts, gate=guard_gate(SAIL_THEORY, limits), role=lambda move: move.role)
    cascade = role_bandits(seed)

    for state, reward in history:
        role, override, choice = (
            fires(state, limits),
            scheduled_arm(state, limits),
            soft.choose(state),
        )
        if role is None:
            assert choice is None
            continue
        move = AskerMove(arm=override) if override else cascade[role].choose()
        assert (choice.role, choice.arm) == (role, move)
        soft.update(choice, reward)
        if not override:
            cascade[role].update(move, reward)

    assert soft.roles(state) == Dist.certain(role)
    assert all(experts[role].probabilities() == cascade[role].probabilities() for role in Role)


@quick
@given(
    st.lists(coordinates, min_size=1, max_size=6),
    st.lists(st.tuples(coordinates, rewards), min_size=5, max_size=10),
    seeds,
)
def test_with_one_expert_it_is_the_hard_quotient_of_one_merged_space(points, history, seed):
    def space():
        anchors = {Role.ASKER: (1, 0), Role.DISCOURSE_DRIVER: (-1, 0)}
        return Merged(dict(enumerate(points)), anchors=anchors, seed=seed)

    expert, merged = space(), space()
    soft = Soft({"all": expert}, gate=LinearGate(["all"], features=list), role=expert.role)

    for context, reward in history:
        choice, arm = soft.choose(context), merged.choose()
        assert (choice.arm, choice.role) == (arm, merged.role(arm))
        soft.update(choice, reward)
        merged.update(arm, reward)

    assert soft.roles(context) == pytest.approx(dict(merged.probabilities().map(merged.role)))


@quick
@given(st.lists(st.tuples(coordinates, st.sampled_from("ab"), rewards), min_size=1), coordinates)
def test_as_it_cools_the_learned_gate_hardens_into_a_partition_of_contexts(history, context):
    def gate(temperature):
        learned = LinearGate("ab", features=list, temperature=temperature)
        for lesson in history:
            learned.update(*lesson)
        return learned(context)

    warm = gate(1)
    assume(abs(warm["a"] - warm["b"]) > 1e-6)
    (winner,) = gate(0)
    chances = [dist[winner] for dist in (warm, gate(0.1), gate(0.01), gate(1e-9))]
    assert chances == sorted(chances)
    assert chances[0] > 0.5
    assert chances[-1] == pytest.approx(1)
