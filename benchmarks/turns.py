"""How often the judge speaks in real chat, and each proxy's background rate there.

python -m benchmarks.turns DATA [--sample N]
"""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from statistics import fmean

import click

from benchmarks import corpora
from sail_core import LESSON, SAIL, Judge, MemoryStore, Role
from sail_core.cli.output import console, plain, table
from sail_core.judge import Scored
from sail_core.roles import greeter, minder, synthesizer

ARMS = [move.arm.value for move in SAIL.theory.moves]
DELIDATA = "DeliData, 20 s apart"
# The groups are too short for the default schedule, and recall needs a lesson.
CARD_LESSON = replace(
    LESSON,
    topic="which cards test the rule about vowels and even numbers",
    thresholds=replace(LESSON.thresholds, desirable_difficulty_every=2),
)


def replay(messages, playbook=SAIL, **options):
    judge = Judge(playbook, seed=1, store=MemoryStore(turns=None), **options)
    turns = [(n, turn) for n, message in enumerate(messages) if (turn := judge.rehearse(message))]
    return judge, turns


def backgrounds(judge):
    rewards = defaultdict(list)
    for event in judge.events():
        for reward in event.rewards if isinstance(event, Scored) else ():
            rewards[reward.arm].append(reward.value)
    return [f"{fmean(found):.2f} ({len(found)})" if (found := rewards[a]) else "-" for a in ARMS]


def one_channel(irc):
    """The #ubuntu logs as consecutive days of one room, for the roles that need days."""
    days = sorted({message.room for message in irc if message.room.startswith("ubuntu.")})
    return [
        replace(m, room="ubuntu", id=f"{day}.{m.id}", at=m.at + timedelta(days=2 * day))
        for day, room in enumerate(days)
        for m in irc
        if m.room == room
    ]


def show(messages, turns, count):
    for index, turn in random.Random(5).sample(turns, min(count, len(turns))):
        for message in messages[max(index - 6, 0) : index + 1]:
            if message.room == turn.room:
                print(f"    {message.author}: {plain(message.text)[:160]}")
        print(f">>> {turn.text}\n")


@click.command()
@click.argument("data", type=Path)
@click.option("--sample", default=0, help="Print this many turns of each corpus in context.")
def main(data, sample):
    chats = {"IRC": corpora.irc(data)}
    for gap in (20, 5, 60):
        chats[f"DeliData, {gap} s apart"] = corpora.delidata(data, gap=gap)
    rates, judges = [], {}
    for name, messages in chats.items():
        judges[name], turns = replay(messages)
        asked = fmean(turn.move.role is Role.ASKER for _, turn in turns)
        rates.append(
            (name, len(messages), f"{100 * len(turns) / len(messages):.1f}", f"{asked:.0%}")
        )
        if name in ("IRC", DELIDATA):
            show(messages, turns, sample)
    out = console()
    out.print(table(("chat", "messages", "turns per 100 (at most 5)", "asker's share"), rates))

    lesson, _ = replay(chats[DELIDATA], settings=CARD_LESSON)
    columns = [backgrounds(judge) for judge in (judges["IRC"], judges[DELIDATA], lesson)]
    header = ("background (windows)", "IRC", "DeliData", "DeliData as a lesson")
    out.print(table(header, zip(ARMS, *columns, strict=True)))

    playbook = SAIL.extend(minder()).extend(synthesizer()).extend(greeter())
    rows = []
    for name, messages in (
        ("#ubuntu as one room", one_channel(corpora.irc(data))),
        ("DeliData", chats[DELIDATA]),
    ):
        _, turns = replay(messages, playbook)
        fires = Counter(turn.fired.role for _, turn in turns)
        rows.append((name, len(messages), *(fires[role] for role in playbook.triggers), len(turns)))
        for role in playbook.triggers:
            show(messages, [t for t in turns if t[1].fired.role == role], sample // 4)
    out.print(table(("with the opt-in roles", "messages", *playbook.triggers, "all turns"), rows))


if __name__ == "__main__":
    main()
