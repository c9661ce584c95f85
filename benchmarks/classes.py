"""The judge in whole classes, with their teachers' notes: its turns, concerns and doubts.

python -m benchmarks.classes [--sample FILE]
"""

from collections import Counter, defaultdict
from datetime import timedelta
from pathlib import Path
from statistics import fmean

import click
from sklearn.metrics import roc_auc_score

from benchmarks.corpora import START
from benchmarks.turns import in_context
from sail_core import LESSON, Judge, Message
from sail_core.adapters import read_course
from sail_core.cli.output import console, table
from sail_core.readers import default_reader
from sail_core.readers.remembering import Remembering
from sail_core.rewards.acts import LIKELY, Act, chance

FOLDER = Path(__file__).parent / "cases" / "classes"
GAP = timedelta(seconds=30)


def messages(chat):
    for number, line in enumerate(chat.read_text("utf-8").splitlines(), 1):
        author, _, text = line.partition(": ")
        yield Message(
            room=chat.stem, id=str(number), author=author, text=text, at=START + number * GAP
        )


def labels():
    """For each label, the room and id of each message that has it."""
    found = defaultdict(set)
    for line in (FOLDER / "labels.model-labelled").read_text("utf-8").splitlines()[1:]:
        room, label, *ids = line.split()
        found[label] |= {(room, id) for id in ids}
    return found


def paid_by_mistake(said, readings):
    """How often each claim is taken up, or explained, by the next line of work 30 lines on."""
    pairs = []
    for at, each in enumerate(said):
        later = (readings[m.room, m.id] for m in said[at + 30 :] if m.room == each.room)
        work = next((line for line in later if line.substance > 0.5 and not line.withheld), None)
        if work and (claim := readings[each.room, each.id]).claim:
            pairs.append((claim, work))
    for act in (Act.TAKES_UP, Act.EXPLAINS):
        share = fmean(chance(act, *pair) >= LIKELY for pair in pairs)
        yield f"later work that passes for {act.name}", f"{share:.0%}"


@click.command()
@click.option("--sample", type=Path, help="Write every turn in context to this file.")
def main(sample):
    known, raised, said, turns = labels(), set(), [], []
    reader = Remembering(default_reader(), size=None)
    for chat in sorted(FOLDER.glob("*.txt")):
        judge = Judge(
            reader=reader,
            settings=LESSON,
            hold=0,
            seed=1,
            on_concern=lambda room, id, _: raised.add((room, id)),
        )
        judge.teach(chat.stem, read_course(chat.with_suffix(".md")))
        for message in messages(chat):
            said.append(message)
            if turn := judge.observe(message):
                turns.append((len(said) - 1, turn))

    readings = {(each.room, each.id): reader.read(each.text) for each in said}
    doubts = {key: reading.doubt for key, reading in readings.items() if reading.claim}
    withheld = {key for key, reading in readings.items() if reading.withheld}
    wrong, worrying = known["wrong"], known["concern"]
    auc = roc_auc_score([key in wrong for key in doubts], [*doubts.values()])
    figures = {
        "messages": len(said),
        "withheld": len(withheld),
        "claims": len(doubts),
        "claims that are mistaken": len(wrong & {*doubts}),
        "AUC of doubt": f"{auc:.2f}",
        "lines that should raise a concern": len(worrying),
        "of those, withheld": len(worrying & withheld),
        "of those, raised": len(worrying & raised),
        "other concerns": len(raised - worrying),
        **dict(paid_by_mistake(said, readings)),
        "turns": len(turns),
        **Counter(turn.fired.arm for _, turn in turns),
    }
    console().print(table(("what", "number"), figures.items()))
    if sample:
        blocks = (
            f"## {n} ({t.room})\n{in_context(said, at, t)}" for n, (at, t) in enumerate(turns, 1)
        )
        sample.write_text("\n\n".join(blocks) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
