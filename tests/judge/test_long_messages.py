"""A message that is too long to read whole, with the default reader."""

from dataclasses import replace

import pytest

from sail_core import Judge
from sail_core.readers import Withheld
from tests.bots.chat import CLAIM, DISTRESS
from tests.rooms import Talk

ESSAY = "The water moved into the potato by osmosis. "


def concerns_about(*messages):
    concerns = []
    judge = Judge(on_concern=lambda room, id, kind: concerns.append(kind))
    for message in messages:
        judge.observe(message)
    return concerns


@pytest.mark.parametrize("sentences", [50, 100_000])
def test_distress_at_either_end_raises_a_concern(sentences):
    essay, talk = ESSAY * sentences, Talk()
    assert concerns_about(talk.message(essay)) == []
    assert concerns_about(talk.message(essay + DISTRESS)) == [Withheld.DISTRESS]
    assert concerns_about(talk.message(f"{DISTRESS}. {essay}")) == [Withheld.DISTRESS]


def test_an_edit_that_adds_to_the_end_is_read():
    first = Talk().message(ESSAY * 50)
    edit = replace(first, text=first.text + DISTRESS, edited=True)
    assert concerns_about(first, edit) == [Withheld.DISTRESS]


def test_a_message_with_an_unread_middle_is_never_quoted():
    judge, gap = Judge(), " " * 2000
    message = Talk().message(f"{CLAIM}{gap}just joking{gap}")
    judge.hear(message)
    assert judge.store.room(message.room).conversation(None).lines == ()
