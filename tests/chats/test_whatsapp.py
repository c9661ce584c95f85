import shutil
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from sail_core.adapters.chats import read_chat
from sail_core.errors import InputError

IOS = """\
[1/15/26, 9:00:00\u202fAM] Physics: \u200eMessages and calls are end-to-end encrypted.
[1/15/26, 9:00:01\u202fAM] Ana: \u200eAna added Bo
[1/15/26, 9:01:00\u202fAM] ~\u202fBo: Ask @\u2068Ana\u2069: why? \u200e<This message was edited>
\u200e[1/15/26, 9:02:00\u202fAM] Ana: \u200eimage omitted
\u200e[1/15/26, 9:03:00\u202fAM] Ana: My plot \u200e<attached: 00000012-PHOTO.jpg>
\u200e[1/15/26, 9:04:00\u202fAM] Ana: notes.pdf • \u200e3 pages \u200edocument omitted
[1/15/26, 9:05:00\u202fAM] \u202a+44\xa07700\xa0900123\u202c: Hello
[1/15/26, 9:06:00\u202fAM] Ana: \u200eThis message was deleted.
"""
ANDROID = """\
15/01/2026, 09:00 - Ana changed the subject from "Physics" to "Physics: term 2"
15/01/2026, 09:01 - Bo "Bobby" Chen: Note: one

two <This message was edited>
15/01/2026, 09:02 - Ana: <Media omitted>
15/01/2026, 09:03 - Ana: IMG-20260115-WA0001.jpg (archivo adjunto)
My plot
15/01/2026, 09:04 - Ana: <div>
15/01/2026, 09:05 - Ana: You deleted this message
"""


def said(chat):
    return [(message.author, message.text) for message in chat]


@pytest.mark.parametrize(
    "stamp",
    [
        "15/01/2026, 13:05 -",
        "1/15/26, 1:05\u202fPM -",
        "15/1/26, 1:05 p.\xa0m. -",
        "15.01.26, 1:05 nachm. -",
        "15/01/26 13.05 -",
        "15-01-2026 13:05 -",
        "2026-01-15, 1:05 p.m. -",
        "2026/1/15 下午1:05 -",
        "2026. 1. 15. 오후 1:05 -",
        "١٥\u200f/١\u200f/٢٠٢٦، ١:٠٥ م -",
        "[15.01.26, 13:05:00]",
        "[15.1.2026 klo 13.05.00]",
        "[2026-01-15, 1:05:00 PM]",
        "1/15/26, 1:05:00 PM:",
        "[13:05, 15/01/2026]",
    ],
)
def test_each_locale_s_time(save, stamp):
    chat = read_chat(save("a.txt", f"{stamp} Ana: hi"), timezone=ZoneInfo("Europe/Paris"))
    assert (said(chat), chat[0].at) == ([("Ana", "hi")], datetime(2026, 1, 15, 12, 5, tzinfo=UTC))


def test_ios(save):
    chat = read_chat(save("Physics/_chat.txt", IOS))
    assert said(chat) == [
        ("Bo", "Ask @Ana: why?"),
        ("Ana", ""),
        ("Ana", "My plot"),
        ("Ana", ""),
        ("+44 7700 900123", "Hello"),
    ]
    assert (chat[0].room, chat.passed_over) == ("Physics", {"notice": 2, "deleted": 1})


def test_android(save):
    chat = read_chat(save("WhatsApp Chat with Physics.txt", ANDROID))
    assert said(chat) == [
        ('Bo "Bobby" Chen', "Note: one\n\ntwo"),
        ("Ana", ""),
        ("Ana", "My plot"),
        ("Ana", "<div>"),
    ]
    assert (chat[0].room, chat.passed_over) == ("Physics", {"notice": 1, "deleted": 1})


def test_a_zip_with_attachments(save, tmp_path):
    text = save("Physics/_chat.txt", IOS)
    save("Physics/00000012-PHOTO.jpg", b"\xff\xd8")
    save("Physics/00000013-seminar.txt", "[10:00] <cy> hi")
    path = shutil.make_archive(tmp_path / "WhatsApp Chat - Physics", "zip", text.parent)
    assert read_chat(path) == read_chat(text)


def test_the_order_of_the_days_may_settle_the_dates(save):
    def chat(*days):
        return save("a.txt", "".join(f"{day}/26, 12:00 AM - Ana: hi\n" for day in days))

    assert [f"{m.at:%m-%d %H}" for m in read_chat(chat("12/1", "2/2"))] == ["01-12 00", "02-02 00"]
    with pytest.raises(InputError, match="--date-order"):
        read_chat(chat("1/2", "1/3"))


def test_a_time_in_an_unknown_form_is_reported(save):
    chat = read_chat(
        save("a.txt", "15/1/26, 9:00 am - Ana: hi\n15/1/26, 1:05 at night - Bo: hello")
    )
    assert (said(chat), chat.passed_over) == ([("Ana", "hi")], {"damaged": 1})
