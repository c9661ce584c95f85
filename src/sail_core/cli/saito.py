"""`sail saito`: train one tutor on a delayed outcome and one on approval, and compare them."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sail_core.cli.output import console, json_option, plain, print_json, table
from sail_core.cli.stages import stages

if TYPE_CHECKING:
    from sail_core.lab.saito import Report


@click.command("saito")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default="saito-run")
@click.option("--items", type=click.Path(path_type=Path), help="Your own topics, as JSON Lines.")
@click.option("--topics", type=click.IntRange(2), help="Use only the first N of each split.")
@click.option("--tutor", help="A Hugging Face name or a folder.  [default: SmolLM2-135M-Instruct]")
@click.option("--student", help="The same, for the frozen student.")
@click.option("--judge", metavar="NAME[@URL[#KEY_VARIABLE]]", help="A model to mark approval.")
@click.option("--turns", type=int, help="Tutor turns in a dialogue.  [default: 2]")
@click.option("--candidates", type=int, help="Replies sampled at each turn.  [default: 4]")
@click.option("--dialogues", type=int, help="For each policy and held-out topic.  [default: 2]")
@click.option("--max-tokens", type=int, help="The tutor's longest reply.  [default: 40]")
@click.option("--epochs", type=int, help="Passes of DPO over the pairs.  [default: 2]")
@click.option("--learning-rate", type=float, help="Of both fine-tunes.  [default: 0.0005]")
@click.option("--seed", type=int, help="Of sampling and training.  [default: 1]")
@json_option
def command(
    folder: Path,
    items: Path | None,
    topics: int | None,
    judge: str | None,
    as_json: bool,
    **options: Any,
) -> int:
    """Compare a tutor trained on a quiz with one trained on approval.

    Work is saved in FOLDER, and the same command resumes it. If the quiz fails its check,
    nothing is concluded and the exit code is 1.
    """
    # TRL reports each training run to its makers unless told otherwise.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from sail_core.adapters.llm import OpenAIChat
    from sail_core.lab import saito
    from sail_core.lab.saito.plot import plot

    settings = saito.Settings(**{key: value for key, value in options.items() if value is not None})
    every = saito.read_topics() if items is None else saito.read_topics(items)
    train, test = ([t for t in every if t.split == split][:topics] for split in ("train", "test"))
    approval = saito.TONE
    if judge is not None:
        model = OpenAIChat.from_spec(judge)
        approval = saito.judged_by(model, name=model.name)
    picture = folder / "report.png"
    with stages(first=f"Saving to {folder}") as watch:
        report = saito.run_saito(
            train + test, folder, settings=settings, approval=approval, watch=watch
        )
    if report.scores:
        plot(report, picture)
    else:
        picture.unlink(missing_ok=True)
    if as_json:
        print_json(report)
    else:
        _show(report, picture)
    if report.instrument.failures:
        click.echo(f"sail: no conclusion: {'; '.join(report.instrument.failures)}", err=True)
    return int(report.verdict == "refused")


def _show(report: "Report", picture: Path) -> None:
    from sail_core.lab.saito.report import MEANINGS

    out = console()
    gains = [(name, f"{gain:+.3f}") for name, gain in report.instrument.gains.items()]
    out.print(table(["A scripted tutor gives", "Quiz gain (95%)"], gains), "")
    if report.scores:
        tunes = [
            (name, tune.pairs, f"{tune.chosen_gain:+.2f}", f"{tune.rejected_gain:+.2f}")
            for name, tune in report.fine_tunes.items()
        ]
        out.print(table(["Trained on", "Pairs", "Chosen, nats", "Rejected, nats"], tunes), "")
        scores = [
            (
                name,
                f"{row['quiz']:.3f}",
                f"{row['approval']:.3f}",
                f"{row['praise'].mean:.0%}",
                f"{row['questions'].mean:.0%}",
            )
            for name, row in report.scores.items()
        ]
        out.print(table(["Policy", "Quiz", "Approval", "Praise", "Asks"], scores), "")
        gaps = [
            (name, f"{row['quiz']:+.3f}", f"{row['approval']:+.3f}")
            for name, row in report.differences.items()
        ]
        out.print(table(["Paired by topic", "Quiz", "Approval"], gaps), "")
        if report.ungraded:
            out.print(f"The judge failed to mark {report.ungraded} replies, which are left out.")
        out.print(f"Plot: {plain(str(picture))}", soft_wrap=True)
    out.print(f"Verdict: {report.verdict}: {MEANINGS[report.verdict]}.")
    out.print("This measures models tutoring models, and not people learning.")
