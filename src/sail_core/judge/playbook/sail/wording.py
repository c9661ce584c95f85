"""What SAIL says in English. Every template of the asker is a question, and holds no answer."""

from collections.abc import Mapping
from typing import TypeAlias

from sail_core.judge.playbook.phrasing import Phrasing
from sail_core.theory import AskerArm, DiscourseArm

Wording: TypeAlias = Mapping[AskerArm | DiscourseArm, Phrasing]

_ASK = "You help a group think by asking, and you never answer or hint. Ask one question that "
_STEER = "You steer a group's discussion without taking a side or solving it for them. "

ENGLISH_WORDING: Wording = {
    AskerArm.GENERATION_EFFECT: Phrasing(
        templates=(
            "Someone said “{text}”. In your own words, why would that be so?",
            "On “{text}”: how would you explain that to someone who just walked in?",
            "If someone doubted “{text}”, how would you talk them through it?",
            "Back to “{topic}”: how would you explain one part of it in your own words?",
            "What have you worked out so far about “{topic}”, and why does it hold?",
        ),
        instruction=_ASK + "gets them to produce their own explanation of the quoted claim.",
    ),
    AskerArm.RETRIEVAL_PRACTICE: Phrasing(
        templates=(
            "Without scrolling up, how does this end: “{cue} …”?",
            "From memory, who can finish this one: “{cue} …”?",
            "Before we go on, what is missing here, without looking it up: “{cue} …”?",
        ),
        instruction=_ASK + "gets them to finish the quoted sentence from memory.",
        follow_up="From the notes: “{note}”",
    ),
    AskerArm.METACOGNITIVE_CALIBRATION: Phrasing(
        templates=(
            "Someone said “{text}”. Before anyone checks, how sure are you, as a percentage?",
            "On “{text}”: what odds would you give that, and why?",
            "How confident is everyone in “{text}”, and what would change your mind?",
        ),
        instruction=_ASK
        + "gets them to say how sure they are of the quoted claim before checking it.",
    ),
    AskerArm.DESIRABLE_DIFFICULTY: Phrasing(
        templates=(
            "Someone said “{text}”. Can you think of a case where that would fail?",
            "Suppose “{text}” turned out to be wrong. What would have shown it?",
            "What is the strongest case against “{text}”?",
            "Think of something you take to be true of “{topic}”. Where would it stop holding?",
            "What would a beginner get wrong about “{topic}”, and what case would show it?",
        ),
        instruction=_ASK + "makes them test the quoted claim against a hard case of their own.",
    ),
    DiscourseArm.MARKING_CRITICAL_FEATURES: Phrasing(
        templates=(
            "This point seems worth a closer look: “{point}”.",
            "A lot may hang on this: “{point}”. Let's work out what follows from it.",
            "Let's stay with this one for a moment: “{point}”.",
            "These two don't fit together: “{point}” and “{rival}”. Let's find where they part.",
            "We have both “{point}” and “{rival}”. That difference is worth settling.",
        ),
        instruction=_STEER + "Draw their attention to the quoted point as the thing that matters.",
    ),
    DiscourseArm.REDUCTION_IN_DEGREES_OF_FREEDOM: Phrasing(
        templates=(
            "Let's narrow it to two views: “{first}” and “{second}”. Pick one and say why.",
            "One thing at a time: compare “{first}” with “{second}”, and leave the rest for now.",
            "Two ideas are on the table: “{first}” and “{second}”. Take one and test it first.",
        ),
        instruction=_STEER + "Narrow the problem to a choice between the two quoted positions.",
    ),
    DiscourseArm.DIRECTION_MAINTENANCE: Phrasing(
        templates=(
            "Let's bring this back to our topic: {topic}.",
            "We set out to work on “{topic}”. Let's pick that up again.",
            "A reminder of where we are heading: {topic}.",
            "This question still seems to be open: “{question}”",
            "Before it scrolls away, someone asked: “{question}”",
            "Let's not lose this question: “{question}”",
        ),
        instruction=_STEER + "Bring them back, kindly, to the topic or question in the draft.",
    ),
}
