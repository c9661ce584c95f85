"""An artifact at work inside a judge."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from msgspec import structs

from sail_core import SAIL, DiscourseArm, DiscourseMove, Judge, Message
from sail_core.distill import Distilled
from sail_core.judge import requests
from sail_core.readers import default_reader
from sail_core.rewards import Claim, Score
from sail_core.rewards.proxies import Why
from sail_core.roles import SynthesizerRole, synthesizer
from tests.distill.test_live import ANSWER, QUESTION, counting

START = datetime(2026, 1, 5, tzinfo=UTC)
POINTS = [
    "I think hard water is the reason that kettles fur up with limescale.",
    "Water boils at a lower temperature on a mountain.",
    "A heating element turns electrical energy into heat.",
    "Metal conducts heat better than plastic does.",
    "Steam carries more energy than boiling water.",
    "I think limescale forms when chalk comes out of heated water.",
]


class Credulous:
    """The default reader, taking every text for a claim and withholding none."""

    name = "credulous"

    def read(self, text):
        reading = default_reader().read(text)
        return structs.replace(reading, withheld=None, claim=text, clarity=1.0, substance=1.0)


def message(number, text):
    at = START + timedelta(minutes=number)
    return Message(room="r", id=str(number), author=f"person {number}", text=text, at=at)


def lines(live, *texts):
    rules = Judge(reader=live.reader(Credulous())).rules
    return [requests.hearing(rules, message(*each)).line for each in enumerate(texts)]


def test_a_stored_profile_scores_as_its_text_does_and_runs_no_model(fitted, hashing):
    live = Distilled(fitted.artifact, encoder=(spy := counting(hashing)))
    question, answer = lines(live, QUESTION, ANSWER)
    spy.texts.clear()
    score = live.score(question, answer)
    assert spy.texts == []
    assert score == pytest.approx(live.score(QUESTION, ANSWER), abs=0.01)


def test_a_withheld_text_gets_no_profile(live):
    assert live.reader().read("my password is hunter2, call 07700 900123").extra == b""


@pytest.mark.parametrize(("threshold", "speaks"), [(0.05, True), (1.0, False)])
def test_it_tells_the_synthesizer_what_is_related(edited, hashing, threshold, speaks):
    live = Distilled.load(edited(["threshold"], threshold), encoder=(spy := counting(hashing)))
    playbook = SAIL.extend(synthesizer(related=live.related))
    judge = Judge(playbook, reader=live.reader(Credulous()), seed=1, hold=0)
    spy.texts.clear()
    turns = [judge.observe(message(*each)) for each in enumerate(POINTS)]
    assert any(turn.move.role is SynthesizerRole.SYNTHESIZER for turn in turns if turn) == speaks
    assert spy.texts == POINTS


def test_only_related_replies_earn_uptake(live):
    move = DiscourseMove(arm=DiscourseArm.DIRECTION_MAINTENANCE)
    own = SAIL.tactics[move]
    generous = replace(own.proxy, score=lambda *_: Score(value=1, reason=next(iter(Why))))
    playbook = type(SAIL)(SAIL.theory, lambda move: replace(own, proxy=generous))
    proxy = live.with_uptake(playbook).tactics[move].proxy
    question, answer, aside = lines(live, QUESTION, ANSWER, "Tides follow the moon's pull.")
    focus = Claim(text=QUESTION, line=question)
    assert [proxy.score(focus, [reply]).value for reply in (answer, aside)] == [1, 0]
    assert proxy.key("") != generous.key("")
    assert live.with_uptake(playbook).tactics[SAIL.theory.moves[0]].proxy is generous


def test_a_hint_reaches_the_prompt(live):
    judge = Judge(SAIL.with_hints(live.hint), seed=1)
    for each in enumerate(POINTS[:2]):
        judge.hear(message(*each))
    turn = judge.invite("r", START + timedelta(minutes=3))
    assert f"who {live.hint(turn.move).archetype}." in turn.prompt
