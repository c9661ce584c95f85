"""What is particular to each service's export."""

import json
import shutil
import zipfile
from datetime import UTC, datetime, timedelta, timezone

import pytest

from sail_core.adapters.chats import read_chat
from sail_core.errors import InputError


@pytest.fixture
def export(samples):
    return lambda name: json.loads((samples / name).read_bytes())


def test_slack_conversations_are_merged_by_time_and_direct_ones_are_private(samples):
    messages = read_chat(samples / "slack")
    assert [(message.room, message.private) for message in messages[:5]] == [
        ("physics", False),
        ("D024BE91L", True),
        ("mpdm-ana--bo--cy-1", True),
        ("staff", False),
        ("physics", False),
    ]
    assert messages[0].thread is None
    assert [message.author for message in messages if message.is_bot] == ["calendar", "quizzer"]
    assert messages[-2].text == "@channel see the video (https://example.org/fall) in #physics"


@pytest.mark.parametrize("part", ["D024BE91L", "mpdm-ana--bo--cy-1/2026-01-15.json"])
def test_a_slack_direct_message_is_private_without_its_index(samples, part):
    assert [message.private for message in read_chat(samples / "slack" / part)] == [True]


@pytest.mark.parametrize(("root", "base"), [("slack", "."), (".", "slack")], ids=["flat", "nested"])
def test_a_slack_zip_reads_like_its_folder(samples, tmp_path, root, base):
    path = shutil.make_archive(tmp_path / "export", "zip", samples / root, base)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("__MACOSX/physics/._2026-01-15.json", b"\x00\x05\xff")
    assert read_chat(path) == read_chat(samples / "slack")


def test_a_bad_slack_day_is_named_inside_its_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("physics/2026-01-15.json", '[\n{"ts": }]')
    with pytest.raises(InputError, match=r"a\.zip.physics/2026-01-15\.json, line 2"):
        read_chat(tmp_path / "a.zip")


def test_slack_edit_logs_leave_only_the_latest_form(save):
    first, second = "1768471200.000100", "1768471201.000100"
    change = {"user": "U1", "ts": "1768471300.000100", "previous": {"text": "old"}}
    day = [
        {"user": "U1", "ts": first, "text": "old"},
        {"user": "U1", "ts": second, "text": "regretted"},
        change | {"subtype": "message_changed", "original_ts": first, "text": "new"},
        change | {"subtype": "message_deleted", "original": {"ts": second}, "text": ""},
    ]
    assert [message.text for message in read_chat(save("r/2026-01-15.json", day))] == ["new"]


def test_namesakes_stay_two_people(export, save):
    discord = export("discord.json")
    for post in discord["messages"]:
        post["author"]["nickname"] = "Alex"
    assert [m.author for m in read_chat(save("a.json", discord))] == ["Alex", "Alex (2)", "Alex"]


def test_each_discord_file_in_a_folder_is_a_room(export, save, tmp_path):
    channel, thread = export("discord.json"), export("discord.json")
    thread["channel"] = {"id": "101", "type": "GuildPrivateThread", "name": "Falling"}
    thread["messages"] = [thread["messages"][-1] | {"id": "200", "content": "<@!11> why?"}]
    save("channel.json", channel)
    save("thread.json", thread)
    last = read_chat(tmp_path)[-1]
    assert (last.room, last.text, last.private) == ("Falling", "@ana why?", False)


@pytest.mark.parametrize("kind", ["DirectTextChat", "DirectGroupTextChat"])
def test_discord_direct_messages_are_private(export, save, kind):
    discord = export("discord.json")
    discord["channel"]["type"] = kind
    assert all(message.private for message in read_chat(save("a.json", discord)))


@pytest.fixture
def element(export, save):
    """Reads the sample with more events at its end."""

    def read(*events):
        room = export("element.json")
        last = room["messages"][-1]
        room["messages"] += [last | {"event_id": f"${n}"} | event for n, event in enumerate(events)]
        return read_chat(save("a.json", room))

    return read


def test_matrix_edits_and_redactions_are_applied(element):
    def edit(body):
        relation = {"rel_type": "m.replace", "event_id": "$a"}
        new = {"msgtype": "m.text", "body": body}
        return {"content": new | {"m.relates_to": relation, "m.new_content": new}}

    messages = element(
        edit("All things fall alike."),
        edit("Forged") | {"sender": "@bo:example.org"},
        {"type": "m.room.redaction", "content": {"redacts": "$b"}},
    )
    assert [message.id for message in messages] == ["$a", "$c"]
    assert messages[0].text == "All things fall alike."


def test_matrix_threads_notices_and_files(element):
    relation = {"rel_type": "m.thread", "event_id": "$a", "is_falling_back": True}
    relation["m.in_reply_to"] = {"event_id": "$c"}
    *_, threaded, notice, picture = element(
        {"content": {"msgtype": "m.text", "body": "Why?", "m.relates_to": relation}},
        {"content": {"msgtype": "m.notice", "body": "Quiz at noon"}},
        {"content": {"msgtype": "m.image", "body": "feather.png"}},
        {"content": {"msgtype": "m.bad.encrypted", "body": "** Unable to decrypt **"}},
    )
    assert (threaded.thread, threaded.reply_to) == ("$a", None)
    assert notice.is_bot
    assert picture.text == ""


def test_a_matrix_room_opened_as_a_direct_chat_is_private(element):
    invitation = {"type": "m.room.member", "content": {"membership": "invite", "is_direct": True}}
    assert all(message.private for message in element(invitation))


def test_a_telegram_account_has_groups_and_private_chats(export, save):
    group = export("telegram.json")
    account = {
        "chats": {"list": [group | {"id": 1, "name": "bo", "type": "personal_chat"}, group]},
        "left_chats": {"list": [group | {"id": 2, "name": None, "type": "saved_messages"}]},
    }
    rooms = {message.room: message.private for message in read_chat(save("a.json", account))}
    assert rooms == {"bo": True, "physics": False, "2": True}


def test_a_telegram_topic_is_a_thread(export, save):
    group = export("telegram.json")
    group["messages"][0]["action"] = "topic_created"
    group["messages"][1]["reply_to_message_id"] = 1
    places = [(m.thread, m.reply_to) for m in read_chat(save("a.json", group))]
    assert places == [("1", None), ("1", "2"), (None, None)]


def test_telegram_links_and_code_are_spelt_out(export, save):
    group = export("telegram.json")
    link = {"type": "text_link", "text": "this", "href": "https://example.org"}
    group["messages"][1]["text"] = [link, " runs ", {"type": "code", "text": "fall()"}]
    assert read_chat(save("a.json", group))[0].text == "this (https://example.org) runs `fall()`"


def test_an_old_telegram_export_has_only_local_times(export, save):
    group = export("telegram.json")
    for post in group["messages"]:
        post.pop("date_unixtime", None)
    path, paris = save("a.json", group), timezone(timedelta(hours=1))
    assert read_chat(path)[0].at == datetime(2026, 1, 15, 11, tzinfo=UTC)
    assert read_chat(path, timezone=paris)[0].at == datetime(2026, 1, 15, 10, tzinfo=UTC)


def test_telegram_spoilers_are_marked(export, save):
    group = export("telegram.json")
    group["messages"][1]["text"] = ["It is ", {"type": "spoiler", "text": "42"}, " in C:\\x41"]
    assert read_chat(save("a.json", group))[0].text == "It is ||42|| in C:\\x41"


@pytest.mark.parametrize(
    "markup",
    [
        "It is <span data-mx-spoiler>4 &lt; 5</span>",
        'It is <span data-mx-spoiler="answer"><span data-mx-color="red">4</span> &lt; 5</span>',
        "<mx-reply>quoted</mx-reply><p>It is <span data-mx-spoiler><b>4</b> &lt; 5",
    ],
)
def test_matrix_spoilers_are_marked(element, markup):
    content = {"msgtype": "m.text", "body": "It is 4 < 5", "formatted_body": markup}
    assert element({"content": content})[-1].text == "It is ||4 < 5||"


@pytest.mark.parametrize("name", ["discord.json", "element.json", "telegram.json"])
def test_overlapping_exports_are_read_once_and_every_record_is_counted(
    export, samples, save, tmp_path, name
):
    document = export(name)
    save("a.json", document)
    save("b.json", document | {"messages": [None, *document["messages"], {"id": []}]})
    chat = read_chat(tmp_path)
    assert chat == read_chat(samples / name)
    assert chat.passed_over["damaged"] == 2
    assert len(chat) + sum(chat.passed_over.values()) == 2 * len(document["messages"]) + 2


def test_a_discord_forward_answers_nobody(export, save):
    discord = export("discord.json")
    discord["messages"][-1]["reference"] = {"type": "Forward", "messageId": "1"}
    assert read_chat(save("a.json", discord))[-1].reply_to is None


def test_a_broken_slack_day_costs_only_itself(samples, tmp_path):
    shutil.copytree(samples / "slack", tmp_path / "slack")
    (tmp_path / "slack/physics/2026-01-01.json").write_text('[{"ts": ')
    chat = read_chat(tmp_path / "slack")
    assert (chat, chat.passed_over["damaged file"]) == (read_chat(samples / "slack"), 1)


def test_slackdump_s_threads_and_direct_messages(save):
    first = {"user": "U1", "ts": "1768471200.1", "text": "<@U1> uploaded a file: <a:b|c>"}
    first |= {"subtype": "file_share", "text": first["text"] + " and commented: Look"}
    reply = {"user": "U2", "ts": "1768471201.1", "thread_ts": first["ts"], "text": "Why?"}
    dump = {"channel_id": "D024BE91L", "messages": [first | {"slackdump_thread_replies": [reply]}]}
    assert [(m.text, m.thread, m.private) for m in read_chat(save("a.json", dump))] == [
        ("Look", None, True),
        ("Why?", first["ts"], True),
    ]


def test_slack_s_list_of_canvases_is_no_conversation(samples, save, tmp_path):
    shutil.copytree(samples / "slack", tmp_path / "slack")
    save("slack/canvases.json", [{"id": "F1", "shares": [{"ts": "1768471200.000100"}]}])
    chat, plain = read_chat(tmp_path / "slack"), read_chat(samples / "slack")
    assert (chat, chat.passed_over) == (plain, plain.passed_over)
