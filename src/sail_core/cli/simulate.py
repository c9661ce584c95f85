"""`sail simulate`: compare policies on arms whose means are known."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np

from sail_core.bandit import (
    KLUCB,
    UCB1,
    EpsilonGreedy,
    OptimisticGittins,
    Policy,
    Simulation,
    Thompson,
    lai_robbins,
    simulate,
)
from sail_core.bandit.belief import Floats
from sail_core.cli.output import console, json_option, plain, print_json, progress, table
from sail_core.errors import needs_extra

POLICIES: Mapping[str, Callable[..., Policy]] = {
    "thompson": Thompson,
    "ucb1": UCB1,
    "kl-ucb": KLUCB,
    "epsilon-greedy": EpsilonGreedy,
    "optimistic-gittins": OptimisticGittins,
}
MOST = 10**7
"""The most steps, and the most arms in all runs together. Each costs some hundreds of MB."""


@click.command()
@click.option(
    "--means", metavar="P,P,...", help="Each arm's chance of paying.  [default: .2,.4,.5]"
)
@click.option("--arms", type=click.IntRange(1), help="Or draw this many means anew for each run.")
@click.option("--steps", type=click.IntRange(1, MOST), default=1000, show_default=True)
@click.option("--runs", type=click.IntRange(2), default=200, show_default=True)
@click.option(
    "--policy",
    "names",
    type=click.Choice(list(POLICIES), case_sensitive=False),
    multiple=True,
    help="Give it once for each policy to compare.  [default: all]",
)
@click.option("--floor", default=0.0, help="Every policy's chance of choosing uniformly.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--plot", type=click.Path(path_type=Path), help="A new .png, .svg or .pdf file.")
@json_option
def command(
    means: str | None,
    arms: int | None,
    steps: int,
    runs: int,
    names: tuple[str, ...],
    floor: float,
    seed: int,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Compare policies by regret: the reward lost by not always playing the best arm."""
    policies = {name: POLICIES[name](floor=floor) for name in names or POLICIES}
    problems = _problems(means, arms, runs, seed)
    # The median, because near ties among random means give the constant no finite mean.
    constant = float(np.median(lai_robbins(problems)))
    draw = _plotter(plot) if plot else None
    with progress() as bars:
        advance = partial(bars.advance, bars.add_task("Simulating", total=steps * len(policies)))
        results = {
            name: simulate(policy, problems, steps=steps, seed=seed, on_step=advance)
            for name, policy in policies.items()
        }
    rows = [_summary(name, result, problems) for name, result in results.items()]
    rows.sort(key=lambda row: row["regret"])
    bound = constant * float(np.log(steps))
    shown = f"{arms} arms with uniform means" if arms else f"Means {problems[0].tolist()}"
    title = f"{shown}, {runs:,} runs of {steps:,} steps"
    if draw:
        draw(title, results, constant)

    if as_json:
        size = {"arms": problems.shape[1], "steps": steps, "runs": runs, "seed": seed}
        print_json({**size, "floor": floor, "lai_robbins": bound, "policies": rows})
        return
    out = console()
    out.print(title, end="\n\n")
    cells = "{policy} {regret:.1f} {standard_error:.1f} {regret_95th:.1f} {best_arm_share:.0%}"
    header = ["Policy", "Mean regret", "Std. error", "95th percentile", "Best arm"]
    out.print(table(header, (cells.format_map(row).split() for row in rows)))
    out.print(
        f"\nLai–Robbins bound{' of the median run' if arms else ''}: {constant:.2f} ln t = "
        f"{bound:.1f}\nThe bound is asymptotic, so a good policy can be under it for a long time."
    )
    if plot:
        out.print(f"Wrote {plain(str(plot))}")


def _problems(means: str | None, arms: int | None, runs: int, seed: int) -> Floats:
    """The true means, as (runs, arms)."""
    if means is not None and arms is not None:
        raise click.UsageError("give either --means or --arms")
    try:
        fixed = [0.2, 0.4, 0.5] if means is None else [float(mean) for mean in means.split(",")]
    except ValueError:
        raise click.UsageError(f"--means takes numbers such as 0.2,0.4, not {means!r}") from None
    if runs * (arms or len(fixed)) > MOST:
        raise click.UsageError(f"runs times arms must be at most {MOST:,}")
    return np.random.default_rng(seed).random((runs, arms)) if arms else np.tile(fixed, (runs, 1))


def _summary(name: str, result: Simulation, problems: Floats) -> dict[str, Any]:
    plays = result.successes + result.failures
    best = problems == problems.max(axis=1, keepdims=True)
    return {
        "policy": name,
        "regret": float(result.regret.mean()),
        "standard_error": float(result.regret.std(ddof=1) / np.sqrt(len(problems))),
        "regret_95th": float(np.quantile(result.regret, 0.95)),
        "best_arm_share": float(plays[best].sum() / plays.sum()),
    }


def _plotter(path: Path) -> Callable[[str, Mapping[str, Simulation], float], None]:
    """A function that draws to `path`. All that can fail is checked now, before a long run."""
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise click.UsageError(f"--plot must end in .png, .svg or .pdf, and {path} does not")
    if path.exists():
        raise click.UsageError(f"{path} already exists; name a new file")
    if not path.parent.is_dir():
        raise click.UsageError(f"there is no folder {path.parent}")
    with needs_extra("plot"):
        from matplotlib.figure import Figure

    def draw(title: str, results: Mapping[str, Simulation], constant: float) -> None:
        figure = Figure(figsize=(8, 5), layout="constrained")
        axes = figure.subplots()
        for name, result in sorted(results.items(), key=lambda item: -item[1].curve[-1]):
            steps = np.arange(1, len(result.curve) + 1)
            axes.plot(steps, result.curve, label=name, color=f"C{list(POLICIES).index(name)}")
        axes.plot(steps, constant * np.log(steps), "k--", label="Lai–Robbins bound (asymptotic)")
        # A near tie between arms sends the bound so high that it would flatten every curve.
        worst = max(result.curve[-1] for result in results.values())
        top = min(axes.get_ylim()[1], 4 * worst) or 1
        axes.set(xlabel="Step", ylabel="Mean regret", xlim=(0, len(steps)), ylim=(0, top))
        axes.set_title(title, wrap=True)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
        figure.legend(loc="outside lower center", ncols=3, frameon=False)
        figure.savefig(path, dpi=120)

    return draw
