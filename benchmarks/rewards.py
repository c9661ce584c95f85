"""Do the rewards agree with a teacher, and with real gains? `python -m benchmarks.rewards DATA`."""

import random
import sys
from collections import Counter, defaultdict
from datetime import timedelta
from functools import cache
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from zlib import crc32

from scipy.stats import bootstrap, spearmanr

from benchmarks import corpora
from sail_core import SAIL, Judge, Message, Mode, Settings
from sail_core.adapters import read_course
from sail_core.judge.engine.drawing import scene
from sail_core.judge.engine.events import Scored
from sail_core.readers import default_reader
from sail_core.rewards import has_uptake, uptake_score
from sail_core.rewards.acts import LIKELY, Act, chance
from sail_core.rewards.relations import contradicts

HERE = Path(__file__).parent
MOVES = {move.arm.value: move for move in SAIL.theory.moves}
NARROW = "reduction-in-degrees-of-freedom"
WINDOW = Settings().pacing.window

read = cache(default_reader().read)


class Room:
    """A real judge that may play only one arm, and that has heard what the arm will be about."""

    def __init__(self, arm: str, about: list[str]) -> None:
        self.judge, self.now = Judge(seed=0, hold=0), corpora.START
        self.judge.configure("r", Settings(arms=[arm]))
        if arm == "retrieval-practice":
            with TemporaryDirectory() as folder:
                (notes := Path(folder, "notes.md")).write_text(f"- {about[0]}\n", "utf-8")
                self.judge.teach("r", read_course(notes))
            about = ["ok"]
        for author, text in zip(("ana", "ben"), about, strict=False):
            self.say(author, text)
        self.turn = self.judge.invite("r", self.now, role=MOVES[arm].role)

    def say(self, author: str, text: str) -> None:
        self.now += timedelta(seconds=20)
        self.judge.hear(Message(room="r", id=str(self.now), author=author, text=text, at=self.now))

    def reward(self, reply: str | list[str]) -> float:
        for text in [reply] if isinstance(reply, str) else reply:
            self.say("cho", text)
        self.judge.tick(self.now + timedelta(days=1))
        [scored] = [event for event in self.judge.events() if isinstance(event, Scored)]
        return scored.rewards[0].value


def share(hits: list) -> str:
    return (
        f"{sum(map(bool, hits))} of {len(hits)} ({fmean(map(bool, hits)):.0%})" if hits else "none"
    )


def exchanges() -> None:
    paid, silent = defaultdict(list), Counter()
    for case in corpora.rows(HERE / "cases" / "exchanges.model-written.jsonl"):
        arm = case["move"]
        if Room(arm, case["about"]).turn is None:
            silent[arm] += 1
            continue
        for kind in ("good", "bad"):
            for reply in case[kind]:
                value = Room(arm, case["about"]).reward(reply)
                paid[arm, kind].append(value)
                paid["all", kind].append(value)
    silent["all"] = silent.total()
    for arm in (*MOVES, "all"):
        good, bad = paid[arm, "good"], paid[arm, "bad"]
        print(
            f"{arm}: good {share(good)}, others {share(bad)}, of which in full {bad.count(1)};"
            f" no turn in {silent[arm]} cases"
        )


def disagreements(data: Path) -> None:
    found, offered = defaultdict(list), defaultdict(list)
    for case in corpora.rows(HERE / "cases" / "pairs.model-written.jsonl"):
        first, second = case["first"], case["second"]
        found[case["relation"]].append(contradicts(read(first), read(second)))
        offered[case["relation"]].append(Room(NARROW, [first, second]).turn)
    for kind, hits in found.items():
        print(f"written, {kind}: contradicts {share(hits)}, narrowing {share(offered[kind])}")
    real = corpora.labelled_pairs(data, HERE / "labels" / "delidata-disagreement.txt")
    for label, kind in (("x", "disagree"), ("p", "agree"), ("-", "neither")):
        hits = [contradicts(read(a), read(b)) for _, a, b, each in real if each == label]
        print(f"DeliData, {kind}: contradicts {share(hits)}")


def unrelated_chat(data: Path) -> None:
    """Real messages, each set after a written claim that it has nothing to do with."""
    cases = corpora.rows(HERE / "cases" / "pairs.model-written.jsonl")
    chat = corpora.part("gitter", corpora.gitter(data), aside=True)
    rng = random.Random(0)
    pairs = [(read(rng.choice(cases)["first"]), read(m.text)) for m in rng.sample(chat, 1000)]
    for act in (Act.EXPLAINS, Act.COUNTERS, Act.TAKES_UP, Act.ESTIMATES):
        print(f"unrelated chat, {act.name}: {share([chance(act, *p) >= LIKELY for p in pairs])}")


def mean_reward(messages: list[Message]) -> float | None:
    """Over every message and every move that has a focus there, played or not."""
    judge, lines, candidates = Judge(settings=Settings(mode=Mode.PAUSED)), [], []
    for message in messages:
        judge.hear(message)
        room = judge.store.room(message.room)
        conversation = room.conversation(None)
        lines.append([line for line in conversation.lines[-1:] if line.id == message.id])
        view = scene(judge.rules, room, conversation, invited=False)
        for tactic in SAIL.tactics.values():
            if (focus := tactic.find(view)) is not None:
                candidates.append((tactic.proxy, focus, len(lines)))
    values = [
        proxy.score(focus, [line for kept in lines[at : at + WINDOW] for line in kept]).value
        for proxy, focus, at in candidates
    ]
    return fmean(values) if values else None


def gains(data: Path) -> None:
    change, groups = defaultdict(list), defaultdict(list)
    for row in corpora.rows(data / "delidata" / "outcomes.jsonl"):
        if row["pre"] is not None and row["post"] is not None:
            change[row["room"]].append(row["post"] - row["pre"])
    for message in corpora.delidata(data):
        if message.room in change:
            groups[message.room].append(message)
    rewards = {room: mean_reward(messages) for room, messages in groups.items()}
    scored = [room for room, value in rewards.items() if value is not None]
    aside = [room for room in scored if corpora.set_aside("delidata", {"room": room})]
    for name, rooms in (("all groups", scored), ("set-aside groups", aside)):
        sample = [rewards[room] for room in rooms], [fmean(change[room]) for room in rooms]
        low, high = bootstrap(
            sample, lambda x, y: spearmanr(x, y)[0], paired=True, n_resamples=2000, rng=0
        ).confidence_interval
        print(
            f"{name} ({len(rooms)}): Spearman {spearmanr(*sample)[0]:.2f}, {low:.2f} to {high:.2f}"
        )
    print(f"{len(groups) - len(scored)} groups had no candidate window")


def word_uptake(data: Path) -> None:
    """The two rule-based signals, on the half of each corpus that they were not tuned on."""

    def untuned(path: Path) -> list[dict]:
        return [row for row in corpora.rows(path) if crc32(row["group"].encode()) % 2]

    rated = [r for r in untuned(data / "uptake" / "dev.jsonl") if r["uptake_zscore"] is not None]
    scores = [(row["uptake_zscore"], uptake_score(row["a"], row["b"])) for row in rated]
    print(f"uptake_score, {len(rated)} rated exchanges: Spearman {spearmanr(scores)[0]:.2f}")
    links = untuned(data / "irc" / "pairs_dev.jsonl")
    for linked, kind in ((1, "true replies"), (0, "unrelated pairs")):
        hits = [has_uptake(row["a"], row["b"]) for row in links if row["linked"] == linked]
        print(f"has_uptake, {kind}: {share(hits)}")


if __name__ == "__main__":
    exchanges()
    for measure in (disagreements, unrelated_chat, gains, word_uptake):
        measure(Path(sys.argv[1]))
