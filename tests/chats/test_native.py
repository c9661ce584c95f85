"""The two formats that people write themselves: native records and CSV."""

import json
import re
from datetime import UTC, datetime, timedelta, timezone

import pytest

from sail_core.adapters.chats import read_chat
from sail_core.chat.message import Message
from sail_core.errors import InputError

AT = datetime(2026, 1, 15, 10, tzinfo=UTC)
FIELDS = {"room": "r", "id": "1", "author": "ana", "text": "hi"}
RECORD = FIELDS | {"at": "2026-01-15T10:00:00Z"}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_every_field_of_a_message_is_read(save):
    rest = {"reply_to": "0", "thread": "t"} | dict.fromkeys(
        ["is_bot", "to_bot", "edited", "private"], True
    )
    record = RECORD | rest
    table = ",".join(record) + "\n" + ",".join(map(str, record.values()))
    for path in save("a.jsonl", lines(record)), save("a.json", [record]), save("a.csv", table):
        assert read_chat(path) == [Message(**FIELDS, **rest, at=AT)]


@pytest.mark.parametrize(
    "change",
    [
        {"id": 1},
        {"id": 1.0, "reply_to": float("nan")},
        {"thread": None, "reply_to": "", "is_bot": None, "private": "false"},
        {"guild": "school", "messages": []},
        {"at": "2026-01-15 11:00+0100"},
        {"at": "2026-01-15 10:00:00 UTC"},
        {"at": 1768471200},
        {"at": "1768471200000"},
    ],
    ids=str,
)
def test_records_as_programs_write_them(save, change):
    assert read_chat(save("a.txt", lines(RECORD | change))) == [Message(**FIELDS, at=AT)]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (RECORD | {"at": "soon"}, "not a date and time"),
        (RECORD | {"at": 12}, "not seconds or milliseconds"),
        (RECORD | {"at": "0001-01-01T00:00+05:00"}, "out of range"),
        (RECORD | {"author": ""}, "author must have"),
        (RECORD | {"private": "perhaps"}, "private"),
        (FIELDS, "the time is missing"),
        ([1], "Expected `object`"),
    ],
)
def test_a_bad_line_is_named_by_its_number(save, record, cause):
    chat = read_chat(save("a.jsonl", lines(RECORD, record, RECORD)))
    assert (len(chat), sum(chat.passed_over.values())) == (2, 1)
    assert re.search(rf"a\.jsonl, line 2: .*{cause}", chat.flaws[0])


def test_a_flaw_is_logged_without_the_chat_s_words(save, caplog):
    read_chat(save("a.jsonl", lines(RECORD, RECORD | {"at": "xyzzy"})))
    assert "damaged (1)" in caplog.text
    assert "xyzzy" not in caplog.text


@pytest.mark.parametrize("row", ['bo,"never closed,1768471200', "bo,one, two,1768471200", "bo,hi,"])
def test_a_broken_row_costs_only_itself(save, row):
    chat = read_chat(save("a.csv", f"author,text,at\n{row}\nana,hi,1768471200\n"))
    assert ([m.author for m in chat], sum(chat.passed_over.values())) == (["ana"], 1)


def table_of(*times):
    return "author;text;time\n" + "".join(f"ana;hi;{time}\n" for time in times)


@pytest.mark.parametrize(
    "time",
    [
        "1/15/2026 10:00 AM",
        "15.01.2026 10:00:00",
        "15/01/26, 10:00",
        "2026/1/15 10:00",
        "15-Jan-26 10:00 AM",
        "January 15, 2026 at 10:00 a.m.",
        "Thu, 15 Jan 2026 12:00:00 +0200",
        "1/15/2026 12:00 PM GMT+2",
    ],
)
def test_local_dates(save, time):
    assert read_chat(save("a.csv", table_of(time)), timezone=UTC)[0].at == AT


@pytest.mark.parametrize(("other", "month"), [("13/02/2026", 2), ("01/13/2026", 1)])
def test_one_date_settles_the_whole_file(save, other, month):
    path = save("a.csv", table_of("01/02/2026 10:00", f"{other} 10:00"))
    assert [m.at.month for m in read_chat(path, timezone=UTC)] == [month, month]


@pytest.mark.parametrize(
    ("order", "day"), [("dmy", "2003-02-01"), ("mdy", "2003-01-02"), ("ymd", "2001-02-03")]
)
def test_dates_that_settle_nothing_need_the_option(save, order, day):
    path = save("a.csv", table_of("01/02/03 10:00"))
    with pytest.raises(InputError, match=r"line 2: .*'01/02/03'.*--date-order"):
        read_chat(path, timezone=UTC)
    assert str(read_chat(path, timezone=UTC, date_order=order)[0].at.date()) == day


@pytest.mark.parametrize(
    ("time", "cause"),
    [
        ("1/15/2026 10:00", "not a date in the order dmy"),
        ("January 15 10:00", "not a date"),
        ("15/1/2026 10:00 CST", "timezone .* that CST stands for"),
    ],
)
def test_no_part_of_a_date_is_guessed(save, time, cause):
    with pytest.raises(InputError, match=cause):
        read_chat(save("a.csv", table_of(time)), timezone=UTC, date_order="dmy")


def test_a_timezone_fills_in_and_never_overrides(save):
    path = save("a.jsonl", lines(RECORD, RECORD | {"at": "2026-01-15T12:00"}))
    assert [m.at for m in read_chat(path, timezone=timezone(timedelta(hours=2)))] == [AT, AT]


def test_native_records_stay_in_order_of_delivery(save):
    path = save("a.jsonl", lines(RECORD, RECORD | {"id": "late", "at": "2026-01-15T09:00Z"}))
    assert [message.id for message in read_chat(path)] == ["1", "late"]


def test_a_table_needs_only_who_what_and_when(save):
    table = "Date;Time;Sender;Message\n2026-01-15;10:00;bo;later\n2026-01-15;9:59;ana;first\n"
    first, later = read_chat(save("seminar.csv", table), timezone=UTC)
    assert later == Message(room="seminar", id="1", author="bo", text="later", at=AT)
    assert (first.id, first.text) == ("2", "first")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,ana,hi,2026-01-15 10:00,", "has no time zone"),
        ("1.23457E+17,ana,hi,2026-01-15T10:00Z,", "a spreadsheet has rounded the id"),
        ("1,ana,hi,2026-01-15T10:00Z,ja", "private must be true or false"),
    ],
)
def test_a_bad_row_is_named_by_its_line(save, row, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read_chat(save("a.csv", f"id,author,text,at,private\n{row}\n"))
