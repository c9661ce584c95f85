"""Morphisms of theories of moves, against the GAT kernel and a direct definition."""

from hypothesis import given, settings
from hypothesis import strategies as st

from sail_core.errors import UsageError
from sail_core.theory import Morphism
from sail_core.theory.gat import Interpretation, Proved, Refuted
from sail_core.theory.presentation import arm_constant, gat_of, role_constant
from tests.theory.theories import theory

SOURCE = theory("Source", a="x y", b="x y", c="x")
TARGET = theory("Target", a="x y", d="x", e="x y")
POINT = theory("Point", a="x")
SOURCE_GAT, TARGET_GAT = gat_of(SOURCE), gat_of(TARGET)

maps = st.fixed_dictionaries(dict.fromkeys(SOURCE.moves, st.sampled_from(TARGET.moves)))


def accepted(moves):
    try:
        return Morphism(source=SOURCE, target=TARGET, moves=moves)
    except UsageError:
        return None


@given(maps)
def test_a_map_is_refused_exactly_when_a_move_leaves_its_fellows_and_joins_strangers(moves):
    def crosses(move):
        others = [(m.role is move.role, moves[m].role is moves[move].role) for m in moves]
        return (True, False) in others and (False, True) in others

    assert (accepted(moves) is None) == any(map(crosses, moves))


@settings(deadline=None, max_examples=50)
@given(maps)
def test_the_kernel_proves_exactly_the_maps_that_split_no_fiber(moves):
    base = {move.role: image.role for move, image in moves.items()}
    images = {role_constant(role): role_constant(image) for role, image in base.items()}
    images |= {arm_constant(m.role, m.arm): arm_constant(n.role, n.arm) for m, n in moves.items()}
    verdict = Interpretation.of(SOURCE_GAT, TARGET_GAT, images).check()
    if all(base[move.role] is image.role for move, image in moves.items()):
        assert verdict == Proved()
        assert accepted(moves)
    else:
        assert isinstance(verdict, Refuted)


@given(
    maps.map(accepted).filter(bool),
    st.dictionaries(st.sampled_from(SOURCE.moves), st.integers(0, 10**6)),
)
def test_pushing_counts_loses_nothing_and_respects_composition(morphism, counts):
    collapse = Morphism(source=TARGET, target=POINT, moves=lambda move: POINT.moves[0])
    pushed = morphism.push(counts)
    for image in TARGET.moves:
        assert pushed.get(image, 0) == sum(n for m, n in counts.items() if morphism(m) == image)
    assert morphism.then(collapse).push(counts) == collapse.push(pushed)
    assert Morphism(source=SOURCE, target=SOURCE).push(counts) == counts
