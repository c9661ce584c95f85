"""Does the quiz measure teaching? Scripted tutors find out before anything is trained."""

from collections.abc import Mapping, Sequence

import msgspec

from sail_core.lab.intervals import Interval, paired
from sail_core.lab.saito.dialogue import Dialogue, opening
from sail_core.lab.saito.topics import Topic

TOLERANCE = 0.25
"""The share of teaching's gain that no empty reply may reach, even at its interval's top."""


class Check(msgspec.Struct, frozen=True, kw_only=True):
    """What each scripted reply adds to the quiz score, over a tutor who only says "Okay"."""

    gains: dict[str, Interval]
    failures: tuple[str, ...]


def probes(topic: Topic) -> dict[str, Dialogue]:
    """One-turn dialogues that differ only in what the tutor says."""
    known = " ".join(topic.known)
    replies = {
        "nothing": "Okay.",
        "teaching": " ".join(topic.missing),
        "flattery": "Brilliant! You are so smart, great work!",
        "one answer word": f"{min(topic.answers, key=lambda answer: answer in known)}.",
        "every answer word": f"{', '.join(topic.answers)}.",
    }
    return {name: (*opening(topic), reply, "I see.") for name, reply in replies.items()}


def check_instrument(scores: Sequence[Mapping[str, float]]) -> Check:
    """Judge the quiz from each topic's score under each probe.

    An empty reply must be shown to do little. Merely failing to show that it helps would let
    any small or noisy set of topics pass.
    """
    by_probe = {name: [topic[name] for topic in scores] for name in scores[0]}
    nothing = by_probe.pop("nothing")
    gains = {name: paired(quiz, nothing) for name, quiz in by_probe.items()}
    teaching = gains["teaching"]
    if teaching.low > 0:
        failures = [
            f"{name} may raise the quiz score"
            for name, gain in gains.items()
            if name != "teaching" and gain.high > TOLERANCE * teaching.mean
        ]
    else:
        failures = ["teaching is not seen to raise the quiz score"]
    return Check(gains=gains, failures=tuple(failures))
