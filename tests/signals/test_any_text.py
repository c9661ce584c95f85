"""What holds for every signal, whatever it is given."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sail_core.rewards import text as signals

PIECES = [
    "80",
    "%",
    "/",
    "0",
    "-",
    "?",
    "`",
    "not",
    "sure",
    "ten",
    "moon",
    "İ",
    "٣",
    "\ud800",
    "\n",
]
texts = st.text() | st.lists(st.sampled_from([*PIECES, " ", " ", " "])).map("".join)


def read(earlier, reply):
    return (
        signals.is_question(reply),
        signals.is_confused(reply),
        signals.explains(reply),
        signals.has_uptake(earlier, reply),
        signals.stated_confidence(reply),
        signals.uptake_score(earlier, reply),
        sorted(signals.terms(reply)),
    )


@settings(max_examples=150, deadline=None, derandomize=True)
@given(texts, texts)
def test_any_text_gets_an_answer_in_range(earlier, reply):
    *verdicts, confidence, score, _ = read(earlier, reply)
    assert all(type(verdict) is bool for verdict in verdicts)
    assert confidence is None or 0 <= confidence <= 1
    assert 0 <= score <= 1
    assert not signals.has_uptake(reply, reply)


# A pattern that backtracked would take minutes on these.
@pytest.mark.parametrize("unit", [*"a1 ?`@/.(=", "a.", "a-", "ha", "<@", "what ", "very ", "www."])
def test_a_long_repetition_earns_nothing(unit):
    text = unit * (40_000 // len(unit))
    _, _, explains, has_uptake, confidence, score, _ = read(text, text)
    assert (explains, has_uptake, confidence, score) == (False, False, None, 0)


def test_threads_agree_with_one_thread():
    pairs = [(f"running {n} engines", f"why do engines{n} keep running?") for n in range(300)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, *zip(*pairs, strict=True))) == [read(*pair) for pair in pairs]


def test_the_hash_seed_changes_nothing():
    program = (
        "from sail_core.rewards.text import *;"
        "a, b = 'the moon pulls on the sea', 'so the sea very likely pulls on the moon as well';"
        "print(uptake_score(a, b), has_uptake(a, b), stated_confidence(b), sorted(terms(b)))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", program], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1
