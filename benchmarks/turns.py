"""How often the judge speaks in real chat, with which moves, and what finding them costs.

python -m benchmarks.turns DATA [--aside] [--sample FILE]
"""

import random
import re
import time
from collections import Counter, defaultdict
from datetime import timedelta
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import click

from benchmarks import corpora
from sail_core import LESSON, SAIL, Judge, MemoryStore, Pacing, Settings, Thresholds
from sail_core.cli.output import console, plain, table
from sail_core.judge import Scored
from sail_core.judge.engine import step
from sail_core.readers import default_reader
from sail_core.readers.remembering import Remembering

ARMS = [move.arm.value for move in SAIL.theory.moves]
QUOTATION = re.compile("“(.*?)”")
SAMPLE = 100
CONTEXT = 10
# If the default gives too few turns for a sample, livelier pacings make up the number.
PACINGS = {
    "default": Settings(),
    "lesson": LESSON,
    "eager": Settings(
        thresholds=Thresholds(ask_after_no_question=2, speak_every=2),
        pacing=Pacing(cooldown=timedelta(), cooldown_messages=2, window=2),
    ),
}


def chats(data, aside):
    found = {
        "DeliData": corpora.part("delidata", corpora.delidata(data), aside=aside),
        "IRC": corpora.part("irc", corpora.irc(data), aside=aside),
    }
    for message in corpora.part("gitter", corpora.gitter(data), aside=aside):
        found.setdefault(f"Gitter {message.room}", []).append(message)
    return found


def play(messages, reader, **options):
    """A live judge's spoken turns, each with its position, and its seconds spent finding foci."""
    judge = Judge(seed=1, reader=reader, store=MemoryStore(turns=None), **options)
    find, spent = step.find_offers, []

    def timed(*arguments, **keywords):
        start = time.thread_time()
        offers = find(*arguments, **keywords)
        spent.append(time.thread_time() - start)
        return offers

    with patch.object(step, "find_offers", timed):
        turns = [(at, turn) for at, each in enumerate(messages) if (turn := judge.observe(each))]
    return judge, turns, sum(spent)


def backgrounds(judge):
    rewards = defaultdict(list)
    for event in judge.events():
        for reward in event.rewards if isinstance(event, Scored) else ():
            rewards[reward.arm].append(reward.value)
    return {arm: f"{fmean(found):.2f} ({len(found)})" for arm, found in rewards.items()}


def in_context(messages, at, turn):
    before = [m for m in messages[: at + 1] if m.room == turn.room][-CONTEXT:]
    lines = [f"{m.at:%H:%M} {plain(m.author)}: {plain(m.text)[:400]}" for m in before]
    return "\n".join([*lines, f">>> BOT: {turn.text}"])


def draw(pools, earlier):
    """Turns that share no quotation with one another, nor with an earlier sample."""
    said = "\n".join(line for line in earlier.splitlines() if line.startswith(">>>"))
    chosen, quoted = [], set(QUOTATION.findall(said))
    for pacing, pool in pools.items():
        for each in random.Random(5).sample(pool, len(pool)):
            words = QUOTATION.findall(each[-1].text)
            if len(chosen) < SAMPLE and quoted.isdisjoint(words):
                chosen.append(each)
                quoted.update(words)
        print(f"With {pacing} pacing the sample has {len(chosen)} turns.")
    return chosen


@click.command()
@click.argument("data", type=Path)
@click.option("--aside", is_flag=True, help="Use the rooms that were set aside for scoring.")
@click.option("--sample", type=Path, help=f"Write {SAMPLE} turns in context to this file.")
@click.option("--besides", type=Path, help="Sample no turn that quotes what this sample did.")
def main(data, aside, sample, besides):

    reader = Remembering(default_reader(), size=None)
    rates, arms, pools = [], [], {name: [] for name in PACINGS}
    for name, messages in chats(data, aside).items():
        _, turns, seconds = play(messages, reader)
        _, unheld, _ = play(messages, reader, hold=0)
        per_100, cost = 100 * len(turns) / len(messages), 1e6 * seconds / len(messages)
        rates.append(
            (name, len(messages), len(turns), f"{per_100:.2f}", len(unheld), f"{cost:.0f}")
        )
        for pacing, settings in PACINGS.items() if sample else ():
            played = play(messages, reader, hold=0, settings=settings)[1]
            pools[pacing] += [(name, messages, at, turn) for at, turn in played]
        if name == "DeliData":
            counts = Counter(turn.fired.arm for _, turn in turns)
            silent = backgrounds(play(messages, reader, hold=1)[0])
            arms = [(a, f"{counts[a] / len(turns):.0%}", silent.get(a, "-")) for a in ARMS]
    out = console()
    out.print(table(("chat", "messages", "turns", "per 100", "hold=0", "finding, µs"), rates))
    out.print(table(("DeliData", "share of turns", "background (windows)"), arms))
    if sample:
        chosen = draw(pools, besides.read_text(encoding="utf-8") if besides else "")
        blocks = (
            f"## {n} ({name})\n{in_context(*rest)}" for n, (name, *rest) in enumerate(chosen, 1)
        )
        sample.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
