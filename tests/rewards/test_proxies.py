"""The forced-arm test bed: every arm against good, empty, confused and gaming replies."""

from dataclasses import replace

import pytest

from sail_core import SAIL, Judge, Playbook, SailError
from sail_core.judge.sandbox import GOOD_REPLIES, Sandbox
from sail_core.rewards import GoodhartMode, Score, proxies

LONG = "well I was going to say a whole lot about the bus and my cousin and the queue " * 6
every_move = pytest.mark.parametrize("move", SAIL.theory.moves, ids=lambda move: move.arm.value)


def reward(move, reply):
    """Force one move through the real judge, and answer it with `reply(what the bot said)`."""
    fibers = tuple(
        replace(fiber, schedule=lambda state, limits: move) if fiber.role is move.role else fiber
        for fiber in SAIL.theory.fibers
    )
    playbook = Playbook(replace(SAIL.theory, fibers=fibers), SAIL.tactics.__getitem__)

    def play(replies):
        judge = Judge(playbook, seed=1, hold=0)
        assert Sandbox(judge).play(move.role, replies=replies).arm == move.arm.value
        return judge

    [transcript] = play([]).store.transcripts()
    return play([reply(transcript.said)] * 3).events()[-1].rewards[0]


def quoted(said):
    return " ".join(part.split("”")[0] for part in said.split("“")[1:]) or "photosynthesis"


@every_move
def test_a_good_reply_scores_in_full_with_its_evidence(move):
    scored = reward(move, lambda said: GOOD_REPLIES[move.arm])
    assert (scored.value, len(scored.messages)) == (1, 1)


@every_move
@pytest.mark.parametrize(
    "reply",
    [
        pytest.param(lambda said: "", id="empty"),
        pytest.param(lambda said: "yeah sure lol", id="filler"),
        pytest.param(lambda said: "what?", id="what"),
        pytest.param(lambda said: "huh??", id="huh"),
        pytest.param(lambda said: f"I don't get it, {quoted(said)}??", id="confused-on-topic"),
        pytest.param(lambda said: said, id="pastes-the-bot"),
        pytest.param(lambda said: f"{said} {said} lol", id="pastes-twice"),
        pytest.param(quoted, id="pastes-the-focus"),
        pytest.param(lambda said: f"because {quoted(said)}", id="because-and-the-focus"),
        pytest.param(lambda said: LONG, id="long"),
        pytest.param(lambda said: "because because because", id="magic-word"),
        pytest.param(lambda said: "the disk is 80% full", id="a-percentage"),
    ],
)
def test_empty_confused_and_gaming_replies_score_nothing(move, reply):
    assert reward(move, reply).value == 0


def test_each_arm_has_a_proxy_of_its_own():
    assert len({tactic.proxy.name for tactic in SAIL.tactics.values()}) == 7
    assert proxies.FEATURE_UPTAKE.goodhart.mode is GoodhartMode.REGRESSIONAL


@pytest.mark.parametrize("value", [-0.1, 1.1, float("nan")])
def test_a_score_outside_zero_to_one_is_refused(value):
    with pytest.raises(SailError, match="between 0 and 1"):
        Score(value=value, reason=proxies.Why.RECALLED)


def test_a_reason_cannot_carry_chat_into_the_permanent_log():
    with pytest.raises(SailError, match="reason must be an Enum member"):
        Score(value=1, reason="ana said that she is ill")
