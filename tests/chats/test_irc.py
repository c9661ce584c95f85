import pytest

from sail_core.adapters.chats import read_chat


def times(messages):
    return [f"{message.at:%Y-%m-%d %H:%M:%S}" for message in messages]


@pytest.mark.parametrize(
    "log",
    [
        "[13:05:00] *** Joins: ana (a@example.org)\n[13:05:00] <ana> note: x < y",
        "13:05 -!- Topic is: falling\n13:05 <+ana> note: x < y\n13:06  * ana waves",
        "2026-01-15 13:05:00\t-->\tana joined\n2026-01-15 13:05:00\t@ana\tnote: x < y",
        "**** BEGIN LOGGING AT Thu Jan 15 13:00:00 2026\nJan 15 13:05:00 <ana>\tnote: x < y",
        "\x1b[32m2026-01-15T14:05:00+01:00\x1b[0m  <ana> \x0304note:\x03 \x02x < y\x02",
        "(01:05:00 PM) bo entered the room.\n(01:05:00 PM) ana: note: x < y",
        "[13:05] <ana> note: x < y\n=== bo is now known as cy",
    ],
    ids=["znc", "irssi", "weechat", "hexchat", "colours", "pidgin", "ubuntu"],
)
def test_each_client_s_way_of_logging(save, log):
    messages = read_chat(save("#physics.2026-01-15.log", log))
    assert [(message.author, message.text) for message in messages] == [("ana", "note: x < y")]
    assert times(messages) == ["2026-01-15 13:05:00"]


def test_midnight_starts_a_day_and_lag_does_not(save):
    log = "[23:58] <a> 1\n[23:57] <b> 2\n[00:01] <a> 3\n"
    log += "--- Day changed Mon Mar 02 2026\n[00:00] <a> 4"
    assert times(read_chat(save("a.log", log))) == [
        "2000-01-01 23:58:00",
        "2000-01-01 23:57:00",
        "2000-01-02 00:01:00",
        "2026-03-02 00:00:00",
    ]


def test_lines_without_times_are_spaced_evenly(save):
    messages = read_chat(save("a.txt", "<ana> one\n<bo> two\n"))
    assert times(messages) == ["2000-01-01 00:00:00", "2000-01-01 00:00:20"]


def test_a_nick_in_front_is_a_mention_and_another_word_is_not(save):
    messages = read_chat(save("a.log", "<ana> Bo: look\n<bo> ana, yes\n<bo> well, no"))
    assert [message.text for message in messages] == ["@Bo: look", "@ana, yes", "well, no"]


def test_a_wrapped_line_stays_with_its_speaker(save):
    messages = read_chat(save("a.log", "Seminar\n[10:00] Ana López: one\ntwo\n[10:01] bo: three"))
    assert [(m.author, m.text) for m in messages] == [("Ana López", "one\ntwo"), ("bo", "three")]


def test_a_time_that_cannot_be_read_is_named_by_its_line(save):
    chat = read_chat(save("a.log", "[10:00] <ana> one\n[25:00] <bo> two"))
    assert (len(chat), chat.passed_over) == (1, {"damaged": 1})
    assert chat.flaws[0].endswith("a.log, line 2: '25:00' is not a time of day")


@pytest.mark.parametrize(
    "stamp",
    ["[15/01/2026 13:05]", "(1/15/2026 1:05:00 PM)", "15.01.26 13:05", "[Jan 15, 2026 13:05]"],
)
@pytest.mark.parametrize("remark", ["<ana> hi", "ana: hi"])
def test_local_dates(save, stamp, remark):
    chat = read_chat(save("a.log", f"{stamp} {remark}"))
    assert (times(chat), chat[0].author, chat[0].text) == (["2026-01-15 13:05:00"], "ana", "hi")


@pytest.mark.parametrize(
    "name", ["Van Dyke", "李 明", "🌙 Luna", "Ruiz, Ana [she/her]", "+44 7700 9"]
)
def test_anybody_may_speak(save, name):
    log = f"(10:00:05) bo: one\n(10:00:06) {name}: I left the room: sorry"
    assert [(m.author, m.text) for m in read_chat(save("a.txt", log))][1:] == [
        (name, "I left the room: sorry")
    ]


def test_a_notice_with_a_colon_in_it_is_no_speaker(save):
    log = "(10:00:05) The topic for #a is: tides\n(10:00:06) bo left the room (quit: bye).\n"
    chat = read_chat(save("a.txt", log + "(10:00:07) ***ana waves: hi\n(10:00:08) ana: hi"))
    assert (len(chat), chat.passed_over) == (1, {"notice": 2, "action": 1})


@pytest.mark.parametrize(
    "layout", ["{0}/2026-01-{1}.log", "2026/01/{1}/{0}.txt", "{0}.202601{1}.log"]
)
def test_a_folder_of_daily_logs_has_a_room_for_each_channel(save, tmp_path, layout):
    for room, day in ("#physics", 15), ("#physics", 16), ("ana", 15):
        save(layout.format(room, day), "[10:00] <ana> hi")
    save("README.txt", "Our logs")
    chat = read_chat(tmp_path)
    assert sorted((m.room, m.id, m.at.day, m.private) for m in chat) == [
        ("#physics", "1", 15, False),
        ("#physics", "2", 16, False),
        ("ana", "1", 15, True),
    ]
    assert chat.passed_over == {"other file": 1}


def test_a_message_that_lists_column_names_makes_no_table(save):
    assert read_chat(save("a.log", "10:00 <ana> I have name, text, time"))[0].author == "ana"
