"""One suite for the four connectors, each driven through its framework's own events."""

import asyncio
import logging
import runpy
import time
from pathlib import Path

import discord
import nio
import pytest

from sail_core import Judge, Mode, SailError
from sail_core.bots.discord import attach
from sail_core.judge.engine.receipts import receipt_key
from tests.bots.chat import (
    CLAIM,
    DISTRESS,
    NOTES,
    OPENING,
    QUESTION,
    REPLIES,
    kinds,
    memory,
    scored,
)
from tests.bots.services import bolt, discord_py, matrix_nio, ptb

SERVICES = {
    "discord": discord_py.Service,
    "discord-commands": discord_py.BotService,
    "slack": bolt.Service,
    "slack-async": bolt.AsyncService,
    "matrix": matrix_nio.Service,
    "telegram": ptb.Service,
}
EVERY = ("discord", "slack", "slack-async", "matrix", "telegram")


def on(*services):
    return pytest.mark.parametrize("off", services, indirect=True)


@pytest.fixture
def judge():
    return Judge(seed=1, hold=0)


@pytest.fixture
def off(request, judge, monkeypatch, caplog):
    """A service whose room has not been switched on."""
    kind = SERVICES[request.param]
    caplog.set_level(logging.DEBUG, "sail_core")
    with asyncio.Runner() as loop:
        service = kind(loop.run, monkeypatch, judge=judge, lull=0, concerns=kind.staff_room)
        yield service
        service.close()
    ours = [each for each in caplog.get_records("call") if each.name.startswith("sail_core")]
    assert [each.getMessage() for each in ours if each.levelno >= logging.ERROR] == []
    assert not any(word in each.getMessage() for each in ours for word in ("fall", "hopeless"))


@pytest.fixture
def service(off):
    off.say("!sail on", who="teacher")
    off.posts.clear()
    return off


def open_chat(service, **how):
    """Brings the room to the brink of a turn, and returns the id of the claim, which is 1's."""
    return [service.say(text, who=int(CLAIM in text), **how) for text in OPENING][-1]


def answer(service, text, **how):
    """The text of the one post that a message leads to."""
    service.posts.clear()
    service.say(text, **how)
    [post] = service.posts
    return post.text


@on(*SERVICES)
def test_the_owner_s_handlers_see_every_message_in_order(off):
    said = ["hello", "!sail on", "!sail help", "a < b", "/nudge"]
    for text in said:
        off.say(text, who="teacher")
    assert off.seen == said
    assert len(off.posts) == 3


@on(*EVERY)
def test_a_room_that_is_not_on_is_neither_read_nor_spoken_in(off, judge):
    claim = open_chat(off)
    off.edit(claim, "hm")
    for text in ("hm", DISTRESS, "/help", "/on", "/nudge", f"{off.mention} help"):
        off.say(text, who="teacher")
    if hasattr(off, "delete"):
        off.delete(claim)
    assert (off.posts, judge.store.rooms()) == ([], [])


@on(*EVERY)
def test_staff_switch_it_on_and_it_says_once_what_it_keeps(off, judge):
    assert "Only this room's staff" in answer(off, "!sail on")
    assert not judge.is_configured(off.room)
    announcement = answer(off, "!sail on", who="teacher")
    assert "30 days" in announcement
    assert "`!sail opt out`" in announcement
    assert "30 days" not in answer(off, "!sail on", who="teacher")


@on(*EVERY)
def test_only_staff_may_use_staff_s_commands(service, judge):
    for command in ("pause", "off", "topic cheese", f"course {NOTES}", "digest"):
        assert "Only this room's staff" in answer(service, f"!sail {command}")
    settings = judge.settings(service.room)
    assert (settings.mode, settings.topic, judge.facts(service.room)) == (Mode.LIVE, None, [])


@on(*EVERY)
def test_a_command_takes_the_prefix_a_slash_or_a_mention_and_is_answered_once(service):
    for text in ("!sail help", "/help", "/sail help", f"{service.mention} help"):
        service.repeat(service.say(text))
    assert ["`!sail nudge`" in post.text for post in service.posts] == [True] * 4


@on(*EVERY)
def test_a_turn_is_posted_explained_and_scored(service, judge):
    open_chat(service)
    service.say("hm")
    [post] = service.posts
    assert (CLAIM in post.text, post.where) == (True, "room")
    assert answer(service, "!sail why").startswith("I asked")
    replies = [service.say(text, reply_to=post.id) for text in REPLIES]
    assert kinds(judge) == ["Fired", "Sent", "Scored"]
    assert judge.events()[2].message == post.id
    [reward] = scored(judge).rewards
    assert reward.value > 0
    assert set(reward.messages) <= set(replies)


@on(*EVERY)
def test_a_turn_goes_to_its_thread_and_only_that_thread_scores_it(service, judge):
    open_chat(service, threaded=True)
    service.say("hm", threaded=True)
    assert [post.where for post in service.posts] == ["thread"]
    for text in REPLIES:
        service.say(text)
    assert "Scored" not in kinds(judge)
    for text in REPLIES:
        service.say(text, threaded=True)
    assert scored(judge).replies == len(REPLIES)


@on(*EVERY)
def test_pausing_a_room_pauses_its_threads(service, judge):
    assert "paused" in answer(service, "!sail pause", who="teacher")
    open_chat(service, threaded=True)
    service.say("hm", threaded=True)
    assert "paused" in answer(service, "!sail nudge", threaded=True)
    assert kinds(judge) == []
    service.say("!sail on", who="teacher")
    assert CLAIM in answer(service, "!sail nudge", threaded=True)


@on(*EVERY)
def test_where_it_cannot_post_it_retracts_pauses_and_tells_staff(service, judge):
    service.failing = True
    open_chat(service)
    service.say("hm")
    assert kinds(judge) == ["Fired", "Retracted"]
    assert judge.settings(service.room).mode is Mode.PAUSED
    assert [(post.where, "cannot post" in post.text) for post in service.posts] == [("staff", True)]


@on(*EVERY)
def test_a_room_that_cannot_be_told_is_not_switched_on(off, judge):
    off.failing = True
    off.say("!sail on", who="teacher")
    assert not judge.is_configured(off.room)


@on(*EVERY)
def test_repeats_edits_bots_notices_and_pictures_count_for_nothing(service):
    claim = open_chat(service)
    service.repeat(claim)
    service.edit(claim, "Air resistance never matters for a metal ball.")
    service.say("Quiz at noon", bot=True)
    service.notice()
    service.photo()
    assert not service.posts
    assert "metal ball" in answer(service, "hm")


@on("discord", "slack", "slack-async", "matrix")  # Telegram tells a bot of no deletions.
@pytest.mark.parametrize("threaded", [False, True])
def test_a_deleted_message_is_forgotten(service, judge, threaded):
    claim = open_chat(service, threaded=threaded)
    assert CLAIM in memory(judge)
    service.delete(claim)
    assert CLAIM not in memory(judge)


@on(*EVERY)
def test_an_opt_out_erases_and_lasts_until_an_opt_in(service, judge):
    open_chat(service)
    assert "opted out" in answer(service, "!sail opt out", who=1, private=True)
    ignored = service.say(CLAIM, who=1)
    service.say("!sail opt in", who=1)
    service.repeat(ignored)
    assert CLAIM not in memory(judge)
    service.say(CLAIM, who=1)
    assert CLAIM in memory(judge)
    service.say("/forget_me", who=1)
    assert CLAIM not in memory(judge)
    assert OPENING[0] in memory(judge)


@on(*EVERY)
def test_a_direct_message_is_not_kept(service, judge):
    open_chat(service, private=True)
    assert CLAIM not in memory(judge)


@on(*EVERY)
def test_a_question_to_the_bot_is_neither_a_command_nor_a_question_to_the_room(service, judge):
    service.say(f"{service.mention} why does ice float on water?")
    [line] = judge.store.room(service.room).conversation(None).lines
    assert (line.to_bot, service.posts) == (True, [])


@on(*EVERY)
def test_a_digest_goes_only_to_the_teacher_who_asked(service):
    for text in (QUESTION, "ok", "hm"):
        service.say(text)
    service.posts.clear()
    service.say("!sail digest", who="teacher")
    quoted = [(post.where, "hammer" in post.text) for post in service.posts]
    assert quoted == [("private", True), ("room", False)]


@on(*EVERY)
def test_a_concern_goes_to_staff_with_a_link_and_no_text(service):
    id = service.say(DISTRESS)
    [post] = service.posts
    assert post.where == "staff"
    assert post.text.endswith(id.replace(".", ""))
    assert "hopeless" not in post.text


@on(*EVERY)
def test_code_and_maths_arrive_as_typed(service):
    text = answer(service, "!sail topic 😀 x**2 & a < b_", who="teacher")
    assert text.replace("`", "") == "The topic is “😀 x**2 & a < b_”."
    assert "x**2" in text.split("`")[1]
    service.say("In Python x**2 is always bigger than 2*x when x > 2")
    text = answer(service, "!sail nudge")
    assert "x**2 is always bigger than 2*x when x > 2" in text.replace("`", "")
    assert "x**2" in text.split("`")[1]


@on("discord", "matrix", "telegram")
def test_a_spoiler_is_withheld_even_inside_a_word(service, judge):
    id = service.spoil("Heavier things always fall fast", "er than light ones")
    assert "Heavier" not in memory(judge)
    assert judge.store.receipt(service.room, receipt_key(id))


@on("discord", "matrix", "telegram")
def test_a_course_can_be_attached(service, judge):
    for encoding in ("utf-8", "utf-16", "cp1252"):
        service.upload("!sail course", "week1.md", f"- Café: {encoding}\r\n".encode(encoding))
        assert [(f.subject, f.object) for f in judge.facts(service.room)] == [("Café", encoding)]
    for name, data in [("a.pdf", b"%PDF"), ("a.md", b"\xff\xfe"), ("a.md", b"x" * 300_000)]:
        service.upload("!sail course", name, data)
        assert "unchanged" in service.posts[-1].text
    assert len(judge.facts(service.room)) == 1


@on("discord")
@pytest.mark.parametrize("name", ["MESSAGE_DELETE_BULK", "THREAD_DELETE", "CHANNEL_DELETE"])
def test_discord_s_purges_are_forgotten(service, judge, name):
    service.say(QUESTION)
    claim = open_chat(service, threaded=True)
    gone = {"id": "3", "type": 11} if name == "THREAD_DELETE" else {"id": "2", "type": 0}
    where = {"parent_id": "2", "guild_id": "1", "ids": [claim], "channel_id": "3"}
    service.deliver(name, gone | where)
    assert CLAIM not in memory(judge)
    assert (QUESTION in memory(judge)) == (name != "CHANNEL_DELETE")


@on("discord")
def test_a_deletion_in_an_archived_thread_is_forgotten(service, judge):
    claim = open_chat(service, threaded=True)
    service.bot.get_guild(1)._clear_threads()
    service.delete(claim)
    assert CLAIM not in memory(judge)


@on("discord")
def test_a_private_thread_is_not_read(service, judge):
    open_chat(service, channel_id=discord_py.PRIVATE_THREAD)
    assert CLAIM not in memory(judge)


@on("discord-commands")
def test_the_prefix_is_no_unknown_command_to_a_discord_bot(off):
    assert off.bot.get_command("sail").hidden


def test_a_discord_client_that_cannot_see_text_is_refused():
    with pytest.raises(SailError, match="message_content"):
        attach(discord.Client(intents=discord.Intents.default()))


@on("slack")
def test_slack_s_tombstone_is_a_deletion(service, judge):
    grave = {"subtype": "tombstone", "ts": open_chat(service), "text": "This message was deleted."}
    service.deliver({"subtype": "message_changed", "ts": "1.0", "message": grave})
    assert CLAIM not in memory(judge)


@on("slack")
def test_a_word_that_slack_made_a_link_is_read_as_typed(service, judge):
    text = "!sail topic <http://week3.md|week3.md>"
    service.deliver({"ts": f"{time.time():.6f}", "user": "Uteacher", "text": text})
    assert judge.settings(service.room).topic == "week3.md"


@on("slack")
def test_an_admin_of_another_slack_workspace_is_not_staff(service):
    service.people["Uguest"] = {"is_admin": True, "team_id": "T2"}
    assert "Only this room's staff" in answer(service, "!sail pause", who="guest")


@on("slack", "matrix")
def test_whoever_made_the_room_is_staff(service):
    assert "I am paused" in answer(service, "!sail pause", who="founder")


@on("matrix")
def test_a_matrix_edit_by_someone_else_is_ignored(service):
    service.edit(open_chat(service), "Feathers always fall faster than rocks.", sender="@eve:test")
    assert CLAIM in answer(service, "hm")


@on("matrix")
def test_redacting_an_edit_erases_its_words_and_taking_back_a_reaction_does_not(service, judge):
    edit = service.edit(open_chat(service), "Air resistance never matters for a metal ball.")
    service.delete(service.event({}, type="m.reaction", sender="@u1:test")["event_id"])
    assert "metal ball" in memory(judge)
    service.delete(edit)
    assert "metal ball" not in memory(judge)
    assert OPENING[0] in memory(judge)


@on("matrix")
def test_a_reply_s_automatic_mention_leaves_it_a_claim(service):
    parent = service.say(OPENING[0])
    service.say(f"> <@u0:test> {OPENING[0]}\n\n{CLAIM}.", who=1, reply_to=parent)
    assert CLAIM in answer(service, "!sail nudge")


@on("matrix")
def test_history_from_before_the_switch_is_not_read_when_it_comes_again(off, judge):
    early = off.event({"msgtype": "m.text", "body": CLAIM})
    early["origin_server_ts"] -= 1000
    off.say("!sail on", who="teacher")
    off.deliver(early)
    assert CLAIM not in memory(judge)


@on("matrix")
def test_an_encrypted_room_is_told_so_once(service):
    keys = dict.fromkeys(["ciphertext", "sender_key", "session_id", "device_id"], "x")
    for _ in range(2):
        content = keys | {"algorithm": "m.megolm.v1.aes-sha2"}
        service.deliver(service.event(content, type="m.room.encrypted"))
    assert ["encrypted" in post.text for post in service.posts] == [True]


@on("matrix")
@pytest.mark.parametrize(
    "odd",
    [
        {"m.mentions": "everyone"},
        {"m.relates_to": {"rel_type": "m.replace"}},
        {"m.relates_to": {"rel_type": "m.thread", "event_id": ""}},
        {"body": 7},
    ],
    ids=str,
)
def test_a_malformed_matrix_event_does_not_stop_the_bot(service, odd):
    open_chat(service)
    service.say("hm", **odd)
    assert not service.posts
    assert CLAIM in answer(service, "hm")


@on("matrix")
def test_a_long_history_waits_for_the_queue_and_loses_nothing(service, judge, monkeypatch):
    monkeypatch.setattr("sail_core.bots.jobs.MAX_WAITING", 4)
    service.deliver(*(service.event({"msgtype": "m.text", "body": "ok"}) for _ in range(12)))
    assert judge.explain(service.room).heard == 12


def test_failing_syncs_slow_down(judge, monkeypatch):
    waits, sleep = [], asyncio.sleep

    async def note(seconds):
        waits.append(seconds)
        if len(waits) == 9:
            service.client.stop_sync_forever()
        await sleep(0)

    async def refuse(*_, **__):
        return nio.SyncError.from_dict({"errcode": "M_UNKNOWN_TOKEN", "error": "revoked"})

    with asyncio.Runner() as loop:
        service = matrix_nio.Service(loop.run, monkeypatch, judge=judge)
        monkeypatch.setattr(service.client, "_send", refuse)
        monkeypatch.setattr(asyncio, "sleep", note)
        loop.run(service.client.sync_forever())
    assert waits == [1, 2, 4, 8, 16, 32, 60, 60, 60]


@on("telegram")
def test_an_album_counts_once(service, judge):
    for caption in ("our results", None, None, "more results", None):
        service.photo(caption=caption)
    assert judge.explain(service.room).heard == 1


@on("telegram")
@pytest.mark.parametrize("mode", [Mode.LIVE, Mode.PAUSED])
def test_a_group_keeps_its_mode_and_course_when_it_becomes_a_supergroup(off, judge, mode):
    small = {"chat": {"id": -7, "type": "group"}, "who": "teacher"}
    for text in ("on", f"course {NOTES}", "pause" if mode is Mode.PAUSED else "on"):
        off.say(f"!sail {text}", **small)
    off.say(None, migrate_to_chat_id=-1001, **small)
    off.say(None, migrate_from_chat_id=-7)
    off.posts.clear()
    open_chat(off)
    off.say("hm")
    assert (judge.settings(off.room).mode, len(judge.facts(off.room))) == (mode, 1)
    assert (bool(off.posts), judge.is_configured("-7")) == (mode is Mode.LIVE, False)


@on("telegram")
def test_a_telegram_command_for_another_bot_is_left_to_it(service):
    service.say("/help@other_bot")
    service.say("/digest@other_bot", who="teacher")
    assert not service.posts
    assert "nudge" in answer(service, "/help@sail_bot")


@on("telegram")
def test_an_anonymous_admin_is_staff_but_is_sent_no_digest(service):
    service.say(QUESTION)
    anonymous = {"sender_chat": ptb.GROUP, "bot": True}
    assert "could not send" in answer(service, "!sail digest", **anonymous)


@on("telegram")
def test_telegram_s_code_and_nameless_mentions_are_marked_for_the_judge(service, judge):
    user = {"id": 7, "is_bot": False, "first_name": "Bo"}
    mention = {"type": "text_mention", "offset": 0, "length": 2, "user": user}
    code = {"type": "code", "offset": 6, "length": 3}
    service.say("Bo 😀 a*b is the area", entities=[mention, code])
    assert "@Bo 😀 `a*b` is the area" in memory(judge)


@pytest.mark.parametrize("name", ["discord", "slack", "matrix", "telegram"])
def test_each_example_attaches_with_a_store_of_its_own(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("slack_sdk.WebClient.auth_test", lambda *_, **__: None)
    monkeypatch.setenv("MATRIX_SERVER", "http://127.0.0.1")
    for variable in ("SLACK_BOT_TOKEN", "SLACK_SIGNING_SECRET", "MATRIX_TOKEN", "TELEGRAM_TOKEN"):
        monkeypatch.setenv(variable, "1:test")
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "bots" / f"{name}_bot.py"))
    assert (tmp_path / f"sail-{name}.db").exists()
