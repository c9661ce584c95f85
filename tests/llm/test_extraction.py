from datetime import UTC, datetime

from sail_core import Fact, Judge, Message
from sail_core.adapters.extraction import llm_extractor
from tests.llm.servers import fails, says

TEXT = "The Calvin cycle needs ATP but does not need light"


def test_only_the_speakers_own_words_become_facts(server, model):
    lines = [
        "Here are the facts:",
        "the Calvin cycle | needs | ATP | affirmed",
        "the Calvin cycle | needs | NADPH | affirmed",
        "the Calvin cycle | | ATP | affirmed",
        "the Calvin cycle | does not need | light | denied",
    ]
    server.script = [says("\n".join(lines))]
    assert llm_extractor(model)(TEXT) == [
        Fact(subject="the Calvin cycle", predicate="needs", object="ATP"),
        Fact(subject="the Calvin cycle", predicate="does not need", object="light", negated=True),
    ]


def test_a_judge_carries_on_when_the_model_fails(server, model):
    server.script = [fails(500)]
    judge = Judge(extractor=llm_extractor(model))
    for number, text in enumerate([TEXT, "ok thanks"]):
        at = datetime(2026, 1, 1, tzinfo=UTC)
        assert (
            judge.observe(Message(room="r", id=str(number), author="a", text=text, at=at)) is None
        )
    assert len(server.requests) == 1
