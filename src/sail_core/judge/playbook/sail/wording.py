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
            "Someone said “{text}”. In your own words, why is that right, or why not?",
            "On “{text}”: how would you explain why that is, or isn't, so?",
            "Let's think through “{text}”. What reasons are there for it, and do they hold?",
            "Back to “{topic}”: how would you explain the main idea to someone who missed it?",
            "What have you worked out so far about “{topic}”, and how would you explain it?",
        ),
        instruction=_ASK + "gets them to produce their own explanation of the quoted claim.",
    ),
    AskerArm.RETRIEVAL_PRACTICE: Phrasing(
        templates=(
            "Without looking it up, how does this line from the notes go on: “{cue} …”?",
            "From memory, who can finish this one: “{cue} …”?",
            "A quick check, from memory. What comes next here: “{cue} …”?",
            "From the notes on “{topic}”, without looking: how does “{cue} …” go on?",
            "On “{topic}”, from memory, who can finish this one: “{cue} …”?",
            "A quick check on “{topic}”, from memory. What comes next here: “{cue} …”?",
        ),
        instruction=_ASK + "gets them to finish the quoted sentence from memory.",
        follow_up="From the notes: “{note}”",
    ),
    AskerArm.METACOGNITIVE_CALIBRATION: Phrasing(
        templates=(
            "Someone said “{text}”. How sure are you of that (0 to 100%), and why?",
            "On “{text}”: how likely is that to be right, from 0 to 100%, and why?",
            "Here is a claim: “{text}”. How sure of it are you, and what would change your mind?",
        ),
        instruction=_ASK
        + "gets them to say how sure they are of the quoted claim before checking it.",
    ),
    AskerArm.DESIRABLE_DIFFICULTY: Phrasing(
        templates=(
            "Someone said “{text}”. Does that always hold, or is there a case where it fails?",
            "Let's test this: “{text}”. Can you find a case where it would not hold?",
            "Try to break this one: “{text}”. What is the hardest case for it?",
            "Back to “{topic}”: which of today's ideas has an exception, and what is it?",
            "Back to “{topic}”: what would a beginner get wrong, and what case shows it?",
        ),
        instruction=_ASK + "makes them test the quoted claim against a hard case of their own.",
    ),
    DiscourseArm.MARKING_CRITICAL_FEATURES: Phrasing(
        templates=(
            "This is worth a closer look: “{point}”. Is it right, and how can we tell?",
            "A lot may hang on this: “{point}”. Let's check it, and see what follows.",
            "Let's stay with this one for a moment: “{point}”. Does it hold, and what follows?",
            "We have heard “{point}” and “{rival}”. Where exactly do they differ?",
            "Look at “{point}” next to “{rival}”. Can both be right?",
        ),
        instruction=_STEER + "Draw their attention to the quoted point as the thing that matters.",
    ),
    DiscourseArm.REDUCTION_IN_DEGREES_OF_FREEDOM: Phrasing(
        templates=(
            "Let's narrow it to two views: “{first}” and “{second}”. Pick one and say why.",
            "One thing at a time: “{first}”, or “{second}”? Say which, and why.",
            "Two ideas are on the table: “{first}” and “{second}”. Which holds, and why?",
            "Let's take just this: “{first}”. Right or wrong? Pick one and say why.",
            "Let's settle one thing first: “{first}”. Do you agree or not, and why?",
        ),
        instruction=_STEER
        + "Narrow the problem to a choice between two positions, or for and against one.",
    ),
    DiscourseArm.DIRECTION_MAINTENANCE: Phrasing(
        templates=(
            "Let's come back to “{topic}”. Where had we got to?",
            "When you're ready, let's pick up “{topic}” again. What is still unclear?",
            "This question still seems to be open: “{question}”",
            "Someone asked this earlier, and it deserves an answer: “{question}”",
            "Let's not lose this question: “{question}”",
        ),
        instruction=_STEER + "Bring them back, kindly, to the topic or question in the draft.",
    ),
}
