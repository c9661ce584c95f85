"""Which maps between theories of moves are accepted, and what travels along them."""

import pytest

from sail_core.errors import UsageError
from sail_core.theory import SAIL_THEORY, Morphism, wire
from tests.theory.theories import ASKER, DRIVER, EXTENDED, theory

RENAMED = theory("Renamed", tutor="a b c d", mentor="e f g")
MERGED = theory("Merged", teacher="a b c d e f g")
SPLIT = theory("Split", quizzer="a b", prober="c d", mentor="e f g")


def in_order(source, target):
    return Morphism(
        source=source, target=target, moves=dict(zip(source.moves, target.moves, strict=True))
    )


def refusal(build, *args, **options):
    with pytest.raises(UsageError) as caught:
        build(*args, **options)
    return str(caught.value)


@pytest.mark.parametrize("target", [RENAMED, MERGED, SPLIT], ids=lambda target: target.name)
def test_renaming_merging_and_splitting_are_accepted(target):
    morphism = in_order(SAIL_THEORY, target)
    assert (morphism.source, morphism.target) == (SAIL_THEORY, target)
    assert tuple(map(morphism, SAIL_THEORY.moves)) == target.moves


def test_a_move_left_out_keeps_its_wire_names():
    old, new = theory("Old", tutor="quiz probe hint"), theory("New", tutor="hint ask")
    quiz, probe, hint = old.moves
    ask = new.decode("tutor", "ask")
    morphism = Morphism(source=old, target=new, moves={quiz: ask, probe: ask})
    assert morphism(hint) == new.decode("tutor", "hint")
    assert morphism.push({quiz: 2, probe: 0.5, hint: 7}) == {ask: 2.5, morphism(hint): 7}


def test_a_theory_includes_into_its_extension():
    assert wire(Morphism(source=SAIL_THEORY, target=EXTENDED)(ASKER.moves[1])) == (
        "asker",
        "retrieval-practice",
    )


def test_a_permutation_of_the_flattened_moves_names_the_one_that_crosses():
    moves = SAIL_THEORY.moves
    rotated = dict(zip(moves, moves[1:] + moves[:1], strict=True))
    assert refusal(Morphism, source=SAIL_THEORY, target=SAIL_THEORY, moves=rotated) == (
        "asker/desirable-difficulty crosses fibers: it goes to "
        "discourseDriver/marking-critical-features, "
        "apart from the rest of its own fiber and among the moves of another"
    )


def test_the_stray_is_blamed_and_not_the_moves_that_stayed():
    most_leave = dict.fromkeys(ASKER.moves[1:], DRIVER.moves[0])
    most_leave |= dict.fromkeys(DRIVER.moves[1:], ASKER.moves[0])
    message = refusal(Morphism, source=SAIL_THEORY, target=SAIL_THEORY, moves=most_leave)
    assert message.startswith("discourseDriver/reduction-in-degrees-of-freedom crosses")

    renamed = in_order(SAIL_THEORY, RENAMED)
    swap = {ASKER.moves[2]: DRIVER.moves[1], DRIVER.moves[1]: ASKER.moves[2]}
    message = refusal(
        Morphism, source=SAIL_THEORY, target=RENAMED, moves=lambda m: renamed(swap.get(m, m))
    )
    assert message.startswith("asker/metacognitive-calibration crosses")


def test_composites_are_checked_so_that_two_steps_cannot_smuggle_a_move_across():
    merge = in_order(SAIL_THEORY, MERGED)
    composite = merge.then(in_order(MERGED, SPLIT))
    assert (composite.source, composite.target) == (SAIL_THEORY, SPLIT)
    assert tuple(map(composite, SAIL_THEORY.moves)) == SPLIT.moves
    recut = in_order(MERGED, theory("Recut", tutor="a b c", mentor="d e f g"))
    assert refusal(merge.then, recut).startswith("asker/desirable-difficulty crosses")


def test_mistakes_are_named():
    ask, stranger = ASKER.moves[0], MERGED.moves[0]
    same = {"source": SAIL_THEORY, "target": SAIL_THEORY}
    assert refusal(Morphism, source=SAIL_THEORY, target=MERGED) == (
        "Merged has no asker/generation-effect; say which move it becomes"
    )
    assert refusal(Morphism, **same, moves={ask: stranger}) == (
        f"asker/generation-effect goes to {stranger!r}, not a move of SAIL"
    )
    foreign = f"{stranger!r} is not a move of SAIL"
    assert refusal(Morphism, **same, moves={stranger: ask}) == foreign
    assert refusal(Morphism(**same).push, {stranger: 1}) == foreign
