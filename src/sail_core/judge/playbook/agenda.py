"""What a room is meant to be working on, on one day."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

import numpy as np

from sail_core.chat.course import KeyPoint, Syllabus, Topic
from sail_core.chat.reading import Reading
from sail_core.rewards.relations import on_topic, similarity

_NEAR = 0.5
_LONGEST_TOPIC = timedelta(days=28)
"""A topic with no end date lasts until the next one starts, or else this long."""


@dataclass(frozen=True)
class Agenda:
    """The owner's topic and course, less whatever is dated after `today`."""

    syllabus: Syllabus
    subject: Topic | None
    today: date

    def __bool__(self) -> bool:
        return bool(self.subject or self.syllabus.points or self.syllabus.topics)

    @cached_property
    def topics(self) -> dict[str, Topic]:
        """The course's topics that have begun, by name."""
        return {t.name: t for t in self.syllabus.topics if (t.start or date.min) <= self.today}

    @cached_property
    def current(self) -> tuple[Topic, ...]:
        """The topic in the room's settings, and then those of the course that are dated for now."""
        dated = [(each.start, each) for each in self.topics.values() if each.start]
        latest = max((start for start, _ in dated), default=None)
        running = [
            topic
            for start, topic in sorted(dated, key=lambda pair: pair[0], reverse=True)
            if self.today <= (topic.end or start + _LONGEST_TOPIC)
            and (topic.end or start == latest)
        ]
        return (self.subject, *running) if self.subject else tuple(running)

    @cached_property
    def _open(self) -> list[int]:
        ahead = {topic.name for topic in self.syllabus.topics} - self.topics.keys()
        return [at for at, each in enumerate(self.syllabus.points) if each.fact.topic not in ahead]

    def points(self, near: Reading | None = None, most: int | None = None) -> list[KeyPoint]:
        """The key points that may be taught by now, with the nearest to a text first."""
        points, order = self.syllabus.points, self._open
        if near is not None and order:
            ranks = np.argsort(-np.asarray(self._nearness(near))[order], kind="stable")
            order = [order[rank] for rank in ranks[:most].tolist()]
        return [points[at] for at in order[:most]]

    def _nearness(self, reading: Reading) -> Sequence[float] | np.ndarray:
        directions = self.syllabus.directions
        if directions is not None and directions.shape[1] == len(reading.vector):
            return np.asarray(directions @ reading.direction)
        return [similarity(point.reading, reading) for point in self.syllabus.points]

    def is_key(self, reading: Reading) -> bool:
        """Whether a text is about one of the key points, rightly or wrongly."""
        return any(similarity(each.reading, reading) >= _NEAR for each in self.points(reading, 1))

    def topic_of(self, reading: Reading, *, least: float = 0) -> Topic | None:
        """The topic that a text belongs to, by the topic's name or by one of its key points.

        Among many key points one is always a little alike by chance, so `least` can ask for more.
        """
        named = [(each.reading, each) for each in (*self.current[:1], *self.topics.values())]
        for point in self.points(reading, 1):
            name = point.fact.topic or point.fact.subject
            own = Topic(name=name, reading=point.reading)
            named.append((point.reading, self.topics.get(name) or self.subject or own))
        best = max(named, key=lambda pair: similarity(pair[0], reading), default=None)
        if best is None or (reading.vector and similarity(best[0], reading) < least):
            return None
        return best[1] if on_topic(best[0], reading) else None

    def main_points(self, topic: Topic, most: int = 8) -> list[KeyPoint]:
        """A topic's own key points or, if it has none, those that are nearest to it."""
        points = self.points(topic.reading)
        return ([each for each in points if each.fact.topic == topic.name] or points)[:most]
