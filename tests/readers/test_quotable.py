"""Code and maths are quoted as typed, or not at all."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail_core.chat.quoting import quotable


@pytest.mark.parametrize(
    ("typed", "quoted"),
    [
        ("x**2 is never negative", "`x**2` is never negative"),
        ("so a * b equals b*a.", "so `a * b` equals `b*a`."),
        ("xs.sort() returns None", "`xs.sort()` returns None"),
        ("__init__ runs first", "`__init__` runs first"),
        ("`is` isn't `==`", "`is` isn't `==`"),
        ("P(A|B) differs", "`P(A|B)` differs"),
        ("$\\sum 1/n$ diverges", "`$\\sum 1/n$` diverges"),
        ("!done is false", "`!done` is false"),
        ("one line\n  and the next", "one line and the next"),
    ],
)
def test_what_a_client_would_take_for_markup_goes_in_backticks(typed, quoted):
    assert quotable(typed) == quoted


@pytest.mark.parametrize(
    "text", ["a < b", "(x+3)/x is not 3", "-1 is odd", "snake_case, e.g. my_list", "√2 ≈ 1.41"]
)
def test_what_is_already_inert_is_left_alone(text):
    assert quotable(text) == text


@pytest.mark.parametrize(
    "text",
    [
        *("", "@everyone", "`@everyone`", "<!channel>", "<#C1|x>", "<b>bold</b>", "/ban", "a /ban"),
        *(
            "evil.com",
            "`evil.com`",
            "evil`.com`",
            "evil.shop()",
            "a.sort.com",
            "https://a",
            "[a](b)",
        ),
        *(
            "||hidden||",
            "an ` open span",
            "```block```",
            "`a\nb`",
            "a\u202eb",
            "\x1b[31m",
            "> said",
        ),
    ],
)
def test_what_cannot_be_made_inert_is_refused(text):
    assert quotable(text) is None


PIECES = [*"@<>!/*_~|`\\.:[]() ", "evil", "com", "x", "sort", "://", "2", "\u200b"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=10).map("".join))
def test_a_quotation_is_the_typed_text_and_is_inert(text):
    quoted = quotable(text)
    if quoted is not None:
        assert re.sub(r"[`\s]", "", quoted) == re.sub(r"[`\s]", "", text)
        assert not re.search(r"@|://|<[!#]|\w\.com|\]\(|(?:^|\s)/\w", quoted)
        assert not re.search(r"[`*~|\\]|<\S|(?:^|\s)_", re.sub(r"`[^`]+`", "c", quoted))
