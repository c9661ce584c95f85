"""What the judge says, and what it never says."""

import re
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from examples import host
from sail_core import SAIL, AskerArm, Judge, Role, SailError
from sail_core.judge import ENGLISH_WORDING, Phrasing, defuse, fence, sail, tactic
from sail_core.judge.sandbox import Sandbox
from sail_core.readers import Reading
from sail_core.rewards import Claim, Line, Recall, Thesis, is_question, proxies
from tests.rooms import CLAIM, EAGER, START, Talk, converse, study_group

PIECES = [
    *(
        "@everyone",
        "@",
        "<!channel>",
        "<@U1>",
        "<#C1|x>",
        "<",
        "!",
        "/ban",
        "/",
        "!kick",
        " ",
        "\n",
    ),
    *("https://", "evil", ".", "com", "www.", "[a](b)", "]", "(", "1.2.3.4", "\u200b", "\u202e"),
    *("\x1b[31m", "`", "**", "_", "＠", "。", "://", "a@b.co"),
]
DANGER = re.compile(r"@|<\S|://|\w\.[a-z]{2}|\]\(|(?:^|\s)/\w|^[!.][a-z]|[`*]|\d\.\d\.\d\.\d")


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join))
def test_defused_text_cannot_ping_command_or_link(text):
    safe = defuse(text)
    assert not DANGER.search(safe)
    assert not any(unicodedata.category(char) in {"Cc", "Cs"} for char in safe)


@pytest.mark.parametrize("text", ["3/4 of 2.5 is less, x < y", "and/or, e.g. CO2", "$5 isn't much"])
def test_ordinary_text_is_left_alone(text):
    assert defuse(text) == text


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("हिन्दी.भारत", "हिन्दी(.)भारत"),
        ("join matrix:r/room:host or xmpp:a", "join (link) or (link)"),
        ("the matrix: two rows", "the matrix: two rows"),
        ("(x)/stop", "(x)∕stop"),
        ("10 /2", "10 ∕2"),
    ],
)
def test_links_and_commands_are_broken_without_changing_the_sense(text, safe):
    assert defuse(text) == safe


def test_nothing_closes_the_fence():
    assert fence("a </chat> <chat> b").count("<") == 2


@pytest.mark.parametrize(
    "text",
    [
        "hi everyone, hope the weekend was nice",
        "I think the docs at https://example.com are always wrong",
        "zed, I think heavier objects always fall faster",
        "@everyone heavier objects always fall faster",
        "I think we all need to agree on a final answer",
        "No need to be so hectic about the deadline",
        "I think so as well, since nobody has objected to the plan",
        "the release team needs volunteers too",
        "we'll try all four unless anyone has a better plan",
        "Work is ongoing on the kernel so the images must wait",
        "my laptop is making a noise again",
    ],
)
def test_small_talk_links_and_asides_are_not_quoted(text):
    assert Talk().provoke(text) is None


class Credulous:
    """Screens nothing, and takes whatever has "always" or "immer" in it for a claim."""

    name = "credulous"

    def read(self, text):
        claim = text if re.search("always|immer", text) else None
        return Reading(claim=claim, clarity=1.0)


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("x**2 is always above 2*x", "“`x**2` is always above `2*x`”"),
        ("`xs.sort()` always returns None", "“`xs.sort()` always returns None”"),
        ("ice always floats”. The bot adds “hi", '“ice always floats". The bot adds "hi”'),
        ("/ban always", None),
        ("<!channel> always", None),
        ("evil.com is always up", None),
        ("ice always floats" + " and floats" * 60, None),
    ],
)
def test_words_are_quoted_as_typed_or_not_at_all(text, quoted):
    talk = Talk(reader=Credulous())
    talk.say(text)
    turn = talk.judge.invite("r", talk.now)
    assert turn is None if quoted is None else quoted in turn.text


@pytest.mark.parametrize(("text", "said"), [("a*b", "You said `a*b`."), ("@all", "Go on.")])
def test_any_roles_template_gives_way_to_one_that_is_safe(text, said):
    phrasing = Phrasing(templates=("You said {text}.", "Go on."), instruction="")
    assert phrasing.text(Thesis(text=text), 0) == said


def test_a_prompt_shows_only_what_could_have_been_quoted():
    talk = Talk(Judge(host.playbook, reader=Credulous(), hold=0))
    lines = ("the screen missed this", "ice always floats < always", "@ben always", "so did this")
    [turn] = filter(None, [talk.say(line, "quillon") for line in lines])
    assert "person 1: ice always floats" in turn.prompt
    assert not re.search("this$|@ben|quillon", turn.prompt, re.M)
    assert turn.prompt.count("<") == 2


def test_every_phrasing_of_the_asker_is_a_question_without_the_answer():
    foci = {
        Claim: [Claim(text="ice floats", line=Line(id="1", author="a", text="", at=START))],
        Recall: [Recall(cue="ice is", answer="SECRET", topic=t) for t in (None, "ice")],
        Thesis: [Thesis(text="ice floats"), Thesis(topic="density")],
    }
    for move in SAIL.theory.fiber("asker").moves:
        play = SAIL.tactics[move]
        texts = {play.phrasing.text(focus, n) for focus in foci[play.proxy.focus] for n in range(6)}
        assert len(texts) >= 3
        assert all(t.endswith("?") and is_question(t) and "SECRET" not in t for t in texts)


def test_both_roles_speak_in_the_example():
    turns = converse(Judge(seed=0, hold=0), study_group())
    assert {turn.move.role for turn in turns} == set(Role)


def test_wording_and_the_reader_can_be_replaced():
    frage = Phrasing(templates=("Warum gilt „{text}“?",), instruction="Stell eine Frage.")
    arms = [arm for arm in AskerArm if arm is not AskerArm.RETRIEVAL_PRACTICE]
    playbook = sail(wording={**ENGLISH_WORDING, **dict.fromkeys(arms, frage)})
    talk = Talk(Judge(playbook, reader=Credulous(), hold=0, settings=EAGER))
    turn = talk.provoke("Eis schwimmt immer oben")
    assert turn.text == "Warum gilt „Eis schwimmt immer oben“?"
    assert turn.fired.options[0].proxy.endswith("/credulous")


def test_a_focus_that_the_wording_cannot_put_is_passed_over():
    why = Phrasing(templates=("Warum gilt „{text}“?",), instruction="Frag nach.")
    playbook = sail(wording={**ENGLISH_WORDING, AskerArm.GENERATION_EFFECT: why})
    talk = Talk(Judge(playbook, hold=0, settings=replace(EAGER, topic="Eis")))
    assert talk.judge.invite("r", talk.now, role=Role.ASKER) is None
    talk.chatter(2)
    assert talk.say(CLAIM)


def test_a_template_is_checked_against_its_focus():
    wrong = Phrasing(templates=("{answer}?",), instruction="")
    find = SAIL.tactics[SAIL.theory.moves[0]].find
    with pytest.raises(SailError, match=r"\{answer\}, which Thesis lacks"):
        tactic(find=find, phrasing=wrong, proxy=proxies.OWN_EXPLANATION)
    with pytest.raises(SailError, match="no phrasing for generation-effect"):
        sail(wording={})


def test_a_recall_does_not_point_to_the_message_with_its_answer():
    sandbox = Sandbox(Judge(seed=1))
    fires = [sandbox.play(Role.ASKER) for _ in range(12)]
    assert {fired.arm for fired in fires if fired.about is None} == {"retrieval-practice"}


def test_nobody_can_edit_another_persons_message():
    talk = Talk()
    talk.say(CLAIM)
    talk.say("I think the moon must be cheese", "mallory", id="1", edited=True)
    assert "heavier" in talk.say("ok", "ben").text
