"""Lines of `name: text`."""

import pytest

from sail_core.adapters import read_chat
from sail_core.errors import InputError


def test_a_script_gives_the_messages_that_sail_chat_would_hear(save):
    lines = [
        "Dr. Ana Ruiz: note: it is at 10:30",
        "https://example.org/notes",
        "",
        "/wait 2",
        "bo (he/him): !sail nudge",
        "प्रिया: @sail why?",
        "cy:",
        "/ gives a float",
    ]
    chat = read_chat(save("biology.txt", "\r\n".join(lines)))
    assert [(m.id, m.author, m.text, f"{m.at:%M:%S}", m.to_bot) for m in chat] == [
        ("1", "Dr. Ana Ruiz", "note: it is at 10:30", "00:20", False),
        ("2", "Dr. Ana Ruiz", "https://example.org/notes", "00:40", False),
        ("6", "प्रिया", "@sail why?", "03:20", True),
        ("8", "cy", "/ gives a float", "03:40", False),
    ]
    assert chat.passed_over == {"command": 2, "empty": 1}
    assert (chat[0].room, chat.is_dated) == ("biology", False)


def test_prose_is_no_script_unless_it_is_named_as_one(save):
    path = save("a.txt", "Rocks fall.\nNote: air matters.\nFeathers drift.\n")
    with pytest.raises(InputError, match="ana: hello"):
        read_chat(path)
    assert len(read_chat(path, format="script")) == 3


def test_a_note_beside_logs_is_not_taken_for_a_chat(save):
    save("logs/readme.txt", "Source: my client\n")
    folder = save("logs/a.log", "[10:00] <ana> hi\n").parent
    assert [m.author for m in read_chat(folder)] == ["ana"]
    assert [m.author for m in read_chat(folder, format="script")] == ["Source"]
