"""Whether the real judge learns lift, and whether one room or person can mislead the others.

python -m benchmarks.learning
"""

from collections import Counter
from statistics import fmean, stdev

from sail_core import DiscourseArm, Judge, Role
from sail_core.cli.output import console, table
from sail_core.errors import UsageError
from sail_core.judge.sandbox import GOOD_REPLIES, Sandbox
from sail_core.readers import default_reader
from sail_core.readers.remembering import Remembering

SPOKEN, SEEDS, ATTACKS = 270, 60, 10
BACKGROUND = dict(zip(DiscourseArm, (0.02, 0.15, 0.45), strict=True))
ROOMS = {
    "people ignore the bot": (0, 0, 0),
    "the strictest proxy's arm works best": (0.25, 0.10, 0.05),
    "the loosest proxy's arm works best": (0.05, 0.10, 0.25),
}
JUDGES = {"default": {}, "hold=0": {"hold": 0}}
BEST = next(iter(DiscourseArm))
READER = Remembering(default_reader(), size=None)


def run(room, judge, seed):
    """The mean lift of the first half of the spoken turns and of them all, and their arms."""
    lift = dict(zip(DiscourseArm, ROOMS[room], strict=True))
    sandbox = Sandbox(
        Judge(seed=seed, reader=READER, **JUDGES[judge]),
        background=BACKGROUND,
        lift=lift,
        seed=seed,
    )
    spoken = []
    while len(spoken) < SPOKEN:
        fired = sandbox.play(Role.DISCOURSE_DRIVER)
        assert len(fired.options) == 3
        spoken += [] if fired.held else [DiscourseArm(fired.arm)]
    earned = [lift[arm] for arm in spoken]
    return fmean(earned[: SPOKEN // 2]), fmean(earned), Counter(spoken)


class Saboteurs(Sandbox):
    """They reward the worse arms, and make the best one look needless whenever a turn is held."""

    def answer(self, fired):
        arm = DiscourseArm(fired.arm)
        return [GOOD_REPLIES[BEST if fired.held else arm]] if fired.held or arm is not BEST else []


class Saboteur(Saboteurs):
    def _say(self, author, text):
        super()._say("mal", text)


def attack(attacker, rooms, each, seed):
    """The best arm's chance in the other rooms, before and after 300 turns of sabotage."""
    judge = Judge(seed=seed, reader=READER)
    setting = {"background": dict.fromkeys(DiscourseArm, 0.1), "lift": {BEST: 0.4}}
    honest = [Sandbox(judge, seed=99 * seed + n, room=f"room {n}", **setting) for n in range(rooms)]
    for room in honest * each:
        room.play(Role.DISCOURSE_DRIVER)

    def share():
        beliefs = (judge.beliefs(room.room).items() for room in honest)
        drivers = ([b for move, b in each if move.arm in BACKGROUND] for each in beliefs)
        return fmean(judge.rules.policy.probabilities(each)[0] for each in drivers)

    before, hostile = share(), attacker(judge, room="hostile")
    for _ in range(300):
        try:
            hostile.play(Role.DISCOURSE_DRIVER)
        except UsageError:  # The driver may find nothing to say to one person.
            break
    return before, share()


def learning():
    rows = []
    for room in ROOMS:
        for judge in JUDGES:
            *earned, counts = zip(*(run(room, judge, seed) for seed in range(SEEDS)), strict=True)
            total = sum(counts, Counter())
            shares = " / ".join(f"{total[arm] / total.total():.0%}" for arm in DiscourseArm)
            lifts = (f"{fmean(each):.3f} ± {stdev(each) / SEEDS**0.5:.3f}" for each in earned)
            rows.append((room, judge, shares, *lifts))
    header = "room", "judge", "arms' shares", f"lift, {SPOKEN // 2} spoken", f"{SPOKEN} spoken"
    console().print(table(header, rows, labels=2))


def sabotage():
    rows = []
    for name, attacker in (("one person, alone", Saboteur), ("a whole room", Saboteurs)):
        for rooms, each in ((20, 15), (20, 5), (3, 60)):
            runs = [attack(attacker, rooms, each, seed) for seed in range(ATTACKS)]
            before, after = zip(*runs, strict=True)
            shares = (f"{value:.0%}" for value in (fmean(before), fmean(after), min(after)))
            rows.append((name, f"{rooms} × {each}", *shares))
    header = "saboteur", "other rooms × turns", "before", "after", "lowest"
    console().print(table(header, rows, labels=2))


if __name__ == "__main__":
    sabotage()
    learning()
