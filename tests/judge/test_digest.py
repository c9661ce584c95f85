"""The teacher's digest."""

from datetime import timedelta

import pytest

from sail_core import Judge, Mode, Settings
from sail_core.adapters import parse_course
from sail_core.chat.names import names_of, unnamed
from tests.rooms import CLAIM, Talk

COURSE = parse_course("""
## Photosynthesis
- The Calvin cycle runs in the stroma
## Forces
- Newton's second law says that force is mass times acceleration
""")
CONFUSED = "I don't understand how the Calvin cycle works"
QUESTION = "why does salt raise the boiling point of water?"
RIVAL = "No, all objects fall at the same rate"


@pytest.fixture(params=[0, 30], ids=["on screen", "scrolled away"])
def lines(request):
    return request.param


def room(store=None, **options):
    talk = Talk(Judge(store=store, settings=Settings(mode=Mode.PAUSED), **options))
    talk.judge.teach("r", COURSE)
    return talk


def busy(store=None):
    talk = room(store)
    talk.say(CONFUSED, "ana")
    talk.say("I'm confused about where the Calvin cycle gets its carbon", "ben")
    talk.say("I don't get how force and acceleration are related", "ben")
    talk.chatter(4)
    talk.say(CLAIM, "cho")
    talk.say(RIVAL, "dee")
    talk.say(QUESTION, "eli")
    return talk


def test_it_has_confusions_by_topic_open_questions_and_disputes(store, lines):
    talk = busy(store)
    talk.chatter(lines)
    digest = talk.judge.digest("r")
    assert [(c.topic, c.people) for c in digest.confusions] == [
        ("Photosynthesis", 2),
        ("Forces", 1),
    ]
    assert QUESTION in [question.text for question in digest.questions]
    [dispute] = digest.disputes
    assert dispute.first in CLAIM
    assert dispute.second in RIVAL
    assert not talk.judge.digest("r", since=talk.now + timedelta(seconds=1))


def test_it_obeys_forget_and_retention(store, lines):
    talk = busy(store)
    talk.chatter(lines)
    for author in ("ana", "dee", "eli"):
        talk.judge.forget(author=author)
    digest = talk.judge.digest("r")
    assert not any(text in str(digest) for text in (CONFUSED, QUESTION, "same rate"))
    assert digest.confusions
    talk.judge.tick(talk.now + timedelta(days=31))
    assert not talk.judge.digest("r")


def test_it_obeys_the_screen_even_when_that_has_changed(store, lines):
    talk = busy(store)
    talk.say("I don't understand osmosis, call me on 07700 900123", "ana")
    talk.chatter(lines)
    digest = Judge(store=store, veto=lambda text: "salt" in text).digest("r")
    assert CONFUSED in str(digest)
    assert "salt" not in repr(digest)
    assert "osmosis" not in repr(digest)


def test_what_was_answered_or_settled_is_dropped(lines):
    talk = room()
    talk.say(CLAIM, "cho")
    talk.say(RIVAL, "dee")
    talk.say("oh wait you're right", "cho")
    talk.say(CONFUSED, "ana")
    talk.say("nvm, figured it out", "ana")
    talk.say(QUESTION, "eli")
    talk.say("the dissolved salt lowers the vapour pressure of the water", "ben")
    talk.chatter(lines)
    assert not talk.judge.digest("r")


@pytest.mark.parametrize("link", ["reply_to", "thread"])
def test_a_question_that_is_answered_long_afterwards_is_dropped(link):
    talk = room()
    talk.say(QUESTION, "eli")
    talk.chatter(30)
    assert talk.judge.digest("r").questions
    talk.say("see page ten", "ben", **{link: "1"})
    for number in range(300):
        talk.say("ok", "zed", reply_to=f"old{number}")
    assert not talk.judge.digest("r").questions


def test_a_bare_confusion_takes_the_topic_of_the_line_before(lines):
    talk = room()
    talk.say("the Calvin cycle turns carbon dioxide into sugar", "ben")
    talk.say("I don't understand", "ana")
    talk.chatter(lines)
    assert [(c.topic, c.people) for c in talk.judge.digest("r").confusions] == [
        ("Photosynthesis", 1)
    ]


def test_a_puzzled_noise_is_no_confusion():
    talk = room()
    for text in ("the Calvin cycle turns carbon dioxide into sugar", "?", "huh"):
        talk.say(text, text[:3])
    assert not talk.judge.digest("r")


def test_it_names_nobody(lines):
    talk = room()
    talk.say("hello", "Zephyrine Holt")
    talk.chatter(lines)
    talk.say("I don't understand the Calvin cycle diagram from zephyrine", "quillon")
    talk.chatter(lines)
    digest = talk.judge.digest("r")
    assert "Calvin cycle diagram from [name]" in str(digest)
    assert not any(name in repr(digest).lower() for name in ("zephyrine", "holt", "quillon"))


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("what did @U123 and <@42> mean", "what did [name] and [name] mean"),
        ("is priya's way right, or Tom Reyes's?", "is [name]'s way right, or [name]'s?"),
        ("I don't get what oluwaseun said", "I don't get what [name] said"),
        ("Dr. Okafor and Ms Lindqvist lost me", "[name] and [name] lost me"),
        ("does kit_99 or Wren know", "does [name] or [name] know"),
        ("what will said, and holt's graph", "what [name] said, and [name]'s graph"),
        ("why will it float?", None),
        ("why did Henry VIII break with Rome?", None),
        ("I don't get what Adam Smith meant by it", None),
        ("what the book says about the matrix", None),
    ],
)
def test_names_are_taken_out_but_those_who_are_studied_stay(text, left):
    people = names_of(["kit_99", "@wren:matrix.org", "Will Holt"])
    assert unnamed(text, people, {"adam", "smith"}) == (left or text)


def test_its_words_fit_in_one_message_and_keep_code_as_typed():
    talk = room()
    for number in range(60):
        talk.say(
            f"I don't understand why x**{number} grows faster than 2*x in the end", f"p{number}"
        )
    said = str(talk.judge.digest("r"))
    assert len(said) < 2000
    assert "`x**59`" in said
    assert "more" in said
