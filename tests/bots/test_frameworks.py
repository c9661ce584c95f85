"""One suite for the four example bots, each driven through its framework's own event objects."""

import asyncio
from importlib import import_module

import pytest

from sail_core import Judge
from tests.bots.chat import CLAIM, OPENING, REPLIES, kinds, scored

pytestmark = pytest.mark.integration

SERVICES = ["discord_py", "bolt", "matrix_nio", "ptb"]


def on(*services):
    return pytest.mark.parametrize("service", services, indirect=True)


@pytest.fixture
def judge():
    return Judge(seed=1, hold=0)


@pytest.fixture
def service(request, judge, monkeypatch):
    with asyncio.Runner() as runner:
        module = import_module(f"tests.bots.services.{request.param}")
        yield module.Service(judge, runner.run, monkeypatch)


def open_chat(service, **how):
    """Brings the room to the brink of a turn, and returns the id of the claim."""
    return [service.say(text, **how) for text in OPENING][-1]


def memory(judge):
    return repr([judge.store.room(room) for room in judge.store.rooms()])


@on(*SERVICES)
def test_a_turn_is_posted_and_the_replies_score_it(service, judge):
    open_chat(service)
    service.say("hm")
    [(id, text, threaded)] = service.posts
    assert CLAIM in text
    assert not threaded
    replies = [service.say(text, reply_to=id) for text in REPLIES]
    assert kinds(judge) == ["Fired", "Sent", "Scored"]
    assert judge.events()[1].message == id
    [reward] = scored(judge).rewards
    assert reward.value > 0
    assert set(reward.messages) <= set(replies)


@on(*SERVICES)
def test_a_turn_goes_to_its_thread_and_only_that_thread_scores_it(service, judge):
    open_chat(service, threaded=True)
    service.say("hm", threaded=True)
    assert [threaded for *_, threaded in service.posts] == [True]
    for text in REPLIES:
        service.say(text)
    assert "Scored" not in kinds(judge)
    for text in REPLIES:
        service.say(text, threaded=True)
    assert scored(judge).replies == len(REPLIES)


@on(*SERVICES)
def test_a_turn_that_cannot_be_posted_is_retracted(service, judge):
    service.failing = True
    open_chat(service)
    for text in ["hm", *REPLIES]:
        service.say(text)
    assert kinds(judge) == ["Fired", "Retracted"]


@on(*SERVICES)
def test_repeats_edits_bots_and_notices_count_for_nothing(service):
    claim = open_chat(service)
    service.repeat(claim)
    service.edit(claim, CLAIM + "!")
    service.say("Quiz at noon", bot=True)
    service.notice()
    assert not service.posts
    service.say("hm")
    assert len(service.posts) == 1


@on(*SERVICES)
def test_an_edited_message_is_quoted_in_its_new_form(service):
    service.edit(open_chat(service), "Denser things always sink faster than light ones.")
    service.say("hm")
    assert "Denser things" in service.posts[0][1]


@on("discord_py", "bolt", "matrix_nio")  # Telegram tells a bot of no deletions.
def test_a_deleted_message_is_forgotten(service, judge):
    claim = open_chat(service)
    assert CLAIM in memory(judge)
    service.delete(claim)
    service.say("hm")
    assert CLAIM not in memory(judge)
    assert not service.posts


@on(*SERVICES)
def test_a_direct_message_is_not_kept(service, judge):
    open_chat(service, private=True)
    service.say("hm", private=True)
    assert CLAIM not in memory(judge)
    assert not service.posts


@on(*SERVICES)
def test_a_question_to_the_bot_is_no_question_to_the_room(service, judge):
    open_chat(service)
    service.say(f"{service.mention_of_bot} what time is it?")
    assert judge.store.room(*judge.store.rooms()).lines[-1].to_bot
    service.say("hm")
    assert len(service.posts) == 1


@on("discord_py")
@pytest.mark.parametrize("name", ["MESSAGE_DELETE_BULK", "THREAD_DELETE", "CHANNEL_DELETE"])
def test_discord_purges_are_forgotten(service, judge, name):
    claim = open_chat(service)
    kind = 11 if name == "THREAD_DELETE" else 0
    gone = {"id": "2", "type": kind, "parent_id": "9", "guild_id": "1"}
    service.deliver(name, gone | {"ids": [claim], "channel_id": "2"})
    assert CLAIM not in memory(judge)


@on("bolt")
def test_slack_s_tombstone_is_a_deletion(service, judge):
    grave = {"subtype": "tombstone", "ts": open_chat(service), "text": "This message was deleted."}
    service.deliver({"subtype": "message_changed", "ts": "1.0", "message": grave})
    assert CLAIM not in memory(judge)


@on("bolt")
def test_slack_s_escapes_are_undone_once_and_redone_once(service, judge):
    for text in [*OPENING[:-1], "Rocks &amp; stones always fall faster than feathers.", "hm"]:
        service.say(text)
    assert "Rocks & stones" in memory(judge)
    assert "Rocks &amp; stones" in service.posts[0][1]


@on("matrix_nio")
def test_a_matrix_edit_by_someone_else_is_ignored(service):
    service.edit(open_chat(service), "Feathers always fall faster than rocks.", sender="@eve:test")
    service.say("hm")
    assert CLAIM in service.posts[0][1]


@on("matrix_nio")
@pytest.mark.parametrize(
    "odd",
    [
        {"m.mentions": {"user_ids": [1]}},
        {"m.mentions": "everyone"},
        {"m.relates_to": {"rel_type": "m.replace"}},
        {"m.relates_to": {"rel_type": "m.thread", "event_id": ""}},
    ],
    ids=str,
)
def test_a_malformed_matrix_event_does_not_stop_the_bot(service, odd):
    open_chat(service)
    service.deliver(service.event({"msgtype": "m.text", "body": "hm"} | odd))
    assert not service.posts
    service.say("hm")
    assert len(service.posts) == 1


@on("ptb")
def test_a_telegram_remark_to_someone_without_a_username_is_not_quoted(service):
    user = {"id": 7, "is_bot": False, "first_name": "Heavier"}
    mention = {"type": "text_mention", "offset": 0, "length": 7, "user": user}
    for text in [*OPENING, "hm"]:
        service.say(text, entities=[mention] if CLAIM in text else [])
    assert not service.posts


@on("ptb")
def test_what_waited_while_the_bot_was_away_gets_no_answer(service, judge):
    open_chat(service, date=1768471200)
    service.say("hm", date=1768471201)
    assert [event.held for event in judge.events()] == [True]
    assert not service.posts
