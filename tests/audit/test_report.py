"""What the page and the terminal tell a reader."""

import re
from datetime import timedelta

import pytest
from msgspec.structs import replace

from benchmarks.audit_rooms import PLAYBOOK, START, Rooms, Trouble, graded, outside
from sail_core import Judge, Message
from sail_core.audit import Log, audit, to_html
from sail_core.audit.telling.moves import Standing, Tone, moves
from sail_core.audit.telling.phrases import duration
from sail_core.audit.telling.summary import summary
from sail_core.cli.audit.terminal import show
from tests.audit.logs import HOSTILE, Page


def read(log, scores=()):
    return Page(to_html(audit(log, scores, playbook=PLAYBOOK), log))


def test_the_answer_and_the_next_step_come_before_any_statistics(log, capsys):
    show(audit(log), log, what_if=False)
    for text in (read(log).text.partition("}\n}")[2], capsys.readouterr().out):
        parts = "Yes. Replies are better", "Next step:", "Ask for an explanation", "the proxies"
        places = [text.index(part) for part in parts]
        assert places == sorted(places)
        assert not re.search("proxy|posterior|bandit|generation-effect", text[: places[2]])


def test_a_gamed_move_is_never_shown_as_helping(log, gamed):
    found = audit(log, gamed)
    assert summary(found).tone is Tone.BAD
    assert moves(found)[0][:2] == ("Ask for an explanation", Standing.GAMED)
    html = to_html(found, log)
    assert not re.search(r'class="check good"><div class="question"><h4>Does speaking', html)
    assert re.search(r'generation-effect</td><td data-label="verdict">being gamed', html)
    assert "generation-effect" not in {each.arm for each in found.good}


def test_moves_that_do_harm_are_not_hidden_by_one_that_helps():
    rooms = Rooms(seed=1, lift=(0.3, -0.7, -0.7), background=lambda *_: (0.7,) * 3, driver_share=0)
    found = summary(audit(rooms.play(1500)))
    assert (found.tone, found.answer) == (Tone.WARY, "Only in part: 2 of its 3 moves do harm.")
    assert "retrieval-practice" in found.next_step


def test_an_outside_judge_that_sees_no_gain_takes_back_the_yes(log):
    scores = outside(log, graded(log, lambda p, f: 0.5, seed=1), seed=1, rate=1)
    assert summary(audit(log, scores)).tone is Tone.WARY


@pytest.mark.parametrize("turns", [0, 1, 3, 8])
def test_a_young_log_says_how_long_to_wait_and_shows_nothing_empty(turns):
    page = read(Rooms(seed=1).play(turns))
    assert "It is too early to tell." in page.text
    assert re.search(r"roughly \d+ more times|between 30 and", page.text)
    assert not {"svg", "table"} & set(page.tags)
    assert "-1.00" not in page.text


@pytest.mark.parametrize(("hold", "step"), [(0, "Set its hold"), (1, "shadow mode")])
def test_a_log_with_no_coin_says_what_to_change(hold, step):
    assert step in summary(audit(Rooms(seed=1, options={"hold": hold}).play(30))).next_step


def test_failing_posts_come_first_in_the_next_step():
    found = summary(audit(Rooms(seed=1, rooms=2, trouble=Trouble(muted=True)).play(40)))
    assert found.next_step == "Check that the bot has permission to post in “room 0”."


def test_examples_are_good_and_poor_and_differ_and_have_times(short_log):
    found = audit(short_log)
    assert [each.proxy_score for each in (*found.good, *found.poor)] == [1, 1, 1, 0, 0, 0]
    for group in (found.good, found.poor):
        assert len({each.arm for each in group}) == 3
    assert read(short_log).text.count("5 Jan 2026, 00:0") == 6


def test_the_page_shows_what_was_posted_and_the_terminal_shows_no_chat(capsys):
    rooms = Rooms(seed=1)
    rooms.judge.sent(rooms.turn(), id="post", text="A model's own words.")
    log = rooms.play(1)
    assert "Bot: A model's own words." in read(log).text
    show(audit(log), log, what_if=True)
    assert "own words" not in capsys.readouterr().out


def test_the_digest_is_on_the_page_until_its_words_are_forgotten(capsys):
    judge, question = Judge(seed=1), "Why does the Calvin cycle need ATP from the light reactions?"
    for hour, text in enumerate([question, *["ok"] * 9]):
        at = START + timedelta(hours=hour)
        judge.observe(Message(room="r", id=str(hour), author=f"pupil{hour}", text=text, at=at))
    log = Log.of(judge.store)
    assert f"Nobody answered“{question}”" in read(log).text
    assert "pupil" not in read(log).text
    show(audit(log), log, what_if=False)
    assert "r: 1 unanswered question." in capsys.readouterr().out
    judge.forget(author="pupil0")
    assert "Calvin" not in read(Log.of(judge.store)).text


def test_the_page_keeps_chat_and_names_as_text_and_loads_nothing(log, gamed):
    transcripts = [
        replace(each, said=HOSTILE, replies=(replace(each.replies[0], text=f"{HOSTILE}\ud83d"),))
        for each in log.transcripts.values()
    ]
    scores = [replace(each, series=replace(each.series, judge=HOSTILE)) for each in gamed]
    page = Page(to_html(audit(log, scores, playbook=PLAYBOOK), Log([], transcripts)))
    assert f"Bot: {HOSTILE}{HOSTILE}" in page.text
    assert not {"script", "img", "link", "a"} & set(page.tags)
    assert not {"src", "href", "onerror"} & page.attributes


def test_the_replies_on_the_page_name_nobody(short_log):
    named = {"author": "zorblat", "text": "I agree with zorblat and @kim_22 about ferns"}
    words = [
        replace(t, replies=(replace(t.replies[0], **named),))
        for t in short_log.transcripts.values()
    ]
    text = read(Log(short_log.events, words)).text
    assert "I agree with [name] and [name] about ferns" in text


def test_the_page_quotes_nothing_that_has_been_erased(log, gamed):
    text = Page(to_html(audit(log, gamed), Log([]))).text
    assert "been erased" in text
    assert "Go on." not in text


@pytest.mark.parametrize(
    ("days", "words"), [(0.001, "1 hour"), (1, "20 hours"), (3.4, "3 days"), (22, "3 weeks")]
)
def test_a_wait_is_given_in_round_figures(days, words):
    assert duration(days) == words
