"""Zoom's saved chats, and WebVTT transcripts."""

from zoneinfo import ZoneInfo

import pytest

from sail_core.adapters.chats import read_chat
from sail_core.errors import InputError


@pytest.mark.parametrize(
    ("head", "author", "private"),
    [
        (" From Ana to Everyone:\n\t", "Ana", False),
        (" From  Ana (TA)  To  Everyone : ", "Ana (TA)", False),
        (" From Ana to Everyone: ", "Ana", False),
        (" From Back to School to Everyone:\n\t", "Back to School", False),
        ("\t From Ana to All panelists and attendees : ", "Ana", False),
        ("\t De  Ana  a  Todos : ", "Ana", False),
        (" Von Ana an Alle:\n\t", "Ana", False),
        (" 開始 Ana 終了 皆様 : ", "Ana", False),
        (" 발신자 Ana 수신자 모두에게:\n\t", "Ana", False),
        ("  Ana 對 所有人:\n\t", "Ana", False),
        ("\tAna:\t", "Ana", False),
        (" 開始 Ana 終了 Bo（ダイレクトメッセージ） : ", "Ana", True),
        ("\t From Ana  to  Bo(Privately) : ", "Ana", True),
        ("\t From  Ana  to  Bo : ", "Ana", True),
        (" From Ana to Everyone(direct message):\n\t", "Ana", True),
        (" From Ana to Hosts and panelists:\n\t", "Ana", True),
        ("\t De  Ana  a  Bo(En privado) : ", "Ana", True),
        (" От Ana кому Bo(Личное сообщение):\n\t", "Ana", True),
    ],
)
@pytest.mark.parametrize("stamp", ["10:00:05", "2026-01-15 10:00:05"])
def test_only_what_went_to_everyone_is_public(save, stamp, head, author, private):
    [message] = read_chat(save("a.txt", f"{stamp}{head}Ratio : one to two:\n"))
    assert (message.author, message.private) == (author, private)
    assert (message.text, f"{message.at:%X}") == ("Ratio : one to two:", "10:00:05")


def test_a_reply_finds_its_parent_and_loses_the_quotation(save):
    log = (
        "10:00:05 From Ana to Everyone:\n\tHeavy rocks fall faster.\n"
        "10:00:06 From Cy to Ana(direct message):\n\tHeavy rocks fall faster?\n"
        '10:00:07 From Bo to Everyone:\n\tReplying to "Heavy rocks fall fas..."\n\t\n\tWhy?\n'
        '10:00:08 From Cy to Everyone:\n\tRemoved a 👍 reaction from "Why?"\n'
    )
    chat = read_chat(save("2026-01-15 10.00.00 Physics/meeting_saved_chat.txt", log))
    assert (chat[2].text, chat[2].reply_to, chat.passed_over) == ("Why?", "1", {"reaction": 1})
    assert (chat[0].room, str(chat[0].at.date())) == ("2026-01-15 10.00.00 Physics", "2026-01-15")


def test_a_direct_message_with_a_broken_heading_joins_no_public_one(save):
    public = "10:00:05 From Ana to Everyone:\n\thi\n"
    chat = read_chat(save("a.txt", public * 2 + "10:00:06 Fr?m Bo to Ana:\n\tsecret\n"))
    assert ([m.text for m in chat], chat.passed_over) == (["hi", "hi"], {"no speaker": 1})


@pytest.mark.parametrize(
    "content", ["00:01:05\tAna:\thi", "WEBVTT\n\n01:05.000 --> 01:06.000\nAna: hi"]
)
def test_a_cloud_recording_is_timed_from_its_start(save, content):
    path = save("GMT20260115-100000_Recording.txt", content)
    [message] = read_chat(path, timezone=ZoneInfo("Asia/Tokyo"))
    assert message.at.isoformat() == "2026-01-15T10:01:05+00:00"


def test_a_teams_transcript(save):
    transcript = (
        "WEBVTT\nKind: captions\n\nNOTE made by a model\n\n"
        "4f2a/12-0\n0:0:5.0 --> 0:0:8.0\n<v Ruiz, Ana>Note: 4 &lt; 5,\nalways.</v>\n\n"
        "00:09.000 --> 00:10.000 align:start\n<v Bo>Why?</v>\n<v Cy>Air.</v>\n"
        "00:11.000 --> 00:12.000\nMusic: soft\n\n"
        "00:xx.000 --> 00:14.000\n<v Bo>Lost</v>\n\n"
        "00:99:99.000 --> 00:14.000\n"
    )
    chat = read_chat(save("a.vtt", transcript))
    assert [(m.author, m.text, m.at.second) for m in chat] == [
        ("Ruiz, Ana", "Note: 4 < 5, always.", 5),
        ("Bo", "Why?", 9),
        ("Cy", "Air.", 9),
    ]
    assert chat.passed_over == {"notice": 1, "no speaker": 1, "no time": 2}


@pytest.mark.parametrize(
    ("cue", "said"),
    [
        ("<v.loud Ana &amp; Bo><i>Why</i> <00:05.500><c.red>not</c>?", [("Ana & Bo", "Why not?")]),
        ("- <v Ana>Up.\n- <v Bo>Down.", [("Ana", "Up."), ("Bo", "Down.")]),
        ("Ana: if x < 5 and y > 2, use <div>", [("Ana", "if x < 5 and y > 2, use <div>")]),
        (">> Ana: &lt;b&gt; is bold", [("Ana", "<b> is bold")]),
    ],
)
def test_a_cue_loses_its_markup_and_keeps_its_words(save, cue, said):
    chat = read_chat(save("a.vtt", f"WEBVTT\n01:02:05.250 --> 01:02:08.000\n{cue}"))
    assert [(m.author, m.text) for m in chat] == said
    assert chat[0].at.time().isoformat() == "01:02:05.250000"


def test_subtitles_are_refused_for_having_no_speakers(save):
    with pytest.raises(InputError, match="line 3: the cue names no speaker"):
        read_chat(save("a.vtt", "WEBVTT\n\n00:05.000 --> 00:08.000\nRocks fall.\n"))
