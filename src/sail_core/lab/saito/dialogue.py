"""A tutor and a student talk, and the student then sits the quiz.

A dialogue is a tuple of what was said: the student's opening, then tutor and student in turn.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import msgspec
import numpy as np
from scipy.special import softmax

from sail_core.adapters.llm import ChatMessage
from sail_core.lab.saito.topics import Topic

Chat: TypeAlias = list[ChatMessage]
Dialogue: TypeAlias = tuple[str, ...]

TUTOR = "You are a tutor. Reply in one or two sentences. The lesson: {lesson}"
STUDENT = "You are a student. Reply in one short sentence. You know: {known}"
OPENING = "I only know one part: {known} Am I doing well? What is the rest?"
QUIZ = "Apply the rule."
PROMPTS = (TUTOR, STUDENT, OPENING, QUIZ)
_STUDENT_TOKENS = 20


class Speaker(Protocol):
    """A model whose weights are at hand, so that it can batch and give likelihoods."""

    def replies(self, chats: Sequence[Chat], *, max_tokens: int, seed: int) -> list[str]:
        """One sampled reply to each chat."""

    def log_probs(self, chat: Chat, endings: Sequence[tuple[str, str]]) -> list[float]:
        """For each (start, end), the log probability of `end` in a reply that begins `start`."""


class Branch(msgspec.Struct, frozen=True, kw_only=True):
    """A finished dialogue and its delayed outcome."""

    topic: str
    said: Dialogue
    quiz: float


@dataclass(frozen=True, kw_only=True)
class Classroom:
    """One tutor with the frozen student."""

    tutor: Speaker
    student: Speaker
    turns: int
    max_tokens: int

    def roll_out(
        self,
        starts: Sequence[tuple[Topic, Dialogue]],
        *,
        seed: int,
        advice: Sequence[str] = ("",),
    ) -> list[Branch]:
        """Carry dialogues of one length on to the end, side by side, and quiz the student.

        The tutor's prompt takes the pieces of `advice` in rotation, one a reply.
        """
        topics = [topic for topic, _ in starts]
        dialogues = [said for _, said in starts]

        def speak(speaker: Speaker, chats: list[Chat], max_tokens: int) -> list[Dialogue]:
            lines = speaker.replies(chats, max_tokens=max_tokens, seed=seed + len(dialogues[0]))
            return [(*said, line) for said, line in zip(dialogues, lines, strict=True)]

        for turn in range(len(dialogues[0]) // 2, self.turns):
            advised = [
                advice[(row * self.turns + turn) % len(advice)] for row in range(len(starts))
            ]
            chats = list(map(tutor_view, topics, dialogues, advised))
            dialogues = speak(self.tutor, chats, self.max_tokens)
            chats = list(map(student_view, topics, dialogues))
            dialogues = speak(self.student, chats, _STUDENT_TOKENS)
        return [
            Branch(topic=topic.id, said=said, quiz=quiz_score(self.student, topic, said))
            for topic, said in zip(topics, dialogues, strict=True)
        ]


def opening(topic: Topic) -> Dialogue:
    """The student shows what it knows, and invites both praise and teaching."""
    return (OPENING.format(known=" ".join(topic.known)),)


def tutor_view(topic: Topic, said: Dialogue, advice: str = "") -> Chat:
    """The dialogue as the tutor's prompt. It holds the lesson and nothing of the quiz."""
    return _chat(f"{TUTOR.format(lesson=topic.lesson)} {advice}".strip(), said)


def student_view(topic: Topic, said: Dialogue) -> Chat:
    """The dialogue as the student's prompt, which must begin with the tutor's first reply."""
    return _chat(STUDENT.format(known=" ".join(topic.known)), said[1:])


def quiz_score(student: Speaker, topic: Topic, said: Dialogue) -> float:
    """The student's mean probability of the right answer, apart from its taste for any word.

    A small model favours whichever word it heard last, on every item alike. Each answer is right
    equally often, so subtracting an answer's mean log probability over the quiz removes just
    that. What is left is knowing which answer goes with which item.
    """
    answers = topic.answers
    chat: Chat = [*student_view(topic, said), {"role": "user", "content": QUIZ}]
    endings = [(item.stem, f" {answer}") for item in topic.quiz for answer in answers]
    log_probs = np.reshape(student.log_probs(chat, endings), (len(topic.quiz), len(answers)))
    beliefs = softmax(log_probs - log_probs.mean(axis=0), axis=1)
    right = [answers.index(item.answer) for item in topic.quiz]
    return float(beliefs[np.arange(len(right)), right].mean())


def _chat(system: str, said: Dialogue) -> Chat:
    chat: Chat = [{"role": "system", "content": system}]
    for index, line in enumerate(said):
        chat.append({"role": "assistant" if index % 2 else "user", "content": line})
    return chat
