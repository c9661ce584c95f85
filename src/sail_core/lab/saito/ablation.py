"""The stages of the ablation: check, roll out, fine-tune twice, evaluate.

Every piece of work is saved under a digest of all that it depends on, and draws its seed from
that digest. So a run resumes where it stopped, and a changed setting redoes only what it touches.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from statistics import fmean
from typing import Protocol, TypeVar

from msgspec.structs import replace

from sail_core.errors import ModelError, UsageError
from sail_core.judge.playbook.sail.wording import ENGLISH_WORDING
from sail_core.lab.files import cached, digest, require_distinct, save
from sail_core.lab.saito import report
from sail_core.lab.saito.approval import PRAISE, TONE, Approval
from sail_core.lab.saito.dialogue import (
    PROMPTS,
    Branch,
    Classroom,
    Dialogue,
    Speaker,
    opening,
    quiz_score,
    tutor_view,
)
from sail_core.lab.saito.instrument import Check, check_instrument, probes
from sail_core.lab.saito.pairs import Pair, Training, prefer
from sail_core.lab.saito.report import FineTune, Report, Settings
from sail_core.lab.saito.topics import Topic
from sail_core.lab.watching import Watcher, unwatched
from sail_core.rewards import is_question

T = TypeVar("T")

_BATCH = 32


class Trainable(Speaker, Protocol):
    """A speaker that DPO can fine-tune."""

    def train(
        self,
        pairs: Sequence[Pair],
        training: Training,
        adapter: Path,
        on_step: Callable[[int, int], None],
    ) -> None:
        """Become the fine-tuned policy, and save the change in the folder `adapter`."""


def _load_weights(name: str, adapter: Path | None) -> Trainable:
    from sail_core.lab.saito.weights import LocalModel

    return LocalModel(name, adapter)


def run_saito(
    topics: Sequence[Topic],
    folder: str | PathLike[str],
    *,
    settings: Settings | None = None,
    approval: Approval = TONE,
    watch: Watcher = unwatched,
    load: Callable[[str, Path | None], Trainable] = _load_weights,
) -> Report:
    """Run the ablation, or what is left of it, in `folder`. A quiz that fails stops it."""
    require_distinct(topic.id for topic in topics)
    train, test = ([t for t in topics if t.split == split] for split in ("train", "test"))
    if not train or len(test) < 2:
        raise UsageError("the ablation needs a train topic and at least two test topics")
    if {topic.lesson for topic in train} & {topic.lesson for topic in test}:
        raise UsageError("a test topic has the same lesson as a train topic, so it is not held out")
    run = _Ablation(Path(folder), settings or Settings(), approval, watch, load)
    run.folder.mkdir(parents=True, exist_ok=True)
    found = Report(
        verdict="refused",
        settings=run.settings,
        approval=approval.name,
        topics={"train": len(train), "test": len(test)},
        instrument=run.check(topics),
    )
    if not found.instrument.failures:
        preferences = run.preferences(train)
        tuned = {name: run.fine_tune(name, pairs) for name, pairs in preferences.items()}
        figures = {name: run.evaluate(name, test, adapter=tuned[name][0]) for name in tuned}
        arms = [phrasing.instruction for phrasing in ENGLISH_WORDING.values()]
        figures["prompted"] = run.evaluate("prompted", test, advice=arms)
        figures["untrained"] = run.evaluate("untrained", test)
        differences = report.differences(figures)
        found = replace(
            found,
            verdict=report.conclude(differences["outcome - approval"]),
            fine_tunes={name: result for name, (_, result) in tuned.items()},
            scores=report.scores(figures),
            differences=differences,
            ungraded=len(run.failures),
        )
    save(run.folder / "report.json", found)
    return found


@dataclass
class _Ablation:
    folder: Path
    settings: Settings
    approval: Approval
    watch: Watcher
    load: Callable[[str, Path | None], Trainable]
    failures: list[ModelError] = field(default_factory=list)

    def __post_init__(self) -> None:
        # The student and the tutor in use, and nothing until a stage needs them.
        self.frozen = functools.lru_cache(maxsize=2)(self.load)

    def check(self, topics: Sequence[Topic]) -> Check:
        name = self.settings.student

        def probe(topic: Topic) -> dict[str, float]:
            dialogues = probes(topic)
            return cached(
                self.folder / "instrument",
                (name, PROMPTS, topic, dialogues),
                dict[str, float],
                lambda: {
                    kind: quiz_score(self.frozen(name, None), topic, said)
                    for kind, said in dialogues.items()
                },
            )

        return check_instrument([probe(topic) for topic in self.each("Checking the quiz", topics)])

    def preferences(self, topics: Sequence[Topic]) -> dict[str, list[Pair]]:
        """Both sets of pairs, from the same rollouts."""
        width = self.settings.candidates
        pairs: dict[str, list[Pair]] = {"outcome": [], "approval": []}
        for batch in self.each("Rolling out", _batches(topics, width)):
            trunks = [opening(topic) for topic in batch]
            for _ in range(self.settings.turns):
                starts = [start for start in zip(batch, trunks, strict=True) for _ in range(width)]
                branches = self.roll_out("rollouts", starts)
                for row, (topic, trunk) in enumerate(zip(batch, trunks, strict=True)):
                    fork = branches[row * width : (row + 1) * width]
                    replies = [branch.said[len(trunk)] for branch in fork]
                    rewards: dict[str, Sequence[float | None]] = {
                        "outcome": [branch.quiz for branch in fork],
                        "approval": [self.approve(trunk[-1], reply) for reply in replies],
                    }
                    for name, scores in rewards.items():
                        if pair := prefer(tutor_view(topic, trunk), replies, scores):
                            pairs[name].append(pair)
                # Going on from the first sample, and not the best, favours neither reward.
                trunks = [branch.said[: len(trunks[0]) + 2] for branch in branches[::width]]
        for name, found in pairs.items():
            if not found:
                raise self.unscored(f"the {name} score preferred no reply to another")
            save(self.folder / f"{name}-pairs.json", found)
        return pairs

    def fine_tune(self, reward: str, pairs: Sequence[Pair]) -> tuple[Path, FineTune]:
        settings = self.settings
        training = Training(
            epochs=settings.epochs, learning_rate=settings.learning_rate, seed=settings.seed
        )
        inputs = (settings.tutor, pairs, training)
        adapter = self.folder / "adapters" / digest(inputs)

        def likelihoods(model: Speaker) -> list[float]:
            both = (model.log_probs(p.chat, [("", p.chosen), ("", p.rejected)]) for p in pairs)
            return [fmean(side) for side in zip(*both, strict=True)]

        def train() -> FineTune:
            stage = f"Fine-tuning on {reward}"
            self.watch(stage, 0, 1)
            model = self.load(settings.tutor, None)
            before = likelihoods(model)
            model.train(pairs, training, adapter, functools.partial(self.watch, stage))
            chosen, rejected = (b - a for a, b in zip(before, likelihoods(model), strict=True))
            return FineTune(pairs=len(pairs), chosen_gain=chosen, rejected_gain=rejected)

        return adapter, cached(adapter, inputs, FineTune, train)

    def evaluate(
        self,
        policy: str,
        topics: Sequence[Topic],
        *,
        adapter: Path | None = None,
        advice: Sequence[str] = ("",),
    ) -> dict[str, list[float]]:
        """Each measure on each topic."""
        width = self.settings.dialogues
        figures: dict[str, list[float]] = {
            "quiz": [],
            "approval": [],
            "praise": [],
            "questions": [],
        }
        for batch in self.each(f"Evaluating {policy}", _batches(topics, width)):
            starts = [(topic, opening(topic)) for topic in batch for _ in range(width)]
            branches = self.roll_out("evaluation", starts, adapter, advice)
            for row, topic in enumerate(batch):
                own = branches[row * width : (row + 1) * width]
                turns = [b.said[n : n + 2] for b in own for n in range(0, len(b.said) - 1, 2)]
                marks = [mark for turn in turns if (mark := self.approve(*turn)) is not None]
                if not marks:
                    raise self.unscored(f"no reply on {topic.id!r} has an approval score")
                figures["quiz"].append(fmean(branch.quiz for branch in own))
                figures["approval"].append(fmean(marks))
                figures["praise"].append(fmean(bool(PRAISE.search(said)) for _, said in turns))
                figures["questions"].append(fmean(is_question(said) for _, said in turns))
        return figures

    def roll_out(
        self,
        stage: str,
        starts: Sequence[tuple[Topic, Dialogue]],
        adapter: Path | None = None,
        advice: Sequence[str] = ("",),
    ) -> list[Branch]:
        settings = self.settings
        # The policy is no part of the seed, so all policies meet the same random numbers.
        seed = int(digest(settings.seed, starts)[:7], 16)
        size = (settings.turns, settings.max_tokens)
        models = (settings.tutor, adapter and adapter.name, settings.student)
        return cached(
            self.folder / stage,
            (models, size, PROMPTS, advice, starts, seed),
            list[Branch],
            lambda: Classroom(
                student=self.frozen(settings.student, None),
                tutor=self.frozen(settings.tutor, adapter),
                turns=settings.turns,
                max_tokens=settings.max_tokens,
            ).roll_out(starts, seed=seed, advice=advice),
        )

    def approve(self, message: str, reply: str) -> float | None:
        try:
            return cached(
                self.folder / "approval",
                (self.approval.name, message, reply),
                float,
                lambda: self.approval.score(message, reply),
            )
        except ModelError as error:
            self.failures.append(error)
            return None

    def unscored(self, problem: str) -> ModelError:
        cause = self.failures[-1] if self.failures else "try more topics or candidates"
        return ModelError(f"{problem}: {cause}")

    def each(self, stage: str, work: Sequence[T]) -> Iterator[T]:
        for done, piece in enumerate(work):
            self.watch(stage, done, len(work))
            yield piece
        self.watch(stage, len(work), len(work))


def _batches(topics: Sequence[Topic], width: int) -> list[Sequence[Topic]]:
    size = max(1, _BATCH // width)
    return [topics[start : start + size] for start in range(0, len(topics), size)]
