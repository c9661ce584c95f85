"""Strategies for states, thresholds, histories and chats."""

from datetime import timedelta

from hypothesis import strategies as st

from sail_core.judge import Message, Playbook
from sail_core.testing.conversation import SENTENCES, START
from sail_core.testing.learner import learner_of
from sail_core.theory import AnyMove, Case, RoomState, Theory, Thresholds
from sail_core.theory.laws import History

# Small numbers meet the thresholds often, and large ones are still tried.
_COUNTS = st.integers(0, 20) | st.integers(min_value=0)


def thresholds() -> st.SearchStrategy[Thresholds]:
    return st.builds(
        Thresholds,
        ask_after_no_question=_COUNTS,
        speak_every=_COUNTS,
        desirable_difficulty_every=_COUNTS.map(lambda count: count + 1),
    )


def room_states(theory: Theory[AnyMove]) -> st.SearchStrategy[RoomState]:
    """Any counters, with any of the theory's roles triggered."""
    return st.builds(
        RoomState,
        msgs_since_question=_COUNTS,
        msgs_since_reply=_COUNTS,
        asker_fire_count=_COUNTS,
        triggered=st.frozensets(st.sampled_from([fiber.role.value for fiber in theory.fibers])),
    )


def histories(theory: Theory[AnyMove]) -> st.SearchStrategy[History]:
    """Moves of the theory, each with a reward."""
    return st.lists(st.tuples(st.sampled_from(theory.moves), st.floats(0, 1)), max_size=12)


def cases(playbook: Playbook[AnyMove]) -> st.SearchStrategy[Case]:
    """Points at which to try the laws, with a real judge as the learner."""
    return st.builds(
        Case,
        theory=st.just(playbook.theory),
        state=room_states(playbook.theory),
        limits=thresholds(),
        history=histories(playbook.theory),
        learner=st.just(learner_of(playbook.theory)),
    )


@st.composite
def chats(draw: st.DrawFn, *, max_size: int = 80) -> list[Message]:
    """One room's messages in order: claims, questions, chatter, and any text at all."""
    at, messages = START, []
    for number in range(draw(st.integers(0, max_size))):
        at += timedelta(seconds=draw(st.sampled_from([60, 0, 5, 900, 86_400])))
        author = draw(st.sampled_from(["ana", "ben", "cho", "dee"]))
        text = draw(st.sampled_from(SENTENCES) | st.text(max_size=40))
        messages.append(Message(room="room", id=str(number), author=author, text=text, at=at))
    return messages
