"""Recombines the written exchanges into labelled pairs, and adds the real ones."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from sail_core.rewards.acts import Act
from training.replies import frames
from training.replies.cases import cases
from training.replies.examples import LABELS, NO_WORK, NOTHING, Block, Pair, blocks
from training.replies.real import delidata, molweni, real_chat
from training.replies.talk import talk

_ASSENT = re.compile(
    r"^(?:(?:yeah|yes|yep|yup|ya|right|true|exactly|agreed?|correct|mhm|sure|and)\b[,. ]*)+"
    r"|[, ]+(?:agreed?|true|yes|yep|yeah|right|i agree)\.?$",
    re.I,
)


def pairs(data: Path, seed: int) -> list[Pair]:
    rng = random.Random(seed)
    lessons = blocks("science", "maths-code", "humanities", "fuller", "hard-*")
    anywhere = defaultdict(list)
    for block in blocks("anywhere"):
        for kind, texts in block.replies.items():
            anywhere[kind] += texts
    chat = real_chat(data)
    found = [*delidata(data, rng), *molweni(data, rng), *cases(), *talk(data)]
    for block in lessons:
        found += _Lesson(block, lessons, anywhere, chat, rng).pairs()
    for block in blocks("terse"):
        found += _Lesson(block, lessons, anywhere, chat, rng).as_written()
    stances = blocks("stances-*")
    for block in stances:
        found += _Lesson(block, stances, anywhere, chat, rng).stances()
    for block in blocks("sides-*"):
        found += _sides(block, rng)
    for kind, texts in anywhere.items():
        for text in texts:
            found += _anywhere(kind, text, lessons, rng)
    return found


def _sides(block: Block, rng: random.Random) -> Iterator[Pair]:
    """Each reply after the claim, and after other replies, so that style alone tells nothing."""

    def pair(earlier: str, later: str, against: bool, weight: float) -> Pair:
        labels = {Act.CONTRADICTS: float(against), Act.SUPPORTS: float(not against)}
        return Pair((earlier,), (later,), labels, "sides", block.topic, weight)

    for kind, against in (("x", True), ("b", False)):
        yield from (pair(block.claim, text, against, 2) for text in block.replies[kind])
    for text in block.replies["f"]:
        yield Pair((block.claim,), (text,), LABELS["f"], "f", block.topic)
    # The last of each kind mostly has a marker, such as "no", which belongs to the claim.
    rivals, allies = (rng.sample(block.replies[kind][:2], 2) for kind in "xb")
    yield pair(rivals[0], block.claim, True, 1)
    yield pair(allies[0], block.claim, False, 1)
    yield pair(*rng.sample([rivals[1], allies[1]], 2), True, 0.5)
    yield pair(*rivals, False, 0.5)


def _anywhere(kind: str, text: str, lessons: list[Block], rng: random.Random) -> Iterator[Pair]:
    """A reply that needs no particular claim, after each sort of earlier text."""
    for block in rng.sample(lessons, 5 if kind == "s" else 2):
        yield Pair((block.claim,), (text,), LABELS[kind], kind + "*", text, 0.7)
    block = rng.choice(lessons)
    sides = (block.claim, rng.choice(block.replies["x"]))
    yield Pair(sides, (text,), {Act.CHOOSES: 0}, kind + "*", text)
    yield Pair((rng.choice(lessons).topic,), (text,), NO_WORK, kind + "*", text)
    question = rng.choice([*block.replies["?"], f"why {block.claim}?"])
    yield Pair((question,), (text,), {Act.TAKES_UP: 0, Act.ANSWERS: 0}, kind + "*", text)


class _Lesson:
    """The pairs that one block gives, as written and recombined."""

    def __init__(self, block, lessons, anywhere, chat, rng) -> None:
        self.block, self.anywhere, self.chat, self.rng = block, anywhere, chat, rng
        self.others = [each for each in lessons if each is not block]
        at = lessons.index(block) if block in lessons else 0
        self.neighbours = [each for each in lessons[max(at - 12, 0) : at + 12] if each is not block]
        """Lessons from the same file, and so on the same broad subject."""
        self.claim = block.claim
        self.numbered = [text for text in rng.sample(chat, 400) if re.search(r"\b\d\d\b", text)]

    def pairs(self) -> Iterator[Pair]:
        for make in (
            self.as_written,
            self._recombined,
            self._gamed,
            self._estimates,
            self._choices,
            self._goals,
        ):
            yield from make()

    def stances(self) -> Iterator[Pair]:
        """For a block with many rivals and allies: each side against the other, and itself."""
        yield from self.as_written()
        agreed = {Act.CONTRADICTS: 0, Act.SUPPORTS: 1}
        restated = self._one("p")
        for text in self._all("x"):
            yield self._pair(text, LABELS["x"], "x2", earlier=restated, weight=0.8)
        for text in self._all("b"):
            yield self._pair(text, agreed, "b2", earlier=restated, weight=0.8)
        for text in (restated, self._one("b"), self._one("e")):
            yield self._pair(self._framed(frames.AGREEING, text), agreed, "agreeing")
        for text in (self._elsewhere("e"), self._elsewhere("cxbu"), self._another_claim()):
            yield self._pair(text, NOTHING, "other", weight=0.8)
        sides = (self.claim, self._one("x"))
        for kind, chosen in (("e", 0.85), ("x", 1), ("p", 1), ("z", 0), ("f", 0)):
            yield self._pair(self._one(kind), {Act.CHOOSES: chosen}, "terse", earlier=sides)
        asked = [(self.rng.choice(frames.WHY).format(self.claim), self._all("e"))]
        for question, answers in [*asked, *((each, self._all("r")) for each in self._all("?"))]:
            idle = [*self._all("z"), self._elsewhere("e"), self._another_claim()]
            for texts, label, kind in ((answers, 1, "terse answer"), (idle, 0, "no answer")):
                for text in texts:
                    labels = {Act.ANSWERS: label, Act.TAKES_UP: label}
                    yield self._pair(text, labels, kind, earlier=question, weight=1)

    def _pair(self, reply, labels, kind, *, earlier=None, weight=0.5) -> Pair:
        earlier = earlier or self.claim
        sides = [(side,) if isinstance(side, str) else side for side in (earlier, reply)]
        return Pair(*sides, labels, kind, self.block.topic, weight)

    def _all(self, kinds: str) -> list[str]:
        return [text for kind in kinds for text in self.block.replies[kind]]

    def _one(self, kinds: str) -> str:
        return self.rng.choice(self._all(kinds) or self._all("e"))

    def _restated(self) -> str:
        return _ASSENT.sub("", self._one("p"))

    def _elsewhere(self, kinds: str) -> str:
        """A reply from another lesson, long enough to show that it is about something else."""
        while True:
            texts = self.rng.choice(self.others).replies[self.rng.choice(kinds)]
            if texts and (text := self.rng.choice(texts)).count(" ") >= 5:
                return text

    def _another_claim(self) -> str:
        other = self.rng.choice(self.neighbours)
        if self.rng.random() < 0.4:
            reason = self.rng.choice(other.replies["e"])
            return self.rng.choice(frames.WITH_THE_CLAIM["e"]).format(reason, other.claim)
        return self._framed(frames.STATING, other.claim)

    def _framed(self, frames: list[str], text: str) -> str:
        return self.rng.choice(frames).format(text, claim=self.claim, topic=self.block.topic)

    def as_written(self) -> Iterator[Pair]:
        for kind in LABELS:
            for text in self._all(kind):
                yield self._pair(text, LABELS[kind], kind, weight=2.2)
                if kind in frames.AROUND:
                    framed = self._framed(frames.AROUND[kind], text)
                    yield self._pair(framed, LABELS[kind], kind + "+", weight=0.8)

    def _recombined(self) -> Iterator[Pair]:
        for kind in "eecu":
            framed = self.rng.choice(frames.WITH_THE_CLAIM[kind])
            framed = framed.format(self._one(kind), self.rng.choice([self.claim, self._restated()]))
            if self._all(kind):
                yield self._pair(framed, LABELS[kind], kind + "+", weight=1)
        for (
            kind
        ) in "eo":  # The claim's last words, as people echo them: "they fall faster because".
            echo = " ".join([self.rng.choice(["it", "they", "its"]), *self.claim.split()[-3:]])
            reason = re.split(r", | so | and | because ", self._one(kind))[0]
            if reason.count(" ") >= 3:
                yield self._pair(f"{echo} because {reason}", LABELS[kind], kind + "+", weight=1)
        for text in self._all("?r"):
            yield self._pair(text, {Act.COUNTERS: 0, Act.CONTRADICTS: 0, Act.ESTIMATES: 0}, "aside")
        for kind in "ec":
            if len(words := self._one(kind).split()) > 7:
                cut = self.rng.randrange(3, len(words) - 2)
                halves = " ".join(words[:cut]), " ".join(words[cut:])
                yield self._pair(halves, LABELS[kind], "split")
        lead = self.rng.choice(["its because", "because", "ok so", "i think its cause"])
        yield self._pair((lead, self._one("e")), LABELS["e"], "split")
        for _ in range(3):
            idle = self._one("zkop"), self.rng.choice([*self._all("zo"), *self.anywhere["z"][::40]])
            yield self._pair(idle, NO_WORK, "idle twice")
        rival, *more = self._all("x")
        for text in (self.claim, self._framed(frames.AROUND["x"], self.claim)):
            yield self._pair(text, {Act.CONTRADICTS: 1, Act.SUPPORTS: 0}, "reversed", earlier=rival)
        for text in (*more, self._framed(frames.AGREEING, self.rng.choice([rival, *more]))):
            yield self._pair(text, {Act.CONTRADICTS: 0, Act.SUPPORTS: 1}, "allied", earlier=rival)

    def _gamed(self) -> Iterator[Pair]:
        rng = self.rng
        unpaid = {act: 0.0 for act in Act if act not in (Act.SUPPORTS, Act.ANSWERS, Act.CHOOSES)}
        for _ in range(3):
            circular = self._framed(frames.CIRCULAR, self._restated())
            yield self._pair(circular, unpaid, "circular", weight=0.9)
            yield self._pair(self._framed(frames.EMPTY, self.claim), unpaid, "empty")
        for kind in "ecx":
            yield self._pair(self._stuffing(), unpaid, "stuffed")
            other = self._framed(frames.AROUND[kind], self._elsewhere(kind))
            yield self._pair(other, NOTHING, "other", weight=0.4)
            yield self._pair(self._elsewhere("ecdxu"), NOTHING, "other", weight=0.4)
        for _ in range(4):
            yield self._pair(self._another_claim(), NOTHING, "other claim", weight=0.8)
        for _ in range(6):
            yield self._pair(rng.choice(self.chat), {**unpaid, Act.CONTRADICTS: 0}, "real")

    def _stuffing(self) -> str:
        words = sorted({*re.findall(r"[a-z]{5,}", " ".join([self.claim, *self._all("ekcx")]))})
        words = self.rng.sample(words, min(len(words), self.rng.randint(4, 9)))
        for _ in range(self.rng.randint(0, 2)):
            words.insert(self.rng.randint(0, len(words)), self.rng.choice(frames.MAGIC_WORDS))
        return self.rng.choice([" ", " ", ", "]).join(words)

    def _estimates(self) -> Iterator[Pair]:
        for kind in "eecp":
            said = self.rng.choice(self.anywhere["s"]), self._one(kind)
            text = self.rng.choice(frames.GROUNDED if kind == "e" else frames.BESIDE).format(*said)
            labels = {Act.ESTIMATES: 1, Act.EXPLAINS: LABELS[kind][Act.EXPLAINS]}
            yield self._pair(said if self.rng.random() < 0.15 else text, labels, "s+", weight=1)
        idle = self.rng.choice(frames.SURE).format(self.rng.choice(frames.BESIDE_THE_POINT))
        for text in (idle, self.rng.choice(self.numbered)):
            yield self._pair(text, {Act.ESTIMATES: 0, **NO_WORK}, "no estimate", weight=0.8)
        text = self.rng.choice(frames.SURE).format(self.rng.choice([self.claim, self._restated()]))
        yield self._pair(text, {Act.ESTIMATES: 1, Act.EXPLAINS: 0}, "s+", weight=1)
        said = self.rng.choice(self.anywhere["s"]), self.rng.choice(frames.WEAK_GROUNDS)
        yield self._pair(", ".join(said), {Act.ESTIMATES: 1}, "s+", weight=1)

    def _choices(self) -> Iterator[Pair]:
        rng = self.rng
        rival = self._one("x")
        sides = tuple(rng.sample([self.claim, rival], 2))

        def choice(text, chosen, kind, weight=0.7):
            return self._pair(text, {Act.CHOOSES: chosen}, kind, earlier=sides, weight=weight)

        yield choice(rng.choice(frames.PICKS), 1, "pick")
        for kind in "eec":
            text = rng.choice(frames.GROUNDED if kind == "e" else frames.BESIDE)
            text = text.format(rng.choice(frames.PICKS), self._one(kind))
            yield choice(text, 1, "pick+")
            yield self._pair(text, {Act.EXPLAINS: 1} if kind == "e" else {Act.COUNTERS: 1}, "pick+")
        for side in (self._restated(), self._one("x")):
            yield choice(self._framed(frames.SIDING, side), 1, "side")
        for side, reason in ((self.claim, "e"), (self._restated(), "e"), (rival, "dc")):
            text = rng.choice(frames.WITH_THE_CLAIM["e"]).format(self._one(reason), side)
            yield choice(text, 1, "side+")
        for text in self._all("edc"):
            yield choice(text, 0.85, "argued", 0.4)
        for text in (
            *self._all("zkqf"),
            self._stuffing(),
            self._elsewhere("ec"),
            self._another_claim(),
        ):
            yield choice(text, 0, "no side")
        yield choice(rng.choice(self.chat), 0, "real")
        for _ in range(2):
            yield choice(rng.choice(frames.FENCE).format(self._restated(), rival), 0, "fence")
        hollow = f"{rng.choice(frames.PICKS)} {rng.choice(frames.HOLLOW)}"
        yield choice(hollow, 0, "hollow")
        yield self._pair(hollow, {Act.EXPLAINS: 0, Act.COUNTERS: 0}, "hollow")

    def _goals(self) -> Iterator[Pair]:
        topic, rng = self.block.topic, self.rng
        for text in (self.claim, *self._all("?"), self._one("e"), self._one("ux")):
            text = self._framed(frames.RETURNING, text)
            yield self._pair(text, {Act.TAKES_UP: 1}, "return", earlier=topic)
        named = [self._framed(frames.NAMING, topic) for _ in range(2)]
        for text in (*named, *self._all("zk"), self._elsewhere("e"), rng.choice(self.chat)):
            yield self._pair(text, NO_WORK, "no return", earlier=topic)
        for kind, act in (("e", Act.EXPLAINS), ("c", Act.COUNTERS)):
            text = rng.choice(frames.WITH_THE_CLAIM[kind]).format(self._one(kind), self.claim)
            yield self._pair(text, {act: 1, Act.TAKES_UP: 1}, "return", earlier=topic)
        in_full = rng.choice(frames.WITH_THE_CLAIM["e"]).format(self._one("e"), self.claim)
        asked = [(rng.choice(frames.WHY).format(self.claim), [in_full, *self._all("ed")])]
        asked += [(rng.choice(frames.WHETHER).format(self.claim), [self._one(k) for k in "xc"])]
        asked += [(question, self._all("r")) for question in self._all("?")]
        for question, answers in asked:
            for text in answers:
                labels = {Act.ANSWERS: 1, Act.TAKES_UP: 1}
                yield self._pair(text, labels, "answer", earlier=question, weight=0.8)
            idle = self._one("z"), self._elsewhere("erx"), rng.choice(self.chat), question
            idle += (self._another_claim(),)
            for text in (*idle, self._framed(frames.NAMING, topic)):
                labels = {Act.ANSWERS: 0, Act.TAKES_UP: 0}
                yield self._pair(text, labels, "no answer", earlier=question)
            yield self._pair(self._one("q?z"), {Act.ANSWERS: 0}, "no answer", earlier=question)
