"""`sail distill`: fit a fast artifact to curated connections, or check one."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sail_core.cli import output
from sail_core.errors import InputError, UsageError

if TYPE_CHECKING:
    from sail_core.distill import Artifact, Corpus, Report
    from sail_core.distill.linker import Method
    from sail_core.distill.report import Auc

_RULES_SHOWN = 5
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("distill")
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--example", is_flag=True, help="Use a small model-written corpus.")
@click.option("-o", "--out", type=_FILE, help="Where to write. [default: distilled-DIGEST.json]")
@click.option(
    "--encoder",
    metavar="NAME|FOLDER",
    help="'hashing' needs no download. [default: Xenova/all-MiniLM-L6-v2, 23 MB]",
)
@click.option(
    "--method",
    type=click.Choice(["embedding", "rules", "hybrid"]),
    help="Keep this candidate. [default: the winner]",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option("--dry-run", is_flag=True, help="Only say what was read and what was passed over.")
@click.option("--check", type=_FILE, help="Check this artifact's law and encoder, and fit nothing.")
@output.json_option
def command(
    files: tuple[Path, ...],
    example: bool,
    out: Path | None,
    encoder: str | None,
    method: Method | None,
    seed: int,
    dry_run: bool,
    check: Path | None,
    as_json: bool,
) -> None:
    """Learn from curated connections which texts belong together.

    FILES are Semble records, saved Jetstream or Tap streams, Markdown notes with a Threads section,
    JSON Lines of cards and links or of labelled pairs, or chats with reply links.
    """
    from sail_core.distill import EXAMPLE, distill, load_encoder, mine
    from sail_core.distill.pipeline import require_enough

    files += (EXAMPLE,) * example
    if check is not None:
        _check(check, mine(*files) if files else None, encoder, as_json)
        return
    if not files:
        raise UsageError("name at least one file to distill, or try --example")
    if out is not None:
        _require_writable(out)

    with output.progress() as bars:
        task = bars.add_task("Reading", total=None)
        corpus = mine(*files)
        if not dry_run:
            require_enough(corpus)
            bars.update(task, description="Loading the encoder")
            result = distill(
                corpus,
                encoder=None if encoder is None else load_encoder(encoder),
                method=method,
                seed=seed,
                sources=[file.name.encode(errors="replace").decode() for file in files],
                progress=lambda stage, done, total: bars.update(
                    task, description=stage, completed=done, total=total
                ),
            )
    counts = {"cards": len(corpus.cards), "connections": len(corpus.connections)}
    summary: dict[str, object] = {**counts, "skipped": corpus.skips()}
    if not dry_run:
        out = out or Path(f"distilled-{result.artifact.digest}.json")
        result.artifact.save(out)
        summary |= {"artifact": str(out), "encoder": result.artifact.encoder.name}
        summary |= {name: getattr(result.report, name) for name in result.report.__struct_fields__}
    if as_json:
        output.print_json(summary)
        return
    _show_corpus(corpus)
    if not dry_run:
        _show_comparison(result.report)
        _show_rules(result.artifact)
        _show_archetypes(result.report)
        _say(f"Wrote {out}. Load it with sail_core.distill.Distilled.load.")


def _require_writable(out: Path) -> None:
    """Find out before the fit, and never write over anything but an earlier artifact."""
    from sail_core.distill.artifact import FORMAT

    if not out.parent.is_dir():
        raise UsageError(f"there is no folder {out.parent} to write in")
    if out.exists() and not (out.is_file() and _starts_as(out, f'"{FORMAT}"'.encode())):
        raise UsageError(f"{out} exists and is not an artifact; choose another --out")


def _starts_as(path: Path, mark: bytes) -> bool:
    with path.open("rb") as file:
        start = file.read(100)
    return not start or mark in start


def _check(path: Path, corpus: Corpus | None, encoder: str | None, as_json: bool) -> None:
    from sail_core.distill import Artifact, Distilled, check_morphism, load_encoder

    artifact = Artifact.load(path)
    connections = corpus.connections if corpus else ()
    model = None if encoder is None else load_encoder(encoder)
    if not (answer := check_morphism(artifact, connections, encoder=model)):
        raise InputError(f"{path} breaks the morphism law; {answer}")
    Distilled(artifact, encoder=model)
    if as_json:
        output.print_json(
            {"lawful": True, "connections": len(connections), "encoder": artifact.encoder}
        )
    else:
        tried = f"{len(connections):,} connections and " if connections else ""
        _say(f"{path} keeps the morphism law on {tried}every route, and its encoder matches.")


def _show_corpus(corpus: Corpus) -> None:
    _say(f"Read {len(corpus.cards):,} cards and {len(corpus.connections):,} connections.")
    if corpus.skipped:
        first = {skip.cause: skip.where for skip in reversed(corpus.skipped)}
        rows = [(cause, first[cause][-200:], f"{n:,}") for cause, n in corpus.skips().items()]
        _table(["Passed over", "The first", "Count"], rows, labels=2)


def _show_comparison(report: Report) -> None:
    _say(
        f"Tested on unseen {report.unit}: {report.groups:,} groups in {report.folds} folds, with "
        f"{report.linked_pairs:,} linked pairs and {report.unlinked_pairs:,} unlinked."
    )
    rows = [(f"{name}, unfitted", _auc(auc)) for name, auc in report.baselines.items()]
    rows += [
        (f"{name} (kept)" if name == report.method else name, _auc(auc))
        for name, auc in report.candidates.items()
    ]
    _table(["Candidate", "AUC"], rows)
    _say(
        f"Expect an AUC of {_auc(report.auc)} on new {report.unit}. At 5% false alarms it finds "
        f"{report.recall:.0%} of connections."
    )
    if report.auc.mean - 2 * report.auc.error <= 0.5:
        _say("That is not clearly better than chance, so do not rely on this artifact yet.")
    if report.auc_as_named is not None:
        _say(
            "Collections that repeat each other's texts were held out together. Held out as named, "
            f"which lets the fit remember texts, the AUC is {_auc(report.auc_as_named)}."
        )
    _table(
        ["Connections fitted on", "AUC"],
        [(f"{point.connections:,}", _auc(point.auc)) for point in report.curve],
    )
    gain = report.curve[-1].auc.mean - report.curve[-2].auc.mean
    advice = "more connections should help" if gain >= 0.005 else "the curve is flat there"
    _say(f"The last doubling changed the AUC by {gain:+.3f}: {advice}.")


def _show_rules(artifact: Artifact) -> None:
    if rules := artifact.linker.rules[:_RULES_SHOWN]:
        rows = [(" and ".join(r.when), r.type or "any", f"{r.weight:+.2f}") for r in rules]
        _table(["Strongest rules", "Link type", "Log-odds"], rows, labels=2)


def _show_archetypes(report: Report) -> None:
    if not report.archetypes:
        _say("No roles were mined: that takes 8 named people with 5 cards each.")
        return
    _say("Candidate roles, for a person to judge:")
    for archetype in report.archetypes:
        verdict = "stable" if archetype.stable else "not stable"
        _say(
            f"{archetype.name}: {archetype.members:,} people, "
            f"{verdict} under resampling ({archetype.stability:.2f})",
            *(f"    “{output.plain(example)}”" for example in archetype.examples),
        )


def _auc(auc: Auc) -> str:
    return f"{auc.mean:.3f} ± {auc.error:.3f}"


def _say(line: str, *quotes: str) -> None:
    output.console().print("\n".join([output.plain(line), *quotes]), end="\n\n")


def _table(header: list[str], rows: Iterable[Iterable[str]], *, labels: int = 1) -> None:
    output.console().print(output.table(header, rows, labels=labels), "")
