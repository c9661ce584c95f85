"""`sail coach`: rewrite a cheap model's prompt until it voices the moves as a strong one does."""

from difflib import unified_diff
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

import click
import msgspec

from sail_core.cli.output import console, json_option, plain, print_json, table
from sail_core.cli.stages import stages

if TYPE_CHECKING:
    from sail_core.lab.coach.run import Attempt, Outcome, Round, Run

_PATH = click.Path(path_type=Path)
_COLUMNS = 5


@click.command("coach")
@click.option("--teacher", metavar="MODEL", help="The strong model that sets the bar.")
@click.option("--student", metavar="MODEL", help="The cheap model whose prompt is rewritten.")
@click.option("--grader", metavar="MODEL", help="Marks both.  [default: the teacher]")
@click.option("--coach", metavar="MODEL", help="Rewrites the prompt.  [default: the teacher]")
@click.option("--cases", type=_PATH, help="Your own cases, as JSON Lines.")
@click.option("--prompt", help="The prompt to start from.  [default: the voice's]")
@click.option("--rule", type=click.Choice(["betting", "cheap"]), help="[default: betting]")
@click.option("--rounds", type=int, help="The most rounds.  [default: 12]")
@click.option("--max-tokens", type=int, help="The longest answer.  [default: 256]")
@click.option("--workers", default=4, show_default=True, help="Calls at a time.")
@click.option("--timeout", default=120.0, show_default=True, help="Seconds for one call.")
@click.option("--runs", type=_PATH, default="coach-runs", show_default=True, help="Where to save.")
@click.option("--resume", type=_PATH, metavar="RUN", help="Carry on, with the same options.")
@click.option("--show", type=_PATH, metavar="RUN", help="Print a saved run, calling no model.")
@click.option("--reasons", is_flag=True, help="Also print each cell's answer and reasons.")
@json_option
def command(show: Path | None, reasons: bool, as_json: bool, **options: Any) -> None:
    """Coach a cheap model to voice SAIL's moves as well as a strong one.

    A MODEL is NAME for OpenAI, NAME@URL for a compatible endpoint, or NAME@URL#VARIABLE if that
    endpoint's key is in the environment variable VARIABLE.
    """
    from sail_core.lab.coach import read_run

    folder = show or _coach(**options)
    run = read_run(folder)
    if as_json:
        print_json({"folder": str(folder), **msgspec.structs.asdict(run)})
    else:
        _show(run, reasons=reasons)


def _coach(
    *,
    teacher: str | None,
    student: str | None,
    grader: str | None,
    coach: str | None,
    cases: Path | None,
    workers: int,
    timeout: float,
    runs: Path,
    resume: Path | None,
    **options: Any,
) -> Path:
    from sail_core.adapters.llm import OpenAIChat
    from sail_core.lab import coach as lab

    if teacher is None or student is None:
        raise click.UsageError("give --teacher and --student, or --show a saved run")
    settings = lab.Settings(**{key: value for key, value in options.items() if value is not None})
    every = lab.read_cases() if cases is None else lab.read_cases(cases)
    cast = lab.Cast(
        teacher=OpenAIChat.from_spec(teacher),
        student=OpenAIChat.from_spec(student),
        grader=OpenAIChat.from_spec(grader or teacher),
        coach=OpenAIChat.from_spec(coach or teacher),
    )
    if resume is not None:
        lab.read_run(resume)  # A mistyped folder must not start a run of its own.
    folder = resume or lab.new_run_folder(runs)
    with stages(first=f"Saving to {folder}") as watch:
        lab.run_coach(
            cast, every, folder, settings=settings, workers=workers, timeout=timeout, watch=watch
        )
    return folder


def _show(run: "Run", *, reasons: bool) -> None:
    _say(", ".join(f"{part} {name}" for part, name in run.models.items()))
    _say("Each cell is the teacher's score / the student's, in percent.", "")
    rounds = {f"Round {number}": played for number, played in enumerate(run.rounds, 1)}
    held_out = {
        f"Held out {played.prompt + 1}": played
        for played in (run.outcome.held_out if run.outcome else ())
    }
    _show_grid(rounds)
    _show_grid(held_out)
    for name, played in (rounds | held_out).items():
        if played.note is not None:
            _say(f"{name} kept its prompt: {played.note}", "")
        for cell in played.cells:
            for part, attempt in (("teacher", cell.teacher), ("student", cell.student)):
                if reasons or attempt.score is None:
                    _say(f"{name}, {cell.case}, {part} ({_percent(attempt)}): {attempt.text}")
                    _say(f"» {attempt.reason}", "")
    for number, (old, new) in enumerate(pairwise(run.prompts), 2):
        changes = list(unified_diff(old.splitlines(), new.splitlines(), n=0, lineterm=""))[2:]
        _say(f"Prompt {number}:", *(line for line in changes if not line.startswith("@@")), "")
    if run.outcome is None:
        _say("The run has not finished. Repeat its command with --resume to carry on.")
    else:
        _show_outcome(run.outcome, len(run.rounds))


def _show_grid(rounds: dict[str, "Round"]) -> None:
    for start in range(0, len(rounds), _COLUMNS):
        names = list(rounds)[start : start + _COLUMNS]
        shown = [rounds[name] for name in names]
        rows = [
            [cells[0].case, *(f"{_percent(c.teacher)}/{_percent(c.student)}" for c in cells)]
            for cells in zip(*(played.cells for played in shown), strict=True)
        ]
        rows.append(["Prompt", *(str(played.prompt + 1) for played in shown)])
        rows.append(["Mean gap", *(f"{100 * fmean(played.trial.gaps):+z.0f}" for played in shown)])
        console().print(table(["Case", *names], rows), "")


def _show_outcome(outcome: "Outcome", rounds: int) -> None:
    _say("Final prompt:", *outcome.prompt.splitlines(), "")
    if outcome.flagged:
        _say(f"Cases that cannot tell teacher from student: {', '.join(outcome.flagged)}")
    if outcome.gap is not None:
        _say(f"Held out, the teacher's lead over the final prompt: {outcome.gap:+.2f}")
    if outcome.gain is not None:
        _say(f"Held out, the final prompt's lead over the first: {outcome.gain:+.2f}")
    if outcome.doubt is not None:
        _say(f"The scores converged, but {outcome.doubt}.")
    standing = "certified at 5%" if outcome.certified else "uncertified"
    _say(f"Verdict after {rounds} rounds: {outcome.verdict} ({standing})")


def _percent(attempt: "Attempt") -> str:
    return "error" if attempt.score is None else f"{100 * attempt.score:.0f}"


def _say(*lines: str) -> None:
    for line in lines:
        click.echo(plain(line))
